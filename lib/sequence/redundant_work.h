/* The redundant work of a pass: which of its neighbours' iterations a rank repeats, so that it can
 * run a chain for several steps after one exchange. */
#ifndef HPFI_SEQUENCE_REDUNDANT_WORK_H
#define HPFI_SEQUENCE_REDUNDANT_WORK_H

#include "sequence/chain.h"

/* A fill that runs inside the tiles, before the loop that reads its cells at these offsets. */
typedef struct {
    hpfi_fill fill;
    const hpfi_cells *reach;
} hpfi_tile_fill;

/* One loop of one step. */
typedef struct {
    hpfi_cells box;    /* the iterations, solid; may be empty */
    hpfi_vector fills; /* hpfi_tile_fill */
} hpfi_loop_instance;

typedef struct {
    int legs, arrays;
    hpfi_loop_instance *leg;
    /* For each of the chain's arrays. */
    hpfi_vector *required; /* shadow cells that must be fresh at the start */
    hpfi_cells *touched;   /* the hull of all cells that are used */
} hpfi_redundant_work;

/* Work it out for any rank, as if shadows had no end. Free it even if this fails. */
hpf_status hpfi_redundant_work_init(hpfi_redundant_work *rim, const hpfi_chain *chain, int steps,
                                    int rank);
void hpfi_redundant_work_free(hpfi_redundant_work *rim);

/* What keeps this rank from running a pass. */
typedef struct {
    hpf_width wanted[HPF_MAX_DIMS]; /* the widest shadow that any array needs */
    /* One more than the position of an array, or 0 if there is none: one whose shadow is too
     * shallow, and one whose repeated iterations read cells beyond a bound with no rule. */
    hpf_index shallow, unruled;
} hpfi_shortfall;

hpf_status hpfi_redundant_work_shortfall(const hpfi_chain *chain, int steps,
                                         hpfi_shortfall *shortfall);

#endif
