/* The GPU's own times. They are known only once its work is done, so each piece of work waits in a
 * queue, between the openings and closings of the rows that are to get it. */
#ifndef HPFI_COMM_PROFILE_GPU_TIMES_H
#define HPFI_COMM_PROFILE_GPU_TIMES_H

#include "comm/profile/profile.h"

/* Time all further work of a context's device. Without memory it goes untimed. */
void hpfi_gpu_times_start(hpfi_recorder *recorder, struct hpfi_device *device);
/* Wait for that work, enter its times, and time no more. Accepts a recorder that never started. */
void hpfi_gpu_times_stop(hpfi_recorder *recorder);

/* A row opens, with a `sign` of -1, or closes, with 1. The profile has `gpu_times`. */
void hpfi_gpu_times_note_row(hpfi_profile *profile, hpfi_row *row, int sign);

#endif
