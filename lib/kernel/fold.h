/* The vector loops of reductions. Elements are adjacent unless a step is given, in bytes. The
 * grouping of a fold depends on its count alone, not on the processor. */
#ifndef HPFI_KERNEL_FOLD_H
#define HPFI_KERNEL_FOLD_H

#include "base/element.h"

/* As hpfi_fold(), but not for HPF_COPY. */
void hpfi_fold_adjacent(hpf_op op, hpf_type type, void *total, const void *from, hpf_index count);

/* *total += conj(x[i]) * y[i], of numbers. */
void hpfi_fold_products(hpf_type type, void *total, const void *x, const void *y, hpf_index count);

/* to[i] = conj(x[i]) * y[i], or their conjunction. `to` may be either factor. */
void hpfi_multiply(hpf_type type, void *to, const void *x, const void *y, hpf_index count);

hpf_index hpfi_count_true(const void *booleans, hpf_index count);
/* An hpf_index of 1 or 0 for each. */
void hpfi_count_each(void *counts, const void *booleans, hpf_index count);

/* The elements side by side: `from` itself if they are, and otherwise `buffer`, filled. */
const void *hpfi_adjacent(size_t size, void *buffer, const void *from, ptrdiff_t step,
                          hpf_index count);

/* Set `count` adjacent elements of any size to `*value`. */
void hpfi_repeat(void *to, const void *value, size_t size, hpf_index count);

/* to[i] = mask[i] ? from[i] : *filler, of any type but HPF_OPAQUE. `to` may be `from`. */
void hpfi_select(size_t size, void *to, const void *from, const void *mask, const void *filler,
                 hpf_index count);

/* The first or last element that equals *value and that `mask`, unless NULL, selects; or -1. */
hpf_index hpfi_find(hpf_type type, const void *from, const void *mask, const void *value,
                    hpf_index count, bool last);

#endif
