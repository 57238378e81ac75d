#include "loop/reduction.h"

#include "base/arith.h"
#include "base/memory.h"
#include "base/threads.h"
#include "comm/collective.h"
#include "kernel/binned.h"
#include "kernel/combine.h"

#include <inttypes.h>
#include <string.h>

enum { MOST_ELEMENTS = 1 << 24 };

static hpf_status check(const hpf_scalars *reduction, hpfi_element *element)
{
    HPFI_PASS(HPFI_CHECK_RESERVED(reduction, "a reduction"));
    if (reduction->operation)
        return HPFI_FAIL(HPF_ERR_ARG, "a loop's reduction cannot have an operation of its own");
    if (reduction->op == HPF_COPY)
        return HPFI_FAIL(HPF_ERR_ARG, "a reduction needs an operation other than HPF_COPY");
    HPFI_PASS(hpfi_element_make(reduction->type, 0, element));
    HPFI_PASS(hpfi_op_check(reduction->op, reduction->type));
    if (reduction->count < 0 || reduction->count > MOST_ELEMENTS)
        return HPFI_FAIL(reduction->count < 0 ? HPF_ERR_ARG : HPF_ERR_LIMIT,
                         "a reduction has 0 to %d elements, not %" PRId64, MOST_ELEMENTS,
                         reduction->count);
    return HPF_SUCCESS;
}

static bool is_idempotent(hpf_op op)
{
    return op != HPF_SUM && op != HPF_PRODUCT && op != HPF_BIT_XOR && op != HPF_LOGICAL_XOR;
}

hpf_status hpfi_totals_init(hpfi_totals *totals, const hpf_scalars declared[], bool reproducible)
{
    *totals = (hpfi_totals){.repeatable = true};
    for (int r = 0; r < HPF_MAX_REDUCTIONS && declared[r].data; r++) {
        const hpf_scalars kept = {.count = hpfi_max(declared[r].count, 1),
                                  .type = declared[r].type,
                                  .op = declared[r].op};
        hpfi_element element;
        HPFI_PASS(check(&declared[r], &element));
        totals->declared[r] = kept;
        totals->size[r] = element.size;
        totals->bins[r] = reproducible && kept.op == HPF_SUM ? hpfi_binned_parts(kept.type) : 0;
        const size_t size =
            totals->bins[r] ? (size_t)totals->bins[r] * sizeof(hpfi_binned) : element.size;
        totals->offset[r] = (size_t)hpfi_round_up((hpf_index)totals->bytes, (hpf_index)size);
        totals->bytes = totals->offset[r] + (size_t)kept.count * size;
        totals->repeatable &= is_idempotent(kept.op);
        totals->by_terms |= totals->bins[r] > 0;
        totals->count++;
    }
    return hpfi_totals_start(totals);
}

void hpfi_totals_free(hpfi_totals *totals)
{
    free(totals->of_thread);
    free(totals->values);
    totals->of_thread = NULL;
    totals->values = NULL;
    totals->threads = 0;
}

static hpf_status make_room(hpfi_totals *totals, int threads)
{
    const size_t spacing = (size_t)hpfi_round_up((hpf_index)totals->bytes, HPFI_CACHE_LINE);

    hpfi_totals_free(totals);
    HPFI_PASS(HPFI_ALLOC(totals->of_thread, threads));
    if (!(totals->values = hpfi_buffer_alloc((size_t)(threads + 2) * spacing)))
        return HPF_ERR_NOMEM;
    memset(totals->values, 0, spacing);
    for (int r = 0; r < totals->count; r++)
        for (size_t i = 0; !totals->bins[r] && i < (size_t)totals->declared[r].count; i++)
            hpfi_identity(totals->declared[r].op, totals->declared[r].type,
                          totals->values + totals->offset[r] + i * totals->size[r]);
    for (int t = 0; t < threads; t++)
        totals->of_thread[t] =
            (struct hpf_partials){totals, totals->values + (size_t)(t + 1) * spacing};
    totals->spare = totals->values + (size_t)(threads + 1) * spacing;
    totals->threads = threads;
    return HPF_SUCCESS;
}

hpf_status hpfi_totals_start(hpfi_totals *totals)
{
    const int threads = hpfi_threads();

    if (threads > totals->threads)
        HPFI_PASS(make_room(totals, threads));
    for (int t = 0; totals->count > 0 && t < totals->threads; t++)
        memcpy(totals->of_thread[t].values, totals->values, totals->bytes);
    return HPF_SUCCESS;
}

static hpfi_binned *bins_of(const hpfi_totals *totals, char *values, int r, hpf_index element)
{
    return (hpfi_binned *)(void *)(values + totals->offset[r]) + element * totals->bins[r];
}

void hpfi_partial_add(struct hpf_partials *partials, int reduction, const void *values,
                      hpf_index count)
{
    const hpfi_totals *totals = partials->totals;
    const hpf_scalars *declared = &totals->declared[reduction];
    const ptrdiff_t size = (ptrdiff_t)totals->size[reduction];
    char *mine = partials->values + totals->offset[reduction];

    if (declared->count == 1 && totals->bins[reduction])
        hpfi_binned_add(declared->type, bins_of(totals, partials->values, reduction, 0), values,
                        count);
    else if (declared->count == 1)
        hpfi_fold(declared->op, declared->type, mine, values, size, count);
    else if (totals->bins[reduction])
        for (hpf_index i = 0; i < count * declared->count; i++)
            hpfi_binned_add(declared->type,
                            bins_of(totals, partials->values, reduction, i % declared->count),
                            (const char *)values + i * size, 1);
    else
        for (hpf_index i = 0; i < count; i++)
            hpfi_combine(declared->op, declared->type, mine, size,
                         (const char *)values + i * declared->count * size, size, declared->count);
}

static void merge(void *earlier, const void *later, const void *argument)
{
    const hpfi_totals *totals = argument;
    struct hpf_partials into = {totals, earlier};

    for (int r = 0; r < totals->count; r++) {
        const void *values = (const char *)later + totals->offset[r];
        if (totals->bins[r])
            hpfi_binned_merge(bins_of(totals, earlier, r, 0), values,
                              totals->declared[r].count * totals->bins[r]);
        else
            hpfi_partial_add(&into, r, values, 1);
    }
}

hpf_status hpfi_totals_finish(hpfi_totals *totals, hpfi_group *group, bool counts,
                              const hpf_scalars results[])
{
    char *mine = totals->of_thread[0].values;

    if (totals->count == 0)
        return HPF_SUCCESS;
    for (int t = 1; t < totals->threads; t++)
        merge(mine, totals->of_thread[t].values, totals);
    if (!counts)
        memcpy(mine, totals->values, totals->bytes);
    /* Arrays have changed by now, so nothing may be allocated. */
    const hpfi_team everyone = hpfi_team_of_all(group);
    HPFI_PASS(
        totals->bytes <= HPFI_SMALL_REDUCTION
            ? hpfi_allreduce(group, mine, totals->bytes, merge, totals)
            : hpfi_team_allreduce(&everyone, mine, totals->spare, totals->bytes, merge, totals));
    for (int r = 0; r < totals->count; r++) {
        const hpf_scalars *declared = &totals->declared[r];
        if (!totals->bins[r])
            memcpy(results[r].data, mine + totals->offset[r],
                   (size_t)declared->count * totals->size[r]);
        for (hpf_index i = 0; totals->bins[r] && i < declared->count; i++)
            hpfi_binned_round(declared->type, bins_of(totals, mine, r, i),
                              (char *)results[r].data + (size_t)i * totals->size[r]);
    }
    return HPF_SUCCESS;
}
