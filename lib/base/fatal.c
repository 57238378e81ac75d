/* Stopping the job where an error cannot be returned. */
#include "base/fatal.h"

static _Thread_local bool fatal;

hpf_status hpfi_fatal_if_no_memory(hpf_status status)
{
    if (status == HPF_ERR_NOMEM)
        fatal = true;
    return status;
}

hpf_status hpfi_fatal(hpf_status status)
{
    fatal = true;
    return status;
}

bool hpfi_take_fatal(void)
{
    const bool was = fatal;

    fatal = false;
    return was;
}
