/* Multigrid against a serial model of its operator, and against that operator's eigenvectors. */
#include "solve/diffusion.h"
#include "support/random_map.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static diffusion model;
static double u[DIFFUSION_MOST_POINTS], f[DIFFUSION_MOST_POINTS], beta[DIFFUSION_MOST_POINTS];

static const hpf_grid_axis WALLS = {.lower = HPF_DIRICHLET, .upper = HPF_DIRICHLET};
static const hpf_grid_axis INSULATED = {.lower = HPF_NEUMANN, .upper = HPF_NEUMANN};
static const hpf_condition ENDS[][2] = {{HPF_WRAPPED, HPF_WRAPPED},
                                        {HPF_NEUMANN, HPF_NEUMANN},
                                        {HPF_DIRICHLET, HPF_DIRICHLET},
                                        {HPF_DIRICHLET, HPF_NEUMANN},
                                        {HPF_NEUMANN, HPF_DIRICHLET}};

typedef struct {
    hpf_array *u, *f;
    hpf_multigrid *multigrid;
    hpf_iteration_result result;
} solver;

static hpf_array *array_of_model(const double values[])
{
    return filled_array(map_of_extents(model.ndims, model.extent, NULL), HPF_DOUBLE,
                        (hpf_array_options){0}, values);
}

static hpf_multigrid_options options_of_model(hpf_coefficients coefficients, hpf_index least_points)
{
    return (hpf_multigrid_options){.axis = {model.axis[0], model.axis[1], model.axis[2]},
                                   .coefficients = coefficients,
                                   .least_points = least_points};
}

/* For the model, with a rough source. */
static solver plan(hpf_coefficients coefficients)
{
    const hpf_multigrid_options options = options_of_model(coefficients, 16);

    draw_values(&(generator){5}, model.points, f, -1, 2);
    solver s = {.u = array_of_model(NULL), .f = array_of_model(f)};
    ASSERT_OK(hpf_multigrid_create(s.u, &options, &s.multigrid));
    return s;
}

static void solves_within(solver *s, int iterations, const char *what)
{
    ASSERT_OK(hpf_multigrid_solve(s->multigrid, s->u, s->f,
                                  &(hpf_iteration_options){.from_zero = true}, &s->result));
    get_values(u, s->u);
    const double residual = diffusion_residual(&model, u, f, s->result.mean);
    ASSERT_ALL(s->result.iterations <= iterations && residual < 2e-10, "%s: %d iterations left %g",
               what, s->result.iterations, residual);
}

static hpf_array *on_random_map(generator *random, const hpf_index extent[], hpf_type type,
                                const double values[])
{
    static random_map drawn;
    hpf_bounds bounds[HPF_GRID_DIMS];
    hpf_map *map = NULL;

    for (int d = 0; d < model.ndims; d++) {
        bounds[d].lo = draw(random, -3, 3);
        bounds[d].hi = bounds[d].lo + extent[d] - 1;
    }
    random_map_draw(random, job.size,
                    &(map_wishes){.ndims = model.ndims,
                                  .bounds = bounds,
                                  .takes_shadow = draw(random, 0, 2) > 0},
                    &drawn);
    ASSERT_OK(random_map_create(job.context, &drawn, &map));
    return filled_array(map, type, (hpf_array_options){.order = (hpf_order)draw(random, 0, 1)},
                        values);
}

static bool draw_grid(generator *random)
{
    const int ndims = (int)draw(random, 1, 3), kinds = draw(random, 0, 2) ? COUNT_OF(ENDS) : 2;
    hpf_index extent[HPF_GRID_DIMS];
    hpf_grid_axis axis[HPF_GRID_DIMS];
    double stretch[HPF_GRID_DIMS];
    bool has_dirichlet = false;

    for (int d = 0; d < ndims; d++) {
        const int64_t ends = draw(random, 0, kinds - 1);
        extent[d] = draw(random, 1, ndims == 3 ? 9 : 21);
        axis[d] = (hpf_grid_axis){.lower = ENDS[ends][0],
                                  .upper = ENDS[ends][1],
                                  .centring = extent[d] > 1 ? (hpf_centring)draw(random, 0, 1) : 0,
                                  .spacing = (double)draw(random, 2, 5) / 8};
        stretch[d] = draw(random, 0, 3) ? 1 : 3;
        has_dirichlet |= ends > 1;
    }
    diffusion_start(&model, ndims, extent, axis, stretch);
    return has_dirichlet;
}

