/* Packing strided variables, and reserving address space. */
#include "fc/memory.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { SPARE_RESERVATIONS = 32 };

hpffi_layout hpffi_layout_of(const CFI_cdesc_t *variable)
{
    hpffi_layout layout = {variable->base_addr, variable->elem_len, variable->rank, {0}, {0}};

    for (int d = 0; d < layout.ndims; d++) {
        layout.extent[d] = hpffi_max(variable->dim[d].extent, 0);
        layout.step[d] = variable->dim[d].sm;
    }
    return layout;
}

size_t hpffi_layout_bytes(const hpffi_layout *layout)
{
    size_t bytes = layout->size;

    for (int d = 0; d < layout->ndims; d++)
        bytes *= (size_t)layout->extent[d];
    return bytes;
}

bool hpffi_layout_spans(const hpffi_layout *layout, const char *address)
{
    const ptrdiff_t offset = (ptrdiff_t)((uintptr_t)address - (uintptr_t)layout->base);
    ptrdiff_t lowest = 0, end = (ptrdiff_t)layout->size;

    for (int d = 0; d < layout->ndims; d++) {
        const ptrdiff_t reach = (layout->extent[d] - 1) * layout->step[d];
        lowest += hpffi_min(reach, 0);
        end += hpffi_max(reach, 0);
    }
    return offset >= lowest && offset < end && hpffi_layout_bytes(layout) > 0;
}

static bool is_contiguous(const hpffi_layout *layout)
{
    ptrdiff_t step = (ptrdiff_t)layout->size;

    for (int d = 0; d < layout->ndims; step *= layout->extent[d++])
        if (layout->extent[d] > 1 && layout->step[d] != step)
            return false;
    return true;
}

/* Copy the elements of the dimensions up to `d`; returns the end of them in `packed`. */
static char *copy_elements(const hpffi_layout *layout, int d, char *element, char *packed,
                           bool packs)
{
    if (d < 0) {
        memcpy(packs ? packed : element, packs ? element : packed, layout->size);
        return packed + layout->size;
    }
    for (hpf_index i = 0; i < layout->extent[d]; i++)
        packed = copy_elements(layout, d - 1, element + i * layout->step[d], packed, packs);
    return packed;
}

char *hpffi_pack(const hpffi_layout *layout)
{
    if (!layout->base || is_contiguous(layout))
        return layout->base;
    char *packed = hpffi_allocate(hpffi_layout_bytes(layout));
    copy_elements(layout, layout->ndims - 1, layout->base, packed, true);
    return packed;
}

void hpffi_unpack(const hpffi_layout *layout, char *packed, bool changed)
{
    if (packed == layout->base)
        return;
    if (changed)
        copy_elements(layout, layout->ndims - 1, layout->base, packed, false);
    free(packed);
}

/* A procedure's local arrays come and go with each call, so their address space is kept. */
static struct {
    char *memory;
    size_t bytes;
} spares[SPARE_RESERVATIONS];
static size_t next_spare;

char *hpffi_reserve(size_t bytes, const char *name)
{
    for (size_t s = 0; s < SPARE_RESERVATIONS; s++) {
        char *memory = spares[s].memory;
        if (memory && spares[s].bytes == bytes) {
            spares[s].memory = NULL;
            return memory;
        }
    }
    void *memory =
        mmap(NULL, bytes + 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (memory == MAP_FAILED)
        hpffi_fail("no address space for the %zu bytes of '%s', though they take no memory; raise "
                   "ulimit -v",
                   bytes, name);
    return memory;
}

void hpffi_unreserve(char *memory, size_t bytes)
{
    size_t s = 0;

    while (s < SPARE_RESERVATIONS && spares[s].memory)
        s++;
    if (s == SPARE_RESERVATIONS) {
        s = next_spare++ % SPARE_RESERVATIONS;
        munmap(spares[s].memory, spares[s].bytes + 1);
    }
    spares[s].memory = memory;
    spares[s].bytes = bytes;
}

static size_t bytes_into_page(const char *memory)
{
    return (uintptr_t)memory % (size_t)sysconf(_SC_PAGESIZE);
}

void hpffi_open_pages(char *memory, size_t bytes, const char *name)
{
    const size_t before = bytes_into_page(memory);

    if (mprotect(memory - before, before + bytes, PROT_READ | PROT_WRITE) != 0)
        hpffi_fail("out of memory for a whole copy of '%s', of %zu bytes; hpfrt-fc --listing shows "
                   "which statements need one",
                   name, bytes);
}

void hpffi_close_pages(char *memory, size_t bytes)
{
    const size_t before = bytes_into_page(memory);

    madvise(memory - before, before + bytes, MADV_DONTNEED);
    mprotect(memory - before, before + bytes, PROT_NONE);
}
