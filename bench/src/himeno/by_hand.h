/* The Himeno iteration in hand-written MPI and OpenMP, on slabs along i. It has the example's data
 * and calls nothing of libhpfrt. */
#ifndef BENCH_HIMENO_BY_HAND_H
#define BENCH_HIMENO_BY_HAND_H

#include "himeno/problem.h"

struct slab;

/* All are collective over MPI_COMM_WORLD. Every rank must get an interior plane. */
struct slab *slab_create(const struct problem *problem);
/* Returns gosa. */
double slab_iterate(struct slab *slab);
uint64_t slab_checksum(const struct slab *slab);
void slab_destroy(struct slab *slab);

#endif