/* A periodic axis leaves out its first face, which is its last. */
static hpf_array *draw_faces(generator *random, int d, hpf_type type)
{
    static double given[2 * DIFFUSION_MOST_POINTS];
    const hpf_condition lower = model.axis[d].lower;
    const bool lacks_first = lower == HPF_WRAPPED || (lower == HPF_NEUMANN && draw(random, 0, 1));
    const hpf_index stride = (d > 0 ? model.extent[0] : 1) * (d > 1 ? model.extent[1] : 1);
    hpf_index extent[] = {model.extent[0], model.extent[1], model.extent[2]}, count = 0;

    draw_values(random, diffusion_faces(&model, d), model.beta[d], 1 + 4 * d, 8 + 20 * d);
    for (hpf_index face = 0; face < diffusion_faces(&model, d); face++) {
        const hpf_index i = face / stride % (extent[d] + 1);
        const bool is_unused = (i == 0 && lower == HPF_NEUMANN) ||
                               (i == extent[d] && model.axis[d].upper == HPF_NEUMANN);
        if (i == 0 && lower == HPF_WRAPPED)
            model.beta[d][face] = model.beta[d][face + extent[d] * stride];
        if (i > 0 || !lacks_first)
            given[count++] = is_unused ? NAN : model.beta[d][face];
    }
    extent[d] += !lacks_first;
    return on_random_map(random, extent, type, given);
}

static hpf_coefficients draw_coefficients(generator *random, hpf_type type)
{
    const int64_t kind = draw(random, 0, 2);
    hpf_coefficients coefficients = {.shift = draw(random, 0, 3) ? 0 : 0.5};

    if (kind == 1) {
        draw_values(random, model.points, beta, 0.5, 4);
        diffusion_average(&model, beta);
        coefficients.beta = on_random_map(random, model.extent, type, beta);
    }
    for (int d = 0; kind == 2 && d < model.ndims; d++)
        coefficients.beta_on_faces[d] = draw_faces(random, d, type);
    if (draw(random, 0, 3) == 0) {
        draw_values(random, model.points, model.shift, 0, 30);
        coefficients.shifts = on_random_map(random, model.extent, type, model.shift);
    }
    for (hpf_index point = 0; point < model.points; point++)
        model.shift[point] += coefficients.shift;
    return coefficients;
}

static void try_random_problem(generator *random, int number)
{
    const bool has_dirichlet = draw_grid(random);
    const hpf_type type = draw(random, 0, 3) ? HPF_DOUBLE : HPF_FLOAT;
    const hpf_multigrid_options options =
        options_of_model(draw_coefficients(random, type), draw(random, 1, 12));
    const bool singular =
        !has_dirichlet && options.coefficients.shift == 0 && !options.coefficients.shifts;
    hpf_multigrid *multigrid = NULL;
    hpf_iteration_result result;

    draw_values(random, model.points, f, -1, 2);
    draw_values(random, model.points, u, -1, 2);
    hpf_array *source = on_random_map(random, model.extent, type, f);
    hpf_array *target = draw(random, 0, 3) ? on_random_map(random, model.extent, type, u) : source;
    ASSERT_OK(hpf_multigrid_create(target, &options, &multigrid));
    ASSERT_OK(hpf_multigrid_solve(multigrid, target, source, NULL, &result));
    ASSERT_OK(hpf_multigrid_destroy(&multigrid));
    get_values(u, target);

    const double mean = singular ? diffusion_mean(&model, f) : 0;
    const double residual = model.points > singular ? diffusion_residual(&model, u, f, mean) : 0;
    ASSERT_ALL(
        residual < (type == HPF_FLOAT ? 3e-4 : 1.1e-10) && result.iterations <= 16 &&
            result.singular == singular && fabs(result.mean - mean) < 1e-12 &&
            (!singular || fabs(diffusion_mean(&model, u)) < (type == HPF_FLOAT ? 1e-5 : 1e-12)),
        "problem %d: residual %g after %d iterations, singular %d, mean %g for %g", number,
        residual, result.iterations, result.singular, result.mean, mean);
}

START_TEST(random_problems_satisfy_the_model)
{
    const char *effort = getenv("TEST_EFFORT");
    generator random = {(uint64_t)job.size};

    for (int n = 0; n < (job.size > 2 ? 4 : 20) * (effort ? strtol(effort, NULL, 10) : 1); n++)
        try_random_problem(&random, n);
}

