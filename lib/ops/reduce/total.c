/* Placing, merging and delivering one of the reductions that travel together. */
#include "ops/reduce/total.h"

#include <inttypes.h>
#include <string.h>

hpf_status hpfi_total_of_scalars(const hpf_scalars *set, hpfi_total *total)
{
    hpfi_element element;

    HPFI_PASS(HPFI_CHECK_RESERVED(set, "a set of scalars"));
    if (!set->operation)
        HPFI_PASS(hpfi_reduction_op_check(set->op, set->type));
    HPFI_PASS(hpfi_element_make(set->type, set->operation ? set->operation->size : 0, &element));
    if (set->count < 0)
        return HPFI_FAIL(HPF_ERR_ARG, "a reduction's count is %" PRId64 ", which is negative",
                         set->count);
    total->count = set->count ? set->count : 1;
    total->result = set->data;
    return hpfi_reducer_make(set->op, set->operation, element, &total->reducer);
}

hpf_status hpfi_total_place(hpfi_total *total, size_t *bytes)
{
    const size_t size = total->reducer.size, either = size | alignof(max_align_t);
    const size_t alignment = either & -either;
    hpf_index end = 0;

    total->at = (*bytes + alignment - 1) & -alignment;
    if (!hpfi_mul_fits(total->count, (hpf_index)size, &end) ||
        !hpfi_add_fits(end, (hpf_index)total->at, &end))
        return HPFI_FAIL(HPF_ERR_LIMIT, "%" PRId64 " values exceed the limit of 2^60 bytes",
                         total->count);
    *bytes = (size_t)end;
    return HPF_SUCCESS;
}

void hpfi_total_merge(const hpfi_total *total, void *earlier, const void *later)
{
    hpfi_reducer_merge(&total->reducer, (char *)earlier + total->at,
                       (const char *)later + total->at, total->count);
}

void hpfi_total_deliver(const hpfi_total *total, const void *states)
{
    const char *state = (const char *)states + total->at;
    hpf_index number = 0;

    if (total->reducer.kind != HPFI_LOCATING) {
        hpfi_reducer_finish(&total->reducer, total->result, state, total->count);
        return;
    }
    hpfi_reducer_finish(&total->reducer, &number, state, 1);
    for (hpf_index d = 0, rest = number - 1; d < total->ndims; d++) {
        const hpf_bounds bounds = total->bounds[d];
        total->location[d] =
            number ? bounds.lo + rest % (bounds.hi - bounds.lo + 1) : bounds.lo - 1;
        rest /= number ? bounds.hi - bounds.lo + 1 : 1;
    }
    if (total->result)
        memcpy(total->result, hpfi_reducer_located(&total->reducer, state),
               total->reducer.element.size);
}
