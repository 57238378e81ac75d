/* The vector loops of reductions, and those that prepare their terms. */
#include "kernel/fold.h"

#include "base/arith.h"
#include "kernel/clones.h"
#include "kernel/operators.h"

#include <complex.h>
#include <string.h>

typedef void fold_fn(void *total, const void *first, const void *second, hpf_index count);
typedef void multiply_fn(void *to, const void *first, const void *second, hpf_index count);
typedef hpf_index find_fn(const void *from, const uint8_t mask[], const void *value,
                          hpf_index count, bool last);

#define EACH_LANE _Pragma("omp simd") for (hpf_index k = 0; k < lanes; k++)

/* Four vectors of partial results hide the operation's latency. TERM(tag, i) reads x and y. */
#define DEFINE_FOLD(name, COMBINE, tag, T, TERM)                                                   \
    HPFI_CLONED static void name(void *total, const void *first, const void *second,               \
                                 hpf_index count)                                                  \
    {                                                                                              \
        enum { lanes = HPFI_VECTOR / sizeof(T) };                                                  \
        const hpfi_any_##tag *x = first, *y = second;                                              \
        T result = READ(tag, total), a[lanes], b[lanes], c[lanes], d[lanes];                       \
        hpf_index i = 0;                                                                           \
        (void)y;                                                                                   \
        if (count >= 4 * lanes) {                                                                  \
            EACH_LANE                                                                              \
            {                                                                                      \
                a[k] = TERM(tag, k), b[k] = TERM(tag, k + lanes);                                  \
                c[k] = TERM(tag, k + 2 * lanes), d[k] = TERM(tag, k + 3 * lanes);                  \
            }                                                                                      \
            for (i = 4 * lanes; i + 4 * lanes <= count; i += 4 * lanes)                            \
                EACH_LANE                                                                          \
                {                                                                                  \
                    a[k] = COMBINE(a[k], TERM(tag, i + k));                                        \
                    b[k] = COMBINE(b[k], TERM(tag, i + k + lanes));                                \
                    c[k] = COMBINE(c[k], TERM(tag, i + k + 2 * lanes));                            \
                    d[k] = COMBINE(d[k], TERM(tag, i + k + 3 * lanes));                            \
                }                                                                                  \
            EACH_LANE a[k] = COMBINE(COMBINE(a[k], b[k]), COMBINE(c[k], d[k]));                    \
            for (; i + lanes <= count; i += lanes)                                                 \
                EACH_LANE a[k] = COMBINE(a[k], TERM(tag, i + k));                                  \
            for (int k = 0; k < lanes; k++)                                                        \
                result = COMBINE(result, a[k]);                                                    \
        }                                                                                          \
        for (; i < count; i++)                                                                     \
            result = COMBINE(result, TERM(tag, i));                                                \
        AT(tag, total) = result;                                                                   \
    }

