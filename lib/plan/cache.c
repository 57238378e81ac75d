/* The cache of plans and loops: its entries, its bound, and the plans of one-call operations. */
#include "plan/cache.h"

#include "base/fatal.h"
#include "comm/collective.h"
#include "comm/profile/record.h"
#include "plan/plan.h"

/* A plan's buffers can be as large as its arrays, and a loop over shifts or sections makes a new
 * plan each time. So the entries together get the most of these: a fixed amount, a multiple of
 * their arrays, and a multiple of the newest entry. */
enum { LEAST_BYTES = 64 << 20, TIMES_ARRAYS = 4, TIMES_NEWEST = 3 };
/* About what a plan has beside its buffers: its copy loops, and a page for each channel. */
enum { PLAN_BYTES = 8 << 10 };

typedef struct {
    hpfi_dependent dependent;
    hpfi_cached *entry;
    hpf_array *array;
} watch;

/* Views, and buffers that stand for the caller's memory, come in any number and do not count. */
static size_t bytes_of(const hpf_array *array)
{
    const hpfi_footprint footprint = hpfi_array_footprint(array);
    return array->parent || (array->wrapped && !array->context) ? 0
                                                                : footprint.end - footprint.begin;
}

static void destroy_entry(hpfi_lru_entry *lru)
{
    hpfi_cached *entry = hpfi_cached_of(lru);

    for (size_t w = 0; w < entry->watches.count; w++) {
        watch *gone = ((watch **)entry->watches.items)[w];
        hpfi_list_remove(&gone->dependent.link);
        if (--gone->array->cached.entries == 0)
            entry->runtime->bytes_of_cached_arrays -= gone->array->cached.bytes;
        free(gone);
    }
    hpfi_vector_free(&entry->watches);
    hpfi_plan_destroy(&entry->plan);
    if (entry->other)
        entry->destroy_other(entry->other);
    free(entry);
}

static bool is_busy(const hpfi_lru_entry *lru)
{
    const hpfi_cached *entry = hpfi_cached_of(lru);
    return entry->in_use || (entry->plan && entry->plan->state == HPFI_PLAN_IN_FLIGHT);
}

hpf_status hpfi_cache_add(hpfi_runtime *runtime, const hpfi_key *key, uint64_t hash,
                          hpfi_cached **entry)
{
    HPFI_PASS(HPFI_ALLOC(*entry, 1));
    **entry = (hpfi_cached){
        .lru = {.destroy = destroy_entry, .is_busy = is_busy}, .runtime = runtime, .in_use = true};
    return hpfi_lru_add(&runtime->cache, &(*entry)->lru, key, hash);
}

static void array_lost(hpfi_dependent *dependent, const hpf_array *array)
{
    (void)array;
    hpfi_lru_drop(&HPFI_MEMBER(dependent, watch, dependent)->entry->lru);
}

hpf_status hpfi_cache_depend_on(hpfi_cached *entry, hpf_array *array)
{
    watch *made = NULL;

    HPFI_PASS(HPFI_ALLOC(made, 1));
    if (hpfi_vector_append(&entry->watches, (const void *)&made, 1, sizeof(watch *)) !=
        HPF_SUCCESS) {
        free(made);
        return HPF_ERR_NOMEM;
    }
    *made = (watch){{.lost = array_lost}, entry, array};
    hpfi_dependent_start(&made->dependent, array);
    if (array->cached.entries++ == 0) {
        array->cached.bytes = bytes_of(array);
        entry->runtime->bytes_of_cached_arrays += array->cached.bytes;
    }
    return array->parent ? hpfi_cache_depend_on(entry, array->parent) : HPF_SUCCESS;
}

static void keep_larger(void *earlier, const void *later, const void *argument)
{
    (void)argument;
    for (int i = 0; i < 2; i++)
        ((int64_t *)earlier)[i] = hpfi_max(((int64_t *)earlier)[i], ((const int64_t *)later)[i]);
}

