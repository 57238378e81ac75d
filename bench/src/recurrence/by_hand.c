/* Each rank sweeps its part in blocks, and sends each block's last line on without waiting. */
#include "by_hand.h"

#include "common/harness.h"

#include <stdlib.h>

void hand_open(hand_grid *grid, int size, int cut)
{
    *grid = (hand_grid){.cut = cut, .first = {1, 1}, .count = {size, size}};
    MPI_Comm_rank(MPI_COMM_WORLD, &grid->rank);
    MPI_Comm_size(MPI_COMM_WORLD, &grid->ranks);
    const int64_t each = size / grid->ranks, longer = size % grid->ranks;
    grid->first[cut] = 1 + grid->rank * each + (grid->rank < longer ? grid->rank : longer);
    grid->count[cut] = each + (grid->rank < longer);
    grid->stride = grid->count[0] + 1;
    grid->a = bench_alloc((size_t)(grid->stride * (grid->count[1] + 1)) * sizeof(double));
    grid->sent = bench_alloc((size_t)size * sizeof(double));
    grid->received = bench_alloc((size_t)size * sizeof(double));
    grid->requests = bench_alloc((size_t)size * sizeof(MPI_Request));
    for (int64_t j = 0; j <= grid->count[1]; j++)
        for (int64_t i = 0; i <= grid->count[0]; i++) {
            const int64_t global[] = {grid->first[0] + i - 1, grid->first[1] + j - 1};
            grid->a[i + j * grid->stride] =
                global[0] == 0 || global[1] == 0 ? recurrence_edge(global[0], global[1]) : 0;
        }
}

void hand_close(hand_grid *grid)
{
    free(grid->a);
    free(grid->sent);
    free(grid->received);
    free(grid->requests);
}

static void sweep_block(double *a, int64_t stride, int64_t columns, int64_t rows)
{
    for (int64_t j = 0; j < rows; j++) {
        double *restrict row = a + j * stride;
        const double *restrict before = row - stride;
        double left = row[-1];
        for (int64_t i = 0; i < columns; i++)
            row[i] = left = left + before[i] - before[i - 1];
    }
}

/* Cut along j: a message is a piece of a row. */
static void sweep_columns(hand_grid *grid, int64_t start, int count, MPI_Request *request)
{
    if (grid->rank > 0)
        MPI_Recv(grid->a + start, count, MPI_DOUBLE, grid->rank - 1, 0, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
    sweep_block(grid->a + start + grid->stride, grid->stride, count, grid->count[1]);
    if (grid->rank + 1 < grid->ranks)
        MPI_Isend(grid->a + start + grid->count[1] * grid->stride, count, MPI_DOUBLE,
                  grid->rank + 1, 0, MPI_COMM_WORLD, request);
}

/* Cut along i: a message is a piece of a column, and is packed. */
static void sweep_rows(hand_grid *grid, int64_t start, int count, MPI_Request *request)
{
    double *first = grid->a + start * grid->stride, *sent = grid->sent + start - 1;

    if (grid->rank > 0) {
        MPI_Recv(grid->received, count, MPI_DOUBLE, grid->rank - 1, 0, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
        for (int j = 0; j < count; j++)
            first[j * grid->stride] = grid->received[j];
    }
    sweep_block(first + 1, grid->stride, grid->count[0], count);
    if (grid->rank + 1 < grid->ranks) {
        for (int j = 0; j < count; j++)
            sent[j] = first[grid->count[0] + j * grid->stride];
        MPI_Isend(sent, count, MPI_DOUBLE, grid->rank + 1, 0, MPI_COMM_WORLD, request);
    }
}

void hand_sweep(void *state)
{
    const hand_run *run = state;
    hand_grid *grid = run->grid;
    const int64_t length = grid->count[1 - grid->cut];
    int blocks = 0;

    for (int64_t start = 1; start <= length; start += run->block, blocks++) {
        const int count = (int)(length + 1 - start < run->block ? length + 1 - start : run->block);
        grid->requests[blocks] = MPI_REQUEST_NULL;
        if (grid->cut == 1)
            sweep_columns(grid, start, count, &grid->requests[blocks]);
        else
            sweep_rows(grid, start, count, &grid->requests[blocks]);
    }
    for (int b = 0; b < blocks; b++)
        MPI_Wait(&grid->requests[b], MPI_STATUS_IGNORE);
}
