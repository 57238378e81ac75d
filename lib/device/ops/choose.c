/* Launching the kernels of PACK and UNPACK. */
#include "device/driver.h"
#include "device/ops/ops.h"

enum { BLOCK_WARPS = HPFI_BLOCK_THREADS / HPFI_WARP };

/* The last has no cells, so what precedes it is the total. */
static hpf_index chunks_of(const hpfi_choice_args *task)
{
    return hpfi_round_up(hpfi_ceil_div(task->cells.trips, HPFI_CHOICE_CELLS) + 1, BLOCK_WARPS);
}

static size_t plan_scan(const hpfi_choice_args *task, hpfi_device_scan *scan)
{
    const int size = sizeof *task->before;
    char *counts = (char *)task->before;
    const hpfi_scan_args sums = {
        .at = {[HPFI_ARG_SOURCE] = counts, [HPFI_ARG_TARGET] = counts},
        .lines = hpfi_device_nest_of((hpfi_device_loop){.count = 1}),
        .along = {chunks_of(task), {[HPFI_ARG_SOURCE] = size, [HPFI_ARG_TARGET] = size}},
        .how = {.type = HPF_INT64, .op = HPF_SUM, .size = size, .result_size = size},
        .exclusive = true,
        .state_size = size};

    return hpfi_device_plan_scan(&sums, false, scan);
}

size_t hpfi_device_plan_choice(const hpfi_choice_args *task)
{
    hpfi_device_scan scan;

    return (size_t)chunks_of(task) * sizeof *task->before + plan_scan(task, &scan);
}

static hpf_status launch(hpfi_device *device, hpfi_device_kernel kernel, hpfi_choice_args *task)
{
    return hpfi_device_launch(device, kernel, hpfi_blocks_for(chunks_of(task) * HPFI_WARP),
                              (void *[]){task});
}

hpf_status hpfi_device_count_chosen(hpfi_device *device, hpfi_choice_args *task, char *room,
                                    hpf_index *count)
{
    hpfi_device_scan scan;

    task->before = (void *)room;
    int64_t *end = task->before + chunks_of(task);
    plan_scan(task, &scan);
    HPFI_PASS(launch(device, HPFI_COUNT_CHOSEN, task));
    HPFI_PASS(hpfi_device_begin_scan(device, &scan, (char *)end));
    HPFI_PASS(hpfi_device_end_scan(device, &scan));
    return hpfi_device_download(device, count, end - 1, sizeof *count);
}

hpf_status hpfi_device_move_chosen(hpfi_device *device, const hpfi_choice_args *task)
{
    hpfi_choice_args moves = *task;
    uint64_t bits = sizeof(int64_t) | (uint64_t)task->size | (uintptr_t)task->at[HPFI_ARG_SOURCE] |
                    (uintptr_t)task->chosen | (uintptr_t)task->direct;

    for (int l = 0; l < task->cells.loops; l++)
        bits |= (uint64_t)task->cells.loop[l].step[HPFI_ARG_SOURCE];
    moves.word = (int)(bits & -bits);
    return launch(device, HPFI_MOVE_CHOSEN, &moves);
}
