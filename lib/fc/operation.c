/* Array intrinsics and HPF's library, as calls of libhpfrt on sections. */
#include "fc/array.h"
#include "fc/copy.h"
#include "fc/storage.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_OPERANDS = 3 + HPF_MAX_DIMS };

typedef struct {
    hpffi_array *array; /* NULL if absent */
    hpf_range own[HPF_MAX_DIMS];
    bool scalar[HPF_MAX_DIMS];

    const hpffi_array *owner;
    hpf_array *parts;
    int ndims;
    hpf_range ranges[HPF_MAX_DIMS];
    const hpf_range *section;    /* NULL if it is all of them, which lets schedules be kept */
    int rank, dim[HPF_MAX_DIMS]; /* the dimensions of `parts` that Fortran sees */
} operand;

static operand operands[MOST_OPERANDS];
static int operand_count;

void hpff_operand(hpff_key key, const hpf_index section[])
{
    operand *next = &operands[operand_count++];

    *next = (operand){.array = key ? hpffi_array_of(key) : NULL};
    for (int d = 0; key && d < next->array->ndims; d++, section += 3) {
        next->scalar[d] = section[2] == 0;
        next->own[d] = (hpf_range){section[0], section[1], next->scalar[d] ? 1 : section[2]};
    }
}

static void open_operand(operand *o, bool stores)
{
    const hpffi_access access = hpffi_access_parts(o->array, stores);

    o->owner = access.owner;
    o->parts = access.parts;
    o->ndims = access.ndims;
    hpffi_access_section(&access, o->array, o->own, o->ranges);
    for (int d = 0; d < access.ndims; d++) {
        const hpf_bounds all = access.owner->bounds[d];
        if (access.dim[d] >= 0 && !o->scalar[access.dim[d]])
            o->dim[o->rank++] = d;
        if (o->ranges[d].lo != all.lo || o->ranges[d].hi != all.hi || o->ranges[d].step != 1)
            o->section = o->ranges;
    }
}

static void open_operands(bool first_is_result)
{
    for (int n = MOST_OPERANDS; n-- > 0;) {
        if (n >= operand_count)
            operands[n] = (operand){0};
        else if (operands[n].array)
            open_operand(&operands[n], n == 0 && first_is_result);
    }
    operand_count = 0;
}

/* Fortran's DIM, or 0 for none. */
static int dim_of(const operand *o, hpf_index dim)
{
    if (dim < 0 || dim > o->rank)
        hpffi_fail("DIM is %d, but '%s' has %d dimensions", (int)dim, o->array->name, o->rank);
    return dim == 0 ? HPF_NO_DIM : o->dim[dim - 1];
}

static hpf_reduction reduction_of(const operand *array, hpf_index op)
{
    return (hpf_reduction){.array = array->parts,
                           .section = array->section,
                           .op = (hpf_op)op,
                           .mask = array[1].parts,
                           .mask_section = array[1].section};
}

/* Shifts take whole arrays, which the translator sees to; but a dummy argument may be a section. */
static hpf_array *whole_operand(const operand *o, bool has_values)
{
    if (!o->array || (!o->section && o->ndims == o->array->ndims))
        return o->parts;
    hpf_array *copy = hpffi_storage_take(hpffi_placement_map(o->array->placement), o->array->type,
                                         o->array->name);
    if (has_values)
        hpffi_check(hpf_assign(copy, NULL, o->parts, o->section));
    return copy;
}

static hpf_status on_whole_arrays(hpff_operation operation, const hpf_index given[])
{
    const operand *to = &operands[0], *from = &operands[1], *amounts = &operands[2];
    hpf_array *arrays[] = {whole_operand(to, false), whole_operand(from, true), NULL,
                           whole_operand(&operands[3], true)};
    hpf_shift shift = {0};
    hpf_index *by_line = NULL;
    hpf_status status;

    if (operation != HPFF_TRANSPOSE)
        shift = (hpf_shift){.dim = (int)given[0] - 1, .by = given[1]};
    if (amounts->array) {
        const hpf_index lines = hpf_map_inquire(hpf_array_map(amounts->parts)).elements;
        shift.by_line = by_line = hpffi_allocate((size_t)lines * sizeof *by_line);
        hpffi_check(hpf_join(by_line, HPF_EVERY_RANK, amounts->parts, amounts->section,
                             &(hpf_buffer_options){.type = HPF_INT64}));
    }
    if (operation == HPFF_TRANSPOSE)
        status = hpf_transpose(arrays[0], arrays[1], NULL);
    else if (operation == HPFF_CSHIFT)
        status = hpf_cshift(arrays[0], arrays[1], &shift);
    else
        status =
            hpf_eoshift(arrays[0], arrays[1], &shift, &(hpf_shift_boundary){.by_line = arrays[3]});
    if (status == HPF_SUCCESS && arrays[0] != to->parts)
        status = hpf_assign(to->parts, to->section, arrays[0], NULL);
    for (int n = 0; n < 4; n++)
        if (arrays[n] != operands[n].parts)
            hpffi_storage_release(arrays[n]);
    free(by_line);
    return status;
}

