/* Poisons undeclared shadow cells for one run. Samples see a few iterations; this sees every one at
 * the edge of the rank's share, where a stencil that depends on the data or the place goes wrong.
 */
#include "loop/check/guard.h"

#include <string.h>

enum { LARGE_ARRAY = 1 << 17 }; /* cells */

hpf_status hpfi_undeclared_shadow(const hpfi_subjects *subjects, int s, hpfi_vector *region)
{
    const hpfi_declaration *declaration = &subjects->loop->declaration;
    const hpfi_subject *subject = &subjects->subject[s];
    const int ndims = subject->array->map->ndims;
    hpfi_vector allowed = {0};
    hpf_status status;

    HPFI_TRY(hpfi_region_add(region, ndims, &subject->stored));
    if (!hpfi_cells_are_empty(&subject->owned, ndims))
        HPFI_TRY(hpfi_cells_subtract(region, ndims, &subject->owned));
    for (int u = 0; region->count > 0 && u < declaration->uses; u++)
        if (subject->uses >> u & 1 && !declaration->use[u].anywhere)
            HPFI_TRY(
                hpfi_declaration_touched(declaration, u, subject->array->group->rank, &allowed));
    /* Where it is not known which owned cells are touched, their neighbours count as declared. */
    for (size_t n = 0; n < allowed.count; n++)
        for (int d = 0; d < ndims; d++) {
            hpfi_span *span = &((hpfi_cells *)allowed.items)[n].span[d];
            const hpfi_span owned = subject->owned.span[d];
            if (subject->lenient >> d & 1 && owned.count > 0)
                *span = hpfi_span_between(hpfi_min(span->first, owned.first),
                                          hpfi_max(hpfi_span_last(*span), hpfi_span_last(owned)));
        }
    HPFI_TRY(hpfi_region_subtract(region, ndims, &allowed));
done:
    hpfi_vector_free(&allowed);
    return status;
}

typedef struct {
    hpfi_element element;
    char poison[HPFI_LARGEST_SCALAR];
    char *saved;
    uint32_t mark;
    bool overwritten;
    int found;
} row_state;

static inline void swap_in(char *row, ptrdiff_t step, hpf_index count, row_state *state,
                           size_t size)
{
    for (hpf_index i = 0; i < count; i++, state->saved += size) {
        memcpy(state->saved, row + i * step, size);
        memcpy(row + i * step, state->poison, size);
    }
}

static inline void swap_out(char *row, ptrdiff_t step, hpf_index count, row_state *state,
                            size_t size)
{
    for (hpf_index i = 0; i < count; i++, state->saved += size) {
        state->overwritten |= memcmp(row + i * step, state->poison, size) != 0;
        memcpy(row + i * step, state->saved, size);
    }
}

static void poison_row(char *row, ptrdiff_t step, hpf_index count, void *argument)
{
    row_state *state = argument;

    if (state->element.size == sizeof(double))
        swap_in(row, step, count, state, sizeof(double));
    else if (state->element.size == sizeof(float))
        swap_in(row, step, count, state, sizeof(float));
    else
        swap_in(row, step, count, state, sizeof(double _Complex));
}

static void restore_row(char *row, ptrdiff_t step, hpf_index count, void *argument)
{
    row_state *state = argument;

    if (state->element.size == sizeof(double))
        swap_out(row, step, count, state, sizeof(double));
    else if (state->element.size == sizeof(float))
        swap_out(row, step, count, state, sizeof(float));
    else
        swap_out(row, step, count, state, sizeof(double _Complex));
}

static void search_row(char *row, ptrdiff_t step, hpf_index count, void *argument)
{
    row_state *state = argument;
    const size_t size = state->element.size;
    const hpf_index together = step == (ptrdiff_t)size ? count : 1;

    for (hpf_index i = 0; state->found < 0 && i < count; i += together)
        state->found = hpfi_poison_find_in(state->element, row + i * step, (size_t)together * size,
                                           state->mark);
}

/* True if poison that is taken out had been stored to. */
static bool visit_poison(const hpfi_guard *guard, int s, hpfi_row_visitor *visit)
{
    const hpf_array *array = guard->subjects->subject[s].array;
    row_state state = {.element = array->element, .saved = guard->saved[s]};
    bool overwritten = false;

    hpfi_poison(array->element, state.poison, sizeof state.poison,
                guard->subjects->mark + (uint32_t)s);
    for (size_t n = 0; n < guard->cells[s].count; n++) {
        hpfi_for_each_row(array, (const hpfi_cells *)guard->cells[s].items + n, visit, &state);
        overwritten |= state.overwritten && n < guard->shadow_boxes[s];
    }
    return overwritten;
}

/* The cells that align the rows, where a read past the shadow of the fastest dimension lands. They
 * are not the last row's, which may not be allocated. */
static hpfi_cells padding_of(const hpfi_subject *subject)
{
    const hpf_array *array = subject->array;
    const int ndims = array->map->ndims, fastest = hpfi_array_dim_by_speed(array, 0);
    hpfi_cells padding = subject->stored;
    hpfi_span *row = &padding.span[fastest];
    hpf_index pitch = row->count;

    if (ndims > 1 && !array->wrapped) {
        pitch = array->view.stride[hpfi_array_dim_by_speed(array, 1)];
        padding.span[hpfi_array_dim_by_speed(array, ndims - 1)].count--;
    }
    *row = hpfi_span_between(row->first + row->count, row->first + pitch - 1);
    return padding;
}

