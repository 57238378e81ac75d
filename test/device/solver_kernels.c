/* Compiled once for the host and once for the GPU. Any other order of dependent iterations, or a
 * wrong cell, changes the results. */
#include "hpfrt/kernel.h"

#ifdef __cplusplus
extern "C" {
#endif
#include "device/solver_kernels.h"
#ifdef __cplusplus
}
#endif

enum { PRIME = 1000003 };

HPF_FUNCTION int64_t mixed(const stencil *s, hpf_field_int64_t u, hpf_index i, hpf_index j,
                           hpf_index k)
{
    int64_t sum = 3 * HPF_AT(u, i, j, k) + i + 5 * j + 11 * k;

    for (int n = 0; n < s->count; n++)
        sum += (n + 2) * HPF_AT(u, i + s->offset[n][0], j + s->offset[n][1], k + s->offset[n][2]);
    return sum % PRIME;
}

HPF_KERNEL(sweep)
{
    const stencil s = *(const stencil *)box->argument;
    HPF_FIELDS(box, int64_t, u);
    HPF_FOR_ORDERED(box, (i, j, k), HPF_AT(u, i, j, k) = mixed(&s, u, i, j, k));
}

HPF_KERNEL(sweep_and_sum)
{
    const stencil s = *(const stencil *)box->argument;
    HPF_FIELDS(box, int64_t, u);
    HPF_FOR_REDUCE(box, (i, j, k), ((SUM, int64_t, total)),
                   total += HPF_AT(u, i, j, k) = mixed(&s, u, i, j, k));
}

HPF_KERNEL(eliminate)
{
    HPF_FIELDS(box, int64_t, x, factor);
    HPF_FOR(box, (i, j), {
        HPF_AT(factor, i, j) = (7 * HPF_AT(factor, i, j - 1) + HPF_AT(x, i, j)) % PRIME;
        HPF_AT(x, i, j) = (HPF_AT(x, i, j - 1) * HPF_AT(factor, i, j) + i) % PRIME;
    });
}

HPF_KERNEL(substitute)
{
    HPF_FIELDS(box, int64_t, x, factor);
    HPF_FOR(box, (i, j),
            HPF_AT(x, i, j) =
                (HPF_AT(x, i, j) + HPF_AT(factor, i, j) * HPF_AT(x, i, j + 1)) % PRIME);
}

HPF_KERNEL(spread)
{
    const stencil s = *(const stencil *)box->argument;
    HPF_FIELDS(box, int64_t, next, u);
    ((stencil *)box->argument)->calls += HPF_NEST_ON_DEVICE;
    HPF_FOR(box, (i, j, k), HPF_AT(next, i, j, k) = mixed(&s, u, i, j, k));
}

HPF_KERNEL(spread_and_sum)
{
    const stencil s = *(const stencil *)box->argument;
    HPF_FIELDS(box, int64_t, next, u);
    HPF_FOR_REDUCE(box, (i, j, k), ((SUM, int64_t, total)),
                   total += HPF_AT(next, i, j, k) = mixed(&s, u, i, j, k));
}

HPF_KERNEL(stream)
{
    HPF_FIELDS(box, int64_t, next, f);
    HPF_FOR(box, (i, j), {
        HPF_AT(next, i, j, 1) = HPF_AT(f, i - 1, j, 1) + HPF_AT(f, i, j + 1, 2);
        HPF_AT(next, i, j, 2) = 3 * HPF_AT(f, i + 1, j - 1, 2);
    });
}

HPF_KERNEL(coarsen)
{
    HPF_FIELDS(box, int64_t, coarse, fine);
    HPF_FOR(box, (i, j),
            HPF_AT(coarse, i, j) =
                HPF_AT(fine, 2 * i - 1, 2 * j + 1) + 3 * HPF_AT(fine, 2 * i, 2 * j));
}

HPF_KERNEL(sum_terms)
{
    HPF_FIELDS(box, double, u);
    HPF_FOR_REDUCE(box, (i), ((SUM, double, sum), (SUM, float, rough)), {
        sum += HPF_AT(u, i);
        rough += (float)HPF_AT(u, i);
    });
}

HPF_KERNEL(find_extremes)
{
    HPF_FIELDS(box, int64_t, u);
    HPF_FOR_REDUCE(box, (i, j), ((MAX, double, top), (MIN, int32_t, low), (SUM, double, sum)), {
        const int32_t few = (int32_t)(HPF_AT(u, i, j) % 7);
        top = few > top ? few : top;
        low = few < low && i > 3 ? few : low;
        sum += few;
    });
}

/* The program's own error must neither stop the nest nor be taken from the program. */
HPF_KERNEL(after_failure)
{
    HPF_FIELDS(box, int64_t, u);
#if HPF_NEST_ON_DEVICE
    void *too_much;
    (void)cudaMalloc(&too_much, (size_t)1 << 50);
#endif
    HPF_FOR(box, (i), HPF_AT(u, i) = i);
    HPF_FOR_REDUCE(box, (i), ((SUM, int64_t, total)), total += HPF_AT(u, i));
#if HPF_NEST_ON_DEVICE
    if (cudaGetLastError() != cudaErrorMemoryAllocation)
        hpf_box_abort(box, "the program's error is gone");
#endif
}
