/* Give every segment its copy, and every message that needs one its buffer. */
#include "plan/copies.h"
#include "plan/device/device.h"
#include "plan/host/route.h"
#include "plan/indexed_copies.h"

static hpf_status bind_segments(hpfi_exchange *exchange, hpfi_peer *peer, hpfi_endpoint mine)
{
    const hpfi_plan_message *message = &peer->message[mine];

    for (size_t s = 0; s < message->segments; s++) {
        hpfi_message_part *segment = &message->segment[s];
        const hpfi_placement *placement[2] = {NULL, NULL};
        for (hpfi_endpoint side = HPFI_TO; side <= HPFI_FROM; side++) {
            const hpf_array *array = segment->entry->array[side];
            const size_t u = hpfi_exchange_usage_of(exchange, array);
            const bool here = side == mine || peer == &exchange->self;
            if (side != mine && message->route != HPFI_DIRECT)
                continue;
            placement[side] = &(here ? exchange->greeting : peer->greeting)->placement[u];
            segment->origin[side] = here ? &array->view.data : &peer->data[u];
        }
        HPFI_PASS(hpfi_piece_has_points(segment->piece)
                      ? hpfi_message_part_bind_points(segment, placement)
                      : hpfi_message_part_bind(segment, placement));
    }
    return HPF_SUCCESS;
}

/* The direct copy comes second, since it needs the addresses of both ends. */
static hpf_status bind_both_routes(hpfi_exchange *exchange, hpfi_peer *peer, hpfi_endpoint side)
{
    hpfi_plan_message *message = &peer->message[side];

    message->route = HPFI_MAILBOX;
    HPFI_PASS(bind_segments(exchange, peer, side));
    for (hpfi_message_part *s = message->segment; s < message->segment + message->segments; s++) {
        s->spare = s->copy;
        s->copy = NULL;
    }
    message->route = HPFI_DIRECT;
    return bind_segments(exchange, peer, side);
}

static hpf_status bind_message(hpfi_exchange *exchange, hpfi_peer *peer, hpfi_endpoint side)
{
    hpfi_plan_message *message = &peer->message[side];

    HPFI_PASS(message->has_both_routes ? bind_both_routes(exchange, peer, side)
                                       : bind_segments(exchange, peer, side));
    if (message->route != HPFI_MPI)
        return HPF_SUCCESS;
    hpf_index requests = hpfi_message_requests(message, peer->choice.knob[HPFI_KNOB_MESSAGES]);
    for (int style = 0; exchange->tries_batches && style <= HPFI_PIPELINED_CUT; style++)
        requests = hpfi_max(requests, hpfi_message_requests(message, style));
    HPFI_PASS(HPFI_ARENA_ALLOC(&exchange->bound, message->batch, message->segments));
    return HPFI_ARENA_ALLOC(&exchange->bound, message->request, requests);
}

static size_t buffer_bytes(const hpfi_exchange *exchange, const hpfi_plan_message *message)
{
    for (size_t b = 0; message->route == HPFI_MPI && b < message->batches; b++)
        if (!message->batch[b].in_place || (exchange->tries_batches && message->segments > 1))
            return hpfi_slot_bytes(message->bytes);
    return 0;
}

static hpf_status bind_buffers(hpfi_exchange *exchange)
{
    hpfi_plan_message *own = exchange->self.message;
    const hpfi_peer *end = exchange->peer + exchange->peers;
    const size_t staged = exchange->hazards.reads_writes ? hpfi_slot_bytes(own->bytes) : 0;
    size_t bytes = staged;

    for (const hpfi_peer *peer = exchange->peer; peer < end; peer++)
        bytes += buffer_bytes(exchange, &peer->message[HPFI_TO]) +
                 buffer_bytes(exchange, &peer->message[HPFI_FROM]);
    HPFI_PASS(hpfi_storage_alloc(exchange->group, bytes, &exchange->buffers));
    if (bytes == 0)
        return HPF_SUCCESS;
    own[HPFI_TO].buffer = own[HPFI_FROM].buffer = exchange->buffers.memory;
    char *next = exchange->buffers.memory + staged;
    for (hpfi_peer *peer = exchange->peer; peer < end; peer++)
        for (hpfi_plan_message *message = peer->message; message < peer->message + 2; message++) {
            message->buffer = next;
            next += buffer_bytes(exchange, message);
        }
    return HPF_SUCCESS;
}

static hpf_status bind_on_host(hpfi_exchange *exchange)
{
    hpfi_peer *self = &exchange->self;
    const bool staged = exchange->hazards.reads_writes;

    self->message[HPFI_TO].route = self->message[HPFI_FROM].route =
        staged ? HPFI_MAILBOX : HPFI_DIRECT;
    HPFI_PASS(bind_segments(exchange, self, HPFI_TO));
    if (staged)
        HPFI_PASS(bind_segments(exchange, self, HPFI_FROM));
    for (hpfi_peer *peer = exchange->peer; peer < exchange->peer + exchange->peers; peer++)
        for (hpfi_endpoint side = HPFI_TO; side <= HPFI_FROM; side++)
            HPFI_PASS(bind_message(exchange, peer, side));
    HPFI_PASS(
        HPFI_ARENA_ALLOC(&exchange->bound, exchange->turns.segment, exchange->segments[HPFI_FROM]));
    hpfi_exchange_follow_choices(exchange);
    return bind_buffers(exchange);
}

hpf_status hpfi_exchange_bind(hpfi_exchange *exchange)
{
    hpfi_exchange_unbind(exchange);
    HPFI_PASS(exchange->on_device ? hpfi_device_exchange_bind(exchange) : bind_on_host(exchange));
    exchange->is_bound = true;
    return HPF_SUCCESS;
}

void hpfi_exchange_unbind(hpfi_exchange *exchange)
{
    for (int side = 0; side < 2; side++)
        for (size_t s = 0; s < exchange->segments[side]; s++) {
            hpfi_copy_destroy(&exchange->segment[side][s].copy);
            hpfi_copy_destroy(&exchange->segment[side][s].spare);
            hpfi_copy_destroy(&exchange->segment[side][s].combine);
        }
    for (size_t s = 0; s < exchange->turns.segments; s++)
        exchange->turns.segment[s]->takes_turns = false;
    exchange->turns = (hpfi_interleaving){0};
    if (exchange->on_device)
        hpfi_device_exchange_unbind(exchange->on_device);
    hpfi_arena_free(&exchange->bound);
    hpfi_storage_free(exchange->group, &exchange->buffers);
    exchange->is_bound = false;
}
