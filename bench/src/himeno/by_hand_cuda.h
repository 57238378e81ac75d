/* Himeno in hand-written CUDA, for one GPU. It uses no part of the library. */
#ifndef BENCH_HIMENO_PARTS_BY_HAND_CUDA_H
#define BENCH_HIMENO_PARTS_BY_HAND_CUDA_H

#include "himeno/problem.h"

/* Dense arrays on the GPU, and one double there. */
struct cuda_grid {
    int extent[3];
    float *array[ARRAYS];
    double *gosa;
};

/* One iteration. Returns gosa. */
#ifdef __cplusplus
extern "C"
#endif
    double
    cuda_iterate(const struct cuda_grid *grid);

#endif
