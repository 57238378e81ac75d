/* The boxes that kernels get on CYCLIC maps, steps, short rows and large planes; and denormals. */
#include "api/handles.h"
#include "hpfrt/kernel.h"
#include "parallel/job.h"

#include <float.h>
#include <stdatomic.h>
#include <stdio.h>

enum { ROWS = 90, COLUMNS = 70, LONG_LINE = 70001 };
#define AT HPF_AT

typedef struct {
    hpf_field_double table; /* i at index i */
    bool looks;
    atomic_int calls;
    atomic_long seen;
} tally;

static double term(hpf_index i, hpf_index j)
{
    return (double)(i + 1000 * j);
}

static void in_body(const hpf_box *box)
{
    tally *t = box->argument;
    const hpf_field_double table = t->table;
    HPF_FIELDS(box, double, y, x);

    t->calls++;
    HPF_FOR(box, (i, j), AT(y, i, j) += AT(x, i, j) + AT(table, i, 0) + (double)(1000 * j));
}

HPF_FUNCTION double read_at(hpf_field_double x, hpf_index i, hpf_index j)
{
    return AT(x, i, j);
}

static void in_function(const hpf_box *box)
{
    HPF_FIELDS(box, double, y, x);

    ((tally *)box->argument)->calls++;
    HPF_FOR(box, (i, j), AT(y, i, j) += read_at(x, i, j) + term(i, j));
}

static void by_origin(const hpf_box *box)
{
    HPF_FIELDS(box, double, y, x);

    ((tally *)box->argument)->calls++;
    HPF_FOR(box, (i, j), AT(y, i, j) += x.origin[i + j * x.stride[1]] + term(i, j));
}

/* A nest, and if its argument says so, a look at the box. */
static void also_reads_box(const hpf_box *box)
{
    tally *t = box->argument;
    HPF_FIELDS(box, double, y, x);

    t->calls++;
    if (t->looks)
        t->seen += (box->hi[0] - box->lo[0] + 1) * (box->hi[1] - box->lo[1] + 1);
    HPF_FOR(box, (i, j), AT(y, i, j) += AT(x, i, j) + term(i, j));
}

static void by_hand(const hpf_box *box)
{
    HPF_FIELDS(box, double, y, x);

    ((tally *)box->argument)->calls++;
    for (hpf_index j = box->lo[1]; j <= box->hi[1]; j += box->by[1])
        for (hpf_index i = box->lo[0]; i <= box->hi[0]; i += box->by[0])
            AT(y, i, j) += AT(x, i, j) + term(i, j);
}

typedef struct {
    hpf_bounds bounds[2];
    hpf_array *y, *x;
    hpf_range section[2];
    bool takes_steps;
    tally tally;
} plane;

static double values[LONG_LINE], numbers[LONG_LINE];

static hpf_index cells_of(const plane *p)
{
    return (p->bounds[0].hi - p->bounds[0].lo + 1) * (p->bounds[1].hi - p->bounds[1].lo + 1);
}

static void open_plane(plane *p, hpf_index rows, hpf_index columns, const char *format)
{
    hpf_map *map = NULL;

    *p = (plane){.bounds = {{1, rows}, {-2, columns - 3}}};
    p->section[0] = (hpf_range){1, rows, 1};
    p->section[1] = (hpf_range){-2, columns - 3, 1};
    for (int n = 0; n < LONG_LINE; n++)
        numbers[n] = n + 1;
    p->tally.table = (hpf_field_double){numbers, {1, 0}};
    p->tally.table.origin--;
    ASSERT_OK(hpf_map_create(job.context, 2, p->bounds, format, &map));
    ASSERT_OK(hpf_array_create(map, HPF_DOUBLE, NULL, &p->y));
    ASSERT_OK(hpf_array_create(map, HPF_DOUBLE, NULL, &p->x));
    ASSERT_OK(hpf_split(p->x, NULL, numbers, HPF_EVERY_RANK, NULL));
}

static bool is_in(hpf_range range, hpf_index index)
{
    return index >= range.lo && index <= range.hi && (index - range.lo) % range.step == 0;
}

/* Runs it twice, checks the elements, and returns the mean calls of a rank in the second run. */
static int64_t calls_of(plane *p, hpf_kernel kernel, const char *what)
{
    const hpf_loop loop = {kernel,
                           &p->tally,
                           {HPF_UPDATES(p->y), HPF_READS(p->x)},
                           .section = p->section,
                           .takes_steps = p->takes_steps};
    int64_t iterations = 0, n = 0;
    bool right = true;

    ASSERT_OK(hpf_fill(p->y, NULL, &(double){0}));
    ASSERT_OK(hpf_loop_run(&loop));
    p->tally.calls = 0;
    p->tally.seen = 0;
    ASSERT_OK(hpf_loop_run(&loop));
    ASSERT_OK(hpf_join(values, HPF_EVERY_RANK, p->y, NULL, NULL));
    for (hpf_index j = p->bounds[1].lo; j <= p->bounds[1].hi; j++)
        for (hpf_index i = p->bounds[0].lo; i <= p->bounds[0].hi; i++, n++) {
            const bool inside = is_in(p->section[0], i) && is_in(p->section[1], j);
            right &= values[n] == (inside ? 2 * (numbers[n] + term(i, j)) : 0);
            iterations += inside;
        }
    ASSERT_ALL(right && n == cells_of(p), "%s", what);
    if (kernel == also_reads_box && p->tally.looks)
        ASSERT_ALL(job_sum(p->tally.seen) == iterations, "%s: boxes are not runs", what);
    return job_sum(p->tally.calls) / job.size;
}

