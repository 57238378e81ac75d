/** @file
 * The CUDA expansion of kernel.h. Compile with `nvcc -x cu --extended-lambda --fmad=false`.
 *
 * A nest is one launch on the box's stream. A nest with reductions waits for their results, and
 * groups its terms in a way that depends only on the box, so that a run repeats bit for bit.
 *
 * A body may work as a warp in a box that has no fields and whose rows are a multiple of 32
 * iterations long. There each 32 iterations of a row, from its first, are the lanes of a warp.
 */
#ifndef HPFRT_NEST_CUDA_H
#define HPFRT_NEST_CUDA_H

#include <cuda_runtime.h>
#include <string.h>

/** The warps of a block, for a body that gives each some shared memory. */
#define HPF_NEST_WARPS 4

namespace hpfi
{

enum {
    warp_size = 32,
    block_size = HPF_NEST_WARPS * warp_size,
    line_bytes = 64,
    most_reductions = 8
};
/* More blocks than wanted only cost time to start. The last few also combine the results of the
 * others, and the host combines theirs. */
enum { wanted_blocks = 49152, final_blocks = 128 };
/* Watching for a result is quicker than asking the driver. This many looks take a few
 * milliseconds, after which the difference no longer counts. */
enum { most_looks = 1 << 22 };

/* The box, fastest dimension first. A block takes a tile of it, and then the `run - 1` tiles that
 * follow along the slowest dimension, whose stencils find their neighbours in the cache. */
struct nest {
    hpf_index first[4], count[4];
    int by[4];
    hpf_index run;
    unsigned lead;   /* idle threads before a row, so that warps begin on cache lines */
    unsigned across; /* tiles along a row */
};

struct layout {
    nest shape;
    dim3 grid, block;
};

/* One reduction's value. Each word holds half of it under the launch's number, so a reader can tell
 * that it has arrived, and the writer needs no fence. */
struct slot {
    alignas(16) volatile uint64_t word[2];
};

inline void require(const hpf_box *box, cudaError_t error)
{
    if (error != cudaSuccess)
        hpf_box_abort(box, cudaGetErrorString(error));
}

inline cudaStream_t stream_of(const hpf_box *box)
{
    return static_cast<cudaStream_t>(box->stream);
}

inline hpf_index parts(hpf_index count, hpf_index per_part)
{
    return (count + per_part - 1) / per_part;
}

/* Rows are aligned alike, so the first one of the first field speaks for all. */
inline unsigned lead_of(const hpf_box *box, int fastest)
{
    const hpf_field *field = box->field;

    if (box->fields == 0 || field->ndims != box->ndims || box->by[fastest] > 1 ||
        box->hi[fastest] - box->lo[fastest] < warp_size)
        return 0;
    uintptr_t address = reinterpret_cast<uintptr_t>(field->origin);
    for (int d = 0; d < box->ndims; d++)
        address += uintptr_t(box->lo[d]) * uintptr_t(field->stride[d]) * field->element_size;
    return unsigned(address % line_bytes / field->element_size);
}

/* Threads lie along a row, and short rows share a block. From three dimensions on, two rows always
 * do, since a run no longer brings a row's neighbours. */
inline layout layout_of(const hpf_box *box, bool last_fastest)
{
    const int rank = box->ndims;
    nest shape = {
        {0, 0, 0, 0}, {1, 1, 1, 1}, {1, 1, 1, 1}, 1, lead_of(box, last_fastest ? rank - 1 : 0), 1};

    for (int n = 0; n < rank; n++) {
        const int dim = last_fastest ? rank - 1 - n : n;
        shape.first[n] = box->lo[dim];
        shape.by[n] = box->by[dim] > 1 ? box->by[dim] : 1;
        shape.count[n] = (box->hi[dim] - box->lo[dim]) / shape.by[n] + 1;
    }
    const hpf_index row = shape.lead + shape.count[0];
    unsigned width = rank > 2 && shape.count[1] > 1 ? block_size / 2 : block_size;
    while (rank > 1 && width / 2 >= row)
        width /= 2;
    const hpf_index across = parts(row, width), down = parts(shape.count[1], block_size / width);
    const hpf_index side_by_side = rank == 1 ? 1 : rank == 2 ? across : across * down;
    const hpf_index in_line = rank == 1   ? across
                              : rank == 2 ? down
                                          : shape.count[2] * shape.count[3];
    if (side_by_side > INT32_MAX)
        hpf_box_abort(box, "a nest's rows or planes are too large for one launch");
    shape.across = unsigned(across);
    shape.run = parts(in_line, parts(wanted_blocks, side_by_side));
    return {shape, dim3(unsigned(side_by_side), unsigned(parts(in_line, shape.run))),
            dim3(width, block_size / width)};
}

/* The iterations of this thread. Copies and plain nests take the planes upwards, so a nest that
 * takes them downwards begins with what is still in the cache. */
template <int rank, bool downwards, class Visit>
__device__ inline void walk(const nest &shape, Visit visit)
{
    const hpf_index *first = shape.first, *count = shape.count, start = blockIdx.y * shape.run;
    const unsigned down = rank > 2 ? blockIdx.x / shape.across : 0;
    const hpf_index across = rank == 1 ? start : blockIdx.x - down * shape.across;
    const hpf_index x = across * blockDim.x + threadIdx.x - shape.lead;
    const hpf_index y = (rank == 2 ? start : down) * blockDim.y + threadIdx.y;
    const hpf_index from = rank == 1 ? x : rank == 2 ? y : start;
    const unsigned step = rank == 1 ? blockDim.x : rank == 2 ? blockDim.y : 1;
    const hpf_index extent = rank < 4 ? count[rank - 1] : count[2] * count[3];
    const hpf_index end = min(from + shape.run * step, extent);

    if (rank > 1 && (x < 0 || x >= count[0] || y >= count[1]))
        return;
#pragma unroll 1
    for (hpf_index n = from < 0 ? from + step : from; n < end; n += step) {
        const hpf_index plane = downwards && rank > 2 ? extent - 1 - n : n;
        visit(first[0] + (rank == 1 ? n : x) * shape.by[0],
              first[1] + (rank == 2 ? n : y) * shape.by[1],
              first[2] + (rank < 4 ? plane : plane % count[2]) * shape.by[2],
              first[3] + (rank < 4 ? 0 : plane / count[2]) * shape.by[3]);
    }
}

/* No launch bounds, which would overrule -maxrregcount. */
template <int rank, class Body> __global__ void run(nest shape, Body body)
{
    walk<rank, false>(shape, body);
}

template <int rank, class Body> void launch(const hpf_box *box, bool last_fastest, Body body)
{
    const layout plan = layout_of(box, last_fastest);

    run<rank><<<plan.grid, plan.block, 0, stream_of(box)>>>(plan.shape, body);
    require(box, cudaGetLastError());
}

template <class T> __device__ inline void put(slot &place, uint32_t launch, T value)
{
    static_assert(sizeof(T) <= sizeof(uint64_t), "a reduction variable has at most 8 bytes");
    uint64_t bits = 0;

    memcpy(&bits, &value, sizeof value);
    place.word[0] = bits << 32 | launch;
    place.word[1] = bits >> 32 << 32 | launch;
}

template <class T> __host__ __device__ inline bool get(const slot &place, uint32_t launch, T &value)
{
    const uint64_t low = place.word[0], high = place.word[1], bits = high >> 32 << 32 | low >> 32;

    memcpy(&value, &bits, sizeof value);
    return uint32_t(low) == launch && uint32_t(high) == launch;
}

template <hpf_op op, class T> __host__ __device__ inline T combine(T a, T b)
{
    if (op == HPF_SUM)
        return a + b;
    if (op == HPF_PRODUCT)
        return a * b;
    return (op == HPF_MAX ? b > a : b < a) ? b : a;
}

/* Reduction r of final block f is at `total[r * final_blocks + f]`, in host memory. That of an
 * earlier block b is at `of_block[r * earlier + b]`. */
struct partials {
    slot *of_block, *total;
    size_t earlier;
    unsigned finals;
    uint32_t launch;
};

/* The memory lasts as long as the thread, unless that moves to another GPU or needs more, or the
 * launches' numbers run out. */
inline partials partials_for(const hpf_box *box, size_t blocks)
{
    static thread_local slot *of_block, *total;
    static thread_local size_t room;
    static thread_local uint32_t launches;
    static thread_local int room_device;
    const size_t block_bytes = most_reductions * sizeof(slot);
    const unsigned finals = blocks < final_blocks ? unsigned(blocks) : unsigned(final_blocks);
    int device = 0;

    require(box, cudaGetDevice(&device));
    if (!total)
        require(box, cudaHostAlloc(&total, final_blocks * block_bytes,
                                   cudaHostAllocPortable | cudaHostAllocMapped));
    if (blocks > room || device != room_device || launches == UINT32_MAX) {
        require(box, cudaFree(of_block));
        require(box, cudaMalloc(&of_block, blocks * block_bytes));
        require(box, cudaMemsetAsync(of_block, 0, blocks * block_bytes, stream_of(box)));
        memset(static_cast<void *>(total), 0, final_blocks * block_bytes);
        room = blocks;
        room_device = device;
        launches = 0;
    }
    return {of_block, total, blocks - finals, finals, ++launches};
}

template <class Work> __global__ void run_reducing(nest shape, partials results, Work work)
{
    work(shape, results);
}

template <class Work> partials launch_reducing(const hpf_box *box, bool last_fastest, Work work)
{
    const layout plan = layout_of(box, last_fastest);
    const partials results = partials_for(box, size_t(plan.grid.x) * plan.grid.y);

    run_reducing<<<plan.grid, plan.block, 0, stream_of(box)>>>(plan.shape, results, work);
    require(box, cudaGetLastError());
    return results;
}

/* Combine `value` with a thread's share of the earlier blocks' results. Blocks start in order, so
 * those are running or done. */
template <hpf_op op, class T>
__device__ inline T gather(const partials &results, int r, size_t first, T value)
{
    constexpr int at_once = 4, apart = final_blocks * block_size;
    const slot *of_block = results.of_block + r * results.earlier;

#pragma unroll 1
    for (size_t b = first; b < results.earlier; b += at_once * apart) {
        T partial[at_once];
        for (int arrived = 0; arrived < at_once;) {
            arrived = 0;
            for (int n = 0; n < at_once; n++)
                arrived += get(of_block[b + n * apart < results.earlier ? b + n * apart : b],
                               results.launch, partial[n]);
        }
        for (int n = 0; n < at_once; n++)
            if (b + n * apart < results.earlier)
                value = combine<op, T>(value, partial[n]);
    }
    return value;
}

/* Pass on the combination of a block's values. */
template <hpf_op op, class T>
__device__ inline void pass_on(const partials &results, int r, T value)
{
    __shared__ T of_warp[HPF_NEST_WARPS];
    const unsigned thread = threadIdx.y * blockDim.x + threadIdx.x;
    const size_t block = size_t(blockIdx.y) * gridDim.x + blockIdx.x;
    const bool is_final = block >= results.earlier;

    if (is_final)
        value = gather<op, T>(results, r, (block - results.earlier) * block_size + thread, value);
    for (int distance = warp_size / 2; distance > 0; distance /= 2)
        value = combine<op, T>(value, __shfl_down_sync(~0U, value, distance));
    __syncthreads();
    if (thread % warp_size == 0)
        of_warp[thread / warp_size] = value;
    __syncthreads();
    if (thread > 0)
        return;
    for (int warp = 1; warp < HPF_NEST_WARPS; warp++)
        value = combine<op, T>(value, of_warp[warp]);
    put(is_final ? results.total[r * final_blocks + (block - results.earlier)]
                 : results.of_block[r * results.earlier + block],
        results.launch, value);
}

template <hpf_op op, class T> T total_of(const hpf_box *box, partials results, int r, T value)
{
    int looks = 0;

    for (unsigned f = 0; f < results.finals; f++) {
        T total;
        while (!get(results.total[r * final_blocks + f], results.launch, total))
            if (++looks > most_looks)
                require(box, cudaStreamSynchronize(stream_of(box)));
        value = combine<op, T>(value, total);
    }
    return value;
}

} // namespace hpfi

