/* Sharing out a reduction among the threads of a GPU. */
#include "device/driver.h"
#include "device/ops/ops.h"

enum {
    WANTED_THREADS = 2 * HPFI_BUSY_THREADS,
    FEWEST_RUNS = 2, /* of a thread, before a line gets another block */
    MOST_RUNS = 512  /* the 64-bit bins of a reproducible sum hold no more */
};

_Static_assert(1 << HPFI_BLOCK_SHIFT == HPFI_BLOCK_THREADS, "the shift is that of a block");

/* As few threads on a line as keep the GPU busy, and the accesses of a warp together. */
static int line_shift(const hpfi_reduce_args *task, hpf_index shares)
{
    const hpf_index lines = task->lines.trips;
    const int across =
        task->interleaved ? hpfi_shift_for(task->lines.loop->count, HPFI_WARP_SHIFT) : 0;
    const int wanted =
        hpfi_shift_for(hpfi_ceil_div(WANTED_THREADS, lines), HPFI_BLOCK_SHIFT - across);

    return hpfi_shift_for(shares, (int)hpfi_max(wanted, task->interleaved ? 0 : HPFI_WARP_SHIFT));
}

size_t hpfi_device_plan_reduce(hpfi_reduce_args *task)
{
    const hpfi_device_loop *row = task->cells.loop;
    const hpf_index lines = task->lines.trips, cells = task->cells.trips;

    task->interleaved = hpfi_lines_interleave(&task->lines, row);
    task->line_shift = line_shift(task, hpfi_ceil_div(cells, HPFI_RUN_CELLS));
    task->row_shift = hpfi_shift_for(hpfi_ceil_div(row->count, HPFI_RUN_CELLS), task->line_shift);
    /* Rows of any length are then nearly filled by their runs. */
    if (task->cells.loops > 1)
        task->row_shift = (int)hpfi_min(task->row_shift, HPFI_WARP_SHIFT);
    task->row_runs = hpfi_ceil_div(row->count, HPFI_RUN_CELLS << task->row_shift)
                     << task->row_shift;
    task->runs = cells > 0 ? cells / row->count * task->row_runs : 0;

    const hpf_index of_thread = hpfi_ceil_div(task->runs, 1 << task->line_shift);
    const hpf_index wanted = WANTED_THREADS / (lines << task->line_shift);
    task->pieces = hpfi_max(hpfi_min(wanted, of_thread / FEWEST_RUNS), 1 + of_thread / MOST_RUNS);
    return task->pieces > 1 ? (size_t)(task->pieces * lines * task->state_size) : 0;
}

static hpfi_device_kernel kernel_of(const hpfi_reduce_args *task)
{
    if (task->kind == HPFI_DEVICE_PLAIN)
        return hpfi_kernel_of_type(HPFI_REDUCE_INTEGER, task->how.type);
    return task->kind == HPFI_DEVICE_LOCATING ? HPFI_LOCATE : HPFI_REDUCE_BINNED;
}

static hpf_status launch(hpfi_device *device, hpfi_reduce_args *task)
{
    const int parts =
        1 + (task->kind == HPFI_DEVICE_BINNED && hpfi_type_is_complex(task->how.type));
    const unsigned blocks =
        hpfi_blocks_for(task->lines.trips << task->line_shift) * (unsigned)task->pieces;

    for (task->part = 0; task->part < parts; task->part++)
        HPFI_PASS(hpfi_device_launch(device, kernel_of(task), blocks, (void *[]){task}));
    return HPF_SUCCESS;
}

static hpf_status merge(hpfi_device *device, hpfi_reduce_args task, char *states, hpf_index sets)
{
    task.at[HPFI_ARG_SOURCE] = states;
    task.merged = sets;
    task.runs = 0;
    task.pieces = 1;
    task.interleaved = true;
    task.line_shift = line_shift(&task, sets);
    return launch(device, &task);
}

hpf_status hpfi_device_reduce(hpfi_device *device, const hpfi_reduce_args *task, char *room)
{
    hpfi_reduce_args first = *task;

    if (task->pieces == 1)
        return launch(device, &first);
    first.states = room;
    HPFI_PASS(launch(device, &first));
    return merge(device, *task, room, task->pieces);
}

hpf_status hpfi_device_finish(hpfi_device *device, const hpfi_reduce_args *task, char *states)
{
    hpfi_reduce_args last = *task;

    last.states = NULL;
    return merge(device, last, states, 1);
}
