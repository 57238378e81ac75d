/* Cutting terms into the slices of reproducible sums, a vector at a time, and rounding the sums. */
#include "kernel/binned.h"

#include "kernel/binned_round.h"
#include "kernel/clones.h"
#include "kernel/prefetch.h"

#include <math.h>
#include <string.h>

#define INLINE static inline __attribute__((always_inline))

/* Bin b counts in units of 2^(WIDTH * b + LEAST_UNIT), and takes terms below 2^(WIDTH - 1) units,
 * which therefore leave nothing in higher bins. The slices of a tile add up within 64 bits. */
enum { WIDTH = HPFI_BIN_BITS, LEAST_UNIT = HPFI_LEAST_UNIT, TOP_BIN = 41 };
enum { MANTISSA = 52, BIAS = 1023, NOT_FINITE = 2047 };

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

static void raise_to(hpfi_binned *sum, int64_t lowest)
{
    const int64_t rise = lowest - sum->lowest;

    if (rise <= 0)
        return;
    for (int b = HPFI_BINS - 1; b >= 0; b--)
        sum->bin[b] = b >= rise ? sum->bin[b - rise] : 0;
    sum->lowest = lowest;
}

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

INLINE double term_of(const char *x, const char *y, bool products, ptrdiff_t at, size_t size)
{
    if (size == sizeof(float))
        return products ? *(const float *)(x + at) * *(const float *)(y + at)
                        : *(const float *)(x + at);
    return products ? *(const double *)(x + at) * *(const double *)(y + at)
                    : *(const double *)(x + at);
}

/* `y` is NULL, or holds a second factor. */
static double term_at(const char *x, const char *y, ptrdiff_t at, size_t size)
{
    return term_of(x, y, y != NULL, at, size);
}

static int exponent_of(double term)
{
    return (int)(bits_of(term) << 1 >> (MANTISSA + 1));
}

