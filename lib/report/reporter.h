/* A context's recording, from its start to the files at its end. */
#ifndef HPFI_REPORT_REPORTER_H
#define HPFI_REPORT_REPORTER_H

#include "plan/runtime.h"

typedef struct hpfi_reporter hpfi_reporter;

/* Collective. If the environment asks for nothing, the reporter is NULL. */
hpf_status hpfi_reporter_open(hpfi_runtime *runtime, hpfi_reporter **reporter);
/* Collective. The same for a task, which records into its parent's profile where that is safe.
 * `ranks` holds the parent's number of each of its ranks. */
hpf_status hpfi_reporter_join(hpfi_runtime *runtime, const hpfi_group *parent,
                              const hpfi_rank_list *ranks, hpfi_reporter **reporter);
/* Collective. Write what was asked for, and leave NULL. A run that has done its work does not fail
 * for its report, so trouble is only printed. Accepts NULL. */
void hpfi_reporter_close(hpfi_reporter **reporter);
/* The same, but writing nothing. Local. */
void hpfi_reporter_abandon(hpfi_reporter **reporter);

#endif
