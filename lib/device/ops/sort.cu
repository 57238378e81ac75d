/* All of a sort but the radix sort itself: between values, keys and words, and short lines. */
#include "device/ops/cells.cuh"

__extension__ typedef unsigned __int128 wide_word;

/* Values are their bits, as signed integers. See kernel/keys.c. */
struct keys {
    const int size, unused_bits;
    const bool real, equates;
    const int64_t sign, flip, nans;

    __device__ keys(const hpfi_device_order &order)
        : size(order.size), unused_bits(64 - 8 * size),
          real(order.type == HPF_FLOAT || order.type == HPF_DOUBLE), equates(real && order.grades),
          sign(INT64_MIN >> unused_bits), flip(!order.descending ? 0
                                               : real            ? sign
                                                                 : -1),
          nans((int64_t(1) << (size == sizeof(float) ? 23 : 52)) - 1)
    {
    }

    __device__ int64_t wrapped(uint64_t number) const
    {
        return int64_t(number << unused_bits) >> unused_bits;
    }

    __device__ int64_t folded(int64_t bits) const
    {
        return bits < 0 ? bits ^ ~sign : bits;
    }

    __device__ int64_t key(int64_t bits) const
    {
        const int64_t key = real ? wrapped(uint64_t(folded(bits ^ flip)) - nans) : bits ^ flip;
        const int64_t least_nan = ~sign - 2 * nans + 1;

        return equates ? (key < least_nan ? key : least_nan) + (key == -nans - 1) : key;
    }

    __device__ int64_t bits(int64_t key) const
    {
        return (real ? folded(wrapped(uint64_t(key) + nans)) : key) ^ flip;
    }
};

using block_cursor = cursor<HPFI_BLOCK_THREADS>;

/* Call `visit` with the place and key of each of this thread's cells of a chunk. */
template <class Visit>
__device__ inline void for_keys(const hpfi_word_args &task, int64_t chunk, Visit visit)
{
    block_cursor cell(task.cells, chunk * HPFI_WORD_CELLS + threadIdx.x), ahead = cell;
    const keys of(task.order);
    int64_t offset[HPFI_RUN_CELLS], bits[HPFI_RUN_CELLS];

#pragma unroll
    for (int k = 0; k < HPFI_RUN_CELLS; k++, ahead.next())
        offset[k] = ahead.inside() ? ahead.at.of[HPFI_ARG_SOURCE] : 0;
    with_integer(of.size, [&](auto stored) {
#pragma unroll
        for (int k = 0; k < HPFI_RUN_CELLS; k++)
            bits[k] = load_cell<int64_t>(sizeof stored, task.values + offset[k]);
    });
#pragma unroll
    for (int k = 0; k < HPFI_RUN_CELLS; k++, cell.next())
        if (cell.inside())
            visit(cell.at, of.key(bits[k]));
}

/* `range` holds the least key so far, and the greatest. */
KERNEL(4) hpfi_measure_keys(const __grid_constant__ hpfi_word_args task, long long *range)
{
    long long least = INT64_MAX, most = INT64_MIN;

    for (int64_t chunk = blockIdx.x; chunk * HPFI_WORD_CELLS < task.cells.trips; chunk += gridDim.x)
        for_keys(task, chunk, [&](const offsets &, long long key) {
            least = min(least, key);
            most = max(most, key);
        });
    for (int by = 1; by < HPFI_WARP; by *= 2) {
        const auto below = [&](int word) { return __shfl_up_sync(WHOLE_WARP, word, by); };
        least = min(least, shuffled(least, below));
        most = max(most, shuffled(most, below));
    }
    if (threadIdx.x % HPFI_WARP == HPFI_WARP - 1) {
        atomicMin(&range[0], least);
        atomicMax(&range[1], most);
    }
}

template <class Visit> __device__ inline void with_word(int size, Visit visit)
{
    if (size == sizeof(uint32_t))
        visit(uint32_t{});
    else if (size == sizeof(uint64_t))
        visit(uint64_t{});
    else
        visit(wide_word{});
}

KERNEL(4) hpfi_make_words(const __grid_constant__ hpfi_word_args task)
{
    const auto field = [&](int64_t key) { return uint64_t(key) - uint64_t(task.least); };

    /* The commonest words get code of their own, without the numbers beside the key. */
    if (task.bare && task.word_size == sizeof(uint64_t))
        return for_keys(task, blockIdx.x, [&](const offsets &at, int64_t key) {
            reinterpret_cast<uint64_t *>(task.words)[at.of[HPFI_ARG_WORD]] = field(key);
        });
    for_keys(task, blockIdx.x, [&](const offsets &at, int64_t key) {
        const wide_word line = uint64_t(task.first_line + at.of[HPFI_ARG_LINE]);
        const wide_word word = (line << task.key_bits | field(key)) << task.position_bits |
                               uint64_t(task.first_position + at.of[HPFI_ARG_POSITION]);
        with_word(task.word_size, [&](auto stored) {
            reinterpret_cast<decltype(stored) *>(task.words)[at.of[HPFI_ARG_WORD]] = word;
        });
    });
}

/* Store a real or an integer as element `nth` of another type. */
template <class V> __device__ inline void store_converted(hpf_type type, char *to, int nth, V value)
{
    with_type(type, [&](auto stored) {
        reinterpret_cast<decltype(stored) *>(to)[nth] = convert<decltype(stored)>(value);
    });
}

