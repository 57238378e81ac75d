/* Running a loop's iterations with a few small boxes of them watched. */
#ifndef HPFI_LOOP_CHECK_SAMPLES_H
#define HPFI_LOOP_CHECK_SAMPLES_H

#include "loop/check/subjects.h"

/* Run each iteration of some boxes once. It stops at a fault. `settled` tells whether the samples
 * could show all that they are meant to. */
hpf_status hpfi_work_with_samples(const hpfi_subjects *subjects, const hpfi_cells boxes[],
                                  size_t count, bool *settled);

/* For a loop with fixed boxes: the same calls of the kernel, with nothing watched. */
void hpfi_work_as_if_sampled(hpfi_loop *loop, const hpfi_cells boxes[], size_t count);

#endif
