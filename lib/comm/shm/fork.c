/* fork() promises the child a copy of the parent's memory, which shared mappings would break.
 *
 * The fork handlers that give a child its own copy of the heaps. system(), popen() and
 * posix_spawn() run no handlers, and so cost nothing. */
#include "comm/shm/internal.h"

#include "base/arith.h"
#include "base/room.h"
#include "comm/shm/heap.h"
#include "comm/shm/pages.h"

#include <errno.h>
#include <pthread.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

static hpfi_link *heaps; /* while they are locked for a fork */
static bool handlers_are_set;

static void visit_extents(void (*visit)(const hpfi_heap *, hpfi_extent *))
{
    for (hpfi_link *link = heaps->next; link != heaps; link = link->next) {
        const hpfi_heap *heap = HPFI_MEMBER(link, hpfi_heap, link);
        for (size_t e = 0; e < heap->extents.count; e++)
            visit(heap, (hpfi_extent *)heap->extents.items + e);
    }
}

/* Holes in the file are skipped: reading them would give them pages. */
static void take_snapshot(const hpfi_heap *heap, hpfi_extent *extent)
{
    const int file = (int)heap->name.descriptor;
    const off_t end = extent->offset + (off_t)extent->bytes;

    extent->snapshot = hpfi_pages_map(extent->bytes);
    for (off_t at = extent->offset; extent->snapshot && at < end;) {
        const off_t data = lseek(file, at, SEEK_DATA);
        if (data < 0 || data >= end)
            break;
        at = hpfi_min(lseek(file, data, SEEK_HOLE), end);
        memcpy(extent->snapshot + (data - extent->offset), extent->memory + (data - extent->offset),
               (size_t)(at - data));
    }
}

static void drop_snapshot(const hpfi_heap *heap, hpfi_extent *extent)
{
    (void)heap;
    if (extent->snapshot)
        munmap(extent->snapshot, extent->bytes);
    extent->snapshot = NULL;
}

/* UCX replaces mremap() by a function that loses the new address. */
static bool move_pages(char *from, char *to, size_t bytes)
{
    return syscall(SYS_mremap, from, bytes, bytes, MREMAP_MAYMOVE | MREMAP_FIXED, to) != -1;
}

/* Without a copy, a fault is better than values that change under the child or reach the parent. */
static void install_snapshot(const hpfi_heap *heap, hpfi_extent *extent)
{
    (void)heap;
    if (!extent->snapshot || !move_pages(extent->snapshot, extent->memory, extent->bytes))
        mprotect(extent->memory, extent->bytes, PROT_NONE);
    extent->snapshot = NULL;
}

/* The copy is made first, because the parent may store as soon as fork() returns. */
static void before_fork(void)
{
    const int saved_errno = errno;
    size_t bytes = 0;

    heaps = hpfi_heaps_lock();
    for (hpfi_link *link = heaps->next; link != heaps; link = link->next)
        bytes += HPFI_MEMBER(link, hpfi_heap, link)->mapped_bytes;
    if (bytes > 0 && hpfi_room_suffices_for_all(bytes))
        visit_extents(take_snapshot);
    errno = saved_errno;
}

static void in_parent(void)
{
    visit_extents(drop_snapshot);
    hpfi_heaps_unlock();
}

static void in_child(void)
{
    visit_extents(install_snapshot);
    while (!hpfi_list_is_empty(heaps)) {
        hpfi_heap *heap = HPFI_MEMBER(heaps->next, hpfi_heap, link);
        /* Freeing an array here must not empty the parent's. */
        close((int)heap->name.descriptor);
        heap->name.descriptor = -1;
        hpfi_list_remove(&heap->link);
    }
    hpfi_heaps_unlock();
}

static void set_handlers(void)
{
    handlers_are_set = pthread_atfork(before_fork, in_parent, in_child) == 0;
}

bool hpfi_fork_protect_heaps(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;

    pthread_once(&once, set_handlers);
    return handlers_are_set;
}
