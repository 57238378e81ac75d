/* What one file of this folder does for one other. */
#ifndef HPFI_OPS_MOVE_INTERNAL_H
#define HPFI_OPS_MOVE_INTERNAL_H

#include "array/array.h"
#include "comm/sparse.h"
#include "hpfrt/assign.h"

/* boundary_values.c */

/* Collective. Every rank that stores such a cell of `to` receives that of `from`, from the owner of
 * the nearest element. The arrays differ only in their maps, and `to` is not touched. Free `values`
 * with hpfi_received_messages_free(). */
hpf_status hpfi_boundary_values_fetch(const hpf_array *to, const hpf_array *from,
                                      hpfi_received_messages *values);

/* Store them, over cells that are zeros. Local; on the host it cannot fail. */
hpf_status hpfi_boundary_values_store(hpf_array *to, const hpfi_received_messages *values);

/* shift_lines.c */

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
