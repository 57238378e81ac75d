/* No way of changing an array leaves old shadows or old indices in use. */
#include "hpfrt/kernel.h"
#include "parallel/ring.h"

#include <stdlib.h>
#include <string.h>

#define ASSERT_SEES_ALL(to, from, what) ASSERT_ALL(ring_step_is_right(to, from), "%s", what)

static int64_t messages_of_step(hpf_array *to, hpf_array *from)
{
    const hpf_loop loop = ring_step(to, from);
    const int64_t before = job_stats().messages_sent;

    ASSERT_OK(hpf_loop_run(&loop));
    return job_sum(job_stats().messages_sent - before);
}

/* The last element, whose copy the first rank holds, by each way of getting an address. */
static double *last_cell(hpf_array *a, int way)
{
    const hpf_view layout = hpf_array_layout(a);

    if (layout.count[0] == 0 || layout.first[0] + layout.count[0] != RING)
        return NULL;
    if (way == 0)
        return hpf_array_at(a, (hpf_index[]){RING - 1});
    if (way == 1)
        return (double *)hpf_array_view(a).data + layout.count[0] - 1;
    const hpf_field_double field = HPF_FIELD_OF(a, double);
    return &HPF_AT(field, RING - 1);
}

START_TEST(an_address_taken_on_one_rank)
{
    const hpf_map *map = ring_map();

    for (int way = 0; way < 3; way++)
        for (int marks = 0; marks < 2; marks++) {
            hpf_array *u = ring_on(map, NULL), *v = ring_on(map, NULL);
            ring_number(u, 1);
            ASSERT_SEES_ALL(v, u, "at first");
            ASSERT_ALL(!hpf_array_layout(u).data && messages_of_step(v, u) == 0,
                       "no address has left yet");
            double *cell = last_cell(u, way);
            for (int round = 0; round < 3; round++) {
                if (cell)
                    *cell += 1;
                if (cell && marks)
                    ck_assert(hpf_array_mark_written(u) == HPF_SUCCESS);
                ASSERT_SEES_ALL(v, u, "after a store");
                ASSERT_OK(hpf_reflect(1, &u, NULL));
            }
        }
}
END_TEST

START_TEST(a_promise_saves_the_exchange)
{
    const hpf_map *map = ring_map();
    hpf_array *u = ring_on(map, NULL), *v = ring_on(map, NULL);

    ASSERT_SEES_ALL(v, u, "at first");
    double *cell = last_cell(u, 0);
    if (cell)
        *cell = 5;
    ASSERT_OK(hpf_array_promise_to_mark(u));
    ASSERT_SEES_ALL(v, u, "a store before the promise");
    ASSERT_ALL(messages_of_step(v, u) == 0, "nothing has changed");
    if (cell)
        *cell = 6;
    ASSERT_OK(hpf_array_mark_written(u));
    ASSERT_SEES_ALL(v, u, "a marked store");
}
END_TEST

START_TEST(wrapped_and_rebound_memory)
{
    const hpf_map *map = ring_map();

    for (int promised = 0; promised < 2; promised++) {
        double memory[2][RING + 2] = {{0}};
        hpf_array *u = ring_on(map, memory[0]), *v = ring_on(map, NULL);
        if (promised)
            ASSERT_OK(hpf_array_promise_to_mark(u));
        ring_number(u, 1);
        ASSERT_SEES_ALL(v, u, "at first");
        if (!promised) {
            memory[0][1] = 77;
            ASSERT_SEES_ALL(v, u, "a store to the memory");
        }
        memory[1][1] = 88;
        if (job.rank == 0)
            ck_assert(hpf_array_rebind(u, memory[1]) == HPF_SUCCESS);
        ASSERT_SEES_ALL(v, u, "a rebind on one rank");
        ASSERT_ALL(!promised || messages_of_step(v, u) == 0, "nothing has changed since");
        ASSERT_OK(hpf_array_destroy(&u));
    }
}
END_TEST

