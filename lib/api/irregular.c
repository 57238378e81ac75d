/* The public calls for gathers, scatters and migration. */
#include "api/handles.h"
#include "comm/collective.h"
#include "ops/irregular/gather_scatter.h"
#include "ops/irregular/halo.h"
#include "ops/irregular/inspector.h"
#include "ops/irregular/migrate.h"

static hpf_status check_indices(const hpf_context *context, const hpf_indices *indices)
{
    HPFI_PASS(HPFI_NOT_NULL(indices));
    for (int d = 0; d < HPF_MAX_DIMS; d++)
        if (indices->index[d])
            HPFI_PASS(hpfi_check_array(context, indices->index[d], "an index array"));
    return indices->mask ? hpfi_check_array(context, indices->mask, "the mask") : HPF_SUCCESS;
}

static hpf_status check_access(const hpf_array *dst, const hpf_array *src,
                               const hpf_indices *indices)
{
    hpf_status status = hpfi_check_array(dst->context, src, "src");

    status = status == HPF_SUCCESS ? check_indices(dst->context, indices) : status;
    return hpfi_agree_if_checking(dst->group, status, 0);
}

hpf_status hpf_gather(hpf_array *dst, const hpf_array *src, const hpf_indices *indices)
{
    HPFI_NEED_HANDLE(dst);
    HPFI_RECORD(dst->context, dst, HPFI_TIME_COPYING);
    const hpf_status status = check_access(dst, src, indices);
    return HPFI_FINISH(dst->context, status == HPF_SUCCESS
                                         ? hpfi_access(dst, src, indices, HPF_COPY, false)
                                         : status);
}

hpf_status hpf_scatter(hpf_array *dst, const hpf_array *src, const hpf_indices *indices, hpf_op op)
{
    HPFI_NEED_HANDLE(dst);
    HPFI_RECORD(dst->context, dst, HPFI_TIME_COPYING);
    const hpf_status status = check_access(dst, src, indices);
    return HPFI_FINISH(dst->context,
                       status == HPF_SUCCESS ? hpfi_access(dst, src, indices, op, true) : status);
}

static hpf_status describe(const hpf_map *dst, const hpf_map *src, hpfi_indexing *indexing)
{
    static const char target[] = "the target", source[] = "the source";
    const bool scatters = indexing->scatters;

    HPFI_PASS(HPFI_NOT_NULL(src));
    if (src->context != dst->context)
        return HPFI_FAIL(HPF_ERR_ARG, "the maps belong to different contexts");
    HPFI_PASS(check_indices(dst->context, indexing->indices));
    indexing->list = (scatters ? src : dst)->map;
    indexing->list_label = scatters ? source : target;
    indexing->indexed = (scatters ? dst : src)->map;
    indexing->indexed_label = scatters ? target : source;
    return hpfi_indexing_check(indexing);
}

static hpf_status inspect(const hpf_map *dst, const hpf_map *src, const hpf_indices *indices,
                          bool scatters, hpf_schedule **schedule)
{
    hpfi_indexing indexing = {.indices = indices, .scatters = scatters};
    hpfi_schedule *made = NULL;
    hpf_status status = schedule ? describe(dst, src, &indexing) : HPFI_NOT_NULL(schedule);

    status = hpfi_inspect(&dst->context->runtime, status, &indexing, &made);
    return hpfi_inspected_schedule_handle(dst->context, status, made, schedule);
}

hpf_status hpf_schedule_gather(const hpf_map *dst, const hpf_map *src, const hpf_indices *indices,
                               hpf_schedule **schedule)
{
    HPFI_CLEAR(schedule);
    HPFI_NEED_HANDLE(dst);
    HPFI_RECORD(dst->context, NULL, HPFI_TIME_BUILDING);
    return HPFI_FINISH(dst->context, inspect(dst, src, indices, false, schedule));
}

hpf_status hpf_schedule_scatter(const hpf_map *dst, const hpf_map *src, const hpf_indices *indices,
                                hpf_schedule **schedule)
{
    HPFI_CLEAR(schedule);
    HPFI_NEED_HANDLE(dst);
    HPFI_RECORD(dst->context, NULL, HPFI_TIME_BUILDING);
    return HPFI_FINISH(dst->context, inspect(dst, src, indices, true, schedule));
}

