/* What one file of this folder does for one other. */
#ifndef HPFI_SEQUENCE_INTERNAL_H
#define HPFI_SEQUENCE_INTERNAL_H

#include "loop/loop.h"
#include "sequence/chain.h"
#include "sequence/interior.h"

/* obstacles.c */

/* Why a prepared loop cannot be part of any chain, or NULL. The same on all ranks. */
const char *hpfi_why_not_chained(const hpfi_loop *loop);

/* pass_length.c */

enum { HPFI_MOST_STEPS_BY_RULE = 16 };

/* The steps, up to `most`, that a pass should span, or 0 if the loops are as fast in turn. If the
 * program has given a `tile`, it is at least 1. Collective. */
hpf_status hpfi_steps_that_pay(const hpfi_chain *chain, int most, const hpf_index tile[],
                               int *steps);

/* wedge.c */

/* Add the cells that the wedge of a chain's loop reads in any of these steps. Local. */
hpf_status hpfi_wedge_request_halos(const hpfi_chain *chain, int steps, int loop,
                                    hpfi_halo_requests *requests);

/* Finish loop instance n, whose interior has run. Collective. */
hpf_status hpfi_wedge_run(const hpfi_chain *chain, int n, const hpfi_interior *interior,
                          hpfi_halo_requests *requests, const hpfi_kernel_caller *caller);

#endif
