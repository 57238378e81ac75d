/* A schedule: one rank's share of a data movement, in owned-local indices. */
#include "schedule/schedule.h"

#include "base/key.h"

#include <string.h>

enum { RECENT_PIECES = 18 };

hpf_status hpfi_schedule_create(const hpfi_map *to, const hpfi_map *from, int rank,
                                hpfi_schedule **schedule)
{
    HPFI_PASS(HPFI_ALLOC(*schedule, 1));
    (*schedule)->references = 1;
    (*schedule)->rank = rank;
    (*schedule)->side[HPFI_TO].map = hpfi_map_retain(to);
    (*schedule)->side[HPFI_FROM].map = hpfi_map_retain(from);
    return HPF_SUCCESS;
}

static bool same_lines(const hpfi_line a[], const hpfi_line b[], int count)
{
    for (int l = 0; l < count; l++)
        for (int side = 0; side < 2; side++) {
            const hpfi_line_side *x = &a[l].side[side], *y = &b[l].side[side];
            if (a[l].count != b[l].count || a[l].runs != b[l].runs ||
                a[l].lengths != b[l].lengths || x->dim != y->dim || x->step != y->step ||
                x->starts != y->starts)
                return false;
        }
    return true;
}

/* A halo's pieces have few shapes, and fresh memory is much of the time it takes to build. */
static const hpfi_line *kept_lines(hpfi_schedule *schedule, hpfi_endpoint side,
                                   const hpfi_piece *piece)
{
    const hpfi_vector *pieces = &schedule->side[side].pieces;

    for (size_t back = 1; back <= RECENT_PIECES && back <= pieces->count; back++) {
        const hpfi_piece *earlier = (const hpfi_piece *)pieces->items + (pieces->count - back);
        if (earlier->elements == piece->elements && earlier->lines == piece->lines &&
            same_lines(earlier->line, piece->line, piece->lines))
            return earlier->line;
    }
    return hpfi_arena_copy(&schedule->arena, piece->line,
                           (size_t)piece->lines * sizeof *piece->line);
}

hpf_status hpfi_schedule_add(hpfi_schedule *schedule, hpfi_endpoint side, const hpfi_piece *piece)
{
    hpfi_piece kept = *piece;

    if (hpfi_piece_has_points(piece))
        return HPFI_PUSH(&schedule->side[side].pieces, piece);
    kept.elements = 1;
    for (int l = 0; l < piece->lines; l++)
        kept.elements *= piece->line[l].count;
    if (kept.elements == 0)
        return HPF_SUCCESS;
    kept.line = kept_lines(schedule, side, &kept);
    return kept.line ? HPFI_PUSH(&schedule->side[side].pieces, &kept) : HPF_ERR_NOMEM;
}

static int by_peer_then_position(const void *left, const void *right)
{
    const hpfi_piece *a = *(const hpfi_piece *const *)left, *b = *(const hpfi_piece *const *)right;
    return a->peer != b->peer ? (a->peer > b->peer) - (a->peer < b->peer) : (a > b) - (a < b);
}

static bool is_by_peer(const hpfi_piece piece[], size_t count)
{
    for (size_t i = 1; i < count; i++)
        if (piece[i].peer < piece[i - 1].peer)
            return false;
    return true;
}

static hpf_status sort_by_peer(hpfi_vector *pieces)
{
    const hpfi_piece **order = NULL;
    hpfi_piece *sorted = NULL;
    hpf_status status;

    if (is_by_peer(pieces->items, pieces->count)) {
        hpfi_vector_trim(pieces, sizeof(hpfi_piece));
        return HPF_SUCCESS;
    }
    HPFI_TRY(HPFI_ALLOC(order, pieces->count));
    HPFI_TRY(HPFI_ALLOC(sorted, pieces->count));
    for (size_t i = 0; i < pieces->count; i++)
        order[i] = (const hpfi_piece *)pieces->items + i;
    qsort(order, pieces->count, sizeof *order, by_peer_then_position);
    for (size_t i = 0; i < pieces->count; i++)
        sorted[i] = *order[i];
    free(pieces->items);
    *pieces = (hpfi_vector){sorted, pieces->count, pieces->count};
done:
    free(order);
    return status;
}

