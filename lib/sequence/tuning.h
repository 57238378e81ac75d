/* Tuning a sequence on its own steps: one knob after another, each keeping its winner. A sequence's
 * run may wait for all ranks, so they simply reduce their times between passes. */
#ifndef HPFI_SEQUENCE_TUNING_H
#define HPFI_SEQUENCE_TUNING_H

#include "sequence/sequence.h"

enum { HPFI_MOST_TUNED_STEPS = 32 };

/* Collective, once it is planned. Give it the choice that is known for its value, or else a search.
 */
hpf_status hpfi_search_open(hpfi_sequence *sequence);

/* Around each pass or step; without a search they do nothing. The first follows the candidate whose
 * turn it is, and is local. The second is collective, and the search may be gone afterwards. */
void hpfi_search_try(hpfi_sequence *sequence);
hpf_status hpfi_search_count(hpfi_sequence *sequence, int steps);

#endif
