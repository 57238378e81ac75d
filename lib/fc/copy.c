/* hpf_assign() drains the queue, so a copy between the nests of a step would keep the steps apart.
 */
#include "fc/copy.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The source's shadow grows to this at most. */
enum { FARTHEST_SHIFT = 2 };

/* The root of a placement, with the subscript of each of its dimensions; NULL if one has a stride.
 */
static const hpffi_placement *find_root(const hpffi_placement *placement, hpf_subscript with[])
{
    for (int d = 0; d < placement->ndims; d++)
        with[d] = (hpf_subscript){HPF_ALIGN_DIM, d, 1, 0};
    for (; placement->target; placement = placement->target) {
        hpf_subscript inner[HPF_MAX_DIMS];
        memcpy(inner, with, (size_t)placement->ndims * sizeof *with);
        for (int d = 0; d < placement->target->ndims; d++) {
            const hpf_subscript own = with[d] = placement->alignment.with[d];
            if (own.kind != HPF_ALIGN_DIM)
                continue;
            if (own.stride != 1)
                return NULL;
            with[d] = inner[own.dim];
            with[d].offset += own.offset;
        }
    }
    return placement;
}

static bool lie_together(const hpffi_array *to, const hpffi_array *from, const hpf_index shift[])
{
    hpf_subscript a[HPF_MAX_DIMS], b[HPF_MAX_DIMS];
    const hpffi_placement *root = find_root(to->placement, a),
                          *other = find_root(from->placement, b);

    if (!root || !other ||
        (root != other && !hpf_map_equal(hpffi_placement_map(root), hpffi_placement_map(other))))
        return false;
    for (int d = 0; d < root->ndims; d++) {
        const hpf_format format = root->distribution.dim[d].format;
        if (format == HPF_COLLAPSED)
            continue;
        if (format == HPF_CYCLIC || format == HPF_INDIRECT || a[d].kind != b[d].kind)
            return false;
        if (a[d].kind == HPF_ALIGN_DIM
                ? a[d].dim != b[d].dim ||
                      llabs(b[d].offset + shift[b[d].dim] - a[d].offset) > FARTHEST_SHIFT
                : a[d].offset != b[d].offset)
            return false;
    }
    return true;
}

/* False unless the sections have the same extents, no steps and no element in common. */
static bool find_shift(hpffi_section to, hpffi_section from, hpf_index shift[])
{
    bool are_apart = to.owner->parts != from.owner->parts;

    for (int d = 0; d < to.owner->ndims; d++) {
        const hpf_range a = to.range[d], b = from.range[d];
        const hpf_bounds room = from.owner->bounds[d];
        if (a.step != 1 || b.step != 1 || a.hi < a.lo || a.hi - a.lo != b.hi - b.lo ||
            b.lo < room.lo || b.hi > room.hi)
            return false;
        shift[d] = b.lo - a.lo;
        are_apart |= llabs(shift[d]) > a.hi - a.lo;
    }
    return are_apart;
}

static void copy_rows(const hpf_box *box, int d, int joined, size_t bytes, char *to,
                      const char *from)
{
    const ptrdiff_t size = (ptrdiff_t)box->field[0].element_size;

    if (d < joined) {
        memcpy(to, from, bytes);
        return;
    }
    const ptrdiff_t step[] = {box->field[0].stride[d] * size, box->field[1].stride[d] * size};
    for (hpf_index left = box->hi[d] - box->lo[d]; left >= 0; left--) {
        if (d == joined)
            memcpy(to, from, bytes);
        else
            copy_rows(box, d - 1, joined, bytes, to, from);
        to += step[0];
        from += step[1];
    }
}

static char *address_in(const hpf_field *field, const hpf_index index[], const hpf_index shift[])
{
    hpf_index at = 0;

    for (int d = 0; d < field->ndims; d++)
        at += (index[d] + shift[d] - field->stored[d].lo) * field->stride[d];
    return (char *)field->base + at * (ptrdiff_t)field->element_size;
}

static void copy_box(const hpf_box *box)
{
    static const hpf_index no_shift[HPF_MAX_DIMS];
    const hpf_field *to = &box->field[0], *from = &box->field[1];
    hpf_index row = 1;
    int joined = 0;

    for (; joined < box->ndims && to->stride[joined] == row && from->stride[joined] == row;
         joined++)
        row *= box->hi[joined] - box->lo[joined] + 1;
    copy_rows(box, box->ndims - 1, joined, (size_t)row * to->element_size,
              address_in(to, box->lo, no_shift), address_in(from, box->lo, box->argument));
}

bool hpffi_defer_copy(const char *name, hpffi_section to, hpffi_section from)
{
    hpf_index shift[HPF_MAX_DIMS];
    char offsets[HPF_MAX_DIMS * sizeof ",i+9223372036854775807" + 2], *end = offsets;

    if (to.owner->ndims != from.owner->ndims || to.owner->type != from.owner->type ||
        to.owner->is_on_device || from.owner->is_on_device || !find_shift(to, from, shift) ||
        !lie_together(to.owner, from.owner, shift))
        return false;
    for (int d = 0; d < to.owner->ndims; d++)
        end += sprintf(end, "%c%c%+" PRId64, d == 0 ? '[' : ',', 'i' + d, shift[d]);
    memcpy(end, "]", sizeof "]");
    hpff_may_wait = true;
    const hpf_status status = hpf_loop_defer(
        &(hpf_loop){.kernel = copy_box,
                    .argument = shift,
                    .use = {HPF_WRITES(to.owner->parts), HPF_READS_AT(from.owner->parts, offsets)},
                    .section = to.range,
                    .name = name},
        (size_t)to.owner->ndims * sizeof *shift, NULL);
    if (hpffi_is_refusal(status))
        return false;
    hpffi_check(status);
    return true;
}
