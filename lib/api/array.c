/* The public calls on arrays. */
#include "api/handles.h"
#include "array/view.h"
#include "comm/collective.h"
#include "ops/move/widen.h"

static hpf_status make(const hpf_map *map, hpf_type type, const hpf_array_options *options,
                       const hpfi_wrapping *wrapping, hpf_array **array)
{
    hpfi_runtime *runtime = &map->context->runtime;
    hpf_array *made = NULL;
    hpf_status status = HPFI_NOT_NULL(array);

    if (wrapping)
        status =
            hpfi_array_create(&runtime->group, status, map->map, type, options, wrapping, &made);
    else
        status = hpfi_spares_take(&runtime->spares, &runtime->group, status, map->map, type,
                                  options, HPFI_FOR_PROGRAM, &made);
    if (made)
        hpfi_array_publish(made, map);
    if (array)
        *array = made;
    return status;
}

hpf_status hpf_array_create(const hpf_map *map, hpf_type type, const hpf_array_options *options,
                            hpf_array **array)
{
    HPFI_CLEAR(array);
    HPFI_NEED_HANDLE(map);
    HPFI_RECORD(map->context, NULL, HPFI_TIME_BUILDING);
    return HPFI_FINISH(map->context, make(map, type, options, NULL, array));
}

hpf_status hpf_array_wrap(const hpf_map *map, hpf_type type, const hpf_array_options *options,
                          void *data, const hpf_index stride[], hpf_array **array)
{
    HPFI_CLEAR(array);
    HPFI_NEED_HANDLE(map);
    HPFI_RECORD(map->context, NULL, HPFI_TIME_BUILDING);
    return HPFI_FINISH(map->context,
                       make(map, type, options, &(hpfi_wrapping){data, stride}, array));
}

static hpf_status make_section(hpf_array *array, const hpf_range section[],
                               const hpf_section_options *options, hpf_array **view)
{
    hpf_array *made = NULL;
    hpf_map *map = NULL;
    /* The handle comes first, so that nothing can fail once the ranks have agreed. */
    hpf_status status = hpfi_map_handle(array->context, HPFI_NOT_NULL(view), NULL, &map);

    status = hpfi_view_create(array, status, section, options, &made);
    if (made && map && view) {
        map->map = hpfi_map_retain(made->map);
        hpfi_array_publish(made, map);
        *view = made;
    }
    hpfi_map_handle_release(&map);
    return status;
}

hpf_status hpf_array_section(hpf_array *array, const hpf_range section[],
                             const hpf_section_options *options, hpf_array **view)
{
    HPFI_CLEAR(view);
    HPFI_NEED_HANDLE(array);
    HPFI_RECORD(array->context, array, HPFI_TIME_BUILDING);
    return HPFI_FINISH(array->context, make_section(array, section, options, view));
}

hpf_status hpf_array_grow_shadow(hpf_array *array, const hpf_width least[])
{
    HPFI_NEED_HANDLE(array);
    HPFI_RECORD(array->context, array, HPFI_TIME_BUILDING);
    return HPFI_FINISH(array->context, hpfi_allow_growth(array, least));
}

hpf_status hpf_array_rebind(hpf_array *array, void *data)
{
    HPFI_NEED_HANDLE(array);
    HPFI_NAME(array->context, array->label);
    return HPFI_FINISH(array->context, hpfi_array_rebind(array, data));
}

hpf_status hpf_array_destroy(hpf_array **array)
{
    HPFI_NEED_HANDLE(array);
    if (!*array)
        return HPF_SUCCESS;
    const hpf_context *context = (*array)->context;
    HPFI_NAME(context, (*array)->label);
    hpf_status status = hpfi_refuse_viewed(*array, "destroyed");
    if (status == HPF_SUCCESS)
        status = hpfi_array_check_at_rest(*array);
    status = hpfi_agree_if_checking((*array)->group, status, (uint64_t)(*array)->serial);
    if (status == HPF_SUCCESS) {
        hpfi_map_handle_release(&(*array)->map_handle);
        hpfi_spares_return(&hpfi_runtime_of(*array)->spares, array);
    }
    return HPFI_FINISH(context, status);
}

hpf_view hpf_array_view(const hpf_array *array)
{
    if (!array)
        return (hpf_view){0};
    hpfi_finish_loops_on(array);
    hpfi_array_address_leaves(array);
    return array->view;
}

hpf_view hpf_array_layout(const hpf_array *array)
{
    hpf_view layout = array ? array->view : (hpf_view){0};

    layout.data = layout.base = NULL;
    return layout;
}

void *hpf_array_at(const hpf_array *array, const hpf_index index[])
{
    if (!array || !index)
        return NULL;
    hpfi_finish_loops_on(array);
    void *cell = hpfi_array_at(array, index);
    if (cell)
        hpfi_array_address_leaves(array);
    return cell;
}

hpf_status hpf_array_promise_to_mark(hpf_array *array)
{
    HPFI_NEED_HANDLE(array);
    HPFI_NAME(array->context, array->label);
    return HPFI_FINISH(array->context, hpfi_array_promise(array));
}

hpf_status hpf_array_mark_written(hpf_array *array)
{
    HPFI_NEED_HANDLE(array);
    hpfi_finish_loops_on(array);
    HPFI_NAME_ONLY(array->context, __func__, array->label);
    return HPFI_FINISH(array->context, hpfi_array_mark(array));
}

const hpf_map *hpf_array_map(const hpf_array *array)
{
    return array ? array->map_handle : NULL;
}

hpf_type hpf_array_type(const hpf_array *array)
{
    return array ? array->element.type : 0;
}

hpf_array_options hpf_array_options_of(const hpf_array *array)
{
    return array ? array->options : (hpf_array_options){0};
}
