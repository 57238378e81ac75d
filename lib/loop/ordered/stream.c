/* Carries a pipeline's messages through a mailbox in shared memory, or else through MPI.
 *
 * A mailbox has two slots, each for the messages of a whole run, end to end. The sender announces
 * the run as a plan would an exchange, which carries the signature. It then releases in the inbox's
 * `taken` how many bytes it has sent over all runs. The receiver counts the runs that it has
 * finished in the sender's `copied`, and the sender begins run n once that has reached n - 2. */
#include "loop/ordered/stream.h"

#include "comm/collective.h"
#include "comm/shm/node.h"

static hpfi_stream *stream_at(hpfi_stream *first, size_t i, size_t stride)
{
    return (hpfi_stream *)(void *)((char *)first + i * stride);
}

static hpf_status swap_inboxes(hpfi_group *group, hpfi_stream *first, size_t count, size_t stride)
{
    hpfi_shared_fence();
    for (size_t i = 0; i < count; i++) {
        hpfi_stream *s = stream_at(first, i, stride);
        HPFI_PASS(hpfi_swap(group, HPFI_TAG_CONNECT, s->peer, &s->inbox[HPFI_FROM],
                            &s->inbox[HPFI_TO], sizeof *s->inbox, s->handshake));
    }
    for (size_t i = 0; i < count; i++)
        HPFI_PASS(hpfi_requests_wait(group, 2, stream_at(first, i, stride)->handshake));
    hpfi_shared_fence();
    return HPF_SUCCESS;
}

static hpf_status make_buffers(hpfi_stream *stream)
{
    for (hpfi_endpoint side = HPFI_TO; side <= HPFI_FROM; side++)
        if (stream->bytes[side] > 0 &&
            !(stream->buffer[side] = hpfi_buffer_alloc(stream->bytes[side])))
            return HPF_ERR_NOMEM;
    return HPFI_ALLOC(stream->sends, stream->most_sends);
}

/* The first swap offers the inboxes, and the second says whether each could be mapped. */
hpf_status hpfi_streams_open(hpfi_group *group, hpfi_stream *first, size_t count, size_t stride)
{
    hpf_status status = HPF_SUCCESS;

    for (size_t i = 0; i < count; i++) {
        hpfi_stream *s = stream_at(first, i, stride);
        s->inbox[HPFI_FROM] = -1;
        if (group->settings.transport != HPFI_MPI && hpfi_shares_memory(group, s->peer))
            s->channel = hpfi_channel_open(group, s->bytes[HPFI_TO], &s->inbox[HPFI_FROM]);
    }
    HPFI_PASS(swap_inboxes(group, first, count, stride));
    for (size_t i = 0; i < count; i++) {
        hpfi_stream *s = stream_at(first, i, stride);
        if (s->inbox[HPFI_FROM] < 0 || s->inbox[HPFI_TO] < 0 ||
            !hpfi_channel_connect(group, s->channel, s->peer, s->inbox[HPFI_TO],
                                  s->bytes[HPFI_FROM]))
            s->inbox[HPFI_FROM] = -1;
    }
    HPFI_PASS(swap_inboxes(group, first, count, stride));
    for (size_t i = 0; i < count; i++) {
        hpfi_stream *s = stream_at(first, i, stride);
        if (s->inbox[HPFI_FROM] >= 0 && s->inbox[HPFI_TO] >= 0)
            continue;
        hpfi_channel_discard(group, &s->channel);
        if (status == HPF_SUCCESS)
            status = make_buffers(s);
    }
    return hpfi_agree(group, status);
}

void hpfi_stream_close(hpfi_stream *stream)
{
    if (stream->channel && stream->channel->theirs)
        hpfi_channel_close(stream->group, &stream->channel);
    hpfi_channel_discard(stream->group, &stream->channel);
    free(stream->buffer[HPFI_TO]);
    free(stream->buffer[HPFI_FROM]);
    free(stream->sends);
}

