/* The library's GPU kernels. nvcc compiles them to an image that the driver loads. */
#include "device/elements.cuh"

enum { PER_THREAD = HPFI_CHUNK_CELLS / HPFI_BLOCK_THREADS };

struct ends {
    char *to;
    const char *from;
};

__device__ inline ends moved(ends at, const hpfi_copy_args_loop &loop, int64_t trip)
{
    return {at.to + (loop.table[0] ? loop.table[0][trip] : trip * loop.step[0]),
            at.from + (loop.table[1] ? loop.table[1][trip] : trip * loop.step[1])};
}

/* Where a cell is, by its number in the loops from `first` outwards. */
__device__ inline ends locate(const hpfi_copy_args &task, ends at, int first, int64_t number)
{
#pragma unroll 1
    for (int l = first; l < task.loops; l++)
        at = moved(at, task.loop[l],
                   l + 1 < task.loops ? take_trip(number, task.loop[l].count) : number);
    return at;
}

/* The part of a widest word that lies inside its row. */
__device__ inline void copy_lanes(ends at, unsigned skipped)
{
#pragma unroll 1
    for (int lane = 0; lane < HPFI_WIDEST_WORD / HPFI_LANE_BYTES; lane++)
        if (!(skipped >> lane & 1))
            reinterpret_cast<uint32_t *>(at.to)[lane] =
                reinterpret_cast<const uint32_t *>(at.from)[lane];
}

/* A thread loads all its cells before it stores one, which keeps the memory busy. Cells of one long
 * row are found by stepping, which saves the divisions. */
template <class Word>
__device__ inline void copy_chunk(const hpfi_copy_args &task, ends origin, int64_t chunk)
{
    const int64_t first = chunk * HPFI_CHUNK_CELLS + threadIdx.x;
    const hpfi_copy_args_loop &row = task.loop[0];
    Word *to[PER_THREAD] = {}, word[PER_THREAD] = {};
    int64_t trip = row.count;
    ends start = origin;

#pragma unroll
    for (int k = 0; k < PER_THREAD; k++, trip += HPFI_BLOCK_THREADS) {
        int64_t number = first + k * HPFI_BLOCK_THREADS;
        if (number >= task.cells)
            break;
        if (trip >= row.count) {
            trip = take_trip(number, row.count);
            start = locate(task, origin, 1, number);
        }
        const ends at = moved(start, row, trip);
        if (sizeof(Word) == HPFI_WIDEST_WORD && (trip == 0 || trip + 1 == row.count) &&
            task.skipped[trip != 0]) {
            copy_lanes(at, task.skipped[trip != 0]);
            continue;
        }
        to[k] = reinterpret_cast<Word *>(at.to);
        word[k] = *reinterpret_cast<const Word *>(at.from);
    }
#pragma unroll
    for (int k = 0; k < PER_THREAD; k++)
        if (to[k])
            *to[k] = word[k];
}

/* A warp reads a row of the tile and writes a column, so both sides are coalesced. The extra word
 * in each row spreads a column over the banks. */
template <class Word>
__device__ inline void copy_tile(const hpfi_copy_args &task, ends origin, int64_t chunk, void *room)
{
    constexpr int EDGE = HPFI_TILE_EDGE, ROWS = HPFI_BLOCK_THREADS / EDGE;
    const auto tile = static_cast<Word(*)[EDGE + 1]>(room);
    const int lane = threadIdx.x % EDGE, row = threadIdx.x / EDGE;
    const hpfi_copy_args_loop &x = task.loop[0], &y = task.loop[1];
    const int64_t x0 = take_trip(chunk, (x.count + EDGE - 1) / EDGE) * EDGE;
    const int64_t y0 = take_trip(chunk, (y.count + EDGE - 1) / EDGE) * EDGE;
    const ends at = locate(task, origin, 2, chunk);
    const char *from = at.from + (x0 + row) * x.step[1] + (y0 + lane) * y.step[1];
    char *to = at.to + (x0 + lane) * x.step[0] + (y0 + row) * y.step[0];
    Word word[PER_THREAD] = {};

#pragma unroll
    for (int k = 0; k < PER_THREAD; k++)
        if (x0 + row + k * ROWS < x.count && y0 + lane < y.count)
            word[k] = *reinterpret_cast<const Word *>(from + k * ROWS * x.step[1]);
#pragma unroll
    for (int k = 0; k < PER_THREAD; k++)
        tile[row + k * ROWS][lane] = word[k];
    __syncthreads();
#pragma unroll
    for (int k = 0; k < PER_THREAD; k++)
        if (x0 + lane < x.count && y0 + row + k * ROWS < y.count)
            *reinterpret_cast<Word *>(to + k * ROWS * y.step[0]) = tile[lane][row + k * ROWS];
    __syncthreads();
}

