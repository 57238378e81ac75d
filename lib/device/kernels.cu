/* The kernels that copy. nvcc compiles them to an image that the driver loads. */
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

/* A warp reads along a row of the tile and writes along a column, so both sides are coalesced. The
 * extra word in each row spreads a column over the banks. */
template <class Word>
__device__ inline void copy_tile(const hpfi_copy_args &task, ends origin, int64_t chunk, void *room)
{
    constexpr int X = HPFI_TILE_EDGE, Y = HPFI_TILE_LENGTH(sizeof(Word));
    constexpr int CELLS = X * Y / HPFI_BLOCK_THREADS;
    constexpr int READ_APART = HPFI_BLOCK_THREADS / Y, WRITTEN_APART = HPFI_BLOCK_THREADS / X;
    const auto tile = static_cast<Word(*)[Y + 1]>(room);
    const int read_x = threadIdx.x / Y, read_y = threadIdx.x % Y;
    const int written_x = threadIdx.x % X, written_y = threadIdx.x / X;
    const hpfi_copy_args_loop &x = task.loop[0], &y = task.loop[1];
    const int64_t x0 = take_trip(chunk, (x.count + X - 1) / X) * X;
    const int64_t y0 = take_trip(chunk, (y.count + Y - 1) / Y) * Y;
    const int width = int(min(x.count - x0, int64_t(X))),
              height = int(min(y.count - y0, int64_t(Y)));
    const int64_t read_step = READ_APART * x.step[1], written_step = WRITTEN_APART * y.step[0];
    const ends at = locate(task, origin, 2, chunk);
    const char *from = at.from + (x0 + read_x) * x.step[1] + (y0 + read_y) * y.step[1];
    char *to = at.to + (x0 + written_x) * x.step[0] + (y0 + written_y) * y.step[0];
    Word word[CELLS] = {};

#pragma unroll
    for (int k = 0; k < CELLS; k++, from += read_step)
        if (read_x + k * READ_APART < width && read_y < height)
            word[k] = *reinterpret_cast<const Word *>(from);
#pragma unroll
    for (int k = 0; k < CELLS; k++)
        tile[read_x + k * READ_APART][read_y] = word[k];
    __syncthreads();
#pragma unroll
    for (int k = 0; k < CELLS; k++, to += written_step)
        if (written_x < width && written_y + k * WRITTEN_APART < height)
            *reinterpret_cast<Word *>(to) = tile[written_x][written_y + k * WRITTEN_APART];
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
    __shared__ uint4 room[HPFI_TILE_EDGE * (HPFI_TILE_LENGTH(sizeof(uint4)) + 1)];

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
