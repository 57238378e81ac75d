/* Launching the kernels of sorts, and loading CUB's. */
#include "device/driver.h"
#include "device/ops/ops.h"

#include <string.h>

enum { MOST_MEASURING_BLOCKS = 1024, NETWORK_SHIFT = 12 };

_Static_assert(1 << NETWORK_SHIFT == HPFI_NETWORK_CELLS, "the shift is that of a network");

static hpf_index chunks_of(const hpfi_word_args *task)
{
    return hpfi_ceil_div(task->cells.trips, HPFI_WORD_CELLS);
}

hpf_status hpfi_device_measure_keys(hpfi_device *device, const hpfi_word_args *task, char *room,
                                    int64_t range[2])
{
    if (task->cells.trips == 0)
        return HPF_SUCCESS;
    HPFI_PASS(hpfi_device_upload(device, room, range, 2 * sizeof *range));
    HPFI_PASS(hpfi_device_launch(device, HPFI_MEASURE_KEYS,
                                 (unsigned)hpfi_min(chunks_of(task), MOST_MEASURING_BLOCKS),
                                 (void *[]){(void *)task, (void *)&room}));
    return hpfi_device_download(device, range, room, 2 * sizeof *range);
}

static hpf_status for_words(hpfi_device *device, hpfi_device_kernel kernel,
                            const hpfi_word_args *task)
{
    if (task->cells.trips == 0)
        return HPF_SUCCESS;
    return hpfi_device_launch(device, kernel, (unsigned)chunks_of(task), (void *[]){(void *)task});
}

hpf_status hpfi_device_make_words(hpfi_device *device, const hpfi_word_args *task)
{
    return for_words(device, HPFI_MAKE_WORDS, task);
}

hpf_status hpfi_device_read_words(hpfi_device *device, const hpfi_word_args *task)
{
    return for_words(device, HPFI_READ_WORDS, task);
}

hpf_status hpfi_device_radix_sort(hpfi_device *device, hpfi_radix_task *task)
{
    hpfi_radix_sorter *sort = NULL;

    if (!device->radix_sort)
        HPFI_PASS(hpfi_device_find(&hpfi_sort_module, "hpfi_radix_sort", &device->radix_sort));
    if (task->count == 0 || task->first_bit == task->end_bit)
        return HPF_SUCCESS;
    memcpy((void *)&sort, (const void *)&device->radix_sort, sizeof sort);
    hpfi_device_enter(device);
    HPFI_DEVICE_WORK(task->room ? device : NULL, HPFI_GPU_KERNEL);
    const char *failure = sort(task, device->stream);
    return failure ? HPFI_FAIL(HPF_ERR_DEVICE, "cannot sort on the GPU: %s", failure) : HPF_SUCCESS;
}

hpf_status hpfi_device_count_less(hpfi_device *device, const hpfi_radix_task *sorted,
                                  const void *limits, hpf_index less[], hpf_index count)
{
    hpfi_radix_task task = *sorted;

    HPFI_PASS(hpfi_device_launch(device, HPFI_COUNT_LESS, hpfi_blocks_for(count),
                                 (void *[]){(void *)&task.words, &task.word_size, &task.count,
                                            (void *)&limits, (void *)&less, &count}));
    return hpfi_device_wait(device);
}

hpf_status hpfi_device_sort_lines(hpfi_device *device, hpfi_network_args *task)
{
    task->line_shift = hpfi_shift_for(task->along.count, NETWORK_SHIFT);
    task->interleaved = hpfi_lines_interleave(&task->lines, &task->along);
    return hpfi_device_launch(
        device, HPFI_SORT_SHORT_LINES,
        (unsigned)hpfi_ceil_div(task->lines.trips << task->line_shift, HPFI_NETWORK_CELLS),
        (void *[]){task});
}
