#include "vendor.h"

#include "common/gpu.h"

#include <cstdio>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>
#include <cublas_v2.h>

/* The room is allocated once, as a program that repeats the call would. */
template <class Call> static void with_room(Call call)
{
    static void *room;
    static size_t bytes;

    if (!room) {
        gpu_require(call(nullptr, bytes));
        room = gpu_alloc(bytes);
    }
    gpu_require(call(room, bytes));
}

void cub_sort(double *to, const double *from, int count)
{
    with_room([&](void *room, size_t &bytes) {
        return cub::DeviceRadixSort::SortKeys(room, bytes, from, to, count);
    });
}

void cub_scan(double *to, const double *from, int count)
{
    with_room([&](void *room, size_t &bytes) {
        return cub::DeviceScan::InclusiveSum(room, bytes, from, to, count);
    });
}

void cublas_multiply(double *c, const double *a, const double *b, int edge)
{
    static cublasHandle_t handle;
    const double one = 1, zero = 0;
    cublasStatus_t status = handle ? CUBLAS_STATUS_SUCCESS : cublasCreate(&handle);

    if (status == CUBLAS_STATUS_SUCCESS)
        status = cublasDgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, edge, edge, edge, &one, a, edge, b,
                             edge, &zero, c, edge);
    if (status == CUBLAS_STATUS_SUCCESS)
        return;
    fprintf(stderr, "cuBLAS failed: %s\n", cublasGetStatusString(status));
    abort();
}
