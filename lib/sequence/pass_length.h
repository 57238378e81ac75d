/* Whether tiling a chain pays, and for how many steps. */
#ifndef HPFI_SEQUENCE_PASS_LENGTH_H
#define HPFI_SEQUENCE_PASS_LENGTH_H

#include "sequence/chain.h"

enum { HPFI_MOST_STEPS_BY_RULE = 16 };

/* The steps, up to `most`, that a pass should span, or 0 if the loops are as fast in turn. If the
 * program has given a `tile`, it is at least 1. Collective. */
hpf_status hpfi_steps_that_pay(const hpfi_chain *chain, int most, const hpf_index tile[],
                               int *steps);

#endif
