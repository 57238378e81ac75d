/* A loop's reductions, on the reducers of ops/reduce. */
#include "loop/reduction.h"

#include "base/threads.h"
#include "comm/collective.h"
#include "comm/team.h"
#include "kernel/extreme.h"
#include "ops/reduce/nans.h"
#include "ops/reduce/search.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { MOST_ELEMENTS = 1 << 24 };

static hpf_status describe_location(const hpfi_declaration *loop, const hpf_scalars *declared,
                                    hpfi_total *total)
{
    if (!declared->locate || !declared->location)
        return HPFI_FAIL(HPF_ERR_ARG, "a reduction sets only one of locate and location");
    if ((declared->op != HPF_MAX && declared->op != HPF_MIN) || total->count != 1)
        return HPFI_FAIL(HPF_ERR_ARG, "only the HPF_MAX or HPF_MIN of one value has a location");
    for (int d = 0; d < loop->ndims; d++)
        if (loop->unbound[d])
            return HPFI_FAIL(HPF_ERR_ARG, "a location lies within the home's bounds, so its loop "
                                          "cannot be unbound; locate in a loop of its own");
    total->ndims = loop->ndims;
    hpfi_map_bounds(loop->home, total->bounds);
    return hpfi_reducer_make_locating(&total->reducer, declared->locate);
}

static hpf_status describe(const hpfi_declaration *loop, const hpf_scalars *declared,
                           bool reproducible, hpfi_total *total)
{
    HPFI_PASS(hpfi_total_of_scalars(declared, total));
    if (total->count > MOST_ELEMENTS)
        return HPFI_FAIL(HPF_ERR_LIMIT, "a reduction has 0 to %d elements, not %" PRId64,
                         MOST_ELEMENTS, total->count);
    if (declared->operation && loop->uses > 0 && hpfi_array_on_device(loop->array[0]))
        return HPFI_FAIL(HPF_ERR_UNSUPPORTED,
                         "%s is on a device, where a loop cannot have an operation of its own",
                         loop->array[0]->label);
    if (declared->locate || declared->location)
        return describe_location(loop, declared, total);
    if (reproducible)
        hpfi_reducer_make_reproducible(&total->reducer);
    return HPF_SUCCESS;
}

/* The caller's operation, whose `op` is HPF_COPY, is not known to be. */
static bool is_idempotent(hpf_op op)
{
    return op != HPF_COPY && op != HPF_SUM && op != HPF_PRODUCT && op != HPF_BIT_XOR &&
           op != HPF_LOGICAL_XOR;
}

hpf_status hpfi_totals_init(hpfi_totals *totals, const hpfi_declaration *declaration,
                            const hpf_scalars declared[], bool reproducible)
{
    int count = 0;

    *totals = (hpfi_totals){.declaration = declaration, .repeatable = true};
    while (count < HPF_MAX_REDUCTIONS && declared[count].data)
        count++;
    HPFI_PASS(HPFI_ALLOC(totals->total, count));
    for (hpfi_total *total = totals->total; totals->count < count; total++) {
        HPFI_PASS(describe(declaration, &declared[totals->count++], reproducible, total));
        HPFI_PASS(hpfi_total_place(total, &totals->bytes));
        totals->repeatable &= is_idempotent(total->reducer.op);
        totals->by_terms |=
            total->reducer.kind != HPFI_PLAIN && total->reducer.kind != HPFI_EXTREME;
    }
    HPFI_PASS(HPFI_ALLOC(totals->empty, totals->bytes));
    for (const hpfi_total *total = totals->total; total < totals->total + count; total++)
        hpfi_reducer_start(&total->reducer, totals->empty + total->at, total->count);
    hpfi_totals_aim(totals, declared);
    return hpfi_totals_start(totals);
}

static void free_states(hpfi_totals *totals)
{
    free(totals->of_thread);
    free(totals->values);
    totals->of_thread = NULL;
    totals->values = NULL;
    totals->threads = 0;
}

void hpfi_totals_free(hpfi_totals *totals)
{
    free_states(totals);
    free(totals->total);
    free(totals->empty);
    *totals = (hpfi_totals){0};
}

