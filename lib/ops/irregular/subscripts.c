/* Reading and checking this rank's part of the index arrays. */
#include "ops/irregular/subscripts.h"

#include "array/array.h"
#include "device/device.h"
#include "kernel/copy.h"

#include <inttypes.h>
#include <stdio.h>

static hpf_status check_mapped_as_list(const hpfi_indexing *indexing, const hpf_array *array,
                                       const char *role)
{
    if (hpfi_map_equal(array->map, indexing->list))
        return HPF_SUCCESS;
    return HPFI_FAIL(HPF_ERR_SHAPE, "%s, %s, is not mapped as %s is", role, array->label,
                     indexing->list_label);
}

bool hpfi_indices_have_sections(const hpf_indices *indices)
{
    for (int d = 0; d < HPF_MAX_DIMS; d++)
        if (indices->index_section[d])
            return true;
    return indices->section || indices->mask_section;
}

hpf_status hpfi_indexing_check(const hpfi_indexing *indexing)
{
    const hpf_indices *indices = indexing->indices;

    HPFI_PASS(HPFI_CHECK_RESERVED(indices, "the indices"));
    if (hpfi_indices_have_sections(indices))
        return HPFI_FAIL(HPF_ERR_ARG, "the indices of a schedule take no sections");
    for (int d = 0; d < HPF_MAX_DIMS; d++) {
        const hpf_array *index = indices->index[d];
        if (!index)
            continue;
        if (d >= indexing->indexed->ndims)
            return HPFI_FAIL(HPF_ERR_SHAPE, "%s holds indices for a %s dimension, which %s lacks",
                             index->label, hpfi_ordinal(d), indexing->indexed_label);
        if (!hpfi_type_is_integer(index->element.type))
            return HPFI_FAIL(HPF_ERR_ARG, "the index array %s is of %s, and must be of integers",
                             index->label, hpfi_type_name(index->element.type));
        HPFI_PASS(check_mapped_as_list(indexing, index, "the index array"));
    }
    if (!indices->mask)
        return HPF_SUCCESS;
    if (!hpfi_type_is_logical(indices->mask->element.type))
        return HPFI_FAIL(HPF_ERR_ARG, "the mask %s is of %s, and must be of %s",
                         indices->mask->label, hpfi_type_name(indices->mask->element.type),
                         hpfi_type_name(HPF_BOOL));
    return check_mapped_as_list(indexing, indices->mask, "the mask");
}

/* The inspector runs on the host. */
static hpf_status copy_from_device(const hpf_array *array, const hpfi_copy *copy, void *values)
{
    const hpfi_footprint footprint = hpfi_array_footprint(array);
    const size_t bytes = footprint.end - footprint.begin;
    const size_t lead = (uintptr_t)array->view.data - footprint.begin;
    char *image = NULL;

    array->group->stats.arrays_staged++;
    array->group->stats.bytes_from_device += (int64_t)bytes;
    if (bytes == 0)
        return HPF_SUCCESS;
    HPFI_PASS(HPFI_ALLOC(image, bytes));
    const hpf_status status =
        hpfi_device_download(array->group->device, image, (char *)array->view.data - lead, bytes);
    if (status == HPF_SUCCESS)
        hpfi_copy_run(copy, values, image + lead);
    free(image);
    return status;
}

/* The owned elements, first index fastest. */
static hpf_status read_dense(const hpf_array *array, hpfi_element as, void *values)
{
    hpfi_copy_shape shape = {.to = as, .from = array->element, .loops = array->view.ndims};
    ptrdiff_t step = (ptrdiff_t)as.size;
    hpfi_copy *copy = NULL;

    for (int d = 0; d < array->view.ndims; step *= array->view.count[d++])
        shape.loop[d] =
            (hpfi_copy_loop){.count = array->view.count[d],
                             .to.step = step,
                             .from.step = array->view.stride[d] * (ptrdiff_t)array->element.size};
    HPFI_PASS(hpfi_copy_create(&shape, &copy));
    hpf_status status = HPF_SUCCESS;
    if (hpfi_array_on_device(array))
        status = copy_from_device(array, copy, values);
    else
        hpfi_copy_run(copy, values, array->view.data);
    hpfi_copy_destroy(&copy);
    return status;
}

