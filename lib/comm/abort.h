/* Ending the job after an error. */
#ifndef HPFI_COMM_ABORT_H
#define HPFI_COMM_ABORT_H

#include "base/status.h"

/* Print this thread's message, and end all ranks. */
_Noreturn void hpfi_abort_job(hpf_status status);

void hpfi_pause(long milliseconds);

#endif
