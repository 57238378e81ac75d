/* As much of CUDA C++ as the kernel macros and the library's own kernels use, for the host's
 * compiler.
 */
#ifndef TEST_DEVICE_EMULATOR_CUDA_RUNTIME_H
#define TEST_DEVICE_EMULATOR_CUDA_RUNTIME_H

#include <algorithm>
#include <functional>
#include <math.h>
#include <stdint.h>
#include <string.h>
#include <utility>

#define __host__
#define __device__
#define __global__
#define __grid_constant__
#define __launch_bounds__(...)
#define __forceinline__ inline
#define __noinline__
/* One block runs at a time. */
#define __shared__ static

using std::max;
using std::min;

struct dim3 {
    unsigned x, y, z;
    dim3(unsigned across = 1, unsigned down = 1, unsigned deep = 1) : x(across), y(down), z(deep)
    {
    }
};

struct alignas(16) uint4 {
    unsigned x, y, z, w;
};

extern dim3 threadIdx, blockIdx, blockDim, gridDim;

int __syncthreads_count(int holds);
/* What each thread of the warp has given. */
const uint32_t *exchange_in_warp(uint32_t value);

inline int lane_in_warp()
{
    return (threadIdx.y * blockDim.x + threadIdx.x) % 32;
}

inline uint32_t __shfl_sync(unsigned, uint32_t value, int lane, int width = 32)
{
    return exchange_in_warp(value)[lane_in_warp() / width * width + lane];
}

inline uint32_t __shfl_up_sync(unsigned mask, uint32_t value, int distance, int width = 32)
{
    const int lane = lane_in_warp() % width;
    return __shfl_sync(mask, value, lane >= distance ? lane - distance : lane, width);
}

inline uint32_t __shfl_down_sync(unsigned mask, uint32_t value, int distance)
{
    const int lane = lane_in_warp();
    return __shfl_sync(mask, value, lane + distance < 32 ? lane + distance : lane);
}

inline unsigned __ballot_sync(unsigned, int vote)
{
    const uint32_t *votes = exchange_in_warp(vote != 0);
    unsigned all = 0;

    for (int lane = 0; lane < 32; lane++)
        all |= votes[lane] << lane;
    return all;
}

#define __any_sync(mask, holds) (__ballot_sync(mask, holds) != 0)

inline unsigned atomicInc(unsigned *counter, unsigned most)
{
    return std::exchange(*counter, *counter >= most ? 0 : *counter + 1);
}

inline int __syncthreads_or(int holds)
{
    return __syncthreads_count(holds) > 0;
}

inline void __syncthreads()
{
    __syncthreads_count(0);
}

#define __popc __builtin_popcount
#define __ffs __builtin_ffs
#define __clz __builtin_clz
#define atomicMin(at, value) (*(at) = min(*(at), value))
#define atomicMax(at, value) (*(at) = max(*(at), value))
#define __int_as_float(bits) __builtin_bit_cast(float, bits)
#define __longlong_as_double(bits) __builtin_bit_cast(double, bits)
#define __float_as_int(value) __builtin_bit_cast(int, value)
#define __double_as_longlong(value) __builtin_bit_cast(long long, value)

enum cudaError_t { cudaSuccess, cudaErrorInvalidValue, cudaErrorMemoryAllocation };
enum { cudaHostAllocPortable = 1, cudaHostAllocMapped = 2 };
typedef struct emulated_stream *cudaStream_t;
#define cudaStreamLegacy nullptr

const char *cudaGetErrorString(cudaError_t error);
cudaError_t cudaGetLastError();
cudaError_t cudaPeekAtLastError();
cudaError_t cudaGetDevice(int *device);
cudaError_t cudaMalloc(void **memory, size_t bytes);
cudaError_t cudaFree(void *memory);
cudaError_t cudaMemsetAsync(void *memory, int value, size_t bytes, cudaStream_t stream);
cudaError_t cudaStreamSynchronize(cudaStream_t stream);
#define cudaHostAlloc(memory, bytes, flags) cudaMalloc(reinterpret_cast<void **>(memory), bytes)
#define cudaFreeHost cudaFree

typedef std::function<void()> work;

cudaError_t emulate_launch(dim3 grid, dim3 block, cudaStream_t stream, const work &thread);

template <class... Parameters, size_t... n>
work with_arguments(void (*kernel)(Parameters...), void **given, std::index_sequence<n...>)
{
    return std::bind(kernel, *static_cast<Parameters *>(given[n])...);
}

template <class... Parameters>
cudaError_t cudaLaunchKernel(void (*kernel)(Parameters...), dim3 grid, dim3 block, void **given,
                             size_t, cudaStream_t stream)
{
    return emulate_launch(grid, block, stream,
                          with_arguments(kernel, given, std::index_sequence_for<Parameters...>()));
}

#endif
