/* The kinds of reduction: choosing one, and starting, adding to, merging and finishing states. */
#include "ops/reduce/reducer.h"

#include "base/key.h"
#include "kernel/binned.h"
#include "kernel/combine.h"
#include "kernel/extreme.h"
#include "kernel/fold.h"
#include "ops/reduce/search.h"

#include <string.h>

static const hpfi_element INDEX = {HPF_INT64, sizeof(hpf_index)};

hpf_status hpfi_reduction_op_check(hpf_op op, hpf_type type)
{
    if (op == HPF_COPY)
        return HPFI_FAIL(HPF_ERR_ARG, "`op` is left out or HPF_COPY, which is not a reduction");
    return hpfi_op_check(op, type);
}

static hpf_status adopt_operation(hpf_op op, const hpf_operation *operation, hpfi_reducer *reducer)
{
    if (op != HPF_COPY)
        return HPFI_FAIL(HPF_ERR_ARG, "both %s and an operation are given", hpfi_op_name(op));
    HPFI_PASS(HPFI_CHECK_RESERVED(operation, "the operation"));
    if (!operation->combine || !operation->identity)
        return HPFI_FAIL(HPF_ERR_ARG, "the operation's %s is NULL",
                         operation->combine ? "identity" : "combine");
    if (operation->size != reducer->size)
        return HPFI_FAIL(HPF_ERR_ARG, "the operation's size is %zu, but an element has %zu bytes",
                         operation->size, reducer->size);
    reducer->kind = HPFI_CUSTOM;
    reducer->operation = *operation;
    return HPF_SUCCESS;
}

hpf_status hpfi_reducer_make(hpf_op op, const hpf_operation *operation, hpfi_element element,
                             hpfi_reducer *reducer)
{
    *reducer =
        (hpfi_reducer){.op = op, .element = element, .result = element, .size = element.size};
    if (operation)
        return adopt_operation(op, operation, reducer);
    if (op == HPF_SUM && element.type == HPF_BOOL) {
        reducer->kind = HPFI_COUNT_OF_TRUE;
        reducer->result = INDEX;
        reducer->size = INDEX.size;
        return HPF_SUCCESS;
    }
    HPFI_PASS(hpfi_reduction_op_check(op, element.type));
    hpfi_identity(op, element.type, reducer->value);
    if (hpfi_is_real_extreme(op, element.type))
        reducer->kind = HPFI_EXTREME;
    return HPF_SUCCESS;
}

void hpfi_reducer_make_reproducible(hpfi_reducer *reducer)
{
    const int parts = hpfi_binned_parts(reducer->element.type);

    if (reducer->op == HPF_SUM && parts > 0) {
        reducer->kind = HPFI_BINNED;
        reducer->size = (size_t)parts * sizeof(hpfi_binned);
    }
}

hpf_status hpfi_reducer_make_locating(hpfi_reducer *reducer, hpf_locate locate)
{
    if (locate != HPF_LOCATE_FIRST && locate != HPF_LOCATE_LAST)
        return HPFI_FAIL(HPF_ERR_ARG, "locate is %d, not HPF_LOCATE_FIRST or HPF_LOCATE_LAST",
                         (int)locate);
    reducer->kind = HPFI_LOCATING;
    reducer->result = INDEX;
    reducer->size = sizeof(hpfi_location);
    reducer->last = locate == HPF_LOCATE_LAST;
    return HPF_SUCCESS;
}

static hpf_status make_locator(const hpf_reduction *asked, hpfi_reducer *reducer)
{
    const hpfi_element element = asked->array->element;
    const bool extreme = asked->op == HPF_MAX || asked->op == HPF_MIN;

    if (asked->dot || asked->operation || (asked->sought ? asked->op != HPF_COPY : !extreme))
        return HPFI_FAIL(HPF_ERR_ARG, "locate goes with just one of HPF_MAX, HPF_MIN and sought");
    if (element.type == HPF_OPAQUE)
        return HPFI_FAIL(HPF_ERR_ARG, "elements of HPF_OPAQUE cannot be compared");
    if (extreme) {
        HPFI_PASS(hpfi_reducer_make(asked->op, NULL, element, reducer));
    } else {
        *reducer = (hpfi_reducer){.element = element};
        memcpy(reducer->value, asked->sought, element.size);
    }
    return hpfi_reducer_make_locating(reducer, asked->locate);
}

hpf_status hpfi_reducer_of(const hpf_reduction *reduction, hpfi_reducer *reducer)
{
    const hpf_array *array = reduction->array;
    const hpf_type type = array->element.type;
    const hpf_op sum = hpfi_type_is_logical(type) ? HPF_LOGICAL_OR : HPF_SUM;

    if (reduction->locate || reduction->sought)
        return make_locator(reduction, reducer);
    if (reduction->dot && reduction->op != sum)
        return HPFI_FAIL(HPF_ERR_ARG, "a dot product of %s needs %s", hpfi_type_name(type),
                         hpfi_op_name(sum));
    HPFI_PASS(hpfi_reducer_make(reduction->op, reduction->operation,
                                hpfi_element_to_reduce(reduction->op, array->element), reducer));
    if (reduction->reproducible || array->group->settings.reproducible)
        hpfi_reducer_make_reproducible(reducer);
    return HPF_SUCCESS;
}

