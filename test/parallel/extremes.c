/* Maxima, minima, masks and grades where the values are NaNs, infinities and signed zeros. */
#include "parallel/numbered.h"

#include <fenv.h>
#include <float.h>
#include <math.h>

enum { ROWS = 40, COLUMNS = 36, CELLS = ROWS * COLUMNS };

static const char *const distributions[] = {"(BLOCK, *)", "(*, BLOCK)", "(CYCLIC(3), BLOCK)"};

static hpf_array *matrix_of(const hpf_map *map, hpf_type type, const void *values)
{
    const hpf_buffer_options given = {.type = type == HPF_BOOL ? HPF_BOOL : HPF_DOUBLE};
    hpf_array *array = NULL;

    ASSERT_OK(hpf_array_create(map, type, NULL, &array));
    if (values)
        ASSERT_OK(hpf_split(array, NULL, values, HPF_EVERY_RANK, &given));
    return array;
}

static void join(double found[], const hpf_array *array)
{
    ASSERT_OK(
        hpf_join(found, HPF_EVERY_RANK, array, NULL, &(hpf_buffer_options){.type = HPF_DOUBLE}));
}

static bool same(double a, double b)
{
    return a == b || (isnan(a) && isnan(b));
}

/* Fortran's MAXVAL and MINVAL, one element at a time. */
typedef struct {
    hpf_op op;
    bool any;
    double best;
} extreme;

static void take(extreme *so_far, double x)
{
    const double other = so_far->op == HPF_MAX ? fmax(so_far->best, x) : fmin(so_far->best, x);

    so_far->best = so_far->any ? other : x;
    so_far->any = true;
}

static double value_of(const extreme *so_far)
{
    return so_far->any ? so_far->best : so_far->op == HPF_MAX ? -INFINITY : INFINITY;
}

typedef struct {
    hpf_op op;
    hpf_type type;
    double value[CELLS];
    bool chosen[CELLS];
    hpf_map *map;
    hpf_array *array, *mask;
} field;

/* So few are numbers, or chosen, that lines of every sort occur. */
static void draw_field(generator *random, int n, field *f)
{
    static const double rare[] = {INFINITY, -INFINITY, 1, -2};

    f->op = n % 2 ? HPF_MAX : HPF_MIN;
    f->type = draw(random, 0, 1) ? HPF_FLOAT : HPF_DOUBLE;
    for (int k = 0; k < CELLS; k++) {
        f->value[k] = n < 4 || draw(random, 0, 15) ? NAN : rare[draw(random, 0, 3)];
        f->chosen[k] = n / 2 % 2 || !draw(random, 0, 20);
    }
    f->map = map_on(job.size, 2, (hpf_bounds[]){{1, ROWS}, {1, COLUMNS}}, distributions[n % 3]);
    f->array = matrix_of(f->map, f->type, f->value);
    f->mask = n / 2 % 2 ? NULL : matrix_of(f->map, HPF_BOOL, f->chosen);
}

static void check_whole(const field *f)
{
    extreme all = {f->op, false, 0};
    float narrow = 0;
    double wide = 0;
    void *result = f->type == HPF_FLOAT ? (void *)&narrow : &wide;

    for (int k = 0; k < CELLS; k++)
        if (f->chosen[k])
            take(&all, f->value[k]);
    ASSERT_OK(hpf_reduce(
        1, &(hpf_reduction){.result = result, .array = f->array, .op = f->op, .mask = f->mask}));
    ASSERT_ALL(same(wide + narrow, value_of(&all)), "found %g", wide + narrow);
}

static void check_lines(const field *f, int dim, bool exclusive)
{
    const int lines = dim ? ROWS : COLUMNS, length = CELLS / lines;
    hpf_array *totals =
        matrix_of(map_on(job.size, 1, &(hpf_bounds){1, lines}, "(BLOCK)"), f->type, NULL);
    hpf_array *prefixes = matrix_of(f->map, f->type, NULL);
    double total[ROWS], prefix[CELLS];
    bool right = true;

    ASSERT_OK(hpf_reduce_dim(
        totals, NULL, &(hpf_reduction){.array = f->array, .op = f->op, .mask = f->mask}, dim));
    ASSERT_OK(hpf_scan(prefixes, NULL, f->array, NULL, dim, f->op,
                       &(hpf_scan_options){.mask = f->mask, .exclusive = exclusive}));
    join(total, totals);
    join(prefix, prefixes);
    for (int line = 0; line < lines; line++) {
        extreme so_far = {f->op, false, 0};
        for (int k = 0; k < length; k++) {
            const int at = dim ? line + k * ROWS : k + line * ROWS;
            const double before = value_of(&so_far);
            if (f->chosen[at])
                take(&so_far, f->value[at]);
            right &= same(prefix[at], exclusive ? before : value_of(&so_far));
        }
        right &= same(total[line], value_of(&so_far));
    }
    ASSERT_ALL(right, "along dimension %d", dim);
}

