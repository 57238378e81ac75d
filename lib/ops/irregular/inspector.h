/* The inspector: from index arrays to a schedule of points. */
#ifndef HPFI_OPS_IRREGULAR_INSPECTOR_H
#define HPFI_OPS_IRREGULAR_INSPECTOR_H

#include "ops/irregular/subscripts.h"
#include "plan/runtime.h"
#include "schedule/movement.h"

/* Collective. `local` is the caller's status so far, which includes hpfi_indexing_check(). */
hpf_status hpfi_inspect(hpfi_runtime *runtime, hpf_status local, const hpfi_indexing *indexing,
                        hpfi_schedule **schedule);

/* Whether taking the ranks in turn, and each one's elements in turn, gives element order. */
bool hpfi_ranks_follow_element_order(const hpfi_map *map);

/* Whether the ranks must ask one another for a movement's schedule, as a table is distributed. */
static inline bool hpfi_needs_inspection(const hpfi_ends *ends, const hpfi_movement *movement)
{
    return (hpfi_map_directory(ends->map[HPFI_TO]) || hpfi_map_directory(ends->map[HPFI_FROM])) &&
           !hpfi_movement_shifts(movement);
}

/* Collective. Inspect such a movement as a gather. */
hpf_status hpfi_inspect_movement(hpfi_runtime *runtime, const hpfi_ends *ends,
                                 const hpfi_movement *movement, hpfi_schedule **schedule);

#endif
