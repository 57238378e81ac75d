/* Describing operands to the GPU's kernels, and moving an operation's device memory among ranks. */
#include "ops/on_device.h"

#include "comm/gpu_aware.h"

#include <string.h>

_Static_assert((int)HPFI_SOURCE == (int)HPFI_ARG_SOURCE &&
                   (int)HPFI_SECOND == (int)HPFI_ARG_SECOND &&
                   (int)HPFI_MASK == (int)HPFI_ARG_MASK && (int)HPFI_TARGET == (int)HPFI_ARG_TARGET,
               "an iterator's roles are a kernel's operands");

/* A message travels in parts of this size, which bounds the pinned memory. */
enum { RELAY_BYTES = 8 << 20 };

hpfi_device_loop hpfi_loop_for_device(const hpfi_iterator_loop *loop)
{
    hpfi_device_loop made = {.count = loop->count};

    for (int role = 0; role < HPFI_ROLES; role++)
        made.step[role] = loop->step[role];
    return made;
}

hpfi_device_nest hpfi_nest_for_device(const hpfi_iterator *iterator, char *at[HPFI_ARGS])
{
    hpfi_device_nest nest = {.trips = iterator->elements, .loops = iterator->loops};

    for (int l = 0; l < iterator->loops; l++)
        nest.loop[l] = hpfi_loop_for_device(&iterator->loop[l]);
    if (at)
        memcpy((void *)at, (const void *)iterator->at, sizeof iterator->at);
    return nest;
}

hpf_status hpfi_counted_upload(hpfi_group *group, void *to, const void *from, size_t bytes)
{
    group->stats.bytes_to_device += (int64_t)bytes;
    return hpfi_device_upload(group->device, to, from, bytes);
}

hpf_status hpfi_counted_download(hpfi_group *group, void *to, const void *from, size_t bytes)
{
    group->stats.bytes_from_device += (int64_t)bytes;
    return hpfi_device_download(group->device, to, from, bytes);
}

hpf_status hpfi_device_team_allreduce(const hpfi_team *team, char *data, char *room, size_t bytes,
                                      hpfi_merge *merge, const void *argument)
{
    if (team->size == 1)
        return HPF_SUCCESS;
    HPFI_PASS(hpfi_counted_download(team->group, room, data, bytes));
    HPFI_PASS(hpfi_team_allreduce(team, room, room + bytes, bytes, merge, argument));
    return hpfi_counted_upload(team->group, data, room, bytes);
}

void hpfi_device_reserve_relay(hpfi_scratch *work)
{
    if (!work->relay && work->group->size > 1 && !hpfi_mpi_is_gpu_aware(&work->group->settings))
        work->relay = hpfi_scratch_pinned(work, 2, RELAY_BYTES);
}

static hpfi_alltoall_message part_of(hpfi_alltoall_message message, size_t done)
{
    if (done >= message.bytes)
        return (hpfi_alltoall_message){0};
    return (hpfi_alltoall_message){
        .data = message.data + done,
        .bytes = (size_t)hpfi_min((hpf_index)(message.bytes - done), RELAY_BYTES)};
}

static hpf_status pass_parts(hpfi_scratch *work, int to, hpfi_alltoall_message out, int from,
                             hpfi_alltoall_message in)
{
    hpfi_request request[] = {HPFI_NO_REQUEST, HPFI_NO_REQUEST};
    hpfi_group *group = work->group;
    char *relay = work->relay;

    if (in.bytes > 0)
        HPFI_PASS(hpfi_receive(group, HPFI_TAG_COLLECTIVE, from,
                               relay ? relay + RELAY_BYTES : in.data, in.bytes, &request[0]));
    if (relay)
        HPFI_PASS(hpfi_counted_download(group, relay, out.data, out.bytes));
    if (out.bytes > 0) {
        HPFI_PASS(hpfi_send(group, HPFI_TAG_COLLECTIVE, to, relay ? relay : out.data, out.bytes,
                            &request[1]));
        hpfi_count_message(group, to, HPFI_MPI, out.bytes);
    }
    HPFI_PASS(hpfi_requests_wait(group, 2, request));
    return relay ? hpfi_counted_upload(group, in.data, relay + RELAY_BYTES, in.bytes) : HPF_SUCCESS;
}

hpf_status hpfi_device_alltoall(hpfi_scratch *work, const hpfi_alltoall_message sent[],
                                const hpfi_alltoall_message received[])
{
    const int me = work->group->rank, size = work->group->size;

    HPFI_PASS(hpfi_scratch_copy(work, received[me].data, sent[me].data, sent[me].bytes));
    /* MPI knows nothing of the stream. */
    if (size > 1 && !work->relay)
        HPFI_PASS(hpfi_device_wait(work->group->device));
    for (int distance = 1; distance < size; distance++) {
        const int from = (me + size - distance) % size, to = (me + distance) % size;
        for (size_t done = 0; done < sent[to].bytes || done < received[from].bytes;
             done += RELAY_BYTES)
            HPFI_PASS(
                pass_parts(work, to, part_of(sent[to], done), from, part_of(received[from], done)));
    }
    return HPF_SUCCESS;
}
