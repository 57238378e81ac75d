/* CUB's radix sort, as a module that the first sort on a GPU loads. */
#include "device/ops/radix_sort.h"

#define CCCL_DISABLE_NVTX
#include <cub/device/device_radix_sort.cuh>

template <class Word> static cudaError_t sort(hpfi_radix_task *task, cudaStream_t stream)
{
    cub::DoubleBuffer<Word> both(reinterpret_cast<Word *>(task->words),
                                 reinterpret_cast<Word *>(task->spare));
    const cudaError_t error = cub::DeviceRadixSort::SortKeys(
        task->room, task->room_bytes, both, task->count, task->first_bit, task->end_bit, stream);

    task->words = reinterpret_cast<char *>(both.Current());
    task->spare = reinterpret_cast<char *>(both.Alternate());
    return error;
}

extern "C" __attribute__((visibility("default"))) hpfi_radix_sorter hpfi_radix_sort;

const char *hpfi_radix_sort(hpfi_radix_task *task, void *stream)
{
    const auto of_width = task->word_size == sizeof(uint32_t)   ? sort<uint32_t>
                          : task->word_size == sizeof(uint64_t) ? sort<uint64_t>
                                                                : sort<__uint128_t>;

    /* CUB would take an earlier error for its own. */
    cudaGetLastError();
    const cudaError_t error = of_width(task, static_cast<cudaStream_t>(stream));
    return error == cudaSuccess ? nullptr : cudaGetErrorString(error);
}