static hpf_status choose_cells(const hpf_array *mask, hpf_index cells, hpfi_subscripts *subscripts)
{
    uint8_t *wanted = NULL;
    hpf_index count = 0;
    hpf_status status;

    subscripts->elements.count = cells;
    if (!mask)
        return HPF_SUCCESS;
    HPFI_TRY(HPFI_ALLOC(subscripts->cell, cells));
    HPFI_TRY(HPFI_ALLOC(wanted, cells));
    HPFI_TRY(read_dense(mask, HPFI_BOOLEAN, wanted));
    for (hpf_index cell = 0; cell < cells; cell++) {
        subscripts->cell[count] = cell;
        count += wanted[cell] != 0;
    }
    subscripts->elements.count = count;
done:
    free(wanted);
    return status;
}

static hpf_status read_dimension(const hpf_indices *indices, int d, hpf_index cells,
                                 hpfi_subscripts *subscripts)
{
    const hpf_index count = subscripts->elements.count;
    hpf_index *values = NULL;

    HPFI_PASS(HPFI_ALLOC(values, cells));
    subscripts->elements.index[d] = values;
    if (!indices->index[d]) {
        for (hpf_index k = 0; k < count; k++)
            values[k] = indices->constant[d];
        return HPF_SUCCESS;
    }
    HPFI_PASS(read_dense(indices->index[d], (hpfi_element){HPF_INT64, sizeof *values}, values));
    for (hpf_index k = 0; subscripts->cell && k < count; k++)
        values[k] = values[subscripts->cell[k]];
    return HPF_SUCCESS;
}

/* Add to the message which element of the list has the bad index. */
static hpf_status blame(const hpfi_indexing *indexing, const hpfi_place *here, hpf_index cell)
{
    char text[HPF_MAX_DIMS * 24];
    int length = 0;

    for (int d = 0; d < indexing->list->ndims; d++) {
        const hpfi_dim *dim = &indexing->list->dim[d];
        const hpf_index count = hpfi_dim_count(dim, here->part[d]);
        length += snprintf(text + length, sizeof text - (size_t)length, "%s%" PRId64,
                           d > 0 ? ", " : "", hpfi_dim_global(dim, here->part[d], cell % count));
        cell /= count;
    }
    return HPFI_FAIL(HPF_ERR_ARG, "%s, for element (%s) of %s", hpfi_message(), text,
                     indexing->list_label);
}

/* The position in the span of each of a part's indices, or a negative number. */
static hpf_status find_positions(const hpfi_dim *dim, int part, hpfi_span span,
                                 hpf_index **position)
{
    const hpf_index count = hpfi_dim_count(dim, part);

    HPFI_PASS(HPFI_ALLOC(*position, count));
    for (hpf_index l = 0; l < count; l++) {
        const hpf_index distance = hpfi_dim_global(dim, part, l) - span.first;
        const hpf_index steps = distance / span.step;
        (*position)[l] = distance % span.step == 0 && steps < span.count ? steps : -1;
    }
    return HPF_SUCCESS;
}

/* Append the source of the target's cell, if the move has one for it. */
static void add_source(const hpfi_indexing *indexing, const hpf_index count[],
                       hpf_index *const position[], hpf_index cell, hpfi_subscripts *subscripts)
{
    const hpfi_move *move = indexing->move;
    hpf_index along[HPF_MAX_DIMS] = {0}, rest = cell;

    for (int d = 0; d < indexing->list->ndims; rest /= count[d++]) {
        const hpf_index at = position[d][rest % count[d]];
        if (at < 0)
            return;
        if (move->source[d] >= 0)
            along[move->source[d]] = at;
    }
    const hpf_index k = subscripts->elements.count++;
    subscripts->cell[k] = cell;
    for (int d = 0; d < indexing->indexed->ndims; d++)
        ((hpf_index *)subscripts->elements.index[d])[k] =
            move->span[HPFI_FROM][d].first + along[d] * move->span[HPFI_FROM][d].step;
}

