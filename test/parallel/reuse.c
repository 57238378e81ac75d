/* What is built once and used again: schedules, plans, loops, and the storage of temporaries. */
#include "api/handles.h"
#include "hpfrt/kernel.h"
#include "parallel/ring.h"

#include <string.h>

static void run_step(hpf_array *to, hpf_array *from)
{
    const hpf_loop loop = ring_step(to, from);
    ASSERT_OK(hpf_loop_run(&loop));
}

START_TEST(arrays_of_one_mapping_share_a_loops_schedule)
{
    enum { ARRAYS = 12 };
    hpf_array *to = ring_on(ring_map(), NULL);
    const hpf_stats before = job_stats();

    for (int a = 0; a < ARRAYS; a++)
        run_step(to, ring_on(ring_map(), NULL));
    const hpf_stats after = job_stats();
    ASSERT_ALL(after.schedules_built - before.schedules_built == 1, "%ld schedules",
               (long)(after.schedules_built - before.schedules_built));
    ASSERT_ALL(after.cache_hits - before.cache_hits >= ARRAYS - 1, "too few hits");

    /* The same cells with another rule have other sources. */
    hpf_array *walled = ring_on(ring_map(), NULL);
    double first = 0;
    ASSERT_OK(hpf_array_set_boundary(walled, 0, HPF_BOTH_SIDES, &(hpf_boundary){.kind = HPF_EDGE}));
    ring_number(walled, 1);
    run_step(to, walled);
    ASSERT_OK(hpf_join(&first, HPF_EVERY_RANK, to, &(hpf_range){0, 0, 1}, NULL));
    ASSERT_ALL(first == 2, "%g", first);
}
END_TEST

static void idle(const hpf_box *box)
{
    (void)box;
}

START_TEST(so_do_loops_that_wrap_or_copy)
{
    const hpf_map *map = ring_map();
    int64_t built = 0;

    for (int round = 0; round < 2; round++) {
        hpf_array *a = ring_on(map, NULL), *b = ring_on(map, NULL);
        built = job_stats().schedules_built;
        ASSERT_OK(hpf_loop_run(&(hpf_loop){
            .kernel = idle, .use = {HPF_READS_AT(a, "[47-i]"), HPF_READS_AT(b, "wrap (1)")}}));
        built = job_stats().schedules_built - built;
        ASSERT_ALL((built > 0) == (round == 0), "%ld schedules in round %d", (long)built, round);
    }
}
END_TEST

START_TEST(hundreds_of_loops_and_reflects_are_all_kept)
{
    enum { ARRAYS = 20 };
    const hpf_map *map = ring_map();
    hpf_array *a[ARRAYS];
    int64_t built = 0;
    bool fine = true;

    if (job.size > 2)
        return;
    for (int i = 0; i < ARRAYS; i++)
        a[i] = ring_on(map, NULL);
    for (int round = 0; round < 3; round++) {
        built = job_stats().plans_built;
        for (int i = 0; i < ARRAYS * ARRAYS; i++) {
            hpf_array *pair[] = {a[i / ARRAYS], a[i % ARRAYS]};
            const hpf_loop loop = ring_step(pair[0], pair[1]);
            if (pair[0] != pair[1])
                fine &= !hpf_loop_run(&loop) && !hpf_reflect(2, pair, NULL);
        }
    }
    ASSERT_ALL(fine && job_stats().plans_built == built, "a plan was built again");
}
END_TEST

/* Each window has its own plan, with buffers or mailboxes of 1 MiB or more on two ranks. */
START_TEST(loops_count_in_the_caches_bound)
{
    enum { ROW = 1 << 16, WINDOWS = 80 };
    const hpfi_lru *cache = &job.context->runtime.cache;
    hpf_array *u = NULL;

    if (job.size != 2 || job.context->runtime.group.settings.check)
        return;
    const hpf_map *map = map_on(2, 2, (hpf_bounds[]){{0, 2 * ROW + WINDOWS}, {0, 1}}, "(*, BLOCK)");
    double *memory = calloc((size_t)3 * (2 * ROW + WINDOWS + 1), sizeof *memory);
    ASSERT_OK(hpf_array_wrap(map, HPF_DOUBLE, &(hpf_array_options){.shadow = {{0, 0}, {1, 1}}},
                             memory, NULL, &u));
    for (hpf_index w = 0; w < WINDOWS; w++)
        ASSERT_OK(hpf_loop_run(&(hpf_loop){.kernel = idle,
                                           .section = (hpf_range[]){{w, w + 2 * ROW, 2}, HPF_ALL},
                                           .use = {HPF_READS_AT(u, "(0, -1:1)")}}));
    ASSERT_ALL(cache->count > 8 && cache->count < WINDOWS && cache->bytes <= 64 << 20,
               "%zu entries of %zu bytes", cache->count, cache->bytes);
    ASSERT_OK(hpf_array_destroy(&u));
    free(memory);
    ASSERT_ALL(cache->count == 0 && cache->bytes == 0, "loops outlived their array");
}
END_TEST

