/* What all programs solve: Jacobi sweeps for Laplace's equation on size x size x (size * ranks)
 * points counted from 1, with zeros around them. */
#ifndef BENCH_JACOBI_PROBLEM_H
#define BENCH_JACOBI_PROBLEM_H

#include <math.h>
#include <stdint.h>

/* For doubles, and for vectors of them. */
#define JACOBI_MEAN(west, east, south, north, below, above)                                        \
    ((((west) + (east)) + ((south) + (north)) + ((below) + (above))) * (1.0 / 6))

/* The start is the product of one such wave per dimension, which each sweep merely scales. */
static inline double jacobi_wave(int64_t index, int64_t extent)
{
    return sin(3 * M_PI * (double)index / (double)(extent + 1));
}

static inline double jacobi_decay(int64_t size, int ranks)
{
    return (2 * cos(3 * M_PI / (double)(size + 1)) + cos(3 * M_PI / (double)(size * ranks + 1))) /
           3;
}

#endif
