#include "comm/collective.h"

#include "base/arith.h"
#include "base/memory.h"
#include "comm/shm/allgather.h"
#include "comm/team.h"
#include "comm/wait.h"

#include <limits.h>
#include <stdalign.h>
#include <string.h>

hpf_status hpfi_allgather(hpfi_group *group, const void *mine, size_t bytes, void *all)
{
    MPI_Request request;

    if (bytes > INT_MAX)
        return HPFI_FAIL(HPF_ERR_LIMIT, "%zu bytes from each rank exceed the limit of 2^31", bytes);
    if (group->board && bytes <= HPFI_SMALL_REDUCTION) {
        hpfi_shm_allgather_run(group, mine, bytes, all);
        return HPF_SUCCESS;
    }
    return hpfi_wait_started(group,
                             MPI_Iallgather(mine, (int)bytes, MPI_BYTE, all, (int)bytes, MPI_BYTE,
                                            group->comm, &request),
                             &request);
}

hpf_status hpfi_broadcast(hpfi_group *group, void *data, size_t bytes, int root)
{
    MPI_Request request;

    for (size_t at = 0; at < bytes; at += HPFI_LARGEST_PIECE)
        HPFI_PASS(hpfi_wait_started(group,
                                    MPI_Ibcast((char *)data + at, hpfi_piece_at(at, bytes),
                                               MPI_BYTE, root, group->comm, &request),
                                    &request));
    return HPF_SUCCESS;
}

hpf_status hpfi_allreduce(hpfi_group *group, void *data, size_t bytes, hpfi_merge *merge,
                          const void *argument)
{
    alignas(max_align_t) char all[HPFI_SMALL_GROUP * HPFI_SMALL_REDUCTION];
    const hpfi_team everyone = hpfi_team_of_all(group);

    if (group->size == 1 || bytes == 0)
        return HPF_SUCCESS;
    if (group->size <= HPFI_SMALL_GROUP && bytes <= HPFI_SMALL_REDUCTION) {
        alignas(max_align_t) char later[HPFI_SMALL_REDUCTION];
        HPFI_PASS(hpfi_allgather(group, data, bytes, all));
        memcpy(data, all, bytes);
        for (int rank = 1; rank < group->size; rank++)
            merge(data, memcpy(later, all + (size_t)rank * bytes, bytes), argument);
        return HPF_SUCCESS;
    }
    if (bytes <= sizeof all)
        return hpfi_team_allreduce(&everyone, data, all, bytes, merge, argument);

    void *other = hpfi_buffer_alloc(bytes);
    hpf_status status = hpfi_agree(group, other ? HPF_SUCCESS : HPF_ERR_NOMEM);
    if (status == HPF_SUCCESS)
        status = hpfi_team_allreduce(&everyone, data, other, bytes, merge, argument);
    free(other);
    return status;
}

static void keep_smaller(void *earlier, const void *later, const void *argument)
{
    (void)argument;
    *(int64_t *)earlier = hpfi_min(*(int64_t *)earlier, *(const int64_t *)later);
}

hpf_status hpfi_allreduce_min(hpfi_group *group, int64_t *value)
{
    return hpfi_allreduce(group, value, sizeof *value, keep_smaller, NULL);
}

static void keep_larger(void *earlier, const void *later, const void *argument)
{
    (void)argument;
    *(int64_t *)earlier = hpfi_max(*(int64_t *)earlier, *(const int64_t *)later);
}

hpf_status hpfi_allreduce_max(hpfi_group *group, int64_t *value)
{
    return hpfi_allreduce(group, value, sizeof *value, keep_larger, NULL);
}
