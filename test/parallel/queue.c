/* Deferred loops: when they wait, what drains them, and the bounds of the queue. */
#include "parallel/deferring.h"

#include <inttypes.h>

enum { CELLS_A_RANK = 40, LARGE = 1 << 17, MOST_WAITING = 1024 };

/* More ranks show nothing new in these, and take long where they share cores. */
enum { MOST_RANKS = 2 };

static hpf_map *line;

static int64_t *cells_of(const hpf_box *box, int use)
{
    return box->field[use].origin;
}

static void add(const hpf_box *box)
{
    for (hpf_index i = box->lo[0]; i <= box->hi[0]; i++)
        cells_of(box, 0)[i] += *(const int64_t *)box->argument + box->step;
}

static void twice_and_add(const hpf_box *box)
{
    for (hpf_index i = box->lo[0]; i <= box->hi[0]; i++)
        cells_of(box, 0)[i] += cells_of(box, 0)[i] + *(const int64_t *)box->argument;
}

static void contribute(const hpf_box *box)
{
    for (hpf_index i = box->lo[0]; i <= box->hi[0]; i++)
        hpf_partial_add(box, 0, &cells_of(box, 0)[i], 1);
}

static hpf_array *zeros(hpf_index cells_a_rank)
{
    hpf_array *array = NULL;

    ASSERT_OK(hpf_map_create(job.context, 1, &(hpf_bounds){1, cells_a_rank * job.size}, "(BLOCK)",
                             &line));
    ASSERT_OK(hpf_array_create(line, HPF_INT64, &(hpf_array_options){.shadow = {{1, 1}}}, &array));
    return array;
}

static bool defer_add(hpf_array *array, int64_t amount)
{
    return hpf_loop_defer(
               &(hpf_loop){.kernel = add, .argument = &amount, .use = {HPF_UPDATES(array)}},
               sizeof amount, NULL) == HPF_SUCCESS;
}

static int64_t waiting(void)
{
    return hpf_queue_inquire(job.context).waiting;
}

static int64_t first_of(const hpf_array *array)
{
    int64_t value = -1;

    ASSERT_OK(hpf_get(array, &(hpf_index){1}, &value));
    return value;
}

/* Each way gives an element of this rank's, or of any. */
static int64_t value_by(int way, hpf_array *array)
{
    const hpf_index own = 1 + (hpf_index)job.rank * CELLS_A_RANK;
    int64_t value = -1;

    switch (way) {
    case 0:
        return first_of(array);
    case 1:
        return *(int64_t *)hpf_array_view(array).data;
    case 2:
        return *(int64_t *)hpf_array_at(array, &own);
    case 3:
        return ((int64_t *)hpf_array_field(array).origin)[own];
    case 4:
        hpf_reduce(1, &(hpf_reduction){.array = array, .op = HPF_MAX, .result = &value});
        return value;
    default:
        hpf_loop_run(&(hpf_loop){.kernel = contribute,
                                 .use = {HPF_READS(array)},
                                 .reduction = {{&value, .type = HPF_INT64, .op = HPF_MIN}}});
        return value;
    }
}

START_TEST(whatever_needs_values_drains)
{
    if (job.size > MOST_RANKS)
        return;
    const bool defers = reopen_with_queue("all");
    hpf_array *u = zeros(CELLS_A_RANK);
    int64_t expected = 1;

    ASSERT_ALL(defer_add(u, 1) && waiting() == 0, "a first run waits");
    for (int way = 0; way < 6; way++) {
        for (int amount = 1; amount <= 4; amount++)
            defer_add(u, amount);
        expected += 10;
        ASSERT_ALL(waiting() == (defers ? 4 : 0), "%" PRId64 " loops wait", waiting());
        ASSERT_ALL(value_by(way, u) == expected && waiting() == 0, "way %d", way);
    }
    defer_add(u, 1);
    ASSERT_OK(hpf_array_mark_written(u));
    ASSERT_ALL(waiting() == 0, "a mark does not drain");
    defer_add(u, 1);
    ASSERT_OK(hpf_array_destroy(&u));
    ASSERT_ALL(waiting() == 0, "loops wait for an array that is gone");
    u = zeros(CELLS_A_RANK);
    defer_add(u, 1);
    defer_add(u, 1); /* for hpf_finalize() */
}
END_TEST

