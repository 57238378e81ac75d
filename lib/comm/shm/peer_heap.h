/* The parts of another rank's heap that are mapped here. */
#ifndef HPFI_COMM_SHM_PEER_HEAP_H
#define HPFI_COMM_SHM_PEER_HEAP_H

#include "comm/shm/heap.h"

typedef struct {
    hpfi_heap_name name;
    int received;        /* a descriptor that the peer handed over, or -1 if /proc serves */
    hpfi_vector windows; /* the mappings */
    size_t idle_bytes;   /* of those that nothing uses */
} hpfi_peer_heap;

/* Whether /proc leads to the heap, or its descriptor has been received. */
bool hpfi_peer_heap_is_reachable(const hpfi_peer_heap *heap);
/* Whether a descriptor is of this heap. */
bool hpfi_peer_heap_is_file(const hpfi_peer_heap *heap, int descriptor);

/* The address of a range, until it is released; NULL if it cannot be mapped. Sets no message. */
char *hpfi_peer_heap_map(hpfi_peer_heap *heap, int64_t offset, size_t bytes);
/* The range stays mapped for its next use, unless address space is limited. */
void hpfi_peer_heap_release(hpfi_peer_heap *heap, const char *address);
void hpfi_peer_heap_unmap_idle(hpfi_peer_heap *heap);
void hpfi_peer_heap_close(hpfi_peer_heap *heap);

#endif
