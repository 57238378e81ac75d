/* Working out which cells to fetch and to fill, and doing so. */
#include "loop/halo/update.h"

#include "comm/collective.h"
#include "comm/profile/record.h"
#include "hpfrt/loop.h"
#include "loop/boundary/fill_device.h"
#include "loop/halo/schedule.h"

static hpfi_halo_request *request_at(const hpfi_halo_requests *requests, size_t i)
{
    return (hpfi_halo_request *)requests->list.items + i;
}

static void either(void *earlier, const void *later, const void *count)
{
    for (size_t i = 0; i < *(const size_t *)count; i++)
        ((bool *)earlier)[i] |= ((const bool *)later)[i];
}

hpf_status hpfi_any_rank(hpfi_group *group, bool flags[], size_t count)
{
    return count > 0 ? hpfi_allreduce(group, flags, count, either, &count) : HPF_SUCCESS;
}

static hpf_status no_cells(const hpf_array *array, int rank, void *argument, hpfi_vector *region)
{
    (void)array, (void)rank, (void)argument, (void)region;
    return HPF_SUCCESS;
}

/* Turn what a rank reads into what it wants from owners, and what it then has. */
static hpf_status resolve(hpfi_halo_request *request, int position, hpfi_vector *fills)
{
    const int rank = request->wanted->rank[position];
    const hpfi_cells owned = hpfi_original_cells(request->array, rank);
    const hpfi_cells stored = hpfi_stored_cells(request->array, rank);
    hpfi_vector *wanted = &request->wanted->cells[position], *met = &request->met->cells[position];

    HPFI_PASS(hpfi_fills_resolve(request->array, &stored, wanted, fills));
    HPFI_PASS(hpfi_cells_subtract(wanted, request->array->map->ndims, &owned));
    HPFI_PASS(hpfi_region_add_all(met, wanted));
    for (size_t i = 0; i < fills->count; i++)
        HPFI_PASS(HPFI_PUSH(met, &((const hpfi_fill *)fills->items)[i].cells));
    return HPF_SUCCESS;
}

static void request_free(hpfi_halo_request *request)
{
    hpfi_halo_region_release(&request->wanted);
    hpfi_halo_region_release(&request->met);
    hpfi_vector_free(&request->fills);
}

/* An array and its views share one request, since no cell may be fetched or negated twice. */
static hpf_status absorb_earlier(hpfi_halo_requests *requests, hpfi_halo_request *request)
{
    for (size_t n = 0; n < requests->list.count; n++) {
        hpfi_halo_request *earlier = request_at(requests, n);
        if (earlier->array != request->array)
            continue;
        for (int i = 0; i < request->wanted->ranks; i++)
            HPFI_PASS(hpfi_region_add_all(&request->wanted->cells[i], &earlier->met->cells[i]));
        request->wanted->fingerprint =
            hpfi_hash_word(earlier->met->fingerprint, ~request->wanted->fingerprint);
        request_free(earlier);
        *earlier = *request_at(requests, --requests->list.count);
        break;
    }
    return HPF_SUCCESS;
}

hpf_status hpfi_halo_requests_add(hpfi_halo_requests *requests, hpf_array *array,
                                  uint64_t fingerprint, hpfi_cell_source *source, void *argument)
{
    hpfi_halo_request request = {.array = hpfi_storage_owner(array)};
    hpfi_vector of_peer = {0};
    hpf_status status;

    HPFI_TRY(hpfi_halo_region_create(array, fingerprint, source, argument, &request.wanted));
    HPFI_TRY(absorb_earlier(requests, &request));
    HPFI_TRY(hpfi_halo_region_create(request.array, request.wanted->fingerprint, no_cells, NULL,
                                     &request.met));
    for (int i = 0; i < request.wanted->ranks; i++) {
        of_peer.count = 0;
        HPFI_TRY(resolve(&request, i, i == 0 ? &request.fills : &of_peer));
    }
    HPFI_TRY(HPFI_PUSH(&requests->list, &request));
done:
    if (status != HPF_SUCCESS)
        request_free(&request);
    hpfi_vector_free(&of_peer);
    return status;
}

hpf_status hpfi_halo_requests_settle(hpfi_halo_requests *requests, hpfi_group *group)
{
    enum { BATCH = 64 };
    const size_t count = requests->list.count;
    size_t kept = 0;

    for (size_t start = 0; start < count; start += BATCH) {
        const size_t batch = count - start < BATCH ? count - start : BATCH;
        bool real[BATCH];
        for (size_t i = 0; i < batch; i++)
            real[i] = request_at(requests, start + i)->met->cells[0].count > 0;
        HPFI_PASS(hpfi_any_rank(group, real, batch));
        for (size_t i = 0; i < batch; i++) {
            hpfi_halo_request request = *request_at(requests, start + i);
            *request_at(requests, start + i) = (hpfi_halo_request){0};
            if (real[i])
                *request_at(requests, kept++) = request;
            else
                request_free(&request);
        }
    }
    requests->list.count = kept;
    return HPF_SUCCESS;
}

