#include "solve/iterative/multigrid_kernels.h"

#include <float.h>

/* Through functions, so that a body is compiled in two forms and not in four. */
#define DEFINE_ACCESS(T)                                                                           \
    HPF_FUNCTION T *cell_##T(hpf_field_##T field, hpf_index i, hpf_index j, hpf_index k)           \
    {                                                                                              \
        return &HPF_AT(field, i, j, k);                                                            \
    }
DEFINE_ACCESS(float)
DEFINE_ACCESS(double)
#define SINGLE(field) (*cell_float(field, i, j, k))
#define DOUBLE(field) (*cell_double(field, i, j, k))

/* One form serves all operators. An absent term reads what is in the cache anyway, and counts
 * zero times. Differences come before products, so that smooth values lose nothing by rounding. */
#define DEFINE_OPERATOR(T)                                                                         \
    typedef struct {                                                                               \
        hpf_field_##T x, y, z, mass;                                                               \
        T has_middle, has_mass;                                                                    \
        hpf_index across;                                                                          \
    } operator_##T;                                                                                \
                                                                                                   \
    static inline operator_##T operator_of_##T(const hpf_box *box)                                 \
    {                                                                                              \
        const hpfs_stencil_argument *terms = (const hpfs_stencil_argument *)box->argument;         \
        HPF_FIELDS(box, T, x, y, z, mass);                                                         \
        const operator_##T a = {                                                                   \
            x, y, z, mass, (T)terms->has_middle, (T)terms->has_mass, terms->has_middle};           \
        return a;                                                                                  \
    }                                                                                              \
                                                                                                   \
    HPF_FUNCTION T diagonal_##T(operator_##T a, hpf_index i, hpf_index j, hpf_index k)             \
    {                                                                                              \
        return ((HPF_AT(a.x, i - 1, j, k) + HPF_AT(a.x, i, j, k)) +                                \
                (HPF_AT(a.z, i, j, k - 1) + HPF_AT(a.z, i, j, k))) +                               \
               (a.has_middle * (HPF_AT(a.y, i, j - a.across, k) + HPF_AT(a.y, i, j, k)) +          \
                a.has_mass * HPF_AT(a.mass, i, j, k));                                             \
    }                                                                                              \
                                                                                                   \
    HPF_FUNCTION T apply_##T(operator_##T a, hpf_field_##T u, hpf_index i, hpf_index j,            \
                             hpf_index k)                                                          \
    {                                                                                              \
        const T here = HPF_AT(u, i, j, k);                                                         \
        const T x = HPF_AT(a.x, i - 1, j, k) * (here - HPF_AT(u, i - 1, j, k)) +                   \
                    HPF_AT(a.x, i, j, k) * (here - HPF_AT(u, i + 1, j, k));                        \
        const T y = HPF_AT(a.y, i, j - a.across, k) * (here - HPF_AT(u, i, j - a.across, k)) +     \
                    HPF_AT(a.y, i, j, k) * (here - HPF_AT(u, i, j + a.across, k));                 \
        const T z = HPF_AT(a.z, i, j, k - 1) * (here - HPF_AT(u, i, j, k - 1)) +                   \
                    HPF_AT(a.z, i, j, k) * (here - HPF_AT(u, i, j, k + 1));                        \
        return (x + y) + (z + a.has_mass * HPF_AT(a.mass, i, j, k) * here);                        \
    }
DEFINE_OPERATOR(float)
DEFINE_OPERATOR(double)

#define OPERAND(n, T) HPF_FIELD(box, HPFS_OPERATOR_USES + (n), T)

static inline double weight_of(const hpf_box *box)
{
    return ((const hpfs_stencil_argument *)box->argument)->weight;
}

/* The one point of a singular problem's coarsest level has no equation. */
HPFS_KERNEL(relax_from_zero)
{
    const operator_float a = operator_of_float(box);
    const hpf_field_float next = OPERAND(0, float), f = OPERAND(1, float);
    const float weight = (float)weight_of(box);
    HPF_FOR(box, (i, j, k), {
        const float diagonal = diagonal_float(a, i, j, k);
        SINGLE(next) = weight * SINGLE(f) / (diagonal > 0 ? diagonal : FLT_MAX);
    });
}

