/* One Jacobi sweep, as a loop's kernel. */
#ifndef BENCH_JACOBI_SWEEP_H
#define BENCH_JACOBI_SWEEP_H

#include "problem.h"

#include <hpfrt/kernel.h>

static inline void jacobi_sweep(const hpf_box *box)
{
    HPF_FIELDS(box, double, next, u);
    HPF_FOR(box, (i, j, k), {
        HPF_AT(next, i, j, k) =
            JACOBI_MEAN(HPF_AT(u, i - 1, j, k), HPF_AT(u, i + 1, j, k), HPF_AT(u, i, j - 1, k),
                        HPF_AT(u, i, j + 1, k), HPF_AT(u, i, j, k - 1), HPF_AT(u, i, j, k + 1));
    });
}

#endif
