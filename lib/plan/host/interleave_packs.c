/* A finely cyclic target deals each cache line of a large source among several peers. One copy
 * after another would fetch it from memory each time, so they take turns on shares that fit the
 * cache. */
#include "base/threads.h"
#include "plan/exchange.h"

enum { SHARE_BYTES = 512 << 10, FEWEST_SHARES = 4, MOST_SHARES = 1 << 16 };

static void add_message(hpfi_interleaving *turns, const hpfi_plan_message *message, size_t *bytes)
{
    for (size_t s = 0; s < message->segments; s++)
        if (!hpfi_piece_has_points(message->segment[s].piece) &&
            hpfi_copy_reads_sparsely(message->segment[s].copy)) {
            turns->segment[turns->segments++] = &message->segment[s];
            *bytes += message->segment[s].bytes;
        }
}

void hpfi_interleaving_choose(hpfi_exchange *exchange)
{
    hpfi_interleaving *turns = &exchange->turns;
    size_t bytes = 0;

    while (turns->segments > 0)
        turns->segment[--turns->segments]->takes_turns = false;
    for (const hpfi_peer *peer = exchange->peer; peer < exchange->peer + exchange->peers; peer++)
        if (peer->message[HPFI_FROM].route != HPFI_DIRECT)
            add_message(turns, &peer->message[HPFI_FROM], &bytes);
    if (exchange->hazards.reads_writes)
        add_message(turns, &exchange->self.message[HPFI_FROM], &bytes);
    else if (!exchange->hazards.ordered)
        add_message(turns, &exchange->self.message[HPFI_TO], &bytes);

    turns->shares = (int)hpfi_min((hpf_index)bytes / SHARE_BYTES / hpfi_threads(), MOST_SHARES);
    if (turns->segments < 2 || turns->shares < FEWEST_SHARES)
        turns->segments = 0;
    for (size_t s = 0; s < turns->segments; s++)
        turns->segment[s]->takes_turns = true;
}

void hpfi_interleaving_run(hpfi_exchange *exchange)
{
    const hpfi_interleaving *turns = &exchange->turns;

    for (hpfi_peer *peer = exchange->peer; peer < exchange->peer + exchange->peers; peer++) {
        hpfi_plan_message *out = &peer->message[HPFI_FROM];
        if (out->route == HPFI_MAILBOX)
            out->buffer = hpfi_inbox_slot(peer->channel->theirs, out->bytes, exchange->runs);
    }
    for (int share = 0; share < turns->shares; share++)
        for (size_t s = 0; s < turns->segments; s++) {
            const hpfi_message_part *segment = turns->segment[s];
            char *to = segment->message->route == HPFI_DIRECT
                           ? hpfi_message_part_address(segment, HPFI_TO)
                           : segment->message->buffer + segment->at;
            hpfi_copy_run_part(segment->copy, to, hpfi_message_part_address(segment, HPFI_FROM),
                               share, turns->shares);
        }
}
