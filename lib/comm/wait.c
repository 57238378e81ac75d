/* Spinning, yielding and testing MPI's requests. */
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

void hpfi_idle(hpfi_group *group, hpfi_wait *wait)
{
    if (!wait->polls && wait->spins < SPINS) {
        wait->spins++;
        relax();
        return;
    }
    /* A peer may be blocked on a message of the program's own, which moves only inside MPI. Only a
     * probe that finds nothing is bound to make progress. */
    MPI_Iprobe(MPI_ANY_SOURCE, HPFI_TAG_NEVER_SENT, group->comm, &(int){0}, MPI_STATUS_IGNORE);
    hpfi_watch_peers(group, wait);
    if (!wait->polls)
        sched_yield();
}

/* As MPI_Wait, which could not be left to ask a peer anything. */
static int block_on(hpfi_group *group, hpfi_wait *wait, MPI_Request *request)
{
    HPFI_SPEND(group, HPFI_TIME_WAITING);
#ifdef HPFI_SIMULATED /* where each test that fails would cost simulated time */
    (void)wait;
    return MPI_Wait(request, MPI_STATUS_IGNORE);
#else
    int code, finished = 0;

    while ((code = MPI_Test(request, &finished, MPI_STATUS_IGNORE)) == MPI_SUCCESS && !finished)
        hpfi_watch_peers(group, wait);
    return code;
#endif
}

hpf_status hpfi_mpi_test(hpfi_group *group, hpfi_wait *wait, MPI_Request *request, bool *done)
{
    int finished = 1;

    if (*request != MPI_REQUEST_NULL)
        HPFI_PASS(hpfi_mpi(group->settings.block && !wait->polls && !wait->listens
                               ? block_on(group, wait, request)
                               : MPI_Test(request, &finished, MPI_STATUS_IGNORE)));
    *done = finished;
    return HPF_SUCCESS;
}

hpf_status hpfi_collective_test(hpfi_group *group, MPI_Request *request, bool *done)
{
    HPFI_PASS(hpfi_mpi_test(group, &(hpfi_wait){.polls = true}, request, done));
    if (!*done)
        hpfi_watch_peers(group, NULL);
    return HPF_SUCCESS;
}

hpf_status hpfi_collective_wait(hpfi_group *group, MPI_Request *request)
{
    HPFI_SPEND(group, HPFI_TIME_WAITING);
    bool done = false;

    for (hpfi_wait wait = {.peer = HPFI_UNKNOWN_PEER};; hpfi_idle(group, &wait)) {
        HPFI_PASS(hpfi_mpi_test(group, &wait, request, &done));
        if (done)
            return HPF_SUCCESS;
    }
}

hpf_status hpfi_wait_started(hpfi_group *group, int code, MPI_Request *request)
{
    HPFI_PASS(hpfi_mpi(code));
    return hpfi_collective_wait(group, request);
}
