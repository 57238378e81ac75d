/* The one-call exchanges of shadows, as in hpfrt/halo.h. The arrays share one runtime. */
#ifndef HPFI_OPS_MOVE_REFLECT_H
#define HPFI_OPS_MOVE_REFLECT_H

#include "hpfrt/halo.h"
#include "plan/runtime.h"

/* Adds what an array's boundary rules ask for to the plan. It is given a halo or else a stencil. */
typedef hpf_status hpfi_reflect_addition(hpf_plan *plan, hpf_array *array, const hpf_halo *halo,
                                         const hpf_stencil *stencil);

/* `addition` may be NULL. */
hpf_status hpfi_reflect(int count, hpf_array *const arrays[], const hpf_halo *halo,
                        hpfi_reflect_addition *addition);
hpf_status hpfi_reflect_stencils(int count, hpf_array *const arrays[], const hpf_stencil stencils[],
                                 hpfi_reflect_addition *addition);

/* For hpf_reduce_shadow(), which also follows the boundary rules: the transfer of the cells that a
 * reflect fills, and what that depends on. */
hpf_status hpfi_plan_add_shadow_reduction(hpf_plan *plan, hpf_array *array, const hpf_halo *halo,
                                          hpf_op op);
void hpfi_shadows_add_to_key(int count, hpf_array *const arrays[], const hpf_halo *halo,
                             hpfi_key *key);

#endif
