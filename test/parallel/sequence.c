/* Sequences of real-valued loops: tiled against untiled, and what they say of their plans. */
#include "hpfrt/kernel.h"
#include "parallel/numbered.h"

#include <stdlib.h>
#include <string.h>

enum { WIDE = 40, ROWS_EACH = 24 };

typedef struct {
    hpf_array *u, *flux;
    double rate, change;
    hpf_loop step[2];
} pond;

static void ripples(const hpf_box *box)
{
    HPF_FIELDS(box, double, u);
    HPF_FOR(box, (i, j), HPF_AT(u, i, j) = 1 / (double)(1 + (i * i + 3 * j) % 17));
}

static void find_flux(const hpf_box *box)
{
    HPF_FIELDS(box, double, flux, u);
    HPF_FOR(box, (i, j), {
        HPF_AT(flux, i, j) = HPF_AT(u, i - 1, j) + HPF_AT(u, i + 1, j) + HPF_AT(u, i, j - 1) +
                             HPF_AT(u, i, j + 1) - 4 * HPF_AT(u, i, j);
    });
}

static void apply_flux(const hpf_box *box)
{
    const double rate = *(const double *)box->argument;
    HPF_FIELDS(box, double, u, flux);
    HPF_FOR_REDUCE(box, (i, j), ((SUM, double, change)), {
        HPF_AT(u, i, j) += rate * HPF_AT(flux, i, j);
        change += HPF_AT(flux, i, j) * HPF_AT(flux, i, j);
    });
}

static void set_walls(const pond *p, hpf_boundary_kind kind)
{
    ASSERT_OK(
        hpf_array_set_boundary(p->u, HPF_EVERY_DIM, HPF_BOTH_SIDES, &(hpf_boundary){.kind = kind}));
}

static void open_pond(pond *p)
{
    const hpf_bounds bounds[] = {{1, WIDE}, {1, ROWS_EACH * job.size}};
    const hpf_array_options options = {.shadow = {{1, 1}, {1, 1}}};
    const hpf_map *map = map_on(job.size, 2, bounds, "(*, BLOCK)");

    ASSERT_OK(hpf_array_create(map, HPF_DOUBLE, &options, &p->u));
    ASSERT_OK(hpf_array_create(map, HPF_DOUBLE, &options, &p->flux));
    set_walls(p, HPF_MIRROR_FACE);
    ASSERT_OK(hpf_loop_run(&(hpf_loop){.kernel = ripples, .use = {HPF_WRITES(p->u)}}));
    p->rate = 0.1;
    p->step[0] = (hpf_loop){.kernel = find_flux,
                            .use = {HPF_WRITES(p->flux), HPF_READS_AT(p->u, "star(1)")}};
    p->step[1] = (hpf_loop){.kernel = apply_flux,
                            .argument = &p->rate,
                            .use = {HPF_UPDATES(p->u), HPF_READS(p->flux)},
                            .reduction = {{.data = &p->change, .type = HPF_DOUBLE, .op = HPF_SUM}},
                            .results_unread = true};
}

static void run_both(hpf_sequence *sequence, const pond *recorded, pond *plain, int steps)
{
    const hpf_view a = hpf_array_view(recorded->u), b = hpf_array_view(plain->u);
    bool same = true;

    plain->rate = recorded->rate;
    ASSERT_OK(hpf_sequence_run(sequence, steps));
    for (int n = 0; n < 2 * steps; n++)
        same &= hpf_loop_run(&plain->step[n % 2]) == HPF_SUCCESS;
    for (hpf_index j = 0; j < ROWS_EACH; j++)
        for (hpf_index i = 0; i < WIDE; i++)
            same &=
                ((double *)a.data)[i + j * a.stride[1]] == ((double *)b.data)[i + j * b.stride[1]];
    ASSERT_ALL(same && recorded->change == plain->change && plain->change > 0, "%a against %a",
               recorded->change, plain->change);
}

static hpf_sequence *record(const pond *p, hpf_sequence_options options, hpf_sequence_info *info)
{
    hpf_sequence *sequence = NULL;

    ASSERT_OK(hpf_sequence_create(COUNT_OF(p->step), p->step, &options, &sequence));
    *info = hpf_sequence_inquire(sequence);
    return sequence;
}

