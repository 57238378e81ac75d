/* Sums of reals whose bits do not depend on the order or grouping of the terms.
 *
 * The exponents are divided into fixed bins of 50 bits. A term is cut into one integer slice per
 * bin, in a way that depends on the term alone, and slices add exactly. A sum keeps the bin of its
 * largest term and the two below (of floats, one), and is rounded once, at the end. So each term
 * is off by at most 2^-100 (2^-50) of the largest. */
#ifndef HPFI_KERNEL_BINNED_H
#define HPFI_KERNEL_BINNED_H

#include "base/arith.h"
#include "base/element.h"

enum { HPFI_BINS = 3 };

/* Zeros are the empty sum. It has no padding, and travels as bytes. */
typedef struct {
    hpfi_wide bin[HPFI_BINS]; /* the highest first */
    int64_t lowest;           /* the number of the last */
    int64_t specials;         /* which infinities and NaNs have been met */
} hpfi_binned;

/* How many hpfi_binned make one sum: 1 of reals, 2 of complex numbers, and 0 of other types. */
static inline int hpfi_binned_parts(hpf_type type)
{
    return hpfi_type_is_floating(type) + hpfi_type_is_complex(type);
}

/* Add `count` adjacent terms. Hundreds at a time cost little more than plain additions. */
void hpfi_binned_add(hpf_type type, hpfi_binned sum[], const void *terms, hpf_index count);
/* Add the products of adjacent reals, each rounded to the type. */
void hpfi_binned_add_products(hpf_type type, hpfi_binned *sum, const void *x, const void *y,
                              hpf_index count);
/* Add `rows` rows of `count` adjacent terms, `step` bytes apart: term i of each to sum i. */
void hpfi_binned_add_rows(hpf_type type, hpfi_binned sums[], const void *terms, hpf_index count,
                          ptrdiff_t step, hpf_index rows);
/* to[i] += from[i], for `count` hpfi_binned. */
void hpfi_binned_merge(hpfi_binned to[], const hpfi_binned from[], hpf_index count);
/* Round the sum to one element of the type. */
void hpfi_binned_round(hpf_type type, const hpfi_binned sum[], void *value);

#endif
