/* The cells of an array on a rank, and their addresses.
 *
 * A cell's coordinate is its part's first index plus its local index. In a
 * contiguous dimension that is the global index, never wrapped around a periodic bound. */
#ifndef HPFI_ARRAY_REGION_H
#define HPFI_ARRAY_REGION_H

#include "array/array.h"
#include "map/region.h"

/* What a rank owns, and what it stores. Both are empty for a rank outside the map. */
hpfi_cells hpfi_owned_cells(const hpfi_map *map, int rank);
hpfi_cells hpfi_stored_cells(const hpf_array *array, int rank);

/* The address of a box's first cell on this rank. */
static inline char *hpfi_cells_address(const hpf_array *array, const hpfi_cells *box)
{
    const hpf_view *view = &array->view;
    hpf_index offset = 0;

    for (int d = 0; d < view->ndims; d++)
        offset += (box->span[d].first - view->first[d]) * view->stride[d];
    return (char *)view->data + offset * (hpf_index)array->element.size;
}

/* Called with `count` cells of an array, `step` bytes apart. */
typedef void hpfi_row_visitor(char *row, ptrdiff_t step, hpf_index count, void *argument);
/* Visit a box that this rank stores, in rows that are as long as its extents allow. */
void hpfi_for_each_row(const hpf_array *array, const hpfi_cells *box, hpfi_row_visitor *visit,
                       void *argument);

#endif
