#include "kernel/binned.h"

#include "kernel/clones.h"

#include <math.h>
#include <string.h>

/* Bin b counts in units of 2^(WIDTH * b + LEAST_UNIT), and takes terms below 2^(WIDTH - 1) units,
 * which therefore leave nothing in higher bins. The slices of a chunk add up within 64 bits. */
enum { WIDTH = 50, LEAST_UNIT = -1074, TOP_BIN = 41, CHUNK = 2048 };
enum { MANTISSA = 52, BIAS = 1023, NOT_FINITE = 2047 };
enum { PLUS_INFINITY = 1, MINUS_INFINITY = 2, NOT_A_NUMBER = PLUS_INFINITY | MINUS_INFINITY };
enum { LANES = HPFI_VECTOR / sizeof(double), AHEAD = 2048 };

typedef double reals __attribute__((vector_size(HPFI_VECTOR)));
typedef uint64_t words __attribute__((vector_size(HPFI_VECTOR)));
typedef double any_doubles __attribute__((vector_size(HPFI_VECTOR), aligned(1), may_alias));
typedef float any_floats __attribute__((vector_size(HPFI_VECTOR / 2), aligned(1), may_alias));

/* What a chunk gave, for its even and its odd terms, which are the parts of complex numbers. */
typedef struct {
    int64_t slices[2][HPFI_BINS];
    int exponent[2]; /* of the largest, biased; NOT_FINITE for an infinity or a NaN */
} harvest;

typedef harvest slicer(const char *x, const char *y, hpf_index count, const int64_t lowest[2]);

/* Adding 1.5 * 2^52 units to a term rounds it to whole units, which the low bits then count. */
static uint64_t rounder_bits(int64_t bin)
{
    return (uint64_t)(WIDTH * bin + 1) << MANTISSA | UINT64_C(1) << (MANTISSA - 1);
}

/* The lowest bin of a sum whose largest term has this biased exponent. */
static int64_t lowest_for(int exponent)
{
    const int bits = exponent - BIAS + 1 - LEAST_UNIT;
    return hpfi_max(bits / WIDTH - (HPFI_BINS - 1), 0);
}

#define INLINE static inline __attribute__((always_inline))

typedef struct {
    reals rounder[HPFI_BINS];
    words total[HPFI_BINS];
    uint64_t largest[LANES];
} lanes;

INLINE void slice_vector(lanes *state, const char *x, const char *y, size_t size)
{
    reals rest;

    if (size == sizeof(double)) {
        rest = *(const any_doubles *)x;
        if (y)
            rest *= *(const any_doubles *)y;
    } else {
        any_floats narrow = *(const any_floats *)x;
        if (y)
            narrow *= *(const any_floats *)y;
        rest = __builtin_convertvector(narrow, reals);
    }
    const int bins = HPFI_BINS - (size == sizeof(float));
    uint64_t magnitude[LANES];
    const words unsigned_bits = (words)rest << 1;
    memcpy(magnitude, &unsigned_bits, sizeof magnitude);
#pragma omp simd
    for (int k = 0; k < LANES; k++)
        state->largest[k] = magnitude[k] > state->largest[k] ? magnitude[k] : state->largest[k];
#pragma GCC unroll 3
    for (int b = 0; b < bins; b++) {
        const reals rounded = rest + state->rounder[b];
        state->total[b] += (words)rounded;
        rest -= rounded - state->rounder[b];
    }
}

/* The slices mean something only if every term turns out to fit the given bins. */
INLINE harvest slice(const char *x, const char *y, hpf_index count, const int64_t lowest[2],
                     size_t size)
{
    const size_t stride = LANES * size, whole = (size_t)count / LANES * stride;
    const size_t left = (size_t)count * size - whole;
    lanes state = {0};
    harvest found = {0};

    for (int b = 0; b < HPFI_BINS; b++) {
        const uint64_t even = rounder_bits(lowest[0] + HPFI_BINS - 1 - b);
        const uint64_t odd = rounder_bits(lowest[1] + HPFI_BINS - 1 - b);
        state.rounder[b] = (reals)(words){even, odd, even, odd, even, odd, even, odd};
    }
    for (size_t at = 0; at < whole; at += stride) {
        __builtin_prefetch(x + at + AHEAD);
        if (y)
            __builtin_prefetch(y + at + AHEAD);
        slice_vector(&state, x + at, y ? y + at : NULL, size);
    }
    if (left > 0) {
        char last_x[HPFI_VECTOR] = {0}, last_y[HPFI_VECTOR] = {0};
        slice_vector(&state, memcpy(last_x, x + whole, left),
                     y ? memcpy(last_y, y + whole, left) : NULL, size);
    }
    for (int b = 0; b < HPFI_BINS - (size == sizeof(float)); b++) {
        const words slices =
            state.total[b] - (words)state.rounder[b] * (uint64_t)((count + LANES - 1) / LANES);
        for (int p = 0; p < 2; p++)
            found.slices[p][b] =
                (int64_t)(slices[p] + slices[p + 2] + slices[p + 4] + slices[p + 6]);
    }
    for (int k = 0; k < LANES; k++)
        found.exponent[k % 2] =
            (int)hpfi_max(found.exponent[k % 2], (hpf_index)(state.largest[k] >> (MANTISSA + 1)));
    return found;
}

