/* An operand as one sequence in element order, and fetching intervals of it. */
#include "ops/intrinsic/linearize.h"

#include "ops/move/assign.h"
#include "ops/on_device.h"

static hpf_status start(hpfi_scratch *scratch, size_t size, hpfi_linear *linear)
{
    const int ranks = scratch->group->size;

    *linear = (hpfi_linear){.scratch = scratch, .size = size};
    linear->piece = hpfi_scratch_buffer(scratch, 2 * (hpf_index)ranks, sizeof *linear->piece);
    linear->sent = hpfi_scratch_buffer(scratch, 2 * (hpf_index)ranks, sizeof *linear->sent);
    if (hpfi_scratch_on_device(scratch))
        hpfi_device_reserve_relay(scratch);
    HPFI_PASS(hpfi_scratch_agree(scratch));
    linear->wanted = linear->piece + ranks;
    linear->received = linear->sent + ranks;
    return HPF_SUCCESS;
}

/* Share the ranks' pieces, and say whether those that are not empty follow one another. */
static hpf_status line_up(hpfi_linear *linear, bool *in_order)
{
    hpfi_group *group = linear->scratch->group;

    HPFI_PASS(hpfi_allgather(group, &linear->mine, sizeof linear->mine, linear->piece));
    *in_order = true;
    linear->elements = 0;
    for (hpfi_linear_range *piece = linear->piece; piece < linear->piece + group->size; piece++) {
        *in_order &= piece->count == 0 || piece->first == linear->elements;
        piece->first = linear->elements;
        linear->elements += piece->count;
    }
    linear->mine = linear->piece[group->rank];
    return HPF_SUCCESS;
}

/* This rank's share of a regular operand. It begins at -1 unless it is consecutive in element
 * order, and either `any_strides` will do or it is so in memory too. */
static hpfi_linear_range share_of(const hpfi_operand *operand, bool any_strides, char **data)
{
    const hpf_view *view = &operand->array->view;
    hpf_index first = 0, last = 0, count = 1, weight = 1, offset = 0;
    bool dense = true;

    *data = NULL;
    for (int d = 0; d < operand->ndims; weight *= operand->span[d++].count) {
        const hpfi_span share = hpfi_operand_share(operand, d);
        if (share.count == 0)
            return (hpfi_linear_range){0, 0};
        dense &= any_strides || share.count == 1 || share.step * view->stride[d] == count;
        first += hpfi_operand_position(operand, d, 0) * weight;
        last += hpfi_operand_position(operand, d, share.count - 1) * weight;
        offset += share.first * view->stride[d];
        count *= share.count;
    }
    *data = (char *)view->data + offset * (hpf_index)operand->array->element.size;
    return (hpfi_linear_range){dense && last - first + 1 == count ? first : -1, count};
}

static hpf_status view_placed(hpfi_linear *linear, bool any_strides, bool *in_order)
{
    linear->mine = share_of(&linear->placed, any_strides, &linear->data);
    return line_up(linear, in_order);
}

static hpf_status view_work_array(hpfi_linear *linear, hpfi_map *map, hpfi_element element)
{
    bool in_order = false;

    HPFI_PASS(
        hpfi_scratch_array(linear->scratch, map, element, HPF_FIRST_FASTEST, &linear->placed));
    return view_placed(linear, false, &in_order);
}

hpf_status hpfi_linear_open(hpfi_scratch *scratch, const hpfi_operand *given,
                            const hpfi_linear *leader, hpfi_element element, hpfi_intent use,
                            hpfi_linear_access access, hpfi_linear *linear)
{
    bool in_order = false;

    HPFI_PASS(start(scratch, element.size, linear));
    linear->given = linear->placed = *given;
    if (given->elements == 0 || (leader && leader->elements == 0))
        return line_up(linear, &in_order);
    if (use != HPFI_REPLACE && given->array->element.type == element.type &&
        hpfi_scratch_is_regular(scratch, given) &&
        (!leader || hpfi_operands_colocated(given, &leader->placed)))
        HPFI_PASS(view_placed(linear, access == HPFI_BY_WALK && hpfi_scratch_on_device(scratch),
                              &in_order));
    if (in_order)
        return HPF_SUCCESS;
    HPFI_PASS(view_work_array(linear,
                              leader ? hpfi_operand_map(&leader->placed, -1, 0)
                                     : hpfi_scratch_ordered_map(scratch, given),
                              element));
    return use == HPFI_READ ? hpfi_operand_assign(&linear->placed, given) : HPF_SUCCESS;
}

/* Dimensions of one index may stand anywhere. */
static bool keeps_element_order(const hpfi_operand *operand, const int order[])
{
    for (int k = 0, previous = -1; order && k < operand->ndims; k++) {
        if (operand->span[order[k]].count == 1)
            continue;
        if (order[k] < previous)
            return false;
        previous = order[k];
    }
    return true;
}