START_TEST(tiled_runs_have_the_bits_of_plain_ones)
{
    pond tiled, plain;
    hpf_sequence_info info;

    open_pond(&tiled);
    open_pond(&plain);
    hpf_sequence *sequence =
        record(&tiled, (hpf_sequence_options){.steps_per_pass = 4, .tile = {7, 2}}, &info);
    ASSERT_ALL(info.tiled && info.steps_per_pass == 4 && info.tile[0] == 7 && info.tile[1] == 2,
               "%s", info.note);
    run_both(sequence, &tiled, &plain, 1 + 11); /* the first step is checked, and not tiled */
    const int64_t plans = job_stats().plans_built;
    tiled.rate = 0.2;
    run_both(sequence, &tiled, &plain, 11);
    ASSERT_ALL(job_stats().plans_built == plans, "a new scalar made a new plan");
    set_walls(&tiled, HPF_MIRROR_NODE);
    set_walls(&plain, HPF_MIRROR_NODE);
    run_both(sequence, &tiled, &plain, 6);
    ASSERT_OK(hpf_sequence_destroy(&sequence));
}
END_TEST

START_TEST(a_pass_sends_what_its_loops_would)
{
    enum { STEPS = 7 };
    const int64_t peers = (job.rank > 0) + (job.rank + 1 < job.size);
    hpf_sequence_info info;
    pond p;

    open_pond(&p);
    hpf_sequence *sequence = record(&p, (hpf_sequence_options){.steps_per_pass = 6}, &info);
    const hpf_stats before = job_stats();
    ASSERT_OK(hpf_sequence_run(sequence, STEPS));
    const int64_t bytes = job_stats().bytes_sent - before.bytes_sent;
    ASSERT_ALL(info.tiled && info.shadow_wanted[1].lo == 1 && info.shadow_wanted[1].hi == 1 &&
                   job_stats().messages_sent - before.messages_sent == STEPS * peers &&
                   bytes == peers * STEPS * WIDE * (int64_t)sizeof(double),
               "%ld bytes", (long)bytes);
}
END_TEST

/* Notes how many iterations there were, and whether some came before those of an earlier step. */
typedef struct {
    _Atomic int64_t iterations, latest_step;
    _Atomic bool out_of_order;
} census;

static void count_iterations(const hpf_box *box)
{
    census *c = box->argument;

    c->iterations += (box->hi[0] - box->lo[0] + 1) * (box->hi[1] - box->lo[1] + 1);
    if (box->step < c->latest_step)
        c->out_of_order = true;
    c->latest_step = box->step;
    find_flux(box);
}

START_TEST(tiles_span_steps_and_repeat_no_iteration)
{
    enum { STEPS = 5 };
    census c = {0};
    hpf_sequence_info info;
    pond p;

    open_pond(&p);
    p.step[0].kernel = count_iterations;
    p.step[0].argument = &c;
    hpf_sequence *sequence =
        record(&p, (hpf_sequence_options){.steps_per_pass = 4, .tile = {WIDE, 3}}, &info);
    ASSERT_OK(hpf_sequence_run(sequence, STEPS));
    ASSERT_ALL((c.out_of_order || getenv("HPFRT_CHECK")) &&
                   c.iterations == (int64_t)STEPS * WIDE * ROWS_EACH,
               "%ld iterations", (long)c.iterations);
}
END_TEST

static void highest(const hpf_box *box)
{
    HPF_FIELDS(box, double, flux);
    HPF_FOR_REDUCE(box, (i, j), ((MAX, double, top)),
                   top = HPF_AT(flux, i, j) > top ? HPF_AT(flux, i, j) : top);
}

START_TEST(a_loop_sees_the_reduction_before_it)
{
    pond p[2];
    hpf_loop step[2][3];
    hpf_sequence *sequence = NULL;
    hpf_sequence_info info;

    for (int n = 0; n < 2; n++) {
        open_pond(&p[n]);
        step[n][0] = p[n].step[0];
        step[n][1] =
            (hpf_loop){.kernel = highest,
                       .use = {HPF_READS(p[n].flux)},
                       .reduction = {{.data = &p[n].rate, .type = HPF_DOUBLE, .op = HPF_MAX}}};
        step[n][2] = p[n].step[1];
    }
    ASSERT_OK(hpf_sequence_create(3, step[0], &(hpf_sequence_options){.tile = {9, 3}}, &sequence));
    info = hpf_sequence_inquire(sequence);
    ASSERT_OK(hpf_sequence_run(sequence, 3));
    for (int n = 0; n < 9; n++)
        ASSERT_OK(hpf_loop_run(&step[1][n % 3]));
    ASSERT_ALL(info.tiled && p[0].rate == p[1].rate && p[0].change == p[1].change, "%g against %g",
               p[0].change, p[1].change);
}
END_TEST

TEST_SUITE("sequence", tiled_runs_have_the_bits_of_plain_ones, a_pass_sends_what_its_loops_would,
           tiles_span_steps_and_repeat_no_iteration, a_loop_sees_the_reduction_before_it)
