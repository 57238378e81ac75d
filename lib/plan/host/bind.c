/* Give every part its copy, and every message that needs one its buffer. */
#include "plan/copies.h"
#include "plan/host/faces.h"
#include "plan/host/route.h"
#include "plan/indexed_copies.h"

/* Without a peer, both ends are on this rank. */
static hpf_status bind_parts(hpfi_exchange *exchange, const hpfi_host_peer *peer,
                             const hpfi_plan_message *message, hpfi_endpoint mine)
{
    for (hpfi_message_part *part = message->part; part < message->part + message->parts; part++) {
        const hpfi_placement *placement[2] = {NULL, NULL};
        for (hpfi_endpoint side = HPFI_TO; side <= HPFI_FROM; side++) {
            const hpf_array *array = part->entry->array[side];
            const size_t u = hpfi_exchange_usage_of(exchange, array);
            const bool here = side == mine || !peer;
            if (side != mine && message->route != HPFI_DIRECT)
                continue;
            placement[side] = here ? &exchange->placement[u] : &peer->handshake->array[u].placement;
            part->origin[side] = here ? &array->view.data : &peer->data[u];
        }
        HPFI_PASS(hpfi_piece_has_points(part->piece)
                      ? hpfi_message_part_bind_points(part, placement, NULL)
                      : hpfi_message_part_bind(part, placement, NULL));
    }
    return HPF_SUCCESS;
}

/* The direct copy comes second, since it needs the addresses of both ends. */
static hpf_status bind_both_routes(hpfi_exchange *exchange, hpfi_host_peer *peer,
                                   hpfi_endpoint side)
{
    hpfi_host_message *message = &peer->message[side];
    hpfi_plan_message *common = message->common;

    HPFI_PASS(HPFI_ARENA_ALLOC(&exchange->bound, message->spare, common->parts));
    common->route = HPFI_MAILBOX;
    HPFI_PASS(bind_parts(exchange, peer, common, side));
    for (size_t p = 0; p < common->parts; p++) {
        message->spare[p] = common->part[p].copy;
        common->part[p].copy = NULL;
    }
    common->route = HPFI_DIRECT;
    return bind_parts(exchange, peer, common, side);
}

static hpf_status bind_message(hpfi_exchange *exchange, hpfi_host_peer *peer, hpfi_endpoint side)
{
    hpfi_host_message *message = &peer->message[side];
    const hpfi_plan_message *common = message->common;

    HPFI_PASS(message->has_both_routes ? bind_both_routes(exchange, peer, side)
                                       : bind_parts(exchange, peer, common, side));
    if (common->route != HPFI_MPI)
        return HPF_SUCCESS;
    hpf_index requests = hpfi_message_requests(common, peer->choice.knob[HPFI_KNOB_MESSAGES]);
    for (int style = 0; hpfi_host_of(exchange)->tries_batches && style <= HPFI_PIPELINED_CUT;
         style++)
        requests = hpfi_max(requests, hpfi_message_requests(common, style));
    HPFI_PASS(HPFI_ARENA_ALLOC(&exchange->bound, message->batch, common->parts));
    return HPFI_ARENA_ALLOC(&exchange->bound, message->request, requests);
}

static size_t buffer_bytes(const hpfi_host_exchange *host, const hpfi_host_message *message)
{
    for (size_t b = 0; message->common->route == HPFI_MPI && b < message->batches; b++)
        if (!message->batch[b].in_place || (host->tries_batches && message->common->parts > 1))
            return hpfi_slot_bytes(message->common->bytes);
    return 0;
}

static hpf_status bind_buffers(hpfi_exchange *exchange)
{
    hpfi_host_exchange *host = hpfi_host_of(exchange);
    hpfi_plan_message *own = exchange->self.message;
    const size_t staged = exchange->hazards.reads_writes ? hpfi_slot_bytes(own->bytes) : 0;
    size_t bytes = staged;

    for (const hpfi_host_peer *peer = host->peer; peer < host->end; peer++)
        bytes += buffer_bytes(host, &peer->message[HPFI_TO]) +
                 buffer_bytes(host, &peer->message[HPFI_FROM]);
    HPFI_PASS(hpfi_storage_alloc(exchange->group, bytes, &host->buffers));
    if (bytes == 0)
        return HPF_SUCCESS;
    own[HPFI_TO].buffer = own[HPFI_FROM].buffer = host->buffers.memory;
    char *next = host->buffers.memory + staged;
    for (hpfi_host_peer *peer = host->peer; peer < host->end; peer++)
        for (hpfi_host_message *message = peer->message; message < peer->message + 2; message++) {
            message->common->buffer = next;
            next += buffer_bytes(host, message);
        }
    return HPF_SUCCESS;
}

hpf_status hpfi_host_bind(hpfi_exchange *exchange)
{
    hpfi_host_exchange *host = hpfi_host_of(exchange);
    hpfi_plan_message *own = exchange->self.message;
    const bool staged = exchange->hazards.reads_writes;

    host->stores_late = exchange->hazards.ordered || hpfi_faces_meet_stores(host);
    own[HPFI_TO].route = own[HPFI_FROM].route = staged ? HPFI_MAILBOX : HPFI_DIRECT;
    HPFI_PASS(bind_parts(exchange, NULL, &own[HPFI_TO], HPFI_TO));
    if (staged)
        HPFI_PASS(bind_parts(exchange, NULL, &own[HPFI_FROM], HPFI_FROM));
    for (hpfi_host_peer *peer = host->peer; peer < host->end; peer++)
        for (hpfi_endpoint side = HPFI_TO; side <= HPFI_FROM; side++)
            HPFI_PASS(bind_message(exchange, peer, side));
    HPFI_PASS(HPFI_ARENA_ALLOC(&exchange->bound, host->interleaved, exchange->parts[HPFI_FROM]));
    hpfi_host_follow_choices(exchange);
    return bind_buffers(exchange);
}

void hpfi_host_unbind(hpfi_exchange *exchange)
{
    hpfi_host_exchange *host = hpfi_host_of(exchange);

    hpfi_interleaving_undo(host);
    for (hpfi_host_peer *peer = host->peer; peer < host->end; peer++)
        for (hpfi_host_message *message = peer->message; message < peer->message + 2; message++) {
            for (size_t p = 0; message->spare && p < message->common->parts; p++)
                hpfi_copy_destroy(&message->spare[p]);
            message->spare = NULL;
        }
    hpfi_storage_free(exchange->group, &host->buffers);
}
