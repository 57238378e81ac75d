/* Mappings aligned for huge pages. */
#include "comm/shm/pages.h"

#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

size_t hpfi_whole_pages(size_t bytes)
{
    const size_t page = (size_t)sysconf(_SC_PAGESIZE);
    return (bytes + page - 1) / page * page;
}

static char *map_aligned(size_t bytes, int protection)
{
    const size_t slack = bytes >= HPFI_HUGE_PAGE ? HPFI_HUGE_PAGE : 0;
    char *start = mmap(NULL, bytes + slack, protection, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

    if (start == MAP_FAILED)
        return NULL;
    if (slack == 0)
        return start;
    const size_t before = -(uintptr_t)start % slack;
    if (before > 0)
        munmap(start, before);
    munmap(start + before + bytes, slack - before);
    return start + before;
}

char *hpfi_pages_map(size_t bytes)
{
    char *memory = map_aligned(bytes, PROT_READ | PROT_WRITE);

    if (memory && bytes >= HPFI_HUGE_PAGE)
        madvise(memory, bytes, MADV_HUGEPAGE);
    return memory;
}

char *hpfi_pages_map_file(int descriptor, size_t offset, size_t bytes)
{
    char *place = map_aligned(bytes, PROT_NONE);

    if (place && mmap(place, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, descriptor,
                      (off_t)offset) == MAP_FAILED) {
        munmap(place, bytes);
        return NULL;
    }
    return place;
}
