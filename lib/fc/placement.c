/* Placements, and the cache of their maps. All ranks make the same calls, so all hit or all miss.
 */
#include "fc/placement.h"

#include <stdlib.h>
#include <string.h>

enum { CACHED_MAPS = 1021, RETIRED_MAPS = 128 };

typedef struct {
    uint64_t hash;
    int ndims;
    hpf_bounds bounds[HPF_MAX_DIMS];
    hpf_map *map;
} cached_map;

static hpffi_placement *with_bounds(int ndims, const hpf_bounds bounds[])
{
    hpffi_placement *placement = hpffi_allocate(sizeof *placement);

    placement->references = 1;
    placement->ndims = ndims;
    memcpy(placement->bounds, bounds, (size_t)ndims * sizeof *bounds);
    return placement;
}

static uint64_t hash_of_bounds(const hpffi_placement *placement)
{
    uint64_t hash = 0;

    for (int d = 0; d < placement->ndims; d++)
        hash = hpffi_hash(hpffi_hash(hash, placement->bounds[d].lo), placement->bounds[d].hi);
    return hash;
}

hpffi_placement *hpffi_placement_create(int ndims, const hpf_bounds bounds[])
{
    hpffi_placement *placement = with_bounds(ndims, bounds);

    placement->distribution.dim[ndims - 1].format = HPF_BLOCK;
    placement->hash = hash_of_bounds(placement);
    return placement;
}

hpffi_placement *hpffi_placement_aligned(int ndims, const hpf_bounds bounds[],
                                         hpffi_placement *target, const hpf_alignment *alignment)
{
    hpffi_placement *placement = with_bounds(ndims, bounds);

    placement->target = hpffi_placement_retain(target);
    placement->alignment = *alignment;
    placement->hash = hash_of_bounds(placement);
    for (const hpf_subscript *with = alignment->with; with < alignment->with + target->ndims;
         with++)
        placement->hash = hpffi_hash(
            hpffi_hash(hpffi_hash(placement->hash, (int)with->kind * 8 + with->dim), with->stride),
            with->offset);
    return placement;
}

static void forget_distribution(hpffi_placement *placement)
{
    for (int d = 0; d < placement->ndims; d++) {
        free((void *)placement->distribution.dim[d].sizes);
        free((void *)placement->distribution.dim[d].owners);
    }
    placement->distribution = (hpf_distribution){0};
}

/* Owners count from 1 in HPF. A table of the wrong length leaves a format that is refused. */
static void take_table(hpf_dim_format *format, hpf_index extent, const hpf_index table[],
                       hpf_index length)
{
    if (format->format == HPF_GEN_BLOCK) {
        format->parts = (int)length;
        format->sizes = memcpy(hpffi_allocate((size_t)length * sizeof *table), table,
                               (size_t)length * sizeof *table);
    } else if (length >= extent) {
        int *owners = hpffi_allocate((size_t)length * sizeof *owners);
        for (hpf_index i = 0; i < length; i++)
            owners[i] = (int)table[i] - 1;
        format->owners = owners;
    }
}

void hpffi_placement_distribute(hpffi_placement *placement, const hpf_index formats[],
                                const hpf_index tables[], const hpf_index onto[])
{
    uint64_t hash = hash_of_bounds(placement);

    forget_distribution(placement);
    for (int d = 0, axis = 0; d < placement->ndims; d++, formats += 2) {
        hpf_dim_format *format = &placement->distribution.dim[d];
        *format = (hpf_dim_format){.format = (hpf_format)formats[0], .block = formats[1]};
        if (format->format != HPF_COLLAPSED && ++axis <= onto[0])
            format->parts = (int)onto[axis];
        if (format->format == HPF_GEN_BLOCK || format->format == HPF_INDIRECT) {
            take_table(format, hpffi_extent(placement->bounds[d]), tables + 1, tables[0]);
            for (const hpf_index *end = tables + 1 + tables[0]; tables < end; tables++)
                hash = hpffi_hash(hash, *tables);
        }
        hash = hpffi_hash(hpffi_hash(hpffi_hash(hash, formats[0]), formats[1]), format->parts);
    }
    placement->hash = hash;
}

