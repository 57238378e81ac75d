/* What the direct solvers refuse, on all ranks, and the awkward arrays that they must not. */
#include "solve/field.h"

#include <math.h>
#include <stdlib.h>

static shape square(void)
{
    return shape_of(2, (hpf_index[]){12, 16}, 1);
}

static hpf_array *sheet(hpf_type type)
{
    const shape s = square();

    return field_on(&s, type, "(*, BLOCK)");
}

static hpf_line_system constant_system(double below, double centre, double above, bool cyclic)
{
    return (hpf_line_system){
        .dim = 1,
        .band = {{.constant = below}, {.constant = centre}, {.constant = above}},
        .cyclic = cyclic};
}

START_TEST(values_that_are_not_finite_are_errors)
{
    const hpf_line_system system = constant_system(0, 3, 0, false);
    const shape s = square();
    generator random = {1};
    double complex *before = random_values(&random, &s, HPF_DOUBLE);
    hpf_array *f = sheet(HPF_DOUBLE), *u = sheet(HPF_DOUBLE), *spectrum = NULL;
    hpf_fft *fft = NULL;
    hpf_lines *lines = NULL;
    hpf_poisson *poisson = NULL;

    ASSERT_OK(
        hpf_fft_create(f, &(hpf_fft_options){.kind = {HPF_NO_TRANSFORM}, .estimate = true}, &fft));
    ASSERT_OK(hpf_fft_create_spectrum(fft, NULL, &spectrum));
    ASSERT_OK(hpf_lines_create(f, &system, &lines));
    ASSERT_OK(hpf_poisson_create(f, &(hpf_poisson_options){.estimate = true}, &poisson));
    for (int number = 0; number < 8; number++) {
        const hpf_index at[] = {draw(&random, 1, 12), draw(&random, 1, 16)};
        set_values(u, before);
        ASSERT_OK(hpf_put(f, at, &(double){number % 2 ? NAN : INFINITY}));
        ASSERT_FAILS(hpf_poisson_solve(poisson, u, f, NULL), HPF_ERR_NUMERIC,
                     "f has a value that is not finite");
        ASSERT_ALL(relative_error(u, before, 1) == 0, "u stays");
        ASSERT_FAILS(hpf_lines_solve(lines, u, f), HPF_ERR_NUMERIC, "hpf_lines_solve: ");
        ASSERT_FAILS(hpf_fft_forward(fft, spectrum, f), HPF_ERR_NUMERIC, "not finite");
        ASSERT_FAILS(hpf_fft_backward(fft, u, spectrum, NULL), HPF_ERR_NUMERIC, "not finite");
        ASSERT_OK(hpf_put(f, at, &(double){1}));
        ASSERT_OK(hpf_poisson_solve(poisson, u, f, NULL));
        ASSERT_OK(hpf_lines_solve(lines, u, f));
        ASSERT_OK(hpf_fft_forward(fft, spectrum, f));
    }
    free(before);
}

static hpf_status factor(const hpf_array *like, hpf_line_system system)
{
    hpf_lines *lines = NULL;

    return hpf_lines_create(like, &system, &lines);
}

START_TEST(bad_pivots_are_errors)
{
    hpf_array *x = sheet(HPF_DOUBLE), *diagonal = sheet(HPF_DOUBLE);
    hpf_line_system one_line = constant_system(0, 0, 0, false);
    hpf_poisson *poisson = NULL;

    ASSERT_FAILS(factor(x, constant_system(1, 0, 1, false)), HPF_ERR_NUMERIC, "a pivot is zero");
    ASSERT_FAILS(factor(x, constant_system(1, 1e-12, 1, false)), HPF_ERR_NUMERIC, "rows exchanged");
    ASSERT_FAILS(factor(x, constant_system(0.3, -1, 0.7, true)), HPF_ERR_NUMERIC, "singular");
    ASSERT_FAILS(factor(x, constant_system(1, NAN, 1, true)), HPF_ERR_NUMERIC, "not finite");
    one_line.band[1].by_element = diagonal;
    ASSERT_OK(hpf_fill(diagonal, NULL, &(double){1}));
    ASSERT_OK(factor(x, one_line));
    ASSERT_OK(hpf_put(diagonal, (hpf_index[]){7, 16}, &(double){0}));
    ASSERT_FAILS(factor(x, one_line), HPF_ERR_NUMERIC, "a pivot is zero");
    /* The eigenvalue of a wave of 6 points along the first axis. */
    ASSERT_FAILS(
        hpf_poisson_create(x, &(hpf_poisson_options){.shift = -1, .estimate = true}, &poisson),
        HPF_ERR_NUMERIC, "pivot");
    ASSERT_ALL(!poisson, "no handle is left");
}

