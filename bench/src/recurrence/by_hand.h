/* The recurrence as a pipeline in plain C and MPI. */
#ifndef BENCH_RECURRENCE_BY_HAND_H
#define BENCH_RECURRENCE_BY_HAND_H

#include <mpi.h>
#include <stdint.h>

/* The value of a(i, j) in row 0 and column 0. */
static inline double recurrence_edge(int64_t i, int64_t j)
{
    return 1 / (3.0 + (double)i) + 0.1 * (double)j;
}

/* A rank's part of the indices 1 to `size` in both dimensions, after a row and a column of its
 * neighbour's or of the edge. */
typedef struct {
    int rank, ranks, cut; /* `cut` is the distributed dimension */
    int64_t first[2], count[2], stride;
    double *a, *sent, *received;
    MPI_Request *requests;
} hand_grid;

typedef struct {
    hand_grid *grid;
    int block; /* along the other dimension */
} hand_run;

void hand_open(hand_grid *grid, int size, int cut);
void hand_close(hand_grid *grid);
/* Takes a hand_run. */
void hand_sweep(void *state);

#endif
