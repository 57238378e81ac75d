#include "comm/shm/node.h"

#include "base/key.h"
#include "base/threads.h"
#include "comm/collective.h"
#include "comm/wait.h"

#include <omp.h>
#include <sched.h>

typedef struct {
    int64_t rank;
    uint64_t processors; /* a hash of the set that it may run on */
    hpfi_heap_name heap;
} introduction;

static uint64_t my_processors(void)
{
    cpu_set_t set;

    CPU_ZERO(&set);
    sched_getaffinity(0, sizeof set, &set);
    return hpfi_hash_bytes(0, &set, sizeof set);
}

/* OpenMP's default gives every rank a thread per processor, and teams that spin on each other's
 * cores are many times slower than one thread each. MPI_THREAD_SINGLE allows no team at all. A
 * count that the user chose is left alone. */
static void share_processors(const hpfi_group *group, const introduction all[])
{
    const int processors = omp_get_num_procs();
    int sharers = 1, threading = 0;

    MPI_Query_thread(&threading);
    if (threading == MPI_THREAD_SINGLE)
        sharers = processors;
    for (int i = 0; i < group->node_size; i++)
        sharers += i != group->node_rank && all[i].processors == all[group->node_rank].processors;
    hpfi_threads_limit(processors / sharers);
}

static hpf_status allocate(hpfi_group *group)
{
    HPFI_PASS(HPFI_ALLOC(group->node, 1));
    group->node->heap.view.name.descriptor = -1;
    HPFI_PASS(HPFI_ALLOC(group->node->ranks, group->node_size));
    return HPFI_ALLOC(group->node->views, group->node_size);
}

/* Memory is shared among all the ranks of a node, or among none. */
static hpf_status meet(hpfi_group *group, MPI_Comm local, introduction all[], int *shared)
{
    hpfi_node *node = group->node;
    MPI_Request request;

    *shared = group->settings.transport != HPFI_MPI && group->node_size > 1 &&
              hpfi_heap_open(&node->heap);
    const introduction mine = {group->rank, my_processors(), node->heap.view.name};
    HPFI_PASS(hpfi_wait_started(
        group,
        MPI_Iallgather(&mine, sizeof mine, MPI_BYTE, all, sizeof mine, MPI_BYTE, local, &request),
        &request));
    for (int i = 0; i < group->node_size; i++) {
        node->ranks[i] = (int)all[i].rank;
        node->views[i].name = all[i].heap;
        *shared = *shared && hpfi_heap_is_reachable(&all[i].heap);
    }
    share_processors(group, all);
    const int reachable = *shared;
    return hpfi_wait_started(
        group, MPI_Iallreduce(&reachable, shared, 1, MPI_INT, MPI_LAND, local, &request), &request);
}

hpf_status hpfi_node_open(hpfi_group *group)
{
    MPI_Comm local = MPI_COMM_NULL;
    introduction *all = NULL;
    int shared = 0;
    hpf_status status;

    HPFI_TRY(hpfi_mpi(MPI_Comm_split_type(group->comm, MPI_COMM_TYPE_SHARED, group->rank,
                                          MPI_INFO_NULL, &local)));
    MPI_Comm_rank(local, &group->node_rank);
    MPI_Comm_size(local, &group->node_size);
    status = HPFI_ALLOC(all, group->node_size);
    HPFI_TRY(hpfi_agree(group, status == HPF_SUCCESS ? allocate(group) : status));
    HPFI_TRY(meet(group, local, all, &shared));
done:
    if (status != HPF_SUCCESS || !shared)
        hpfi_node_close(group);
    if (local != MPI_COMM_NULL)
        MPI_Comm_free(&local);
    free(all);
    return status;
}

void hpfi_node_close(hpfi_group *group)
{
    hpfi_node *node = group->node;

    if (!node)
        return;
    for (int i = 0; node->views && i < group->node_size; i++)
        hpfi_heap_view_close(&node->views[i]);
    hpfi_heap_close(&node->heap);
    free(node->ranks);
    free(node->views);
    free(node);
    group->node = NULL;
}

static int by_rank(const void *a, const void *b)
{
    return *(const int *)a - *(const int *)b;
}

static const int *find(const hpfi_group *group, int rank)
{
    return bsearch(&rank, group->node->ranks, (size_t)group->node_size, sizeof rank, by_rank);
}

bool hpfi_shares_memory(const hpfi_group *group, int rank)
{
    return group->node && find(group, rank);
}

int64_t hpfi_shared_offset(const hpfi_group *group, uintptr_t begin, size_t bytes)
{
    return group->node ? hpfi_heap_offset(&group->node->heap, begin, bytes) : -1;
}

hpf_status hpfi_shared_address(const hpfi_group *group, int rank, int64_t offset, char **address)
{
    hpfi_node *node = group->node;
    hpfi_heap_view *view =
        rank == group->rank ? &node->heap.view : &node->views[find(group, rank) - node->ranks];

    *address = hpfi_heap_view_at(view, offset);
    if (!*address)
        return HPFI_FAIL(HPF_ERR_NOMEM,
                         "cannot map the shared memory of rank %d; HPFRT_TRANSPORT=mpi needs none",
                         rank);
    return HPF_SUCCESS;
}
