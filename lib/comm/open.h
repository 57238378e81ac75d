/* Making and ending a group. */
#ifndef HPFI_COMM_OPEN_H
#define HPFI_COMM_OPEN_H

#include "comm/group.h"

/* Collective. `local` is the caller's status so far; the ranks fail together. The group must not
 * move afterwards. */
hpf_status hpfi_group_open(MPI_Comm comm, hpf_status local, hpfi_group *group);
/* Collective. */
void hpfi_group_close(hpfi_group *group);

#endif
