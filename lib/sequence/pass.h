/* A pass: a chain for some steps. The interior runs first, tile by tile, and then the wedge. */
#ifndef HPFI_SEQUENCE_PASS_H
#define HPFI_SEQUENCE_PASS_H

#include "sequence/tiles.h"

typedef struct {
    const hpfi_chain *chain;
    int steps, instances;
    /* For each loop instance. */
    hpfi_interior *interior;
    hpfi_lag *lag;
    hpfi_kernel_caller *caller;
    /* For each loop. */
    hpfi_vector *fills; /* hpfi_tile_fill */
    hpfi_halo_requests *wedge_halos;

    hpfi_tiles tiles;
    struct hpfi_progress *progress; /* for each thread */
    int threads;
} hpfi_pass;

/* `tile` is as in the options. Collective. */
hpf_status hpfi_pass_create(const hpfi_chain *chain, int steps, const hpf_index tile[],
                            hpfi_pass **pass);
/* Cut it as a tuner chooses. Local; accepts a NULL pass. */
void hpfi_pass_retile(hpfi_pass *pass, const hpf_index tile[], const hpfi_choice *choice);
/* Accepts NULL, leaves NULL. */
void hpfi_pass_destroy(hpfi_pass **pass);
/* The memory that it holds on this rank; 0 for NULL. */
size_t hpfi_pass_bytes(const hpfi_pass *pass);

/* Run the steps from `first_step` on. Only a pass of one step can `reduce`, and only if the order
 * of the iterations does not matter to its reductions. Collective. */
hpf_status hpfi_pass_run(hpfi_pass *pass, hpf_index first_step, bool reduce);

#endif
