/* Packs and unpacks boxes whose shapes change too often for a prepared copy. */
#include "loop/pack.h"

#include "device/launch.h"

#include <string.h>

static inline void copy_each(char *to, ptrdiff_t to_step, const char *from, ptrdiff_t from_step,
                             hpf_index count, size_t size)
{
    for (hpf_index i = 0; i < count; i++)
        memcpy(to + i * to_step, from + i * from_step, size);
}

static void copy_row(char *to, ptrdiff_t to_step, const char *from, ptrdiff_t from_step,
                     hpf_index count, size_t size)
{
    if (size == sizeof(double))
        copy_each(to, to_step, from, from_step, count, sizeof(double));
    else if (size == sizeof(float))
        copy_each(to, to_step, from, from_step, count, sizeof(float));
    else
        copy_each(to, to_step, from, from_step, count, size);
}

static char *copy_cells(const hpf_field *field, hpf_order order, const hpfi_cells *box,
                        char *packed, bool packing)
{
    hpf_index count[HPF_MAX_DIMS] = {1}, at[HPF_MAX_DIMS] = {0};
    ptrdiff_t step[HPF_MAX_DIMS] = {0}, run = (ptrdiff_t)field->element_size;
    char *row = field->base;
    int loops = 0;

    for (int position = 0; position < field->ndims; position++) {
        const int d = order == HPF_FIRST_FASTEST ? position : field->ndims - 1 - position;
        const hpfi_span span = box->span[d];
        const ptrdiff_t stride = field->stride[d] * (ptrdiff_t)field->element_size;
        row += (span.first - field->stored[d].lo) * stride;
        if (loops == 0 && span.step * stride == run) {
            run *= span.count;
        } else if (span.count > 1) {
            count[loops] = span.count;
            step[loops++] = span.step * stride;
        }
    }
    for (;;) {
        int l = 1;
        if (packing)
            copy_row(packed, run, row, step[0], count[0], (size_t)run);
        else
            copy_row(row, step[0], packed, run, count[0], (size_t)run);
        packed += count[0] * run;
        for (; l < loops && ++at[l] == count[l]; l++) {
            row -= (count[l] - 1) * step[l];
            at[l] = 0;
        }
        if (l >= loops)
            return packed;
        row += step[l];
    }
}

char *hpfi_pack_cells(const hpf_field *field, hpf_order order, const hpfi_cells *box, char *packed)
{
    return copy_cells(field, order, box, packed, true);
}

char *hpfi_unpack_cells(const hpf_field *field, hpf_order order, const hpfi_cells *box,
                        char *packed)
{
    return copy_cells(field, order, box, packed, false);
}

hpf_status hpfi_device_pack_cells(hpfi_device *device, const hpf_field *field, hpf_order order,
                                  const hpfi_cells *box, char *packed, bool packing)
{
    const hpfi_element element = {.type = field->type, .size = field->element_size};
    hpfi_copy_shape shape = {.to = element, .from = element, .op = HPF_COPY, .loops = field->ndims};
    ptrdiff_t run = (ptrdiff_t)element.size;
    char *first = field->base;

    for (int position = 0; position < field->ndims; position++) {
        const int d = order == HPF_FIRST_FASTEST ? position : field->ndims - 1 - position;
        const hpfi_span span = box->span[d];
        const ptrdiff_t stride = field->stride[d] * (ptrdiff_t)element.size;
        shape.loop[position] = (hpfi_copy_loop){.count = span.count,
                                                .to.step = packing ? run : span.step * stride,
                                                .from.step = packing ? span.step * stride : run};
        first += (span.first - field->stored[d].lo) * stride;
        run *= span.count;
    }
    return hpfi_device_copy(device, &shape, packing ? packed : first, packing ? first : packed);
}

void hpfi_field_place(hpf_field *field, void *base, const hpf_index stride[],
                      const hpfi_cells *stored)
{
    /* An origin may lie far outside its storage, so the arithmetic is unsigned. */
    uintptr_t origin = (uintptr_t)base;

    for (int d = 0; d < field->ndims; d++) {
        field->stride[d] = stride[d];
        field->stored[d] = (hpf_bounds){stored->span[d].first, hpfi_span_last(stored->span[d])};
        origin -= (uintptr_t)stored->span[d].first * (uintptr_t)stride[d] * field->element_size;
    }
    field->base = base;
    field->origin = (void *)origin; /* NOLINT(performance-no-int-to-ptr) */
}
