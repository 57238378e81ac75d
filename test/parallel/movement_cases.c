/* Movements with written-out answers: the examples of the semantics, cases that broke other
 * libraries, what is sent, and what is refused. */
#include "parallel/numbered.h"

enum { MOST_VALUES = 64 };

#define VALUES(...) ((const int32_t[MOST_VALUES]){__VA_ARGS__})
#define RANGES(...) ((const hpf_range[]){__VA_ARGS__})

/* An array of ints with indices from 1, holding `values` in element order. No columns: a vector. */
static hpf_array *array_of(int ranks, hpf_index rows, hpf_index columns, const char *distribution,
                           const int32_t values[])
{
    const hpf_bounds bounds[] = {{1, rows}, {1, columns}};
    hpf_array *array = NULL;

    ASSERT_OK(hpf_array_create(map_on(ranks, columns ? 2 : 1, bounds, distribution), HPF_INT32,
                               &(hpf_array_options){.name = "a"}, &array));
    if (values)
        ASSERT_OK(hpf_split(array, NULL, values, HPF_EVERY_RANK, NULL));
    return array;
}

/* Whether this rank's own elements are those of `expected`, which is in element order. */
static bool holds(const hpf_array *array, const int32_t expected[])
{
    const hpf_map_info map = hpf_map_inquire(hpf_array_map(array));
    bool right = true;

    for (hpf_index n = 0, index[HPF_MAX_DIMS]; n < map.elements; n++) {
        element_index(map.ndims, map.bounds, n, index);
        const int32_t *cell = hpf_array_at(array, index);
        right &= !cell || *cell == expected[n];
    }
    return right;
}

#define ASSERT_HOLDS(array, ...) ASSERT_ALL(holds(array, VALUES(__VA_ARGS__)), "wrong values")

START_TEST(the_source_is_read_before_any_store)
{
    const int32_t *six = VALUES(1, 2, 3, 4, 5, 6);
    hpf_array *a = array_of(job.size, 6, 0, "(BLOCK)", six);

    ASSERT_OK(hpf_assign(a, RANGES({2, 6, 0}), a, RANGES({1, 5, 0})));
    ASSERT_HOLDS(a, 1, 1, 2, 3, 4, 5);
    ASSERT_OK(hpf_split(a, NULL, six, 0, NULL));
    ASSERT_OK(hpf_assign(a, NULL, a, RANGES({INT64_MAX, INT64_MIN, -1})));
    ASSERT_HOLDS(a, 6, 5, 4, 3, 2, 1);
    ASSERT_OK(hpf_split(a, NULL, six, job.size - 1, NULL));
    ASSERT_OK(hpf_assign(a, RANGES({1, 5, 2}), a, RANGES({6, 4, -1})));
    ASSERT_HOLDS(a, 6, 2, 5, 4, 4, 6);
    ASSERT_OK(hpf_accumulate(a, NULL, a, RANGES({2, 2, 0}), HPF_PRODUCT));
    ASSERT_HOLDS(a, 12, 4, 10, 8, 8, 12);

    hpf_array *square =
        array_of(job.size, 3, 3, "(CYCLIC, BLOCK)", VALUES(1, 2, 3, 4, 5, 6, 7, 8, 9));
    ASSERT_OK(hpf_transpose(square, square, NULL));
    ASSERT_HOLDS(square, 1, 4, 7, 2, 5, 8, 3, 6, 9);
}
END_TEST

START_TEST(a_buffer_may_be_the_arrays_own_memory)
{
    hpf_array *a = array_of(1, 4, 0, "(*)", NULL);
    int32_t *own = hpf_array_view(a).data, apart[] = {1, 2, 3, 4};

    for (int round = 0; round < 2; round++) {
        ASSERT_OK(hpf_split(a, RANGES({4, 1, -1}), apart, 0, NULL));
        ASSERT_HOLDS(a, 4, 3, 2, 1);
        ASSERT_OK(hpf_split(a, RANGES({4, 1, -1}), own, 0, NULL));
        ASSERT_HOLDS(a, 1, 2, 3, 4);
    }
}
END_TEST

