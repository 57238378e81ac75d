/* CG and BiCGStab around operators that run serially on whole copies, so that any map will do. */
#include "solve/diffusion.h"
#include "support/random_map.h"

#include <math.h>
#include <stdlib.h>

static double x[DIFFUSION_MOST_POINTS], b[DIFFUSION_MOST_POINTS], image[DIFFUSION_MOST_POINTS];

/* The elements form a ring, in element order. Row n is times `1 + tilt * (n mod 3)`. */
typedef struct {
    hpf_index count;
    double below, centre, above, tilt, offset;
    int calls, spoilt_call, failing_call;
} ring;

static void ring_image(const ring *a, const double in[])
{
    for (hpf_index n = 0; n < a->count; n++)
        image[n] = (1 + a->tilt * (double)(n % 3)) *
                   (a->below * in[(n + a->count - 1) % a->count] + a->centre * in[n] +
                    a->above * in[(n + 1) % a->count] + a->offset);
}

static hpf_status apply_ring(hpf_array *out, hpf_array *in, void *argument)
{
    ring *a = argument;

    if (++a->calls == a->failing_call)
        return hpf_assign(out, NULL, NULL, NULL);
    get_values(x, in);
    ring_image(a, x);
    if (a->calls == a->spoilt_call)
        image[a->count - 1] = NAN;
    put_values(out, image);
    return HPF_SUCCESS;
}

/* The inverse of the diagonal, and for CG a little different each time. */
static hpf_status divide(hpf_array *out, hpf_array *in, void *argument)
{
    const ring *a = argument;

    get_values(x, in);
    for (hpf_index n = 0; n < a->count; n++)
        x[n] /= a->centre * (1 + a->tilt * (double)(n % 3)) *
                (a->below == a->above ? 1 + (double)((n + a->calls) % 2) / 16 : 1);
    put_values(out, x);
    return HPF_SUCCESS;
}

static double ring_residual(const ring *a, const hpf_array *solution, double mean)
{
    double left = 0, source = 0;

    get_values(x, solution);
    ring_image(a, x);
    for (hpf_index n = 0; n < a->count; n++) {
        left = hypot(left, b[n] - mean - image[n]);
        source = hypot(source, b[n] - mean);
    }
    return left / source;
}

static double mean_of(hpf_index count, const double values[])
{
    double sum = 0;

    for (hpf_index n = 0; n < count; n++)
        sum += values[n];
    return sum / (double)count;
}

START_TEST(random_maps_and_types_solve)
{
    static random_map drawn;
    const char *effort = getenv("TEST_EFFORT");
    generator random = {(uint64_t)job.size};

    for (int n = 0; n < (job.size > 2 ? 4 : 12) * (effort ? strtol(effort, NULL, 10) : 1); n++) {
        const hpf_krylov_method method = n % 2 ? HPF_BICGSTAB : HPF_CG;
        const hpf_type type = draw(&random, 0, 2) ? HPF_DOUBLE : HPF_FLOAT;
        const double sign = draw(&random, 0, 1) ? 1 : -1;
        hpf_map *map = NULL;
        hpf_krylov *krylov = NULL;
        hpf_iteration_result result;
        random_map_draw(
            &random, job.size,
            &(map_wishes){.ndims = (int)draw(&random, 1, 5), .most_extent = 5, .not_empty = true},
            &drawn);
        ASSERT_OK(random_map_create(job.context, &drawn, &map));
        ring a = {.count = hpf_map_inquire(map).elements,
                  .below = -sign * (1 + method),
                  .centre = 6 * sign,
                  .above = -sign,
                  .tilt = method};
        draw_values(&random, a.count, b, -1, 2);
        draw_values(&random, a.count, x, -1, 2);
        hpf_array *source = filled_array(map, type, (hpf_array_options){0}, b);
        hpf_array *target =
            draw(&random, 0, 3)
                ? filled_array(map, type,
                               (hpf_array_options){.order = (hpf_order)draw(&random, 0, 1)}, x)
                : source;
        ASSERT_OK(hpf_krylov_create(
            target,
            &(hpf_krylov_options){.method = method,
                                  .apply = apply_ring,
                                  .precondition = draw(&random, 0, 1) ? divide : NULL,
                                  .argument = &a},
            &krylov));
        ASSERT_OK(hpf_krylov_solve(krylov, target, source, NULL, &result));
        ASSERT_OK(hpf_krylov_destroy(&krylov));
        const double residual = ring_residual(&a, target, 0);
        ASSERT_ALL(residual < (type == HPF_FLOAT ? 1.1e-5 : 1.01e-10) && !result.singular &&
                       result.iterations <= 25 &&
                       fabs(result.residual - residual) < (type == HPF_FLOAT ? 2e-7 : 1e-14),
                   "case %d, %s: %g, not %g, after %d iterations", n, random_map_describe(&drawn),
                   residual, result.residual, result.iterations);
    }
}

