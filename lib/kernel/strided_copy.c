/* Copying one line of cells, with a loop of its own for each common size. */
#include "kernel/strided_copy.h"

#include <string.h>

static inline __attribute__((always_inline)) void copy_cells(char *to, ptrdiff_t to_step,
                                                             const char *from, ptrdiff_t from_step,
                                                             hpf_index count, size_t size)
{
    for (hpf_index i = 0; i < count; i++)
        memmove(to + i * to_step, from + i * from_step, size);
}

void hpfi_strided_copy(char *to, ptrdiff_t to_step, const char *from, ptrdiff_t from_step,
                       hpf_index count, size_t size)
{
    if (count <= 0)
        return;
    if (to_step == from_step && to_step == (ptrdiff_t)size) {
        memmove(to, from, (size_t)count * size);
        return;
    }
    /* A target that lies ahead of its source is stored from the far end. */
    if (to_step == from_step && ((uintptr_t)to > (uintptr_t)from) == (to_step > 0)) {
        to += (count - 1) * to_step;
        from += (count - 1) * from_step;
        to_step = from_step = -to_step;
    }
    if (size == 4)
        copy_cells(to, to_step, from, from_step, count, 4);
    else if (size == 8)
        copy_cells(to, to_step, from, from_step, count, 8);
    else if (size == 16)
        copy_cells(to, to_step, from, from_step, count, 16);
    else
        copy_cells(to, to_step, from, from_step, count, size);
}
