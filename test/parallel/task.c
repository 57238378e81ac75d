/* Task regions. */
#include "parallel/spelled.h"

#include <stdio.h>

enum { N = 12 };
static const hpf_bounds square[] = {{1, N}, {1, N}};

static hpf_map *map_onto(const char *formats, int first, int last)
{
    char text[80];
    hpf_map *map = NULL;

    snprintf(text, sizeof text, "%s RANKS (%d:%d:%d)", formats, first, last, first > last ? -1 : 1);
    ASSERT_OK(hpf_map_create(job.context, 2, square, text, &map));
    return map;
}

/* Collective over the task alone: double the array, and add it up. */
static double double_and_sum(hpf_array *array)
{
    double sum = 0;

    if (hpf_accumulate(array, NULL, array, NULL, HPF_SUM) != HPF_SUCCESS ||
        hpf_reduce(1, &(hpf_reduction){.result = &sum, .array = array, .op = HPF_SUM}) !=
            HPF_SUCCESS)
        return -1;
    return sum;
}

START_TEST(two_tasks_form_a_pipeline)
{
    const int half = job.size / 2, lower_end = half > 0 ? half - 1 : 0;
    const hpf_map *homes[] = {map_onto("(*, BLOCK)", 0, lower_end),
                              map_onto("(CYCLIC(2), BLOCK)", job.size - 1, half)};
    const double total = 1001.0 * N * N * (N + 1) / 2;
    hpf_array *stage[2], *borrowed[2] = {NULL, NULL};
    hpf_context *task[2];
    bool right = true;

    for (int t = 0; t < 2; t++) {
        stage[t] = spelled_array(homes[t], NULL);
        ASSERT_OK(hpf_task_create(homes[t], &task[t]));
        right &= !task[t] || hpf_task_borrow(task[t], stage[t], &borrowed[t]) == HPF_SUCCESS;
    }
    ASSERT_ALL(right && hpf_context_rank(task[0]) == (job.rank <= lower_end ? job.rank : -1) &&
                   hpf_context_rank(task[1]) == (job.rank >= half ? job.size - 1 - job.rank : -1),
               "the tasks' ranks: %s", hpf_last_error());
    /* The first task makes one call to the other's two, so they cannot be waiting for each other.
     */
    for (int step = 1; step <= 3; step++) {
        if (task[0])
            right &= double_and_sum(borrowed[0]) == (1 << step) * total;
        right &= hpf_assign(stage[1], NULL, stage[0], NULL) == HPF_SUCCESS;
        if (task[1]) {
            double_and_sum(borrowed[1]);
            right &= double_and_sum(borrowed[1]) == (4 << step) * total;
        }
    }
    ASSERT_ALL(right && is_spelled(stage[0], 8) && is_spelled(stage[1], 32), "the stages");
    ASSERT_OK(hpf_finalize(&task[0]));
    ASSERT_OK(hpf_realign(stage[0], homes[1], NULL));
    ASSERT_FAILS(hpf_realign(stage[1], homes[0], NULL), HPF_ERR_STATE, "lent");
}
END_TEST

START_TEST(a_task_knows_of_its_parents_stores)
{
    const hpf_map *line = map_on(job.size, 1, &(hpf_bounds){1, N}, "(BLOCK)");
    hpf_array *values = spelled_array(line, NULL), *index = NULL, *out = NULL;
    hpf_array *own_values = NULL, *own_index = NULL;
    hpf_context *task = NULL;

    ASSERT_OK(hpf_array_create(line, HPF_INT32, NULL, &index));
    ASSERT_OK(hpf_task_create(line, &task));
    ASSERT_OK(hpf_task_borrow(task, values, &own_values));
    ASSERT_OK(hpf_task_borrow(task, index, &own_index));
    ASSERT_OK(hpf_array_create(hpf_array_map(own_index), HPF_INT32, NULL, &out));
    ASSERT_OK(hpf_array_destroy(&values));
    for (int wanted = 3; wanted <= 9; wanted += 6) {
        int found = 0;
        ASSERT_OK(hpf_fill(index, NULL, &wanted));
        ASSERT_OK(hpf_gather(out, own_values, &(hpf_indices){.index = {own_index}}));
        ASSERT_OK(hpf_join(&found, HPF_EVERY_RANK, out, &(hpf_range){N, N, 1}, NULL));
        ASSERT_ALL(found == wanted, "found %d", found);
    }
}
END_TEST

