/* The loops of docs/solver-loops.md on a GPU, with locations, reproducible sums, overlap and
 * graphs, against the host's. They use no operation but copies, so the emulator runs them too. */
#include "device/arrays.h"
#include "device/solver_kernels.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define FOR_MEMORIES(m) for (hpf_memory m = HPF_HOST; m <= HPF_DEVICE; m++)

static hpf_index elements_of(int ndims, const hpf_bounds bounds[])
{
    return ndims == 0 ? 1 : (bounds->hi - bounds->lo + 1) * elements_of(ndims - 1, bounds + 1);
}

static hpf_array *cube(hpf_memory memory, const hpf_bounds bounds[3], const char *distribution,
                       hpf_boundary_kind rule)
{
    const hpf_array_options options = {.memory = memory, .shadow = {{2, 2}, {2, 2}, {2, 2}}};
    hpf_array *u = NULL;
    hpf_map *map = NULL;

    ASSERT_OK(hpf_map_create(job.context, 3, bounds, distribution, &map));
    ASSERT_OK(hpf_array_create(map, HPF_INT64, &options, &u));
    ASSERT_OK(
        hpf_array_set_boundary(u, HPF_EVERY_DIM, HPF_BOTH_SIDES, &(hpf_boundary){.kind = rule}));
    scramble(u, elements_of(3, bounds), 7);
    return u;
}

static const char *text_of(const stencil *s)
{
    static char text[200];
    int length = sprintf(text, "(0, 0, 0)");

    for (int n = 0; n < s->count; n++)
        length += sprintf(text + length, ", (%d, %d, %d)", s->offset[n][0], s->offset[n][1],
                          s->offset[n][2]);
    return text;
}

static hpf_scalars sum_into(void *total, hpf_type type)
{
    return (hpf_scalars){.data = total, .type = type, .op = HPF_SUM};
}

/* False if the host refuses the loop, as the GPU then must. */
static bool sweeps_alike(hpf_loop loop, stencil s, const hpf_bounds bounds[3],
                         const char *distribution, bool sums)
{
    hpf_array *u[2];
    int64_t total[2] = {0, 0};
    hpf_status status = HPF_SUCCESS;

    FOR_MEMORIES(m)
    {
        u[m] = cube(m, bounds, distribution, HPF_EDGE);
        loop.kernel = sums ? KERNEL_IN(m, sweep_and_sum) : KERNEL_IN(m, sweep);
        loop.argument = &s;
        loop.use[0] = (hpf_use)HPF_UPDATES_AT(u[m], text_of(&s));
        loop.reduction[0] = sums ? sum_into(&total[m], HPF_INT64) : (hpf_scalars){0};
        if (m == HPF_HOST)
            status = hpf_loop_run(&loop);
        else
            ASSERT_FAILS(hpf_loop_run(&loop), status, NULL);
        ASSERT_FAILS(hpf_loop_run(&loop), status, NULL);
    }
    assert_same(u[HPF_HOST], u[HPF_DEVICE], elements_of(3, bounds));
    ASSERT_ALL(total[HPF_HOST] == total[HPF_DEVICE], "the sums differ for %s", text_of(&s));
    FOR_MEMORIES(m)
    ASSERT_OK(hpf_array_destroy(&u[m]));
    return status == HPF_SUCCESS;
}

static const stencil star = {
    .count = 6, .offset = {{-1, 0, 0}, {1, 0, 0}, {0, -1, 0}, {0, 1, 0}, {0, 0, -1}, {0, 0, 1}}};

