/* Loops and boundaries, in cases with written-out answers. */
#include "hpfrt/kernel.h"
#include "parallel/numbered.h"

#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LOWEST = -4, VISITS = 24 };

static void count_visits(const hpf_box *box)
{
    for (hpf_index i = box->lo[0]; i <= box->hi[0]; i++)
#pragma omp atomic
        ((int *)box->argument)[i - LOWEST]++;
}

/* The indices that this rank runs, each as often as it runs it. */
static const char *iterations_of(hpf_loop loop)
{
    static char text[256];
    int visits[VISITS] = {0};
    size_t at = 0;

    loop.kernel = count_visits;
    loop.argument = visits;
    ASSERT_OK(hpf_loop_run(&loop));
    text[0] = '\0';
    for (int i = 0; i < VISITS; i++)
        while (visits[i]-- > 0)
            at += (size_t)snprintf(text + at, sizeof text - at, at ? " %d" : "%d", i + LOWEST);
    return text;
}

static void assert_per_rank(const char *found, int ranks, const char *const expected[])
{
    const char *mine = job.rank < ranks ? expected[job.rank] : "";
    ASSERT_ALL(strcmp(found, mine) == 0, "\"%s\", not \"%s\"", found, mine);
}

START_TEST(expand_and_margin_on_four_ranks)
{
    static const struct {
        hpf_index width;
        bool unbound, margin;
        const char *expected[4];
    } table[] = {{0, false, false, {"1 2 3", "4 5 6", "7 8 9", "10"}},
                 {1, false, false, {"1 2 3 4", "3 4 5 6 7", "6 7 8 9 10", "9 10"}},
                 {1, true, false, {"0 1 2 3 4", "3 4 5 6 7", "6 7 8 9 10", "9 10 11"}},
                 {1, false, true, {"4", "3 7", "6 10", "9"}},
                 {-1, false, false, {"2", "5", "8", ""}},
                 {-1, false, true, {"1 3", "4 6", "7 9", "10"}}};

    if (job.size < 4)
        return;
    const hpf_map *map = map_on(4, 1, (hpf_bounds[]){{1, 10}}, "(BLOCK)");
    for (int row = 0; row < COUNT_OF(table); row++)
        assert_per_rank(iterations_of((hpf_loop){.home = map,
                                                 .expand = {{table[row].width, table[row].width}},
                                                 .unbound = {table[row].unbound},
                                                 .margin = table[row].margin}),
                        4, table[row].expected);
}
END_TEST

START_TEST(cyclic_sections_run_on_their_owners)
{
    if (job.size < 2)
        return;
    const hpf_map *map = map_on(2, 1, (hpf_bounds[]){{1, 14}}, "(CYCLIC(2))");
    assert_per_rank(iterations_of((hpf_loop){.home = map}), 2,
                    (const char *[]){"1 2 5 6 9 10 13 14", "3 4 7 8 11 12"});
    assert_per_rank(iterations_of((hpf_loop){.home = map, .section = &(hpf_range){14, 1, -3}}), 2,
                    (const char *[]){"2 5 14", "8 11"});
    assert_per_rank(iterations_of((hpf_loop){.home = map, .section = &(hpf_range){9, 8, 1}}), 2,
                    (const char *[]){"", ""});
}
END_TEST

static void mark_visit(const hpf_box *box)
{
    HPF_FIELDS(box, int32_t, a);
    HPF_FOR(box, (i, j), HPF_AT(a, i, j) = HPF_AT(a, i, j) == UNTOUCHED ? -1 : -2);
}

START_TEST(a_margin_is_a_frame_with_each_corner_once)
{
    hpf_array *a = numbered_array(map_on(1, 2, (hpf_bounds[]){{1, 3}, {1, 4}}, "(BLOCK, *)"), NULL);

    set_cells(a, UNTOUCHED);
    ASSERT_OK(hpf_loop_run(&(hpf_loop){.kernel = mark_visit,
                                       .use = {HPF_UPDATES(a)},
                                       .expand = {{-1, -1}, {-1, -1}},
                                       .margin = true}));
    assert_per_rank(picture(a), 1, (const char *[]){"-1 -1 -1 -1; -1 . . -1; -1 -1 -1 -1"});
}
END_TEST