START_TEST(local_calls_leave_the_queue_alone)
{
    if (job.size > MOST_RANKS)
        return;
    const bool defers = reopen_with_queue("all");
    hpf_array *u = zeros(CELLS_A_RANK), *other = zeros(CELLS_A_RANK);
    hpf_schedule *schedule = NULL;

    for (int step = 0; step < 3; step++)
        defer_add(u, 1);
    if (job.rank == 0) {
        hpf_array_view(other);
        hpf_array_mark_written(other);
        hpf_array_layout(u);
        hpf_device_wait(job.context);
        hpf_schedule_assign(line, NULL, line, NULL, &schedule);
    }
    ASSERT_ALL(waiting() == (defers ? 2 : 0), "%" PRId64 " loops wait", waiting());
    /* The others drain the same loops in their next call. */
    const bool is_right = job.rank != 0 || *(int64_t *)hpf_array_view(u).data == 3;
    ASSERT_OK(hpf_queue_drain(job.context));
    ASSERT_ALL(is_right && waiting() == 0, "one rank's view");
}
END_TEST

START_TEST(a_reduction_ends_the_queue)
{
    if (job.size > MOST_RANKS)
        return;
    const bool defers = reopen_with_queue("all");
    hpf_array *u = zeros(CELLS_A_RANK);

    for (int64_t step = 1; step <= 4; step++) {
        int64_t most = -1, sum = -1;
        const int64_t before = hpf_queue_inquire(job.context).tiled;
        defer_add(u, 2);
        ASSERT_OK(
            hpf_loop_defer(&(hpf_loop){.kernel = contribute,
                                       .use = {HPF_READS(u)},
                                       .reduction = {{&most, .type = HPF_INT64, .op = HPF_MAX}}},
                           0, NULL));
        ASSERT_ALL(most == 3 * step - 1, "the maximum is %" PRId64, most);
        ASSERT_ALL(hpf_queue_inquire(job.context).tiled - before == (defers && step > 1 ? 2 : 0),
                   "a maximum shares tiles with the loop before");
        defer_add(u, 1);
        ASSERT_OK(
            hpf_loop_defer(&(hpf_loop){.kernel = contribute,
                                       .use = {HPF_READS(u)},
                                       .reduction = {{&sum, .type = HPF_INT64, .op = HPF_SUM}}},
                           0, NULL));
        ASSERT_ALL(sum == 3 * step * CELLS_A_RANK * job.size, "the sum is %" PRId64, sum);
    }
}
END_TEST

static void copy_and_negate(void *copy, const void *argument)
{
    *(int64_t *)copy = -*(const int64_t *)argument;
}

START_TEST(kernels_and_arguments_change_from_step_to_step)
{
    if (job.size > MOST_RANKS)
        return;
    const bool defers = reopen_with_queue("all");
    hpf_array *u = zeros(CELLS_A_RANK);
    int64_t expected = 0, amount = 0;
    hpf_loop loop = {.argument = &amount, .use = {HPF_UPDATES(u)}};

    for (amount = 0; amount < 20; amount++) {
        loop.kernel = amount % 3 ? add : twice_and_add;
        expected += amount % 3 ? amount : expected + amount;
        ASSERT_OK(hpf_loop_defer(&loop, sizeof amount, NULL));
    }
    ASSERT_ALL(first_of(u) == expected, "expected %" PRId64, expected);
    ASSERT_OK(hpf_loop_defer(&loop, sizeof amount, copy_and_negate));
    ASSERT_ALL(first_of(u) == expected + (defers ? -amount : amount), "the copier");
}
END_TEST

