/* Where a pass is cut into tiles on this rank. Thin tiles advance along the slowest dimension that
 * can be cut, the stream; the cuts in the other dimensions make columns. */
#ifndef HPFI_SEQUENCE_TILES_H
#define HPFI_SEQUENCE_TILES_H

#include "sequence/interior.h"
#include "sequence/skew.h"
#include "sequence/tile_fills.h"
#include "tune/choice.h"

/* `count` cuts: at `first`, and then every `spacing`. The outer tiles have no outer end. */
typedef struct {
    hpf_index first, spacing, count;
} hpfi_cuts;

typedef struct {
    int stream;
    hpfi_cuts cuts[HPF_MAX_DIMS];
    hpf_index columns;
    hpf_index lead; /* tiles by which a column stays behind the one before, if both are at work */
} hpfi_tiles;

/* The value of HPFI_KNOB_CACHE or HPFI_KNOB_CELLS in a choice, which is NULL for the rules' own. */
hpf_index hpfi_tile_aim(const hpfi_chain *chain, const hpfi_choice *choice, int knob);

typedef struct {
    hpf_index extent[HPF_MAX_DIMS];
    double bytes_in_use;    /* while a column advances */
    double reads_of_a_cell; /* from memory, on average: neighbouring columns overlap */
} hpfi_tile_size;

/* For tiles that cover `all`. `wished` has the caller's extents, with 0 for our choice. */
hpfi_tile_size hpfi_tile_size_for(const hpfi_chain *chain, int steps, const hpfi_cells *all,
                                  const hpfi_lag lags[], const hpf_index wished[],
                                  const hpfi_choice *choice);

/* The cuts for such tiles. */
hpfi_tiles hpfi_tiles_choose(const hpfi_chain *chain, int steps, const hpfi_interior interiors[],
                             const hpfi_lag lags[], const hpfi_vector fills[],
                             const hpf_index wished[], const hpfi_choice *choice);

/* The first loop's share of a tile, along one dimension. */
static inline hpf_bounds hpfi_tile_bounds(const hpfi_cuts *cuts, hpf_index tile)
{
    const hpf_index end = cuts->first + tile * cuts->spacing;

    return (hpf_bounds){tile > 0 ? end - cuts->spacing : -HPFI_FAR,
                        tile < cuts->count ? end - 1 : HPFI_FAR};
}

#endif
