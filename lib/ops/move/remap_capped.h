/* Moving an array's elements to another a slab at a time, so that the target takes its pages as
 * the source gives its own back.
 *
 * One dimension is cut into segments wherever a block of either map begins, and each slab takes an
 * equal share of every segment. So on every rank the source empties as fast as the target fills. */
#ifndef HPFI_OPS_MOVE_REMAP_CAPPED_H
#define HPFI_OPS_MOVE_REMAP_CAPPED_H

#include "array/array.h"
#include "base/renumber.h"

typedef struct {
    hpf_array *array[2]; /* by hpfi_endpoint; both own their storage, and the target is unbacked */
    int dim;
    hpfi_distinct cuts; /* where the segments begin and the last one ends, counted from 0 */
    hpf_index count, moved;
} hpfi_slabs;

/* Collective, as are the moves. The fewest slabs, along the slowest dimension, that keep within the
 * cap. Free them also after a failure. */
hpf_status hpfi_slabs_choose(hpf_array *dst, hpf_array *src, size_t cap, hpfi_slabs *slabs);
void hpfi_slabs_free(hpfi_slabs *slabs);

/* Move the next slab. A failure leaves it where it was. */
hpf_status hpfi_slabs_advance(hpfi_slabs *slabs);
/* Move all that have gone back to the source, whose shadows are lost. */
hpf_status hpfi_slabs_undo(hpfi_slabs *slabs);

#endif