/* The cells to guard. Of a large array they are only the first rows, whole, since guarding a face
 * costs as much as several planes of the loop. */
static hpfi_cells zone_of(const hpfi_subject *subject)
{
    const int ndims = subject->array->map->ndims;
    const bool large = hpfi_cells_volume(&subject->stored, ndims) > LARGE_ARRAY;
    hpfi_cells zone;

    for (int position = 0; position < ndims; position++) {
        const int d = hpfi_array_dim_by_speed(subject->array, position);
        const hpf_index rows = ndims == 2 ? 256 : ndims == 3 ? 12 : 4;
        zone.span[d] = large && position > 0
                           ? hpfi_span_between(-HPFI_FAR, subject->owned.span[d].first + rows - 1)
                           : hpfi_span_everything();
    }
    return zone;
}

void hpfi_guard_begin(hpfi_guard *guard, const hpfi_subjects *subjects)
{
    *guard = (hpfi_guard){.subjects = subjects};
    for (int s = 0; s < subjects->count; s++) {
        const hpf_array *array = subjects->subject[s].array;
        double cells = 0;
        if (!subjects->subject[s].takes_poison ||
            hpfi_undeclared_shadow(subjects, s, &guard->cells[s]) != HPF_SUCCESS)
            continue;
        const hpfi_cells zone = zone_of(&subjects->subject[s]);
        hpfi_cells padding = padding_of(&subjects->subject[s]), *boxes = guard->cells[s].items;
        for (size_t n = 0; n < guard->cells[s].count; n++)
            if (hpfi_cells_clip(&boxes[n], array->map->ndims, &zone))
                boxes[guard->shadow_boxes[s]++] = boxes[n];
        guard->cells[s].count = guard->shadow_boxes[s];
        if (hpfi_cells_clip(&padding, array->map->ndims, &zone))
            (void)HPFI_PUSH(&guard->cells[s], &padding);
        HPFI_FOR_CELLS(box, &guard->cells[s])
            cells += hpfi_cells_volume(box, array->map->ndims);
        if (cells > 0 && (guard->saved[s] = hpfi_buffer_alloc((size_t)cells * array->element.size)))
            visit_poison(guard, s, poison_row);
        guard->any |= guard->saved[s] != NULL;
    }
}

/* The subject whose poison is in the outermost owned cells of another, or -1. Whatever reads a
 * shadow cell from further inside also reads one from there. */
static int search_edges(const hpfi_guard *guard, const hpfi_subject *subject)
{
    const int ndims = subject->array->map->ndims;
    const hpfi_loop *loop = guard->subjects->loop;
    const hpfi_declared_use *use = &loop->declaration.use[__builtin_ctz(subject->uses)];
    row_state state = {
        .element = subject->array->element, .mark = guard->subjects->mark, .found = -1};
    hpfi_cells share = subject->owned;
    const hpfi_cells zone = zone_of(subject);

    if (!hpfi_cells_clip(&share, ndims, &zone))
        return -1;
    /* A section may end before the owned cells do. */
    for (int d = 0; use->shifts && d < ndims; d++) {
        const int along = use->follows[d];
        const hpfi_span section = loop->declaration.section[along < 0 ? 0 : along];
        if (along >= 0 && subject->array->map->dim[d].contiguous)
            share.span[d] =
                hpfi_span_clip(section, share.span[d].first, hpfi_span_last(share.span[d]));
    }
    for (int d = 0; d < ndims && !hpfi_cells_are_empty(&share, ndims); d++)
        for (int side = 0; side < 2; side++) {
            hpfi_cells face = share;
            face.span[d] = hpfi_span_slice(share.span[d], side ? share.span[d].count - 1 : 0, 1);
            hpfi_for_each_row(subject->array, &face, search_row, &state);
        }
    return state.found;
}

hpf_status hpfi_guard_end(hpfi_guard *guard, hpf_status status)
{
    const hpfi_subjects *subjects = guard->subjects;
    int source = guard->any && status == HPF_SUCCESS ? hpfi_poison_in_partials(subjects) : -1;

    for (int s = 0; guard->any && status == HPF_SUCCESS && source < 0 && s < subjects->count; s++)
        if (subjects->subject[s].written && subjects->subject[s].array->in_flight == 0)
            source = search_edges(guard, &subjects->subject[s]);
    if (source >= 0 && source < subjects->count && guard->saved[source])
        status =
            hpfi_fault_undeclared(&subjects->subject[source], "reads", "in its shadow or past it");
    for (int s = 0; s < subjects->count; s++) {
        if (guard->saved[s] && visit_poison(guard, s, restore_row) && status == HPF_SUCCESS)
            status = hpfi_fault_store(&subjects->subject[s]);
        free(guard->saved[s]);
        hpfi_vector_free(&guard->cells[s]);
    }
    return status;
}
