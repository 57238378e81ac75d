/* Senders first announce their sizes in synchronous messages, and join a nonblocking barrier once
 * all of those are matched; when it completes, every rank has heard from all its senders (the NBX
 * algorithm of Hoefler, Siebert and Lumsdaine). The ranks then agree that all have room, which
 * also keeps the next exchange's announcements out of this one. Only then does data move. */
#include "comm/sparse.h"

#include "comm/collective.h"
#include "comm/profile/record.h"
#include "comm/wait.h"

#include <string.h>

typedef struct {
    hpfi_group *group;
    size_t count;
    const hpfi_outgoing_message *out;
    hpfi_vector in; /* hpfi_outgoing_message */
    MPI_Request *request;
    int requests;
    /* A rank that has failed must still take part, so it notes that here and carries on. */
    hpf_status status;
} exchange;

static void expect(exchange *x, int peer, size_t bytes)
{
    const hpfi_outgoing_message parcel = {peer, bytes, NULL};

    if (x->status == HPF_SUCCESS)
        x->status = HPFI_PUSH(&x->in, &parcel);
}

static hpf_status announce(exchange *x)
{
    for (const hpfi_outgoing_message *out = x->out; out < x->out + x->count; out++) {
        if (out->bytes == 0)
            continue;
        if (out->peer == x->group->rank)
            expect(x, out->peer, out->bytes);
        else
            HPFI_PASS(hpfi_mpi(MPI_Issend(&out->bytes, sizeof out->bytes, MPI_BYTE, out->peer,
                                          HPFI_TAG_ANNOUNCE, x->group->comm,
                                          &x->request[x->requests++])));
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

static hpf_status listen_until_done(exchange *x, int count, MPI_Request requests[])
{
    HPFI_SPEND(x->group, HPFI_TIME_WAITING);
    bool done = false;

    for (unsigned turns = 0;; hpfi_idle(x->group, &turns)) {
        HPFI_PASS(hear_announcements(x));
        HPFI_PASS(hpfi_requests_done(x->group, false, count, requests, &done));
        if (done)
            return HPF_SUCCESS;
    }
}

static hpf_status find_senders(exchange *x)
{
    MPI_Request barrier;

    if (x->status == HPF_SUCCESS)
        x->status = HPFI_ALLOC(x->request, x->count);
    if (x->status == HPF_SUCCESS)
        HPFI_PASS(announce(x));
    HPFI_PASS(listen_until_done(x, x->requests, x->request));
    HPFI_PASS(hpfi_mpi(MPI_Ibarrier(x->group->comm, &barrier)));
    return listen_until_done(x, 1, &barrier);
}

static int by_peer(const void *left, const void *right)
{
    return ((const hpfi_outgoing_message *)left)->peer -
           ((const hpfi_outgoing_message *)right)->peer;
}

static hpf_status make_room(exchange *x, hpfi_received_messages *delivery)
{
    size_t moved = 0;

    *delivery = (hpfi_received_messages){.count = x->in.count, .parcel = x->in.items};
    x->in = (hpfi_vector){0};
    if (delivery->count > 1)
        qsort(delivery->parcel, delivery->count, sizeof *delivery->parcel, by_peer);
    for (size_t p = 0; p < delivery->count; p++)
        delivery->bytes += delivery->parcel[p].bytes;
    for (size_t p = 0; p < x->count; p++)
        moved += x->out[p].bytes;
    moved += delivery->bytes;
    free(x->request);
    x->requests = 0;
    HPFI_PASS(HPFI_ALLOC(x->request, x->count + delivery->count + moved / HPFI_LARGEST_PIECE));
    delivery->data = hpfi_buffer_alloc(delivery->bytes);
    return delivery->data ? HPF_SUCCESS : HPF_ERR_NOMEM;
}

/* Receive into `room`, or without it send the parcel. */
static hpf_status start(exchange *x, const hpfi_outgoing_message *parcel, char *room)
{
    MPI_Comm comm = x->group->comm;

    for (size_t at = 0; at < parcel->bytes; at += HPFI_LARGEST_PIECE) {
        const int bytes = hpfi_piece_at(at, parcel->bytes);
        MPI_Request *request = &x->request[x->requests++];
        HPFI_PASS(hpfi_mpi(room ? MPI_Irecv(room + at, bytes, MPI_BYTE, parcel->peer,
                                            HPFI_TAG_COLLECTIVE, comm, request)
                                : MPI_Isend((const char *)parcel->data + at, bytes, MPI_BYTE,
                                            parcel->peer, HPFI_TAG_COLLECTIVE, comm, request)));
    }
    return HPF_SUCCESS;
}

static hpf_status deliver(exchange *x, hpfi_received_messages *delivery)
{
    hpf_stats *stats = &x->group->stats;
    const hpfi_outgoing_message *own = NULL;
    char *room = delivery->data, *own_room = NULL;

    for (hpfi_outgoing_message *in = delivery->parcel; in < delivery->parcel + delivery->count;
         in++) {
        in->data = room;
        if (in->peer == x->group->rank)
            own_room = room;
        else
            HPFI_PASS(start(x, in, room));
        room += in->bytes;
    }
    for (const hpfi_outgoing_message *out = x->out; out < x->out + x->count; out++) {
        if (out->peer == x->group->rank) {
            own = out;
            continue;
        }
        HPFI_PASS(start(x, out, NULL));
        if (HPFI_RECORDS(x->group) && out->bytes > 0)
            hpfi_recorder_message(x->group->recorder, out->peer, HPFI_MPI, out->bytes);
        stats->messages_sent += out->bytes > 0;
        stats->bytes_sent += (int64_t)out->bytes;
        stats->bytes_mpi += (int64_t)out->bytes;
    }
    if (own && own_room)
        memcpy(own_room, own->data, own->bytes);
    return hpfi_wait_all(x->group, x->requests, x->request);
}

hpf_status hpfi_sparse_exchange(hpfi_group *group, hpf_status local, size_t count,
                                const hpfi_outgoing_message parcels[],
                                hpfi_received_messages *delivery)
{
    exchange x = {.group = group, .count = count, .out = parcels, .status = local};
    hpf_status status;

    *delivery = (hpfi_received_messages){0};
    HPFI_TRY(find_senders(&x));
    HPFI_TRY(hpfi_agree(group, x.status == HPF_SUCCESS ? make_room(&x, delivery) : x.status));
    status = deliver(&x, delivery);
done:
    hpfi_vector_free(&x.in);
    free(x.request);
    if (status != HPF_SUCCESS)
        hpfi_received_messages_free(delivery);
    return status;
}

void hpfi_received_messages_free(hpfi_received_messages *delivery)
{
    free(delivery->parcel);
    free(delivery->data);
    *delivery = (hpfi_received_messages){0};
}