static bool is_all_zeros(const hpf_array *array)
{
    const hpf_view *view = &array->view;
    bool zeros = true;

    for (hpf_index i = -view->shadow[0].lo; i < view->count[0] + view->shadow[0].hi; i++)
        zeros &= ((const double *)view->data)[i] == 0;
    return zeros;
}

START_TEST(a_temporary_builds_nothing_and_is_like_new)
{
    const hpf_map *map = ring_map();
    hpf_array *u = ring_on(map, NULL);

    for (int round = 0; round < 5; round++) {
        hpf_schedule *schedule = NULL;
        hpf_sequence *sequence = NULL;
        hpf_plan *plan = NULL;
        const hpf_stats before = job_stats();
        hpf_array *first = ring_on(map, NULL), *second = ring_on(map, NULL);
        ASSERT_ALL(is_all_zeros(first) && is_all_zeros(second), "old values in round %d", round);
        ring_number(first, round + 1);
        ASSERT_ALL(ring_step_is_right(second, first) && ring_step_is_right(u, second), "wrong");
        const hpf_stats after = job_stats();
        ASSERT_ALL(round == 0 || after.schedules_built == before.schedules_built, "a schedule");
        ASSERT_ALL(round < 3 || after.plans_built == before.plans_built ||
                       job.context->runtime.group.settings.check,
                   "a plan in round %d", round);

        const hpf_loop loop = ring_step(u, second);
        ASSERT_OK(hpf_sequence_create(1, &loop, NULL, &sequence));
        ASSERT_OK(hpf_schedule_reflect(map, &(hpf_halo){.width = &(hpf_width){1, 1}}, &schedule));
        ASSERT_OK(hpf_plan_create(job.context, &plan));
        ASSERT_OK(hpf_plan_add(plan, schedule, first, first, HPF_COPY));
        ASSERT_OK(hpf_array_promise_to_mark(first));
        ASSERT_OK(hpf_array_destroy(&second));
        ASSERT_OK(hpf_array_destroy(&first));
        ASSERT_FAILS(hpf_plan_run(plan), HPF_ERR_STATE, "destroyed");
        ASSERT_FAILS(hpf_sequence_run(sequence, 1), HPF_ERR_STATE, "destroyed");
    }

    /* Neither the name, the rule nor the promise is inherited. */
    hpf_array *plain = NULL;
    double last = 0;
    ASSERT_OK(hpf_array_create(map, HPF_DOUBLE,
                               &(hpf_array_options){.name = "plain", .shadow = {{1, 1}}}, &plain));
    ASSERT_ALL(plain->spare && !plain->tracking.promised && !strcmp(plain->label, "'plain'") &&
                   !strcmp(hpf_array_options_of(plain).name, "plain"),
               "not a spare, or not like new");
    ASSERT_OK(hpf_fill(plain, NULL, &(double){1}));
    run_step(u, plain);
    ASSERT_OK(hpf_join(&last, HPF_EVERY_RANK, u, &(hpf_range){RING - 1, RING - 1, 1}, NULL));
    ASSERT_ALL(last == 1, "%g", last);
}
END_TEST

START_TEST(memory_that_is_freed_once_is_not_kept)
{
    const hpf_map *map = ring_map();
    hpf_array *a[] = {ring_on(map, NULL), ring_on(map, NULL), ring_on(map, NULL)};

    for (int i = 0; i < COUNT_OF(a); i++)
        ASSERT_OK(hpf_array_destroy(&a[i]));
    ASSERT_ALL(job.context->runtime.spares.table.count == 0, "a spare was kept");
}
END_TEST

START_TEST(remapping_round_and_round_builds_nothing)
{
    const hpf_map *maps[] = {ring_map(), map_on(1, 1, &(hpf_bounds){0, RING - 1}, "(BLOCK)"),
                             map_on(job.size, 1, &(hpf_bounds){0, RING - 1}, "(*)")};

    for (int count = 2; count <= 3; count++) {
        hpf_array *u = ring_on(maps[0], NULL), *v = ring_on(maps[0], NULL);
        int64_t built = 0;
        for (int round = 0; round < 8; round++) {
            built = job_stats().plans_built;
            ring_number(u, round);
            for (int m = 0; m < count; m++) {
                double last = 0;
                ASSERT_OK(hpf_redistribute(maps[(m + 1) % count], maps[m], NULL));
                ASSERT_OK(
                    hpf_reduce(1, &(hpf_reduction){.result = &last, .array = u, .op = HPF_MAX}));
                ASSERT_ALL(ring_step_is_right(v, u) && last == round * (RING - 1), "round %d",
                           round);
            }
        }
        ASSERT_ALL(job_stats().plans_built == built, "plans among %d maps", count);
        ASSERT_OK(hpf_array_destroy(&u));
        ASSERT_OK(hpf_array_destroy(&v));
    }
}
END_TEST

TEST_SUITE("reuse", arrays_of_one_mapping_share_a_loops_schedule, so_do_loops_that_wrap_or_copy,
           hundreds_of_loops_and_reflects_are_all_kept, loops_count_in_the_caches_bound,
           a_temporary_builds_nothing_and_is_like_new, memory_that_is_freed_once_is_not_kept,
           remapping_round_and_round_builds_nothing)
