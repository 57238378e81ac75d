/* The kernels of solver_loops.c, each for the host and for the GPU. */
#ifndef TEST_DEVICE_SOLVER_KERNELS_H
#define TEST_DEVICE_SOLVER_KERNELS_H

#include "hpfrt/box.h"

enum { MOST_OFFSETS = 6 };

typedef struct {
    int count, offset[MOST_OFFSETS][3];
    int calls; /* of `spread` */
} stencil;

#define BOTH(name) void name(const hpf_box *box), name##_device(const hpf_box *box)
#define KERNEL_IN(memory, name) ((memory) == HPF_DEVICE ? name##_device : name)

BOTH(sweep);
BOTH(sweep_and_sum);
BOTH(eliminate);
BOTH(substitute);
BOTH(spread);
BOTH(spread_and_sum);
BOTH(stream);
BOTH(coarsen);
BOTH(sum_terms);
BOTH(find_extremes);
BOTH(after_failure);

#endif