void hpfi_stream_begin(hpfi_stream *stream)
{
    hpfi_group *group = stream->group;
    hpfi_wait wait = {0};

    stream->done[HPFI_TO] = stream->done[HPFI_FROM] = 0;
    stream->runs++;
    hpfi_wait_for(&wait, stream->peer, stream->step[stream->runs % 2]);
    stream->step[stream->runs % 2] = group->history.step;
    if (!stream->channel || stream->bytes[HPFI_FROM] == 0)
        return;
    if (stream->runs > 2) {
        HPFI_SPEND(group, HPFI_TIME_WAITING);
        while (!hpfi_inbox_all_copied(stream->channel->mine, 1, stream->runs - 2))
            hpfi_idle(group, &wait);
    }
    hpfi_channel_announce(stream->channel, stream->runs, group->history.signature);
}

hpf_status hpfi_stream_end(hpfi_stream *stream)
{
    const size_t sends = stream->posted;

    if (stream->channel && stream->bytes[HPFI_TO] > 0)
        hpfi_inbox_count_share(stream->channel->theirs);
    stream->posted = stream->completed = 0;
    return sends > 0 ? hpfi_requests_wait(stream->group, sends, stream->sends) : HPF_SUCCESS;
}

char *hpfi_stream_room(const hpfi_stream *stream)
{
    char *run = stream->channel ? hpfi_inbox_slot(stream->channel->theirs, stream->bytes[HPFI_FROM],
                                                  stream->runs)
                                : stream->buffer[HPFI_FROM];
    return run + stream->done[HPFI_FROM];
}

static uint64_t bytes_ever(const hpfi_stream *stream, hpfi_endpoint side)
{
    return (stream->runs - 1) * stream->bytes[side] + stream->done[side];
}

/* MPI moves a long message only while the sender is inside it too. */
static hpf_status advance_sends(hpfi_stream *stream)
{
    bool done = true;

    while (done && stream->completed < stream->posted) {
        HPFI_PASS(hpfi_requests_test(stream->group, &(hpfi_wait){.polls = true}, 1,
                                     &stream->sends[stream->completed], &done));
        stream->completed += done;
    }
    return HPF_SUCCESS;
}

hpf_status hpfi_stream_send(hpfi_stream *stream, size_t bytes)
{
    const char *message = hpfi_stream_room(stream);

    stream->done[HPFI_FROM] += bytes;
    hpfi_count_message(stream->group, stream->peer, stream->channel ? HPFI_MAILBOX : HPFI_MPI,
                       bytes);
    if (stream->channel) {
        atomic_store_explicit(&stream->channel->theirs->taken, bytes_ever(stream, HPFI_FROM),
                              memory_order_release);
        return HPF_SUCCESS;
    }
    HPFI_PASS(hpfi_send(stream->group, HPFI_TAG_PIPELINE, stream->peer, message, bytes,
                        &stream->sends[stream->posted++]));
    return advance_sends(stream);
}

hpf_status hpfi_stream_poll(hpfi_stream *stream, hpfi_wait *wait, size_t bytes, char **message)
{
    char *run = stream->buffer[HPFI_TO];
    bool arrived = false;

    if (stream->channel) {
        hpfi_wait_for(wait, stream->peer, stream->group->history.step);
        run = hpfi_inbox_slot(stream->channel->mine, stream->bytes[HPFI_TO], stream->runs);
        arrived = atomic_load_explicit(&stream->channel->mine->taken, memory_order_acquire) >=
                      bytes_ever(stream, HPFI_TO) + bytes &&
                  hpfi_channel_peer_has_begun(stream->channel, stream->runs,
                                              stream->group->history.signature);
    } else {
        if (!stream->receiving)
            HPFI_PASS(hpfi_receive(stream->group, HPFI_TAG_PIPELINE, stream->peer,
                                   run + stream->done[HPFI_TO], bytes, &stream->receive));
        /* The caller has work of its own between looks, so none may block. */
        hpfi_wait_for(wait, stream->peer, stream->receive.step);
        HPFI_PASS(hpfi_requests_test(stream->group, &(hpfi_wait){.polls = true}, 1,
                                     &stream->receive, &arrived));
        stream->receiving = !arrived;
    }
    *message = arrived ? run + stream->done[HPFI_TO] : NULL;
    stream->done[HPFI_TO] += arrived ? bytes : 0;
    return HPF_SUCCESS;
}
