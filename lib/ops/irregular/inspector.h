/* The inspector: from index arrays to a schedule of points. */
#ifndef HPFI_OPS_IRREGULAR_INSPECTOR_H
#define HPFI_OPS_IRREGULAR_INSPECTOR_H

#include "ops/irregular/subscripts.h"
#include "plan/runtime.h"

/* Collective. `local` is the caller's status so far, which includes hpfi_indexing_check(). */
hpf_status hpfi_inspect(hpfi_runtime *runtime, hpf_status local, const hpfi_indexing *indexing,
                        hpfi_schedule **schedule);

/* Collective. A move as a gather, for the schedule cache of a runtime. */
hpf_status hpfi_inspect_move(hpfi_schedule_cache *cache, const hpfi_map *to, const hpfi_map *from,
                             const hpfi_move *move, hpfi_schedule **schedule);

#endif