START_TEST(intrinsics_give_fortrans_answers)
{
    const hpf_array *v = array_of(job.size, 8, 0, "(BLOCK)", VALUES(3, 1, 4, 1, 5, 9, 2, 6));
    hpf_array *r = array_of(job.size, 8, 0, "(CYCLIC(3))", NULL);

    ASSERT_OK(hpf_cshift(r, v, &(hpf_shift){.by = 3}));
    ASSERT_HOLDS(r, 1, 5, 9, 2, 6, 3, 1, 4);
    ASSERT_OK(hpf_eoshift(r, v, &(hpf_shift){.by = -2}, NULL));
    ASSERT_HOLDS(r, 0, 0, 3, 1, 4, 1, 5, 9);
    ASSERT_OK(hpf_cshift(r, v, &(hpf_shift){.by = INT64_MAX}));
    ASSERT_HOLDS(r, 6, 3, 1, 4, 1, 5, 9, 2);
    ASSERT_OK(hpf_eoshift(r, v, &(hpf_shift){.by = INT64_MIN},
                          &(hpf_shift_boundary){.value = &(int32_t){7}}));
    ASSERT_HOLDS(r, 7, 7, 7, 7, 7, 7, 7, 7);

    /* [1 2 3; 4 5 6], with its rows shifted by 1 and -2. */
    const hpf_array *m = array_of(job.size, 2, 3, "(*, BLOCK)", VALUES(1, 4, 2, 5, 3, 6));
    const hpf_array *ends = array_of(job.size, 2, 0, "(CYCLIC)", VALUES(8, 9));
    hpf_array *s = array_of(job.size, 2, 3, "(BLOCK, CYCLIC)", NULL);
    hpf_index by_line[] = {1, -2};
    const hpf_shift rows = {.dim = 1, .by_line = by_line};
    ASSERT_OK(hpf_eoshift(s, m, &rows, &(hpf_shift_boundary){.by_line = ends}));
    ASSERT_HOLDS(s, 2, 9, 3, 9, 8, 4);
    ASSERT_OK(hpf_cshift(s, m, &rows));
    ASSERT_HOLDS(s, 2, 5, 3, 6, 1, 4);
    by_line[1] = 0; /* the cache must look at the table, not at its address */
    ASSERT_OK(hpf_cshift(s, m, &rows));
    ASSERT_HOLDS(s, 2, 4, 3, 5, 1, 6);
    ASSERT_OK(hpf_spread(s, ends, 1));
    ASSERT_HOLDS(s, 8, 9, 8, 9, 8, 9);
}
END_TEST

START_TEST(scalars_go_both_ways)
{
    hpf_array *a = array_of(job.size, 2, 3, "(BLOCK, CYCLIC)", VALUES(1, 2, 3, 4, 5, 6));
    const int root = job.size - 1;
    double element = 0;

    ASSERT_OK(hpf_split(a, RANGES({2, 2, 0}, HPF_ALL), job.rank == root ? &(int32_t){10} : NULL,
                        root, &(hpf_buffer_options){.scalar = true, .op = HPF_SUM}));
    ASSERT_HOLDS(a, 1, 12, 3, 14, 5, 16);
    ASSERT_OK(hpf_join(&element, HPF_EVERY_RANK, a, RANGES({2, 2, 0}, {3, 3, 0}),
                       &(hpf_buffer_options){.type = HPF_DOUBLE}));
    ASSERT_ALL(element == 16, "%g", element);
}
END_TEST

