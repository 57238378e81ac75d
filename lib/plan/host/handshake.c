/* Ranks that share memory tell each other where their arrays lie. Each then chooses the route of
 * what it receives, and tells the sender that and where its inbox is. Last, each says whether it
 * could map what it needs of the other's. A pair that lacks any of this stays with MPI. */
#include "array/layout.h"
#include "comm/shm/cache_probe.h"
#include "comm/shm/node.h"
#include "plan/host/route.h"

#include <string.h>

static size_t greeting_bytes(const hpfi_exchange *exchange)
{
    return sizeof(hpfi_handshake) + exchange->usages * sizeof(hpfi_placement);
}

static hpf_status new_greeting(hpfi_exchange *exchange, hpfi_handshake **greeting)
{
    *greeting = hpfi_arena_copy(&exchange->arena, NULL, greeting_bytes(exchange));
    return *greeting ? HPF_SUCCESS : HPF_ERR_NOMEM;
}

hpf_status hpfi_exchange_prepare_handshake(hpfi_exchange *exchange)
{
    HPFI_PASS(new_greeting(exchange, &exchange->greeting));
    exchange->greeting->allows_direct =
        !exchange->hazards.reads_writes && !exchange->hazards.ordered;
    for (size_t u = 0; u < exchange->usages; u++) {
        const hpf_array *array = exchange->usage[u]->array;
        const hpfi_footprint footprint = hpfi_array_footprint(array);
        hpfi_placement *placement = &exchange->greeting->placement[u];
        placement->heap_offset = hpfi_array_shared_offset(array);
        placement->heap_bytes = (int64_t)(footprint.end - footprint.begin);
        placement->data_offset = (int64_t)((uintptr_t)array->view.data - footprint.begin);
        memcpy(placement->stride, array->view.stride, sizeof placement->stride);
        memcpy(placement->count, array->view.count, sizeof placement->count);
        /* Every array, not just those of one message: any other could be rebound to overlap them,
         * and no peer would hear of it. */
        if (!array->exposed || (placement->heap_offset < 0 && hpfi_stores_cells(&array->view)))
            exchange->greeting->allows_direct = false;
    }
    for (hpfi_peer *peer = exchange->peer; peer < exchange->peer + exchange->peers; peer++) {
        if (!hpfi_shares_memory(exchange->group, peer->rank))
            continue;
        HPFI_PASS(new_greeting(exchange, &peer->greeting));
        HPFI_PASS(HPFI_ARENA_ALLOC(&exchange->arena, peer->data, exchange->usages));
    }
    return HPFI_ARENA_ALLOC(&exchange->arena, exchange->greeting_requests, 2 * exchange->peers);
}

/* Swap greetings, or else terms, with every peer that shares memory. */
static hpf_status swap(hpfi_exchange *exchange, bool greetings)
{
    hpfi_group *group = exchange->group;
    hpfi_request *request = exchange->greeting_requests;

    hpfi_shared_fence();
    for (hpfi_peer *peer = exchange->peer; peer < exchange->peer + exchange->peers; peer++) {
        if (!peer->greeting)
            continue;
        if (greetings)
            HPFI_PASS(hpfi_swap(group, HPFI_TAG_CONNECT, peer->rank, exchange->greeting,
                                peer->greeting, greeting_bytes(exchange), request));
        else
            HPFI_PASS(hpfi_swap(group, HPFI_TAG_CONNECT, peer->rank, &peer->terms[HPFI_TO],
                                &peer->terms[HPFI_FROM], sizeof *peer->terms, request));
        request += 2;
    }
    HPFI_PASS(hpfi_requests_wait(group, (size_t)(request - exchange->greeting_requests),
                                 exchange->greeting_requests));
    hpfi_shared_fence();
    return HPF_SUCCESS;
}

static size_t mail_bytes(const hpfi_peer *peer, hpfi_endpoint side)
{
    const hpfi_route_reply *reply = &peer->terms[side];
    return reply->route == HPFI_DIRECT && !reply->allows_both ? 0 : peer->message[side].bytes;
}

