#include "solve/iterative/partition.h"

#include <stdlib.h>

static int by_first(const void *a, const void *b)
{
    const hpf_index x = ((const hpfs_slab *)a)->first, y = ((const hpfs_slab *)b)->first;
    return (x > y) - (x < y);
}

/* Of slabs that begin together, the last stays. */
static void drop_empty(hpfs_partition *partition, int dim)
{
    hpfs_slab *slab = partition->slab[dim];
    int kept = 0;

    for (int n = 0; n < partition->parts[dim]; n++) {
        kept -= kept > 0 && slab[kept - 1].first == slab[n].first;
        slab[kept++] = slab[n];
    }
    partition->parts[dim] = kept;
}

/* Where the rank's box begins; false if it has none, or only a copy. */
static bool corner_of(const hpf_map *map, const hpf_map_info *info, int rank, hpfs_slab corner[])
{
    hpf_part part = {0};

    hpf_map_part(map, rank, &part);
    for (int d = 0; d < HPF_GRID_DIMS; d++)
        corner[d] = (hpfs_slab){0};
    for (int d = 0; d < info->ndims; d++)
        corner[hpfs_level_dim(info->ndims, d)].first = part.first[d] - info->bounds[d].lo;
    return part.elements > 0 && part.copy == 0;
}

static int place_in_finest(const hpfs_partition *partition, const int at[])
{
    return at[0] + partition->finest_parts[0] * (at[1] + partition->finest_parts[1] * at[2]);
}

hpf_status hpfs_partition_of_map(const hpf_map *map, hpfs_partition *partition)
{
    const hpf_map_info info = hpf_map_inquire(map);
    const int size = hpf_context_size(hpf_map_context(map));
    hpfs_slab corner[HPF_GRID_DIMS];
    hpf_status status = HPF_SUCCESS;

    *partition = (hpfs_partition){.extent = {1, 1, 1}};
    for (int d = 0; d < HPF_GRID_DIMS; d++)
        partition->slab[d] = hpfs_allocate(size, sizeof(hpfs_slab), &status);
    partition->finest_ranks = hpfs_allocate(size, sizeof(int), &status);
    partition->ranks = hpfs_allocate(size, sizeof(int), &status);
    partition->sizes = hpfs_allocate((hpf_index)size + HPF_GRID_DIMS, sizeof(hpf_index), &status);
    HPFS_PASS(status);

    for (int d = 0; d < info.ndims; d++)
        partition->extent[hpfs_level_dim(info.ndims, d)] =
            info.bounds[d].hi - info.bounds[d].lo + 1;
    for (int rank = 0; rank < size; rank++)
        if (corner_of(map, &info, rank, corner))
            for (int d = 0; d < HPF_GRID_DIMS; d++)
                partition->slab[d][partition->parts[d]++] = corner[d];
    for (int d = 0; d < HPF_GRID_DIMS; d++) {
        qsort(partition->slab[d], (size_t)partition->parts[d], sizeof(hpfs_slab), by_first);
        drop_empty(partition, d);
        partition->finest_parts[d] = partition->parts[d];
        for (int n = 0; n < partition->parts[d]; n++)
            partition->slab[d][n].coordinate = n;
    }
    for (int rank = 0; rank < size; rank++) {
        int at[HPF_GRID_DIMS];
        if (!corner_of(map, &info, rank, corner))
            continue;
        for (int d = 0; d < HPF_GRID_DIMS; d++) {
            const hpfs_slab *found = bsearch(&corner[d], partition->slab[d],
                                             (size_t)partition->parts[d], sizeof *found, by_first);
            at[d] = found->coordinate;
        }
        partition->finest_ranks[place_in_finest(partition, at)] = rank;
    }
    return HPF_SUCCESS;
}

void hpfs_partition_free(hpfs_partition *partition)
{
    for (int d = 0; d < HPF_GRID_DIMS; d++)
        free(partition->slab[d]);
    free(partition->finest_ranks);
    free(partition->ranks);
    free(partition->sizes);
    *partition = (hpfs_partition){0};
}

void hpfs_partition_gather(hpfs_partition *partition, hpf_index least)
{
    const hpf_index *extent = partition->extent, points = extent[0] * extent[1] * extent[2];
    int *parts = partition->parts;

    while (hpfs_partition_ranks(partition) > 1 &&
           points / hpfs_partition_ranks(partition) < least) {
        int thinnest = -1;
        for (int d = 0; d < HPF_GRID_DIMS; d++)
            if (parts[d] > 1 &&
                (thinnest < 0 || extent[d] / parts[d] < extent[thinnest] / parts[thinnest]))
                thinnest = d;
        parts[thinnest] = (parts[thinnest] + 1) / 2;
        for (hpf_index n = 0; n < parts[thinnest]; n++)
            partition->slab[thinnest][n] = partition->slab[thinnest][2 * n];
    }
}

void hpfs_partition_align(hpfs_partition *partition, int dim, const hpf_index last_child[],
                          const hpf_index parent[])
{
    hpfs_slab *slab = partition->slab[dim];

    for (int n = 0; n < partition->parts[dim]; n++)
        slab[n].first = last_child[parent[slab[n].first] - 1] + 1;
    drop_empty(partition, dim);
}

void hpfs_partition_coarsen(hpfs_partition *partition, int dim, const hpf_index parent[])
{
    for (int n = 0; n < partition->parts[dim]; n++)
        partition->slab[dim][n].first = parent[partition->slab[dim][n].first];
    partition->extent[dim] = parent[partition->extent[dim] - 1] + 1;
}

hpf_status hpfs_partition_map(const hpfs_partition *partition, hpf_context *context, int across,
                              hpf_map **map)
{
    hpf_distribution how = {.ranks = partition->ranks,
                            .rank_count = hpfs_partition_ranks(partition)};
    hpf_bounds bounds[HPF_GRID_DIMS];
    hpf_index *sizes = partition->sizes;

    for (int d = 0; d < HPF_GRID_DIMS; d++) {
        const int parts = partition->parts[d];
        bounds[d] = (hpf_bounds){d == across ? -1 : 0, partition->extent[d] - 1};
        if (parts == 1)
            continue;
        how.dim[d] = (hpf_dim_format){.format = HPF_GEN_BLOCK, .parts = parts, .sizes = sizes};
        for (int n = 0; n < parts; n++)
            *sizes++ = (n + 1 < parts ? partition->slab[d][n + 1].first : partition->extent[d]) -
                       (n > 0 ? partition->slab[d][n].first : bounds[d].lo);
    }
    for (int n = 0; n < how.rank_count; n++) {
        int at[HPF_GRID_DIMS];
        for (int d = 0, rest = n; d < HPF_GRID_DIMS; rest /= partition->parts[d++])
            at[d] = partition->slab[d][rest % partition->parts[d]].coordinate;
        partition->ranks[n] = partition->finest_ranks[place_in_finest(partition, at)];
    }
    return hpf_map_create_struct(context, HPF_GRID_DIMS, bounds, &how, map);
}