START_TEST(the_queue_is_bounded)
{
    if (job.size > MOST_RANKS)
        return;
    enum { LOOPS = 2500, BYTES = 1 << 20 };
    static int64_t large[BYTES / sizeof(int64_t) + 1] = {1};
    if (!reopen_with_queue("all"))
        return;
    hpf_array *u[] = {zeros(8), zeros(8), zeros(8)};
    const hpf_loop loop = {.kernel = add, .argument = large, .use = {HPF_UPDATES(u[0])}};
    int64_t most = 0;
    hpf_stats stats[2];

    for (int n = 0; n < 3 * LOOPS; n++) {
        defer_add(u[n % 3], 1);
        most = waiting() > most ? waiting() : most;
        if (n == 2 * MOST_WAITING)
            hpf_stats_get(job.context, &stats[0]);
    }
    hpf_stats_get(job.context, &stats[1]);
    ASSERT_ALL(most == MOST_WAITING - 1, "%" PRId64 " loops waited", most);
    ASSERT_ALL(stats[1].plans_built == stats[0].plans_built, "later steps were planned anew");
    ASSERT_ALL(first_of(u[0]) + first_of(u[1]) + first_of(u[2]) == (int64_t)3 * LOOPS,
               "lost loops");
    most = 0;
    for (int n = 0; n < 20; n++) {
        ASSERT_OK(hpf_loop_defer(&loop, BYTES, NULL));
        most = waiting() > most ? waiting() : most;
    }
    ASSERT_ALL(most == 16, "%" PRId64 " MiB of arguments waited", most);
    ASSERT_OK(hpf_loop_defer(&loop, sizeof large, NULL));
    ASSERT_ALL(waiting() == 0 && first_of(u[0]) == LOOPS + 21, "too large an argument");
}
END_TEST

static bool would_wait(hpf_array *array)
{
    const bool has_run = defer_add(array, 1);

    return has_run && defer_add(array, 1) && waiting() > 0;
}

START_TEST(only_large_loops_wait_and_small_ones_after_them)
{
    if (job.size > MOST_RANKS)
        return;
    const bool defers = reopen_with_queue("auto");
    hpf_array *small = zeros(CELLS_A_RANK), *large = zeros(LARGE);

    ASSERT_ALL(!would_wait(small), "a small loop waits");
    ASSERT_ALL(would_wait(large) == defers, "a large loop");
    for (int step = 0; step < 4; step++)
        would_wait(large);
    ASSERT_ALL(would_wait(small) == defers, "a small loop after large ones");
    for (int step = 0; step < 20; step++)
        defer_add(small, 1);
    ASSERT_ALL(waiting() == 0, "small loops go on waiting");
    reopen_with_queue("off");
    ASSERT_ALL(!would_wait(zeros(LARGE)), "the queue is off");
}
END_TEST

/* Every rank has all of the array, in a row that is not to be cut. */
START_TEST(loops_that_gain_nothing_seldom_wait)
{
    if (job.size > MOST_RANKS)
        return;
    enum { RUNS = 40 };
    const bool defers = reopen_with_queue("auto");
    hpf_array *u = NULL;
    int64_t amount = 1;

    ASSERT_OK(hpf_map_create(job.context, 1, &(hpf_bounds){1, (hpf_index)LARGE * job.size}, "(*)",
                             &line));
    ASSERT_OK(hpf_array_create(line, HPF_INT64, NULL, &u));
    for (int run = 0; run < RUNS; run++)
        hpf_loop_defer(
            &(hpf_loop){
                .kernel = add, .argument = &amount, .use = {HPF_UPDATES(u)}, .whole = {true}},
            0, NULL);
    const hpf_queue_info info = hpf_queue_inquire(job.context);
    ASSERT_ALL(first_of(u) == RUNS && info.tiled == 0 && info.deferred <= 16, "%" PRId64 " waited",
               info.deferred);
    ASSERT_ALL(info.deferred > 0 || !defers, "it was never tried");
}
END_TEST

