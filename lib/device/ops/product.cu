/* The products of matrices that cuBLAS lacks: those of integers and logicals. */
#include "device/ops/cells.cuh"

enum { EDGE = HPFI_PRODUCT_EDGE };
static_assert(EDGE * EDGE == HPFI_BLOCK_THREADS, "a thread has one cell of a tile");

KERNEL(4) hpfi_multiply_integers(const __grid_constant__ hpfi_product_args task)
{
    __shared__ uint64_t a[EDGE][EDGE], b[EDGE][EDGE];
    const int down = threadIdx.x % EDGE, across = threadIdx.x / EDGE;
    int64_t tile = blockIdx.x;
    const int64_t i = take_trip(tile, (task.rows + EDGE - 1) / EDGE) * EDGE + down;
    const int64_t j = tile * EDGE + across;
    const auto cell = [&](bool inside, const char *at) {
        const uint64_t value = inside ? load_cell<int64_t>(task.size, at) : 0;
        return task.logical ? value != 0 : value;
    };
    const bool inside = i < task.rows && j < task.columns;
    char *target = task.c + i * task.c_step[0] + j * task.c_step[1];
    uint64_t sum = cell(inside && task.adds, target);

    for (int64_t l = 0; l < task.depth; l += EDGE) {
        a[across][down] = cell(i < task.rows && l + across < task.depth,
                               task.a + i * task.a_step[0] + (l + across) * task.a_step[1]);
        b[across][down] = cell(l + down < task.depth && j < task.columns,
                               task.b + (l + down) * task.b_step[0] + j * task.b_step[1]);
        __syncthreads();
        for (int k = 0; k < EDGE; k++)
            sum += a[k][down] * b[across][k];
        __syncthreads();
    }
    if (inside)
        store_cell(task.size, target, int64_t(task.logical ? sum != 0 : sum));
}
