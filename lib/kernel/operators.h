/* Each hpf_op on each type, as a list and as inline functions such as SUM_DOUBLE(a, b). */
#ifndef HPFI_KERNEL_OPERATORS_H
#define HPFI_KERNEL_OPERATORS_H

#include "kernel/line.h"

#include <math.h>

/* Integers are added and multiplied unsigned, where overflow is defined. */
#define WRAPPING_SUM(a, b) ((uint64_t)(a) + (uint64_t)(b))
#define WRAPPING_PRODUCT(a, b) ((uint64_t)(a) * (uint64_t)(b))
#define PLUS(a, b) ((a) + (b))
#define TIMES(a, b) ((a) * (b))
#define LARGER(a, b) ((b) > (a) ? (b) : (a))
#define SMALLER(a, b) ((b) < (a) ? (b) : (a))
/* In this form a scalar loop branches only on the NaN, which is predictable. */
#define LARGER_NUMBER(a, b) LARGER(isnan(a) ? (b) : (a), b)
#define SMALLER_NUMBER(a, b) SMALLER(isnan(a) ? (b) : (a), b)
#define AND(a, b) ((a) & (b))
#define OR(a, b) ((a) | (b))
#define XOR(a, b) ((a) ^ (b))
#define BOTH(a, b) (((a) != 0) & ((b) != 0))
#define EITHER(a, b) (((a) | (b)) != 0)
#define JUST_ONE(a, b) (((a) != 0) != ((b) != 0))

/* OPERATION(op, type's tag, C type, expression, identity), defined anew for each use. */
#define INTEGER_OPERATIONS(tag, T)                                                                 \
    OPERATION(SUM, tag, T, WRAPPING_SUM, 0)                                                        \
    OPERATION(PRODUCT, tag, T, WRAPPING_PRODUCT, 1)                                                \
    OPERATION(MAX, tag, T, LARGER, tag##_MIN)                                                      \
    OPERATION(MIN, tag, T, SMALLER, tag##_MAX)                                                     \
    OPERATION(BIT_AND, tag, T, AND, -1)                                                            \
    OPERATION(BIT_OR, tag, T, OR, 0)                                                               \
    OPERATION(BIT_XOR, tag, T, XOR, 0)
#define FIELD_OPERATIONS(tag, T)                                                                   \
    OPERATION(SUM, tag, T, PLUS, 0) OPERATION(PRODUCT, tag, T, TIMES, 1)
#define REAL_OPERATIONS(tag, T)                                                                    \
    FIELD_OPERATIONS(tag, T)                                                                       \
    OPERATION(MAX, tag, T, LARGER_NUMBER, -INFINITY)                                               \
    OPERATION(MIN, tag, T, SMALLER_NUMBER, INFINITY)
#define LOGICAL_OPERATIONS(tag, T)                                                                 \
    OPERATION(LOGICAL_AND, tag, T, BOTH, 1)                                                        \
    OPERATION(LOGICAL_OR, tag, T, EITHER, 0)                                                       \
    OPERATION(LOGICAL_XOR, tag, T, JUST_ONE, 0)
#define ALL_OPERATIONS                                                                             \
    HPFI_INTEGER_TYPES(INTEGER_OPERATIONS)                                                         \
    HPFI_REAL_TYPES(REAL_OPERATIONS)                                                               \
    HPFI_COMPLEX_TYPES(FIELD_OPERATIONS)                                                           \
    HPFI_LOGICAL_TYPES(LOGICAL_OPERATIONS)

#define AT(tag, address) (*(hpfi_any_##tag *)(address))
#define READ(tag, address) (*(const hpfi_any_##tag *)(address))

#define OPERATION(op, tag, T, EXPRESSION, identity)                                                \
    static inline T op##_##tag(T a, T b)                                                           \
    {                                                                                              \
        return (T)EXPRESSION(a, b);                                                                \
    }
ALL_OPERATIONS
#undef OPERATION

#endif
