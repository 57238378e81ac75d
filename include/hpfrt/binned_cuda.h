/** @file
 * Reproducible sums in CUDA code, for the kernel macros and the library's own kernels. Nothing here
 * is for programs to use, but they are compiled with it: the layout of `binned` is part of the
 * binary interface.
 *
 * A term is cut into the same integer slices as on the host, one for each bin of 50 bits, and
 * slices add exactly. So the host can merge these sums with its own, and rounds them to the same
 * bits. A float is added as the double of its value.
 */
#ifndef HPFRT_BINNED_CUDA_H
#define HPFRT_BINNED_CUDA_H

#include <stdint.h>
#include <string.h>

#ifdef __CUDACC__
#define HPFI_ANYWHERE __host__ __device__ inline
#else
#define HPFI_ANYWHERE inline
#endif

namespace hpfi
{

enum { kept_bins = 3, bin_bits = 50, most_sliced_terms = 8192 };

/* The highest bin comes first, and `lowest` is the number of the last. Zeros are the empty sum.
 * `specials` has a bit for each sign of infinity, and both for a NaN. */
template <class Bin, class Number> struct sum_of_slices {
    Bin bin[kept_bins];
    Number lowest, specials;
};

/* The host's form, for any number of terms. */
__extension__ typedef sum_of_slices<__int128, int64_t> binned;
/* Half the registers, for up to most_sliced_terms. */
typedef sum_of_slices<int64_t, int32_t> slices;

template <class Sum> HPFI_ANYWHERE void raise_bins(Sum &sum, int lowest)
{
    const int rise = lowest - int(sum.lowest);

    if (rise <= 0)
        return;
    sum.bin[2] = rise == 1 ? sum.bin[1] : rise == 2 ? sum.bin[0] : 0;
    sum.bin[1] = rise == 1 ? sum.bin[0] : 0;
    sum.bin[0] = 0;
    sum.lowest = lowest;
}

/* `to` is at least as wide as `from`. */
template <class To, class Bin, class Number>
HPFI_ANYWHERE void merge(To &to, sum_of_slices<Bin, Number> from)
{
    raise_bins(to, int(from.lowest));
    raise_bins(from, int(to.lowest));
    for (int b = 0; b < kept_bins; b++)
        to.bin[b] += from.bin[b];
    to.specials |= from.specials;
}

template <class Sum> HPFI_ANYWHERE void add(Sum &sum, double term)
{
    enum { mantissa = 52, not_finite = 2047, highest_lowest = 39 };
    int64_t bits;

    memcpy(&bits, &term, sizeof bits);
    const int exponent = int(bits >> mantissa) & not_finite;
    if (exponent == not_finite) {
        sum.specials |= term > 0 ? 1 : term < 0 ? 2 : 3;
        return;
    }
    if (exponent + mantissa >= (int(sum.lowest) + kept_bins) * bin_bits)
        raise_bins(sum, (exponent + mantissa) / bin_bits - (kept_bins - 1));
    /* The top bin's rounder would overflow, so that bin is worked one lower. */
    const int scaled = sum.lowest == highest_lowest;
    double rest = scaled ? term * 0x1p-50 : term;
    /* Adding 1.5 * 2^52 units to a term rounds it to whole units, which the low bits then count. */
    for (int b = 0; b < kept_bins; b++) {
        const int bin = int(sum.lowest) - scaled + kept_bins - 1 - b;
        const int64_t base = int64_t((bin_bits * bin + 1) * 2 + 1) << (mantissa - 1);
        double rounder;
        memcpy(&rounder, &base, sizeof rounder);
        const double rounded = rest + rounder;
        memcpy(&bits, &rounded, sizeof bits);
        sum.bin[b] += bits - base;
        rest -= rounded - rounder;
    }
}

} // namespace hpfi

#endif
