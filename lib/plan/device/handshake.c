/* Ranks of a node offer each other inboxes, and then say whether they could open them. A pair in
 * which anything fails stays with MPI. */
#include "plan/device/device.h"

hpf_status hpfi_device_exchange_prepare(hpfi_exchange *exchange)
{
    bool needed = false;

    for (size_t u = 0; u < exchange->usages; u++)
        needed |= hpfi_array_on_device(exchange->usage[u]->array);
    if (!needed)
        return HPF_SUCCESS;
    hpfi_device_peer *peers = NULL;
    HPFI_PASS(HPFI_ARENA_ALLOC(&exchange->arena, peers, exchange->peers));
    HPFI_PASS(HPFI_ARENA_ALLOC(&exchange->arena, exchange->on_device, 1));
    *exchange->on_device = (hpfi_device_exchange){.device = exchange->group->device, .peer = peers};
    return HPF_SUCCESS;
}

static bool joins_devices(const hpfi_peer *peer)
{
    for (const hpfi_plan_message *message = peer->message; message < peer->message + 2; message++)
        for (size_t s = 0; s < message->segments; s++)
            if (!hpfi_message_part_on_device(&message->segment[s], HPFI_TO) ||
                !hpfi_message_part_on_device(&message->segment[s], HPFI_FROM))
                return false;
    return true;
}

static hpf_status swap_offers(hpfi_exchange *exchange)
{
    hpfi_group *group = exchange->group;
    hpfi_request *request = exchange->greeting_requests;

    for (size_t p = 0; p < exchange->peers; p++) {
        hpfi_inbox_offer *offer = exchange->on_device->peer[p].offer;
        const int rank = exchange->peer[p].rank;
        if (!exchange->peer[p].greeting)
            continue;
        HPFI_PASS(hpfi_swap(group, HPFI_TAG_CONNECT, rank, &offer[HPFI_TO], &offer[HPFI_FROM],
                            sizeof *offer, request));
        request += 2;
    }
    return hpfi_requests_wait(group, (size_t)(request - exchange->greeting_requests),
                              exchange->greeting_requests);
}

static void make_offer(hpfi_device *device, const hpfi_peer *peer, hpfi_device_peer *link)
{
    const size_t bytes = 2 * hpfi_slot_bytes(peer->message[HPFI_TO].bytes);

    if (!peer->greeting || !joins_devices(peer))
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
    const hpfi_device_exchange *part = exchange->on_device;

    exchange->group->shares_device = true;
    for (size_t p = 0; p < exchange->peers; p++)
        make_offer(part->device, &exchange->peer[p], &part->peer[p]);
    HPFI_PASS(swap_offers(exchange));
    for (size_t p = 0; p < exchange->peers; p++)
        take_offer(part->device, &exchange->peer[p], &part->peer[p]);
    HPFI_PASS(swap_offers(exchange));
    for (size_t p = 0; p < exchange->peers; p++)
        part->peer[p].by_inbox = both_stand(&part->peer[p]);
    return HPF_SUCCESS;
}

void hpfi_device_exchange_disconnect(hpfi_exchange *exchange)
{
    const hpfi_device_exchange *part = exchange->on_device;

    for (size_t p = 0; p < exchange->peers; p++)
        hpfi_device_retire(part->device, part->peer[p].inbox[HPFI_TO]);
}