typedef struct {
    hpf_array *x, *b;
    hpf_krylov *krylov;
    hpf_iteration_result result;
} solver;

static solver plan_ring(ring *a, hpf_krylov_method method, hpf_type type)
{
    const hpf_map *map = map_of_extents(1, &a->count, "(CYCLIC(2))");

    draw_values(&(generator){3}, a->count, b, -1, 2);
    solver s = {.x = filled_array(map, type, (hpf_array_options){0}, NULL),
                .b = filled_array(map, type, (hpf_array_options){0}, b)};
    ASSERT_OK(hpf_krylov_create(
        s.x, &(hpf_krylov_options){.method = method, .apply = apply_ring, .argument = a},
        &s.krylov));
    return s;
}

static hpf_status solve(solver *s, hpf_iteration_options options)
{
    return hpf_krylov_solve(s->krylov, s->x, s->b, &options, &s->result);
}

START_TEST(singular_operators_are_recognised)
{
    ONLY_ON_FEW_RANKS();
    for (hpf_krylov_method method = HPF_CG; method <= HPF_BICGSTAB; method++) {
        ring a = {.count = 12, .below = -0.7 - method, .centre = 1.4 + method, .above = -0.7};
        solver s = plan_ring(&a, method, HPF_DOUBLE);
        ASSERT_OK(solve(&s, (hpf_iteration_options){0}));
        const double residual = ring_residual(&a, s.x, mean_of(12, b));
        ASSERT_ALL(s.result.singular && fabs(s.result.mean - mean_of(12, b)) < 1e-15 &&
                       residual < 1e-10 && fabs(mean_of(12, x)) < 1e-14,
                   "method %d left %g", method, residual);
        /* The operator may change between solves. */
        a.centre += 0.001;
        ASSERT_OK(solve(&s, (hpf_iteration_options){0}));
        ASSERT_ALL(!s.result.singular && ring_residual(&a, s.x, 0) < 1.1e-10, "with a shift");
    }

    /* Here the columns do not sum to zero, so a source in the range has a mean, and must keep it.
     */
    ring a = {.count = 12, .below = -1, .centre = 2, .above = -1, .tilt = 1};
    solver s = plan_ring(&a, HPF_BICGSTAB, HPF_DOUBLE);
    ring_image(&a, b);
    put_values(s.b, image);
    get_values(b, s.b);
    ASSERT_OK(solve(&s, (hpf_iteration_options){0}));
    ASSERT_ALL(s.result.singular && s.result.mean == 0 && ring_residual(&a, s.x, 0) < 1e-10,
               "tilted");
    ASSERT_OK(hpf_fill(s.b, NULL, &(double){1}));
    ASSERT_FAILS(solve(&s, (hpf_iteration_options){.most_iterations = 30}), HPF_ERR_NUMERIC, "");
}

/* For a rotation, the first residual is orthogonal to its image. */
START_TEST(bicgstab_recovers_from_a_breakdown_and_cg_reports_one)
{
    ONLY_ON_FEW_RANKS();
    ring a = {.count = 8, .above = 1};
    solver s = plan_ring(&a, HPF_BICGSTAB, HPF_DOUBLE);

    for (int n = 0; n < 8; n++)
        b[n] = n == 2 ? 1e-200 : 0;
    put_values(s.b, b);
    ASSERT_OK(solve(&s, (hpf_iteration_options){0}));
    ASSERT_ALL(ring_residual(&a, s.x, 0) < 1e-10, "%g", s.result.residual);

    a = (ring){.count = 40, .below = -1, .centre = 0.5, .above = -1};
    s = plan_ring(&a, HPF_CG, HPF_DOUBLE);
    ASSERT_FAILS(solve(&s, (hpf_iteration_options){0}), HPF_ERR_NUMERIC, "symmetric, definite");
}

