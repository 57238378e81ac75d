/* The part of the CUDA driver that the library uses, found at run time. The declarations follow
 * its binary interface on 64-bit Linux, so building needs no CUDA header. See driver_abi.c. */
#ifndef HPFI_DEVICE_DRIVER_H
#define HPFI_DEVICE_DRIVER_H

#include "device/cublas.h"
#include "device/device.h"
#include "device/image.h"
#include "device/streams.h"

enum {
    HPFI_CUDA_OUT_OF_MEMORY = 2,
    HPFI_CUDA_POINTER_KIND = 2,
    HPFI_CUDA_POINTER_FOR_KERNELS = 3,
    HPFI_CUDA_POINTER_ORDINAL = 9,
    HPFI_CUDA_KIND_DEVICE = 2,
    HPFI_CUDA_KIND_UNIFIED = 4,
    HPFI_CUDA_WIDEST_PITCH = 11,
    HPFI_CUDA_UNIFIED_ADDRESSING = 41,
    HPFI_CUDA_PIN_MAPPED = 2,
    HPFI_CUDA_NON_BLOCKING = 1,
    HPFI_CUDA_WITHOUT_TIMING = 2,
    HPFI_CUDA_RELAXED = 2,
    HPFI_CUDA_LAZY_PEER_ACCESS = 1
};

/* CUDA_MEMCPY2D */
typedef struct {
    struct {
        size_t x, y;
        int kind;
        const void *host, *address, *array;
        size_t pitch;
    } from, to;
    size_t row_bytes, rows;
} hpfi_cuda_rectangle;

/* X(member, symbol, parameters); each returns 0 or an error code. */
#define HPFI_DRIVER_CALLS(X)                                                                       \
    X(error_text, cuGetErrorString, (int, const char **))                                          \
    X(init, cuInit, (unsigned))                                                                    \
    X(count_devices, cuDeviceGetCount, (int *))                                                    \
    X(get_device, cuDeviceGet, (int *, int))                                                       \
    X(describe_device, cuDeviceGetAttribute, (int *, int, int))                                    \
    X(retain_primary, cuDevicePrimaryCtxRetain, (void **, int))                                    \
    X(get_current, cuCtxGetCurrent, (void **))                                                     \
    X(set_current, cuCtxSetCurrent, (void *))                                                      \
    X(current_device, cuCtxGetDevice, (int *))                                                     \
    X(load_module, cuModuleLoadData, (void **, const void *))                                      \
    X(unload_module, cuModuleUnload, (void *))                                                     \
    X(get_function, cuModuleGetFunction, (void **, void *, const char *))                          \
    X(launch, cuLaunchKernel,                                                                      \
      (void *, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, void *,       \
       void **, void **))                                                                          \
    X(wait, cuStreamSynchronize, (void *))                                                         \
    X(create_stream, cuStreamCreateWithPriority, (void **, unsigned, int))                         \
    X(destroy_stream, cuStreamDestroy_v2, (void *))                                                \
    X(create_event, cuEventCreate, (void **, unsigned))                                            \
    X(destroy_event, cuEventDestroy_v2, (void *))                                                  \
    X(record_event, cuEventRecord, (void *, void *))                                               \
    X(follow_event, cuStreamWaitEvent, (void *, void *, unsigned))                                 \
    X(wait_for_event, cuEventSynchronize, (void *))                                                \
    X(time_between, cuEventElapsedTime, (float *, void *, void *))                                 \
    X(begin_capture, cuStreamBeginCapture_v2, (void *, int))                                       \
    X(end_capture, cuStreamEndCapture, (void *, void **))                                          \
    X(destroy_captured, cuGraphDestroy, (void *))                                                  \
    X(instantiate_graph, cuGraphInstantiateWithFlags, (void **, void *, unsigned long long))       \
    X(update_graph, cuGraphExecUpdate, (void *, void *, void **, int *))                           \
    X(launch_graph, cuGraphLaunch, (void *, void *))                                               \
    X(destroy_graph, cuGraphExecDestroy, (void *))                                                 \
    X(allocate, cuMemAlloc_v2, (void **, size_t))                                                  \
    X(release, cuMemFree_v2, (void *))                                                             \
    X(allocate_pinned, cuMemHostAlloc, (void **, size_t, unsigned))                                \
    X(release_pinned, cuMemFreeHost, (void *))                                                     \
    X(set_bytes, cuMemsetD8Async, (void *, unsigned char, size_t, void *))                         \
    X(copy, cuMemcpyAsync, (void *, const void *, size_t, void *))                                 \
    X(copy_rectangle, cuMemcpy2DAsync_v2, (const hpfi_cuda_rectangle *, void *))                   \
    X(describe_pointer, cuPointerGetAttributes, (unsigned, const int *, void **, uintptr_t))       \
    X(export_memory, cuIpcGetMemHandle, (hpfi_device_handle *, void *))                            \
    X(import_memory, cuIpcOpenMemHandle_v2, (void **, hpfi_device_handle, unsigned))               \
    X(close_import, cuIpcCloseMemHandle, (void *))

typedef struct {
/* NOLINTNEXTLINE(bugprone-macro-parentheses) */
#define HPFI_DRIVER_MEMBER(member, symbol, parameters) int(*member) parameters;
    HPFI_DRIVER_CALLS(HPFI_DRIVER_MEMBER)
} hpfi_driver;

struct hpfi_device {
    hpfi_driver driver;
    int ordinal, widest_pitch;
    void *context, *stream;
    void *module[HPFI_MOST_IMAGES], *kernel[HPFI_DEVICE_KERNELS];
    hpfi_cublas cublas;
    void *radix_sort;             /* an hpfi_radix_sorter, once it is loaded */
    hpfi_device_block value;      /* of the latest fill */
    hpfi_vector buffers;          /* see buffers.c */
    hpfi_vector exports, imports; /* see ipc.c */
    /* See streams.c. */
    void *second_stream, *between_streams;
    int64_t waits;
    bool has_profiler;
    struct {
        hpfi_device_observer *observer;
        void *argument;
        hpfi_device_work work;
        bool under_way;
    } observation;
};

hpf_status hpfi_driver_load(hpfi_driver *driver);
/* Turn the result of a driver call into a status. `doing` follows "cannot". */
hpf_status hpfi_driver_status(const hpfi_driver *driver, int code, const char *doing);
/* Make the device current on this thread, and give its driver. */
const hpfi_driver *hpfi_device_enter(const hpfi_device *device);

#define HPFI_DRIVE(device, doing, call)                                                            \
    hpfi_driver_status(&(device)->driver, hpfi_device_enter(device)->call, doing)

hpf_status hpfi_device_launch(hpfi_device *device, hpfi_device_kernel kernel, unsigned blocks,
                              void *arguments[]);

#endif
