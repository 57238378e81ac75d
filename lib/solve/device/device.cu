#include "solve/device/device.cuh"

#include "hpfrt/device.h"

#include <stdio.h>
#include <stdlib.h>

/* From hpfrt/binding.h and hpfrt/context.h, which need mpi.h; nvcc is not told where that is. */
extern "C" hpf_status hpf_agree(hpf_context *context, hpf_status status, const char *message);
extern "C" const char *hpf_last_error(void);

hpf_status hpfs_device_report(hpf_status status, const char *message)
{
    return hpf_agree(nullptr, status, message);
}

static void make_current(hpfs_device *device)
{
    void *stream = nullptr;

    if (hpf_device_stream(device->backend.context, &stream) != HPF_SUCCESS)
        hpfs_device_fail(device, HPF_ERR_DEVICE, "reach the GPU", hpf_last_error());
    device->stream = (cudaStream_t)stream;
}

hpfs_device *hpfs_device_enter(hpfs_backend *backend)
{
    hpfs_device *device = (hpfs_device *)backend;

    make_current(device);
    return device->status == HPF_SUCCESS ? device : nullptr;
}

void hpfs_device_fail(hpfs_device *device, hpf_status status, const char *doing, const char *why)
{
    if (device->status != HPF_SUCCESS)
        return;
    device->status = status;
    snprintf(device->message, sizeof device->message, "cannot %s: %s", doing, why);
}

bool hpfs_device_check(hpfs_device *device, cudaError_t code, const char *doing)
{
    if (code != cudaSuccess)
        hpfs_device_fail(device, code == cudaErrorMemoryAllocation ? HPF_ERR_NOMEM : HPF_ERR_DEVICE,
                         doing, cudaGetErrorString(code));
    return code == cudaSuccess;
}

static hpf_status take_failure(hpfs_device *device)
{
    const hpf_status status = hpfs_device_report(device->status, device->message);

    device->status = HPF_SUCCESS;
    return status;
}

char *hpfs_device_reserve(hpfs_device *device, hpfs_room *room, size_t bytes)
{
    if (bytes > room->bytes) {
        cudaFree(room->memory);
        *room = {};
        if (hpfs_device_check(device, cudaMalloc(&room->memory, bytes),
                              "get a solver's work space"))
            room->bytes = bytes;
    }
    return room->memory;
}

static void close_device(hpfs_backend *backend)
{
    hpfs_device *device = (hpfs_device *)backend;

    make_current(device);
    cudaFree(device->lines.memory);
    cudaFree(device->factors.memory);
    cudaFreeHost(device->not_finite);
    free(device);
}

static void *allocate(hpfs_backend *backend, hpf_index count, size_t size, hpf_status *status)
{
    hpfs_device *device = (hpfs_device *)backend;
    const size_t bytes = (size_t)count * size;
    void *memory = nullptr;

    if (*status != HPF_SUCCESS || bytes == 0)
        return nullptr;
    if (hpfs_device_enter(backend) &&
        hpfs_device_check(device, cudaMalloc(&memory, bytes), "get memory on the GPU"))
        hpfs_device_check(device, cudaMemsetAsync(memory, 0, bytes, device->stream),
                          "clear memory");
    *status = take_failure(device);
    return memory;
}

static void release(hpfs_backend *backend, void *memory)
{
    make_current((hpfs_device *)backend);
    cudaFree(memory);
}

static void move_bytes(hpfs_backend *backend, void *to, const void *from, size_t bytes)
{
    hpfs_device *device = hpfs_device_enter(backend);

    if (device && bytes > 0 &&
        hpfs_device_check(
            device, cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, device->stream), "copy"))
        hpfs_device_check(device, cudaStreamSynchronize(device->stream), "finish a copy");
}

hpfs_walk hpfs_walk_of(const hpfs_block &to, const hpfs_block &from, const hpfs_block &lead)
{
    hpfs_walk walk = {};
    hpfs_block sorted = lead;
    unsigned taken = 0;

    walk.elements = hpfs_block_elements(&to);
    walk.to = to.data;
    walk.from = from.data;
    for (int d = 0; d < to.ndims; d++)
        sorted.count[d] = to.count[d];
    for (int d; (d = hpfs_block_fastest(&sorted, taken)) >= 0; taken |= 1U << d, walk.ndims++) {
        walk.dim[walk.ndims] = d;
        walk.count[walk.ndims] = to.count[d];
        walk.to_stride[walk.ndims] = to.stride[d];
        walk.from_stride[walk.ndims] = from.stride[d];
    }
    return walk;
}

struct filter_task {
    hpfs_walk walk;
    int parts;
    bool add;
    double scale;
    const double *factor[HPF_MAX_DIMS];
};