START_TEST(a_rank_with_nothing_takes_part)
{
    const hpf_array *two = array_of(job.size, 2, 0, "(CYCLIC(2))", VALUES(7, 8));
    hpf_array *copies = array_of(job.size, 2, 0, "(*)", NULL), *cube = NULL, *whole = NULL;
    const hpf_bounds bounds[] = {{0, 1}, {0, 1}, {0, 1}};
    const int32_t *eight = VALUES(1, 2, 3, 4, 5, 6, 7, 8);
    hpf_map *aligned = NULL;

    ASSERT_OK(hpf_assign(copies, NULL, two, NULL));
    ASSERT_HOLDS(copies, 7, 8);

    const char *dealt = job.size == 8 ? "(CYCLIC(2), CYCLIC(2), CYCLIC(2)) ONTO (2, 2, 2)"
                                      : "(BLOCK, BLOCK, CYCLIC(2))";
    ASSERT_OK(hpf_map_align(map_on(job.size, 3, bounds, dealt), 3, bounds,
                            "(*, *, k) WITH (*, *, k)", &aligned));
    ASSERT_OK(hpf_array_create(aligned, HPF_INT32, NULL, &cube));
    ASSERT_OK(hpf_array_create(map_on(job.size, 3, bounds, "(*, *, *)"), HPF_INT32, NULL, &whole));
    ASSERT_OK(hpf_split(cube, NULL, eight, 0, NULL));
    ASSERT_OK(hpf_assign(whole, NULL, cube, NULL));
    ASSERT_ALL(holds(whole, eight), "wrong values");
}
END_TEST

START_TEST(values_survive_maps_with_empty_ranks)
{
    const hpf_bounds bounds[] = {{1, 8}, {1, 8}, {1, 1}};
    const hpf_array_options shadowed = {.shadow = {{1, 1}, {1, 1}}};
    const hpf_map *pencils = map_on(job.size, 3, bounds, "(BLOCK, BLOCK, *)");
    hpf_array *a = numbered_array(pencils, &shadowed), *between = NULL;
    int32_t found[MOST_VALUES] = {0};
    bool right = true;

    const char *turned = job.size % 2 ? "(*, BLOCK, BLOCK)" : "(*, BLOCK, BLOCK) ONTO (*, 2)";
    ASSERT_OK(hpf_array_create(map_on(job.size, 3, bounds, turned), HPF_INT32, NULL, &between));
    ASSERT_OK(hpf_reflect(1, &a, NULL));
    ASSERT_OK(hpf_assign(between, NULL, a, NULL));
    set_cells(a, 0);
    ASSERT_OK(hpf_assign(a, NULL, between, NULL));
    ASSERT_OK(hpf_join(found, HPF_EVERY_RANK, a, NULL, NULL));
    for (int n = 0; n < MOST_VALUES; n++)
        right &= found[n] == 100 * (n % 8 + 1) + 10 * (n / 8 + 1) + 1;
    ASSERT_ALL(right, "wrong values");

    const int32_t *numbers = VALUES(11, 21, 31, 41, 12, 22, 32, 42, 13, 23, 33, 43, 14, 24, 34, 44);
    hpf_array *blocks = array_of(job.size, 4, 4, "(BLOCK, BLOCK)", NULL);
    ASSERT_OK(hpf_assign(blocks, NULL, array_of(job.size, 4, 4, "(CYCLIC(2), CYCLIC(2))", numbers),
                         NULL));
    ASSERT_ALL(holds(blocks, numbers), "wrong values");
}
END_TEST

START_TEST(empty_sections_change_nothing)
{
    const hpf_array *a = array_of(job.size, 2, 2, "(BLOCK, BLOCK)", VALUES(1, 2, 3, 4));
    hpf_array *b = array_of(job.size, 2, 2, "(BLOCK, BLOCK)", VALUES(5, 6, 7, 8));

    ASSERT_OK(hpf_assign(b, RANGES({1, 0, 1}, HPF_ALL), a, RANGES({1, 0, 1}, HPF_ALL)));
    ASSERT_OK(hpf_assign(b, RANGES({7, 6, 1}, {8, 9, 1}), a, RANGES({3, 2, 1}, HPF_ALL)));
    ASSERT_OK(hpf_split(b, RANGES({7, 6, 1}, HPF_ALL), NULL, 0, NULL));
    ASSERT_HOLDS(b, 5, 6, 7, 8);
}
END_TEST

