/* Each rank posts round r in its note r mod 2, with a release that the readers acquire. It reuses
 * that note in round r + 2, after it has acquired everyone's round r + 1; and a rank posts that
 * only once it has read all of round r. */
#include "comm/shm/allgather.h"

#include "comm/profile/record.h"
#include "comm/shm/node.h"
#include "comm/shm/storage.h"
#include "comm/wait.h"

#include <stdalign.h>
#include <stdatomic.h>
#include <string.h>

typedef struct {
    alignas(HPFI_CACHE_LINE) _Atomic uint64_t round;
    char text[HPFI_SMALL_REDUCTION];
} note;

typedef struct hpfi_shm_allgather {
    uint64_t round;
    note *notes[HPFI_SMALL_GROUP]; /* two for each rank */
} hpfi_shm_allgather;

hpf_status hpfi_shm_allgather_open(hpfi_group *group)
{
    int64_t mine = -1, offsets[HPFI_SMALL_GROUP];
    hpfi_storage storage; /* lasts as long as the heap */
    hpfi_shm_allgather *board = NULL;

    if (group->size > HPFI_SMALL_GROUP || group->node_size < group->size || !group->node)
        return HPF_SUCCESS;
    if (hpfi_storage_try_shared(group, 2 * sizeof(note), &storage))
        mine = hpfi_shared_offset(group, (uintptr_t)storage.memory, storage.bytes);
    hpfi_shared_fence();
    HPFI_PASS(hpfi_allgather(group, &mine, sizeof mine, offsets));
    hpfi_shared_fence();
    for (int rank = 0; rank < group->size; rank++)
        if (offsets[rank] < 0)
            return HPF_SUCCESS;

    /* Without it, collectives use MPI. */
    int64_t usable = HPFI_ALLOC(board, 1) == HPF_SUCCESS;
    for (int rank = 0; usable && rank < group->size; rank++) {
        char *address = rank == group->rank
                            ? storage.memory
                            : hpfi_shared_map(group, rank, offsets[rank], 2 * sizeof(note));
        board->notes[rank] = (note *)(void *)address;
        usable = address != NULL;
    }
    const hpf_status status = hpfi_allreduce_min(group, &usable);
    if (status == HPF_SUCCESS && usable)
        group->board = board;
    else
        free(board);
    return status;
}

void hpfi_shm_allgather_close(hpfi_group *group)
{
    free(group->board);
    group->board = NULL;
}

void hpfi_shm_allgather_run(hpfi_group *group, const void *mine, size_t bytes, void *all)
{
    HPFI_SPEND(group, HPFI_TIME_WAITING);
    hpfi_shm_allgather *board = group->board;
    const uint64_t round = ++board->round;
    note *posted = &board->notes[group->rank][round % 2];
    unsigned turns = 0;

    memcpy(posted->text, mine, bytes);
    atomic_store_explicit(&posted->round, round, memory_order_release);
    for (int rank = 0; rank < group->size; rank++) {
        note *theirs = &board->notes[rank][round % 2];
        while (atomic_load_explicit(&theirs->round, memory_order_acquire) != round)
            hpfi_idle(group, &turns);
        memcpy((char *)all + (size_t)rank * bytes, theirs->text, bytes);
    }
}