int64_t hpfi_totals_add_to_key(const hpf_scalars declared[], hpfi_key *key)
{
    int64_t reserved = 0;

    for (const hpf_scalars *one = declared; one < declared + HPF_MAX_REDUCTIONS && one->data;
         one++) {
        const hpf_operation *operation = one->operation;
        hpfi_key_add(key, -1 - ((int64_t)one->type << 16 ^ one->op));
        hpfi_key_add(key, one->count);
        hpfi_key_add(key, (int64_t)one->locate * 4 + 2 * !one->location + !operation);
        reserved |= one->reserved[0];
        if (!operation)
            continue;
        hpfi_key_add(key, (int64_t)operation->size);
        hpfi_key_add(key, operation->combine && operation->identity);
        for (size_t i = 0; i < sizeof operation->reserved / sizeof *operation->reserved; i++)
            reserved |= operation->reserved[i];
    }
    return reserved;
}

void hpfi_totals_aim(hpfi_totals *totals, const hpf_scalars declared[])
{
    for (int r = 0; r < totals->count; r++) {
        hpfi_total *total = &totals->total[r];
        total->result = declared[r].data;
        total->location = declared[r].location;
        if (!declared[r].operation)
            continue;
        total->reducer.operation = *declared[r].operation;
        hpfi_reducer_start(&total->reducer, totals->empty + total->at, total->count);
        total->reducer.operation.identity = totals->empty + total->at;
    }
}

static size_t spacing_of(const hpfi_totals *totals)
{
    return (size_t)hpfi_round_up((hpf_index)totals->bytes, HPFI_CACHE_LINE);
}

static hpf_status make_room(hpfi_totals *totals, int threads)
{
    free_states(totals);
    HPFI_PASS(HPFI_ALLOC(totals->of_thread, threads));
    if (!(totals->values = hpfi_buffer_alloc((size_t)(threads + 1) * spacing_of(totals))))
        return HPF_ERR_NOMEM;
    for (int t = 0; t < threads; t++)
        totals->of_thread[t] =
            (struct hpf_partials){totals, totals->values + (size_t)t * spacing_of(totals)};
    totals->threads = threads;
    return HPF_SUCCESS;
}

hpf_status hpfi_totals_start(hpfi_totals *totals)
{
    const int threads = hpfi_threads();

    if (threads > totals->threads)
        HPFI_PASS(make_room(totals, threads));
    for (int t = 0; totals->count > 0 && t < totals->threads; t++)
        memcpy(totals->of_thread[t].values, totals->empty, totals->bytes);
    return HPF_SUCCESS;
}

/* A kernel starts from an infinity, and hands that back if it had no term. So here an infinity of
 * that sign is no contribution, and must not hide another's NaN. */
static void add_extremes(const hpfi_reducer *reducer, void *state, const char *terms,
                         hpf_index count)
{
    alignas(double) char best[sizeof(double)];

    hpfi_reducer_start(reducer, best, 1);
    hpfi_reducer_add(reducer, best, terms, count);
    if (memcmp(best, reducer->value, reducer->size) != 0) {
        hpfi_reducer_merge(reducer, state, best, 1);
        return;
    }
    const hpf_index nan = hpfi_find_nan(reducer->element.type, terms, count, false);
    if (nan >= 0)
        hpfi_reducer_merge(reducer, state, terms + (size_t)nan * reducer->size, 1);
}

static void add_terms(const hpfi_reducer *reducer, void *state, const char *terms, hpf_index count)
{
    if (reducer->kind == HPFI_EXTREME)
        add_extremes(reducer, state, terms, count);
    else
        hpfi_reducer_add(reducer, state, terms, count);
}

/* Iterations are numbered from 1 in the home's element order, which settles ties. */
static void add_located(const hpfi_total *total, void *state, const void *terms, hpf_index count,
                        const hpf_index first[], const hpf_index step[])
{
    hpf_index number = 0, distance = !step;

    for (int d = total->ndims; d-- > 0;) {
        const hpf_index extent = total->bounds[d].hi - total->bounds[d].lo + 1;
        number = number * extent + first[d] - total->bounds[d].lo;
        distance = step ? distance * extent + step[d] : distance;
    }
    hpfi_search_terms(&total->reducer, state, terms, count, 1 + number, distance);
}

