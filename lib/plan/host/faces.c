/* Finding the faces that can travel with their gaps, and keeping the cells in those gaps. */
#include "plan/host/faces.h"

#include "array/layout.h"

#include <string.h>

enum {
    /* Below this, a message of its own costs more than the copies that it saves. */
    SMALLEST_FACE = 32 << 10,
    /* The gaps may add this share to the bytes. */
    GAPS_PER_CELL_INVERSE = 4
};

/* Of a reflect, or of its reverse. */
static bool is_large_face(const hpfi_message_part *part)
{
    const hpfi_schedule_side *side = part->entry->schedule->side;
    return part->bytes >= SMALLEST_FACE && (side[HPFI_TO].in_shadow || side[HPFI_FROM].in_shadow);
}

static bool has_large_face(const hpfi_host_peer *peer)
{
    for (hpfi_endpoint side = HPFI_TO; side <= HPFI_FROM; side++) {
        const hpfi_plan_message *message = peer->message[side].common;
        for (const hpfi_message_part *p = message->part; p < message->part + message->parts; p++)
            if (is_large_face(p))
                return true;
    }
    return false;
}

static size_t parts_of(const hpfi_host_peer *peer)
{
    return peer->message[HPFI_TO].common->parts + peer->message[HPFI_FROM].common->parts;
}

hpf_status hpfi_faces_prepare(hpfi_exchange *exchange)
{
    const hpfi_host_exchange *host = hpfi_host_of(exchange);

    for (hpfi_host_peer *peer = host->peer; peer < host->end; peer++) {
        if (!has_large_face(peer))
            continue;
        for (hpfi_endpoint side = HPFI_TO; side <= HPFI_FROM; side++) {
            hpfi_host_message *message = &peer->message[side];
            HPFI_PASS(HPFI_ARENA_ALLOC(&exchange->arena, peer->offers[side], parts_of(peer)));
            HPFI_PASS(HPFI_ARENA_ALLOC(&exchange->arena, message->face, message->common->parts));
        }
    }
    return HPF_SUCCESS;
}

/* ---- The layout of one part. */

/* A box has one plain line per dimension, in order and alike on both sides. */
static bool is_plain_box(const hpfi_message_part *part)
{
    const hpfi_entry *entry = part->entry;
    const hpfi_piece *piece = part->piece;

    if (entry->array[HPFI_TO] != entry->array[HPFI_FROM] || hpfi_piece_has_points(piece) ||
        piece->lines != entry->array[HPFI_TO]->view.ndims)
        return false;
    for (int d = 0; d < piece->lines; d++)
        for (hpfi_endpoint side = HPFI_TO; side <= HPFI_FROM; side++) {
            const hpfi_line_side *line = &piece->line[d].side[side];
            if (piece->line[d].runs || line->dim != d || line->step != 1)
                return false;
        }
    return true;
}

/* Otherwise the gaps of wrapped memory may belong to anything. */
static bool owns_gaps(const hpf_array *array)
{
    hpf_index stride = 1;

    for (int position = 0; array->wrapped && position < array->view.ndims; position++) {
        const int d = hpfi_array_dim_by_speed(array, position);
        if (array->view.stride[d] != stride)
            return false;
        stride *= hpfi_stored_extent(&array->view, d);
    }
    return true;
}

/* False if it has no gaps, or too many. */
static bool describe(const hpfi_message_part *part, hpfi_face *face)
{
    const hpf_array *array = part->entry->array[HPFI_TO];
    const hpf_view *view = &array->view;
    size_t bytes = array->element.size;
    bool skips_cells = false; /* in a faster dimension */

    if (!is_large_face(part) || !is_plain_box(part) || !owns_gaps(array))
        return false;
    *face = (hpfi_face){.levels = 1, .level = {{.bytes = bytes}}};
    for (int position = 0; position < view->ndims; position++) {
        const int d = hpfi_array_dim_by_speed(array, position);
        const size_t count = (size_t)part->piece->line[d].count;
        const size_t step = (size_t)view->stride[d] * array->element.size;
        if (count > 1) {
            face->levels += face->levels > 1 || step != bytes;
            bytes += (count - 1) * step;
            face->level[face->levels - 1].count = count;
            face->level[face->levels - 1].step = step;
            face->level[face->levels - 1].bytes = bytes;
            face->has_cells_in_gaps |= skips_cells;
        }
        skips_cells |= (hpf_index)count < hpfi_stored_extent(view, d);
    }
    return bytes > part->bytes && bytes - part->bytes <= part->bytes / GAPS_PER_CELL_INVERSE;
}

