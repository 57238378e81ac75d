/* A lack of memory that cannot be returned as an error: the other ranks would not hear of it, or
 * arrays have changed already. */
#ifndef HPFI_BASE_FATAL_H
#define HPFI_BASE_FATAL_H

#include "hpfrt/types.h"

/* Yield `status`. If it is HPF_ERR_NOMEM, the public call will abort the job in any error mode. */
hpf_status hpfi_fatal_if_no_memory(hpf_status status);

/* Yield a failure that the other ranks will not hear of. The public call will abort the job. */
hpf_status hpfi_fatal(hpf_status status);

/* Whether that has happened on this thread since it last asked. */
bool hpfi_take_fatal(void);

#endif
