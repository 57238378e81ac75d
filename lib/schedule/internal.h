/* What one file of this folder does for one other. */
#ifndef HPFI_SCHEDULE_INTERNAL_H
#define HPFI_SCHEDULE_INTERNAL_H

#include "schedule/overlap.h"
#include "schedule/schedule.h"

/* neighbours.c */

/* How far a halo reaches into the array itself, and into its periodic images. */
typedef struct {
    hpf_width inside, around;
} hpfi_reach;

/* One image of the part part[HPFI_FROM], as far as part[HPFI_TO] reaches into it. */
typedef struct {
    int part[2];
    hpf_index image;        /* 0 is the array itself; -1 lies below its lower bound */
    hpf_index first, count; /* of the receiving part */
    hpfi_span cells;        /* in the receiver's local indices */
    hpf_index to_source;    /* add it to those for the sender's local indices */
} hpfi_neighbour;

/* Append every hpfi_neighbour that has `part` on `side`, by ascending image. The time taken
 * depends on their number, and not on the number of parts. */
hpf_status hpfi_neighbours(const hpfi_dim *dim, hpfi_reach reach, hpfi_endpoint side, int part,
                           hpfi_vector *neighbours);

/* pattern.c */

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
