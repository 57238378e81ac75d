/* The ranks that share this rank's node, and their heaps. */
#ifndef HPFI_COMM_SHM_NODE_H
#define HPFI_COMM_SHM_NODE_H

#include "comm/shm/heap.h"
#include "comm/shm/storage.h"

#include <stdatomic.h>

typedef struct hpfi_node {
    hpfi_heap heap;
    int *ranks;            /* in the group, ascending */
    hpfi_heap_view *views; /* one for each of those */
    hpfi_storage beacon;   /* see distance.h; it lasts as long as the heap */
} hpfi_node;

/* Collective. Sets the group's node rank and size, and its node if memory can be shared there. */
hpf_status hpfi_node_open(hpfi_group *group);
void hpfi_node_close(hpfi_group *group);

/* MPI does not promise that a message orders other accesses to shared memory. So this comes before
 * and after any that hands some over, as MPI_Win_sync would for a window. */
static inline void hpfi_shared_fence(void)
{
    atomic_thread_fence(memory_order_seq_cst);
}

bool hpfi_shares_memory(const hpfi_group *group, int rank);
/* Where a range of addresses lies in this rank's heap, or -1. */
int64_t hpfi_shared_offset(const hpfi_group *group, uintptr_t begin, size_t bytes);
/* The address here of an offset in the heap of a rank that shares memory. That rank must be in the
 * same collective call. */
hpf_status hpfi_shared_address(const hpfi_group *group, int rank, int64_t offset, char **address);

#endif
