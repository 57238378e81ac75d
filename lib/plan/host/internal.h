/* What one file of this folder does for one other. */
#ifndef HPFI_PLAN_HOST_INTERNAL_H
#define HPFI_PLAN_HOST_INTERNAL_H

#include "plan/host/host.h"

/* mpi_transfer.c */

/* Post a message's receives, or pack and post its sends. */
hpf_status hpfi_mpi_transfer_start(const hpfi_exchange *exchange, hpfi_host_peer *peer,
                                   hpfi_endpoint side);
/* Unpack what has arrived, unless the stores are late, and note when the message is done. */
hpf_status hpfi_mpi_transfer_advance(hpfi_exchange *exchange, hpfi_host_message *message,
                                     hpfi_endpoint side, hpfi_wait *wait);

/* tuning.c */

/* Collective, before the exchange connects. Give it the choice that is known for its value, or else
 * a trial. */
hpf_status hpfi_trial_prepare(hpfi_exchange *exchange);

/* Before the exchange starts: make this run's choice, and start the clock. The trial may be gone
 * afterwards. */
hpf_status hpfi_trial_begin(hpfi_exchange *exchange);
/* What the program does between begin, test and end is not timed. */
void hpfi_trial_pause(struct hpfi_trial *trial);
void hpfi_trial_resume(struct hpfi_trial *trial);
/* Once the cells have arrived: one look for the peers' words. */
hpf_status hpfi_trial_test(hpfi_exchange *exchange, hpfi_wait *wait, bool *done);

#endif
