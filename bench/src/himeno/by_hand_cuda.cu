/* A thread takes four points of a row with 16-byte accesses, in each of a few planes. The
 * coefficients are loaded as streams, which leaves the caches to p. */
#include "by_hand_cuda.h"
#include "common/gpu.h"

/* A block's threads and planes: the fastest of 66 shapes on an H200. */
enum { WIDTH = 64, ROWS = 4, PLANES = 2, WARP = 32 };

/* Four points, and the one on either side. */
struct points {
    float at[6];
};

static __device__ points load_points(const float *p, bool sides)
{
    const float4 v = __ldg(reinterpret_cast<const float4 *>(p));
    return {{sides ? __ldg(p - 1) : 0, v.x, v.y, v.z, v.w, sides ? __ldg(p + 4) : 0}};
}

/* Returns the squared residuals of the four points from `at`, whose first has this k. */
static __device__ double relax_points(const cuda_grid &grid, size_t at, int k)
{
    const ptrdiff_t row = grid.extent[2], plane = row * grid.extent[1];
    float c[ARRAYS][4], next[4];
    points p[3][3];
    double gosa = 0;

#pragma unroll
    for (int a = A0; a < ARRAYS; a++) {
        const float4 v = __ldcs(reinterpret_cast<const float4 *>(grid.array[a] + at));
        c[a][0] = v.x, c[a][1] = v.y, c[a][2] = v.z, c[a][3] = v.w;
    }
#pragma unroll
    for (int i = -1; i <= 1; i++)
#pragma unroll
        for (int j = -1; j <= 1; j++)
            p[i + 1][j + 1] = load_points(grid.array[P] + at + i * plane + j * row, !i || !j);
#pragma unroll
    for (int n = 0; n < 4; n++) {
        const auto v = [&](int i, int j, int dk) { return p[i + 1][j + 1].at[n + 1 + dk]; };
        const float s = c[A0][n] * v(1, 0, 0) + c[A1][n] * v(0, 1, 0) + c[A2][n] * v(0, 0, 1) +
                        c[B0][n] * (v(1, 1, 0) - v(1, -1, 0) - v(-1, 1, 0) + v(-1, -1, 0)) +
                        c[B1][n] * (v(0, 1, 1) - v(0, -1, 1) - v(0, 1, -1) + v(0, -1, -1)) +
                        c[B2][n] * (v(1, 0, 1) - v(-1, 0, 1) - v(1, 0, -1) + v(-1, 0, -1)) +
                        c[C0][n] * v(-1, 0, 0) + c[C1][n] * v(0, -1, 0) + c[C2][n] * v(0, 0, -1) +
                        c[WRK1][n];
        const bool interior = k + n > 0 && k + n < grid.extent[2] - 1;
        const float residual = interior ? (s * c[A3][n] - v(0, 0, 0)) * c[BND][n] : 0;

        next[n] = v(0, 0, 0) + 0.8F * residual;
        gosa += double(residual) * double(residual);
    }
    *reinterpret_cast<float4 *>(grid.array[WRK2] + at) = {next[0], next[1], next[2], next[3]};
    return gosa;
}

static __global__ void relax(const __grid_constant__ cuda_grid grid, int planes)
{
    __shared__ double of_warp[WARP];
    const int k = 4 * (blockIdx.x * blockDim.x + threadIdx.x);
    const int j = 1 + blockIdx.y * blockDim.y + threadIdx.y, first = 1 + blockIdx.z * planes;
    const unsigned thread = threadIdx.y * blockDim.x + threadIdx.x;
    double gosa = 0;

    if (j < grid.extent[1] - 1 && k < grid.extent[2])
        for (int i = first; i < min(first + planes, grid.extent[0] - 1); i++)
            gosa += relax_points(grid, (size_t(i) * grid.extent[1] + j) * grid.extent[2] + k, k);
    for (int distance = WARP / 2; distance > 0; distance /= 2)
        gosa += __shfl_down_sync(~0U, gosa, distance);
    if (thread % WARP == 0)
        of_warp[thread / WARP] = gosa;
    __syncthreads();
    if (thread > 0)
        return;
    for (unsigned warp = 1; warp < blockDim.x * blockDim.y / WARP; warp++)
        gosa += of_warp[warp];
    atomicAdd(grid.gosa, gosa);
}

static unsigned parts(int count, int per_part)
{
    return (count + per_part - 1) / per_part;
}

/* wrk2 has the boundary of p, so the interior planes are copied whole. */
double cuda_iterate(const cuda_grid *grid)
{
    const int *extent = grid->extent;
    const size_t plane = size_t(extent[1]) * extent[2];
    const dim3 blocks(parts(extent[2], 4 * WIDTH), parts(extent[1] - 2, ROWS),
                      parts(extent[0] - 2, PLANES));
    double gosa = 0;

    gpu_zero(grid->gosa, sizeof gosa);
    relax<<<blocks, dim3(WIDTH, ROWS)>>>(*grid, PLANES);
    gpu_copy(grid->array[P] + plane, grid->array[WRK2] + plane,
             (extent[0] - 2) * plane * sizeof(float));
    gpu_copy(&gosa, grid->gosa, sizeof gosa);
    return gosa;
}
