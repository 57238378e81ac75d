/* What n-body shares with its kernels. */
#ifndef BENCH_HPFBENCH_BODIES_H
#define BENCH_HPFBENCH_BODIES_H

#include <stdbool.h>

#define SOFTENING 0.05

/* The vectors that describe a body; a travelling copy has the same. */
enum { X, Y, MASS, AX, AY, VECTORS };

typedef struct {
    int count;
    bool ring;
    double kick, drift;
} setting;

#endif