START_TEST(only_the_default_tolerance_yields_to_rounding)
{
    ONLY_ON_FEW_RANKS();
    ring a = {.count = 10, .below = -1, .centre = 2 + 1.0 / 4096, .above = -1};
    solver s = plan_ring(&a, HPF_CG, HPF_FLOAT);

    ASSERT_OK(solve(&s, (hpf_iteration_options){0}));
    ASSERT_ALL(s.result.residual > 1e-5 && ring_residual(&a, s.x, 0) < 2e-3, "%g",
               s.result.residual);
    ASSERT_FAILS(solve(&s, (hpf_iteration_options){.tolerance = 1e-5}), HPF_ERR_NUMERIC,
                 "stopped falling");
    ASSERT_OK(solve(&s, (hpf_iteration_options){.absolute_tolerance = 100, .from_zero = true}));
    ASSERT_ALL(s.result.iterations == 0 && s.result.residual == 1, "%g", s.result.residual);
}

START_TEST(failures_reach_all_ranks)
{
    ONLY_ON_FEW_RANKS();
    for (hpf_krylov_method method = HPF_CG; method <= HPF_BICGSTAB; method++) {
        ring a = {.count = 20, .below = -1, .centre = 3, .above = -1, .offset = 1};
        solver s = plan_ring(&a, method, HPF_DOUBLE);
        const hpf_iteration_options afresh = {.from_zero = true};
        ASSERT_FAILS(solve(&s, afresh), HPF_ERR_ARG, "not linear");
        a.offset = 0;
        ASSERT_FAILS(solve(&s, (hpf_iteration_options){.most_iterations = 2}), HPF_ERR_NUMERIC,
                     "no convergence in 2 iterations");
        a.spoilt_call = a.calls + 4;
        ASSERT_FAILS(solve(&s, afresh), HPF_ERR_NUMERIC, "not finite");
        a.failing_call = a.calls + 4;
        ASSERT_FAILS(solve(&s, afresh), HPF_ERR_ARG, "the operator failed");
        get_values(x, s.x);
        ASSERT_ALL(x[0] == 0 && x[19] == 0, "the failures left %g in x", x[0]);
        ASSERT_OK(solve(&s, afresh));
        ASSERT_ALL(ring_residual(&a, s.x, 0) < 1e-10, "after all that");
        ASSERT_OK(hpf_put(s.b, (hpf_index[]){20}, &(double){INFINITY}));
        ASSERT_FAILS(solve(&s, afresh), HPF_ERR_NUMERIC, "element of b is not finite");
    }
}

START_TEST(a_solver_follows_a_redistribution)
{
    static const char *const distributions[] = {"(CYCLIC(8))", "(*)"};
    ring a = {.count = 21, .below = -1, .centre = 20, .above = -1};
    solver s = plan_ring(&a, HPF_CG, HPF_DOUBLE);

    for (int n = 0; n < 2; n++) {
        ASSERT_OK(hpf_redistribute(map_of_extents(1, &a.count, distributions[n]),
                                   hpf_array_map(s.x), NULL));
        ASSERT_OK(solve(&s, (hpf_iteration_options){.from_zero = true}));
        ASSERT_ALL(ring_residual(&a, s.x, 0) < 1.01e-10, "on %s", distributions[n]);
    }
}

/* The solve is scaled, so such a value would count for too much or too little. */
START_TEST(a_boundary_value_is_refused_in_a_later_solve)
{
    ONLY_ON_FEW_RANKS();
    ring a = {.count = 6, .centre = 1};
    solver s = plan_ring(&a, HPF_CG, HPF_DOUBLE);

    ASSERT_OK(hpf_fill(s.b, NULL, &(double){1024}));
    ASSERT_OK(solve(&s, (hpf_iteration_options){0}));
    a.offset = 1e-3;
    ASSERT_FAILS(solve(&s, (hpf_iteration_options){0}), HPF_ERR_ARG, "not linear");
}

