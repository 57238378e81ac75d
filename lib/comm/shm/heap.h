/* A rank's shared heap: one anonymous file, which goes away with the last process that has it open
 * or mapped. Only what is in use is mapped: a large block by itself, and small ones together. */
#ifndef HPFI_COMM_SHM_HEAP_H
#define HPFI_COMM_SHM_HEAP_H

#include "base/list.h"
#include "base/memory.h"

/* How another process of the node finds the heap, and knows that it has the right file. */
typedef struct {
    int64_t process, descriptor, device, inode;
} hpfi_heap_name;

/* A mapped part of the file. Its offset is a multiple of a huge page. */
typedef struct {
    char *memory;
    size_t bytes;
    int64_t offset, end; /* of the range kept for it in the file */
    bool has_small_blocks;
    char *snapshot; /* for the child, during a fork */
} hpfi_extent;

typedef struct {
    hpfi_heap_name name;
    hpfi_vector extents; /* by ascending address */
    size_t mapped_bytes;
    int64_t end;            /* of the ranges of the file that were ever handed out */
    hpfi_vector free_range; /* of the file, below `end` */
    hpfi_vector free_block; /* addresses, in the extents of small blocks */
    hpfi_link link;         /* among all the heaps of this process */
} hpfi_heap;

/* These set no message: whoever finds no shared memory does without. */
bool hpfi_heap_open(hpfi_heap *heap);
void hpfi_heap_close(hpfi_heap *heap);

/* Whole pages, which must be reserved before use; NULL if there is no room. */
char *hpfi_heap_take(hpfi_heap *heap, size_t bytes);
/* Back a range with zeroed memory, so that touching it cannot raise SIGBUS. Any thread may call. */
bool hpfi_heap_reserve(const hpfi_heap *heap, char *memory, size_t bytes);
/* The same with small pages, for a range that may hold data already. */
bool hpfi_heap_back(const hpfi_heap *heap, const char *memory, size_t bytes);
/* Free a block, or its last pages. */
void hpfi_heap_give_back(hpfi_heap *heap, char *memory, size_t bytes);

/* The list of open heaps, whose extents stay as they are until it is unlocked. */
hpfi_link *hpfi_heaps_lock(void);
void hpfi_heaps_unlock(void);

/* Where a range of addresses lies in the heap, or -1 if it is not wholly inside. */
int64_t hpfi_heap_offset(const hpfi_heap *heap, uintptr_t begin, size_t bytes);

#endif
