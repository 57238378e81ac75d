/* Split and join. The buffer is wrapped as an array, so that they are assignments like any other.
 */
#include "ops/move/split_join.h"

#include "comm/collective.h"
#include "ops/move/assign.h"
#include "ops/move/small_section.h"

#include <string.h>

/* Of the arrays that are kept for buffers. They hold no elements but a scalar's. */
enum { KEPT_BYTES = 256 << 10 };

/* What tells one buffer's array from another's. It is the same on all ranks. */
typedef struct {
    int ndims, root;
    hpf_bounds bounds[HPF_MAX_DIMS]; /* from 1 */
    hpfi_element element;
    hpf_order order;
    bool wrapped; /* a scalar is copied instead */
} buffer_form;

typedef struct {
    hpfi_lru_entry lru;
    hpf_array *array;
} kept_buffer;

static void destroy_buffer(hpfi_lru_entry *lru)
{
    kept_buffer *buffer = HPFI_MEMBER(lru, kept_buffer, lru);

    hpfi_array_destroy(&buffer->array);
    free(buffer);
}

static void make_key(const buffer_form *form, hpfi_key *key)
{
    hpfi_key_init(key);
    hpfi_key_add(key, form->root);
    hpfi_key_add(key, (int64_t)form->element.type << 1 | form->wrapped);
    hpfi_key_add(key, (int64_t)form->element.size);
    hpfi_key_add(key, form->order);
    for (int d = 0; d < form->ndims; d++)
        hpfi_key_add(key, form->bounds[d].hi);
}

static hpf_status make_array(hpfi_group *group, hpf_status status, const buffer_form *form,
                             void *data, hpf_array **array)
{
    const bool rooted = form->root != HPF_EVERY_RANK;
    const hpf_distribution whole = {.ranks = rooted ? &form->root : NULL, .rank_count = rooted};
    const hpf_array_options options = {.name = form->wrapped ? "buffer" : "value",
                                       .order = form->order,
                                       .element_size = form->element.size};
    hpfi_map *map = NULL;

    if (status == HPF_SUCCESS)
        status = hpfi_map_create_struct(group->size, form->ndims, form->bounds, &whole, &map);
    status = hpfi_array_create(group, status, map, form->element.type, &options,
                               form->wrapped ? &(hpfi_wrapping){data, NULL} : NULL, array);
    hpfi_map_release(&map);
    return status;
}

static hpf_status add_buffer(hpfi_runtime *runtime, const hpfi_key *key, const buffer_form *form,
                             void *data, hpf_array **array)
{
    kept_buffer *buffer = NULL;
    hpf_status status = HPFI_ALLOC(buffer, 1);

    if (!buffer)
        return make_array(&runtime->group, status, form, data, array); /* fails with the others */
    buffer->lru.destroy = destroy_buffer;
    status = hpfi_lru_add(&runtime->buffers, &buffer->lru, key, hpfi_lru_hash(key));
    status = make_array(&runtime->group, status, form, data, &buffer->array);
    if (status != HPF_SUCCESS) {
        hpfi_lru_drop(&buffer->lru);
        return status;
    }
    *array = buffer->array;
    hpfi_lru_charge(&buffer->lru, sizeof **array + form->element.size);
    hpfi_lru_trim(&runtime->buffers, KEPT_BYTES);
    return HPF_SUCCESS;
}

static hpf_status array_for(hpfi_runtime *runtime, const buffer_form *form, void *data,
                            hpf_array **array)
{
    hpfi_key key;

    make_key(form, &key);
    const hpfi_lru_entry *found =
        hpfi_lru_find(&runtime->buffers, &key, hpfi_lru_hash(&key), NULL, NULL);
    if (!found)
        return add_buffer(runtime, &key, form, data, array);
    *array = HPFI_MEMBER(found, kept_buffer, lru)->array;
    /* Where peers may address it, all ranks rebind together. */
    const bool moves = (*array)->exposed || ((*array)->place.holds && (*array)->view.base != data);
    return form->wrapped && moves ? hpfi_array_rebind(*array, data) : HPF_SUCCESS;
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
    bool empty, done;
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

static bool is_one_element(const buffer_call *call)
{
    for (int d = 0; d < call->array->map->ndims; d++)
        if (call->of_array.span[d].count != 1)
            return false;
    return true;
}

/* Check the call, and set `done` unless it needs a plan. Only the root can see that its buffer is
 * bad, so every call starts with an agreement; a single element travels with that. */
static hpf_status move_without_plan(buffer_call *call, const hpf_buffer_options *options)
{
    const hpfi_small_end *to = call->side == HPFI_TO ? &call->of_buffer : &call->of_array;
    const hpfi_small_end *from = call->side == HPFI_TO ? &call->of_array : &call->of_buffer;
    const char *const what = "arrays, sections, roots or options";

    if (options)
        call->options = *options;
    const hpf_op op = call->options.op;
    const hpf_status status = check_buffer(call);
    if (status == HPF_SUCCESS && is_one_element(call) &&
        hpfi_small_section_suits(to, from, op, 0)) {
        call->done = true;
        return hpfi_small_section_move(to, from, op, call->fingerprint, what);
    }
    HPFI_PASS(hpfi_agree_on(call->array->group, status, call->fingerprint, what));
    call->done = call->empty || hpfi_small_section_suits(to, from, op, call->fingerprint);
    return call->done && !call->empty ? hpfi_small_section_move(to, from, op, 0, NULL)
                                      : HPF_SUCCESS;
}

hpf_status hpfi_split(hpf_array *dst, const hpf_range to[], const void *buffer, int root,
                      const hpf_buffer_options *options)
{
    buffer_call call = {
        .array = dst, .section = to, .buffer = buffer, .root = root, .side = HPFI_FROM};
    hpfi_assignment assignment = {.dst = dst, .movement.section[HPFI_TO] = to};
    hpf_array *wrapped = NULL;

    HPFI_PASS(move_without_plan(&call, options));
    if (call.done)
        return HPF_SUCCESS;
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

    HPFI_PASS(move_without_plan(&call, options));
    if (call.done)
        return HPF_SUCCESS;
    HPFI_PASS(array_for(hpfi_runtime_of(src), &call.form, buffer, &assignment.dst));
    assignment.op = call.options.op;
    return hpfi_assign(1, &assignment);
}
