/* Reflects of arrays that may have the rule HPF_PRESET. */
#ifndef HPFI_LOOP_BOUNDARY_REFLECT_H
#define HPFI_LOOP_BOUNDARY_REFLECT_H

#include "array/array.h"
#include "hpfrt/halo.h"

/* As hpf_reflect(), or if there are `stencils`, as hpf_reflect_stencils(). */
hpf_status hpfi_reflect_by_rules(int count, hpf_array *const arrays[], const hpf_halo *halo,
                                 const hpf_stencil stencils[]);

#endif