template <class Real>
static __global__ void filter_elements(const __grid_constant__ filter_task task)
{
    HPFS_FOR_THREADS(number, task.walk.elements)
    {
        char *to = task.walk.to;
        const char *from = task.walk.from;
        double by = task.scale;
        hpfs_walk_to(task.walk, number, [&](int position, hpf_index i) {
            to += i * task.walk.to_stride[position];
            from += i * task.walk.from_stride[position];
            by *= task.factor[position] ? task.factor[position][i] : 1;
        });
        const Real re = (Real)by * ((const Real *)from)[0],
                   im = (Real)by * ((const Real *)from)[task.parts - 1];
        ((Real *)to)[0] = task.add ? ((Real *)to)[0] + re : re;
        if (task.parts == 2)
            ((Real *)to)[1] = task.add ? ((Real *)to)[1] + im : im;
    }
}

void hpfs_device_filter(hpfs_device *device, const hpfs_block &to, const hpfs_block &from,
                        const hpfs_filter &filter, bool add)
{
    filter_task task = {
        hpfs_walk_of(to, from, to), hpfs_is_complex(to.type) ? 2 : 1, add, filter.scale, {}};
    size_t entries = 0;

    if (task.walk.elements == 0)
        return;
    for (int d = 0; d < to.ndims; d++) {
        entries += filter.factor[d] ? (size_t)to.count[d] : 0;
        task.scale *= filter.factor[d] && to.count[d] == 1 ? filter.factor[d][0] : 1;
    }
    double *room =
        (double *)hpfs_device_reserve(device, &device->factors, entries * sizeof(double));
    /* A device's FFT has one chunk, so its factors are consecutive. */
    for (int i = 0; room && i < task.walk.ndims; i++)
        if (const double *factor = filter.factor[task.walk.dim[i]]) {
            move_bytes(&device->backend, room, factor, (size_t)task.walk.count[i] * sizeof(double));
            task.factor[i] = room;
            room += task.walk.count[i];
        }
    hpfs_device_launch(device,
                       hpfs_is_single(to.type) ? filter_elements<float> : filter_elements<double>,
                       task.walk.elements, task);
}

static void copy(hpfs_backend *backend, const hpfs_block *to, const hpfs_block *from, bool add)
{
    if (hpfs_device *device = hpfs_device_enter(backend))
        hpfs_device_filter(device, *to, *from, hpfs_filter{1, {}, {}}, add);
}

struct inspect_task {
    hpfs_walk walk;
    int parts;
    int *not_finite;
};

template <class Real>
static __global__ void inspect_elements(const __grid_constant__ inspect_task task)
{
    HPFS_FOR_THREADS(number, task.walk.elements)
    {
        const char *from = task.walk.from;
        hpfs_walk_to(task.walk, number, [&](int position, hpf_index i) {
            from += i * task.walk.from_stride[position];
        });
        for (int c = 0; c < task.parts; c++)
            if (!isfinite(((const Real *)from)[c]))
                *task.not_finite = 1;
    }
}

static void inspect(hpfs_backend *backend, const hpfs_block *block)
{
    if (hpfs_device *device = hpfs_device_enter(backend))
        hpfs_device_launch(device,
                           hpfs_is_single(block->type) ? inspect_elements<float>
                                                       : inspect_elements<double>,
                           hpfs_block_elements(block),
                           inspect_task{hpfs_walk_of(*block, *block, *block),
                                        hpfs_is_complex(block->type) ? 2 : 1, device->not_finite});
}

static hpf_status finish(hpfs_backend *backend, bool *finite)
{
    hpfs_device *device = (hpfs_device *)backend;

    make_current(device);
    hpfs_device_check(device, cudaStreamSynchronize(device->stream),
                      "finish a solver's work on the GPU");
    *finite = !*device->not_finite;
    *device->not_finite = 0;
    return take_failure(device);
}

hpf_status hpfs_device_open(hpf_context *context, hpfs_backend **backend)
{
    hpfs_device *device = (hpfs_device *)calloc(1, sizeof *device);

    if (!device)
        return hpfs_device_report(HPF_ERR_NOMEM, "out of memory");
    device->backend = {context,
                       false,
                       close_device,
                       allocate,
                       release,
                       move_bytes,
                       move_bytes,
                       copy,
                       inspect,
                       finish,
                       hpfs_device_plan,
                       hpfs_device_unplan,
                       hpfs_device_transform,
                       hpfs_device_sweep};
    *backend = &device->backend;
    if (hpfs_device_enter(*backend) &&
        hpfs_device_check(device, cudaMallocHost(&device->not_finite, sizeof(int)),
                          "get pinned memory"))
        *device->not_finite = 0;
    return take_failure(device);
}