/* Every rank goes by the largest figures of any, so that all drop the same entries. */
hpf_status hpfi_cache_charge(hpfi_cached *entry, size_t bytes)
{
    hpfi_runtime *runtime = entry->runtime;
    int64_t most[] = {(int64_t)(sizeof *entry + entry->lru.key_words * sizeof(int64_t) + bytes),
                      (int64_t)runtime->bytes_of_cached_arrays};

    HPFI_PASS(hpfi_allreduce(&runtime->group, most, sizeof most, keep_larger, NULL));
    hpfi_lru_charge(&entry->lru, (size_t)most[0]);
    hpfi_lru_trim(&runtime->cache, (size_t)hpfi_max(LEAST_BYTES, hpfi_max(TIMES_NEWEST * most[0],
                                                                          TIMES_ARRAYS * most[1])));
    return HPF_SUCCESS;
}

size_t hpfi_plan_cost(const hpf_plan *plan)
{
    const hpfi_entry *transfer = plan->entries.items;
    size_t bytes = PLAN_BYTES + hpfi_plan_bytes(plan);

    for (size_t e = 0; e < plan->entries.count; e++)
        if (e == 0 || transfer[e].schedule != transfer[e - 1].schedule)
            bytes += hpfi_schedule_bytes(transfer[e].schedule);
    return bytes;
}

static hpf_status follow_recipe(hpfi_cached *entry, hpfi_plan_recipe *recipe, const void *argument)
{
    hpf_plan *plan = entry->plan;

    plan->seldom_overlaps = true;
    HPFI_PASS(recipe(plan, argument));
    for (size_t u = 0; u < plan->usages.count; u++)
        HPFI_PASS(hpfi_cache_depend_on(entry, ((hpfi_usage **)plan->usages.items)[u]->array));
    return HPF_SUCCESS;
}

static hpf_status build(hpfi_runtime *runtime, const hpfi_key *key, uint64_t hash,
                        hpfi_plan_recipe *recipe, const void *argument, hpf_plan **plan)
{
    HPFI_SPEND(&runtime->group, HPFI_TIME_BUILDING);
    hpfi_cached *entry = NULL;
    hpf_status status = hpfi_cache_add(runtime, key, hash, &entry);

    if (status == HPF_SUCCESS)
        status = hpfi_plan_create(runtime, &entry->plan);
    if (status != HPF_SUCCESS) {
        status = hpfi_agree(&runtime->group, status); /* the others are in their commit */
        goto done;
    }
    HPFI_TRY(hpfi_plan_commit(entry->plan, follow_recipe(entry, recipe, argument)));
    HPFI_TRY(hpfi_cache_charge(entry, hpfi_plan_cost(entry->plan)));
    entry->in_use = false;
    *plan = entry->plan;
done:
    if (status != HPF_SUCCESS && entry)
        hpfi_lru_drop(&entry->lru);
    return status;
}

bool hpfi_plan_is_cached(hpfi_runtime *runtime, const hpfi_key *key)
{
    return key->incomplete || hpfi_lru_find(&runtime->cache, key, hpfi_lru_hash(key), NULL, NULL);
}

hpf_status hpfi_plan_cached(hpfi_runtime *runtime, const hpfi_key *key, hpfi_plan_recipe *recipe,
                            const void *argument, hpf_plan **plan)
{
    *plan = NULL;
    /* The other ranks may hit, and then ask no one. */
    if (key->incomplete)
        return hpfi_fatal_if_no_memory(HPF_ERR_NOMEM);
    if (runtime->group.settings.check)
        HPFI_PASS(hpfi_agree_if_checking(&runtime->group, HPF_SUCCESS, hpfi_lru_hash(key)));
    const hpfi_lru_entry *found = hpfi_lru_find_again(&runtime->cache, key);
    if (!found)
        found = hpfi_lru_find(&runtime->cache, key, hpfi_lru_hash(key), NULL, NULL);
    if (found) {
        runtime->group.stats.cache_hits++;
        *plan = hpfi_cached_of(found)->plan;
        return HPF_SUCCESS;
    }
    hpfi_count(&runtime->group, HPFI_COUNT_CACHE_MISSES, 1);
    return build(runtime, key, hpfi_lru_hash(key), recipe, argument, plan);
}

hpf_status hpfi_plan_run_cached(hpfi_runtime *runtime, hpfi_key *key, hpfi_plan_recipe *recipe,
                                const void *argument)
{
    hpf_plan *plan = NULL;
    const hpf_status status = hpfi_plan_cached(runtime, key, recipe, argument, &plan);

    hpfi_key_free(key);
    return status == HPF_SUCCESS ? hpfi_plan_run(plan) : status;
}