static void extrapolate(const hpf_box *box)
{
    HPF_FIELDS(box, int32_t, a);
    HPF_FOR(box, (i),
            HPF_AT(a, i) = HPF_AT(a, 1) + (int32_t)(i - 1) * (HPF_AT(a, 2) - HPF_AT(a, 1)));
}

START_TEST(each_kind_of_boundary)
{
    static const int32_t nine = 9;
    static const struct {
        hpf_boundary rule;
        const char *expected;
    } table[] = {{{.kind = HPF_NO_BOUNDARY}, ". . [10 20 30 40] . ."},
                 {{.kind = HPF_PERIODIC}, "30 40 [10 20 30 40] 10 20"},
                 {{.kind = HPF_MIRROR_FACE}, "20 10 [10 20 30 40] 40 30"},
                 {{.kind = HPF_MIRROR_NODE, .negate = true}, "-30 -20 [10 20 30 40] -30 -20"},
                 {{.kind = HPF_EDGE}, "10 10 [10 20 30 40] 40 40"},
                 {{.kind = HPF_CONSTANT, .value = &nine}, "9 9 [10 20 30 40] 9 9"},
                 {{.kind = HPF_CONSTANT}, "0 0 [10 20 30 40] 0 0"},
                 {{.kind = HPF_COMPUTED, .kernel = extrapolate, .depth = 2}, NULL}};
    hpf_array *a = numbered_array(map_on(1, 1, (hpf_bounds[]){{1, 4}}, "(BLOCK)"),
                                  &(hpf_array_options){.shadow = {{2, 2}}});

    for (int row = 0; row < COUNT_OF(table); row++) {
        number_cells(a, 10);
        ASSERT_OK(hpf_array_set_boundary(a, 0, HPF_BOTH_SIDES, &table[row].rule));
        if (!table[row].expected)
            ASSERT_OK(hpf_array_set_boundary(a, 0, HPF_UPPER_SIDE, &(hpf_boundary){0}));
        ASSERT_OK(hpf_boundary_fill(1, &a, NULL));
        assert_per_rank(picture(a), 1,
                        (const char *[]){table[row].expected ? table[row].expected
                                                             : "-10 0 [10 20 30 40] . ."});
    }
}
END_TEST

START_TEST(a_mirror_reaches_sources_that_the_rank_does_not_store)
{
    if (job.size < 3)
        return;
    hpf_array *a = numbered_array(map_on(3, 1, (hpf_bounds[]){{1, 3}}, "(BLOCK)"),
                                  &(hpf_array_options){.shadow = {{3, 0}}});

    ASSERT_OK(hpf_array_set_boundary(a, 0, HPF_LOWER_SIDE,
                                     &(hpf_boundary){.kind = HPF_MIRROR_FACE, .negate = true}));
    for (int again = 0; again < 2; again++)
        ASSERT_OK(hpf_boundary_fill(1, &a, NULL));
    assert_per_rank(picture(a), 3, (const char *[]){"-3 -2 -1 [1]", "-2 -1 1 [2]", "-1 1 . [3]"});
}
END_TEST

enum { WIDE = 96, ROWS_EACH = 64 };

static hpf_array *plate(const hpf_map *map, const char *name)
{
    hpf_array *array = NULL;

    ASSERT_OK(hpf_array_create(
        map, HPF_DOUBLE, &(hpf_array_options){.name = name, .shadow = {{2, 2}, {2, 2}}}, &array));
    ASSERT_OK(hpf_array_set_boundary(array, HPF_EVERY_DIM, HPF_BOTH_SIDES,
                                     &(hpf_boundary){.kind = HPF_EDGE}));
    return array;
}

