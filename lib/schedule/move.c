/* A move: a section of one map receives a section of another, in any order of dimensions. */
#include "schedule/move.h"

#include "schedule/overlap.h"

enum { MOST_PAIRINGS = 2 * HPF_MAX_DIMS };

/* The segments of one pairing, with the range of those for the other part at hand. */
typedef struct {
    hpfi_vector segments;
    size_t first, end;
} overlap_cursor;

typedef struct {
    hpfi_schedule *schedule;
    const hpfi_map *map[2];
    int pairings;
    hpfi_pairing pairing[MOST_PAIRINGS];
    overlap_cursor cursor[MOST_PAIRINGS];
} mover;

hpfi_move hpfi_move_whole(const hpfi_map *to, const hpfi_map *from)
{
    hpfi_move move = {0};

    for (int d = 0; d < to->ndims; d++) {
        move.span[HPFI_TO][d] = (hpfi_span){to->dim[d].lo, to->dim[d].extent, 1};
        move.source[d] = d;
    }
    for (int d = 0; d < from->ndims; d++)
        move.span[HPFI_FROM][d] = (hpfi_span){from->dim[d].lo, from->dim[d].extent, 1};
    return move;
}

static int rank_of_copy(const hpfi_map *map, hpfi_place place, int copy)
{
    place.copy = copy;
    return hpfi_map_rank(map, &place);
}

int hpfi_nearest_copy(const hpfi_map *map, hpfi_place place, int reader)
{
    if (map->copies == 1)
        return rank_of_copy(map, place, 0);
    const hpfi_place own = hpfi_map_place(map, reader);
    if (own.holds)
        return rank_of_copy(map, place, own.copy);

    /* Without a table, ranks rise or fall with the copy, which leaves two candidates. */
    const hpfi_rank_list *members = &map->root->members;
    int lo = 0, hi = map->copies - 1;
    while (!members->table && hi - lo > 1) {
        const int middle = lo + (hi - lo) / 2;
        const bool before = (rank_of_copy(map, place, middle) < reader) == (members->step > 0);
        if (before)
            lo = middle;
        else
            hi = middle;
    }
    int best = rank_of_copy(map, place, lo);
    for (int copy = lo + 1; copy <= hi; copy++) {
        const int rank = rank_of_copy(map, place, copy);
        if (abs(rank - reader) < abs(best - reader))
            best = rank;
    }
    return best;
}

static void pair_side(mover *state, const hpfi_move *move, hpfi_endpoint side, int d)
{
    hpfi_pairing *pairing = &state->pairing[state->pairings];

    pairing->dim[side] = &state->map[side]->dim[d];
    pairing->dim_number[side] = d;
    pairing->span[side] = move->span[side][d];
    pairing->count = move->span[side][d].count;
}

/* One pairing per target dimension, and one per source dimension that is left over. */
static void pair_dimensions(mover *state, const hpfi_move *move)
{
    bool paired[HPF_MAX_DIMS] = {false};
    int nesting = HPFI_MAX_LINES; /* pairings that can have a third line */

    for (int d = 0; d < state->map[HPFI_TO]->ndims; d++)
        nesting -= move->span[HPFI_TO][d].count > 1 ? 2 : 0;
    for (int d = 0; d < state->map[HPFI_TO]->ndims; d++, state->pairings++) {
        state->pairing[d] =
            (hpfi_pairing){.may_nest = move->span[HPFI_TO][d].count > 1 && nesting-- > 0};
        pair_side(state, move, HPFI_TO, d);
        if (move->source[d] >= 0) {
            pair_side(state, move, HPFI_FROM, move->source[d]);
            paired[move->source[d]] = true;
        } else if (state->pairing[d].count > 1) {
            state->schedule->side[HPFI_FROM].repeats = true;
        }
    }
    for (int d = 0; d < state->map[HPFI_FROM]->ndims; d++) {
        if (paired[d])
            continue;
        state->pairing[state->pairings] = (hpfi_pairing){0};
        pair_side(state, move, HPFI_FROM, d);
        state->pairings++;
    }
}

static const hpfi_overlap_part *segment_at(const overlap_cursor *cursor, size_t at)
{
    return (const hpfi_overlap_part *)cursor->segments.items + at;
}

static void select_part(overlap_cursor *cursor, size_t first)
{
    cursor->first = cursor->end = first;
    while (cursor->end < cursor->segments.count &&
           segment_at(cursor, cursor->end)->part == segment_at(cursor, first)->part)
        cursor->end++;
}

/* Step to the next combination of parts on the other side; false after the last. */
static bool next_parts(mover *state)
{
    for (int p = 0; p < state->pairings; p++) {
        overlap_cursor *cursor = &state->cursor[p];
        const bool wraps = cursor->end == cursor->segments.count;
        select_part(cursor, wraps ? 0 : cursor->end);
        if (!wraps)
            return true;
    }
    return false;
}

static hpfi_place place_at_hand(const mover *state, hpfi_endpoint side)
{
    hpfi_place place = {.holds = true};

    for (int p = 0; p < state->pairings; p++)
        if (state->pairing[p].dim[side])
            place.part[state->pairing[p].dim_number[side]] =
                segment_at(&state->cursor[p], state->cursor[p].first)->part;
    return place;
}

