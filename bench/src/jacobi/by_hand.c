/* Jacobi sweeps in plain MPI and OpenMP, with or without bands of rows and streaming stores. */
#include "by_hand.h"

#include "common/harness.h"
#include "problem.h"

#include <mpi.h>
#include <omp.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#if defined(__AVX512F__)
#include <immintrin.h>
typedef __m512d vector;
#define STREAM _mm512_stream_pd
#elif defined(__AVX__)
#include <immintrin.h>
typedef __m256d vector;
#define STREAM _mm256_stream_pd
#else
typedef double vector;
#define STREAM(to, value) (*(to) = (value))
#endif

enum { LINE = 8, LANES = sizeof(vector) / sizeof(double), HUGE_PAGE = 2 << 20 };
/* Three planes of a band and one of the target fill half of a 1 MiB cache. */
enum { BAND_BYTES = 128 << 10 };

void hand_open(hand_grid *grid, int size)
{
    *grid = (hand_grid){.size = size, .row = (size + 1 + LINE) / LINE * LINE};
    grid->plane = grid->row * (size + 2);
    MPI_Comm_rank(MPI_COMM_WORLD, &grid->rank);
    MPI_Comm_size(MPI_COMM_WORLD, &grid->ranks);
    const size_t bytes =
        ((size_t)(grid->plane * (size + 2)) * sizeof(double) / HUGE_PAGE + 2) * HUGE_PAGE;
    for (int n = 0; n < 2; n++) {
        grid->memory[n] = aligned_alloc(HUGE_PAGE, bytes);
        bench_check(grid->memory[n] != NULL, "allocating the baseline's grid");
        madvise(grid->memory[n], bytes, MADV_HUGEPAGE);
        /* The two start at different places in a page, so that stores do not alias loads. */
        grid->u[n] = grid->memory[n] + (1 + 33 * n) * LINE + grid->plane + grid->row;
    }
}

void hand_close(hand_grid *grid)
{
    free(grid->memory[0]);
    free(grid->memory[1]);
}

void hand_reset(hand_grid *grid)
{
    const int size = grid->size;
    double *wave = bench_alloc((size_t)size * sizeof *wave);

    for (int i = 0; i < size; i++)
        wave[i] = jacobi_wave(i + 1, size);
#pragma omp parallel for schedule(static)
    for (int k = -1; k <= size; k++) {
        const double height = jacobi_wave(grid->rank * size + k + 1, grid->ranks * size);
        for (int n = 0; n < 2; n++)
            memset(grid->u[n] + k * grid->plane - grid->row - 1, 0,
                   (size_t)grid->plane * sizeof(double));
        for (int j = 0; k >= 0 && k < size && j < size; j++)
            for (int i = 0; i < size; i++)
                grid->u[0][i + j * grid->row + k * grid->plane] = wave[i] * wave[j] * height;
    }
    free(wave);
}

static inline vector load(const double *from)
{
    vector value;

    memcpy(&value, from, sizeof value);
    return value;
}

static inline void sweep_row(const hand_run *run, double *restrict next, const double *restrict u)
{
    const ptrdiff_t size = run->grid->size, row = run->grid->row, plane = run->grid->plane;
    const ptrdiff_t streamed = run->streaming ? size / LANES * LANES : 0;

    for (ptrdiff_t i = 0; i < streamed; i += LANES)
        STREAM(next + i, JACOBI_MEAN(load(u + i - 1), load(u + i + 1), load(u + i - row),
                                     load(u + i + row), load(u + i - plane), load(u + i + plane)));
#pragma omp simd
    for (ptrdiff_t i = streamed; i < size; i++)
        next[i] =
            JACOBI_MEAN(u[i - 1], u[i + 1], u[i - row], u[i + row], u[i - plane], u[i + plane]);
}

static void sweep_planes(const hand_run *run, double *next, const double *u, int first, int end)
{
    const hand_grid *grid = run->grid;
    const int size = grid->size;
    const int band = run->blocked ? BAND_BYTES / (int)sizeof(double) / (int)grid->row + 1 : size;

#pragma omp parallel
    {
        for (int start = 0; start < size; start += band)
#pragma omp for schedule(static) nowait
            for (int k = first; k < end; k++)
                for (int j = start; j < start + band && j < size; j++)
                    sweep_row(run, next + j * grid->row + k * grid->plane,
                              u + j * grid->row + k * grid->plane);
#ifdef __AVX__
        _mm_sfence();
#endif
    }
}

void hand_sweeps(void *state)
{
    const hand_run *run = state;
    const hand_grid *grid = run->grid;
    const int size = grid->size, count = (int)(grid->row * size);
    const int below = grid->rank > 0 ? grid->rank - 1 : MPI_PROC_NULL;
    const int above = grid->rank + 1 < grid->ranks ? grid->rank + 1 : MPI_PROC_NULL;

    for (int sweep = 0; sweep < run->sweeps; sweep++) {
        double *u = grid->u[sweep % 2], *next = grid->u[1 - sweep % 2];
        MPI_Request request[4];
        MPI_Status status[4];
        MPI_Irecv(u - grid->plane, count, MPI_DOUBLE, below, 0, MPI_COMM_WORLD, &request[0]);
        MPI_Irecv(u + size * grid->plane, count, MPI_DOUBLE, above, 1, MPI_COMM_WORLD, &request[1]);
        MPI_Isend(u, count, MPI_DOUBLE, below, 1, MPI_COMM_WORLD, &request[2]);
        MPI_Isend(u + (size - 1) * grid->plane, count, MPI_DOUBLE, above, 0, MPI_COMM_WORLD,
                  &request[3]);
        sweep_planes(run, next, u, 1, size - 1);
        MPI_Waitall(4, request, status);
        sweep_planes(run, next, u, 0, 1);
        sweep_planes(run, next, u, size - 1, size);
    }
}
