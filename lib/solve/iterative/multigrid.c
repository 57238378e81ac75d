/* The calls of hpfrt_solve/multigrid.h. A solve is conjugate gradients around the cycle. Only the
 * solution and its residual need double precision: a direction that was rounded is still one. */
#include "solve/iterative/multigrid.h"

#include "solve/base/grid.h"
#include "solve/base/layout.h"
#include "solve/iterative/coefficients.h"
#include "solve/iterative/partition.h"
#include "solve/iterative/progress.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

enum { MOST_ITERATIONS = 1000, LEAST_POINTS = 2048, LEAST_POINTS_ON_DEVICE = 65536 };

struct hpf_multigrid {
    hpfs_domain domain;
    hpfs_hierarchy hierarchy;
    hpfs_equations equations;
    bool has_coefficients;
    int users;
    hpf_cleanup *cleanup;
};

static void release(void *object)
{
    hpf_multigrid *multigrid = object;

    hpfs_hierarchy_free(&multigrid->hierarchy);
    hpf_map_destroy(&multigrid->domain.map);
    for (int d = 0; d < HPF_GRID_DIMS; d++)
        hpfs_points_free(&multigrid->domain.points[d]);
    free(multigrid);
}

static hpf_status describe_domain(const hpf_array *like, const hpf_multigrid_options *options,
                                  hpfs_domain *domain)
{
    const hpf_map_info info = hpf_map_inquire(hpf_array_map(like));
    const hpf_memory memory = hpf_array_options_of(like).memory;
    hpf_grid_axis axis[HPF_GRID_DIMS] = {0};
    hpf_index extent[] = {1, 1, 1};
    hpf_status status = HPF_SUCCESS;

    HPFS_PASS(HPFS_CHECK_RESERVED(options, "the options"));
    if (info.ndims > HPF_GRID_DIMS)
        return HPFS_FAIL(HPF_ERR_SHAPE, "a grid has at most 3 dimensions, not %d", info.ndims);
    if (info.elements == 0)
        return HPFS_FAIL(HPF_ERR_SHAPE, "the grid has no points");
    if (options->least_points < 0)
        return HPFS_FAIL(HPF_ERR_ARG, "least_points is %lld", (long long)options->least_points);
    *domain = (hpfs_domain){.context = hpfs_context_of(like),
                            .ndims = info.ndims,
                            .memory = memory,
                            .kernels = HPFS_TABLE_FOR(memory, hpfs_multigrid_table),
                            .least_points = options->least_points};
    if (domain->least_points == 0)
        domain->least_points = memory == HPF_DEVICE ? LEAST_POINTS_ON_DEVICE : LEAST_POINTS;
    for (int d = 0; d < info.ndims; d++) {
        const int dim = hpfs_level_dim(info.ndims, d);
        axis[dim] = options->axis[d];
        extent[dim] = info.bounds[d].hi - info.bounds[d].lo + 1;
        HPFS_PASS(hpfs_axis_check(&axis[dim], d, extent[dim]));
    }
    for (int d = 0; d < HPF_GRID_DIMS; d++) {
        domain->points[d] = hpfs_points_of_axis(&axis[d], extent[d], &status);
        domain->cell_centred[d] = axis[d].centring == HPF_CELL_CENTRED;
        domain->has_dirichlet |= axis[d].lower == HPF_DIRICHLET || axis[d].upper == HPF_DIRICHLET;
    }
    HPFS_PASS(status);
    return hpfs_check_points(domain, like, "like");
}

