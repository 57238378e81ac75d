/* Launching the library's kernels: lists of copies, and fills. */
#include "device/launch.h"

#include "device/dma_copy.h"
#include "device/driver.h"

enum { FEWEST_VALUE_BYTES = 256 };

typedef struct {
    hpfi_copy_args_draft draft;
    int wave;
    const void *owner;
    bool by_engines;
} listed_copy;

typedef struct {
    const hpfi_copy_args *tasks; /* on the device */
    int count;
    uint32_t blocks;
    const listed_copy *begin, *end; /* from the first to the last that the engines do */
} wave_launch;

hpf_status hpfi_launch_add(hpfi_launch_list *list, const hpfi_copy_shape *shape, int wave,
                           const void *owner)
{
    listed_copy copy = {.wave = wave, .owner = owner};

    HPFI_PASS(hpfi_copy_args_describe(shape, &list->tables, &copy.draft));
    return copy.draft.task.cells > 0 ? HPFI_PUSH(&list->copies, &copy) : HPF_SUCCESS;
}

static int by_wave(const void *left, const void *right)
{
    return ((const listed_copy *)left)->wave - ((const listed_copy *)right)->wave;
}

static size_t task_bytes(const hpfi_launch_list *list)
{
    return list->copies.count * sizeof(hpfi_copy_args);
}

hpf_status hpfi_launch_seal(hpfi_device *device, hpfi_launch_list *list)
{
    const size_t table_bytes = list->tables.count * sizeof(int64_t);

    if (list->copies.count == 0)
        return HPF_SUCCESS;
    qsort(list->copies.items, list->copies.count, sizeof(listed_copy), by_wave);
    HPFI_PASS(hpfi_device_alloc(device, task_bytes(list) + table_bytes, false, &list->memory));
    if (table_bytes > 0)
        HPFI_PASS(hpfi_device_upload(device, list->memory.memory + task_bytes(list),
                                     list->tables.items, table_bytes));
    hpfi_vector_free(&list->tables);
    return HPF_SUCCESS;
}

hpf_status hpfi_launch_aim(hpfi_device *device, hpfi_launch_list *list, hpfi_launch_aimer *aim)
{
    const hpfi_copy_args *placed = (const void *)list->memory.memory;
    listed_copy *copy = list->copies.items;
    hpfi_copy_args *tasks = NULL;
    size_t launched = 0;
    hpf_status status;

    if (list->copies.count == 0)
        return HPF_SUCCESS;
    HPFI_PASS(HPFI_ALLOC(tasks, list->copies.count));
    list->waves.count = 0;
    for (size_t c = 0; c < list->copies.count; c++) {
        if (c == 0 || copy[c].wave != copy[c - 1].wave)
            HPFI_TRY(HPFI_PUSH(&list->waves, &(wave_launch){.tasks = placed + launched}));
        wave_launch *wave = (wave_launch *)list->waves.items + list->waves.count - 1;
        const bool pinned = aim(copy[c].owner, &copy[c].draft.task);
        copy[c].by_engines = hpfi_dma_suit(device, &copy[c].draft, pinned);
        if (copy[c].by_engines) {
            wave->begin = wave->begin ? wave->begin : &copy[c];
            wave->end = &copy[c + 1];
            continue;
        }
        hpfi_copy_args *task = &tasks[launched++];
        hpfi_copy_args_settle(&copy[c].draft, (const void *)(placed + list->copies.count), task);
        task->first_block = wave->blocks;
        wave->blocks += task->blocks;
        wave->count++;
    }
    status = hpfi_device_upload(device, list->memory.memory, tasks, launched * sizeof *tasks);
done:
    free(tasks);
    return status;
}

hpf_status hpfi_launch_run(hpfi_device *device, const hpfi_launch_list *list, bool odd)
{
    int parity = odd;

    for (size_t w = 0; w < list->waves.count; w++) {
        wave_launch *wave = (wave_launch *)list->waves.items + w;
        for (const listed_copy *copy = wave->begin; copy != wave->end; copy++)
            if (copy->by_engines)
                HPFI_PASS(hpfi_dma_copy(device, &copy->draft.task));
        if (wave->count > 0)
            HPFI_PASS(hpfi_device_launch(device, HPFI_COPY_MANY, wave->blocks,
                                         (void *[]){(void *)&wave->tasks, &wave->count, &parity}));
    }
    return HPF_SUCCESS;
}

void hpfi_launch_free(hpfi_device *device, hpfi_launch_list *list)
{
    hpfi_vector_free(&list->copies);
    hpfi_vector_free(&list->tables);
    hpfi_vector_free(&list->waves);
    hpfi_device_free(device, &list->memory);
}

hpf_status hpfi_device_copy(hpfi_device *device, const hpfi_copy_shape *shape, void *to,
                            const void *from)
{
    hpfi_copy_args_draft draft;
    hpfi_copy_args task;

    HPFI_PASS(hpfi_copy_args_describe(shape, &(hpfi_vector){0}, &draft));
    if (draft.task.cells == 0)
        return HPF_SUCCESS;
    draft.task.at[0] = to;
    draft.task.at[1] = (char *)from;
    hpfi_copy_args_settle(&draft, NULL, &task);
    return hpfi_device_launch(device, HPFI_COPY_ONE, task.blocks, (void *[]){&task});
}

hpf_status hpfi_device_reserve_value(hpfi_device *device, size_t bytes)
{
    hpfi_device_block larger;

    if (bytes <= device->value.bytes)
        return HPF_SUCCESS;
    HPFI_PASS(hpfi_device_alloc(device, bytes + FEWEST_VALUE_BYTES, false, &larger));
    hpfi_device_free(device, &device->value);
    device->value = larger;
    return HPF_SUCCESS;
}

hpf_status hpfi_device_value(hpfi_device *device, const void *value, size_t bytes,
                             const void **placed)
{
    *placed = device->value.memory;
    return hpfi_device_upload(device, device->value.memory, value, bytes);
}
