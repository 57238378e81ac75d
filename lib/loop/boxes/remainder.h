/* Cutting small pieces out of a box of iterations, with no allocation. */
#ifndef HPFI_LOOP_BOXES_REMAINDER_H
#define HPFI_LOOP_BOXES_REMAINDER_H

#include "map/region.h"

/* What is left of a box, in the order of storage. It has room for four pieces to be taken. */
typedef struct {
    int ndims, count;
    const int *by_speed;
    hpfi_cells box[1 + 4 * 2 * HPF_MAX_DIMS];
} hpfi_remainder;

void hpfi_remainder_init(hpfi_remainder *rest, int ndims, const int by_speed[],
                         const hpfi_cells *box);
/* Take out a piece of box number `n`: a slice of each of its spans. */
void hpfi_remainder_take(hpfi_remainder *rest, int n, const hpfi_cells *piece);

/* The number of the box with most cells; `count` is positive. */
size_t hpfi_largest_box(const hpfi_cells boxes[], size_t count, int ndims);

#endif
