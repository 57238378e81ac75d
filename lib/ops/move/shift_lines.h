/* Shifts that a plan serves badly: those with an amount for each line, whose schedule would be as
 * large as the array, and those in place, which a plan would copy twice. */
#ifndef HPFI_OPS_MOVE_SHIFT_LINES_H
#define HPFI_OPS_MOVE_SHIFT_LINES_H

#include "array/array.h"
#include "hpfrt/assign.h"

typedef struct {
    hpf_array *dst;
    const hpf_array *src; /* `dst`, or an array of equal map and type in other memory */
    const hpf_shift *shift;
    bool circular;
    /* What comes in at the end: line n gets the element at `fill + n * fill_step`. NULL: zeros. */
    const char *fill;
    ptrdiff_t fill_step;
} hpfi_line_shift;

/* Whether a checked shift into `dst` can go line by line, and gains by it. The same on all ranks.
 */
bool hpfi_shift_lines_suits(const hpf_array *dst, const hpf_array *src, const hpf_shift *shift);

/* Collective. */
hpf_status hpfi_shift_lines(const hpfi_line_shift *job);

#endif