uint64_t hpfi_reducer_hash(uint64_t hash, const hpfi_reducer *reducer)
{
    uint64_t value[2];

    memcpy(value, reducer->value, sizeof value);
    hash = hpfi_hash_word(hash, reducer->size << 25 | (uint64_t)reducer->last << 24 |
                                    reducer->kind << 16 | reducer->op << 8 | reducer->element.type);
    return hpfi_hash_word(hpfi_hash_word(hash, value[0]), value[1]);
}

/* The state before any element, or NULL if that is zeros. */
static const void *empty_state(const hpfi_reducer *reducer)
{
    switch (reducer->kind) {
    case HPFI_PLAIN:
        return reducer->value;
    case HPFI_EXTREME:
        return hpfi_unset(reducer->size);
    case HPFI_CUSTOM:
        return reducer->operation.identity;
    default:
        return NULL;
    }
}

void hpfi_reducer_start(const hpfi_reducer *reducer, void *states, hpf_index count)
{
    const void *empty = empty_state(reducer);

    if (empty)
        hpfi_repeat(states, empty, reducer->size, count);
    else
        memset(states, 0, (size_t)count * reducer->size);
}

const void *hpfi_row_adjacent(const hpfi_iterator_row *row, hpfi_role role, size_t size,
                              void *buffer, hpf_index begin, hpf_index count)
{
    const char *from = hpfi_iterator_row_at(row, role, begin);
    return from ? hpfi_adjacent(size, buffer, from, row->loop.step[role], count) : NULL;
}

/* What the mask leaves out becomes `filler`. It does so before any arithmetic, which might trap on
 * such an element: files mark missing data with huge values and NaNs. */
static const void *stage_terms(const hpfi_reducer *reducer, const hpfi_iterator_row *row,
                               hpf_index begin, hpf_index count, const void *filler,
                               hpfi_term_buffers *stage)
{
    const size_t size = reducer->element.size;
    const void *terms = hpfi_row_adjacent(row, HPFI_SOURCE, size, stage->terms, begin, count);
    const void *second = hpfi_row_adjacent(row, HPFI_SECOND, size, stage->second, begin, count);
    const void *mask = hpfi_row_adjacent(row, HPFI_MASK, 1, stage->mask, begin, count);

    if (mask) {
        hpfi_select(size, stage->terms, terms, mask, filler, count);
        terms = stage->terms;
    }
    if (!second)
        return terms;
    if (mask)
        hpfi_select(size, stage->second, second, mask, filler, count);
    hpfi_multiply(reducer->element.type, stage->terms, terms, mask ? stage->second : second, count);
    return stage->terms;
}

const void *hpfi_reducer_terms(const hpfi_reducer *reducer, const hpfi_iterator_row *row,
                               hpf_index begin, hpf_index count, hpfi_term_buffers *stage)
{
    const bool extreme = reducer->kind == HPFI_EXTREME;
    return stage_terms(reducer, row, begin, count,
                       extreme ? hpfi_unset(reducer->size) : reducer->value, stage);
}

/* `step` is in bytes. */
static void fold_elements(const hpfi_reducer *reducer, void *state, const void *from,
                          ptrdiff_t step, hpf_index count)
{
    if (reducer->kind == HPFI_EXTREME && hpfi_is_unset(state, reducer->size))
        memcpy(state, from, reducer->size);
    hpfi_fold(reducer->op, reducer->element.type, state, from, step, count);
}

void hpfi_reducer_add(const hpfi_reducer *reducer, void *state, const void *terms, hpf_index count)
{
    const size_t size = reducer->element.size;

    if (reducer->kind == HPFI_BINNED)
        hpfi_binned_add(reducer->element.type, state, terms, count);
    else if (reducer->kind == HPFI_COUNT_OF_TRUE)
        *(hpf_index *)state += hpfi_count_true(terms, count);
    else if (reducer->kind != HPFI_CUSTOM)
        fold_elements(reducer, state, terms, (ptrdiff_t)size, count);
    else
        for (hpf_index i = 0; i < count; i++)
            reducer->operation.combine(state, (const char *)terms + (size_t)i * size,
                                       reducer->operation.argument);
}

