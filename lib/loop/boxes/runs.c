/* Cuts cells into runs of consecutive global indices, and shifts the fields to match each. */
#include "loop/boxes/boxes.h"

#include <limits.h>
#include <string.h>

/* A box under construction, one dimension after another. */
typedef struct {
    const hpfi_kernel_caller *caller;
    const hpfi_cells *cells;
    bool steps;
    hpfi_tripwire *tripwire;
    bool shifts; /* some field may need a shift */
    hpf_box box;
    hpf_index shift[HPF_MAX_DIMS]; /* the home's coordinate less the index that the kernel sees */
    hpf_field field[HPF_MAX_USES];
} cursor;

/* The coordinate of the box's first index in an array, less that index. */
static hpf_index shift_of(const cursor *c, int use, int d)
{
    const hpfi_kernel_caller *caller = c->caller;
    const hpf_array *array = caller->array[use];
    const hpfi_dim *dim = &array->map->dim[d];
    const hpfi_declared_use *declared = caller->declaration ? &caller->declaration->use[use] : NULL;
    const int along = declared ? declared->follows[d] : d;

    if (along < 0 || (declared && hpfi_use_is_private(declared)))
        return 0;
    const hpf_index index = c->box.lo[along];
    if (dim->contiguous)
        return caller->unshifted >> use & 1 || !caller->home->dim[along].contiguous
                   ? 0
                   : c->shift[along];
    if (caller->aligned >> use & 1)
        return c->shift[d];
    if (index < dim->lo || index >= dim->lo + dim->extent)
        return 0;
    /* With "*", the index may be another rank's, which a distributed table cannot place. */
    if (dim->directory && !hpfi_dim_holds(dim, dim->directory->part, index))
        return 0;
    return array->view.first[d] + hpfi_dim_local(dim, index) - index;
}

static void call(cursor *c)
{
    for (int use = 0; c->shifts && use < c->box.fields; use++) {
        const hpf_field *plain = &c->caller->box.field[use];
        hpf_field *field = &c->field[use];
        field->origin = plain->origin;
        for (int d = 0; d < plain->ndims; d++) {
            const hpf_index shift = shift_of(c, use, d);
            field->origin = hpfi_moved(field->origin, shift, plain->stride[d], plain->element_size);
            field->stored[d] =
                (hpf_bounds){plain->stored[d].lo - shift, plain->stored[d].hi - shift};
        }
    }
    if (c->tripwire)
        hpfi_tripwire_call(c->tripwire, c->caller->kernel, &c->box);
    else
        hpfi_call_box(c->caller, &c->box);
}

static void descend(cursor *c, int d);

static void visit(cursor *c, int d, hpfi_span indices)
{
    const bool together = indices.step == 1 || (c->steps && indices.step <= INT_MAX);
    const hpf_index length = together ? indices.count : 1;

    c->box.by[d] = together ? (int)indices.step : 1;
    for (hpf_index n = 0; n < indices.count; n += length) {
        c->box.lo[d] = indices.first + n * indices.step;
        c->box.hi[d] = c->box.lo[d] + (length - 1) * indices.step;
        descend(c, d - 1);
    }
}

static void visit_scattered(cursor *c, int d)
{
    const hpfi_dim *dim = &c->caller->home->dim[d];
    const int part = c->caller->place->part[d];
    const hpf_index first = hpfi_dim_first(dim, part), start = c->cells->span[d].first - first;
    const hpfi_span span =
        hpfi_span_clip(c->caller->section[d], hpfi_dim_global(dim, part, start),
                       hpfi_dim_global(dim, part, start + c->cells->span[d].count - 1));

    for (hpfi_run run = {0}; run.position + run.count < span.count;) {
        run = hpfi_dim_next_run(dim, part, span, run.position + run.count);
        if (run.count == 0)
            return;
        const hpfi_span indices = hpfi_span_slice(span, run.position, run.count);
        c->shift[d] = first + hpfi_dim_local(dim, indices.first) - indices.first;
        /* Other arrays' local indices need not keep step with the home's. */
        for (hpf_index n = 0; indices.step > 1 && n < indices.count; n++)
            visit(c, d, hpfi_span_slice(indices, n, 1));
        if (indices.step == 1)
            visit(c, d, indices);
    }
}

static void visit_images(cursor *c, int d)
{
    const hpfi_dim *dim = &c->caller->home->dim[d];
    const hpfi_span section = c->caller->section[d], all = c->cells->span[d];

    for (hpf_index shift = hpfi_floor_div(all.first - dim->lo, dim->extent) * dim->extent;
         dim->lo + shift <= hpfi_span_last(all); shift += dim->extent) {
        const hpfi_span wrapped = {all.first - shift, all.count, all.step};
        c->shift[d] = shift;
        visit(c, d, hpfi_span_clip(wrapped, section.first, hpfi_span_last(section)));
    }
}

static void descend(cursor *c, int d)
{
    if (d < 0)
        call(c);
    else if (!c->caller->home->dim[d].contiguous)
        visit_scattered(c, d);
    else if (c->caller->wraps >> d & 1)
        visit_images(c, d);
    else
        visit(c, d, c->cells->span[d]);
}

void hpfi_call_runs(const hpfi_kernel_caller *caller, const hpfi_cells *cells, const hpf_box *box,
                    bool steps, hpfi_tripwire *tripwire)
{
    cursor c;

    c.caller = caller;
    c.cells = cells;
    c.steps = steps;
    c.tripwire = tripwire;
    c.shifts = caller->wraps != 0;
    c.box = *box;
    for (int use = 0; use < box->fields; use++)
        for (int d = 0; d < box->field[use].ndims; d++)
            c.shifts |= !caller->array[use]->map->dim[d].contiguous;
    if (c.shifts)
        c.box.field = memcpy(c.field, box->field, (size_t)box->fields * sizeof *box->field);
    memset(c.shift, 0, sizeof c.shift);
    descend(&c, box->ndims - 1);
}
