/* The sweeps work in place, with all intermediates in registers and the next cell loaded ahead.
 * There are no ghost cells: a load beyond a wall takes the mirror image. Along y and z a thread
 * marches along a line. Along x a warp takes a few lines end to end, and its lanes pass their
 * results on through shared memory. */
#include "by_hand_cuda.h"
#include "common/gpu.h"
#include "impact3d/scheme.h"

enum { WARP = 32, THREADS = 128, LINES = 8 };

template <int axis>
static __device__ void load(double q[FIELDS], const cuda_cube &cube, size_t line, size_t step,
                            int n)
{
    const int image = n < 0 ? -1 - n : n >= cube.size ? 2 * cube.size - 1 - n : n;

#pragma unroll
    for (int f = 0; f < FIELDS; f++)
        q[f] = cube.field[turned_field(f, axis)][line + image * step];
}

/* A warp's ring has a place for each lane, and one for the last lane's cell of the round before. */
template <int axis>
static __device__ void pass(const double *now, double *before, int place, int from, int to)
{
    if constexpr (axis == 0) {
        __shared__ double ring[THREADS / WARP][WORK_SPACE][WARP + 1];
#pragma unroll
        for (int row = from; row < to; row++)
            ring[threadIdx.x / WARP][row][place] = now[row];
        __syncwarp();
#pragma unroll
        for (int row = from; row < to; row++)
            before[row] = ring[threadIdx.x / WARP][row][place ? place - 1 : WARP];
    }
}

/* Speeds are not negative, so their bits are ordered as they are. */
static __device__ void raise_to(double *fastest, double speed)
{
    for (int distance = WARP / 2; distance > 0; distance /= 2)
        speed = greater(speed, __shfl_down_sync(~0U, speed, distance));
    if (threadIdx.x % WARP == 0)
        atomicMax(reinterpret_cast<long long *>(fastest), __double_as_longlong(speed));
}

/* Along y and z three blocks fit a multiprocessor, and the kernels are faster if not told so. */
template <int axis, bool measure>
static __global__ void __launch_bounds__(THREADS, axis == 0 ? 4 : 2)
    sweep_lines(const __grid_constant__ cuda_cube cube, double gamma, double lambda)
{
    const int size = cube.size, span = size + 2 * REACH, lanes = axis == 0 ? WARP : 1;
    const size_t thread = size_t(blockIdx.x) * THREADS + threadIdx.x, plane = size_t(size) * size;
    const size_t step = axis == 0 ? 1 : axis == 1 ? size : plane;
    size_t line = axis == 0   ? thread / WARP * LINES * size
                  : axis == 1 ? thread / size * plane + thread % size
                              : thread;
    int n = int(thread % lanes) - REACH, place = threadIdx.x % WARP;
    double q[FIELDS], now[WORK_SPACE], before[WORK_SPACE], fastest = 0;

    load<axis>(q, cube, line, step, n);
#pragma unroll
    for (int row = 0; row < WORK_SPACE; row++)
        before[row] = 1;
    for (int left = axis == 0 ? LINES * span : span; left > 0; left -= lanes) {
        const size_t at = line + (n - REACH) * step;
        const bool complete = n >= REACH && int(thread % lanes) < left;

        q[MOMENTUM] = n < 0 || n >= size ? -q[MOMENTUM] : q[MOMENTUM];
        find_primitives(now, q, gamma);
        n += lanes;
        if (axis == 0 && n >= size + REACH)
            n -= span, line += size;
        if (int(thread % lanes) + lanes < left)
            load<axis>(q, cube, line, step, n);
        pass<axis>(now, before, place, ROOT_RHO, FACE_U);
        average_face(now, before, gamma);
        split_waves(now, before);
        pass<axis>(now, before, place, FACE_U, HALF_OVER_DELTA);
        limit_waves(now, before);
        pass<axis>(now, before, place, HALF_OVER_DELTA, TWICE_FLUX);
        start_flux(now, before, lambda);
        if (!is_subsonic(before))
            mend_sound_waves(now, before, lambda);
        weigh_waves(now, before);
        sum_waves(now, before);
        pass<axis>(now, before, place, TWICE_FLUX, WORK_SPACE);
        if (complete) {
            double cell[FIELDS];
#pragma unroll
            for (int f = 0; f < FIELDS; f++)
                cell[f] = advanced(cube.field[f][at], now, before, turned_field(f, axis), lambda);
#pragma unroll
            for (int f = 0; f < FIELDS; f++)
                cube.field[f][at] = cell[f];
            if (measure)
                fastest = greater(signal_speed(cell, gamma), fastest);
        }
#pragma unroll
        for (int row = 0; row < WORK_SPACE; row++)
            before[row] = now[row];
        place = place ? place - 1 : WARP;
    }
    if (measure)
        raise_to(cube.fastest, fastest);
}

double cuda_sweep(const cuda_cube *cube, sweep s)
{
    static void (*const kernel[AXES][2])(cuda_cube, double,
                                         double) = {{sweep_lines<0, false>, sweep_lines<0, true>},
                                                    {sweep_lines<1, false>, sweep_lines<1, true>},
                                                    {sweep_lines<2, false>, sweep_lines<2, true>}};
    const size_t lines = size_t(cube->size) * cube->size;
    const size_t threads = s.axis == 0 ? lines / LINES * WARP : lines;
    double fastest = 0;

    if (s.measure)
        gpu_zero(cube->fastest, sizeof fastest);
    kernel[s.axis][s.measure]<<<threads / THREADS, THREADS>>>(*cube, s.gamma, s.lambda);
    if (s.measure)
        gpu_copy(&fastest, cube->fastest, sizeof fastest);
    return fastest;
}
