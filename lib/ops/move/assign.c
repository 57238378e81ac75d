/* Regular movements as cached plans. */
#include "ops/move/assign.h"

#include "comm/collective.h"
#include "ops/irregular/inspector.h"
#include "plan/plan.h"

typedef struct {
    int count;
    const hpfi_assignment *assignments;
    hpfi_schedule **inspected; /* of those that need an inspection; NULL if none does */
} assignment_list;

hpfi_ends hpfi_assignment_ends(const hpfi_assignment *one)
{
    return (hpfi_ends){{one->dst->map, one->src->map}, {one->dst->label, one->src->label}};
}

static hpf_status add_assignment(hpf_plan *plan, const hpfi_assignment *one,
                                 const hpfi_schedule *inspected)
{
    const hpfi_ends ends = hpfi_assignment_ends(one);
    hpfi_schedule *schedule = NULL;

    if (inspected)
        return hpfi_plan_add(plan, inspected, one->dst, one->src, one->op);
    HPFI_PASS(hpfi_schedule_movement(&plan->runtime->schedules, &ends, &one->movement, &schedule));
    const hpf_status status = hpfi_plan_add(plan, schedule, one->dst, one->src, one->op);
    hpfi_schedule_release(&schedule);
    return status;
}

static hpf_status recipe(hpf_plan *plan, const void *argument)
{
    const assignment_list *list = argument;

    for (int i = 0; i < list->count; i++)
        HPFI_PASS(add_assignment(plan, &list->assignments[i],
                                 list->inspected ? list->inspected[i] : NULL));
    return HPF_SUCCESS;
}

/* An inspection communicates, which a recipe must not. So those of a new plan come first. */
static hpf_status inspect(hpfi_runtime *runtime, const hpfi_key *key, assignment_list *list)
{
    for (int i = 0; i < list->count; i++) {
        const hpfi_assignment *one = &list->assignments[i];
        const hpfi_ends ends = hpfi_assignment_ends(one);
        if (!hpfi_needs_inspection(&ends, &one->movement) || hpfi_plan_is_cached(runtime, key))
            continue;
        if (!list->inspected)
            HPFI_PASS(hpfi_agree(&runtime->group, HPFI_ALLOC(list->inspected, list->count)));
        HPFI_PASS(hpfi_inspect_movement(runtime, &ends, &one->movement, &list->inspected[i]));
    }
    return HPF_SUCCESS;
}

hpf_status hpfi_assign(int count, const hpfi_assignment assignments[])
{
    hpfi_runtime *runtime = hpfi_runtime_of(assignments[0].dst);
    assignment_list list = {count, assignments, NULL};
    hpfi_key key;

    hpfi_key_init(&key);
    hpfi_key_add_text(&key, "assign");
    for (int i = 0; i < count; i++) {
        const hpfi_assignment *one = &assignments[i];
        hpfi_key_add(&key, one->dst->serial);
        hpfi_key_add(&key, one->src->serial);
        hpfi_key_add(&key, one->op);
        hpfi_movement_add_to_key(&one->movement, one->dst->map, one->src->map, &key);
    }
    hpf_status status = inspect(runtime, &key, &list);
    if (status == HPF_SUCCESS)
        status = hpfi_plan_run_cached(runtime, &key, recipe, &list);
    else
        hpfi_key_free(&key);
    for (int i = 0; list.inspected && i < count; i++)
        hpfi_schedule_release(&list.inspected[i]);
    free(list.inspected);
    return status;
}
