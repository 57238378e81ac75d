/** @file
 * When an iterative solver stops, and what it reports. */
#ifndef HPFRT_SOLVE_ITERATION_H
#define HPFRT_SOLVE_ITERATION_H

#include "hpfrt/types.h"

/** How a solve starts and ends. Norms are Euclidean, and the residual that ends it is computed from
 * the solution, never by a recurrence. */
typedef struct {
    /** The residual's norm over that of the right-hand side. 0: 1e-10 in double precision and 1e-5
     * in single; or where rounding forbids that, the least that it allows, up to 1e-5 and 1e-2. */
    double tolerance;
    /** A residual with this norm is small enough too. */
    double absolute_tolerance;
    /** 0: 1000 for multigrid, and 10000 for the others. */
    int most_iterations;
    /** Start from zeros. Otherwise the target holds a first guess, unless it is also the source. */
    bool from_zero;
    int64_t reserved[6];
} hpf_iteration_options;

/** What a solve did. It is also filled in if that did not converge. */
typedef struct {
    int iterations;
    /** The residual's norm over that of the right-hand side. */
    double residual;
    /** Constants solve the homogeneous problem. So `mean` was taken from the right-hand side, and
     * the solution has a mean of zero. */
    bool singular;
    double mean;
    int64_t reserved[4];
} hpf_iteration_result;

#endif
