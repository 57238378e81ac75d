/* Collecting the description of a nest. Nothing else runs between its first call and its last. */
#include "fc/nest.h"

#include "fc/device.h"
#include "fc/xmp_calls.h"

#include <stdlib.h>
#include <string.h>

enum { LOCAL_ALIGNMENT = 16 };

static hpffi_nest nest = {.use = (hpffi_use[HPFF_MOST_USES]){{0}},
                          .argument = (hpffi_argument[HPFF_MOST_ARGUMENTS]){{0}},
                          .integer = (hpf_index[HPFFI_MOST_INTEGERS]){0},
                          .offset =
                              (hpf_index[HPFF_MOST_USES * HPFF_MOST_TERMS * HPF_MAX_DIMS * 2]){0}};

void hpff_nest(const char *name, intptr_t body, bool one_thread)
{
    hpffi_context();
    nest.name = name;
    nest.body = (void (*)(void))body; /* NOLINT(performance-no-int-to-ptr): Fortran's LOC */
    nest.one_thread = one_thread;
    nest.on_device = nest.is_offloaded = false;
    nest.loops = nest.uses = nest.arguments = nest.integers = nest.reductions = nest.offsets = 0;
    nest.local_bytes = 0;
    nest.node_threads = 0;
}

void hpff_on_node(void)
{
    nest.node_threads = 1;
    hpffi_nest_unlimit();
}

void hpff_limit(int loop, const hpf_index iterations[])
{
    hpffi_nest_limit(&nest, loop - 1,
                     (hpf_range){iterations[HPFF_FIRST - 1], iterations[HPFF_LAST - 1],
                                 iterations[HPFF_STEP - 1]});
}

void hpff_integers(int count, const hpf_index values[])
{
    if (nest.integers + count > HPFFI_MOST_INTEGERS)
        hpffi_fail("%s: the nest has too many arrays", nest.name);
    for (int n = 0; n < count; n++)
        nest.integer[nest.integers++] = values ? values[n] : 1;
}

void hpff_loop(hpf_index lo, hpf_index hi, hpf_index step, int order)
{
    nest.loop[nest.loops++] = (hpffi_loop){.lo = lo, .hi = hi, .step = step, .order = order};
    hpff_integers(3, (hpf_index[]){lo, hi, step});
}

hpf_index hpff_offload(intptr_t choose)
{
    hpf_index on_gpu = 0;

    nest.is_offloaded = true;
    nest.on_device = hpffi_open_device(choose, &on_gpu);
    return on_gpu;
}

static hpffi_argument *add_argument(hpffi_argument_kind kind, intptr_t variable, size_t bytes)
{
    hpffi_argument *argument = &nest.argument[nest.arguments++];

    /* NOLINTNEXTLINE(performance-no-int-to-ptr): Fortran's LOC */
    *argument = (hpffi_argument){.kind = kind, .variable = (char *)variable, .bytes = bytes};
    if (kind == HPFFI_REDUCED || kind == HPFFI_SELECTION || kind == HPFFI_SELECTED) {
        argument->at_local = nest.local_bytes;
        nest.local_bytes += (bytes + LOCAL_ALIGNMENT - 1) / LOCAL_ALIGNMENT * LOCAL_ALIGNMENT;
    }
    return argument;
}

static hpffi_subscript subscript_of(const hpffi_use *use, int own, const hpf_index given[])
{
    hpffi_subscript subscript = {(int)given[0], given[1], given[2], {INT64_MAX, INT64_MIN}};

    for (int term = 0; term < use->terms; term++) {
        const hpf_index *range = use->offsets + 2 * (ptrdiff_t)(term * use->rank + own);
        subscript.offsets.lo = hpffi_min(subscript.offsets.lo, range[0]);
        subscript.offsets.hi = hpffi_max(subscript.offsets.hi, range[1]);
    }
    return subscript;
}

void hpff_use(hpff_key key, int mode, int rank, int terms, const hpf_index subscripts[])
{
    hpffi_use *use = &nest.use[nest.uses];
    const size_t offsets = 2 * (size_t)terms * (size_t)rank;

    add_argument(HPFFI_USE, 0, 0)->number = nest.uses++;
    *use = (hpffi_use){.array = key ? hpffi_array_of(key) : NULL,
                       .mode = mode,
                       .terms = terms,
                       .rank = rank,
                       .offsets = &nest.offset[nest.offsets],
                       .first_integer = nest.integers};
    hpff_integers(2 * rank, NULL);
    memcpy(&nest.offset[nest.offsets], subscripts + 3 * (ptrdiff_t)rank,
           offsets * sizeof *subscripts);
    nest.offsets += (int)offsets;
    if (!key)
        return;
    if (nest.node_threads > 0) {
        use->access = hpffi_find_parts(use->array);
    } else {
        hpffi_move_parts(use->array, nest.on_device, nest.name);
        use->access = hpffi_access_parts(use->array, mode & HPFF_STORES);
    }
    for (int d = 0; d < use->access.ndims; d++) {
        const int own = use->access.dim[d];
        if (own >= 0)
            use->subscript[d] = subscript_of(use, own, subscripts + 3 * (ptrdiff_t)own);
        use->subscript[d].base += use->access.offset[d];
    }
}

void hpff_read(intptr_t variable, size_t bytes)
{
    add_argument(HPFFI_READ, variable, bytes);
}

void hpff_read_strided(const CFI_cdesc_t *variable)
{
    const hpffi_layout layout = hpffi_layout_of(variable);
    char *packed = hpffi_pack(&layout);

    add_argument(HPFFI_READ, (intptr_t)packed, hpffi_layout_bytes(&layout))->held =
        packed == layout.base ? NULL : packed;
}

void hpff_merged(intptr_t variable, size_t bytes)
{
    add_argument(HPFFI_MERGED, variable, bytes);
}

void hpff_reduced(intptr_t variable, size_t bytes, int type_class, int size, int op)
{
    hpffi_argument *argument = add_argument(HPFFI_REDUCED, variable, bytes);

    argument->type_class = type_class;
    argument->size = (size_t)size;
    argument->number = nest.reductions;
    /* A logical value is the integer 0 or 1. */
    nest.reduction[nest.reductions++] = (hpf_scalars){
        .count = (hpf_index)(bytes / (size_t)size),
        .type = hpffi_type(type_class == HPFF_LOGICAL ? HPFF_INTEGER : type_class, (size_t)size),
        .op = (hpf_op)op};
}

void hpff_select(int selection, int type_class)
{
    hpffi_argument *argument =
        add_argument(HPFFI_SELECTION, 0, (1 + HPFF_MOST_LOOPS) * sizeof(hpf_index));

    argument->number = selection;
    argument->type_class = type_class;
}

void hpff_selected(intptr_t variable, size_t bytes)
{
    add_argument(HPFFI_SELECTED, variable, bytes);
}

void hpff_run(void)
{
    bool is_empty = false;

    for (int l = 0; l < nest.loops; l++)
        is_empty |= nest.loop[l].step != 0 && hpffi_trips(&nest.loop[l]) == 0;
    if (!is_empty && nest.node_threads > 0) {
        hpffi_nest_run_on_node(&nest);
    } else if (!is_empty) {
        if (!nest.use[0].array)
            hpffi_fail("%s: a mapped array is not allocated, or not present", nest.name);
        hpffi_results_begin(&nest);
        hpffi_nest_run(&nest);
        hpffi_results_end(&nest);
    }
    for (int a = 0; a < nest.arguments; a++)
        free(nest.argument[a].held);
}

void hpff_defer(void)
{
    nest.may_wait = true;
    hpff_run();
    nest.may_wait = false;
}