template <class Word>
__device__ inline void copy_words(const hpfi_copy_args &task, ends origin, int64_t chunk,
                                  void *room)
{
    for (; chunk < task.chunks; chunk += task.blocks)
        if (task.crossed)
            copy_tile<Word>(task, origin, chunk, room);
        else
            copy_chunk<Word>(task, origin, chunk);
}

__device__ inline void store_cell(const hpfi_copy_args &task, char *to, const char *from)
{
    if (task.word) {
        for (int64_t b = 0; b < task.cell_bytes; b++)
            to[b] = from[b];
        return;
    }
    with_type(task.type[0], [&](auto value) {
        using T = decltype(value);
        with_type(task.type[1], [&](auto source) {
            value = convert<T>(*reinterpret_cast<const decltype(source) *>(from));
        });
        T &target = *reinterpret_cast<T *>(to);
        value = task.negates ? negated(value) : value;
        target = task.op == HPF_COPY ? value : combine(task.op, target, value);
    });
}

/* All that is not a plain copy of whole words. */
__device__ __noinline__ void store_cells(const hpfi_copy_args &task, ends origin, int64_t block)
{
    for (int64_t n = block * HPFI_BLOCK_THREADS + threadIdx.x; n < task.cells;
         n += int64_t(task.blocks) * HPFI_BLOCK_THREADS) {
        const ends at = locate(task, origin, 0, n);
        const int64_t first = task.group ? task.group[n] : 0;
        for (int64_t s = first; s < (task.group ? task.group[n + 1] : 1); s++)
            store_cell(task, at.to, task.group ? origin.from + task.loop[0].table[1][s] : at.from);
    }
}

/* Every thread reads the task over and over, so a block keeps it in shared memory. */
__device__ inline void run(const hpfi_copy_args *given, int odd)
{
    __shared__ hpfi_copy_args task;
    __shared__ uint4 room[HPFI_TILE_EDGE * (HPFI_TILE_EDGE + 1)];

    static_assert(sizeof task <= HPFI_BLOCK_THREADS * sizeof(int), "a thread fetches one int");
    if (threadIdx.x < sizeof task / sizeof(int))
        reinterpret_cast<int *>(&task)[threadIdx.x] =
            reinterpret_cast<const int *>(given)[threadIdx.x];
    __syncthreads();

    const ends origin = {task.at[0] + odd * task.when_odd[0], task.at[1] + odd * task.when_odd[1]};
    const int64_t block = blockIdx.x - task.first_block;
    switch (task.word == task.cell_bytes && !task.group ? task.word : 0) {
    case 1:
        return copy_words<uint8_t>(task, origin, block, room);
    case 2:
        return copy_words<uint16_t>(task, origin, block, room);
    case 4:
        return copy_words<uint32_t>(task, origin, block, room);
    case 8:
        return copy_words<uint64_t>(task, origin, block, room);
    case 16:
        return copy_words<uint4>(task, origin, block, room);
    default:
        return store_cells(task, origin, block);
    }
}

/* `blocks` are to fit on a multiprocessor at once, which bounds the registers. */
#define KERNEL(blocks) extern "C" __global__ __launch_bounds__(HPFI_BLOCK_THREADS, blocks) void

KERNEL(4) hpfi_copy_many(const hpfi_copy_args *tasks, int count, int odd)
{
    /* The threads look at 256 tasks at once, since each look may take as long as a small copy. */
    while (count > 1) {
        const int apart = (count - 1) / HPFI_BLOCK_THREADS + 1, mine = threadIdx.x * apart;
        const int begun =
            __syncthreads_count(mine < count && tasks[mine].first_block <= blockIdx.x);
        tasks += (begun - 1) * apart;
        count = min(apart, count - (begun - 1) * apart);
    }
    run(tasks, odd);
}

KERNEL(4) hpfi_copy_one(const __grid_constant__ hpfi_copy_args task)
{
    run(&task, 0);
}