#define ELEMENT(tag, i) x[i]
#define OPERATION(op, tag, T, EXPRESSION, identity)                                                \
    DEFINE_FOLD(fold_##op##_##tag, op##_##tag, tag, T, ELEMENT)
ALL_OPERATIONS
#undef OPERATION

#define DEFINE_PLAIN_TERM(tag, T)                                                                  \
    static inline T term_##tag(T x, T y)                                                           \
    {                                                                                              \
        return PRODUCT_##tag(x, y);                                                                \
    }
HPFI_ORDERED_TYPES(DEFINE_PLAIN_TERM)

/* Written out, since C's own product looks for infinities and cannot be vectorised. */
#define DEFINE_COMPLEX_TERM(tag, T, real, imaginary, MAKE)                                         \
    static inline T term_##tag(T x, T y)                                                           \
    {                                                                                              \
        return MAKE(real(x) * real(y) + imaginary(x) * imaginary(y),                               \
                    real(x) * imaginary(y) - imaginary(x) * real(y));                              \
    }
DEFINE_COMPLEX_TERM(FLOAT_COMPLEX, float _Complex, crealf, cimagf, __builtin_complex)
DEFINE_COMPLEX_TERM(DOUBLE_COMPLEX, double _Complex, creal, cimag, __builtin_complex)

#define DEFINE_LOGICAL_TERM(tag, T)                                                                \
    static inline T term_##tag(T x, T y)                                                           \
    {                                                                                              \
        return LOGICAL_AND_##tag(x, y);                                                            \
    }
HPFI_LOGICAL_TYPES(DEFINE_LOGICAL_TERM)

#define PRODUCT(tag, i) term_##tag(x[i], y[i])
#define DEFINE_DOT(tag, T) DEFINE_FOLD(dot_##tag, SUM_##tag, tag, T, PRODUCT)
HPFI_NUMERIC_TYPES(DEFINE_DOT)

/* Not cloned: gcc 12 fuses the multiply-adds of a complex product in the vector loop alone, and
 * reproducible sums need each term to have one value. */
#define DEFINE_MULTIPLY(tag, T)                                                                    \
    static void multiply_##tag(void *to, const void *first, const void *second, hpf_index count)   \
    {                                                                                              \
        const hpfi_any_##tag *x = first, *y = second;                                              \
        _Pragma("omp simd") for (hpf_index i = 0; i < count; i++)((hpfi_any_##tag *)to)[i] =       \
            PRODUCT(tag, i);                                                                       \
    }

/* Blocks are sifted by vector comparisons, and only those with the value are searched. */
#define DEFINE_FIND(tag, T)                                                                        \
    HPFI_CLONED static hpf_index find_##tag(const void *from, const uint8_t mask[],                \
                                            const void *value, hpf_index count, bool last)         \
    {                                                                                              \
        enum { block = 16 * HPFI_VECTOR / sizeof(T) };                                             \
        const T sought = READ(tag, value);                                                         \
        const hpfi_any_##tag *x = from;                                                            \
        for (hpf_index done = 0; done < count; done += block) {                                    \
            const hpf_index n = hpfi_min(count - done, block),                                     \
                            at = last ? count - done - n : done;                                   \
            int hits = 0;                                                                          \
            _Pragma("omp simd reduction(| : hits)") for (hpf_index k = 0; k < n; k++) hits |=      \
                x[at + k] == sought;                                                               \
            for (hpf_index k = 0; hits && k < n; k++) {                                            \
                const hpf_index i = at + (last ? n - 1 - k : k);                                   \
                if (x[i] == sought && (!mask || mask[i]))                                          \
                    return i;                                                                      \
            }                                                                                      \
        }                                                                                          \
        return -1;                                                                                 \
    }

#define PLAIN_TYPES(X) HPFI_NUMERIC_TYPES(X) HPFI_LOGICAL_TYPES(X)
PLAIN_TYPES(DEFINE_MULTIPLY)
PLAIN_TYPES(DEFINE_FIND)

#define OPERATION(op, tag, T, EXPRESSION, identity) [HPF_##op][HPF_##tag] = fold_##op##_##tag,
#define DOT_ENTRY(tag, T) [HPF_##tag] = dot_##tag,
#define MULTIPLY_ENTRY(tag, T) [HPF_##tag] = multiply_##tag,
#define FIND_ENTRY(tag, T) [HPF_##tag] = find_##tag,
static fold_fn *const folds[HPFI_OP_COUNT][HPFI_TYPE_COUNT] = {ALL_OPERATIONS};
static fold_fn *const dots[HPFI_TYPE_COUNT] = {HPFI_NUMERIC_TYPES(DOT_ENTRY)};
static multiply_fn *const multiplies[HPFI_TYPE_COUNT] = {PLAIN_TYPES(MULTIPLY_ENTRY)};
static find_fn *const finds[HPFI_TYPE_COUNT] = {PLAIN_TYPES(FIND_ENTRY)};

void hpfi_fold_adjacent(hpf_op op, hpf_type type, void *total, const void *from, hpf_index count)
{
    folds[op][type](total, from, NULL, count);
}

void hpfi_fold_products(hpf_type type, void *total, const void *x, const void *y, hpf_index count)
{
    dots[type](total, x, y, count);
}

void hpfi_multiply(hpf_type type, void *to, const void *x, const void *y, hpf_index count)
{
    multiplies[type](to, x, y, count);
}

hpf_index hpfi_find(hpf_type type, const void *from, const void *mask, const void *value,
                    hpf_index count, bool last)
{
    return finds[type](from, mask, value, count, last);
}

HPFI_CLONED static hpf_index count_true(const uint8_t booleans[], hpf_index count)
{
    hpf_index total = 0;

    for (hpf_index at = 0; at < count; at += INT16_MAX + 1) {
        const hpf_index end = hpfi_min(count, at + INT16_MAX + 1);
        uint16_t some = 0;
#pragma omp simd reduction(+ : some)
        for (hpf_index i = at; i < end; i++)
            some = (uint16_t)(some + (booleans[i] != 0));
        total += some;
    }
    return total;
}

hpf_index hpfi_count_true(const void *booleans, hpf_index count)
{
    return count_true(booleans, count);
}

HPFI_CLONED static void count_each(hpfi_any_INT64 *counts, const uint8_t booleans[],
                                   hpf_index count)
{
#pragma omp simd
    for (hpf_index i = 0; i < count; i++)
        counts[i] = booleans[i] != 0;
}

void hpfi_count_each(void *counts, const void *booleans, hpf_index count)
{
    count_each(counts, booleans, count);
}

/* Elements that are only moved stand in for all of their size. */
#define SIZES(X) HPFI_INTEGER_TYPES(X) X(DOUBLE_COMPLEX, double _Complex)

const void *hpfi_adjacent(size_t size, void *buffer, const void *from, ptrdiff_t step,
                          hpf_index count)
{
    if (step == (ptrdiff_t)size || count < 2)
        return from;
#define GATHER(tag, T)                                                                             \
    for (hpf_index i = 0; size == sizeof(T) && i < count; i++)                                     \
        ((hpfi_any_##tag *)buffer)[i] = READ(tag, (const char *)from + i * step);
    SIZES(GATHER)
    return buffer;
}

#define DEFINE_SELECT(tag, T)                                                                      \
    HPFI_CLONED static void select_##tag(hpfi_any_##tag *to, const hpfi_any_##tag *from,           \
                                         const uint8_t mask[], T filler, hpf_index count)          \
    {                                                                                              \
        _Pragma("omp simd") for (hpf_index i = 0; i < count; i++)                                  \
        {                                                                                          \
            const T element = from[i];                                                             \
            to[i] = mask[i] ? element : filler;                                                    \
        }                                                                                          \
    }
SIZES(DEFINE_SELECT)

void hpfi_select(size_t size, void *to, const void *from, const void *mask, const void *filler,
                 hpf_index count)
{
#define SELECT(tag, T)                                                                             \
    if (size == sizeof(T))                                                                         \
        select_##tag(to, from, mask, READ(tag, filler), count);
    SIZES(SELECT)
}

/* Each copy doubles what is there. */
void hpfi_repeat(void *to, const void *value, size_t size, hpf_index count)
{
    const size_t bytes = (size_t)count * size;

    if (count > 0)
        memcpy(to, value, size);
    for (size_t done = size; done < bytes; done *= 2)
        memcpy((char *)to + done, to, done < bytes - done ? done : bytes - done);
}
