/* Long lists of single elements. Moving them is bound by memory traffic, of which the lists
 * themselves are a large part, so they are kept in batches: within one, a side is consecutive and
 * needs no list, or mostly lies so close together that 16 bits suffice. */
#ifndef HPFI_KERNEL_INDEX_LIST_H
#define HPFI_KERNEL_INDEX_LIST_H

#include "kernel/copy.h"

typedef struct hpfi_index_list hpfi_index_list;

/* NULL, and no failure, if the shape is not of this kind or has no kernel here. Release with
 * hpfi_index_list_destroy(), which accepts NULL. */
hpf_status hpfi_index_list_create(const hpfi_copy_shape *shape, hpfi_index_list **batches);
void hpfi_index_list_destroy(hpfi_index_list *batches);

/* One of `parts` disjoint shares, with its trips in order. */
void hpfi_index_list_run(const hpfi_index_list *batches, char *to, const char *from, int part,
                         int parts);

#endif