START_TEST(like_layouts_and_strides_are_still_copied)
{
    hpf_array *b = array_of(job.size, 2, 2, "(BLOCK, *)", NULL);
    ASSERT_OK(
        hpf_assign(b, NULL, array_of(job.size, 2, 2, "(BLOCK, *)", VALUES(1, 2, 3, 4)), NULL));
    ASSERT_HOLDS(b, 1, 2, 3, 4);

    b = array_of(job.size, 2, 0, "(CYCLIC)", NULL);
    ASSERT_OK(hpf_assign(b, NULL, array_of(job.size, 2, 0, "(BLOCK)", VALUES(1, 2)), NULL));
    ASSERT_HOLDS(b, 1, 2);

    const hpf_array *a = numbered_array(map_on(job.size, 1, &(hpf_bounds){1, 12}, "(BLOCK)"), NULL);
    b = array_of(job.size, 12, 0, "(CYCLIC(2))", NULL);
    ASSERT_OK(hpf_assign(b, RANGES({2, 12, 2}), a, RANGES({11, 1, -2})));
    ASSERT_HOLDS(b, 0, 11, 0, 9, 0, 7, 0, 5, 0, 3, 0, 1);
}
END_TEST

/* Fortran's a(1:20:2, :) of a(20, 3): an inner stride with a dimension above it. */
START_TEST(a_strided_local_array_is_a_source)
{
    hpf_array *b = array_of(job.size, 10, 3, "(BLOCK, *)", NULL), *local = NULL;
    int32_t a[60], expected[30];

    for (int n = 0; n < 60; n++)
        expected[n / 2] = (a[n] = n + 1) - n % 2;
    ASSERT_OK(hpf_array_wrap(map_on(1, 2, (hpf_bounds[]){{1, 10}, {1, 3}}, "(*, *)"), HPF_INT32,
                             NULL, a, (hpf_index[]){2, 20}, &local));
    ASSERT_OK(hpf_assign(b, NULL, local, NULL));
    ASSERT_ALL(holds(b, expected), "wrong values");
    ASSERT_OK(hpf_array_destroy(&local));
}
END_TEST

static int64_t bytes_sent_since(hpf_stats before)
{
    return job_sum(job_stats().bytes_sent - before.bytes_sent);
}

START_TEST(nothing_travels_or_is_built_twice)
{
    hpf_array *a = array_of(job.size, 64, 0, "(BLOCK)", NULL),
              *one = array_of(1, 1, 0, "(*)", NULL);
    hpf_array *b = array_of(job.size, 64, 0, "(CYCLIC)", NULL);
    hpf_array *copies = array_of(job.size, 64, 0, "(*)", NULL);
    int32_t buffers[2][MOST_VALUES] = {{0}};
    hpf_stats before = job_stats();

    ASSERT_OK(hpf_assign(b, NULL, copies, NULL));
    ASSERT_ALL(bytes_sent_since(before) == 0, "a rank read a copy other than its own");
    ASSERT_OK(hpf_assign(b, NULL, one, NULL));
    ASSERT_ALL(bytes_sent_since(before) == 4 * (job.size - 1), "a broadcast element was repeated");

    ASSERT_OK(hpf_assign(a, NULL, b, NULL));
    ASSERT_OK(hpf_join(buffers[0], 0, a, NULL, NULL));
    hpf_array *alike = array_of(job.size, 64, 0, "(CYCLIC(1))", NULL);
    before = job_stats();
    ASSERT_OK(hpf_assign(a, NULL, b, NULL));
    ASSERT_OK(hpf_join(buffers[1], 0, a, NULL, NULL));
    ASSERT_ALL(job_stats().plans_built == before.plans_built, "a plan was built again");
    ASSERT_OK(hpf_assign(a, RANGES({1, 64, 0}), alike, NULL));
    ASSERT_ALL(job_stats().schedules_built == before.schedules_built, "a schedule was built again");
}
END_TEST

