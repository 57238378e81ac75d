/* Binding rank 0's threads to the other ranks' cores, and a barrier that sleeps. */
#include "src/impact3d/cores.h"

#include "common/harness.h"

#include <mpi.h>
#include <omp.h>
#include <pthread.h>
#include <sched.h>
#include <stdlib.h>

struct cores {
    MPI_Win window;
    pthread_barrier_t *barrier; /* in the window */
    cpu_set_t of_rank[];
};

static void share_barrier(struct cores *cores, MPI_Comm node, int ranks)
{
    pthread_barrierattr_t shared;
    MPI_Aint bytes;
    int rank, unit;

    MPI_Comm_rank(node, &rank);
    MPI_Win_allocate_shared(rank == 0 ? sizeof *cores->barrier : 0, 1, MPI_INFO_NULL, node,
                            &cores->barrier, &cores->window);
    MPI_Win_shared_query(cores->window, 0, &bytes, &unit, &cores->barrier);
    pthread_barrierattr_init(&shared);
    pthread_barrierattr_setpshared(&shared, PTHREAD_PROCESS_SHARED);
    bench_check(rank != 0 || pthread_barrier_init(cores->barrier, &shared, (unsigned)ranks) == 0,
                "making a barrier in shared memory");
    pthread_barrierattr_destroy(&shared);
}

struct cores *cores_create(void)
{
    cpu_set_t mine;
    MPI_Comm node;
    int ranks, here;

    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    MPI_Comm_size(node, &here);
    cli_require(here == ranks, "--scaling needs all ranks on one node");

    struct cores *cores = bench_alloc(sizeof *cores + (size_t)ranks * sizeof mine);
    bench_check(sched_getaffinity(0, sizeof mine, &mine) == 0, "asking where this rank is bound");
    MPI_Allgather(&mine, sizeof mine, MPI_BYTE, cores->of_rank, sizeof mine, MPI_BYTE, node);
    share_barrier(cores, node, ranks);
    MPI_Comm_free(&node);
    return cores;
}

void cores_destroy(struct cores *cores)
{
    MPI_Win_free(&cores->window);
    free(cores);
}

void cores_take(const struct cores *cores, int threads)
{
    omp_set_num_threads(threads);
#pragma omp parallel
    sched_setaffinity(0, sizeof(cpu_set_t), &cores->of_rank[omp_get_thread_num()]);
}

void cores_sleep_until_all_arrive(struct cores *cores)
{
    pthread_barrier_wait(cores->barrier);
}
