/* Templates on node arrays: fixing them, and the arithmetic of their distributions. */
#include "fc/xmp_template.h"

#include <inttypes.h>
#include <stdlib.h>

const hpffi_placement *hpffi_fixed_template(const char *where, hpff_key key)
{
    const hpffi_array *template = hpffi_array_of(key);

    if (!template->placement->is_fixed)
        hpffi_fail("%s: the template '%s' is used before its TEMPLATE_FIX", where, template->name);
    return template->placement;
}

hpffi_axis hpffi_whole_axis(const hpffi_placement *template, hpf_bounds bounds)
{
    return (hpffi_axis){.bounds = bounds,
                        .block = hpffi_max(hpffi_extent(bounds), 1),
                        .parts = 1,
                        .node_axis = -1,
                        .own = template->nodes->set->own < 0 ? -1 : 0};
}

hpffi_axis hpffi_axis_of(const hpffi_placement *template, int d)
{
    const hpf_dim_format *formats = template->distribution.dim;
    hpffi_axis axis = hpffi_whole_axis(template, template->bounds[d]);

    if (formats[d].format == HPF_COLLAPSED)
        return axis;
    for (int other = 0; other <= d; other++)
        axis.node_axis += formats[other].format != HPF_COLLAPSED;
    axis.format = formats[d].format;
    axis.sizes = formats[d].sizes;
    axis.parts = template->nodes->extent[axis.node_axis];
    axis.own = hpffi_coordinate(template->nodes, axis.node_axis, template->nodes->set->own);
    axis.block = formats[d].block > 0        ? formats[d].block
                 : axis.format == HPF_CYCLIC ? 1
                                             : (axis.block + axis.parts - 1) / axis.parts;
    return axis;
}

int hpffi_owner(const hpffi_axis *axis, hpf_index cell)
{
    hpf_index rest = cell - axis->bounds.lo;
    int coordinate = 0;

    if (!axis->sizes)
        return (int)(rest / axis->block % axis->parts);
    while (rest >= axis->sizes[coordinate])
        rest -= axis->sizes[coordinate++];
    return coordinate;
}

hpf_bounds hpffi_block_at(const hpffi_axis *axis, int coordinate, hpf_index cell, int direction)
{
    const hpf_index size = axis->sizes ? axis->sizes[coordinate] : axis->block;
    hpf_index first = axis->bounds.lo + (axis->sizes ? 0 : coordinate * size);

    for (int before = 0; axis->sizes && before < coordinate; before++)
        first += axis->sizes[before];
    cell = hpffi_min(cell, axis->bounds.hi);
    if (axis->format == HPF_CYCLIC && cell > first) {
        const hpf_index round = size * axis->parts;
        first += (cell - first + (direction > 0 ? round - size : 0)) / round * round;
    }
    first = hpffi_min(first, axis->bounds.hi + 1);
    return (hpf_bounds){first, hpffi_min(first + size - 1, axis->bounds.hi)};
}

hpf_index hpffi_cells_below(const hpffi_axis *axis, int coordinate, hpf_index cell)
{
    const hpf_bounds first = hpffi_block_at(axis, coordinate, axis->bounds.lo, 1);
    const hpf_index passed = hpffi_max(cell - first.lo, 0), round = axis->block * axis->parts;

    if (axis->format != HPF_CYCLIC)
        return hpffi_min(passed, hpffi_extent(first));
    return passed / round * axis->block + hpffi_min(passed % round, axis->block);
}

hpf_range hpffi_range_within(hpf_range range, hpf_bounds bounds)
{
    const hpf_index size = llabs(range.step);
    const hpf_index before = range.step > 0 ? bounds.lo - range.lo : range.lo - bounds.hi;

    if (before > 0)
        range.lo += (before + size - 1) / size * range.step;
    range.hi = range.step > 0 ? hpffi_min(range.hi, bounds.hi) : hpffi_max(range.hi, bounds.lo);
    range.hi = range.lo + (hpffi_range_count(range) - 1) * range.step;
    return range;
}

hpf_range hpffi_first_run(const hpffi_axis *axis, int coordinate, hpf_range range)
{
    range = hpffi_range_within(range, axis->bounds);
    while (coordinate >= 0 && hpffi_range_count(range) > 0) {
        const hpf_range run = hpffi_range_within(
            range, hpffi_block_at(axis, coordinate, range.lo, range.step > 0 ? 1 : -1));
        if (hpffi_range_count(run) > 0)
            return run;
        if (run.lo == range.lo)
            break;
        range.lo = run.lo;
    }
    return (hpf_range){range.lo, range.lo - range.step, range.step};
}

