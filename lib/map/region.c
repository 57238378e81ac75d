/* The algebra of boxes of cells. */
#include "map/region.h"

static hpf_status push_with(hpfi_vector *boxes, hpfi_cells box, int dim, hpf_index first,
                            hpf_index count, hpf_index step)
{
    box.span[dim] = (hpfi_span){first, count, count > 1 ? step : 1};
    return count > 0 ? HPFI_PUSH(boxes, &box) : HPF_SUCCESS;
}

/* The part of `box` whose index in `dim` is outside `hole`, which is a subset of its span there. */
static hpf_status push_outside(hpfi_vector *boxes, const hpfi_cells *box, int dim, hpfi_span hole)
{
    const hpfi_span all = box->span[dim];
    const hpf_index last = hpfi_span_last(hole), gaps = hole.count - 1;
    const hpf_index gap = gaps > 0 ? hole.step / all.step - 1 : 0;

    HPFI_PASS(
        push_with(boxes, *box, dim, all.first, (hole.first - all.first) / all.step, all.step));
    /* The gaps form a table; cut it whichever way gives fewer boxes. */
    for (hpf_index i = 0; i < hpfi_min(gap, gaps); i++)
        HPFI_PASS(gap <= gaps ? push_with(boxes, *box, dim, hole.first + (i + 1) * all.step, gaps,
                                          hole.step)
                              : push_with(boxes, *box, dim, hole.first + i * hole.step + all.step,
                                          gap, all.step));
    return push_with(boxes, *box, dim, last + all.step, (hpfi_span_last(all) - last) / all.step,
                     all.step);
}

static bool overlap(const hpfi_cells *a, const hpfi_cells *b, int ndims, hpfi_cells *common)
{
    for (int d = 0; d < ndims; d++) {
        common->span[d] = hpfi_span_intersect(a->span[d], b->span[d]);
        if (common->span[d].count == 0)
            return false;
    }
    return true;
}

hpf_status hpfi_cells_subtract(hpfi_vector *boxes, int ndims, const hpfi_cells *hole)
{
    /* Downwards, so that the remains, which go to the end, are not looked at again. */
    for (size_t i = boxes->count; i-- > 0;) {
        hpfi_cells *all = boxes->items, box = all[i], common;
        if (!overlap(&box, hole, ndims, &common))
            continue;
        all[i] = all[--boxes->count];
        /* The last dimension first, which keeps the rows of the first whole. */
        for (int d = ndims - 1; d >= 0; d--) {
            HPFI_PASS(push_outside(boxes, &box, d, common.span[d]));
            box.span[d] = common.span[d];
        }
    }
    return HPF_SUCCESS;
}

double hpfi_cells_volume(const hpfi_cells *box, int ndims)
{
    double cells = 1;

    for (int d = 0; d < ndims; d++)
        cells *= (double)box->span[d].count;
    return cells;
}

hpf_status hpfi_cells_make_disjoint(hpfi_vector *boxes, int ndims)
{
    hpfi_vector kept = {0};
    hpf_status status = HPF_SUCCESS;

    if (boxes->count < 2)
        return HPF_SUCCESS;
    /* The largest first: a stencil's boxes mostly lie inside one another. */
    while (boxes->count > 0) {
        const hpfi_cells *all = boxes->items;
        hpfi_cells largest = all[0];
        for (size_t i = 1; i < boxes->count; i++)
            if (hpfi_cells_volume(&all[i], ndims) > hpfi_cells_volume(&largest, ndims))
                largest = all[i];
        HPFI_TRY(HPFI_PUSH(&kept, &largest));
        HPFI_TRY(hpfi_cells_subtract(boxes, ndims, &largest));
    }
done:
    hpfi_vector_free(boxes);
    *boxes = kept;
    return status;
}

bool hpfi_cells_are_empty(const hpfi_cells *box, int ndims)
{
    for (int d = 0; d < ndims; d++)
        if (box->span[d].count == 0)
            return true;
    return false;
}

bool hpfi_cells_clip(hpfi_cells *box, int ndims, const hpfi_cells *limits)
{
    for (int d = 0; d < ndims; d++) {
        const hpfi_span limit = limits->span[d];
        box->span[d] = hpfi_span_clip(box->span[d], limit.first, hpfi_span_last(limit));
        if (box->span[d].count == 0)
            return false;
    }
    return true;
}

void hpfi_cells_enclose(hpfi_cells *hull, int ndims, const hpfi_cells *box)
{
    if (hpfi_cells_are_empty(box, ndims))
        return;
    if (hpfi_cells_are_empty(hull, ndims))
        *hull = *box;
    for (int d = 0; d < ndims; d++) {
        const hpfi_span a = hull->span[d], b = box->span[d];
        hull->span[d] = hpfi_span_between(hpfi_min(a.first, b.first),
                                          hpfi_max(hpfi_span_last(a), hpfi_span_last(b)));
    }
}

hpfi_cells hpfi_cells_share(const hpfi_cells *box, int dim, int part, int parts)
{
    const hpfi_span all = box->span[dim];
    const hpf_index start = hpfi_share_start(all.count, part, parts);
    const hpf_index count = hpfi_share_start(all.count, part + 1, parts) - start;
    hpfi_cells share = *box;

    share.span[dim] = (hpfi_span){all.first + start * all.step, count, count > 1 ? all.step : 1};
    return share;
}

hpf_status hpfi_region_add(hpfi_vector *region, int ndims, const hpfi_cells *box)
{
    return hpfi_cells_are_empty(box, ndims) ? HPF_SUCCESS : HPFI_PUSH(region, box);
}

hpf_status hpfi_region_add_all(hpfi_vector *region, const hpfi_vector *more)
{
    HPFI_FOR_CELLS(box, more)
        HPFI_PASS(HPFI_PUSH(region, box));
    return HPF_SUCCESS;
}

hpf_status hpfi_region_add_moved(hpfi_vector *region, int ndims, const hpfi_cells *box,
                                 const hpfi_cells *offsets)
{
    if (ndims == 0)
        return HPFI_PUSH(region, box);
    const int d = ndims - 1;
    const hpfi_span span = box->span[d], by = offsets->span[d];
    hpfi_cells moved = *box;

    if (by.count >= span.step) {
        moved.span[d] =
            hpfi_span_between(span.first + by.first, hpfi_span_last(span) + hpfi_span_last(by));
        return hpfi_region_add_moved(region, d, &moved, offsets);
    }
    for (hpf_index offset = by.first; offset <= hpfi_span_last(by); offset++) {
        moved.span[d].first = span.first + offset;
        HPFI_PASS(hpfi_region_add_moved(region, d, &moved, offsets));
    }
    return HPF_SUCCESS;
}

hpf_status hpfi_region_subtract(hpfi_vector *region, int ndims, const hpfi_vector *holes)
{
    HPFI_FOR_CELLS(hole, holes)
        HPFI_PASS(hpfi_cells_subtract(region, ndims, hole));
    return HPF_SUCCESS;
}
