#include "comm/shm/cache_probe.h"

#include "comm/shm/node.h"
#include "comm/shm/storage.h"

/* Each stop names the next, out of order and two lines apart, so that none is prefetched. */
enum { STOPS = 32, SPACING = 2 * HPFI_CACHE_LINE, HOPS = 12, WALKS = 2 };

/* A line takes 20 to 40 ns through a shared cache, and 80 ns or more between dies or sockets. */
static const double NEAR_SECONDS = 60e-9;

int64_t hpfi_probe_buffer_write(hpfi_group *group)
{
    hpfi_node *node = group->node;

    if (!node || (!node->beacon.memory &&
                  !hpfi_storage_try_shared(group, (size_t)STOPS * SPACING, &node->beacon)))
        return -1;
    for (int stop = 0; stop < STOPS; stop++)
        node->beacon.memory[stop * SPACING] = (char)((13 * stop + 11) % STOPS);
    return hpfi_shared_offset(group, (uintptr_t)node->beacon.memory, node->beacon.bytes);
}

bool hpfi_probe_buffer_is_near(const hpfi_group *group, int peer, int64_t beacon)
{
    char *address = NULL;

    /* A coarse clock would make every peer seem near. */
    if (beacon < 0 || MPI_Wtick() > NEAR_SECONDS ||
        hpfi_shared_address(group, peer, beacon, &address) != HPF_SUCCESS)
        return false;
    const volatile unsigned char *stops = (unsigned char *)address;
    unsigned stop = stops[0]; /* not timed, as it may fault the page in */
    for (int walk = 0; walk < WALKS; walk++) {
        const double start = MPI_Wtime();
        for (int hop = 0; hop < HOPS; hop++)
            stop = stops[stop * SPACING];
        if (MPI_Wtime() - start < HOPS * NEAR_SECONDS)
            return true;
    }
    return false;
}