static hpf_status plan_poisson(const hpf_array *like, hpf_grid_axis first, hpf_grid_axis second)
{
    hpf_poisson *poisson = NULL;

    return hpf_poisson_create(
        like, &(hpf_poisson_options){.axis = {first, second}, .estimate = true}, &poisson);
}

START_TEST(bad_problems_are_refused)
{
    const double nodes[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 16};
    const hpf_grid_axis plain = {0}, stretched = {.nodes = nodes};
    const shape thin = shape_of(2, (hpf_index[]){1, 4}, 0),
                empty = shape_of(2, (hpf_index[]){0, 4}, 0);
    hpf_array *x = sheet(HPF_DOUBLE), *row = field_on(&thin, HPF_FLOAT, "(*, BLOCK)");
    hpf_line_system system = constant_system(1, 4, 1, false);
    hpf_fft *fft = NULL;

    ASSERT_FAILS(plan_poisson(x, stretched, stretched), HPF_ERR_ARG, "only one may be");
    ASSERT_FAILS(plan_poisson(x, plain, (hpf_grid_axis){.nodes = nodes + 1}), HPF_ERR_ARG,
                 "do not ascend");
    ASSERT_FAILS(plan_poisson(x, plain, (hpf_grid_axis){.upper = HPF_NEUMANN}), HPF_ERR_ARG,
                 "at one end only");
    ASSERT_FAILS(plan_poisson(x, (hpf_grid_axis){.spacing = -1}, plain), HPF_ERR_ARG,
                 "1st axis has a spacing");
    ASSERT_FAILS(plan_poisson(row,
                              (hpf_grid_axis){.lower = HPF_NEUMANN,
                                              .upper = HPF_NEUMANN,
                                              .centring = HPF_NODE_CENTRED},
                              plain),
                 HPF_ERR_SHAPE, "on one node");
    ASSERT_FAILS(plan_poisson(sheet(HPF_FLOAT_COMPLEX), plain, plain), HPF_ERR_ARG, "must be real");
    ASSERT_FAILS(plan_poisson(field_on(&empty, HPF_FLOAT, "(*, BLOCK)"), plain, plain),
                 HPF_ERR_SHAPE, "no elements");
    ASSERT_FAILS(hpf_fft_create(sheet(HPF_INT32), NULL, &fft), HPF_ERR_ARG,
                 "neither real nor complex");
    ASSERT_FAILS(hpf_fft_create(row, &(hpf_fft_options){.kind = {HPF_COSINE_1}}, &fft),
                 HPF_ERR_SHAPE, "two points");
    ASSERT_FAILS(hpf_fft_create(x, &(hpf_fft_options){.kind = {(hpf_fft_kind)99}}, &fft),
                 HPF_ERR_ARG, "unknown kind");
    ASSERT_FAILS(hpf_fft_create(x, &(hpf_fft_options){.reserved = {1}}, &fft), HPF_ERR_ARG,
                 "reserved");
    ASSERT_FAILS(factor(x, (hpf_line_system){.dim = 2}), HPF_ERR_ARG, "no dimension 2");
    ASSERT_FAILS(factor(x, (hpf_line_system){.bands = 4}), HPF_ERR_ARG, "3 or 5 bands");
    ASSERT_FAILS(factor(x, (hpf_line_system){.band[3].constant = 1}), HPF_ERR_ARG,
                 "the system has 3");
    ASSERT_FAILS(factor(x, (hpf_line_system){.band[1].by_element = row}), HPF_ERR_SHAPE,
                 "is 0:0, not 1:12");
    system.band[0].by_row = nodes;
    ASSERT_FAILS(factor(x, system), HPF_ERR_ARG, "several ways");
    if (job.size > 1)
        ASSERT_FAILS(factor(x, constant_system(1, 4 + job.rank, 1, false)), HPF_ERR_MISMATCH,
                     "arguments");
}

