/* fork() promises the child a copy of the parent's memory, which shared mappings would break. */
#ifndef HPFI_COMM_SHM_FORK_H
#define HPFI_COMM_SHM_FORK_H

#include "comm/shm/heap.h"

/* From now on a child gets a private copy of this heap. */
bool hpfi_fork_protect(hpfi_heap *heap);
void hpfi_fork_forget(hpfi_heap *heap);

/* Hold this while changing a heap's extents, since any thread may fork. */
void hpfi_fork_lock(void);
void hpfi_fork_unlock(void);

#endif
