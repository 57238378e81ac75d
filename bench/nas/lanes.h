/* A vector register of doubles as one value: eight with AVX-512, and otherwise four. gcc handles
 * vectors that are wider than the machine's through memory, which takes several times as long. */
#ifndef BENCH_NAS_LANES_H
#define BENCH_NAS_LANES_H

#include <hpfrt/kernel.h>

#include <math.h>

/* EACH_LANE lists f(lane, x) for every lane. */
#ifdef __AVX512F__
enum { LANES = 8 };
#define EACH_LANE(f, x) f(0, x), f(1, x), f(2, x), f(3, x), f(4, x), f(5, x), f(6, x), f(7, x)
#else
enum { LANES = 4 };
#define EACH_LANE(f, x) f(0, x), f(1, x), f(2, x), f(3, x)
#endif

#ifdef __AVX__
#include <immintrin.h>
#endif

typedef double lanes __attribute__((vector_size(LANES * sizeof(double))));

#define LANE_SAME(l, x) (x)
HPF_FUNCTION lanes lanes_of(double x)
{
    return (lanes){EACH_LANE(LANE_SAME, x)};
}

#define LANE_INDEXED(l, x) x[index[l]]
HPF_FUNCTION lanes lanes_gather(const double *x, const uint16_t index[LANES])
{
    return (lanes){EACH_LANE(LANE_INDEXED, x)};
}

HPF_FUNCTION lanes lanes_sqrt(lanes x)
{
#if defined(__AVX512F__)
    return _mm512_sqrt_pd(x);
#elif defined(__AVX__)
    return _mm256_sqrt_pd(x);
#else
    for (int l = 0; l < LANES; l++)
        x[l] = sqrt(x[l]);
    return x;
#endif
}

/* Ask for the vectors that begin `ahead` bytes after `place`. They need not exist. */
HPF_FUNCTION void lanes_prefetch(const void *place, hpf_index ahead, size_t count)
{
    for (size_t at = 0; at < count * sizeof(lanes); at += 64)
        __builtin_prefetch((const char *)place + ahead + at);
}

/* The lanes that start at lane `n`, a constant, of `a` followed by `b`. */
#define LANE_AFTER(l, n) ((l) + (n))
#define LANES_FROM(a, b, n) __builtin_shufflevector(a, b, EACH_LANE(LANE_AFTER, n))

/* Exchange the squares of `size` lanes and rows that lie on either side of the diagonal. */
#define LANE_LOW(l, size) ((l) & (size) ? (l) - (size) + LANES : (l))
#define LANE_HIGH(l, size) ((l) & (size) ? (l) + LANES : (l) + (size))
#define LANES_EXCHANGE(from, to, size)                                                             \
    _Pragma("GCC unroll 8") for (int r = 0; r < LANES; r++) if (!(r & (size)))                     \
    {                                                                                              \
        const lanes a = (from)[r], b = (from)[r + (size)];                                         \
        (to)[r] = __builtin_shufflevector(a, b, EACH_LANE(LANE_LOW, size));                        \
        (to)[r + (size)] = __builtin_shufflevector(a, b, EACH_LANE(LANE_HIGH, size));              \
    }

/* Exchange lane l of row r with lane r of row l. */
HPF_FUNCTION void lanes_transpose(lanes row[LANES])
{
    lanes partly[LANES];

    LANES_EXCHANGE(row, partly, 1)
    if (LANES > 4) {
        LANES_EXCHANGE(partly, partly, 2)
    }
    LANES_EXCHANGE(partly, row, LANES / 2)
}

#endif
