/* All-reduce, scan, broadcast and all-to-all, built from point-to-point messages. */
#include "comm/team.h"

#include <string.h>

/* How the messages of one step are sent. */
typedef struct {
    const hpfi_team *team;
    hpfi_tag tag;
    size_t bytes, room; /* of a send, and of a receive */
} messages;

static int rank_at(const hpfi_team *team, int position)
{
    const int listed = team->reversed ? team->size - 1 - position : position;
    return team->ranks ? team->ranks[listed] : listed;
}

/* Send to one position and receive from another. One outside the team is left out. */
static hpf_status pass(const messages *how, const void *out, int to, void *in, int from)
{
    const hpfi_team *team = how->team;
    hpfi_request request[2];
    size_t count = 0;

    if (how->room == 0)
        return HPF_SUCCESS;
    if (from >= 0 && from < team->size)
        HPFI_PASS(hpfi_receive(team->group, how->tag, rank_at(team, from), in, how->room,
                               &request[count++]));
    if (to >= 0 && to < team->size)
        HPFI_PASS(hpfi_send(team->group, how->tag, rank_at(team, to), out, how->bytes,
                            &request[count++]));
    return hpfi_requests_wait(team->group, count, request);
}

/* Recursive doubling needs a power of two of members, so the first few pair up beforehand. Partners
 * always stand for adjacent ranges of members, which keeps the order. */
static int doubling_members(int size)
{
    return 1 << (31 - __builtin_clz((unsigned)size));
}

static int position_of_member(int member, int pairs)
{
    return member < pairs ? 2 * member : member + pairs;
}

static hpf_status allreduce(const messages *how, void *data, void *spare, hpfi_merge *merge,
                            const void *argument)
{
    const int members = doubling_members(how->team->size);
    const int pairs = how->team->size - members, me = how->team->position;
    const bool paired = me < 2 * pairs;
    const int member = paired ? me / 2 : me - pairs;

    if (paired && me % 2 == 1) {
        HPFI_PASS(pass(how, data, me - 1, NULL, -1));
        return pass(how, NULL, -1, data, me - 1);
    }
    if (paired) {
        HPFI_PASS(pass(how, NULL, -1, spare, me + 1));
        merge(data, spare, argument);
    }
    for (int distance = 1; distance < members; distance *= 2) {
        const int partner = position_of_member(member ^ distance, pairs);
        HPFI_PASS(pass(how, data, partner, spare, partner));
        if (me < partner) {
            merge(data, spare, argument);
        } else {
            merge(spare, data, argument);
            memcpy(data, spare, how->bytes);
        }
    }
    return paired ? pass(how, data, me + 1, NULL, -1) : HPF_SUCCESS;
}

hpf_status hpfi_team_allreduce(const hpfi_team *team, void *data, void *spare, size_t bytes,
                               hpfi_merge *merge, const void *argument)
{
    return allreduce(&(messages){team, HPFI_TAG_COLLECTIVE, bytes, bytes}, data, spare, merge,
                     argument);
}

hpf_status hpfi_allreduce_unsigned(hpfi_group *group, void *data, void *spare, size_t bytes,
                                   size_t room, hpfi_merge *merge, const void *argument)
{
    const hpfi_team everyone = hpfi_team_of_all(group);

    return allreduce(&(messages){&everyone, HPFI_TAG_AGREEMENT, bytes, room}, data, spare, merge,
                     argument);
}

void hpfi_merge_gathered(void *all, int count, size_t stride, hpfi_merge *merge,
                         const void *argument)
{
    const int members = doubling_members(count), pairs = count - members;
    char *value = all;

    for (size_t pair = 0; pair < (size_t)pairs; pair++)
        merge(value + 2 * pair * stride, value + (2 * pair + 1) * stride, argument);
    for (int distance = 1; distance < members; distance *= 2)
        for (int member = 0; member < members; member += 2 * distance)
            merge(value + (size_t)position_of_member(member, pairs) * stride,
                  value + (size_t)position_of_member(member + distance, pairs) * stride, argument);
}

/* An inclusive scan of all but the last member, whose results then move up by one. */
hpf_status hpfi_team_exclusive_scan(const hpfi_team *team, void *data, void *before, size_t bytes,
                                    hpfi_merge *merge, const void *argument)
{
    const messages how = {team, HPFI_TAG_COLLECTIVE, bytes, bytes};
    const int me = team->position, last = team->size - 1;

    for (int distance = 1; distance < last && me < last; distance *= 2) {
        HPFI_PASS(
            pass(&how, data, me + distance < last ? me + distance : -1, before, me - distance));
        if (me >= distance) {
            merge(before, data, argument);
            memcpy(data, before, bytes);
        }
    }
    return pass(&how, data, me + 1, before, me - 1);
}

hpf_status hpfi_team_broadcast(const hpfi_team *team, void *data, size_t bytes, int root)
{
    const messages how = {team, HPFI_TAG_COLLECTIVE, bytes, bytes};
    const int size = team->size, me = (team->position - root + size) % size;
    /* A member hears from the one that lacks its lowest bit, and serves the bits below that. */
    const int lowest = me > 0 ? me & -me : 2 * doubling_members(size);

    if (me > 0)
        HPFI_PASS(pass(&how, NULL, -1, data, (me - lowest + root) % size));
    for (int distance = lowest / 2; distance > 0; distance /= 2)
        if (me + distance < size)
            HPFI_PASS(pass(&how, data, (me + distance + root) % size, NULL, -1));
    return HPF_SUCCESS;
}

hpf_status hpfi_alltoall(hpfi_group *group, hpfi_alltoall_message sent[],
                         hpfi_alltoall_message received[])
{
    const int me = group->rank, size = group->size;

    for (int distance = 1; distance < size; distance++) {
        const int from = (me + size - distance) % size, to = (me + distance) % size;
        hpfi_alltoall_message *in = &received[from], *out = &sent[to];
        in->request = out->request = HPFI_NO_REQUEST;
        if (in->bytes > 0)
            HPFI_PASS(
                hpfi_receive(group, HPFI_TAG_COLLECTIVE, from, in->data, in->bytes, &in->request));
        if (out->bytes == 0)
            continue;
        HPFI_PASS(hpfi_send(group, HPFI_TAG_COLLECTIVE, to, out->data, out->bytes, &out->request));
        hpfi_count_message(group, to, HPFI_MPI, out->bytes);
    }
    if (sent[me].bytes > 0)
        memcpy(received[me].data, sent[me].data, sent[me].bytes);
    for (int peer = 0; peer < size; peer++) {
        if (peer == me)
            continue;
        HPFI_PASS(hpfi_requests_wait(group, 1, &received[peer].request));
        HPFI_PASS(hpfi_requests_wait(group, 1, &sent[peer].request));
    }
    return HPF_SUCCESS;
}
