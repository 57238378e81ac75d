#include "solve/iterative/coefficients.h"

#include "solve/iterative/partition.h"
#include "solve/iterative/progress.h"

#include <math.h>

/* Along `across` the extent exceeds that of the points by one of the numbers `more`. */
static hpf_status check_array(const hpfs_domain *domain, const hpf_array *array, const char *what,
                              int across, hpf_bounds more)
{
    if (!array)
        return HPFS_FAIL(HPF_ERR_ARG, "%s is NULL", what);
    if (hpfs_context_of(array) != domain->context)
        return HPFS_FAIL(HPF_ERR_ARG, "%s belongs to another context", what);
    if (hpf_array_type(array) != HPF_FLOAT && hpf_array_type(array) != HPF_DOUBLE)
        return HPFS_FAIL(HPF_ERR_ARG, "%s is not real", what);
    const hpf_map_info info = hpf_map_inquire(hpf_array_map(array));
    if (info.ndims != domain->ndims)
        return HPFS_FAIL(HPF_ERR_SHAPE, "%s has %d dimensions, and the grid %d", what, info.ndims,
                         domain->ndims);
    for (int d = 0; d < info.ndims; d++) {
        const hpf_index extent = info.bounds[d].hi - info.bounds[d].lo + 1;
        const hpf_index points = domain->points[hpfs_level_dim(info.ndims, d)].count;
        const hpf_bounds extra = d == across ? more : (hpf_bounds){0};
        if (extent < points + extra.lo || extent > points + extra.hi)
            return HPFS_FAIL(HPF_ERR_SHAPE, "%s has %lld indices in its %s dimension, not %lld",
                             what, (long long)extent, hpfs_ordinal(d),
                             (long long)(points + extra.hi));
    }
    return HPF_SUCCESS;
}

hpf_status hpfs_check_points(const hpfs_domain *domain, const hpf_array *array, const char *what)
{
    return check_array(domain, array, what, -1, (hpf_bounds){0});
}

hpf_status hpfs_coefficients_check(const hpfs_domain *domain, const hpf_coefficients *given)
{
    int face_arrays = 0;

    HPFS_PASS(HPFS_CHECK_RESERVED(given, "the coefficients"));
    if (!isfinite(given->shift))
        return HPFS_FAIL(HPF_ERR_ARG, "the shift is %g", given->shift);
    if (given->beta)
        HPFS_PASS(hpfs_check_points(domain, given->beta, "beta"));
    if (given->shifts)
        HPFS_PASS(hpfs_check_points(domain, given->shifts, "shifts"));
    for (int d = 0; d < HPF_GRID_DIMS; d++)
        face_arrays += given->beta_on_faces[d] != NULL;
    if (face_arrays == 0)
        return HPF_SUCCESS;
    if (given->beta || face_arrays != domain->ndims)
        return HPFS_FAIL(HPF_ERR_ARG, "give beta_on_faces for each dimension, and then no beta");
    for (int d = 0; d < domain->ndims; d++) {
        const hpfs_points *points = &domain->points[hpfs_level_dim(domain->ndims, d)];
        const bool needs_first = !points->periodic && isfinite(points->gap[-1]);
        HPFS_PASS(check_array(domain, given->beta_on_faces[d], "beta_on_faces", d,
                              (hpf_bounds){needs_first, !points->periodic}));
    }
    return HPF_SUCCESS;
}

static hpf_status refuse_beta(void)
{
    return HPFS_FAIL(HPF_ERR_NUMERIC, "some value of beta is not positive and finite");
}

/* The mean of an array, without its first and last index in dimension `inside` unless that is -1.
 */
static hpf_status mean_of(const hpf_array *array, int inside, double *mean)
{
    const hpf_map_info info = hpf_map_inquire(hpf_array_map(array));
    hpf_range section[HPF_GRID_DIMS] = {HPF_ALL, HPF_ALL, HPF_ALL};
    double count = (double)info.elements;
    union {
        float single;
        double wide;
    } sum = {0};

    if (inside >= 0) {
        const hpf_bounds all = info.bounds[inside];
        section[inside] = (hpf_range){all.lo + 1, all.hi - 1, 1};
        count *= (double)(all.hi - all.lo - 1) / (double)(all.hi - all.lo + 1);
    }
    HPFS_PASS(hpf_reduce(
        1, &(hpf_reduction){.result = &sum, .array = array, .op = HPF_SUM, .section = section}));
    *mean = (hpf_array_type(array) == HPF_FLOAT ? sum.single : sum.wide) / count;
    return isfinite(*mean) && *mean > 0 ? HPF_SUCCESS : refuse_beta();
}

/* The typical beta along each dimension of a level. Powers of 2 do not depend on how a sum was
 * grouped, but for the rarest of means. */
static hpf_status typical_betas(const hpfs_domain *domain, const hpf_coefficients *given,
                                double beta[HPF_GRID_DIMS])
{
    double any = 1;

    if (given->beta)
        HPFS_PASS(mean_of(given->beta, -1, &any));
    for (int d = 0; d < domain->ndims; d++) {
        const int dim = hpfs_level_dim(domain->ndims, d);
        if (!given->beta_on_faces[d] || domain->points[dim].count < 3)
            continue;
        HPFS_PASS(mean_of(given->beta_on_faces[d], d, &beta[dim]));
        any = beta[dim];
    }
    for (int d = 0; d < HPF_GRID_DIMS; d++)
        beta[d] = exp2(round(log2(beta[d] > 0 ? beta[d] / any : 1))) / hpfs_normaliser(any * 1.37);
    return HPF_SUCCESS;
}

