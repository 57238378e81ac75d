/* Making and releasing maps. */
#include "api/handles.h"
#include "comm/collective.h"
#include "ops/irregular/distributed_table.h"
#include "ops/move/balance.h"

/* The handle comes first, so that its failure too is agreed on. */
static hpf_status publish(hpf_context *context, hpf_status status, hpfi_map *made, hpf_map **map)
{
    HPFI_NAME_AS(context, "the making of a map", NULL);
    const uint64_t fingerprint = made ? made->fingerprint : 0;
    hpf_map *handle = NULL;

    if (status == HPF_SUCCESS)
        status = HPFI_NOT_NULL(map);
    status = hpfi_map_handle(context, status, made, &handle);
    status = hpfi_agree_on(&context->runtime.group, status, fingerprint, "bounds or mappings");
    if (status != HPF_SUCCESS)
        hpfi_map_handle_release(&handle);
    if (map)
        *map = handle;
    return status;
}

hpf_status hpf_map_create(hpf_context *context, int ndims, const hpf_bounds bounds[],
                          const char *distribution, hpf_map **map)
{
    hpfi_map *made = NULL;

    HPFI_CLEAR(map);
    HPFI_NEED_HANDLE(context);
    const hpf_status status =
        hpfi_map_create(context->runtime.group.size, ndims, bounds, distribution, &made);
    return HPFI_FINISH(context, publish(context, status, made, map));
}

hpf_status hpf_map_create_struct(hpf_context *context, int ndims, const hpf_bounds bounds[],
                                 const hpf_distribution *distribution, hpf_map **map)
{
    hpfi_map *made = NULL;

    HPFI_CLEAR(map);
    HPFI_NEED_HANDLE(context);
    const hpf_status status =
        hpfi_map_create_struct(context->runtime.group.size, ndims, bounds, distribution, &made);
    return HPFI_FINISH(context, publish(context, status, made, map));
}

hpf_status hpf_map_align(const hpf_map *target, int ndims, const hpf_bounds bounds[],
                         const char *alignment, hpf_map **map)
{
    hpfi_map *made = NULL;

    HPFI_CLEAR(map);
    HPFI_NEED_HANDLE(target);
    hpf_context *context = target->context;
    const hpf_status status = hpfi_map_align(target->map, ndims, bounds, alignment, &made);
    return HPFI_FINISH(context, publish(context, status, made, map));
}

hpf_status hpf_map_align_struct(const hpf_map *target, int ndims, const hpf_bounds bounds[],
                                const hpf_alignment *alignment, hpf_map **map)
{
    hpfi_map *made = NULL;

    HPFI_CLEAR(map);
    HPFI_NEED_HANDLE(target);
    hpf_context *context = target->context;
    const hpf_status status = hpfi_map_align_struct(target->map, ndims, bounds, alignment, &made);
    return HPFI_FINISH(context, publish(context, status, made, map));
}

static hpf_status adopt(hpfi_group *group, int ndims, const hpf_bounds mine[], hpfi_map **made)
{
    hpf_bounds *boxes = NULL;
    hpf_status status = hpfi_ndims_check(ndims);

    if (status == HPF_SUCCESS)
        status = HPFI_NOT_NULL(mine);
    if (status == HPF_SUCCESS)
        status = HPFI_ALLOC(boxes, (size_t)group->size * (size_t)ndims);
    HPFI_TRY(hpfi_agree_on(group, status, (uint64_t)ndims, "numbers of dimensions"));
    HPFI_TRY(hpfi_allgather(group, mine, (size_t)ndims * sizeof *mine, boxes));
    status = hpfi_map_from_boxes(group->size, ndims, boxes, made);
done:
    free(boxes);
    return status;
}

hpf_status hpf_map_from_local(hpf_context *context, int ndims, const hpf_bounds mine[],
                              hpf_map **map)
{
    hpfi_map *made = NULL;

    HPFI_CLEAR(map);
    HPFI_NEED_HANDLE(context);
    HPFI_NAME(context, NULL);
    const hpf_status status = adopt(&context->runtime.group, ndims, mine, &made);
    return HPFI_FINISH(context, publish(context, status, made, map));
}

hpf_status hpf_map_balance(const hpf_array *weights, hpf_map **map)
{
    hpfi_map *made = NULL;

    HPFI_CLEAR(map);
    HPFI_NEED_HANDLE(weights);
    HPFI_RECORD(weights->context, weights, HPFI_TIME_COMPUTING);
    const hpf_status status = hpfi_map_balance(weights, &made);
    return HPFI_FINISH(weights->context, publish(weights->context, status, made, map));
}

hpf_status hpf_map_from_owners(const hpf_array *owners, hpf_map **map)
{
    hpfi_map *made = NULL;

    HPFI_CLEAR(map);
    HPFI_NEED_HANDLE(owners);
    HPFI_NAME(owners->context, owners->label);
    const hpf_status status = hpfi_map_from_owners(owners, &made);
    return HPFI_FINISH(owners->context, publish(owners->context, status, made, map));
}

hpf_status hpf_map_destroy(hpf_map **map)
{
    if (map)
        hpfi_map_handle_release(map);
    return HPF_SUCCESS;
}
