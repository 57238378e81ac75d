/* Ending the job so that the cause is printed, and mostly once. */
#include "comm/abort.h"

#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

void hpfi_pause(long milliseconds)
{
    nanosleep(&(struct timespec){milliseconds / 1000, milliseconds % 1000 * 1000000}, NULL);
}

void hpfi_abort_job(hpf_status status)
{
    int initialized = 0, finalized = 0, rank = 0;

    MPI_Initialized(&initialized);
    MPI_Finalized(&finalized);
    if (initialized && !finalized)
        MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    /* Mostly all ranks fail alike. Rank 0 then ends the job before the others repeat its words. */
    if (rank != 0)
        hpfi_pause(500);
    fprintf(stderr, "%s\n", hpfi_message());
    fflush(NULL);
    /* The launcher drops output that it has not read by the abort. */
    hpfi_pause(100);
    if (initialized && !finalized)
        MPI_Abort(MPI_COMM_WORLD, (int)status);
    exit((int)status);
}