#define DEFINE_SLICER(tag, T)                                                                      \
    HPFI_CLONED static harvest slice_##tag(const char *x, const char *y, hpf_index count,          \
                                           const int64_t lowest[2])                                \
    {                                                                                              \
        return y ? slice(x, y, count, lowest, sizeof(T))                                           \
                 : slice(x, NULL, count, lowest, sizeof(T));                                       \
    }
HPFI_REAL_TYPES(DEFINE_SLICER)

static void raise_to(hpfi_binned *sum, int64_t lowest)
{
    const int64_t rise = lowest - sum->lowest;

    if (rise <= 0)
        return;
    for (int b = HPFI_BINS - 1; b >= 0; b--)
        sum->bin[b] = b >= rise ? sum->bin[b - rise] : 0;
    sum->lowest = lowest;
}

static double term_at(const char *x, const char *y, hpf_index i, size_t size)
{
    if (size == sizeof(float))
        return ((const float *)x)[i] * (y ? ((const float *)y)[i] : 1);
    return ((const double *)x)[i] * (y ? ((const double *)y)[i] : 1);
}

/* One term, of any value. The top bin's rounder would overflow, so that bin is worked one lower. */
static void add_term(hpfi_binned *sum, double term)
{
    uint64_t bits;

    if (!isfinite(term)) {
        sum->specials |= isnan(term) ? NOT_A_NUMBER : term > 0 ? PLUS_INFINITY : MINUS_INFINITY;
        return;
    }
    memcpy(&bits, &term, sizeof bits);
    raise_to(sum, lowest_for((int)(bits << 1 >> (MANTISSA + 1))));
    const bool scaled = sum->lowest + HPFI_BINS > TOP_BIN;
    double rest = scaled ? ldexp(term, -WIDTH) : term;
    for (int b = 0; b < HPFI_BINS; b++) {
        const uint64_t base = rounder_bits(sum->lowest - scaled + HPFI_BINS - 1 - b);
        double rounder;
        memcpy(&rounder, &base, sizeof rounder);
        const double rounded = rest + rounder;
        memcpy(&bits, &rounded, sizeof bits);
        sum->bin[b] += (int64_t)(bits - base);
        rest -= rounded - rounder;
    }
}

/* False if the chunk needs the care of add_term(). */
static bool add_chunk(hpfi_binned *const sum[2], slicer *run, const char *x, const char *y,
                      hpf_index count)
{
    while (hpfi_max(sum[0]->lowest, sum[1]->lowest) + HPFI_BINS <= TOP_BIN) {
        const int64_t lowest[2] = {sum[0]->lowest, sum[1]->lowest};
        const harvest found = run(x, y, count, lowest);
        if (found.exponent[0] == NOT_FINITE || found.exponent[1] == NOT_FINITE)
            return false;
        for (int p = 0; p < 2; p++)
            raise_to(sum[p], lowest_for(found.exponent[p]));
        if (sum[0]->lowest != lowest[0] || sum[1]->lowest != lowest[1])
            continue;
        for (int p = 0; p < 2; p++)
            for (int b = 0; b < HPFI_BINS; b++)
                sum[p]->bin[b] += found.slices[p][b];
        return true;
    }
    return false;
}

