/* One reduction to scalars among several whose states lie side by side, and travel as one message.
 * Reductions of arrays, of scalars and of loops all end this way. */
#ifndef HPFI_OPS_REDUCE_TOTAL_H
#define HPFI_OPS_REDUCE_TOTAL_H

#include "ops/reduce/reducer.h"

typedef struct {
    hpfi_reducer reducer;
    hpf_index count; /* of states */
    size_t at;       /* where the first begins among all the states */
    void *result;
    /* Where a located element's number goes, as its index in this box. With none, each index is
     * one below its lower bound. */
    hpf_index *location;
    int ndims;
    hpf_bounds bounds[HPF_MAX_DIMS];
} hpfi_total;

/* Check a caller's set of scalars, and describe its plain reduction. */
hpf_status hpfi_total_of_scalars(const hpf_scalars *set, hpfi_total *total);
/* Put its states after the `*bytes` of the earlier ones, and count them in. */
hpf_status hpfi_total_place(hpfi_total *total, size_t *bytes);

/* These are given all the states. */
void hpfi_total_merge(const hpfi_total *total, void *earlier, const void *later);
void hpfi_total_deliver(const hpfi_total *total, const void *states);

#endif