/* One piece for each combination of the segments at hand. */
static hpf_status add_pieces(const mover *state, hpfi_endpoint list, int peer)
{
    size_t at[MOST_PAIRINGS] = {0};

    for (int carry = 0; carry < state->pairings;) {
        hpfi_line lines[HPFI_MAX_LINES];
        hpfi_piece piece = {.peer = peer, .line = lines};
        for (int p = 0; p < state->pairings; p++) {
            const hpfi_overlap_part *segment =
                segment_at(&state->cursor[p], state->cursor[p].first + at[p]);
            for (hpfi_endpoint side = HPFI_TO; side <= HPFI_FROM; side++)
                if (state->pairing[p].dim[side])
                    piece.origin[side][state->pairing[p].dim_number[side]] = segment->origin[side];
            for (int l = 0; l < segment->lines; l++)
                lines[piece.lines++] = segment->line[l];
        }
        HPFI_PASS(hpfi_schedule_add(state->schedule, list, &piece));
        for (carry = 0; carry < state->pairings; at[carry++] = 0)
            if (state->cursor[carry].first + ++at[carry] < state->cursor[carry].end)
                break;
    }
    return HPF_SUCCESS;
}

/* Overlap a rank's part on one side with the other side, unless it has no element of the move. */
static hpf_status find_overlaps(mover *state, hpfi_endpoint side, int rank, bool *any)
{
    const hpfi_place place = hpfi_map_place(state->map[side], rank);

    *any = place.holds;
    for (int p = 0; p < state->pairings && *any; p++) {
        const hpfi_pairing *pairing = &state->pairing[p];
        const int part = place.part[pairing->dim_number[side]];
        *any = !pairing->dim[side] ||
               hpfi_dim_next_run(pairing->dim[side], part, pairing->span[side], 0).count > 0;
    }
    for (int p = 0; p < state->pairings && *any; p++) {
        const hpfi_pairing *pairing = &state->pairing[p];
        HPFI_PASS(hpfi_overlap(pairing, side, place.part[pairing->dim_number[side]],
                               &state->schedule->arena, &state->cursor[p].segments));
        select_part(&state->cursor[p], 0);
    }
    return HPF_SUCCESS;
}

/* What `reader` receives: all of it for the list of receives, or just what this rank sends it. */
static hpf_status add_reads(mover *state, int reader, hpfi_endpoint list)
{
    bool more = false;

    HPFI_PASS(find_overlaps(state, HPFI_TO, reader, &more));
    for (; more; more = next_parts(state)) {
        const int holder =
            hpfi_nearest_copy(state->map[HPFI_FROM], place_at_hand(state, HPFI_FROM), reader);
        if (list == HPFI_TO)
            HPFI_PASS(add_pieces(state, list, holder));
        else if (holder == state->schedule->rank)
            HPFI_PASS(add_pieces(state, list, reader));
    }
    return HPF_SUCCESS;
}

static hpf_status add_sends(mover *state)
{
    const hpfi_map *to = state->map[HPFI_TO], *from = state->map[HPFI_FROM];
    const int rank = state->schedule->rank;
    const hpfi_place mine = hpfi_map_place(from, rank);
    hpf_index parts = 1;
    bool more = true;

    for (int d = 0; d < from->ndims; d++)
        parts *= from->dim[d].parts;
    /* If every rank has a copy, only the few that share mine read from me: ask each of them. */
    if (parts * from->copies == from->ranks && parts < from->copies) {
        hpfi_place fellow = {.holds = true, .copy = mine.copy};
        for (; fellow.copy == mine.copy; hpfi_map_next_place(from, &fellow))
            HPFI_PASS(add_reads(state, hpfi_map_rank(from, &fellow), HPFI_FROM));
        return HPF_SUCCESS;
    }
    HPFI_PASS(find_overlaps(state, HPFI_FROM, rank, &more));
    for (; more; more = next_parts(state)) {
        const hpfi_place place = place_at_hand(state, HPFI_TO);
        for (int copy = 0; copy < to->copies; copy++) {
            const int reader = rank_of_copy(to, place, copy);
            if (hpfi_nearest_copy(from, mine, reader) == rank)
                HPFI_PASS(add_pieces(state, HPFI_FROM, reader));
        }
    }
    return HPF_SUCCESS;
}

hpf_status hpfi_schedule_add_move(hpfi_schedule *schedule, const hpfi_move *move)
{
    mover state = {.schedule = schedule,
                   .map = {schedule->side[HPFI_TO].map, schedule->side[HPFI_FROM].map}};
    hpf_status status;

    for (int d = 0; d < state.map[HPFI_TO]->ndims; d++)
        if (move->span[HPFI_TO][d].count == 0)
            return HPF_SUCCESS;
    schedule->side[HPFI_FROM].repeats |= state.map[HPFI_TO]->copies > 1;
    pair_dimensions(&state, move);
    HPFI_TRY(add_reads(&state, schedule->rank, HPFI_TO));
    HPFI_TRY(add_sends(&state));
done:
    for (int p = 0; p < state.pairings; p++)
        hpfi_vector_free(&state.cursor[p].segments);
    return status;
}

static hpf_status build_move(hpfi_schedule *schedule, const void *move)
{
    return hpfi_schedule_add_move(schedule, move);
}

hpf_status hpfi_schedule_move(hpfi_schedule_cache *cache, const hpfi_map *to, const hpfi_map *from,
                              const hpfi_move *move, hpfi_schedule **schedule)
{
    hpfi_key key;

    hpfi_key_init(&key);
    hpfi_key_add_text(&key, "move");
    hpfi_key_add_bytes(&key, move->span[HPFI_TO], (size_t)to->ndims * sizeof(hpfi_span));
    hpfi_key_add_bytes(&key, move->span[HPFI_FROM], (size_t)from->ndims * sizeof(hpfi_span));
    hpfi_key_add_bytes(&key, move->source, (size_t)to->ndims * sizeof *move->source);
    const hpf_status status =
        hpfi_schedule_cached(cache, to, from, &key, build_move, move, schedule);
    hpfi_key_free(&key);
    return status;
}
