/* Watches a boundary kernel on one line of cells. Other ranks and threads may be reading the array,
 * so the kernel gets a copy that holds the line's true values among poison. */
#include "loop/check/boundary.h"

#include "base/key.h"
#include "loop/boxes/remainder.h"
#include "loop/check/log.h"
#include "loop/check/poison.h"

#include <fenv.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

/* The copy of a large array has pages only near the line. */
enum { NEAR = 3, POISONED_THROUGHOUT = 1 << 20, ALIGNMENT = 4096 };
/* Of the table of rules that have passed. */
enum { SETS = 256, WAYS = 8 };

static _Atomic(const hpfi_group *) faulty_group;
static char fault_message[HPFI_MESSAGE_SIZE];

typedef struct {
    struct hpf_nest nest; /* first, so that the nest's call finds the rest */
    struct hpf_nest_access access[HPFI_LOG_SIZE];
    const hpf_array *array;
    hpf_field field;
    hpfi_cells sample, allowed;
    ptrdiff_t to_copy; /* in bytes, from a cell of the array */
    uint32_t mark;
    bool strayed, differs;
} line_watch;

static void check_iteration(struct hpf_nest *nest)
{
    line_watch *watch = (line_watch *)nest;
    const unsigned count = nest->accesses < HPFI_LOG_SIZE ? nest->accesses : HPFI_LOG_SIZE;
    hpf_index cell[HPF_MAX_DIMS];

    nest->accesses = 0;
    for (unsigned n = 0; n < count; n++) {
        if (watch->access[n].use != 1)
            continue;
        watch->strayed |= !hpfi_field_cell_at(&watch->field, watch->access[n].address, cell);
        for (int d = 0; !watch->strayed && d < watch->field.ndims; d++)
            watch->strayed = hpfi_span_clip(watch->allowed.span[d], cell[d], cell[d]).count == 0;
    }
}

static void poison_row(char *row, ptrdiff_t step, hpf_index count, void *argument)
{
    const line_watch *watch = argument;

    for (hpf_index i = 0; i < count; i++)
        hpfi_poison(watch->array->element, row + i * step + watch->to_copy,
                    watch->field.element_size, watch->mark);
}

static void copy_row(char *row, ptrdiff_t step, hpf_index count, void *argument)
{
    const line_watch *watch = argument;

    for (hpf_index i = 0; i < count; i++)
        memcpy(row + i * step + watch->to_copy, row + i * step, watch->field.element_size);
}

static void compare_row(char *row, ptrdiff_t step, hpf_index count, void *argument)
{
    line_watch *watch = argument;

    for (hpf_index i = 0; i < count; i++)
        watch->differs |=
            memcmp(row + i * step + watch->to_copy, row + i * step, watch->field.element_size) != 0;
}

static void search_row(char *row, ptrdiff_t step, hpf_index count, void *argument)
{
    line_watch *watch = argument;

    for (hpf_index i = 0; i < count; i++)
        watch->strayed |=
            hpfi_poison_find_in(watch->array->element, row + i * step + watch->to_copy,
                                watch->field.element_size, watch->mark) == 0;
}

static void copy_row_back(char *row, ptrdiff_t step, hpf_index count, void *argument)
{
    const line_watch *watch = argument;

    for (hpf_index i = 0; i < count; i++)
        memcpy(row + i * step, row + i * step + watch->to_copy, watch->field.element_size);
}

/* A line has all the components of a cell: the dimensions that have no shadow and no rank cuts.
 * Along itself, it has all that the rank owns, since that is always at hand. */
