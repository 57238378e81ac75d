/* Jacobi sweeps written by hand with MPI and OpenMP, one sweep at a time. */
#ifndef BENCH_JACOBI_BY_HAND_H
#define BENCH_JACOBI_BY_HAND_H

#include <stdbool.h>
#include <stddef.h>

/* This rank's planes, with a ghost layer all round. Rows are aligned, and pages are huge. */
typedef struct {
    int size, rank, ranks;
    ptrdiff_t row, plane; /* strides */
    double *memory[2];
    double *u[2]; /* at local index (0, 0, 0); the first holds the result */
} hand_grid;

typedef struct {
    hand_grid *grid;
    int sweeps;     /* even */
    bool blocked;   /* go through the planes a band of rows at a time, which stays in cache */
    bool streaming; /* store past the cache, which saves reading the target */
} hand_run;

void hand_open(hand_grid *grid, int size);
void hand_close(hand_grid *grid);
void hand_reset(hand_grid *grid);
/* Takes a hand_run. */
void hand_sweeps(void *state);

#endif
