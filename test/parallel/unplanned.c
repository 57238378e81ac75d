/* Movements that go without a plan: single elements, changing sections, and shifts by lines. */
#include "parallel/model.h"

#include <stdlib.h>

static hpf_array *matrix(hpf_index rows, hpf_index columns, const char *distribution,
                         hpf_order order)
{
    hpf_map *map = NULL;
    hpf_array *array = NULL;
    int32_t *values = calloc((size_t)(rows * columns), sizeof *values);

    for (hpf_index n = 0; n < rows * columns; n++)
        values[n] = (int32_t)n;
    ASSERT_OK(hpf_map_create(job.context, 2, (hpf_bounds[]){{0, rows - 1}, {0, columns - 1}},
                             distribution, &map));
    ASSERT_OK(hpf_array_create(map, HPF_INT32, &(hpf_array_options){.name = "a", .order = order},
                               &array));
    ASSERT_OK(hpf_split(array, NULL, values, HPF_EVERY_RANK, NULL));
    free(values);
    return array;
}

START_TEST(elements_are_read_and_stored_with_no_plan)
{
    static const char *const distributions[] = {"(BLOCK, BLOCK)", "(*, CYCLIC(2))", "(*, *)"};

    for (int d = 0; d < COUNT_OF(distributions); d++) {
        hpf_array *a = matrix(7, 5, distributions[d], (hpf_order)(d % 2));
        const int64_t plans = job_stats().plans_built;
        int32_t value = 0, wrong = 0;
        for (hpf_index n = 0; n < 35; n++) {
            const hpf_index index[] = {n % 7, n / 7};
            wrong += hpf_get(a, index, &value) != HPF_SUCCESS || value != n;
            wrong += hpf_put(a, index, &(int32_t){-value}) != HPF_SUCCESS;
        }
        ASSERT_OK(hpf_assign(a, (hpf_range[]){{0, 0, 1}, {0, 0, 1}}, a,
                             (hpf_range[]){{6, 6, 1}, {4, 4, 1}}));
        ASSERT_OK(hpf_get(a, (hpf_index[]){0, 0}, &value));
        ASSERT_ALL(wrong == 0 && value == -34, "%d wrong, and then %d", wrong, value);
        ASSERT_ALL(job_stats().plans_built == plans, "a plan was built");
        ASSERT_FAILS(hpf_get(a, (hpf_index[]){7, 0}, &value), HPF_ERR_ARG, "'a'");
        ASSERT_FAILS(hpf_get(a, (hpf_index[]){INT64_MIN, 0}, &value), HPF_ERR_ARG, "'a'");
        ASSERT_FAILS(hpf_get(a, (hpf_index[]){0, 0}, job.rank ? &value : NULL), HPF_ERR_ARG,
                     "NULL");
        ASSERT_FAILS(hpf_put(a, (hpf_index[]){0, 5}, &value), HPF_ERR_ARG, "'a'");
        ASSERT_FAILS(hpf_put(a, (hpf_index[]){0, 0}, NULL), HPF_ERR_ARG, "NULL");
    }
}
END_TEST

START_TEST(only_sections_that_come_again_get_plans)
{
    hpf_array *a = matrix(40, 40, "(CYCLIC, BLOCK)", HPF_FIRST_FASTEST);
    int64_t plans = job_stats().plans_built;
    int32_t row[40], wrong = 0;

    for (hpf_index k = 0; k < 39; k++) {
        wrong += hpf_join(row, HPF_EVERY_RANK, a, (hpf_range[]){{k, k, 1}, {39, k, -1}}, NULL) != 0;
        for (hpf_index j = 0; j < 40 - k; j++)
            wrong += row[j] != k + 40 * (39 - j);
    }
    ASSERT_ALL(wrong == 0 && job_stats().plans_built - plans <= 8, "%d wrong, or many plans",
               wrong);
    plans = job_stats().plans_built;
    for (int run = 0; run < 20; run++)
        ASSERT_OK(hpf_join(row, HPF_EVERY_RANK, a, (hpf_range[]){HPF_ALL, {3, 3, 1}}, NULL));
    ASSERT_ALL(row[39] == 159 && job_stats().plans_built == plans + 1, "not one plan");
}
END_TEST

/* The value that a shift leaves at position `at` of a line, given that of its position 0. */
static int32_t shifted(hpf_index at, hpf_index extent, hpf_index first, hpf_index step,
                       const int32_t *boundary)
{
    if (boundary && (at < 0 || at >= extent))
        return *boundary;
    return (int32_t)(first + (at % extent + extent) % extent * step);
}

START_TEST(shifts_in_place_and_by_line_build_no_plan)
{
    static const char *const distributions[] = {"(BLOCK, BLOCK)", "(*, BLOCK)", "(BLOCK, CYCLIC)"};
    enum { ROWS = 301, COLUMNS = 277 };
    static int32_t result[ROWS * COLUMNS], edges[ROWS];
    static hpf_index amounts[ROWS];
    generator random = {5};

    for (int trial = 0; trial < 24; trial++) {
        const int dim = trial % 3 == 2 ? 0 : trial / 3 % 2;
        const bool circular = trial / 6 % 2, by_line = trial >= 12;
        const hpf_index extent = dim ? COLUMNS : ROWS, lines = dim ? ROWS : COLUMNS;
        const hpf_shift shift = {.dim = dim,
                                 .by = by_line ? 0 : draw(&random, -8, 8),
                                 .by_line = by_line ? amounts : NULL};
        hpf_array *a =
            matrix(ROWS, COLUMNS, distributions[trial % 3], (hpf_order)draw(&random, 0, 1));
        hpf_array *edge = matrix(lines, 1, "(CYCLIC, *)", HPF_FIRST_FASTEST);
        const hpf_shift_boundary boundary = {.value = by_line ? NULL : &(int32_t){-1},
                                             .by_line = by_line ? edge : NULL};
        for (hpf_index line = 0; line < lines; line++) {
            amounts[line] = by_line ? draw(&random, -400, 400) : shift.by;
            edges[line] = by_line ? (int32_t)line : -1;
        }
        const int64_t plans = job_stats().plans_built;
        ASSERT_OK(circular ? hpf_cshift(a, a, &shift) : hpf_eoshift(a, a, &shift, &boundary));
        ASSERT_ALL(job_stats().plans_built <= plans + (by_line && !circular), "trial %d", trial);
        ASSERT_OK(hpf_join(result, HPF_EVERY_RANK, a, NULL, NULL));
        int wrong = 0;
        for (hpf_index n = 0; n < (hpf_index)ROWS * COLUMNS; n++) {
            const hpf_index line = dim ? n % ROWS : n / ROWS, at = dim ? n / ROWS : n % ROWS;
            wrong += result[n] != shifted(at + amounts[line], extent, dim ? line : line * ROWS,
                                          dim ? ROWS : 1, circular ? NULL : &edges[line]);
        }
        ASSERT_ALL(wrong == 0, "%d wrong in trial %d", wrong, trial);
        hpf_array_destroy(&a);
    }
}
END_TEST

TEST_SUITE("unplanned", elements_are_read_and_stored_with_no_plan,
           only_sections_that_come_again_get_plans, shifts_in_place_and_by_line_build_no_plan)
