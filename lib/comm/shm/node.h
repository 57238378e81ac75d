/* The ranks that share this rank's node, and their heaps. */
#ifndef HPFI_COMM_SHM_NODE_H
#define HPFI_COMM_SHM_NODE_H

#include "comm/group.h"
#include "comm/shm/heap.h"
#include "comm/shm/peer_heap.h"

#include <stdatomic.h>

typedef struct hpfi_node {
    hpfi_heap heap;
    int peers;                  /* that share memory with this rank; that is always mutual */
    int *ranks;                 /* theirs in the group, ascending */
    hpfi_peer_heap *peer_heaps; /* one for each of those */
    char *probe_buffer;         /* see cache_probe.h; it lasts as long as the heap */
} hpfi_node;

/* Collective. Sets the group's node rank and size, and its node if any two ranks there can share
 * memory. */
hpf_status hpfi_node_open(hpfi_group *group);
void hpfi_node_close(hpfi_group *group);

/* MPI does not promise that a message orders other accesses to shared memory. So this comes before
 * and after any that hands some over, as MPI_Win_sync would for a window. */
static inline void hpfi_shared_fence(void)
{
    atomic_thread_fence(memory_order_seq_cst);
}

/* Of another rank. */
bool hpfi_shares_memory(const hpfi_group *group, int rank);
/* Where a range of addresses lies in this rank's heap, or -1. */
int64_t hpfi_shared_offset(const hpfi_group *group, uintptr_t begin, size_t bytes);

/* The address here of a range in the heap of another rank, which must be in the same collective
 * call. NULL, with no message, if it cannot be mapped: the two must then use MPI. The address
 * lasts until it is released or the node is closed. */
char *hpfi_shared_map(hpfi_group *group, int rank, int64_t offset, size_t bytes);
void hpfi_shared_release(const hpfi_group *group, int rank, const char *address);
/* Unmap what was released, if that is much beside this rank's own memory. */
void hpfi_shared_trim(const hpfi_group *group);

#endif
