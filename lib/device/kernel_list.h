/* The library's GPU kernels. */
#ifndef HPFI_DEVICE_KERNEL_LIST_H
#define HPFI_DEVICE_KERNEL_LIST_H

/* X(constant, the name after "hpfi_", the source that has it) */
#define HPFI_KERNELS_BY_TYPE(X, constant, name, source)                                            \
    X(constant##_INTEGER, name##_integer, source)                                                  \
    X(constant##_FLOAT, name##_float, source)                                                      \
    X(constant##_DOUBLE, name##_double, source)
#define HPFI_KERNELS_BY_ANY_TYPE(X, constant, name, source)                                        \
    HPFI_KERNELS_BY_TYPE(X, constant, name, source)                                                \
    X(constant##_FLOAT_COMPLEX, name##_float_complex, source)                                      \
    X(constant##_DOUBLE_COMPLEX, name##_double_complex, source)
#define HPFI_KERNELS(X)                                                                            \
    X(COPY_MANY, copy_many, kernels)                                                               \
    X(COPY_ONE, copy_one, kernels)                                                                 \
    X(DELIVER, deliver, kernels)                                                                   \
    HPFI_KERNELS_BY_ANY_TYPE(X, REDUCE, reduce, reduce)                                            \
    X(LOCATE, locate, reduce)                                                                      \
    X(REDUCE_BINNED, reduce_binned, binned)                                                        \
    HPFI_KERNELS_BY_ANY_TYPE(X, SCAN, scan, scan)                                                  \
    HPFI_KERNELS_BY_TYPE(X, ADD_UP, add_up, scan)                                                  \
    X(COUNT_CHOSEN, count_chosen, choose)                                                          \
    X(MOVE_CHOSEN, move_chosen, choose)                                                            \
    X(MEASURE_KEYS, measure_keys, sort)                                                            \
    X(MAKE_WORDS, make_words, sort)                                                                \
    X(READ_WORDS, read_words, sort)                                                                \
    X(COUNT_LESS, count_less, sort)                                                                \
    X(SORT_SHORT_LINES, sort_short_lines, sort)                                                    \
    X(MULTIPLY_INTEGERS, multiply_integers, product)

#endif
