/* The walk of every reduction. The threads of a line take runs of its cells in turn, and then merge
 * their states in a tree. No block depends on another: where several share a line, a second launch
 * merges their states. The grouping depends on the shape alone, so equal calls give equal bits.
 *
 * A Reducer has a `state`, and can take() a run, merge() two states, and load(), store() and
 * finish() one. */
#ifndef HPFI_DEVICE_OPS_REDUCE_CUH
#define HPFI_DEVICE_OPS_REDUCE_CUH

#include "device/ops/cells.cuh"

/* Cells of one row, which lie between those of the neighbouring threads. */
struct cell_run {
    const hpfi_reduce_args &task;
    offsets first;
    int count;

    __device__ const char *at(int arg) const
    {
        return task.at[arg] + first.of[arg];
    }

    __device__ int64_t step(int arg) const
    {
        return task.cells.loop[0].step[arg] * (1 << task.row_shift);
    }

    /* A bit for each cell that takes part. */
    __device__ unsigned chosen() const
    {
        return task.at[HPFI_ARG_MASK]
                   ? load_truths<HPFI_RUN_CELLS>(at(HPFI_ARG_MASK), step(HPFI_ARG_MASK), count)
                   : (1U << count) - 1;
    }

    template <class V> __device__ void load_terms(V (&term)[HPFI_RUN_CELLS]) const
    {
        load_cells(term, task.how.size, at(HPFI_ARG_SOURCE), step(HPFI_ARG_SOURCE), count);
        if (!task.at[HPFI_ARG_SECOND])
            return;
        V factor[HPFI_RUN_CELLS];
        load_cells(factor, task.how.size, at(HPFI_ARG_SECOND), step(HPFI_ARG_SECOND), count);
#pragma unroll
        for (int k = 0; k < HPFI_RUN_CELLS; k++)
            if constexpr (std::is_integral_v<V>)
                term[k] = task.how.op == HPF_SUM ? conjugate_times(term[k], factor[k])
                                                 : term[k] && factor[k];
            else
                term[k] = conjugate_times(term[k], factor[k]);
    }
};

template <class Reducer>
__device__ inline void take_runs(const hpfi_reduce_args &task, offsets line, int64_t first,
                                 Reducer &reducer)
{
    const hpfi_device_loop &row = task.cells.loop[0];

    line.of[HPFI_ARG_TARGET] = 0;
    for (int64_t r = first; r < task.runs; r += task.pieces << task.line_shift) {
        int64_t rows = r;
        const int64_t in_row = task.cells.loops > 1 ? take_trip(rows, task.row_runs) : r;
        const int64_t lane = in_row & ((1 << task.row_shift) - 1);
        const int64_t trip = (in_row - lane) * HPFI_RUN_CELLS + lane;
        reducer.take(cell_run{task, advanced(advanced(line, row, trip), task.cells, rows, 1),
                              cells_below(trip, task.row_shift, row.count, HPFI_RUN_CELLS)});
    }
}

template <class Reducer> __device__ inline void reduce(const hpfi_reduce_args &task)
{
    __shared__ typename Reducer::state shared[HPFI_BLOCK_THREADS];
    const int threads = 1 << task.line_shift, block_lines = HPFI_BLOCK_THREADS >> task.line_shift;
    const int mine = task.interleaved ? threadIdx.x / block_lines : threadIdx.x % threads;
    const int apart = task.interleaved ? block_lines : 1;
    int64_t group = blockIdx.x;
    const int64_t piece = take_trip(group, task.pieces), lines = task.lines.trips;
    const int64_t line = group * block_lines +
                         (task.interleaved ? threadIdx.x % block_lines : threadIdx.x / threads);
    const offsets start = advanced({}, task.lines, line);
    Reducer reducer(task);

    if (line < lines)
        take_runs(task, start, piece * threads + mine, reducer);
    typename Reducer::state total = reducer.taken();
    for (int64_t set = mine; set < task.merged && line < lines; set += threads)
        reducer.merge(
            total, reducer.load(task.at[HPFI_ARG_SOURCE] + (set * lines + line) * task.state_size));
    for (int half = threads / 2; half > 0; half /= 2) {
        if (mine >= half && mine < 2 * half)
            shared[threadIdx.x] = total;
        __syncthreads();
        if (mine < half)
            reducer.merge(total, shared[threadIdx.x + half * apart]);
    }
    if (mine > 0 || line >= lines)
        return;
    if (task.states)
        reducer.store(task.states + (piece * lines + line) * task.state_size, total);
    else
        reducer.finish(task.at[HPFI_ARG_TARGET] + start.of[HPFI_ARG_TARGET], total);
}

#define REDUCTION(name, blocks, Reducer)                                                           \
    KERNEL(blocks) name(const __grid_constant__ hpfi_reduce_args task)                             \
    {                                                                                              \
        reduce<Reducer>(task);                                                                     \
    }

#endif
