/* Put a bound exchange into the state that its peers' choices name. Nothing here allocates. */
#include "plan/host/route.h"

/* MPI reads a send late and writes a receive early, so only without hazards can it use arrays. */
static bool goes_in_place(const hpfi_exchange *exchange, const hpfi_mpi_batch *batch,
                          hpfi_endpoint side)
{
    return batch->segments == 1 && !batch->segment->combine &&
           hpfi_copy_is_contiguous(batch->segment->copy) && !exchange->hazards.reads_writes &&
           (side == HPFI_FROM || !exchange->hazards.ordered);
}

static void cut_batches(const hpfi_exchange *exchange, hpfi_plan_message *message,
                        hpfi_endpoint side, int style)
{
    hpfi_request *request = message->request;

    message->batches = 0;
    for (size_t first = 0; first < message->segments;) {
        hpfi_mpi_batch *batch = &message->batch[message->batches++];
        *batch = hpfi_mpi_batch_at(message, first, style);
        first += batch->segments;
        batch->in_place = goes_in_place(exchange, batch, side);
        batch->request = request;
        request += batch->requests;
    }
}

static void take_route(hpfi_plan_message *message, hpfi_transport route)
{
    if (message->route == route)
        return;
    message->route = route;
    for (hpfi_message_part *s = message->segment; s < message->segment + message->segments; s++) {
        hpfi_copy *const copy = s->copy;
        s->copy = s->spare;
        s->spare = copy;
    }
}

/* Threads are a rank's own affair, so they follow its choice and not a pair's. */
static void share_copies(const hpfi_exchange *exchange)
{
    const hpf_index bytes = hpfi_thread_bytes(exchange->self.choice.knob[HPFI_KNOB_THREADS]);

    for (int side = 0; side < 2; side++)
        for (size_t s = 0; s < exchange->segments[side]; s++)
            if (exchange->segment[side][s].copy)
                hpfi_copy_set_thread_bytes(exchange->segment[side][s].copy, bytes);
}

void hpfi_exchange_follow_choices(hpfi_exchange *exchange)
{
    for (hpfi_peer *peer = exchange->peer; peer < exchange->peer + exchange->peers; peer++)
        for (hpfi_endpoint side = HPFI_TO; side <= HPFI_FROM; side++) {
            const int chosen = peer->choice.knob[HPFI_KNOB_ROUTE];
            hpfi_plan_message *message = &peer->message[side];
            if (message->has_both_routes)
                take_route(message, (hpfi_transport)(chosen ? chosen : peer->terms[side].route));
            if (message->route == HPFI_MPI)
                cut_batches(exchange, message, side, peer->choice.knob[HPFI_KNOB_MESSAGES]);
        }
    share_copies(exchange);
    hpfi_interleaving_choose(exchange);
}

void hpfi_exchange_drop_spares(hpfi_exchange *exchange)
{
    for (hpfi_peer *peer = exchange->peer; peer < exchange->peer + exchange->peers; peer++) {
        if (peer->message[HPFI_TO].route == HPFI_DIRECT)
            hpfi_channel_drop_mail(exchange->group, peer->channel);
        peer->message[HPFI_TO].has_both_routes = peer->message[HPFI_FROM].has_both_routes = false;
    }
    for (int side = 0; side < 2; side++)
        for (size_t s = 0; s < exchange->segments[side]; s++)
            hpfi_copy_destroy(&exchange->segment[side][s].spare);
}