/* Large enough for threads and for overlap. */
static hpf_map *bands(void)
{
    return map_on(job.size, 2, (hpf_bounds[]){{1, WIDE}, {1, ROWS_EACH * job.size}}, "(*, BLOCK)");
}

static void square_of_row(const hpf_box *box)
{
    const double scale = *(const double *)box->argument;
    HPF_FIELDS(box, double, u);
    HPF_FOR(box, (i, j), HPF_AT(u, i, j) = scale * (double)(j * j));
}

static void curvature(const hpf_box *box)
{
    HPF_FIELDS(box, double, u, v);
    HPF_FOR_REDUCE(box, (i, j), ((SUM, double, total), (MAX, double, top), (MIN, int64_t, first)), {
        const double bend = HPF_AT(u, i, j - 1) - 2 * HPF_AT(u, i, j) + HPF_AT(u, i, j + 1) +
                            (HPF_AT(u, i - 1, j) - HPF_AT(v, i, j - 1));
        total += bend;
        top = bend > top ? bend : top;
        first = i + j < first ? i + j : first;
    });
}

/* Run `curvature` on u = v = scale * j^2, and return the rows that this rank has sent. */
static int64_t rows_sent_by_curvature(hpf_array *u, hpf_array *v, double scale)
{
    const int64_t before = job_stats().bytes_sent, n = ROWS_EACH * job.size;
    double total = 1, top = 1e300;
    int64_t first = -1;

    ASSERT_OK(hpf_loop_run(
        &(hpf_loop){.kernel = curvature,
                    .use = {HPF_READS_AT(u, "(0,-1:1) (-1,0)"), HPF_READS_AT(v, "(0,-1)")},
                    .reduction = {{.data = &total, .type = HPF_DOUBLE, .op = HPF_SUM},
                                  {.data = &top, .type = HPF_DOUBLE, .op = HPF_MAX},
                                  {.data = &first, .type = HPF_INT64, .op = HPF_MIN}}}));
    /* The second differences cancel between the edges, and the first sum to n^2 - 1. */
    ASSERT_ALL(total == scale * WIDE * (double)(n * n - 1) && top == scale * (double)(2 * n - 1) &&
                   first == 2,
               "%g %g %ld", total, top, (long)first);
    return (job_stats().bytes_sent - before) / WIDE / (int64_t)sizeof(double);
}

START_TEST(shadows_travel_once_and_only_when_stale)
{
    const hpf_map *map = bands();
    hpf_array *u = plate(map, "u"), *v = plate(map, "v");
    const int up = job.rank + 1 < job.size, down = job.rank > 0;
    double scale = 1;
    hpf_loop set_u = {.kernel = square_of_row, .argument = &scale, .use = {HPF_WRITES(u)}};
    const hpf_loop set_v = {.kernel = square_of_row, .argument = &scale, .use = {HPF_WRITES(v)}};
    int64_t built = 0;

    ASSERT_OK(hpf_array_promise_to_mark(v));
    for (int round = 0; round < 3; round++) {
        built = job_stats().schedules_built + job_stats().plans_built;
        scale += 1;
        set_u.expand[1] = (hpf_width){0, 0};
        ASSERT_OK(hpf_loop_run(&set_u));
        ASSERT_OK(hpf_loop_run(&set_v));
        const int64_t messages = job_stats().messages_sent;
        ASSERT_ALL(rows_sent_by_curvature(u, v, scale) == 2 * up + down, "both are stale");
        ASSERT_ALL(job_stats().messages_sent - messages == up + down, "one message per peer");
        ASSERT_ALL(rows_sent_by_curvature(u, v, scale) == 0, "both are fresh");
        ASSERT_OK(hpf_array_mark_written(v));
        ASSERT_ALL(rows_sent_by_curvature(u, v, scale) == up, "after a raw store");
        ASSERT_OK(hpf_loop_run(&set_u));
        ASSERT_OK(hpf_reflect(1, &u, &(hpf_halo){.width = (hpf_width[]){{0, 0}, {2, 0}}}));
        ASSERT_ALL(rows_sent_by_curvature(u, v, scale) == down, "after a reflect of one side");
        set_u.expand[1] = (hpf_width){0, 1};
        ASSERT_OK(hpf_loop_run(&set_u));
        ASSERT_ALL(rows_sent_by_curvature(u, v, scale) == up, "after computing the other");
    }
    ASSERT_ALL(job_stats().schedules_built + job_stats().plans_built == built, "planned again");
}
END_TEST