static void add(hpf_type type, hpfi_binned sum[], const char *x, const char *y, hpf_index count)
{
    const bool single = type == HPF_FLOAT || type == HPF_FLOAT_COMPLEX;
    const size_t size = single ? sizeof(float) : sizeof(double);
    const int parts = hpfi_binned_parts(type);
    hpfi_binned *const of_term[2] = {sum, sum + parts - 1};

    for (hpf_index done = 0, terms = count * parts, chunk; done < terms; done += chunk) {
        const size_t at = (size_t)done * size;
        /* The first term of a new sum is the best guess at its bins. */
        const bool guessing = done == 0 && sum->lowest == 0;
        chunk = guessing ? parts : hpfi_min(terms - done, CHUNK);
        if (chunk < LANES || !add_chunk(of_term, single ? slice_FLOAT : slice_DOUBLE, x + at,
                                        y ? y + at : NULL, chunk))
            for (hpf_index i = 0; i < chunk; i++)
                add_term(of_term[i % 2], term_at(x, y, done + i, size));
    }
}

void hpfi_binned_add(hpf_type type, hpfi_binned sum[], const void *terms, hpf_index count)
{
    add(type, sum, terms, NULL, count);
}

void hpfi_binned_add_products(hpf_type type, hpfi_binned *sum, const void *x, const void *y,
                              hpf_index count)
{
    add(type, sum, x, y, count);
}

/* ---- Many sums at once, one in each lane. */

enum { TILE_SUMS = 512, TILE_ROWS = 256, ROWS_AT_ONCE = 4 };

typedef struct {
    uint64_t rounder[TILE_SUMS]; /* of each sum's highest bin */
    uint64_t total[HPFI_BINS][TILE_SUMS];
    int64_t largest[TILE_SUMS]; /* the bits of the largest magnitude */
} tile_sums;

INLINE uint64_t bits_of(double value)
{
    const union {
        double real;
        uint64_t bits;
    } same = {.real = value};
    return same.bits;
}

INLINE double real_of(uint64_t bits)
{
    const union {
        uint64_t bits;
        double real;
    } same = {.bits = bits};
    return same.real;
}

INLINE uint64_t rounder_below(uint64_t rounder, int bins)
{
    return rounder - ((uint64_t)(bins * WIDTH) << MANTISSA);
}

INLINE void slice_rows(tile_sums *restrict tile, const char *terms, hpf_index count, ptrdiff_t step,
                       int rows, size_t size)
{
#pragma omp simd
    for (hpf_index i = 0; i < count; i++) {
        const double top = real_of(tile->rounder[i]);
        const double next = real_of(rounder_below(tile->rounder[i], 1));
        const double bottom = real_of(rounder_below(tile->rounder[i], 2));
        uint64_t high = 0, middle = 0, low = 0;
        int64_t largest = tile->largest[i];
#pragma GCC unroll 4
        for (int r = 0; r < rows; r++) {
            const double term = term_at(terms + r * step, NULL, i, size);
            const double first = term + top, rest = term - (first - top);
            const double second = rest + next, last = rest - (second - next) + bottom;
            const int64_t magnitude = (int64_t)bits_of(term) & INT64_MAX;
            largest = magnitude > largest ? magnitude : largest;
            high += bits_of(first);
            middle += bits_of(second);
            low += size == sizeof(double) ? bits_of(last) : 0;
        }
        tile->largest[i] = largest;
        tile->total[0][i] += high;
        tile->total[1][i] += middle;
        tile->total[2][i] += low;
    }
}

#define DEFINE_TILE_SLICER(tag, T)                                                                 \
    HPFI_CLONED static void slice_tile_##tag(tile_sums *tile, const char *terms, hpf_index count,  \
                                             ptrdiff_t step, hpf_index rows)                       \
    {                                                                                              \
        for (; rows >= ROWS_AT_ONCE; rows -= ROWS_AT_ONCE, terms += ROWS_AT_ONCE * step)           \
            slice_rows(tile, terms, count, step, ROWS_AT_ONCE, sizeof(T));                         \
        for (; rows > 0; rows--, terms += step)                                                    \
            slice_rows(tile, terms, count, step, 1, sizeof(T));                                    \
    }
HPFI_REAL_TYPES(DEFINE_TILE_SLICER)

/* Whether a sum's terms need the care of add_term(). */
static bool is_extraordinary(const hpfi_binned *sum, int exponent)
{
    return exponent == NOT_FINITE || sum->lowest + HPFI_BINS > TOP_BIN;
}

/* The slices mean something only if every term turns out to fit its sum's bins. If one does not,
 * the bins rise and the tile is sliced again. */