START_TEST(random_orders_equal_the_hosts)
{
    static const char *const formats[] = {"(*, *, BLOCK)", "(*, BLOCK, *)", "(BLOCK, *, BLOCK)"};
    enum { ROUNDS = 30 };
    generator random = {11};
    int served = 0;

    for (int round = 0; round < ROUNDS; round++) {
        stencil s = {.count = (int)draw(&random, 1, 3)};
        hpf_loop loop = {0};
        hpf_bounds bounds[3];
        for (int d = 0; d < 3; d++) {
            bounds[d] = (hpf_bounds){-2, d == round % 3 ? 35 : draw(&random, 3, 8)};
            loop.order[d] = (int8_t)(draw(&random, 0, 3) ? 2 * draw(&random, 0, 1) - 1 : 0);
            for (int n = 0; n < s.count; n++)
                s.offset[n][d] =
                    draw(&random, 0, loop.order[d] ? 1 : 5) ? 0 : (int)draw(&random, -2, 2);
        }
        if (!loop.order[round % 2])
            loop.order[round % 2] = HPF_ASCENDING;
        served += sweeps_alike(loop, s, bounds, formats[round / 3 % 3], round % 10 == 0);
    }
    ASSERT_ALL(2 * served > ROUNDS, "only %d were served", served);
}
END_TEST

/* Several tiles each way; then offsets that allow no tiles, and ones that need a weight of 3. */
START_TEST(fronts_cross_tiles)
{
    const hpf_loop loop = {.order = {HPF_ASCENDING, HPF_DESCENDING, HPF_ASCENDING}};
    const stencil oblique = {.count = 3, .offset = {{-1, 0, 0}, {1, 1, 0}, {0, -1, -1}}};
    const stencil knight = {.count = 2, .offset = {{-1, 0, 0}, {2, 1, 0}}};

    ASSERT_ALL(sweeps_alike(loop, star, (hpf_bounds[]){{1, 40}, {1, 20}, {1, 34}}, "(*, *, BLOCK)",
                            false) &&
                   sweeps_alike(loop, star, (hpf_bounds[]){{1, 4}, {1, 18}, {1, 9}},
                                "(*, *, BLOCK)", true) &&
                   sweeps_alike(loop, oblique, (hpf_bounds[]){{1, 5}, {1, 19}, {1, 18}},
                                "(*, *, BLOCK)", false) &&
                   sweeps_alike(loop, knight, (hpf_bounds[]){{1, 40}, {1, 140}, {1, 4}},
                                "(*, *, BLOCK)", false),
               "%s", hpf_last_error());
}
END_TEST

START_TEST(colours_and_whole_lines_equal_the_hosts)
{
    const hpf_bounds bounds[] = {{1, 13}, {0, 10}, {1, 12}};
    const hpf_loop loops[] = {{.colours = "mod(i + j + k, 2)"},
                              {.colours = "mod(i + j + k, 2)", .takes_steps = true},
                              {.colours = "mod(i + 2*j + 4*k, 8)", .takes_steps = true},
                              {.colours = "mod(j + k, 2)", .whole = {true}, .takes_steps = true},
                              {.colours = "mod(k, 2)", .whole = {true, true}, .takes_steps = true}};

    for (int l = 0; l < COUNT_OF(loops); l++)
        ASSERT_ALL(sweeps_alike(loops[l], star, bounds, "(*, *, BLOCK)", l == 1), "%s",
                   hpf_last_error());
}
END_TEST

START_TEST(lines_go_there_and_back_through_scratch)
{
    static const char *const formats[] = {"(*, BLOCK)", "(BLOCK, *)"};

    for (int f = 0; f < COUNT_OF(formats); f++) {
        const hpf_map *map = plane(150, 23, formats[f]);
        hpf_array *x[2], *factor = NULL;
        FOR_MEMORIES(m)
        {
            ASSERT_OK(hpf_array_create(
                map, HPF_INT64, &(hpf_array_options){.memory = m, .shadow = {{0}, {1, 1}}}, &x[m]));
            factor = array_in(m, map, HPF_INT64);
            scramble(x[m], 150 * 23, 5);
            for (int run = 0; run < 3; run++)
                ASSERT_OK(hpf_loop_run(&(hpf_loop){.kernel = KERNEL_IN(m, eliminate),
                                                   .back = KERNEL_IN(m, substitute),
                                                   .order = {[1] = HPF_ASCENDING},
                                                   .section = (hpf_range[]){HPF_ALL, {2, 22, 1}},
                                                   .use = {HPF_UPDATES_AT(x[m], "(0, -1:1)"),
                                                           HPF_SCRATCH_AT(factor, "(0, -1:0)")}}));
        }
        assert_same(x[HPF_HOST], x[HPF_DEVICE], 150 * 23);
    }
}
END_TEST

