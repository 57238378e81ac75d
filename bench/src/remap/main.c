/* Redistribution and transposition of a matrix, against ScaLAPACK, FFTW, plain MPI and memcpy. */
#include "exchange/library.h"
#include "src/remap/baselines.h"
#include "src/remap/library.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_BASELINES = 3, MOST_SIZES = 16, LARGEST_SIZE = 32768, BATCH = 8, LABEL_SIZE = 64 };

typedef struct {
    hpf_context *usual, *through_mpi;
    double seconds;
    int library_only;
} setting;

static int open_baselines(const matrix_pair *pair, bench_program baselines[MOST_BASELINES])
{
    int count = 0;

#ifdef HAVE_SCALAPACK
    if (!pair->how->transposes)
        baselines[count++] = pdgemr2d_open(pair);
#endif
#ifdef HAVE_FFTW_MPI
    if (pair->how->transposes)
        baselines[count++] = fftw_open(pair);
#endif
    baselines[count++] = alltoallw_open(pair);
    baselines[count++] = packed_open(pair);
    return count;
}

static void verify(const bench_program *program)
{
    const baseline *state = program->state;

    pair_reset(&state->pair);
    program->run(program->state);
    bench_check(pair_has_moved(&state->pair), program->name);
}

static void close_program(const bench_program *program)
{
    baseline *state = program->state;

    state->close(state);
    free(state);
}

/* The bytes that this rank has on both sides. */
static void run_memcpy(void *state)
{
    const matrix *to = &((matrix_pair *)state)->to, *from = &((matrix_pair *)state)->from;
    const int stored = to->count[to->dim], read = from->count[from->dim];

    memcpy(to->data, from->data,
           (size_t)(stored < read ? stored : read) * (size_t)to->size * sizeof(double));
}

typedef struct {
    hpf_context *context;
    matrix_pair pair;
    hpf_map *to, *from;
    hpf_schedule *schedule;
    int64_t builds;
} building;

static void forget_build(building *self)
{
    hpf_schedule_destroy(&self->schedule);
    hpf_map_destroy(&self->to);
    hpf_map_destroy(&self->from);
}

/* Bounds that no map has had, so that the cache cannot know the schedule. */
static void prepare_build(void *state)
{
    static hpf_index first = 1;
    building *self = state;

    forget_build(self);
    self->to = remap_map(self->context, &self->pair.to, ++first);
    self->from = remap_map(self->context, &self->pair.from, first);
}

static void run_build(void *state)
{
    building *self = state;

    self->schedule = remap_schedule(self->pair.how, self->to, self->from);
    self->builds++;
}

static double time_build(const setting *given, const matrix_pair *pair, const char *label)
{
    building state = {.context = given->usual, .pair = *pair};
    bench_program build = {
        .name = "schedule", .run = run_build, .state = &state, .prepare = prepare_build};
    hpf_stats before, after;

    hpf_stats_get(given->usual, &before);
    bench_compare(label, 1, &build, given->seconds / 20);
    hpf_stats_get(given->usual, &after);
    bench_check(after.schedules_built - before.schedules_built == state.builds,
                "building a schedule in every run");
    forget_build(&state);
    return build.median;
}

static void compare_movement(const setting *given, const movement *how, int size)
{
    enum { MEMCPY, USUAL, WRAPPED, THROUGH_MPI, BASELINES };
    matrix_pair plain = pair_allocate(how, size);
    const matrix_pair own = pair_describe(how, size);
    bench_program all[BASELINES + MOST_BASELINES] = {
        [MEMCPY] = {.name = "memcpy", .run = run_memcpy, .state = &plain},
        [USUAL] = remap_open("hpfrt", given->usual, &own),
        [WRAPPED] = remap_open("hpfrt_wrapped", given->usual, &plain),
        [THROUGH_MPI] = remap_open("hpfrt_mpi", given->through_mpi, &plain)};
    const int baselines = given->library_only ? 0 : open_baselines(&plain, &all[BASELINES]);
    char label[LABEL_SIZE], name[LABEL_SIZE];

    snprintf(label, sizeof label, "%s.n%d", how->name, size);
    for (int c = USUAL; c < BASELINES + baselines; c++)
        verify(&all[c]);
    bench_compare(label, BASELINES + baselines, all, given->seconds);
    bench_figure(label, "schedule_over_one_run",
                 time_build(given, &own, label) / all[USUAL].median);
    bench_figure(label, "time_over_memcpy", all[USUAL].median / all[MEMCPY].median);
    for (int c = BASELINES; c < BASELINES + baselines; c++) {
        snprintf(name, sizeof name, "ratio_to_%s", all[c].name);
        bench_figure(label, name, all[c].median / all[USUAL].median);
    }
    if (baselines > 0) {
        const double best = bench_fastest(baselines, &all[BASELINES])->median;
        bench_figure(label, "wrapped_ratio_to_best", best / all[WRAPPED].median);
        bench_figure(label, "mpi_ratio_to_best", best / all[THROUGH_MPI].median);
    }
    for (int c = USUAL; c < BASELINES + baselines; c++)
        close_program(&all[c]);
    pair_free(&plain);
}

/* BATCH matrices, each with a program of its own. */
typedef struct {
    bench_program each[BATCH];
    hpf_plan *plan;
} batch;

static void run_one_by_one(void *state)
{
    const batch *self = state;

    for (int m = 0; m < BATCH; m++)
        self->each[m].run(self->each[m].state);
}

static void run_aggregated(void *state)
{
    hpf_plan_run(((batch *)state)->plan);
}

