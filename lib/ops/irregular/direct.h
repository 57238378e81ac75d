/* A gather or a scatter without a schedule, for indices that will soon change again. It costs a
 * fraction of an inspection and gives the same bits, but an element travels as often as it is
 * listed. */
#ifndef HPFI_OPS_IRREGULAR_DIRECT_H
#define HPFI_OPS_IRREGULAR_DIRECT_H

#include "array/array.h"
#include "ops/irregular/subscripts.h"

/* Collective. If it leaves `*done` false, nothing is stored, and the caller must inspect: these
 * arrays do not suit it, or an argument is wrong, which the inspection will name. */
hpf_status hpfi_access_directly(hpf_array *dst, const hpf_array *src, const hpfi_indexing *indexing,
                                hpf_op op, bool *done);

#endif