START_TEST(components_have_their_own_offsets_and_rules)
{
    const hpf_map *cells = plane(37, 20, "(BLOCK, BLOCK)");
    hpf_array *next[2], *f = NULL;
    hpf_map *map = NULL;

    ASSERT_OK(hpf_map_align(cells, 3, (hpf_bounds[]){{1, 37}, {1, 20}, {1, 2}},
                            "(i, j, *) WITH (i, j)", &map));
    FOR_MEMORIES(m)
    {
        ASSERT_OK(hpf_array_create(
            map, HPF_INT64, &(hpf_array_options){.memory = m, .shadow = {{1, 1}, {1, 1}}}, &f));
        next[m] = array_in(m, map, HPF_INT64);
        scramble(f, 37 * 20 * 2, 9);
        ASSERT_OK(
            hpf_array_set_boundary(f, 1, HPF_BOTH_SIDES, &(hpf_boundary){.kind = HPF_PERIODIC}));
        ASSERT_OK(hpf_array_set_boundary(f, 0, HPF_BOTH_SIDES, &(hpf_boundary){.kind = HPF_EDGE}));
        ASSERT_OK(hpf_array_set_boundary(
            f, 0, HPF_BOTH_SIDES,
            &(hpf_boundary){.kind = HPF_MIRROR_FACE,
                            .negate = true,
                            .section = (hpf_range[]){HPF_ALL, HPF_ALL, {2, 2, 1}}}));
        ASSERT_OK(hpf_loop_run(
            &(hpf_loop){.kernel = KERNEL_IN(m, stream),
                        .home = cells,
                        .use = {HPF_WRITES_AT(next[m], "[i, j, :]"),
                                HPF_READS_AT(f, "[i-1, j, 1], [i, j+1, 2], [i+1, j-1, 2]")}}));
    }
    assert_same(next[HPF_HOST], next[HPF_DEVICE], 37 * 20 * 2);
}
END_TEST

/* From the shadow, and from a private copy. */
START_TEST(scaled_reads_equal_the_hosts)
{
    static const char *const formats[] = {"(*, BLOCK)", "(CYCLIC, *)"};

    for (int f = 0; f < COUNT_OF(formats); f++) {
        hpf_array *coarse[2], *fine = NULL;
        FOR_MEMORIES(m)
        {
            ASSERT_OK(hpf_array_create(plane(40, 48, formats[f]), HPF_INT64,
                                       &(hpf_array_options){.memory = m, .shadow = {{0}, {1, 1}}},
                                       &fine));
            ASSERT_OK(hpf_array_set_boundary(fine, 1, HPF_BOTH_SIDES,
                                             &(hpf_boundary){.kind = HPF_PERIODIC}));
            scramble(fine, 40 * 48, 2);
            coarse[m] = array_in(m, plane(20, 24, "(*, BLOCK)"), HPF_INT64);
            ASSERT_OK(hpf_loop_run(&(hpf_loop){
                .kernel = KERNEL_IN(m, coarsen),
                .use = {HPF_WRITES(coarse[m]), HPF_READS_AT(fine, "[2*i-1 : 2*i, 2*j : 2*j+1]")}}));
        }
        assert_same(coarse[HPF_HOST], coarse[HPF_DEVICE], 20 * 24);
    }
}
END_TEST

