/* What HPFRT_REPORT, HPFRT_TRACE and HPFRT_COUNTERS ask for. */
#ifndef HPFI_REPORT_OPTIONS_H
#define HPFI_REPORT_OPTIONS_H

#include "comm/profile/record.h"

typedef enum { HPFI_NO_REPORT, HPFI_TEXT, HPFI_JSON, HPFI_HTML } hpfi_report_format;

enum { HPFI_COUNTER_NAME_SIZE = 128 };

typedef struct {
    int count;
    char name[HPFI_MOST_COUNTERS][HPFI_COUNTER_NAME_SIZE];
} hpfi_counter_names;

/* The paths point into the environment, and are empty if none is given. */
typedef struct {
    hpfi_report_format format;
    const char *report_path, *trace_path;
    hpfi_counter_names counters;
    uint64_t fingerprint;
} hpfi_report_options;

hpf_status hpfi_report_options_read(hpfi_report_options *wishes);

#endif
