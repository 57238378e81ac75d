/* Maxima and minima of reals that may be unset, worked on their bits. */
#include "kernel/extreme.h"

#include "base/arith.h"
#include "kernel/clones.h"
#include "kernel/line.h"

/* A value's rank is higher the better it is: unset, then NaNs, then the numbers. `flip` is 0 for
 * a maximum and -1 for a minimum. */
#define DEFINE_EXTREME(tag, bits, T, infinity)                                                     \
    static inline T rank_##tag(T value, T flip)                                                    \
    {                                                                                              \
        const T magnitude = value & bits##_MAX;                                                    \
        const T number = (value ^ flip) < 0 ? -magnitude : magnitude;                              \
        const T not_a_number = bits##_MIN + (value != HPFI_UNSET_##tag);                           \
        return magnitude > (infinity) ? not_a_number : number;                                     \
    }                                                                                              \
    HPFI_CLONED static void merge_##tag(hpfi_any_##bits *to, const hpfi_any_##bits *from,          \
                                        hpf_index count, T flip)                                   \
    {                                                                                              \
        _Pragma("omp simd") for (hpf_index i = 0; i < count; i++)                                  \
        {                                                                                          \
            const T a = to[i], b = from[i];                                                        \
            to[i] = rank_##tag(b, flip) > rank_##tag(a, flip) ? b : a;                             \
        }                                                                                          \
    }                                                                                              \
    HPFI_CLONED static void finish_##tag(hpfi_any_##bits *to, const hpfi_any_##bits *from,         \
                                         hpf_index count, hpf_op op)                               \
    {                                                                                              \
        const T identity = (infinity) | (op == HPF_MAX ? bits##_MIN : 0);                          \
        _Pragma("omp simd") for (hpf_index i = 0; i < count; i++) to[i] =                          \
            from[i] == HPFI_UNSET_##tag ? identity : from[i];                                      \
    }                                                                                              \
    HPFI_CLONED static hpf_index find_nan_##tag(const hpfi_any_##bits *from, hpf_index count,      \
                                                bool last)                                         \
    {                                                                                              \
        T any = 0;                                                                                 \
        _Pragma("omp simd reduction(| : any)") for (hpf_index i = 0; i < count; i++) any |=        \
            (infinity) - (from[i] & bits##_MAX);                                                   \
        for (hpf_index n = 0; any < 0 && n < count; n++) {                                         \
            const hpf_index i = last ? count - 1 - n : n;                                          \
            if ((from[i] & bits##_MAX) > (infinity))                                               \
                return i;                                                                          \
        }                                                                                          \
        return -1;                                                                                 \
    }
DEFINE_EXTREME(FLOAT, INT32, int32_t, INT32_C(0x7f800000))
DEFINE_EXTREME(DOUBLE, INT64, int64_t, INT64_C(0x7ff0000000000000))

void hpfi_extreme_merge(hpf_op op, hpf_type type, void *to, const void *from, hpf_index count)
{
    if (type == HPF_FLOAT)
        merge_FLOAT(to, from, count, -(op == HPF_MIN));
    else
        merge_DOUBLE(to, from, count, -(op == HPF_MIN));
}

void hpfi_extreme_finish(hpf_op op, hpf_type type, void *to, const void *from, hpf_index count)
{
    if (type == HPF_FLOAT)
        finish_FLOAT(to, from, count, op);
    else
        finish_DOUBLE(to, from, count, op);
}

hpf_index hpfi_find_nan(hpf_type type, const void *from, hpf_index count, bool last)
{
    return type == HPF_FLOAT ? find_nan_FLOAT(from, count, last)
                             : find_nan_DOUBLE(from, count, last);
}
