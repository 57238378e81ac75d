/* Typed loops over one line of elements, looked up once. Addresses need no alignment. */
#ifndef HPFI_KERNEL_LINE_H
#define HPFI_KERNEL_LINE_H

#include "kernel/copy_loops.h"

#define HPFI_DECLARE_UNALIGNED(tag, T)                                                             \
    typedef T hpfi_any_##tag __attribute__((aligned(1), may_alias));
HPFI_NUMERIC_TYPES(HPFI_DECLARE_UNALIGNED)
HPFI_LOGICAL_TYPES(HPFI_DECLARE_UNALIGNED)

/* Steps are in bytes. Both kinds take their trips in order, so targets may repeat. */
typedef void hpfi_line_fn(char *to, ptrdiff_t to_step, const char *from, ptrdiff_t from_step,
                          hpf_index count);
typedef void hpfi_list_fn(char *to, const char *from, const hpfi_copy_loops_loop *list);

/* For any op that the type admits but HPF_COPY. */
hpfi_line_fn *hpfi_line_combiner(hpf_op op, hpf_type type);
hpfi_list_fn *hpfi_list_combiner(hpf_op op, hpf_type type);

/* Between numeric types, as C converts. Where C leaves the result open, an integer wraps, a real
 * beyond an integer type gives the nearest value of that type, and a NaN gives 0. */
hpfi_line_fn *hpfi_line_converter(hpf_type to, hpf_type from);

#endif