/* The second mode of an axis of cells of width 1, at point i, and its eigenvalue. */
static double mode(const hpf_grid_axis *axis, hpf_index extent, hpf_index i, double *eigenvalue)
{
    const bool at_nodes = axis->centring == HPF_NODE_CENTRED, is_odd = axis->lower == HPF_DIRICHLET;
    const bool wraps = axis->lower == HPF_WRAPPED;
    const double length =
        (double)(at_nodes && !wraps ? extent - 1 + is_odd + (axis->upper == HPF_DIRICHLET)
                                    : extent);
    const double k = M_PI / length * (axis->lower == axis->upper ? 2 : 1.5);
    const double x = (double)i + (at_nodes ? is_odd : 0.5);

    *eigenvalue = 2 * cos(k) - 2;
    return is_odd ? sin(k * x) : cos(k * x);
}

START_TEST(eigenvectors_of_each_pair_of_ends_come_back)
{
    ONLY_ON_FEW_RANKS();
    const hpf_index extent[] = {11, 6};

    for (int n = 0; n < 2 * COUNT_OF(ENDS); n++) {
        const hpf_grid_axis axis[] = {
            {.lower = ENDS[n / 2][0], .upper = ENDS[n / 2][1], .centring = (hpf_centring)(n % 2)},
            {.lower = ENDS[n % 5][0], .upper = ENDS[n % 5][1], .centring = (hpf_centring)(n / 5)}};
        double along = 0, across = 0, error = 0;
        diffusion_start(&model, 2, extent, axis, NULL);
        solver s = plan((hpf_coefficients){0});
        for (hpf_index p = 0; p < model.points; p++)
            f[p] = mode(&axis[0], 11, p % 11, &along) * mode(&axis[1], 6, p / 11, &across);
        put_values(s.f, f);
        solves_within(&s, 10, "an eigenvector");
        for (hpf_index p = 0; p < model.points; p++)
            error += fabs(u[p] - f[p] / (along + across));
        ASSERT_ALL(error < 1e-8, "case %d is off by %g", n, error);
    }
}

START_TEST(hard_grids_take_few_iterations)
{
    ONLY_ON_FEW_RANKS();
    const hpf_grid_axis thin = {.lower = HPF_NEUMANN, .upper = HPF_NEUMANN, .spacing = 0.01};
    const hpf_grid_axis nodes = {HPF_DIRICHLET, HPF_NEUMANN, HPF_NODE_CENTRED, 0, NULL, {0}};

    diffusion_start(&model, 2, (hpf_index[]){129, 97}, (hpf_grid_axis[]){nodes, {0}}, NULL);
    solver s = plan((hpf_coefficients){0});
    solves_within(&s, 9, "odd extents");
    diffusion_start(&model, 2, (hpf_index[]){40, 64}, (hpf_grid_axis[]){WALLS, thin}, NULL);
    s = plan((hpf_coefficients){0});
    solves_within(&s, 9, "flat cells");
    diffusion_start(&model, 3, (hpf_index[]){16, 16, 48}, (hpf_grid_axis[]){{0}, {0}, INSULATED},
                    (double[]){1, 1, 100});
    s = plan((hpf_coefficients){0});
    solves_within(&s, 10, "a stretched channel");
    diffusion_start(&model, 2, (hpf_index[]){64, 64}, (hpf_grid_axis[]){INSULATED, WALLS}, NULL);
    for (hpf_index p = 0; p < model.points; p++)
        beta[p] = hypot((double)(p % 64 - 27), floor((double)p / 64) - 36) < 15 ? 1e-3 : 1;
    diffusion_average(&model, beta);
    s = plan((hpf_coefficients){.beta = array_of_model(beta)});
    solves_within(&s, 14, "a drop of water in air");
}

START_TEST(coarse_levels_move_to_fewer_ranks_and_change_nothing)
{
    static double alone[DIFFUSION_MOST_POINTS];
    hpf_multigrid *on_one = NULL;
    hpf_iteration_result result;

    diffusion_start(&model, 2, (hpf_index[]){30, 21}, (hpf_grid_axis[]){WALLS, {0}}, NULL);
    solver s = plan((hpf_coefficients){0});
    const hpf_multigrid_info finest = hpf_multigrid_inquire(s.multigrid, 0),
                             third = hpf_multigrid_inquire(s.multigrid, 2),
                             last = hpf_multigrid_inquire(s.multigrid, finest.levels - 1);
    ASSERT_ALL(finest.levels == 6 && finest.ranks == job.size && third.extent[0] == 8 &&
                   third.extent[1] == 6 && third.ranks <= 3 && last.ranks == 1 &&
                   hpf_multigrid_inquire(s.multigrid, 6).levels == 0,
               "%d levels, on %d, %d and %d ranks", finest.levels, finest.ranks, third.ranks,
               last.ranks);

    /* Long before convergence, any difference in the hierarchy would show. */
    const hpf_iteration_options roughly = {.tolerance = 0.5, .from_zero = true};
    const hpf_multigrid_options options = options_of_model((hpf_coefficients){0}, 1000);
    double difference = 0;
    ASSERT_OK(hpf_multigrid_create(s.u, &options, &on_one));
    ASSERT_OK(hpf_multigrid_solve(on_one, s.u, s.f, &roughly, &result));
    get_values(alone, s.u);
    ASSERT_OK(hpf_multigrid_solve(s.multigrid, s.u, s.f, &roughly, &s.result));
    get_values(u, s.u);
    for (hpf_index p = 0; p < model.points; p++)
        difference += fabs(u[p] - alone[p]);
    ASSERT_ALL(hpf_multigrid_inquire(on_one, 0).ranks == 1 && result.iterations <= 2 &&
                   difference < 1e-9,
               "%d iterations differ by %g", result.iterations, difference);
}