static void update_free(hpfi_halo_update *update)
{
    hpfi_plan_destroy(&update->plan);
    hpfi_vector_free(&update->early);
    hpfi_vector_free(&update->late);
    hpfi_device_fills_destroy(&update->early_on_device);
    hpfi_device_fills_destroy(&update->on_device);
    free(update->changes);
    *update = (hpfi_halo_update){0};
}

void hpfi_halo_requests_free(hpfi_halo_requests *requests)
{
    for (int i = 0; i < HPFI_HALO_UPDATES; i++)
        update_free(&requests->update[i]);
    for (size_t i = 0; i < requests->list.count; i++)
        request_free(request_at(requests, i));
    hpfi_vector_free(&requests->list);
    requests->updates_made = 0;
}

static size_t region_bytes(const hpfi_halo_region *region)
{
    size_t bytes = sizeof *region;

    for (int i = 0; i < region->ranks; i++)
        bytes += sizeof(hpfi_vector) + region->cells[i].capacity * sizeof(hpfi_cells);
    return bytes;
}

size_t hpfi_halo_requests_bytes(const hpfi_halo_requests *requests)
{
    size_t bytes = 0;

    for (size_t i = 0; i < requests->list.count; i++) {
        const hpfi_halo_request *request = request_at(requests, i);
        bytes += region_bytes(request->wanted) + region_bytes(request->met) +
                 request->fills.capacity * sizeof(hpfi_fill);
    }
    for (int i = 0; i < HPFI_HALO_UPDATES; i++) {
        const hpfi_halo_update *update = &requests->update[i];
        bytes += (update->early.capacity + update->late.capacity) * sizeof(hpfi_fill);
        if (update->plan)
            bytes += hpfi_plan_cost(update->plan);
    }
    return bytes;
}

hpfi_cells hpfi_core_cells(const hpf_array *array)
{
    hpfi_cells core = hpfi_owned_cells(array->map, array->group->rank);

    for (int d = 0; d < array->map->ndims; d++)
        if (array->map->dim[d].parts == 1 && !hpfi_is_periodic(array, d))
            core.span[d] = hpfi_span_between(
                hpfi_is_fold(array, d, 0) ? core.span[d].first : -HPFI_FAR,
                hpfi_is_fold(array, d, 1) ? hpfi_span_last(core.span[d]) : HPFI_FAR);
    return core;
}

static hpf_status add_early_device_fill(hpfi_halo_update *update, hpfi_fill fill,
                                        hpfi_vector *stale)
{
    const int ndims = fill.array->map->ndims;
    const hpfi_cells core = hpfi_core_cells(fill.array);
    hpfi_vector early = {0};
    hpf_status status;

    HPFI_FOR_CELLS(box, stale) {
        hpfi_cells cells = *box;
        if (hpfi_cells_clip(&cells, ndims, &core))
            HPFI_TRY(HPFI_PUSH(&early, &cells));
    }
    HPFI_TRY(hpfi_device_fills_add(&update->early_on_device, fill, &early));
    status = hpfi_cells_subtract(stale, ndims, &core);
done:
    hpfi_vector_free(&early);
    return status;
}

static hpf_status add_fill(hpfi_halo_update *update, hpfi_fill fill, hpfi_vector *stale)
{
    const int ndims = fill.array->map->ndims;
    const hpfi_cells core = hpfi_core_cells(fill.array);

    if (hpfi_array_on_device(fill.array))
        return hpfi_device_fills_add(&update->on_device, fill, stale);
    HPFI_FOR_CELLS(box, stale) {
        fill.cells = *box;
        if (hpfi_cells_clip(&fill.cells, ndims, &core))
            HPFI_PASS(HPFI_PUSH(&update->early, &fill));
    }
    HPFI_PASS(hpfi_cells_subtract(stale, ndims, &core));
    HPFI_FOR_CELLS(box, stale) {
        fill.cells = *box;
        HPFI_PASS(HPFI_PUSH(&update->late, &fill));
    }
    return HPF_SUCCESS;
}

