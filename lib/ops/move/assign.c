#include "ops/move/assign.h"

#include "ops/move/split_join.h"
#include "plan/plan.h"

typedef struct {
    int count;
    const hpfi_assignment *assignments;
} assignment_list;

static hpf_status add_assignment(hpf_plan *plan, const hpfi_assignment *one)
{
    const hpfi_ends ends = {{one->dst->map, one->src->map}, {one->dst->label, one->src->label}};
    hpfi_schedule *schedule = NULL;

    HPFI_PASS(hpfi_schedule_movement(&plan->runtime->schedules, &ends, &one->movement, &schedule));
    const hpf_status status = hpfi_plan_add(plan, schedule, one->dst, one->src, one->op);
    hpfi_schedule_release(&schedule);
    return status;
}

static hpf_status recipe(hpf_plan *plan, const void *argument)
{
    const assignment_list *list = argument;

    for (int i = 0; i < list->count; i++)
        HPFI_PASS(add_assignment(plan, &list->assignments[i]));
    return HPF_SUCCESS;
}

hpf_status hpfi_assign(int count, const hpfi_assignment assignments[])
{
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
    return hpfi_plan_run_cached(hpfi_runtime_of(assignments[0].dst), &key, recipe,
                                &(assignment_list){count, assignments});
}

hpf_status hpfi_eoshift(hpf_array *dst, const hpf_array *src, const hpf_shift *shift,
                        const hpf_shift_boundary *boundary)
{
    const hpf_shift_boundary fill = boundary ? *boundary : (hpf_shift_boundary){0};
    const hpf_array *filler = fill.by_line;

    if (!filler)
        HPFI_PASS(hpfi_scalar_array(hpfi_runtime_of(dst), dst->element, HPF_EVERY_RANK, fill.value,
                                    &filler));
    const hpfi_assignment both[] = {
        {dst, src, HPF_COPY, {.kind = HPFI_EOSHIFT, .shift = shift}},
        {dst, filler, HPF_COPY, {.kind = HPFI_EOSHIFT_BOUNDARY, .shift = shift}}};
    return hpfi_assign(2, both);
}