static void note_first_row(const hpf_box *box)
{
    hpf_index *first = box->argument;

    if (box->thread == 0 && *first == 0)
        *first = box->lo[1];
}

START_TEST(the_interior_runs_first_while_cells_travel)
{
    const hpf_map *map = bands();
    hpf_array *u = plate(map, "u");
    hpf_index checked = 0, first[2] = {0, 0};

    /* A run that is checked waits for the cells: the first, or in the checking mode all. */
    if (job.size == 1 || getenv("HPFRT_CHECK"))
        return;
    hpf_loop loop = {
        .kernel = note_first_row, .argument = &checked, .use = {HPF_READS_AT(u, "box(2)")}};
    ASSERT_OK(hpf_loop_run(&loop));
    ASSERT_OK(hpf_fill(u, NULL, &(double){1}));
    for (int run = 0; run < 2; run++) {
        loop.argument = &first[run];
        ASSERT_OK(hpf_loop_run(&loop));
    }
    ASSERT_ALL(first[0] == ROWS_EACH * job.rank + 3 && first[1] == ROWS_EACH * job.rank + 1,
               "the first boxes began at rows %ld and %ld", (long)first[0], (long)first[1]);
}
END_TEST

static void count_rows(const hpf_box *box)
{
    int64_t of_thread[4] = {0};

    of_thread[box->thread % 4] = box->hi[1] - box->lo[1] + 1;
    hpf_partial_add(box, 0, of_thread, 1);
}

START_TEST(threads_share_the_slowest_dimension_unless_it_is_whole)
{
    const int threads = omp_get_max_threads();
    int64_t rows[4];
    hpf_loop loop = {.kernel = count_rows,
                     .home = map_on(1, 2, (hpf_bounds[]){{1, 200}, {1, 11}}, "(*, BLOCK)"),
                     .reduction = {{.data = rows, .count = 4, .type = HPF_INT64, .op = HPF_SUM}}};

    omp_set_num_threads(3);
    ASSERT_OK(hpf_loop_run(&loop));
    ASSERT_ALL(memcmp(rows, (int64_t[]){4, 4, 3, 0}, sizeof rows) == 0, "split by rows");
    loop.whole[1] = true;
    ASSERT_OK(hpf_loop_run(&loop));
    ASSERT_ALL(memcmp(rows, (int64_t[]){11, 11, 11, 0}, sizeof rows) == 0, "split by columns");
    omp_set_num_threads(threads);
}
END_TEST

START_TEST(few_iterations_get_threads_if_their_elements_are_large)
{
    const int threads = omp_get_max_threads();
    const hpf_map *map = map_on(1, 2, (hpf_bounds[]){{1, 2}, {1, 11}}, "(*, BLOCK)");
    const size_t sizes[] = {16, 1024};
    const int64_t expected[][4] = {{11, 0, 0, 0}, {4, 4, 3, 0}};

    omp_set_num_threads(3);
    for (int i = 0; i < 2; i++) {
        int64_t rows[4];
        hpf_array *array;

        ASSERT_OK(hpf_array_create(map, HPF_OPAQUE, &(hpf_array_options){.element_size = sizes[i]},
                                   &array));
        ASSERT_OK(hpf_loop_run(&(hpf_loop){
            .kernel = count_rows,
            .use = {HPF_READS(array)},
            .reduction = {{.data = rows, .count = 4, .type = HPF_INT64, .op = HPF_SUM}}}));
        ASSERT_ALL(memcmp(rows, expected[i], sizeof rows) == 0, "elements of %zu bytes", sizes[i]);
    }
    omp_set_num_threads(threads);
}
END_TEST

