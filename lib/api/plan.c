/* The public calls for plans. */
#include "api/handles.h"
#include "plan/profiled_run.h"

static const char *first_label(const hpf_plan *plan)
{
    const hpfi_entry *first = plan->entries.items;
    return plan->entries.count > 0 ? first->array[HPFI_TO]->label : NULL;
}

/* A run counts as a call when it begins. */
#define RECORD_PLAN(plan, calls)                                                                   \
    HPFI_NAME_AS((plan)->context, "a plan's exchange", first_label(plan));                         \
    HPFI_SCOPE(HPFI_RECORDS(&(plan)->runtime->group),                                              \
               hpfi_scope_open((plan)->runtime->group.recorder, hpfi_row_of_plan(plan),            \
                               HPFI_TIME_COPYING, calls))

hpf_status hpf_schedule_reverse(const hpf_schedule *schedule, hpf_schedule **reversed)
{
    hpfi_schedule *made = NULL;

    HPFI_NEED_HANDLE(schedule);
    const hpf_status status = hpfi_schedule_reverse(schedule->schedule, &made);
    return HPFI_FINISH(schedule->context,
                       hpfi_schedule_handle(schedule->context, status, made, reversed));
}

hpf_status hpf_schedule_destroy(hpf_schedule **schedule)
{
    HPFI_NEED_HANDLE(schedule);
    if (*schedule)
        (*schedule)->owned.destroy(&(*schedule)->owned);
    *schedule = NULL;
    return HPF_SUCCESS;
}

static hpf_status create(hpf_context *context, hpf_plan **plan)
{
    HPFI_PASS(HPFI_NOT_NULL(plan));
    HPFI_PASS(hpfi_plan_create(&context->runtime, plan));
    (*plan)->context = context;
    hpfi_list_push_front(&context->plans, &(*plan)->link);
    return HPF_SUCCESS;
}

hpf_status hpf_plan_create(hpf_context *context, hpf_plan **plan)
{
    HPFI_CLEAR(plan);
    HPFI_NEED_HANDLE(context);
    return HPFI_FINISH(context, create(context, plan));
}

static hpf_status add(hpf_plan *plan, const hpf_schedule *schedule, hpf_array *dst,
                      const hpf_array *src, hpf_op op)
{
    HPFI_PASS(HPFI_NOT_NULL(schedule));
    if (schedule->context != plan->context)
        return HPFI_FAIL(HPF_ERR_ARG, "the schedule belongs to another context");
    HPFI_PASS(hpfi_check_array(plan->context, dst, "dst"));
    HPFI_PASS(hpfi_check_array(plan->context, src, "src"));
    return hpfi_plan_add(plan, schedule->schedule, dst, src, op);
}

hpf_status hpf_plan_add(hpf_plan *plan, const hpf_schedule *schedule, hpf_array *dst,
                        const hpf_array *src, hpf_op op)
{
    HPFI_NEED_HANDLE(plan);
    return HPFI_FINISH(plan->context, add(plan, schedule, dst, src, op));
}

hpf_status hpf_plan_commit(hpf_plan *plan)
{
    HPFI_NEED_HANDLE(plan);
    RECORD_PLAN(plan, 0);
    return HPFI_FINISH(plan->context, hpfi_plan_commit(plan, HPF_SUCCESS));
}

hpf_status hpf_plan_begin(hpf_plan *plan)
{
    HPFI_NEED_HANDLE(plan);
    RECORD_PLAN(plan, 1);
    return HPFI_FINISH(plan->context, hpfi_plan_begin(plan));
}

hpf_status hpf_plan_test(hpf_plan *plan, bool *done)
{
    HPFI_NEED_HANDLE(plan);
    RECORD_PLAN(plan, 0);
    return HPFI_FINISH(plan->context, done ? hpfi_plan_test(plan, done) : HPFI_NOT_NULL(done));
}

hpf_status hpf_plan_end(hpf_plan *plan)
{
    HPFI_NEED_HANDLE(plan);
    RECORD_PLAN(plan, 0);
    return HPFI_FINISH(plan->context, hpfi_plan_end(plan));
}

hpf_status hpf_plan_run(hpf_plan *plan)
{
    HPFI_NEED_HANDLE(plan);
    RECORD_PLAN(plan, 1);
    return HPFI_FINISH(plan->context, hpfi_plan_run(plan));
}

hpf_status hpf_plan_destroy(hpf_plan **plan)
{
    HPFI_NEED_HANDLE(plan);
    if (*plan && (*plan)->state == HPFI_PLAN_IN_FLIGHT)
        return HPFI_FINISH((*plan)->context,
                           HPFI_FAIL(HPF_ERR_STATE, "the plan is in flight; end it first"));
    hpfi_plan_destroy(plan);
    return HPF_SUCCESS;
}