/* False if the row has to be staged. */
static bool fold_in_place(const hpfi_reducer *reducer, void *state, const hpfi_iterator_row *row)
{
    const hpf_type type = reducer->element.type;
    const ptrdiff_t size = (ptrdiff_t)reducer->element.size, *step = row->loop.step;
    const char *x = row->at[HPFI_SOURCE], *y = row->at[HPFI_SECOND];

    if (row->at[HPFI_MASK] || (y && (step[HPFI_SECOND] != size || hpfi_type_is_logical(type))))
        return false;
    if (!y && (reducer->kind == HPFI_PLAIN || reducer->kind == HPFI_EXTREME))
        fold_elements(reducer, state, x, step[HPFI_SOURCE], row->loop.count);
    else if (step[HPFI_SOURCE] != size ||
             (y && reducer->kind == HPFI_BINNED && hpfi_type_is_complex(type)))
        return false;
    else if (!y)
        hpfi_reducer_add(reducer, state, x, row->loop.count);
    else if (reducer->kind == HPFI_PLAIN)
        hpfi_fold_products(type, state, x, y, row->loop.count);
    else
        hpfi_binned_add_products(type, state, x, y, row->loop.count);
    return true;
}

static void fold_staged(const hpfi_reducer *reducer, void *state, const hpfi_iterator_row *row)
{
    const hpf_index chunk = HPFI_STAGE_BYTES / (hpf_index)reducer->element.size;
    const void *filler = reducer->value;
    hpf_index begin = 0;
    hpfi_term_buffers stage;

    /* An infinity would beat a NaN, but repeating an element that takes part changes nothing. */
    if (reducer->kind == HPFI_EXTREME) {
        while (begin < row->loop.count && !*hpfi_iterator_row_at(row, HPFI_MASK, begin))
            begin++;
        filler = hpfi_iterator_row_at(row, HPFI_SOURCE, hpfi_min(begin, row->loop.count - 1));
    }
    for (; begin < row->loop.count; begin += chunk) {
        const hpf_index count = hpfi_min(row->loop.count - begin, chunk);
        hpfi_reducer_add(reducer, state, stage_terms(reducer, row, begin, count, filler, &stage),
                         count);
    }
}

void hpfi_reducer_along(void *state, const hpfi_iterator_row *row, const void *reducer)
{
    const hpfi_reducer *self = reducer;

    if (self->kind == HPFI_LOCATING) {
        hpfi_search_row(self, state, row);
    } else if (self->kind == HPFI_CUSTOM) {
        for (hpf_index i = 0; i < row->loop.count; i++)
            if (!row->at[HPFI_MASK] || *hpfi_iterator_row_at(row, HPFI_MASK, i))
                self->operation.combine(state, hpfi_iterator_row_at(row, HPFI_SOURCE, i),
                                        self->operation.argument);
    } else if (!fold_in_place(self, state, row)) {
        fold_staged(self, state, row);
    }
}

void hpfi_reducer_merge(const hpfi_reducer *reducer, void *earlier, const void *later,
                        hpf_index count)
{
    const ptrdiff_t size = (ptrdiff_t)reducer->size;

    switch (reducer->kind) {
    case HPFI_PLAIN:
    case HPFI_COUNT_OF_TRUE:
        hpfi_combine(reducer->op, reducer->result.type, earlier, size, later, size, count);
        break;
    case HPFI_EXTREME:
        hpfi_extreme_merge(reducer->op, reducer->element.type, earlier, later, count);
        break;
    case HPFI_BINNED:
        hpfi_binned_merge(earlier, later, count * hpfi_binned_parts(reducer->element.type));
        break;
    case HPFI_CUSTOM:
        for (hpf_index i = 0; i < count; i++)
            reducer->operation.combine((char *)earlier + i * size, (const char *)later + i * size,
                                       reducer->operation.argument);
        break;
    case HPFI_LOCATING:
        for (hpf_index i = 0; i < count; i++)
            hpfi_location_merge(reducer, (hpfi_location *)earlier + i,
                                (const hpfi_location *)later + i);
    }
}

void hpfi_states_merge(void *earlier, const void *later, const void *states)
{
    const hpfi_states *all = states;
    hpfi_reducer_merge(all->reducer, earlier, later, all->count);
}

void hpfi_reducer_finish(const hpfi_reducer *reducer, void *results, const void *states,
                         hpf_index count)
{
    const size_t size = reducer->result.size;
    char *result = results;
    const char *state = states;

    if (reducer->kind == HPFI_BINNED) {
        for (hpf_index i = 0; i < count; i++, result += size, state += reducer->size)
            hpfi_binned_round(reducer->element.type, (const void *)state, result);
    } else if (reducer->kind == HPFI_LOCATING) {
        for (hpf_index i = 0; i < count; i++, result += size)
            memcpy(result, &((const hpfi_location *)states)[i].number, sizeof(hpf_index));
    } else if (reducer->kind == HPFI_EXTREME) {
        hpfi_extreme_finish(reducer->op, reducer->element.type, results, states, count);
    } else {
        memcpy(results, states, (size_t)count * size);
    }
}

const void *hpfi_reducer_located(const hpfi_reducer *reducer, const void *state)
{
    const hpfi_location *best = state;
    return best->number ? best->value : reducer->value;
}
