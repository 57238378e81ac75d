/* A small allgather through shared memory, for a group that lies on one node. */
#ifndef HPFI_COMM_SHM_ALLGATHER_H
#define HPFI_COMM_SHM_ALLGATHER_H

#include "base/memory.h"
#include "comm/group.h"

#include <stdalign.h>
#include <stdatomic.h>

/* Every rank reads every other's slot, so larger groups do better with a tree. */
enum { HPFI_SMALL_GROUP = 32, HPFI_SHM_ALLGATHER_BYTES = 272 };

typedef struct {
    alignas(HPFI_CACHE_LINE) _Atomic uint64_t round;
    char data[HPFI_SHM_ALLGATHER_BYTES];
} hpfi_allgather_slot;

typedef struct hpfi_shm_allgather {
    uint64_t round;
    hpfi_allgather_slot *slots[HPFI_SMALL_GROUP]; /* two of each rank, zeroed, in its own heap */
} hpfi_shm_allgather;

/* The group has one. Each rank's bytes go to `all`, `stride` apart; `mine` may lie among those. */
void hpfi_shm_allgather_run(hpfi_group *group, const void *mine, size_t bytes, void *all,
                            size_t stride);

#endif
