/* Running the steps of a sequence on a GPU as a CUDA graph. */
#ifndef HPFI_SEQUENCE_REPLAY_H
#define HPFI_SEQUENCE_REPLAY_H

#include "sequence/sequence.h"

typedef hpf_status hpfi_step_runner(const hpfi_sequence *sequence, hpf_index step);

/* Run as many of the steps from `*step` to before `end` as a graph serves, which may be none, and
 * count them in `*step`. It leaves the last step of a sequence with reductions. */
hpf_status hpfi_sequence_replay(hpfi_sequence *sequence, hpfi_step_runner *run, hpf_index *step,
                                hpf_index end);
void hpfi_sequence_free_graph(hpfi_sequence *sequence);

#endif