static bool cuts_samples(void)
{
    return job.context->runtime.group.settings.check;
}

/* Packing needs the compiler to drop a load that is not used. */
static bool can_pack(void)
{
#if defined(__OPTIMIZE__) && !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
    return !cuts_samples();
#else
    return false;
#endif
}

START_TEST(nests_get_large_boxes_and_other_kernels_get_runs)
{
    plane p;

    open_plane(&p, LONG_LINE, 1, "(CYCLIC, *)");
    ASSERT_ALL(calls_of(&p, in_body, "CYCLIC") < 40 || !can_pack(), "too many boxes");
    ASSERT_ALL(calls_of(&p, also_reads_box, "a kernel that may look") < 40 || !can_pack(),
               "too many boxes");
    p.tally.looks = true;
    calls_of(&p, also_reads_box, "a kernel that looks now");

    open_plane(&p, ROWS, COLUMNS, "(*, BLOCK)");
    p.section[0].step = 2;
    p.section[1].step = 3;
    ASSERT_ALL(calls_of(&p, in_body, "steps") < 40 || cuts_samples(), "too many boxes");
    ASSERT_ALL(calls_of(&p, in_function, "steps") < 40 || cuts_samples(), "too many boxes");
    const int64_t points = (int64_t)((ROWS + 1) / 2) * ((COLUMNS + 2) / 3);
    ASSERT_ALL(calls_of(&p, by_hand, "single points") == points / job.size,
               "steps were not promised");
    p.takes_steps = true;
    ASSERT_ALL(calls_of(&p, by_hand, "promised steps") < 40 || cuts_samples(), "too many boxes");
}
END_TEST

START_TEST(any_kernel_is_right_on_any_map_and_section)
{
    static const hpf_kernel kernels[] = {in_body, in_function, by_origin, also_reads_box, by_hand};
    static const char *const formats[] = {"*", "BLOCK", "CYCLIC", "CYCLIC(3)", "CYCLIC(32)"};
    generator random = {77};

    for (int round = 0; round < 30; round++) {
        char format[60];
        const int64_t first = draw(&random, 0, 4);
        plane p;
        snprintf(format, sizeof format, "(%s, %s)", formats[first],
                 formats[draw(&random, !first, 4)]);
        open_plane(&p, round % 3 ? ROWS : draw(&random, 1, 8), round % 3 ? COLUMNS : 4000, format);
        for (int d = 0; d < 2 && round % 2; d++) {
            p.section[d].lo += draw(&random, 0, round % 3 ? 5 : d);
            p.section[d].hi -= draw(&random, 0, round % 3 ? 5 : d);
            p.section[d].step = draw(&random, 1, 3);
        }
        p.tally.looks = true;
        p.takes_steps = round % 5 == 0;
        for (int k = 0; k < COUNT_OF(kernels); k++)
            if (!p.takes_steps || kernels[k] != also_reads_box)
                calls_of(&p, kernels[k], format);
        hpf_array_destroy(&p.x);
        hpf_array_destroy(&p.y);
    }
}
END_TEST

static void sum_quotients(const hpf_box *box)
{
    HPF_FIELDS(box, double, x);
    HPF_FOR_REDUCE(box, (i, j), ((SUM, double, sum), (MAX, int64_t, top)), {
        sum += 1 / AT(x, i, j);
        top = i > top ? i : top;
    });
}

START_TEST(packed_sums_repeat_their_bits)
{
    double sum[3], expected = 0;
    int64_t top = 0;
    plane p;

    open_plane(&p, ROWS, COLUMNS, "(CYCLIC(2), *)");
    for (int run = 0; run < 3; run++)
        ASSERT_OK(hpf_loop_run(
            &(hpf_loop){sum_quotients, .use = {HPF_READS(p.x)},
                        .reduction = {{.data = &sum[run], .type = HPF_DOUBLE, .op = HPF_SUM},
                                      {.data = &top, .type = HPF_INT64, .op = HPF_MAX}}}));
    for (int n = 0; n < ROWS * COLUMNS; n++)
        expected += 1 / numbers[n];
    ASSERT_ALL(sum[0] == sum[1] && sum[1] == sum[2] && top == ROWS, "%a, %a, %a", sum[0], sum[1],
               sum[2]);
    ck_assert_double_eq_tol(sum[0], expected, 1e-12);
}
END_TEST

