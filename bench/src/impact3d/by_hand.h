/* impact3d in hand-written MPI and OpenMP, on a grid of ranks. It has the example's sweeps and
 * initial state, and calls nothing of libhpfrt. */
#ifndef BENCH_IMPACT3D_BY_HAND_H
#define BENCH_IMPACT3D_BY_HAND_H

#include "impact3d/problems.h"

/* How the two layers of each field reach a neighbour. One per field goes in place along z. */
enum messages { ONE_PER_FIELD, ONE_PACKED };

struct brick;

/* All are collective over MPI_COMM_WORLD. Every rank must get at least REACH cells each way. */
struct brick *brick_create(const struct setup *setup, const int grid[AXES], enum messages messages);
void brick_step(struct brick *brick);
uint64_t brick_checksum(const struct brick *brick);
void brick_destroy(struct brick *brick);

#endif
