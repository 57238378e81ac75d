/* Working out which cells to fetch and to fill, and doing so. */
#include "loop/halo/update.h"

#include "comm/collective.h"
#include "comm/profile/record.h"
#include "hpfrt/loop.h"
#include "loop/boundary/fill_device.h"
#include "loop/halo/schedule.h"

static hpfi_halo_request *need_at(const hpfi_halo_requests *needs, size_t i)
{
    return (hpfi_halo_request *)needs->needs.items + i;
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
static hpf_status resolve(hpfi_halo_request *need, int position, hpfi_vector *fills)
{
    const int rank = need->wanted->rank[position];
    const hpfi_cells owned = hpfi_original_cells(need->array, rank);
    const hpfi_cells stored = hpfi_stored_cells(need->array, rank);
    hpfi_vector *wanted = &need->wanted->cells[position], *met = &need->met->cells[position];

    HPFI_PASS(hpfi_fills_resolve(need->array, &stored, wanted, fills));
    HPFI_PASS(hpfi_cells_subtract(wanted, need->array->map->ndims, &owned));
    HPFI_PASS(hpfi_region_add_all(met, wanted));
    for (size_t i = 0; i < fills->count; i++)
        HPFI_PASS(HPFI_PUSH(met, &((const hpfi_fill *)fills->items)[i].cells));
    return HPF_SUCCESS;
}

static void need_free(hpfi_halo_request *need)
{
    hpfi_halo_region_release(&need->wanted);
    hpfi_halo_region_release(&need->met);
    hpfi_vector_free(&need->fills);
}

/* An array and its views share one request, since no cell may be fetched or negated twice. */
static hpf_status absorb_earlier(hpfi_halo_requests *needs, hpfi_halo_request *need)
{
    for (size_t n = 0; n < needs->needs.count; n++) {
        hpfi_halo_request *earlier = need_at(needs, n);
        if (earlier->array != need->array)
            continue;
        for (int i = 0; i < need->wanted->ranks; i++)
            HPFI_PASS(hpfi_region_add_all(&need->wanted->cells[i], &earlier->met->cells[i]));
        need->wanted->fingerprint =
            hpfi_hash_word(earlier->met->fingerprint, ~need->wanted->fingerprint);
        need_free(earlier);
        *earlier = *need_at(needs, --needs->needs.count);
        break;
    }
    return HPF_SUCCESS;
}

hpf_status hpfi_halo_requests_add(hpfi_halo_requests *needs, hpf_array *array, uint64_t fingerprint,
                                  hpfi_cell_source *source, void *argument)
{
    hpfi_halo_request need = {.array = hpfi_storage_owner(array)};
    hpfi_vector of_peer = {0};
    hpf_status status;

    HPFI_TRY(hpfi_halo_region_create(array, fingerprint, source, argument, &need.wanted));
    HPFI_TRY(absorb_earlier(needs, &need));
    HPFI_TRY(
        hpfi_halo_region_create(need.array, need.wanted->fingerprint, no_cells, NULL, &need.met));
    for (int i = 0; i < need.wanted->ranks; i++) {
        of_peer.count = 0;
        HPFI_TRY(resolve(&need, i, i == 0 ? &need.fills : &of_peer));
    }
    HPFI_TRY(HPFI_PUSH(&needs->needs, &need));
done:
    if (status != HPF_SUCCESS)
        need_free(&need);
    hpfi_vector_free(&of_peer);
    return status;
}

hpf_status hpfi_halo_requests_settle(hpfi_halo_requests *needs, hpfi_group *group)
{
    enum { BATCH = 64 };
    const size_t count = needs->needs.count;
    size_t kept = 0;

    for (size_t start = 0; start < count; start += BATCH) {
        const size_t batch = count - start < BATCH ? count - start : BATCH;
        bool real[BATCH];
        for (size_t i = 0; i < batch; i++)
            real[i] = need_at(needs, start + i)->met->cells[0].count > 0;
        HPFI_PASS(hpfi_any_rank(group, real, batch));
        for (size_t i = 0; i < batch; i++) {
            hpfi_halo_request need = *need_at(needs, start + i);
            *need_at(needs, start + i) = (hpfi_halo_request){0};
            if (real[i])
                *need_at(needs, kept++) = need;
            else
                need_free(&need);
        }
    }
    needs->needs.count = kept;
    return HPF_SUCCESS;
}

static void supply_free(hpfi_halo_update *supply)
{
    hpfi_plan_destroy(&supply->plan);
    hpfi_vector_free(&supply->early);
    hpfi_vector_free(&supply->late);
    hpfi_device_fills_destroy(&supply->on_device);
    free(supply->changes);
    *supply = (hpfi_halo_update){0};
}

void hpfi_halo_requests_free(hpfi_halo_requests *needs)
{
    for (int i = 0; i < HPFI_SUPPLIES; i++)
        supply_free(&needs->supply[i]);
    for (size_t i = 0; i < needs->needs.count; i++)
        need_free(need_at(needs, i));
    hpfi_vector_free(&needs->needs);
    needs->supplies_made = 0;
}

static size_t region_bytes(const hpfi_halo_region *region)
{
    size_t bytes = sizeof *region;

    for (int i = 0; i < region->ranks; i++)
        bytes += sizeof(hpfi_vector) + region->cells[i].capacity * sizeof(hpfi_cells);
    return bytes;
}

size_t hpfi_halo_requests_bytes(const hpfi_halo_requests *needs)
{
    size_t bytes = 0;

    for (size_t i = 0; i < needs->needs.count; i++) {
        const hpfi_halo_request *need = need_at(needs, i);
        bytes += region_bytes(need->wanted) + region_bytes(need->met) +
                 need->fills.capacity * sizeof(hpfi_fill);
    }
    for (int i = 0; i < HPFI_SUPPLIES; i++) {
        const hpfi_halo_update *supply = &needs->supply[i];
        bytes += (supply->early.capacity + supply->late.capacity) * sizeof(hpfi_fill);
        if (supply->plan)
            bytes += hpfi_plan_cost(supply->plan);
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

static hpf_status add_fill(hpfi_halo_update *supply, hpfi_fill fill, hpfi_vector *stale)
{
    const int ndims = fill.array->map->ndims;
    const hpfi_cells core = hpfi_core_cells(fill.array);

    if (hpfi_array_on_device(fill.array))
        return hpfi_device_fills_add(&supply->on_device, fill, stale);
    HPFI_FOR_CELLS(box, stale) {
        fill.cells = *box;
        if (hpfi_cells_clip(&fill.cells, ndims, &core))
            HPFI_PASS(HPFI_PUSH(&supply->early, &fill));
    }
    HPFI_PASS(hpfi_cells_subtract(stale, ndims, &core));
    HPFI_FOR_CELLS(box, stale) {
        fill.cells = *box;
        HPFI_PASS(HPFI_PUSH(&supply->late, &fill));
    }
    return HPF_SUCCESS;
}

static hpf_status add_stale_fills(const hpfi_halo_request *need, hpfi_trust trust,
                                  hpfi_halo_update *supply, bool *any)
{
    hpfi_vector stale = {0};
    hpf_status status = HPF_SUCCESS;

    for (size_t i = 0; i < need->fills.count; i++) {
        const hpfi_fill fill = ((const hpfi_fill *)need->fills.items)[i];
        stale.count = 0;
        HPFI_TRY(HPFI_PUSH(&stale, &fill.cells));
        HPFI_TRY(hpfi_subtract_covered(need->array, 0, trust, &stale));
        *any |= stale.count > 0;
        HPFI_TRY(add_fill(supply, fill, &stale));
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

static hpf_status find_reuse(const hpfi_halo_request *need, hpfi_trust trust, bool *reuses)
{
    const hpfi_halo_region *met = need->met;
    const int ndims = need->array->map->ndims;
    hpfi_vector stale = {0};
    hpf_status status;

    HPFI_TRY(hpfi_region_add_all(&stale, &met->cells[0]));
    HPFI_TRY(hpfi_subtract_covered(need->array, 0, trust, &stale));
    for (int i = 0; i < met->ranks; i++)
        HPFI_TRY(
            hpfi_subtract_trusted_reflects(need->array, trust, met->rank[0], met->rank[i], &stale));
    *reuses = volume_of(&stale, ndims) < volume_of(&met->cells[0], ndims);
done:
    hpfi_vector_free(&stale);
    return status;
}

/* `changes` is followed by a flag for each need that says whether its cells travel, and then by
 * `reuses`, so that all three are agreed on at once. */
static hpf_status work_out(const hpfi_halo_requests *needs, hpfi_halo_update *supply,
                           hpfi_schedule *schedule[])
{
    const size_t count = needs->needs.count;

    HPFI_PASS(HPFI_ALLOC(supply->changes, 3 * count));
    supply->reuses = supply->changes + 2 * count;
    for (size_t i = 0; i < count; i++) {
        const hpfi_halo_request *need = need_at(needs, i);
        HPFI_PASS(hpfi_fetch_schedule(need->array, need->wanted, needs->trust, &schedule[i]));
        supply->changes[i] = supply->changes[count + i] =
            schedule[i]->side[HPFI_TO].pieces.count > 0;
        HPFI_PASS(add_stale_fills(need, needs->trust, supply, &supply->changes[i]));
        HPFI_PASS(find_reuse(need, needs->trust, &supply->reuses[i]));
    }
    return supply->on_device ? hpfi_device_fills_prepare(supply->on_device) : HPF_SUCCESS;
}

static hpf_status make_plan(const hpfi_halo_requests *needs, hpfi_halo_update *supply,
                            hpfi_schedule *const schedule[])
{
    hpfi_runtime *runtime = hpfi_runtime_of(need_at(needs, 0)->array);
    const size_t count = needs->needs.count;
    hpf_status status = HPF_SUCCESS;
    bool travels = false;

    for (size_t i = 0; i < count; i++) {
        hpf_array *array = need_at(needs, i)->array;
        if (!supply->changes[count + i])
            continue;
        if (!travels)
            status = hpfi_plan_create(runtime, &supply->plan);
        if (status == HPF_SUCCESS)
            status = hpfi_plan_add(supply->plan, schedule[i], array, array, HPF_COPY);
        /* The schedules differ between ranks, so the ranks compare what they were made for. */
        if (status == HPF_SUCCESS)
            supply->plan->fingerprint = hpfi_hash_word(
                supply->plan->fingerprint, need_at(needs, i)->wanted->fingerprint + supply->state);
        travels = true;
    }
    if (!travels)
        return HPF_SUCCESS;
    HPFI_PASS(hpfi_agree(&runtime->group, status));
    return hpfi_plan_commit(supply->plan, HPF_SUCCESS);
}

static hpf_status supply_make(const hpfi_halo_requests *needs, hpfi_halo_update *supply)
{
    hpfi_group *group = need_at(needs, 0)->array->group;
    HPFI_SPEND(group, HPFI_TIME_BUILDING);
    const size_t count = needs->needs.count;
    hpfi_schedule **schedule = NULL;
    hpf_status status = HPFI_ALLOC(schedule, count);

    HPFI_TRY(hpfi_agree(group, schedule ? work_out(needs, supply, schedule) : status));
    HPFI_TRY(hpfi_any_rank(group, supply->changes, 3 * count));
    HPFI_TRY(make_plan(needs, supply, schedule));
done:
    for (size_t i = 0; schedule && i < count; i++)
        hpfi_schedule_release(&schedule[i]);
    free(schedule);
    if (status != HPF_SUCCESS)
        supply_free(supply);
    return status;
}

static hpf_status supply_find(hpfi_halo_requests *needs, const hpfi_halo_update **found)
{
    uint64_t state = 0;

    for (size_t i = 0; i < needs->needs.count && needs->trust == HPFI_TRUST_CERTAIN; i++)
        state = hpfi_hash_word(state, hpfi_fresh_of(need_at(needs, i)->array)->state);
    for (*found = needs->supply; *found < needs->supply + HPFI_SUPPLIES; ++*found)
        if ((*found)->state == state && (*found)->changes)
            return HPF_SUCCESS;

    hpfi_halo_update *supply = &needs->supply[needs->supplies_made++ % HPFI_SUPPLIES];
    supply_free(supply);
    supply->state = state;
    *found = supply;
    return supply_make(needs, supply);
}

/* Where an update rests on records from earlier calls, ask whether they still hold. */
static hpf_status confirm_reuse(const hpfi_halo_requests *needs, const hpfi_halo_update *update,
                                bool *asked)
{
    hpf_array *unsure[HPF_MAX_USES];
    size_t count = 0;

    for (size_t i = 0; i < needs->needs.count; i++) {
        if (update->reuses[i] && !hpfi_fresh_is_certain(need_at(needs, i)->array))
            unsure[count++] = need_at(needs, i)->array;
        if (count == HPF_MAX_USES || (count > 0 && i + 1 == needs->needs.count)) {
            HPFI_PASS(hpfi_arrays_confirm_shadows(count, unsure));
            count = 0;
            *asked = true;
        }
    }
    return HPF_SUCCESS;
}

hpf_status hpfi_halo_requests_begin(hpfi_halo_requests *needs, const hpfi_halo_update **supply)
{
    bool asked = false;

    *supply = NULL;
    if (needs->needs.count == 0)
        return HPF_SUCCESS;
    for (size_t i = 0; i < needs->needs.count; i++) {
        hpf_array *array = need_at(needs, i)->array;
        if (array->tracking.distrusted && !hpfi_fresh_is_certain(array))
            hpfi_fresh_doubt(array);
    }
    HPFI_PASS(supply_find(needs, supply));
    HPFI_PASS(confirm_reuse(needs, *supply, &asked));
    if (asked)
        HPFI_PASS(supply_find(needs, supply));
    return (*supply)->plan ? hpfi_plan_begin((*supply)->plan) : HPF_SUCCESS;
}

hpf_status hpfi_halo_requests_end(hpfi_halo_requests *needs, hpf_index step,
                                  const hpfi_halo_update *supply)
{
    if (!supply)
        return HPF_SUCCESS;
    if (supply->plan)
        HPFI_PASS(hpfi_plan_end(supply->plan));
    hpfi_fills_run(&supply->late, step);
    if (supply->on_device)
        HPFI_PASS(hpfi_device_fills_run(supply->on_device, step));
    for (size_t i = 0; i < needs->needs.count; i++)
        if (supply->changes[i])
            hpfi_fresh_add_region(need_at(needs, i)->array, need_at(needs, i)->met);
    return HPF_SUCCESS;
}

hpf_status hpfi_halo_requests_meet(hpfi_halo_requests *needs, hpf_index step)
{
    const hpfi_halo_update *supply = NULL;

    HPFI_PASS(hpfi_halo_requests_begin(needs, &supply));
    if (supply)
        hpfi_fills_run(&supply->early, step);
    return hpfi_halo_requests_end(needs, step, supply);
}
