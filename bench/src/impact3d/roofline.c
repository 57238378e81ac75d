/* Loops that keep the multiply-add units, or the divider, as busy as can be. */
#include "src/impact3d/roofline.h"

#include "impact3d/scheme.h"

#include <omp.h>

/* Twelve vector registers of them hide the latency of two units. */
#ifdef __AVX512F__
enum { CHAINS = 96 };
#else
enum { CHAINS = 48 };
#endif
enum { BLOCK = 512 };

/* Keeps the compiler from dropping or merging the work on these values. */
static void use(const double *values)
{
    __asm__ volatile("" : : "r"(values) : "memory");
}

void roofline_multiply_add(void *cell_steps)
{
#pragma omp parallel
    {
        const double flops = *(const double *)cell_steps * CELL_FLOPS / omp_get_num_threads();
        const int64_t rounds = (int64_t)(flops / (2 * CHAINS));
        double x[CHAINS], result[CHAINS];

        for (int i = 0; i < CHAINS; i++)
            x[i] = i;
        for (int64_t round = 0; round < rounds; round++)
#pragma GCC unroll 96
            for (int i = 0; i < CHAINS; i++)
                x[i] = mad(x[i], 0.999, 1.5);
        for (int i = 0; i < CHAINS; i++)
            result[i] = x[i];
        use(result);
    }
}

void roofline_divide(void *cell_steps)
{
#pragma omp parallel
    {
        const int64_t blocks =
            (int64_t)(*(const double *)cell_steps / omp_get_num_threads() / BLOCK);
        double x[BLOCK], y[BLOCK];

        for (int i = 0; i < BLOCK; i++)
            x[i] = 1.1 + 0.01 * i;
        use(x);
        for (int64_t n = 0; n < blocks * CELL_QUOTIENTS; n++) {
            for (int i = 0; i < BLOCK; i++)
                y[i] = 0.7 / x[i];
            use(y);
        }
        for (int64_t n = 0; n < blocks * CELL_ROOTS; n++) {
            for (int i = 0; i < BLOCK; i++)
                y[i] = sqrt(x[i]);
            use(y);
        }
    }
}
