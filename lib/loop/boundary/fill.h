/* Filling boundary cells: from the cells that are wanted to the local steps that fill them. */
#ifndef HPFI_LOOP_BOUNDARY_FILL_H
#define HPFI_LOOP_BOUNDARY_FILL_H

#include "loop/boundary/rules.h"

/* The rule that gives a fill its constant or its kernel. */
static inline const hpf_boundary *hpfi_fill_rule(const hpfi_fill *fill)
{
    return hpfi_rule_of(fill->array, fill->dim, fill->layer.side, fill->layer.component);
}

/* Replace the boundary cells in a region by their sources, leaving disjoint boxes, and append the
 * fills in the order in which they must run. Boundary cells whose source is outside `stored` stay
 * in the region, to be fetched from the source's owner. */
hpf_status hpfi_fills_resolve(hpf_array *array, const hpfi_cells *stored, hpfi_vector *region,
                              hpfi_vector *fills);

/* Whether a rank that stores these cells has boundary cells that are computed or fetched. Such
 * boundary cells are filled each time that they are read. */
bool hpfi_boundary_is_volatile(const hpf_array *array, const hpfi_cells *stored);

/* Run a fill on some of its cells, on the calling thread. */
void hpfi_fill_run(const hpfi_fill *fill, const hpfi_cells *cells, hpf_index step, int thread);
/* Run a vector of fills of host arrays, with threads where that pays. */
void hpfi_fills_run(const hpfi_vector *fills, hpf_index step);

#endif
