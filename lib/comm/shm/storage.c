/* Allocating, touching and freeing the memory of arrays, inboxes and message buffers. */
#include "comm/shm/storage.h"

#include "base/arith.h"
#include "base/room.h"
#include "base/threads.h"
#include "comm/shm/node.h"
#include "comm/shm/pages.h"
#include "device/device.h"

#include <sys/mman.h>

/* `heap` is NULL for private memory. */
static bool first_touch(const hpfi_heap *heap, char *memory, size_t bytes)
{
    const size_t page = hpfi_whole_pages(1);
    const hpf_index chunks = hpfi_ceil_div((hpf_index)bytes, HPFI_HUGE_PAGE);
    bool reserved = true;

#pragma omp parallel for num_threads(hpfi_threads()) reduction(&& : reserved) schedule(static) if (chunks > 1)
    for (hpf_index chunk = 0; chunk < chunks; chunk++) {
        const size_t begin = (size_t)chunk * HPFI_HUGE_PAGE;
        const size_t end = chunk == chunks - 1 ? bytes : begin + HPFI_HUGE_PAGE;
        reserved = reserved && hpfi_room_claim(end - begin) &&
                   (!heap || hpfi_heap_reserve(heap, memory + begin, end - begin));
        for (size_t at = begin; reserved && at < end; at += page)
            ((volatile char *)memory)[at] = 0;
    }
    return reserved;
}

bool hpfi_storage_try_shared(hpfi_group *group, size_t bytes, hpfi_storage *storage)
{
    *storage = (hpfi_storage){0};
    if (!group->node || !hpfi_room_suffices(bytes))
        return false;
    hpfi_heap *heap = &group->node->heap;
    storage->bytes = hpfi_whole_pages(bytes);
    storage->memory = hpfi_heap_take(heap, storage->bytes);
    storage->shared = true;
    if (!storage->memory || !first_touch(heap, storage->memory, storage->bytes))
        hpfi_storage_free(group, storage);
    return storage->memory != NULL;
}

static hpf_status no_addresses(size_t bytes)
{
    return HPFI_FAIL(HPF_ERR_NOMEM, "out of memory for %zu bytes", bytes);
}

hpf_status hpfi_storage_alloc(hpfi_group *group, size_t bytes, hpfi_storage *storage)
{
    *storage = (hpfi_storage){0};
    if (bytes == 0 || hpfi_storage_try_shared(group, bytes, storage))
        return HPF_SUCCESS;
    if (!hpfi_room_suffices(bytes))
        return hpfi_room_failure(bytes);
    storage->memory = hpfi_pages_map(hpfi_whole_pages(bytes));
    if (!storage->memory)
        return no_addresses(bytes);
    storage->bytes = hpfi_whole_pages(bytes);
    if (first_touch(NULL, storage->memory, storage->bytes))
        return HPF_SUCCESS;
    const hpf_status status = hpfi_room_failure(bytes);
    hpfi_storage_free(group, storage);
    return status;
}

hpf_status hpfi_storage_alloc_unbacked(hpfi_group *group, size_t bytes, hpfi_storage *storage)
{
    *storage = (hpfi_storage){0};
    /* Its pages may come from storage that is drained meanwhile, so they need not be free yet. */
    if (!hpfi_room_suffices(bytes) && bytes > (size_t)hpfi_room_read("").total)
        return hpfi_room_failure(bytes);
    const size_t whole = hpfi_whole_pages(bytes);
    char *shared = group->node ? hpfi_heap_take(&group->node->heap, whole) : NULL;
    char *memory = shared ? shared : hpfi_pages_map(whole);

    *storage = (hpfi_storage){memory, memory ? whole : 0, shared != NULL, false};
    if (!memory)
        return no_addresses(bytes);
    if (!shared)
        madvise(memory, whole, MADV_NOHUGEPAGE);
    return HPF_SUCCESS;
}

/* The offset of the page that holds an address, or of the storage's end. */
static size_t page_of(const hpfi_storage *storage, const char *address)
{
    const size_t offset = (size_t)(address - storage->memory), page = hpfi_whole_pages(1);
    return offset < storage->bytes ? offset / page * page : storage->bytes;
}

hpf_status hpfi_storage_back(const hpfi_group *group, const hpfi_storage *storage,
                             const char *begin, const char *end)
{
    const size_t first = page_of(storage, begin);
    const size_t bytes = page_of(storage, end + hpfi_whole_pages(1) - 1) - first;

    /* Private pages come when they are touched. */
    if (storage->shared && !hpfi_heap_back(&group->node->heap, storage->memory + first, bytes))
        return HPFI_FAIL(HPF_ERR_NOMEM, "out of memory for %zu bytes", bytes);
    return HPF_SUCCESS;
}

hpf_status hpfi_storage_back_all(const hpfi_group *group, const hpfi_storage *storage)
{
    if (!storage->memory)
        return HPF_SUCCESS;
    HPFI_PASS(hpfi_storage_back(group, storage, storage->memory, storage->memory + storage->bytes));
    if (!storage->shared)
        madvise(storage->memory, storage->bytes, MADV_HUGEPAGE);
    return HPF_SUCCESS;
}

void hpfi_storage_drain(const hpfi_storage *storage, const char *begin, const char *end)
{
    const size_t first = page_of(storage, begin + hpfi_whole_pages(1) - 1);
    const size_t last = page_of(storage, end);

    if (first < last)
        madvise(storage->memory + first, last - first,
                storage->shared ? MADV_REMOVE : MADV_DONTNEED);
}

void hpfi_storage_shrink(hpfi_group *group, hpfi_storage *storage, size_t bytes)
{
    const size_t kept = hpfi_whole_pages(bytes);

    if (!storage->memory || kept >= storage->bytes)
        return;
    if (storage->shared) {
        hpfi_heap_give_back(&group->node->heap, storage->memory + kept, storage->bytes - kept);
        hpfi_shared_trim(group);
    } else {
        munmap(storage->memory + kept, storage->bytes - kept);
    }
    storage->bytes = kept;
}

hpf_status hpfi_storage_alloc_device(hpfi_group *group, size_t bytes, hpfi_storage *storage)
{
    hpfi_device_block block;

    HPFI_PASS(hpfi_device_alloc(group->device, bytes, false, &block));
    *storage = (hpfi_storage){.memory = block.memory, .bytes = bytes, .on_device = true};
    return hpfi_device_zero(group->device, block.memory, bytes);
}

void hpfi_storage_free(hpfi_group *group, hpfi_storage *storage)
{
    if (storage->on_device)
        hpfi_device_free(group->device, &(hpfi_device_block){.memory = storage->memory});
    else
        hpfi_storage_shrink(group, storage, 0);
    *storage = (hpfi_storage){0};
}
