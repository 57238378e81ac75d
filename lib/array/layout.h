/* Where a rank's cells lie in memory. */
#ifndef HPFI_ARRAY_LAYOUT_H
#define HPFI_ARRAY_LAYOUT_H

#include "array/array.h"

/* Fill in the array's view, all but its strides and addresses. */
void hpfi_layout_measure(hpf_array *array);
/* The same with the strides. `stride` is the caller's, or NULL to choose
 * strides. */
hpf_status hpfi_layout_choose(hpf_array *array, const hpf_index stride[]);

/* The number of stored cells along a dimension, shadows included. */
static inline hpf_index hpfi_stored_extent(const hpf_view *view, int dim)
{
    return view->shadow[dim].lo + view->count[dim] + view->shadow[dim].hi;
}

bool hpfi_stores_cells(const hpf_view *view);
/* Bytes from the first stored cell to the first owned one. */
ptrdiff_t hpfi_owned_offset(const hpf_array *array);
/* Set the view's addresses from that of the first stored cell. */
void hpfi_layout_place(hpf_array *array, void *base);

/* The bytes of a cache line in the array's memory. Padded rows begin on one. */
hpf_index hpfi_layout_line(const hpf_array *array);

#endif
