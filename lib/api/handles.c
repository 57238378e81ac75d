/* Making and releasing the handles that programs hold. */
#include "api/handles.h"

#include "comm/collective.h"

hpf_status hpfi_refuse(hpf_context *context, hpf_status status)
{
    return context ? hpfi_agree_if_checking(&context->runtime.group, status, 0) : status;
}

hpf_status hpfi_map_handle(hpf_context *context, hpf_status status, hpfi_map *map, hpf_map **handle)
{
    hpf_map *made = NULL;

    if (status == HPF_SUCCESS)
        status = handle ? HPFI_ALLOC(made, 1) : HPFI_FAIL(HPF_ERR_ARG, "map is NULL");
    if (made) {
        *made = (hpf_map){.context = context, .references = 1, .map = map};
        hpfi_list_push_front(&context->maps, &made->link);
    } else {
        hpfi_map_release(&map);
    }
    if (handle)
        *handle = made;
    return status;
}

void hpfi_map_handle_release(hpf_map **handle)
{
    hpf_map *gone = *handle;

    *handle = NULL;
    if (!gone || --gone->references > 0)
        return;
    hpfi_list_remove(&gone->link);
    hpfi_map_release(&gone->map);
    free(gone);
}

static void destroy_schedule(hpfi_owned *owned)
{
    hpf_schedule *gone = HPFI_MEMBER(owned, hpf_schedule, owned);

    hpfi_list_remove(&owned->link);
    hpfi_schedule_release(&gone->schedule);
    free(gone);
}

hpf_status hpfi_schedule_handle(hpf_context *context, hpf_status status, hpfi_schedule *schedule,
                                hpf_schedule **handle)
{
    hpf_schedule *made = NULL;

    if (status == HPF_SUCCESS)
        status = handle ? HPFI_ALLOC(made, 1) : HPFI_FAIL(HPF_ERR_ARG, "schedule is NULL");
    if (made) {
        *made = (hpf_schedule){context, {.destroy = destroy_schedule}, schedule};
        hpfi_list_push_front(&context->owned, &made->owned.link);
    } else {
        hpfi_schedule_release(&schedule);
    }
    if (handle)
        *handle = made;
    return status;
}

hpf_status hpfi_inspected_schedule_handle(hpf_context *context, hpf_status status,
                                          hpfi_schedule *schedule, hpf_schedule **handle)
{
    hpf_status agreed = hpfi_schedule_handle(context, status, schedule, handle);

    if (status == HPF_SUCCESS)
        agreed = hpfi_agree(&context->runtime.group, agreed);
    if (agreed != HPF_SUCCESS && handle)
        hpf_schedule_destroy(handle);
    return agreed;
}

void hpfi_array_publish(hpf_array *array, const hpf_map *map)
{
    array->context = map->context;
    array->map_handle = (hpf_map *)map;
    array->map_handle->references++;
    hpfi_list_push_front(&map->context->arrays, &array->link);
    if (array->wrapped && !array->parent)
        hpfi_array_wrapped(array);
}

void hpfi_array_withdraw(hpf_array **array)
{
    hpfi_map_handle_release(&(*array)->map_handle);
    hpfi_array_destroy(array);
}

hpf_context *hpfi_context_of(int count, hpf_array *const arrays[])
{
    for (int i = 0; arrays && i < count; i++)
        if (arrays[i])
            return arrays[i]->context;
    return NULL;
}

hpf_status hpfi_check_arrays(const hpf_context *context, int count, hpf_array *const arrays[])
{
    if (count < 0)
        return HPFI_FAIL(HPF_ERR_ARG, "the count of arrays is %d, which is negative", count);
    HPFI_PASS(count == 0 ? HPF_SUCCESS : HPFI_NOT_NULL(arrays));
    for (int i = 0; i < count; i++)
        HPFI_PASS(hpfi_check_array(context, arrays[i], "one of the arrays"));
    return HPF_SUCCESS;
}
