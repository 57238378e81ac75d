#include "src/himeno/by_hand.h"

#include "common/checksum.h"
#include "common/harness.h"

#include <mpi.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { SIDES = 2, LINE = 16, HUGE_PAGE = 2 << 20 };

/* Planes 1 to `planes` are this rank's share of the interior. Planes 0 and `planes + 1` are the
 * boundary or a neighbour's. */
struct slab {
    int64_t planes, rows, columns, plane_size;
    int64_t first; /* the global index of plane 0 */
    int neighbour[SIDES];
    float *memory, *array[ARRAYS];
    MPI_Request request[2 * SIDES];
};

/* The arrays start in different sets of the cache. */
static void allocate_arrays(struct slab *slab)
{
    const int64_t spacing = (slab->planes + 2) * slab->plane_size + 37 * LINE;
    const size_t bytes = ((size_t)(ARRAYS * spacing) * sizeof(float) / HUGE_PAGE + 1) * HUGE_PAGE;

    slab->memory = aligned_alloc(HUGE_PAGE, bytes);
    bench_check(slab->memory != NULL, "allocating the hand-written version's arrays");
    madvise(slab->memory, bytes, MADV_HUGEPAGE);
    for (int a = 0; a < ARRAYS; a++)
        slab->array[a] = slab->memory + a * spacing;
}

/* New values go from wrk2 straight to the neighbour's p, and so travel during the copy. */
static void prepare_messages(struct slab *slab, int side)
{
    const int64_t sent = side ? slab->planes : 1, received = side ? slab->planes + 1 : 0;

    MPI_Recv_init(slab->array[P] + received * slab->plane_size, (int)slab->plane_size, MPI_FLOAT,
                  slab->neighbour[side], 0, MPI_COMM_WORLD, &slab->request[side]);
    MPI_Send_init(slab->array[WRK2] + sent * slab->plane_size, (int)slab->plane_size, MPI_FLOAT,
                  slab->neighbour[side], 0, MPI_COMM_WORLD, &slab->request[SIDES + side]);
}

struct slab *slab_create(const struct problem *problem)
{
    const int64_t interior = problem->extent[0] - 2;
    struct slab *slab = bench_alloc(sizeof *slab);
    int rank, ranks;

    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    slab->first = interior * rank / ranks;
    slab->planes = interior * (rank + 1) / ranks - slab->first;
    slab->rows = problem->extent[1];
    slab->columns = problem->extent[2];
    slab->plane_size = slab->rows * slab->columns;
    slab->neighbour[0] = rank > 0 ? rank - 1 : MPI_PROC_NULL;
    slab->neighbour[1] = rank < ranks - 1 ? rank + 1 : MPI_PROC_NULL;
    allocate_arrays(slab);
    for (int side = 0; side < SIDES; side++)
        prepare_messages(slab, side);

#pragma omp parallel for schedule(static)
    for (int64_t i = 0; i <= slab->planes + 1; i++)
        for (int a = 0; a < ARRAYS; a++)
            for (int64_t j = 0; j < slab->rows; j++)
                initial_row(slab->array[a] + i * slab->plane_size + j * slab->columns, problem, a,
                            slab->first + i, j, 0, slab->columns - 1);
    return slab;
}

static double relax_row(const struct slab *slab, int64_t row)
{
    const int64_t di = slab->plane_size, dj = slab->columns;
    const float *const *array = (const float *const *)slab->array;
    const float *p = array[P], *bnd = array[BND], *wrk1 = array[WRK1];
    const float *a0 = array[A0], *a1 = array[A1], *a2 = array[A2], *a3 = array[A3];
    const float *b0 = array[B0], *b1 = array[B1], *b2 = array[B2];
    const float *c0 = array[C0], *c1 = array[C1], *c2 = array[C2];
    float *wrk2 = slab->array[WRK2];
    double gosa = 0;

#pragma omp simd reduction(+ : gosa)
    for (int64_t n = row + 1; n < row + dj - 1; n++) {
        const float s =
            a0[n] * p[n + di] + a1[n] * p[n + dj] + a2[n] * p[n + 1] +
            b0[n] * (p[n + di + dj] - p[n + di - dj] - p[n - di + dj] + p[n - di - dj]) +
            b1[n] * (p[n + dj + 1] - p[n - dj + 1] - p[n + dj - 1] + p[n - dj - 1]) +
            b2[n] * (p[n + di + 1] - p[n - di + 1] - p[n + di - 1] + p[n - di - 1]) +
            c0[n] * p[n - di] + c1[n] * p[n - dj] + c2[n] * p[n - 1] + wrk1[n];
        const float residual = (s * a3[n] - p[n]) * bnd[n];

        wrk2[n] = p[n] + 0.8F * residual;
        gosa += (double)residual * (double)residual;
    }
    return gosa;
}

double slab_iterate(struct slab *slab)
{
    MPI_Status status[2 * SIDES];
    double gosa = 0;

#pragma omp parallel for schedule(static) reduction(+ : gosa)
    for (int64_t i = 1; i <= slab->planes; i++)
        for (int64_t j = 1; j < slab->rows - 1; j++)
            gosa += relax_row(slab, i * slab->plane_size + j * slab->columns);
    MPI_Startall(2 * SIDES, slab->request);

    /* With the same boundary in both arrays, a plane is one aligned copy. */
#pragma omp parallel for schedule(static)
    for (int64_t i = 1; i <= slab->planes; i++)
        memcpy(slab->array[P] + i * slab->plane_size, slab->array[WRK2] + i * slab->plane_size,
               (size_t)slab->plane_size * sizeof(float));
    MPI_Waitall(2 * SIDES, slab->request, status);
    MPI_Allreduce(MPI_IN_PLACE, &gosa, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    return gosa;
}

uint64_t slab_checksum(const struct slab *slab)
{
    const int64_t from = slab->neighbour[0] == MPI_PROC_NULL ? 0 : 1;
    const int64_t to = slab->planes + (slab->neighbour[1] == MPI_PROC_NULL ? 2 : 1);
    uint64_t checksum = 0;

    for (int64_t n = from * slab->plane_size; n < to * slab->plane_size; n++)
        checksum += checksum_term(slab->first * slab->plane_size + n, (double)slab->array[P][n]);
    MPI_Allreduce(MPI_IN_PLACE, &checksum, 1, MPI_UINT64_T, MPI_SUM, MPI_COMM_WORLD);
    return checksum;
}

void slab_destroy(struct slab *slab)
{
    for (int r = 0; r < 2 * SIDES; r++)
        MPI_Request_free(&slab->request[r]);
    free(slab->memory);
    free(slab);
}
