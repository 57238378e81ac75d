/* Checking an alignment, and composing it with its target's. */
#include "map/alignment.h"

#include <inttypes.h>

static bool has_elements(const hpfi_alignment_spaces *spaces)
{
    for (int d = 0; d < spaces->ndims; d++)
        if (hpfi_bounds_extent(spaces->bounds[d]) == 0)
            return false;
    return true;
}

static hpf_status check_inside(hpf_bounds target, int t, int dim, hpf_index index, hpfi_wide cell)
{
    if (cell >= target.lo && cell <= target.hi)
        return HPF_SUCCESS;
    return HPFI_FAIL(HPF_ERR_ARG,
                     "index %" PRId64 " of the %s dimension lands at %.0Lf, outside the bounds "
                     "%" PRId64 ":%" PRId64 " of the target's %s dimension",
                     index, hpfi_ordinal(dim), (long double)cell, target.lo, target.hi,
                     hpfi_ordinal(t));
}

static hpf_status follow(hpfi_alignment *alignment, const hpfi_alignment_spaces *spaces, int t,
                         hpf_subscript subscript, hpfi_wide offset)
{
    const int dim = subscript.dim;
    const hpf_index stride = subscript.stride ? subscript.stride : 1;
    const hpf_bounds target = spaces->target[t];

    if (dim < 0 || dim >= spaces->ndims)
        return HPFI_FAIL(HPF_ERR_ARG,
                         "the %s subscript names dimension %d, but they run from 0 to %d",
                         hpfi_ordinal(t), dim, spaces->ndims - 1);
    if (!hpfi_within_limit(stride))
        return HPFI_FAIL(HPF_ERR_LIMIT, "the stride %" PRId64 " is past the limit of 2^60", stride);
    for (int earlier = 0; earlier < t; earlier++)
        if (alignment->with[earlier].dim == dim)
            return HPFI_FAIL(HPF_ERR_ARG,
                             "the %s dimension is in both the %s and the %s subscript; an "
                             "alignment cannot be diagonal",
                             hpfi_ordinal(dim), hpfi_ordinal(earlier), hpfi_ordinal(t));

    const hpf_bounds bounds = spaces->bounds[dim];
    hpfi_span cells = {target.lo, hpfi_bounds_extent(bounds), stride};
    if (cells.count > 0) {
        const hpfi_wide first = (hpfi_wide)stride * bounds.lo + offset;
        HPFI_PASS(check_inside(target, t, dim, bounds.lo, first));
        HPFI_PASS(check_inside(target, t, dim, bounds.hi, (hpfi_wide)stride * bounds.hi + offset));
        cells.first = (hpf_index)first;
    }
    alignment->with[t] = (hpfi_landing){HPF_ALIGN_DIM, dim, cells};
    return HPF_SUCCESS;
}

hpf_status hpfi_alignment_set(hpfi_alignment *alignment, const hpfi_alignment_spaces *spaces, int t,
                              hpf_subscript subscript, hpfi_wide offset)
{
    const hpf_bounds target = spaces->target[t];
    hpfi_span cells = hpfi_span_between(target.lo, target.hi);

    switch (subscript.kind) {
    case HPF_ALIGN_DIM:
        return follow(alignment, spaces, t, subscript, offset);
    case HPF_ALIGN_CONSTANT:
        if (offset < target.lo || offset > target.hi)
            return HPFI_FAIL(HPF_ERR_ARG,
                             "the constant %.0Lf is outside the bounds %" PRId64 ":%" PRId64
                             " of the target's %s dimension",
                             (long double)offset, target.lo, target.hi, hpfi_ordinal(t));
        cells = (hpfi_span){(hpf_index)offset, 1, 1};
        break;
    case HPF_ALIGN_REPLICATED:
        if (cells.count == 0 && has_elements(spaces))
            return HPFI_FAIL(HPF_ERR_ARG,
                             "the target's %s dimension is empty, so elements replicated over it "
                             "would have no owner",
                             hpfi_ordinal(t));
        break;
    default:
        return HPFI_FAIL(HPF_ERR_ARG, "the kind %d of the %s subscript is no hpf_subscript_kind",
                         (int)subscript.kind, hpfi_ordinal(t));
    }
    alignment->with[t] = (hpfi_landing){subscript.kind, -1, cells};
    return HPF_SUCCESS;
}

hpf_status hpfi_alignment_from_struct(const hpfi_alignment_spaces *spaces,
                                      const hpf_alignment *given, hpfi_alignment *alignment)
{
    if (!given)
        return HPFI_FAIL(HPF_ERR_ARG, "alignment is NULL");
    HPFI_PASS(HPFI_CHECK_RESERVED(given, "the alignment"));
    for (int t = 0; t < spaces->target_ndims; t++)
        HPFI_PASS(hpfi_alignment_set(alignment, spaces, t, given->with[t], given->with[t].offset));
    return HPF_SUCCESS;
}

hpfi_alignment hpfi_alignment_identity(const hpfi_template *root)
{
    hpfi_alignment identity = {0};

    for (int t = 0; t < root->ndims; t++)
        identity.with[t] =
            (hpfi_landing){HPF_ALIGN_DIM, t, {root->dim[t].lo, root->dim[t].extent, 1}};
    return identity;
}

hpfi_alignment hpfi_alignment_compose(const hpfi_template *root, const hpfi_alignment *outer,
                                      const hpf_bounds target[], const hpfi_alignment *inner)
{
    hpfi_alignment both = *outer;

    for (int t = 0; t < root->ndims; t++) {
        const hpfi_landing *via = &outer->with[t];
        if (via->kind != HPF_ALIGN_DIM)
            continue;
        hpfi_landing *landing = &both.with[t];
        *landing = inner->with[via->dim];
        hpfi_span *cells = &landing->cells;
        cells->first = via->cells.first + (cells->first - target[via->dim].lo) * via->cells.step;
        /* Only a step that is never taken can overflow. */
        if (!hpfi_mul_fits(cells->step, via->cells.step, &cells->step))
            cells->step = 1;
    }
    return both;
}
