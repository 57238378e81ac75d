/* Senders first announce their sizes in synchronous messages, and join a nonblocking barrier once
 * all of those are matched; when it completes, every rank has heard from all its senders (the NBX
 * algorithm of Hoefler, Siebert and Lumsdaine). The ranks then agree that all have room, which
 * also keeps the next exchange's announcements out of this one. Only then does data move. */
#include "comm/sparse.h"

#include "comm/collective.h"

#include <string.h>

typedef struct {
    hpfi_group *group;
    size_t count;
    const hpfi_outgoing_message *out;
    hpfi_vector in; /* hpfi_outgoing_message */
    hpfi_request *request;
    size_t requests;
    /* A rank that has failed must still take part, so it notes that here and carries on. */
    hpf_status status;
} exchange;

static void expect(exchange *x, int peer, size_t bytes)
{
    const hpfi_outgoing_message message = {peer, bytes, NULL};

    if (x->status == HPF_SUCCESS)
        x->status = HPFI_PUSH(&x->in, &message);
}

static hpf_status announce(exchange *x)
{
    for (const hpfi_outgoing_message *out = x->out; out < x->out + x->count; out++) {
        if (out->bytes == 0)
            continue;
        if (out->peer == x->group->rank)
            expect(x, out->peer, out->bytes);
        else
            HPFI_PASS(hpfi_send_synchronous(x->group, HPFI_TAG_ANNOUNCE, out->peer, &out->bytes,
                                            sizeof out->bytes, &x->request[x->requests++]));
    }
    return HPF_SUCCESS;
}

static hpf_status hear_announcements(exchange *x)
{
    for (;;) {
        MPI_Status sender;
        size_t bytes = 0;
        int heard = 0;
        HPFI_PASS(hpfi_mpi(
            MPI_Iprobe(MPI_ANY_SOURCE, HPFI_TAG_ANNOUNCE, x->group->comm, &heard, &sender)));
        if (!heard)
            return HPF_SUCCESS;
        HPFI_PASS(hpfi_mpi(MPI_Recv(&bytes, sizeof bytes, MPI_BYTE, sender.MPI_SOURCE,
                                    HPFI_TAG_ANNOUNCE, x->group->comm, MPI_STATUS_IGNORE)));
        expect(x, sender.MPI_SOURCE, bytes);
    }
}

static hpf_status listen_until_done(exchange *x, size_t count, hpfi_request requests[])
{
    HPFI_SPEND(x->group, HPFI_TIME_WAITING);
    bool done = false;

    for (hpfi_wait wait = {.listens = true};; hpfi_idle(x->group, &wait)) {
        HPFI_PASS(hear_announcements(x));
        HPFI_PASS(hpfi_requests_test(x->group, &wait, count, requests, &done));
        if (done)
            return HPF_SUCCESS;
    }
}

static hpf_status find_senders(exchange *x)
{
    hpfi_request barrier = {.peer = HPFI_UNKNOWN_PEER};

    hpfi_history_add(&x->group->history, HPFI_TAG_ANNOUNCE);
    if (x->status == HPF_SUCCESS)
        x->status = HPFI_ALLOC(x->request, x->count);
    if (x->status == HPF_SUCCESS)
        HPFI_PASS(announce(x));
    HPFI_PASS(listen_until_done(x, x->requests, x->request));
    HPFI_PASS(hpfi_mpi(MPI_Ibarrier(x->group->comm, &barrier.mpi)));
    return listen_until_done(x, 1, &barrier);
}

static int by_peer(const void *left, const void *right)
{
    return ((const hpfi_outgoing_message *)left)->peer -
           ((const hpfi_outgoing_message *)right)->peer;
}

static hpf_status make_room(exchange *x, hpfi_received_messages *received)
{
    *received = (hpfi_received_messages){.count = x->in.count, .message = x->in.items};
    x->in = (hpfi_vector){0};
    if (received->count > 1)
        qsort(received->message, received->count, sizeof *received->message, by_peer);
    for (size_t p = 0; p < received->count; p++)
        received->bytes += received->message[p].bytes;
    free(x->request);
    x->requests = 0;
    HPFI_PASS(HPFI_ALLOC(x->request, x->count + received->count));
    received->data = hpfi_buffer_alloc(received->bytes);
    return received->data ? HPF_SUCCESS : HPF_ERR_NOMEM;
}

static hpf_status deliver(exchange *x, hpfi_received_messages *received)
{
    const hpfi_outgoing_message *own = NULL;
    char *room = received->data, *own_room = NULL;

    for (hpfi_outgoing_message *in = received->message; in < received->message + received->count;
         in++) {
        in->data = room;
        if (in->peer == x->group->rank)
            own_room = room;
        else
            HPFI_PASS(hpfi_receive(x->group, HPFI_TAG_COLLECTIVE, in->peer, room, in->bytes,
                                   &x->request[x->requests++]));
        room += in->bytes;
    }
    for (const hpfi_outgoing_message *out = x->out; out < x->out + x->count; out++) {
        if (out->peer == x->group->rank) {
            own = out;
        } else if (out->bytes > 0) {
            HPFI_PASS(hpfi_send(x->group, HPFI_TAG_COLLECTIVE, out->peer, out->data, out->bytes,
                                &x->request[x->requests++]));
            hpfi_count_message(x->group, out->peer, HPFI_MPI, out->bytes);
        }
    }
    if (own && own_room)
        memcpy(own_room, own->data, own->bytes);
    return hpfi_requests_wait(x->group, x->requests, x->request);
}

hpf_status hpfi_sparse_exchange(hpfi_group *group, hpf_status local, size_t count,
                                const hpfi_outgoing_message messages[],
                                hpfi_received_messages *received)
{
    exchange x = {.group = group, .count = count, .out = messages, .status = local};
    hpf_status status;

    *received = (hpfi_received_messages){0};
    HPFI_TRY(find_senders(&x));
    HPFI_TRY(hpfi_agree(group, x.status == HPF_SUCCESS ? make_room(&x, received) : x.status));
    status = deliver(&x, received);
done:
    hpfi_vector_free(&x.in);
    free(x.request);
    if (status != HPF_SUCCESS)
        hpfi_received_messages_free(received);
    return status;
}

void hpfi_received_messages_free(hpfi_received_messages *received)
{
    free(received->message);
    free(received->data);
    *received = (hpfi_received_messages){0};
}