START_TEST(bad_arguments_are_refused)
{
    ONLY_ON_FEW_RANKS();
    ring a = {.count = 6, .centre = 1};
    solver s = plan_ring(&a, HPF_CG, HPF_DOUBLE), single = plan_ring(&a, HPF_CG, HPF_FLOAT);
    hpf_array *longer = filled_array(map_of_extents(1, (hpf_index[]){7}, NULL), HPF_DOUBLE,
                                     (hpf_array_options){0}, NULL);
    hpf_array *scalar = filled_array(map_of_extents(1, (hpf_index[]){1}, NULL), HPF_DOUBLE,
                                     (hpf_array_options){0}, b);
    hpf_multigrid *multigrid = NULL;
    hpf_krylov *none = NULL;

    ASSERT_FAILS(hpf_krylov_create(s.x, NULL, &none), HPF_ERR_ARG, "no operator");
    ASSERT_FAILS(hpf_krylov_create(s.x, &(hpf_krylov_options){.method = 2}, &none), HPF_ERR_ARG,
                 "unknown");
    ASSERT_OK(hpf_multigrid_create(longer, NULL, &multigrid));
    ASSERT_FAILS(
        hpf_krylov_create(s.x, &(hpf_krylov_options){.apply = apply_ring, .multigrid = multigrid},
                          &none),
        HPF_ERR_SHAPE, "6 indices");
    ASSERT_FAILS(hpf_krylov_solve(s.krylov, longer, s.b, NULL, NULL), HPF_ERR_SHAPE,
                 "not on the map");
    ASSERT_FAILS(hpf_krylov_solve(s.krylov, s.x, longer, NULL, NULL), HPF_ERR_SHAPE, "");
    ASSERT_FAILS(hpf_krylov_solve(s.krylov, s.x, scalar, NULL, NULL), HPF_ERR_SHAPE, "b has");
    ASSERT_FAILS(hpf_krylov_solve(s.krylov, single.x, s.b, NULL, NULL), HPF_ERR_ARG,
                 "another type");
    ASSERT_FAILS(hpf_krylov_solve(s.krylov, s.x, NULL, NULL, NULL), HPF_ERR_ARG, "b is NULL");
}

static diffusion model;

/* For CG the rows are times their volumes. For BiCGStab there is a wind along the first axis. */
static hpf_status apply_diffusion(hpf_array *out, hpf_array *in, void *method)
{
    const hpf_index row = model.extent[0];

    get_values(x, in);
    diffusion_apply(&model, image, x);
    for (hpf_index p = 0; p < model.points; p++)
        image[p] = *(const hpf_krylov_method *)method == HPF_CG
                       ? -diffusion_volume(&model, p) * image[p]
                       : image[p] - 0.2 * (x[p] - x[p % row ? p - 1 : p + row - 1]);
    put_values(out, image);
    return HPF_SUCCESS;
}

START_TEST(multigrid_preconditions_both_methods)
{
    ONLY_ON_FEW_RANKS();
    hpf_multigrid *multigrid = NULL;

    diffusion_start(&model, 2, (hpf_index[]){24, 30},
                    (hpf_grid_axis[]){{0}, {.lower = HPF_DIRICHLET, .upper = HPF_NEUMANN}},
                    (double[]){1, 20});
    draw_values(&(generator){4}, model.points, b, -1, 2);
    const hpf_map *map = map_of_extents(2, model.extent, NULL);
    hpf_array *source = filled_array(map, HPF_DOUBLE, (hpf_array_options){0}, b);
    hpf_array *target = filled_array(map, HPF_DOUBLE, (hpf_array_options){0}, NULL);
    ASSERT_OK(hpf_multigrid_create(
        target,
        &(hpf_multigrid_options){.axis = {model.axis[0], model.axis[1]}, .least_points = 50},
        &multigrid));
    for (hpf_krylov_method method = HPF_CG; method <= HPF_BICGSTAB; method++) {
        hpf_krylov *krylov = NULL;
        hpf_iteration_result result;
        double error = 0;
        ASSERT_OK(hpf_krylov_create(target,
                                    &(hpf_krylov_options){.method = method,
                                                          .apply = apply_diffusion,
                                                          .argument = &method,
                                                          .multigrid = multigrid},
                                    &krylov));
        ASSERT_OK(hpf_krylov_solve(krylov, target, source,
                                   &(hpf_iteration_options){.from_zero = true}, &result));
        ASSERT_OK(apply_diffusion(target, target, &method));
        for (hpf_index p = 0; p < model.points; p++)
            error = hypot(error, image[p] - b[p]);
        ASSERT_ALL(error < 3e-9 && result.iterations <= (method == HPF_CG ? 10 : 14),
                   "method %d left %g after %d iterations", method, error, result.iterations);
        ASSERT_FAILS(hpf_multigrid_destroy(&multigrid), HPF_ERR_STATE, "preconditions");
        ASSERT_OK(hpf_krylov_destroy(&krylov));
    }
    ASSERT_OK(hpf_multigrid_destroy(&multigrid));
}

TEST_SUITE("krylov", random_maps_and_types_solve, singular_operators_are_recognised,
           bicgstab_recovers_from_a_breakdown_and_cg_reports_one,
           only_the_default_tolerance_yields_to_rounding, failures_reach_all_ranks,
           a_solver_follows_a_redistribution, a_boundary_value_is_refused_in_a_later_solve,
           bad_arguments_are_refused, multigrid_preconditions_both_methods)