/* Ranks with different axes would build different hierarchies. */
static hpf_status agree_on_domain(const hpfs_domain *domain)
{
    const hpf_index same[] = {domain->least_points,       domain->has_dirichlet,
                              domain->cell_centred[0],    domain->cell_centred[1],
                              domain->cell_centred[2],    domain->points[0].periodic,
                              domain->points[1].periodic, domain->points[2].periodic};

    HPFS_PASS(
        hpf_agree_on(domain->context, "hpf_multigrid_create", HPF_SUCCESS, same, sizeof same));
    for (int d = 0; d < HPF_GRID_DIMS; d++)
        HPFS_PASS(hpf_agree_on(domain->context, "hpf_multigrid_create", HPF_SUCCESS,
                               domain->points[d].gap - 1,
                               (size_t)(domain->points[d].count + 1) * sizeof(double)));
    return HPF_SUCCESS;
}

/* Keep to the caller's boxes if it has boxes, so that its arrays are copied without messages. */
static hpf_status choose_map(const hpf_map *given, hpf_map **map)
{
    static const char *const blocks[] = {"(BALANCED)", "(*, BALANCED)", "(*, BALANCED, BALANCED)"};
    const hpf_map_info info = hpf_map_inquire(given);
    bool has_boxes = info.copies == 1;

    for (int d = 0; d < info.ndims; d++)
        has_boxes &= info.contiguous[d];
    return has_boxes ? hpfs_map_copy(given, map)
                     : hpf_map_create(hpf_map_context(given), info.ndims, info.bounds,
                                      blocks[info.ndims - 1], map);
}

static hpf_status update(hpf_multigrid *multigrid, const hpf_coefficients *given, const char *call)
{
    const hpfs_domain *domain = &multigrid->domain;
    const double same[] = {given->shift, given->beta != NULL, given->beta_on_faces[0] != NULL,
                           given->shifts != NULL};

    HPFS_PASS(hpf_agree_on(domain->context, call, hpfs_coefficients_check(domain, given), same,
                           sizeof same));
    const hpf_status status =
        hpfs_coefficients_take(&multigrid->hierarchy, domain, given, &multigrid->equations);
    multigrid->has_coefficients = status == HPF_SUCCESS;
    return status;
}

hpf_status hpf_multigrid_create(const hpf_array *like, const hpf_multigrid_options *options,
                                hpf_multigrid **multigrid)
{
    if (multigrid)
        *multigrid = NULL;
    HPFS_NEED_HANDLE(like);
    hpf_context *context = hpfs_context_of(like);
    const hpf_multigrid_options given = options ? *options : (hpf_multigrid_options){0};
    hpf_status status = multigrid ? HPF_SUCCESS : HPFS_FAIL(HPF_ERR_ARG, "multigrid is NULL");
    hpf_multigrid *made = hpfs_allocate(1, sizeof *made, &status);

    if (status == HPF_SUCCESS)
        status = describe_domain(like, &given, &made->domain);
    if (status == HPF_SUCCESS)
        status = hpf_cleanup_create(context, release, made, &made->cleanup);
    status = hpfs_agree(context, __func__, status);
    if (status == HPF_SUCCESS)
        status = agree_on_domain(&made->domain);
    if (status == HPF_SUCCESS)
        status = choose_map(hpf_array_map(like), &made->domain.map);
    if (status == HPF_SUCCESS)
        status = update(made, &given.coefficients, __func__);
    if (status == HPF_SUCCESS && multigrid)
        *multigrid = made;
    else if (made && made->cleanup)
        hpf_cleanup_run(made->cleanup);
    else if (made)
        release(made);
    return HPFS_FINISH(context, status);
}

hpf_status hpf_multigrid_update(hpf_multigrid *multigrid, const hpf_coefficients *coefficients)
{
    HPFS_NEED_HANDLE(multigrid);
    const hpf_coefficients given = coefficients ? *coefficients : (hpf_coefficients){0};
    return HPFS_FINISH(multigrid->domain.context, update(multigrid, &given, __func__));
}

typedef struct {
    double largest, mean;
} summary;

static double points_of(const hpfs_hierarchy *h)
{
    const hpf_index *extent = h->finest->info.extent;
    return (double)(extent[0] * extent[1] * extent[2]);
}

