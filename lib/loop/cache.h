/* Prepared loops and boundary fills, by value, in the cache of plan/cache.h. Keys name arrays by
 * serial number and generation. */
#ifndef HPFI_LOOP_CACHE_H
#define HPFI_LOOP_CACHE_H

#include "loop/loop.h"
#include "plan/cache.h"

/* hpf_loop_run() and hpf_boundary_fill(). Collective. `local` is the caller's status so far; the
 * other arguments are not looked at unless it is a success. */
hpf_status hpfi_cached_loop_run(hpfi_runtime *runtime, hpf_status local, const hpf_loop *declared,
                                const hpfi_map *home);
hpf_status hpfi_cached_boundary_fill(hpfi_runtime *runtime, hpf_status local, int count,
                                     hpf_array *const arrays[], const hpf_width width[]);

/* Run a loop with the stricter checks of one that tiles will cut, and give its entry. Collective.
 */
hpf_status hpfi_cached_loop_run_for_tiles(hpfi_runtime *runtime, const hpf_loop *declared,
                                          const hpfi_map *home, hpfi_cached **entry);
/* The entry, whose `other` is the prepared loop, or NULL. All ranks call it; none waits. */
hpf_status hpfi_cached_loop_find(hpfi_runtime *runtime, const hpf_loop *declared,
                                 const hpfi_map *home, hpfi_cached **entry);

#endif