START_TEST(sources_and_coefficients_may_have_any_scale)
{
    ONLY_ON_FEW_RANKS();
    diffusion_start(&model, 2, (hpf_index[]){9, 8}, (hpf_grid_axis[]){INSULATED, {0}}, NULL);
    solver s = plan((hpf_coefficients){0});
    hpf_array *given = array_of_model(NULL);

    for (int sign = -1; sign <= 1; sign += 2) {
        draw_values(&(generator){1}, model.points, f, -1, 2);
        for (hpf_index p = 0; p < model.points; p++) {
            f[p] *= pow(10, 200 * sign);
            beta[p] = (double)(1 + p % 3) * pow(10, 60 * sign);
        }
        diffusion_average(&model, beta);
        put_values(s.f, f);
        put_values(given, beta);
        ASSERT_OK(hpf_multigrid_update(s.multigrid, &(hpf_coefficients){.beta = given}));
        solves_within(&s, 10, "an extreme scale");
    }
    ASSERT_OK(hpf_multigrid_solve(s.multigrid, s.u, s.f, NULL, &s.result));
    ASSERT_ALL(s.result.iterations == 0, "the solution as a guess took %d", s.result.iterations);

    ASSERT_OK(hpf_fill(s.f, NULL, &(double){0.1}));
    ASSERT_OK(hpf_multigrid_solve(s.multigrid, s.u, s.f, NULL, &s.result));
    get_values(u, s.u);
    ASSERT_ALL(s.result.singular && fabs(s.result.mean - 0.1) < 1e-15 && u[7] == 0,
               "a constant source gave %g", u[7]);

    /* A shift needs other arrays, and ends the singularity. */
    ASSERT_OK(hpf_multigrid_update(s.multigrid, &(hpf_coefficients){.shift = 0.01}));
    ASSERT_OK(hpf_multigrid_solve(s.multigrid, s.u, s.f, NULL, &s.result));
    get_values(u, s.u);
    ASSERT_ALL(!s.result.singular && fabs(u[7] + 10) < 1e-8, "with a shift it gave %g", u[7]);
}

/* Nearly singular: the solution is a large constant, whose rounding hides the last digits. */
START_TEST(only_the_default_tolerance_yields_to_rounding)
{
    ONLY_ON_FEW_RANKS();
    diffusion_start(&model, 2, (hpf_index[]){9, 8}, (hpf_grid_axis[]){INSULATED, {0}}, NULL);
    solver s = plan((hpf_coefficients){.shift = 1e-8});

    ASSERT_OK(hpf_multigrid_solve(s.multigrid, s.u, s.f, NULL, &s.result));
    ASSERT_ALL(s.result.residual > 1e-10 && s.result.residual < 1e-6, "%g", s.result.residual);
    ASSERT_FAILS(hpf_multigrid_solve(s.multigrid, s.u, s.f,
                                     &(hpf_iteration_options){.tolerance = 1e-10}, &s.result),
                 HPF_ERR_NUMERIC, "has stopped falling");
}

