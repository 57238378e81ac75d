/* Choosing the cells around a sample, copying them, and marking those that it declares. */
#include "loop/check/window.h"

#include "loop/subscripts.h"

#include <string.h>

/* A window has the cells of FOCUS iterations in each dimension, and MARGIN more on all sides. */
enum { FOCUS = 4, MARGIN = 2, MOST_CELLS = 4096, MOST_BYTES = 128 << 10 };

static hpfi_span end_of(hpfi_span span, hpf_index count, bool at_end)
{
    count = hpfi_min(count, span.count);
    return hpfi_span_slice(span, at_end ? span.count - count : 0, count);
}

static hpfi_cells cells_around(const hpfi_subjects *subjects, const hpfi_subject *subject,
                               hpfi_cells focus, bool at_end)
{
    const hpfi_declaration *declaration = &subjects->loop->declaration;
    const int ndims = subject->array->map->ndims;
    hpfi_cells cells = {0}, base = {0}, by = {0};

    for (int d = 0; d < declaration->ndims; d++)
        focus.span[d] = end_of(focus.span[d], FOCUS, at_end);
    for (int u = 0; u < declaration->uses; u++) {
        const hpfi_declared_use *use = &declaration->use[u];
        for (size_t t = 0; subject->uses >> u & 1 && t < hpfi_use_term_count(use); t++) {
            if (!hpfi_term_cells(use, t, ndims, &focus, &base, &by))
                continue;
            for (int d = 0; d < ndims; d++)
                base.span[d] = hpfi_span_between(base.span[d].first + by.span[d].first - MARGIN,
                                                 hpfi_span_last(base.span[d]) +
                                                     hpfi_span_last(by.span[d]) + MARGIN);
            hpfi_cells_enclose(&cells, ndims, &base);
        }
    }
    hpfi_cells_clip(&cells, ndims, &subject->stored);
    return cells;
}

/* Take cells off both ends of the longest dimension until the window is small enough. */
static bool trim(hpfi_cells *cells, int ndims, size_t size)
{
    const double most = (double)hpfi_min(MOST_CELLS, (hpf_index)(MOST_BYTES / size));

    while (most >= 1 && hpfi_cells_volume(cells, ndims) > most) {
        hpfi_span *longest = cells->span;
        for (int d = 1; d < ndims; d++)
            if (cells->span[d].count > longest->count)
                longest = &cells->span[d];
        const hpf_index cut = hpfi_max(longest->count / 4, 1);
        *longest = hpfi_span_slice(*longest, (cut + 1) / 2, longest->count - cut);
    }
    return most >= 1 && !hpfi_cells_are_empty(cells, ndims);
}

static void copy_cells(const hpfi_window *window, char *copy)
{
    for (size_t n = 0; n < window->count; n++)
        if (window->size == sizeof(double))
            memcpy(copy + n * sizeof(double), window->address[n], sizeof(double));
        else
            memcpy(copy + n * window->size, window->address[n], window->size);
}

void hpfi_window_open(hpfi_window *window, const hpfi_subjects *subjects, int subject,
                      const hpfi_cells *iterations, bool at_end)
{
    const hpf_array *array = subjects->subject[subject].array;
    const hpf_field *field = &subjects->loop->field[__builtin_ctz(subjects->subject[subject].uses)];
    const size_t size = array->element.size;

    *window = (hpfi_window){.ndims = array->map->ndims, .size = size};
    if (!subjects->subject[subject].compared)
        return;
    window->cells = cells_around(subjects, &subjects->subject[subject], *iterations, at_end);
    if (!trim(&window->cells, window->ndims, size))
        return;
    const size_t count = (size_t)hpfi_cells_volume(&window->cells, window->ndims);
    if (!(window->address = hpfi_calloc(count, sizeof(char *) + 3 * size + 2)))
        return;
    window->count = count;
    window->original = (char *)(window->address + count);
    window->before = window->original + count * size;
    window->given = window->before + count * size;
    window->permission = (uint8_t *)window->given + count * size;
    window->read_along = window->permission + count;
    window->address[0] = field->base;
    for (int d = 0; d < window->ndims; d++)
        window->address[0] += (window->cells.span[d].first - field->stored[d].lo) *
                              field->stride[d] * (ptrdiff_t)size;
    for (size_t d = 0, done = 1; d < (size_t)window->ndims; d++) {
        const size_t end = done * (size_t)window->cells.span[d].count;
        for (size_t n = done; n < end; n++)
            window->address[n] = window->address[n - done] + field->stride[d] * (ptrdiff_t)size;
        done = end;
    }
    copy_cells(window, window->original);
}

