/** @file
 * How the reductions of a CUDA nest get from its threads to the host. Nothing here is for programs
 * to use.
 *
 * Each block combines its threads' totals. Consecutive blocks form a group, and whichever of them
 * finishes last combines theirs and writes the result to the host's memory. So no block ever waits
 * for another to run, and the grouping of the terms depends only on the grid.
 */
#ifndef HPFRT_NEST_CUDA_TOTALS_H
#define HPFRT_NEST_CUDA_TOTALS_H

#include "binned_cuda.h"
#include "nest_device.h"

#include <cuda_runtime.h>
#include <type_traits>

/** The warps of a block, for a body that gives each some shared memory. */
#define HPF_NEST_WARPS 4

namespace hpfi
{

enum { warp_size = 32, block_size = HPF_NEST_WARPS * warp_size };

inline void require(const hpf_box *box, cudaError_t error)
{
    if (error != cudaSuccess)
        hpf_box_abort(box, cudaGetErrorString(error));
}

/* NULL is the legacy stream, also in a file that is built with a default stream for each thread. */
inline cudaStream_t stream_of(const hpf_box *box)
{
    return box->stream ? static_cast<cudaStream_t>(box->stream) : cudaStreamLegacy;
}

/* The launch's own result is checked. The thread's last error may be one that the program has dealt
 * with, or has yet to read. */
template <class... Parameters>
void launch_on(const hpf_box *box, void (*kernel)(Parameters...), dim3 grid, dim3 block,
               const Parameters &...arguments)
{
    void *addresses[] = {const_cast<Parameters *>(&arguments)...};

    require(box, cudaLaunchKernel(kernel, grid, block, addresses, 0, stream_of(box)));
}

inline hpf_index parts(hpf_index count, hpf_index per_part)
{
    return (count + per_part - 1) / per_part;
}

/* ---- Kinds of total. Each has a `value`, and takes in another of its kind. */

template <hpf_op op, class T> struct plain_total {
    static_assert(sizeof(T) <= sizeof(uint64_t), "a reduction variable has at most 8 bytes");
    T value;

    __host__ __device__ void take(const plain_total &later)
    {
        if (op == HPF_SUM)
            value += later.value;
        else if (op == HPF_PRODUCT)
            value *= later.value;
        else if (op == HPF_MAX ? later.value > value : later.value < value)
            value = later.value;
    }
};

/* The terms go to the bins if the sum is reproducible, and else to the value. */
template <class T> struct binned_total {
    T value;
    binned bins;

    __host__ __device__ void take(const binned_total &later)
    {
        value += later.value;
        merge(bins, later.bins);
    }
};

/* `place` is 0 unless the value has a location. Then the lesser place wins a tie, and a NaN loses
 * to any number. */
template <hpf_op op, class T> struct located_total {
    T value;
    hpf_index place;

    __host__ __device__ void take(const located_total &later)
    {
        plain_total<op, T> best = {value};
        best.take({later.value});
        if (place == 0 && later.place == 0) {
            value = best.value;
            return;
        }
        const bool number = value == value, later_number = later.value == later.value;
        const bool tie = value == later.value || (!number && !later_number);
        if (later.place != 0 &&
            (place == 0 || (tie ? later.place < place : !number || best.value != value)))
            *this = later;
    }
};

template <hpf_op op, class T>
using any_total = std::conditional_t<op == HPF_SUM && std::is_floating_point_v<T>, binned_total<T>,
                                     located_total<op, T>>;

/* ---- Their way to the host. */

/* A total travels in words, each with 32 of its bits above the nest's number. So a reader can tell
 * that it has arrived, and the writer needs no fence. */
typedef volatile uint64_t word;
template <class Total> constexpr int words_of = (sizeof(Total) + 3) / 4;
enum { plain_words = words_of<double>, most_words = words_of<binned_total<double>> };

template <class Total> __device__ inline void put(word *place, uint32_t nest, const Total &total)
{
    uint32_t bits[words_of<Total>] = {};

    memcpy(bits, &total, sizeof total);
    for (int w = 0; w < words_of<Total>; w++)
        place[w] = uint64_t(bits[w]) << 32 | nest;
}

template <class Total>
__host__ __device__ inline bool get(const word *place, uint32_t nest, Total &total)
{
    uint32_t bits[words_of<Total>];
    bool arrived = true;

    for (int w = 0; w < words_of<Total>; w++) {
        const uint64_t both = place[w];
        bits[w] = uint32_t(both >> 32);
        arrived &= uint32_t(both) == nest;
    }
    memcpy(&total, bits, sizeof total);
    return arrived;
}

/* The host has room for so many groups of plain totals, or a quarter as many of any kind. Up to
 * that quarter, each block is a group. */
enum { most_groups = 512, few_groups = most_groups / 4, host_words = few_groups * most_words };
/* Watching for a result is quicker than asking the driver. This many looks take a few
 * milliseconds, after which the difference no longer counts. */
enum { most_looks = 1 << 22 };

struct partials {
    unsigned *finished; /* blocks of each group; back at 0 once all are */
    word *of_block, *of_group;
    unsigned blocks, per_group, words;
    uint32_t nest;  /* 0 if nothing is to be passed on to the host */
    bool continues; /* an earlier launch of the nest has left totals for the same blocks */