static void check_format(const char *where, const char *name, hpf_dim_format *format, int parts,
                         hpf_index extent)
{
    hpf_index room = format->format == HPF_BLOCK && format->block > 0 ? format->block * parts : 0;

    if (format->format == HPF_GEN_BLOCK && format->parts < parts)
        hpffi_fail("%s: GBLOCK gives '%s' %d sizes for %d nodes", where, name, format->parts,
                   parts);
    for (int n = 0; format->format == HPF_GEN_BLOCK && n < parts; room += format->sizes[n++])
        if (format->sizes[n] < 0)
            hpffi_fail("%s: GBLOCK gives '%s' a negative size", where, name);
    if (format->block < 0)
        hpffi_fail("%s: the blocks of '%s' have a negative size", where, name);
    if (room < extent && (room > 0 || format->format == HPF_GEN_BLOCK))
        hpffi_fail("%s: the blocks of '%s' hold %" PRId64 " of its %" PRId64 " indices", where,
                   name, room, extent);
    format->parts = parts;
}

void hpff_onto(const char *where, hpff_key key, hpff_key nodes, bool is_fixed)
{
    const hpffi_array *template = hpffi_array_of(key);
    hpffi_placement *placement = template->placement;

    placement->nodes = nodes ? hpffi_nodes_of(nodes) : placement->nodes;
    placement->is_fixed = is_fixed;
    for (int d = 0, axis = 0; is_fixed && d < placement->ndims; d++)
        if (placement->distribution.dim[d].format != HPF_COLLAPSED)
            check_format(where, template->name, &placement->distribution.dim[d],
                         placement->nodes->extent[axis++], hpffi_extent(placement->bounds[d]));
}

void hpff_fix(const char *where, hpff_key key, int count, const hpf_index bounds[])
{
    hpffi_array *template = hpffi_array_of(key);

    if (template->placement->is_fixed)
        hpffi_fail("%s: the template '%s' is fixed already", where, template->name);
    for (int d = 0; d < count; d++)
        template->bounds[d] = template->placement->bounds[d] =
            (hpf_bounds){bounds[d], hpffi_max(bounds[count + d], bounds[d] - 1)};
}

static bool is_among_owners(const char *where, const hpffi_axis *axis, int coordinate,
                            const hpf_index subscript[])
{
    const hpf_range range = hpffi_range_on(where, subscript, axis->bounds);

    if (subscript[0] == HPFF_OWN_POSITION && coordinate != axis->own)
        return false;
    return subscript[0] == HPFF_EVERY_POSITION
               ? coordinate >= 0
               : hpffi_range_count(hpffi_first_run(axis, coordinate, range)) > 0;
}

bool hpff_owns(const char *where, hpff_key key, const hpf_index subscripts[])
{
    const hpffi_placement *template = hpffi_fixed_template(where, key);

    for (int d = 0; d < template->ndims; d++, subscripts += 4) {
        const hpffi_axis axis = hpffi_axis_of(template, d);
        if (!is_among_owners(where, &axis, axis.own, subscripts))
            return false;
    }
    return true;
}

hpff_key hpff_owners_of(const char *where, hpff_key key, const hpf_index subscripts[])
{
    const hpffi_placement *template = hpffi_fixed_template(where, key);
    const hpffi_nodes *nodes = template->nodes;
    int *coordinates = hpffi_allocate((size_t)(nodes->set->count + HPF_MAX_DIMS) * sizeof(int));
    int count[HPF_MAX_DIMS] = {0}, next = 0;
    bool is_empty = false;

    for (int d = 0; d < template->ndims; d++, subscripts += 4) {
        const hpffi_axis axis = hpffi_axis_of(template, d);
        if (axis.node_axis < 0)
            is_empty |= hpffi_range_count(hpffi_range_on(where, subscripts, axis.bounds)) == 0;
        for (int c = 0; axis.node_axis >= 0 && c < axis.parts; c++) {
            if (is_among_owners(where, &axis, c, subscripts)) {
                coordinates[next++] = c;
                count[axis.node_axis]++;
            }
        }
    }
    count[0] = is_empty ? 0 : count[0];
    const hpffi_node_set *set = hpffi_nodes_at(nodes, count, coordinates);
    free(coordinates);
    return (hpff_key)set;
}
