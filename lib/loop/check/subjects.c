/* Which cells of its arrays a loop lets its kernel touch, and the messages for those it does not.
 */
#include "loop/check/subjects.h"

#include "loop/check/poison.h"

#include <string.h>

static hpf_index extent_of(const hpf_field *field, int d)
{
    return field->stored[d].hi - field->stored[d].lo + 1;
}

/* The dimension with the largest stride below `limit`, of those with several cells; or -1. */
static int next_slowest(const hpf_field *field, hpf_index limit)
{
    int found = -1;

    for (int d = 0; d < field->ndims; d++)
        if (extent_of(field, d) > 1 && field->stride[d] < limit &&
            (found < 0 || field->stride[d] > field->stride[found]))
            found = d;
    return found;
}

bool hpfi_field_is_nested(const hpf_field *field)
{
    hpf_index limit = INT64_MAX;
    int unseen = 0;

    for (int d = 0; d < field->ndims; d++)
        unseen += extent_of(field, d) > 1;
    for (int d; (d = next_slowest(field, limit)) >= 0; limit = field->stride[d], unseen--)
        if (field->stride[d] <= 0 || field->stride[d] * (extent_of(field, d) - 1) >= limit)
            return false;
    return unseen == 0;
}

bool hpfi_field_cell_at(const hpf_field *field, uintptr_t address, hpf_index cell[])
{
    uintptr_t left = (address - (uintptr_t)field->base) / field->element_size;
    hpf_index limit = INT64_MAX;

    for (int d = 0; d < field->ndims; d++)
        cell[d] = field->stored[d].lo;
    for (int d; (d = next_slowest(field, limit)) >= 0; limit = field->stride[d]) {
        const uintptr_t position = left / (uintptr_t)field->stride[d];
        if (position >= (uintptr_t)extent_of(field, d))
            return false;
        cell[d] += (hpf_index)position;
        left %= (uintptr_t)field->stride[d];
    }
    return left == 0;
}

static bool has_shadow(const hpf_array *array, int d)
{
    return array->view.shadow[d].lo != 0 || array->view.shadow[d].hi != 0;
}

/* Whether a use has the coordinates of the iterations along a dimension of its array. */
static bool shares_coordinates(const hpfi_declaration *declaration, int u, int d)
{
    const hpfi_declared_use *use = &declaration->use[u];
    const hpfi_map *map = declaration->array[u]->map;

    if (use->follows[d] < 0)
        return map->dim[d].contiguous;
    return (map->dim[d].contiguous && declaration->home->dim[use->follows[d]].contiguous) ||
           (!use->subscripted && hpfi_map_equal(map, declaration->home));
}

static void add_use(hpfi_subject *subject, const hpfi_loop *loop, int u)
{
    const hpfi_declaration *declaration = &loop->declaration;
    const hpfi_declared_use *use = &declaration->use[u];
    const hpf_array *array = subject->array;

    subject->uses |= 1U << u;
    subject->written |= use->access != HPF_READ;
    subject->declared &= !use->anywhere;
    for (int d = 0; !use->shifts && d < declaration->ndims; d++)
        subject->declared &= declaration->home->dim[d].contiguous;
    for (int d = 0; !use->anywhere && d < array->map->ndims; d++) {
        const int along = use->follows[d];
        const bool shared = shares_coordinates(declaration, u, d);
        subject->declared &= shared || (use->shifts && along >= 0);
        if (!use->shifts || along < 0)
            continue;
        const bool tiles_cut = loop->checks.tiled && along != declaration->by_speed[0];
        if (!shared || declaration->whole[along] ||
            (array->map->dim[d].parts == 1 &&
             (declaration->section[along].count == 1 || (!has_shadow(array, d) && !tiles_cut))))
            subject->lenient |= 1U << d;
    }
}

static void settle(hpfi_subjects *subjects, hpfi_subject *subject)
{
    const hpf_array *array = subject->array;
    /* The program may have wrapped a table that is mapped read-only. */
    bool writable = !array->wrapped || subject->written;

    for (int d = 0; d < array->map->ndims; d++)
        writable |= has_shadow(array, d);
    subject->compared = subject->declared && array->in_flight == 0;
    for (const hpfi_subject *other = subjects->subject; other < subjects->subject + subjects->count;
         other++)
        subject->compared &= other == subject || !hpfi_arrays_overlap(array, other->array);
    subject->takes_poison = subject->compared && writable && hpfi_real_size(array->element) > 0;
}