static hpf_status survey(const hpfs_hierarchy *h, hpf_array *array, summary *found)
{
    HPFS_PASS(hpf_loop_run(
        &(hpf_loop){.kernel = h->domain->kernels->survey,
                    .use = {HPF_READS(array), HPF_READS_AT(h->geometry, "*")},
                    .reduction = {{.data = &found->largest, .type = HPF_DOUBLE, .op = HPF_MAX},
                                  {.data = &found->mean, .type = HPF_DOUBLE, .op = HPF_SUM}},
                    .name = "multigrid mean"}));
    found->mean /= points_of(h);
    return HPF_SUCCESS;
}

static hpf_status rescale(const hpfs_hierarchy *h, hpf_array *array, hpfs_scaling by,
                          double *squares)
{
    return hpf_loop_run(
        &(hpf_loop){.kernel = h->domain->kernels->rescale,
                    .argument = &by,
                    .use = {HPF_UPDATES(array), HPF_READS_AT(h->geometry, "*")},
                    .reduction = {{.data = squares, .type = HPF_DOUBLE, .op = HPF_SUM}},
                    .name = "multigrid scaling"});
}

/* Make `b` of `f`. Residuals will be times `weight`, which brings them near 1. */
static hpf_status take_source(const hpf_multigrid *multigrid, const hpf_array *f,
                              hpfs_progress *progress, double *weight)
{
    const hpfs_hierarchy *h = &multigrid->hierarchy;
    const hpfs_equations equations = multigrid->equations;
    double squares = 0;
    summary source = {0};

    HPFS_PASS(hpf_assign(h->b, NULL, f, NULL));
    HPFS_PASS(survey(h, h->b, &source));
    if (!isfinite(source.mean))
        return HPFS_FAIL(HPF_ERR_NUMERIC, "some element of f is not finite, or their sum is not");
    const double scale = hpfs_normaliser(source.largest);
    const double mean = progress->result.mean = equations.singular ? source.mean : 0;
    progress->result.singular = equations.singular;
    /* The rounding of a large mean would leave too much of it. */
    if (fabs(mean) * scale > 1e-6) {
        HPFS_PASS(rescale(h, h->b, (hpfs_scaling){.offset = mean, .factor = 1}, &squares));
        HPFS_PASS(survey(h, h->b, &source));
    }
    *weight = scale * equations.unit;
    HPFS_PASS(rescale(h, h->b,
                      (hpfs_scaling){.offset = equations.singular ? source.mean : 0,
                                     .factor = -1 / equations.unit,
                                     .by_volume = 1,
                                     .weight = *weight},
                      &squares));
    if (!isfinite(squares) || (squares == 0 && source.largest > 0 && mean == 0))
        return HPFS_FAIL(HPF_ERR_NUMERIC, "the solution is beyond the range of double precision");
    hpfs_progress_aim(progress, sqrt(squares), 1 / scale,
                      DBL_EPSILON * fabs(mean) * scale * sqrt(points_of(h)));
    return HPF_SUCCESS;
}

/* The residual of `x` becomes the source of the next cycle. */
static hpf_status judge_solution(const hpfs_hierarchy *h, double weight, hpfs_progress *progress)
{
    const hpfs_stencil_argument terms = {h->plain.has_middle, h->plain.has_mass, weight};
    const double before = progress->result.residual * progress->source_norm;
    double squares = 0, term_squares = 0;
    hpf_loop loop = hpfs_operator_loop(&h->a, h->domain->kernels->true_residual, &terms,
                                       (hpf_use)HPF_WRITES(h->finest->f), h->b, h->x,
                                       "multigrid true residual");

    loop.reduction[0] = (hpf_scalars){.data = &squares, .type = HPF_DOUBLE, .op = HPF_SUM};
    loop.reduction[1] = (hpf_scalars){.data = &term_squares, .type = HPF_DOUBLE, .op = HPF_SUM};
    HPFS_PASS(hpf_loop_run(&loop));
    const double norm = sqrt(squares), rounding = DBL_EPSILON * sqrt(term_squares);
    return hpfs_progress_judge(progress, norm, norm <= rounding && norm > 0.8 * before);
}

