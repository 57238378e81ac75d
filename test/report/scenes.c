/* `scenes NAME SCENE...` plays each scene in a context of its own, on 3 ranks. What is to have a
 * name is called NAME. reports.py knows what each scene does, and reads the reports. */
#include "api/handles.h"

#include <hpfrt/kernel.h>
#include <locale.h>
#include <omp.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { STEPS = 20, SPIN_NANOSECONDS = 20000000 };

static const char *name;

static void require(bool condition, const char *what)
{
    if (condition)
        return;
    fprintf(stderr, "wrong: %s\n", what);
    MPI_Abort(MPI_COMM_WORLD, 1);
}

static hpf_array *line_of(hpf_index length, hpf_context *context, const char *mapping,
                          const char *called)
{
    hpf_map *map;
    hpf_array *array;

    hpf_map_create(context, 1, &(hpf_bounds){1, length}, mapping, &map);
    hpf_array_create(map, HPF_DOUBLE, &(hpf_array_options){called, .shadow = {{2, 2}}}, &array);
    return array;
}

static hpf_array *line(hpf_context *context, const char *mapping, const char *called)
{
    return line_of(600, context, mapping, called);
}

/* Each rank sends 16 bytes to the next. */
static const hpf_halo upwards = {&(const hpf_width){2, 0}, .periodic = {true}};

static void increment(const hpf_box *box)
{
    HPF_FIELDS(box, double, u);
    HPF_FOR(box, (i), { HPF_AT(u, i) += 1; });
}

static void exchanges(hpf_context *context)
{
    hpf_array *a = line(context, "(BLOCK)", name), *b = line(context, "(BLOCK)", "b");
    hpf_schedule *schedule;
    hpf_plan *plan;

    hpf_schedule_reflect(hpf_array_map(a), &upwards, &schedule);
    hpf_plan_create(context, &plan);
    hpf_plan_set_name(plan, name);
    hpf_plan_add(plan, schedule, a, a, HPF_COPY);
    hpf_plan_add(plan, schedule, b, b, HPF_COPY);
    hpf_schedule_destroy(&schedule);
    for (int step = 0; step < 5 * STEPS; step++) {
        hpf_profile_begin(context, name);
        hpf_reflect(1, &b, &upwards);
        hpf_reflect(1, &a, &upwards);
        hpf_loop_run(&(hpf_loop){increment, .use = {HPF_UPDATES(a)}, .name = name});
        hpf_plan_begin(plan);
        hpf_plan_end(plan);
        hpf_profile_end(context);
        hpf_loop_run(&(hpf_loop){increment, .use = {HPF_UPDATES(b)}});
    }
}

static void regions(hpf_context *context)
{
    const int rank = hpf_context_rank(context);

    if (rank == 1) {
        hpf_profile_begin(context, "nap");
        hpf_profile_begin(context, "nap");
        nanosleep(&(struct timespec){.tv_nsec = 30000000}, NULL);
        hpf_profile_end(context);
        hpf_profile_end(context);
    }
    hpf_barrier(context);
    hpf_profile_begin(context, "left open");
}

static void refusals(hpf_context *context)
{
    hpf_plan *plan;

    context->errors = HPF_ERRORS_RETURN;
    hpf_plan_create(context, &plan);
    require(hpf_profile_end(context) == HPF_ERR_STATE, "an end with no begin");
    require(hpf_profile_begin(context, NULL) == HPF_ERR_ARG, "no name");
    require(hpf_plan_set_name(plan, "") == HPF_ERR_ARG, "an empty name");
    for (int depth = 0; depth < 64; depth++)
        require(hpf_profile_begin(context, "deep") == HPF_SUCCESS, "64 regions");
    require(hpf_profile_begin(context, "deep") == HPF_ERR_LIMIT, "65 regions");
    for (int depth = 0; depth < 64; depth++)
        require(hpf_profile_end(context) == HPF_SUCCESS, "their ends");
}

