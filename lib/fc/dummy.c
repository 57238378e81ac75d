/* Mapped dummy arguments. Fortran passes the variable's address as usual, and the callee finds
 * from it which array, and which section of that, it was given. */
#include "fc/array.h"

#include <stdlib.h>

/* The indices of the element at an address, from 0; false if none begins there. */
static bool find_position(const hpffi_layout *layout, const char *address, hpf_index position[])
{
    ptrdiff_t rest = (ptrdiff_t)((uintptr_t)address - (uintptr_t)layout->base);

    for (int d = layout->ndims; d-- > 0;) {
        position[d] = layout->extent[d] > 1 && layout->step[d] > 0 ? rest / layout->step[d] : 0;
        rest -= position[d] * layout->step[d];
        if (position[d] < 0 || position[d] >= layout->extent[d])
            return false;
    }
    return rest == 0;
}

/* Whether the dummy is a section of the array, and which. Each of its dimensions takes the first
 * of the array's along which its addresses stay in bounds. */
static bool find_section(const hpffi_array *dummy, const hpffi_array *array, hpf_alignment *section)
{
    const hpffi_layout *own = &dummy->variable, *whole = &array->variable;
    hpf_index position[CFI_MAX_RANK] = {0};
    int e = 0;

    if (dummy->type != array->type || !find_position(whole, own->base, position))
        return false;
    for (int d = 0; d < array->ndims; d++) {
        const hpf_index first = array->bounds[d].lo + position[d];
        section->with[d] = (hpf_subscript){.kind = HPF_ALIGN_CONSTANT, .offset = first};
        if (e == dummy->ndims ||
            (own->extent[e] > 1 && (whole->step[d] == 0 || own->step[e] % whole->step[d] != 0)))
            continue;
        const hpf_index step = own->extent[e] > 1 ? own->step[e] / whole->step[d] : 1;
        const hpf_index last = position[d] + (own->extent[e] - 1) * step;
        if (step != 0 && last >= 0 && last < whole->extent[d]) {
            section->with[d] =
                (hpf_subscript){HPF_ALIGN_DIM, e, step, first - step * dummy->bounds[e].lo};
            e++;
        }
    }
    return e == dummy->ndims;
}

/* Whether a byte belongs to an element, and not to a gap between them. Steps may be negative, and
 * in any order. */
static bool has_byte(const hpffi_layout *layout, uintptr_t address)
{
    uintptr_t rest = address - (uintptr_t)layout->base;
    bool is_done[CFI_MAX_RANK] = {false};

    for (int d = 0; d < layout->ndims; d++)
        if (layout->step[d] < 0)
            rest += (uintptr_t)(-layout->step[d] * (layout->extent[d] - 1));
    for (;;) {
        int widest = -1;
        for (int d = 0; d < layout->ndims; d++)
            if (!is_done[d] && layout->extent[d] > 1 && layout->step[d] != 0 &&
                (widest < 0 || labs(layout->step[d]) > labs(layout->step[widest])))
                widest = d;
        if (widest < 0)
            return rest < layout->size;
        const uintptr_t step = (uintptr_t)labs(layout->step[widest]);
        if (rest / step >= (uintptr_t)layout->extent[widest])
            return false;
        rest %= step;
        is_done[widest] = true;
    }
}

/* Another dummy argument may be interleaved with this one, as two rows are, or overlap it. */
static bool has_dummy(const hpffi_array *array, const hpffi_layout *own)
{
    uintptr_t last = (uintptr_t)own->base;

    if (!array->variable.base || !hpffi_layout_spans(&array->variable, own->base))
        return false;
    for (int d = 0; d < own->ndims; d++)
        last += (uintptr_t)(own->step[d] * (own->extent[d] - 1));
    return array->reserved ||
           (has_byte(&array->variable, (uintptr_t)own->base) && has_byte(&array->variable, last));
}

/* The newest array that has the dummy's elements and is not a mere view of another. */
static hpffi_array *find_actual(const hpffi_array *dummy)
{
    for (hpffi_array *array = dummy->older; array; array = array->older)
        if (has_dummy(array, &dummy->variable) && hpffi_find_parts(array).owner == array)
            return array;
    return NULL;
}

hpff_key hpff_dummy(const char *name, int type_class, const CFI_cdesc_t *array,
                    const hpf_index lower[])
{
    const hpffi_layout layout = hpffi_layout_of(array);
    hpf_bounds bounds[HPF_MAX_DIMS] = {{0}};
    hpf_alignment section = {0};

    for (int d = 0; d < layout.ndims; d++)
        bounds[d] = (hpf_bounds){lower[d], lower[d] + layout.extent[d] - 1};
    hpffi_array *dummy =
        hpffi_array_create(name, hpffi_type(type_class, layout.size), layout.ndims, bounds);
    dummy->variable = layout;
    if (hpffi_layout_bytes(&layout) == 0) {
        dummy->variable.base = NULL;
        return hpffi_key_of(dummy);
    }
    dummy->variable_is_current = true;
    dummy->parts_are_current = false;
    dummy->actual = find_actual(dummy);
    /* While a procedure has a whole copy, it may use that at any time, so the parts cannot serve.
     */
    if (dummy->actual && dummy->actual->pins == 0 && find_section(dummy, dummy->actual, &section)) {
        dummy->inherited =
            hpffi_placement_aligned(dummy->ndims, bounds, dummy->actual->placement, &section);
        hpffi_placement_release(dummy->placement);
        dummy->placement = hpffi_placement_retain(dummy->inherited);
    }
    return hpffi_key_of(dummy);
}
