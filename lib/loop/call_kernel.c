#include "loop/call_kernel.h"

#include "hpfrt/nest_state.h"
#include "loop/colours.h"

#include <string.h>

/* A box under construction, one dimension after another. */
typedef struct {
    const hpfi_kernel_caller *sweep;
    const hpfi_cells *cells;
    hpf_box box;
    hpf_index unwrap[HPF_MAX_DIMS]; /* the coordinate less the index that the kernel sees */
    hpf_field field[HPF_MAX_USES];
} cursor;

/* An origin may lie far outside its array, so the arithmetic is unsigned. */
static void *moved(const void *address, hpf_index cells, hpf_index stride, size_t size)
{
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    return (void *)((uintptr_t)address + (uintptr_t)cells * (uintptr_t)stride * size);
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
        field->origin = moved(field->origin, -view->first[d], view->stride[d], array->element.size);
        field->stride[d] = view->stride[d];
        field->stored[d] = (hpf_bounds){view->first[d] - view->shadow[d].lo,
                                        view->first[d] + view->count[d] - 1 + view->shadow[d].hi};
    }
}

/* The coordinate of the box's first index in an array, less that index. */
static hpf_index shift_of(const cursor *c, int use, int d)
{
    const hpf_array *array = c->sweep->array[use];
    const hpfi_dim *dim = &array->map->dim[d];
    const hpfi_declared_use *declared =
        c->sweep->declaration ? &c->sweep->declaration->use[use] : NULL;
    const int along = declared ? declared->follows[d] : d;

    if (along < 0 || (declared && hpfi_use_is_private(declared)))
        return 0;
    const hpf_index index = c->box.lo[along];
    if (dim->contiguous)
        return c->sweep->unshifted >> use & 1 ? 0 : c->unwrap[along];
    if (index < dim->lo || index >= dim->lo + dim->extent)
        return 0;
    /* With "*", the index may be another rank's, which a distributed table cannot place. */
    if (dim->directory && !hpfi_dim_holds(dim, dim->directory->part, index))
        return 0;
    return array->view.first[d] + hpfi_dim_local(dim, index) - index;
}

static void invoke(const hpfi_kernel_caller *caller, const hpf_box *box)
{
    static const hpf_index zero = 0;

    if (box->nest) {
        box->nest->given = box->nest->twin = box;
        box->nest->zero = &zero;
    }
    caller->kernel(box);
}

static void call(cursor *c)
{
    for (int use = 0; use < c->box.fields; use++) {
        const hpf_field *plain = &c->sweep->box.field[use];
        hpf_field *field = &c->field[use];
        field->origin = plain->origin;
        for (int d = 0; d < plain->ndims; d++) {
            const hpf_index shift = shift_of(c, use, d);
            field->origin = moved(field->origin, shift, plain->stride[d], plain->element_size);
            field->stored[d] =
                (hpf_bounds){plain->stored[d].lo - shift, plain->stored[d].hi - shift};
        }
    }
    invoke(c->sweep, &c->box);
}

static void descend(cursor *c, int d);

static void visit(cursor *c, int d, hpfi_span indices)
{
    const hpf_index length = indices.step == 1 ? indices.count : 1;

    for (hpf_index n = 0; n < indices.count; n += length) {
        c->box.lo[d] = indices.first + n * indices.step;
        c->box.hi[d] = c->box.lo[d] + length - 1;
        descend(c, d - 1);
    }
}

static void visit_scattered(cursor *c, int d)
{
    const hpfi_dim *dim = &c->sweep->home->dim[d];
    const int part = c->sweep->place->part[d];
    const hpf_index start = c->cells->span[d].first - hpfi_dim_first(dim, part);
    const hpfi_span span =
        hpfi_span_clip(c->sweep->section[d], hpfi_dim_global(dim, part, start),
                       hpfi_dim_global(dim, part, start + c->cells->span[d].count - 1));

    for (hpfi_run run = {0}; run.position + run.count < span.count;) {
        run = hpfi_dim_next_run(dim, part, span, run.position + run.count);
        if (run.count == 0)
            return;
        visit(c, d, (hpfi_span){span.first + run.position * span.step, run.count, span.step});
    }
}

static void visit_images(cursor *c, int d)
{
    const hpfi_dim *dim = &c->sweep->home->dim[d];
    const hpfi_span section = c->sweep->section[d], all = c->cells->span[d];

    for (hpf_index shift = hpfi_floor_div(all.first - dim->lo, dim->extent) * dim->extent;
         dim->lo + shift <= hpfi_span_last(all); shift += dim->extent) {
        const hpfi_span wrapped = {all.first - shift, all.count, all.step};
        c->unwrap[d] = shift;
        visit(c, d, hpfi_span_clip(wrapped, section.first, hpfi_span_last(section)));
    }
}

static void descend(cursor *c, int d)
{
    if (d < 0)
        call(c);
    else if (!c->sweep->home->dim[d].contiguous)
        visit_scattered(c, d);
    else if (c->sweep->wraps >> d & 1)
        visit_images(c, d);
    else
        visit(c, d, c->cells->span[d]);
}

static __attribute__((noinline)) void run_in_pieces(const hpfi_kernel_caller *sweep,
                                                    const hpfi_cells *cells, const hpf_box *box)
{
    cursor c;

    c.sweep = sweep;
    c.cells = cells;
    c.box = *box;
    c.box.field = memcpy(c.field, box->field, (size_t)box->fields * sizeof *box->field);
    memset(c.unwrap, 0, sizeof c.unwrap);
    descend(&c, box->ndims - 1);
}

void hpfi_call_kernel(const hpfi_kernel_caller *sweep, const hpfi_cells *cells, int thread,
                      struct hpf_partials *partials)
{
    hpf_box box = sweep->box;
    bool whole = sweep->solid;

    if (sweep->colouring) {
        hpfi_call_coloured(sweep, cells, thread, partials);
        return;
    }
    box.thread = thread;
    box.partials = partials;
    for (int d = 0; d < box.ndims; d++) {
        const hpfi_span span = cells->span[d];
        if (span.count == 0)
            return;
        box.lo[d] = span.first;
        box.hi[d] = span.first + span.count - 1;
        box.by[d] = 1;
        if (sweep->wraps >> d & 1)
            whole &= hpfi_span_inside(span, sweep->section[d]);
    }
    if (whole)
        invoke(sweep, &box);
    else
        run_in_pieces(sweep, cells, &box);
}
