/* Putting a plan together, and taking it apart. */
#include "plan/plan.h"

#include "array/view.h"
#include "schedule/ghosts.h"

#include <inttypes.h>
#include <stdio.h>

hpf_status hpfi_plan_create(hpfi_runtime *runtime, hpf_plan **plan)
{
    HPFI_PASS(HPFI_ALLOC(*plan, 1));
    (*plan)->runtime = runtime;
    return HPF_SUCCESS;
}

static hpf_status check_width(const hpf_array *array, int d, hpf_index width, hpf_index shadow,
                              bool wraps)
{
    if (shadow == HPF_FULL_SHADOW && wraps && width > 0)
        return HPFI_FAIL(HPF_ERR_ARG,
                         "the full shadow in the %s dimension of %s ends at the bound, so a "
                         "periodic width of %" PRId64 " exceeds it",
                         hpfi_ordinal(d), array->label, width);
    if (shadow == HPF_FULL_SHADOW)
        return HPF_SUCCESS;
    if (width == HPF_FULL_SHADOW && shadow < array->map->dim[d].extent)
        return HPFI_FAIL(HPF_ERR_ARG,
                         "the full width in the %s dimension of %s exceeds its shadow of %" PRId64,
                         hpfi_ordinal(d), array->label, shadow);
    if (width > shadow)
        return HPFI_FAIL(HPF_ERR_ARG,
                         "width %" PRId64
                         " in the %s dimension of %s exceeds its shadow of %" PRId64,
                         width, hpfi_ordinal(d), array->label, shadow);
    return HPF_SUCCESS;
}

static bool has_ghosts_of(const hpf_array_options *options, const hpfi_schedule *schedule)
{
    return options->irregular_halo && options->irregular_halo->serial == schedule->ghosts &&
           options->irregular_dim == schedule->ghost_dim;
}

static hpf_status check_side(const hpfi_schedule *schedule, hpfi_endpoint side,
                             const hpf_array *array)
{
    if (!hpfi_map_equal(array->map, schedule->side[side].map))
        return HPFI_FAIL(HPF_ERR_SHAPE, "%s is not mapped as the schedule's %s is", array->label,
                         side == HPFI_TO ? "target" : "source");
    if (schedule->side[side].in_shadow && schedule->ghosts &&
        !has_ghosts_of(&array->options, schedule))
        return HPFI_FAIL(HPF_ERR_SHAPE, "%s was not made with the schedule's irregular halo",
                         array->label);
    for (int d = 0; schedule->side[side].in_shadow && d < array->map->ndims; d++) {
        const hpf_width reach = schedule->reach[d], shadow = array->options.shadow[d];
        HPFI_PASS(check_width(array, d, reach.lo, shadow.lo, schedule->wraps[d]));
        HPFI_PASS(check_width(array, d, reach.hi, shadow.hi, schedule->wraps[d]));
    }
    return hpfi_view_check_transfer(array, schedule, side);
}

static void array_lost(hpfi_dependent *dependent, const hpf_array *array)
{
    hpf_plan *plan = HPFI_MEMBER(dependent, hpfi_usage, dependent)->plan;

    snprintf(plan->lost, sizeof plan->lost, "uses %s, which was destroyed or remapped",
             array->label);
    hpfi_plan_clear(plan);
}

/* Schedules do not depend on the layout, so the next begin need only commit again. */
static void array_moved(hpfi_dependent *dependent)
{
    hpfi_plan_uncommit(HPFI_MEMBER(dependent, hpfi_usage, dependent)->plan);
}

static hpf_status use(hpf_plan *plan, hpf_array *array, hpfi_usage **usage)
{
    for (size_t u = 0; u < plan->usages.count; u++) {
        *usage = ((hpfi_usage **)plan->usages.items)[u];
        if ((*usage)->array == array)
            return HPF_SUCCESS;
    }
    HPFI_PASS(HPFI_ALLOC(*usage, 1));
    if (HPFI_PUSH(&plan->usages, usage) != HPF_SUCCESS) {
        free(*usage);
        return HPF_ERR_NOMEM;
    }
    **usage = (hpfi_usage){.dependent = {.lost = array_lost,
                                         .moved = array_moved,
                                         .of_program = plan->context != NULL},
                           .plan = plan,
                           .array = array};
    hpfi_dependent_start(&(*usage)->dependent, array);
    return HPF_SUCCESS;
}

hpf_status hpfi_plan_depend_on(hpf_plan *plan, const hpf_array *array)
{
    return use(plan, (hpf_array *)array, &(hpfi_usage *){NULL});
}

static void drop_usages_from(hpf_plan *plan, size_t first)
{
    while (plan->usages.count > first) {
        hpfi_usage *usage = ((hpfi_usage **)plan->usages.items)[--plan->usages.count];
        hpfi_list_remove(&usage->dependent.link);
        free(usage);
    }
}

hpf_status hpfi_plan_check_alive(const hpf_plan *plan)
{
    if (plan->state == HPFI_PLAN_DEAD)
        return HPFI_FAIL(HPF_ERR_STATE, "the plan %s; make a new one", plan->lost);
    return HPF_SUCCESS;
}

hpf_status hpfi_plan_add(hpf_plan *plan, const hpfi_schedule *schedule, hpf_array *dst,
                         const hpf_array *src, hpf_op op)
{
    /* A source's bookkeeping changes, but never its elements. */
    const hpfi_entry entry = {(hpfi_schedule *)schedule, {dst, (hpf_array *)src}, op};
    const size_t usages = plan->usages.count;
    hpfi_usage *target = NULL, *source = NULL;
    hpf_status status;

    HPFI_PASS(hpfi_plan_check_alive(plan));
    if (plan->state != HPFI_PLAN_OPEN)
        return HPFI_FAIL(HPF_ERR_STATE, "the plan is committed, and takes no more transfers");
    HPFI_PASS(check_side(schedule, HPFI_TO, dst));
    HPFI_PASS(check_side(schedule, HPFI_FROM, src));
    if (hpfi_conversion_check(dst->element, src->element) != HPF_SUCCESS ||
        hpfi_op_check(op, dst->element.type) != HPF_SUCCESS)
        return HPFI_FAIL(HPF_ERR_ARG, "%s, the type of %s", hpfi_message(), dst->label);
    HPFI_TRY(use(plan, dst, &target));
    HPFI_TRY(use(plan, entry.array[HPFI_FROM], &source));
    HPFI_TRY(HPFI_PUSH(&plan->entries, &entry));
    hpfi_schedule_retain(schedule);
    target->written |= !schedule->side[HPFI_TO].in_shadow;
    const int64_t words[] = {(int64_t)schedule->fingerprint, dst->serial, src->serial, op};
    plan->fingerprint = hpfi_hash_bytes(plan->fingerprint, words, sizeof words);
done:
    if (status != HPF_SUCCESS)
        drop_usages_from(plan, usages);
    return status;
}

void hpfi_plan_clear(hpf_plan *plan)
{
    hpfi_plan_uncommit(plan);
    for (size_t e = 0; e < plan->entries.count; e++)
        hpfi_schedule_release(&((hpfi_entry *)plan->entries.items)[e].schedule);
    hpfi_vector_free(&plan->entries);
    drop_usages_from(plan, 0);
    hpfi_vector_free(&plan->usages);
    plan->state = HPFI_PLAN_DEAD;
}

void hpfi_plan_destroy(hpf_plan **plan)
{
    hpf_plan *gone = *plan;

    if (!gone)
        return;
    hpfi_plan_clear(gone);
    hpfi_list_remove(&gone->link);
    free(gone);
    *plan = NULL;
}
