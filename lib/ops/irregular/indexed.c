/* An inspection communicates, so it is kept where all ranks keep the same things: in the cached
 * plans that use it. Their keys go from the general to the particular, so that the beginning of
 * one says whether its plan is out of date, or has a schedule that would serve. */
#include "ops/irregular/indexed.h"

#include "comm/collective.h"
#include "ops/irregular/inspector.h"
#include "plan/plan.h"

#include <string.h>

typedef struct {
    hpf_array *dst;
    const hpf_array *src;
    hpf_op op;
    hpfi_indexing indexing;
    hpfi_key key;
    /* The words of the key that name the index arrays; also their values; also the access. */
    size_t arrays_end, values_end, access_end;
    hpfi_schedule *schedule;
} indexed_call;

/* The index arrays and then the mask; any may be NULL. */
enum { SUBSCRIPTS = HPF_MAX_DIMS + 1 };

static const hpf_array *subscript(const hpf_indices *indices, int s)
{
    return s < HPF_MAX_DIMS ? indices->index[s] : indices->mask;
}

static void make_key(indexed_call *call)
{
    const hpf_indices *indices = call->indexing.indices;
    hpfi_key *key = &call->key;

    hpfi_key_init(key);
    hpfi_key_add_text(key, "indexed");
    for (int s = 0; s < SUBSCRIPTS; s++)
        hpfi_key_add(key, subscript(indices, s) ? subscript(indices, s)->serial : 0);
    call->arrays_end = key->count;
    for (int s = 0; s < SUBSCRIPTS; s++)
        hpfi_key_add(key, subscript(indices, s) ? subscript(indices, s)->writes : 0);
    call->values_end = key->count;
    hpfi_key_add_bytes(key, indices->constant, sizeof indices->constant);
    hpfi_key_add_bytes(key, indices->reserved, sizeof indices->reserved);
    hpfi_key_add(key, call->indexing.scatters);
    call->access_end = key->count;
    hpfi_key_add(key, call->dst->serial);
    hpfi_key_add(key, call->src->serial);
    hpfi_key_add(key, call->op);
}

static bool starts_alike(const hpfi_lru_entry *entry, const hpfi_key *key, size_t words)
{
    return entry->key_words == key->count &&
           memcmp(entry->key, key->words, words * sizeof *key->words) == 0;
}

/* Drop the plans whose indices have changed, and look for a schedule among the rest. */
static hpfi_schedule *recall(hpfi_runtime *runtime, const indexed_call *call)
{
    for (size_t i = runtime->cache.count; i-- > 0;) {
        hpfi_lru_entry *entry = runtime->cache.entry[i];
        if (!starts_alike(entry, &call->key, call->arrays_end))
            continue;
        const hpfi_entry *transfer = hpfi_cached_of(entry)->plan->entries.items;
        if (!starts_alike(entry, &call->key, call->values_end))
            hpfi_lru_drop(entry);
        else if (starts_alike(entry, &call->key, call->access_end) &&
                 hpfi_map_equal(transfer->schedule->side[HPFI_TO].map, call->dst->map) &&
                 hpfi_map_equal(transfer->schedule->side[HPFI_FROM].map, call->src->map))
            return hpfi_schedule_retain(transfer->schedule);
    }
    return NULL;
}

static hpf_status recipe(hpf_plan *plan, const void *argument)
{
    const indexed_call *call = argument;

    HPFI_PASS(hpfi_plan_add(plan, call->schedule, call->dst, call->src, call->op));
    for (int s = 0; s < SUBSCRIPTS; s++)
        if (subscript(call->indexing.indices, s))
            HPFI_PASS(hpfi_plan_depend_on(plan, subscript(call->indexing.indices, s)));
    return HPF_SUCCESS;
}

static hpf_status run(hpf_array *dst, const hpf_array *src, const hpf_indices *indices, hpf_op op,
                      bool scatters)
{
    const hpf_array *list = scatters ? src : dst, *indexed = scatters ? dst : src;
    hpfi_runtime *runtime = hpfi_runtime_of(dst);
    indexed_call call = {.dst = dst,
                         .src = src,
                         .op = op,
                         .indexing = {list->map, indexed->map, list->label, indexed->label, indices,
                                      scatters, NULL}};
    const hpf_array *subscripts[SUBSCRIPTS];

    for (int s = 0; s < SUBSCRIPTS; s++)
        subscripts[s] = subscript(indices, s);
    HPFI_PASS(hpfi_arrays_verify(SUBSCRIPTS, subscripts));
    make_key(&call);
    HPFI_PASS(hpfi_agree_if_checking(&runtime->group, HPF_SUCCESS, hpfi_key_hash(&call.key)));
    if (!hpfi_plan_is_cached(runtime, &call.key) && !(call.schedule = recall(runtime, &call)))
        HPFI_PASS(hpfi_inspect(runtime, hpfi_indexing_check(&call.indexing), &call.indexing,
                               &call.schedule));
    const hpf_status status = hpfi_plan_run_cached(runtime, &call.key, recipe, &call);
    hpfi_schedule_release(&call.schedule);
    return status;
}

hpf_status hpfi_gather(hpf_array *dst, const hpf_array *src, const hpf_indices *indices)
{
    return run(dst, src, indices, HPF_COPY, false);
}

hpf_status hpfi_scatter(hpf_array *dst, const hpf_array *src, const hpf_indices *indices, hpf_op op)
{
    return run(dst, src, indices, op, true);
}
