/* Allocation in this rank's shared heap. */
#include "comm/shm/heap.h"

#include "base/arith.h"
#include "comm/shm/pages.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

/* Linux 6.1's MADV_COLLAPSE, which older C libraries do not name. */
enum { COLLAPSE_TO_HUGE_PAGES = 25 };
/* Blocks up to this size share extents, since Linux allows a process only 65530 mappings. */
enum { LARGEST_SMALL_BLOCK = HPFI_HUGE_PAGE / 4 };

/* Lists of ranges are ascending. */
typedef struct {
    int64_t begin, end;
} range;

/* Any thread may fork, which copies them all. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static hpfi_link open_heaps = {&open_heaps, &open_heaps};

hpfi_link *hpfi_heaps_lock(void)
{
    pthread_mutex_lock(&lock);
    return &open_heaps;
}

void hpfi_heaps_unlock(void)
{
    pthread_mutex_unlock(&lock);
}

static void remove_range(hpfi_vector *list, size_t at)
{
    range *ranges = list->items;
    memmove(&ranges[at], &ranges[at + 1], (--list->count - at) * sizeof *ranges);
}

/* Ranges join only inside `bounds`. If the list cannot grow, only addresses are lost. */
static void add_range(hpfi_vector *list, range added, range bounds)
{
    if (added.begin == added.end || HPFI_PUSH(list, &added) != HPF_SUCCESS)
        return;
    range *ranges = list->items;
    size_t at = list->count - 1;
    for (; at > 0 && ranges[at - 1].begin > added.begin; at--)
        ranges[at] = ranges[at - 1];
    ranges[at] = added;
    if (at + 1 < list->count && added.end == ranges[at + 1].begin && added.end < bounds.end) {
        ranges[at].end = ranges[at + 1].end;
        remove_range(list, at + 1);
    }
    if (at > 0 && ranges[at - 1].end == added.begin && added.begin > bounds.begin) {
        ranges[at - 1].end = ranges[at].end;
        remove_range(list, at);
    }
}

/* The start of the first `length` that fits, or -1. */
static int64_t take_range(hpfi_vector *list, int64_t length)
{
    range *ranges = list->items;

    for (size_t at = 0; at < list->count; at++) {
        const int64_t begin = ranges[at].begin;
        if (ranges[at].end - begin < length)
            continue;
        ranges[at].begin += length;
        if (ranges[at].begin == ranges[at].end)
            remove_range(list, at);
        return begin;
    }
    return -1;
}

bool hpfi_heap_open(hpfi_heap *heap)
{
    const int descriptor = memfd_create("hpfrt", MFD_CLOEXEC);
    struct stat file = {0};

    *heap = (hpfi_heap){.name = {.process = getpid(), .descriptor = descriptor}};
    if (descriptor < 0)
        return false;
    if (fstat(descriptor, &file) != 0) {
        hpfi_heap_close(heap);
        return false;
    }
    heap->name.device = (int64_t)file.st_dev;
    heap->name.inode = (int64_t)file.st_ino;
    hpfi_list_push_front(hpfi_heaps_lock(), &heap->link);
    hpfi_heaps_unlock();
    return true;
}

void hpfi_heap_close(hpfi_heap *heap)
{
    const hpfi_extent *extents = heap->extents.items;

    hpfi_heaps_lock();
    hpfi_list_remove(&heap->link);
    hpfi_heaps_unlock();
    for (size_t e = 0; e < heap->extents.count; e++)
        munmap(extents[e].memory, extents[e].bytes);
    if (heap->name.descriptor >= 0)
        close((int)heap->name.descriptor);
    hpfi_vector_free(&heap->extents);
    hpfi_vector_free(&heap->free_range);
    hpfi_vector_free(&heap->free_block);
    *heap = (hpfi_heap){.name.descriptor = -1};
}

/* How many extents start at or below an address. */
static size_t extents_up_to(const hpfi_heap *heap, uintptr_t address)
{
    const hpfi_extent *extents = heap->extents.items;
    size_t lo = 0, hi = heap->extents.count;

    while (lo < hi) {
        const size_t middle = lo + (hi - lo) / 2;
        if ((uintptr_t)extents[middle].memory <= address)
            lo = middle + 1;
        else
            hi = middle;
    }
    return lo;
}

int64_t hpfi_heap_offset(const hpfi_heap *heap, uintptr_t begin, size_t bytes)
{
    const size_t count = extents_up_to(heap, begin);

    if (count == 0)
        return -1;
    const hpfi_extent *extent = (const hpfi_extent *)heap->extents.items + count - 1;
    const uintptr_t within = begin - (uintptr_t)extent->memory;
    return within + bytes <= extent->bytes ? extent->offset + (int64_t)within : -1;
}

/* Growing a file past this limit raises SIGXFSZ. */
static bool within_file_limit(int64_t end)
{
    struct rlimit limit;
    return getrlimit(RLIMIT_FSIZE, &limit) == 0 && (rlim_t)end <= limit.rlim_cur;
}

