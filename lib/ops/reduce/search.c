/* Finding the best element of a row. A vector fold of each chunk comes first, and most chunks need
 * nothing more. */
#include "ops/reduce/search.h"

#include "kernel/extreme.h"
#include "kernel/fold.h"
#include "kernel/line.h"

#include <math.h>
#include <string.h>

/* Positive if `a` is the better value, 0 for a tie. A NaN loses to any number. */
static int compare(const hpfi_reducer *reducer, const void *a, const void *b)
{
    const int sign = reducer->op == HPF_MAX ? 1 : -1;

#define COMPARE(tag, T)                                                                            \
    case HPF_##tag: {                                                                              \
        const T x = *(const hpfi_any_##tag *)a, y = *(const hpfi_any_##tag *)b;                    \
        return sign * ((x > y) - (x < y)) + !!isnan((double)y) - !!isnan((double)x);               \
    }
    if (reducer->op == HPF_COPY)
        return 0;
    switch (reducer->element.type) {
        HPFI_ORDERED_TYPES(COMPARE)
    default:
        return 0;
    }
}

void hpfi_location_merge(const hpfi_reducer *reducer, hpfi_location *best,
                         const hpfi_location *other)
{
    if (other->number == 0)
        return;
    const int order = best->number ? compare(reducer, other->value, best->value) : 1;
    if (order > 0 || (order == 0 && (other->number > best->number) == reducer->last))
        *best = *other;
}

/* Which element of a chunk is as good as the best so far, or -1. */
static hpf_index candidate(const hpfi_reducer *reducer, const hpfi_location *best,
                           const void *elements, const void *mask, hpf_index count, bool from_end,
                           void *room)
{
    const hpfi_element element = reducer->element;
    alignas(max_align_t) char sought[HPFI_LARGEST_SCALAR];

    memcpy(sought, reducer->value, sizeof sought);
    if (reducer->op != HPF_COPY) {
        if (mask)
            hpfi_select(element.size, room, elements, mask, reducer->value, count);
        hpfi_fold_adjacent(reducer->op, element.type, sought, mask ? room : elements, count);
        if (best->number && compare(reducer, sought, best->value) < 0)
            return -1;
    }
    const hpf_index found = hpfi_find(element.type, elements, mask, sought, count, from_end);
    if (found >= 0 || reducer->op == HPF_COPY)
        return found;
    /* All that take part are NaNs. */
    if (mask)
        return hpfi_find(HPF_BOOL, mask, NULL, &(bool){true}, count, from_end);
    return from_end ? count - 1 : 0;
}

/* The place of the row's element that is as good as `*best`, which then gets its value; or -1. The
 * search starts at the end that wins ties, so that only better values replace the first find. */
static hpf_index search(const hpfi_reducer *reducer, hpfi_location *best,
                        const hpfi_iterator_row *row, bool from_end)
{
    const size_t size = reducer->element.size;
    const hpf_index total = row->loop.count, chunk = HPFI_STAGE_BYTES / (hpf_index)size;
    hpf_index where = -1;
    hpfi_term_buffers stage;

    for (hpf_index done = 0; done < total && (where < 0 || reducer->op != HPF_COPY);
         done += chunk) {
        const hpf_index count = hpfi_min(total - done, chunk);
        const hpf_index begin = from_end ? total - done - count : done;
        const char *elements = hpfi_row_adjacent(row, HPFI_SOURCE, size, stage.terms, begin, count);
        const char *mask = hpfi_row_adjacent(row, HPFI_MASK, 1, stage.mask, begin, count);
        const hpf_index found =
            candidate(reducer, best, elements, mask, count, from_end, stage.second);
        const char *value = elements + (size_t)hpfi_max(found, 0) * size;
        if (found < 0 || (best->number && compare(reducer, value, best->value) < (where >= 0)))
            continue;
        if (reducer->op != HPF_COPY)
            memcpy(best->value, value, size);
        best->number = 1;
        where = begin + found;
    }
    return where;
}

void hpfi_search_row(const hpfi_reducer *reducer, hpfi_location *best, const hpfi_iterator_row *row)
{
    hpfi_location found = *best;
    const hpf_index where = search(reducer, &found, row, reducer->last);
    const int dim = row->loop.dim;

    if (where < 0)
        return;
    found.number =
        1 + (reducer->along_line ? hpfi_operand_position(row->source, dim, row->nth[dim] + where)
                                 : hpfi_iterator_row_number(row, where, -1));
    hpfi_location_merge(reducer, best, &found);
}

void hpfi_search_terms(const hpfi_reducer *reducer, hpfi_location *best, const void *terms,
                       hpf_index count, hpf_index first, hpf_index step)
{
    const hpfi_element element = reducer->element;
    const hpfi_iterator_row row = {.at = {(char *)terms},
                                   .loop = {.count = count, .step = {(ptrdiff_t)element.size}}};
    const bool from_end = reducer->last == (step > 0);
    hpfi_location found = *best;
    hpf_index where = search(reducer, &found, &row, from_end);

    if (where >= 0 && memcmp(found.value, reducer->value, element.size) == 0)
        where = hpfi_type_is_real(element.type)
                    ? hpfi_find_nan(element.type, terms, count, from_end)
                    : -1;
    if (where < 0)
        return;
    memcpy(found.value, (const char *)terms + (size_t)where * element.size, element.size);
    found.number = first + where * step;
    hpfi_location_merge(reducer, best, &found);
}