START_TEST(bad_values_fail_on_all_ranks)
{
    ONLY_ON_FEW_RANKS();
    const hpf_index corner[] = {9, 8};

    diffusion_start(&model, 2, corner, (hpf_grid_axis[]){WALLS, {0}}, NULL);
    solver s = plan((hpf_coefficients){0});
    ASSERT_FAILS(hpf_multigrid_solve(s.multigrid, s.u, s.f,
                                     &(hpf_iteration_options){.most_iterations = 2}, &s.result),
                 HPF_ERR_NUMERIC, "no convergence in 2 iterations");
    ASSERT_ALL(s.result.iterations == 2 && s.result.residual < 0.1, "%g", s.result.residual);
    ASSERT_OK(hpf_put(s.u, corner, &(double){NAN}));
    ASSERT_FAILS(hpf_multigrid_solve(s.multigrid, s.u, s.f, NULL, NULL), HPF_ERR_NUMERIC,
                 "first guess is not finite");
    ASSERT_FAILS(hpf_multigrid_solve(s.multigrid, s.f, s.u, NULL, NULL), HPF_ERR_NUMERIC,
                 "element of f is not finite");
    for (int n = 0; n < 3; n++) {
        ASSERT_OK(hpf_fill(s.u, NULL, &(double){1}));
        ASSERT_OK(hpf_put(s.u, corner, &(double[]){0, -1, INFINITY}[n]));
        ASSERT_FAILS(hpf_multigrid_update(s.multigrid, &(hpf_coefficients){.beta = s.u}),
                     HPF_ERR_NUMERIC, "beta is not positive");
    }
    ASSERT_FAILS(hpf_multigrid_update(s.multigrid, &(hpf_coefficients){.shift = -1}),
                 HPF_ERR_NUMERIC, "negative");
    ASSERT_FAILS(hpf_multigrid_solve(s.multigrid, s.u, s.f, NULL, NULL), HPF_ERR_STATE, "refused");
    ASSERT_OK(hpf_multigrid_update(s.multigrid, NULL));
    solves_within(&s, 9, "after all that");
}

START_TEST(bad_arguments_are_refused)
{
    ONLY_ON_FEW_RANKS();
    const hpf_array_options plain = {0};
    hpf_multigrid *none = NULL;

    diffusion_start(&model, 2, (hpf_index[]){4, 3}, (hpf_grid_axis[]){WALLS, {0}}, NULL);
    solver s = plan((hpf_coefficients){0});
    hpf_array *whole = filled_array(hpf_array_map(s.u), HPF_INT32, plain, NULL);
    hpf_array *line = filled_array(map_of_extents(1, model.extent, NULL), HPF_DOUBLE, plain, NULL);
    hpf_array *four = filled_array(map_of_extents(4, (hpf_index[]){2, 2, 2, 2}, "(*, *, *, BLOCK)"),
                                   HPF_DOUBLE, plain, NULL);
    ASSERT_FAILS(hpf_multigrid_create(whole, NULL, &none), HPF_ERR_ARG, "not real");
    ASSERT_FAILS(hpf_multigrid_create(four, NULL, &none), HPF_ERR_SHAPE, "at most 3");
    ASSERT_FAILS(
        hpf_multigrid_create(s.u, &(hpf_multigrid_options){.axis[1].lower = HPF_NEUMANN}, &none),
        HPF_ERR_ARG, "one end only");
    ASSERT_FAILS(hpf_multigrid_solve(s.multigrid, line, s.f, NULL, NULL), HPF_ERR_SHAPE,
                 "u has 1 dim");
    ASSERT_FAILS(hpf_multigrid_solve(s.multigrid, s.u, job.rank ? s.f : NULL, NULL, NULL),
                 HPF_ERR_ARG, "f is NULL");
    ASSERT_FAILS(
        hpf_multigrid_solve(s.multigrid, s.u, s.f, &(hpf_iteration_options){.tolerance = -1}, NULL),
        HPF_ERR_ARG, "tolerance is -1");
    ASSERT_FAILS(hpf_multigrid_update(s.multigrid, &(hpf_coefficients){.beta_on_faces = {s.u}}),
                 HPF_ERR_ARG, "for each dimension");
    ASSERT_FAILS(
        hpf_multigrid_update(s.multigrid, &(hpf_coefficients){.beta_on_faces = {s.u, s.u}}),
        HPF_ERR_SHAPE, "4 indices in its 1st dimension, not 5");
    if (job.size > 1)
        ASSERT_FAILS(hpf_multigrid_create(
                         s.u, &(hpf_multigrid_options){.axis[0].spacing = job.rank + 1}, &none),
                     HPF_ERR_MISMATCH, "arguments");
    ASSERT_ALL(!none, "a failure leaves no handle");
    solves_within(&s, 9, "after all that");
}

TEST_SUITE("multigrid", random_problems_satisfy_the_model,
           eigenvectors_of_each_pair_of_ends_come_back, hard_grids_take_few_iterations,
           coarse_levels_move_to_fewer_ranks_and_change_nothing,
           sources_and_coefficients_may_have_any_scale,
           only_the_default_tolerance_yields_to_rounding, bad_values_fail_on_all_ranks,
           bad_arguments_are_refused)
