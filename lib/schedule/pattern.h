/* Runs that two parts share, folded into segments with few loops. */
#ifndef HPFI_SCHEDULE_PATTERN_H
#define HPFI_SCHEDULE_PATTERN_H

#include "schedule/overlap.h"

/* Consecutive positions that lie in one run on both sides. */
typedef struct {
    int part; /* on the other side */
    hpf_index position, count;
    hpf_index local[2];
} hpfi_shared_run;

/* Something that happens `times` times, `period` positions apart. */
typedef struct {
    hpf_index times, period;
} hpfi_recurrence;

/* Where segments go, and a recurrence that applies to all of them. */
typedef struct {
    const hpfi_pairing *pairing;
    hpfi_recurrence outer;
    hpfi_arena *arena;
    hpfi_vector *segments;
} hpfi_folder;

/* The local index of a position on one side. */
hpf_index hpfi_pairing_local(const hpfi_pairing *pairing, hpfi_endpoint side, hpf_index position);

/* Add the segments for one pair of parts in a window of positions, given their runs in its first
 * period. The runs are used up. */
hpf_status hpfi_fold_runs(const hpfi_folder *folder, hpfi_span window, hpf_index period,
                          hpfi_shared_run runs[], size_t count);

#endif
