/* Distributions in which the ranks own boxes that form a grid. */
#ifndef HPFS_BASE_LAYOUT_H
#define HPFS_BASE_LAYOUT_H

#include "solve/base/block.h"
#include "solve/base/call.h"

typedef struct {
    /* The same on all ranks. */
    int ndims;
    hpf_bounds bounds[HPF_MAX_DIMS];
    int parts[HPF_MAX_DIMS];
    /* This rank's. Its box may be empty even if it is in the grid. */
    bool in_grid;
    int place[HPF_MAX_DIMS];
    hpf_bounds mine[HPF_MAX_DIMS];
} hpfs_layout;

static inline hpf_index hpfs_extent(hpf_bounds bounds)
{
    return bounds.hi - bounds.lo + 1;
}

/* The layout of the ranks that own something of a map, and the thinnest part along each dimension.
 * False, with only the bounds set, if parts are replicated or are not boxes. */
bool hpfs_layout_of(const hpf_map *map, hpfs_layout *layout, hpf_index thinnest[]);

/* All on each rank, to be divided by the next two calls. */
void hpfs_layout_reset(hpfs_layout *layout);

/* Cut each part of a dimension into `parts`, of which this rank takes number `place`. The new parts
 * are those of BLOCK, or of BALANCED. */
void hpfs_layout_divide(hpfs_layout *layout, int dim, int parts, int place, bool balanced);

/* Divide the dimensions in the set of bits `among`: just one if that leaves no rank idle, and then
 * the last in `order` that will do. Returns the last one divided; with none, -1, and all but place
 * 0 leave the grid. */
int hpfs_layout_spread(hpfs_layout *layout, unsigned among, const int order[], int parts,
                       int place);

/* Collective. */
hpf_status hpfs_layout_map(hpf_context *context, const hpfs_layout *layout, hpf_map **map);

/* An equal map of any kind, which outlasts the given one. Collective. */
hpf_status hpfs_map_copy(const hpf_map *given, hpf_map **map);

#endif