enum { SLID = 1 << 20 };

static hpf_status slide(hpf_array *a, hpf_index by)
{
    return hpf_assign(a, RANGES({1, SLID - by, 1}), a, RANGES({1 + by, SLID, 1}));
}

/* Each slide has a buffer as large as the array, which here only one rank feels. */
START_TEST(cached_plans_are_bounded_in_bytes)
{
    enum { SLIDES = (64 << 20) / (SLID * sizeof(int32_t)) + 1 };

    if (job.size != 2)
        return;
    hpf_array *a = array_of(1, SLID, 0, "(*)", NULL);
    for (hpf_index by = 1; by <= SLIDES; by++)
        ASSERT_OK(slide(a, by));
    const int64_t built = job_stats().plans_built;
    ASSERT_OK(slide(a, SLIDES - 1));
    ASSERT_ALL(job_stats().plans_built == built, "a recent plan was dropped");
    for (hpf_index by = 1; by <= SLIDES; by++)
        ASSERT_OK(slide(a, by));
    ASSERT_ALL(job_stats().plans_built > built, "all plans were kept");
}
END_TEST

/* The reverse of a spread, with a sum, adds up the lines. */
START_TEST(a_schedule_runs_backwards)
{
    const hpf_array *m = array_of(job.size, 2, 3, "(BLOCK, CYCLIC)", VALUES(1, 4, 2, 5, 3, 6));
    hpf_array *sums = array_of(job.size, 2, 0, "(BLOCK)", VALUES(100, 200));
    hpf_schedule *spread = NULL, *back = NULL;
    hpf_plan *plan = NULL;

    ASSERT_OK(hpf_schedule_spread(hpf_array_map(m), hpf_array_map(sums), 1, &spread));
    ASSERT_OK(hpf_schedule_reverse(spread, &back));
    ASSERT_OK(hpf_plan_create(job.context, &plan));
    ASSERT_OK(hpf_plan_add(plan, back, sums, m, HPF_SUM));
    ASSERT_OK(hpf_plan_run(plan));
    ASSERT_HOLDS(sums, 106, 215);
}
END_TEST