static hpf_status improve_solution(const hpfs_hierarchy *h, double weight,
                                   hpfs_direction *direction)
{
    const hpfs_multigrid_kernels *kernels = h->domain->kernels;
    const hpfs_level *finest = h->finest;
    hpfs_products products = {0};
    double *const sums[] = {&products.zr, &products.pr, &products.zaz, &products.paz};
    hpf_loop loop =
        hpfs_operator_loop(&finest->a, kernels->measure, &h->plain, (hpf_use)HPF_READS(h->p),
                           finest->f, finest->u, "multigrid products");

    for (size_t n = 0; n < sizeof sums / sizeof *sums; n++)
        loop.reduction[n] = (hpf_scalars){.data = sums[n], .type = HPF_DOUBLE, .op = HPF_SUM};
    HPFS_PASS(hpfs_cycle(h, finest));
    HPFS_PASS(hpf_loop_run(&loop));
    if (!hpfs_conjugate(direction, products)) {
        *direction = (hpfs_direction){0};
        if (!hpfs_conjugate(direction, products))
            return HPFS_FAIL(HPF_ERR_NUMERIC, "the cycle broke down: the coefficients, or the "
                                              "first guess and the solution, differ too widely");
    }
    return hpf_loop_run(&(hpf_loop){
        .kernel = kernels->advance,
        .argument = &(hpfs_advance_argument){direction->old_share, direction->step / weight},
        .use = {HPF_UPDATES(h->x), HPF_UPDATES(h->p), HPF_READS(finest->u)},
        .name = "multigrid step"});
}

static hpf_status iterate(const hpfs_hierarchy *h, double weight, hpfs_progress *progress)
{
    hpfs_direction direction = {0};

    HPFS_PASS(judge_solution(h, weight, progress));
    while (!progress->done) {
        HPFS_PASS(improve_solution(h, weight, &direction));
        progress->result.iterations++;
        HPFS_PASS(judge_solution(h, weight, progress));
    }
    return HPF_SUCCESS;
}

static hpf_status give_solution(const hpf_multigrid *multigrid, hpf_array *u)
{
    const hpfs_hierarchy *h = &multigrid->hierarchy;
    const bool is_single = hpf_array_type(u) == HPF_FLOAT;
    summary solution = {0};
    double squares = 0;

    if (multigrid->equations.singular || is_single)
        HPFS_PASS(survey(h, h->x, &solution));
    if (is_single && solution.largest > FLT_MAX / 2)
        return HPFS_FAIL(HPF_ERR_NUMERIC, "the solution is beyond the range of single precision");
    if (multigrid->equations.singular)
        HPFS_PASS(rescale(h, h->x, (hpfs_scaling){.offset = solution.mean, .factor = 1}, &squares));
    return hpf_assign(u, NULL, h->x, NULL);
}

static hpf_status check_ready(const hpf_multigrid *multigrid)
{
    return multigrid->has_coefficients
               ? HPF_SUCCESS
               : HPFS_FAIL(HPF_ERR_STATE, "the last coefficients of multigrid were refused");
}

static hpf_status solve(const hpf_multigrid *multigrid, hpf_array *u, const hpf_array *f,
                        hpfs_progress *progress)
{
    const hpfs_hierarchy *h = &multigrid->hierarchy;
    double weight = 1;

    HPFS_PASS(take_source(multigrid, f, progress, &weight));
    HPFS_PASS(progress->options.from_zero || u == f || progress->done
                  ? hpf_fill(h->x, NULL, &(double){0})
                  : hpf_assign(h->x, NULL, u, NULL));
    if (!progress->done)
        HPFS_PASS(iterate(h, weight, progress));
    return give_solution(multigrid, u);
}