static void cancelling_terms(const hpf_box *box)
{
    HPF_FOR_REDUCE(box, (i, j), ((SUM, double, sum), (SUM, int64_t, count)), {
        sum += j == 1 ? 0x1p70 : j == 9 ? -0x1p70 : (double)i;
        count++;
    });
}

START_TEST(reproducible_sums_are_exact_on_any_map)
{
    static const char *const formats[] = {"(*, *)", "(BLOCK, *)", "(CYCLIC(7), BLOCK)"};

    for (int f = 0; f < COUNT_OF(formats); f++) {
        hpf_map *map = NULL;
        double sum = 0;
        int64_t count = 0;
        ASSERT_OK(
            hpf_map_create(job.context, 2, (hpf_bounds[]){{1, 700}, {1, 9}}, formats[f], &map));
        ASSERT_OK(hpf_loop_run(
            &(hpf_loop){.kernel = cancelling_terms,
                        .home = map,
                        .reproducible = true,
                        .reduction = {{.data = &sum, .type = HPF_DOUBLE, .op = HPF_SUM},
                                      {.data = &count, .type = HPF_INT64, .op = HPF_SUM}}}));
        ASSERT_ALL(sum == 7 * 350 * 701 && count == 6300, "%s: %g, %ld", formats[f], sum,
                   (long)count);
    }
}
END_TEST

static void restrict_pairs(const hpf_box *box)
{
    HPF_FIELDS(box, int32_t, coarse, fine);
    HPF_FOR(box, (i), HPF_AT(coarse, i) = HPF_AT(fine, 2 * i) + HPF_AT(fine, 2 * i - 1));
}

START_TEST(a_star_gives_access_to_an_array_of_another_map)
{
    if (job.size < 2)
        return;
    const hpf_map *map = map_on(2, 1, (hpf_bounds[]){{1, 6}}, "(BLOCK)");
    hpf_map *coarse_map = NULL;
    ASSERT_OK(hpf_map_align(map, 1, (hpf_bounds[]){{1, 3}}, "(i) WITH (2*i)", &coarse_map));
    hpf_array *fine = numbered_array(map, &(hpf_array_options){.shadow = {{1, 0}}});
    hpf_array *coarse = numbered_array(coarse_map, NULL);

    ASSERT_OK(hpf_reflect(1, &fine, NULL));
    ASSERT_OK(hpf_loop_run(&(hpf_loop){.kernel = restrict_pairs,
                                       .use = {HPF_WRITES(coarse), HPF_READS_AT(fine, "*")}}));
    assert_per_rank(picture(coarse), 2, (const char *[]){"[3]", "[7 11]"});
}
END_TEST

START_TEST(more_loops_than_the_cache_holds)
{
    hpf_map *map = map_on(1, 1, (hpf_bounds[]){{1, 12}}, "(BLOCK)");

    for (hpf_index n = 0; job.size <= 2 && n < 600; n++)
        assert_per_rank(
            iterations_of((hpf_loop){.home = map, .section = &(hpf_range){3, 3 + n % 300, 300}}), 1,
            (const char *[]){"3"});
}
END_TEST

TEST_SUITE("loop_cases", expand_and_margin_on_four_ranks, cyclic_sections_run_on_their_owners,
           a_margin_is_a_frame_with_each_corner_once, each_kind_of_boundary,
           a_mirror_reaches_sources_that_the_rank_does_not_store,
           shadows_travel_once_and_only_when_stale, the_interior_runs_first_while_cells_travel,
           threads_share_the_slowest_dimension_unless_it_is_whole,
           few_iterations_get_threads_if_their_elements_are_large,
           reproducible_sums_are_exact_on_any_map, a_star_gives_access_to_an_array_of_another_map,
           more_loops_than_the_cache_holds)
