/* The calls that a kernel makes. They come from any thread, so they cannot use MPI. */
#include "hpfrt/box.h"

#include "base/element.h"
#include "device/device.h"
#include "loop/reduction.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void hpf_box_abort(const hpf_box *box, const char *reason)
{
    const char *name = box && box->partials ? box->partials->totals->name : NULL;

    if (name && *name)
        fprintf(stderr, "libhpfrt: in loop '%s': %s\n", name, reason ? reason : "aborted");
    else
        fprintf(stderr, "libhpfrt: %s%s\n", box ? "in a kernel: " : "",
                reason ? reason : "aborted");
    abort();
}

void hpf_field_abort(const hpf_box *box, const hpf_field *field, const char *taken_as)
{
    char reason[400];

    snprintf(reason, sizeof reason,
             "%s holds %s, of %zu bytes, but is taken as %s; take it as its own type, or create it "
             "with another",
             field->label ? field->label : "an array", hpfi_type_name(field->type),
             field->element_size, taken_as);
    hpf_box_abort(box, reason);
}

void hpf_box_wait(const hpf_box *box)
{
    if (box->device && hpfi_device_wait(box->device) != HPF_SUCCESS)
        hpf_box_abort(box, hpfi_message());
}

static const hpfi_total *total_of(const hpf_box *box, int reduction)
{
    if (!box->partials || reduction < 0 || reduction >= box->partials->totals->count)
        hpf_box_abort(box, "the kernel has a reduction that the loop does not declare");
    return &box->partials->totals->total[reduction];
}

void hpf_partial_init(const hpf_box *box, int reduction, hpf_op op, size_t size, void *value)
{
    const hpfi_total *total = total_of(box, reduction);
    const hpfi_reducer *reducer = &total->reducer;

    if (reducer->op != op || reducer->element.size != size)
        hpf_box_abort(box, "the kernel's reduction has another operation or type than the loop's");
    for (size_t i = 0; i < (size_t)total->count; i++)
        memcpy((char *)value + i * size,
               reducer->kind == HPFI_CUSTOM ? reducer->operation.identity : reducer->value, size);
}

hpf_type hpf_partial_type(const hpf_box *box, int reduction)
{
    return total_of(box, reduction)->reducer.element.type;
}

bool hpf_partial_locates(const hpf_box *box, int reduction)
{
    return total_of(box, reduction)->reducer.kind == HPFI_LOCATING;
}

void hpf_partial_add(const hpf_box *box, int reduction, const void *values, hpf_index count)
{
    hpf_partial_add_at(box, reduction, values, count, NULL, NULL);
}

void hpf_partial_add_at(const hpf_box *box, int reduction, const void *values, hpf_index count,
                        const hpf_index first[], const hpf_index step[])
{
    const hpfi_total *total = total_of(box, reduction);

    if (count <= 0)
        return;
    if (total->reducer.kind == HPFI_LOCATING && !first)
        hpf_box_abort(box, "the loop's reduction has a location, so the kernel must say where each "
                           "term is from: call hpf_partial_add_at, or in Fortran give `at`");
    for (int d = 0; first && d < total->ndims; d++) {
        const hpf_index last = first[d] + (count - 1) * (step ? step[d] : d == 0);
        if (hpfi_min(first[d], last) < total->bounds[d].lo ||
            hpfi_max(first[d], last) > total->bounds[d].hi)
            hpf_box_abort(box, "the kernel locates a term outside the bounds of the loop's home");
    }
    hpfi_partial_add(box->partials, reduction, values, count, first, step);
}
