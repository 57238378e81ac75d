/* Checking the arguments of regular movements, and finding their schedules. */
#include "schedule/movement.h"

#include "schedule/shift.h"

#include <inttypes.h>
#include <stdio.h>

typedef struct {
    char text[HPF_MAX_DIMS * 24];
} shape_text;

/* Such as "(4, 1, 6)". */
static shape_text shape_of(const hpfi_ends *ends, const hpfi_move *move, hpfi_endpoint side)
{
    const int ndims = ends->map[side]->ndims;
    shape_text shape;

    for (int d = 0, used = 0; d < ndims; d++)
        used += snprintf(shape.text + used, sizeof shape.text - (size_t)used, "%s%" PRId64 "%s",
                         d ? ", " : "(", move->span[side][d].count, d == ndims - 1 ? ")" : "");
    return shape;
}

static hpf_status refuse_shapes(const hpfi_ends *ends, const hpfi_move *move, const char *rule)
{
    const shape_text to = shape_of(ends, move, HPFI_TO), from = shape_of(ends, move, HPFI_FROM);
    return HPFI_FAIL(HPF_ERR_SHAPE,
                     "the shape %s of %s does not conform with the shape %s of %s: %s", to.text,
                     ends->name[HPFI_TO], from.text, ends->name[HPFI_FROM], rule);
}

/* Whether paired dimensions are equally long, and the other source dimensions have one index. */
static bool conforms(const hpfi_ends *ends, const hpfi_move *move)
{
    bool paired[HPF_MAX_DIMS] = {false};

    for (int d = 0; d < ends->map[HPFI_TO]->ndims; d++) {
        const int source = move->source[d];
        if (source < 0)
            continue;
        if (source >= ends->map[HPFI_FROM]->ndims ||
            move->span[HPFI_TO][d].count != move->span[HPFI_FROM][source].count)
            return false;
        paired[source] = true;
    }
    for (int d = 0; d < ends->map[HPFI_FROM]->ndims; d++)
        if (!paired[d] && move->span[HPFI_FROM][d].count != 1)
            return false;
    return true;
}

/* Pair no dimensions, and say whether that will do: the source is then a single element. */
static bool broadcasts(const hpfi_ends *ends, hpfi_move *move)
{
    for (int d = 0; d < ends->map[HPFI_TO]->ndims; d++)
        move->source[d] = -1;
    return conforms(ends, move);
}

static hpf_status pair_sections(const hpfi_ends *ends, const hpfi_movement *movement,
                                hpfi_move *move)
{
    for (hpfi_endpoint side = HPFI_TO; side <= HPFI_FROM; side++)
        HPFI_PASS(hpfi_map_section(ends->map[side], movement->section[side], ends->name[side],
                                   move->span[side]));
    if (broadcasts(ends, move))
        return HPF_SUCCESS;
    for (int d = 0, source = 0; d < ends->map[HPFI_TO]->ndims; d++) {
        while (source < ends->map[HPFI_FROM]->ndims && move->span[HPFI_FROM][source].count == 1)
            source++;
        if (move->span[HPFI_TO][d].count != 1)
            move->source[d] = source++;
    }
    return conforms(ends, move)
               ? HPF_SUCCESS
               : refuse_shapes(ends, move, "they must be equal once extents of 1 are dropped");
}

static hpf_status pair_transposed(const hpfi_ends *ends, const int order[], hpfi_move *move)
{
    const int ndims = ends->map[HPFI_TO]->ndims;
    bool named[HPF_MAX_DIMS] = {false};

    if (ndims != ends->map[HPFI_FROM]->ndims)
        return refuse_shapes(ends, move, "a transpose keeps the number of dimensions");
    for (int d = 0; d < ndims; d++) {
        const int source = move->source[d] = order ? order[d] : ndims - 1 - d;
        if (source < 0 || source >= ndims || named[source])
            return HPFI_FAIL(HPF_ERR_ARG,
                             "the %s entry of the order is %d; it must name each dimension from 0 "
                             "to %d once",
                             hpfi_ordinal(d), source, ndims - 1);
        named[source] = true;
    }
    return conforms(ends, move)
               ? HPF_SUCCESS
               : refuse_shapes(ends, move,
                               order ? "extent d of the first must be extent order[d] of the second"
                                     : "the first must be the second reversed");
}

static hpf_status check_dim(const hpfi_ends *ends, int dim)
{
    if (dim >= 0 && dim < ends->map[HPFI_TO]->ndims)
        return HPF_SUCCESS;
    return HPFI_FAIL(HPF_ERR_ARG, "dim is %d, but the dimensions of %s run from 0 to %d", dim,
                     ends->name[HPFI_TO], ends->map[HPFI_TO]->ndims - 1);
}

