/* CUDA IPC. Memory must not be freed while another process has it open, and destroying a plan waits
 * for no one. So exports are reused, and are freed only when the device is closed. */
#include "device/driver.h"

#include <string.h>

/* The driver carves smaller allocations out of blocks of this size, and a handle would open the
 * whole block, with whatever else lives there. So the library does its own carving. */
enum { SMALLEST_EXPORT = 16 << 10, SMALLEST_ALLOCATION = 2 << 20 };

typedef struct {
    hpfi_device_share share;
    hpfi_device_block block; /* the one at offset 0 stands for the allocation too */
    bool in_use;
} shared_block;

static void add_exports(hpfi_device *device, size_t bytes)
{
    const size_t before = device->exports.count;
    shared_block made = {.block.bytes = bytes};
    hpfi_device_block whole;

    if (hpfi_device_alloc(device, bytes < SMALLEST_ALLOCATION ? SMALLEST_ALLOCATION : bytes, false,
                          &whole) != HPF_SUCCESS)
        return;
    const bool shared = device->driver.export_memory(&made.share.allocation, whole.memory) == 0;
    for (; shared && made.share.offset < whole.bytes; made.share.offset += bytes) {
        made.block.memory = whole.memory + made.share.offset;
        if (HPFI_PUSH(&device->exports, &made) != HPF_SUCCESS)
            break;
    }
    if (device->exports.count == before)
        hpfi_device_free(device, &whole);
}

static char *take_export(hpfi_device *device, size_t bytes, hpfi_device_share *share)
{
    shared_block *kept = device->exports.items;

    for (size_t e = 0; e < device->exports.count; e++)
        if (!kept[e].in_use && kept[e].block.bytes == bytes) {
            kept[e].in_use = true;
            *share = kept[e].share;
            return kept[e].block.memory;
        }
    return NULL;
}

char *hpfi_device_export(hpfi_device *device, size_t bytes, hpfi_device_share *share)
{
    size_t rounded = SMALLEST_EXPORT;

    while (rounded < bytes)
        rounded *= 2;
    char *memory = take_export(device, rounded, share);
    if (memory)
        return memory;
    add_exports(device, rounded);
    return take_export(device, rounded, share);
}

void hpfi_device_retire(hpfi_device *device, const char *exported)
{
    shared_block *kept = device->exports.items;

    for (size_t e = 0; e < device->exports.count; e++)
        if (kept[e].block.memory == exported) {
            /* Its next sender knows nothing of this stream, where it may still be read. */
            hpfi_device_enter(device)->wait(device->stream);
            kept[e].in_use = false;
        }
}

char *hpfi_device_import(hpfi_device *device, const hpfi_device_share *share)
{
    const hpfi_driver *driver = hpfi_device_enter(device);
    const shared_block *kept = device->imports.items;
    void *memory = NULL;

    for (size_t i = 0; i < device->imports.count; i++)
        if (memcmp(&kept[i].share.allocation, &share->allocation, sizeof share->allocation) == 0)
            return kept[i].block.memory + share->offset;
    if (driver->import_memory(&memory, share->allocation, HPFI_CUDA_LAZY_PEER_ACCESS) != 0)
        return NULL;
    const shared_block made = {.share = *share, .block.memory = memory};
    if (HPFI_PUSH(&device->imports, &made) == HPF_SUCCESS)
        return made.block.memory + share->offset;
    driver->close_import(memory);
    return NULL;
}

void hpfi_device_close_imports(hpfi_device *device)
{
    const shared_block *kept = device->imports.items;

    for (size_t i = 0; i < device->imports.count; i++)
        hpfi_device_enter(device)->close_import(kept[i].block.memory);
    hpfi_vector_free(&device->imports);
}

void hpfi_device_free_exports(hpfi_device *device)
{
    shared_block *kept = device->exports.items;

    for (size_t e = 0; e < device->exports.count; e++)
        if (kept[e].share.offset == 0)
            hpfi_device_free(device, &kept[e].block);
    hpfi_vector_free(&device->exports);
}
