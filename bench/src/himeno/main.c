/* The Himeno example against hand-written MPI and OpenMP, and against what the memory delivers.
 * docs/performance.md has the method. */
#include "common/harness.h"
#include "himeno/jacobi.h"
#include "src/himeno/by_hand.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { UNTILED, BY_HAND, TILED, CONTENDERS };

static int depth = USUAL_DEPTH;

/* A run is one iteration, but a tiled one is some passes and then the iteration that gives gosa. */
static int iterations_per_run(const struct jacobi *jacobi)
{
    return 3 * jacobi->depth + 1;
}

struct by_hand {
    struct slab *slab;
    double gosa;
};

static void run_library(void *state)
{
    const struct jacobi *jacobi = state;
    jacobi_iterate(jacobi, iterations_per_run(jacobi));
}

static void run_by_hand(void *state)
{
    struct by_hand *by_hand = state;
    by_hand->gosa = slab_iterate(by_hand->slab);
}

static void start_and_check(struct jacobi *jacobi, int iterations, const struct by_hand *by_hand,
                            const char *name)
{
    hpf_init(MPI_COMM_WORLD, NULL, &jacobi->context);
    jacobi_start(jacobi, "(BLOCK,*,*)");
    jacobi_iterate(jacobi, iterations);
    bench_check(jacobi_pressure(jacobi).checksum == slab_checksum(by_hand->slab) &&
                    fabs(jacobi->gosa - by_hand->gosa) <= 1e-9 * by_hand->gosa,
                name);
}

static void compare(struct problem problem, double seconds)
{
    const char *label = size_names[problem.size];
    const double points = interior_points(&problem);
    struct by_hand by_hand = {slab_create(&problem), 0};
    struct jacobi untiled = {.problem = problem}, tiled = {.problem = problem, .depth = depth};
    bench_program programs[CONTENDERS] = {
        [UNTILED] = {.name = "untiled", .run = run_library, .state = &untiled},
        [BY_HAND] = {.name = "by_hand", .run = run_by_hand, .state = &by_hand},
        [TILED] = {.name = "tiled", .run = run_library, .state = &tiled}};
    const int iterations = iterations_per_run(&tiled);

    for (int iteration = 0; iteration < iterations; iteration++)
        run_by_hand(&by_hand);
    start_and_check(&untiled, iterations, &by_hand, "untiled");
    start_and_check(&tiled, iterations, &by_hand, "tiled");

    const bench_bandwidth memory = bench_compare_with_memory(label, CONTENDERS, programs, seconds);
    const double tiled_seconds = programs[TILED].median / iterations;
    const double bandwidth = BYTES_PER_POINT * points / programs[UNTILED].median;
    bench_figure(label, "untiled.mflops", FLOP_PER_POINT * points / programs[UNTILED].median / 1e6);
    bench_figure(label, "untiled.ratio", programs[BY_HAND].relative);
    bench_figure(label, "untiled.gb_per_second", bandwidth / 1e9);
    bench_figure(label, "untiled.share_of_triad", bandwidth / memory.triad);
    bench_figure(label, "untiled.share_of_read", bandwidth / memory.read);
    bench_figure(label, "tiled.mflops", FLOP_PER_POINT * points / tiled_seconds / 1e6);
    bench_figure(label, "tiled.ratio",
                 programs[BY_HAND].relative * iterations / programs[TILED].relative);
    hpf_finalize(&tiled.context);
    hpf_finalize(&untiled.context);
    slab_destroy(by_hand.slab);
}

int main(int argc, char **argv)
{
    const char *sizes = "M,L", *data = "standard";
    const unsigned text = POPT_ARG_STRING | POPT_ARGFLAG_SHOW_DEFAULT;
    double seconds = 12;
    struct poptOption options[] = {
        {"sizes", 0, text, &sizes, 0, "some of XS, S, M, L and XL", "LIST"},
        {"data", 0, text, &data, 0, "standard or varied", "NAME"},
        {"depth", 0, POPT_ARG_INT | POPT_ARGFLAG_SHOW_DEFAULT, &depth, 0,
         "iterations in a tiled pass", "N"},
        BENCH_SECONDS_OPTION(&seconds),
        POPT_TABLEEND};
    bool chosen[SIZES] = {false};
    int threading, ranks;

    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &threading);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    cli_parse(argc, argv, "Time the Himeno benchmark:", options);
    cli_require(depth >= 1 && depth <= GREATEST_DEPTH, "--depth %d: not from 1 to %d", depth,
                GREATEST_DEPTH);
    const enum data kind = (enum data)cli_choice("--data", data, data_names);
    char *const list = strdup(sizes);
    for (char *rest = list, *name; (name = strsep(&rest, ","));) {
        const enum size size = (enum size)cli_choice("--sizes", name, size_names);
        cli_require(make_problem(size, kind).extent[0] - 2 >= ranks,
                    "--sizes %s: too small for %d slabs", name, ranks);
        chosen[size] = true;
    }
    free(list);

    for (enum size size = XS; size < SIZES; size++)
        if (chosen[size])
            compare(make_problem(size, kind), seconds);
    return MPI_Finalize();
}
