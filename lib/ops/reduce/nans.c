/* Looking for NaNs: by their bits on the host, where arithmetic might trap, and by a sum on a GPU.
 */
#include "ops/reduce/nans.h"

#include "array/region.h"
#include "comm/collective.h"
#include "kernel/extreme.h"
#include "ops/reduce/device_fold.h"

typedef struct {
    hpfi_element element;
    int64_t found;
} nan_search;

static void search_row(char *row, ptrdiff_t step, hpf_index count, void *argument)
{
    nan_search *search = argument;
    const hpf_index parts = 1 + hpfi_type_is_complex(search->element.type);
    const hpf_type part =
        search->element.size == (size_t)parts * sizeof(float) ? HPF_FLOAT : HPF_DOUBLE;
    const hpf_index adjacent = step == (ptrdiff_t)search->element.size ? count : 1;

    for (hpf_index i = 0; i < count && !search->found; i += adjacent)
        search->found = hpfi_find_nan(part, row + i * step, adjacent * parts, false) >= 0;
}

static hpf_status search_device(const hpf_array *array, nan_search *search)
{
    alignas(max_align_t) char sum[HPFI_LARGEST_SCALAR] = {0};
    hpfi_operand whole;
    hpfi_reducer reducer;

    HPFI_PASS(hpfi_operand_make(array, NULL, &whole));
    HPFI_PASS(hpfi_reducer_make(HPF_SUM, NULL, array->element, &reducer));
    HPFI_PASS(
        hpfi_fold_on_device(&reducer, (const hpfi_operand *[]){&whole, NULL, NULL, NULL}, sum));
    search_row(sum, 0, 1, search);
    return HPF_SUCCESS;
}

hpf_status hpfi_arrays_hold_nan(hpfi_group *group, int count, hpf_array *const arrays[],
                                bool *found)
{
    hpf_status status = HPF_SUCCESS;
    nan_search search = {0};

    for (int a = 0; a < count && status == HPF_SUCCESS; a++) {
        const hpf_array *array = arrays[a];
        const hpfi_cells owned = hpfi_owned_cells(array->map, group->rank);
        search.element = array->element;
        if (!hpfi_type_is_floating(array->element.type) ||
            hpfi_cells_are_empty(&owned, array->map->ndims))
            continue;
        if (hpfi_array_on_device(array))
            status = search_device(array, &search);
        else
            hpfi_for_each_row(array, &owned, search_row, &search);
    }
    HPFI_PASS(hpfi_agree(group, status));
    HPFI_PASS(hpfi_allreduce_max(group, &search.found));
    *found = search.found;
    return HPF_SUCCESS;
}
