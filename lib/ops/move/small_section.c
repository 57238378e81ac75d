/* Small sections without a plan. The owners write their elements into a copy that is otherwise
 * zeros, so one bitwise OR over the ranks assembles it, however the source is mapped. */
#include "ops/move/small_section.h"

#include "comm/collective.h"
#include "hpfrt/assign.h"
#include "kernel/line.h"
#include "kernel/strided_copy.h"

#include <stdalign.h>
#include <string.h>

enum {
    MOST_BYTES = 16 << 10,
    /* A few sections of an array, such as its faces, are likely to come again. */
    SECTIONS_PLANNED_AT_ONCE = 8,
    /* A plan costs about as much to make as it saves in this many runs. */
    RUNS_BEFORE_A_PLAN = 16
};

static hpf_index elements_of(const hpfi_small_end *end)
{
    hpf_index count = 1;

    for (int d = 0; d < end->array->map->ndims; d++)
        if (!hpfi_mul_fits(count, end->span[d].count, &count))
            return INT64_MAX;
    return count;
}

static bool is_small(const hpfi_small_end *end, size_t element_size)
{
    return !end->array || (!hpfi_array_on_device(end->array) &&
                           elements_of(end) <= (hpf_index)(MOST_BYTES / element_size) &&
                           (elements_of(end) == 1 || !hpfi_map_directory(end->array->map)));
}

static bool is_everywhere(const hpfi_small_end *end)
{
    return end->array ? end->array->map->copies == end->array->map->ranks
                      : end->root == HPF_EVERY_RANK;
}

static bool comes_too_rarely_for_a_plan(const hpf_array *array, uint64_t fingerprint)
{
    hpfi_recent_sections *recent = &((hpf_array *)array)->recent_sections;
    const size_t slot = fingerprint % HPFI_RECENT_SECTIONS;
    const uint32_t tag = (uint32_t)(fingerprint >> 32);

    if (recent->fingerprint[slot] != tag) {
        const bool at_once = recent->planned_at_once < SECTIONS_PLANNED_AT_ONCE;
        recent->fingerprint[slot] = tag;
        recent->runs_left[slot] = at_once ? 0 : RUNS_BEFORE_A_PLAN;
        recent->planned_at_once += at_once;
    }
    if (recent->runs_left[slot] == 0)
        return false;
    recent->runs_left[slot]--;
    return true;
}

bool hpfi_small_section_suits(const hpfi_small_end *to, const hpfi_small_end *from, hpf_op op,
                              uint64_t fingerprint)
{
    const size_t size =
        to->element.size > from->element.size ? to->element.size : from->element.size;
    const hpfi_small_end *section = from->array ? from : to;

    if (!is_small(to, size) || !is_small(from, size) || elements_of(section) == 0)
        return false;
    /* Each rank is to read the nearest copy, and copies may differ. */
    if (from->array && from->array->map->copies > 1 && !is_everywhere(from))
        return false;
    if (to->order > HPF_LAST_FASTEST || from->order > HPF_LAST_FASTEST ||
        hpfi_conversion_check(to->element, from->element) != HPF_SUCCESS ||
        hpfi_op_check(op, to->element.type) != HPF_SUCCESS)
        return false;
    return elements_of(section) == 1 || comes_too_rarely_for_a_plan(section->array, fingerprint);
}

/* A walk over this rank's part of a section, beside the dense copy. */
typedef struct {
    const hpfi_small_end *end;
    int dims, dim[HPF_MAX_DIMS]; /* those with several indices, the longest last */
    ptrdiff_t dense_step[HPF_MAX_DIMS];
    bool stores;
    hpfi_line_fn *combine; /* NULL for a copy */
} walk;

static void move_line(const walk *w, char *cell, ptrdiff_t step, char *dense, ptrdiff_t dense_step,
                      hpf_index count)
{
    const size_t size = w->end->element.size;

    if (!w->stores)
        hpfi_strided_copy(dense, dense_step, cell, step, count, size);
    else if (w->combine)
        w->combine(cell, step, dense, dense_step, count);
    else
        hpfi_strided_copy(cell, step, dense, dense_step, count, size);
}

static ptrdiff_t offset_of(const hpf_array *array, int d, hpf_index index)
{
    return hpfi_dim_local(&array->map->dim[d], index) * array->view.stride[d] *
           (ptrdiff_t)array->element.size;
}

static void walk_from(const walk *w, int level, char *cell, char *dense)
{
    if (level == w->dims) {
        move_line(w, cell, 0, dense, 0, 1);
        return;
    }
    const hpf_array *array = w->end->array;
    const int d = w->dim[level], part = array->place.part[d];
    const hpfi_dim *dim = &array->map->dim[d];
    const hpfi_span span = w->end->span[d];
    const hpf_index period = hpfi_dim_period(dim, span);
    hpfi_run run = hpfi_dim_next_run(dim, part, span, 0);
    /* Under CYCLIC(1) the runs are single indices a period apart, which make one line. */
    const bool one_line =
        period > 0 && run.count == 1 && run.position + period < span.count &&
        hpfi_dim_next_run(dim, part, span, run.position + 1).position == run.position + period;

    while (run.count > 0) {
        const hpf_index first = span.first + run.position * span.step, gap = one_line ? period : 1;
        const hpf_index count = one_line ? (span.count - 1 - run.position) / period + 1 : run.count;
        const ptrdiff_t offset = offset_of(array, d, first), dense_step = gap * w->dense_step[d];
        const ptrdiff_t step =
            count > 1 ? offset_of(array, d, first + gap * span.step) - offset : 0;
        char *line = dense + run.position * w->dense_step[d];

        if (level == w->dims - 1)
            move_line(w, cell + offset, step, line, dense_step, count);
        for (hpf_index i = 0; level < w->dims - 1 && i < count; i++)
            walk_from(w, level + 1, cell + offset + i * step, line + i * dense_step);
        run = hpfi_dim_next_run(dim, part, span, one_line ? span.count : run.position + count);
    }
}

