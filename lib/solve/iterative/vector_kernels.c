#include "solve/iterative/vector_kernels.h"

/* What a body needs. `VECTOR(T, n)` is the iteration's element of vector n. */
#define TAKE_ARGUMENT(T)                                                                           \
    const hpfs_vector_argument with = *(const hpfs_vector_argument *)box->argument;                \
    const T a = (T)with.number[0], b = (T)with.number[1], c = (T)with.number[2];                   \
    (void)a, (void)b, (void)c
#define VECTOR(T, n) (((T *)with.vector[n])[i - with.first])
#define PRODUCT(T, n) ((double)VECTOR(T, 2 * (n)) * VECTOR(T, 2 * (n) + 1))

HPF_FUNCTION double scrambled(uint64_t seed)
{
    seed = (seed ^ seed >> 31) * 0x9e3779b97f4a7c15U;
    seed = (seed ^ seed >> 29) * 0xd6e8feb86659fd93U;
    return (double)(int32_t)(seed >> 32) / INT32_MAX;
}

/* A factor of zero leaves out its vector, which may hold anything. */
HPF_FUNCTION double times(double factor, double value)
{
    return factor == 0 ? 0 : factor * value;
}

#define DEFINE_KERNELS(T)                                                                          \
    HPFS_KERNEL(combine_##T)                                                                       \
    {                                                                                              \
        TAKE_ARGUMENT(double);                                                                     \
        HPF_FOR(box, (i),                                                                          \
                VECTOR(T, 0) = (T)(times(a, VECTOR(T, 1)) + times(b, VECTOR(T, 2)) + c));          \
    }                                                                                              \
                                                                                                   \
    HPFS_KERNEL(scramble_##T)                                                                      \
    {                                                                                              \
        TAKE_ARGUMENT(double);                                                                     \
        HPF_FOR(box, (i), VECTOR(T, 0) = (T)scrambled((uint64_t)(i - with.first) + (uint64_t)a));  \
    }                                                                                              \
                                                                                                   \
    HPFS_KERNEL(survey_##T)                                                                        \
    {                                                                                              \
        TAKE_ARGUMENT(double);                                                                     \
        HPF_FOR_REDUCE(box, (i),                                                                   \
                       ((MAX, double, largest), (SUM, double, total), (SUM, double, squares)), {   \
                           const double value = VECTOR(T, 0), size = value < 0 ? -value : value;   \
                           largest = size > largest ? size : largest;                              \
                           total += value;                                                         \
                           squares += (a * value) * (a * value);                                   \
                       });                                                                         \
    }                                                                                              \
                                                                                                   \
    HPFS_KERNEL(products_##T)                                                                      \
    {                                                                                              \
        TAKE_ARGUMENT(T);                                                                          \
        HPF_FOR_REDUCE(box, (i),                                                                   \
                       ((SUM, double, first), (SUM, double, second), (SUM, double, third),         \
                        (SUM, double, fourth), (SUM, double, fifth)),                              \
                       {                                                                           \
                           first += PRODUCT(T, 0);                                                 \
                           second += PRODUCT(T, 1);                                                \
                           third += PRODUCT(T, 2);                                                 \
                           fourth += PRODUCT(T, 3);                                                \
                           fifth += PRODUCT(T, 4);                                                 \
                       });                                                                         \
    }                                                                                              \
                                                                                                   \
    HPFS_KERNEL(conjugate_step_##T)                                                                \
    {                                                                                              \
        TAKE_ARGUMENT(T);                                                                          \
        HPF_FOR(box, (i), {                                                                        \
            const T p = VECTOR(T, 4) + b * VECTOR(T, 2), q = VECTOR(T, 5) + b * VECTOR(T, 3);      \
            const T r = VECTOR(T, 1) - a * q;                                                      \
            VECTOR(T, 0) += a * p;                                                                 \
            VECTOR(T, 1) = r;                                                                      \
            VECTOR(T, 2) = p;                                                                      \
            VECTOR(T, 3) = q;                                                                      \
        });                                                                                        \
    }                                                                                              \
                                                                                                   \
    HPFS_KERNEL(half_step_##T)                                                                     \
    {                                                                                              \
        TAKE_ARGUMENT(T);                                                                          \
        HPF_FOR(box, (i), {                                                                        \
            const T r = VECTOR(T, 1) - a * VECTOR(T, 3);                                           \
            VECTOR(T, 0) += a * VECTOR(T, 2);                                                      \
            VECTOR(T, 1) = r;                                                                      \
        });                                                                                        \
    }                                                                                              \
                                                                                                   \
    HPFS_KERNEL(stabilised_step_##T)                                                               \
    {                                                                                              \
        TAKE_ARGUMENT(T);                                                                          \
        HPF_FOR(box, (i), {                                                                        \
            const T r = VECTOR(T, 1) - a * VECTOR(T, 3);                                           \
            const T p = r + b * (VECTOR(T, 4) - a * VECTOR(T, 5));                                 \
            VECTOR(T, 0) += a * VECTOR(T, 2);                                                      \
            VECTOR(T, 1) = r;                                                                      \
            VECTOR(T, 4) = p;                                                                      \
        });                                                                                        \
    }
DEFINE_KERNELS(float)
DEFINE_KERNELS(double)

#define KERNELS_OF(T)                                                                              \
    {                                                                                              \
        combine_##T, scramble_##T, survey_##T, products_##T, conjugate_step_##T, half_step_##T,    \
            stabilised_step_##T                                                                    \
    }
HPFS_TABLE(hpfs_vector_tables, hpfs_vector_table) = {KERNELS_OF(float), KERNELS_OF(double)};
