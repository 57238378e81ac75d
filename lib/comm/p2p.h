/* Messages between two ranks, and the count of all traffic.
 *
 * A message may have any size. Its tag holds the signature of the calls so far (history.h), so both
 * ranks post it in the same step, and it never meets a receive of another call. Messages of one tag
 * and step arrive in the order of posting. */
#ifndef HPFI_COMM_P2P_H
#define HPFI_COMM_P2P_H

#include "comm/profile/record.h"
#include "comm/wait.h"

typedef struct {
    MPI_Request mpi;
    int peer;
    uint64_t step;
} hpfi_request;

/* One that is complete already. */
#define HPFI_NO_REQUEST ((hpfi_request){.mpi = MPI_REQUEST_NULL})

hpf_status hpfi_send(hpfi_group *group, hpfi_tag tag, int peer, const void *data, size_t bytes,
                     hpfi_request *request);
/* It completes only once the peer has begun to receive it. For a few bytes. */
hpf_status hpfi_send_synchronous(hpfi_group *group, hpfi_tag tag, int peer, const void *data,
                                 int bytes, hpfi_request *request);
/* The message may be shorter than `bytes`. */
hpf_status hpfi_receive(hpfi_group *group, hpfi_tag tag, int peer, void *data, size_t bytes,
                        hpfi_request *request);
/* Post both: `bytes` go from `mine` to the peer, and as many come into `theirs`. */
hpf_status hpfi_swap(hpfi_group *group, hpfi_tag tag, int peer, const void *mine, void *theirs,
                     size_t bytes, hpfi_request requests[2]);

/* One look, as hpfi_mpi_test(). It tells the wait whose message is missing. */
hpf_status hpfi_requests_test(hpfi_group *group, hpfi_wait *wait, size_t count,
                              hpfi_request requests[], bool *done);
hpf_status hpfi_requests_wait(hpfi_group *group, size_t count, hpfi_request requests[]);

/* Count array data that goes to another rank, by any transport, in hpf_stats and the report. */
static inline void hpfi_count_message(hpfi_group *group, int peer, hpfi_transport transport,
                                      size_t bytes)
{
    hpf_stats *stats = &group->stats;

    stats->messages_sent++;
    stats->bytes_sent += (int64_t)bytes;
    if (transport == HPFI_DIRECT)
        stats->bytes_direct += (int64_t)bytes;
    else if (transport == HPFI_MAILBOX)
        stats->bytes_mailbox += (int64_t)bytes;
    else
        stats->bytes_mpi += (int64_t)bytes;
    if (HPFI_RECORDS(group))
        hpfi_recorder_message(group->recorder, peer, transport, bytes);
}

#endif
