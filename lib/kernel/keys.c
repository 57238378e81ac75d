/* Values as keys for sorting, and back. */
#include "kernel/keys.h"

#include "kernel/clones.h"
#include "kernel/line.h"

#include <float.h>

/* Each has the direction as 0 or -1, and works on a value's bits as a signed integer. */
#define INTEGER_KEY(T, bits, flip, digits) ((bits) ^ (flip))
#define INTEGER_BITS(T, key, flip, digits) ((key) ^ (flip))

/* Sign and magnitude become two's complement. That leaves NaNs at both ends, so the keys then move
 * down until those with a sign have wrapped around. */
#define SIGN(T) ((T)(UINT64_C(1) << (8 * sizeof(T) - 1)))
#define FOLD_SIGN(T, bits) ((T)((bits) < 0 ? (bits) ^ ~SIGN(T) : (bits)))
#define NANS(digits) ((UINT64_C(1) << ((digits)-1)) - 1)
#define REAL_KEY(T, bits, flip, digits)                                                            \
    ((uint64_t)FOLD_SIGN(T, (T)((bits) ^ ((flip)&SIGN(T)))) - NANS(digits))
#define REAL_BITS(T, key, flip, digits)                                                            \
    (FOLD_SIGN(T, (T)((uint64_t)(key) + NANS(digits))) ^ ((flip)&SIGN(T)))

#define DEFINE_KEYS(tag, bits_tag, T, KIND, digits)                                                \
    HPFI_CLONED static void from_##tag(int64_t keys[], const void *values, hpf_index count,        \
                                       int flip)                                                   \
    {                                                                                              \
        const hpfi_any_##bits_tag *bits = values;                                                  \
        _Pragma("omp simd") for (hpf_index i = 0; i < count; i++) keys[i] =                        \
            (int64_t)(T)KIND##_KEY(T, bits[i], flip, digits);                                      \
    }                                                                                              \
    HPFI_CLONED static void to_##tag(void *values, const int64_t keys[], hpf_index count,          \
                                     int flip)                                                     \
    {                                                                                              \
        hpfi_any_##bits_tag *bits = values;                                                        \
        _Pragma("omp simd") for (hpf_index i = 0; i < count; i++) bits[i] =                        \
            (T)KIND##_BITS(T, keys[i], flip, digits);                                              \
    }
#define DEFINE_INTEGER_KEYS(tag, T) DEFINE_KEYS(tag, tag, T, INTEGER, 0)
HPFI_INTEGER_TYPES(DEFINE_INTEGER_KEYS)
DEFINE_KEYS(FLOAT, INT32, int32_t, REAL, FLT_MANT_DIG)
DEFINE_KEYS(DOUBLE, INT64, int64_t, REAL, DBL_MANT_DIG)

#define ENTRY(tag, T) [HPF_##tag] = {from_##tag, to_##tag},
static const struct {
    void (*from)(int64_t keys[], const void *values, hpf_index count, int flip);
    void (*to)(void *values, const int64_t keys[], hpf_index count, int flip);
} conversions[HPFI_TYPE_COUNT] = {HPFI_ORDERED_TYPES(ENTRY)};

void hpfi_keys_from_values(hpf_type type, bool descending, int64_t keys[], const void *values,
                           hpf_index count)
{
    conversions[type].from(keys, values, count, -descending);
}

void hpfi_keys_to_values(hpf_type type, bool descending, void *values, const int64_t keys[],
                         hpf_index count)
{
    conversions[type].to(values, keys, count, -descending);
}

HPFI_CLONED static void equate(int64_t keys[], hpf_index count, int64_t least_nan, int64_t zero)
{
#pragma omp simd
    for (hpf_index i = 0; i < count; i++)
        keys[i] = (keys[i] < least_nan ? keys[i] : least_nan) + (keys[i] == zero - 1);
}

/* The NaNs of both signs have the highest keys of their width, and the zeros two in a row. */
void hpfi_keys_equate(hpf_type type, int64_t keys[], hpf_index count)
{
    const int64_t nans = (int64_t)(type == HPF_FLOAT ? NANS(FLT_MANT_DIG) : NANS(DBL_MANT_DIG));

    if (hpfi_type_is_real(type))
        equate(keys, count, (type == HPF_FLOAT ? INT32_MAX : INT64_MAX) - 2 * nans + 1, -nans);
}
