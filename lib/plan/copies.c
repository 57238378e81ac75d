/* The loops in bytes that pack, unpack or directly copy a piece made of lines. */
#include "plan/copies.h"

#include "device/launch.h"

_Static_assert((int)HPFI_MAX_LINES <= (int)HPFI_MAX_LOOPS, "each line becomes a loop");

static bool stays(const hpfi_line_side *side)
{
    return side->step == 0 && !side->starts;
}

size_t hpfi_packed_bytes(const hpfi_message_part *part)
{
    const hpfi_piece *piece = part->piece;
    hpf_index elements = 1;

    if (hpfi_piece_has_points(piece))
        return (size_t)piece->elements * part->entry->array[HPFI_TO]->element.size;
    for (int l = 0; l < piece->lines; l++)
        elements *= stays(&piece->line[l].side[HPFI_FROM]) ? 1 : piece->line[l].count;
    return (size_t)elements * part->entry->array[HPFI_FROM]->element.size;
}

/* This uses the source's order and not its strides, which the receiver may not know. */
static bool is_slower(const hpf_array *source, const hpfi_line *a, const hpfi_line *b)
{
    const hpfi_line_side *x = &a->side[HPFI_FROM], *y = &b->side[HPFI_FROM];

    if (stays(x) || stays(y))
        return !stays(y);
    if (x->dim != y->dim)
        return (x->dim > y->dim) == (source->options.order == HPF_FIRST_FASTEST);
    return hpfi_abs(x->step) > hpfi_abs(y->step);
}

static void order_lines(const hpfi_message_part *part, const hpfi_line *ordered[])
{
    const hpf_array *source = part->entry->array[HPFI_FROM];

    for (int l = 0; l < part->piece->lines; l++) {
        const hpfi_line *line = &part->piece->line[l];
        int at = l;
        for (; at > 0 && is_slower(source, ordered[at - 1], line); at--)
            ordered[at] = ordered[at - 1];
        ordered[at] = line;
    }
}

static hpfi_copy_side in_array(const hpfi_line_side *side, const hpfi_placement *placement,
                               size_t size)
{
    if (stays(side))
        return (hpfi_copy_side){0};
    const ptrdiff_t unit = placement->stride[side->dim] * (ptrdiff_t)size;
    return (hpfi_copy_side){.step = side->step * unit, .unit = unit, .starts = side->starts};
}

hpf_status hpfi_message_part_make_copy(const hpfi_message_part *part, const hpfi_copy_shape *nest,
                                       const hpfi_launch_place *launch, hpfi_copy **copy)
{
    if (!launch)
        return hpfi_copy_create(nest, copy);
    return hpfi_launch_add(launch->list, nest, launch->wave + (copy == &part->combine),
                           launch->owner);
}

hpf_status hpfi_message_part_bind(hpfi_message_part *part, const hpfi_placement *const placement[2],
                                  const hpfi_launch_place *launch)
{
    const hpfi_entry *entry = part->entry;
    const hpfi_element source = entry->array[HPFI_FROM]->element;
    const bool packs = !placement[HPFI_TO];
    const hpfi_line *ordered[HPFI_MAX_LINES];
    hpfi_copy_shape nest = {.to = packs ? source : entry->array[HPFI_TO]->element,
                            .from = source,
                            .op = packs ? HPF_COPY : entry->op};
    ptrdiff_t packed_step = (ptrdiff_t)source.size;

    order_lines(part, ordered);
    for (int l = 0; l < part->piece->lines; l++) {
        const hpfi_line *line = ordered[l];
        const hpfi_line_side *to = &line->side[HPFI_TO], *from = &line->side[HPFI_FROM];
        hpfi_copy_side packed = {.step = stays(from) ? 0 : packed_step};
        if (part->keeps_gaps)
            packed = in_array(from, placement[packs ? HPFI_FROM : HPFI_TO], source.size);
        if (packs && stays(from))
            continue;
        nest.loop[nest.loops++] = (hpfi_copy_loop){
            .count = line->count,
            .runs = line->runs,
            .lengths = line->lengths,
            .to = packs ? packed : in_array(to, placement[HPFI_TO], nest.to.size),
            .from =
                placement[HPFI_FROM] ? in_array(from, placement[HPFI_FROM], source.size) : packed};
        nest.repeats_targets |= !packs && entry->schedule->side[HPFI_TO].repeats &&
                                (to->starts || (to->step == 0 && line->count > 1));
        packed_step *= stays(from) ? 1 : line->count;
    }
    for (hpfi_endpoint side = HPFI_TO; side <= HPFI_FROM; side++) {
        hpf_index cells = 0;
        for (int d = 0; placement[side] && d < entry->array[side]->map->ndims; d++)
            cells += part->piece->origin[side][d] * placement[side]->stride[d];
        part->offset[side] = cells * (ptrdiff_t)entry->array[side]->element.size;
    }
    return hpfi_message_part_make_copy(part, &nest, launch, &part->copy);
}
