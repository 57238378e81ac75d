/* Long lists of single elements. Moving them is bound by memory traffic, of which the lists
 * themselves are a large part, so they are kept in batches: within one, a side is consecutive and
 * needs no list, or mostly lies so close together that 16 bits suffice. */
#ifndef HPFI_KERNEL_INDEX_LIST_H
#define HPFI_KERNEL_INDEX_LIST_H

#include "kernel/copy.h"

typedef struct hpfi_batches hpfi_batches;

/* NULL, and no failure, if the shape is not of this kind or has no kernel here. Release with
 * hpfi_batches_destroy(), which accepts NULL. */
hpf_status hpfi_batches_create(const hpfi_copy_shape *shape, hpfi_batches **batches);
void hpfi_batches_destroy(hpfi_batches *batches);

/* One of `parts` disjoint shares, with its trips in order. */
void hpfi_batches_run(const hpfi_batches *batches, char *to, const char *from, int part, int parts);

#endif
