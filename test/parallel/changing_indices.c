/* Gathers and scatters whose indices change: with no schedule they must give a schedule's bits. */
#include "parallel/numbered.h"

#include <string.h>

enum { ROWS = 9, COLUMNS = 14, CELLS = ROWS * COLUMNS, WIDE = 35, LONG = 40, LISTED = WIDE * LONG };

static hpf_array *array_of(const hpf_map *map, hpf_type type, const hpf_array_options *options)
{
    hpf_array *array = NULL;

    ASSERT_OK(hpf_array_create(map, type, options, &array));
    return array;
}

static void store(hpf_array *array, const double values[])
{
    ASSERT_OK(
        hpf_split(array, NULL, values, HPF_EVERY_RANK, &(hpf_buffer_options){.type = HPF_DOUBLE}));
}

static void fetch(double values[], const hpf_array *array)
{
    ASSERT_OK(
        hpf_join(values, HPF_EVERY_RANK, array, NULL, &(hpf_buffer_options){.type = HPF_DOUBLE}));
}

static int64_t schedules_built(void)
{
    hpf_stats stats;

    hpf_stats_get(job.context, &stats);
    return stats.schedules_built;
}

typedef struct {
    hpf_array *list, *indexed, *row, *column, *mask;
    hpf_indices indices;
    double listed[LISTED], cells[CELLS];
} access_case;

/* Masked elements get indices that are out of range. */
static void draw_indices(generator *random, const access_case *a)
{
    static double row[LISTED], column[LISTED];
    static bool chosen[LISTED];

    for (int k = 0; k < LISTED; k++) {
        chosen[k] = !a->indices.mask || draw(random, 0, 2);
        row[k] = chosen[k] ? (double)draw(random, -2, ROWS - 3) : 99;
        column[k] = (double)draw(random, 1, COLUMNS);
    }
    store(a->row, row);
    store(a->column, column);
    ASSERT_OK(hpf_split(a->mask, NULL, chosen, HPF_EVERY_RANK, NULL));
}

static void draw_access_case(generator *random, int n, access_case *a)
{
    static const char *const distributions[] = {"(*, BLOCK)", "(BLOCK, BLOCK)", "(CYCLIC, *)",
                                                "(BLOCK, CYCLIC(3))"};
    static const hpf_type types[] = {HPF_DOUBLE, HPF_FLOAT, HPF_INT16, HPF_DOUBLE_COMPLEX,
                                     HPF_DOUBLE};
    const int kind = (int)draw(random, 0, 3);
    const hpf_array_options options = {.shadow = {{kind < 2, 0}},
                                       .order = draw(random, 0, 1) ? HPF_FIRST_FASTEST
                                                                   : HPF_LAST_FASTEST};
    const hpf_map *list = map_on(job.size, 2, (hpf_bounds[]){{1, WIDE}, {1, LONG}},
                                 distributions[n % 2 ? 0 : draw(random, 0, 3)]);

    a->indexed = array_of(
        map_on(job.size, 2, (hpf_bounds[]){{-2, ROWS - 3}, {1, COLUMNS}}, distributions[kind]),
        types[n % 5], &options);
    a->list = array_of(list, types[n % 5], &(hpf_array_options){.order = options.order});
    a->row = array_of(list, HPF_INT8, NULL);
    a->column = array_of(list, HPF_INT64, NULL);
    a->mask = array_of(list, HPF_BOOL, NULL);
    a->indices = (hpf_indices){.index = {a->row, n % 7 ? a->column : NULL},
                               .constant = {0, 8},
                               .mask = draw(random, 0, 1) ? a->mask : NULL};
    for (int k = 0; k < LISTED; k++)
        a->listed[k] = a->cells[k % CELLS] = (double)draw(random, -9999, 9999) / 7;
}

/* `op` is negative for a gather. Returns how many schedules that built. */
static int64_t run(access_case *a, int op, double result[])
{
    store(a->list, a->listed);
    store(a->indexed, a->cells);
    const int64_t before = schedules_built();
    ASSERT_OK(op < 0 ? hpf_gather(a->list, a->indexed, &a->indices)
                     : hpf_scatter(a->indexed, a->list, &a->indices, (hpf_op)op));
    const int64_t built = schedules_built() - before;
    fetch(result, op < 0 ? a->list : a->indexed);
    return built;
}

START_TEST(new_indices_are_inspected_only_if_they_last)
{
    static access_case a;
    static double first[LISTED], later[LISTED];
    generator random = {1414};

    for (int n = 0; n < (job.size > 3 ? 4 : 16); n++) {
        const int op = (const int[]){-1, HPF_COPY, HPF_SUM, n % 5 == 3 ? HPF_SUM : HPF_MAX}[n % 4];
        const size_t bytes = (op < 0 ? LISTED : CELLS) * sizeof(double);
        int64_t built = 0;
        draw_access_case(&random, n, &a);
        draw_indices(&random, &a);
        ASSERT_ALL(run(&a, op, first) == 1, "case %d: the first indices are inspected", n);
        draw_indices(&random, &a);
        ASSERT_ALL(run(&a, op, first) == 0, "case %d: the next are not", n);
        for (int use = 0; use < 5; use++)
            built += run(&a, op, later);
        ASSERT_ALL(built == 1 && memcmp(first, later, bytes) == 0, "case %d", n);
    }
}
END_TEST

START_TEST(a_bad_new_index_is_named_and_nothing_is_stored)
{
    static access_case a;
    static double before[CELLS], after[CELLS];
    generator random = {1415};

    draw_access_case(&random, 1, &a);
    a.indices.mask = NULL;
    draw_indices(&random, &a);
    run(&a, HPF_SUM, before);
    ASSERT_OK(hpf_fill(a.column, (hpf_range[]){{3, 3, 1}, {LONG, LONG, 1}}, &(int64_t){INT64_MIN}));
    ASSERT_FAILS(hpf_scatter(a.indexed, a.list, &a.indices, HPF_SUM), HPF_ERR_ARG,
                 "element (3, 40)");
    fetch(after, a.indexed);
    ASSERT_ALL(memcmp((const char *)before, (const char *)after, sizeof before) == 0, "the target");
}
END_TEST

TEST_SUITE("changing_indices", new_indices_are_inspected_only_if_they_last,
           a_bad_new_index_is_named_and_nothing_is_stored)
