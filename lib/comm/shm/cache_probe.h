/* Whether a peer's core shares a cache with this one. It is measured, since unbound ranks and
 * virtual machines have no topology to look up. */
#ifndef HPFI_COMM_SHM_CACHE_PROBE_H
#define HPFI_COMM_SHM_CACHE_PROBE_H

#include "comm/group.h"

/* Write this rank's probe buffer afresh, and return its place in the shared heap, or -1. */
int64_t hpfi_probe_buffer_write(hpfi_group *group);

/* Time a walk through the buffer that a peer has just written. False if that cannot be done. */
bool hpfi_probe_buffer_is_near(hpfi_group *group, int peer, int64_t offset);

#endif
