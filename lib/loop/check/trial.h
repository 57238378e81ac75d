/* Copies of a loop's arrays, so that HPFRT_CHECK=1 can run a kernel again and compare results. */
#ifndef HPFI_LOOP_CHECK_TRIAL_H
#define HPFI_LOOP_CHECK_TRIAL_H

#include "loop/check/subjects.h"

/* What is kept: the state before the loop, results to compare with, and the results that count. */
typedef enum { HPFI_BEFORE, HPFI_EXPECTED, HPFI_FINAL, HPFI_STATES } hpfi_state;

typedef struct {
    char *live;
    size_t bytes;
    char *kept[HPFI_STATES]; /* only the first, of an array that is not written */
} hpfi_trial_array;

typedef struct {
    hpfi_subjects subjects;
    hpfi_trial_array array[HPF_MAX_USES]; /* of each subject */
    char *partials[HPFI_STATES];          /* of all threads */
} hpfi_trial;

/* Keeps HPFI_BEFORE. Close it even if this fails. */
hpf_status hpfi_trial_open(hpfi_trial *trial, hpfi_loop *loop);
void hpfi_trial_close(hpfi_trial *trial);

/* These three concern the arrays that are written, and the partial results. */
void hpfi_trial_keep(const hpfi_trial *trial, hpfi_state state);
void hpfi_trial_restore(const hpfi_trial *trial, hpfi_state state);
bool hpfi_trial_differs(const hpfi_trial *trial, hpfi_state state);

/* Refuse a kernel whose results change when its iterations are cut as ranks or threads may cut
 * them. It leaves the arrays in any state. */
hpf_status hpfi_trial_cut(const hpfi_trial *trial);

#endif
