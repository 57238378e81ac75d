/* 7-point Jacobi sweeps: a tiled sequence against the best of several loops written by hand. */
#include "by_hand.h"
#include "common/harness.h"
#include "sweep.h"

#include <hpfrt.h>
#include <stdlib.h>
#include <string.h>

enum { HAND_WAYS = 4, UNTILED = HAND_WAYS, TILED, CONTENDERS };
/* In one timed run. Without tiling, a sweep takes as long however many follow. */
enum { UNTILED_SWEEPS = 2 };

typedef struct {
    hpf_sequence *sequence;
    int sweeps;
} library_run;

static void library_sweeps(void *state)
{
    const library_run *run = state;
    hpf_sequence_run(run->sequence, run->sweeps / 2);
}

static double *row_of(const hpf_array *array, int j, int k)
{
    const hpf_view view = hpf_array_view(array);
    return (double *)view.data + j * view.stride[1] + k * view.stride[2];
}

static void reset(hand_grid *grid, hpf_array *u)
{
    hand_reset(grid);
    for (int k = 0; k < grid->size; k++)
        for (int j = 0; j < grid->size; j++)
            memcpy(row_of(u, j, k), grid->u[0] + j * grid->row + k * grid->plane,
                   (size_t)grid->size * sizeof(double));
    hpf_array_mark_written(u);
}

static bool same_bits(const hand_grid *grid, const hpf_array *u)
{
    bool same = true;

    for (int k = 0; k < grid->size; k++)
        for (int j = 0; j < grid->size; j++)
            same &= memcmp(row_of(u, j, k), grid->u[0] + j * grid->row + k * grid->plane,
                           (size_t)grid->size * sizeof(double)) == 0;
    return same;
}

/* Along a diagonal of each plane. */
static bool has_decayed(const hand_grid *grid, int sweeps)
{
    const int size = grid->size;
    const double scale = pow(jacobi_decay(size, grid->ranks), sweeps);
    bool near = true;

    for (int k = 0; k < size; k++)
        for (int i = 0; i < size; i++)
            near &= fabs(grid->u[0][i + i * grid->row + k * grid->plane] -
                         scale * pow(jacobi_wave(i + 1, size), 2) *
                             jacobi_wave(grid->rank * size + k + 1, grid->ranks * size)) < 1e-12;
    return near;
}

/* Both sides do the same number of sweeps, each in all its ways. */
static void verify(const bench_program program[], hand_grid *grid, hpf_array *u, int sweeps)
{
    const int untiled_runs = HAND_WAYS - 1, total = sweeps + untiled_runs * UNTILED_SWEEPS;

    reset(grid, u);
    for (int run = 0; run < total / UNTILED_SWEEPS; run++)
        program[run % HAND_WAYS].run(program[run % HAND_WAYS].state);
    for (int run = 0; run <= untiled_runs; run++)
        library_sweeps(program[run == 1 ? TILED : UNTILED].state);
    bench_check(has_decayed(grid, total), "the baseline against the exact decay");
    bench_check(same_bits(grid, u), "the library against the baseline, bit for bit");
}

static void report(bench_program program[], int sweeps, double updates)
{
    for (int c = 0; c < CONTENDERS; c++) {
        program[c].median /= c == TILED ? sweeps : UNTILED_SWEEPS;
        bench_figure(program[c].name, "milliseconds_per_sweep", 1e3 * program[c].median);
        bench_figure(program[c].name, "spread", program[c].spread);
    }
    const bench_program *best = bench_fastest(HAND_WAYS, program);
    cli_result("best_by_hand", "%s", best->name);
    bench_figure("library_untiled", "over_plain", program[0].median / program[UNTILED].median);
    bench_figure("library_tiled", "updates_per_second", updates / program[TILED].median);
    bench_figure("library_tiled", "over_plain", program[0].median / program[TILED].median);
    bench_figure("library_tiled", "over_best", best->median / program[TILED].median);
}

