/* impact3d on one GPU, against hand-written CUDA and a copy. docs/performance.md
 * has the method. */
#include "common/gpu.h"
#include "common/harness.h"
#include "impact3d/survey.h"
#include "src/impact3d/by_hand_cuda.h"

#include <math.h>
#include <stdlib.h>

/* A run is an odd and an even step, which differ. Each sweep reads and writes all fields. */
enum { STEPS_PER_RUN = 2, BYTES_PER_CELL_STEP = AXES * 2 * FIELDS * sizeof(double) };

struct by_hand {
    struct cuda_cube cube;
    struct setup setup;
    int64_t steps;
    double fastest;
    hpf_array *field[FIELDS]; /* the cube's memory, only to start it and to check it */
};

static void start_by_hand(struct by_hand *hand, const struct flow *flow)
{
    const hpf_array_options dense = {.memory = HPF_DEVICE, .dense = true};

    *hand = (struct by_hand){
        .cube = {.size = (int)flow->setup.size, .fastest = gpu_alloc(sizeof(double))},
        .setup = flow->setup,
        .steps = flow->steps,
        .fastest = flow->fastest};
    for (int f = 0; f < FIELDS; f++) {
        hpf_array_create(hpf_array_map(flow->field[f]), HPF_DOUBLE, &dense, &hand->field[f]);
        hpf_assign(hand->field[f], NULL, flow->field[f], NULL);
        hand->cube.field[f] = hpf_array_view(hand->field[f]).data;
    }
}

static void run_library(void *flow)
{
    for (int step = 0; step < STEPS_PER_RUN; step++)
        flow_step(flow, HUGE_VAL);
}

static void run_by_hand(void *state)
{
    struct by_hand *hand = state;

    for (int step = 0; step < STEPS_PER_RUN; step++, hand->steps++) {
        const double dt = hand->setup.courant * hand->setup.h / hand->fastest;

        for (int turn = 0; turn < AXES; turn++)
            hand->fastest =
                cuda_sweep(&hand->cube, (struct sweep){.axis = sweep_axis(hand->steps, turn),
                                                       .measure = turn == AXES - 1,
                                                       .gamma = hand->setup.gamma,
                                                       .lambda = dt / hand->setup.h});
    }
}

static uint64_t checksum_of(const struct flow *flow, hpf_array *const field[FIELDS])
{
    struct flow other = *flow;

    for (int f = 0; f < FIELDS; f++)
        other.field[f] = field[f];
    return survey_checksum(&other);
}

static void compare(struct flow *flow, struct by_hand *hand, double seconds)
{
    const double cell_steps = pow((double)flow->setup.size, 3) * STEPS_PER_RUN;
    bench_program all[] = {
        {.name = "library", .run = run_library, .state = flow},
        {.name = "cuda", .run = run_by_hand, .state = hand},
        {.name = "copy", .run = gpu_stream, .state = gpu_alloc(GPU_STREAM_BYTES)}};
    const char *label = "implosion";

    bench_compare(label, 3, all, seconds);
    bench_figure(label, "cell_steps_per_second", cell_steps / all[0].median);
    bench_figure(label, "ratio", all[1].relative);
    bench_figure(label, "copy.gb_per_second", 1e-9 * GPU_STREAM_BYTES / all[2].median);
    bench_figure(label, "share_of_copy",
                 BYTES_PER_CELL_STEP * cell_steps / GPU_STREAM_BYTES * all[2].relative);
    gpu_free(all[2].state);
}

int main(int argc, char **argv)
{
    int size = 512, skipped = 200;
    double seconds = 2;
    struct poptOption options[] = {
        {"size", 0, POPT_ARG_INT | POPT_ARGFLAG_SHOW_DEFAULT, &size, 0, "cells along a side", "N"},
        {"skip", 0, POPT_ARG_INT | POPT_ARGFLAG_SHOW_DEFAULT, &skipped, 0,
         "steps before the timing; gas at rest is cheaper", "N"},
        BENCH_SECONDS_OPTION(&seconds),
        POPT_TABLEEND};
    struct flow flow = {.memory = HPF_DEVICE};
    struct by_hand hand;

    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &(int){0});
    cli_parse(argc, argv, "Time impact3d on a GPU against hand-written CUDA.", options);
    cli_require(size > 0 && size <= 2048 && size % 32 == 0,
                "--size %d: not a multiple of 32, up to 2048", size);
    hpf_init(MPI_COMM_WORLD, NULL, &flow.context);
    cli_require(hpf_context_size(flow.context) == 1, "this benchmark runs on one rank");
    hpf_device_open(flow.context, NULL);
    cli_result("card", "%s", gpu_name());

    flow.setup = make_setup(IMPLOSION, size, 0);
    flow_start(&flow, "(*,*,BLOCK)");
    while (flow.steps < skipped)
        flow_step(&flow, HUGE_VAL);
    start_by_hand(&hand, &flow);
    compare(&flow, &hand, seconds);

    while (flow.steps < hand.steps)
        run_library(&flow);
    while (hand.steps < flow.steps)
        run_by_hand(&hand);
    cli_result("steps", "%lld", (long long)flow.steps);
    bench_check(isfinite(flow.fastest) && hand.fastest == flow.fastest, "the fastest signal");
    bench_check(checksum_of(&flow, hand.field) == survey_checksum(&flow), "the bits of the fields");
    cli_result("check", "passed");
    gpu_free(hand.cube.fastest);
    hpf_finalize(&flow.context);
    MPI_Finalize();
    return EXIT_SUCCESS;
}