HPFS_KERNEL(relax)
{
    const operator_float a = operator_of_float(box);
    const hpf_field_float next = OPERAND(0, float), f = OPERAND(1, float), u = OPERAND(2, float);
    const float weight = (float)weight_of(box);
    HPF_FOR(box, (i, j, k), {
        const float here = SINGLE(u), left = SINGLE(f) - apply_float(a, u, i, j, k);
        SINGLE(next) = here + weight / diagonal_float(a, i, j, k) * left;
    });
}

HPFS_KERNEL(residual)
{
    const operator_float a = operator_of_float(box);
    const hpf_field_float r = OPERAND(0, float), f = OPERAND(1, float), u = OPERAND(2, float);
    HPF_FOR(box, (i, j, k), SINGLE(r) = SINGLE(f) - apply_float(a, u, i, j, k));
}

HPFS_KERNEL(measure)
{
    const operator_float a = operator_of_float(box);
    const hpf_field_float p = OPERAND(0, float), r = OPERAND(1, float), z = OPERAND(2, float);
    HPF_FOR_REDUCE(box, (i, j, k),
                   ((SUM, double, zr), (SUM, double, pr), (SUM, double, zaz), (SUM, double, paz)), {
                       const double az = apply_float(a, z, i, j, k);
                       zr += (double)SINGLE(z) * SINGLE(r);
                       pr += (double)SINGLE(p) * SINGLE(r);
                       zaz += SINGLE(z) * az;
                       paz += SINGLE(p) * az;
                   });
}

HPF_FUNCTION hpf_index link_at(hpf_field_int64_t links, hpf_index i, int column)
{
    return HPF_AT(links, i, column);
}

HPF_FUNCTION double entry_at(hpf_field_double table, hpf_index i, int column)
{
    return HPF_AT(table, i, column);
}

/* The one or two children of a point along a dimension. A face across it has one. */
HPF_FUNCTION hpf_bounds children(hpf_field_int64_t links, hpf_index i, int dim, int across)
{
    const hpf_index last = link_at(links, i, HPFS_LAST_CHILD + dim);
    const hpf_bounds both = {
        dim == across ? last : link_at(links, i - 1, HPFS_LAST_CHILD + dim) + 1, last};
    return both;
}

HPF_FUNCTION float sum_of_rows(hpf_field_float fine, hpf_bounds x, hpf_bounds y, hpf_index k)
{
    const float two_x = (float)(x.hi - x.lo), two_y = (float)(y.hi - y.lo);
    return (HPF_AT(fine, x.lo, y.lo, k) + two_x * HPF_AT(fine, x.hi, y.lo, k)) +
           two_y * (HPF_AT(fine, x.lo, y.hi, k) + two_x * HPF_AT(fine, x.hi, y.hi, k));
}

HPF_FUNCTION float sum_of_children(hpf_field_float fine, hpf_field_int64_t links, int across,
                                   hpf_index i, hpf_index j, hpf_index k)
{
    const hpf_bounds x = children(links, i, 0, across), y = children(links, j, 1, across),
                     z = children(links, k, 2, across);
    return sum_of_rows(fine, x, y, z.lo) + (float)(z.hi - z.lo) * sum_of_rows(fine, x, y, z.hi);
}

HPFS_KERNEL(add_children)
{
    HPF_FIELDS(box, float, coarse, fine);
    const hpf_field_int64_t links = HPF_FIELD(box, 2, int64_t);
    HPF_FOR(box, (i, j, k), SINGLE(coarse) = sum_of_children(fine, links, -1, i, j, k));
}

