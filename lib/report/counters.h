/* PAPI's events, summed over the threads of this process. PAPI runs one set of events on a thread,
 * so all contexts share one. Nothing here communicates. */
#ifndef HPFI_REPORT_COUNTERS_H
#define HPFI_REPORT_COUNTERS_H

#include "report/options.h"

/* Why each event is not counted; empty if it is. */
typedef struct {
    char why[HPFI_MOST_COUNTERS][120];
} hpfi_counter_faults;

/* Count those that can be counted, from the first such call until the process ends. */
void hpfi_counters_start(const hpfi_counter_names *names);
/* The running totals, by position among the names. It wakes OpenMP's team. */
void hpfi_counters_read(int64_t values[HPFI_MOST_COUNTERS]);
/* What has gone wrong so far. */
void hpfi_counters_faults(const hpfi_counter_names *names, hpfi_counter_faults *faults);

#endif
