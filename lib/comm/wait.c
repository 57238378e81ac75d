#include "comm/wait.h"
#include "comm/profile/record.h"

#include <sched.h>

/* A few microseconds: longer than a neighbour on its own core takes to answer. */
enum { SPINS = 128 };

static void relax(void)
{
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("yield");
#endif
}

/* Only a probe that finds nothing is bound to make progress. */
void hpfi_keep_mpi_moving(const hpfi_group *group)
{
    MPI_Iprobe(MPI_ANY_SOURCE, HPFI_TAG_NEVER_SENT, group->comm, &(int){0}, MPI_STATUS_IGNORE);
}

void hpfi_idle(const hpfi_group *group, unsigned *turns)
{
    if (*turns < SPINS) {
        ++*turns;
        relax();
        return;
    }
    hpfi_keep_mpi_moving(group);
    sched_yield();
}

static int block_on(const hpfi_group *group, MPI_Request *request)
{
    HPFI_SPEND(group, HPFI_TIME_WAITING);
    return MPI_Wait(request, MPI_STATUS_IGNORE);
}

hpf_status hpfi_requests_done(const hpfi_group *group, bool may_block, int count,
                              MPI_Request requests[], bool *done)
{
    int finished = 1;

    for (int i = 0; i < count && finished; i++) {
        if (requests[i] == MPI_REQUEST_NULL)
            continue;
        HPFI_PASS(hpfi_mpi(may_block && group->settings.block
                               ? block_on(group, &requests[i])
                               : MPI_Test(&requests[i], &finished, MPI_STATUS_IGNORE)));
    }
    *done = finished;
    return HPF_SUCCESS;
}

hpf_status hpfi_wait_all(const hpfi_group *group, int count, MPI_Request requests[])
{
    HPFI_SPEND(group, HPFI_TIME_WAITING);
    bool done = false;

    for (unsigned turns = 0;; hpfi_idle(group, &turns)) {
        HPFI_PASS(hpfi_requests_done(group, true, count, requests, &done));
        if (done)
            return HPF_SUCCESS;
    }
}

hpf_status hpfi_wait_started(const hpfi_group *group, int code, MPI_Request *request)
{
    HPFI_PASS(hpfi_mpi(code));
    return hpfi_wait_all(group, 1, request);
}
