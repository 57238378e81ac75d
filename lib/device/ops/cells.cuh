/* Finding, loading and storing the cells of an operation's operands. */
#ifndef HPFI_DEVICE_OPS_CELLS_CUH
#define HPFI_DEVICE_OPS_CELLS_CUH

#include "device/elements.cuh"
#include "device/ops/args.h"

#include <string.h>

constexpr unsigned WHOLE_WARP = ~0U;

struct offsets {
    int64_t of[HPFI_ARGS];
};

__device__ inline offsets advanced(offsets at, const hpfi_device_loop &loop, int64_t trips)
{
    for (int a = 0; a < HPFI_ARGS; a++)
        at.of[a] += trips * loop.step[a];
    return at;
}

/* Go on to a trip, by its number in the loops from `first` outwards. */
__device__ inline offsets advanced(offsets at, const hpfi_device_nest &nest, int64_t number,
                                   int first = 0)
{
#pragma unroll 1
    for (int l = first; l < nest.loops; l++)
        at = advanced(at, nest.loop[l],
                      l + 1 < nest.loops ? take_trip(number, nest.loop[l].count) : number);
    return at;
}

/* Visits trips of a nest that are `apart` from one another. Within a row that takes no division. */
template <int apart> struct cursor {
    const hpfi_device_nest &nest;
    int64_t number, left_in_row;
    offsets at;

    __device__ cursor(const hpfi_device_nest &nest, int64_t first) : nest(nest), number(first)
    {
        seek();
    }

    __device__ bool inside() const
    {
        return number < nest.trips;
    }

    __device__ void seek()
    {
        int64_t rows = number;
        const int64_t trip = nest.loops > 1 ? take_trip(rows, nest.loop[0].count) : number;

        left_in_row = nest.loop[0].count - trip;
        at = advanced(advanced({}, nest.loop[0], trip), nest, rows, 1);
    }

    __device__ void next()
    {
        number += apart;
        left_in_row -= apart;
        if (left_in_row > 0)
            at = advanced(at, nest.loop[0], apart);
        else
            seek();
    }
};

__device__ inline int64_t thread_number()
{
    return int64_t(blockIdx.x) * HPFI_BLOCK_THREADS + threadIdx.x;
}

/* Call `visit` with a signed integer of so many bytes. */
template <class Visit> __device__ __forceinline__ void with_integer(int size, Visit visit)
{
    if (size == 8)
        visit(int64_t{});
    else if (size == 4)
        visit(int32_t{});
    else if (size == 2)
        visit(int16_t{});
    else
        visit(int8_t{});
}

/* A kernel works on values V: a floating type, or int64_t for integers of any `size`. This calls
 * `visit` with a value of the type that is stored. */
template <class V, class Visit> __device__ __forceinline__ void as_stored(int size, Visit visit)
{
    if constexpr (std::is_integral_v<V>)
        with_integer(size, visit);
    else
        visit(V{});
}

/* Up to N cells, `step` bytes apart. The other values are zeros. */
template <class V, int N>
__device__ inline void load_cells(V (&value)[N], int size, const char *at, int64_t step, int count)
{
    as_stored<V>(size, [&](auto stored) {
#pragma unroll
        for (int k = 0; k < N; k++)
            value[k] = k < count ? *reinterpret_cast<const decltype(stored) *>(at + k * step)
                                 : decltype(stored){};
    });
}

template <class V> __device__ inline V load_cell(int size, const void *at)
{
    V value[1];

    load_cells(value, size, static_cast<const char *>(at), 0, 1);
    return value[0];
}

template <class V> __device__ inline void store_cell(int size, void *at, V value)
{
    as_stored<V>(size, [&](auto stored) {
        *static_cast<decltype(stored) *>(at) = static_cast<decltype(stored)>(value);
    });
}

/* A bit for each of up to N booleans that is true. */
template <int N> __device__ inline unsigned load_truths(const char *at, int64_t step, int count)
{
    unsigned truths = 0;

#pragma unroll
    for (int k = 0; k < N; k++)
        truths |= unsigned(k < count && at[k * step]) << k;
    return truths;
}

/* How many of the cells `first`, `first + (1 << shift)` and so on are below `end`, up to `most`. */
__device__ inline int cells_below(int64_t first, int shift, int64_t end, int most)
{
    const int64_t count = ((end - first - 1) >> shift) + 1;
    return count < 0 ? 0 : count < most ? int(count) : most;
}

template <class V> __device__ inline bool same_bits(V a, V b)
{
    if constexpr (std::is_same_v<V, double>)
        return __double_as_longlong(a) == __double_as_longlong(b);
    else
        return __float_as_int(a) == __float_as_int(b);
}

/* An operator's totals. The empty one of a real maximum or minimum is a NaN, which must not replace
 * one that came from the cells: see kernel/extreme.h. */
template <class V> struct totals {
    hpf_op op;
    V empty, identity;

    __device__ totals(const hpfi_device_operator &how, hpf_op op)
        : op(op), empty(load_cell<V>(how.result_size, how.empty)),
          identity(load_cell<V>(how.result_size, how.identity))
    {
    }

    __device__ bool is_unset(V total) const
    {
        if constexpr (std::is_floating_point_v<V>)
            return (op == HPF_MAX || op == HPF_MIN) && same_bits(total, empty);
        else
            return false;
    }

    __device__ V merged(V earlier, V later) const
    {
        return op == HPF_COPY || is_unset(later) ? earlier : combine(op, earlier, later);
    }

    __device__ V result(V total) const
    {
        return is_unset(total) ? identity : total;
    }
};

/* The value of the thread for which `move` gives each word. */
template <class T, class Move> __device__ inline T shuffled(T value, Move move)
{
    int word[sizeof value / sizeof(int)];

    memcpy(word, &value, sizeof word);
    for (int &w : word)
        w = move(w);
    memcpy(&value, word, sizeof word);
    return value;
}

#endif
