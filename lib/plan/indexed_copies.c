/* The lists of offsets that pack, unpack or directly copy a piece made of points. */
#include "plan/indexed_copies.h"

/* Which of a piece's pairs one copy takes, and what it does with them. */
typedef struct {
    const bool *flag; /* NULL: all */
    bool wanted;
    hpf_op op;
    bool repeats_targets;
} selection;

static hpf_index cell_offset(const hpfi_placement *placement, int ndims, hpf_index cell)
{
    hpf_index offset = 0;

    for (int d = 0; d < ndims - 1; d++) {
        offset += cell % placement->count[d] * placement->stride[d];
        cell /= placement->count[d];
    }
    return offset + cell * placement->stride[ndims - 1];
}

/* Then the number of a cell is its offset. */
static bool is_dense(const hpfi_placement *placement, int ndims)
{
    hpf_index stride = 1;

    for (int d = 0; d < ndims; stride *= placement->count[d++])
        if (placement->stride[d] != stride)
            return false;
    return true;
}

/* In elements: the chosen points in the array, or without a placement their slots. */
static hpf_index list_offsets(const hpfi_points *points, const hpfi_placement *placement, int ndims,
                              const selection *chosen, hpf_index offsets[])
{
    hpf_index count = 0;

    for (hpf_index k = 0; k < points->count; k++) {
        if (chosen->flag && chosen->flag[k] != chosen->wanted)
            continue;
        if (placement)
            offsets[count++] = cell_offset(placement, ndims, points->cell[k]);
        else
            offsets[count++] = points->slot ? points->slot[k] : k;
    }
    return count;
}

static hpf_status make_copy(const hpfi_message_part *part, const hpfi_placement *const placement[2],
                            const hpfi_launch_place *launch, const selection *chosen,
                            hpfi_copy **copy)
{
    hpf_array *const *array = part->entry->array;
    hpfi_copy_shape nest = {.to = array[HPFI_TO]->element,
                            .from = array[placement[HPFI_FROM] ? HPFI_FROM : HPFI_TO]->element,
                            .op = chosen->op,
                            .repeats_targets = chosen->repeats_targets,
                            .loops = 1};
    hpfi_copy_loop *loop = nest.loop;
    hpf_index *offsets[2] = {NULL, NULL};
    hpf_status status;

    for (hpfi_endpoint side = HPFI_TO; side <= HPFI_FROM; side++) {
        const hpfi_points *points =
            part->piece->points[placement[side] ? side : hpfi_other_endpoint(side)];
        const ptrdiff_t size = (ptrdiff_t)(side == HPFI_TO ? nest.to : nest.from).size;
        const int ndims = array[side]->map->ndims;
        hpfi_copy_side *listed = side == HPFI_TO ? &loop->to : &loop->from;
        *listed = (hpfi_copy_side){size, size, placement[side] ? points->cell : points->slot};
        loop->count = loop->runs = points->count;
        if (!chosen->flag && (!placement[side] || is_dense(placement[side], ndims)))
            continue;
        HPFI_TRY(HPFI_ALLOC(offsets[side], points->count));
        loop->count = loop->runs =
            list_offsets(points, placement[side], ndims, chosen, offsets[side]);
        listed->starts = offsets[side];
    }
    status = hpfi_message_part_make_copy(part, &nest, launch, copy);
done:
    free(offsets[HPFI_TO]);
    free(offsets[HPFI_FROM]);
    return status;
}

/* The first value for each slot is stored there, and the others are combined with it. */
static hpf_status bind_combining_pack(hpfi_message_part *part,
                                      const hpfi_placement *const placement[2],
                                      const hpfi_launch_place *launch)
{
    const hpfi_points *points = part->piece->points[HPFI_FROM];
    bool *filled = NULL, *later = NULL;
    hpf_status status;

    HPFI_TRY(HPFI_ALLOC(filled, part->piece->elements));
    HPFI_TRY(HPFI_ALLOC(later, points->count));
    for (hpf_index k = 0; k < points->count; k++) {
        later[k] = filled[points->slot[k]];
        filled[points->slot[k]] = true;
    }
    HPFI_TRY(make_copy(part, placement, launch, &(selection){.flag = later}, &part->copy));
    status = make_copy(part, placement, launch, &(selection){later, true, part->entry->op, true},
                       &part->combine);
done:
    free(filled);
    free(later);
    return status;
}

hpf_status hpfi_message_part_bind_points(hpfi_message_part *part,
                                         const hpfi_placement *const placement[2],
                                         const hpfi_launch_place *launch)
{
    const hpfi_entry *entry = part->entry;
    const hpfi_piece *piece = part->piece;
    selection chosen = {0};

    part->offset[HPFI_TO] = part->offset[HPFI_FROM] = 0;
    if (placement[HPFI_TO]) {
        chosen.flag = entry->op == HPF_COPY ? piece->points[HPFI_TO]->overwritten : NULL;
        chosen.op = entry->op;
        chosen.repeats_targets = entry->schedule->side[HPFI_TO].repeats && !chosen.flag;
    } else {
        chosen.repeats_targets = piece->points[HPFI_FROM]->count > piece->elements;
        if (chosen.repeats_targets && entry->op != HPF_COPY)
            return bind_combining_pack(part, placement, launch);
    }
    return make_copy(part, placement, launch, &chosen, &part->copy);
}
