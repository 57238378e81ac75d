/* The two ends of a row share cache lines with the rows around it. Where both go to one peer, as
 * on a periodic axis of one or two ranks, one pass over the rows moves both. */
#ifndef HPFI_PLAN_FUSE_FACES_H
#define HPFI_PLAN_FUSE_FACES_H

#include "plan/plan.h"

/* One piece for two of an entry, or NULL if they are not such a pair. Both ranks of the pieces
 * come to the same answer. */
hpf_status hpfi_pair_pieces(const hpfi_entry *entry, const hpfi_piece *a, const hpfi_piece *b,
                            hpfi_arena *arena, const hpfi_piece **pair);

#endif