hpf_status hpfi_schedule_finish(hpfi_schedule *schedule)
{
    HPFI_PASS(sort_by_peer(&schedule->side[HPFI_TO].pieces));
    return sort_by_peer(&schedule->side[HPFI_FROM].pieces);
}

static hpf_status add_reversed(hpfi_schedule *schedule, hpfi_endpoint side, const hpfi_piece *piece)
{
    hpfi_piece turned = *piece;
    hpfi_line lines[HPFI_MAX_LINES];

    memcpy(turned.origin[HPFI_TO], piece->origin[HPFI_FROM], sizeof turned.origin[0]);
    memcpy(turned.origin[HPFI_FROM], piece->origin[HPFI_TO], sizeof turned.origin[0]);
    for (int l = 0; l < piece->lines; l++) {
        lines[l] = piece->line[l];
        lines[l].side[HPFI_TO] = piece->line[l].side[HPFI_FROM];
        lines[l].side[HPFI_FROM] = piece->line[l].side[HPFI_TO];
    }
    turned.line = lines;
    turned.points[HPFI_TO] = piece->points[HPFI_FROM];
    turned.points[HPFI_FROM] = piece->points[HPFI_TO];
    return hpfi_schedule_add(schedule, side, &turned);
}

hpf_status hpfi_schedule_reverse(const hpfi_schedule *schedule, hpfi_schedule **reversed)
{
    hpfi_schedule *turned = NULL;
    hpf_status status;

    if (schedule->one_way)
        return HPFI_FAIL(HPF_ERR_ARG, "a gather or scatter between replicated maps has no reverse; "
                                      "ask for the other schedule itself");
    if (schedule->original) {
        *reversed = hpfi_schedule_retain(schedule->original);
        return HPF_SUCCESS;
    }
    HPFI_TRY(hpfi_schedule_create(schedule->side[HPFI_FROM].map, schedule->side[HPFI_TO].map,
                                  schedule->rank, &turned));
    turned->original = hpfi_schedule_retain(schedule);
    turned->fingerprint = hpfi_hash_word(schedule->fingerprint, 0);
    memcpy(turned->reach, schedule->reach, sizeof turned->reach);
    memcpy(turned->wraps, schedule->wraps, sizeof turned->wraps);
    turned->ghosts = schedule->ghosts;
    turned->ghost_dim = schedule->ghost_dim;
    for (hpfi_endpoint side = HPFI_TO; side <= HPFI_FROM; side++) {
        const hpfi_schedule_side *was = &schedule->side[hpfi_other_endpoint(side)];
        turned->side[side].in_shadow = was->in_shadow;
        turned->side[side].repeats = was->repeats;
        for (size_t i = 0; i < was->pieces.count; i++)
            HPFI_TRY(add_reversed(turned, side, (const hpfi_piece *)was->pieces.items + i));
    }
done:
    if (status != HPF_SUCCESS)
        hpfi_schedule_release(&turned);
    *reversed = turned;
    return status;
}

hpfi_schedule *hpfi_schedule_retain(const hpfi_schedule *schedule)
{
    hpfi_schedule *counted = (hpfi_schedule *)schedule;
    counted->references++;
    return counted;
}

void hpfi_schedule_release(hpfi_schedule **schedule)
{
    hpfi_schedule *gone = *schedule;

    *schedule = NULL;
    if (!gone || --gone->references > 0)
        return;
    for (int side = 0; side < 2; side++) {
        hpfi_map_release(&gone->side[side].map);
        hpfi_vector_free(&gone->side[side].pieces);
    }
    hpfi_schedule_release(&gone->original);
    hpfi_arena_free(&gone->arena);
    free(gone);
}

size_t hpfi_schedule_bytes(const hpfi_schedule *schedule)
{
    size_t bytes = sizeof *schedule + schedule->arena.bytes;

    for (int side = 0; side < 2; side++)
        bytes += schedule->side[side].pieces.capacity * sizeof(hpfi_piece) +
                 schedule->side[side].map->bytes;
    return bytes;
}
