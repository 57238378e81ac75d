/* The one place where the library waits. Blocking MPI calls spin, which starves ranks that share a
 * core, so a wait spins briefly and then yields. It keeps MPI moving all the while, and watches for
 * ranks that will never come. */
#ifndef HPFI_COMM_WAIT_H
#define HPFI_COMM_WAIT_H

#include "comm/watch.h"

/* Say whom a wait is for, and in which step of the history that rank does its part. */
static inline void hpfi_wait_for(hpfi_wait *wait, int peer, uint64_t step)
{
    wait->peer = peer;
    wait->step = step;
}

/* Call after each look that found nothing. If the program polls, it neither spins nor yields. */
void hpfi_idle(hpfi_group *group, hpfi_wait *wait);

/* One look at a request, whose peer the wait knows. Under HPFRT_WAIT=block it looks until the
 * request is complete, unless the wait polls or listens. */
hpf_status hpfi_mpi_test(hpfi_group *group, hpfi_wait *wait, MPI_Request *request, bool *done);

/* ---- MPI's own collectives. They carry no signature, so an agreement comes before any that would
 * do harm if the ranks differed. */

hpf_status hpfi_collective_test(hpfi_group *group, MPI_Request *request, bool *done);
hpf_status hpfi_collective_wait(hpfi_group *group, MPI_Request *request);
/* Wait for the request that a nonblocking call has just started, given that call's result. */
hpf_status hpfi_wait_started(hpfi_group *group, int code, MPI_Request *request);

#endif