static hpf_status copy_faces(const hpfs_hierarchy *h, const hpf_array *given, int d, int dim)
{
    const hpf_bounds all = hpf_map_inquire(hpf_array_map(given)).bounds[d];
    hpf_range to[] = {HPF_ALL, HPF_ALL, HPF_ALL}, from[] = {HPF_ALL, HPF_ALL, HPF_ALL};
    const hpfs_points *points = &h->domain->points[dim];

    to[dim].lo = points->count - 1 - (all.hi - all.lo);
    HPFS_PASS(hpf_assign(h->a.term[dim], to, given, NULL));
    if (!points->periodic)
        return HPF_SUCCESS;
    to[dim] = (hpf_range){-1, -1, 1};
    from[d] = (hpf_range){all.hi, all.hi, 1};
    return hpf_assign(h->a.term[dim], to, given, from);
}

/* Values at the points wait in `x`, which has the shadow that their faces read. */
static hpf_status set_faces(const hpfs_hierarchy *h, const hpf_coefficients *given, int d,
                            double unit)
{
    static const char *const sides[] = {"(0:1, 0, 0)", "(0, 0:1, 0)", "(0, 0, 0:1)"};
    const int dim = hpfs_level_dim(h->domain->ndims, d);
    hpfs_face_argument on = {dim, h->domain->cell_centred[dim], 1 / unit,
                             !given->beta && !given->beta_on_faces[d]};
    hpf_array *faces = h->a.term[dim];
    double bad = 0;

    if (given->beta)
        HPFS_PASS(
            hpf_loop_run(&(hpf_loop){.kernel = h->domain->kernels->average_onto_faces,
                                     .argument = &on,
                                     .use = {HPF_WRITES(faces), HPF_READS_AT(h->x, sides[dim]),
                                             HPF_READS_AT(h->geometry, "*")},
                                     .name = "multigrid coefficients"}));
    else if (given->beta_on_faces[d])
        HPFS_PASS(copy_faces(h, given->beta_on_faces[d], d, dim));
    HPFS_PASS(
        hpf_loop_run(&(hpf_loop){.kernel = h->domain->kernels->set_faces,
                                 .argument = &on,
                                 .use = {HPF_UPDATES(faces), HPF_WRITES(h->finest->a.term[dim]),
                                         HPF_READS_AT(h->geometry, "*")},
                                 .reduction = {{.data = &bad, .type = HPF_DOUBLE, .op = HPF_SUM}},
                                 .name = "multigrid coefficients"}));
    return bad == 0 ? HPF_SUCCESS : refuse_beta();
}

static hpf_status set_mass(const hpfs_hierarchy *h, const hpf_coefficients *given, double unit,
                           double *total)
{
    hpf_array *mass = h->a.term[HPFS_MASS];
    hpfs_scaling by = {
        .offset = -given->shift, .factor = 1 / unit, .by_volume = 1, .from_zero = !given->shifts};
    double bad = 0;

    if (given->shifts)
        HPFS_PASS(hpf_assign(mass, NULL, given->shifts, NULL));
    HPFS_PASS(hpf_loop_run(
        &(hpf_loop){.kernel = h->domain->kernels->set_mass,
                    .argument = &by,
                    .use = {HPF_UPDATES(mass), HPF_WRITES(h->finest->a.term[HPFS_MASS]),
                            HPF_READS_AT(h->geometry, "*")},
                    .reduction = {{.data = &bad, .type = HPF_DOUBLE, .op = HPF_SUM},
                                  {.data = total, .type = HPF_DOUBLE, .op = HPF_SUM}},
                    .name = "multigrid coefficients"}));
    return bad == 0 ? HPF_SUCCESS
                    : HPFS_FAIL(HPF_ERR_NUMERIC, "the shift is somewhere negative or not finite");
}

static bool suits(const hpfs_hierarchy *h, const double weakness[], bool has_mass)
{
    bool alike = h->p && (h->plain.has_mass || !has_mass);

    for (int d = 0; d < HPF_GRID_DIMS; d++)
        alike &= weakness[d] < 1.5 * h->weakness[d] && h->weakness[d] < 1.5 * weakness[d];
    return alike;
}

hpf_status hpfs_coefficients_take(hpfs_hierarchy *h, const hpfs_domain *domain,
                                  const hpf_coefficients *given, hpfs_equations *equations)
{
    const bool has_mass = given->shift != 0 || given->shifts;
    double beta[HPF_GRID_DIMS] = {0}, weakness[HPF_GRID_DIMS], unit = fabs(given->shift), mass = 0;

    HPFS_PASS(typical_betas(domain, given, beta));
    for (int d = 0; d < domain->ndims; d++) {
        const int dim = hpfs_level_dim(domain->ndims, d);
        const double width = hpfs_mean_width(domain, dim);
        unit = fmax(unit, beta[dim] / width / width);
    }
    unit = 1 / hpfs_normaliser(unit);
    for (int d = 0; d < HPF_GRID_DIMS; d++)
        weakness[d] = sqrt(beta[0] / beta[d]);
    if (!suits(h, weakness, has_mass)) {
        hpfs_hierarchy_free(h);
        HPFS_PASS(hpfs_hierarchy_build(h, domain, weakness, has_mass));
    }
    if (given->beta)
        HPFS_PASS(hpf_assign(h->x, NULL, given->beta, NULL));
    for (int d = 0; d < domain->ndims; d++)
        HPFS_PASS(set_faces(h, given, d, unit));
    if (h->plain.has_mass)
        HPFS_PASS(set_mass(h, given, unit, &mass));
    *equations = (hpfs_equations){.unit = unit, .singular = !domain->has_dirichlet && mass == 0};
    return hpfs_hierarchy_coarsen(h);
}
