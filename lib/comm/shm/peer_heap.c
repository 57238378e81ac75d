/* Mapping the ranges of a peer's heap that exchanges use, within the limit on address space. */
#include "comm/shm/peer_heap.h"

#include "base/arith.h"
#include "comm/shm/pages.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

/* Under `ulimit -v`, peers' memory gets one part in this many of what the process has left. The
 * rest is for the program, which cannot do without, while an exchange can use MPI. */
enum { PARTS_OF_ADDRESS_SPACE = 4 };

/* It starts and ends on multiples of a huge page, so that neighbouring small blocks share it. */
typedef struct {
    char *memory;
    int64_t begin, end;
    int64_t users;
} window;

/* Of all peers, in all contexts. */
static _Atomic int64_t mapped_bytes;

static bool has_name(const struct stat *file, const hpfi_heap_name *name)
{
    return (int64_t)file->st_dev == name->device && (int64_t)file->st_ino == name->inode;
}

bool hpfi_peer_heap_is_file(const hpfi_peer_heap *heap, int descriptor)
{
    struct stat file;
    return heap->name.descriptor >= 0 && fstat(descriptor, &file) == 0 &&
           has_name(&file, &heap->name);
}

/* It is opened for each use, since a descriptor for every peer of every context could be too many.
 * A peer in another process namespace has a number that means someone else here. */
static int open_through_proc(const hpfi_heap_name *name)
{
    char path[64];
    struct stat file;

    snprintf(path, sizeof path, "/proc/%" PRId64 "/fd/%" PRId64, name->process, name->descriptor);
    if (name->descriptor < 0 || stat(path, &file) != 0 || !has_name(&file, name))
        return -1;
    return open(path, O_RDWR | O_CLOEXEC);
}

bool hpfi_peer_heap_is_reachable(const hpfi_peer_heap *heap)
{
    if (heap->received >= 0)
        return true;
    const int descriptor = open_through_proc(&heap->name);
    return descriptor >= 0 && close(descriptor) == 0;
}

/* -1 if there is none. */
static int64_t address_space_limit(void)
{
    struct rlimit limit;

    if (getrlimit(RLIMIT_AS, &limit) != 0 || limit.rlim_cur > (rlim_t)HPFI_INDEX_LIMIT)
        return -1;
    return (int64_t)limit.rlim_cur;
}

static bool address_space_allows(int64_t bytes)
{
    const int64_t limit = address_space_limit();
    char text[32] = "";

    if (limit < 0)
        return true;
    const int file = open("/proc/self/statm", O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    const bool known = read(file, text, sizeof text - 1) > 0;
    close(file);
    const int64_t own = strtoll(text, NULL, 10) * (int64_t)hpfi_whole_pages(1) - mapped_bytes;
    return known && mapped_bytes + bytes <= (limit - own) / PARTS_OF_ADDRESS_SPACE;
}

static size_t bytes_of(const window *mapping)
{
    return (size_t)(mapping->end - mapping->begin);
}

static bool map_window(const hpfi_peer_heap *heap, window *made)
{
    if (!address_space_allows(made->end - made->begin))
        return false;
    const int descriptor = heap->received >= 0 ? heap->received : open_through_proc(&heap->name);
    if (descriptor < 0)
        return false;
    made->memory = hpfi_pages_map_file(descriptor, (size_t)made->begin, bytes_of(made));
    if (descriptor != heap->received)
        close(descriptor);
    if (!made->memory)
        return false;
    /* A core file, or a forked child, has no use for another rank's memory. */
    madvise(made->memory, bytes_of(made), MADV_DONTDUMP);
    madvise(made->memory, bytes_of(made), MADV_DONTFORK);
    mapped_bytes += made->end - made->begin;
    return true;
}

static void unmap_window(const window *gone)
{
    munmap(gone->memory, bytes_of(gone));
    mapped_bytes -= gone->end - gone->begin;
}

char *hpfi_peer_heap_map(hpfi_peer_heap *heap, int64_t offset, size_t bytes)
{
    window *windows = heap->windows.items;
    window made = {.begin = offset / HPFI_HUGE_PAGE * HPFI_HUGE_PAGE,
                   .end = hpfi_round_up(offset + hpfi_max((int64_t)bytes, 1), HPFI_HUGE_PAGE),
                   .users = 1};

    for (size_t w = 0; w < heap->windows.count; w++) {
        window *found = &windows[w];
        if (found->begin > made.begin || found->end < made.end)
            continue;
        if (found->users++ == 0)
            heap->idle_bytes -= bytes_of(found);
        return found->memory + (offset - found->begin);
    }
    if (!map_window(heap, &made))
        return NULL;
    if (HPFI_PUSH(&heap->windows, &made) == HPF_SUCCESS)
        return made.memory + (offset - made.begin);
    unmap_window(&made);
    return NULL;
}

void hpfi_peer_heap_release(hpfi_peer_heap *heap, const char *address)
{
    window *found = heap->windows.items;

    while ((uintptr_t)address - (uintptr_t)found->memory >= bytes_of(found))
        found++;
    if (--found->users > 0)
        return;
    heap->idle_bytes += bytes_of(found);
    if (address_space_limit() >= 0)
        hpfi_peer_heap_unmap_idle(heap);
}

void hpfi_peer_heap_unmap_idle(hpfi_peer_heap *heap)
{
    window *windows = heap->windows.items;
    size_t kept = 0;

    for (size_t w = 0; w < heap->windows.count; w++)
        if (windows[w].users > 0)
            windows[kept++] = windows[w];
        else
            unmap_window(&windows[w]);
    heap->windows.count = kept;
    heap->idle_bytes = 0;
}

void hpfi_peer_heap_close(hpfi_peer_heap *heap)
{
    for (size_t w = 0; w < heap->windows.count; w++)
        unmap_window((const window *)heap->windows.items + w);
    hpfi_vector_free(&heap->windows);
    if (heap->received >= 0)
        close(heap->received);
    *heap = (hpfi_peer_heap){.name.descriptor = -1, .received = -1};
}
