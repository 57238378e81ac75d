/* The loops of the Krylov methods, on vectors of consecutive elements.
 * Those come as addresses. */
#ifndef HPFS_ITERATIVE_VECTOR_KERNELS_H
#define HPFS_ITERATIVE_VECTOR_KERNELS_H

#include "solve/iterative/kernel.h"

enum { HPFS_MOST_PRODUCTS = 5 };

typedef struct {
    void *vector[2 * HPFS_MOST_PRODUCTS];
    hpf_index first; /* the loop's index for element 0 */
    double number[3];
} hpfs_vector_argument;

/* Each with its vectors, its numbers, and what it does. */
typedef struct {
    hpf_kernel combine;  /* y, u, v; a, b, c: y = a u + b v + c */
    hpf_kernel scramble; /* y; a seed: y = values from -1 to 1 */
    hpf_kernel survey;   /* u; a: the largest magnitude, the sum, the sum of (a u)^2 */
    hpf_kernel products; /* five pairs: their dot products */
    /* x, r, p, q, z, w; a, b: p = z + b p, q = w + b q, x += a p, r -= a q */
    hpf_kernel conjugate_step;
    hpf_kernel half_step; /* x, r, z, w; a: x += a z, r -= a w */
    /* x, r, z, w, p, v; a, b: the same, and then p = r + b (p - a v) */
    hpf_kernel stabilised_step;
} hpfs_vector_kernels;

/* In single precision, and in double. */
typedef hpfs_vector_kernels hpfs_vector_tables[2];
#ifndef __CUDACC__
extern const hpfs_vector_tables hpfs_vector_table, hpfs_vector_table_device;
#endif

#endif
