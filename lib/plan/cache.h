/* The cache of what takes communication to make: the plans of one-call operations, and prepared
 * loops. It changes only in calls that all ranks make, so all hit or all miss. An entry goes with
 * the first of its arrays. */
#ifndef HPFI_PLAN_CACHE_H
#define HPFI_PLAN_CACHE_H

#include "plan/runtime.h"

typedef struct hpfi_cached {
    hpfi_lru_entry lru; /* drop the entry through this */
    hpfi_runtime *runtime;
    /* Set by its maker. */
    hpf_plan *plan;
    void *other; /* instead of a plan */
    void (*destroy_other)(void *other);
    bool in_use; /* a call that is under way needs it, and may miss the cache itself */

    hpfi_vector watches;
} hpfi_cached;

static inline hpfi_cached *hpfi_cached_of(const hpfi_lru_entry *entry)
{
    return entry ? HPFI_MEMBER(entry, hpfi_cached, lru) : NULL;
}

/* An empty entry, which is in use. Local; if any rank fails before the entry is charged, all must
 * drop it. */
hpf_status hpfi_cache_add(hpfi_runtime *runtime, const hpfi_key *key, uint64_t hash,
                          hpfi_cached **entry);
hpf_status hpfi_cache_depend_on(hpfi_cached *entry, hpf_array *array);
/* Say how much memory an entry takes on this rank, and drop others to make room. Collective. */
hpf_status hpfi_cache_charge(hpfi_cached *entry, size_t bytes);

/* What a committed plan counts for: its buffers, its schedules and its bookkeeping. */
size_t hpfi_plan_cost(const hpf_plan *plan);

/* Add transfers to a fresh plan. It may fail on some ranks only, and must not communicate but to
 * inspect. */
typedef hpf_status hpfi_plan_recipe(hpf_plan *plan, const void *argument);

/* Collective. The committed plan for a key that holds all it depends on, with arrays named by
 * their serial numbers. The cache owns it, and may drop it at the next miss. */
hpf_status hpfi_plan_cached(hpfi_runtime *runtime, const hpfi_key *key, hpfi_plan_recipe *recipe,
                            const void *argument, hpf_plan **plan);
/* The same, then run it and free the key. */
hpf_status hpfi_plan_run_cached(hpfi_runtime *runtime, hpfi_key *key, hpfi_plan_recipe *recipe,
                                const void *argument);
/* Whether those would find a plan. All ranks call it; none waits. */
bool hpfi_plan_is_cached(hpfi_runtime *runtime, const hpfi_key *key);

#endif