KERNEL(1) hpfi_deliver(const __grid_constant__ hpfi_small_upload upload)
{
    for (int b = threadIdx.x; b < upload.length; b += HPFI_BLOCK_THREADS)
        upload.to[b] = upload.bytes[b];
}

/* Take in up to PER_THREAD cells, a block's width apart along one row, loading all of them first.
 * Returns how many there were. */
template <class T, class Total>
__device__ inline int fold_along_row(const hpfi_fold_args &task, int64_t number, int most,
                                     Total &total)
{
    const int64_t trip = take_trip(number, task.loop[0].count);
    const int64_t left = (task.loop[0].count - trip - 1) / HPFI_BLOCK_THREADS + 1;
    const int count = left < most ? int(left) : most;
    const char *at[HPFI_FOLD_OPERANDS];
    T term[PER_THREAD];

    for (int o = 0; o < HPFI_FOLD_OPERANDS; o++)
        at[o] = task.at[o] + trip * task.loop[0].step[o];
#pragma unroll 1
    for (int l = 1; l < task.loops; l++) {
        const int64_t outer = l + 1 < task.loops ? take_trip(number, task.loop[l].count) : number;
        for (int o = 0; o < HPFI_FOLD_OPERANDS; o++)
            at[o] += outer * task.loop[l].step[o];
    }
    const auto cell = [&](int o, int k) {
        return at[o] + k * HPFI_BLOCK_THREADS * task.loop[0].step[o];
    };
#pragma unroll
    for (int k = 0; k < PER_THREAD; k++)
        if (k < count)
            term[k] = *reinterpret_cast<const T *>(cell(HPFI_FOLD_TERM, k));
#pragma unroll
    for (int k = 0; k < PER_THREAD; k++) {
        if (k >= count || (task.at[HPFI_FOLD_MASK] && !*cell(HPFI_FOLD_MASK, k)))
            continue;
        if (task.at[HPFI_FOLD_FACTOR])
            term[k] =
                conjugate_times(term[k], *reinterpret_cast<const T *>(cell(HPFI_FOLD_FACTOR, k)));
        if constexpr (std::is_same_v<T, Total>)
            total = combine(task.op, total, term[k]);
        else
            total += term[k] != 0;
    }
    return count;
}

/* A thread without cells still has the first total. That of a real maximum or minimum is a NaN,
 * which must not replace one that came from the cells: see kernel/extreme.h. */
template <class Total>
__device__ inline Total merge(const hpfi_fold_args &task, Total earlier, Total later)
{
    if constexpr (std::is_same_v<Total, double>) {
        if (__double_as_longlong(later) == task.identity[0])
            return earlier;
    } else if constexpr (std::is_same_v<Total, float>) {
        if (__float_as_int(later) == int(task.identity[0]))
            return earlier;
    }
    return combine(task.op, earlier, later);
}

/* The grouping depends on the cells and the blocks alone, so equal calls give equal bits. */
template <class T, class Total>
__device__ inline void fold(const hpfi_fold_args &task, void *partials, void *room)
{
    Total *const totals = static_cast<Total *>(room);
    Total total = *reinterpret_cast<const Total *>(task.identity);

    for (int64_t first = int64_t(blockIdx.x) * HPFI_CHUNK_CELLS + threadIdx.x; first < task.cells;
         first += int64_t(gridDim.x) * HPFI_CHUNK_CELLS)
        for (int k = 0; k < PER_THREAD && first + k * HPFI_BLOCK_THREADS < task.cells;)
            k += fold_along_row<T>(task, first + k * HPFI_BLOCK_THREADS, PER_THREAD - k, total);
    totals[threadIdx.x] = total;
    for (unsigned half = HPFI_BLOCK_THREADS / 2; half > 0; half /= 2) {
        __syncthreads();
        if (threadIdx.x < half)
            totals[threadIdx.x] = total = merge(task, total, totals[threadIdx.x + half]);
    }
    if (threadIdx.x == 0)
        static_cast<Total *>(partials)[blockIdx.x] = total;
}

KERNEL(4) hpfi_fold(const __grid_constant__ hpfi_fold_args task, void *partials)
{
    __shared__ uint4 room[HPFI_BLOCK_THREADS];

    if (task.type == HPF_BOOL && task.op == HPF_SUM)
        fold<uint8_t, int64_t>(task, partials, room);
    else
        with_type(task.type, [&](auto value) {
            fold<decltype(value), decltype(value)>(task, partials, room);
        });
}