/* The inner task's ranks 0 and 1 are the job's 2 and 1. */
static void tasks(hpf_context *context)
{
    hpf_context *outer, *inner;

    hpf_task_create(hpf_array_map(line(context, "(BLOCK) RANKS (1:2)", NULL)), &outer);
    if (!outer)
        return;
    hpf_task_create(hpf_array_map(line(outer, "(BLOCK) RANKS (1:0:-1)", NULL)), &inner);
    hpf_array *u = line(inner, "(BLOCK)", "u");
    hpf_profile_begin(context, "of the parent");
    hpf_profile_begin(inner, "of the task");
    hpf_reflect(1, &u, &(hpf_halo){.width = upwards.width});
    hpf_profile_end(context);
    hpf_reflect(1, &u, &(hpf_halo){.width = upwards.width});
    hpf_profile_end(inner);
}

static void halves(hpf_context *context)
{
    MPI_Comm comm;
    hpf_context *half;

    MPI_Comm_split(MPI_COMM_WORLD, hpf_context_rank(context) > 0, 0, &comm);
    hpf_init(comm, NULL, &half);
    hpf_barrier(half);
    hpf_finalize(&half);
    MPI_Comm_free(&comm);
}

/* Each large section needs a plan. Of the small ones, only the first few get one. */
static void rebuilding(hpf_context *context)
{
    hpf_array *a = line_of(6000, context, "(BLOCK)", "a");
    hpf_array *b = line_of(6000, context, "(BLOCK)", NULL);
    hpf_array *small = line(context, "(BLOCK)", "small");

    for (hpf_index step = 1; step <= STEPS; step++) {
        hpf_assign(a, &(hpf_range){step, step + 4000, 1}, b, &(hpf_range){1, 4001, 1});
        hpf_assign(small, &(hpf_range){step, step + 400, 1}, b, &(hpf_range){1, 401, 1});
    }
}

static void idle(const hpf_box *box)
{
    (void)box;
}

/* What limits this sequence is gone by the time that it runs. */
static void limited_at_first(hpf_context *context)
{
    const hpf_array_options options = {.shadow = {{2, 2}, {2, 2}}};
    hpf_map *map;
    hpf_array *u[2];
    hpf_sequence *sequence;

    hpf_map_create(context, 2, (hpf_bounds[]){{1, 30}, {1, 30}}, "(*, BLOCK)", &map);
    for (int n = 0; n < 2; n++)
        hpf_array_create(map, HPF_DOUBLE, &options, &u[n]);
    const hpf_loop loops[] = {
        {idle, .use = {HPF_WRITES(u[0]), HPF_READS_AT(u[1], "star(1)")}, .name = "there"},
        {idle, .use = {HPF_UPDATES_AT(u[1], "star(1)")}, .name = "back"}};
    hpf_array_set_boundary(u[1], HPF_EVERY_DIM, HPF_BOTH_SIDES, &(hpf_boundary){.kind = HPF_EDGE});
    hpf_sequence_create(2, loops, &(hpf_sequence_options){.steps_per_pass = 1}, &sequence);
    require(strstr(hpf_sequence_inquire(sequence).note, "boundary cells"), "a first limit");
    hpf_array_set_boundary(u[1], HPF_EVERY_DIM, HPF_BOTH_SIDES,
                           &(hpf_boundary){.kind = HPF_CONSTANT});
    hpf_sequence_run(sequence, 1);
}

static void sequences(hpf_context *context)
{
    hpf_array *a = line(context, "(BLOCK)", "a");
    hpf_loop loops[] = {{increment, .use = {HPF_UPDATES(a)}, .name = "first"},
                        {increment, .use = {HPF_UPDATES(a)}, .name = "second"},
                        {increment, .use = {HPF_UPDATES(a)}, .name = "shrunk"}};
    hpf_sequence *sequence;

    loops[2].expand[0].hi = -1;
    hpf_sequence_create(3, loops, &(hpf_sequence_options){.steps_per_pass = 1}, &sequence);
    hpf_sequence_run(sequence, STEPS);
    limited_at_first(context);
}

