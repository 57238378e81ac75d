/* Boxes of cells, and regions: vectors of hpfi_cells, none of them empty. */
#ifndef HPFI_MAP_REGION_H
#define HPFI_MAP_REGION_H

#include "base/memory.h"
#include "map/span.h"

/* The product of one ascending span per dimension. */
typedef struct {
    hpfi_span span[HPF_MAX_DIMS];
} hpfi_cells;

/* A real number, since a box need not fit in memory. */
double hpfi_cells_volume(const hpfi_cells *box, int ndims);

/* Take `hole` out of every box in a vector of hpfi_cells. */
hpf_status hpfi_cells_subtract(hpfi_vector *boxes, int ndims, const hpfi_cells *hole);

/* Replace a vector of hpfi_cells, none empty, by disjoint boxes that hold the same cells. The
 * result depends on nothing but the boxes, so two ranks arrive at the same one. */
hpf_status hpfi_cells_make_disjoint(hpfi_vector *boxes, int ndims);

#define HPFI_FOR_CELLS(box, region)                                                                \
    for (const hpfi_cells *box = (region)->items;                                                  \
         box && box < (const hpfi_cells *)(region)->items + (region)->count; box++)

/* Past every index, shadow and offset. */
#define HPFI_FAR (3 * HPFI_INDEX_LIMIT)

static inline hpfi_span hpfi_span_everything(void)
{
    return hpfi_span_between(-HPFI_FAR, HPFI_FAR);
}

/* The indices of an ascending span from `lo` to `hi`. */
static inline hpfi_span hpfi_span_clip(hpfi_span span, hpf_index lo, hpf_index hi)
{
    if (span.step != 1)
        return hpfi_span_intersect(span, hpfi_span_between(lo, hi));
    return hpfi_span_between(hpfi_max(span.first, lo), hpfi_min(hpfi_span_last(span), hi));
}

/* Whether a span that is not empty lies between the ends of `outer`. */
static inline bool hpfi_span_inside(hpfi_span span, hpfi_span outer)
{
    return span.first >= outer.first && hpfi_span_last(span) <= hpfi_span_last(outer);
}

bool hpfi_cells_are_empty(const hpfi_cells *box, int ndims);
/* Cut `box` down to the ends of `limits`. False if nothing is left. */
bool hpfi_cells_clip(hpfi_cells *box, int ndims, const hpfi_cells *limits);
/* Grow `hull`, which may be empty, to a solid box that holds `box`. */
void hpfi_cells_enclose(hpfi_cells *hull, int ndims, const hpfi_cells *box);
/* One of `parts` even shares along a dimension; it may be empty. */
hpfi_cells hpfi_cells_share(const hpfi_cells *box, int dim, int part, int parts);

/* Append a box unless it is empty. */
hpf_status hpfi_region_add(hpfi_vector *region, int ndims, const hpfi_cells *box);
hpf_status hpfi_region_add_all(hpfi_vector *region, const hpfi_vector *more);
/* Append the sums of an index of `box` and one of the solid box `offsets`. */
hpf_status hpfi_region_add_moved(hpfi_vector *region, int ndims, const hpfi_cells *box,
                                 const hpfi_cells *offsets);
hpf_status hpfi_region_subtract(hpfi_vector *region, int ndims, const hpfi_vector *holes);

#endif
