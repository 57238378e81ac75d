/* Split and join. The buffer is wrapped as an array, so that they are assignments like any other.
 */
#include "ops/move/split_join.h"

#include "comm/collective.h"
#include "ops/move/assign.h"
#include "ops/move/small_section.h"

#include <string.h>

enum { KEPT_BUFFERS = 16 };

/* What tells one buffer's array from another's. It is the same on all ranks. */
typedef struct {
    int ndims, root;
    hpf_bounds bounds[HPF_MAX_DIMS]; /* from 1 */
    hpfi_element element;
    hpf_order order;
    bool wrapped; /* a scalar is copied instead */
} buffer_form;

static bool has_form(const hpf_array *array, const buffer_form *form)
{
    const hpfi_map *map = array->map;
    bool same =
        map->ndims == form->ndims && array->wrapped == form->wrapped &&
        array->element.type == form->element.type && array->element.size == form->element.size &&
        array->options.order == form->order &&
        (form->root == HPF_EVERY_RANK ? map->copies == map->ranks
                                      : map->copies == 1 && hpfi_map_place(map, form->root).holds);

    for (int d = 0; d < form->ndims && same; d++)
        same = map->dim[d].extent == form->bounds[d].hi;
    return same;
}

static hpf_status make_array(hpfi_group *group, const buffer_form *form, void *data,
                             hpf_array **array)
{
    const bool rooted = form->root != HPF_EVERY_RANK;
    const hpf_distribution whole = {.ranks = rooted ? &form->root : NULL, .rank_count = rooted};
    const hpf_array_options options = {.name = form->wrapped ? "buffer" : "value",
                                       .order = form->order,
                                       .element_size = form->element.size};
    hpfi_map *map = NULL;

    hpf_status status =
        hpfi_map_create_struct(group->size, form->ndims, form->bounds, &whole, &map);
    status = hpfi_array_create(group, status, map, form->element.type, &options,
                               form->wrapped ? &(hpfi_wrapping){data, NULL} : NULL, array);
    hpfi_map_release(&map);
    return status;
}

static hpf_status array_for(hpfi_runtime *runtime, const buffer_form *form, void *data,
                            hpf_array **array)
{
    hpfi_link *kept = &runtime->buffers;
    int count = 0;

    for (hpfi_link *link = kept->next; link != kept; link = link->next, count++) {
        *array = HPFI_MEMBER(link, hpf_array, link);
        if (!has_form(*array, form))
            continue;
        hpfi_list_remove(link);
        hpfi_list_push_front(kept, link);
        /* Where peers may address it, all ranks rebind together. */
        const bool moves =
            (*array)->exposed || ((*array)->place.holds && (*array)->view.base != data);
        return form->wrapped && moves ? hpfi_array_rebind(*array, data) : HPF_SUCCESS;
    }
    HPFI_PASS(make_array(&runtime->group, form, data, array));
    if (count == KEPT_BUFFERS)
        hpfi_array_destroy(&(hpf_array *){HPFI_MEMBER(kept->previous, hpf_array, link)});
    hpfi_list_push_front(kept, &(*array)->link);
    return HPF_SUCCESS;
}

hpf_status hpfi_scalar_array(hpfi_runtime *runtime, hpfi_element element, int root,
                             const void *value, const hpf_array **array)
{
    const buffer_form form = {.ndims = 1, .root = root, .bounds = {{1, 1}}, .element = element};
    hpf_array *scalar = NULL;

    HPFI_PASS(array_for(runtime, &form, NULL, &scalar));
    if (scalar->place.holds && value)
        memcpy(scalar->view.data, value, element.size);
    else if (scalar->place.holds)
        memset(scalar->view.data, 0, element.size);
    *array = scalar;
    return HPF_SUCCESS;
}

/* A call of split or join. */
typedef struct {
    const hpf_array *array;
    const hpf_range *section;
    const void *buffer;
    int root;
    hpf_buffer_options options;
    hpfi_endpoint side; /* of the buffer */
    /* Worked out by the check. */
    buffer_form form;
    bool empty;
    hpfi_small_end of_array, of_buffer;
    uint64_t fingerprint;
} buffer_call;

