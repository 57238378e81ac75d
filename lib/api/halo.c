/* The public calls for irregular halos. */
#include "schedule/halo.h"

#include "api/handles.h"
#include "base/fatal.h"
#include "loop/boundary/reduce_shadow.h"
#include "loop/boundary/reflect.h"
#include "ops/move/fill.h"

hpf_status hpf_reflect(int count, hpf_array *const arrays[], const hpf_halo *halo)
{
    hpf_context *context = hpfi_context_of(count, arrays);
    HPFI_RECORD(context, arrays[0], HPFI_TIME_COPYING);
    hpf_status status = hpfi_check_arrays(context, count, arrays);

    if (status == HPF_SUCCESS && count > 0)
        status = hpfi_reflect_by_rules(count, arrays, halo, NULL);
    else
        status = hpfi_refuse(context, status);
    return HPFI_FINISH(context, status);
}

hpf_status hpf_reflect_stencils(int count, hpf_array *const arrays[], const hpf_stencil stencils[])
{
    hpf_context *context = hpfi_context_of(count, arrays);
    HPFI_RECORD(context, arrays[0], HPFI_TIME_COPYING);
    hpf_status status = hpfi_check_arrays(context, count, arrays);

    if (status == HPF_SUCCESS && count > 0)
        status = HPFI_NOT_NULL(stencils);
    if (status == HPF_SUCCESS && count > 0)
        status = hpfi_reflect_by_rules(count, arrays, NULL, stencils);
    else
        status = hpfi_refuse(context, status);
    return HPFI_FINISH(context, status);
}

hpf_status hpf_reduce_shadow(int count, hpf_array *const arrays[], const hpf_halo *halo, hpf_op op)
{
    hpf_context *context = hpfi_context_of(count, arrays);
    HPFI_RECORD(context, arrays[0], HPFI_TIME_COPYING);
    hpf_status status = hpfi_check_arrays(context, count, arrays);

    if (status == HPF_SUCCESS && count > 0)
        status = hpfi_reduce_shadow_by_rules(count, arrays, halo, op);
    else
        status = hpfi_refuse(context, status);
    return HPFI_FINISH(context, status);
}

hpf_status hpf_fill_shadow(hpf_array *array, const void *value)
{
    HPFI_NEED_HANDLE(array);
    HPFI_RECORD(array->context, array, HPFI_TIME_COPYING);
    return HPFI_FINISH(array->context, hpfi_fatal_if_no_memory(hpfi_fill_shadow(array, value)));
}

static hpf_status schedule_for(const hpf_map *map, hpf_status status,
                               const hpfi_reflect_request *request, hpf_schedule **schedule)
{
    hpfi_schedule *made = NULL;

    if (status == HPF_SUCCESS)
        status = hpfi_schedule_halo(&map->context->runtime.schedules, map->map, 1, request, &made);
    return hpfi_schedule_handle(map->context, status, made, schedule);
}

hpf_status hpf_schedule_reflect(const hpf_map *map, const hpf_halo *halo, hpf_schedule **schedule)
{
    hpfi_reflect_request request;

    HPFI_CLEAR(schedule);
    HPFI_NEED_HANDLE(map);
    HPFI_RECORD_LOCAL(map->context, __func__, NULL, HPFI_TIME_BUILDING);
    const hpf_status status = hpfi_request_from_halo(map->map, halo, NULL, "the map", &request);
    return HPFI_FINISH(map->context, schedule_for(map, status, &request, schedule));
}

hpf_status hpf_schedule_stencil(const hpf_map *map, const hpf_stencil *stencil,
                                hpf_schedule **schedule)
{
    hpfi_reflect_request request;

    HPFI_CLEAR(schedule);
    HPFI_NEED_HANDLE(map);
    HPFI_RECORD_LOCAL(map->context, __func__, NULL, HPFI_TIME_BUILDING);
    const hpf_status status =
        stencil ? hpfi_request_from_stencil(map->map, stencil, "the map", &request)
                : HPFI_NOT_NULL(stencil);
    return HPFI_FINISH(map->context, schedule_for(map, status, &request, schedule));
}
