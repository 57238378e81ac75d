/* The recurrence a(i,j) = a(i-1,j) + a(i,j-1) - a(i-1,j-1): an ordered loop against a pipeline
 * written by hand, with its best block. */
#include "by_hand.h"
#include "common/harness.h"

#include <hpfrt.h>
#include <hpfrt/kernel.h>
#include <math.h>
#include <stdio.h>

enum { BLOCKS = 11, PLAIN_NEST = BLOCKS, DIAGONALS, CONTENDERS };

static void set_edges(const hpf_box *box)
{
    HPF_FIELDS(box, double, a);
    HPF_FOR(box, (i, j), { HPF_AT(a, i, j) = i == 0 || j == 0 ? recurrence_edge(i, j) : 0; });
}

static void sweep_plainly(const hpf_box *box)
{
    HPF_FIELDS(box, double, a);
    HPF_FOR(box, (i, j), {
        HPF_AT(a, i, j) = HPF_AT(a, i - 1, j) + HPF_AT(a, i, j - 1) - HPF_AT(a, i - 1, j - 1);
    });
}

static void sweep_diagonals(const hpf_box *box)
{
    HPF_FIELDS(box, double, a);
    HPF_FOR_ORDERED(box, (i, j), {
        HPF_AT(a, i, j) = HPF_AT(a, i - 1, j) + HPF_AT(a, i, j - 1) - HPF_AT(a, i - 1, j - 1);
    });
}

static void run_loop(void *loop)
{
    hpf_loop_run(loop);
}

/* The result is a(i,0) + a(0,j) - a(0,0), but for rounding. */
static void verify(const hand_grid *grid, const hpf_array *array)
{
    const hpf_field_double a = HPF_FIELD_OF(array, double);
    bool near = true, same = true;

    for (int64_t j = grid->first[1]; j < grid->first[1] + grid->count[1]; j++)
        for (int64_t i = grid->first[0]; i < grid->first[0] + grid->count[0]; i++) {
            const double value =
                grid->a[i + 1 - grid->first[0] + (j + 1 - grid->first[1]) * grid->stride];
            near &= fabs(value - recurrence_edge(i, j)) < 1e-6;
            same &= value == HPF_AT(a, i, j);
        }
    bench_check(near, "the baseline against the closed form");
    bench_check(same, "the library against the baseline, bit for bit");
}

/* The baseline's parts, with the edge added to the first. */
static hpf_array *array_like(hpf_context *context, const hand_grid *grid)
{
    hpf_bounds part[2];
    hpf_map *map;
    hpf_array *array;

    for (int d = 0; d < 2; d++)
        part[d] = (hpf_bounds){grid->first[d] == 1 ? 0 : grid->first[d],
                               grid->first[d] + grid->count[d] - 1};
    hpf_map_from_local(context, 2, part, &map);
    hpf_array_create(map, HPF_DOUBLE, &(hpf_array_options){.shadow = {{1, 0}, {1, 0}}}, &array);
    hpf_array_promise_to_mark(array);
    hpf_map_destroy(&map);
    return array;
}

static void compare(hpf_context *context, int size, int cut, double seconds)
{
    const char *label = cut ? "cut_along_j" : "cut_along_i";
    const hpf_range interior[] = {{1, size, 1}, {1, size, 1}};
    bench_program program[CONTENDERS];
    char names[BLOCKS][32];
    hand_run by_hand[BLOCKS];
    hpf_loop loop[2];
    hand_grid grid;

    hand_open(&grid, size, cut);
    hpf_array *a = array_like(context, &grid);
    for (int b = 0; b < BLOCKS; b++) {
        by_hand[b] = (hand_run){&grid, 4 << b};
        snprintf(names[b], sizeof names[b], "by_hand_%d", by_hand[b].block);
        program[b] = (bench_program){.name = names[b], .run = hand_sweep, .state = &by_hand[b]};
    }
    hand_sweep(&by_hand[BLOCKS / 2]);
    for (int n = 0; n < 2; n++) {
        loop[n] = (hpf_loop){.kernel = n ? sweep_diagonals : sweep_plainly,
                             .use = {HPF_UPDATES_AT(a, "(-1:0, -1:0)")},
                             .section = interior,
                             .order = {HPF_ASCENDING, HPF_ASCENDING}};
        program[PLAIN_NEST + n] = (bench_program){
            .name = n ? "hpf_for_ordered" : "hpf_for", .run = run_loop, .state = &loop[n]};
        hpf_loop_run(&(hpf_loop){.kernel = set_edges, .use = {HPF_WRITES(a)}});
        hpf_loop_run(&loop[n]);
        verify(&grid, a);
    }
    bench_compare(label, CONTENDERS, program, seconds);
    const bench_program *best = bench_fastest(BLOCKS, program);
    bench_figure(label, "hpf_for.over_best", best->median / program[PLAIN_NEST].median);
    bench_figure(label, "hpf_for_ordered.over_best", best->median / program[DIAGONALS].median);
    hpf_array_destroy(&a);
    hand_close(&grid);
}

int main(int argc, char **argv)
{
    int size = 4000;
    double seconds = 2;
    struct poptOption table[] = {
        {"size", 0, POPT_ARG_INT | POPT_ARGFLAG_SHOW_DEFAULT, &size, 0, "edge of the grid", "N"},
        BENCH_SECONDS_OPTION(&seconds),
        POPT_TABLEEND};
    hpf_context *context;

    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &(int){0});
    cli_parse(argc, argv, "Time an ordered loop against a pipeline written by hand in MPI.", table);
    hpf_init(MPI_COMM_WORLD, NULL, &context);
    cli_require(size >= hpf_context_size(context) && size <= 30000,
                "--size must be from the number of ranks to 30000");
    for (int cut = 1; cut >= 0; cut--)
        compare(context, size, cut, seconds);
    cli_result("verified", "yes");
    hpf_finalize(&context);
    return MPI_Finalize();
}
