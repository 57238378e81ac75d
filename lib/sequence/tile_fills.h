/* Boundary cells inside tiles: each tile fills those that a loop is about to read. */
#ifndef HPFI_SEQUENCE_TILE_FILLS_H
#define HPFI_SEQUENCE_TILE_FILLS_H

#include "sequence/chain.h"

typedef struct {
    hpfi_fill fill;
    const hpfi_declared_use *use; /* that reads the cells */
    bool changes;                 /* if not, only the first step of a pass fills them */
} hpfi_tile_fill;

/* Append the fills for some iterations of a chain's loop, in the order in which they must run. */
hpf_status hpfi_tile_fills_find(const hpfi_chain *chain, int loop, const hpfi_cells *iterations,
                                hpfi_vector *fills);

/* Run those for the iterations within `tile`, on the calling thread. */
void hpfi_tile_fills_run(const hpfi_vector *fills, const hpfi_cells *tile, bool first_step,
                         hpf_index step, int thread);

#endif
