/* The calls of hpfrt/device.h. */
#include "hpfrt/device.h"

#include "api/handles.h"
#include "comm/collective.h"
#include "device/driver.h"

hpf_status hpf_device_open(hpf_context *context, int *ordinal)
{
    HPFI_NEED_HANDLE(context);
    HPFI_NAME(context, NULL);
    hpfi_group *group = &context->runtime.group;
    const hpf_status status = hpfi_agree(group, hpfi_group_need_device(group));
    if (status == HPF_SUCCESS && ordinal)
        *ordinal = hpfi_device_ordinal(group->device);
    return HPFI_FINISH(context, status);
}

static hpf_status check_open(const hpfi_runtime *runtime)
{
    if (!runtime->group.device)
        return HPFI_FAIL(HPF_ERR_STATE, "the context has no GPU yet; call hpf_device_open first");
    return HPF_SUCCESS;
}

static hpf_status set_stream(const hpfi_runtime *runtime, void *stream)
{
    HPFI_PASS(check_open(runtime));
    if (runtime->plans_in_flight > 0)
        return HPFI_FAIL(HPF_ERR_STATE, "a plan or reduction is still in flight; end it first");
    return hpfi_device_set_stream(runtime->group.device, stream);
}

hpf_status hpf_device_set_stream(hpf_context *context, void *stream)
{
    HPFI_NEED_HANDLE(context);
    return HPFI_FINISH(context, set_stream(&context->runtime, stream));
}

static hpf_status get_stream(const hpfi_runtime *runtime, void **stream)
{
    if (!stream)
        return HPFI_FAIL(HPF_ERR_ARG, "stream is NULL");
    HPFI_PASS(check_open(runtime));
    hpfi_device_enter(runtime->group.device);
    *stream = hpfi_device_stream(runtime->group.device);
    return HPF_SUCCESS;
}

hpf_status hpf_device_stream(hpf_context *context, void **stream)
{
    HPFI_NEED_HANDLE(context);
    return HPFI_FINISH(context, get_stream(&context->runtime, stream));
}

hpf_status hpf_device_wait(hpf_context *context)
{
    HPFI_NEED_HANDLE(context);
    HPFI_RECORD_LOCAL(context, __func__, NULL, HPFI_TIME_WAITING);
    hpfi_device *device = context->runtime.group.device;
    return HPFI_FINISH(context, device ? hpfi_device_wait(device) : HPF_SUCCESS);
}
