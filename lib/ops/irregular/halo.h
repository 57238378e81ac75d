/* Inspecting the lists of an irregular halo. */
#ifndef HPFI_OPS_IRREGULAR_HALO_H
#define HPFI_OPS_IRREGULAR_HALO_H

#include "plan/runtime.h"
#include "schedule/ghosts.h"

/* As hpf_irregular_halo_create(). `status` is the caller's so far. */
hpf_status hpfi_ghosts_create(hpfi_runtime *runtime, hpf_status status, const hpfi_map *map,
                              hpf_index count, const hpf_index indices[], hpf_index local[],
                              hpf_irregular_halo **halo);

#endif
