/* Checking sections of arrays as operands, and finding a rank's share of them. */
#include "ops/operand.h"

#include "base/key.h"
#include "hpfrt/operations.h"
#include "ops/move/assign.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

hpf_status hpfi_operand_make(const hpf_array *array, const hpf_range section[],
                             hpfi_operand *operand)
{
    operand->array = (hpf_array *)array;
    operand->ndims = array ? array->map->ndims : 0;
    operand->elements = array != NULL;
    if (!array)
        return section ? HPFI_FAIL(HPF_ERR_ARG, "a section is given for an array that is NULL")
                       : HPF_SUCCESS;
    HPFI_PASS(hpfi_map_section(array->map, section, array->label, operand->span));
    /* The other extents of an empty section are unchecked, and their product may overflow. */
    for (int d = 0; d < operand->ndims; d++)
        if (operand->span[d].count == 0)
            operand->elements = 0;
    for (int d = 0; d < operand->ndims; d++)
        operand->elements *= operand->span[d].count;
    return HPF_SUCCESS;
}

hpfi_operand hpfi_shape_of(int ndims, const hpf_index extent[])
{
    hpfi_operand shape = {.ndims = ndims, .elements = 1};

    for (int d = 0; d < ndims; d++) {
        shape.span[d] = hpfi_span_between(1, extent[d]);
        if (!hpfi_mul_fits(shape.elements, extent[d], &shape.elements))
            shape.elements = HPFI_INDEX_LIMIT;
    }
    return shape;
}

hpfi_operand hpfi_shape_without(const hpfi_operand *operand, int dim)
{
    hpf_index extent[HPF_MAX_DIMS] = {1};

    for (int d = 0; d < operand->ndims - 1; d++)
        extent[d] = operand->span[d + (d >= dim)].count;
    return hpfi_shape_of((int)hpfi_max(operand->ndims - 1, 1), extent);
}

static bool conform(const hpfi_operand *a, const hpfi_operand *b)
{
    for (int d = 0, e = 0;; d++, e++) {
        while (d < a->ndims && a->span[d].count == 1)
            d++;
        while (e < b->ndims && b->span[e].count == 1)
            e++;
        if (d == a->ndims || e == b->ndims)
            return d == a->ndims && e == b->ndims;
        if (a->span[d].count != b->span[e].count)
            return false;
    }
}

typedef struct {
    char text[HPF_MAX_DIMS * 24];
} shape_text;

static shape_text text_of(const hpfi_operand *operand)
{
    shape_text shape = {""};

    for (int d = 0, at = 0; d < operand->ndims; d++)
        at += snprintf(shape.text + at, sizeof shape.text - (size_t)at, "%s%" PRId64, d ? ", " : "",
                       operand->span[d].count);
    return shape;
}

static hpf_status check_shape(const hpfi_operand *operand, const hpfi_operand *shape,
                              const char *role)
{
    if (conform(operand, shape))
        return HPF_SUCCESS;
    return HPFI_FAIL(HPF_ERR_SHAPE, "the %s, %s, has the shape (%s), but must conform with (%s)",
                     role, operand->array->label, text_of(operand).text, text_of(shape).text);
}

hpf_status hpfi_operand_check_beside(const hpfi_operand *operand, const hpfi_operand *leader,
                                     hpf_type type, const char *role)
{
    const hpf_array *array = operand->array;

    if (!array)
        return HPF_SUCCESS;
    if (array->element.type != type)
        return HPFI_FAIL(HPF_ERR_ARG, "the %s, %s, is of %s, but must be of %s", role, array->label,
                         hpfi_type_name(array->element.type), hpfi_type_name(type));
    return operand->elements == 1 ? HPF_SUCCESS : check_shape(operand, leader, role);
}

hpf_status hpfi_operand_check_mask(const hpfi_operand *mask, const hpfi_operand *leader,
                                   const char *role)
{
    const bool is_wide = mask->array && mask->array->element.type == HPF_LOGICAL;

    return hpfi_operand_check_beside(mask, leader, is_wide ? HPF_LOGICAL : HPF_BOOL, role);
}

hpf_status hpfi_operand_check_converts(const hpfi_operand *target, const hpfi_operand *operand)
{
    if (!operand->array ||
        hpfi_conversion_check(target->array->element, operand->array->element) == HPF_SUCCESS)
        return HPF_SUCCESS;
    return HPFI_FAIL(HPF_ERR_ARG, "%s, so %s does not go with %s", hpfi_message(),
                     operand->array->label, target->array->label);
}

hpf_status hpfi_operand_check_target(const hpfi_operand *target, const hpfi_operand *shape,
                                     hpfi_element result)
{
    HPFI_PASS(check_shape(target, shape, "target"));
    if (hpfi_conversion_check(target->array->element, result) != HPF_SUCCESS)
        return HPFI_FAIL(HPF_ERR_ARG, "%s, so %s cannot take the result", hpfi_message(),
                         target->array->label);
    return HPF_SUCCESS;
}

hpf_status hpfi_operand_check_dim(const hpfi_operand *operand, int dim, bool optional)
{
    if ((dim >= 0 && dim < operand->ndims) || (optional && dim == HPF_NO_DIM))
        return HPF_SUCCESS;
    return HPFI_FAIL(HPF_ERR_ARG, "dim is %d, but the dimensions of %s run from 0 to %d", dim,
                     operand->array->label, operand->ndims - 1);
}

