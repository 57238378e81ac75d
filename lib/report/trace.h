/* The timeline, in the JSON Trace Event Format that Perfetto reads. */
#ifndef HPFI_REPORT_TRACE_H
#define HPFI_REPORT_TRACE_H

#include "comm/profile/profile.h"
#include "comm/profile/record.h"

#include <stdio.h>

/* How many events each rank of a job keeps. */
int64_t hpfi_trace_room(int ranks);

/* Collective. `local` is the caller's status so far, and only rank 0 uses `out`. It also learns
 * how many events all ranks had no room for. */
hpf_status hpfi_write_trace(hpfi_group *group, hpf_status local, const hpfi_profile *profile,
                            FILE *out, int64_t *dropped);

#endif