HPFS_KERNEL(add_parent)
{
    HPF_FIELDS(box, float, fine, coarse);
    const hpf_field_int64_t links = HPF_FIELD(box, 2, int64_t);
    HPF_FOR(box, (i, j, k), {
        SINGLE(fine) +=
            *cell_float(coarse, link_at(links, i, HPFS_PARENT), link_at(links, j, HPFS_PARENT + 1),
                        link_at(links, k, HPFS_PARENT + 2));
    });
}

HPFS_KERNEL(coarsen_faces)
{
    const int dim = *(const int *)box->argument;
    HPF_FIELDS(box, float, coarse, fine);
    const hpf_field_int64_t links = HPF_FIELD(box, 2, int64_t);
    const hpf_field_double ratios = HPF_FIELD(box, 3, double);
    HPF_FOR(box, (i, j, k), {
        const hpf_index face = dim == 0 ? i : dim == 1 ? j : k;
        SINGLE(coarse) =
            (float)entry_at(ratios, face, dim) * sum_of_children(fine, links, dim, i, j, k);
    });
}

HPFS_KERNEL(advance)
{
    const hpfs_advance_argument by = *(const hpfs_advance_argument *)box->argument;
    const float old_share = (float)by.old_share;
    const hpf_field_double x = HPF_FIELD(box, 0, double);
    const hpf_field_float p = HPF_FIELD(box, 1, float), z = HPF_FIELD(box, 2, float);
    HPF_FOR(box, (i, j, k), {
        const float old = SINGLE(p), direction = SINGLE(z) + (old_share == 0 ? 0 : old_share * old);
        DOUBLE(x) += by.step * direction;
        SINGLE(p) = direction;
    });
}

HPFS_KERNEL(true_residual)
{
    const operator_double a = operator_of_double(box);
    const hpf_field_float r = OPERAND(0, float);
    const hpf_field_double b = OPERAND(1, double), x = OPERAND(2, double);
    const double weight = weight_of(box);
    HPF_FOR_REDUCE(box, (i, j, k), ((SUM, double, squares), (SUM, double, term_squares)), {
        const double left = weight * (DOUBLE(b) - apply_double(a, x, i, j, k));
        const double term = weight * diagonal_double(a, i, j, k) * DOUBLE(x);
        SINGLE(r) = (float)left;
        squares += left * left;
        term_squares += term * term;
    });
}

HPF_FUNCTION double volume_at(hpf_field_double geometry, hpf_index i, hpf_index j, hpf_index k)
{
    return entry_at(geometry, i, HPFS_WIDTH) *
           (entry_at(geometry, j, HPFS_WIDTH + 1) * entry_at(geometry, k, HPFS_WIDTH + 2));
}

HPF_FUNCTION double scaled(hpfs_scaling by, double value, double volume)
{
    return by.factor * (value - by.offset) * (by.by_volume * volume + (1 - by.by_volume));
}

HPFS_KERNEL(survey)
{
    HPF_FIELDS(box, double, x, geometry);
    HPF_FOR_REDUCE(box, (i, j, k), ((MAX, double, largest), (SUM, double, total)), {
        const double value = DOUBLE(x), size = value < 0 ? -value : value;
        largest = size > largest ? size : largest;
        total += value * volume_at(geometry, i, j, k);
    });
}

HPFS_KERNEL(rescale)
{
    const hpfs_scaling by = *(const hpfs_scaling *)box->argument;
    HPF_FIELDS(box, double, x, geometry);
    HPF_FOR_REDUCE(box, (i, j, k), ((SUM, double, squares)), {
        const double value = scaled(by, DOUBLE(x), volume_at(geometry, i, j, k));
        DOUBLE(x) = value;
        squares += (by.weight * value) * (by.weight * value);
    });
}

HPFS_KERNEL(narrow)
{
    const hpfs_scaling by = *(const hpfs_scaling *)box->argument;
    const hpf_field_float single = HPF_FIELD(box, 0, float);
    const hpf_field_double x = HPF_FIELD(box, 1, double), geometry = HPF_FIELD(box, 2, double);
    HPF_FOR(box, (i, j, k),
            SINGLE(single) = (float)scaled(by, DOUBLE(x), volume_at(geometry, i, j, k)));
}