/* The caller's reference to a halo. */
typedef struct {
    hpfi_owned owned;
    hpf_irregular_halo *halo;
} halo_reference;

static void release_halo(hpfi_owned *owned)
{
    halo_reference *reference = HPFI_MEMBER(owned, halo_reference, owned);

    hpfi_list_remove(&owned->link);
    reference->halo->owned = NULL;
    hpfi_ghosts_release(&reference->halo);
    free(reference);
}

hpf_status hpf_irregular_halo_create(const hpf_map *map, hpf_index count, const hpf_index indices[],
                                     hpf_index local[], hpf_irregular_halo **halo)
{
    halo_reference *reference = NULL;
    hpf_irregular_halo *made = NULL;

    HPFI_CLEAR(halo);
    HPFI_NEED_HANDLE(map);
    HPFI_RECORD(map->context, NULL, HPFI_TIME_BUILDING);
    hpf_status status = halo ? HPFI_ALLOC(reference, 1) : HPFI_NOT_NULL(halo);
    status =
        hpfi_ghosts_create(&map->context->runtime, status, map->map, count, indices, local, &made);
    if (!made || !reference) {
        free(reference);
        return HPFI_FINISH(map->context, status);
    }
    *reference = (halo_reference){{.destroy = release_halo}, made};
    hpfi_list_push_front(&map->context->owned, &reference->owned.link);
    made->context = map->context;
    made->owned = &reference->owned;
    *halo = made;
    return HPF_SUCCESS;
}

hpf_status hpf_irregular_halo_ghosts(const hpf_irregular_halo *halo, hpf_index *count,
                                     const hpf_index **indices)
{
    HPFI_NEED_HANDLE(halo);
    if (!count)
        return HPFI_FINISH(halo->context, HPFI_NOT_NULL(count));
    *count = halo->count;
    if (indices)
        *indices = halo->index;
    return HPF_SUCCESS;
}

hpf_status hpf_irregular_halo_destroy(hpf_irregular_halo **halo)
{
    HPFI_NEED_HANDLE(halo);
    if (*halo && (*halo)->owned)
        release_halo((*halo)->owned);
    *halo = NULL;
    return HPF_SUCCESS;
}

hpf_status hpf_schedule_irregular_halo(const hpf_array *array, hpf_schedule **schedule)
{
    hpfi_schedule *made = NULL;

    HPFI_CLEAR(schedule);
    HPFI_NEED_HANDLE(array);
    HPFI_RECORD_LOCAL(array->context, __func__, array, HPFI_TIME_BUILDING);
    const hpf_array_options *options = &array->options;
    const hpf_status status =
        options->irregular_halo
            ? hpfi_schedule_ghosts(&array->context->runtime.schedules, options->irregular_halo,
                                   array->map, options->irregular_dim, &made)
            : HPFI_FAIL(HPF_ERR_ARG, "%s was made without an irregular halo", array->label);
    return HPFI_FINISH(array->context,
                       hpfi_schedule_handle(array->context, status, made, schedule));
}

static hpf_status check_migration(const hpf_items *items, const hpf_items *arrived)
{
    HPFI_PASS(HPFI_NOT_NULL(items));
    return HPFI_NOT_NULL(arrived);
}

hpf_status hpf_migrate(const hpf_map *map, const hpf_items *items, const hpf_index cells[],
                       hpf_items *arrived)
{
    HPFI_NEED_HANDLE(map);
    HPFI_RECORD(map->context, NULL, HPFI_TIME_COPYING);
    if (arrived && arrived != items)
        *arrived = (hpf_items){0};
    return HPFI_FINISH(map->context,
                       hpfi_migrate(&map->context->runtime.group, check_migration(items, arrived),
                                    map->map, items, cells, arrived));
}

hpf_status hpf_items_free(hpf_items *items)
{
    HPFI_NEED_HANDLE(items);
    free(items->data);
    free(items->sizes);
    *items = (hpf_items){0};
    return HPF_SUCCESS;
}