hpf_status hpfi_linear_open_target(hpfi_scratch *scratch, const hpfi_operand *given,
                                   const int order[], hpfi_intent use, hpfi_linear_access access,
                                   hpfi_linear *linear)
{
    hpfi_operand shape = *given;

    if (given->elements == 0 || keeps_element_order(given, order))
        return hpfi_linear_open(scratch, given, NULL, given->array->element, use, access, linear);
    HPFI_PASS(start(scratch, given->array->element.size, linear));
    linear->given = *given;
    linear->order = order;
    for (int k = 0; k < given->ndims; k++)
        shape.span[k] = given->span[order[k]];
    return view_work_array(linear, hpfi_scratch_ordered_map(scratch, &shape),
                           given->array->element);
}

hpf_status hpfi_linear_join(hpfi_scratch *scratch, void *data, hpf_index count, size_t size,
                            hpfi_linear *linear)
{
    bool in_order = false;

    HPFI_PASS(start(scratch, size, linear));
    linear->data = data;
    linear->mine.count = count;
    return line_up(linear, &in_order);
}

static int by_dimension(const void *left, const void *right)
{
    return ((const hpfi_iterator_loop *)left)->dim - ((const hpfi_iterator_loop *)right)->dim;
}

void hpfi_linear_iterator(const hpfi_linear *const linear[HPFI_ROLES], hpfi_iterator *iterator)
{
    const hpfi_linear *first = linear[HPFI_SOURCE];
    const hpfi_operand *operand[HPFI_ROLES];

    /* One that was joined has no array. */
    if (first->mine.count == 0 || !first->placed.array) {
        *iterator = (hpfi_iterator){
            .at = {first->data},
            .elements = first->mine.count,
            .loops = 1,
            .loop = {{.count = first->mine.count, .step = {(ptrdiff_t)first->size}}}};
        return;
    }
    for (int role = 0; role < HPFI_ROLES; role++)
        operand[role] = linear[role] ? &linear[role]->placed : NULL;
    hpfi_iterator_make(operand, iterator);
    qsort(iterator->loop, (size_t)iterator->loops, sizeof *iterator->loop, by_dimension);
    hpfi_iterator_merge(iterator);
}

hpf_status hpfi_linear_exchange(const hpfi_linear *linear)
{
    if (hpfi_scratch_on_device(linear->scratch))
        return hpfi_device_alltoall(linear->scratch, linear->sent, linear->received);
    return hpfi_alltoall(linear->scratch->group, linear->sent, linear->received);
}

/* What `other` shares with an interval whose elements lie at `data`. */
static hpfi_alltoall_message overlap(hpfi_linear_range held, char *data, size_t size,
                                     hpfi_linear_range other)
{
    const hpf_index first = hpfi_max(held.first, other.first);
    const hpf_index count = hpfi_min(held.first + held.count, other.first + other.count) - first;

    if (count <= 0)
        return (hpfi_alltoall_message){0};
    return (hpfi_alltoall_message){.data = data + (size_t)(first - held.first) * size,
                                   .bytes = (size_t)count * size};
}

static hpf_status fetch(const hpfi_linear *linear, hpfi_linear_range wanted, void *to, bool own_too)
{
    hpfi_group *group = linear->scratch->group;

    HPFI_PASS(hpfi_allgather(group, &wanted, sizeof wanted, linear->wanted));
    for (int rank = 0; rank < group->size; rank++) {
        linear->sent[rank] =
            overlap(linear->mine, linear->data, linear->size, linear->wanted[rank]);
        linear->received[rank] = overlap(wanted, to, linear->size, linear->piece[rank]);
    }
    if (!own_too)
        linear->sent[group->rank].bytes = linear->received[group->rank].bytes = 0;
    return hpfi_linear_exchange(linear);
}

hpf_status hpfi_linear_fetch(const hpfi_linear *linear, hpfi_linear_range wanted, void *to)
{
    return fetch(linear, wanted, to, true);
}

hpf_status hpfi_linear_fetch_remote(const hpfi_linear *linear, hpfi_linear_range wanted, void *to)
{
    return fetch(linear, wanted, to, false);
}

hpf_status hpfi_linear_store(const hpfi_linear *linear)
{
    const hpfi_operand *given = &linear->given;
    int inverse[HPF_MAX_DIMS];
    hpfi_operand whole;

    if (!linear->order)
        return hpfi_scratch_store(given, &linear->placed);
    for (int k = 0; k < given->ndims; k++)
        inverse[linear->order[k]] = k;
    /* A transpose takes no section. */
    HPFI_PASS(hpfi_scratch_place(linear->scratch, given, NULL, given->array->element,
                                 hpfi_operand_is_whole(given) ? HPFI_OVERWRITE : HPFI_REPLACE,
                                 &whole));
    HPFI_PASS(hpfi_assign(1, &(hpfi_assignment){whole.array,
                                                linear->placed.array,
                                                HPF_COPY,
                                                {.kind = HPFI_TRANSPOSE, .order = inverse}}));
    return hpfi_scratch_store(given, &whole);
}