static size_t face_bytes(const hpfi_face *face)
{
    return face->level[face->levels - 1].bytes;
}

/* ---- What else touches its gaps. */

/* Bounds on the local indices of a part in the slowest dimension. */
static hpf_bounds slowest_bounds(const hpfi_message_part *part, hpfi_endpoint side)
{
    const hpf_array *array = part->entry->array[side];
    const int d = hpfi_array_dim_by_speed(array, array->view.ndims - 1);
    const hpfi_piece *piece = part->piece;
    hpf_bounds bounds = {piece->origin[side][d], piece->origin[side][d]};

    for (const hpfi_line *line = piece->line; line && line < piece->line + piece->lines; line++) {
        if (line->side[side].dim != d)
            continue;
        if (line->side[side].starts || line->side[side].step < 0)
            return (hpf_bounds){INT64_MIN, INT64_MAX};
        bounds.hi += (line->count - 1) * line->side[side].step;
    }
    return hpfi_piece_has_points(piece) ? (hpf_bounds){INT64_MIN, INT64_MAX} : bounds;
}

static bool stores_among(const hpfi_message_part *store, const hpfi_message_part *part,
                         hpfi_endpoint side)
{
    if (store == part || store->entry->array[HPFI_TO] != part->entry->array[side])
        return false;
    const hpf_bounds a = slowest_bounds(store, HPFI_TO), b = slowest_bounds(part, side);
    return a.lo <= b.hi && b.lo <= a.hi;
}

/* A store among the gaps must be one that this rank can put off: not a peer's direct copy, nor a
 * receive that may be in place too. Owned cells there could be on their way out. */
static void check_gaps(const hpfi_exchange *exchange, const hpfi_message_part *part,
                       hpfi_endpoint side, hpfi_face *face)
{
    const hpfi_host_exchange *host = hpfi_host_of(exchange);
    const hpf_array *array = part->entry->array[side];
    const int slowest = hpfi_array_dim_by_speed(array, array->view.ndims - 1);
    const hpf_bounds bounds = slowest_bounds(part, side);
    const hpfi_plan_message *own = &exchange->self.message[HPFI_TO];

    face->may_go_in_place = exchange->seldom_overlaps && (side == HPFI_FROM || bounds.hi < 0 ||
                                                          bounds.lo >= array->view.count[slowest]);
    for (size_t p = 0; p < own->parts; p++)
        face->meets_stores |= stores_among(&own->part[p], part, side);
    for (const hpfi_host_peer *peer = host->peer; peer < host->end; peer++) {
        const hpfi_host_message *in = &peer->message[HPFI_TO];
        for (size_t p = 0; p < in->common->parts; p++) {
            if (!stores_among(&in->common->part[p], part, side))
                continue;
            face->meets_stores = true;
            if (in->common->route == HPFI_DIRECT || in->has_both_routes ||
                (!peer->channel && describe(&in->common->part[p], &(hpfi_face){0})))
                face->may_go_in_place = false;
        }
    }
}

/* ---- Offers. One is 0, or a hash of the layout with the lowest bit set if this end gains. */

static uint64_t make_offer(const hpfi_exchange *exchange, const hpfi_message_part *part,
                           hpfi_endpoint side, hpfi_face *face)
{
    if (exchange->hazards.reads_writes || !describe(part, face))
        return 0;
    face->may_go_in_place =
        side == HPFI_FROM || (part->entry->op == HPF_COPY && !exchange->hazards.ordered);
    if (face->may_go_in_place && face->has_cells_in_gaps)
        check_gaps(exchange, part, side, face);
    const uint64_t layout =
        hpfi_hash_bytes(0, face->level, (size_t)face->levels * sizeof *face->level);
    return layout << 2 | 2 | face->may_go_in_place;
}

