/* The calls that a kernel makes. They come from any thread, so they cannot use MPI. */
#include "hpfrt/box.h"

#include "base/element.h"
#include "device/device.h"
#include "kernel/combine.h"
#include "loop/reduction.h"

#include <stdio.h>
#include <stdlib.h>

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

static const hpf_scalars *declaration(const hpf_box *box, int reduction)
{
    if (!box->partials || reduction < 0 || reduction >= box->partials->totals->count)
        hpf_box_abort(box, "the kernel has a reduction that the loop does not declare");
    return &box->partials->totals->declared[reduction];
}

void hpf_partial_init(const hpf_box *box, int reduction, hpf_op op, size_t size, void *value)
{
    const hpf_scalars *declared = declaration(box, reduction);

    if (declared->op != op || box->partials->totals->size[reduction] != size)
        hpf_box_abort(box, "the kernel's reduction has another operation or type than the loop's");
    for (size_t i = 0; i < (size_t)declared->count; i++)
        hpfi_identity(op, declared->type, (char *)value + i * size);
}

hpf_type hpf_partial_type(const hpf_box *box, int reduction)
{
    return declaration(box, reduction)->type;
}

void hpf_partial_add(const hpf_box *box, int reduction, const void *values, hpf_index count)
{
    declaration(box, reduction);
    if (count > 0)
        hpfi_partial_add(box->partials, reduction, values, count);
}
