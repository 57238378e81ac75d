/* Poison in the shadow cells that a loop does not declare, for all of one run. */
#ifndef HPFI_LOOP_CHECK_GUARD_H
#define HPFI_LOOP_CHECK_GUARD_H

#include "loop/check/poison.h"
#include "loop/check/subjects.h"

typedef struct {
    const hpfi_subjects *subjects;
    hpfi_vector cells[HPF_MAX_USES];   /* hpfi_cells, of each subject */
    size_t shadow_boxes[HPF_MAX_USES]; /* the rest is padding, which kernels may store to */
    char *saved[HPF_MAX_USES];         /* NULL where there is no poison */
    bool any;
} hpfi_guard;

/* Append the stored cells of a subject that are neither owned nor declared. */
hpf_status hpfi_undeclared_shadow(const hpfi_subjects *subjects, int subject, hpfi_vector *region);

/* An array goes unguarded if there is no memory for its true values. */
void hpfi_guard_begin(hpfi_guard *guard, const hpfi_subjects *subjects);
/* Put the true values back. Unless `status` is a failure already, look for poison in the results
 * near the edges of the rank's share. */
hpf_status hpfi_guard_end(hpfi_guard *guard, hpf_status status);

#endif
