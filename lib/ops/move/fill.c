/* Setting a section, or a shadow, to one value. */
#include "ops/move/fill.h"

#include "array/blocks.h"
#include "array/view.h"
#include "base/key.h"
#include "comm/collective.h"
#include "device/launch.h"
#include "kernel/copy.h"

typedef struct {
    hpf_array *array;
    const void *value;
} filling;

static hpf_status fill_block(const hpfi_stretch stretch[], void *argument)
{
    const filling *fill = argument;
    const hpf_array *array = fill->array;
    hpfi_copy_shape shape = {
        .to = array->element, .from = array->element, .loops = array->view.ndims};
    hpfi_copy *copy = NULL;

    for (int d = 0; d < array->view.ndims; d++) {
        shape.loop[d].count = stretch[d].local.count;
        shape.loop[d].to.step =
            stretch[d].local.step * array->view.stride[d] * (ptrdiff_t)array->element.size;
    }
    if (hpfi_array_on_device(array))
        return hpfi_device_copy(array->group->device, &shape, hpfi_block_address(array, stretch),
                                fill->value);
    HPFI_PASS(hpfi_copy_create(&shape, &copy));
    hpfi_copy_run(copy, hpfi_block_address(array, stretch), fill->value);
    hpfi_copy_destroy(&copy);
    return HPF_SUCCESS;
}

/* Check the call, and put the value where the array's copies can read it. */
static hpf_status begin(filling *fill, hpf_status local, uint64_t fingerprint)
{
    hpf_array *array = fill->array;

    if (!fill->value)
        local = HPFI_FAIL(HPF_ERR_ARG, "the value for %s is NULL", array->label);
    HPFI_PASS(hpfi_agree_if_checking(array->group, local, fingerprint));
    if (hpfi_array_on_device(array))
        HPFI_PASS(hpfi_device_value(array->group->device, fill->value, array->element.size,
                                    &fill->value));
    hpfi_array_written(array);
    return HPF_SUCCESS;
}

hpf_status hpfi_fill(hpf_array *array, const hpf_range section[], const void *value)
{
    filling fill = {array, value};
    hpfi_span spans[HPF_MAX_DIMS] = {{0}};
    const hpf_status status = hpfi_map_section(array->map, section, array->label, spans);

    HPFI_PASS(begin(&fill, status, hpfi_hash_bytes((uint64_t)array->serial, spans, sizeof spans)));
    return hpfi_for_each_block(array->map, &array->place, spans, fill_block, &fill);
}

/* The cells that lie beyond the owned part in `dim`, and in no later dimension. */
static hpf_status fill_side(filling *fill, int dim, hpf_index first, hpf_index count)
{
    const hpf_view *view = &fill->array->view;
    hpfi_stretch slab[HPF_MAX_DIMS] = {0};

    for (int d = 0; d < view->ndims; d++) {
        const hpf_width grown = d < dim ? view->shadow[d] : (hpf_width){0, 0};
        slab[d].local =
            (hpfi_span){.first = d == dim ? first : -grown.lo,
                        .count = d == dim ? count : grown.lo + view->count[d] + grown.hi,
                        .step = 1};
        if (slab[d].local.count == 0)
            return HPF_SUCCESS;
    }
    return fill_block(slab, fill);
}

hpf_status hpfi_fill_shadow(hpf_array *array, const void *value)
{
    filling fill = {array, value};
    const hpf_view *view = &array->view;

    HPFI_PASS(begin(&fill, hpfi_view_check_own_shadow(array, "filled"), (uint64_t)array->serial));
    for (int d = 0; d < view->ndims; d++) {
        HPFI_PASS(fill_side(&fill, d, -view->shadow[d].lo, view->shadow[d].lo));
        HPFI_PASS(fill_side(&fill, d, view->count[d], view->shadow[d].hi));
    }
    return HPF_SUCCESS;
}
