/* The bytes that pass between two ranks in each run of an ordered loop, in messages whose sizes
 * both know. Sending never waits for the message to be taken. */
#ifndef HPFI_LOOP_ORDERED_STREAM_H
#define HPFI_LOOP_ORDERED_STREAM_H

#include "comm/p2p.h"
#include "comm/shm/channel.h"
#include "schedule/schedule.h"

/* The pairs are indexed by hpfi_endpoint: what comes to this rank, and what goes from it. */
typedef struct {
    hpfi_group *group;
    int peer;
    size_t bytes[2], done[2]; /* of a run; of this one so far */
    uint64_t runs;            /* begun */
    uint64_t step[2];         /* of the history, in which the last two began */
    hpfi_channel *channel;    /* NULL if the messages go through MPI */
    int64_t inbox[2];         /* during the handshake: the peer's offset, and this rank's */
    char *buffer[2];
    hpfi_request handshake[2], receive;
    bool receiving;
    hpfi_request *sends;
    size_t most_sends, posted, completed; /* in a run */
} hpfi_stream;

/* Connect streams whose `group`, `peer`, `bytes` and `most_sends` are set and whose rest is zero.
 * `stride` is the distance between them. Collective. Close them even if this fails. */
hpf_status hpfi_streams_open(hpfi_group *group, hpfi_stream *first, size_t count, size_t stride);
/* It does not wait. */
void hpfi_stream_close(hpfi_stream *stream);

/* Waits only if the peer is two whole runs behind. */
void hpfi_stream_begin(hpfi_stream *stream);
/* After all of the run's messages. */
hpf_status hpfi_stream_end(hpfi_stream *stream);

/* Where to put the next message, and then send it. */
char *hpfi_stream_room(const hpfi_stream *stream);
hpf_status hpfi_stream_send(hpfi_stream *stream, size_t bytes);

/* One look for the next message: its address, or NULL. Repeat the call until it has come. */
hpf_status hpfi_stream_poll(hpfi_stream *stream, hpfi_wait *wait, size_t bytes, char **message);

#endif
