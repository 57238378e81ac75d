/* Calling a nest's body on one box. Its first argument holds integers: the first index, last index
 * and step of each loop, and the bounds of its arrays. */
#include "fc/nest.h"

#include <stdalign.h>
#include <stdlib.h>
#include <string.h>

enum { STACK_BYTES = 1024, MOST_OFFLOADED_CELLS = 1 << 30 };

/* A body takes only addresses, and on every system that we run on the caller removes them, so one
 * prototype serves all bodies with no more arguments than it has. */
#define TYPES_4 void *, void *, void *, void *
#define TYPES_16 TYPES_4, TYPES_4, TYPES_4, TYPES_4
#define TYPES_64 TYPES_16, TYPES_16, TYPES_16, TYPES_16
#define VALUES_4(a) (a)[0], (a)[1], (a)[2], (a)[3]
#define VALUES_16(a) VALUES_4(a), VALUES_4((a) + 4), VALUES_4((a) + 8), VALUES_4((a) + 12)
#define VALUES_64(a) VALUES_16(a), VALUES_16((a) + 16), VALUES_16((a) + 32), VALUES_16((a) + 48)

static void call_body(void (*body)(void), int count, void *const a[])
{
    if (count <= 16)
        ((void (*)(TYPES_16))body)(VALUES_16(a));
    else if (count <= 64)
        ((void (*)(TYPES_64))body)(VALUES_64(a));
    else
        ((void (*)(TYPES_64, TYPES_64, TYPES_64, TYPES_64))body)(
            VALUES_64(a), VALUES_64(a + 64), VALUES_64(a + 128), VALUES_64(a + 192));
}

static hpf_index floor_of(hpf_index a, hpf_index b)
{
    return a / b - (a % b != 0 && (a < 0) != (b < 0));
}

/* The loop's first and last index within the box; false if it has none. */
static bool clip(const hpffi_loop *loop, const hpf_box *box, hpf_index ends[2])
{
    const hpf_index near = (loop->factor > 0 ? box->lo : box->hi)[loop->dim] - loop->offset;
    const hpf_index far = (loop->factor > 0 ? box->hi : box->lo)[loop->dim] - loop->offset;
    const hpf_index least = loop->factor == 1 ? near : -floor_of(-near, loop->factor);
    const hpf_index most = loop->factor == 1 ? far : floor_of(far, loop->factor);

    ends[0] = least;
    ends[1] = most;
    if (loop->step == 0 || loop->step == 1)
        return least <= most;
    const hpf_index first = -floor_of(loop->lo - (loop->step > 0 ? least : most), loop->step);
    const hpf_index last = floor_of((loop->step > 0 ? most : least) - loop->lo, loop->step);
    ends[0] = loop->lo + first * loop->step;
    ends[1] = loop->lo + last * loop->step;
    return first <= last;
}

/* Bounds with which an explicit-shape array has the field's strides, and its first element. */
static void *shape_field(const hpffi_nest *nest, const hpffi_use *use, const hpf_field *field,
                         hpf_index bounds[])
{
    hpf_index at = 0, stride = 1;
    int previous = -1;

    for (int d = 0; d < field->ndims; d++) {
        const int own = use->access.dim[d];
        const hpf_bounds stored = field->stored[d];
        if (own < 0) {
            at += (use->access.offset[d] - stored.lo) * field->stride[d];
            continue;
        }
        bounds[2 * (ptrdiff_t)own] = stored.lo - use->access.offset[d];
        bounds[2 * own + 1] = stored.hi - use->access.offset[d];
        if (stored.hi <= stored.lo)
            continue;
        /* The last dimension with several indices takes up the gap to this one. */
        if (field->stride[d] % stride != 0 || (previous < 0 && field->stride[d] != 1 && own == 0))
            hpffi_fail("%s: the part of %s is not laid out as a Fortran array", nest->name,
                       field->label);
        if (nest->is_offloaded && own < HPFF_NARROW_DIMS && field->stride[d] > INT32_MAX)
            hpffi_fail("%s: in a nest for a GPU, a plane of the part of '%s' must have under 2^31 "
                       "elements",
                       nest->name, use->array->name);
        const int wide = previous < 0 ? 0 : previous;
        if (own > 0)
            bounds[2 * wide + 1] = bounds[2 * (ptrdiff_t)wide] + field->stride[d] / stride - 1;
        stride = field->stride[d];
        previous = own;
    }
    return (char *)field->base + at * (ptrdiff_t)field->element_size;
}

