/** @file
 * How the reductions of a CUDA nest get from its threads to the host. Nothing here is for programs
 * to use.
 *
 * Each block combines its threads' totals. A few blocks write theirs straight to the host's memory.
 * Those of many are first combined by a second launch. So no block ever waits for another, and the
 * grouping depends only on the grid.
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

template <class Total> constexpr int words_of = (sizeof(Total) + 3) / 4;

/* The host's room for one reduction holds the totals of so many blocks. */
enum { most_plain_totals = 512, most_totals = 128 };
enum { host_words = most_totals * words_of<binned_total<double>> };
/* Watching for a result is quicker than asking the driver. This many looks take a few
 * milliseconds, after which the difference no longer counts. */
enum { most_looks = 1 << 22 };

struct partials {
    /* Reduction r of block b is at `of_block + (r * blocks + b) * bytes`. NULL if the blocks write
     * to the host. */
    char *of_block;
    /* Each word there holds 32 bits of a total above the nest's number, so the host can tell that
     * it has arrived, and the writer needs no fence. */
    volatile uint64_t *on_host;
    size_t blocks;
    uint32_t bytes, nest;
    bool continues; /* an earlier launch of the nest has left totals for the same blocks */
};

/* The memory lasts as long as the thread, unless that moves to another GPU or needs more. */
inline char *room_for_totals(const hpf_box *box, size_t bytes)
{
    static thread_local void *memory;
    static thread_local size_t room;
    static thread_local int room_device;
    static thread_local bool pinned;
    int device = 0;

    require(box, cudaGetDevice(&device));
    if (bytes > room || device != room_device) {
        const bool had_error = cudaPeekAtLastError() != cudaSuccess;
        require(box, pinned ? cudaFreeHost(memory) : cudaFree(memory));
        /* The program may have taken all of the GPU's memory. The host's is only slower. */
        pinned = cudaMalloc(&memory, bytes) != cudaSuccess;
        if (pinned)
            require(box, cudaHostAlloc(&memory, bytes, cudaHostAllocMapped));
        if (pinned && !had_error)
            (void)cudaGetLastError();
        room = bytes;
        room_device = device;
    }
    return static_cast<char *>(memory);
}

inline partials partials_for(const hpf_box *box, int reductions, size_t blocks, bool plain)
{
    static thread_local uint64_t *on_host;
    static thread_local uint32_t nests;
    const size_t host_bytes = size_t(HPFI_NEST_REDUCTIONS) * host_words * sizeof *on_host;
    const uint32_t bytes = plain ? sizeof(uint64_t) : sizeof(binned_total<double>);

    if (!on_host)
        require(box,
                cudaHostAlloc(&on_host, host_bytes, cudaHostAllocPortable | cudaHostAllocMapped));
    if (nests == 0 || nests == UINT32_MAX) {
        memset(on_host, 0, host_bytes);
        nests = 0;
    }
    const bool direct = plain && blocks <= most_plain_totals;
    char *of_block = direct ? nullptr : room_for_totals(box, size_t(reductions) * blocks * bytes);
    return {of_block, on_host, blocks, bytes, ++nests, false};
}

template <class Total> __device__ inline Total &total_of_block(const partials &all, int r, size_t b)
{
    return *reinterpret_cast<Total *>(all.of_block + (r * all.blocks + b) * all.bytes);
}

/* Combine a block's totals in its first thread, for which this returns true. */
template <class Total> __device__ inline bool combine_block(Total &total)
{
    __shared__ Total of_warp[HPF_NEST_WARPS];
    const unsigned thread = threadIdx.y * blockDim.x + threadIdx.x;

#pragma unroll(sizeof(Total) <= sizeof(uint64_t) ? 5 : 1)
    for (int distance = warp_size / 2; distance > 0; distance /= 2) {
        uint32_t word[words_of<Total>] = {};
        Total later;
        memcpy(word, &total, sizeof total);
        for (int w = 0; w < words_of<Total>; w++)
            word[w] = __shfl_down_sync(~0U, word[w], distance);
        memcpy(&later, word, sizeof later);
        total.take(later);
    }
    __syncthreads();
    if (thread % warp_size == 0)
        of_warp[thread / warp_size] = total;
    __syncthreads();
#pragma unroll 1
    for (int warp = 1; thread == 0 && warp < HPF_NEST_WARPS; warp++)
        total.take(of_warp[warp]);
    return thread == 0;
}

template <class Total> __device__ inline void pass_on(const partials &all, int r, Total total)
{
    const size_t block = size_t(blockIdx.y) * gridDim.x + blockIdx.x;
    uint32_t word[words_of<Total>] = {};

    if (!combine_block(total))
        return;
    if (all.of_block) {
        if (all.continues)
            total.take(total_of_block<Total>(all, r, block));
        total_of_block<Total>(all, r, block) = total;
        return;
    }
    memcpy(word, &total, sizeof total);
    for (int w = 0; w < words_of<Total>; w++)
        all.on_host[r * host_words + block * words_of<Total> + w] =
            uint64_t(word[w]) << 32 | all.nest;
}

template <class Total> __global__ void combine_blocks(partials all, int r, Total total)
{
    for (size_t b = blockIdx.x * block_size + threadIdx.x; b < all.blocks;
         b += gridDim.x * block_size)
        total.take(total_of_block<Total>(all, r, b));
    all.of_block = nullptr;
    pass_on(all, r, total);
}

inline unsigned totals_on_host(const partials &all)
{
    const hpf_index blocks = hpf_index(all.blocks), combining = parts(blocks, block_size);
    return unsigned(!all.of_block ? blocks : combining < most_totals ? combining : +most_totals);
}

inline bool results_are_wanted(const hpf_box *box)
{
    return !box->device_nest || !box->device_nest->results_unread;
}

template <class Total>
void send_to_host(const hpf_box *box, const partials &all, int r, Total empty)
{
    if (all.of_block && results_are_wanted(box))
        launch_on(box, combine_blocks<Total>, totals_on_host(all), block_size, all, r, empty);
}

template <class Total> Total receive(const hpf_box *box, const partials &all, int r, Total total)
{
    const volatile uint64_t *next = all.on_host + r * host_words;
    int looks = 0;

    for (unsigned n = results_are_wanted(box) ? totals_on_host(all) : 0; n > 0; n--) {
        uint32_t word[words_of<Total>];
        Total later;
        for (int w = 0; w < words_of<Total>; w++, next++) {
            uint64_t arrived;
            while (uint32_t(arrived = *next) != all.nest)
                if (++looks > most_looks)
                    require(box, cudaStreamSynchronize(stream_of(box)));
            word[w] = uint32_t(arrived >> 32);
        }
        memcpy(&later, word, sizeof later);
        total.take(later);
    }
    return total;
}

} // namespace hpfi

#endif
