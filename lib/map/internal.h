/* What one file of this folder does for one other. */
#ifndef HPFI_MAP_INTERNAL_H
#define HPFI_MAP_INTERNAL_H

#include "base/arith.h"
#include "base/status.h"

/* grid.c */

/* What one dimension asks of its axis. */
typedef struct {
    hpf_index extent;
    hpf_index least, most; /* parts that its format allows */
    hpf_index useful;      /* more parts than this would be empty */
} hpfi_grid_need;

/* Parts per dimension that multiply to `ranks`: the fewest idle ranks, then the least surface
 * between parts, then the most parts in later dimensions. HPF_ERR_ARG if nothing fits. */
hpf_status hpfi_grid_choose(int ranks, int ndims, const hpfi_grid_need needs[], int parts[]);

/* window.c */

/* Position k is inside if (phase + k * step) modulo period is less than the width. The phase and
 * the step lie in [0, period), and the period is at most 2^62. */
typedef struct {
    hpf_index period, width, phase, step;
} hpfi_window;

/* How many of the positions 0 to count - 1 are inside. */
hpf_index hpfi_window_count(hpfi_window window, hpf_index count);
/* The first position inside, or -1 if there never is one. */
hpf_index hpfi_window_first(hpfi_window window);

#endif