void hpfi_partial_add(struct hpf_partials *partials, int reduction, const void *values,
                      hpf_index count, const hpf_index first[], const hpf_index step[])
{
    const hpfi_total *total = &partials->totals->total[reduction];
    const hpfi_reducer *reducer = &total->reducer;
    const size_t size = reducer->element.size;
    char *states = partials->values + total->at;
    const char *terms = values;

    if (reducer->kind == HPFI_LOCATING) {
        add_located(total, states, terms, count, first, step);
        return;
    }
    if (total->count == 1) {
        add_terms(reducer, states, terms, count);
        return;
    }
    for (hpf_index n = 0; n < count; n++, terms += (size_t)total->count * size)
        if (reducer->kind == HPFI_PLAIN || reducer->kind == HPFI_CUSTOM)
            hpfi_reducer_merge(reducer, states, terms, total->count);
        else
            for (size_t i = 0; i < (size_t)total->count; i++)
                add_terms(reducer, states + i * reducer->size, terms + i * size, 1);
}

static void merge(void *earlier, const void *later, const void *argument)
{
    const hpfi_totals *totals = argument;

    for (int r = 0; r < totals->count; r++)
        hpfi_total_merge(&totals->total[r], earlier, later);
}

static bool is_empty_extreme(const hpfi_totals *totals, const hpfi_total *total, const char *states)
{
    return hpfi_is_real_extreme(total->reducer.op, total->reducer.element.type) &&
           memcmp(states + total->at, totals->empty + total->at,
                  (size_t)total->count * total->reducer.size) == 0;
}

/* `top = t > top ? t : top` drops a NaN inside the kernel, so a run that blew up looks like a loop
 * with no terms, and its residual would pass any test. The arrays tell the two apart. */
static hpf_status report_nans(const hpfi_totals *totals, hpfi_group *group, const char *states)
{
    const hpfi_declaration *loop = totals->declaration;
    bool any_empty = false, nans = false;

    for (int r = 0; r < totals->count; r++)
        any_empty |= is_empty_extreme(totals, &totals->total[r], states);
    for (int d = 0; any_empty && d < loop->ndims; d++)
        any_empty = loop->section[d].count > 0;
    if (!any_empty)
        return HPF_SUCCESS;
    HPFI_PASS(hpfi_arrays_hold_nan(group, loop->uses, loop->array, &nans));
    for (const hpfi_total *total = totals->total; total < totals->total + totals->count; total++)
        for (hpf_index i = 0; nans && i < total->count && is_empty_extreme(totals, total, states);
             i++)
            if (total->reducer.element.type == HPF_FLOAT)
                ((float *)total->result)[i] = NAN;
            else
                ((double *)total->result)[i] = NAN;
    return HPF_SUCCESS;
}

hpf_status hpfi_totals_finish(hpfi_totals *totals, hpfi_group *group, bool counts)
{
    char *mine = totals->of_thread[0].values;

    if (totals->count == 0)
        return HPF_SUCCESS;
    for (int t = 1; t < totals->threads; t++)
        merge(mine, totals->of_thread[t].values, totals);
    if (!counts)
        memcpy(mine, totals->empty, totals->bytes);
    /* Arrays have changed by now, so nothing may be allocated. */
    const hpfi_team everyone = hpfi_team_of_all(group);
    if (totals->bytes <= HPFI_SMALL_REDUCTION)
        HPFI_PASS(hpfi_allreduce(group, mine, totals->bytes, merge, totals));
    else
        HPFI_PASS(hpfi_team_allreduce(&everyone, mine,
                                      totals->values + (size_t)totals->threads * spacing_of(totals),
                                      totals->bytes, merge, totals));
    for (int r = 0; r < totals->count; r++)
        hpfi_total_deliver(&totals->total[r], mine);
    return report_nans(totals, group, mine);
}
