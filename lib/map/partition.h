/* Cutting a sequence of weighted items into consecutive parts whose heaviest is the lightest
 * possible. */
#ifndef HPFI_MAP_PARTITION_H
#define HPFI_MAP_PARTITION_H

#include "hpfrt/types.h"

/* Several sequences that must be cut in the same places, as the rows of a grid of ranks are.
 * `before[i * strips + s]` is the weight of the first `i` items of strip `s`, for `i` up to
 * `items`. All weights together are at most 2^62. */
typedef struct {
    hpf_index items, strips;
    const int64_t *before;
} hpfi_strips;

/* Set `cut[p]` to the first item of part `p`, and `cut[parts]` to their count. Returns the most
 * that any part has of any strip. No part is empty unless there are too few items, and among the
 * best cuts it prefers those near equal shares. */
int64_t hpfi_partition(const hpfi_strips *strips, int parts, hpf_index cut[]);

#endif
