/* Ranks that share memory tell each other where their arrays lie. Each then chooses the route of
 * what it receives, and tells the sender that and where its inbox is. Last, each says whether it
 * could map what it needs of the other's. A pair that lacks any of this stays with MPI. */
#include "array/layout.h"
#include "comm/shm/cache_probe.h"
#include "comm/shm/node.h"
#include "plan/host/route.h"

static size_t handshake_bytes(const hpfi_exchange *exchange)
{
    return sizeof(hpfi_handshake) + exchange->usages * sizeof(hpfi_shared_array);
}

static hpf_status new_handshake(hpfi_exchange *exchange, hpfi_handshake **handshake)
{
    *handshake = hpfi_arena_copy(&exchange->arena, NULL, handshake_bytes(exchange));
    return *handshake ? HPF_SUCCESS : HPF_ERR_NOMEM;
}

hpf_status hpfi_handshake_prepare(hpfi_exchange *exchange)
{
    hpfi_host_exchange *host = hpfi_host_of(exchange);

    HPFI_PASS(new_handshake(exchange, &host->handshake));
    host->handshake->allows_direct = !exchange->hazards.reads_writes && !exchange->hazards.ordered;
    for (size_t u = 0; u < exchange->usages; u++) {
        const hpf_array *array = exchange->usage[u]->array;
        const hpfi_footprint footprint = hpfi_array_footprint(array);
        hpfi_shared_array *shared = &host->handshake->array[u];
        *shared = (hpfi_shared_array){.heap_offset = hpfi_array_shared_offset(array),
                                      .heap_bytes = (int64_t)(footprint.end - footprint.begin),
                                      .data_offset =
                                          (int64_t)((uintptr_t)array->view.data - footprint.begin),
                                      .placement = exchange->placement[u]};
        /* Every array, not just those of one message: any other could be rebound to overlap them,
         * and no peer would hear of it. */
        if (!array->exposed || (shared->heap_offset < 0 && hpfi_stores_cells(&array->view)))
            host->handshake->allows_direct = false;
    }
    for (hpfi_host_peer *peer = host->peer; peer < host->end; peer++) {
        if (!hpfi_shares_memory(exchange->group, peer->rank))
            continue;
        HPFI_PASS(new_handshake(exchange, &peer->handshake));
        HPFI_PASS(HPFI_ARENA_ALLOC(&exchange->arena, peer->data, exchange->usages));
    }
    return HPF_SUCCESS;
}

/* Swap handshakes, or else replies, with every peer that shares memory. */
static hpf_status swap(hpfi_exchange *exchange, bool handshakes)
{
    const hpfi_host_exchange *host = hpfi_host_of(exchange);
    hpfi_group *group = exchange->group;
    hpfi_request *request = host->requests;

    hpfi_shared_fence();
    for (hpfi_host_peer *peer = host->peer; peer < host->end; peer++) {
        if (!peer->handshake)
            continue;
        if (handshakes)
            HPFI_PASS(hpfi_swap(group, HPFI_TAG_CONNECT, peer->rank, host->handshake,
                                peer->handshake, handshake_bytes(exchange), request));
        else
            HPFI_PASS(hpfi_swap(group, HPFI_TAG_CONNECT, peer->rank, &peer->reply[HPFI_TO],
                                &peer->reply[HPFI_FROM], sizeof *peer->reply, request));
        request += 2;
    }
    HPFI_PASS(hpfi_requests_wait(group, (size_t)(request - host->requests), host->requests));
    hpfi_shared_fence();
    return HPF_SUCCESS;
}

static size_t mail_bytes(const hpfi_host_peer *peer, hpfi_endpoint side)
{
    const hpfi_route_reply *reply = &peer->reply[side];
    return reply->route == HPFI_DIRECT && !reply->allows_both ? 0
                                                              : peer->message[side].common->bytes;
}

static void choose_route(hpfi_exchange *exchange, hpfi_host_peer *peer)
{
    hpfi_route_reply *reply = &peer->reply[HPFI_TO];
    const bool may = peer->handshake->allows_direct &&
                     hpfi_may_go_direct(exchange, peer->message[HPFI_TO].common);

    reply->route = may && hpfi_prefers_direct(exchange, peer) ? HPFI_DIRECT : HPFI_MAILBOX;
    reply->allows_both = may && hpfi_host_of(exchange)->tries_routes;
    peer->channel = hpfi_channel_open(exchange->group, mail_bytes(peer, HPFI_TO), &reply->inbox);
}

static bool has_both_inboxes(const hpfi_host_peer *peer)
{
    return peer->reply[HPFI_TO].inbox >= 0 && peer->reply[HPFI_FROM].inbox >= 0;
}

/* Map the arrays at the far end of a message that may go direct. */
static bool map_arrays(hpfi_exchange *exchange, hpfi_host_peer *peer, hpfi_endpoint side)
{
    const hpfi_plan_message *message = peer->message[side].common;
    const hpfi_endpoint far = hpfi_other_endpoint(side);

    if (peer->reply[side].route != HPFI_DIRECT && !peer->reply[side].allows_both)
        return true;
    for (size_t p = 0; p < message->parts; p++) {
        const size_t u = hpfi_exchange_usage_of(exchange, message->part[p].entry->array[far]);
        const hpfi_shared_array *shared = &peer->handshake->array[u];
        if (peer->data[u] || shared->heap_offset < 0)
            continue;
        char *footprint = hpfi_channel_map(exchange->group, peer->channel, shared->heap_offset,
                                           (size_t)shared->heap_bytes);
        if (!footprint)
            return false;
        peer->data[u] = footprint + shared->data_offset;
    }
    return true;
}

static bool map_peer(hpfi_exchange *exchange, hpfi_host_peer *peer)
{
    return has_both_inboxes(peer) &&
           hpfi_channel_connect(exchange->group, peer->channel, peer->rank,
                                peer->reply[HPFI_FROM].inbox, mail_bytes(peer, HPFI_FROM)) &&
           map_arrays(exchange, peer, HPFI_TO) && map_arrays(exchange, peer, HPFI_FROM);
}

static void set_routes(hpfi_exchange *exchange, hpfi_host_peer *peer)
{
    if (!has_both_inboxes(peer)) {
        hpfi_channel_discard(exchange->group, &peer->channel);
        return;
    }
    for (hpfi_endpoint side = HPFI_TO; side <= HPFI_FROM; side++) {
        hpfi_host_message *message = &peer->message[side];
        message->common->route = (hpfi_transport)peer->reply[side].route;
        message->has_both_routes = peer->reply[side].allows_both;
        message->shares = hpfi_direct_shares(message->common);
    }
    peer->channel->trades_buffers = hpfi_trades_buffers(peer);
}

hpf_status hpfi_handshake_run(hpfi_exchange *exchange)
{
    const hpfi_host_exchange *host = hpfi_host_of(exchange);

    host->handshake->probe_buffer = hpfi_probe_buffer_write(exchange->group);
    HPFI_PASS(swap(exchange, true));
    for (hpfi_host_peer *peer = host->peer; peer < host->end; peer++)
        if (peer->handshake)
            choose_route(exchange, peer);
    HPFI_PASS(swap(exchange, false));
    for (hpfi_host_peer *peer = host->peer; peer < host->end; peer++)
        if (peer->handshake && !map_peer(exchange, peer))
            peer->reply[HPFI_TO].inbox = -1;
    HPFI_PASS(swap(exchange, false));
    for (hpfi_host_peer *peer = host->peer; peer < host->end; peer++)
        if (peer->handshake)
            set_routes(exchange, peer);
    return HPF_SUCCESS;
}
