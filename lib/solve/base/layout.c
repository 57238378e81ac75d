#include "solve/base/layout.h"

/* Count the ranks whose parts are in a line with `through`, and those of them before it. */
static void count_lines(const hpf_map *map, int ndims, const hpf_part *through, int parts[],
                        int before[])
{
    const int ranks = hpf_context_size(hpf_map_context(map));

    for (int d = 0; d < ndims; d++) {
        parts[d] = 1;
        before[d] = 0;
    }
    for (int rank = 0; rank < ranks; rank++) {
        hpf_part part;
        int differences = 0, along = 0;
        hpf_map_part(map, rank, &part);
        for (int d = 0; d < ndims; d++)
            if (part.first[d] != through->first[d]) {
                differences++;
                along = d;
            }
        if (part.elements > 0 && differences == 1) {
            parts[along]++;
            before[along] += part.first[along] < through->first[along];
        }
    }
}

bool hpfs_layout_of(const hpf_map *map, hpfs_layout *layout, hpf_index thinnest[])
{
    const hpf_context *context = hpf_map_context(map);
    const hpf_map_info info = hpf_map_inquire(map);
    bool regular = info.copies == 1;
    hpf_part mine, through = {0};

    *layout = (hpfs_layout){.ndims = info.ndims};
    for (int d = 0; d < info.ndims; d++) {
        layout->bounds[d] = info.bounds[d];
        thinnest[d] = hpfs_extent(info.bounds[d]);
        regular &= info.contiguous[d];
    }
    if (!regular)
        return false;
    for (int rank = 0; rank < hpf_context_size(context); rank++) {
        hpf_part part;
        hpf_map_part(map, rank, &part);
        for (int d = 0; part.elements > 0 && d < info.ndims; d++)
            thinnest[d] = hpfs_least(thinnest[d], part.count[d]);
        through = part.elements > 0 ? part : through;
    }
    hpf_map_part(map, hpf_context_rank(context), &mine);
    layout->in_grid = mine.elements > 0;
    through = layout->in_grid ? mine : through;
    count_lines(map, info.ndims, &through, layout->parts, layout->place);
    for (int d = 0; d < info.ndims; d++)
        layout->mine[d] = (hpf_bounds){through.first[d], through.first[d] + through.count[d] - 1};
    return true;
}

void hpfs_layout_reset(hpfs_layout *layout)
{
    layout->in_grid = true;
    for (int d = 0; d < layout->ndims; d++) {
        layout->parts[d] = 1;
        layout->place[d] = 0;
        layout->mine[d] = layout->bounds[d];
    }
}

static hpf_index part_start(hpf_index extent, int parts, int place, bool balanced)
{
    if (balanced)
        return place * (extent / parts) + hpfs_least(place, extent % parts);
    return hpfs_least(place * hpfs_divide_up(extent, parts), extent);
}

void hpfs_layout_divide(hpfs_layout *layout, int dim, int parts, int place, bool balanced)
{
    const hpf_index lo = layout->bounds[dim].lo, extent = hpfs_extent(layout->bounds[dim]);

    layout->in_grid &= place < parts;
    place = layout->place[dim] = layout->place[dim] * parts + place % parts;
    parts = layout->parts[dim] *= parts;
    layout->mine[dim] = (hpf_bounds){lo + part_start(extent, parts, place, balanced),
                                     lo + part_start(extent, parts, place + 1, balanced) - 1};
}

static hpf_index share(const hpfs_layout *layout, int dim)
{
    return hpfs_extent(layout->bounds[dim]) / layout->parts[dim];
}

int hpfs_layout_spread(hpfs_layout *layout, unsigned among, const int order[], int parts, int place)
{
    int chosen = -1;

    for (int i = 0; i < layout->ndims; i++)
        if (among >> order[i] & 1 && share(layout, order[i]) >= parts)
            chosen = order[i];
    if (chosen >= 0) {
        hpfs_layout_divide(layout, chosen, parts, place, false);
        return chosen;
    }
    for (int factor = 2; among && parts > 1; factor++)
        for (; parts % factor == 0; parts /= factor, place /= factor) {
            chosen = -1;
            for (int i = 0; i < layout->ndims; i++)
                if (among >> order[i] & 1 &&
                    (chosen < 0 || share(layout, order[i]) >= share(layout, chosen)))
                    chosen = order[i];
            hpfs_layout_divide(layout, chosen, factor, place % factor, false);
        }
    layout->in_grid &= place == 0;
    return chosen;
}

hpf_status hpfs_layout_map(hpf_context *context, const hpfs_layout *layout, hpf_map **map)
{
    hpf_bounds mine[HPF_MAX_DIMS];

    for (int d = 0; d < layout->ndims; d++)
        mine[d] = layout->in_grid ? layout->mine[d]
                                  : (hpf_bounds){layout->bounds[d].lo, layout->bounds[d].lo - 1};
    return hpf_map_from_local(context, layout->ndims, mine, map);
}

hpf_status hpfs_map_copy(const hpf_map *given, hpf_map **map)
{
    const hpf_map_info info = hpf_map_inquire(given);
    hpf_alignment identity = {0};

    for (int d = 0; d < info.ndims; d++)
        identity.with[d].dim = d;
    return hpf_map_align_struct(given, info.ndims, info.bounds, &identity, map);
}
