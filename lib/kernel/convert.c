/* Conversion between every pair of numeric types, and between the logical ones. */
#include "kernel/line.h"

/* `limit` is the least value of the target type, negated: a power of two, so exact as a double. */
static inline int64_t saturate(double value, double limit)
{
    if (value >= limit)
        return (int64_t)((uint64_t)limit - 1);
    if (value > -limit)
        return (int64_t)value;
    return value <= -limit ? (int64_t)-limit : 0;
}

#define TO_INTEGER(T, from_tag, value)                                                             \
    (T)(hpfi_type_is_integer(HPF_##from_tag)                                                       \
            ? (int64_t)(value)                                                                     \
            : saturate((double)(value), (double)(UINT64_C(1) << (8 * sizeof(T) - 1))))
#define TO_FLOATING(T, from_tag, value) (T)(value)
#define TO_TRUTH(T, from_tag, value) (T)((value) != 0)
#define VECTORISES(type)                                                                           \
    ((type) == HPF_FLOAT || (type) == HPF_DOUBLE || (type) == HPF_BOOL || (type) == HPF_LOGICAL)

/* X(target's tag, its type, how to get one, source's tag) */
#define TARGETS(X, from_tag)                                                                       \
    X(INT8, int8_t, TO_INTEGER, from_tag)                                                          \
    X(INT16, int16_t, TO_INTEGER, from_tag)                                                        \
    X(INT32, int32_t, TO_INTEGER, from_tag)                                                        \
    X(INT64, int64_t, TO_INTEGER, from_tag)                                                        \
    X(FLOAT, float, TO_FLOATING, from_tag)                                                         \
    X(DOUBLE, double, TO_FLOATING, from_tag)                                                       \
    X(FLOAT_COMPLEX, float _Complex, TO_FLOATING, from_tag)                                        \
    X(DOUBLE_COMPLEX, double _Complex, TO_FLOATING, from_tag)

#define DEFINE_CONVERSION(tag, T, CAST, from_tag)                                                  \
    static void tag##_from_##from_tag(char *to, ptrdiff_t to_step, const char *from,               \
                                      ptrdiff_t from_step, hpf_index count)                        \
    {                                                                                              \
        typedef hpfi_any_##from_tag source;                                                        \
        if (VECTORISES(HPF_##tag) && to_step == sizeof(T) && from_step == sizeof(source)) {        \
            _Pragma("omp simd") for (hpf_index i = 0; i < count; i++)((hpfi_any_##tag *)to)[i] =   \
                CAST(T, from_tag, ((const source *)from)[i]);                                      \
            return;                                                                                \
        }                                                                                          \
        for (hpf_index i = 0; i < count; i++)                                                      \
            *(hpfi_any_##tag *)(to + i * to_step) =                                                \
                CAST(T, from_tag, *(const source *)(from + i * from_step));                        \
    }
#define DEFINE_CONVERSIONS(from_tag, T) TARGETS(DEFINE_CONVERSION, from_tag)
HPFI_NUMERIC_TYPES(DEFINE_CONVERSIONS)
#define TRUTHS(X) X(BOOL, uint8_t, TO_TRUTH, LOGICAL) X(LOGICAL, int32_t, TO_TRUTH, BOOL)
TRUTHS(DEFINE_CONVERSION)

#define ENTRY(tag, T, CAST, from_tag) [HPF_##tag][HPF_##from_tag] = tag##_from_##from_tag,
#define ENTRIES(from_tag, T) TARGETS(ENTRY, from_tag)

hpfi_line_fn *hpfi_line_converter(hpf_type to, hpf_type from)
{
    static hpfi_line_fn *const converters[HPFI_TYPE_COUNT][HPFI_TYPE_COUNT] = {
        HPFI_NUMERIC_TYPES(ENTRIES) TRUTHS(ENTRY)};
    return converters[to][from];
}
