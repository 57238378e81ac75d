/* An inspection takes whole arrays on one map. What is not so is first copied to work arrays. */
#include "ops/irregular/gather_scatter.h"

#include "ops/irregular/indexed.h"
#include "ops/irregular/subscripts.h"
#include "ops/iterator.h"
#include "ops/scratch.h"

#include <string.h>

/* The index arrays, and then the mask. */
enum { SUBSCRIPTS = HPF_MAX_DIMS + 1 };

static hpf_status take_subscripts(const hpf_indices *indices, const hpfi_operand *list,
                                  hpfi_operand subscript[SUBSCRIPTS])
{
    for (int s = 0; s < SUBSCRIPTS; s++) {
        const bool is_mask = s == HPF_MAX_DIMS;
        const hpf_array *array = is_mask ? indices->mask : indices->index[s];
        HPFI_PASS(hpfi_operand_make(
            array, is_mask ? indices->mask_section : indices->index_section[s], &subscript[s]));
        if (is_mask)
            HPFI_PASS(hpfi_operand_check_mask(&subscript[s], list, "mask"));
        else if (array)
            HPFI_PASS(
                hpfi_operand_check_beside(&subscript[s], list, array->element.type, "index array"));
    }
    return HPF_SUCCESS;
}

/* Make it all of an array on the map of the list's section. */
static hpf_status make_whole(hpfi_scratch *work, hpfi_operand *operand, const hpfi_operand *list)
{
    const hpfi_operand given = *operand;

    if (!given.array || (hpfi_operand_is_whole(list) && hpfi_operands_colocated(&given, list)))
        return HPF_SUCCESS;
    HPFI_PASS(hpfi_scratch_array(work, hpfi_scratch_map_like(work, list), given.array->element,
                                 HPF_FIRST_FASTEST, operand));
    return hpfi_operand_assign(operand, &given);
}

static void copy_truths(const hpfi_iterator_row *strip, void *argument)
{
    (void)argument;
    for (hpf_index i = 0; i < strip->loop.count; i++)
        *hpfi_iterator_row_at(strip, HPFI_TARGET, i) =
            (char)(*hpfi_iterator_row_at(strip, HPFI_SOURCE, i) != 0);
}

static hpf_status as_ones_and_zeros(hpfi_scratch *work, hpfi_operand *list)
{
    hpfi_operand truths = *list;
    hpfi_iterator frame;

    HPFI_PASS(hpfi_scratch_place(work, &truths, NULL, HPFI_BOOLEAN, HPFI_READ, &truths));
    HPFI_PASS(hpfi_scratch_array(work, hpfi_operand_map(&truths, -1, 0),
                                 (hpfi_element){HPF_INT8, 1}, HPF_FIRST_FASTEST, list));
    hpfi_iterator_make((const hpfi_operand *[]){&truths, NULL, NULL, list}, &frame);
    hpfi_iterator_walk(&frame, 0, 1, copy_truths, NULL);
    hpfi_array_written(list->array);
    return HPF_SUCCESS;
}

static hpf_status run_staged(hpfi_scratch *work, hpf_array *dst, const hpf_array *src,
                             const hpf_indices *indices, hpf_op op, bool scatters)
{
    hpf_indices whole = {0};
    hpfi_operand given, list, subscript[SUBSCRIPTS];
    hpf_status status = hpfi_operand_make(scatters ? src : dst, indices->section, &given);

    if (status == HPF_SUCCESS)
        status = take_subscripts(indices, &given, subscript);
    HPFI_PASS(hpfi_agree(work->group, status));
    if (given.elements == 0)
        return HPF_SUCCESS;
    list = given;
    HPFI_PASS(make_whole(work, &list, &given));
    for (int s = 0; s < SUBSCRIPTS; s++) {
        HPFI_PASS(make_whole(work, &subscript[s], &list));
        *(s < HPF_MAX_DIMS ? &whole.index[s] : &whole.mask) = subscript[s].array;
    }
    memcpy(whole.constant, indices->constant, sizeof whole.constant);
    memcpy(whole.reserved, indices->reserved, sizeof whole.reserved);
    if (!scatters) {
        HPFI_PASS(hpfi_gather(list.array, src, &whole));
        return hpfi_scratch_store(&given, &list);
    }
    if (op == HPF_SUM && hpfi_type_is_logical(src->element.type) &&
        hpfi_type_is_numeric(dst->element.type))
        HPFI_PASS(as_ones_and_zeros(work, &list));
    return hpfi_scatter(dst, list.array, &whole, op);
}

hpf_status hpfi_access(hpf_array *dst, const hpf_array *src, const hpf_indices *indices, hpf_op op,
                       bool scatters)
{
    const hpfi_map *list = (scatters ? src : dst)->map;
    bool direct = !hpfi_indices_have_sections(indices) &&
                  !(op == HPF_SUM && hpfi_type_is_logical(src->element.type)) &&
                  (!indices->mask || hpfi_map_equal(indices->mask->map, list));
    hpfi_scratch work;

    for (int d = 0; d < HPF_MAX_DIMS; d++)
        direct &= !indices->index[d] || hpfi_map_equal(indices->index[d]->map, list);
    if (direct)
        return scatters ? hpfi_scatter(dst, src, indices, op) : hpfi_gather(dst, src, indices);
    hpfi_scratch_open(&work, dst->group);
    return hpfi_scratch_close(&work, run_staged(&work, dst, src, indices, op, scatters));
}
