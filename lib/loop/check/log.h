/* Checking the accesses that a logged nest (hpfrt/nest_host.h) reports after each iteration. */
#ifndef HPFI_LOOP_CHECK_LOG_H
#define HPFI_LOOP_CHECK_LOG_H

#include "hpfrt/nest_state.h"
#include "loop/check/window.h"

typedef struct {
    struct hpf_nest nest; /* first, so that the nest's call finds the log */
    struct hpf_nest_access access[HPFI_LOG_SIZE];
    const hpfi_subjects *subjects;
    hpfi_window *window;   /* of each subject, or NULL; recurrences show only in windows */
    const hpfi_cells *box; /* that runs; or NULL, on a contiguous home */
    /* Iterations far inside the box are like those near its corners, and are skipped. With this,
     * those near any of its faces are checked too. */
    bool along_faces;
    bool used;
    /* Bits of whole dimensions: a new value was read from below; a cell of another rank was. */
    unsigned flows, crosses;
    const hpf_array *carrier;
    hpf_status status;
} hpfi_log;

void hpfi_log_init(hpfi_log *log, const hpfi_subjects *subjects, hpfi_window window[]);
/* The verdict so far, with what the windows show. Call it before they close. */
hpf_status hpfi_log_verdict(hpfi_log *log);

/* Put the offsets of an address from a cell into words, such as "at the offset (0, -2)". */
enum { HPFI_WHERE_SIZE = 200 };
void hpfi_describe_offset(const hpf_field *field, const hpf_index from[], uintptr_t address,
                          char where[HPFI_WHERE_SIZE]);

#endif
