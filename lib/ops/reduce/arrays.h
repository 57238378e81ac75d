/* Reductions of whole arrays and sections. Their arrays are of one group. */
#ifndef HPFI_OPS_REDUCE_ARRAYS_H
#define HPFI_OPS_REDUCE_ARRAYS_H

#include "array/array.h"
#include "hpfrt/reduce.h"

/* As hpf_reduce(), for at least one reduction. */
hpf_status hpfi_reduce(int count, const hpf_reduction reductions[]);

/* All of that but the exchange: open a set of this rank's totals. Close it even if this fails. */
hpf_status hpfi_reduce_prepare(int count, const hpf_reduction reductions[], hpf_pending *totals);

/* As hpf_reduce_dim(). */
hpf_status hpfi_reduce_dim(hpf_array *dst, const hpf_range to[], const hpf_reduction *reduction,
                           int dim);

#endif