START_TEST(reproducible_sums_have_the_hosts_bits)
{
    enum { TERMS = 700 };
    static const struct {
        int least, most; /* exponents */
        double special[2];
    } cases[] = {{-3, 3, {0}},           {-120, 90, {0}},
                 {-1100, -1030, {0}},    {900, 990, {DBL_MAX, -DBL_MAX}},
                 {0, 9, {1e30, -1e30}},  {0, 9, {INFINITY, 1}},
                 {0, 9, {-INFINITY, 1}}, {0, 9, {INFINITY, -INFINITY}}};
    generator random = {3};
    hpf_map *map = NULL;
    double terms[TERMS];

    ASSERT_OK(hpf_map_create(job.context, 1, (hpf_bounds[]){{1, TERMS}}, "(BLOCK)", &map));
    for (int c = 0; c < COUNT_OF(cases); c++) {
        struct {
            double sum;
            float rough, unused;
        } found[2] = {0};
        for (int n = 0; n < TERMS; n++)
            terms[n] = ldexp((double)draw(&random, -1000000, 1000000) / 3,
                             (int)draw(&random, cases[c].least, cases[c].most));
        terms[5] = cases[c].special[0];
        terms[TERMS - 9] = cases[c].special[1];
        FOR_MEMORIES(m)
        {
            hpf_array *u = array_in(m, map, HPF_DOUBLE);
            ASSERT_OK(hpf_split(u, NULL, terms, HPF_EVERY_RANK, NULL));
            ASSERT_OK(
                hpf_loop_run(&(hpf_loop){.kernel = KERNEL_IN(m, sum_terms),
                                         .reproducible = true,
                                         .use = {HPF_READS(u)},
                                         .reduction = {sum_into(&found[m].sum, HPF_DOUBLE),
                                                       sum_into(&found[m].rough, HPF_FLOAT)}}));
        }
        ASSERT_ALL(found[0].sum != 0 &&
                       memcmp((char *)&found[0], (char *)&found[1], sizeof *found) == 0,
                   "case %d: %a and %a, not %a and %a", c, found[1].sum, (double)found[1].rough,
                   found[0].sum, (double)found[0].rough);
    }
}
END_TEST

/* Many cells tie. In the last round the minimum has no term. */
START_TEST(locations_equal_the_hosts)
{
    const hpf_range *const sections[] = {NULL, (hpf_range[]){{2, 69, 3}, {4, 9, 1}}, NULL,
                                         (hpf_range[]){{1, 3, 1}, HPF_ALL}};

    for (int s = 0; s < COUNT_OF(sections); s++) {
        const hpf_locate locate = s < 2 ? HPF_LOCATE_FIRST : HPF_LOCATE_LAST;
        struct {
            double top, sum;
            hpf_index at_top[2], at_low[2];
            int32_t low, unused;
        } found[2] = {0};
        FOR_MEMORIES(m)
        {
            hpf_array *u = array_in(m, plane(70, 11, "(BLOCK, BLOCK)"), HPF_INT64);
            scramble(u, 70 * 11, 4);
            ASSERT_OK(hpf_loop_run(
                &(hpf_loop){.kernel = KERNEL_IN(m, find_extremes),
                            .section = sections[s],
                            .takes_steps = true,
                            .use = {HPF_READS(u)},
                            .reduction = {{&found[m].top, .type = HPF_DOUBLE, .op = HPF_MAX,
                                           .location = found[m].at_top, .locate = locate},
                                          {&found[m].low, .type = HPF_INT32, .op = HPF_MIN,
                                           .location = found[m].at_low, .locate = locate},
                                          sum_into(&found[m].sum, HPF_DOUBLE)}}));
        }
        ASSERT_ALL(found[0].at_top[0] > 0 &&
                       memcmp((char *)&found[0], (char *)&found[1], sizeof *found) == 0,
                   "round %d", s);
    }
}
END_TEST

/* More blocks than report straight to the host. */
START_TEST(a_failure_that_the_program_handled_stops_no_loop)
{
    const int64_t count = 70000 * (int64_t)job.size;
    hpf_map *map = NULL;
    int64_t total = 0;

    ASSERT_OK(hpf_map_create(job.context, 1, (hpf_bounds[]){{1, count}}, "(BLOCK)", &map));
    ASSERT_OK(hpf_loop_run(&(hpf_loop){.kernel = after_failure_device,
                                       .use = {HPF_WRITES(array_in(HPF_DEVICE, map, HPF_INT64))},
                                       .reduction = {sum_into(&total, HPF_INT64)}}));
    ASSERT_ALL(total == count * (count + 1) / 2, "the sum is %lld", (long long)total);
}
END_TEST