START_TEST(other_arrays_than_were_planned_are_refused)
{
    hpf_array *x = sheet(HPF_DOUBLE), *spectrum = NULL;
    hpf_fft *fft = NULL;
    double wavenumbers[16];

    ASSERT_OK(hpf_fft_create(x, &(hpf_fft_options){.estimate = true}, &fft));
    ASSERT_OK(hpf_fft_create_spectrum(fft, NULL, &spectrum));
    ASSERT_FAILS(hpf_fft_forward(fft, sheet(HPF_DOUBLE_COMPLEX), x), HPF_ERR_SHAPE,
                 "is 1:12, not 1:7");
    ASSERT_FAILS(hpf_fft_forward(fft, spectrum, sheet(HPF_FLOAT)), HPF_ERR_ARG,
                 "real in double precision");
    ASSERT_FAILS(hpf_fft_backward(fft, x, NULL, NULL), HPF_ERR_ARG, "the spectrum is NULL");
    ASSERT_FAILS(hpf_fft_wavenumbers(fft, 2, 1, wavenumbers), HPF_ERR_ARG, "no dimension 2");
    ASSERT_FAILS(hpf_fft_wavenumbers(fft, 1, 0, wavenumbers), HPF_ERR_ARG, "must be positive");
}

/* The plan outlives the array that it was made for, and that array's distribution. */
START_TEST(a_plan_survives_a_redistribution)
{
    const shape s = square();
    const hpf_line_system system = constant_system(0, 2, 0, false);
    hpf_array *x = sheet(HPF_DOUBLE), *dealt = field_on(&s, HPF_DOUBLE, "(CYCLIC, *)");
    hpf_lines *lines = NULL;
    double value = 0;

    ASSERT_OK(hpf_lines_create(x, &system, &lines));
    ASSERT_OK(hpf_fill(dealt, NULL, &(double){8}));
    ASSERT_OK(hpf_lines_solve(lines, dealt, dealt));
    ASSERT_OK(hpf_redistribute(hpf_array_map(dealt), hpf_array_map(x), NULL));
    ASSERT_OK(hpf_lines_solve(lines, x, dealt));
    ASSERT_OK(hpf_get(x, (hpf_index[]){12, 16}, &value));
    ASSERT_ALL(value == 2, "found %g", value);
}

/* Rows `first` to `first + 11` of a sheet with a row more, numbered from 1. */
static hpf_array *rows_from(hpf_array *parent, hpf_index first)
{
    hpf_array *view = NULL;

    ASSERT_OK(hpf_array_section(parent, (hpf_range[]){{first, first + 11, 1}, HPF_ALL},
                                &(hpf_section_options){.lower = (hpf_index[]){1, 1}}, &view));
    return view;
}

START_TEST(a_target_may_overlap_its_source)
{
    const shape s = square(), taller = shape_of(2, (hpf_index[]){13, 16}, 1);
    const hpf_type type = HPF_DOUBLE_COMPLEX;
    hpf_array *parent = field_on(&taller, type, "(*, BLOCK)"), *apart = sheet(type);
    hpf_array *source = rows_from(parent, 1), *target = rows_from(parent, 2);
    double complex *before = random_values(&(generator){2}, &s, type);
    hpf_line_system system = constant_system(1, 4, 2, false);
    hpf_lines *lines = NULL;
    hpf_fft *fft = NULL;

    ASSERT_OK(hpf_lines_create(source, &system, &lines));
    ASSERT_OK(hpf_fft_create(
        source, &(hpf_fft_options){.kind = {HPF_FOURIER, HPF_NO_TRANSFORM}, .estimate = true},
        &fft));
    for (int call = 0; call < 3; call++) {
        set_values(source, before);
        for (int overlaps = 0; overlaps < 2; overlaps++) {
            hpf_array *to = overlaps ? target : apart;
            ASSERT_OK(call == 0   ? hpf_lines_solve(lines, to, source)
                      : call == 1 ? hpf_fft_forward(fft, to, source)
                                  : hpf_fft_backward(fft, to, source, &(hpf_fft_filter){0}));
        }
        double complex *expected = values_of(apart);
        const double error = relative_error(target, expected, 0);
        free(expected);
        ASSERT_ALL(error < tolerance(type, 10), "call %d is off by %g", call, error);
    }
    free(before);
}

TEST_SUITE("direct_refusals", values_that_are_not_finite_are_errors, bad_pivots_are_errors,
           bad_problems_are_refused, other_arrays_than_were_planned_are_refused,
           a_plan_survives_a_redistribution, a_target_may_overlap_its_source)