HPFS_KERNEL(widen)
{
    const double factor = *(const double *)box->argument;
    const hpf_field_double x = HPF_FIELD(box, 0, double);
    const hpf_field_float single = HPF_FIELD(box, 1, float);
    HPF_FOR(box, (i, j, k), DOUBLE(x) = factor * SINGLE(single));
}

/* 0 for a value that is positive and finite, and otherwise 1. */
HPF_FUNCTION double fault_of(double value)
{
    const double finite = value <= DBL_MAX ? value : 0;
    return finite > 0 ? 0.0 : 1.0;
}

/* The two half cells are resistors in series. At an end, the one point stands for both. */
HPFS_KERNEL(average_onto_faces)
{
    const hpfs_face_argument on = *(const hpfs_face_argument *)box->argument;
    const hpf_index x = on.dim == 0, y = on.dim == 1, z = on.dim == 2;
    const double by_width = on.cell_centred;
    HPF_FIELDS(box, double, faces, beta, geometry);
    HPF_FOR(box, (i, j, k), {
        const double lower = volume_at(geometry, i, j, k),
                     upper = volume_at(geometry, i + x, j + y, k + z);
        const double here = DOUBLE(beta), next = *cell_double(beta, i + x, j + y, k + z);
        const double below = lower > 0 ? here : next, above = upper > 0 ? next : here;
        const double share = by_width * lower / (lower + upper) + (1 - by_width) / 2;
        const double mean = below / (share + (1 - share) * (below / above));
        DOUBLE(faces) = fault_of(below) + fault_of(above) > 0 ? -1 : mean;
    });
}

HPFS_KERNEL(set_faces)
{
    const hpfs_face_argument on = *(const hpfs_face_argument *)box->argument;
    const hpf_field_double wide = HPF_FIELD(box, 0, double), geometry = HPF_FIELD(box, 2, double);
    const hpf_field_float single = HPF_FIELD(box, 1, float);
    const int x = on.dim == 0 ? HPFS_INVERSE_GAP : HPFS_WIDTH,
              y = on.dim == 1 ? HPFS_INVERSE_GAP : HPFS_WIDTH,
              z = on.dim == 2 ? HPFS_INVERSE_GAP : HPFS_WIDTH;
    HPF_FOR_REDUCE(box, (i, j, k), ((SUM, double, faults)), {
        const double shape = entry_at(geometry, i, x) *
                             (entry_at(geometry, j, y + 1) * entry_at(geometry, k, z + 2));
        const double given = DOUBLE(wide), beta = ((shape > 0) & (on.is_uniform == 0)) ? given : 1;
        const double conductance = on.factor * beta * shape;
        DOUBLE(wide) = conductance;
        SINGLE(single) = (float)conductance;
        faults += fault_of(beta);
    });
}

HPFS_KERNEL(set_mass)
{
    const hpfs_scaling by = *(const hpfs_scaling *)box->argument;
    const hpf_field_double wide = HPF_FIELD(box, 0, double), geometry = HPF_FIELD(box, 2, double);
    const hpf_field_float single = HPF_FIELD(box, 1, float);
    HPF_FOR_REDUCE(box, (i, j, k), ((SUM, double, faults), (SUM, double, total)), {
        const double given = DOUBLE(wide);
        const double mass = scaled(by, by.from_zero != 0 ? 0 : given, volume_at(geometry, i, j, k));
        DOUBLE(wide) = mass;
        SINGLE(single) = (float)mass;
        faults += fault_of(mass == 0 ? 1 : mass);
        total += mass;
    });
}

HPFS_TABLE(hpfs_multigrid_kernels, hpfs_multigrid_table) = {
    relax_from_zero, relax,         residual, measure, add_children, add_parent, coarsen_faces,
    advance,         true_residual, survey,   rescale, narrow,       widen,      average_onto_faces,
    set_faces,       set_mass};
