/* Posting the batches of a message, and unpacking each as it arrives. */
#include "plan/host/mpi_transfer.h"

hpf_status hpfi_mpi_transfer_start(const hpfi_exchange *exchange, hpfi_peer *peer,
                                   hpfi_endpoint side)
{
    hpfi_plan_message *message = &peer->message[side];
    hpfi_group *group = exchange->group;

    message->batches_done = 0;
    for (hpfi_mpi_batch *batch = message->batch; batch < message->batch + message->batches;
         batch++) {
        char *data = batch->in_place ? hpfi_message_part_address(batch->segment, side)
                                     : message->buffer + batch->segment->at;
        if (side == HPFI_FROM && !batch->in_place)
            hpfi_message_pack(batch->segment, batch->segments);
        for (int r = 0; r < batch->requests; r++) {
            const size_t at = (size_t)r * batch->piece_bytes;
            const size_t bytes = r < batch->requests - 1 ? batch->piece_bytes : batch->bytes - at;
            hpfi_request *request = &batch->request[r];
            if (side == HPFI_FROM)
                HPFI_PASS(hpfi_send(group, HPFI_TAG_PLAN, peer->rank, data + at, bytes, request));
            else
                HPFI_PASS(
                    hpfi_receive(group, HPFI_TAG_PLAN, peer->rank, data + at, bytes, request));
        }
    }
    return HPF_SUCCESS;
}

hpf_status hpfi_mpi_transfer_advance(const hpfi_exchange *exchange, hpfi_plan_message *message,
                                     hpfi_endpoint side, hpfi_wait *wait)
{
    for (; message->batches_done < message->batches; message->batches_done++) {
        hpfi_mpi_batch *batch = &message->batch[message->batches_done];
        bool arrived = false;
        HPFI_PASS(hpfi_requests_test(exchange->group, wait, (size_t)batch->requests, batch->request,
                                     &arrived));
        if (!arrived)
            return HPF_SUCCESS;
        if (side == HPFI_TO && !batch->in_place && !exchange->hazards.ordered)
            hpfi_message_unpack(batch->segment, batch->segments);
    }
    message->done = true;
    return HPF_SUCCESS;
}