static hpf_status compute(const hpfi_indexing *indexing, const hpfi_place *here, hpf_index cells,
                          hpfi_subscripts *subscripts)
{
    const hpfi_map *list = indexing->list;
    hpf_index count[HPF_MAX_DIMS] = {0}, *position[HPF_MAX_DIMS] = {NULL};
    hpf_status status;

    HPFI_TRY(HPFI_ALLOC(subscripts->cell, cells));
    for (int d = 0; d < indexing->indexed->ndims; d++)
        HPFI_TRY(HPFI_ALLOC(subscripts->elements.index[d], cells));
    for (int d = 0; d < list->ndims; d++) {
        count[d] = hpfi_dim_count(&list->dim[d], here->part[d]);
        HPFI_TRY(find_positions(&list->dim[d], here->part[d], indexing->move->span[HPFI_TO][d],
                                &position[d]));
    }
    for (hpf_index cell = 0; cell < cells; cell++)
        add_source(indexing, count, position, cell, subscripts);
done:
    for (int d = 0; d < list->ndims; d++)
        free(position[d]);
    return status;
}

hpf_status hpfi_subscripts_read(const hpfi_indexing *indexing, int rank,
                                hpfi_subscripts *subscripts)
{
    const hpfi_place here = hpfi_map_place(indexing->list, rank);
    const hpf_index cells = hpfi_part_cells(indexing->list, rank);
    hpf_index bad = 0;

    *subscripts = (hpfi_subscripts){.elements.step = 1};
    /* Every copy of a target is stored to, but an element of a source counts once. */
    if (cells == 0 || (indexing->scatters && here.copy > 0))
        return HPF_SUCCESS;
    if (indexing->move)
        return compute(indexing, &here, cells, subscripts);
    HPFI_PASS(choose_cells(indexing->indices->mask, cells, subscripts));
    for (int d = 0; d < indexing->indexed->ndims; d++)
        HPFI_PASS(read_dimension(indexing->indices, d, cells, subscripts));
    if (hpfi_check_elements(indexing->indexed, &subscripts->elements, indexing->indexed_label,
                            &bad) != HPF_SUCCESS)
        return blame(indexing, &here, hpfi_subscripts_cell(subscripts, bad));
    return HPF_SUCCESS;
}

void hpfi_subscripts_free(hpfi_subscripts *subscripts)
{
    for (int d = 0; d < HPF_MAX_DIMS; d++)
        free((hpf_index *)subscripts->elements.index[d]);
    free(subscripts->cell);
    *subscripts = (hpfi_subscripts){0};
}

hpf_status hpfi_subscripts_order(const hpfi_subscripts *subscripts, const hpfi_map *list, int rank,
                                 hpf_index **order)
{
    const hpfi_place here = hpfi_map_place(list, rank);
    hpf_index local_step = 1, global_step = 1;

    HPFI_PASS(HPFI_ALLOC(*order, subscripts->elements.count));
    for (int d = 0; d < list->ndims && subscripts->elements.count > 0; d++) {
        const hpfi_dim *dim = &list->dim[d];
        const hpf_index count = hpfi_dim_count(dim, here.part[d]);
        hpf_index *term = NULL;
        HPFI_PASS(HPFI_ALLOC(term, count));
        for (hpf_index l = 0; l < count; l++)
            term[l] = (hpfi_dim_global(dim, here.part[d], l) - dim->lo) * global_step;
        for (hpf_index k = 0; k < subscripts->elements.count; k++)
            (*order)[k] += term[hpfi_subscripts_cell(subscripts, k) / local_step % count];
        free(term);
        local_step *= count;
        global_step *= dim->extent;
    }
    return HPF_SUCCESS;
}
