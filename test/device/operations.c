/* HPF's operations on a GPU against the host's, on shapes that take several blocks, pieces and
 * levels. The models' suites have the odd maps, sections and types. */
#include "device/arrays.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    hpf_index rows, columns;
    const char *distribution;
    hpf_order order;
} shape;

/* Padded rows; long lines, few and many; lines that no network holds; and positions that jump. */
static const shape shapes[] = {{512, 75, "(*, BLOCK)", HPF_FIRST_FASTEST},
                               {9001, 3, "(*, BLOCK)", HPF_FIRST_FASTEST},
                               {9, 4999, "(*, BLOCK)", HPF_FIRST_FASTEST},
                               {150, 170, "(CYCLIC(3), *)", HPF_LAST_FASTEST}};

/* The same array in both memories. */
typedef struct {
    hpf_array *in[2];
    hpf_index count;
} twin;

#define FOR_BOTH(m) for (hpf_memory m = HPF_HOST; (m) <= HPF_DEVICE; (m)++)
#define FOR_SHAPES(s) for (const shape *s = shapes; (s) < shapes + COUNT_OF(shapes); (s)++)

static twin twin_of(const shape *s, hpf_type type)
{
    const hpf_map *map = plane(s->rows, s->columns, s->distribution);
    twin made = {.count = s->rows * s->columns};

    FOR_BOTH(m)
    ASSERT_OK(hpf_array_create(map, type, &(hpf_array_options){.memory = m, .order = s->order},
                               &made.in[m]));
    return made;
}

static twin vector_of(hpf_index count, hpf_type type)
{
    return twin_of(&(shape){count, 1, "(BLOCK, *)", HPF_FIRST_FASTEST}, type);
}

typedef double _Complex value_maker(generator *random);

/* Their sums are exact, and there are many ties. */
static double _Complex small_whole(generator *random)
{
    return __builtin_complex((double)draw(random, -100, 100), (double)draw(random, -100, 100));
}

static double _Complex of_any_size(generator *random)
{
    const double re =
        ldexp((double)draw(random, -(1LL << 52), 1LL << 52), (int)draw(random, -99, 0));
    return __builtin_complex(re, re * (double)draw(random, -9, 9) / 7);
}

static double _Complex with_specials(generator *random)
{
    static const double specials[] = {NAN, -NAN, INFINITY, -INFINITY, 0.0, -0.0, 0x1p-1070};
    return draw(random, 0, 9) ? of_any_size(random) : specials[draw(random, 0, 6)];
}

static twin filled(const shape *s, hpf_type type, value_maker *make, uint64_t seed)
{
    const twin made = twin_of(s, type);
    double _Complex *values = calloc((size_t)made.count, sizeof *values);
    generator random = {seed};

    for (hpf_index n = 0; values && n < made.count; n++)
        values[n] = make(&random);
    const hpf_status status = hpf_split(made.in[HPF_HOST], NULL, values, HPF_EVERY_RANK,
                                        &(hpf_buffer_options){.type = HPF_DOUBLE_COMPLEX});
    free(values);
    ASSERT_OK(status);
    ASSERT_OK(hpf_assign(made.in[HPF_DEVICE], NULL, made.in[HPF_HOST], NULL));
    return made;
}

/* The value changes about once in `run` elements. */
static twin truths(const shape *s, int run, uint64_t seed)
{
    const twin made = twin_of(s, HPF_BOOL);
    bool *values = calloc((size_t)made.count, sizeof *values);
    generator random = {seed};

    for (hpf_index n = 1; values && n < made.count; n++)
        values[n] = values[n - 1] != (draw(&random, 1, run) == 1);
    hpf_status status = HPF_SUCCESS;
    for (int m = 0; m < 2 && status == HPF_SUCCESS; m++)
        status = hpf_split(made.in[m], NULL, values, HPF_EVERY_RANK, NULL);
    free(values);
    ASSERT_OK(status);
    return made;
}

static void assert_twins(twin result)
{
    ASSERT_ALL(stats_now().arrays_staged == 0, "an array went through the host");
    assert_same(result.in[HPF_HOST], result.in[HPF_DEVICE], result.count);
}

/* Reduce to a scalar and along each dimension. */
static void compare_reductions(const shape *s, hpf_reduction how, twin source, twin mask, twin dot)
{
    struct {
        double _Complex value;
        hpf_index location[2];
    } found[2] = {0};
    hpf_reduction in[2] = {how, how};

    FOR_BOTH(m)
    {
        in[m].array = source.in[m];
        in[m].mask = mask.in[m];
        in[m].dot = dot.in[m];
        hpf_reduction whole = in[m];
        whole.result = how.sought ? NULL : &found[m].value;
        whole.location = how.locate ? found[m].location : NULL;
        ASSERT_OK(hpf_reduce(1, &whole));
    }
    ASSERT_ALL(memcmp((const char *)found, (const char *)&found[1], sizeof *found) == 0,
               "operation %d of %d rows differs", (int)how.op, (int)s->rows);
    for (int dim = 0; dim < 2; dim++) {
        const twin result = vector_of(dim ? s->rows : s->columns,
                                      how.locate ? HPF_INT32 : hpf_array_type(source.in[HPF_HOST]));
        FOR_BOTH(m) ASSERT_OK(hpf_reduce_dim(result.in[m], NULL, &in[m], dim));
        assert_twins(result);
    }
}

