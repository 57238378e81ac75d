/* Himeno on one GPU, against hand-written CUDA and a copy. docs/performance.md has
 * the method. */
#include "common/checksum.h"
#include "common/gpu.h"
#include "common/harness.h"
#include "himeno/jacobi.h"
#include "src/himeno/by_hand_cuda.h"

#include <math.h>
#include <stdlib.h>

enum { ITERATIONS_PER_RUN = 10 };

struct baselines {
    struct jacobi jacobi;
    struct cuda_grid grid;
    double gosa; /* the hand-written program's */
    size_t points;
    float *staging;
};

static void start(struct baselines *baselines, hpf_context *context, struct problem problem)
{
    const int64_t *extent = problem.extent;

    *baselines =
        (struct baselines){.jacobi = {.context = context, .problem = problem, .memory = HPF_DEVICE},
                           .grid = {.extent = {(int)extent[0], (int)extent[1], (int)extent[2]},
                                    .gosa = gpu_alloc(sizeof(double))},
                           .points = (size_t)(extent[0] * extent[1] * extent[2])};
    jacobi_start(&baselines->jacobi, "(BLOCK,*,*)");
    baselines->staging = bench_alloc(baselines->points * sizeof(float));
    for (int a = 0; a < ARRAYS; a++) {
#pragma omp parallel for
        for (int64_t row = 0; row < extent[0] * extent[1]; row++)
            initial_row(baselines->staging + row * extent[2], &problem, a, row / extent[1],
                        row % extent[1], 0, extent[2] - 1);
        baselines->grid.array[a] = gpu_alloc(baselines->points * sizeof(float));
        gpu_copy(baselines->grid.array[a], baselines->staging, baselines->points * sizeof(float));
    }
}

static void finish(struct baselines *baselines)
{
    for (int a = 0; a < ARRAYS; a++)
        gpu_free(baselines->grid.array[a]);
    gpu_free(baselines->grid.gosa);
    free(baselines->staging);
}

static void run_library(void *state)
{
    const struct baselines *baselines = state;

    jacobi_iterate(&baselines->jacobi, ITERATIONS_PER_RUN);
    hpf_device_wait(baselines->jacobi.context);
}

static void run_by_hand(void *state)
{
    struct baselines *baselines = state;

    for (int n = 0; n < ITERATIONS_PER_RUN; n++)
        baselines->gosa = cuda_iterate(&baselines->grid);
}

static void check_agreement(struct baselines *baselines)
{
    uint64_t checksum = 0;

    run_library(baselines);
    run_by_hand(baselines);
    gpu_copy(baselines->staging, baselines->grid.array[P], baselines->points * sizeof(float));
    for (size_t n = 0; n < baselines->points; n++)
        checksum += checksum_term((int64_t)n, (double)baselines->staging[n]);
    bench_check(checksum == jacobi_pressure(&baselines->jacobi).checksum, "the bits of p");
    bench_check(fabs(baselines->gosa / baselines->jacobi.gosa - 1) < 1e-9, "gosa");
}

static void compare(struct baselines *baselines, double seconds)
{
    const char *label = size_names[baselines->jacobi.problem.size];
    const double points = interior_points(&baselines->jacobi.problem) * ITERATIONS_PER_RUN;
    bench_program all[] = {
        {.name = "library", .run = run_library, .state = baselines},
        {.name = "cuda", .run = run_by_hand, .state = baselines},
        {.name = "copy", .run = gpu_stream, .state = gpu_alloc(GPU_STREAM_BYTES)}};

    bench_compare(label, 3, all, seconds);
    bench_figure(label, "mflops", 1e-6 * FLOP_PER_POINT * points / all[0].median);
    bench_figure(label, "ratio", all[1].relative);
    bench_figure(label, "gb_per_second", 1e-9 * BYTES_PER_POINT * points / all[0].median);
    bench_figure(label, "copy.gb_per_second", 1e-9 * GPU_STREAM_BYTES / all[2].median);
    bench_figure(label, "share_of_copy",
                 BYTES_PER_POINT * points / GPU_STREAM_BYTES * all[2].relative);
    gpu_free(all[2].state);
}

int main(int argc, char **argv)
{
    const char *size_name = "L";
    double seconds = 2;
    struct poptOption options[] = {{"size", 0, POPT_ARG_STRING | POPT_ARGFLAG_SHOW_DEFAULT,
                                    &size_name, 0, "XS, S, M, L or XL", "SIZE"},
                                   BENCH_SECONDS_OPTION(&seconds),
                                   POPT_TABLEEND};
    struct baselines varied, standard;
    hpf_context *context;

    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &(int){0});
    cli_parse(argc, argv, "Time Himeno on a GPU against hand-written CUDA.", options);
    const enum size size = (enum size)cli_choice("--size", size_name, size_names);
    hpf_init(MPI_COMM_WORLD, NULL, &context);
    cli_require(hpf_context_size(context) == 1, "this benchmark runs on one rank");
    hpf_device_open(context, NULL);
    cli_result("card", "%s", gpu_name());

    /* The standard data would hide a wrong neighbour. */
    start(&varied, context, make_problem(S, VARIED));
    check_agreement(&varied);
    finish(&varied);

    start(&standard, context, make_problem(size, STANDARD));
    check_agreement(&standard);
    compare(&standard, seconds);
    finish(&standard);
    cli_result("check", "passed");
    hpf_finalize(&context);
    MPI_Finalize();
    return EXIT_SUCCESS;
}
