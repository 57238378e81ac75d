/* The interior of a pass: the iterations that a rank can run ahead, before any exchange. It shrinks
 * from loop to loop, away from the other ranks. The iterations left over are the wedge. */
#ifndef HPFI_SEQUENCE_INTERIOR_H
#define HPFI_SEQUENCE_INTERIOR_H

#include "sequence/chain.h"

/* Of one loop instance. */
typedef struct {
    hpfi_cells share; /* all of the rank's iterations */
    hpfi_cells limit; /* where they may run ahead; it has no end on a side with no wedge */
    hpfi_cells box;   /* the share within the limit; may be empty */
} hpfi_interior;

/* One for each loop of each step, on any rank. Those of fewer steps are the first of these. Free
 * them even if this fails. Local. */
hpf_status hpfi_find_interiors(const hpfi_chain *chain, int steps, int rank,
                               hpfi_interior **interiors);

enum { HPFI_WEDGE_BOXES = 2 * HPF_MAX_DIMS };

/* The share less the interior, as disjoint boxes with rows as long as can be. Returns how many. */
int hpfi_wedge_boxes(const hpfi_chain *chain, const hpfi_interior *interior,
                     hpfi_cells boxes[HPFI_WEDGE_BOXES]);

#endif