static void open_batch(hpf_context *context, const matrix_pair pairs[BATCH], batch *self)
{
    hpf_plan_create(context, &self->plan);
    for (int m = 0; m < BATCH; m++) {
        self->each[m] = remap_open("hpfrt", context, &pairs[m]);
        const remapping *one = self->each[m].state;
        hpf_schedule *schedule =
            remap_schedule(pairs[m].how, hpf_array_map(one->to), hpf_array_map(one->from));
        hpf_plan_add(self->plan, schedule, one->to, one->from, HPF_COPY);
        hpf_schedule_destroy(&schedule);
    }
}

static void verify_batch(const bench_program *program)
{
    const batch *self = program->state;

    for (int m = 0; m < BATCH; m++)
        pair_reset(&((baseline *)self->each[m].state)->pair);
    program->run(program->state);
    for (int m = 0; m < BATCH; m++)
        bench_check(pair_has_moved(&((baseline *)self->each[m].state)->pair), program->name);
}

static void compare_batch(const setting *given, const movement *how, int size)
{
    enum { PLAN, CALLS, MPI_PLAN, MPI_CALLS, BASELINES };
    batch batches[2 + MOST_BASELINES] = {0};
    bench_program all[BASELINES + MOST_BASELINES] = {
        [PLAN] = {.name = "hpfrt", .run = run_aggregated, .state = &batches[0]},
        [CALLS] = {.name = "hpfrt_one_by_one", .run = run_one_by_one, .state = &batches[0]},
        [MPI_PLAN] = {.name = "hpfrt_mpi", .run = run_aggregated, .state = &batches[1]},
        [MPI_CALLS] = {
            .name = "hpfrt_mpi_one_by_one", .run = run_one_by_one, .state = &batches[1]}};
    matrix_pair own[BATCH], plain[BATCH];
    char label[LABEL_SIZE];
    int baselines = 0;

    for (int m = 0; m < BATCH; m++) {
        bench_program opened[MOST_BASELINES];
        own[m] = pair_describe(how, size);
        plain[m] = pair_allocate(how, size);
        baselines = given->library_only ? 0 : open_baselines(&plain[m], opened);
        for (int r = 0; r < baselines; r++) {
            batches[2 + r].each[m] = opened[r];
            all[BASELINES + r] = (bench_program){
                .name = opened[r].name, .run = run_one_by_one, .state = &batches[2 + r]};
        }
    }
    open_batch(given->usual, own, &batches[0]);
    open_batch(given->through_mpi, plain, &batches[1]);
    for (int c = 0; c < BASELINES + baselines; c++)
        verify_batch(&all[c]);
    snprintf(label, sizeof label, "eight.n%d", size);
    bench_compare(label, BASELINES + baselines, all, given->seconds);
    bench_figure(label, "gain_from_aggregation", all[CALLS].median / all[PLAN].median);
    bench_figure(label, "mpi_gain_from_aggregation", all[MPI_CALLS].median / all[MPI_PLAN].median);
    if (baselines > 0) {
        const double best = bench_fastest(baselines, &all[BASELINES])->median;
        bench_figure(label, "ratio_to_best", best / all[PLAN].median);
        bench_figure(label, "mpi_ratio_to_best", best / all[MPI_PLAN].median);
    }
    for (int b = 0; b < 2 + baselines; b++) {
        hpf_plan_destroy(&batches[b].plan);
        for (int m = 0; m < BATCH; m++)
            close_program(&batches[b].each[m]);
    }
    for (int m = 0; m < BATCH; m++)
        pair_free(&plain[m]);
}

int main(int argc, char **argv)
{
    const char *size_list = "2048,4096,6144", *batch_list = "64,256,1024", *chosen = "all";
    const char *cases[MOVEMENTS + 3] = {[MOVEMENTS] = "eight", "all"};
    const unsigned text = POPT_ARG_STRING | POPT_ARGFLAG_SHOW_DEFAULT;
    setting given = {.seconds = 1};
    int provided = 0, sizes[MOST_SIZES], batch_sizes[MOST_SIZES];
    struct poptOption options[] = {{"case", 0, text, &chosen, 0,
                                    "cyclic32, transpose, cyclic1, cyclic7to11, eight or all",
                                    "NAME"},
                                   {"sizes", 0, text, &size_list, 0, "sides of the matrix", "LIST"},
                                   {"eight-sizes", 0, text, &batch_list, 0,
                                    "sides of the eight matrices that move together", "LIST"},
                                   {"library-only", 0, POPT_ARG_NONE, &given.library_only, 0,
                                    "time no baseline but memcpy", NULL},
                                   BENCH_SECONDS_OPTION(&given.seconds),
                                   POPT_TABLEEND};

    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    cli_parse(argc, argv, "Time the redistribution and transposition of a matrix.", options);
    for (int m = 0; m < MOVEMENTS; m++)
        cases[m] = movements[m].name;
    const int choice = cli_choice("--case", chosen, cases);
    const int size_count = bench_list("--sizes", size_list, 1, LARGEST_SIZE, MOST_SIZES, sizes);
    const int batch_count =
        bench_list("--eight-sizes", batch_list, 1, LARGEST_SIZE, MOST_SIZES, batch_sizes);
    given.usual = library_context(NULL);
    given.through_mpi = library_context("mpi");
    cli_result("ranks", "%d", hpf_context_size(given.usual));
    for (int m = 0; m < MOVEMENTS; m++)
        for (int s = 0; s < size_count && (choice == m || choice > MOVEMENTS); s++)
            compare_movement(&given, &movements[m], sizes[s]);
    for (int s = 0; s < batch_count && choice >= MOVEMENTS; s++)
        compare_batch(&given, &movements[0], batch_sizes[s]);
    hpf_finalize(&given.through_mpi);
    hpf_finalize(&given.usual);
    cli_result("check", "passed");
    MPI_Finalize();
    return EXIT_SUCCESS;
}
