/* What one file of this folder does for one other. */
#ifndef HPFI_LOOP_INTERNAL_H
#define HPFI_LOOP_INTERNAL_H

#include "array/region.h"
#include "loop/declaration.h"

/* conformance.c */

/* On this rank: the array stores every cell that the use touches, and of the elements that the
 * loop stores to, those owned here are stored to here. */
hpf_status hpfi_use_check_conformance(const hpfi_declaration *declaration, int use);

/* gather_schedule.c */

/* Add the pieces between this rank and the owners or readers of the cells. `wanted` holds the
 * disjoint boxes of `reader`, in global indices that wrap round the bounds, and `corner` is the
 * index that goes to the target's local index 0. Call it for every reader. */
hpf_status hpfi_schedule_add_wanted(hpfi_schedule *schedule, int reader, const hpfi_vector *wanted,
                                    const hpfi_cells *corner);

/* shared_views.c */

/* Refuse a use that touches an element which another iteration stores to under another name. All
 * ranks get the same answer. */
hpf_status hpfi_use_check_shared_views(const hpfi_declaration *declaration, int use);

#endif