/* Two loops, of which the second has a sum, from one array to the other and back. */
static void make_steps(hpf_memory m, hpf_array *const u[2], stencil *s, int64_t *total,
                       hpf_loop loops[2])
{
    loops[0] = (hpf_loop){.kernel = KERNEL_IN(m, spread),
                          .name = "spread",
                          .argument = s,
                          .use = {HPF_WRITES(u[1]), HPF_READS_AT(u[0], "box(1)")}};
    loops[1] = (hpf_loop){.kernel = KERNEL_IN(m, spread_and_sum),
                          .argument = s,
                          .use = {HPF_WRITES(u[0]), HPF_READS_AT(u[1], "box(1)")},
                          .reduction = {sum_into(total, HPF_INT64)},
                          .results_unread = true};
}

START_TEST(the_interior_runs_beside_the_exchange)
{
    const hpf_bounds bounds[] = {{1, 128}, {1, 512}, {1, 36}};
    hpf_array *u[2][2];
    int64_t total[2] = {0, 0};
    stencil s = {.count = 3, .offset = {{-1, -1, -1}, {1, 1, 1}, {1, -1, 0}}};

    if (job.size != 2)
        return;
    FOR_MEMORIES(m)
    {
        hpf_loop loops[2];
        for (int a = 0; a < 2; a++)
            u[m][a] = cube(m, bounds, "(*, *, BLOCK)", HPF_MIRROR_FACE);
        make_steps(m, u[m], &s, &total[m], loops);
        for (int l = 0; l < 2; l++)
            ASSERT_OK(hpf_loop_run(&loops[l]));
    }
    assert_same(u[HPF_HOST][0], u[HPF_DEVICE][0], elements_of(3, bounds));
    ASSERT_ALL(s.calls == 3 && total[0] == total[1], "%d boxes, or other sums", s.calls);
}
END_TEST

/* The second run must see the new argument, and the third has a graph of another length. */
START_TEST(graphs_replay_the_steps_of_a_sequence)
{
    static const int steps[] = {47, 47, 9};
    const hpf_bounds bounds[] = {{1, 9}, {1, 3}, {1, 8}};
    const bool replays = job.size == 1 && !getenv("HPFRT_CHECK") && !getenv("HPFRT_REPORT");
    hpf_array *u[2][2];
    int64_t total[2] = {0, 0};
    stencil s = star;

    FOR_MEMORIES(m)
    {
        hpf_sequence *sequence = NULL;
        hpf_loop loops[2];
        for (int a = 0; a < 2; a++)
            u[m][a] = cube(m, bounds, "(*, *, BLOCK)", a ? HPF_PERIODIC : HPF_EDGE);
        make_steps(m, u[m], &s, &total[m], loops);
        ASSERT_OK(
            hpf_sequence_create(2, loops, &(hpf_sequence_options){.replay = true}, &sequence));
        for (int run = 0; run < (job.size == 1 ? COUNT_OF(steps) : 1); run++) {
            s.count = MOST_OFFSETS - run;
            s.calls = 0;
            ASSERT_OK(hpf_sequence_run(sequence, steps[run]));
            ASSERT_ALL(m == HPF_HOST ||
                           (replays ? 2 * s.calls < steps[run] : s.calls == steps[run]),
                       "%d calls in %d steps", s.calls, steps[run]);
        }
    }
    assert_same(u[HPF_HOST][0], u[HPF_DEVICE][0], elements_of(3, bounds));
    ASSERT_ALL(total[0] != 0 && total[0] == total[1], "the sums differ");
}
END_TEST

TEST_SUITE("device_solver_loops", random_orders_equal_the_hosts, fronts_cross_tiles,
           colours_and_whole_lines_equal_the_hosts, lines_go_there_and_back_through_scratch,
           components_have_their_own_offsets_and_rules, scaled_reads_equal_the_hosts,
           reproducible_sums_have_the_hosts_bits, locations_equal_the_hosts,
           a_failure_that_the_program_handled_stops_no_loop, the_interior_runs_beside_the_exchange,
           graphs_replay_the_steps_of_a_sequence)
