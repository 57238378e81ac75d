/* A user's program, in which the last rank makes the mistake that the argument names. The mistakes
 * that begin with "slow" are none: that rank only keeps the others waiting. */
#include <hpfrt.h>
#include <hpfrt/kernel.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { CELLS = 64, STEPS = 6, FAR = 20000 };

static hpf_context *context;
static hpf_map *map;
static hpf_array *u, *v;
static hpf_loop smooth[2], twice;
static bool odd; /* this is the last rank */

static void smooth_cells(const hpf_box *box)
{
    HPF_FIELDS(box, double, to, from);
    HPF_FOR(box, (i), { HPF_AT(to, i) = (HPF_AT(from, i - 1) + HPF_AT(from, i + 1)) / 2; });
}

static void double_cells(const hpf_box *box)
{
    HPF_FIELDS(box, double, cells);
    HPF_FOR(box, (i), { HPF_AT(cells, i) *= 2; });
}

static void sleep_for(long milliseconds)
{
    nanosleep(&(struct timespec){milliseconds / 1000, milliseconds % 1000 * 1000000}, NULL);
}

static double sum_of(const hpf_array *array)
{
    double sum = 0;

    hpf_reduce(1, &(hpf_reduction){.result = &sum, .array = array, .op = HPF_SUM});
    return sum;
}

/* After this, every call below is found in a cache, and so agrees on nothing. */
static void warm_up(void)
{
    for (int step = 0; step < STEPS; step++) {
        hpf_loop_run(&smooth[step % 2]);
        hpf_loop_run(&twice);
    }
    hpf_reflect(1, &u, NULL);
    hpf_reflect(1, &v, NULL);
    hpf_fill(u, NULL, &(double){1});
    hpf_fill(v, NULL, &(double){1});
}

static void skip(void)
{
    if (!odd)
        hpf_loop_run(&smooth[0]);
    hpf_loop_run(&smooth[1]);
}

static void skip_local(void)
{
    if (!odd)
        hpf_loop_run(&twice);
    hpf_reflect(1, &u, NULL);
}

static void other_array(void)
{
    hpf_reflect(1, odd ? &v : &u, NULL);
}

static void reduce_alone(void)
{
    if (odd)
        (void)sum_of(u);
    hpf_reflect(1, &u, NULL);
}

/* The others never wait, and would go on for long. */
static void others_busy(void)
{
    if (odd)
        hpf_reflect(1, &u, NULL);
    for (int step = 0; step < FAR; step++) {
        hpf_loop_run(&twice);
        sleep_for(10);
    }
}

/* The others have forgotten the step by the time they are asked. */
static void others_far_ahead(void)
{
    if (odd)
        hpf_reflect(1, &u, NULL);
    for (int step = 0; step < FAR; step++)
        hpf_array_mark_written(u);
    hpf_reflect(1, &v, NULL);
}

static void other_root(void)
{
    hpf_broadcast(context, &(double){0}, sizeof(double), odd ? 0 : hpf_context_size(context) - 1);
}

static void pending(void)
{
    hpf_pending *reduction = NULL;
    double result = 0;

    hpf_reduce_begin(1, &(hpf_reduction){.result = &result, .array = odd ? v : u, .op = HPF_SUM},
                     &reduction);
    hpf_reduce_end(&reduction);
}

static void polling(void)
{
    hpf_schedule *schedule = NULL;
    hpf_plan *plan[2] = {NULL, NULL};

    hpf_schedule_reflect(map, &(hpf_halo){.width = &(hpf_width){1, 1}}, &schedule);
    for (int p = 0; p < 2; p++) {
        hpf_plan_create(context, &plan[p]);
        hpf_plan_add(plan[p], schedule, p ? v : u, p ? v : u, HPF_COPY);
        hpf_plan_commit(plan[p]);
    }
    hpf_plan_begin(plan[odd]);
    for (bool done = false; !done; sleep_for(1))
        hpf_plan_test(plan[odd], &done);
    hpf_plan_end(plan[odd]);
}

static void steps(void)
{
    hpf_sequence *sequence = NULL;

    hpf_sequence_create(2, smooth, NULL, &sequence);
    hpf_sequence_run(sequence, STEPS);
    hpf_sequence_run(sequence, STEPS + odd);
}

static void bad_loop(void)
{
    hpf_loop loop = smooth[0];

    if (odd)
        loop.kernel = NULL;
    hpf_loop_run(&loop);
}

static void task(void)
{
    hpf_context *inner = NULL;

    hpf_task_create(map, &inner);
    if (!odd)
        hpf_barrier(inner);
    hpf_barrier(context);
}

static void slow(void)
{
    for (int step = 0; step < 2; step++) {
        sleep_for(odd ? 900 : 0);
        hpf_loop_run(&smooth[step]);
        /* The queries that it finds are old by now, and of steps that it has forgotten. */
        for (int mark = 0; mark < FAR; mark++)
            hpf_array_mark_written(u);
    }
}

/* Rank 0 is slow in a task of its own with rank 1, while any others wait in the parent. */
static void slow_task(void)
{
    hpf_context *inner = NULL;
    hpf_map *home = NULL;

    hpf_map_create(context, 1, &(hpf_bounds){1, 2}, "(BLOCK) RANKS (0:1)", &home);
    hpf_task_create(home, &inner);
    sleep_for(hpf_context_rank(context) == 0 ? 1500 : 0);
    if (inner)
        hpf_barrier(inner);
    hpf_barrier(context);
}

static const struct {
    const char *name;
    void (*run)(void);
} mistakes[] = {{"skip", skip},
                {"skip_local", skip_local},
                {"other_array", other_array},
                {"reduce_alone", reduce_alone},
                {"others_busy", others_busy},
                {"others_far_ahead", others_far_ahead},
                {"other_root", other_root},
                {"pending", pending},
                {"polling", polling},
                {"steps", steps},
                {"bad_loop", bad_loop},
                {"task", task},
                {"slow", slow},
                {"slow_task", slow_task}};

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    hpf_init(MPI_COMM_WORLD, NULL, &context);
    odd = hpf_context_rank(context) == hpf_context_size(context) - 1;
    hpf_map_create(context, 1, &(hpf_bounds){1, CELLS}, "(BLOCK)", &map);
    hpf_array **arrays[] = {&u, &v};
    for (int a = 0; a < 2; a++) {
        hpf_array_create(map, HPF_DOUBLE, &(hpf_array_options){a ? "v" : "u", .shadow = {{1, 1}}},
                         arrays[a]);
        hpf_array_set_boundary(*arrays[a], 0, HPF_BOTH_SIDES,
                               &(hpf_boundary){.kind = HPF_PERIODIC});
        hpf_array_promise_to_mark(*arrays[a]);
    }
    smooth[0] = (hpf_loop){.name = "forth",
                           .kernel = smooth_cells,
                           .use = {HPF_WRITES(v), HPF_READS_AT(u, "star(1)")}};
    smooth[1] = (hpf_loop){
        .name = "back", .kernel = smooth_cells, .use = {HPF_WRITES(u), HPF_READS_AT(v, "star(1)")}};
    twice = (hpf_loop){.kernel = double_cells, .use = {HPF_UPDATES(u)}};
    warm_up();
    for (size_t m = 0; m < sizeof mistakes / sizeof *mistakes; m++)
        if (argc > 1 && strcmp(argv[1], mistakes[m].name) == 0)
            mistakes[m].run();
    const double sum = sum_of(u);
    if (odd)
        printf("sum = %g\n", sum);
    hpf_finalize(&context);
    MPI_Finalize();
    return EXIT_SUCCESS;
}
