/* Combining the copies of a replicated array. */
#include "ops/move/combine_copies.h"

#include "plan/plan.h"
#include "schedule/copies.h"

typedef struct {
    hpf_array *array;
    hpf_op op;
} combining;

static hpf_status add_stage(hpf_plan *plan, hpf_array *array, hpfi_slice_stage stage, hpf_op op)
{
    hpfi_schedule *schedule = NULL;

    HPFI_PASS(hpfi_schedule_copies(&plan->runtime->schedules, array->map, stage, &schedule));
    const hpf_status status = hpfi_plan_add(plan, schedule, array, array, op);
    hpfi_schedule_release(&schedule);
    return status;
}

static hpf_status combine_slices(hpf_plan *plan, const void *argument)
{
    const combining *call = argument;

    if (call->op == HPF_COPY)
        return add_stage(plan, call->array, HPFI_SLICES_FROM_PRIMARY, HPF_COPY);
    HPFI_PASS(add_stage(plan, call->array, HPFI_SLICES_FROM_LOWEST, HPF_COPY));
    return add_stage(plan, call->array, HPFI_SLICES_FROM_OTHERS, call->op);
}

static hpf_status spread_slices(hpf_plan *plan, const void *argument)
{
    return add_stage(plan, ((const combining *)argument)->array, HPFI_SLICES_TO_ALL, HPF_COPY);
}

static hpf_status plan_for(const combining *call, const char *name, hpfi_plan_recipe *recipe,
                           hpf_plan **plan)
{
    hpfi_key key;

    hpfi_key_init(&key);
    hpfi_key_add_text(&key, name);
    hpfi_key_add(&key, call->array->serial);
    hpfi_key_add(&key, call->op);
    return hpfi_plan_cached(hpfi_runtime_of(call->array), &key, recipe, call, plan);
}

hpf_status hpfi_combine_copies(hpf_array *array, hpf_op op)
{
    hpf_plan *combine = NULL, *spread = NULL;

    /* Both plans first, so that a failure changes nothing. A miss evicts only the oldest. */
    HPFI_PASS(plan_for(&(combining){array, op}, "combine slices", combine_slices, &combine));
    HPFI_PASS(plan_for(&(combining){array, HPF_COPY}, "spread slices", spread_slices, &spread));
    HPFI_PASS(hpfi_plan_run(combine));
    return hpfi_plan_run(spread);
}
