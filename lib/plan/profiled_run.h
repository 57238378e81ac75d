/* The steps of a run as they go while the group records. */
#ifndef HPFI_PLAN_PROFILED_RUN_H
#define HPFI_PLAN_PROFILED_RUN_H

#include "comm/profile/record.h"
#include "plan/exchange.h"

/* As the executor's start. */
hpf_status hpfi_recorded_start(hpfi_exchange *exchange);
/* Advance until the exchange is over. */
hpf_status hpfi_recorded_finish(hpfi_exchange *exchange);

/* Of a plan of the caller's: its name, or else those of its arrays. */
hpfi_row *hpfi_row_of_plan(hpf_plan *plan);

#endif