static void number_cells(const hpf_box *box)
{
    HPF_FIELDS(box, double, u);
    HPF_FOR(box, (i, j, k), AT(u, i, j, k) = term(i, j) + (double)(k * k));
}

static void second_difference(const hpf_box *box)
{
    HPF_FIELDS(box, double, y, u);

    ((tally *)box->argument)->calls++;
    HPF_FOR(box, (i, j, k), {
        AT(y, i, j, k) += AT(u, i, j, k - 1) - 2 * AT(u, i, j, k) + AT(u, i, j, k + 1) +
                          AT(u, i, j + 1, k) - AT(u, 1, j, k) - (double)i;
    });
}

/* With 3 rows they are joined, and with 64 the planes overflow a cache of 16 KiB. */
START_TEST(stencils_in_joined_rows_and_in_blocks)
{
    job.context->runtime.group.settings.tile_cache = 16;
    for (hpf_index rows = 3; rows <= 64; rows += 61) {
        const hpf_bounds bounds[] = {{1, rows}, {1, 101}, {1, 4 * job.size}};
        const hpf_range inner[] = {HPF_ALL, {1, 100, 1}, {2, 4 * job.size - 1, 1}};
        const hpf_array_options options = {.shadow = {{0, 0}, {0, 1}, {1, 1}}};
        tally t = {0};
        double least = 0, most = 0;
        hpf_map *map = NULL;
        hpf_array *u = NULL, *y = NULL;
        ASSERT_OK(hpf_map_create(job.context, 3, bounds, "(*, *, BLOCK)", &map));
        ASSERT_OK(hpf_array_create(map, HPF_DOUBLE, &options, &u));
        ASSERT_OK(hpf_array_create(map, HPF_DOUBLE, &options, &y));
        ASSERT_OK(hpf_loop_run(&(hpf_loop){number_cells, .use = {HPF_WRITES(u)}}));
        for (int run = 0; run < 2; run++)
            ASSERT_OK(
                hpf_loop_run(&(hpf_loop){second_difference,
                                         &t,
                                         {HPF_UPDATES(y), HPF_READS_AT(u, "(0,0,-1:1) (0,1,0)")},
                                         .section = inner}));
        ASSERT_OK(hpf_reduce(2, (hpf_reduction[]){{&least, y, HPF_MIN, .section = inner},
                                                  {&most, y, HPF_MAX, .section = inner}}));
        ASSERT_ALL(least == 2 * 1001 && most == least, "%g to %g", least, most);
    }
}
END_TEST

static void halve(const hpf_box *box)
{
    HPF_FIELDS(box, double, y, x);
    HPF_FOR(box, (i, j), AT(y, i, j) = AT(x, i, j) / 2);
}

START_TEST(denormals_are_flushed_on_request_in_kernels_alone)
{
    for (int flush = 0; flush < 2; flush++) {
        hpf_context *usual = job.context;
        hpf_sequence *sequence = NULL;
        volatile double least = DBL_MIN;
        double most[2] = {-1, -1};
        plane p;
        ASSERT_OK(hpf_init(MPI_COMM_WORLD,
                           &(hpf_context_options){HPF_ERRORS_RETURN, .flush_denormals = flush},
                           &job.context));
        open_plane(&p, ROWS, COLUMNS, "(*, BLOCK)");
        const hpf_loop step[] = {{halve, .use = {HPF_WRITES(p.y), HPF_READS(p.x)}},
                                 {halve, .use = {HPF_WRITES(p.x), HPF_READS(p.y)}}};
        hpf_fill(p.x, NULL, &(double){DBL_MIN});
        hpf_loop_run(&step[0]);
        hpf_reduce(1, &(hpf_reduction){.result = &most[0], .array = p.y, .op = HPF_MAX});
        hpf_fill(p.x, NULL, &(double){16 * DBL_MIN});
        hpf_sequence_create(2, step, &(hpf_sequence_options){.steps_per_pass = 2}, &sequence);
        hpf_sequence_run(sequence, 3);
        hpf_reduce(1, &(hpf_reduction){.result = &most[1], .array = p.x, .op = HPF_MAX});
        hpf_finalize(&job.context);
        job.context = usual;
        ASSERT_ALL(most[0] == (flush ? 0 : DBL_MIN / 2) && most[1] == most[0] / 2 && least / 2 > 0,
                   "%g and %g", most[0], most[1]);
    }
}
END_TEST

TEST_SUITE("loop_boxes", nests_get_large_boxes_and_other_kernels_get_runs,
           any_kernel_is_right_on_any_map_and_section, packed_sums_repeat_their_bits,
           stencils_in_joined_rows_and_in_blocks, denormals_are_flushed_on_request_in_kernels_alone)
