/* One run of an exchange with device arrays. The host waits for the stream at most once, and not at
 * all if the cells stay on this rank's device. */
#include "plan/device/device.h"

static hpf_status launch(const hpfi_exchange *exchange, hpfi_phase phase)
{
    const hpfi_device_exchange *self = hpfi_device_exchange_of(exchange);
    return hpfi_launch_run(self->device, &self->phase[phase], exchange->runs % 2);
}

static hpf_status post(hpfi_exchange *exchange, const hpfi_peer *peer, hpfi_endpoint side)
{
    hpfi_device_exchange *self = hpfi_device_exchange_of(exchange);
    const hpfi_plan_message *message = &peer->message[side];
    const bool signals = message->route == HPFI_MAILBOX;
    char *data = signals ? NULL : message->buffer;
    const size_t bytes = signals ? 0 : message->bytes;

    if (!signals && bytes == 0)
        return HPF_SUCCESS;
    hpfi_request *request = &self->request[self->requests++];
    if (side == HPFI_FROM)
        return hpfi_send(exchange->group, HPFI_TAG_PLAN, peer->rank, data, bytes, request);
    return hpfi_receive(exchange->group, HPFI_TAG_PLAN, peer->rank, data, bytes, request);
}

hpf_status hpfi_device_exchange_start(hpfi_exchange *exchange)
{
    hpfi_device_exchange *self = hpfi_device_exchange_of(exchange);

    HPFI_PASS(hpfi_device_exchange_aim(exchange));
    self->requests = 0;
    HPFI_PASS(launch(exchange, HPFI_PACKS));
    /* This also ends the last run's unpacking, which frees the buffers. */
    if (exchange->peers > 0 || self->pinned.memory)
        HPFI_PASS(hpfi_device_wait(self->device));
    for (size_t s = 0; self->pinned.memory && s < exchange->parts[HPFI_FROM]; s++)
        if (!hpfi_message_part_on_device(&exchange->part[HPFI_FROM][s], HPFI_FROM))
            hpfi_message_pack(&exchange->part[HPFI_FROM][s], 1);
    for (hpfi_endpoint side = HPFI_TO; side <= HPFI_FROM; side++)
        for (size_t p = 0; p < exchange->peers; p++)
            HPFI_PASS(post(exchange, &exchange->peer[p], side));
    return launch(exchange, HPFI_EARLY_STORES);
}

hpf_status hpfi_device_exchange_advance(hpfi_exchange *exchange, hpfi_wait *wait)
{
    const hpfi_device_exchange *self = hpfi_device_exchange_of(exchange);
    bool arrived = true;

    HPFI_PASS(hpfi_requests_test(exchange->group, wait, self->requests, self->request, &arrived));
    if (!arrived)
        return HPF_SUCCESS;
    exchange->finished = true;
    exchange->progress++;
    HPFI_PASS(launch(exchange, HPFI_LATE_STORES));
    for (size_t s = 0; self->pinned.memory && s < exchange->parts[HPFI_TO]; s++)
        if (!hpfi_message_part_on_device(exchange->store_order[s], HPFI_TO))
            hpfi_message_unpack(exchange->store_order[s], 1);
    return HPF_SUCCESS;
}
