/* Single elements, as sections of one index each. */
#include "ops/move/element.h"

#include "base/key.h"
#include "comm/collective.h"
#include "hpfrt/assign.h"
#include "ops/move/fill.h"
#include "ops/move/small_section.h"
#include "ops/move/split_join.h"

/* The ends of hpf_index mean "the bound" in a range, so an index is checked before it becomes one.
 */
static hpf_status section_of(const hpf_array *array, const hpf_index index[], hpf_range section[])
{
    if (!index)
        return HPFI_FAIL(HPF_ERR_ARG, "the index for %s is NULL", array->label);
    for (int d = 0; d < array->map->ndims; d++) {
        HPFI_PASS(hpfi_map_check_index(array->map, d, index[d], array->label));
        section[d] = (hpf_range){index[d], index[d], 1};
    }
    return HPF_SUCCESS;
}

static uint64_t fingerprint_of(const hpf_array *array, const hpf_index index[])
{
    return hpfi_hash_bytes((uint64_t)array->serial, index,
                           (size_t)array->map->ndims * sizeof *index);
}

hpf_status hpfi_get(const hpf_array *array, const hpf_index index[], void *value)
{
    const hpfi_small_end to = {.buffer = value, .root = HPF_EVERY_RANK, .element = array->element};
    hpfi_small_end from = {.array = array, .element = array->element};
    hpf_range section[HPF_MAX_DIMS];
    const hpf_status status = section_of(array, index, section);

    /* The other ranks may be in the agreement with which a join begins. */
    if (status != HPF_SUCCESS)
        return hpfi_agree(array->group, status);
    for (int d = 0; d < array->map->ndims; d++)
        from.span[d] = (hpfi_span){index[d], 1, 1};
    if (value && hpfi_small_section_suits(&to, &from, HPF_COPY, 0))
        return hpfi_small_section_move(&to, &from, HPF_COPY, fingerprint_of(array, index),
                                       "arrays or indices");
    return hpfi_join(value, HPF_EVERY_RANK, array, section, NULL);
}

hpf_status hpfi_put(hpf_array *array, const hpf_index index[], const void *value)
{
    const hpfi_small_end from = {
        .buffer = (void *)value, .root = HPF_EVERY_RANK, .element = array->element};
    hpfi_small_end to = {.array = array, .element = array->element};
    hpf_range section[HPF_MAX_DIMS];
    const hpf_status status = section_of(array, index, section);

    if (status != HPF_SUCCESS)
        return hpfi_agree_if_checking(array->group, status, 0);
    for (int d = 0; d < array->map->ndims; d++)
        to.span[d] = (hpfi_span){index[d], 1, 1};
    if (!value || !hpfi_small_section_suits(&to, &from, HPF_COPY, 0))
        return hpfi_fill(array, section, value);
    HPFI_PASS(hpfi_agree_if_checking(array->group, HPF_SUCCESS, fingerprint_of(array, index)));
    return hpfi_small_section_move(&to, &from, HPF_COPY, 0, NULL);
}
