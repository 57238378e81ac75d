/* Running maxima and minima of reals.
 *
 * No element gives an infinity, and nothing but NaNs gives a NaN, so a running value needs a third
 * state: it is "unset" until an element arrives. That is a NaN of one payload which no arithmetic
 * makes. Only integer instructions touch it, since comparing it would raise the invalid flag. */
#ifndef HPFI_KERNEL_EXTREME_H
#define HPFI_KERNEL_EXTREME_H

#include "base/element.h"

#include <string.h>

#define HPFI_UNSET_FLOAT INT32_C(0x7fe5a31d)
#define HPFI_UNSET_DOUBLE INT64_C(0x7ffcb463a95e71d3)

/* `size` is that of a float or a double. */
static inline const void *hpfi_unset(size_t size)
{
    static const int32_t narrow = HPFI_UNSET_FLOAT;
    static const int64_t wide = HPFI_UNSET_DOUBLE;
    return size == sizeof narrow ? (const void *)&narrow : (const void *)&wide;
}

static inline bool hpfi_is_unset(const void *value, size_t size)
{
    return size == sizeof(float) ? memcmp(value, hpfi_unset(size), sizeof(float)) == 0
                                 : memcmp(value, hpfi_unset(size), sizeof(double)) == 0;
}

static inline bool hpfi_is_real_extreme(hpf_op op, hpf_type type)
{
    return (op == HPF_MAX || op == HPF_MIN) && hpfi_type_is_real(type);
}

/* to[i] = to[i] op from[i], where either may be unset. */
void hpfi_extreme_merge(hpf_op op, hpf_type type, void *to, const void *from, hpf_index count);

/* to[i] = from[i], or the operation's identity where that is unset. */
void hpfi_extreme_finish(hpf_op op, hpf_type type, void *to, const void *from, hpf_index count);

/* The first or last NaN among adjacent reals, or -1. It raises no flag. */
hpf_index hpfi_find_nan(hpf_type type, const void *from, hpf_index count, bool last);

#endif
