/* What the operations of one context share: its processes and its caches. */
#ifndef HPFI_PLAN_RUNTIME_H
#define HPFI_PLAN_RUNTIME_H

#include "array/spares.h"
#include "schedule/cache.h"

typedef struct hpfi_runtime {
    hpfi_group group;
    hpfi_schedule_cache schedules;
    hpfi_lru cache; /* of plans and loops: see plan/cache.h */
    size_t bytes_of_cached_arrays;
    int plans_in_flight;
    int64_t inspections; /* so far, which numbers them alike on all ranks */
    hpfi_lru buffers;    /* arrays that stand for ordinary memory */
    hpfi_spares spares;
} hpfi_runtime;

/* Collective. The runtime must not move afterwards. */
hpf_status hpfi_runtime_open(MPI_Comm comm, hpf_status local, hpfi_runtime *runtime);
void hpfi_runtime_close(hpfi_runtime *runtime);

static inline hpfi_runtime *hpfi_runtime_of(const hpf_array *array)
{
    return HPFI_MEMBER(array->group, hpfi_runtime, group);
}

#endif
