/* The public calls for redistribution and realignment. */
#include "ops/move/remap.h"

#include "api/handles.h"

#include <inttypes.h>

/* The arrays that are to move, and a reference to the handle of each one's new map. */
typedef struct {
    hpfi_vector remappings, handles;
} move_list;

static hpf_status check_bounds(const hpfi_map *to, const hpfi_map *from, const char *owner)
{
    if (to->ndims != from->ndims)
        return HPFI_FAIL(HPF_ERR_SHAPE, "the new map has %d dimensions, and %s has %d", to->ndims,
                         owner, from->ndims);
    for (int d = 0; d < to->ndims; d++) {
        const hpfi_dim *a = &to->dim[d], *b = &from->dim[d];
        if (a->lo != b->lo || a->extent != b->extent)
            return HPFI_FAIL(HPF_ERR_SHAPE,
                             "in the %s dimension, the new map has the bounds %" PRId64 ":%" PRId64
                             ", and %s has %" PRId64 ":%" PRId64,
                             hpfi_ordinal(d), a->lo, hpfi_dim_hi(a), owner, b->lo, hpfi_dim_hi(b));
    }
    return HPF_SUCCESS;
}

static hpf_status check_call(const hpf_context *context, const hpf_map *map,
                             const hpf_remap_options *options)
{
    HPFI_PASS(HPFI_NOT_NULL(map));
    if (map->context != context)
        return HPFI_FAIL(HPF_ERR_ARG, "the map belongs to another context");
    return options ? HPFI_CHECK_RESERVED(options, "the options") : HPF_SUCCESS;
}

static hpf_status add(move_list *list, hpf_array *array, const hpf_map *map)
{
    HPFI_PASS(HPFI_PUSH(&list->handles, &map));
    ((hpf_map *)map)->references++;
    return HPFI_PUSH(&list->remappings, (&(hpfi_remapping){array, map->map}));
}

static hpf_status add_aligned(move_list *list, hpf_array *array, const hpf_map *template_map)
{
    const hpfi_map *old = array->map;
    hpf_bounds bounds[HPF_MAX_DIMS];
    hpfi_map *made = NULL;
    hpf_map *handle = NULL;

    hpfi_map_bounds(old, bounds);
    hpf_status status =
        hpfi_map_on_template(template_map->map->root, old->ndims, bounds, &old->alignment, &made);
    HPFI_PASS(hpfi_map_handle(array->context, status, made, &handle));
    status = add(list, array, handle);
    hpfi_map_handle_release(&handle);
    return status;
}

static hpf_status list_aligned(move_list *list, const hpf_map *to, const hpf_map *from)
{
    const hpfi_link *arrays = &to->context->arrays;

    if (to->map->aligned || from->map->aligned)
        return HPFI_FAIL(HPF_ERR_ARG,
                         "the %s map is aligned, and only a template can be redistributed; see "
                         "hpf_map_template and hpf_realign",
                         from->map->aligned ? "old" : "new");
    HPFI_PASS(check_bounds(to->map, from->map, "the old one"));
    for (hpfi_link *link = arrays->next; link != arrays; link = link->next) {
        hpf_array *array = HPFI_MEMBER(link, hpf_array, link);
        if (array->map->root == from->map->root)
            HPFI_PASS(array->map->aligned ? add_aligned(list, array, to) : add(list, array, to));
    }
    return HPF_SUCCESS;
}

/* Frees the list. */
static hpf_status move(hpf_context *context, hpf_status status, move_list *list,
                       const hpf_remap_options *options)
{
    const hpfi_remapping *remappings = list->remappings.items;
    hpf_map **handles = list->handles.items;

    status = hpfi_remap(&context->runtime.group, status, list->remappings.count, remappings,
                        options ? options->memory_cap : 0);
    for (size_t a = 0; a < list->handles.count; a++) {
        hpf_map *unused = handles[a];
        if (status == HPF_SUCCESS) {
            unused = remappings[a].array->map_handle;
            remappings[a].array->map_handle = handles[a];
        }
        hpfi_map_handle_release(&unused);
    }
    hpfi_vector_free(&list->remappings);
    hpfi_vector_free(&list->handles);
    return status;
}

hpf_status hpf_redistribute(const hpf_map *to, const hpf_map *from,
                            const hpf_remap_options *options)
{
    move_list list = {0};

    HPFI_NEED_HANDLE(to);
    hpf_context *context = to->context;
    HPFI_RECORD(context, NULL, HPFI_TIME_COPYING);
    hpf_status status = check_call(context, from, options);
    if (status == HPF_SUCCESS)
        status = list_aligned(&list, to, from);
    return HPFI_FINISH(context, move(context, status, &list, options));
}

hpf_status hpf_realign(hpf_array *array, const hpf_map *map, const hpf_remap_options *options)
{
    move_list list = {0};

    HPFI_NEED_HANDLE(array);
    HPFI_RECORD(array->context, array, HPFI_TIME_COPYING);
    hpf_status status = check_call(array->context, map, options);
    if (status == HPF_SUCCESS)
        status = check_bounds(map->map, array->map, array->label);
    if (status == HPF_SUCCESS)
        status = add(&list, array, map);
    return HPFI_FINISH(array->context, move(array->context, status, &list, options));
}
