/* Shadows that grow to what a loop reads, for arrays that have asked for it. */
#ifndef HPFI_LOOP_HALO_GROWTH_H
#define HPFI_LOOP_HALO_GROWTH_H

#include "loop/declaration.h"

/* Whether any of a loop's arrays has asked. */
bool hpfi_loop_may_grow(const hpf_loop *loop);

/* Before a loop is prepared: widen those arrays' shadows as far as its offsets need. Collective.
 * `local` is the caller's status so far; unless it is a success, the home is not looked at. */
hpf_status hpfi_loop_grow_shadows(hpfi_group *group, hpf_status local, const hpf_loop *loop,
                                  const hpfi_map *home);

#endif
