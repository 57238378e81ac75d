/* REFLECT, REDUCE_SHADOW, GMOVE and packing. */
#include "fc/xmp_remote.h"

#include <stdlib.h>

static void begin(const char *where)
{
    hpffi_check(hpf_profile_begin(hpffi_context(), where));
}

static void end(const char *where, hpf_status status)
{
    if (status != HPF_SUCCESS)
        hpffi_fail("%s: %s", where, hpf_last_error());
    hpffi_check(hpf_profile_end(hpffi_context()));
}

/* The shadows of the dimensions that a reflect leaves out travel with the elements, so that one
 * reflect for each dimension fills the corners too. */
static unsigned carried(const hpffi_array *array, int ndims, const hpf_width width[])
{
    unsigned dimensions = 0;

    for (int d = 0; d < ndims; d++) {
        const hpf_width shadow = hpffi_part_of(array)->dim[d].shadow;
        if (width[d].lo == 0 && width[d].hi == 0 && shadow.lo + shadow.hi > 0)
            dimensions |= 1U << d;
    }
    return dimensions;
}

void hpff_reflect(const char *where, int count, const hpff_key keys[], int ndims,
                  const hpf_index widths[], bool orthogonal, bool adds)
{
    hpf_array **arrays = hpffi_allocate((size_t)count * sizeof(hpf_array *));
    hpf_width width[HPF_MAX_DIMS] = {{0}};
    hpf_halo halo = {.width = ndims > 0 ? width : NULL, .orthogonal = orthogonal};

    for (int d = 0; d < ndims; d++, widths += 3) {
        width[d] = (hpf_width){widths[0], widths[1]};
        halo.periodic[d] = widths[2];
    }
    begin(where);
    for (int n = 0; n < count; n++) {
        hpffi_array *array = hpffi_array_of(keys[n]);
        arrays[n] =
            hpffi_wrapped(array, true, orthogonal || adds ? 0 : carried(array, ndims, width));
    }
    end(where, adds ? hpf_reduce_shadow(count, arrays, &halo, HPF_SUM)
                    : hpf_reflect(count, arrays, &halo));
    free(arrays);
}

static hpffi_gmove_side section_side(hpff_key key, const hpf_index given[])
{
    hpffi_gmove_side side = {.array = hpffi_array_of(key), .elements = 1};

    side.type = side.array->type;
    for (int d = 0; d < side.array->ndims; d++, given += 3) {
        side.section[d] = (hpf_range){given[0], given[1], given[2] == 0 ? 1 : given[2]};
        side.elements *= hpffi_range_count(side.section[d]);
    }
    return side;
}

static hpffi_gmove_side variable_side(const char *where, const CFI_cdesc_t *variable,
                                      const hpffi_layout *layout)
{
    const hpf_type type = hpffi_type_of(variable);

    if (type == HPF_OPAQUE)
        hpffi_fail("%s: GMOVE takes numbers and logical values of a kind up to 8", where);
    return (hpffi_gmove_side){.values = hpffi_pack(layout),
                              .elements = (hpf_index)(hpffi_layout_bytes(layout) / layout->size),
                              .type = type};
}

static hpf_status move_together(const hpffi_gmove_side *to, const hpffi_gmove_side *from)
{
    hpf_array *target = to->array ? hpffi_wrapped(to->array, true, 0) : NULL;
    const hpf_array *source = from->array ? hpffi_wrapped(from->array, false, 0) : NULL;

    if (!target)
        return hpf_join(to->values, HPF_EVERY_RANK, source, from->section,
                        &(hpf_buffer_options){.type = to->type});
    if (!source)
        return hpf_split(target, to->section, from->values, HPF_EVERY_RANK,
                         &(hpf_buffer_options){.type = from->type, .scalar = from->elements == 1});
    return hpf_assign(target, to->section, source, from->section);
}

static void gmove(const char *where, const hpffi_gmove_side *to, const hpffi_gmove_side *from,
                  bool is_out)
{
    hpf_status status = HPF_SUCCESS;

    if (to->elements != from->elements && (from->elements != 1 || !to->array))
        hpffi_fail("%s: the two sides of GMOVE differ in size", where);
    begin(where);
    if ((!to->array || hpffi_is_all_executing(to->array)) &&
        (!from->array || hpffi_is_all_executing(from->array)))
        status = move_together(to, from);
    else
        hpffi_gmove_remote(where, to, from, is_out);
    end(where, status);
}

void hpff_gmove(const char *where, hpff_key to, const hpf_index to_section[], hpff_key from,
                const hpf_index from_section[], bool is_out)
{
    const hpffi_gmove_side sides[] = {section_side(to, to_section),
                                      section_side(from, from_section)};

    gmove(where, &sides[0], &sides[1], is_out);
}

void hpff_gmove_here(const char *where, const CFI_cdesc_t *variable, hpff_key from,
                     const hpf_index section[])
{
    const hpffi_layout layout = hpffi_layout_of(variable);
    const hpffi_gmove_side sides[] = {variable_side(where, variable, &layout),
                                      section_side(from, section)};

    gmove(where, &sides[0], &sides[1], false);
    hpffi_unpack(&layout, sides[0].values, true);
}

void hpff_gmove_there(const char *where, hpff_key to, const hpf_index section[],
                      const CFI_cdesc_t *variable)
{
    const hpffi_layout layout = hpffi_layout_of(variable);
    const hpffi_gmove_side sides[] = {section_side(to, section),
                                      variable_side(where, variable, &layout)};

    gmove(where, &sides[0], &sides[1], true);
    hpffi_unpack(&layout, sides[1].values, false);
}

/* The library knows a default logical array as one of integers, so this gives it a second name. */
static hpf_array *as_mask(const hpf_array *values)
{
    const hpf_array_options options = hpf_array_options_of(values);
    const hpf_view view = hpf_array_view(values);
    hpf_array *mask = NULL;

    hpffi_check(
        hpf_array_wrap(hpf_array_map(values), HPF_LOGICAL, &options, view.base, NULL, &mask));
    return mask;
}

void hpff_pack(const char *where, hpff_key to, hpff_key from, hpff_key mask, bool unpacks)
{
    hpf_array *target = hpffi_wrapped(hpffi_array_of(to), true, 0), *chosen = NULL;
    const hpf_array *source = hpffi_wrapped(hpffi_array_of(from), false, 0);

    begin(where);
    if (mask) {
        chosen = as_mask(hpffi_wrapped(hpffi_array_of(mask), false, 0));
    } else {
        hpffi_check(
            hpf_array_create(hpf_array_map(unpacks ? target : source), HPF_BOOL, NULL, &chosen));
        hpffi_check(hpf_fill(chosen, NULL, &(bool){true}));
    }
    end(where, unpacks ? hpf_unpack(target, NULL, source, NULL, chosen, NULL)
                       : hpf_pack(target, NULL, source, NULL, chosen, NULL, NULL));
    hpffi_check(hpf_array_destroy(&chosen));
}
