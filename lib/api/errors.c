/* What a public call does when it fails. */
#include "api/handles.h"
#include "base/fatal.h"
#include "comm/abort.h"
#include "hpfrt/binding.h"

#include <stdio.h>

const char *hpf_last_error(void)
{
    return hpfi_message();
}

void hpf_abort(hpf_status status)
{
    hpfi_abort_job(status);
}

hpf_status hpfi_raise_as(hpf_error_mode mode, const char *call, hpf_status status)
{
    hpfi_message_set("%s: %s", call, hpfi_message());
    if (hpfi_take_fatal() || mode != HPF_ERRORS_RETURN)
        hpfi_abort_job(status);
    return status;
}

hpf_status hpfi_raise(const hpf_context *context, const char *call, hpf_status status)
{
    hpfi_raise_as(context ? context->errors : HPF_ERRORS_RETURN, call, status);
    /* With no context to ask, neither stop a caller who checks nor hide it from one who does not.
     */
    if (!context)
        fprintf(stderr, "%s\n", hpfi_message());
    return status;
}

hpf_status hpfi_check_array(const hpf_context *context, const hpf_array *array, const char *what)
{
    if (!array)
        return HPFI_FAIL(HPF_ERR_ARG, "%s is NULL", what);
    if (array->context != context)
        return HPFI_FAIL(HPF_ERR_ARG, "%s, %s, belongs to another context", what, array->label);
    return HPF_SUCCESS;
}
