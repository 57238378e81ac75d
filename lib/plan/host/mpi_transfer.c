/* Messages that travel by MPI. All requests are posted at the begin, in one order on all ranks.
 *
 * Posting the batches of a message, and unpacking each as it arrives. */
#include "plan/host/internal.h"

#include "plan/host/faces.h"

static hpf_status post(hpfi_group *group, int peer, hpfi_endpoint side, const hpfi_mpi_batch *batch,
                       char *data)
{
    for (int r = 0; r < batch->requests; r++) {
        const size_t at = (size_t)r * batch->piece_bytes;
        const size_t bytes = r < batch->requests - 1 ? batch->piece_bytes : batch->bytes - at;
        if (side == HPFI_FROM)
            HPFI_PASS(hpfi_send(group, HPFI_TAG_PLAN, peer, data + at, bytes, &batch->request[r]));
        else
            HPFI_PASS(
                hpfi_receive(group, HPFI_TAG_PLAN, peer, data + at, bytes, &batch->request[r]));
    }
    return HPF_SUCCESS;
}

hpf_status hpfi_mpi_transfer_start(const hpfi_exchange *exchange, hpfi_host_peer *peer,
                                   hpfi_endpoint side)
{
    hpfi_host_message *message = &peer->message[side];

    message->batches_done = 0;
    for (hpfi_mpi_batch *batch = message->batch; batch < message->batch + message->batches;
         batch++) {
        if (batch->face)
            batch->in_place = exchange->exclusive;
        char *data = batch->in_place ? hpfi_message_part_address(batch->part, side)
                                     : message->common->buffer + batch->part->at;
        if (side == HPFI_FROM && !batch->in_place)
            hpfi_message_pack(batch->part, batch->parts);
        if (side == HPFI_TO && batch->in_place && batch->face)
            hpfi_face_save_gaps(batch->face, data, message->common->buffer + batch->part->at);
        HPFI_PASS(post(exchange->group, peer->rank, side, batch, data));
    }
    return HPF_SUCCESS;
}

hpf_status hpfi_mpi_transfer_advance(hpfi_exchange *exchange, hpfi_host_message *message,
                                     hpfi_endpoint side, hpfi_wait *wait)
{
    for (; message->batches_done < message->batches; message->batches_done++) {
        hpfi_mpi_batch *batch = &message->batch[message->batches_done];
        bool arrived = false;
        HPFI_PASS(hpfi_requests_test(exchange->group, wait, (size_t)batch->requests, batch->request,
                                     &arrived));
        if (!arrived)
            return HPF_SUCCESS;
        exchange->progress++;
        if (side == HPFI_TO && batch->in_place && batch->face)
            hpfi_face_restore_gaps(batch->face, hpfi_message_part_address(batch->part, side),
                                   message->common->buffer + batch->part->at);
        if (side == HPFI_TO && !batch->in_place && !hpfi_host_of(exchange)->stores_late)
            hpfi_message_unpack(batch->part, batch->parts);
    }
    message->done = true;
    return HPF_SUCCESS;
}
