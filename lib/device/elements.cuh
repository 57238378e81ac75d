/* Conversion and combination, with the results of kernel/convert.c and kernel/operators.h. */
#ifndef HPFI_DEVICE_ELEMENTS_CUH
#define HPFI_DEVICE_ELEMENTS_CUH

#include "device/kernel_args.h"

#include <type_traits>

/* `blocks` are to fit on a multiprocessor at once, which bounds the registers. */
#define KERNEL(blocks) extern "C" __global__ __launch_bounds__(HPFI_BLOCK_THREADS, blocks) void

template <class R> struct pair {
    R re, im;
};

template <class T> constexpr bool is_complex = !std::is_arithmetic_v<T>;

/* Call `visit` with a value of the type. HPF_BOOL is uint8_t. */
template <class Visit> __device__ __forceinline__ void with_type(hpf_type type, Visit visit)
{
    switch (type) {
    case HPF_INT8:
        return visit(int8_t{});
    case HPF_INT16:
        return visit(int16_t{});
    case HPF_INT32:
    case HPF_LOGICAL:
        return visit(int32_t{});
    case HPF_INT64:
        return visit(int64_t{});
    case HPF_FLOAT:
        return visit(float{});
    case HPF_DOUBLE:
        return visit(double{});
    case HPF_FLOAT_COMPLEX:
        return visit(pair<float>{});
    case HPF_DOUBLE_COMPLEX:
        return visit(pair<double>{});
    default:
        return visit(uint8_t{});
    }
}

/* Reals saturate integers, and a NaN gives 0. */
template <class T, class S> __device__ inline T convert(S value)
{
    if constexpr (is_complex<T> && is_complex<S>) {
        return {decltype(T::re)(value.re), decltype(T::re)(value.im)};
    } else if constexpr (is_complex<T>) {
        return {decltype(T::re)(value), 0};
    } else if constexpr (is_complex<S>) {
        return convert<T>(value.re);
    } else if constexpr (std::is_same_v<T, uint8_t> || std::is_same_v<S, uint8_t>) {
        return value != 0;
    } else if constexpr (std::is_integral_v<T> && !std::is_integral_v<S>) {
        constexpr uint64_t limit = uint64_t(1) << (8 * sizeof(T) - 1);
        if (value >= S(limit))
            return T(limit - 1);
        return value > -S(limit) ? T(int64_t(value)) : isnan(value) ? T(0) : T(limit);
    } else {
        return T(value);
    }
}

template <class T> __device__ inline T negated(T value)
{
    if constexpr (is_complex<T>)
        return {-value.re, -value.im};
    else if constexpr (std::is_integral_v<T>)
        return T(0 - uint64_t(value));
    else
        return -value;
}

template <class T> __device__ inline T combine(hpf_op op, T a, T b)
{
    if constexpr (is_complex<T>) {
        if (op == HPF_SUM)
            return {a.re + b.re, a.im + b.im};
        return op == HPF_PRODUCT ? T{a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re} : b;
    } else if constexpr (std::is_integral_v<T>) {
        switch (op) {
        case HPF_SUM:
            return T(uint64_t(a) + uint64_t(b));
        case HPF_PRODUCT:
            return T(uint64_t(a) * uint64_t(b));
        case HPF_MAX:
            return b > a ? b : a;
        case HPF_MIN:
            return b < a ? b : a;
        case HPF_BIT_AND:
            return a & b;
        case HPF_BIT_OR:
            return a | b;
        case HPF_BIT_XOR:
            return a ^ b;
        case HPF_LOGICAL_AND:
            return a && b;
        case HPF_LOGICAL_OR:
            return a || b;
        case HPF_LOGICAL_XOR:
            return !a != !b;
        default:
            return b;
        }
    } else {
        switch (op) {
        case HPF_SUM:
            return a + b;
        case HPF_PRODUCT:
            return a * b;
        case HPF_MAX:
            return b > a || isnan(a) ? b : a;
        case HPF_MIN:
            return b < a || isnan(a) ? b : a;
        default:
            return b;
        }
    }
}

/* A dot product's term. */
template <class T> __device__ inline T conjugate_times(T a, T b)
{
    if constexpr (is_complex<T>)
        a.im = -a.im;
    return combine(HPF_PRODUCT, a, b);
}

/* Take the innermost trip out of a cell's number. Division is far cheaper in 32 bits. */
__device__ inline int64_t take_trip(int64_t &number, int64_t count)
{
    const int64_t rest =
        (number | count) >> 32 ? number / count : int64_t(uint32_t(number) / uint32_t(count));
    const int64_t trip = number - rest * count;
    number = rest;
    return trip;
}

#endif