static hpf_status add_stale_fills(const hpfi_halo_requests *requests,
                                  const hpfi_halo_request *request, hpfi_halo_update *update,
                                  bool *any)
{
    hpfi_vector stale = {0};
    hpf_status status = HPF_SUCCESS;

    for (size_t i = 0; i < request->fills.count; i++) {
        const hpfi_fill fill = ((const hpfi_fill *)request->fills.items)[i];
        stale.count = 0;
        HPFI_TRY(HPFI_PUSH(&stale, &fill.cells));
        HPFI_TRY(hpfi_subtract_valid(request->array, 0, requests->trust, &stale));
        *any |= stale.count > 0;
        if (requests->fills_early_on_device && hpfi_array_on_device(fill.array))
            HPFI_TRY(add_early_device_fill(update, fill, &stale));
        HPFI_TRY(add_fill(update, fill, &stale));
    }
done:
    hpfi_vector_free(&stale);
    return status;
}

static double volume_of(const hpfi_vector *region, int ndims)
{
    double volume = 0;

    HPFI_FOR_CELLS(box, region)
        volume += hpfi_cells_volume(box, ndims);
    return volume;
}

static hpf_status find_reuse(const hpfi_halo_request *request, hpfi_trust trust, bool *reuses)
{
    const hpfi_halo_region *met = request->met;
    const int ndims = request->array->map->ndims;
    hpfi_vector stale = {0};
    hpf_status status;

    HPFI_TRY(hpfi_region_add_all(&stale, &met->cells[0]));
    HPFI_TRY(hpfi_subtract_valid(request->array, 0, trust, &stale));
    for (int i = 0; i < met->ranks; i++)
        HPFI_TRY(hpfi_subtract_trusted_reflects(request->array, trust, met->rank[0], met->rank[i],
                                                &stale));
    *reuses = volume_of(&stale, ndims) < volume_of(&met->cells[0], ndims);
done:
    hpfi_vector_free(&stale);
    return status;
}

/* `changes` is followed by a flag for each request that says whether its cells travel, and then by
 * `reuses`, so that all three are agreed on at once. */
static hpf_status work_out(const hpfi_halo_requests *requests, hpfi_halo_update *update,
                           hpfi_schedule *schedule[])
{
    const size_t count = requests->list.count;

    HPFI_PASS(HPFI_ALLOC(update->changes, 3 * count));
    update->reuses = update->changes + 2 * count;
    for (size_t i = 0; i < count; i++) {
        const hpfi_halo_request *request = request_at(requests, i);
        HPFI_PASS(
            hpfi_fetch_schedule(request->array, request->wanted, requests->trust, &schedule[i]));
        update->changes[i] = update->changes[count + i] =
            schedule[i]->side[HPFI_TO].pieces.count > 0;
        HPFI_PASS(add_stale_fills(requests, request, update, &update->changes[i]));
        HPFI_PASS(find_reuse(request, requests->trust, &update->reuses[i]));
    }
    if (update->early_on_device)
        HPFI_PASS(hpfi_device_fills_prepare(update->early_on_device));
    return update->on_device ? hpfi_device_fills_prepare(update->on_device) : HPF_SUCCESS;
}

static hpf_status make_plan(const hpfi_halo_requests *requests, hpfi_halo_update *update,
                            hpfi_schedule *const schedule[])
{
    hpfi_runtime *runtime = hpfi_runtime_of(request_at(requests, 0)->array);
    const size_t count = requests->list.count;
    hpf_status status = HPF_SUCCESS;
    bool travels = false;

    for (size_t i = 0; i < count; i++) {
        hpf_array *array = request_at(requests, i)->array;
        if (!update->changes[count + i])
            continue;
        if (!travels)
            status = hpfi_plan_create(runtime, &update->plan);
        if (status == HPF_SUCCESS)
            status = hpfi_plan_add(update->plan, schedule[i], array, array, HPF_COPY);
        /* The schedules differ between ranks, so the ranks compare what they were made for. */
        if (status == HPF_SUCCESS)
            update->plan->fingerprint =
                hpfi_hash_word(update->plan->fingerprint,
                               request_at(requests, i)->wanted->fingerprint + update->state);
        travels = true;
    }
    if (!travels)
        return HPF_SUCCESS;
    HPFI_PASS(hpfi_agree(&runtime->group, status));
    return hpfi_plan_commit(update->plan, HPF_SUCCESS);
}