/* The library cannot tell a subscript from a range of one index, so it would take a row for a
 * matrix and might drop the wrong dimension. Such an operand goes into an array of its own rank. */
static operand with_own_rank(const operand *o, bool has_values)
{
    hpf_bounds bounds[2] = {{1, 1}, {1, 1}};
    hpf_index formats[4] = {HPF_COLLAPSED};

    for (int d = 0; d < o->rank; d++) {
        const hpf_range range = o->ranges[o->dim[d]];
        bounds[d].hi = hpffi_max((range.hi - range.lo + range.step) / range.step, 0);
    }
    if (o->ndims == o->rank || (o->rank == 2 && bounds[0].hi != 1 && bounds[1].hi != 1))
        return *o;
    hpffi_placement *placement = hpffi_placement_create(o->rank, bounds);
    formats[2 * (ptrdiff_t)(o->rank - 1)] = HPF_BLOCK;
    hpffi_placement_distribute(placement, formats, NULL, &(hpf_index){0});
    const operand copy = {.parts = hpffi_storage_take(hpffi_placement_map(placement),
                                                      o->array->type, o->array->name)};
    hpffi_placement_release(placement);
    if (has_values)
        hpffi_check(hpf_assign(copy.parts, NULL, o->parts, o->section));
    return copy;
}

static hpf_status multiply(void)
{
    operand own[3];

    for (int n = 0; n < 3; n++)
        own[n] = with_own_rank(&operands[n], n > 0);
    hpf_status status = hpf_matmul(own[0].parts, own[0].section, own[1].parts, own[1].section,
                                   own[2].parts, own[2].section);
    if (status == HPF_SUCCESS && own[0].parts != operands[0].parts)
        status = hpf_assign(operands[0].parts, operands[0].section, own[0].parts, NULL);
    for (int n = 0; n < 3; n++)
        if (own[n].parts != operands[n].parts)
            hpffi_storage_release(own[n].parts);
    return status;
}

static hpf_status reshape(int count, const hpf_index given[])
{
    const operand *to = &operands[0], *from = &operands[1], *pad = &operands[2];
    int order[HPF_MAX_DIMS] = {0};

    for (int d = 0; d < count && d < HPF_MAX_DIMS; d++)
        order[d] = (int)given[d] - 1;
    return hpf_reshape(to->parts, to->section, from->parts, from->section,
                       &(hpf_reshape_options){.pad = pad->parts,
                                              .pad_section = pad->section,
                                              .order = count ? order : NULL});
}

/* The indices are those of a variable, so they are moved to a dummy argument's by copying it. */
static hpf_status gather_or_scatter(bool scatters, const hpf_index given[])
{
    const operand *indexed = &operands[!scatters], *list = &operands[scatters];
    const int ndims = indexed->array->ndims;
    const bool is_view = hpffi_find_parts(indexed->array).owner != indexed->array;
    hpf_indices indices = {
        .section = list->section, .mask = operands[2].parts, .mask_section = operands[2].section};
    hpf_array *array = indexed->parts;
    bool moved = indexed->section || indexed->ndims != ndims;

    for (int d = 0; d < ndims; d++) {
        indices.index[d] = operands[3 + d].parts;
        indices.index_section[d] = operands[3 + d].section;
        indices.constant[d] = given[d];
        moved |= is_view && hpffi_find_parts(indexed->array).offset[d] != 0;
    }
    if (moved) {
        array = hpffi_storage_take(hpffi_placement_map(indexed->array->placement),
                                   indexed->array->type, indexed->array->name);
        hpffi_check(hpf_assign(array, NULL, indexed->parts, indexed->section));
    }
    hpffi_check(scatters ? hpf_scatter(array, list->parts, &indices, (hpf_op)given[ndims])
                         : hpf_gather(list->parts, array, &indices));
    const hpf_status status =
        moved && scatters ? hpf_assign(indexed->parts, indexed->section, array, NULL) : HPF_SUCCESS;
    hpffi_storage_release(moved ? array : NULL);
    return status;
}