static void free_file_range(hpfi_heap *heap, const hpfi_extent *extent)
{
    add_range(&heap->free_range, (range){extent->offset, extent->end}, (range){0, heap->end});
}

static bool insert_extent(hpfi_heap *heap, const hpfi_extent *extent)
{
    const size_t at = extents_up_to(heap, (uintptr_t)extent->memory);

    hpfi_heaps_lock();
    const bool inserted = HPFI_PUSH(&heap->extents, extent) == HPF_SUCCESS;
    if (inserted) {
        hpfi_extent *extents = heap->extents.items;
        memmove(&extents[at + 1], &extents[at], (heap->extents.count - 1 - at) * sizeof *extents);
        extents[at] = *extent;
        heap->mapped_bytes += extent->bytes;
    }
    hpfi_heaps_unlock();
    return inserted;
}

static char *open_extent(hpfi_heap *heap, size_t bytes, bool has_small_blocks)
{
    const int64_t length = hpfi_round_up((int64_t)bytes, HPFI_HUGE_PAGE);
    hpfi_extent extent = {.bytes = bytes,
                          .offset = take_range(&heap->free_range, length),
                          .has_small_blocks = has_small_blocks};

    if (extent.offset < 0) {
        extent.offset = heap->end;
        heap->end += length;
    }
    extent.end = extent.offset + length;
    if (within_file_limit(extent.end))
        extent.memory =
            hpfi_pages_map_file((int)heap->name.descriptor, (size_t)extent.offset, bytes);
    if (extent.memory && insert_extent(heap, &extent))
        return extent.memory;
    if (extent.memory)
        munmap(extent.memory, bytes);
    free_file_range(heap, &extent);
    return NULL;
}

static void free_small_block(hpfi_heap *heap, const char *extent, const char *block, size_t bytes)
{
    add_range(&heap->free_block, (range){(intptr_t)block, (intptr_t)(block + bytes)},
              (range){(intptr_t)extent, (intptr_t)(extent + HPFI_HUGE_PAGE)});
}

char *hpfi_heap_take(hpfi_heap *heap, size_t bytes)
{
    if (bytes > LARGEST_SMALL_BLOCK)
        return open_extent(heap, bytes, false);
    const int64_t found = take_range(&heap->free_block, (int64_t)bytes);
    if (found >= 0) {
        const hpfi_extent *extent =
            (const hpfi_extent *)heap->extents.items + extents_up_to(heap, (uintptr_t)found) - 1;
        return extent->memory + (found - (intptr_t)extent->memory);
    }
    char *memory = open_extent(heap, HPFI_HUGE_PAGE, true);
    if (memory)
        free_small_block(heap, memory, memory + bytes, HPFI_HUGE_PAGE - bytes);
    return memory;
}

static bool allocate(const hpfi_heap *heap, int mode, const char *memory, size_t bytes)
{
    const int64_t offset = hpfi_heap_offset(heap, (uintptr_t)memory, bytes);
    int outcome;

    do
        outcome = fallocate((int)heap->name.descriptor, mode, offset, (off_t)bytes);
    while (outcome != 0 && errno == EINTR);
    return outcome == 0;
}

bool hpfi_heap_reserve(const hpfi_heap *heap, char *memory, size_t bytes)
{
    const size_t page = hpfi_whole_pages(1);

    /* Shared memory gets huge pages only by collapsing a range that has a page already. Where the
     * kernel declines, small pages serve. */
    for (size_t at = 0; at + HPFI_HUGE_PAGE <= bytes; at += HPFI_HUGE_PAGE) {
        char *last = memory + at + HPFI_HUGE_PAGE - page;
        if (!allocate(heap, 0, last, page))
            return false;
        *(volatile char *)last = 0;
        if (madvise(memory + at, HPFI_HUGE_PAGE, COLLAPSE_TO_HUGE_PAGES) != 0)
            break;
    }
    return allocate(heap, 0, memory, bytes);
}

bool hpfi_heap_back(const hpfi_heap *heap, const char *memory, size_t bytes)
{
    return allocate(heap, 0, memory, bytes);
}

void hpfi_heap_give_back(hpfi_heap *heap, char *memory, size_t bytes)
{
    const size_t at = extents_up_to(heap, (uintptr_t)memory) - 1;
    hpfi_extent *extent = (hpfi_extent *)heap->extents.items + at;
    /* A range that kept its old contents must not be handed out again as zeros. */
    const bool emptied = allocate(heap, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, memory, bytes);

    if (extent->has_small_blocks) {
        if (emptied)
            free_small_block(heap, extent->memory, memory, bytes);
        return;
    }
    hpfi_heaps_lock();
    munmap(memory, bytes);
    heap->mapped_bytes -= bytes;
    extent->bytes -= bytes;
    if (!emptied)
        extent->end = extent->offset;
    if (extent->bytes == 0) {
        free_file_range(heap, extent);
        memmove(extent, extent + 1, (--heap->extents.count - at) * sizeof *extent);
    }
    hpfi_heaps_unlock();
}
