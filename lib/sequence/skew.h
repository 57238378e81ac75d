/* How far each loop of a pass trails the first, so that no tile depends on a later one. */
#ifndef HPFI_SEQUENCE_SKEW_H
#define HPFI_SEQUENCE_SKEW_H

#include "sequence/chain.h"

/* Where the first loop's tile is cut at c, that of a loop with this lag is cut at c - lag. */
typedef struct {
    hpf_index in[HPF_MAX_DIMS];
} hpfi_lag;

/* One lag for each loop of each step. They start at 0 and never fall. Free them. */
hpf_status hpfi_skew(const hpfi_chain *chain, int steps, hpfi_lag **lags);

/* The bytes that must stay in cache for each cell of a tile's cross-section, as tiles of this
 * thickness advance along a dimension. */
double hpfi_skew_window(const hpfi_chain *chain, int steps, const hpfi_lag lags[], int dim,
                        hpf_index thickness);

#endif