/* The source has the target's dimensions but one. */
static hpf_status pair_spread(const hpfi_ends *ends, int dim, hpfi_move *move)
{
    HPFI_PASS(check_dim(ends, dim));
    for (int d = 0; d < ends->map[HPFI_TO]->ndims; d++)
        move->source[d] = d == dim ? -1 : d - (d > dim);
    if (conforms(ends, move))
        return HPF_SUCCESS;

    char rule[80];
    snprintf(rule, sizeof rule, "the second must be the first without its %s dimension",
             hpfi_ordinal(dim));
    return refuse_shapes(ends, move, rule);
}

static hpf_status pair_shifted(const hpfi_ends *ends, const hpfi_movement *movement,
                               hpfi_move *move)
{
    const hpf_shift *shift = movement->shift;

    if (!shift)
        return HPFI_FAIL(HPF_ERR_ARG, "shift is NULL");
    HPFI_PASS(HPFI_CHECK_RESERVED(shift, "the shift"));
    HPFI_PASS(check_dim(ends, shift->dim));
    if (shift->by_line && shift->by != 0)
        return HPFI_FAIL(HPF_ERR_ARG, "the shift sets both by and by_line");
    if (movement->kind == HPFI_EOSHIFT_BOUNDARY)
        return broadcasts(ends, move) ? HPF_SUCCESS : pair_spread(ends, shift->dim, move);
    return conforms(ends, move) ? HPF_SUCCESS
                                : refuse_shapes(ends, move, "a shift keeps the shape");
}

void hpfi_movement_add_to_key(const hpfi_movement *movement, const hpfi_map *to,
                              const hpfi_map *from, hpfi_key *key)
{
    const hpf_shift *shift = movement->shift;

    hpfi_key_add(key, movement->kind);
    hpfi_key_add(key, movement->dim);
    hpfi_key_add_bytes(key, movement->section[HPFI_TO], (size_t)to->ndims * sizeof(hpf_range));
    hpfi_key_add_bytes(key, movement->section[HPFI_FROM], (size_t)from->ndims * sizeof(hpf_range));
    hpfi_key_add_bytes(key, movement->order,
                       (size_t)hpfi_min(to->ndims, from->ndims) * sizeof(int));
    hpfi_key_add(key, shift != NULL);
    if (!shift)
        return;
    hpfi_key_add(key, shift->dim);
    hpfi_key_add(key, shift->by);
    hpfi_key_add_bytes(key, shift->reserved, sizeof shift->reserved);
    if (shift->dim >= 0 && shift->dim < to->ndims)
        hpfi_key_add_bytes(key, shift->by_line,
                           (size_t)hpfi_line_count(to, shift->dim) * sizeof(hpf_index));
}

static hpf_status schedule_shift(hpfi_schedule_cache *cache, const hpfi_ends *ends,
                                 const hpfi_movement *movement, const hpfi_move *unshifted,
                                 hpfi_schedule **schedule)
{
    const hpfi_map *to = ends->map[HPFI_TO], *from = ends->map[HPFI_FROM];
    hpfi_shifting shifting = {movement->kind, movement->shift, *unshifted};
    hpfi_key key;

    HPFI_PASS(hpfi_map_check_whole_table(to, "a shift"));
    HPFI_PASS(hpfi_map_check_whole_table(from, "a shift"));
    hpfi_key_init(&key);
    hpfi_key_add_text(&key, "shift");
    hpfi_movement_add_to_key(movement, to, from, &key);
    const hpf_status status =
        hpfi_schedule_cached(cache, to, from, &key, hpfi_build_shift, &shifting, schedule);
    hpfi_key_free(&key);
    return status;
}

hpf_status hpfi_movement_as_move(const hpfi_ends *ends, const hpfi_movement *movement,
                                 hpfi_move *move)
{
    *move = hpfi_move_whole(ends->map[HPFI_TO], ends->map[HPFI_FROM]);
    if (hpfi_movement_shifts(movement))
        return pair_shifted(ends, movement, move);
    if (movement->kind == HPFI_TRANSPOSE)
        return pair_transposed(ends, movement->order, move);
    if (movement->kind == HPFI_SPREAD)
        return pair_spread(ends, movement->dim, move);
    return pair_sections(ends, movement, move);
}

hpf_status hpfi_schedule_movement(hpfi_schedule_cache *cache, const hpfi_ends *ends,
                                  const hpfi_movement *movement, hpfi_schedule **schedule)
{
    hpfi_move move;

    *schedule = NULL;
    HPFI_PASS(hpfi_movement_as_move(ends, movement, &move));
    if (hpfi_movement_shifts(movement))
        return schedule_shift(cache, ends, movement, &move, schedule);
    return hpfi_schedule_move(cache, ends->map[HPFI_TO], ends->map[HPFI_FROM], &move, schedule);
}
