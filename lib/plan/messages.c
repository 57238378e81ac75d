/* Gather the pieces of all entries into one message per peer and direction. */
#include "plan/copies.h"
#include "plan/exchange.h"
#include "plan/fuse_faces.h"

#include <string.h>

static bool takes_part(const hpfi_entry *entry, const hpfi_piece *piece)
{
    const hpfi_endpoint shadowed = entry->schedule->side[HPFI_TO].in_shadow ? HPFI_TO : HPFI_FROM;
    return !piece->shadow_of_empty || entry->array[shadowed]->options.shadow_when_empty;
}

static int by_entry(const void *left, const void *right)
{
    const hpfi_message_part *a = *(hpfi_message_part *const *)left,
                            *b = *(hpfi_message_part *const *)right;
    return (a->number > b->number) - (a->number < b->number);
}

static int by_peer(const void *left, const void *right)
{
    const hpfi_message_part *a = left, *b = right;
    return a->piece->peer != b->piece->peer ? a->piece->peer - b->piece->peer : by_entry(&a, &b);
}

/* An entry's pieces are by peer already. */
static hpf_status list_entry(hpfi_exchange *exchange, hpfi_endpoint side, const hpfi_entry *entry)
{
    const hpfi_piece *pieces = entry->schedule->side[side].pieces.items;
    const size_t count = entry->schedule->side[side].pieces.count;

    for (size_t p = 0; p < count; p++) {
        const hpfi_piece *pair = NULL;
        if (!takes_part(entry, &pieces[p]))
            continue;
        if (p + 1 < count && entry->schedule->side[HPFI_TO].in_shadow)
            HPFI_PASS(hpfi_pair_pieces(entry, &pieces[p], &pieces[p + 1], &exchange->arena, &pair));
        const size_t number = exchange->parts[side]++;
        exchange->part[side][number] = (hpfi_message_part){
            .entry = entry, .piece = pair ? pair : &pieces[p], .number = number};
        p += pair != NULL;
    }
    return HPF_SUCCESS;
}

static hpf_status list_parts(hpfi_exchange *exchange, hpfi_endpoint side)
{
    const hpfi_entry *end = exchange->entry + exchange->entries;
    size_t most = 0;

    for (const hpfi_entry *entry = exchange->entry; entry < end; entry++)
        most += entry->schedule->side[side].pieces.count;
    HPFI_PASS(HPFI_ARENA_ALLOC(&exchange->arena, exchange->part[side], most));
    for (const hpfi_entry *entry = exchange->entry; entry < end; entry++)
        HPFI_PASS(list_entry(exchange, side, entry));
    qsort(exchange->part[side], exchange->parts[side], sizeof(hpfi_message_part), by_peer);
    return HPF_SUCCESS;
}

static int peer_at(const hpfi_exchange *exchange, hpfi_endpoint side, size_t at)
{
    return at < exchange->parts[side] ? exchange->part[side][at].piece->peer
                                      : exchange->group->size;
}

void hpfi_message_place_parts(hpfi_plan_message *message)
{
    message->bytes = 0;
    for (hpfi_message_part *part = message->part; part < message->part + message->parts; part++) {
        part->at = (size_t)hpfi_round_up((hpf_index)message->bytes, HPFI_LARGEST_SCALAR);
        message->bytes = part->at + part->bytes;
    }
}

/* Take the parts of one rank from `*at` on. */
static void fill_message(hpfi_exchange *exchange, hpfi_endpoint side, int rank, size_t *at,
                         hpfi_plan_message *message)
{
    *message = (hpfi_plan_message){.route = HPFI_MPI, .part = &exchange->part[side][*at]};
    for (; peer_at(exchange, side, *at) == rank; ++*at) {
        hpfi_message_part *part = &message->part[message->parts++];
        part->message = message;
        part->bytes = hpfi_packed_bytes(part);
        message->payload += part->bytes;
    }
    hpfi_message_place_parts(message);
}

static size_t count_peers(const hpfi_exchange *exchange, hpfi_endpoint side)
{
    size_t peers = 0;

    for (size_t at = 0; at < exchange->parts[side]; at++)
        peers += peer_at(exchange, side, at) != peer_at(exchange, side, at + 1);
    return peers;
}

static hpf_status note_placements(hpfi_exchange *exchange)
{
    HPFI_PASS(HPFI_ARENA_ALLOC(&exchange->arena, exchange->placement, exchange->usages));
    for (size_t u = 0; u < exchange->usages; u++) {
        const hpf_view *view = &exchange->usage[u]->array->view;
        memcpy(exchange->placement[u].stride, view->stride, sizeof exchange->placement->stride);
        memcpy(exchange->placement[u].count, view->count, sizeof exchange->placement->count);
    }
    return HPF_SUCCESS;
}

hpf_status hpfi_exchange_lay_out(hpfi_exchange *exchange)
{
    size_t at[2] = {0, 0};

    HPFI_PASS(note_placements(exchange));
    HPFI_PASS(list_parts(exchange, HPFI_TO));
    HPFI_PASS(list_parts(exchange, HPFI_FROM));
    HPFI_PASS(HPFI_ARENA_ALLOC(&exchange->arena, exchange->peer,
                               count_peers(exchange, HPFI_TO) + count_peers(exchange, HPFI_FROM)));
    exchange->self.rank = exchange->group->rank;
    while (at[HPFI_TO] < exchange->parts[HPFI_TO] || at[HPFI_FROM] < exchange->parts[HPFI_FROM]) {
        const int rank = (int)hpfi_min(peer_at(exchange, HPFI_TO, at[HPFI_TO]),
                                       peer_at(exchange, HPFI_FROM, at[HPFI_FROM]));
        hpfi_peer *peer =
            rank == exchange->self.rank ? &exchange->self : &exchange->peer[exchange->peers++];
        peer->rank = rank;
        for (hpfi_endpoint side = HPFI_TO; side <= HPFI_FROM; side++)
            fill_message(exchange, side, rank, &at[side], &peer->message[side]);
    }

    const size_t stores = exchange->parts[HPFI_TO];
    HPFI_PASS(HPFI_ARENA_ALLOC(&exchange->arena, exchange->store_order, stores));
    for (size_t s = 0; s < stores; s++)
        exchange->store_order[s] = &exchange->part[HPFI_TO][s];
    qsort(exchange->store_order, stores, sizeof *exchange->store_order, by_entry);
    return HPF_SUCCESS;
}
