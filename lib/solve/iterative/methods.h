/* The iterations of CG and BiCGStab. All calls are collective. */
#ifndef HPFS_ITERATIVE_METHODS_H
#define HPFS_ITERATIVE_METHODS_H

#include "solve/iterative/progress.h"
#include "solve/iterative/vectors.h"

/* One solve. */
typedef struct {
    const hpf_krylov_options *options;
    const hpfs_vectors *vectors;
    hpf_array *operand; /* the caller's x */
    double epsilon;     /* of the vectors' type */
    hpfs_progress progress;
} hpfs_system;

/* The vectors that these options need, as bits. Local. */
unsigned hpfs_vectors_needed(const hpf_krylov_options *options);

/* out = A in */
hpf_status hpfs_apply(const hpfs_system *system, hpfs_vector out, hpfs_vector in);

/* Improve X until the progress is done. */
hpf_status hpfs_iterate(hpfs_system *system);

#endif