static void set_terms(hpfi_exchange *exchange, hpfi_peer *peer)
{
    const hpfi_plan_message *in = &peer->message[HPFI_TO];
    hpfi_route_reply *terms = &peer->terms[HPFI_TO];
    const bool may = peer->greeting->allows_direct && hpfi_may_go_direct(exchange, in);
    const bool direct = may && hpfi_prefers_direct(exchange, peer);

    terms->route = direct ? HPFI_DIRECT : HPFI_MAILBOX;
    terms->allows_both = may && exchange->tries_routes;
    peer->channel = hpfi_channel_open(exchange->group, mail_bytes(peer, HPFI_TO), &terms->inbox);
}

static bool has_both_inboxes(const hpfi_peer *peer)
{
    return peer->terms[HPFI_TO].inbox >= 0 && peer->terms[HPFI_FROM].inbox >= 0;
}

/* Map the arrays at the far end of a message that may go direct. */
static bool map_arrays(hpfi_exchange *exchange, hpfi_peer *peer, hpfi_endpoint side)
{
    const hpfi_plan_message *message = &peer->message[side];
    const hpfi_endpoint far = side == HPFI_TO ? HPFI_FROM : HPFI_TO;

    if (peer->terms[side].route != HPFI_DIRECT && !peer->terms[side].allows_both)
        return true;
    for (size_t s = 0; s < message->segments; s++) {
        const size_t u = hpfi_exchange_usage_of(exchange, message->segment[s].entry->array[far]);
        const hpfi_placement *placement = &peer->greeting->placement[u];
        if (peer->data[u] || placement->heap_offset < 0)
            continue;
        char *footprint = hpfi_channel_map(exchange->group, peer->channel, placement->heap_offset,
                                           (size_t)placement->heap_bytes);
        if (!footprint)
            return false;
        peer->data[u] = footprint + placement->data_offset;
    }
    return true;
}

static bool map_peer(hpfi_exchange *exchange, hpfi_peer *peer)
{
    return has_both_inboxes(peer) &&
           hpfi_channel_connect(exchange->group, peer->channel, peer->rank,
                                peer->terms[HPFI_FROM].inbox, mail_bytes(peer, HPFI_FROM)) &&
           map_arrays(exchange, peer, HPFI_TO) && map_arrays(exchange, peer, HPFI_FROM);
}

static void set_routes(hpfi_exchange *exchange, hpfi_peer *peer)
{
    if (!has_both_inboxes(peer)) {
        hpfi_channel_discard(exchange->group, &peer->channel);
        return;
    }
    for (hpfi_endpoint side = HPFI_TO; side <= HPFI_FROM; side++) {
        peer->message[side].route = (hpfi_transport)peer->terms[side].route;
        peer->message[side].has_both_routes = peer->terms[side].allows_both;
        peer->message[side].shares = hpfi_direct_shares(&peer->message[side]);
    }
}

hpf_status hpfi_exchange_connect(hpfi_exchange *exchange)
{
    hpfi_peer *end = exchange->peer + exchange->peers;

    exchange->greeting->beacon = hpfi_probe_buffer_write(exchange->group);
    HPFI_PASS(swap(exchange, true));
    for (hpfi_peer *peer = exchange->peer; peer < end; peer++)
        if (peer->greeting)
            set_terms(exchange, peer);
    HPFI_PASS(swap(exchange, false));
    for (hpfi_peer *peer = exchange->peer; peer < end; peer++)
        if (peer->greeting && !map_peer(exchange, peer))
            peer->terms[HPFI_TO].inbox = -1;
    HPFI_PASS(swap(exchange, false));
    for (hpfi_peer *peer = exchange->peer; peer < end; peer++)
        if (peer->greeting)
            set_routes(exchange, peer);
    return HPF_SUCCESS;
}
