/* One run of an exchange. Everything that a peer needs from this rank happens in the start. */
#include "plan/host/internal.h"

static void copy_directly(const hpfi_message_part *part, size_t count, int share, int shares)
{
    for (const hpfi_message_part *end = part + count; part < end; part++) {
        char *to = hpfi_message_part_address(part, HPFI_TO);
        const char *from = hpfi_message_part_address(part, HPFI_FROM);
        if (!part->copy)
            continue;
        if (shares == 1)
            hpfi_copy_run(part->copy, to, from);
        else
            hpfi_copy_run_part(part->copy, to, from, share, shares);
    }
}

static void store(const hpfi_message_part *part, size_t count)
{
    if (count > 0 && part->message->route == HPFI_DIRECT)
        copy_directly(part, count, 0, 1);
    else
        hpfi_message_unpack(part, count);
}

static void post(const hpfi_exchange *exchange, hpfi_host_peer *peer)
{
    hpfi_plan_message *out = peer->message[HPFI_FROM].common;

    if (out->route == HPFI_MAILBOX) {
        out->buffer = hpfi_channel_outgoing(peer->channel, out->bytes, exchange->runs);
        hpfi_message_pack(out->part, out->parts);
        peer->message[HPFI_FROM].done = true;
    }
    hpfi_channel_announce(peer->channel, exchange->runs, exchange->signature);
}

hpf_status hpfi_transfer_start(hpfi_exchange *exchange)
{
    hpfi_host_exchange *host = hpfi_host_of(exchange);
    const hpfi_plan_message *own = exchange->self.message;

    host->transferred = false;
    for (hpfi_host_peer *peer = host->peer; peer < host->end; peer++) {
        for (hpfi_host_message *message = peer->message; message < peer->message + 2; message++) {
            message->done = false;
            message->direct_runs += message->common->route == HPFI_DIRECT;
        }
        if (!peer->channel)
            HPFI_PASS(hpfi_mpi_transfer_start(exchange, peer, HPFI_TO));
    }
    if (host->interleaved_copies > 0)
        hpfi_interleaving_run(exchange);
    /* Other nodes first, since they take longest. */
    for (hpfi_host_peer *peer = host->peer; peer < host->end; peer++)
        if (!peer->channel)
            HPFI_PASS(hpfi_mpi_transfer_start(exchange, peer, HPFI_FROM));
    for (hpfi_host_peer *peer = host->peer; peer < host->end; peer++)
        if (peer->channel)
            post(exchange, peer);
    if (exchange->hazards.reads_writes)
        hpfi_message_pack(own[HPFI_FROM].part, own[HPFI_FROM].parts);
    if (!host->stores_late)
        store(own[HPFI_TO].part, own[HPFI_TO].parts);
    return HPF_SUCCESS;
}

static void advance_direct(hpfi_exchange *exchange, hpfi_host_message *message, hpfi_inbox *inbox)
{
    const uint64_t run = message->direct_runs;

    for (int share; (share = hpfi_inbox_take_share(inbox, message->shares, run)) >= 0;) {
        copy_directly(message->common->part, message->common->parts, share, message->shares);
        hpfi_inbox_count_share(inbox);
        exchange->progress++;
    }
    message->done = hpfi_inbox_all_copied(inbox, message->shares, run);
}

static void advance_channel(hpfi_exchange *exchange, hpfi_host_peer *peer, hpfi_endpoint side)
{
    hpfi_channel *channel = peer->channel;
    hpfi_host_message *message = &peer->message[side];
    hpfi_plan_message *common = message->common;

    if (!hpfi_channel_peer_has_begun(channel, exchange->runs, exchange->signature))
        return;
    if (common->route == HPFI_DIRECT) {
        advance_direct(exchange, message, side == HPFI_TO ? channel->mine : channel->theirs);
        return;
    }
    common->buffer = hpfi_channel_incoming(channel, common->bytes, exchange->runs);
    if (!hpfi_host_of(exchange)->stores_late)
        hpfi_message_unpack(common->part, common->parts);
    exchange->progress++;
    message->done = true;
}

/* Stores in order have no direct route and nothing in place, which other late ones may have. */
static void store_late(const hpfi_exchange *exchange)
{
    const hpfi_host_exchange *host = hpfi_host_of(exchange);
    const hpfi_plan_message *own = &exchange->self.message[HPFI_TO];

    if (exchange->hazards.ordered) {
        for (size_t p = 0; p < exchange->parts[HPFI_TO]; p++)
            store(exchange->store_order[p], 1);
        return;
    }
    store(own->part, own->parts);
    for (const hpfi_host_peer *peer = host->peer; peer < host->end; peer++) {
        const hpfi_host_message *in = &peer->message[HPFI_TO];
        if (in->common->route == HPFI_MAILBOX)
            hpfi_message_unpack(in->common->part, in->common->parts);
        for (size_t b = 0; b < in->batches; b++)
            if (!in->batch[b].in_place)
                hpfi_message_unpack(in->batch[b].part, in->batch[b].parts);
    }
}

hpf_status hpfi_transfer_advance(hpfi_exchange *exchange, hpfi_wait *wait)
{
    hpfi_host_exchange *host = hpfi_host_of(exchange);
    bool all_done = true;

    /* Receives first: a rank copies for a peer only when it has nothing of its own left to do. */
    for (hpfi_endpoint side = HPFI_TO; side <= HPFI_FROM; side++)
        for (hpfi_host_peer *peer = host->peer; peer < host->end; peer++) {
            hpfi_host_message *message = &peer->message[side];
            if (message->done)
                continue;
            if (peer->channel)
                advance_channel(exchange, peer, side);
            else
                HPFI_PASS(hpfi_mpi_transfer_advance(exchange, message, side, wait));
            if (!message->done)
                hpfi_wait_for(wait, peer->rank, exchange->step);
            all_done &= message->done;
        }
    if (all_done && host->stores_late)
        store_late(exchange);
    host->transferred = all_done;
    return HPF_SUCCESS;
}
