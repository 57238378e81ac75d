/* Line sweeps, a slab at a time: each slab's boundary cells are filled just before its kernel runs,
 * so the ends of the lines come from memory once. */
#ifndef HPFI_LOOP_BOUNDARY_FILL_BY_SLABS_H
#define HPFI_LOOP_BOUNDARY_FILL_BY_SLABS_H

#include "loop/loop.h"

/* Run a halo update's early fills and the whole loop, if they are all that it needs and the slabs
 * are independent. Otherwise do nothing and return false. Local. */
bool hpfi_loop_try_slabs(const hpfi_loop *loop, const hpfi_halo_update *update, hpf_index step);

#endif
