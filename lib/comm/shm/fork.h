/* fork() promises the child a copy of the parent's memory, which shared mappings would break. */
#ifndef HPFI_COMM_SHM_FORK_H
#define HPFI_COMM_SHM_FORK_H

#include <stdbool.h>

/* From now on a child gets a private copy of every heap. Sets no message. */
bool hpfi_fork_protect_heaps(void);

#endif
