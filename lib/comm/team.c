#include "comm/team.h"

#include "comm/profile/record.h"
#include "comm/wait.h"

#include <string.h>

static int rank_at(const hpfi_team *team, int position)
{
    const int listed = team->reversed ? team->size - 1 - position : position;
    return team->ranks ? team->ranks[listed] : listed;
}

/* Start the piece of a portion that begins at `at`, if it has one. */
static hpf_status start(hpfi_group *group, hpfi_portion *portion, size_t at, int peer, bool sending)
{
    portion->request = MPI_REQUEST_NULL;
    if (at >= portion->bytes)
        return HPF_SUCCESS;
    const int bytes = hpfi_piece_at(at, portion->bytes);
    return hpfi_mpi(sending ? MPI_Isend(portion->data + at, bytes, MPI_BYTE, peer,
                                        HPFI_TAG_COLLECTIVE, group->comm, &portion->request)
                            : MPI_Irecv(portion->data + at, bytes, MPI_BYTE, peer,
                                        HPFI_TAG_COLLECTIVE, group->comm, &portion->request));
}

/* Send to one position and receive from another. One outside the team is left out. */
static hpf_status pass(const hpfi_team *team, void *out, int to, void *in, int from, size_t bytes)
{
    const int position[] = {from, to};
    hpfi_portion portion[] = {{in, bytes, MPI_REQUEST_NULL}, {out, bytes, MPI_REQUEST_NULL}};

    for (size_t at = 0; at < bytes; at += HPFI_LARGEST_PIECE) {
        for (int i = 0; i < 2; i++)
            if (position[i] >= 0 && position[i] < team->size)
                HPFI_PASS(start(team->group, &portion[i], at, rank_at(team, position[i]), i == 1));
        for (int i = 0; i < 2; i++)
            HPFI_PASS(hpfi_wait_all(team->group, 1, &portion[i].request));
    }
    return HPF_SUCCESS;
}

/* Recursive doubling among a power of two of members, after the first few have paired up. Partners
 * always stand for adjacent ranges of members, which keeps the order. */
hpf_status hpfi_team_allreduce(const hpfi_team *team, void *data, void *spare, size_t bytes,
                               hpfi_merge *merge, const void *argument)
{
    const int players = 1 << (31 - __builtin_clz((unsigned)team->size));
    const int pairs = team->size - players, me = team->position;
    const bool paired = me < 2 * pairs;
    const int player = paired ? me / 2 : me - pairs;

    if (paired && me % 2 == 1) {
        HPFI_PASS(pass(team, data, me - 1, NULL, -1, bytes));
        return pass(team, NULL, -1, data, me - 1, bytes);
    }
    if (paired) {
        HPFI_PASS(pass(team, NULL, -1, spare, me + 1, bytes));
        merge(data, spare, argument);
    }
    for (int distance = 1; distance < players; distance *= 2) {
        const int partner = player ^ distance;
        const int position = partner < pairs ? 2 * partner : partner + pairs;
        HPFI_PASS(pass(team, data, position, spare, position, bytes));
        if (player < partner) {
            merge(data, spare, argument);
        } else {
            merge(spare, data, argument);
            memcpy(data, spare, bytes);
        }
    }
    return paired ? pass(team, data, me + 1, NULL, -1, bytes) : HPF_SUCCESS;
}

/* An inclusive scan of all but the last member, whose results then move up by one. */
hpf_status hpfi_team_exclusive_scan(const hpfi_team *team, void *data, void *before, size_t bytes,
                                    hpfi_merge *merge, const void *argument)
{
    const int me = team->position, last = team->size - 1;

    for (int distance = 1; distance < last && me < last; distance *= 2) {
        HPFI_PASS(pass(team, data, me + distance < last ? me + distance : -1, before, me - distance,
                       bytes));
        if (me >= distance) {
            merge(before, data, argument);
            memcpy(data, before, bytes);
        }
    }
    return pass(team, data, me + 1, before, me - 1, bytes);
}

hpf_status hpfi_move_portions(hpfi_group *group, hpfi_portion sent[], hpfi_portion received[])
{
    const int me = group->rank, size = group->size;

    for (int peer = 0; HPFI_RECORDS(group) && peer < size; peer++)
        if (peer != me && sent[peer].bytes > 0)
            hpfi_recorder_message(group->recorder, peer, HPFI_MPI, sent[peer].bytes);
    for (size_t at = 0, longest = 1; at < longest; at += HPFI_LARGEST_PIECE) {
        for (int distance = 1; distance < size; distance++) {
            const int from = (me + size - distance) % size, to = (me + distance) % size;
            HPFI_PASS(start(group, &received[from], at, from, false));
            HPFI_PASS(start(group, &sent[to], at, to, true));
            longest = received[from].bytes > longest ? received[from].bytes : longest;
            longest = sent[to].bytes > longest ? sent[to].bytes : longest;
        }
        if (at == 0 && sent[me].bytes > 0)
            memcpy(received[me].data, sent[me].data, sent[me].bytes);
        for (int peer = 0; peer < size; peer++) {
            if (peer == me)
                continue;
            HPFI_PASS(hpfi_wait_all(group, 1, &received[peer].request));
            HPFI_PASS(hpfi_wait_all(group, 1, &sent[peer].request));
        }
    }
    return HPF_SUCCESS;
}
