/* Gather and scatter in one call.
 *
 * An inspection communicates, so it is kept where all ranks keep the same things: in the cached
 * plans that use it. Their keys go from the general to the particular, so that the beginning of
 * one says whether its plan is out of date, or has a schedule that would serve. */
#include "ops/irregular/gather_scatter.h"

#include "comm/collective.h"
#include "ops/irregular/direct.h"
#include "ops/irregular/inspector.h"
#include "ops/iterator.h"
#include "ops/scratch.h"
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

/* How often the present values of some index arrays have been used without an inspection. */
typedef struct {
    uint64_t version;
    int uses;
} index_history;

/* An inspection costs about as much as this many direct accesses. */
enum { DIRECT_USES = 4 };

static hpf_status start_history(hpfi_runtime *runtime, const hpfi_key *key,
                                const hpf_indices *indices, uint64_t version)
{
    index_history *history = NULL;
    hpfi_cached *entry = NULL;
    hpf_status status = hpfi_cache_add(runtime, key, hpfi_lru_hash(key), &entry);

    if (status == HPF_SUCCESS && (status = HPFI_ALLOC(history, 1)) == HPF_SUCCESS) {
        *history = (index_history){version, DIRECT_USES};
        entry->other = history;
        entry->destroy_other = free;
    }
    for (int s = 0; s < SUBSCRIPTS && status == HPF_SUCCESS; s++)
        if (subscript(indices, s))
            status = hpfi_cache_depend_on(entry, (hpf_array *)subscript(indices, s));
    HPFI_TRY(hpfi_agree(&runtime->group, status));
    HPFI_TRY(hpfi_cache_charge(entry, sizeof *history));
    entry->in_use = false;
done:
    if (status != HPF_SUCCESS && entry)
        hpfi_lru_drop(&entry->lru);
    return status;
}

/* Indices that are new to the library are inspected at once, as most never change. Once they have
 * changed, each version must first prove by a few uses that it will last. */
static hpf_status worth_inspecting(hpfi_runtime *runtime, const indexed_call *call, bool *worth)
{
    const hpf_indices *indices = call->indexing.indices;
    const uint64_t version =
        hpfi_hash_bytes(0, call->key.words, call->values_end * sizeof(int64_t));
    hpfi_key key;

    hpfi_key_init(&key);
    hpfi_key_add_text(&key, "index history");
    for (int s = 0; s < SUBSCRIPTS; s++)
        hpfi_key_add(&key, subscript(indices, s) ? subscript(indices, s)->serial : 0);
    const hpfi_cached *entry =
        hpfi_cached_of(hpfi_lru_find(&runtime->cache, &key, hpfi_lru_hash(&key), NULL, NULL));
    *worth = true;
    if (!entry)
        return start_history(runtime, &key, indices, version);
    index_history *history = entry->other;
    if (history->version != version)
        *history = (index_history){version, 0};
    *worth = history->uses == DIRECT_USES;
    history->uses += !*worth;
    return HPF_SUCCESS;
}

/* Leaves the call without a schedule if it is `done` already. */
static hpf_status inspect_or_access(hpfi_runtime *runtime, indexed_call *call, bool *done)
{
    bool inspects = true;

    HPFI_PASS(worth_inspecting(runtime, call, &inspects));
    if (!inspects)
        HPFI_PASS(hpfi_access_directly(call->dst, call->src, &call->indexing, call->op, done));
    if (*done)
        return HPF_SUCCESS;
    return hpfi_inspect(runtime, hpfi_indexing_check(&call->indexing), &call->indexing,
                        &call->schedule);
}

/* The list, the index arrays and the mask are whole arrays on one map. */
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
    bool done = false;

    for (int s = 0; s < SUBSCRIPTS; s++)
        subscripts[s] = subscript(indices, s);
    HPFI_PASS(hpfi_arrays_verify(SUBSCRIPTS, subscripts));
    make_key(&call);
    HPFI_PASS(hpfi_agree_if_checking(&runtime->group, HPF_SUCCESS, hpfi_key_hash(&call.key)));
    if (!hpfi_plan_is_cached(runtime, &call.key) && !(call.schedule = recall(runtime, &call)))
        HPFI_PASS(inspect_or_access(runtime, &call, &done));
    if (done)
        return HPF_SUCCESS;
    const hpf_status status = hpfi_plan_run_cached(runtime, &call.key, recipe, &call);
    hpfi_schedule_release(&call.schedule);
    return status;
}

/* ---- Sections and other maps: their elements are first copied to work arrays. */