hpf_status hpfi_operand_check_holds(const hpfi_operand *target, hpf_index largest)
{
    const hpfi_element element = target->array->element;

    if (hpfi_type_is_integer(element.type) && largest >> (8 * element.size - 1) == 0)
        return HPF_SUCCESS;
    return HPFI_FAIL(HPF_ERR_ARG, "%s is of %s, but must hold integers up to %" PRId64,
                     target->array->label, hpfi_type_name(element.type), largest);
}

uint64_t hpfi_operand_hash(uint64_t hash, const hpfi_operand *operand)
{
    if (!operand->array)
        return hpfi_hash_word(hash, 0);
    hash = hpfi_hash_word(hash, (uint64_t)operand->array->serial);
    return hpfi_hash_bytes(hash, operand->span, (size_t)operand->ndims * sizeof *operand->span);
}

static bool takes_all(const hpfi_operand *operand, int dim)
{
    const hpfi_span span = operand->span[dim];
    return span.step == 1 && span.count == operand->array->map->dim[dim].extent;
}

bool hpfi_operand_is_whole(const hpfi_operand *operand)
{
    for (int d = 0; d < operand->ndims; d++)
        if (!takes_all(operand, d))
            return false;
    return true;
}

bool hpfi_operand_has_map(const hpfi_operand *operand)
{
    for (int d = 0; d < operand->ndims; d++)
        if (operand->array->map->dim[d].directory && !takes_all(operand, d))
            return false;
    return true;
}

bool hpfi_operand_is_strided(const hpfi_operand *operand)
{
    for (int d = 0; d < operand->ndims; d++)
        if (!operand->array->map->dim[d].contiguous && hpfi_abs(operand->span[d].step) != 1)
            return false;
    return hpfi_operand_has_map(operand);
}

bool hpfi_operands_colocated(const hpfi_operand *a, const hpfi_operand *b)
{
    return (a->array->map == b->array->map || hpfi_map_equal(a->array->map, b->array->map)) &&
           memcmp(a->span, b->span, (size_t)a->ndims * sizeof *a->span) == 0;
}

hpfi_span hpfi_operand_share(const hpfi_operand *operand, int dim)
{
    const hpf_array *array = operand->array;
    const hpfi_dim *along = &array->map->dim[dim];
    const hpfi_span span = operand->span[dim];
    const int part = array->place.part[dim];

    if (!array->place.holds)
        return (hpfi_span){0, 0, 1};
    if (takes_all(operand, dim))
        return (hpfi_span){0, array->view.count[dim], 1};
    if (along->contiguous) {
        const hpfi_run run = hpfi_dim_next_run(along, part, span, 0);
        return hpfi_span_make(span.first + run.position * span.step - array->view.first[dim],
                              run.count, span.step);
    }
    const hpf_index lowest = hpfi_min(span.first, hpfi_span_last(span));
    const hpf_index begin = hpfi_dim_below(along, part, lowest);
    const hpf_index end = hpfi_dim_below(along, part, lowest + span.count);
    return hpfi_span_make(span.step > 0 ? begin : end - 1, end - begin, span.step);
}

hpf_index hpfi_operand_position(const hpfi_operand *operand, int dim, hpf_index nth)
{
    const hpf_array *array = operand->array;
    const hpfi_dim *along = &array->map->dim[dim];
    const hpfi_span share = hpfi_operand_share(operand, dim), span = operand->span[dim];
    const hpf_index local = share.first + nth * share.step;
    const hpf_index index = along->contiguous
                                ? array->view.first[dim] + local
                                : hpfi_dim_global(along, array->place.part[dim], local);

    return span.step == 1 ? index - span.first : (index - span.first) / span.step;
}

hpfi_map *hpfi_operand_map(const hpfi_operand *operand, int spread, hpf_index extent)
{
    hpf_bounds bounds[HPF_MAX_DIMS];
    hpf_alignment alignment = {0};
    hpfi_map *map = NULL;

    if (spread < 0 && hpfi_operand_is_whole(operand))
        return hpfi_map_retain(operand->array->map);
    for (int d = 0; d < operand->ndims; d++) {
        const hpfi_span span = operand->span[d];
        bounds[d] = (hpf_bounds){1, d == spread ? extent : span.count};
        alignment.with[d] =
            d == spread ? (hpf_subscript){.kind = HPF_ALIGN_REPLICATED}
                        : (hpf_subscript){HPF_ALIGN_DIM, d, span.step, span.first - span.step};
    }
    hpfi_map_align_struct(operand->array->map, operand->ndims, bounds, &alignment, &map);
    return map;
}

hpf_status hpfi_operand_assign(const hpfi_operand *to, const hpfi_operand *from)
{
    const hpfi_operand *const side[] = {[HPFI_TO] = to, [HPFI_FROM] = from};
    hpf_range section[2][HPF_MAX_DIMS];

    for (int s = 0; s < 2; s++)
        for (int d = 0; d < side[s]->ndims; d++) {
            const hpfi_span span = side[s]->span[d];
            section[s][d] = (hpf_range){span.first, hpfi_span_last(span), span.step};
        }
    hpfi_count_staging(to->array, from->array);
    return hpfi_assign(
        1, &(hpfi_assignment){
               to->array, from->array, HPF_COPY, {.section = {section[0], section[1]}}});
}
