/** @file
 * Maps: who owns which index.
 *
 * A map has 1 to HPF_MAX_DIMS dimensions and never changes. Its bounds, and the product of its
 * extents, are at most 2^60 in magnitude (else HPF_ERR_LIMIT); an extent may be 0. Making a map
 * verifies that all ranks passed the same arguments (else HPF_ERR_MISMATCH). Texts and tables are
 * copied. Release each map with hpf_map_destroy().
 */
#ifndef HPFRT_MAP_H
#define HPFRT_MAP_H

#include "types.h"

/**
 * Cut an index space into parts for the ranks, as HPF's DISTRIBUTE text says, in any letter case.
 * Collective.
 *
 *     "(*, *, BLOCK)"                        the library chooses the grid with the least surface
 *     "(BLOCK(8), CYCLIC(4)) ONTO (2, *)"    a grid's first axis is the fastest
 *     "(GEN_BLOCK(3,0,5), BALANCED) ONTO (3, 2) RANKS (1:11:2)"
 *     "(INDIRECT(0,1,1,0), CYCLIC(2, FIRST=1))"
 *
 * The grid has one axis per format other than `*`, and uses every rank, or all of RANKS. If every
 * format is `*`, each of those ranks holds a copy.
 *
 * @retval HPF_ERR_ARG The text is malformed, and the message gives the column; or no grid fits it.
 */
HPF_API hpf_status hpf_map_create(hpf_context *context, int ndims, const hpf_bounds bounds[],
                                  const char *distribution, hpf_map **map);

/**
 * Put each index where an index of @p target is, as HPF's ALIGN text says. The target may itself
 * be aligned. Collective.
 *
 *     "(i, *, k) WITH (2*k+1, *, 5, i)"      collapsed; strided, replicated, constant, permuted
 *     "(:, :) WITH (20:2:-2, :)"             colons pair off with triplets, left to right
 *
 * A `*` after WITH replicates over the owners of that dimension's indices, and `*(2:8:2)` over
 * the owners of those alone.
 *
 * @retval HPF_ERR_ARG   The text is malformed, or an element lands outside the target.
 * @retval HPF_ERR_SHAPE A triplet and its dimension differ in length.
 */
HPF_API hpf_status hpf_map_align(const hpf_map *target, int ndims, const hpf_bounds bounds[],
                                 const char *alignment, hpf_map **map);

/**
 * Adopt a decomposition: each rank names the box it owns. Collective.
 *
 * The boxes must fill one large box and line up as a grid, in any order of ranks. Ranks with empty
 * boxes stay in the grid if those boxes complete it, with `lo` where the part would be; otherwise
 * they are left outside.
 *
 * @retval HPF_ERR_SHAPE The boxes overlap, leave a gap, or do not line up.
 */
HPF_API hpf_status hpf_map_from_local(hpf_context *context, int ndims, const hpf_bounds mine[],
                                      hpf_map **map);

/**
 * Make a one-dimensional INDIRECT map from a table that is itself distributed. Collective.
 *
 * No rank ever holds more than its share of the table and its own indices. Other maps may be
 * aligned with all of its indices, in order. It equals only maps made this way from equal owners.
 *
 * Irregular access, assignments, transposes and spreads work on such maps, and building their
 * schedules is then collective. Calls that need only a rank's own indices work too. Any other
 * fails with HPF_ERR_UNSUPPORTED before it stores anything; hpf_map_locate() finds the owners of
 * other ranks' indices.
 *
 * @param owners  Of integers, in one dimension and mapped in any way: the rank that is to own each
 *                index. The new map has its bounds.
 */
HPF_API hpf_status hpf_map_from_owners(const hpf_array *owners, hpf_map **map);

/** How one dimension is distributed. */
typedef enum {
    HPF_COLLAPSED, /**< `*`: not distributed. */
    HPF_BLOCK,     /**< Blocks of one size, so the last parts may be short or empty. */
    HPF_BALANCED,  /**< Blocks whose sizes differ by at most one, the longer first. */
    HPF_CYCLIC,    /**< Blocks dealt round the parts. */
    HPF_GEN_BLOCK, /**< Blocks of given sizes. */
    HPF_INDIRECT   /**< A given owner for each index. */
} hpf_format;

/** One dimension of an hpf_distribution. Members that its format does not use must be zero. */
typedef struct {
    hpf_format format;
    /** The extent of its grid axis, or 0 for the library's choice. HPF_GEN_BLOCK needs it. */
    int parts;
    /** With HPF_BLOCK and HPF_CYCLIC: the block size, or 0 for the format's own. */
    hpf_index block;
    /** With HPF_CYCLIC: the grid coordinate that gets the first block, as ScaLAPACK's RSRC. */
    int first;
    /** With HPF_GEN_BLOCK: `parts` sizes, which sum to the extent or more. */
    const hpf_index *sizes;
    /** With HPF_INDIRECT: a grid coordinate for each index, from the lower bound up. */
    const int *owners;
    int64_t reserved[2];
} hpf_dim_format;

/** What a distribution's text says, for computed tables and rank lists. */
typedef struct {
    hpf_dim_format dim[HPF_MAX_DIMS];
    /** The ranks of the grid, first axis fastest, each once. NULL and 0: all ranks. */
    const int *ranks;
    int rank_count;
    int64_t reserved[8];
} hpf_distribution;

/** As hpf_map_create(), from a struct. Collective. */
HPF_API hpf_status hpf_map_create_struct(hpf_context *context, int ndims, const hpf_bounds bounds[],
                                         const hpf_distribution *distribution, hpf_map **map);

/** What one dimension of an alignment's target receives. */
typedef enum {
    HPF_ALIGN_DIM,       /**< `stride * i + offset`, for index `i` of dimension `dim`. */
    HPF_ALIGN_CONSTANT,  /**< The index `offset`. */
    HPF_ALIGN_REPLICATED /**< `*`: every index. */
} hpf_subscript_kind;

/** One subscript after WITH. A stride of 0 means 1. */
typedef struct {
    hpf_subscript_kind kind;
    int dim;
    hpf_index stride, offset;
} hpf_subscript;

/** What an alignment's text says. Dimensions that no subscript names are collapsed. */
typedef struct {
    /** One per dimension of the target. */
    hpf_subscript with[HPF_MAX_DIMS];
    int64_t reserved[8];
} hpf_alignment;

/** As hpf_map_align(), from a struct. Collective. */
HPF_API hpf_status hpf_map_align_struct(const hpf_map *target, int ndims, const hpf_bounds bounds[],
                                        const hpf_alignment *alignment, hpf_map **map);

/** Release a map. Local. Arrays and schedules keep their own reference. */
HPF_API hpf_status hpf_map_destroy(hpf_map **map);

#endif