/* clang-format off */
#define HPF_NEST_ON_DEVICE 1
#define HPF_FUNCTION static __host__ __device__ __forceinline__

#define HPFI_PARAMETERS_1(i) hpf_index i, hpf_index, hpf_index, hpf_index
#define HPFI_PARAMETERS_2(i, j) hpf_index i, hpf_index j, hpf_index, hpf_index
#define HPFI_PARAMETERS_3(i, j, k) hpf_index i, hpf_index j, hpf_index k, hpf_index
#define HPFI_PARAMETERS_4(i, j, k, l) hpf_index i, hpf_index j, hpf_index k, hpf_index l
#define HPFI_PARAMETERS(indices) HPFI_BY_RANK(HPFI_PARAMETERS_, HPFI_FASTEST_FIRST(indices))
#define HPFI_IGNORE_BOUND(unused, dim, i) (void)HPF_FIRST(i), (void)HPF_LAST(i);

#define HPF_NEST(box, indices, ...) \
    HPFI_EACH(HPFI_IGNORE_BOUND, ~, HPFI_OPEN indices) \
    HPFI_ENTER_DEVICE_NEST(box, indices) \
    hpfi::launch<HPF_NEST_RANK(indices)>(hpfi_twin(box), HPFI_LAST_FASTEST, \
        [=] __device__(HPFI_PARAMETERS(indices)) { __VA_ARGS__; });

