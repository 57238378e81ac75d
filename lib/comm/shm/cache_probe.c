/* Timing reads of lines that a peer has just written. */
#include "comm/shm/cache_probe.h"

#include "comm/shm/node.h"
#include "comm/shm/storage.h"

/* Each stop names the next, out of order and two lines apart, so that none is prefetched. After
 * more hops than these, some processors do fetch the rest of the page. */
enum { STOPS = 32, SPACING = 2 * HPFI_CACHE_LINE, HOPS = 12 };

/* A line takes 20 to 40 ns through a shared cache, and 80 ns or more between dies or sockets. */
static const double NEAR_SECONDS = 60e-9;

int64_t hpfi_probe_buffer_write(hpfi_group *group)
{
    hpfi_node *node = group->node;
    hpfi_storage storage;

    if (node && !node->probe_buffer &&
        hpfi_storage_try_shared(group, (size_t)STOPS * SPACING, &storage))
        node->probe_buffer = storage.memory;
    if (!node || !node->probe_buffer)
        return -1;
    for (int stop = 0; stop < STOPS; stop++)
        node->probe_buffer[stop * SPACING] = (char)((13 * stop + 11) % STOPS);
    return hpfi_shared_offset(group, (uintptr_t)node->probe_buffer, (size_t)STOPS * SPACING);
}

static bool is_quick_to_walk(const volatile unsigned char *stops)
{
    unsigned stop = stops[0]; /* not timed, as it may fault the page in */
    const double start = MPI_Wtime();

    for (int hop = 0; hop < HOPS; hop++)
        stop = stops[stop * SPACING];
    return MPI_Wtime() - start < HOPS * NEAR_SECONDS;
}

bool hpfi_probe_buffer_is_near(hpfi_group *group, int peer, int64_t offset)
{
    /* A coarse clock would make every peer seem near. */
    if (offset < 0 || MPI_Wtick() > NEAR_SECONDS)
        return false;
    const char *stops = hpfi_shared_map(group, peer, offset, (size_t)STOPS * SPACING);
    if (!stops)
        return false;
    const bool near = is_quick_to_walk((const unsigned char *)stops);
    hpfi_shared_release(group, peer, stops);
    return near;
}
