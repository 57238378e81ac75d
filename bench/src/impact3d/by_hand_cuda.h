/* impact3d in hand-written CUDA, for one GPU. It has the formulas of the example's scheme.h,
 * and makes no call of the library. */
#ifndef BENCH_IMPACT3D_PARTS_BY_HAND_CUDA_H
#define BENCH_IMPACT3D_PARTS_BY_HAND_CUDA_H

#include "impact3d/state.h"

/* Dense fields on the GPU, between six walls, and one double there. */
struct cuda_cube {
    int size; /* a multiple of 32 */
    double *field[FIELDS];
    double *fastest;
};

/* If the sweep measures, wait for it and return the fastest signal; otherwise return 0. */
#ifdef __cplusplus
extern "C"
#endif
    double
    cuda_sweep(const struct cuda_cube *cube, struct sweep sweep);

#endif
