/* A rank's shared heap: one anonymous file, which goes away with the last process that has it open
 * or mapped. It is mapped in extents of doubling size, so that a peer maps little more than is in
 * use and never has to move a mapping. No block crosses an extent. */
#ifndef HPFI_COMM_SHM_HEAP_H
#define HPFI_COMM_SHM_HEAP_H

#include "base/memory.h"

enum { HPFI_EXTENTS = 24 };

/* How another process of the node finds the heap, and knows that it has the right file. */
typedef struct {
    int64_t process, descriptor, device, inode;
} hpfi_heap_name;

/* One process's view of a heap, its own or a peer's. */
typedef struct {
    hpfi_heap_name name;
    char *extent[HPFI_EXTENTS];
} hpfi_heap_view;

typedef struct {
    hpfi_heap_view view;
    int extents;       /* opened so far */
    hpfi_vector holes; /* free ranges, ascending */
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
void hpfi_heap_give_back(hpfi_heap *heap, const char *memory, size_t bytes);

/* Where a range of addresses lies in the heap, or -1 if it is not wholly inside. */
int64_t hpfi_heap_offset(const hpfi_heap *heap, uintptr_t begin, size_t bytes);

bool hpfi_heap_is_reachable(const hpfi_heap_name *name);
/* The address of an offset, mapping its extent on first use; NULL if that fails. */
char *hpfi_heap_view_at(hpfi_heap_view *view, int64_t offset);
void hpfi_heap_view_close(hpfi_heap_view *view);

#endif
