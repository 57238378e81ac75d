/* Finding the ranks of this node, and which pairs of them can share memory. */
#include "comm/shm/node.h"

#include "base/key.h"
#include "comm/collective.h"
#include "comm/real_node.h"
#include "comm/shm/internal.h"
#include "comm/wait.h"

#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

/* Mapping a peer's array again costs a page fault for each part that is touched. So released
 * mappings are kept, up to this much and twice the rank's own heap. */
enum { IDLE_BYTES = 64 << 20 };

/* What each rank tells the others of its node. */
typedef struct {
    int64_t rank;
    uint64_t processors; /* a hash of the set that it may run on */
    hpfi_heap_name heap;
} member;

/* The state of hpfi_node_open(). The lists are by rank on the node. */
typedef struct {
    hpfi_group *group;
    MPI_Comm comm;
    member *members;
    hpfi_socket_name *sockets;
    char *opens, *is_opened_by; /* whether this rank can open that one's heap, and the reverse */
} opening;

static uint64_t my_processors(void)
{
    cpu_set_t set;

    CPU_ZERO(&set);
    sched_getaffinity(0, sizeof set, &set);
    return hpfi_hash_bytes(0, &set, sizeof set);
}

static hpf_status allocate(opening *state)
{
    hpfi_group *group = state->group;

    HPFI_PASS(HPFI_ALLOC(state->members, group->node_size));
    HPFI_PASS(HPFI_ALLOC(state->sockets, group->node_size));
    HPFI_PASS(HPFI_ALLOC(state->opens, 2 * group->node_size));
    state->is_opened_by = state->opens + group->node_size;
    HPFI_PASS(HPFI_ALLOC(group->node, 1));
    group->node->heap.name.descriptor = -1;
    HPFI_PASS(HPFI_ALLOC(group->node->ranks, group->node_size));
    return HPFI_ALLOC(group->node->peer_heaps, group->node_size);
}

static hpf_status gather(const opening *state, const void *mine, int bytes, void *all)
{
    MPI_Request request;

    return hpfi_wait_started(
        state->group,
        MPI_Iallgather(mine, bytes, MPI_BYTE, all, bytes, MPI_BYTE, state->comm, &request),
        &request);
}

static hpf_status true_on_any(const opening *state, bool mine, int *any)
{
    const int sent = mine;
    MPI_Request request;

    return hpfi_wait_started(state->group,
                             MPI_Iallreduce(&sent, any, 1, MPI_INT, MPI_LOR, state->comm, &request),
                             &request);
}

static hpf_status list_members(opening *state)
{
    hpfi_group *group = state->group;
    hpfi_node *node = group->node;
    const member mine = {group->rank, my_processors(), node->heap.name};
    int on_my_processors = 0;

    HPFI_PASS(gather(state, &mine, sizeof mine, state->members));
    node->peers = group->node_size;
    for (int i = 0; i < group->node_size; i++) {
        node->peer_heaps[i] = (hpfi_peer_heap){.name = state->members[i].heap, .received = -1};
        on_my_processors += state->members[i].processors == mine.processors;
    }
    hpfi_real_node_learn(group->node_rank, group->node_size, on_my_processors, group->size);
    return HPF_SUCCESS;
}

static hpf_status find_pairs(opening *state)
{
    hpfi_group *group = state->group;
    MPI_Request request;

    for (int i = 0; i < group->node_size; i++)
        state->opens[i] = (char)(i == group->node_rank ||
                                 hpfi_peer_heap_is_reachable(&group->node->peer_heaps[i]));
    return hpfi_wait_started(group,
                             MPI_Ialltoall(state->opens, 1, MPI_CHAR, state->is_opened_by, 1,
                                           MPI_CHAR, state->comm, &request),
                             &request);
}

/* Half of the process's descriptors are left to the program. */
static bool can_be_kept(int descriptor)
{
    struct rlimit limit;
    return getrlimit(RLIMIT_NOFILE, &limit) == 0 && (rlim_t)descriptor < limit.rlim_cur / 2;
}

/* A descriptor is known by its file, whoever sent it. */
static void keep_descriptor(const hpfi_node *node, int descriptor)
{
    for (hpfi_peer_heap *heap = node->peer_heaps; heap < node->peer_heaps + node->peers; heap++)
        if (heap->received < 0 && hpfi_peer_heap_is_file(heap, descriptor) &&
            can_be_kept(descriptor)) {
            heap->received = descriptor;
            return;
        }
    close(descriptor);
}

/* One peer at a time, since Linux allows a user only so many descriptors in transit. */
static hpf_status hand_over_heaps(opening *state)
{
    hpfi_group *group = state->group;
    hpfi_socket_name name;
    const int endpoint = hpfi_handover_open(&name);
    hpf_status status = gather(state, &name, sizeof name, state->sockets);

    for (int step = 1; status == HPF_SUCCESS && step < group->node_size; step++) {
        const int to = (group->node_rank + step) % group->node_size;
        MPI_Request request;
        if (!state->is_opened_by[to])
            hpfi_handover_send(endpoint, &state->sockets[to],
                               (int)group->node->heap.name.descriptor);
        status = hpfi_wait_started(group, MPI_Ibarrier(state->comm, &request), &request);
        for (int descriptor; (descriptor = hpfi_handover_receive(endpoint)) >= 0;)
            keep_descriptor(group->node, descriptor);
    }
    if (endpoint >= 0)
        close(endpoint);
    return status;
}