START_TEST(reductions_and_locations_equal_the_hosts)
{
    const twin none = {0};

    FOR_SHAPES(s)
    {
        const twin whole = filled(s, HPF_DOUBLE, small_whole, 1), mask = truths(s, 2, 2);
        const twin odd = filled(s, HPF_FLOAT, with_specials, 3);
        compare_reductions(s, (hpf_reduction){.op = HPF_SUM}, whole, none, none);
        compare_reductions(s, (hpf_reduction){.op = HPF_BIT_XOR},
                           filled(s, HPF_INT16, small_whole, 4), mask, none);
        compare_reductions(s, (hpf_reduction){.op = HPF_MAX, .locate = HPF_LOCATE_FIRST}, whole,
                           none, none);
        compare_reductions(s, (hpf_reduction){.op = HPF_MIN, .locate = HPF_LOCATE_LAST}, odd, mask,
                           none);
        compare_reductions(s, (hpf_reduction){.sought = &(float){0}, .locate = HPF_LOCATE_LAST},
                           odd, none, none);
    }
}
END_TEST

START_TEST(reproducible_sums_have_the_hosts_bits)
{
    const hpf_reduction sum = {.op = HPF_SUM, .reproducible = true};
    const twin none = {0};

    FOR_SHAPES(s)
    {
        const hpf_type type = s->rows > s->columns ? HPF_DOUBLE_COMPLEX : HPF_FLOAT_COMPLEX;
        compare_reductions(s, sum, filled(s, HPF_DOUBLE, of_any_size, 5), none, none);
        compare_reductions(s, sum, filled(s, HPF_DOUBLE, with_specials, 6), none, none);
        compare_reductions(s, sum, filled(s, HPF_FLOAT, of_any_size, 7), truths(s, 2, 8), none);
        compare_reductions(s, sum, filled(s, type, of_any_size, 9), none,
                           filled(s, type, of_any_size, 10));
    }
}
END_TEST

START_TEST(scans_equal_the_hosts)
{
    FOR_SHAPES(s)
    {
        const twin source = filled(s, HPF_DOUBLE, small_whole, 11), result = twin_of(s, HPF_DOUBLE);
        const twin mask = truths(s, 3, 12), segment = truths(s, 700, 13);
        for (int dim = HPF_NO_DIM; dim < 2; dim++)
            for (int kind = 0; kind < 3; kind++) {
                FOR_BOTH(m)
                {
                    const hpf_scan_options options[] = {
                        {.suffix = dim == 1},
                        {.mask = mask.in[m], .segment = segment.in[m], .exclusive = true},
                        {.segment = segment.in[m], .suffix = true}};
                    ASSERT_OK(hpf_scan(result.in[m], NULL, source.in[m], NULL, dim,
                                       (hpf_op[]){HPF_SUM, HPF_MAX, HPF_COPY}[kind],
                                       &options[kind]));
                }
                assert_twins(result);
            }
    }
}
END_TEST

START_TEST(sorts_and_grades_equal_the_hosts)
{
    FOR_SHAPES(s)
    {
        const hpf_sort_options options = {.descending = s->rows % 2};
        const twin sources[] = {filled(s, HPF_DOUBLE, with_specials, 14),
                                filled(s, HPF_INT16, small_whole, 15)};
        const twin columns =
            twin_of(&(shape){2, s->rows * s->columns, "(*, BLOCK)", HPF_FIRST_FASTEST}, HPF_INT32);
        for (int dim = HPF_NO_DIM; dim < 2; dim++) {
            const twin *source = &sources[(dim + s->columns) & 1];
            const twin sorted = twin_of(s, hpf_array_type(source->in[HPF_HOST]));
            const twin grades = dim == HPF_NO_DIM ? columns : twin_of(s, HPF_INT64);
            FOR_BOTH(m)
            {
                ASSERT_OK(hpf_sort(sorted.in[m], NULL, source->in[m], NULL, dim, &options));
                ASSERT_OK(hpf_grade(grades.in[m], NULL, source->in[m], NULL, dim, &options));
            }
            assert_twins(sorted);
            assert_twins(grades);
        }
    }
}
END_TEST

