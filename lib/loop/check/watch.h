/* Running one sample of a loop's iterations, and seeing what it does to the cells around it. */
#ifndef HPFI_LOOP_CHECK_WATCH_H
#define HPFI_LOOP_CHECK_WATCH_H

#include "loop/check/log.h"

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
