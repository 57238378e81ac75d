/* Each rank posts round r in its slot r mod 2, with a release that the readers acquire. It reuses
 * that slot in round r + 2, after it has acquired everyone's round r + 1; and a rank posts that
 * only once it has read all of round r. */
#include "comm/shm/allgather.h"

#include "comm/profile/record.h"
#include "comm/wait.h"

#include <string.h>

void hpfi_shm_allgather_run(hpfi_group *group, const void *mine, size_t bytes, void *all,
                            size_t stride)
{
    HPFI_SPEND(group, HPFI_TIME_WAITING);
    hpfi_shm_allgather *gather = group->shm_allgather;
    const uint64_t round = ++gather->round;
    hpfi_allgather_slot *posted = &gather->slots[group->rank][round % 2];
    hpfi_wait wait = {0};

    memcpy(posted->data, mine, bytes);
    atomic_store_explicit(&posted->round, round, memory_order_release);
    for (int rank = 0; rank < group->size; rank++) {
        hpfi_allgather_slot *theirs = &gather->slots[rank][round % 2];
        hpfi_wait_for(&wait, rank, group->history.step);
        while (atomic_load_explicit(&theirs->round, memory_order_acquire) != round)
            hpfi_idle(group, &wait);
        memcpy((char *)all + (size_t)rank * stride, theirs->data, bytes);
    }
}