START_TEST(bad_arguments_leave_the_target_alone)
{
    hpf_array *a = array_of(job.size, 2, 3, "(BLOCK, CYCLIC)", VALUES(1, 2, 3, 4, 5, 6)),
              *flags = NULL;
    const hpf_array *b = array_of(job.size, 3, 2, "(*, BLOCK)", NULL);
    const hpf_array *three = array_of(job.size, 3, 0, "(BLOCK)", NULL);
    const hpf_shift rows = {.dim = 1, .by = 1};
    hpf_schedule *schedule = NULL;
    int32_t buffer[7] = {0};

    ASSERT_OK(hpf_array_create(hpf_array_map(a), HPF_BOOL, NULL, &flags));
    ASSERT_FAILS(
        hpf_assign(a, NULL, b, NULL), HPF_ERR_SHAPE,
        "hpf_assign: the shape (2, 3) of 'a' does not conform with the shape (3, 2) of 'a'");
    ASSERT_FAILS(hpf_assign(a, RANGES({1, 1, 0}, {2, 4, 0}), three, NULL), HPF_ERR_ARG,
                 "index 4 in the 2nd dimension of 'a' is outside its bounds 1:3");
    ASSERT_FAILS(hpf_assign(a, RANGES({1, 1, 0}, HPF_ALL), three, RANGES({INT64_MIN + 1, 3, 1})),
                 HPF_ERR_ARG, "index -9223372036854775807");
    ASSERT_FAILS(hpf_assign(a, NULL, flags, NULL), HPF_ERR_ARG, "HPF_BOOL");
    ASSERT_FAILS(hpf_assign(a, NULL, NULL, NULL), HPF_ERR_ARG, "src is NULL");
    ASSERT_FAILS(hpf_accumulate(a, NULL, a, NULL, HPF_LOGICAL_OR), HPF_ERR_ARG, "HPF_LOGICAL_OR");
    ASSERT_FAILS(hpf_transpose(a, a, NULL), HPF_ERR_SHAPE, "the second reversed");
    ASSERT_FAILS(hpf_transpose(a, three, NULL), HPF_ERR_SHAPE, "keeps the number of dimensions");
    ASSERT_FAILS(hpf_transpose(a, b, (int[]){1, 1}), HPF_ERR_ARG,
                 "the 2nd entry of the order is 1");
    ASSERT_FAILS(hpf_spread(a, three, 1), HPF_ERR_SHAPE, "without its 2nd dimension");
    ASSERT_FAILS(hpf_spread(a, three, 2), HPF_ERR_ARG, "dim is 2");
    ASSERT_FAILS(hpf_cshift(a, b, &rows), HPF_ERR_SHAPE, "a shift keeps the shape");
    ASSERT_FAILS(hpf_cshift(a, a, NULL), HPF_ERR_ARG, "shift is NULL");
    ASSERT_FAILS(hpf_cshift(a, a, &(hpf_shift){.dim = -1}), HPF_ERR_ARG, "dim is -1");
    ASSERT_FAILS(hpf_cshift(a, a, &(hpf_shift){.reserved = {1}}), HPF_ERR_ARG, "reserved");
    ASSERT_FAILS(hpf_eoshift(a, a, &rows, &(hpf_shift_boundary){.by_line = three}), HPF_ERR_SHAPE,
                 "without its 2nd dimension");
    ASSERT_FAILS(hpf_split(a, NULL, job.rank ? buffer : NULL, 0, NULL), HPF_ERR_ARG,
                 "buffer is NULL");
    ASSERT_FAILS(hpf_split(a, NULL, (char *)buffer + 1, 0, NULL), HPF_ERR_ARG, "not aligned");
    ASSERT_FAILS(hpf_split(a, NULL, buffer, job.size, NULL), HPF_ERR_ARG, "the root is");
    ASSERT_FAILS(hpf_join(buffer, 0, a, NULL, &(hpf_buffer_options){.scalar = true}), HPF_ERR_ARG,
                 "a scalar cannot receive");
    ASSERT_FAILS(hpf_schedule_assign(hpf_array_map(a), NULL, hpf_array_map(b), NULL, &schedule),
                 HPF_ERR_SHAPE, "(2, 3) of the target");
    if (getenv("HPFRT_CHECK"))
        ASSERT_FAILS(hpf_assign(a, NULL, job.rank == 1 % job.size ? NULL : a, NULL), HPF_ERR_ARG,
                     "src is NULL");
    if (job.size > 1) {
        ASSERT_FAILS(hpf_split(a, NULL, buffer, job.rank, NULL), HPF_ERR_MISMATCH, "roots");
        ASSERT_FAILS(hpf_cshift(a, a, &(hpf_shift){.by = job.rank}), HPF_ERR_MISMATCH, "disagree");
    }
    ASSERT_HOLDS(a, 1, 2, 3, 4, 5, 6);
}
END_TEST

TEST_SUITE("movement_cases", the_source_is_read_before_any_store,
           a_buffer_may_be_the_arrays_own_memory, intrinsics_give_fortrans_answers,
           scalars_go_both_ways, a_rank_with_nothing_takes_part,
           values_survive_maps_with_empty_ranks, empty_sections_change_nothing,
           like_layouts_and_strides_are_still_copied, a_strided_local_array_is_a_source,
           nothing_travels_or_is_built_twice, cached_plans_are_bounded_in_bytes,
           a_schedule_runs_backwards, bad_arguments_leave_the_target_alone)