hpf_status hpf_multigrid_solve(hpf_multigrid *multigrid, hpf_array *u, const hpf_array *f,
                               const hpf_iteration_options *options, hpf_iteration_result *result)
{
    HPFS_NEED_HANDLE(multigrid);
    const hpfs_domain *domain = &multigrid->domain;
    hpfs_progress progress;
    hpf_status status = check_ready(multigrid);

    if (status == HPF_SUCCESS)
        status = hpfs_check_points(domain, u, "u");
    if (status == HPF_SUCCESS)
        status = hpfs_check_points(domain, f, "f");
    status = hpfs_progress_start(&progress, domain->context, __func__, status, options,
                                 u ? hpf_array_type(u) : HPF_DOUBLE, MOST_ITERATIONS);
    if (status == HPF_SUCCESS)
        HPFS_IN_REGION(domain->context, status, solve(multigrid, u, f, &progress));
    if (result)
        *result = progress.result;
    return HPFS_FINISH(domain->context, status);
}

hpf_status hpfs_multigrid_check(const hpf_multigrid *multigrid, const hpf_array *like)
{
    return hpfs_check_points(&multigrid->domain, like, "to the preconditioner, like");
}

void hpfs_multigrid_count_user(hpf_multigrid *multigrid, int change)
{
    multigrid->users += change;
}

hpf_status hpfs_multigrid_precondition(hpf_multigrid *multigrid, hpf_array *out,
                                       const hpf_array *in, double size, bool symmetric)
{
    const hpfs_hierarchy *h = &multigrid->hierarchy;
    hpfs_scaling by = {.factor = hpfs_normaliser(size), .by_volume = !symmetric};
    double back = 1 / by.factor;

    HPFS_PASS(check_ready(multigrid));
    HPFS_PASS(hpf_assign(h->b, NULL, in, NULL));
    HPFS_PASS(hpf_loop_run(&(hpf_loop){
        .kernel = h->domain->kernels->narrow,
        .argument = &by,
        .use = {HPF_WRITES(h->finest->f), HPF_READS(h->b), HPF_READS_AT(h->geometry, "*")},
        .name = "multigrid scaling"}));
    HPFS_PASS(hpfs_cycle(h, h->finest));
    HPFS_PASS(hpf_loop_run(&(hpf_loop){.kernel = h->domain->kernels->widen,
                                       .argument = &back,
                                       .use = {HPF_WRITES(h->b), HPF_READS(h->finest->u)},
                                       .name = "multigrid scaling"}));
    return hpf_assign(out, NULL, h->b, NULL);
}

hpf_multigrid_info hpf_multigrid_inquire(const hpf_multigrid *multigrid, int level)
{
    const hpfs_level *at = multigrid && level >= 0 ? multigrid->hierarchy.finest : NULL;
    hpf_multigrid_info info = {0};

    for (; at && level > 0; level--)
        at = at->coarser;
    if (!at)
        return info;
    info = (hpf_multigrid_info){.levels = at->info.levels, .ranks = at->info.ranks};
    for (int d = 0; d < multigrid->domain.ndims; d++)
        info.extent[d] = at->info.extent[hpfs_level_dim(multigrid->domain.ndims, d)];
    return info;
}

hpf_status hpf_multigrid_destroy(hpf_multigrid **multigrid)
{
    HPFS_NEED_HANDLE(multigrid);
    if (!*multigrid)
        return HPF_SUCCESS;
    if ((*multigrid)->users > 0)
        return HPFS_FINISH((*multigrid)->domain.context,
                           HPFS_FAIL(HPF_ERR_STATE, "it preconditions a solver; free that first"));
    hpf_cleanup_run((*multigrid)->cleanup);
    *multigrid = NULL;
    return HPF_SUCCESS;
}