/* One term, of any value. The top bin's rounder would overflow, so that bin is worked one lower. */
static void add_term(hpfi_binned *sum, double term)
{
    uint64_t bits;

    if (!isfinite(term)) {
        sum->specials |= isnan(term) ? HPFI_NOT_A_NUMBER
                         : term > 0  ? HPFI_PLUS_INFINITY
                                     : HPFI_MINUS_INFINITY;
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

/* ---- Vectors. A tile has rows of terms, and each of its lanes takes one term of every row. */

enum {
    TILE_LANES = 512,
    TILE_ROWS = 1024,
    ROWS_AT_ONCE = 4,
    LANES_AT_ONCE = 32,
    LANES_OF_ONE_SUM = 8,
    CACHE_LINE = 64,
    AHEAD = 2048
};

typedef struct {
    const char *x, *y;
    hpf_index lanes, rows;
    ptrdiff_t step; /* from row to row */
    size_t size;
    /* Lane i belongs to sum number `i & of_lane`. */
    hpfi_binned *sums;
    hpf_index of_lane;
} tile;

/* In groups of lanes that lie together, since separate arrays would compete for the cache's sets.
 */
typedef struct {
    uint64_t rounder[LANES_AT_ONCE]; /* of the highest bin */
    uint64_t total[HPFI_BINS][LANES_AT_ONCE];
    int64_t largest[LANES_AT_ONCE]; /* the bits of the largest magnitude */
} lane_group;

INLINE void slice_rows(lane_group *restrict group, const char *x, const char *y, bool products,
                       hpf_index lanes, ptrdiff_t step, int rows, size_t size)
{
#pragma omp simd
    for (hpf_index i = 0; i < lanes; i++) {
        const double top = real_of(group->rounder[i]);
        const double next = real_of(rounder_below(group->rounder[i], 1));
        const double bottom = real_of(rounder_below(group->rounder[i], 2));
        uint64_t high = 0, middle = 0, low = 0;
        int64_t largest = group->largest[i];
#pragma GCC unroll 4
        for (int r = 0; r < rows; r++) {
            const double term = term_of(x, y, products, r * step + i * (ptrdiff_t)size, size);
            const double first = term + top, rest = term - (first - top);
            const double second = rest + next, last = rest - (second - next) + bottom;
            const int64_t magnitude = (int64_t)bits_of(term) & INT64_MAX;
            largest = magnitude > largest ? magnitude : largest;
            high += bits_of(first);
            middle += bits_of(second);
            low += size == sizeof(double) ? bits_of(last) : 0;
        }
        group->largest[i] = largest;
        group->total[0][i] += high;
        group->total[1][i] += middle;
        group->total[2][i] += low;
    }
}

/* The hardware's prefetcher loses the short rows of a tile. */
INLINE void fetch_rows(const char *terms, ptrdiff_t step, size_t bytes)
{
    const ptrdiff_t ahead = hpfi_max(ROWS_AT_ONCE * hpfi_abs(step), AHEAD) * (step < 0 ? -1 : 1);

#pragma GCC unroll 4
    for (int r = 0; r < ROWS_AT_ONCE; r++)
#pragma GCC unroll 4
        for (size_t at = 0; at < bytes; at += CACHE_LINE)
            hpfi_prefetch(terms, ahead + r * step + (ptrdiff_t)at);
}

INLINE void slice_tile(lane_group groups[], tile t, bool products, size_t size)
{
    const ptrdiff_t narrow = LANES_OF_ONE_SUM * (ptrdiff_t)size;
    hpf_index row = 0;

    for (; t.lanes == LANES_OF_ONE_SUM && t.step == narrow && row + ROWS_AT_ONCE <= t.rows;
         row += ROWS_AT_ONCE) {
        const char *x = t.x + row * narrow, *y = products ? t.y + row * narrow : NULL;
        fetch_rows(x, narrow, 1);
        if (products)
            fetch_rows(y, narrow, 1);
        slice_rows(groups, x, y, products, LANES_OF_ONE_SUM, narrow, ROWS_AT_ONCE, size);
    }
    for (hpf_index rows; row < t.rows; row += rows) {
        rows = t.rows - row >= ROWS_AT_ONCE ? ROWS_AT_ONCE : 1;
        for (hpf_index lane = 0; lane < t.lanes; lane += LANES_AT_ONCE) {
            const ptrdiff_t at = row * t.step + lane * (ptrdiff_t)size;
            const hpf_index lanes = hpfi_min(t.lanes - lane, LANES_AT_ONCE);
            const char *x = t.x + at, *y = products ? t.y + at : NULL;
            lane_group *group = &groups[lane / LANES_AT_ONCE];
            if (rows == 1) {
                slice_rows(group, x, y, products, lanes, t.step, 1, size);
                continue;
            }
            fetch_rows(x, t.step, LANES_AT_ONCE * size);
            if (products)
                fetch_rows(y, t.step, LANES_AT_ONCE * size);
            slice_rows(group, x, y, products, lanes, t.step, ROWS_AT_ONCE, size);
        }
    }
}

HPFI_CLONED static void slice(lane_group groups[], const tile *t)
{
    if (t->size == sizeof(float) && t->y)
        slice_tile(groups, *t, true, sizeof(float));
    else if (t->size == sizeof(float))
        slice_tile(groups, *t, false, sizeof(float));
    else if (t->y)
        slice_tile(groups, *t, true, sizeof(double));
    else
        slice_tile(groups, *t, false, sizeof(double));
}

#define LANE(groups, i, member)                                                                    \
    (groups)[(size_t)(i) / LANES_AT_ONCE].member[(size_t)(i) % LANES_AT_ONCE]

/* The slices mean something only if every term turns out to fit its sum's bins. If one does not,
 * those rise, and the result is false. */
static bool try_bins(lane_group groups[], const tile *t)
{
    bool fits = true;

    memset(groups, 0, (size_t)hpfi_ceil_div(t->lanes, LANES_AT_ONCE) * sizeof *groups);
    for (hpf_index i = 0; i < t->lanes; i++)
        LANE(groups, i, rounder) =
            rounder_bits(hpfi_min(t->sums[i & t->of_lane].lowest + HPFI_BINS, TOP_BIN) - 1);
    slice(groups, t);
    for (hpf_index i = 0; i < t->lanes; i++) {
        hpfi_binned *sum = &t->sums[i & t->of_lane];
        const int exponent = (int)(LANE(groups, i, largest) >> MANTISSA);
        if (exponent != NOT_FINITE && lowest_for(exponent) > sum->lowest) {
            raise_to(sum, lowest_for(exponent));
            fits = false;
        }
    }
    return fits;
}

static void add_tile(const tile *t)
{
    const int bins = HPFI_BINS - (t->size == sizeof(float));
    lane_group groups[TILE_LANES / LANES_AT_ONCE];
    hpf_index left[TILE_LANES], lefts = 0;

    while (!try_bins(groups, t))
        continue;
    for (hpf_index i = 0; i < t->lanes; i++) {
        hpfi_binned *sum = &t->sums[i & t->of_lane];
        if (LANE(groups, i, largest) >> MANTISSA == NOT_FINITE ||
            sum->lowest + HPFI_BINS > TOP_BIN) {
            left[lefts++] = i;
            continue;
        }
        for (int b = 0; b < bins; b++)
            sum->bin[b] +=
                (int64_t)(LANE(groups, i, total[b]) -
                          (uint64_t)t->rows * rounder_below(LANE(groups, i, rounder), b));
    }
    /* These come last, as they may raise a sum that other lanes share. */
    for (hpf_index n = 0; n < lefts; n++)
        for (hpf_index r = 0; r < t->rows; r++)
            add_term(&t->sums[left[n] & t->of_lane],
                     term_at(t->x, t->y, r * t->step + left[n] * (ptrdiff_t)t->size, t->size));
}

/* Any number of rows. The first term of a new sum is the best guess at its bins. */
static void add_rows(tile t)
{
    const hpf_index rows = t.rows;

    for (hpf_index i = 0; i < t.lanes && i == (i & t.of_lane); i++) {
        const int exponent = exponent_of(term_at(t.x, t.y, i * (ptrdiff_t)t.size, t.size));
        if (t.sums[i].lowest == 0 && exponent != NOT_FINITE)
            raise_to(&t.sums[i], lowest_for(exponent));
    }
    for (hpf_index top = 0; top < rows; top += TILE_ROWS) {
        tile some = t;
        some.x = t.x + top * t.step;
        some.y = t.y ? t.y + top * t.step : NULL;
        some.rows = hpfi_min(rows - top, TILE_ROWS);
        add_tile(&some);
    }
}

/* The terms are folded into rows. */
static void add(hpf_type type, hpfi_binned sum[], const char *x, const char *y, hpf_index count)
{
    const hpf_index parts = 1 + hpfi_type_is_complex(type), terms = count * parts;
    const size_t size = hpfi_types[type].size / (size_t)parts;
    const hpf_index rows = terms / LANES_OF_ONE_SUM;
    hpf_index done = rows * LANES_OF_ONE_SUM;

    if (rows > 0)
        add_rows((tile){x, y, LANES_OF_ONE_SUM, rows, LANES_OF_ONE_SUM * (ptrdiff_t)size, size, sum,
                        parts - 1});
    for (; done < terms; done++)
        add_term(&sum[done % parts], term_at(x, y, done * (ptrdiff_t)size, size));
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

void hpfi_binned_add_rows(hpf_type type, hpfi_binned sums[], const void *terms, hpf_index count,
                          ptrdiff_t step, hpf_index rows)
{
    const hpf_index parts = 1 + hpfi_type_is_complex(type), lanes = count * parts;
    const size_t size = hpfi_types[type].size / (size_t)parts;

    for (hpf_index first = 0; first < lanes; first += TILE_LANES)
        add_rows((tile){(const char *)terms + (size_t)first * size, NULL,
                        hpfi_min(lanes - first, TILE_LANES), rows, step, size, sums + first, -1});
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

/* The usual sum of doubles is two exact doubles, whose addition rounds it. The lowest bin only
 * makes the second odd, which does if that bit is well below the result's last. */
static bool round_by_addition(const hpfi_binned *sum, double *value)
{
    enum { EXACT = MANTISSA + 1, GUARD = 6 };
    const int64_t digit = (INT64_C(1) << WIDTH) - 1;
    const hpfi_wide middle = sum->bin[1] + (sum->bin[2] >> WIDTH);
    const hpfi_wide high = sum->bin[0] + (middle >> WIDTH);
    const bool inexact = (sum->bin[2] & digit) != 0;

    if (sum->specials || sum->lowest < 2 || sum->lowest + HPFI_BINS >= TOP_BIN ||
        high >> EXACT != high >> 127 || (inexact && high >> GUARD == high >> 127))
        return false;
    const uint64_t unit = (uint64_t)(WIDTH * (sum->lowest + 2) + LEAST_UNIT + BIAS) << MANTISSA;
    const double rest = (double)(2 * ((int64_t)middle & digit) + inexact);
    *value = ((double)(int64_t)high + rest * 0x1p-51) * real_of(unit);
    return true;
}
_Static_assert(WIDTH == 50, "round_by_addition() scales by 2^-(WIDTH + 1)");

void hpfi_binned_round(hpf_type type, const hpfi_binned sum[], void *value)
{
    const bool single = type == HPF_FLOAT || type == HPF_FLOAT_COMPLEX;

    for (int p = 0; p < hpfi_binned_parts(type); p++)
        if (single)
            ((float *)value)[p] = hpfi_bins_to_float(sum[p].bin, sum[p].lowest, sum[p].specials);
        else if (!round_by_addition(&sum[p], (double *)value + p))
            ((double *)value)[p] = hpfi_bins_to_double(sum[p].bin, sum[p].lowest, sum[p].specials);
}
