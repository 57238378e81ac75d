/* The overlap of two distributed dimensions, along one loop of a movement: which positions of two
 * equally long spans one part shares with each part of the other side. The result is in periodic
 * form, so its size depends on the parts that meet and not on the length of the spans. */
#ifndef HPFI_SCHEDULE_OVERLAP_H
#define HPFI_SCHEDULE_OVERLAP_H

#include "schedule/schedule.h"

enum { HPFI_SEGMENT_LINES = 3 };

/* One loop of a movement. A side without a dimension stays in place, in its only part. */
typedef struct {
    hpf_index count;
    /* A segment may have three lines, and not just two. */
    bool may_nest;
    const hpfi_dim *dim[2];
    int dim_number[2];
    hpfi_span span[2];
} hpfi_pairing;

/* Positions that two parts share: the product of the lines, from a local index on each side. */
typedef struct {
    int part;     /* on the other side */
    size_t order; /* in which it was found */
    hpf_index origin[2];
    int lines;
    hpfi_line line[HPFI_SEGMENT_LINES];
} hpfi_overlap_part;

/* Fill a vector of hpfi_overlap_part for one part of side `mine`, by ascending other part. The two
 * parts of a pair get the same segments in the same order. Tables go to the arena. */
hpf_status hpfi_overlap(const hpfi_pairing *pairing, hpfi_endpoint mine, int part,
                        hpfi_arena *arena, hpfi_vector *segments);

#endif
