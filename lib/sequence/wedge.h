/* The wedge of a pass: the iterations near other ranks. They run after the tiles, loop by loop,
 * with an ordinary halo update before each. */
#ifndef HPFI_SEQUENCE_WEDGE_H
#define HPFI_SEQUENCE_WEDGE_H

#include "sequence/interior.h"

/* Add the cells that the wedge of a chain's loop reads in any of these steps. Local. */
hpf_status hpfi_wedge_request_halos(const hpfi_chain *chain, int steps, int loop,
                                    hpfi_halo_requests *requests);

/* Finish loop instance n, whose interior has run. Collective. */
hpf_status hpfi_wedge_run(const hpfi_chain *chain, int n, const hpfi_interior *interior,
                          hpfi_halo_requests *requests, const hpfi_kernel_caller *caller);

#endif
