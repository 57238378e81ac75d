/* What the uses of an ordered loop say about which iterations must follow which, and so about how
 * its iterations may be cut into blocks. The same on all ranks. */
#ifndef HPFI_LOOP_ORDERED_DEPENDENCES_H
#define HPFI_LOOP_ORDERED_DEPENDENCES_H

#include "loop/declaration.h"

/* The runs of a loop's two kernels. */
typedef enum { HPFI_FORWARD, HPFI_BACK } hpfi_direction;

/* Offsets of one term at which an iteration finds new values. */
typedef struct {
    int use;
    size_t term;
    hpfi_cells offsets; /* in the loop's dimensions, each of one sign or zero */
} hpfi_flow;

/* The sets have a bit for each dimension of the loop.
 *
 * A dependence is carried by the slowest ordered dimension in which its offset is not zero. It is
 * oblique if it also crosses a free dimension, or points against the order of a faster one, as
 * (1, -1) does. Blocks then are right only if they are one index thick in the carrying dimension,
 * or do not cut the other, or are skewed: cut further back in it at each step along the first. */
typedef struct {
    unsigned crossed; /* some dependence has an offset in it */
    unsigned opposed; /* it is the other dimension of an oblique dependence */
    unsigned thin;    /* blocks have one index in it */
    unsigned uncut;   /* neither blocks nor threads may cut it */
    bool unknown;     /* it stores through `*`, so may have dependences of any kind */
    /* For an uncut dimension that only the outermost ordered one opposes: by how much a cut through
     * it must step back. Otherwise 0. */
    hpf_index skew[HPF_MAX_DIMS];
    int outermost;
    hpfi_vector flows[2]; /* hpfi_flow, for each hpfi_direction */
} hpfi_dependences;

/* Refuse what no pipeline can serve. Free the result even if this fails. */
hpf_status hpfi_dependences_find(const hpfi_declaration *declaration,
                                 hpfi_dependences *dependences);
void hpfi_dependences_free(hpfi_dependences *dependences);

/* Whether a use reads an array that its ordered loop stores to, at constant offsets. */
bool hpfi_use_has_flows(const hpfi_declaration *declaration, int use);

/* The cells of a flow's array that belong to a box of iterations. */
hpfi_cells hpfi_flow_cells(const hpfi_declaration *declaration, const hpfi_flow *flow,
                           const hpfi_cells *iterations);

/* Append the cells that a rank reads through such a use before the loop has stored to them. */
hpf_status hpfi_use_old_cells(const hpfi_declaration *declaration, int use, int rank,
                              hpfi_vector *region);

#endif