static hpf_status check_options(buffer_call *call)
{
    const hpf_buffer_options *options = &call->options;
    const int ranks = call->array->group->size;

    HPFI_PASS(HPFI_CHECK_RESERVED(options, "the buffer's options"));
    if (call->root < HPF_EVERY_RANK || call->root >= ranks)
        return HPFI_FAIL(HPF_ERR_ARG, "the root is %d, but ranks run from 0 to %d", call->root,
                         ranks - 1);
    if (options->scalar && call->side == HPFI_TO)
        return HPFI_FAIL(HPF_ERR_ARG, "a scalar cannot receive a section; see hpf_reduce");
    call->form = (buffer_form){.ndims = call->array->map->ndims,
                               .root = call->root,
                               .element = call->array->element,
                               .order = options->order,
                               .wrapped = true};
    if (options->type != 0 && options->type != call->form.element.type)
        HPFI_PASS(hpfi_element_make(options->type, 0, &call->form.element));
    return HPF_SUCCESS;
}

static hpf_status check_buffer(buffer_call *call)
{
    const hpf_array *array = call->array;
    const hpf_buffer_options *options = &call->options;
    const int64_t words[] = {array->serial,  call->root,  call->side,     options->type,
                             options->order, options->op, options->scalar};
    hpfi_span *spans = call->of_array.span;
    const bool has_buffer = call->root == HPF_EVERY_RANK || call->root == array->group->rank;

    HPFI_PASS(check_options(call));
    HPFI_PASS(hpfi_map_section(array->map, call->section, array->label, spans));
    call->fingerprint = hpfi_hash_bytes(hpfi_hash_bytes(0, words, sizeof words), spans,
                                        (size_t)array->map->ndims * sizeof *spans);
    call->of_array.array = array;
    call->of_array.element = array->element;
    call->of_buffer = (hpfi_small_end){.buffer = has_buffer ? (void *)call->buffer : NULL,
                                       .root = call->root,
                                       .element = call->form.element,
                                       .order = options->order,
                                       .scalar = options->scalar};
    for (int d = 0; d < array->map->ndims; d++) {
        call->form.bounds[d] = (hpf_bounds){1, spans[d].count};
        call->empty |= spans[d].count == 0;
    }
    if (call->empty || !has_buffer)
        return HPF_SUCCESS;
    return hpfi_check_data(call->form.element, call->buffer, "the buffer");
}

/* Only the root can see that its buffer is bad, so every call starts with an agreement. */
static hpf_status agree_on_buffer(buffer_call *call, const hpf_buffer_options *options)
{
    if (options)
        call->options = *options;
    const hpf_status status = check_buffer(call);
    return hpfi_agree_on(call->array->group, status, call->fingerprint,
                         "arrays, sections, roots or options");
}

hpf_status hpfi_split(hpf_array *dst, const hpf_range to[], const void *buffer, int root,
                      const hpf_buffer_options *options)
{
    buffer_call call = {
        .array = dst, .section = to, .buffer = buffer, .root = root, .side = HPFI_FROM};
    hpfi_assignment assignment = {.dst = dst, .movement.section[HPFI_TO] = to};
    hpf_array *wrapped = NULL;

    HPFI_PASS(agree_on_buffer(&call, options));
    if (call.empty)
        return HPF_SUCCESS;
    if (hpfi_small_section_suits(&call.of_array, &call.of_buffer, call.options.op,
                                 call.fingerprint))
        return hpfi_small_section_move(&call.of_array, &call.of_buffer, call.options.op);
    if (call.options.scalar) {
        HPFI_PASS(hpfi_scalar_array(hpfi_runtime_of(dst), call.form.element, root, buffer,
                                    &assignment.src));
    } else {
        HPFI_PASS(array_for(hpfi_runtime_of(dst), &call.form, (void *)buffer, &wrapped));
        assignment.src = wrapped;
    }
    assignment.op = call.options.op;
    return hpfi_assign(1, &assignment);
}

hpf_status hpfi_join(void *buffer, int root, const hpf_array *src, const hpf_range from[],
                     const hpf_buffer_options *options)
{
    buffer_call call = {
        .array = src, .section = from, .buffer = buffer, .root = root, .side = HPFI_TO};
    hpfi_assignment assignment = {.src = src, .movement.section[HPFI_FROM] = from};

    HPFI_PASS(agree_on_buffer(&call, options));
    if (call.empty)
        return HPF_SUCCESS;
    if (hpfi_small_section_suits(&call.of_buffer, &call.of_array, call.options.op,
                                 call.fingerprint))
        return hpfi_small_section_move(&call.of_buffer, &call.of_array, call.options.op);
    HPFI_PASS(array_for(hpfi_runtime_of(src), &call.form, buffer, &assignment.dst));
    assignment.op = call.options.op;
    return hpfi_assign(1, &assignment);
}
