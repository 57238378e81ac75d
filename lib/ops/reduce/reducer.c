#include "ops/reduce/reducer.h"

#include "base/key.h"
#include "kernel/binned.h"
#include "kernel/combine.h"
#include "kernel/fold.h"
#include "kernel/line.h"
#include "ops/reduce/scalars.h"

#include <math.h>
#include <string.h>

static const hpfi_element INDEX = {HPF_INT64, sizeof(hpf_index)};

typedef struct {
    hpf_index number; /* from 1; 0 if there is none yet */
    alignas(double) char value[sizeof(double)];
} location;

/* Where strided, masked or multiplied elements become adjacent terms, a chunk at a time. */
enum { CHUNK_BYTES = 8192 };
typedef struct {
    alignas(HPFI_CACHE_LINE) char terms[CHUNK_BYTES], second[CHUNK_BYTES], mask[CHUNK_BYTES];
} stage;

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
        reducer->kind = HPFI_COUNTING;
        reducer->result = INDEX;
        reducer->size = INDEX.size;
        return HPF_SUCCESS;
    }
    HPFI_PASS(hpfi_reduction_op_check(op, element.type));
    hpfi_identity(op, element.type, reducer->value);
    return HPF_SUCCESS;
}

static hpf_status make_locator(const hpf_reduction *asked, hpfi_reducer *reducer)
{
    const hpfi_element element = asked->array->element;
    const bool extreme = asked->op == HPF_MAX || asked->op == HPF_MIN;

    if (asked->locate != HPF_LOCATE_FIRST && asked->locate != HPF_LOCATE_LAST)
        return HPFI_FAIL(HPF_ERR_ARG, "locate is %d, not HPF_LOCATE_FIRST or HPF_LOCATE_LAST",
                         (int)asked->locate);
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
    reducer->kind = HPFI_LOCATING;
    reducer->result = INDEX;
    reducer->size = sizeof(location);
    reducer->last = asked->locate == HPF_LOCATE_LAST;
    return HPF_SUCCESS;
}

hpf_status hpfi_reducer_of(const hpf_reduction *reduction, hpfi_reducer *reducer)
{
    const hpf_array *array = reduction->array;
    const hpf_type type = array->element.type;
    const hpf_op sum = type == HPF_BOOL ? HPF_LOGICAL_OR : HPF_SUM;

    if (reduction->locate || reduction->sought)
        return make_locator(reduction, reducer);
    if (reduction->dot && reduction->op != sum)
        return HPFI_FAIL(HPF_ERR_ARG, "a dot product of %s needs %s", hpfi_type_name(type),
                         hpfi_op_name(sum));
    HPFI_PASS(hpfi_reducer_make(reduction->op, reduction->operation, array->element, reducer));
    if (reduction->op == HPF_SUM && hpfi_binned_parts(type) > 0 &&
        (reduction->reproducible || array->group->settings.reproducible)) {
        reducer->kind = HPFI_BINNED;
        reducer->size = (size_t)hpfi_binned_parts(type) * sizeof(hpfi_binned);
    }
    return HPF_SUCCESS;
}

uint64_t hpfi_reducer_hash(uint64_t hash, const hpfi_reducer *reducer)
{
    const int64_t words[] = {reducer->kind, reducer->op, reducer->element.type,
                             (int64_t)reducer->size, reducer->last};

    return hpfi_hash_bytes(hpfi_hash_bytes(hash, words, sizeof words), reducer->value,
                           sizeof reducer->value);
}

void hpfi_reducer_start(const hpfi_reducer *reducer, void *states, hpf_index count)
{
    const size_t bytes = (size_t)count * reducer->size;

    if (count == 0 || reducer->kind > HPFI_CUSTOM) {
        memset(states, 0, bytes);
        return;
    }
    memcpy(states, reducer->kind == HPFI_PLAIN ? reducer->value : reducer->operation.identity,
           reducer->size);
    for (size_t done = reducer->size; done < bytes; done *= 2)
        memcpy((char *)states + done, states, done < bytes - done ? done : bytes - done);
}

static const void *adjacent(const hpfi_iterator_row *strip, hpfi_role role, size_t size,
                            void *buffer, hpf_index begin, hpf_index count)
{
    const char *from = hpfi_iterator_row_at(strip, role, begin);
    return from ? hpfi_adjacent(size, buffer, from, strip->loop.step[role], count) : NULL;
}

