/* What the iterative solvers share: when to stop, and the recurrence of conjugate gradients. All
 * ranks hold the same numbers here, so they decide and fail alike. */
#ifndef HPFS_ITERATIVE_PROGRESS_H
#define HPFS_ITERATIVE_PROGRESS_H

#include "solve/base/call.h"

typedef struct {
    hpf_iteration_options options; /* with the defaults filled in */
    double loosest;                /* the tolerance once rounding prevents progress */
    /* In the solver's own units. */
    double source_norm, target;
    bool done;
    hpf_iteration_result result;
} hpfs_progress;

/* Check the options, and agree on them and on `status`. Collective. */
hpf_status hpfs_progress_start(hpfs_progress *progress, hpf_context *context, const char *call,
                               hpf_status status, const hpf_iteration_options *options,
                               hpf_type type, int most_iterations);

/* Set the target. A norm of 1 is `unit` to the caller. A source within `noise` counts as zero, and
 * then the solve is done. */
void hpfs_progress_aim(hpfs_progress *progress, double source_norm, double unit, double noise);

/* Judge the norm of a true residual. `stalled` says that rounding keeps it from falling. */
hpf_status hpfs_progress_judge(hpfs_progress *progress, double norm, bool stalled);

/* A power of 2 that brings a magnitude near 1, so that squares neither overflow nor vanish. */
double hpfs_normaliser(double magnitude);

/* The products of z, the preconditioned residual, and of the last direction p. */
typedef struct {
    double zr, pr, zaz, paz;
} hpfs_products;

/* The next direction is `z + old_share * p`, and the solution gains `step` times that. */
typedef struct {
    double old_share, step;
    double curvature; /* p.Ap; 0 before the first step */
} hpfs_direction;

/* Make z conjugate to the last direction. Nothing assumes a fixed preconditioner. False if the
 * curvature is zero or has changed its sign. */
bool hpfs_conjugate(hpfs_direction *direction, hpfs_products products);

#endif
