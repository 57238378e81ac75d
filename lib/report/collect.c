/* Bringing each rank's bytes to rank 0 in turn, which so needs room for one rank's only. */
#include "report/collect.h"

#include "base/memory.h"
#include "comm/collective.h"

static hpf_status send_to(hpfi_group *group, int rank, const void *data, size_t bytes)
{
    hpfi_request request;

    HPFI_PASS(hpfi_send(group, HPFI_TAG_COLLECTIVE, rank, data, bytes, &request));
    return hpfi_requests_wait(group, 1, &request);
}

static hpf_status receive_from(hpfi_group *group, int rank, void *data, size_t bytes)
{
    hpfi_request request;

    HPFI_PASS(hpfi_receive(group, HPFI_TAG_COLLECTIVE, rank, data, bytes, &request));
    return hpfi_requests_wait(group, 1, &request);
}

/* Only when asked, or the messages of a large job would pile up on rank 0. */
static hpf_status hand_in(hpfi_group *group, const void *data, size_t bytes)
{
    HPFI_PASS(receive_from(group, 0, NULL, 0));
    HPFI_PASS(send_to(group, 0, &bytes, sizeof bytes));
    return send_to(group, 0, data, bytes);
}

static hpf_status ask(hpfi_group *group, int rank, void *data, size_t *bytes)
{
    HPFI_PASS(send_to(group, rank, NULL, 0));
    HPFI_PASS(receive_from(group, rank, bytes, sizeof *bytes));
    return receive_from(group, rank, data, *bytes);
}

hpf_status hpfi_collect(hpfi_group *group, hpf_status local, const void *data, size_t bytes,
                        hpfi_collector *take, void *argument)
{
    int64_t most = group->rank > 0 ? (int64_t)bytes : 0;
    char *room = NULL;
    hpf_status status;

    HPFI_TRY(hpfi_allreduce_max(group, &most));
    if (local == HPF_SUCCESS && group->rank == 0)
        local = HPFI_ALLOC(room, most);
    HPFI_TRY(hpfi_agree(group, local));
    if (group->rank > 0)
        return hand_in(group, data, bytes);
    take(argument, 0, data, bytes);
    for (int rank = 1; rank < group->size; rank++) {
        HPFI_TRY(ask(group, rank, room, &bytes));
        take(argument, rank, room, bytes);
    }
done:
    free(room);
    return status;
}
