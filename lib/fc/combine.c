/* The operations of reductions, on values that one rank has. */
#include "fc/combine.h"

#include <complex.h>
#include <string.h>

#define COMBINE(T, expression)                                                                     \
    for (size_t n = 0; n < bytes / sizeof(T); n++) {                                               \
        const T a = ((T *)to)[n], b = ((const T *)from)[n];                                        \
        ((T *)to)[n] = (T)(expression);                                                            \
    }                                                                                              \
    break
#define ARITHMETIC (op == HPF_SUM ? a + b : a * b)
#define ORDERED (op == HPF_MAX ? (b > a ? b : a) : op == HPF_MIN ? (b < a ? b : a) : ARITHMETIC)
#define BITWISE                                                                                    \
    (op == HPF_BIT_AND ? a & b : op == HPF_BIT_OR ? a | b : op == HPF_BIT_XOR ? a ^ b : ORDERED)

void hpffi_combine(hpf_op op, hpf_type type, void *to, const void *from, size_t bytes)
{
    switch (type) {
    case HPF_INT8:
        COMBINE(int8_t, BITWISE);
    case HPF_INT16:
        COMBINE(int16_t, BITWISE);
    case HPF_INT32:
        COMBINE(int32_t, BITWISE);
    case HPF_INT64:
        COMBINE(int64_t, BITWISE);
    case HPF_FLOAT:
        COMBINE(float, a != a && hpffi_is_idempotent(op) ? b : ORDERED);
    case HPF_DOUBLE:
        COMBINE(double, a != a && hpffi_is_idempotent(op) ? b : ORDERED);
    case HPF_FLOAT_COMPLEX:
        COMBINE(float complex, ARITHMETIC);
    default:
        COMBINE(double complex, ARITHMETIC);
    }
}

void hpffi_set_identity(hpf_op op, hpf_type type, char *values, size_t size, size_t bytes)
{
    memset(values, 0, bytes);
    for (size_t at = 0; op == HPF_PRODUCT && at < bytes; at += size) {
        if (type == HPF_FLOAT || type == HPF_FLOAT_COMPLEX)
            memcpy(values + at, &(float){1}, sizeof(float));
        else if (type == HPF_DOUBLE || type == HPF_DOUBLE_COMPLEX)
            memcpy(values + at, &(double){1}, sizeof(double));
        else
            values[at + (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? size - 1 : 0)] = 1;
    }
}