/* The terms of some of the strip's elements; those that the mask leaves out are the identity. */
static const void *terms_of(const hpfi_reducer *reducer, const hpfi_iterator_row *strip,
                            hpf_index begin, hpf_index count, stage *room)
{
    const size_t size = reducer->element.size;
    const void *terms = adjacent(strip, HPFI_SOURCE, size, room->terms, begin, count);
    const void *second = adjacent(strip, HPFI_SECOND, size, room->second, begin, count);
    const void *mask = adjacent(strip, HPFI_MASK, 1, room->mask, begin, count);

    if (second)
        hpfi_multiply(reducer->element.type, room->terms, terms, second, count);
    if (mask)
        hpfi_select(size, room->terms, second ? room->terms : terms, mask, reducer->value, count);
    return second || mask ? room->terms : terms;
}

static void fold_terms(const hpfi_reducer *reducer, void *state, const void *terms, hpf_index count)
{
    if (reducer->kind == HPFI_PLAIN)
        hpfi_fold_adjacent(reducer->op, reducer->element.type, state, terms, count);
    else if (reducer->kind == HPFI_BINNED)
        hpfi_binned_add(reducer->element.type, state, terms, count);
    else
        *(hpf_index *)state += hpfi_count_true(terms, count);
}

/* False if the strip has to be staged. */
static bool fold_in_place(const hpfi_reducer *reducer, void *state, const hpfi_iterator_row *strip)
{
    const hpf_type type = reducer->element.type;
    const ptrdiff_t size = (ptrdiff_t)reducer->element.size, *step = strip->loop.step;
    const char *x = strip->at[HPFI_SOURCE], *y = strip->at[HPFI_SECOND];

    if (strip->at[HPFI_MASK] || (y && (step[HPFI_SECOND] != size || type == HPF_BOOL)))
        return false;
    if (!y && reducer->kind == HPFI_PLAIN)
        hpfi_fold(reducer->op, type, state, x, step[HPFI_SOURCE], strip->loop.count);
    else if (step[HPFI_SOURCE] != size ||
             (y && reducer->kind == HPFI_BINNED && hpfi_type_is_complex(type)))
        return false;
    else if (!y)
        fold_terms(reducer, state, x, strip->loop.count);
    else if (reducer->kind == HPFI_PLAIN)
        hpfi_fold_products(type, state, x, y, strip->loop.count);
    else
        hpfi_binned_add_products(type, state, x, y, strip->loop.count);
    return true;
}

