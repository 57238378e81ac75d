/* Cutting a scan into pieces and levels for a GPU. See scan.cu. */
#include "device/driver.h"
#include "device/ops/ops.h"

enum {
    FEWEST_INTERLEAVED = 8,
    /* In cells for each thread. */
    LONGEST_UNCUT = 128,
    SHORTEST_PIECE = 32,
    STATES_ALIGNMENT = 256
};

static void cut(hpfi_scan_args *task)
{
    const hpf_index length = task->along.count;

    task->interleaved = hpfi_lines_interleave(&task->lines, &task->along) &&
                        task->lines.loop->count >= FEWEST_INTERLEAVED;
    task->lane_shift = task->interleaved ? 0 : hpfi_shift_for(length / 2, HPFI_WARP_SHIFT);

    const hpf_index threads = task->lines.trips << task->lane_shift;
    const hpf_index shortest = SHORTEST_PIECE << task->lane_shift;
    /* Cutting costs another pass, which is worth it only for a GPU that would be half idle. */
    if (2 * threads >= HPFI_BUSY_THREADS || length <= LONGEST_UNCUT << task->lane_shift) {
        task->pieces = 1;
        task->piece_length = length;
        return;
    }
    task->piece_length =
        hpfi_round_up(hpfi_ceil_div(length, HPFI_BUSY_THREADS / threads), shortest);
    task->pieces = hpfi_ceil_div(length, task->piece_length);
}

/* The exclusive scan of a level's totals, in place. */
static hpfi_scan_args of_totals(const hpfi_scan_args *task)
{
    const hpf_index size = task->state_size;
    const hpf_index lines = task->chained ? 1 : task->lines.trips;
    const hpf_index length = task->pieces * task->lines.trips / lines;
    hpfi_scan_args next = {
        .lines = hpfi_device_nest_of((hpfi_device_loop){
            lines, {[HPFI_ARG_SOURCE] = length * size, [HPFI_ARG_TARGET] = length * size}}),
        .along = {length, {[HPFI_ARG_SOURCE] = size, [HPFI_ARG_TARGET] = size}},
        .how = task->how,
        .exclusive = true,
        .state_size = size,
        .marks_at = task->marks_at,
        .of_states = true};

    next.how.size = next.how.result_size;
    next.how.counts = false;
    return next;
}

static size_t bytes_of_totals(const hpfi_scan_args *task)
{
    return (size_t)hpfi_round_up(task->lines.trips * task->pieces * task->state_size,
                                 STATES_ALIGNMENT);
}

/* The last level has no totals, unless other ranks need them. */
static int levels_with_totals(const hpfi_device_scan *scan)
{
    return scan->levels - !scan->shared;
}

size_t hpfi_device_plan_scan(const hpfi_scan_args *task, bool shared, hpfi_device_scan *scan)
{
    hpfi_scan_args *level = scan->level;
    size_t bytes = 0;

    *level = *task;
    for (cut(level); level->pieces > 1 || (level->chained && level->lines.trips > 1); cut(++level))
        level[1] = of_totals(level);
    scan->levels = (int)(level - scan->level) + 1;
    scan->shared = shared;
    for (int l = 0; l < levels_with_totals(scan); l++)
        bytes += bytes_of_totals(&scan->level[l]);
    return bytes;
}

static hpf_status launch(hpfi_device *device, hpfi_scan_args task, bool stores)
{
    const bool bare =
        task.how.op == HPF_SUM && !task.marks_at && !hpfi_type_is_complex(task.how.type);

    task.stores = stores;
    return hpfi_device_launch(
        device, hpfi_kernel_of_type(bare ? HPFI_ADD_UP_INTEGER : HPFI_SCAN_INTEGER, task.how.type),
        hpfi_blocks_for(task.lines.trips * task.pieces << task.lane_shift), (void *[]){&task});
}

hpf_status hpfi_device_begin_scan(hpfi_device *device, hpfi_device_scan *scan, char *room)
{
    for (int l = 0; l < levels_with_totals(scan); l++) {
        hpfi_scan_args *level = &scan->level[l];
        scan->totals = level->states = room;
        if (l + 1 < scan->levels)
            level[1].at[HPFI_ARG_SOURCE] = level[1].at[HPFI_ARG_TARGET] = room;
        HPFI_PASS(launch(device, *level, false));
        room += bytes_of_totals(level);
    }
    return HPF_SUCCESS;
}

hpf_status hpfi_device_end_scan(hpfi_device *device, const hpfi_device_scan *scan)
{
    for (int l = scan->levels - 1; l >= 0; l--)
        HPFI_PASS(launch(device, scan->level[l], true));
    return HPF_SUCCESS;
}