/* Even with the promise, since the library makes these stores. One rank alone has the overlap. */
START_TEST(two_arrays_on_one_memory)
{
    const hpf_map *map = ring_map();
    double apart[RING + 2] = {0};
    hpf_array *u = ring_on(map, NULL), *v = ring_on(map, NULL);
    hpf_array *alias = ring_on(map, job.rank == 0 ? hpf_array_view(u).base : apart);

    ASSERT_OK(hpf_array_promise_to_mark(u));
    ASSERT_OK(hpf_array_promise_to_mark(alias));
    ASSERT_SEES_ALL(v, u, "at first");
    ASSERT_OK(hpf_fill(alias, NULL, &(double){3}));
    ASSERT_SEES_ALL(v, u, "a store through the wrap");
    ASSERT_SEES_ALL(v, alias, "the wrap itself");
    ring_number(u, 2);
    ASSERT_SEES_ALL(v, alias, "a store under the wrap");
    ASSERT_SEES_ALL(v, u, "before its shadow is overwritten");
    ASSERT_OK(hpf_reflect(1, &alias, NULL));
    ASSERT_SEES_ALL(v, u, "a store to the wrap's shadow");
}
END_TEST

static void smooth(const hpf_box *box)
{
    HPF_FIELDS(box, double, to, from);
    HPF_FOR(box, (i, j), {
        HPF_AT(to, i, j) = HPF_AT(from, i, j - 1) + HPF_AT(from, i, j + 1) + (double)(i + j * j);
    });
}

/* Each step writes through one wrap and reads through another, or else uses one for both. */
static void run_on_wraps(double *memory, size_t cells, int wraps, const hpf_map *map)
{
    const hpf_array_options options = {.shadow = {{0, 0}, {4, 4}}};
    hpf_array *wrap[2][2];
    hpf_sequence *sequence = NULL;
    hpf_loop loops[2];

    for (int n = 0; n < 2; n++)
        for (int w = 0; w < wraps; w++) {
            ASSERT_OK(hpf_array_wrap(map, HPF_DOUBLE, &options, memory + (size_t)n * cells, NULL,
                                     &wrap[n][w]));
            ASSERT_OK(hpf_array_promise_to_mark(wrap[n][w]));
            ASSERT_OK(hpf_array_set_boundary(wrap[n][w], 1, HPF_BOTH_SIDES,
                                             &(hpf_boundary){.kind = HPF_PERIODIC}));
        }
    for (int n = 0; n < 2; n++)
        loops[n] = (hpf_loop){
            .kernel = smooth,
            .use = {HPF_WRITES(wrap[!n][0]), HPF_READS_AT(wrap[n][wraps - 1], "(0, -1:1)")}};
    ASSERT_OK(hpf_sequence_create(
        2, loops, &(hpf_sequence_options){.steps_per_pass = 2, .tile = {8, 4}}, &sequence));
    ASSERT_OK(hpf_sequence_run(sequence, 4));
}

START_TEST(two_arrays_on_one_memory_in_a_sequence)
{
    enum { ROW = 16, ROWS = 96, CELLS = ROW * (ROWS + 8) };
    static double memory[2][2 * CELLS];
    const hpf_map *map = map_on(job.size, 2, (hpf_bounds[]){{1, ROW}, {1, ROWS}}, "(*, BLOCK)");
    hpf_array *plain = NULL;

    memset(memory, 0, sizeof memory);
    for (int wraps = 1; wraps <= 2; wraps++)
        run_on_wraps(memory[wraps - 1], CELLS, wraps, map);
    ASSERT_OK(hpf_array_create(map, HPF_DOUBLE, NULL, &plain));
    const hpf_index owned = ROW * hpf_array_layout(plain).count[1];
    bool equal = true;
    for (hpf_index i = (hpf_index)4 * ROW; i < (hpf_index)4 * ROW + owned; i++)
        equal &= memory[0][i] == memory[1][i] && memory[0][i] > 0;
    ASSERT_ALL(equal, "the two differ");
}
END_TEST

START_TEST(a_store_between_runs_of_a_sequence)
{
    const hpf_map *map = ring_map();
    hpf_array *u = ring_on(map, NULL), *v = ring_on(map, NULL), *w = ring_on(map, NULL);
    const hpf_loop loops[] = {ring_step(v, u), ring_step(w, u)};
    hpf_sequence *sequence = NULL;
    double *cell = last_cell(u, 0), first = 0;

    ASSERT_OK(hpf_sequence_create(2, loops, NULL, &sequence));
    for (int round = 1; round <= 3; round++) {
        if (cell)
            *cell = round;
        ASSERT_OK(hpf_sequence_run(sequence, 2));
        ASSERT_OK(hpf_join(&first, HPF_EVERY_RANK, w, &(hpf_range){0, 0, 1}, NULL));
        ASSERT_ALL(first == round, "%g in round %d", first, round);
    }
}
END_TEST