START_TEST(any_map_can_be_lent_and_lent_on)
{
    static random_map model;
    generator random = {38};
    hpf_context *outer = NULL, *inner = NULL;
    hpf_map *all = NULL;
    bool right = true;

    ASSERT_OK(hpf_task_create(map_onto("(*, *)", job.size - 1, 0), &outer));
    ASSERT_OK(hpf_map_create(outer, 2, square, "(*, *)", &all));
    ASSERT_OK(hpf_task_create(all, &inner));
    for (int n = model_cases(16); n > 0; n--) {
        hpf_array *lent = NULL, *again = NULL;
        hpf_map *map = NULL;
        random_map_draw(&random, job.size, &(map_wishes){0}, &model);
        ASSERT_OK(random_map_create(job.context, &model, &map));
        hpf_array *array = spelled_array(map, &(hpf_array_options){.order = (hpf_order)(n % 2)});
        ASSERT_OK(hpf_task_borrow(outer, array, &lent));
        ASSERT_OK(hpf_task_borrow(inner, lent, &again));
        double sum = 0;
        right &= !hpf_reduce(1, &(hpf_reduction){.result = &sum, .array = array, .op = HPF_SUM});
        right &= double_and_sum(again) == 2 * sum;
        ASSERT_ALL(right && is_spelled(array, 2), "%s", random_map_describe(&model));
    }
}
END_TEST

START_TEST(a_borrowed_array_starts_with_its_lenders_rules)
{
    const hpf_map *map =
        map_on(job.size, 3, (hpf_bounds[]){{1, 4}, {1, N}, {5, 7}}, "(*, BLOCK, *)");
    const hpf_range last[] = {HPF_ALL, HPF_ALL, {7, 7, 1}};
    const hpf_boundary constant = {.kind = HPF_CONSTANT, .value = &(double){9}};
    const hpf_boundary odd = {.kind = HPF_MIRROR_FACE, .negate = true, .section = last};
    /* Each cell, and the multiple of an element that it holds. */
    const hpf_index cell[][3] = {{0, 1, 5}, {2, 0, 6}, {2, 0, 7}};
    const hpf_index element[][3] = {{4, 1, 5}, {2, 1, 6}, {2, 1, 7}};
    const double sign[] = {1, 1, -1};
    hpf_array *array = NULL, *borrowed = NULL;
    hpf_context *task = NULL;
    bool right = true;

    ASSERT_OK(hpf_array_create(map, HPF_DOUBLE, &(hpf_array_options){.shadow = {{1, 1}, {1, 1}}},
                               &array));
    ASSERT_OK(
        hpf_array_set_boundary(array, 0, HPF_BOTH_SIDES, &(hpf_boundary){.kind = HPF_PERIODIC}));
    ASSERT_OK(hpf_array_set_boundary(array, 1, HPF_LOWER_SIDE, &(hpf_boundary){.kind = HPF_EDGE}));
    ASSERT_OK(hpf_array_set_boundary(array, 1, HPF_LOWER_SIDE, &odd));
    ASSERT_OK(hpf_array_set_boundary(array, 1, HPF_UPPER_SIDE, &constant));
    for (int c = 0; c < 3; c++)
        ASSERT_OK(hpf_put(array, element[c], &(double){c + 1}));
    ASSERT_OK(hpf_task_create(map, &task));
    ASSERT_OK(hpf_task_borrow(task, array, &borrowed));
    ASSERT_OK(hpf_boundary_fill(1, &borrowed, NULL));
    for (int c = 0; c < 3 && job.rank == 0; c++)
        right &= *(double *)hpf_array_at(borrowed, cell[c]) == sign[c] * (c + 1);
    const double *above = hpf_array_at(borrowed, (hpf_index[]){2, N + 1, 6});
    ASSERT_ALL(right && (!above || *above == 9), "a boundary cell is wrong");
    ASSERT_ALL(job_sum(above != NULL) > 0, "no rank has the upper boundary");
}
END_TEST

START_TEST(bad_loans_are_refused)
{
    const hpf_map *first = map_onto("(BLOCK, *)", 0, 0);
    hpf_array *alone = spelled_array(first, NULL), *borrowed = NULL, *twice = NULL;
    hpf_array *wide = spelled_array(map_onto("(BLOCK, *)", 0, job.size - 1), NULL);
    hpf_context *task = NULL;

    ASSERT_OK(hpf_task_create(first, &task));
    ASSERT_ALL(!task || job.size == 1 || hpf_task_borrow(task, wide, &borrowed) == HPF_ERR_ARG,
               "an array with ranks outside the task");
    ASSERT_ALL(!task || (hpf_task_borrow(task, alone, &borrowed) == HPF_SUCCESS &&
                         hpf_task_borrow(task, alone, &twice) == HPF_ERR_STATE &&
                         hpf_task_borrow(task, borrowed, &twice) == HPF_ERR_ARG &&
                         hpf_array_rebind(borrowed, &twice) == HPF_ERR_STATE),
               "%s", hpf_last_error());
    ASSERT_FAILS(hpf_task_borrow(job.context, alone, &twice), HPF_ERR_ARG, "parent");
    ASSERT_FAILS(hpf_task_create(first, job.rank ? &task : NULL), HPF_ERR_ARG, "task is NULL");
}
END_TEST

TEST_SUITE("task", two_tasks_form_a_pipeline, a_task_knows_of_its_parents_stores,
           any_map_can_be_lent_and_lent_on, a_borrowed_array_starts_with_its_lenders_rules,
           bad_loans_are_refused)