static void choose_line(line_watch *watch, const hpfi_cells *cells, int dim, hpf_index depth)
{
    const hpf_array *array = watch->array;
    const hpfi_cells stored = hpfi_stored_cells(array, array->group->rank);
    const hpfi_cells owned = hpfi_owned_cells(array->map, array->group->rank);

    watch->sample = watch->allowed = *cells;
    for (int d = 0; d < array->map->ndims; d++) {
        const hpfi_dim *layout = &array->map->dim[d];
        if (d == dim && cells->span[d].first < layout->lo)
            watch->allowed.span[d] =
                hpfi_span_clip(stored.span[d], -HPFI_FAR,
                               hpfi_max(layout->lo + depth - 1, hpfi_span_last(owned.span[d])));
        else if (d == dim)
            watch->allowed.span[d] = hpfi_span_clip(
                stored.span[d], hpfi_min(hpfi_dim_hi(layout) - depth + 1, owned.span[d].first),
                HPFI_FAR);
        else if (layout->parts == 1 && stored.span[d].count == owned.span[d].count)
            watch->allowed.span[d] = stored.span[d];
        else
            watch->allowed.span[d] = watch->sample.span[d] =
                hpfi_span_slice(cells->span[d], cells->span[d].count / 2, 1);
    }
}

/* Returns the block to free, or NULL if there is no memory for a copy. */
static char *make_copy(line_watch *watch)
{
    const hpf_array *array = watch->array;
    const hpfi_footprint footprint = hpfi_array_footprint(array);
    const hpfi_cells stored = hpfi_stored_cells(array, array->group->rank);
    const size_t bytes = footprint.end - footprint.begin;
    hpfi_cells near = stored;
    size_t margin = 0;

    for (int d = 0; d < array->map->ndims; d++) {
        const hpfi_span line = watch->allowed.span[d];
        margin += NEAR * (size_t)array->view.stride[d] * array->element.size;
        if (bytes > POISONED_THROUGHOUT)
            near.span[d] =
                hpfi_span_clip(stored.span[d], line.first - NEAR, hpfi_span_last(line) + NEAR);
    }
    char *block = hpfi_calloc(bytes + 2 * margin + ALIGNMENT, 1);
    if (!block)
        return NULL;
    uintptr_t begin = (uintptr_t)block + margin;
    begin += (footprint.begin - begin) % ALIGNMENT;
    watch->to_copy = (ptrdiff_t)(begin - footprint.begin);
    hpfi_for_each_row(array, &near, poison_row, watch);
    hpfi_for_each_row(array, &watch->allowed, copy_row, watch);
    /* NOLINTBEGIN(performance-no-int-to-ptr) */
    watch->field.origin = (void *)((uintptr_t)watch->field.origin + (uintptr_t)watch->to_copy);
    watch->field.base = (void *)((uintptr_t)watch->field.base + (uintptr_t)watch->to_copy);
    /* NOLINTEND(performance-no-int-to-ptr) */
    return block;
}

static void report(const hpf_array *array, int dim)
{
    const hpfi_group *none = NULL;

    if (atomic_compare_exchange_strong(&faulty_group, &none, array->group))
        snprintf(fault_message, sizeof fault_message,
                 "the boundary kernel in the %s dimension of %s reads off its own line, "
                 "or deeper than its rule's depth; put such a layer inside the bounds and run a "
                 "loop on that section, or raise the depth",
                 hpfi_ordinal(dim), array->label);
}

/* A kernel may reach the array by a pointer of its own and leave the copy as it was. So the line's
 * old values are set aside, to tell which of the two has been stored to. */
static void run_on_copy(line_watch *watch, const hpfi_kernel_caller *watched, int thread)
{
    const ptrdiff_t to_copy = watch->to_copy;
    const hpfi_footprint footprint = hpfi_array_footprint(watch->array);
    char *old = hpfi_calloc(footprint.end - footprint.begin, 1);
    const ptrdiff_t to_old = (ptrdiff_t)((uintptr_t)old - footprint.begin);
    fenv_t traps;

    watch->to_copy = to_old;
    if (old)
        hpfi_for_each_row(watch->array, &watch->sample, copy_row, watch);
    feholdexcept(&traps);
    hpfi_call_kernel(watched, &watch->sample, thread, NULL);
    fesetenv(&traps);
    if (old)
        hpfi_for_each_row(watch->array, &watch->sample, compare_row, watch);
    watch->to_copy = to_copy;
    hpfi_for_each_row(watch->array, &watch->sample, search_row, watch);
    if (!watch->differs)
        hpfi_for_each_row(watch->array, &watch->sample, copy_row_back, watch);
    free(old);
}

