/* A small allgather through shared memory, for a group that lies on one node. */
#ifndef HPFI_COMM_SHM_ALLGATHER_H
#define HPFI_COMM_SHM_ALLGATHER_H

#include "comm/collective.h"

/* Every rank reads every other's note, so larger groups do better with a tree. */
enum { HPFI_SMALL_GROUP = 32 };

/* Collective. Sets the group's board, if it can have one. */
hpf_status hpfi_shm_allgather_open(hpfi_group *group);
void hpfi_shm_allgather_close(hpfi_group *group);

/* For at most HPFI_SMALL_REDUCTION bytes from each rank. */
void hpfi_shm_allgather_run(hpfi_group *group, const void *mine, size_t bytes, void *all);

#endif
