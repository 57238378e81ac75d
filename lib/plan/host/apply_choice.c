/* Put a bound exchange into the state that its peers' choices name. Nothing here allocates. */
#include "plan/host/faces.h"
#include "plan/host/route.h"

/* MPI reads a send late and writes a receive early, so only without hazards can it use arrays. */
static void place_batch(const hpfi_exchange *exchange, const hpfi_host_message *message,
                        hpfi_endpoint side, hpfi_mpi_batch *batch)
{
    const hpfi_message_part *part = batch->part;

    if (batch->parts > 1 || part->combine || exchange->hazards.reads_writes)
        return;
    if (!part->keeps_gaps) {
        batch->in_place = hpfi_copy_is_contiguous(part->copy) &&
                          (side == HPFI_FROM || !hpfi_host_of(exchange)->stores_late);
        return;
    }
    const hpfi_face *face = &message->face[part - message->common->part];
    if ((side == HPFI_TO && exchange->hazards.ordered) || !face->may_go_in_place)
        return;
    if (face->has_cells_in_gaps)
        batch->face = face;
    else
        batch->in_place = true;
}

static void cut_batches(const hpfi_exchange *exchange, hpfi_host_message *message,
                        hpfi_endpoint side, int style)
{
    hpfi_request *request = message->request;

    message->batches = 0;
    for (size_t first = 0; first < message->common->parts;) {
        hpfi_mpi_batch *batch = &message->batch[message->batches++];
        *batch = hpfi_mpi_batch_at(message->common, first, style);
        first += batch->parts;
        place_batch(exchange, message, side, batch);
        batch->request = request;
        request += batch->requests;
    }
}

static void take_route(hpfi_host_message *message, hpfi_transport route)
{
    hpfi_plan_message *common = message->common;

    if (common->route == route)
        return;
    common->route = route;
    for (size_t p = 0; p < common->parts; p++) {
        hpfi_copy *const copy = common->part[p].copy;
        common->part[p].copy = message->spare[p];
        message->spare[p] = copy;
    }
}

/* Threads are a rank's own affair, so they follow its choice and not a pair's. */
static void share_copies(const hpfi_exchange *exchange)
{
    const hpf_index bytes =
        hpfi_thread_bytes(hpfi_host_of(exchange)->choice.knob[HPFI_KNOB_THREADS]);

    for (int side = 0; side < 2; side++)
        for (size_t p = 0; p < exchange->parts[side]; p++)
            if (exchange->part[side][p].copy)
                hpfi_copy_set_thread_bytes(exchange->part[side][p].copy, bytes);
}

void hpfi_host_follow_choices(hpfi_exchange *exchange)
{
    hpfi_host_exchange *host = hpfi_host_of(exchange);

    hpfi_interleaving_undo(host);
    for (hpfi_host_peer *peer = host->peer; peer < host->end; peer++)
        for (hpfi_endpoint side = HPFI_TO; side <= HPFI_FROM; side++) {
            const int chosen = peer->choice.knob[HPFI_KNOB_ROUTE];
            hpfi_host_message *message = &peer->message[side];
            if (message->has_both_routes)
                take_route(message, (hpfi_transport)(chosen ? chosen : peer->reply[side].route));
            if (message->common->route == HPFI_MPI)
                cut_batches(exchange, message, side, peer->choice.knob[HPFI_KNOB_MESSAGES]);
        }
    share_copies(exchange);
    hpfi_interleaving_choose(exchange);
}

void hpfi_host_drop_spares(hpfi_exchange *exchange)
{
    const hpfi_host_exchange *host = hpfi_host_of(exchange);

    for (hpfi_host_peer *peer = host->peer; peer < host->end; peer++) {
        if (peer->message[HPFI_TO].common->route == HPFI_DIRECT && !peer->channel->trades_buffers)
            hpfi_channel_drop_mail(exchange->group, peer->channel);
        for (hpfi_host_message *message = peer->message; message < peer->message + 2; message++) {
            for (size_t p = 0; message->spare && p < message->common->parts; p++)
                hpfi_copy_destroy(&message->spare[p]);
            message->has_both_routes = false;
        }
    }
}
