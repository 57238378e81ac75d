/* Ranks of a node offer each other inboxes, and then say whether they could open them. A pair in
 * which anything fails stays with MPI. */
#include "comm/shm/node.h"
#include "plan/device/device.h"

static bool joins_devices(const hpfi_peer *peer)
{
    for (const hpfi_plan_message *message = peer->message; message < peer->message + 2; message++)
        for (size_t s = 0; s < message->parts; s++)
            if (!hpfi_message_part_on_device(&message->part[s], HPFI_TO) ||
                !hpfi_message_part_on_device(&message->part[s], HPFI_FROM))
                return false;
    return true;
}

static hpf_status swap_offers(hpfi_exchange *exchange)
{
    const hpfi_device_exchange *self = hpfi_device_exchange_of(exchange);
    hpfi_group *group = exchange->group;
    hpfi_request *request = self->request;

    for (size_t p = 0; p < exchange->peers; p++) {
        hpfi_inbox_offer *offer = self->peer[p].offer;
        const int rank = exchange->peer[p].rank;
        if (!hpfi_shares_memory(group, rank))
            continue;
        HPFI_PASS(hpfi_swap(group, HPFI_TAG_CONNECT, rank, &offer[HPFI_TO], &offer[HPFI_FROM],
                            sizeof *offer, request));
        request += 2;
    }
    return hpfi_requests_wait(group, (size_t)(request - self->request), self->request);
}

static void make_offer(hpfi_device *device, const hpfi_peer *peer, hpfi_device_peer *link)
{
    const size_t bytes = 2 * hpfi_slot_bytes(peer->message[HPFI_TO].bytes);

    if (!joins_devices(peer))
        return;
    if (bytes > 0)
        link->inbox[HPFI_TO] = hpfi_device_export(device, bytes, &link->offer[HPFI_TO].share);
    link->offer[HPFI_TO].stands = bytes == 0 || link->inbox[HPFI_TO];
}

static bool both_stand(const hpfi_device_peer *link)
{
    return link->offer[HPFI_TO].stands && link->offer[HPFI_FROM].stands;
}

static void take_offer(hpfi_device *device, const hpfi_peer *peer, hpfi_device_peer *link)
{
    if (!both_stand(link) || peer->message[HPFI_FROM].bytes == 0)
        return;
    link->inbox[HPFI_FROM] = hpfi_device_import(device, &link->offer[HPFI_FROM].share);
    link->offer[HPFI_TO].stands = link->inbox[HPFI_FROM] != NULL;
}

hpf_status hpfi_device_exchange_connect(hpfi_exchange *exchange)
{
    const hpfi_device_exchange *self = hpfi_device_exchange_of(exchange);

    exchange->group->shares_device = true;
    for (size_t p = 0; p < exchange->peers; p++)
        if (hpfi_shares_memory(exchange->group, exchange->peer[p].rank))
            make_offer(self->device, &exchange->peer[p], &self->peer[p]);
    HPFI_PASS(swap_offers(exchange));
    for (size_t p = 0; p < exchange->peers; p++)
        take_offer(self->device, &exchange->peer[p], &self->peer[p]);
    HPFI_PASS(swap_offers(exchange));
    for (size_t p = 0; p < exchange->peers; p++)
        self->peer[p].by_inbox = both_stand(&self->peer[p]);
    return HPF_SUCCESS;
}

void hpfi_device_exchange_disconnect(hpfi_exchange *exchange, bool committed)
{
    const hpfi_device_exchange *self = hpfi_device_exchange_of(exchange);

    (void)committed; /* a peer may have opened an inbox either way */
    for (size_t p = 0; p < exchange->peers; p++)
        hpfi_device_retire(self->device, self->peer[p].inbox[HPFI_TO]);
}
