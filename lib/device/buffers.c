/* Handing out temporary memory on a GPU, and keeping what comes back. */
#include "device/buffers.h"

#include "device/driver.h"

#include <string.h>

/* A buffer serves requests down to a little under half its size. */
enum { MOST_IDLE_BYTES = 1 << 30, MOST_IDLE = 32, GRAIN = 1 << 16 };

/* They are listed from the one that was taken longest ago. */
typedef struct {
    hpfi_device_block block;
    const void *owner; /* NULL if it is idle */
} kept_buffer;

static kept_buffer unlist(hpfi_vector *list, size_t at)
{
    kept_buffer *kept = list->items;
    const kept_buffer gone = kept[at];

    memmove(&kept[at], &kept[at + 1], (--list->count - at) * sizeof gone);
    return gone;
}

/* Keep the most recent idle buffers that fit in `room` bytes. */
static bool trim(hpfi_device *device, size_t room)
{
    const size_t before = device->buffers.count;
    int idle = 0;

    for (size_t at = before; at-- > 0;) {
        const kept_buffer *kept = (kept_buffer *)device->buffers.items + at;
        if (kept->owner)
            continue;
        if (kept->block.bytes <= room && ++idle <= MOST_IDLE) {
            room -= kept->block.bytes;
            continue;
        }
        hpfi_device_block gone = unlist(&device->buffers, at).block;
        hpfi_device_free(device, &gone);
    }
    return device->buffers.count < before;
}

hpf_status hpfi_device_take_buffer(hpfi_device *device, const void *owner, size_t bytes,
                                   bool pinned, char **buffer)
{
    const size_t whole = (bytes + GRAIN - 1) / GRAIN * GRAIN, count = device->buffers.count;
    const kept_buffer *kept = device->buffers.items;
    kept_buffer taken = {.owner = owner};
    size_t best = count;

    *buffer = NULL;
    if (bytes == 0)
        return HPF_SUCCESS;
    for (size_t at = 0; at < count; at++) {
        const hpfi_device_block *block = &kept[at].block;
        if (!kept[at].owner && block->pinned == pinned && block->bytes >= whole &&
            block->bytes / 2 <= whole && (best == count || block->bytes <= kept[best].block.bytes))
            best = at;
    }
    if (best < count)
        taken.block = unlist(&device->buffers, best).block;
    else
        HPFI_PASS(hpfi_device_alloc(device, whole, pinned, &taken.block));
    const hpf_status status = HPFI_PUSH(&device->buffers, &taken);
    if (status != HPF_SUCCESS)
        hpfi_device_free(device, &taken.block);
    *buffer = taken.block.memory;
    return status;
}

void hpfi_device_return_buffers(hpfi_device *device, const void *owner)
{
    kept_buffer *kept = device->buffers.items;

    for (size_t at = 0; at < device->buffers.count; at++)
        if (kept[at].owner == owner)
            kept[at].owner = NULL;
    trim(device, MOST_IDLE_BYTES);
}

bool hpfi_device_drop_buffers(hpfi_device *device)
{
    return trim(device, 0);
}
