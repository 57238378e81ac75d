/* The kinds of loop on a GPU, each beside the plain loop on the same cells; and a sequence with and
 * without a graph. docs/performance.md has the method. */
#include "common/gpu.h"
#include "common/harness.h"

#include <hpfrt.h>
#include <stdlib.h>

void start_device(const hpf_box *box), relax_device(const hpf_box *box);
void carry_device(const hpf_box *box), sum_device(const hpf_box *box);
void largest_device(const hpf_box *box);

enum { SEQUENCE_STEPS = 200, MOST_CASES = 8 };

static hpf_context *context;

typedef struct {
    hpf_array *u, *next, *f;
} grid;

static grid grid_create(int size)
{
    const hpf_array_options options = {.memory = HPF_DEVICE, .shadow = {{1, 1}, {1, 1}, {1, 1}}};
    hpf_map *map;
    grid g;

    hpf_map_create(context, 3, (hpf_bounds[]){{1, size}, {1, size}, {1, size}}, "(*,*,BLOCK)",
                   &map);
    hpf_array **const all[] = {&g.u, &g.next, &g.f};
    for (int a = 0; a < 3; a++) {
        hpf_array_create(map, HPF_DOUBLE, &options, all[a]);
        hpf_array_promise_to_mark(*all[a]);
        hpf_array_set_boundary(*all[a], HPF_EVERY_DIM, HPF_BOTH_SIDES,
                               &(hpf_boundary){.kind = HPF_CONSTANT, .value = &(double){0}});
        hpf_loop_run(&(hpf_loop){.kernel = start_device, .use = {HPF_WRITES(*all[a])}});
    }
    hpf_map_destroy(&map);
    return g;
}

static void run_loop(void *loop)
{
    hpf_loop_run(loop);
    hpf_device_wait(context);
}

static void run_sequence(void *sequence)
{
    hpf_sequence_run(sequence, SEQUENCE_STEPS);
    hpf_device_wait(context);
}

/* Each loop's time, and that as a multiple of the first's. */
static void compare(const char *label, int count, hpf_loop loops[], double seconds)
{
    bench_program all[MOST_CASES];

    for (int l = 0; l < count; l++)
        all[l] = (bench_program){.name = loops[l].name, .run = run_loop, .state = &loops[l]};
    bench_compare(label, count, all, seconds);
    for (int l = 1; l < count; l++)
        bench_figure(loops[l].name, "times_plain", all[l].relative);
}

static hpf_loop jacobi(hpf_array *next, hpf_array *u, hpf_array *f)
{
    return (hpf_loop){.name = "jacobi",
                      .kernel = relax_device,
                      .use = {HPF_WRITES(next), HPF_READS_AT(u, "star(1)"), HPF_READS(f)}};
}

static void compare_sweeps(grid g, double seconds)
{
    static const char *const before[] = {"(-1:0, 0, 0)", "(0, -1:0, 0)", "(0, 0, -1:0)"};
    static const char *const names[] = {"recurrence_x", "recurrence_y", "recurrence_z"};
    int axes[] = {0, 1, 2};
    hpf_loop loops[6] = {jacobi(g.next, g.u, g.f), jacobi(g.u, g.u, g.f), jacobi(g.u, g.u, g.f)};

    loops[1].name = "red_black";
    loops[1].colours = "mod(i + j + k, 2)";
    loops[1].takes_steps = true;
    loops[2].name = "gauss_seidel";
    for (int a = 0; a < 3; a++) {
        loops[2].order[a] = HPF_ASCENDING;
        loops[3 + a] = (hpf_loop){.name = names[a],
                                  .kernel = carry_device,
                                  .argument = &axes[a],
                                  .use = {HPF_UPDATES_AT(g.u, before[a]), HPF_READS(g.f)}};
        loops[3 + a].order[a] = HPF_ASCENDING;
    }
    compare("sweep", 6, loops, seconds);
}

static void compare_reductions(grid g, double seconds)
{
    const hpf_loop reads = {.use = {HPF_READS_AT(g.u, "star(1)"), HPF_READS(g.f)}};
    static const char *const names[] = {"sum", "reproducible_sum", "maximum", "located_maximum"};
    hpf_index location[3];
    hpf_loop loops[4];
    double found[4];

    for (int l = 0; l < 4; l++) {
        loops[l] = reads;
        loops[l].name = names[l];
        loops[l].kernel = l < 2 ? sum_device : largest_device;
        loops[l].reduction[0] =
            (hpf_scalars){.data = &found[l], .type = HPF_DOUBLE, .op = l < 2 ? HPF_SUM : HPF_MAX};
    }
    loops[1].reproducible = true;
    loops[3].reduction[0].location = location;
    loops[3].reduction[0].locate = HPF_LOCATE_FIRST;
    compare("reduce", 4, loops, seconds);
    bench_check(found[1] > 0 && found[0] < found[1] * (1 + 1e-12) &&
                    found[0] > found[1] * (1 - 1e-12),
                "the sums");
    bench_check(found[2] == found[3], "the maxima");
}

static void compare_sequences(grid g, double seconds)
{
    const hpf_loop loops[] = {jacobi(g.next, g.u, g.f), jacobi(g.u, g.next, g.f)};
    bench_program all[] = {{.name = "graph", .run = run_sequence},
                           {.name = "launches", .run = run_sequence}};

    for (int s = 0; s < 2; s++) {
        hpf_sequence *sequence;
        hpf_sequence_create(2, loops, &(hpf_sequence_options){.replay = s == 0}, &sequence);
        all[s].state = sequence;
    }
    bench_compare("sequence", 2, all, seconds);
    bench_figure("sequence", "ratio", all[1].relative);
}

int main(int argc, char **argv)
{
    const unsigned integer = POPT_ARG_INT | POPT_ARGFLAG_SHOW_DEFAULT;
    int size = 256, small = 32;
    double seconds = 0.5;
    struct poptOption options[] = {
        {"size", 0, integer, &size, 0, "cells along a side", "N"},
        {"small", 0, integer, &small, 0, "the same for the sequence", "N"},
        BENCH_SECONDS_OPTION(&seconds),
        POPT_TABLEEND};

    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &(int){0});
    cli_parse(argc, argv, "Time the kinds of loop on a GPU.", options);
    cli_require(size > 0 && small > 0, "--size and --small must be positive");
    hpf_init(MPI_COMM_WORLD, NULL, &context);
    hpf_device_open(context, NULL);
    cli_result("card", "%s", gpu_name());

    const grid large = grid_create(size);
    compare_sweeps(large, seconds);
    compare_reductions(large, seconds);
    compare_sequences(grid_create(small), seconds);
    hpf_finalize(&context);
    MPI_Finalize();
    return EXIT_SUCCESS;
}
