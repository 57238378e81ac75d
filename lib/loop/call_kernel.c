/* Gives a kernel the iterations of some cells, in the kind of boxes that suits them. */
#include "loop/call_kernel.h"

#include "base/denormals.h"
#include "comm/profile/record.h"
#include "device/streams.h"
#include "loop/boxes/boxes.h"
#include "loop/colours.h"

#include <stdatomic.h>

void hpfi_boxes_prepare(hpfi_kernel_caller *caller)
{
    caller->tables = hpfi_index_tables_create(caller);
    caller->short_rows = hpfi_has_short_rows(caller);
    caller->reused_bytes = hpfi_reused_bytes(caller);
}

void hpfi_boxes_unprepare(hpfi_kernel_caller *caller)
{
    free(caller->tables);
    caller->tables = NULL;
}

uint64_t hpfi_next_run(void)
{
    static _Atomic uint64_t runs;

    return atomic_fetch_add_explicit(&runs, 1, memory_order_relaxed) + 1;
}

void hpfi_field_of(const hpf_array *array, hpf_field *field)
{
    const hpf_view *view = &array->view;

    field->origin = view->data;
    field->base = view->base;
    field->element_size = array->element.size;
    field->type = array->element.type;
    field->label = array->label;
    field->ndims = view->ndims;
    for (int d = 0; d < view->ndims; d++) {
        field->origin =
            hpfi_moved(field->origin, -view->first[d], view->stride[d], array->element.size);
        field->stride[d] = view->stride[d];
        field->stored[d] = (hpf_bounds){view->first[d] - view->shadow[d].lo,
                                        view->first[d] + view->count[d] - 1 + view->shadow[d].hi};
    }
}

static inline void call(const hpfi_kernel_caller *caller, const hpfi_cells *cells, int thread,
                        struct hpf_partials *partials)
{
    hpf_box box = caller->box;
    bool solid = caller->solid;

    box.thread = thread;
    box.partials = partials;
    for (int d = 0; d < box.ndims; d++) {
        const hpfi_span span = cells->span[d];
        if (span.count == 0)
            return;
        box.lo[d] = span.first;
        box.hi[d] = span.first + span.count - 1;
        box.by[d] = 1;
        if (caller->wraps >> d & 1)
            solid &= hpfi_span_inside(span, caller->section[d]);
    }
    if (!solid)
        hpfi_call_scattered(caller, cells, &box);
    else if (caller->short_rows && !box.nest)
        hpfi_call_joined(caller, &box);
    else if (caller->reused_bytes > 0 && !box.nest)
        hpfi_call_blocked(caller, &box);
    else
        hpfi_call_box(caller, &box);
}

static __attribute__((noinline)) void call_minding_denormals(const hpfi_kernel_caller *caller,
                                                             const hpfi_cells *cells, int thread,
                                                             struct hpf_partials *partials)
{
    const hpfi_group *group = caller->group;
    const hpfi_float_state before = hpfi_denormals_begin(group->settings.flush_denormals);
    HPFI_DEVICE_WORK(caller->box.device, HPFI_GPU_KERNEL);

    call(caller, cells, thread, partials);
    if (hpfi_denormals_end(before) && !group->settings.flush_denormals && HPFI_RECORDS(group))
        hpfi_recorder_denormals(group->recorder);
}

void hpfi_call_kernel(const hpfi_kernel_caller *caller, const hpfi_cells *cells, int thread,
                      struct hpf_partials *partials)
{
    if (caller->colouring)
        hpfi_call_coloured(caller, cells, thread, partials);
    else if (caller->group &&
             (caller->group->settings.flush_denormals || HPFI_RECORDS(caller->group)))
        call_minding_denormals(caller, cells, thread, partials);
    else
        call(caller, cells, thread, partials);
}
