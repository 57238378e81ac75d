/* One use of a loop, in normal form, and the cells that iterations touch through it. */
#ifndef HPFI_LOOP_USE_H
#define HPFI_LOOP_USE_H

#include "base/key.h"
#include "hpfrt/loop.h"
#include "loop/offsets.h"

typedef struct {
    hpf_access access; /* HPF_UPDATE for scratch */
    bool anywhere;     /* the offsets are `*` */
    /* It has `terms` that are not plain offsets, so the array may have any rank. */
    bool subscripted;
    /* Plain offsets, or those with components: each of the loop's indices subscripts one
     * dimension, unscaled and in any order, and the other subscripts are constant. */
    bool shifts;
    hpfi_vector offsets; /* if it shifts: solid hpfi_cells, in the loop's dimensions */
    hpfi_cells reach;    /* their hull */
    hpfi_vector terms;   /* hpfi_term; if it shifts too, one for each box of offsets */
    /* For each dimension of the array: the one index that all its subscripts depend on, or -1. */
    int follows[HPF_MAX_DIMS];
    bool wraps;    /* indices beyond the bounds wrap round */
    bool may_copy; /* a read that a private copy serves if the shadow cannot */
    /* The kernel's field is a private buffer, not the array's storage. */
    bool scratch, copied;
} hpfi_declared_use;

/* Take a use of a loop with `ndims` dimensions. Free it even if this fails. */
hpf_status hpfi_use_init(hpfi_declared_use *use, const hpf_use *declared, int ndims);
void hpfi_use_free(hpfi_declared_use *use);

static inline bool hpfi_use_is_private(const hpfi_declared_use *use)
{
    return use->scratch || use->copied;
}

static inline size_t hpfi_use_term_count(const hpfi_declared_use *use)
{
    return use->subscripted ? use->terms.count : use->offsets.count;
}

/* What one term touches from a box of iterations: the sums of a cell of `base` and one of the solid
 * box `by`. Both have the array's `rank`. False if there are none. Where a subscript divides, has
 * several indices or has wide ranges with gaps, this may be more than is touched, but has the same
 * ends. */
bool hpfi_term_cells(const hpfi_declared_use *use, size_t term, int rank,
                     const hpfi_cells *iterations, hpfi_cells *base, hpfi_cells *by);

/* Whether every subscript in a dimension of the array is just the index that it follows. */
bool hpfi_use_is_exact(const hpfi_declared_use *use, int d);

uint64_t hpfi_use_hash(const hpfi_declared_use *use, int ndims, uint64_t hash);

#endif