/* Those of the lower rank's sends come first. */
static size_t first_offer(const hpfi_exchange *exchange, const hpfi_host_peer *peer,
                          hpfi_endpoint side)
{
    const hpfi_endpoint first = exchange->group->rank < peer->rank ? HPFI_FROM : HPFI_TO;
    return side == first ? 0 : peer->message[first].common->parts;
}

static void take_offers(const hpfi_exchange *exchange, hpfi_host_peer *peer, hpfi_endpoint side)
{
    hpfi_plan_message *message = peer->message[side].common;
    const size_t first = first_offer(exchange, peer, side);

    for (size_t p = 0; p < message->parts; p++) {
        const uint64_t theirs = peer->offers[HPFI_TO][first + p];
        const uint64_t mine = peer->offers[HPFI_FROM][first + p];
        message->part[p].keeps_gaps = mine >> 1 == theirs >> 1 && ((mine | theirs) & 1);
        if (message->part[p].keeps_gaps)
            message->part[p].bytes = face_bytes(&peer->message[side].face[p]);
    }
    hpfi_message_place_parts(message);
}

hpf_status hpfi_faces_agree(hpfi_exchange *exchange)
{
    const hpfi_host_exchange *host = hpfi_host_of(exchange);
    size_t requests = 0;

    for (hpfi_host_peer *peer = host->peer; peer < host->end; peer++) {
        if (peer->channel || !peer->offers[HPFI_TO])
            continue;
        for (hpfi_endpoint side = HPFI_TO; side <= HPFI_FROM; side++) {
            const hpfi_host_message *message = &peer->message[side];
            uint64_t *offer = peer->offers[HPFI_FROM] + first_offer(exchange, peer, side);
            for (size_t p = 0; p < message->common->parts; p++)
                offer[p] = make_offer(exchange, &message->common->part[p], side, &message->face[p]);
        }
        HPFI_PASS(hpfi_swap(exchange->group, HPFI_TAG_CONNECT, peer->rank, peer->offers[HPFI_FROM],
                            peer->offers[HPFI_TO], parts_of(peer) * sizeof(uint64_t),
                            &host->requests[requests]));
        requests += 2;
    }
    HPFI_PASS(hpfi_requests_wait(exchange->group, requests, host->requests));
    for (hpfi_host_peer *peer = host->peer; peer < host->end; peer++)
        if (!peer->channel && peer->offers[HPFI_TO]) {
            take_offers(exchange, peer, HPFI_TO);
            take_offers(exchange, peer, HPFI_FROM);
        }
    return HPF_SUCCESS;
}

bool hpfi_faces_meet_stores(const hpfi_host_exchange *host)
{
    for (const hpfi_host_peer *peer = host->peer; peer < host->end; peer++)
        for (const hpfi_host_message *m = peer->message; m < peer->message + 2; m++)
            for (size_t p = 0; m->face && p < m->common->parts; p++)
                if (m->common->part[p].keeps_gaps && m->face[p].may_go_in_place &&
                    m->face[p].meets_stores)
                    return true;
    return false;
}

/* ---- The gaps of a receive. They lie end to end in `saved`. */

static char *move_gaps(const hpfi_face *face, int level, char *cells, char *saved, bool saves)
{
    const size_t inner = face->level[level - 1].bytes, step = face->level[level].step;

    for (size_t i = 0; i < face->level[level].count; i++, cells += step) {
        if (level > 1)
            saved = move_gaps(face, level - 1, cells, saved, saves);
        if (i + 1 == face->level[level].count)
            break;
        if (saves)
            memcpy(saved, cells + inner, step - inner);
        else
            memcpy(cells + inner, saved, step - inner);
        saved += step - inner;
    }
    return saved;
}

void hpfi_face_save_gaps(const hpfi_face *face, const char *cells, char *saved)
{
    move_gaps(face, face->levels - 1, (char *)cells, saved, true);
}

void hpfi_face_restore_gaps(const hpfi_face *face, char *cells, const char *saved)
{
    move_gaps(face, face->levels - 1, cells, (char *)saved, false);
}