/* `dense` has the section's shape in this order, or with a `step` of 0 is a single value. */
static void walk_section(walk *w, char *dense, ptrdiff_t step, hpf_order order)
{
    const hpf_array *array = w->end->array;
    const hpfi_span *span = w->end->span;
    char *cell = array->view.data;

    if (!array->place.holds)
        return;
    for (int position = 0; position < array->map->ndims; position++) {
        const int d = order == HPF_FIRST_FASTEST ? position : array->map->ndims - 1 - position;
        w->dense_step[d] = step;
        step *= span[d].count;
        if (span[d].count > 1) {
            int at = w->dims++;
            for (; at > 0 && span[w->dim[at - 1]].count > span[d].count; at--)
                w->dim[at] = w->dim[at - 1];
            w->dim[at] = d;
        } else if (!hpfi_dim_holds(&array->map->dim[d], array->place.part[d], span[d].first)) {
            return;
        } else if (cell) {
            cell += offset_of(array, d, span[d].first);
        }
    }
    if (cell)
        walk_from(w, 0, cell, dense);
}

static void merge_bits(void *earlier, const void *later, const void *argument)
{
    const size_t bytes = *(const size_t *)argument;

#pragma omp simd
    for (size_t i = 0; i < bytes; i++)
        ((unsigned char *)earlier)[i] |= ((const unsigned char *)later)[i];
}

/* The one rank that has all of it, or -1. */
static int sole_holder(const hpfi_small_end *end)
{
    hpfi_place place = {.holds = true};

    if (!end->array)
        return end->root == HPF_EVERY_RANK ? -1 : end->root;
    const hpfi_map *map = end->array->map;
    if (map->copies > 1 || hpfi_map_directory(map))
        return -1;
    for (int d = 0; d < map->ndims; d++) {
        if (end->span[d].count > 1 && map->dim[d].parts > 1)
            return -1;
        place.part[d] = hpfi_dim_owner(&map->dim[d], end->span[d].first);
    }
    return hpfi_map_rank(map, &place);
}

/* Give the source's dense copy to all ranks that may store from it. */
static hpf_status share(const hpfi_small_end *to, const hpfi_small_end *from, char *copy,
                        size_t bytes, uint64_t fingerprint, const char *what)
{
    hpfi_group *group = (from->array ? from : to)->array->group;
    const bool between_arrays = to->array && from->array;
    const int holder = between_arrays || bytes > HPFI_SMALL_REDUCTION ? sole_holder(from) : -1;

    if (between_arrays && holder >= 0 && holder == sole_holder(to))
        return hpfi_agree_if_checking(group, HPF_SUCCESS, fingerprint);
    bytes = is_everywhere(from) ? 0 : bytes;
    if (holder >= 0 && bytes > HPFI_SMALL_REDUCTION) {
        HPFI_PASS(what ? hpfi_agree_on(group, HPF_SUCCESS, fingerprint, what) : HPF_SUCCESS);
        return hpfi_broadcast(group, copy, bytes, holder);
    }
    if (what)
        return hpfi_agree_and_allreduce(group, fingerprint, what, copy, bytes, merge_bits, &bytes);
    return hpfi_allreduce(group, copy, bytes, merge_bits, &bytes);
}

hpf_status hpfi_small_section_move(const hpfi_small_end *to, const hpfi_small_end *from, hpf_op op,
                                   uint64_t fingerprint, const char *what)
{
    alignas(HPFI_CACHE_LINE) char copy[MOST_BYTES], converted[MOST_BYTES];
    const hpfi_small_end *section = from->array ? from : to;
    const hpf_order order = from->array ? to->order : from->order;
    const hpf_index count = from->scalar ? 1 : elements_of(section);
    const ptrdiff_t from_size = (ptrdiff_t)from->element.size, size = (ptrdiff_t)to->element.size;
    const size_t bytes = (size_t)(count * from_size);
    walk store = {.end = to,
                  .stores = true,
                  .combine = op == HPF_COPY ? NULL : hpfi_line_combiner(op, to->element.type)};
    char *values = copy;

    memset(copy, 0, bytes);
    if (from->array)
        walk_section(&(walk){.end = from}, copy, from_size, order);
    else if (from->buffer)
        memcpy(copy, from->buffer, bytes);
    HPFI_PASS(share(to, from, copy, bytes, fingerprint, what));
    if (to->element.type != from->element.type) {
        values = converted;
        hpfi_line_converter(to->element.type, from->element.type)(values, size, copy, from_size,
                                                                  count);
    }
    if (to->array) {
        hpfi_array_written((hpf_array *)to->array);
        walk_section(&store, values, count > 1 ? size : 0, order);
    } else if (to->buffer) {
        move_line(&store, to->buffer, size, values, size, count);
    }
    return HPF_SUCCESS;
}