    __device__ word *place_of_block(int r, unsigned block) const
    {
        return of_block + (size_t(r) * blocks + block) * words;
    }

    __host__ __device__ word *place_of_group(int r, unsigned group) const
    {
        return of_group + r * host_words + group * words;
    }
};

/* Zeros, at first. They last as long as the thread, unless that moves to another GPU or needs more.
 */
inline void *room_for_blocks(const hpf_box *box, size_t bytes, bool clear)
{
    static thread_local void *memory;
    static thread_local size_t room;
    static thread_local int room_device;
    static thread_local bool pinned;
    int device = 0;

    require(box, cudaGetDevice(&device));
    if (bytes > room || device != room_device || clear) {
        const bool had_error = cudaPeekAtLastError() != cudaSuccess;
        require(box, pinned ? cudaFreeHost(memory) : cudaFree(memory));
        /* The program may have taken all of the GPU's memory. The host's is only slower. */
        pinned = cudaMalloc(&memory, bytes) != cudaSuccess;
        if (pinned)
            require(box, cudaHostAlloc(&memory, bytes, cudaHostAllocMapped));
        if (pinned && !had_error)
            (void)cudaGetLastError();
        require(box, cudaMemsetAsync(memory, 0, bytes, stream_of(box)));
        room = bytes;
        room_device = device;
    }
    return memory;
}

inline partials partials_for(const hpf_box *box, int reductions, hpf_index blocks, bool plain)
{
    static thread_local uint64_t *on_host;
    static thread_local uint32_t nests;
    const size_t host_bytes = size_t(HPFI_NEST_REDUCTIONS) * host_words * sizeof *on_host;
    const unsigned words = plain ? plain_words : most_words;
    const size_t bytes =
        most_groups * sizeof(unsigned) + size_t(reductions * blocks) * words * sizeof(word);
    const hpf_index per_group = parts(blocks, plain ? most_groups : few_groups);
    const bool begins = nests == 0 || nests == UINT32_MAX;

    if (!on_host)
        require(box,
                cudaHostAlloc(&on_host, host_bytes, cudaHostAllocPortable | cudaHostAllocMapped));
    if (begins)
        memset(on_host, 0, host_bytes);
    nests = begins ? 1 : nests + 1;
    unsigned *finished = static_cast<unsigned *>(room_for_blocks(box, bytes, begins));
    return {finished,
            reinterpret_cast<word *>(finished + most_groups),
            on_host,
            unsigned(blocks),
            unsigned(blocks <= few_groups ? 1 : parts(per_group, warp_size) * warp_size),
            words,
            box->device_nest && box->device_nest->results_unread ? 0 : nests,
            false};
}

__device__ inline unsigned this_block()
{
    return blockIdx.y * gridDim.x + blockIdx.x;
}

__device__ inline unsigned this_thread()
{
    return threadIdx.y * blockDim.x + threadIdx.x;
}

/* The result is in the first lane. */
template <class Total> __device__ inline void combine_warp(Total &total)
{
#pragma unroll(words_of <Total> <= plain_words ? 5 : 1)
    for (int distance = warp_size / 2; distance > 0; distance /= 2) {
        uint32_t bits[words_of<Total>] = {};
        Total later;
        memcpy(bits, &total, sizeof total);
        for (int w = 0; w < words_of<Total>; w++)
            bits[w] = __shfl_down_sync(~0U, bits[w], distance);
        memcpy(&later, bits, sizeof later);
        total.take(later);
    }
}

/* Combine the totals of a block's threads, and leave the result for its group. */
template <class Total> __device__ inline void pass_on(const partials &all, int r, Total total)
{
    __shared__ Total of_warp[HPF_NEST_WARPS];
    Total earlier;

    combine_warp(total);
    __syncthreads();
    if (this_thread() % warp_size == 0)
        of_warp[this_thread() / warp_size] = total;
    __syncthreads();
    if (this_thread() > 0)
        return;
#pragma unroll 1
    for (int warp = 1; warp < HPF_NEST_WARPS; warp++)
        total.take(of_warp[warp]);
    if (all.continues && get(all.place_of_block(r, this_block()), 0, earlier))
        total.take(earlier);
    put(all.per_group == 1 && all.nest != 0 ? all.place_of_group(r, this_block())
                                            : all.place_of_block(r, this_block()),
        all.nest, total);
}

/* True in the first warp of the last block of a group to get here. */
__device__ inline bool ends_group(const partials &all)
{
    if (all.per_group == 1 || all.nest == 0 || this_thread() >= warp_size)
        return false;
    const unsigned group = this_block() / all.per_group;
    const unsigned others = min(all.per_group, all.blocks - group * all.per_group) - 1;

    return __any_sync(~0U, this_thread() == 0 && atomicInc(&all.finished[group], others) == others);
}

/* All of the group's blocks have stored their totals, but those may still be on their way. */
template <class Total> __device__ inline void pass_group_on(const partials &all, int r, Total total)
{
    constexpr unsigned at_once = words_of<Total> <= plain_words ? 3 : 1;
    const unsigned group = this_block() / all.per_group;
    const unsigned end = min((group + 1) * all.per_group, all.blocks);

#pragma unroll 1
    for (unsigned b = group * all.per_group + this_thread(); b < end; b += at_once * warp_size) {
        Total later[at_once];
        for (bool arrived = false; !arrived;) {
            arrived = true;
            for (unsigned n = 0; n < at_once; n++)
                arrived &=
                    get(all.place_of_block(r, min(b + n * warp_size, end - 1)), all.nest, later[n]);
        }
        for (unsigned n = 0; n < at_once; n++)
            if (b + n * warp_size < end)
                total.take(later[n]);
    }
    combine_warp(total);
    if (this_thread() == 0)
        put(all.place_of_group(r, group), all.nest, total);
}

template <class Total> Total receive(const hpf_box *box, const partials &all, int r, Total total)
{
    int looks = 0;

    for (unsigned group = 0; all.nest != 0 && group < parts(all.blocks, all.per_group); group++) {
        Total later;
        while (!get(all.place_of_group(r, group), all.nest, later))
            if (++looks > most_looks)
                require(box, cudaStreamSynchronize(stream_of(box)));
        total.take(later);
    }
    return total;
}

} // namespace hpfi

#endif
