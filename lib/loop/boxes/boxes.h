/* The kinds of boxes that a kernel can get. Each call takes a box that has all but its bounds, or
 * for cells that are one solid box, those too. */
#ifndef HPFI_LOOP_BOXES_BOXES_H
#define HPFI_LOOP_BOXES_BOXES_H

#include "hpfrt/nest_state.h"
#include "loop/call_kernel.h"

/* An origin may lie far outside its array, so the arithmetic is unsigned. */
static inline void *hpfi_moved(const void *address, hpf_index cells, hpf_index stride, size_t size)
{
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    return (void *)((uintptr_t)address + (uintptr_t)cells * (uintptr_t)stride * size);
}

/* One call of the kernel. */
static inline void hpfi_call_box(const hpfi_kernel_caller *caller, const hpf_box *box)
{
    static const hpf_index zero = 0;

    if (box->nest) {
        box->nest->given = box->nest->twin = box;
        box->nest->zero = &zero;
    }
    caller->kernel(box);
}

/* ---- runs.c */

typedef struct hpfi_tripwire hpfi_tripwire;

/* In runs of consecutive indices; but with `steps`, a step stays in the box. The tripwire may be
 * NULL. */
void hpfi_call_runs(const hpfi_kernel_caller *caller, const hpfi_cells *cells, const hpf_box *box,
                    bool steps, hpfi_tripwire *tripwire);

/* ---- tripwire.c: whether a kernel uses more of its box than the macros do. */

/* NULL if this system cannot tell. With `fields`, their origins are watched as well. */
hpfi_tripwire *hpfi_tripwire_set(bool fields);
/* In place of hpfi_call_box(). The box has a nest. */
void hpfi_tripwire_call(hpfi_tripwire *self, hpf_kernel kernel, const hpf_box *box);
/* Give it back. Returns the forms that the calls leave possible: none if one read the bounds, and
 * no packing if one used a field other than by an HPF_AT in a body. */
unsigned hpfi_tripwire_remove(hpfi_tripwire *self);

/* ---- scattered.c */

/* Cells that are not one run: in as few boxes as the kernel can take. */
void hpfi_call_scattered(const hpfi_kernel_caller *caller, const hpfi_cells *cells, hpf_box *box);

/* ---- packed.c */

/* Tables for the loop's CYCLIC and INDIRECT dimensions, to be freed with free(). NULL if its nests
 * cannot be packed or would not gain, or without memory. */
hpfi_index_table *hpfi_index_tables_create(const hpfi_kernel_caller *caller);
/* For a kernel that has proved to consist of nests that can be packed. */
void hpfi_call_packed(const hpfi_kernel_caller *caller, const hpfi_cells *cells, hpf_box *box);

/* Whether a loop's rows are so short that joining them pays. */
bool hpfi_has_short_rows(const hpfi_kernel_caller *caller);
/* Any kernel. Nests that can be packed run many rows as one. */
void hpfi_call_joined(const hpfi_kernel_caller *caller, hpf_box *box);

/* ---- blocked.c */

/* The value for `reused_bytes`. */
double hpfi_reused_bytes(const hpfi_kernel_caller *caller);
/* Any kernel: in blocks whose planes stay in the cache for as long as the stencil reads them. */
void hpfi_call_blocked(const hpfi_kernel_caller *caller, hpf_box *box);

#endif
