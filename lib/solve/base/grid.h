/* The checks and the geometry of a grid's axis. */
#ifndef HPFS_BASE_GRID_H
#define HPFS_BASE_GRID_H

#include "solve/base/call.h"

/* The cells of an axis that has `extent` elements. A stretched one has one more node. */
hpf_index hpfs_axis_cells(const hpf_grid_axis *axis, hpf_index extent);

/* Local. The extent is at least 1. */
hpf_status hpfs_axis_check(const hpf_grid_axis *axis, int dim, hpf_index extent);

/* Row `i` of the second derivative, which is `below * u[i-1] + centre * u[i] + above * u[i+1]` with
 * the conditions folded in, and the length of axis that the element stands for. */
typedef struct {
    double below, centre, above, width;
    double down, up; /* the distances to the points, or the ends, on either side */
} hpfs_axis_row;
hpfs_axis_row hpfs_axis_row_at(const hpf_grid_axis *axis, hpf_index extent, hpf_index i);

#endif
