#include "hand.h"

#include "common/gpu.h"

void *hand_pinned(size_t bytes)
{
    void *memory = nullptr;

    gpu_require(cudaMallocHost(&memory, bytes));
    return memory;
}

void hand_pinned_free(void *memory)
{
    gpu_require(cudaFreeHost(memory));
}

void hand_copy(void *to, const void *from, size_t bytes)
{
    gpu_require(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, nullptr));
}

static __global__ void copy_face(double *to, const double *from, long count, long step, long row)
{
    const long i = blockIdx.x * blockDim.x + threadIdx.x, at = i * step + blockIdx.y * row;

    if (i < count)
        to[at] = from[at];
}

void hand_wrap_faces(hand_field f, int dim)
{
    const int a = dim == 0 ? 1 : 0, b = dim == 2 ? 1 : 2;
    const long step = f.stride[dim], period = f.count[dim] * step;
    const dim3 grid((f.count[a] + 255) / 256, f.count[b]);

    copy_face<<<grid, 256>>>(f.data - step, f.data - step + period, f.count[a], f.stride[a],
                             f.stride[b]);
    copy_face<<<grid, 256>>>(f.data + period, f.data, f.count[a], f.stride[a], f.stride[b]);
}

static __device__ double number_of(long i, long j, long k)
{
    return double(1 + i + (j << 16) + (k << 32));
}

static __device__ unsigned long long wrong_cells;

/* A block takes a stored row. With no planes it numbers the cells, and otherwise checks them. */
static __global__ void visit(hand_field f, long planes, bool swapped)
{
    const long j = long(blockIdx.x) - 1, k = long(blockIdx.y) - 1;

    for (long i = long(threadIdx.x) - 1; i <= f.count[0]; i += blockDim.x) {
        double &cell = f.data[i + j * f.stride[1] + k * f.stride[2]];
        const int outside =
            (i < 0 || i == f.count[0]) + (j < 0 || j == f.count[1]) + (k < 0 || k == f.count[2]);
        if (planes == 0)
            cell = outside ? -1 : number_of(i, j, f.first_plane + k);
        else if (swapped ? outside == 0 && cell != number_of(j, i, f.first_plane + k)
                         : outside < 2 && cell != number_of((i + f.count[0]) % f.count[0],
                                                            (j + f.count[1]) % f.count[1],
                                                            (f.first_plane + k + planes) % planes))
            atomicAdd(&wrong_cells, 1);
    }
}

void hand_number(hand_field field)
{
    visit<<<dim3(field.count[1] + 2, field.count[2] + 2), 256>>>(field, 0, false);
}

long hand_count_wrong(hand_field field, long planes, int swapped)
{
    unsigned long long wrong = 0;

    gpu_require(cudaMemcpyToSymbol(wrong_cells, &wrong, sizeof wrong));
    visit<<<dim3(field.count[1] + 2, field.count[2] + 2), 256>>>(field, planes, swapped);
    gpu_wait();
    gpu_require(cudaMemcpyFromSymbol(&wrong, wrong_cells, sizeof wrong));
    return long(wrong);
}