#define HPFI_PASS_ON(results, n, op, T, name) hpfi::pass_on<HPF_##op, T>(results, n, name);
#define HPFI_TAKE_TOTAL(box, n, op, T, name) \
    name = hpfi::total_of<HPF_##op, T>(box, hpfi_results, n, name);

#define HPF_NEST_REDUCE(box, indices, reductions, ...) \
    HPFI_EACH(HPFI_IGNORE_BOUND, ~, HPFI_OPEN indices) \
    HPFI_ENTER_DEVICE_NEST(box, indices) \
    const hpfi::partials hpfi_results = hpfi::launch_reducing(hpfi_twin(box), HPFI_LAST_FASTEST, \
        [=] __device__(const hpfi::nest &hpfi_shape, const hpfi::partials &hpfi_partials) { \
            HPF_EACH_REDUCTION(HPFI_DECLARE_PARTIAL, ~, reductions) \
            hpfi::walk<HPF_NEST_RANK(indices), true>( \
                hpfi_shape, [&](HPFI_PARAMETERS(indices)) { __VA_ARGS__; }); \
            HPF_EACH_REDUCTION(HPFI_PASS_ON, hpfi_partials, reductions) \
        }); \
    HPF_EACH_REDUCTION(HPFI_TAKE_TOTAL, box, reductions)
/* clang-format on */

#endif