START_TEST(a_task_stores_to_a_borrowed_array)
{
    const int members = job.size > 2 ? job.size - 1 : job.size;
    const hpf_map *map = map_on(members, 1, &(hpf_bounds){0, RING - 1}, "(BLOCK)");
    hpf_context *task = NULL;

    ASSERT_OK(hpf_task_create(map, &task));
    for (int promised = 0; promised < 2; promised++) {
        hpf_array *u = ring_on(map, NULL), *v = ring_on(map, NULL), *borrowed = NULL;
        bool fine = true;
        if (promised)
            ASSERT_OK(hpf_array_promise_to_mark(u));
        ASSERT_SEES_ALL(v, u, "at first");
        if (task)
            fine = !hpf_task_borrow(task, u, &borrowed) && !hpf_fill(borrowed, NULL, &(double){4});
        ASSERT_SEES_ALL(v, u, "a store by the task");
        double *cell = task ? last_cell(borrowed, 0) : NULL;
        if (cell)
            *cell = 9;
        if (task && promised)
            fine &= !hpf_array_mark_written(borrowed);
        fine &= !hpf_array_destroy(&borrowed);
        ASSERT_SEES_ALL(v, u, "a store through the task's address");
        ASSERT_ALL(fine, "%s", hpf_last_error());
    }
}
END_TEST

START_TEST(a_store_while_a_reflect_is_in_flight)
{
    const hpf_map *map = ring_map();
    hpf_array *u = ring_on(map, NULL), *v = ring_on(map, NULL);
    hpf_schedule *schedule = NULL;
    hpf_plan *plan = NULL;

    if (getenv("TEST_STRICT_MPI")) /* which forbids a store to cells that are sent in place */
        return;
    ASSERT_OK(hpf_array_promise_to_mark(u));
    ASSERT_OK(hpf_schedule_reflect(
        map, &(hpf_halo){.width = &(hpf_width){1, 1}, .periodic = {true}}, &schedule));
    ASSERT_OK(hpf_plan_create(job.context, &plan));
    ASSERT_OK(hpf_plan_add(plan, schedule, u, u, HPF_COPY));
    ASSERT_OK(hpf_plan_run(plan));
    ASSERT_ALL(messages_of_step(v, u) == 0, "the reflect counts");
    ASSERT_OK(hpf_plan_begin(plan));
    ring_number(u, 3);
    ASSERT_OK(hpf_plan_end(plan));
    ASSERT_SEES_ALL(v, u, "a store in flight");
}
END_TEST

START_TEST(a_gather_follows_its_indices)
{
    const hpf_map *map = ring_map();
    hpf_array *x = ring_on(map, NULL), *out = ring_on(map, NULL), *index = NULL;
    double last = -1;

    ring_number(x, 10);
    ASSERT_OK(hpf_array_create(map, HPF_INT32, NULL, &index));
    const hpf_indices at = {.index = {index}};
    ASSERT_OK(hpf_gather(out, x, &at));
    int32_t *cell = hpf_array_at(index, (hpf_index[]){RING - 1});
    for (int round = 1; round <= 3; round++) {
        if (cell)
            *cell = round;
        ASSERT_OK(hpf_gather(out, x, &at));
        const int64_t built = job_stats().schedules_built;
        ASSERT_OK(hpf_gather(out, x, &at));
        ASSERT_ALL(job_stats().schedules_built == built, "equal indices were inspected again");
        ASSERT_OK(hpf_join(&last, HPF_EVERY_RANK, out, &(hpf_range){RING - 1, RING - 1, 1}, NULL));
        ASSERT_ALL(last == 10 * round, "%g in round %d", last, round);
    }
}
END_TEST

TEST_SUITE("stale", an_address_taken_on_one_rank, a_promise_saves_the_exchange,
           wrapped_and_rebound_memory, two_arrays_on_one_memory,
           two_arrays_on_one_memory_in_a_sequence, a_store_between_runs_of_a_sequence,
           a_task_stores_to_a_borrowed_array, a_store_while_a_reflect_is_in_flight,
           a_gather_follows_its_indices)