/* Counts as a GPU's staging would, so that no GPU is needed. */
static void pretend_staging(const hpf_box *box)
{
    hpf_stats *stats = box->argument;

    /* Once a run: in the box that begins this rank's 200 elements. */
    if (box->lo[0] % 200 != 1)
        return;
    stats->bytes_to_device += 1000;
    stats->bytes_from_device += 300;
    stats->arrays_staged += 2;
}

static void staging(hpf_context *context)
{
    const hpf_loop loop = {pretend_staging,
                           &context->runtime.group.stats,
                           {HPF_UPDATES(line(context, "(BLOCK)", NULL))},
                           .name = "staging"};

    for (int step = 0; step < STEPS; step++)
        hpf_loop_run(&loop);
}

static void fade(const hpf_box *box)
{
    HPF_FIELDS(box, double, a);
    HPF_FOR(box, (i), HPF_AT(a, i) *= 0.3);
}

static void fading(hpf_context *context)
{
    const hpf_loop loop = {fade, .use = {HPF_UPDATES(line(context, "(BLOCK)", NULL))},
                           .name = "fading"};

    hpf_fill(loop.use[0].array, NULL, &(double){1e-310});
    for (int step = 0; step < STEPS; step++)
        hpf_loop_run(&loop);
}

/* More rows than fit, on each rank and more so on all. */
static void crowd(hpf_context *context)
{
    for (int n = 0; n < 1100; n++) {
        char numbered[32];
        snprintf(numbered, sizeof numbered, "%d", n + 500 * hpf_context_rank(context));
        hpf_profile_begin(context, numbered);
        hpf_profile_end(context);
    }
}

static void flood(hpf_context *context)
{
    for (int n = 0; hpf_context_rank(context) == 1 && n < (1 << 19) + 7; n++) {
        hpf_profile_begin(context, "x");
        hpf_profile_end(context);
    }
}

static int64_t processor_time(void)
{
    struct timespec now;

    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
}

/* The team grows after hpf_init(), shrinks, and grows again. */
static void spinning(hpf_context *context)
{
    for (const char *threads = "2413"; *threads; threads++) {
        omp_set_num_threads(*threads - '0');
        hpf_profile_begin(context, (char[]){*threads, '\0'});
#pragma omp parallel
        for (const int64_t start = processor_time(); processor_time() < start + SPIN_NANOSECONDS;)
            continue;
        hpf_profile_end(context);
    }
}

static void wandering(hpf_context *context)
{
    (void)context;
    require(chdir("/") == 0, "a change of folder");
}

#define SCENE(play)                                                                                \
    {                                                                                              \
#play, play                                                                                \
    }
static const struct {
    const char *name;
    void (*play)(hpf_context *);
} scenes[] = {SCENE(exchanges),  SCENE(regions),   SCENE(refusals), SCENE(tasks),  SCENE(halves),
              SCENE(rebuilding), SCENE(sequences), SCENE(staging),  SCENE(fading), SCENE(crowd),
              SCENE(flood),      SCENE(spinning),  SCENE(wandering)};

int main(int argc, char **argv)
{
    MPI_Init_thread(&argc, &argv,
                    getenv("TEST_MULTIPLE") ? MPI_THREAD_MULTIPLE : MPI_THREAD_FUNNELED, &(int){0});
    setlocale(LC_ALL, "");
    name = argv[1];
    for (int a = 2; a < argc; a++) {
        size_t s = 0;
        hpf_context *context;
        while (strcmp(scenes[s].name, argv[a]) != 0)
            require(++s < sizeof scenes / sizeof *scenes, argv[a]);
        hpf_init(MPI_COMM_WORLD, NULL, &context);
        scenes[s].play(context);
        hpf_finalize(&context);
    }
    return MPI_Finalize();
}
