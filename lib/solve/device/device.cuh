/* The backend for arrays on a GPU: cuFFT, and kernels on the context's stream. */
#ifndef HPFS_DEVICE_DEVICE_CUH
#define HPFS_DEVICE_DEVICE_CUH

#include "solve/base/backend.h"

#include <cuda_runtime.h>

enum { HPFS_BLOCK_THREADS = 128 };

/* Memory on the GPU that grows to the largest request. */
struct hpfs_room {
    char *memory;
    size_t bytes;
};

struct hpfs_device {
    hpfs_backend backend;
    cudaStream_t stream;
    hpf_status status; /* the first failure since `finish` */
    char message[256];
    int *not_finite; /* pinned */
    hpfs_room lines, factors;
};

/* Make the GPU current and fetch the stream. NULL after a failure. */
hpfs_device *hpfs_device_enter(hpfs_backend *backend);
/* Keep a failure for `finish`. `doing` follows "cannot". */
void hpfs_device_fail(hpfs_device *device, hpf_status status, const char *doing, const char *why);
bool hpfs_device_check(hpfs_device *device, cudaError_t code, const char *doing);
/* NULL after a failure. */
char *hpfs_device_reserve(hpfs_device *device, hpfs_room *room, size_t bytes);
/* Set hpf_last_error(), unless the status is success. */
hpf_status hpfs_device_report(hpf_status status, const char *message);

template <class Task>
void hpfs_device_launch(hpfs_device *device, void (*kernel)(Task), hpf_index threads, Task task)
{
    const hpf_index blocks = hpfs_least(hpfs_divide_up(threads, HPFS_BLOCK_THREADS), 1 << 20);
    void *arguments[] = {&task};

    if (threads > 0 && device->status == HPF_SUCCESS)
        hpfs_device_check(device,
                          cudaLaunchKernel((const void *)kernel, dim3((unsigned)blocks),
                                           dim3(HPFS_BLOCK_THREADS), arguments, 0, device->stream),
                          "launch a kernel");
}

#define HPFS_FOR_THREADS(number, threads)                                                          \
    for (hpf_index number = (hpf_index)blockIdx.x * blockDim.x + threadIdx.x; number < (threads);  \
         number += (hpf_index)gridDim.x * blockDim.x)

/* The elements of two blocks together, in an order that gives neighbours to neighbouring threads.
 */
struct hpfs_walk {
    int ndims, dim[HPF_MAX_DIMS];
    hpf_index elements, count[HPF_MAX_DIMS];
    ptrdiff_t to_stride[HPF_MAX_DIMS], from_stride[HPF_MAX_DIMS];
    char *to;
    const char *from;
};

/* With the counts of `to`, and the dimensions by their strides in `lead`. Those of one index are
 * left out. */
hpfs_walk hpfs_walk_of(const hpfs_block &to, const hpfs_block &from, const hpfs_block &lead);

/* Calls `visit(position, index)` for each dimension of the walk. */
template <class Visit>
__device__ void hpfs_walk_to(const hpfs_walk &walk, hpf_index number, Visit visit)
{
#pragma unroll
    for (int i = 0; i < HPF_MAX_DIMS; i++) {
        if (i == walk.ndims)
            break;
        const hpf_index rest =
            i + 1 < walk.ndims ? (hpf_index)((uint64_t)number / (uint64_t)walk.count[i]) : 0;
        visit(i, number - rest * walk.count[i]);
        number = rest;
    }
}

void hpfs_device_filter(hpfs_device *device, const hpfs_block &to, const hpfs_block &from,
                        const hpfs_filter &filter, bool add);

hpf_status hpfs_device_plan(hpfs_backend *backend, hpfs_transform *transform);
void hpfs_device_unplan(hpfs_backend *backend, hpfs_transform *transform);
void hpfs_device_transform(hpfs_backend *backend, hpfs_transform *transform, const hpfs_block *to,
                           const hpfs_block *between, const hpfs_block *from,
                           const hpfs_filter *filter);
/* It takes all rows at once. */
void hpfs_device_sweep(hpfs_backend *backend, const hpfs_sweep *sweep);

#endif