static hpf_status operate(hpff_operation operation, int count, const hpf_index given[])
{
    const operand *to = &operands[0], *a = &operands[1], *b = &operands[2], *c = &operands[3];
    hpf_reduction reduction = {0};

    switch (operation) {
    case HPFF_ASSIGN:
        return hpf_assign(to->parts, to->section, a->parts, a->section);
    case HPFF_REDUCE_DIM:
    case HPFF_LOCATE_DIM:
        reduction = reduction_of(a, given[1]);
        if (operation == HPFF_LOCATE_DIM)
            reduction.locate = given[2] ? HPF_LOCATE_LAST : HPF_LOCATE_FIRST;
        return hpf_reduce_dim(to->parts, to->section, &reduction, dim_of(a, given[0]));
    case HPFF_MATMUL:
        return multiply();
    case HPFF_PACK:
        return hpf_pack(to->parts, to->section, a->parts, a->section, b->parts, b->section, NULL);
    case HPFF_UNPACK:
        return hpf_unpack(to->parts, to->section, a->parts, a->section, b->parts, b->section);
    case HPFF_RESHAPE:
        return reshape(count, given);
    case HPFF_SCAN:
        return hpf_scan(to->parts, to->section, a->parts, a->section, dim_of(a, given[0]),
                        (hpf_op)given[1],
                        &(hpf_scan_options){.suffix = given[2],
                                            .exclusive = given[3],
                                            .mask = b->parts,
                                            .mask_section = b->section,
                                            .segment = c->parts,
                                            .segment_section = c->section});
    case HPFF_SORT:
        return hpf_sort(to->parts, to->section, a->parts, a->section, dim_of(a, given[0]),
                        &(hpf_sort_options){.descending = given[1]});
    case HPFF_GRADE:
        return hpf_grade(to->parts, to->section, a->parts, a->section, dim_of(a, given[0]),
                         &(hpf_sort_options){.descending = given[1]});
    case HPFF_GATHER:
    case HPFF_SCATTER:
        return gather_or_scatter(operation == HPFF_SCATTER, given);
    default:
        return on_whole_arrays(operation, given);
    }
}

void hpff_operate(const char *name, int operation, int count, const hpf_index arguments[])
{
    const bool follows_nests = hpffi_queue_is_at_work();

    if (follows_nests) {
        open_operands(true);
        if (operation == HPFF_ASSIGN &&
            hpffi_defer_copy(name, (hpffi_section){operands[0].owner, operands[0].ranges},
                             (hpffi_section){operands[1].owner, operands[1].ranges}))
            return;
        /* Here, so that the report does not give their time to this statement. */
        hpffi_check(hpf_queue_drain(hpffi_context()));
    }
    hpffi_check(hpf_profile_begin(hpffi_context(), name));
    if (!follows_nests)
        open_operands(true);
    hpffi_check(operate((hpff_operation)operation, count, arguments));
    hpffi_check(hpf_profile_end(hpffi_context()));
}

void hpff_join(const CFI_cdesc_t *variable)
{
    const hpffi_layout layout = hpffi_layout_of(variable);
    char *packed = hpffi_pack(&layout);

    open_operands(false);
    hpffi_check(hpf_join(packed, HPF_EVERY_RANK, operands[0].parts, operands[0].section, NULL));
    hpffi_unpack(&layout, packed, true);
}

void hpff_locate(int op, bool back, hpf_index location[])
{
    hpf_index found[HPF_MAX_DIMS] = {0};

    open_operands(false);
    hpf_reduction reduction = reduction_of(&operands[0], op);
    reduction.locate = back ? HPF_LOCATE_LAST : HPF_LOCATE_FIRST;
    reduction.location = found;
    hpffi_check(hpf_reduce(1, &reduction));
    for (int d = 0; d < operands[0].rank; d++)
        location[d] = found[operands[0].dim[d]];
}
