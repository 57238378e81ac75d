/* A pass: one exchange, and then a chain for some steps, tile by tile. */
#ifndef HPFI_SEQUENCE_PASS_H
#define HPFI_SEQUENCE_PASS_H

#include "sequence/tiles.h"

typedef struct {
    const hpfi_chain *chain;
    int steps;
    hpfi_redundant_work rim;
    hpfi_lag *lag;
    hpfi_tiles tiles;
    hpfi_halo_requests needs;
    hpfi_kernel_caller *sweep;      /* for each leg */
    struct hpfi_progress *progress; /* for each thread */
    int threads;
} hpfi_pass;

/* No rank has a shortfall for these steps. `tile` is as in the options. Collective. */
hpf_status hpfi_pass_create(const hpfi_chain *chain, int steps, const hpf_index tile[],
                            hpfi_pass **pass);
/* Cut it as a tuner chooses. Local; accepts a NULL pass. */
void hpfi_pass_retile(hpfi_pass *pass, const hpf_index tile[], const hpfi_choice *choice);
/* Accepts NULL, leaves NULL. */
void hpfi_pass_destroy(hpfi_pass **pass);

/* Run the steps from `first_step` on. Only a pass of one step can `reduce`, and only if repeated
 * iterations do not harm its reductions. Collective. */
hpf_status hpfi_pass_run(hpfi_pass *pass, hpf_index first_step, bool reduce);

#endif