static bool is_pair(const opening *state, int i)
{
    return state->opens[i] && state->is_opened_by[i];
}

static bool lacks_a_pair(const opening *state)
{
    for (int i = 0; i < state->group->node_size; i++)
        if (!is_pair(state, i))
            return true;
    return false;
}

static void keep_pairs(const opening *state)
{
    hpfi_group *group = state->group;
    hpfi_node *node = group->node;

    node->peers = 0;
    for (int i = 0; i < group->node_size; i++) {
        if (i == group->node_rank || !is_pair(state, i)) {
            hpfi_peer_heap_close(&node->peer_heaps[i]);
            continue;
        }
        node->ranks[node->peers] = (int)state->members[i].rank;
        node->peer_heaps[node->peers++] = node->peer_heaps[i];
    }
    if (node->heap.name.descriptor < 0)
        group->unshared = HPFI_UNSHARED_NO_HEAP;
    else if (lacks_a_pair(state))
        group->unshared = HPFI_UNSHARED_ISOLATED;
}

static hpf_status connect_heaps(opening *state, int *any_pair)
{
    int any_lacks = 0;

    HPFI_PASS(find_pairs(state));
    HPFI_PASS(true_on_any(state, lacks_a_pair(state), &any_lacks));
    if (any_lacks) {
        HPFI_PASS(hand_over_heaps(state));
        HPFI_PASS(find_pairs(state));
    }
    keep_pairs(state);
    *any_pair = true;
    return any_lacks ? true_on_any(state, state->group->node->peers > 0, any_pair) : HPF_SUCCESS;
}

hpf_status hpfi_node_open(hpfi_group *group)
{
    opening state = {.group = group, .comm = MPI_COMM_NULL};
    int any_pair = false;
    hpf_status status;

    HPFI_TRY(hpfi_mpi(MPI_Comm_split_type(group->comm, MPI_COMM_TYPE_SHARED, group->rank,
                                          MPI_INFO_NULL, &state.comm)));
    MPI_Comm_rank(state.comm, &group->node_rank);
    MPI_Comm_size(state.comm, &group->node_size);
    HPFI_TRY(hpfi_agree(group, allocate(&state)));
    const bool wanted = group->settings.transport != HPFI_MPI && group->node_size > 1;
    if (wanted && hpfi_fork_protect_heaps())
        hpfi_heap_open(&group->node->heap);
    HPFI_TRY(list_members(&state));
    if (wanted)
        HPFI_TRY(connect_heaps(&state, &any_pair));
done:
    if (status != HPF_SUCCESS || !any_pair)
        hpfi_node_close(group);
    if (state.comm != MPI_COMM_NULL)
        MPI_Comm_free(&state.comm);
    free(state.members);
    free(state.sockets);
    free(state.opens);
    return status;
}

void hpfi_node_close(hpfi_group *group)
{
    hpfi_node *node = group->node;

    if (!node)
        return;
    for (int i = 0; i < node->peers; i++)
        hpfi_peer_heap_close(&node->peer_heaps[i]);
    hpfi_heap_close(&node->heap);
    free(node->ranks);
    free(node->peer_heaps);
    free(node);
    group->node = NULL;
}

static int by_rank(const void *a, const void *b)
{
    return *(const int *)a - *(const int *)b;
}

static hpfi_peer_heap *heap_of(const hpfi_group *group, int rank)
{
    const hpfi_node *node = group->node;
    const int *found =
        node ? bsearch(&rank, node->ranks, (size_t)node->peers, sizeof rank, by_rank) : NULL;

    return found ? &node->peer_heaps[found - node->ranks] : NULL;
}

bool hpfi_shares_memory(const hpfi_group *group, int rank)
{
    return heap_of(group, rank) != NULL;
}

int64_t hpfi_shared_offset(const hpfi_group *group, uintptr_t begin, size_t bytes)
{
    return group->node ? hpfi_heap_offset(&group->node->heap, begin, bytes) : -1;
}

char *hpfi_shared_map(hpfi_group *group, int rank, int64_t offset, size_t bytes)
{
    hpfi_peer_heap *heap = heap_of(group, rank);
    char *address = heap ? hpfi_peer_heap_map(heap, offset, bytes) : NULL;

    if (heap && !address)
        group->unshared = HPFI_UNSHARED_NO_ADDRESSES;
    return address;
}

void hpfi_shared_release(const hpfi_group *group, int rank, const char *address)
{
    hpfi_peer_heap_release(heap_of(group, rank), address);
}

void hpfi_shared_trim(const hpfi_group *group)
{
    const hpfi_node *node = group->node;
    size_t idle = 0;

    for (int i = 0; i < node->peers; i++)
        idle += node->peer_heaps[i].idle_bytes;
    if (idle <= IDLE_BYTES + 2 * node->heap.mapped_bytes)
        return;
    for (int i = 0; i < node->peers; i++)
        hpfi_peer_heap_unmap_idle(&node->peer_heaps[i]);
}
