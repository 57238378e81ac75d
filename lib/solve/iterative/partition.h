/* How a level is cut into boxes for the ranks. All but the making of maps is local. */
#ifndef HPFS_ITERATIVE_PARTITION_H
#define HPFS_ITERATIVE_PARTITION_H

#include "solve/base/call.h"

/* A slab of points, and the coordinate in the finest grid of ranks that has it. */
typedef struct {
    hpf_index first;
    int coordinate;
} hpfs_slab;

typedef struct {
    hpf_index extent[HPF_GRID_DIMS];
    int parts[HPF_GRID_DIMS];
    hpfs_slab *slab[HPF_GRID_DIMS]; /* none is empty */
    int finest_parts[HPF_GRID_DIMS];
    int *finest_ranks;
    /* Room for the lists that a map is made from. */
    hpf_index *sizes;
    int *ranks;
} hpfs_partition;

/* The dimension of a level that dimension `dim` of the caller's arrays lies along. */
static inline int hpfs_level_dim(int ndims, int dim)
{
    return ndims == 2 && dim == 1 ? 2 : dim;
}

/* That of a map in which every rank's indices are consecutive. Free it even after a failure. */
hpf_status hpfs_partition_of_map(const hpf_map *map, hpfs_partition *partition);
void hpfs_partition_free(hpfs_partition *partition);

static inline int hpfs_partition_ranks(const hpfs_partition *partition)
{
    return partition->parts[0] * partition->parts[1] * partition->parts[2];
}

/* Join neighbouring slabs until a rank has `least` points on average. */
void hpfs_partition_gather(hpfs_partition *partition, hpf_index least);

/* Move the cuts of a dimension down, so that none parts two children of one parent. */
void hpfs_partition_align(hpfs_partition *partition, int dim, const hpf_index last_child[],
                          const hpf_index parent[]);

/* After that: give each rank the parents of its points. */
void hpfs_partition_coarsen(hpfs_partition *partition, int dim, const hpf_index parent[]);

/* The map of the points or, unless `across` is -1, of the faces across that dimension. Collective.
 */
hpf_status hpfs_partition_map(const hpfs_partition *partition, hpf_context *context, int across,
                              hpf_map **map);

#endif