START_TEST(some_loops_never_wait)
{
    if (job.size > MOST_RANKS)
        return;
    hpf_array *wrapped = NULL;
    hpf_context *task = NULL;
    hpf_pending *pending = NULL;
    int64_t memory[CELLS_A_RANK] = {0}, sum = 0;

    reopen_with_queue("all");
    hpf_array *u = zeros(CELLS_A_RANK), *timed = zeros(CELLS_A_RANK);
    ASSERT_OK(hpf_array_set_boundary(
        timed, 0, HPF_BOTH_SIDES, &(hpf_boundary){HPF_COMPUTED, .kernel = add, .argument = &sum}));
    ASSERT_ALL(!would_wait(timed), "a boundary kernel's argument may change");
    ASSERT_OK(hpf_reduce_scalars_begin(
        job.context, 1, &(hpf_scalars){&sum, .type = HPF_INT64, .op = HPF_SUM}, &pending));
    ASSERT_ALL(!would_wait(u), "a loop that overlaps an exchange");
    ASSERT_OK(hpf_reduce_end(&pending));
    ASSERT_OK(hpf_task_create(line, &task));
    ASSERT_ALL(!would_wait(u), "a task may borrow the array");

    reopen_with_queue("all");
    zeros(CELLS_A_RANK);
    ASSERT_OK(hpf_array_wrap(line, HPF_INT64, NULL, memory, NULL, &wrapped));
    ASSERT_ALL(!would_wait(wrapped) && memory[0] == 2, "the caller's memory");
    ASSERT_OK(hpf_array_destroy(&wrapped));
}
END_TEST

/* It reads along the second dimension, which is at hand in a plain run but which tiles cut. */
static void read_next_row(const hpf_box *box)
{
    const hpf_field *to = &box->field[0], *from = &box->field[1];

    for (hpf_index j = box->lo[1]; j <= box->hi[1]; j++)
        for (hpf_index i = box->lo[0]; i <= box->hi[0]; i++)
            ((double *)to->origin)[i + j * to->stride[1]] =
                1 + ((double *)from->origin)[i + (j + 1) * from->stride[1]];
}

START_TEST(errors_are_not_deferred)
{
    if (job.size > MOST_RANKS)
        return;
    hpf_map *plane = NULL;
    hpf_array *a = NULL, *b = NULL;

    const bool defers = reopen_with_queue("all");
    hpf_array *u = zeros(CELLS_A_RANK);
    would_wait(u);
    ASSERT_FAILS(hpf_loop_defer(&(hpf_loop){.use = {HPF_UPDATES(u)}}, 0, NULL), HPF_ERR_ARG,
                 "hpf_loop_defer");
    would_wait(u);
    ASSERT_FAILS(
        hpf_loop_defer(&(hpf_loop){.kernel = add, .use = {HPF_READS_AT(u, "(2)")}}, 0, NULL),
        HPF_ERR_SHAPE, "shadow");
    ASSERT_ALL(first_of(u) == 4, "the loops before an error");

    ASSERT_OK(hpf_map_create(job.context, 2, (hpf_bounds[]){{1, (hpf_index)8 * job.size}, {1, 40}},
                             "(BLOCK, *)", &plane));
    ASSERT_OK(hpf_array_create(plane, HPF_DOUBLE, NULL, &a));
    ASSERT_OK(hpf_array_create(plane, HPF_DOUBLE, NULL, &b));
    const hpf_loop loop = {.kernel = read_next_row,
                           .use = {HPF_WRITES(a), HPF_READS(b)},
                           .section = (hpf_range[]){{1, (hpf_index)8 * job.size, 1}, {1, 39, 1}}};
    ASSERT_OK(hpf_loop_run(&loop));
    if (defers)
        ASSERT_FAILS(hpf_loop_defer(&loop, 0, NULL), HPF_ERR_STATE, "hpf_loop_defer");
}
END_TEST

TEST_SUITE("queue", whatever_needs_values_drains, local_calls_leave_the_queue_alone,
           a_reduction_ends_the_queue, kernels_and_arguments_change_from_step_to_step,
           the_queue_is_bounded, only_large_loops_wait_and_small_ones_after_them,
           loops_that_gain_nothing_seldom_wait, some_loops_never_wait, errors_are_not_deferred)
