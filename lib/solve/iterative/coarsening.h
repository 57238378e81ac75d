/* Which points of an axis are merged for the next level.
 *
 * Point relaxation smooths only along strong couplings, so two neighbours merge only if they are
 * about as close as any in the grid. That one rule serves odd extents, unequal spacings and
 * stretched axes. It does not depend on the ranks. */
#ifndef HPFS_ITERATIVE_COARSENING_H
#define HPFS_ITERATIVE_COARSENING_H

#include "solve/base/call.h"

/* The points of one level along one axis. Both lists count from -1. */
typedef struct {
    hpf_index count;
    bool periodic;
    double *width; /* of the stretch of axis that a point stands for; 0 or wrapped beyond an end */
    double *gap;   /* to the next point or to the end; infinite where nothing flows */
} hpfs_points;

/* These are local, and do nothing once `*status` is a failure. */
hpfs_points hpfs_points_of_axis(const hpf_grid_axis *axis, hpf_index count, hpf_status *status);
hpfs_points hpfs_points_copy(const hpfs_points *points, hpf_status *status);
void hpfs_points_free(hpfs_points *points);

/* How far apart two points may be and merge, where each gap is times its axis's `weakness`. The
 * limit before was `previous`, or 0. Some pair is within the result, unless there is one point. */
double hpfs_merging_limit(const hpfs_points points[HPF_GRID_DIMS],
                          const double weakness[HPF_GRID_DIMS], double previous);

/* Merge the pairs whose gap is within the limit, in place. The three lists count from -1. `ratio`
 * is a face's gap before over that after. */
void hpfs_points_merge(hpfs_points *points, double limit, hpf_index last_child[],
                       hpf_index parent[], double ratio[]);

#endif
