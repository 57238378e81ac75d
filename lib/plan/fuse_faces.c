/* Recognising the two pieces at the ends of the same rows. */
#include "plan/fuse_faces.h"

/* A box has one plain line per dimension, in order and alike on both sides. */
static bool are_equal_boxes(const hpfi_piece *a, const hpfi_piece *b, int ndims)
{
    if (a->lines != ndims || b->lines != ndims)
        return false;
    for (int d = 0; d < ndims; d++)
        for (int side = 0; side < 2; side++) {
            const hpfi_line *x = &a->line[d], *y = &b->line[d];
            if (x->runs || y->runs || x->count != y->count || x->side[side].dim != d ||
                y->side[side].dim != d || x->side[side].step != 1 || y->side[side].step != 1)
                return false;
        }
    return true;
}

/* They must lie apart along the row on both sides, and level in every other dimension. */
static bool lie_along(const hpfi_piece *a, const hpfi_piece *b, int ndims, int row)
{
    for (int d = 0; d < ndims; d++)
        for (int side = 0; side < 2; side++) {
            const hpf_index apart = hpfi_abs(b->origin[side][d] - a->origin[side][d]);
            if (d == row ? apart < a->line[d].count : apart != 0)
                return false;
        }
    return true;
}

hpf_status hpfi_pair_pieces(const hpfi_entry *entry, const hpfi_piece *a, const hpfi_piece *b,
                            hpfi_arena *arena, const hpfi_piece **pair)
{
    const hpf_array *source = entry->array[HPFI_FROM];
    const int ndims = source->map->ndims, row = hpfi_array_dim_by_speed(source, 0);
    hpfi_piece *both = NULL;
    hpfi_line *lines = NULL;

    *pair = NULL;
    if (a->peer != b->peer || ndims == 1 || !are_equal_boxes(a, b, ndims) ||
        !lie_along(a, b, ndims, row))
        return HPF_SUCCESS;
    HPFI_PASS(HPFI_ARENA_ALLOC(arena, both, 1));
    HPFI_PASS(HPFI_ARENA_ALLOC(arena, lines, ndims + 1));
    for (int d = 0; d < ndims; d++)
        lines[d] = a->line[d];
    lines[ndims].count = 2;
    for (int side = 0; side < 2; side++)
        lines[ndims].side[side] =
            (hpfi_line_side){.dim = row, .step = b->origin[side][row] - a->origin[side][row]};
    *both = *a;
    both->elements *= 2;
    both->lines++;
    both->line = lines;
    *pair = both;
    return HPF_SUCCESS;
}
