/* Looking for NaNs in arrays. */
#ifndef HPFI_OPS_REDUCE_NANS_H
#define HPFI_OPS_REDUCE_NANS_H

#include "array/array.h"

/* Collective. Whether an element of one of the arrays is a NaN, or has one as a part. */
hpf_status hpfi_arrays_hold_nan(hpfi_group *group, int count, hpf_array *const arrays[],
                                bool *found);

#endif
