/* Copying one line of cells, for callers whose lines are too many or too varied to prepare. */
#ifndef HPFI_KERNEL_STRIDED_COPY_H
#define HPFI_KERNEL_STRIDED_COPY_H

#include "hpfrt/types.h"

/* `count` cells of `size` bytes, with steps in bytes. The two lines may overlap if their steps are
 * equal; the result is then as if the source had been read first. */
void hpfi_strided_copy(char *to, ptrdiff_t to_step, const char *from, ptrdiff_t from_step,
                       hpf_index count, size_t size);

#endif
