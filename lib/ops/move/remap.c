/* Each array is copied to a twin on its new map, and then the two trade their storage. */
#include "ops/move/remap.h"

#include "array/view.h"
#include "comm/collective.h"
#include "ops/move/assign.h"
#include "ops/move/internal.h"
#include "ops/move/remap_capped.h"
#include "plan/runtime.h"
#include "schedule/request.h"

#include <stdio.h>

typedef struct {
    hpfi_group *group;
    size_t count;
    hpfi_assignment *copy; /* from each array to its twin */
    hpfi_slabs *slabs;
    /* Of each array: the cells beyond its bounds, for its twin and for a way back. */
    hpfi_received_messages (*boundary)[2];
} remapper;

static hpf_status check_movable(const hpf_array *array)
{
    const char *obstacle = array->lender                   ? "is borrowed from a parent context"
                           : array->wrapped                ? "is wrapped around the caller's memory"
                           : array->borrower               ? "is lent to a task"
                           : array->options.irregular_halo ? "has an irregular halo"
                                                           : NULL;
    HPFI_PASS(hpfi_refuse_viewed(hpfi_storage_owner(array), "remapped"));
    if (obstacle)
        return HPFI_FAIL(HPF_ERR_STATE, "%s %s, so it cannot be remapped", array->label, obstacle);
    return hpfi_array_check_at_rest(array);
}

static hpf_status prepare(remapper *r, const hpfi_remapping remappings[], size_t cap,
                          uint64_t *fingerprint)
{
    HPFI_PASS(HPFI_ALLOC(r->copy, r->count));
    HPFI_PASS(HPFI_ALLOC(r->slabs, r->count));
    HPFI_PASS(HPFI_ALLOC(r->boundary, r->count));
    for (size_t a = 0; a < r->count; a++) {
        const hpf_array *array = r->copy[a].src = remappings[a].array;
        HPFI_PASS(check_movable(array));
        /* Here, so that the message names the array that the caller knows. */
        for (int d = 0; d < array->map->ndims; d++)
            HPFI_PASS(hpfi_width_check(remappings[a].map, d, array->options.shadow[d], "shadow",
                                       array->label));
        if (cap > 0 && array->options.memory != HPF_HOST)
            return HPFI_FAIL(HPF_ERR_UNSUPPORTED, "%s is on a device, where there is no memory cap",
                             array->label);
        if (cap > 0) {
            HPFI_PASS(hpfi_map_check_whole_table(array->map, "a memory cap"));
            HPFI_PASS(hpfi_map_check_whole_table(remappings[a].map, "a memory cap"));
        }
        *fingerprint = hpfi_hash_word(*fingerprint, (uint64_t)array->serial);
    }
    return HPF_SUCCESS;
}

static hpf_status move_slabs(remapper *r)
{
    for (hpfi_slabs *slabs = r->slabs; slabs < r->slabs + r->count; slabs++) {
        while (slabs->moved < slabs->count)
            HPFI_PASS(hpfi_slabs_advance(slabs));
        HPFI_PASS(
            hpfi_agree(r->group, hpfi_storage_back_all(r->group, &slabs->array[HPFI_TO]->storage)));
    }
    return HPF_SUCCESS;
}

static hpf_status move_within(remapper *r, const hpfi_remapping remappings[], size_t cap)
{
    char cause[HPFI_MESSAGE_SIZE];

    for (size_t a = 0; a < r->count; a++) {
        hpf_array *array = remappings[a].array;
        HPFI_PASS(hpfi_slabs_choose(r->copy[a].dst, array, cap, &r->slabs[a]));
        HPFI_PASS(hpfi_boundary_values_fetch(array, array, &r->boundary[a][HPFI_FROM]));
    }
    const hpf_status status = move_slabs(r);
    if (status == HPF_SUCCESS)
        return status;
    snprintf(cause, sizeof cause, "%s", hpfi_message());
    for (size_t a = r->count; a-- > 0;)
        if (hpfi_slabs_undo(&r->slabs[a]) != HPF_SUCCESS ||
            hpfi_boundary_values_store(remappings[a].array, &r->boundary[a][HPFI_FROM]) !=
                HPF_SUCCESS)
            return HPFI_FAIL(status, "%s; moving %s back failed too, so elements are lost", cause,
                             remappings[a].array->label);
    return HPFI_FAIL(status, "%s", cause);
}

static hpf_status make_twin(const hpfi_remapping *remapping, size_t cap, hpf_array **twin)
{
    const hpf_array *array = remapping->array;

    if (cap > 0)
        return hpfi_array_create_twin(array, remapping->map, true, twin);
    return hpfi_spares_take(&hpfi_runtime_of(array)->spares, array->group, HPF_SUCCESS,
                            remapping->map, array->element.type, &array->options, HPFI_FOR_REMAP,
                            twin);
}

/* Only a device can fail to store them. */
static hpf_status store_boundary_values(const remapper *r)
{
    for (size_t a = 0; a < r->count; a++) {
        hpf_array *twin = r->copy[a].dst;
        const hpf_status status = hpfi_boundary_values_store(twin, &r->boundary[a][HPFI_TO]);
        HPFI_PASS(hpfi_array_on_device(twin) ? hpfi_agree(r->group, status) : status);
    }
    return HPF_SUCCESS;
}

hpf_status hpfi_remap(hpfi_group *group, hpf_status local, size_t count,
                      const hpfi_remapping remappings[], size_t cap)
{
    remapper r = {.group = group, .count = count};
    uint64_t fingerprint = hpfi_hash_word(count, cap);
    hpf_status status = local == HPF_SUCCESS ? prepare(&r, remappings, cap, &fingerprint) : local;

    status = hpfi_agree_on(group, status, fingerprint, "arrays or memory caps");
    if (status != HPF_SUCCESS || !r.copy || !r.slabs || !r.boundary)
        goto done;
    for (size_t a = 0; a < count; a++)
        HPFI_TRY(make_twin(&remappings[a], cap, &r.copy[a].dst));
    for (size_t a = 0; a < count; a++)
        HPFI_TRY(hpfi_boundary_values_fetch(r.copy[a].dst, remappings[a].array,
                                            &r.boundary[a][HPFI_TO]));
    if (count > 0)
        HPFI_TRY(cap > 0 ? move_within(&r, remappings, cap) : hpfi_assign((int)count, r.copy));
    HPFI_TRY(store_boundary_values(&r));
    for (size_t a = 0; a < count; a++) {
        hpfi_views_destroy_idle(remappings[a].array);
        hpfi_array_drop_programs_dependents(remappings[a].array);
        hpfi_arrays_trade_storage(remappings[a].array, r.copy[a].dst);
    }
done:
    /* The last first, so that the way back finds each array's own former storage. */
    for (size_t a = r.copy && r.slabs && r.boundary ? count : 0; a-- > 0;) {
        if (cap == 0)
            hpfi_spares_return(&HPFI_MEMBER(group, hpfi_runtime, group)->spares, &r.copy[a].dst);
        hpfi_array_destroy(&r.copy[a].dst);
        hpfi_slabs_free(&r.slabs[a]);
        hpfi_received_messages_free(&r.boundary[a][HPFI_TO]);
        hpfi_received_messages_free(&r.boundary[a][HPFI_FROM]);
    }
    free(r.copy);
    free(r.slabs);
    free(r.boundary);
    return status;
}
