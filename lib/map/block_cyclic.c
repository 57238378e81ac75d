/* Describing a map as ScaLAPACK's block-cyclic distribution, where it is one. */
#include "map/block_cyclic.h"

#include "map/derive.h"
#include "map/equal.h"

static bool is_dealt_in(const hpfi_dim *dim, hpf_index block, int first)
{
    const hpfi_template_dim cyclic = {.format = HPF_CYCLIC,
                                      .lo = dim->lo,
                                      .extent = dim->extent,
                                      .parts = dim->parts,
                                      .block = block,
                                      .first = first};
    hpfi_dim dealt;
    bool mirrored = false;

    if (block == 0)
        return false;
    const bool equal = hpfi_dim_derive(&cyclic, hpfi_span_between(dim->lo, hpfi_dim_hi(dim)),
                                       dim->lo, &dealt, &mirrored) == HPF_SUCCESS &&
                       hpfi_dim_equal(dim, &dealt);
    hpfi_dim_free(&dealt);
    return equal;
}

/* The block size in the text of the distribution, or 0. */
static hpf_index written_block(const hpfi_map *map, int d)
{
    for (int t = 0; t < map->root->ndims; t++) {
        const hpfi_template_dim *dim = &map->root->dim[t];
        if (map->alignment.with[t].dim == d &&
            (dim->format == HPF_BLOCK || dim->format == HPF_CYCLIC))
            return dim->block;
    }
    return 0;
}

/* Several sizes may fit a dimension that lies in one part. Many routines want square blocks, and
 * matrices of like maps to have like blocks, so the written sizes come first. */
static bool find_dealing(const hpfi_map *map, int d, hpfi_dealing *dealing)
{
    const hpfi_dim *dim = &map->dim[d];
    const hpfi_span all = hpfi_span_between(dim->lo, hpfi_dim_hi(dim));
    const hpfi_run run = all.count > 0 ? hpfi_dim_run_at(dim, all, 0) : (hpfi_run){.count = 1};
    const hpf_index blocks[] = {written_block(map, d), written_block(map, 1 - d), run.count};

    for (size_t b = 0; b < sizeof blocks / sizeof *blocks; b++) {
        *dealing = (hpfi_dealing){dim->extent, blocks[b], dim->parts, run.part};
        if (is_dealt_in(dim, blocks[b], run.part))
            return true;
    }
    return false;
}

hpf_status hpfi_map_dealings(const hpfi_map *map, const char *owner, hpfi_dealing dealing[2])
{
    if (map->ndims > 2)
        return HPFI_FAIL(HPF_ERR_SHAPE, "%s has %d dimensions, and a matrix has at most 2", owner,
                         map->ndims);
    if (map->copies > 1)
        return HPFI_FAIL(HPF_ERR_SHAPE, "%s is replicated, which no descriptor can say", owner);
    for (int d = 0; d < map->ndims; d++)
        if (map->dim[d].directory || !find_dealing(map, d, &dealing[d]))
            return HPFI_FAIL(HPF_ERR_SHAPE,
                             "the %s dimension of %s is not block-cyclic; assign the array to one "
                             "that is",
                             hpfi_ordinal(d), owner);
    if (map->ndims == 1)
        dealing[1] = (hpfi_dealing){.extent = 1, .block = dealing[0].block, .parts = 1};
    return HPF_SUCCESS;
}

hpf_status hpfi_map_from_dealings(int ranks, const hpfi_dealing dealing[2], const int members[],
                                  hpfi_map **map)
{
    const hpf_bounds bounds[] = {{1, dealing[0].extent}, {1, dealing[1].extent}};
    hpf_distribution distribution = {.ranks = members,
                                     .rank_count = dealing[0].parts * dealing[1].parts};

    for (int d = 0; d < 2; d++)
        distribution.dim[d] = (hpf_dim_format){.format = HPF_CYCLIC,
                                               .parts = dealing[d].parts,
                                               .block = dealing[d].block,
                                               .first = dealing[d].first};
    return hpfi_map_create_struct(ranks, 2, bounds, &distribution, map);
}
