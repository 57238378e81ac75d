/* The reflects of one array become one, at the place of the first. */
#include "plan/exchange.h"
#include "schedule/halo.h"

static bool is_reflect(const hpfi_entry *entry)
{
    return entry->schedule->requests > 0 && entry->op == HPF_COPY &&
           entry->array[HPFI_TO] == entry->array[HPFI_FROM];
}

/* The first of an array's reflects, or NULL if any other store to its shadow makes order matter. */
static const hpfi_entry *first_reflect(const hpf_plan *plan, const hpf_array *array)
{
    const hpfi_entry *entries = plan->entries.items, *first = NULL;

    for (size_t e = plan->entries.count; e-- > 0;) {
        if (entries[e].array[HPFI_TO] != array || !entries[e].schedule->side[HPFI_TO].in_shadow)
            continue;
        if (!is_reflect(&entries[e]))
            return NULL;
        first = &entries[e];
    }
    return first;
}

static hpf_status merge_reflects(const hpf_plan *plan, const hpfi_entry *first,
                                 hpfi_schedule **merged)
{
    const hpfi_entry *end = (const hpfi_entry *)plan->entries.items + plan->entries.count;
    const hpf_array *array = first->array[HPFI_TO];
    hpfi_vector requests = {0};
    hpf_status status = HPF_SUCCESS;

    for (const hpfi_entry *entry = first; entry < end; entry++)
        if (entry->array[HPFI_TO] == array && is_reflect(entry))
            HPFI_TRY(hpfi_vector_append(&requests, entry->schedule->request,
                                        (size_t)entry->schedule->requests,
                                        sizeof(hpfi_reflect_request)));
    if (requests.count == (size_t)first->schedule->requests)
        *merged = hpfi_schedule_retain(first->schedule);
    else
        status = hpfi_schedule_halo(&plan->runtime->schedules, array->map, (int)requests.count,
                                    requests.items, merged);
done:
    hpfi_vector_free(&requests);
    return status;
}

hpf_status hpfi_exchange_coalesce(hpfi_exchange *exchange, const hpf_plan *plan)
{
    const hpfi_entry *entries = plan->entries.items;

    HPFI_PASS(HPFI_ARENA_ALLOC(&exchange->arena, exchange->entry, plan->entries.count));
    for (size_t e = 0; e < plan->entries.count; e++) {
        const hpfi_entry *first =
            is_reflect(&entries[e]) ? first_reflect(plan, entries[e].array[HPFI_TO]) : NULL;
        hpfi_entry entry = entries[e];
        if (!first)
            hpfi_schedule_retain(entry.schedule);
        else if (first == &entries[e])
            HPFI_PASS(merge_reflects(plan, first, &entry.schedule));
        else
            continue;
        exchange->entry[exchange->entries++] = entry;
    }
    return HPF_SUCCESS;
}