static void run_box(const hpf_box *box)
{
    const hpffi_nest *nest = box->argument;
    hpf_index integers[HPFFI_MOST_INTEGERS], last[HPF_MAX_DIMS];
    alignas(16) char on_stack[STACK_BYTES];
    void *arguments[HPFF_MOST_ARGUMENTS] = {0};

    memcpy(integers, nest->integer, (size_t)nest->integers * sizeof *integers);
    for (int l = 0; l < nest->loops; l++) {
        hpf_index *ends = &integers[3 * (ptrdiff_t)l];
        if (!clip(&nest->loop[l], box, ends))
            return;
        last[l] = nest->loop[l].step < 0 ? -ends[1] : ends[1];
    }
    char *locals = nest->local_bytes > STACK_BYTES ? hpffi_allocate(nest->local_bytes) : on_stack;
    arguments[0] = integers;
    for (int a = 0; a < nest->arguments; a++) {
        const hpffi_argument *argument = &nest->argument[a];
        const hpffi_use *use = &nest->use[argument->kind == HPFFI_USE ? argument->number : 0];
        if (argument->kind == HPFFI_USE)
            arguments[1 + a] = use->array ? shape_field(nest, use, &box->field[use->field],
                                                        &integers[use->first_integer])
                                          : NULL;
        else if (argument->kind == HPFFI_MERGED)
            arguments[1 + a] = hpffi_merged_begin_box(argument);
        else if (argument->kind == HPFFI_READ)
            arguments[1 + a] = argument->variable;
        else
            arguments[1 + a] = locals + argument->at_local;
    }
    if (nest->local_bytes > 0)
        hpffi_results_begin_box(nest, last, locals);
    hpf_box_wait(box);
    hpff_local(1);
    call_body(nest->body, 1 + nest->arguments, arguments);
    hpff_local(-1);
    for (int a = 0; a < nest->arguments; a++)
        if (nest->argument[a].kind == HPFFI_MERGED)
            hpffi_merged_end_box(&nest->argument[a], arguments[1 + a]);
    if (nest->local_bytes > 0)
        hpffi_results_end_box(nest, box, locals);
    if (locals != on_stack)
        free(locals);
}

/* gcc counts the iterations of collapsed loops in the type of their indices. */
void hpffi_nest_kernel(const hpf_box *box)
{
    const hpffi_nest *nest = box->argument;
    double cells = 1;
    int cut = -1;

    for (int d = 0; d < box->ndims && nest->is_offloaded; d++)
        cells *= (double)(box->hi[d] - box->lo[d] + 1);
    for (int l = 0; l < nest->loops && cells > MOST_OFFLOADED_CELLS && cut < 0; l++)
        if (nest->loop[l].order == 0 && box->lo[nest->loop[l].dim] < box->hi[nest->loop[l].dim])
            cut = nest->loop[l].dim;
    if (cut < 0) {
        run_box(box);
        return;
    }
    hpf_box halves[] = {*box, *box};
    halves[0].hi[cut] = box->lo[cut] + (box->hi[cut] - box->lo[cut]) / 2;
    halves[1].lo[cut] = halves[0].hi[cut] + 1;
    hpffi_nest_kernel(&halves[0]);
    hpffi_nest_kernel(&halves[1]);
}
