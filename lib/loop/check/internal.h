/* What one file of this folder does for one other. */
#ifndef HPFI_LOOP_CHECK_INTERNAL_H
#define HPFI_LOOP_CHECK_INTERNAL_H

#include "loop/check/log.h"
#include "loop/check/subjects.h"

/* trial.c */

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

/* watch.c */

typedef struct {
    const hpfi_subjects *subjects;
    hpfi_window window[HPF_MAX_USES];
    hpfi_log log;
    bool poisons; /* put poison in undeclared cells; the caller's to set */
    bool sampled; /* some sample has run */
    bool invalid; /* the last one did an invalid operation, as arithmetic on poison is */
    int changes;  /* how many samples have changed a cell */
    int poisoned; /* a subject that held poison in the last one, or -1 */
} hpfi_observer;

void hpfi_observer_init(hpfi_observer *watch, const hpfi_subjects *subjects);
/* Open windows for the samples of a block, run each, and close the windows with a last verdict. */
void hpfi_observer_open(hpfi_observer *watch, const hpfi_cells *block, bool at_end);
hpf_status hpfi_observe(hpfi_observer *watch, const hpfi_cells *sample, unsigned forms, int thread);
hpf_status hpfi_observer_close(hpfi_observer *watch, hpf_status status);

/* Call the loop's kernel in the name of a thread, with its nests in one of the nest's forms. */
void hpfi_call_in_form(const hpfi_loop *loop, struct hpf_nest *nest, const hpfi_cells *cells,
                       int thread);

#endif
