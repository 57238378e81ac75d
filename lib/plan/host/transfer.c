/* One run of an exchange. Everything that a peer needs from this rank happens in the start. */
#include "plan/device/device.h"
#include "plan/host/mpi_transfer.h"

static void copy_directly(const hpfi_message_part *segment, size_t count, int share, int shares)
{
    for (const hpfi_message_part *end = segment + count; segment < end; segment++) {
        char *to = hpfi_message_part_address(segment, HPFI_TO);
        const char *from = hpfi_message_part_address(segment, HPFI_FROM);
        if (segment->takes_turns)
            continue;
        if (shares == 1)
            hpfi_copy_run(segment->copy, to, from);
        else
            hpfi_copy_run_part(segment->copy, to, from, share, shares);
    }
}

static void store(const hpfi_message_part *segment, size_t count)
{
    if (count > 0 && segment->message->route == HPFI_DIRECT)
        copy_directly(segment, count, 0, 1);
    else
        hpfi_message_unpack(segment, count);
}

static void post(const hpfi_exchange *exchange, hpfi_peer *peer)
{
    hpfi_plan_message *out = &peer->message[HPFI_FROM];

    if (out->route == HPFI_MAILBOX) {
        out->buffer = hpfi_inbox_slot(peer->channel->theirs, out->bytes, exchange->runs);
        hpfi_message_pack(out->segment, out->segments);
        out->done = true;
    }
    hpfi_channel_announce(peer->channel, exchange->runs, exchange->signature);
}

hpf_status hpfi_exchange_start(hpfi_exchange *exchange)
{
    hpfi_peer *end = exchange->peer + exchange->peers;
    const hpfi_plan_message *own = exchange->self.message;

    if (exchange->on_device)
        return hpfi_device_exchange_start(exchange);
    exchange->runs++;
    exchange->finished = false;
    for (hpfi_peer *peer = exchange->peer; peer < end; peer++) {
        for (hpfi_plan_message *message = peer->message; message < peer->message + 2; message++) {
            message->done = false;
            message->direct_runs += message->route == HPFI_DIRECT;
        }
        if (!peer->channel)
            HPFI_PASS(hpfi_mpi_transfer_start(exchange, peer, HPFI_TO));
    }
    if (exchange->turns.segments > 0)
        hpfi_interleaving_run(exchange);
    /* Other nodes first, since they take longest. */
    for (hpfi_peer *peer = exchange->peer; peer < end; peer++)
        if (!peer->channel)
            HPFI_PASS(hpfi_mpi_transfer_start(exchange, peer, HPFI_FROM));
    for (hpfi_peer *peer = exchange->peer; peer < end; peer++)
        if (peer->channel)
            post(exchange, peer);
    if (exchange->hazards.reads_writes)
        hpfi_message_pack(own[HPFI_FROM].segment, own[HPFI_FROM].segments);
    if (!exchange->hazards.ordered)
        store(own[HPFI_TO].segment, own[HPFI_TO].segments);
    return HPF_SUCCESS;
}

static void advance_direct(hpfi_plan_message *message, hpfi_inbox *inbox)
{
    const uint64_t run = message->direct_runs;

    for (int share; (share = hpfi_inbox_take_share(inbox, message->shares, run)) >= 0;) {
        copy_directly(message->segment, message->segments, share, message->shares);
        hpfi_inbox_count_share(inbox);
        message->shares_copied++;
    }
    message->done = hpfi_inbox_all_copied(inbox, message->shares, run);
}

static void advance_channel(const hpfi_exchange *exchange, hpfi_peer *peer, hpfi_endpoint side)
{
    hpfi_channel *channel = peer->channel;
    hpfi_plan_message *message = &peer->message[side];

    if (!hpfi_channel_peer_has_begun(channel, exchange->runs, exchange->signature))
        return;
    if (message->route == HPFI_DIRECT) {
        advance_direct(message, side == HPFI_TO ? channel->mine : channel->theirs);
        return;
    }
    message->buffer = hpfi_inbox_slot(channel->mine, message->bytes, exchange->runs);
    if (!exchange->hazards.ordered)
        hpfi_message_unpack(message->segment, message->segments);
    message->done = true;
}

hpf_status hpfi_exchange_advance(hpfi_exchange *exchange, hpfi_wait *wait)
{
    bool finished = true;

    if (exchange->finished)
        return HPF_SUCCESS;
    if (exchange->on_device)
        return hpfi_device_exchange_advance(exchange, wait);
    /* Receives first: a rank copies for a peer only when it has nothing of its own left to do. */
    for (hpfi_endpoint side = HPFI_TO; side <= HPFI_FROM; side++)
        for (hpfi_peer *peer = exchange->peer; peer < exchange->peer + exchange->peers; peer++) {
            hpfi_plan_message *message = &peer->message[side];
            if (message->done)
                continue;
            if (peer->channel)
                advance_channel(exchange, peer, side);
            else
                HPFI_PASS(hpfi_mpi_transfer_advance(exchange, message, side, wait));
            if (!message->done)
                hpfi_wait_for(wait, peer->rank, exchange->step);
            finished &= message->done;
        }
    if (finished && exchange->hazards.ordered)
        for (size_t s = 0; s < exchange->segments[HPFI_TO]; s++)
            store(exchange->store_order[s], 1);
    exchange->finished = finished;
    return HPF_SUCCESS;
}
