/* The public calls for profiles and reports. */
#include "comm/profile/profile.h"

#include "api/handles.h"

hpfi_scope hpfi_call_scope(const hpf_context *context, const char *call, const hpf_array *array,
                           hpfi_figure activity)
{
    hpfi_recorder *recorder = context->runtime.group.recorder;
    /* Arrays without names share a row, or a program that keeps making them would fill the table.
     */
    const char *subject = array && array->label[0] == '\'' ? array->label : NULL;

    return hpfi_scope_open(recorder, hpfi_row_named(recorder, HPFI_ROW_CALL, call, subject),
                           activity, 1);
}

static hpf_status check_name(const char *name)
{
    HPFI_PASS(HPFI_NOT_NULL(name));
    return *name ? HPF_SUCCESS : HPFI_FAIL(HPF_ERR_ARG, "the name is empty");
}

static hpf_status begin(hpf_context *context, const char *name)
{
    hpfi_recorder *recorder = context->runtime.group.recorder;

    HPFI_PASS(check_name(name));
    if (context->regions == HPFI_MOST_NESTED_REGIONS)
        return HPFI_FAIL(HPF_ERR_LIMIT, "%d regions are open, which is the limit; end one first",
                         HPFI_MOST_NESTED_REGIONS);
    if (recorder) {
        hpfi_row *row = hpfi_row_named(recorder, HPFI_ROW_REGION, name, NULL);
        recorder->region[context->regions] = row;
        hpfi_scope_open(recorder, row, HPFI_TIME_COMPUTING, 1);
    }
    context->regions++;
    return HPF_SUCCESS;
}

hpf_status hpf_profile_begin(hpf_context *context, const char *name)
{
    HPFI_NEED_HANDLE(context);
    return HPFI_FINISH(context, begin(context, name));
}

static void end(hpf_context *context)
{
    hpfi_recorder *recorder = context->runtime.group.recorder;

    context->regions--;
    if (recorder)
        hpfi_scope_close((hpfi_scope){recorder, recorder->region[context->regions]});
}

void hpfi_end_open_regions(hpf_context *context)
{
    if (context->runtime.group.recorder)
        context->runtime.group.recorder->profile->regions_left_open += context->regions;
    while (context->regions > 0)
        end(context);
}

hpf_status hpf_profile_end(hpf_context *context)
{
    HPFI_NEED_HANDLE(context);
    if (context->regions == 0)
        return HPFI_FINISH(context, HPFI_FAIL(HPF_ERR_STATE, "no region is open; begin one first"));
    end(context);
    return HPF_SUCCESS;
}

hpf_status hpf_plan_set_name(hpf_plan *plan, const char *name)
{
    HPFI_NEED_HANDLE(plan);
    hpfi_recorder *recorder = plan->runtime->group.recorder;
    const hpf_status status = check_name(name);
    if (status == HPF_SUCCESS && recorder)
        plan->row = hpfi_row_named(recorder, HPFI_ROW_PLAN, name, NULL);
    return HPFI_FINISH(plan->context, status);
}
