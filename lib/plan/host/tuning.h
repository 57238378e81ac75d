/* A plan that is being tuned. It is bound for all its candidates at the commit, so changing to one
 * allocates nothing, cannot fail and needs no message.
 *
 * Ranks learn the winner at different runs (tune/plan_search.h), and the two ends of a message must
 * change in the same one. So after the trials, every begin tells each peer whether this rank knows,
 * and the end takes the peer's word. A pair changes in the run after both said yes. That word is
 * sent in the peer's begin, so an end still waits for nothing else. */
#ifndef HPFI_PLAN_HOST_TUNING_H
#define HPFI_PLAN_HOST_TUNING_H

#include "plan/host/host.h"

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
