/* The array is copied to a twin with the wider shadow, and then the two trade their storage. */
#include "ops/move/widen.h"

#include "array/layout.h"
#include "array/view.h"
#include "base/key.h"
#include "comm/collective.h"
#include "plan/plan.h"
#include "schedule/request.h"

/* One piece, from this rank to itself: all the cells that the narrower array stores. */
static hpf_status add_stored_cells(hpfi_schedule *schedule, const hpf_view *view)
{
    hpfi_line lines[HPF_MAX_DIMS];
    hpfi_piece piece = {.peer = schedule->rank, .lines = view->ndims, .line = lines};

    for (int d = 0; d < view->ndims; d++) {
        const hpfi_line_side along = {.dim = d, .step = 1};
        piece.origin[HPFI_TO][d] = piece.origin[HPFI_FROM][d] = -view->shadow[d].lo;
        lines[d] = (hpfi_line){.count = hpfi_stored_extent(view, d), .side = {along, along}};
    }
    HPFI_PASS(hpfi_schedule_add(schedule, HPFI_TO, &piece));
    HPFI_PASS(hpfi_schedule_add(schedule, HPFI_FROM, &piece));
    return hpfi_schedule_finish(schedule);
}

static hpf_status add_copy(hpf_plan *plan, const void *arrays)
{
    hpf_array *twin = ((hpf_array *const *)arrays)[HPFI_TO];
    const hpf_array *array = ((hpf_array *const *)arrays)[HPFI_FROM];
    hpfi_schedule *schedule = NULL;
    hpf_status status;

    HPFI_TRY(hpfi_schedule_create(twin->map, array->map, array->group->rank, &schedule));
    HPFI_TRY(add_stored_cells(schedule, &array->view));
    status = hpfi_plan_add(plan, schedule, twin, array, HPF_COPY);
done:
    hpfi_schedule_release(&schedule);
    return status;
}

static hpf_status copy_stored_cells(hpf_array *twin, hpf_array *array)
{
    hpf_array *const arrays[] = {[HPFI_TO] = twin, [HPFI_FROM] = array};
    hpfi_key key;

    hpfi_key_init(&key);
    hpfi_key_add_text(&key, "widen");
    hpfi_key_add(&key, twin->serial);
    hpfi_key_add(&key, array->serial);
    return hpfi_plan_run_cached(hpfi_runtime_of(array), &key, add_copy, (const void *)arrays);
}

static hpf_status check_can_move(const hpf_array *array)
{
    if (array->borrower)
        return HPFI_FAIL(HPF_ERR_STATE,
                         "the shadow of %s must grow, but the array is lent to a task; destroy "
                         "the borrowed array first",
                         array->label);
    if (hpfi_array_address_is_held(array))
        return HPFI_FAIL(HPF_ERR_STATE,
                         "the shadow of %s must grow, which moves the array, but the program has "
                         "taken an address in it; give that up by calling hpf_array_grow_shadow "
                         "again, with the widths if the address is needed later",
                         array->label);
    return hpfi_array_check_at_rest(array);
}

hpf_status hpfi_widen_shadow(hpf_array *array, const hpfi_least_shadow *least)
{
    hpfi_spares *spares = &hpfi_runtime_of(array)->spares;
    hpf_array_options options = array->options;
    hpf_array *twin = NULL;

    options.shadow_when_empty |= least->when_empty != 0;
    bool widens = options.shadow_when_empty != array->options.shadow_when_empty;
    for (int d = 0; d < array->map->ndims; d++) {
        const hpf_width was = options.shadow[d];
        options.shadow[d] = (hpf_width){hpfi_wider(was.lo, least->width[d].lo),
                                        hpfi_wider(was.hi, least->width[d].hi)};
        /* A full shadow ends at the bound, so it would lose the cells beyond. */
        if ((was.lo > 0 && options.shadow[d].lo == HPF_FULL_SHADOW) ||
            (was.hi > 0 && options.shadow[d].hi == HPF_FULL_SHADOW))
            return HPFI_FAIL(HPF_ERR_ARG,
                             "the shadow in the %s dimension of %s has cells beyond the bounds, so "
                             "it cannot become a full one",
                             hpfi_ordinal(d), array->label);
        widens |= options.shadow[d].lo != was.lo || options.shadow[d].hi != was.hi;
    }
    if (!widens)
        return HPF_SUCCESS;
    HPFI_PASS(hpfi_spares_take(spares, array->group, check_can_move(array), array->map,
                               array->element.type, &options, HPFI_FOR_REMAP, &twin));
    const hpf_status status = copy_stored_cells(twin, array);
    if (status == HPF_SUCCESS) {
        hpfi_arrays_trade_storage(array, twin);
        /* Sequences plan again when this changes. */
        array->generation =
            (int64_t)(hpfi_hash_word((uint64_t)array->generation, (uint64_t)array->serial) >> 24);
        hpfi_array_tell_of_move(array);
        hpfi_views_follow(array);
        HPFI_FOR_VIEWS(view, array)
        {
            hpfi_array_drop_librarys_dependents(view->array);
            hpfi_array_tell_of_move(view->array);
        }
    }
    hpfi_spares_return(spares, &twin);
    return status;
}

static hpf_status check_request(const hpf_array *array, const hpf_width least[],
                                hpfi_least_shadow *taken)
{
    HPFI_PASS(hpfi_refuse_view(array, "given a shadow that grows"));
    if (array->wrapped || array->options.irregular_halo)
        return HPFI_FAIL(HPF_ERR_STATE, "%s %s, so its shadow cannot grow", array->label,
                         array->wrapped ? "does not own its storage" : "has an irregular halo");
    for (int d = 0; least && d < array->map->ndims; d++) {
        HPFI_PASS(hpfi_width_check(array->map, d, least[d], "shadow", array->label));
        taken->width[d] = least[d];
    }
    return HPF_SUCCESS;
}

hpf_status hpfi_allow_growth(hpf_array *array, const hpf_width least[])
{
    hpfi_least_shadow taken = {0};
    const hpf_status status = check_request(array, least, &taken);

    HPFI_PASS(hpfi_agree_on(array->group, status,
                            hpfi_hash_bytes((uint64_t)array->serial, &taken, sizeof taken),
                            "arrays or widths"));
    hpfi_array_give_up_addresses(array);
    HPFI_PASS(hpfi_widen_shadow(array, &taken));
    array->grows = true;
    return HPF_SUCCESS;
}