static void add_tile(hpfi_binned sums[], const char *terms, hpf_index count, ptrdiff_t step,
                     hpf_index rows, size_t size)
{
    const int bins = HPFI_BINS - (size == sizeof(float));
    tile_sums tile;

    for (bool risen = true; risen;) {
        for (hpf_index i = 0; i < count; i++) {
            tile.rounder[i] = rounder_bits(hpfi_min(sums[i].lowest + HPFI_BINS, TOP_BIN) - 1);
            tile.total[0][i] = tile.total[1][i] = tile.total[2][i] = 0;
            tile.largest[i] = 0;
        }
        if (size == sizeof(float))
            slice_tile_FLOAT(&tile, terms, count, step, rows);
        else
            slice_tile_DOUBLE(&tile, terms, count, step, rows);
        risen = false;
        for (hpf_index i = 0; i < count; i++) {
            const int exponent = (int)(tile.largest[i] >> MANTISSA);
            if (exponent != NOT_FINITE && lowest_for(exponent) > sums[i].lowest) {
                raise_to(&sums[i], lowest_for(exponent));
                risen = true;
            }
        }
    }
    for (hpf_index i = 0; i < count; i++)
        if (is_extraordinary(&sums[i], (int)(tile.largest[i] >> MANTISSA)))
            for (hpf_index r = 0; r < rows; r++)
                add_term(&sums[i], term_at(terms + r * step, NULL, i, size));
        else
            for (int b = 0; b < bins; b++)
                sums[i].bin[b] += (int64_t)(tile.total[b][i] -
                                            (uint64_t)rows * rounder_below(tile.rounder[i], b));
}

void hpfi_binned_add_rows(hpf_type type, hpfi_binned sums[], const void *terms, hpf_index count,
                          ptrdiff_t step, hpf_index rows)
{
    const int parts = hpfi_binned_parts(type);
    const size_t size = hpfi_types[type].size / (size_t)parts;

    count *= parts;
    /* The first term of a new sum is the best guess at its bins. */
    for (hpf_index i = 0; i < count; i++) {
        const int exponent = (int)(bits_of(term_at(terms, NULL, i, size)) << 1 >> (MANTISSA + 1));
        if (sums[i].lowest == 0 && exponent != NOT_FINITE)
            raise_to(&sums[i], lowest_for(exponent));
    }
    for (hpf_index first = 0; first < count; first += TILE_SUMS)
        for (hpf_index top = 0; top < rows; top += TILE_ROWS)
            add_tile(sums + first, (const char *)terms + top * step + (size_t)first * size,
                     hpfi_min(count - first, TILE_SUMS), step, hpfi_min(rows - top, TILE_ROWS),
                     size);
}

void hpfi_binned_merge(hpfi_binned to[], const hpfi_binned from[], hpf_index count)
{
    for (hpf_index i = 0; i < count; i++) {
        hpfi_binned other = from[i];
        raise_to(&to[i], other.lowest);
        raise_to(&other, to[i].lowest);
        for (int b = 0; b < HPFI_BINS; b++)
            to[i].bin[b] += other.bin[b];
        to[i].specials |= other.specials;
    }
}

/* The sum as `digits * 2^exponent`. Where digits are dropped the last is made odd, so that rounding
 * the result is the same as rounding the whole. */
static hpfi_wide gather(const hpfi_binned *sum, bool single, int *exponent)
{
    const hpfi_wide radix = (hpfi_wide)1 << WIDTH, last = single ? 0 : sum->bin[2];
    const hpfi_wide middle = sum->bin[1] + (last >> WIDTH);
    hpfi_wide digits = sum->bin[0] + (middle >> WIDTH);
    hpfi_wide rest = (middle & (radix - 1)) * radix + (last & (radix - 1));
    int below = 2 * WIDTH;

    for (; below > 0 && digits < radix * radix && digits > -radix * radix; below -= WIDTH / 2) {
        const int kept = below - WIDTH / 2;
        digits = digits * (1 << WIDTH / 2) + (rest >> kept);
        rest &= ((hpfi_wide)1 << kept) - 1;
    }
    *exponent = (int)sum->lowest * WIDTH + LEAST_UNIT + below;
    return digits | (rest != 0);
}

void hpfi_binned_round(hpf_type type, const hpfi_binned sum[], void *value)
{
    static const float specials[] = {0, INFINITY, -INFINITY, NAN};
    const bool single = type == HPF_FLOAT || type == HPF_FLOAT_COMPLEX;

    for (int p = 0; p < hpfi_binned_parts(type); p++) {
        int exponent;
        const hpfi_wide digits = gather(&sum[p], single, &exponent);
        const float special = specials[sum[p].specials];
        if (single)
            ((float *)value)[p] = sum[p].specials ? special : ldexpf((float)digits, exponent);
        else
            ((double *)value)[p] = sum[p].specials ? special : ldexp((double)digits, exponent);
    }
}
