/* What the operations of one context share: its processes and its two caches. */
#ifndef HPFI_PLAN_RUNTIME_H
#define HPFI_PLAN_RUNTIME_H

#include "array/array.h"
#include "schedule/cache.h"

typedef struct hpfi_runtime {
    hpfi_group group;
    hpfi_schedule_cache schedules;
    /* Changed only in calls that all ranks make, so all hit or all miss. Most recent first. */
    hpfi_link cached_plans;
    int cached_count;
    int plans_in_flight;
    int64_t inspections; /* so far, which numbers them alike on all ranks */
    hpfi_link buffers;   /* arrays that stand for ordinary memory, most recent first */
    hpfi_link spares;    /* work arrays that no call is using, most recent first */
} hpfi_runtime;

/* Collective. The runtime must not move afterwards. */
hpf_status hpfi_runtime_open(MPI_Comm comm, hpf_status local, hpfi_runtime *runtime);
void hpfi_runtime_close(hpfi_runtime *runtime);

static inline hpfi_runtime *hpfi_runtime_of(const hpf_array *array)
{
    return HPFI_MEMBER(array->group, hpfi_runtime, group);
}

/* Add transfers to a fresh plan. It may fail on some ranks only, and must not communicate. */
typedef hpf_status hpfi_plan_recipe(hpf_plan *plan, const void *argument);

/* Collective. The committed plan for a key that holds all it depends on, with arrays named by
 * their serial numbers. The cache owns it, and may drop it at the next miss. */
hpf_status hpfi_plan_cached(hpfi_runtime *runtime, const hpfi_key *key, hpfi_plan_recipe *recipe,
                            const void *argument, hpf_plan **plan);
/* Whether that call would follow no recipe. Local, and the same on all ranks. */
bool hpfi_plan_is_cached(hpfi_runtime *runtime, const hpfi_key *key);
/* As hpfi_plan_cached(); then run the plan and free the key. */
hpf_status hpfi_plan_run_cached(hpfi_runtime *runtime, hpfi_key *key, hpfi_plan_recipe *recipe,
                                const void *argument);

/* Before an array is destroyed or remapped: drop its cached plans and disable the caller's. */
void hpfi_plans_forget(hpf_array *array);
/* Forget its plans and free it. All ranks call it; none waits. Accepts NULL, leaves NULL. */
void hpfi_array_destroy(hpf_array **array);

#endif