/* Positive if `a` is the better value, 0 for a tie. A NaN loses to any number. */
static int compare(const hpfi_reducer *reducer, const void *a, const void *b)
{
    const int sign = reducer->op == HPF_MAX ? 1 : -1;

#define COMPARE(tag, T)                                                                            \
    if (reducer->element.type == HPF_##tag) {                                                      \
        const T x = *(const hpfi_any_##tag *)a, y = *(const hpfi_any_##tag *)b;                    \
        return sign * ((x > y) - (x < y)) + !!isnan((double)y) - !!isnan((double)x);               \
    }
    if (reducer->op != HPF_COPY) {
        HPFI_ORDERED_TYPES(COMPARE)
    }
    return 0;
}

static void keep_better(const hpfi_reducer *reducer, location *best, const location *other)
{
    if (other->number == 0)
        return;
    const int order = best->number ? compare(reducer, other->value, best->value) : 1;
    if (order > 0 || (order == 0 && (other->number > best->number) == reducer->last))
        *best = *other;
}

/* Which element of a chunk can rival the best so far, or -1. Most chunks need only the fold. */
static hpf_index candidate(const hpfi_reducer *reducer, const location *best, const void *elements,
                           const void *mask, hpf_index count, stage *room)
{
    const hpfi_element element = reducer->element;
    alignas(max_align_t) char sought[HPFI_LARGEST_SCALAR];

    memcpy(sought, reducer->value, sizeof sought);
    if (reducer->op != HPF_COPY) {
        if (mask)
            hpfi_select(element.size, room->second, elements, mask, reducer->value, count);
        hpfi_fold_adjacent(reducer->op, element.type, sought, mask ? room->second : elements,
                           count);
        if (best->number && compare(reducer, sought, best->value) < 0)
            return -1;
    }
    const hpf_index found = hpfi_find(element.type, elements, mask, sought, count, reducer->last);
    if (found >= 0 || reducer->op == HPF_COPY)
        return found;
    /* All that take part are NaNs. */
    if (mask)
        return hpfi_find(HPF_BOOL, mask, NULL, &(bool){true}, count, reducer->last);
    return reducer->last ? count - 1 : 0;
}

/* The strip is searched from the end that wins ties, so that only better values need numbering. */
static void locate(const hpfi_reducer *reducer, location *state, const hpfi_iterator_row *strip)
{
    const size_t size = reducer->element.size;
    const hpf_index total = strip->loop.count, chunk = CHUNK_BYTES / (hpf_index)size;
    location best = *state;
    hpf_index where = -1;
    stage room;

    for (hpf_index done = 0; done < total && (where < 0 || reducer->op != HPF_COPY);
         done += chunk) {
        const hpf_index count = hpfi_min(total - done, chunk);
        const hpf_index begin = reducer->last ? total - done - count : done;
        const char *elements = adjacent(strip, HPFI_SOURCE, size, room.terms, begin, count);
        const hpf_index found =
            candidate(reducer, &best, elements,
                      adjacent(strip, HPFI_MASK, 1, room.mask, begin, count), count, &room);
        const char *value = elements + (size_t)hpfi_max(found, 0) * size;
        if (found < 0 || (best.number && compare(reducer, value, best.value) < (where >= 0)))
            continue;
        if (reducer->op != HPF_COPY)
            memcpy(best.value, value, size);
        best.number = 1;
        where = begin + found;
    }
    if (where < 0)
        return;
    const int dim = strip->loop.dim;
    best.number = 1 + (reducer->along_line
                           ? hpfi_operand_position(strip->source, dim, strip->nth[dim] + where)
                           : hpfi_iterator_row_number(strip, where, -1));
    keep_better(reducer, state, &best);
}

static void fold_staged(const hpfi_reducer *reducer, void *state, const hpfi_iterator_row *strip)
{
    const hpf_index chunk = CHUNK_BYTES / (hpf_index)reducer->element.size;
    stage room;

    for (hpf_index begin = 0; begin < strip->loop.count; begin += chunk) {
        const hpf_index count = hpfi_min(strip->loop.count - begin, chunk);
        fold_terms(reducer, state, terms_of(reducer, strip, begin, count, &room), count);
    }
}

void hpfi_reducer_along(void *state, const hpfi_iterator_row *strip, const void *reducer)
{
    const hpfi_reducer *self = reducer;

    if (self->kind == HPFI_LOCATING) {
        locate(self, state, strip);
    } else if (self->kind == HPFI_CUSTOM) {
        for (hpf_index i = 0; i < strip->loop.count; i++)
            if (!strip->at[HPFI_MASK] || *hpfi_iterator_row_at(strip, HPFI_MASK, i))
                self->operation.combine(state, hpfi_iterator_row_at(strip, HPFI_SOURCE, i),
                                        self->operation.argument);
    } else if (!fold_in_place(self, state, strip)) {
        fold_staged(self, state, strip);
    }
}

void hpfi_reducer_across(void *states, const hpfi_iterator_row *strip, const void *reducer)
{
    const hpfi_reducer *self = reducer;
    const hpf_index chunk = CHUNK_BYTES / (hpf_index)self->size;
    stage room;

    for (hpf_index begin = 0; begin < strip->loop.count; begin += chunk) {
        const hpf_index count = hpfi_min(strip->loop.count - begin, chunk);
        const void *terms = terms_of(self, strip, begin, count, &room);
        if (self->kind == HPFI_COUNTING) {
            hpfi_line_converter(HPF_INT64, HPF_INT8)(room.second, sizeof(hpf_index), terms, 1,
                                                     count);
            terms = room.second;
        }
        hpfi_reducer_merge(self, (char *)states + (size_t)begin * self->size, terms, count);
    }
}

void hpfi_reducer_merge(const hpfi_reducer *reducer, void *earlier, const void *later,
                        hpf_index count)
{
    const ptrdiff_t size = (ptrdiff_t)reducer->size;

    switch (reducer->kind) {
    case HPFI_PLAIN:
    case HPFI_COUNTING:
        hpfi_combine(reducer->op, reducer->result.type, earlier, size, later, size, count);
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
            keep_better(reducer, (location *)earlier + i, (const location *)later + i);
    }
}

void hpfi_states_merge(void *earlier, const void *later, const void *states)
{
    const hpfi_states *all = states;
    hpfi_reducer_merge(all->reducer, earlier, later, all->count);
}

void hpfi_reducer_finish(const hpfi_reducer *reducer, void *result, const void *state)
{
    if (reducer->kind == HPFI_BINNED)
        hpfi_binned_round(reducer->element.type, state, result);
    else
        memcpy(result, state, reducer->result.size);
}

const void *hpfi_reducer_located(const hpfi_reducer *reducer, const void *state)
{
    const location *best = state;
    return best->number ? best->value : reducer->value;
}
