/* Rounding the members of an hpfi_binned to a real. Both C and CUDA read this file. */
#ifndef HPFI_KERNEL_BINNED_ROUND_H
#define HPFI_KERNEL_BINNED_ROUND_H

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

#ifdef __CUDACC__
#define HPFI_ROUNDER __device__ inline
#else
#define HPFI_ROUNDER static inline
#endif

__extension__ typedef __int128 hpfi_bin;

/* Bin b counts in units of 2^(HPFI_BIN_BITS * b + HPFI_LEAST_UNIT). */
enum { HPFI_BIN_BITS = 50, HPFI_LEAST_UNIT = -1074 };
enum { HPFI_PLUS_INFINITY = 1, HPFI_MINUS_INFINITY = 2, HPFI_NOT_A_NUMBER = 3 };

/* The sum as `digits * 2^exponent`. Where digits are dropped the last is made odd, so that rounding
 * the result is the same as rounding the whole. */
HPFI_ROUNDER hpfi_bin hpfi_bins_digits(const hpfi_bin bin[], int64_t lowest, bool single,
                                       int *exponent)
{
    const hpfi_bin radix = (hpfi_bin)1 << HPFI_BIN_BITS, last = single ? 0 : bin[2];
    const hpfi_bin middle = bin[1] + (last >> HPFI_BIN_BITS);
    hpfi_bin digits = bin[0] + (middle >> HPFI_BIN_BITS);
    hpfi_bin rest = (middle & (radix - 1)) * radix + (last & (radix - 1));
    int below = 2 * HPFI_BIN_BITS;

    for (; below > 0 && digits < radix * radix && digits > -radix * radix;
         below -= HPFI_BIN_BITS / 2) {
        const int kept = below - HPFI_BIN_BITS / 2;
        digits = digits * (1 << HPFI_BIN_BITS / 2) + (rest >> kept);
        rest &= ((hpfi_bin)1 << kept) - 1;
    }
    *exponent = (int)lowest * HPFI_BIN_BITS + HPFI_LEAST_UNIT + below;
    return digits | (rest != 0);
}

HPFI_ROUNDER float hpfi_bins_to_float(const hpfi_bin bin[], int64_t lowest, int64_t specials)
{
    int exponent;
    const hpfi_bin digits = hpfi_bins_digits(bin, lowest, true, &exponent);

    if (specials)
        return specials == HPFI_NOT_A_NUMBER    ? NAN
               : specials == HPFI_PLUS_INFINITY ? INFINITY
                                                : -INFINITY;
    return ldexpf((float)digits, exponent);
}

HPFI_ROUNDER double hpfi_bins_to_double(const hpfi_bin bin[], int64_t lowest, int64_t specials)
{
    int exponent;
    const hpfi_bin digits = hpfi_bins_digits(bin, lowest, false, &exponent);

    if (specials)
        return specials == HPFI_NOT_A_NUMBER    ? (double)NAN
               : specials == HPFI_PLUS_INFINITY ? (double)INFINITY
                                                : -(double)INFINITY;
    return ldexp((double)digits, exponent);
}

#endif
