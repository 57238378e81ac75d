#include "comm/shm/heap.h"

#include "base/arith.h"
#include "comm/shm/pages.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

/* Linux 6.1's MADV_COLLAPSE, which older C libraries do not name. */
enum { COLLAPSE_TO_HUGE_PAGES = 25 };
enum { FIRST_EXTENT = 16 << 20 };

typedef struct {
    int64_t begin, end;
} hole;

static int64_t extent_start(int extent)
{
    return (((int64_t)1 << extent) - 1) * FIRST_EXTENT;
}

static size_t extent_bytes(int extent)
{
    return (size_t)FIRST_EXTENT << extent;
}

static int extent_of(int64_t offset)
{
    return 63 - __builtin_clzll((unsigned long long)(offset / FIRST_EXTENT) + 1);
}

bool hpfi_heap_open(hpfi_heap *heap)
{
    const int descriptor = memfd_create("hpfrt", MFD_CLOEXEC);
    struct stat file = {0};

    *heap = (hpfi_heap){.view.name = {.process = getpid(), .descriptor = descriptor}};
    if (descriptor < 0 || fstat(descriptor, &file) != 0)
        return false;
    heap->view.name.device = (int64_t)file.st_dev;
    heap->view.name.inode = (int64_t)file.st_ino;
    return true;
}

void hpfi_heap_close(hpfi_heap *heap)
{
    hpfi_heap_view_close(&heap->view);
    if (heap->view.name.descriptor >= 0)
        close((int)heap->view.name.descriptor);
    hpfi_vector_free(&heap->holes);
}

/* A peer in another process namespace has a number that means someone else here. */
static int open_named(const hpfi_heap_name *name)
{
    char path[64];
    struct stat file;

    snprintf(path, sizeof path, "/proc/%" PRId64 "/fd/%" PRId64, name->process, name->descriptor);
    if (name->descriptor < 0 || stat(path, &file) != 0 || (int64_t)file.st_dev != name->device ||
        (int64_t)file.st_ino != name->inode)
        return -1;
    return open(path, O_RDWR | O_CLOEXEC);
}

bool hpfi_heap_is_reachable(const hpfi_heap_name *name)
{
    const int descriptor = open_named(name);
    return descriptor >= 0 && close(descriptor) == 0;
}

char *hpfi_heap_view_at(hpfi_heap_view *view, int64_t offset)
{
    const int extent = extent_of(offset);

    if (!view->extent[extent]) {
        const int descriptor = open_named(&view->name);
        if (descriptor < 0)
            return NULL;
        view->extent[extent] =
            hpfi_pages_map_file(descriptor, (size_t)extent_start(extent), extent_bytes(extent));
        close(descriptor);
    }
    return view->extent[extent] ? view->extent[extent] + (offset - extent_start(extent)) : NULL;
}

void hpfi_heap_view_close(hpfi_heap_view *view)
{
    for (int extent = 0; extent < HPFI_EXTENTS; extent++)
        if (view->extent[extent])
            munmap(view->extent[extent], extent_bytes(extent));
}

int64_t hpfi_heap_offset(const hpfi_heap *heap, uintptr_t begin, size_t bytes)
{
    for (int extent = 0; extent < heap->extents; extent++) {
        const uintptr_t start = (uintptr_t)heap->view.extent[extent];
        if (start && begin >= start && begin + bytes <= start + extent_bytes(extent))
            return extent_start(extent) + (int64_t)(begin - start);
    }
    return -1;
}

static void remove_hole(hpfi_heap *heap, size_t at)
{
    hole *holes = heap->holes.items;
    memmove(&holes[at], &holes[at + 1], (--heap->holes.count - at) * sizeof *holes);
}

static bool joins(const hole *below, const hole *above)
{
    return below->end == above->begin && extent_of(below->begin) == extent_of(above->begin);
}

/* If the list cannot grow, only addresses are lost. */
static void add_hole(hpfi_heap *heap, hole range)
{
    if (range.begin == range.end || HPFI_PUSH(&heap->holes, &range) != HPF_SUCCESS)
        return;
    hole *holes = heap->holes.items;
    size_t at = heap->holes.count - 1;
    for (; at > 0 && holes[at - 1].begin > range.begin; at--)
        holes[at] = holes[at - 1];
    holes[at] = range;
    if (at + 1 < heap->holes.count && joins(&holes[at], &holes[at + 1])) {
        holes[at].end = holes[at + 1].end;
        remove_hole(heap, at + 1);
    }
    if (at > 0 && joins(&holes[at - 1], &holes[at])) {
        holes[at - 1].end = holes[at].end;
        remove_hole(heap, at);
    }
}

/* Growing a file past this limit raises SIGXFSZ. */
static bool within_file_limit(int64_t end)
{
    struct rlimit limit;
    return getrlimit(RLIMIT_FSIZE, &limit) == 0 && (rlim_t)end <= limit.rlim_cur;
}

char *hpfi_heap_take(hpfi_heap *heap, size_t bytes)
{
    const int64_t alignment = bytes >= HPFI_HUGE_PAGE ? HPFI_HUGE_PAGE : 1;

    for (size_t at = 0;; at++) {
        while (at == heap->holes.count) {
            if (heap->extents == HPFI_EXTENTS)
                return NULL;
            add_hole(heap, (hole){extent_start(heap->extents), extent_start(heap->extents + 1)});
            heap->extents++;
        }
        const hole found = ((const hole *)heap->holes.items)[at];
        const int64_t begin = hpfi_round_up(found.begin, alignment), end = begin + (int64_t)bytes;
        if (end > found.end)
            continue;
        char *memory = within_file_limit(end) ? hpfi_heap_view_at(&heap->view, begin) : NULL;
        if (memory) {
            remove_hole(heap, at);
            add_hole(heap, (hole){found.begin, begin});
            add_hole(heap, (hole){end, found.end});
        }
        return memory;
    }
}

static bool allocate(const hpfi_heap *heap, int mode, const char *memory, size_t bytes)
{
    const int64_t offset = hpfi_heap_offset(heap, (uintptr_t)memory, bytes);
    int outcome;

    do
        outcome = fallocate((int)heap->view.name.descriptor, mode, offset, (off_t)bytes);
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

void hpfi_heap_give_back(hpfi_heap *heap, const char *memory, size_t bytes)
{
    const int64_t begin = hpfi_heap_offset(heap, (uintptr_t)memory, bytes);

    /* A range that kept its old contents must not be handed out as zeros. */
    if (allocate(heap, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, memory, bytes))
        add_hole(heap, (hole){begin, begin + (int64_t)bytes});
}
