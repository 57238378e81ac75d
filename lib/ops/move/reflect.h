/* The one-call exchanges of shadows, as in hpfrt/halo.h. The arrays share one runtime. */
#ifndef HPFI_OPS_MOVE_REFLECT_H
#define HPFI_OPS_MOVE_REFLECT_H

#include "hpfrt/halo.h"
#include "plan/runtime.h"

hpf_status hpfi_reflect(int count, hpf_array *const arrays[], const hpf_halo *halo);
hpf_status hpfi_reduce_shadow(int count, hpf_array *const arrays[], const hpf_halo *halo,
                              hpf_op op);
hpf_status hpfi_reflect_stencils(int count, hpf_array *const arrays[],
                                 const hpf_stencil stencils[]);

#endif
