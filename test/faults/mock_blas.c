/* What matters here of an OpenBLAS that is built on OpenMP: its count of threads starts at the
 * machine's, and setting it sets OpenMP's too. Its products only tell on how many they ran. */
#include <omp.h>
#include <stdio.h>

static int threads = 64;

int openblas_get_num_threads(void)
{
    return threads;
}

void openblas_set_num_threads(int count)
{
    threads = count;
    omp_set_num_threads(count);
}

#define PRODUCT(name)                                                                              \
    void cblas_##name(void)                                                                        \
    {                                                                                              \
        printf("blas_threads = %d\n", threads);                                                    \
    }
#ifndef INCOMPLETE
PRODUCT(sgemv)
PRODUCT(dgemv)
PRODUCT(cgemv) PRODUCT(zgemv) PRODUCT(sgemm) PRODUCT(dgemm) PRODUCT(cgemm) PRODUCT(zgemm)
#endif
