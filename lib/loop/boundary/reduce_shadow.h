/* Combining shadow cells into their elements, across physical boundaries too. */
#ifndef HPFI_LOOP_BOUNDARY_REDUCE_SHADOW_H
#define HPFI_LOOP_BOUNDARY_REDUCE_SHADOW_H

#include "array/array.h"
#include "hpfrt/halo.h"

/* As hpf_reduce_shadow(), for at least one array. */
hpf_status hpfi_reduce_shadow_by_rules(int count, hpf_array *const arrays[], const hpf_halo *halo,
                                       hpf_op op);

#endif