START_TEST(nothing_but_nans_gives_a_nan)
{
    static field f;
    generator random = {1205};
    double scalars[] = {NAN, job.rank == job.size - 1 ? -INFINITY : NAN};

    for (int n = 0; n < (job.size > 3 ? 6 : 12); n++) {
        draw_field(&random, n, &f);
        check_whole(&f);
        check_lines(&f, 0, draw(&random, 0, 1));
        check_lines(&f, 1, draw(&random, 0, 1));
    }
    ASSERT_OK(hpf_reduce_scalars(
        job.context, 1,
        &(hpf_scalars){.data = scalars, .count = 2, .type = HPF_DOUBLE, .op = HPF_MAX}));
    ASSERT_ALL(isnan(scalars[0]) && scalars[1] == -INFINITY, "%g %g", scalars[0], scalars[1]);
}
END_TEST

/* A program that traps these flags would stop where one is raised. */
START_TEST(masked_elements_raise_no_flag)
{
    static double values[CELLS];
    static bool wet[CELLS];
    hpf_map *map = map_on(job.size, 2, (hpf_bounds[]){{1, ROWS}, {1, COLUMNS}}, "(*, BLOCK)");
    hpf_map *line = map_on(job.size, 1, &(hpf_bounds){1, ROWS}, "(BLOCK)");
    double dot[2] = {0}, top = 0;

    for (int k = 0; k < CELLS; k++) {
        wet[k] = k % 3 == 1 && k / ROWS > 20;
        values[k] = wet[k] ? 2 : (const double[]){DBL_MAX, NAN, INFINITY}[k / 3 % 3];
    }
    hpf_array *a = matrix_of(map, HPF_DOUBLE, values), *mask = matrix_of(map, HPF_BOOL, wet);
    hpf_array *rows = matrix_of(line, HPF_DOUBLE, NULL), *out = matrix_of(map, HPF_DOUBLE, NULL);
    hpf_array *packed = matrix_of(map, HPF_FLOAT, NULL);
    const hpf_reduction asked[] = {
        {.array = a, .dot = a, .mask = mask, .op = HPF_SUM},
        {.array = a, .dot = a, .mask = mask, .op = HPF_SUM, .reproducible = true},
        {.array = a, .mask = mask, .op = HPF_SUM},
        {.array = a, .mask = mask, .op = HPF_MAX},
        {.array = a, .mask = mask, .op = HPF_MIN, .locate = HPF_LOCATE_FIRST}};
    hpf_array *places = matrix_of(line, HPF_INT32, NULL);

    feclearexcept(FE_ALL_EXCEPT);
    for (int n = 0; n < 5; n++) {
        hpf_reduction whole = asked[n];
        whole.result = n < 2 ? &dot[n] : &top;
        whole.location = whole.locate ? (hpf_index[2]){0} : NULL;
        ASSERT_OK(hpf_reduce(1, &whole));
        ASSERT_OK(hpf_reduce_dim(whole.locate ? places : rows, NULL, &asked[n], 1));
        ASSERT_OK(hpf_scan(out, NULL, a, NULL, n % 2, n < 2 ? HPF_SUM : HPF_MAX,
                           &(hpf_scan_options){.mask = mask}));
        ASSERT_ALL(!fetestexcept(FE_OVERFLOW | FE_INVALID), "reduction %d", n);
    }
    ASSERT_OK(hpf_pack(packed, NULL, a, NULL, mask, NULL, NULL));
    ASSERT_ALL(!fetestexcept(FE_OVERFLOW | FE_INVALID), "a PACK that converts");
    ASSERT_ALL(dot[0] == 800 && dot[1] == 800 && top == 2, "%g %g %g", dot[0], dot[1], top);
}
END_TEST

START_TEST(grades_keep_the_two_zeros_in_element_order)
{
    const double keys[] = {0.0, -0.0, 1, -0.0, 0.0, -1};
    const double expected[][6] = {{6, 1, 2, 4, 5, 3}, {3, 1, 2, 4, 5, 6}};
    hpf_map *map = map_on(job.size, 1, &(hpf_bounds){1, 6}, "(BLOCK)");
    hpf_array *grade = matrix_of(map, HPF_INT32, NULL);
    double found[6];

    for (int n = 0; n < 4; n++) {
        bool right = true;
        ASSERT_OK(hpf_grade(grade, NULL, matrix_of(map, n / 2 ? HPF_FLOAT : HPF_DOUBLE, keys), NULL,
                            0, &(hpf_sort_options){.descending = n % 2}));
        join(found, grade);
        for (int k = 0; k < 6; k++)
            right &= found[k] == expected[n % 2][k];
        ASSERT_ALL(right, "case %d", n);
    }
}
END_TEST

TEST_SUITE("extremes", nothing_but_nans_gives_a_nan, masked_elements_raise_no_flag,
           grades_keep_the_two_zeros_in_element_order)