void hpfi_subjects_init(hpfi_subjects *subjects, hpfi_loop *loop)
{
    const hpfi_declaration *declaration = &loop->declaration;

    subjects->loop = loop;
    subjects->count = 0;
    subjects->mark = hpfi_poison_mark();
    for (int u = 0; u < declaration->uses; u++) {
        hpf_array *array = declaration->array[u];
        int n = 0;
        subjects->of_use[u] = -1;
        if (hpfi_use_is_private(&declaration->use[u]))
            continue;
        while (n < subjects->count && subjects->subject[n].array != array)
            n++;
        hpfi_subject *subject = &subjects->subject[n];
        if (n == subjects->count) {
            *subject = (hpfi_subject){.array = array,
                                      .stored = hpfi_stored_cells(array, array->group->rank),
                                      .owned = hpfi_owned_cells(array->map, array->group->rank)};
            subject->declared = !array->options.irregular_halo &&
                                !hpfi_cells_are_empty(&subject->stored, array->map->ndims) &&
                                hpfi_field_is_nested(&loop->field[u]);
            subjects->count++;
        }
        subjects->of_use[u] = n;
        add_use(subject, loop, u);
    }
    for (int n = 0; n < subjects->count; n++)
        settle(subjects, &subjects->subject[n]);
}

static hpfi_span hull(hpfi_span a, hpfi_span b)
{
    if (b.count == 0)
        return a;
    return hpfi_span_between(hpfi_min(a.first, b.first),
                             hpfi_max(hpfi_span_last(a), hpfi_span_last(b)));
}

hpfi_cells hpfi_subject_widen(const hpfi_subjects *subjects, int use, const hpfi_cells *iterations)
{
    const hpfi_declaration *declaration = &subjects->loop->declaration;
    const hpfi_subject *subject = &subjects->subject[subjects->of_use[use]];
    const hpfi_declared_use *declared = &declaration->use[use];
    hpfi_cells wide = *iterations;

    for (int d = 0; d < declaration->ndims; d++)
        HPFI_FOR_CELLS(box, &subjects->loop->iterations)
            if (declaration->whole[d])
                wide.span[d] = hull(wide.span[d], box->span[d]);
    for (int d = 0; declared->shifts && d < subject->array->map->ndims; d++) {
        const int along = declared->follows[d];
        if (along < 0 || !(subject->lenient >> d & 1))
            continue;
        /* Without common coordinates, any iteration that reaches a stored cell counts. */
        const hpfi_span stored = subject->stored.span[d], reach = declared->reach.span[along];
        wide.span[along] = shares_coordinates(declaration, use, d)
                               ? hull(wide.span[along], subject->owned.span[d])
                               : hpfi_span_between(stored.first - hpfi_span_last(reach),
                                                   hpfi_span_last(stored) - reach.first);
    }
    return wide;
}

int hpfi_poison_in_partials(const hpfi_subjects *subjects)
{
    const hpfi_totals *totals = &subjects->loop->totals;
    int found = -1;

    for (int thread = 0; totals->count > 0 && thread < totals->threads; thread++)
        for (size_t size = sizeof(float); found < 0 && size <= sizeof(double); size *= 2)
            if (size == sizeof(double) || subjects->loop->checks.reduces_floats)
                found = hpfi_poison_find(totals->of_thread[thread].values, totals->bytes, size,
                                         subjects->mark);
    return found < subjects->count ? found : -1;
}

hpf_status hpfi_fault_undeclared(const hpfi_subject *subject, const char *how, const char *where)
{
    return HPFI_FAIL(HPF_ERR_STATE,
                     "the kernel %s an undeclared cell of %s%s%s; declare every offset "
                     "that it uses, with a shadow to hold them, and list the uses in the order "
                     "in which the kernel takes its fields",
                     how, subject->array->label, where ? ", " : "", where ? where : "");
}

hpf_status hpfi_fault_store(const hpfi_subject *subject)
{
    if (subject->written)
        return hpfi_fault_undeclared(subject, "stores to", NULL);
    return HPFI_FAIL(HPF_ERR_STATE,
                     "the kernel stores to %s, which it may only read; list the uses in the order "
                     "in which the kernel takes its fields, or declare it HPF_UPDATES",
                     subject->array->label);
}

hpf_status hpfi_fault_recurrence(const hpfi_loop *loop, const hpf_array *array, int dim)
{
    return HPFI_FAIL(HPF_ERR_STATE,
                     "an iteration reads a cell of %s that another stores to, along the %s "
                     "dimension, which %s; give the loop an order or colours, or store to a second "
                     "array",
                     array->label, hpfi_ordinal(dim),
                     loop->declaration.whole[dim] ? "is whole only within each rank"
                                                  : "ranks and threads may cut");
}