void hpffi_placement_confine(hpffi_placement *placement)
{
    static const int root = 0;

    forget_distribution(placement);
    placement->distribution.ranks = &root;
    placement->distribution.rank_count = 1;
    placement->hash = ~hash_of_bounds(placement);
}

hpffi_placement *hpffi_placement_retain(hpffi_placement *placement)
{
    placement->references++;
    return placement;
}

void hpffi_placement_release(hpffi_placement *placement)
{
    if (!placement || --placement->references > 0)
        return;
    hpffi_placement_release(placement->target);
    forget_distribution(placement);
    free(placement);
}

static bool distributes(const hpffi_placement *placement, const hpf_distribution *distribution,
                        hpf_map **map)
{
    return hpf_map_create_struct(hpffi_context(), placement->ndims, placement->bounds, distribution,
                                 map) == HPF_SUCCESS;
}

/* Blocks in the dimensions that were to be distributed. */
static hpf_distribution plain_blocks(const hpffi_placement *placement)
{
    hpf_distribution blocks = {0};

    for (int d = 0; d < placement->ndims; d++)
        if (placement->distribution.dim[d].format != HPF_COLLAPSED)
            blocks.dim[d].format = HPF_BLOCK;
    if (!placement->target)
        return blocks;
    const hpf_map_info target = hpf_map_inquire(hpffi_placement_map(placement->target));
    for (int axis = 0; axis < target.grid_axes; axis++) {
        const int d = target.grid_dim[axis];
        if (d >= 0 && placement->alignment.with[d].kind == HPF_ALIGN_DIM)
            blocks.dim[placement->alignment.with[d].dim].format = HPF_BLOCK;
    }
    return blocks;
}

static hpf_map *make_map(const hpffi_placement *placement)
{
    hpf_distribution any_grid = placement->distribution;
    hpf_map *map = NULL;

    for (int d = 0; d < placement->ndims; d++)
        if (any_grid.dim[d].format != HPF_GEN_BLOCK)
            any_grid.dim[d].parts = 0;
    if (placement->target
            ? hpf_map_align_struct(hpffi_placement_map(placement->target), placement->ndims,
                                   placement->bounds, &placement->alignment, &map) == HPF_SUCCESS
            : distributes(placement, &placement->distribution, &map) ||
                  distributes(placement, &any_grid, &map))
        return map;
    const hpf_distribution blocks = plain_blocks(placement);
    if (!distributes(placement, &blocks, &map))
        hpffi_fail("%s", hpf_last_error());
    return map;
}

const hpf_map *hpffi_placement_map(const hpffi_placement *placement)
{
    static cached_map cache[CACHED_MAPS];
    static hpf_map *retired[RETIRED_MAPS];
    static size_t next_retired;
    const size_t bytes = (size_t)placement->ndims * sizeof *placement->bounds;
    uint64_t hash = 0;

    for (const hpffi_placement *link = placement; link; link = link->target)
        hash = hpffi_hash(hash, (int64_t)link->hash);
    /* Any map with the right bounds gives right results, so the hash may stand for the rest. */
    cached_map *entry = &cache[hash % CACHED_MAPS];
    if (entry->map && entry->hash == hash && entry->ndims == placement->ndims &&
        memcmp(entry->bounds, placement->bounds, bytes) == 0)
        return entry->map;

    hpf_map *map = make_map(placement);
    if (entry->map) {
        hpf_map **oldest = &retired[next_retired++ % RETIRED_MAPS];
        hpf_map_destroy(oldest);
        *oldest = entry->map;
    }
    *entry = (cached_map){.hash = hash, .ndims = placement->ndims, .map = map};
    memcpy(entry->bounds, placement->bounds, bytes);
    return map;
}