static hpf_status take_subscripts(const hpf_indices *indices, const hpfi_operand *list,
                                  hpfi_operand operand[SUBSCRIPTS])
{
    for (int s = 0; s < SUBSCRIPTS; s++) {
        const bool is_mask = s == HPF_MAX_DIMS;
        const hpf_array *array = is_mask ? indices->mask : indices->index[s];
        HPFI_PASS(hpfi_operand_make(
            array, is_mask ? indices->mask_section : indices->index_section[s], &operand[s]));
        if (is_mask)
            HPFI_PASS(hpfi_operand_check_mask(&operand[s], list, "mask"));
        else if (array)
            HPFI_PASS(
                hpfi_operand_check_beside(&operand[s], list, array->element.type, "index array"));
    }
    return HPF_SUCCESS;
}

/* Make it all of an array on the map of the list's section. */
static hpf_status make_whole(hpfi_scratch *scratch, hpfi_operand *operand, const hpfi_operand *list)
{
    const hpfi_operand given = *operand;

    if (!given.array || (hpfi_operand_is_whole(list) && hpfi_operands_colocated(&given, list)))
        return HPF_SUCCESS;
    HPFI_PASS(hpfi_scratch_array(scratch, hpfi_scratch_map_like(scratch, list),
                                 given.array->element, HPF_FIRST_FASTEST, operand));
    return hpfi_operand_assign(operand, &given);
}

static void copy_truths(const hpfi_iterator_row *row, void *argument)
{
    (void)argument;
    for (hpf_index i = 0; i < row->loop.count; i++)
        *hpfi_iterator_row_at(row, HPFI_TARGET, i) =
            (char)(*hpfi_iterator_row_at(row, HPFI_SOURCE, i) != 0);
}

static hpf_status as_ones_and_zeros(hpfi_scratch *scratch, hpfi_operand *list)
{
    hpfi_operand truths = *list;
    hpfi_iterator iterator;

    HPFI_PASS(hpfi_scratch_place(scratch, &truths, NULL, HPFI_BOOLEAN, HPFI_READ, &truths));
    HPFI_PASS(hpfi_scratch_array(scratch, hpfi_operand_map(&truths, -1, 0),
                                 (hpfi_element){HPF_INT8, 1}, HPF_FIRST_FASTEST, list));
    hpfi_iterator_make((const hpfi_operand *[]){&truths, NULL, NULL, list}, &iterator);
    hpfi_iterator_walk(&iterator, 0, 1, copy_truths, NULL);
    hpfi_array_written(list->array);
    return HPF_SUCCESS;
}

static hpf_status run_staged(hpfi_scratch *scratch, hpf_array *dst, const hpf_array *src,
                             const hpf_indices *indices, hpf_op op, bool scatters)
{
    hpf_indices whole = {0};
    hpfi_operand given, list, operand[SUBSCRIPTS];
    hpf_status status = hpfi_operand_make(scatters ? src : dst, indices->section, &given);

    if (status == HPF_SUCCESS)
        status = take_subscripts(indices, &given, operand);
    HPFI_PASS(hpfi_agree(scratch->group, status));
    if (given.elements == 0)
        return HPF_SUCCESS;
    list = given;
    HPFI_PASS(make_whole(scratch, &list, &given));
    for (int s = 0; s < SUBSCRIPTS; s++) {
        HPFI_PASS(make_whole(scratch, &operand[s], &list));
        if (s < HPF_MAX_DIMS)
            whole.index[s] = operand[s].array;
    }
    whole.mask = operand[HPF_MAX_DIMS].array;
    memcpy(whole.constant, indices->constant, sizeof whole.constant);
    memcpy(whole.reserved, indices->reserved, sizeof whole.reserved);
    if (!scatters) {
        HPFI_PASS(run(list.array, src, &whole, HPF_COPY, false));
        return hpfi_scratch_store(&given, &list);
    }
    if (op == HPF_SUM && hpfi_type_is_logical(src->element.type) &&
        hpfi_type_is_numeric(dst->element.type))
        HPFI_PASS(as_ones_and_zeros(scratch, &list));
    return run(dst, list.array, &whole, op, true);
}

hpf_status hpfi_access(hpf_array *dst, const hpf_array *src, const hpf_indices *indices, hpf_op op,
                       bool scatters)
{
    const hpfi_map *list = (scatters ? src : dst)->map;
    bool as_given = !hpfi_indices_have_sections(indices) &&
                    !(op == HPF_SUM && hpfi_type_is_logical(src->element.type)) &&
                    (!indices->mask || hpfi_map_equal(indices->mask->map, list));
    hpfi_scratch scratch;

    for (int d = 0; d < HPF_MAX_DIMS; d++)
        as_given &= !indices->index[d] || hpfi_map_equal(indices->index[d]->map, list);
    if (as_given)
        return run(dst, src, indices, op, scatters);
    hpfi_scratch_open(&scratch, dst->group);
    return hpfi_scratch_close(&scratch, run_staged(&scratch, dst, src, indices, op, scatters));
}
