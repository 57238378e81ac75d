/* Whether a peer's core shares a cache with this one. It is measured, since unbound ranks and
 * virtual machines have no topology to look up. */
#ifndef HPFI_COMM_SHM_CACHE_PROBE_H
#define HPFI_COMM_SHM_CACHE_PROBE_H

#include "comm/group.h"

/* Write this rank's beacon afresh, and return its place in the shared heap, or -1. */
int64_t hpfi_probe_buffer_write(hpfi_group *group);

/* Time a walk through the beacon that a peer has just lit. A doubt counts as far. */
bool hpfi_probe_buffer_is_near(const hpfi_group *group, int peer, int64_t beacon);

#endif