START_TEST(packing_and_reshaping_equal_the_hosts)
{
    FOR_SHAPES(s)
    {
        const twin source = filled(s, HPF_DOUBLE, of_any_size, 16), mask = truths(s, 4, 17);
        const twin packed = vector_of(source.count, HPF_DOUBLE), unpacked = twin_of(s, HPF_FLOAT);
        const twin longer = twin_of(
            &(shape){s->columns + 1, 2 * s->rows, "(BLOCK, *)", HPF_FIRST_FASTEST}, HPF_DOUBLE);
        hpf_index count[2];
        FOR_BOTH(m)
        {
            const hpf_reshape_options options = {.pad = packed.in[m],
                                                 .pad_section = (hpf_range[]){{1, 7, 1}, HPF_ALL}};
            ASSERT_OK(
                hpf_pack(packed.in[m], NULL, source.in[m], NULL, mask.in[m], NULL, &count[m]));
            ASSERT_OK(hpf_unpack(unpacked.in[m], NULL, packed.in[m], NULL, mask.in[m], NULL));
            ASSERT_OK(hpf_reshape(longer.in[m], NULL, source.in[m], NULL, &options));
        }
        ASSERT_ALL(count[0] == count[1] && count[0] > 0, "%d are packed", (int)count[1]);
        assert_twins(packed);
        assert_twins(unpacked);
        assert_twins(longer);
    }
}
END_TEST

/* It travels in several parts. */
START_TEST(a_long_interval_moves_between_ranks)
{
    const hpf_index count = job.size == 2 ? 1200000 : 1000;
    const twin source = filled(&(shape){count, 1, "(*, BLOCK)", HPF_FIRST_FASTEST},
                               HPF_DOUBLE_COMPLEX, small_whole, 18);
    const twin target = vector_of(count, HPF_DOUBLE_COMPLEX);

    FOR_BOTH(m) ASSERT_OK(hpf_reshape(target.in[m], NULL, source.in[m], NULL, NULL));
    assert_twins(target);
}
END_TEST

START_TEST(products_equal_the_hosts)
{
    static const hpf_type types[] = {HPF_DOUBLE, HPF_FLOAT_COMPLEX, HPF_INT32, HPF_FLOAT};
    static const char *const distributions[] = {"(*, BLOCK)", "(BLOCK, *)", "(CYCLIC(4), *)"};

    for (int t = 0; t < COUNT_OF(types); t++) {
        const char *distribution = distributions[t % COUNT_OF(distributions)];
        const hpf_order order = t % 2 ? HPF_LAST_FASTEST : HPF_FIRST_FASTEST;
        const twin a = filled(&(shape){70, 90, distribution, order}, types[t], small_whole, 19);
        const twin b = filled(&(shape){90, 50, distribution, 0}, types[t], small_whole, 20);
        const twin c = twin_of(&(shape){70, 50, distribution, t / 2 ? order : 0}, types[t]);
        const twin y = vector_of(70, types[t]);
        FOR_BOTH(m)
        {
            ASSERT_OK(hpf_matmul(c.in[m], NULL, a.in[m], NULL, b.in[m], NULL));
            ASSERT_OK(hpf_matmul(y.in[m], NULL, a.in[m], NULL, b.in[m],
                                 (hpf_range[]){HPF_ALL, {3, 3, 1}}));
        }
        assert_twins(c);
        assert_twins(y);
    }
}
END_TEST

START_TEST(only_totals_leave_the_gpu)
{
    const twin source = filled(shapes, HPF_DOUBLE, small_whole, 21);
    hpf_array *in = source.in[HPF_DEVICE], *out = twin_of(shapes, HPF_DOUBLE).in[HPF_DEVICE];
    const hpf_stats before = stats_now();

    ASSERT_OK(hpf_scan(out, NULL, in, NULL, HPF_NO_DIM, HPF_SUM, NULL));
    ASSERT_OK(hpf_sort(out, NULL, out, NULL, 0, NULL));
    const hpf_stats after = stats_now();
    const int64_t moved = after.bytes_from_device - before.bytes_from_device;
    ASSERT_ALL(moved == (job.size > 1 ? (int64_t)sizeof(double) : 0), "%d bytes", (int)moved);
}
END_TEST

START_TEST(a_wide_logical_is_true_unless_it_is_zero)
{
    const twin wide = vector_of(5, HPF_LOGICAL);
    hpf_index count = 0;

    ASSERT_OK(hpf_split(wide.in[HPF_DEVICE], NULL, (int32_t[]){0, 256, -1, 0, 1}, 0, NULL));
    ASSERT_OK(hpf_reduce(
        1, &(hpf_reduction){.result = &count, .array = wide.in[HPF_DEVICE], .op = HPF_SUM}));
    ASSERT_ALL(count == 3, "%d are true", (int)count);
}
END_TEST

TEST_SUITE("device_operations", reductions_and_locations_equal_the_hosts,
           reproducible_sums_have_the_hosts_bits, scans_equal_the_hosts,
           sorts_and_grades_equal_the_hosts, packing_and_reshaping_equal_the_hosts,
           a_long_interval_moves_between_ranks, products_equal_the_hosts, only_totals_leave_the_gpu,
           a_wide_logical_is_true_unless_it_is_zero)
