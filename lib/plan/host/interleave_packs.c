/* A finely cyclic target deals each cache line of a large source among several peers. One copy
 * after another would fetch it from memory each time, so they alternate on shares that fit the
 * cache. */
#include "base/threads.h"
#include "plan/host/host.h"

enum { SHARE_BYTES = 512 << 10, FEWEST_SHARES = 4, MOST_SHARES = 1 << 16 };

static void add_message(hpfi_host_exchange *host, const hpfi_plan_message *message, size_t *bytes)
{
    for (hpfi_message_part *part = message->part; part < message->part + message->parts; part++)
        if (!hpfi_piece_has_points(part->piece) && !part->keeps_gaps &&
            hpfi_copy_reads_sparsely(part->copy)) {
            host->interleaved[host->interleaved_copies++] =
                (hpfi_interleaved_copy){part, part->copy};
            part->copy = NULL;
            *bytes += part->bytes;
        }
}

void hpfi_interleaving_undo(hpfi_host_exchange *host)
{
    while (host->interleaved_copies > 0) {
        const hpfi_interleaved_copy *taken = &host->interleaved[--host->interleaved_copies];
        taken->part->copy = taken->copy;
    }
}

void hpfi_interleaving_choose(hpfi_exchange *exchange)
{
    hpfi_host_exchange *host = hpfi_host_of(exchange);
    size_t bytes = 0;

    for (const hpfi_peer *peer = exchange->peer; peer < exchange->peer + exchange->peers; peer++)
        if (peer->message[HPFI_FROM].route != HPFI_DIRECT)
            add_message(host, &peer->message[HPFI_FROM], &bytes);
    if (exchange->hazards.reads_writes)
        add_message(host, &exchange->self.message[HPFI_FROM], &bytes);
    else if (!host->stores_late)
        add_message(host, &exchange->self.message[HPFI_TO], &bytes);

    host->interleaved_shares =
        (int)hpfi_min((hpf_index)bytes / SHARE_BYTES / hpfi_threads(), MOST_SHARES);
    if (host->interleaved_copies < 2 || host->interleaved_shares < FEWEST_SHARES)
        hpfi_interleaving_undo(host);
}

void hpfi_interleaving_run(const hpfi_exchange *exchange)
{
    const hpfi_host_exchange *host = hpfi_host_of(exchange);

    for (const hpfi_host_peer *peer = host->peer; peer < host->end; peer++) {
        hpfi_plan_message *out = peer->message[HPFI_FROM].common;
        if (out->route == HPFI_MAILBOX)
            out->buffer = hpfi_channel_outgoing(peer->channel, out->bytes, exchange->runs);
    }
    for (int share = 0; share < host->interleaved_shares; share++)
        for (size_t c = 0; c < host->interleaved_copies; c++) {
            const hpfi_message_part *part = host->interleaved[c].part;
            char *to = part->message->route == HPFI_DIRECT
                           ? hpfi_message_part_address(part, HPFI_TO)
                           : part->message->buffer + part->at;
            hpfi_copy_run_part(host->interleaved[c].copy, to,
                               hpfi_message_part_address(part, HPFI_FROM), share,
                               host->interleaved_shares);
        }
}
