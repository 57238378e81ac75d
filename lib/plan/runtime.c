#include "plan/runtime.h"

#include "base/fatal.h"
#include "comm/collective.h"
#include "comm/profile/record.h"
#include "plan/plan.h"

#include <string.h>

enum { SCHEDULE_CACHE_BYTES = 64 << 20, CACHED_PLANS = 256 };

/* A plan's buffers can be as large as its arrays, and a loop over shifts or sections makes a new
 * plan each time. So the cached plans together get this much, or this many times their arrays. */
enum { PLAN_CACHE_BYTES = 64 << 20, PLAN_BYTES_PER_ARRAY_BYTE = 4 };

hpf_status hpfi_runtime_open(MPI_Comm comm, hpf_status local, hpfi_runtime *runtime)
{
    HPFI_PASS(hpfi_group_open(comm, local, &runtime->group));
    hpfi_schedule_cache_init(&runtime->schedules, runtime->group.rank, SCHEDULE_CACHE_BYTES);
    hpfi_list_init(&runtime->cached_plans);
    hpfi_list_init(&runtime->buffers);
    hpfi_list_init(&runtime->spares);
    runtime->cached_count = runtime->plans_in_flight = 0;
    return HPF_SUCCESS;
}

static void keep_at_most(hpfi_runtime *runtime, int count)
{
    for (hpfi_link *link = runtime->cached_plans.previous;
         runtime->cached_count > count && link != &runtime->cached_plans;) {
        hpf_plan *oldest = HPFI_MEMBER(link, hpf_plan, link);
        link = link->previous;
        const bool newest = link == &runtime->cached_plans;
        if (oldest->state != HPFI_PLAN_IN_FLIGHT && (!newest || count == 0))
            hpfi_plan_destroy(&oldest);
    }
}

static void destroy_arrays(hpfi_link *list)
{
    while (!hpfi_list_is_empty(list))
        hpfi_array_destroy(&(hpf_array *){HPFI_MEMBER(list->next, hpf_array, link)});
}

void hpfi_runtime_close(hpfi_runtime *runtime)
{
    keep_at_most(runtime, 0);
    destroy_arrays(&runtime->buffers);
    destroy_arrays(&runtime->spares);
    hpfi_schedule_cache_clear(&runtime->schedules);
    hpfi_group_close(&runtime->group);
}

static hpf_status follow_recipe(hpf_plan *plan, const hpfi_key *key, hpfi_plan_recipe *recipe,
                                const void *argument)
{
    HPFI_PASS(recipe(plan, argument));
    HPFI_PASS(HPFI_ALLOC(plan->key, key->count));
    memcpy(plan->key, key->words, key->count * sizeof *plan->key);
    plan->key_words = key->count;
    plan->runtime->cached_count++;
    return HPF_SUCCESS;
}

/* Of the arrays that have this as their newest cached plan, so that each array counts once. */
static size_t array_bytes(const hpf_plan *plan)
{
    size_t bytes = 0;

    for (size_t u = 0; u < plan->usages.count; u++) {
        const hpf_array *array = ((hpfi_usage **)plan->usages.items)[u]->array;
        const hpfi_link *link = array->usages.next;
        while (!HPFI_MEMBER(link, hpfi_usage, link)->plan->key)
            link = link->next;
        if (HPFI_MEMBER(link, hpfi_usage, link)->plan == plan)
            bytes += hpfi_array_footprint(array).end - hpfi_array_footprint(array).begin;
    }
    return bytes;
}

/* How many of the latest plans this rank has room for: at least one. */
static int plans_with_room(const hpfi_runtime *runtime)
{
    const hpfi_link *plans = &runtime->cached_plans;
    size_t arrays = 0, used = 0;
    int count = 0;

    for (const hpfi_link *link = plans->next; link != plans; link = link->next)
        arrays += array_bytes(HPFI_MEMBER(link, hpf_plan, link));
    for (const hpfi_link *link = plans->next; link != plans; link = link->next, count++) {
        used += hpfi_plan_bytes(HPFI_MEMBER(link, hpf_plan, link));
        if (count > 0 && used > PLAN_CACHE_BYTES && used > PLAN_BYTES_PER_ARRAY_BYTE * arrays)
            break;
    }
    return count < CACHED_PLANS ? count : CACHED_PLANS;
}

static hpf_status build(hpfi_runtime *runtime, const hpfi_key *key, hpfi_plan_recipe *recipe,
                        const void *argument, hpf_plan **plan)
{
    HPFI_SPEND(&runtime->group, HPFI_TIME_BUILDING);
    hpf_status status = hpfi_plan_create(runtime, plan);

    if (status != HPF_SUCCESS)
        return hpfi_agree(&runtime->group, status); /* the others are in their commit */
    status = hpfi_plan_commit(*plan, follow_recipe(*plan, key, recipe, argument));
    if (status != HPF_SUCCESS) {
        hpfi_plan_destroy(plan);
        return status;
    }
    hpfi_list_push_front(&runtime->cached_plans, &(*plan)->link);
    int64_t kept = plans_with_room(runtime);
    HPFI_PASS(hpfi_allreduce_min(&runtime->group, &kept));
    keep_at_most(runtime, (int)kept);
    return HPF_SUCCESS;
}

bool hpfi_plan_is_cached(hpfi_runtime *runtime, const hpfi_key *key)
{
    const hpfi_link *plans = &runtime->cached_plans;

    for (const hpfi_link *link = plans->next; link != plans; link = link->next) {
        const hpf_plan *plan = HPFI_MEMBER(link, hpf_plan, link);
        if (hpfi_key_equals(key, plan->key, plan->key_words))
            return true;
    }
    return key->incomplete;
}

hpf_status hpfi_plan_cached(hpfi_runtime *runtime, const hpfi_key *key, hpfi_plan_recipe *recipe,
                            const void *argument, hpf_plan **plan)
{
    hpfi_link *plans = &runtime->cached_plans;

    *plan = NULL;
    /* The other ranks may hit, and then ask no one. */
    if (key->incomplete)
        return hpfi_fatal_if_no_memory(HPF_ERR_NOMEM);
    if (runtime->group.settings.check)
        HPFI_PASS(hpfi_agree_if_checking(&runtime->group, HPF_SUCCESS, hpfi_key_hash(key)));
    for (hpfi_link *link = plans->next; link != plans; link = link->next) {
        hpf_plan *candidate = HPFI_MEMBER(link, hpf_plan, link);
        if (hpfi_key_equals(key, candidate->key, candidate->key_words)) {
            hpfi_list_remove(link);
            hpfi_list_push_front(plans, link);
            runtime->group.stats.cache_hits++;
            *plan = candidate;
            return HPF_SUCCESS;
        }
    }
    hpfi_count(&runtime->group, HPFI_COUNT_CACHE_MISSES, 1);
    return build(runtime, key, recipe, argument, plan);
}

hpf_status hpfi_plan_run_cached(hpfi_runtime *runtime, hpfi_key *key, hpfi_plan_recipe *recipe,
                                const void *argument)
{
    hpf_plan *plan = NULL;
    const hpf_status status = hpfi_plan_cached(runtime, key, recipe, argument, &plan);

    hpfi_key_free(key);
    return status == HPF_SUCCESS ? hpfi_plan_run(plan) : status;
}
