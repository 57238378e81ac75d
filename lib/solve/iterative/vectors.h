/* The work arrays of a Krylov method. They are dense and on one map, so whatever that is, each
 * rank's elements are one row, and a loop over a map of such rows serves them all. */
#ifndef HPFS_ITERATIVE_VECTORS_H
#define HPFS_ITERATIVE_VECTORS_H

#include "solve/base/call.h"
#include "solve/iterative/vector_kernels.h"

typedef enum {
    HPFS_X,     /* the solution */
    HPFS_GIVEN, /* what the caller's x held, which a failure puts back */
    HPFS_B,
    HPFS_R, /* the residual */
    HPFS_P, /* the direction */
    HPFS_Q, /* the operator's image of the direction, after any preconditioner */
    HPFS_W, /* its latest other image */
    HPFS_Z, /* the preconditioner's image */
    HPFS_SHADOW_RESIDUAL,
    HPFS_VECTORS
} hpfs_vector;

typedef struct {
    hpf_array *array[HPFS_VECTORS];
    hpf_map *map, *rows;      /* the second was made for the first */
    hpf_array *memory_marker; /* tells the loops in which memory they run */
    const hpfs_vector_kernels *kernels;
    hpf_index first;
    double elements, copies, seed;
} hpfs_vectors;

/* All calls are collective. `wanted` has a bit for each vector. Free them even after a failure. */
hpf_status hpfs_vectors_create(hpfs_vectors *vectors, const hpf_array *like, unsigned wanted);
void hpfs_vectors_free(hpfs_vectors *vectors);

/* Make the rows for the map that the arrays are on now, as hpf_redistribute() takes them along. */
hpf_status hpfs_vectors_fit(hpfs_vectors *vectors, const hpf_map *map, const char *call);

/* Run a kernel that has no reductions. It stores to those vectors whose position in the list has a
 * bit in `stored`. */
hpf_status hpfs_vectors_run(const hpfs_vectors *vectors, hpf_kernel kernel, int count,
                            const hpfs_vector list[], unsigned stored, double a, double b);

/* y = a u + b v + c */
hpf_status hpfs_combine(const hpfs_vectors *vectors, hpfs_vector y, double a, hpfs_vector u,
                        double b, hpfs_vector v, double c);

/* The dot products of the pairs, in one reduction. */
hpf_status hpfs_dot(const hpfs_vectors *vectors, int count, const hpfs_vector pairs[],
                    double products[]);

typedef struct {
    double largest, mean, norm;
} hpfs_summary;

/* The norm is that of `scale * u`. */
hpf_status hpfs_survey(const hpfs_vectors *vectors, hpfs_vector u, double scale,
                       hpfs_summary *summary);

#endif
