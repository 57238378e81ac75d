/* Along one dimension: whose elements lie within reach of whose owned part. */
#ifndef HPFI_SCHEDULE_NEIGHBOURS_H
#define HPFI_SCHEDULE_NEIGHBOURS_H

#include "schedule/schedule.h"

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

#endif