/* False after a fault. */
static bool call_watched(const hpfi_kernel_caller *caller, const hpfi_cells *cells, int dim,
                         hpf_index depth, int thread)
{
    const hpf_array *array = caller->array[0];
    const bool traceable = hpfi_real_size(array->element) > 0;
    line_watch watch = {.nest = {.form = HPFI_LOGGED, .check_iteration = check_iteration},
                        .array = array,
                        .field = caller->box.field[0],
                        .mark = hpfi_poison_mark()};
    hpfi_kernel_caller watched = *caller;
    int by_speed[HPF_MAX_DIMS];
    hpfi_remainder rest;

    if (!hpfi_field_is_nested(&watch.field)) {
        hpfi_call_kernel(caller, cells, thread, NULL);
        return true;
    }
    watch.nest.access = watch.access;
    watched.box.field = &watch.field;
    watched.box.nest = &watch.nest;
    choose_line(&watch, cells, dim, depth);
    char *block = traceable || array->group->settings.check ? make_copy(&watch) : NULL;
    if (block && traceable)
        run_on_copy(&watch, &watched, thread);
    else
        hpfi_call_kernel(&watched, &watch.sample, thread, NULL);
    /* Under HPFRT_CHECK=1, other types show their poison by a run on the true values. */
    if (block && !traceable) {
        hpfi_call_kernel(caller, &watch.sample, thread, NULL);
        hpfi_for_each_row(array, &watch.sample, compare_row, &watch);
        watch.strayed |= watch.differs;
    }
    free(block);
    if (watch.strayed) {
        report(array, dim);
        return false;
    }
    for (int d = 0; d < array->map->ndims; d++)
        by_speed[d] = hpfi_array_dim_by_speed(array, d);
    hpfi_remainder_init(&rest, array->map->ndims, by_speed, cells);
    hpfi_remainder_take(&rest, 0, &watch.sample);
    for (int n = 0; n < rest.count; n++)
        hpfi_call_kernel(caller, &rest.box[n], thread, NULL);
    return true;
}

void hpfi_call_boundary_kernel(const hpfi_kernel_caller *caller, const hpfi_cells *cells, int dim,
                               hpf_index depth, int thread)
{
    static _Atomic uint64_t passed[SETS][WAYS];
    const hpf_array *array = caller->array[0];
    uint64_t hash = hpfi_hash_word((uintptr_t)caller->kernel, (uintptr_t)array);

    hash = hpfi_hash_word(hash, (uint64_t)array->serial ^ (uint64_t)array->generation << 24);
    hash = hpfi_hash_word(hash,
                          2 * (uint64_t)dim + (cells->span[dim].first < array->map->dim[dim].lo));
    _Atomic uint64_t *set = passed[hash % SETS];
    bool known = hpfi_cells_are_empty(cells, array->map->ndims) || caller->box.device;

    for (int way = 0; !known && !array->group->settings.check && way < WAYS; way++)
        known = atomic_load_explicit(&set[way], memory_order_relaxed) == hash;
    if (known)
        hpfi_call_kernel(caller, cells, thread, NULL);
    else if (call_watched(caller, cells, dim, depth, thread))
        for (int way = 0; way < WAYS; way++)
            hash = atomic_exchange_explicit(&set[way], hash, memory_order_relaxed);
}

hpf_status hpfi_take_boundary_fault(const hpfi_group *group)
{
    if (atomic_load_explicit(&faulty_group, memory_order_relaxed) != group)
        return HPF_SUCCESS;
    hpfi_message_set("%s", fault_message);
    atomic_store(&faulty_group, NULL);
    return HPF_ERR_STATE;
}