static void compare(hpf_array *const u[2], int size, int sweeps, hpf_sequence_options options,
                    double seconds)
{
    static const char *const names[] = {"plain", "blocked", "streaming", "blocked_streaming"};
    const hpf_loop step[] = {
        {.kernel = jacobi_sweep, .use = {HPF_WRITES(u[1]), HPF_READS_AT(u[0], "star(1)")}},
        {.kernel = jacobi_sweep, .use = {HPF_WRITES(u[0]), HPF_READS_AT(u[1], "star(1)")}}};
    library_run untiled = {.sweeps = UNTILED_SWEEPS}, tiled = {.sweeps = sweeps};
    bench_program program[CONTENDERS] = {
        [UNTILED] = {.name = "library_untiled", .run = library_sweeps, .state = &untiled},
        [TILED] = {.name = "library_tiled", .run = library_sweeps, .state = &tiled}};
    hand_run by_hand[HAND_WAYS];
    hand_grid grid;

    hand_open(&grid, size);
    for (int way = 0; way < HAND_WAYS; way++) {
        by_hand[way] = (hand_run){&grid, UNTILED_SWEEPS, way % 2, way / 2};
        program[way] =
            (bench_program){.name = names[way], .run = hand_sweeps, .state = &by_hand[way]};
    }
    hpf_sequence_create(2, step, &(hpf_sequence_options){.untiled = true}, &untiled.sequence);
    hpf_sequence_create(2, step, &options, &tiled.sequence);
    const hpf_sequence_info info = hpf_sequence_inquire(tiled.sequence);
    cli_result("sweeps_per_pass", "%d", info.tiled ? 2 * info.steps_per_pass : 1);
    cli_result("tile", "%ld x %ld x %ld", (long)info.tile[0], (long)info.tile[1],
               (long)info.tile[2]);
    verify(program, &grid, u[0], sweeps);
    cli_result("verified", "yes");
    bench_time(CONTENDERS, program, seconds);
    report(program, sweeps, pow(size, 3) * grid.ranks);
    hand_close(&grid);
}

int main(int argc, char **argv)
{
    int size = 384, sweeps = 16, per_pass = 0;
    double seconds = 10;
    struct poptOption table[] = {
        {"size", 0, POPT_ARG_INT | POPT_ARGFLAG_SHOW_DEFAULT, &size, 0, "edge of a rank's cube",
         "N"},
        {"sweeps", 0, POPT_ARG_INT | POPT_ARGFLAG_SHOW_DEFAULT, &sweeps, 0, "in a tiled run", "N"},
        {"sweeps-per-pass", 0, POPT_ARG_INT, &per_pass, 0, "0 leaves it to the library", "N"},
        BENCH_SECONDS_OPTION(&seconds),
        POPT_TABLEEND};
    hpf_context *context;
    hpf_map *map;
    hpf_array *u[2];

    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &(int){0});
    cli_parse(argc, argv, "Time tiled Jacobi sweeps against hand-written MPI and OpenMP.", table);
    cli_require(size >= 2 && size <= 2048, "--size must be from 2 to 2048");
    cli_require(sweeps >= 2 && sweeps <= 1000 && sweeps % 2 == 0,
                "--sweeps must be even, from 2 to 1000");
    cli_require(per_pass >= 0 && per_pass <= 64 && per_pass % 2 == 0,
                "--sweeps-per-pass must be even, from 0 to 64");
    hpf_init(MPI_COMM_WORLD, NULL, &context);
    const hpf_bounds bounds[] = {{1, size}, {1, size}, {1, size * hpf_context_size(context)}};
    hpf_map_create(context, 3, bounds, "(*, *, BLOCK)", &map);
    for (int n = 0; n < 2; n++) {
        hpf_array_create(map, HPF_DOUBLE, &(hpf_array_options){.shadow = {{1, 1}, {1, 1}, {1, 1}}},
                         &u[n]);
        hpf_array_set_boundary(u[n], HPF_EVERY_DIM, HPF_BOTH_SIDES,
                               &(hpf_boundary){.kind = HPF_CONSTANT});
        hpf_array_promise_to_mark(u[n]);
    }
    compare(u, size, sweeps, (hpf_sequence_options){.steps_per_pass = per_pass / 2}, seconds);
    hpf_finalize(&context);
    return MPI_Finalize();
}
