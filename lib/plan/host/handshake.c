/* Ranks that share memory tell each other where their arrays lie. Each then chooses the route of
 * what it receives, and tells the sender that and where its inbox is. A pair that lacks an inbox
 * stays with MPI. */
#include "array/layout.h"
#include "comm/shm/cache_probe.h"
#include "comm/shm/node.h"
#include "comm/wait.h"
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
        hpfi_placement *placement = &exchange->greeting->placement[u];
        placement->heap_offset = hpfi_array_shared_offset(array);
        placement->data_offset =
            (int64_t)((uintptr_t)array->view.data - hpfi_array_footprint(array).begin);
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
    const hpfi_group *group = exchange->group;
    const int bytes = (int)(greetings ? greeting_bytes(exchange) : sizeof(hpfi_route_reply));
    MPI_Request *request = exchange->greeting_requests;

    hpfi_shared_fence();
    for (hpfi_peer *peer = exchange->peer; peer < exchange->peer + exchange->peers; peer++) {
        if (!peer->greeting)
            continue;
        HPFI_PASS(
            hpfi_mpi(MPI_Irecv(greetings ? (void *)peer->greeting : &peer->terms[HPFI_FROM], bytes,
                               MPI_BYTE, peer->rank, HPFI_TAG_CONNECT, group->comm, request++)));
        HPFI_PASS(hpfi_mpi(MPI_Isend(greetings ? (void *)exchange->greeting : &peer->terms[HPFI_TO],
                                     bytes, MPI_BYTE, peer->rank, HPFI_TAG_CONNECT, group->comm,
                                     request++)));
    }
    HPFI_PASS(hpfi_wait_all(group, (int)(request - exchange->greeting_requests),
                            exchange->greeting_requests));
    hpfi_shared_fence();
    return HPF_SUCCESS;
}

static void set_terms(hpfi_exchange *exchange, hpfi_peer *peer)
{
    const hpfi_plan_message *in = &peer->message[HPFI_TO];
    hpfi_route_reply *terms = &peer->terms[HPFI_TO];
    const bool may = peer->greeting->allows_direct && hpfi_may_go_direct(exchange, in);
    const bool direct = may && hpfi_prefers_direct(exchange, peer);

    terms->route = direct ? HPFI_DIRECT : HPFI_MAILBOX;
    terms->allows_both = may && exchange->tries_routes;
    peer->channel = hpfi_channel_open(exchange->group,
                                      direct && !terms->allows_both ? 0 : in->bytes, &terms->inbox);
}

static bool can_be_direct(const hpfi_plan_message *message)
{
    return message->route == HPFI_DIRECT || message->has_both_routes;
}

static hpf_status attach(hpfi_exchange *exchange, hpfi_peer *peer)
{
    if (peer->terms[HPFI_TO].inbox < 0 || peer->terms[HPFI_FROM].inbox < 0) {
        hpfi_channel_discard(exchange->group, &peer->channel);
        return HPF_SUCCESS;
    }
    for (hpfi_endpoint side = HPFI_TO; side <= HPFI_FROM; side++) {
        peer->message[side].route = (hpfi_transport)peer->terms[side].route;
        peer->message[side].has_both_routes = peer->terms[side].allows_both;
        peer->message[side].shares = hpfi_direct_shares(&peer->message[side]);
    }
    HPFI_PASS(hpfi_channel_connect(exchange->group, peer->channel, peer->rank,
                                   peer->terms[HPFI_FROM].inbox));
    if (!can_be_direct(&peer->message[HPFI_TO]) && !can_be_direct(&peer->message[HPFI_FROM]))
        return HPF_SUCCESS;
    for (size_t u = 0; u < exchange->usages; u++) {
        const hpfi_placement *placement = &peer->greeting->placement[u];
        char *footprint = NULL;
        if (placement->heap_offset < 0)
            continue;
        HPFI_PASS(
            hpfi_shared_address(exchange->group, peer->rank, placement->heap_offset, &footprint));
        peer->data[u] = footprint + placement->data_offset;
    }
    return HPF_SUCCESS;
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
        if (peer->greeting)
            HPFI_PASS(attach(exchange, peer));
    return HPF_SUCCESS;
}
