/* Copies that the GPU's copy engines can do without a kernel. */
#include "device/dma_copy.h"

#include "device/driver.h"

enum { SHORTEST_ROW = 1 << 10, FEWEST_BYTES_PER_CALL = 128 << 10, SHORTEST_ROW_WITHIN = 32 << 20 };

/* How many of the task's loops one call of the driver takes: a row, or a rectangle. */
static int loops_per_call(const hpfi_device *device, const hpfi_copy_args *task)
{
    const int64_t row = task->loop[0].count * task->cell_bytes;

    for (int s = 0; s < 2; s++)
        if (task->loops < 2 || task->loop[1].step[s] < row ||
            task->loop[1].step[s] > device->widest_pitch)
            return 1;
    return 2;
}

bool hpfi_dma_suit(const hpfi_device *device, const hpfi_copy_args_draft *draft, bool pinned)
{
    const hpfi_copy_args *task = &draft->task;
    const int64_t row = hpfi_copy_args_row_bytes(draft);

    if (!pinned)
        return task->loops == 1 && row >= SHORTEST_ROW_WITHIN && !task->when_odd[0] &&
               !task->when_odd[1];
    return row >= SHORTEST_ROW &&
           row * (loops_per_call(device, task) == 2 ? task->loop[1].count : 1) >=
               FEWEST_BYTES_PER_CALL;
}

static hpf_status copy_loops(hpfi_device *device, const hpfi_copy_args *task, int loops, char *to,
                             const char *from)
{
    const hpfi_copy_args_loop *outer = &task->loop[loops - 1];
    const size_t row = (size_t)(task->loop[0].count * task->cell_bytes);
    const char *doing = "copy on the GPU's engines";

    if (loops > loops_per_call(device, task)) {
        for (int64_t n = 0; n < outer->count; n++)
            HPFI_PASS(copy_loops(device, task, loops - 1, to + n * outer->step[0],
                                 from + n * outer->step[1]));
        return HPF_SUCCESS;
    }
    if (loops == 1)
        return HPFI_DRIVE(device, doing, copy(to, from, row, device->stream));
    const hpfi_cuda_rectangle rectangle = {
        .from = {.kind = HPFI_CUDA_KIND_UNIFIED, .address = from, .pitch = (size_t)outer->step[1]},
        .to = {.kind = HPFI_CUDA_KIND_UNIFIED, .address = to, .pitch = (size_t)outer->step[0]},
        .row_bytes = row,
        .rows = (size_t)outer->count};
    return HPFI_DRIVE(device, doing, copy_rectangle(&rectangle, device->stream));
}

hpf_status hpfi_dma_copy(hpfi_device *device, const hpfi_copy_args *task)
{
    HPFI_DEVICE_WORK(device, HPFI_GPU_COPY);

    return copy_loops(device, task, task->loops, task->at[0], task->at[1]);
}