void hpfi_window_close(hpfi_window *window)
{
    free((void *)window->address);
    *window = (hpfi_window){0};
}

/* Raise the permission of the sums of a cell of `base` and one of the solid box `by`. */
static void permit(hpfi_window *window, const hpfi_cells *base, const hpfi_cells *by, int d,
                   size_t n, hpfi_permission permission)
{
    if (d < 0) {
        if (window->permission[n] < permission)
            window->permission[n] = (uint8_t)permission;
        return;
    }
    const hpfi_span all = window->cells.span[d], offsets = by->span[d], from = base->span[d];
    const hpfi_span reached = hpfi_span_clip(all, from.first + offsets.first,
                                             hpfi_span_last(from) + hpfi_span_last(offsets));
    for (hpf_index at = reached.first; at < reached.first + reached.count; at++)
        if (from.step == 1 ||
            hpfi_span_clip(from, at - hpfi_span_last(offsets), at - offsets.first).count > 0)
            permit(window, base, by, d - 1, n * (size_t)all.count + (size_t)(at - all.first),
                   permission);
}

void hpfi_window_begin(hpfi_window *window, const hpfi_subjects *subjects, int subject,
                       const hpfi_cells *sample)
{
    const hpfi_declaration *declaration = &subjects->loop->declaration;
    hpfi_cells base = {0}, by = {0};

    if (window->count == 0)
        return;
    copy_cells(window, window->before);
    memcpy(window->given, window->before, window->count * window->size);
    memset(window->permission, HPFI_UNDECLARED, window->count);
    for (int u = 0; u < declaration->uses; u++) {
        const hpfi_declared_use *use = &declaration->use[u];
        if (subjects->of_use[u] != subject)
            continue;
        const hpfi_cells wide = hpfi_subject_widen(subjects, u, sample);
        for (size_t t = 0; t < hpfi_use_term_count(use); t++) {
            if (!hpfi_term_cells(use, t, window->ndims, &wide, &base, &by))
                continue;
            permit(window, &base, &by, window->ndims - 1, 0,
                   use->access == HPF_READ ? HPFI_READABLE : HPFI_STORABLE);
            if (use->access == HPF_READ)
                continue;
            for (int d = 0; hpfi_use_stores_in_place(declaration, u) && d < window->ndims; d++)
                if (use->follows[d] >= 0) {
                    base.span[d] = sample->span[use->follows[d]];
                    by.span[d] = hpfi_span_between(0, 0);
                }
            permit(window, &base, &by, window->ndims - 1, 0, HPFI_ITS_OWN);
        }
    }
}

ptrdiff_t hpfi_window_find(const hpfi_window *window, const hpf_index cell[])
{
    ptrdiff_t n = 0;

    if (window->count == 0)
        return -1;
    for (int d = window->ndims; d-- > 0;) {
        const hpfi_span span = window->cells.span[d];
        if (cell[d] < span.first || cell[d] > hpfi_span_last(span))
            return -1;
        n = n * span.count + cell[d] - span.first;
    }
    return n;
}

bool hpfi_window_differs(const hpfi_window *window, size_t n, const char *copy)
{
    if (window->size == sizeof(double))
        return memcmp(window->address[n], copy + n * sizeof(double), sizeof(double)) != 0;
    return memcmp(window->address[n], copy + n * window->size, window->size) != 0;
}