static hpf_status update_make(const hpfi_halo_requests *requests, hpfi_halo_update *update)
{
    hpfi_group *group = request_at(requests, 0)->array->group;
    HPFI_SPEND(group, HPFI_TIME_BUILDING);
    const size_t count = requests->list.count;
    hpfi_schedule **schedule = NULL;
    hpf_status status = HPFI_ALLOC(schedule, count);

    HPFI_TRY(hpfi_agree(group, schedule ? work_out(requests, update, schedule) : status));
    HPFI_TRY(hpfi_any_rank(group, update->changes, 3 * count));
    HPFI_TRY(make_plan(requests, update, schedule));
done:
    for (size_t i = 0; schedule && i < count; i++)
        hpfi_schedule_release(&schedule[i]);
    free(schedule);
    if (status != HPF_SUCCESS)
        update_free(update);
    return status;
}

static hpf_status update_find(hpfi_halo_requests *requests, const hpfi_halo_update **found)
{
    uint64_t state = 0;

    for (size_t i = 0; i < requests->list.count && requests->trust == HPFI_TRUST_CERTAIN; i++)
        state = hpfi_hash_word(state, hpfi_fresh_of(request_at(requests, i)->array)->state);
    for (*found = requests->update; *found < requests->update + HPFI_HALO_UPDATES; ++*found)
        if ((*found)->state == state && (*found)->changes)
            return HPF_SUCCESS;

    hpfi_halo_update *update = &requests->update[requests->updates_made++ % HPFI_HALO_UPDATES];
    update_free(update);
    update->state = state;
    *found = update;
    return update_make(requests, update);
}

/* Where an update rests on records from earlier calls, ask whether they still hold. */
static hpf_status confirm_reuse(const hpfi_halo_requests *requests, const hpfi_halo_update *update,
                                bool *asked)
{
    hpf_array *unsure[HPF_MAX_USES];
    size_t count = 0;

    for (size_t i = 0; i < requests->list.count; i++) {
        if (update->reuses[i] && !hpfi_fresh_is_certain(request_at(requests, i)->array))
            unsure[count++] = request_at(requests, i)->array;
        if (count == HPF_MAX_USES || (count > 0 && i + 1 == requests->list.count)) {
            HPFI_PASS(hpfi_arrays_confirm_shadows(count, unsure));
            count = 0;
            *asked = true;
        }
    }
    return HPF_SUCCESS;
}

hpf_status hpfi_halo_requests_find(hpfi_halo_requests *requests, const hpfi_halo_update **update)
{
    bool asked = false;

    *update = NULL;
    if (requests->list.count == 0)
        return HPF_SUCCESS;
    for (size_t i = 0; i < requests->list.count; i++) {
        hpf_array *array = request_at(requests, i)->array;
        if (array->tracking.distrusted && !hpfi_fresh_is_certain(array))
            hpfi_fresh_doubt(array);
    }
    HPFI_PASS(update_find(requests, update));
    HPFI_PASS(confirm_reuse(requests, *update, &asked));
    return asked ? update_find(requests, update) : HPF_SUCCESS;
}

hpf_status hpfi_halo_requests_begin(hpfi_halo_requests *requests, const hpfi_halo_update **update)
{
    HPFI_PASS(hpfi_halo_requests_find(requests, update));
    return *update && (*update)->plan ? hpfi_plan_begin((*update)->plan) : HPF_SUCCESS;
}

hpf_status hpfi_halo_requests_end(hpfi_halo_requests *requests, hpf_index step,
                                  const hpfi_halo_update *update)
{
    if (!update)
        return HPF_SUCCESS;
    if (update->plan)
        HPFI_PASS(hpfi_plan_end(update->plan));
    return hpfi_halo_requests_complete(requests, step, update);
}

hpf_status hpfi_halo_update_fill_early(const hpfi_halo_update *update, hpf_index step)
{
    hpfi_fills_run(&update->early, step);
    return update->early_on_device ? hpfi_device_fills_run(update->early_on_device, step)
                                   : HPF_SUCCESS;
}

hpf_status hpfi_halo_requests_complete(hpfi_halo_requests *requests, hpf_index step,
                                       const hpfi_halo_update *update)
{
    hpfi_fills_run(&update->late, step);
    if (update->on_device)
        HPFI_PASS(hpfi_device_fills_run(update->on_device, step));
    for (size_t i = 0; i < requests->list.count; i++)
        if (update->changes[i])
            hpfi_fresh_add_region(request_at(requests, i)->array, request_at(requests, i)->met);
    return HPF_SUCCESS;
}

hpf_status hpfi_halo_requests_meet(hpfi_halo_requests *requests, hpf_index step)
{
    const hpfi_halo_update *update = NULL;

    HPFI_PASS(hpfi_halo_requests_begin(requests, &update));
    if (update)
        HPFI_PASS(hpfi_halo_update_fill_early(update, step));
    return hpfi_halo_requests_end(requests, step, update);
}
