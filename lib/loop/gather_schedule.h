/* The schedule that brings any boxes of an array's cells from their owners. */
#ifndef HPFI_LOOP_GATHER_SCHEDULE_H
#define HPFI_LOOP_GATHER_SCHEDULE_H

#include "array/region.h"

/* Add the pieces between this rank and the owners or readers of the cells. `wanted` holds the
 * disjoint boxes of `reader`, in global indices that wrap round the bounds, and `corner` is the
 * index that goes to the target's local index 0. Call it for every reader. */
hpf_status hpfi_schedule_add_wanted(hpfi_schedule *schedule, int reader, const hpfi_vector *wanted,
                                    const hpfi_cells *corner);

#endif