/* `result` is a position, or the bits of a value. */
__device__ __noinline__ void convert_result(const hpfi_word_args &task, char *to, int64_t result)
{
    if (!task.order.grades && task.order.type == HPF_FLOAT)
        return store_converted(task.target_type, to, 0, double(__int_as_float(int(result))));
    if (!task.order.grades && task.order.type == HPF_DOUBLE)
        return store_converted(task.target_type, to, 0, __longlong_as_double(result));
#pragma unroll 1
    for (int d = 0; d < task.coordinates; d++)
        store_converted(task.target_type, to, d,
                        task.order.grades + (d + 1 < task.coordinates
                                                 ? take_trip(result, task.extent[d])
                                                 : result));
}

KERNEL(4) hpfi_read_words(const __grid_constant__ hpfi_word_args task)
{
    block_cursor cell(task.cells, int64_t(blockIdx.x) * HPFI_WORD_CELLS + threadIdx.x);
    const bool grades = task.order.grades, converts = grades || task.target_type != task.order.type;
    const uint64_t mask = (wide_word(1) << (grades ? task.position_bits : task.key_bits)) - 1;
    const int count = cells_below(cell.number, HPFI_BLOCK_SHIFT, task.cells.trips, HPFI_RUN_CELLS);
    const keys of(task.order);
    int64_t word[HPFI_RUN_CELLS];

    load_cells(word, min(task.word_size, 8), task.words + cell.number * task.word_size,
               HPFI_BLOCK_THREADS * task.word_size, count);
#pragma unroll
    for (int k = 0; k < HPFI_RUN_CELLS && k < count; k++, cell.next()) {
        const uint64_t field = word[k] & mask;
        const int64_t result = grades ? field : of.bits(int64_t(field + uint64_t(task.least)));
        char *to = task.values + cell.at.of[HPFI_ARG_SOURCE];
        if (converts)
            convert_result(task, to, result);
        else
            store_cell(of.size, to, result);
    }
}

/* less[i] receives how many of the sorted words are below limit[i]. */
KERNEL(1)
hpfi_count_less(const char *words, int word_size, int64_t count, const wide_word *limit,
                int64_t *less, int64_t limits)
{
    const int64_t i = thread_number();
    int64_t low = 0;

    if (i >= limits)
        return;
    const wide_word mine = limit[i];
    with_word(word_size, [&](auto stored) {
        for (int64_t high = count; low < high;) {
            const int64_t middle = low + (high - low) / 2;
            if (reinterpret_cast<const decltype(stored) *>(words)[middle] < mine)
                low = middle + 1;
            else
                high = middle;
        }
    });
    less[i] = low;
}

/* Call `visit` with each of this thread's slots in shared memory, that slot's position in its line,
 * and its place in the operands, or NULL if it is padding. */
template <class Visit> __device__ inline void for_slots(const hpfi_network_args &task, Visit visit)
{
    const int lines = HPFI_NETWORK_CELLS >> task.line_shift;

#pragma unroll 2
    for (int n = threadIdx.x; n < HPFI_NETWORK_CELLS; n += HPFI_BLOCK_THREADS) {
        const int line = task.interleaved ? n & (lines - 1) : n >> task.line_shift;
        const int position = task.interleaved ? n / lines : n - (line << task.line_shift);
        const int64_t number = int64_t(blockIdx.x) * lines + line;
        const offsets at = advanced(advanced({}, task.lines, number), task.along, position);
        visit((line << task.line_shift) + position, position,
              number < task.lines.trips && position < task.along.count ? &at : nullptr);
    }
}

/* A bitonic network sorts all the lines of a block at once. Padding sorts behind every key. */
KERNEL(4) hpfi_sort_short_lines(const __grid_constant__ hpfi_network_args task)
{
    __shared__ int64_t key[HPFI_NETWORK_CELLS];
    __shared__ uint16_t origin[HPFI_NETWORK_CELLS];
    const bool grades = task.order.grades;
    const keys of(task.order);

    for_slots(task, [&](int slot, int position, const offsets *at) {
        key[slot] = at ? of.key(load_cell<int64_t>(of.size, task.at[HPFI_ARG_SOURCE] +
                                                                at->of[HPFI_ARG_SOURCE]))
                       : INT64_MAX;
        origin[slot] = position;
    });
    for (int sorted = 1; sorted < 1 << task.line_shift; sorted *= 2)
        for (int apart = sorted; apart > 0; apart /= 2) {
            __syncthreads();
#pragma unroll 4
            for (int n = threadIdx.x; n < HPFI_NETWORK_CELLS / 2; n += HPFI_BLOCK_THREADS) {
                /* A merge begins by comparing each slot with its mirror image. */
                const int low = 2 * n - (n & (apart - 1));
                const int high = low ^ (apart == sorted ? 2 * apart - 1 : apart);
                const int64_t a = key[low], b = key[high];
                if (a < b || (a == b && (!grades || origin[low] < origin[high])))
                    continue;
                key[low] = b;
                key[high] = a;
                if (grades) {
                    const uint16_t first = origin[low];
                    origin[low] = origin[high];
                    origin[high] = first;
                }
            }
        }
    __syncthreads();
    for_slots(task, [&](int slot, int, const offsets *at) {
        if (at)
            store_cell(task.target_size, task.at[HPFI_ARG_TARGET] + at->of[HPFI_ARG_TARGET],
                       grades ? 1 + origin[slot] : of.bits(key[slot]));
    });
}
