/* The calls of hpfrt/operations.h, on operands of one group that are the same on all ranks. */
#ifndef HPFI_OPS_INTRINSIC_INTRINSIC_H
#define HPFI_OPS_INTRINSIC_INTRINSIC_H

#include "hpfrt/operations.h"
#include "ops/operand.h"

/* The mask and the segments, which may be absent, are those of the options. */
hpf_status hpfi_scan(const hpfi_operand *target, const hpfi_operand *source,
                     const hpfi_operand *mask, const hpfi_operand *segment, int dim, hpf_op op,
                     const hpf_scan_options *options);

/* With `grades`, the target receives positions instead of values. */
hpf_status hpfi_sort(const hpfi_operand *target, const hpfi_operand *source, int dim,
                     const hpf_sort_options *options, bool grades);

hpf_status hpfi_pack(const hpfi_operand *target, const hpfi_operand *source,
                     const hpfi_operand *mask, hpf_index *count);
hpf_status hpfi_unpack(const hpfi_operand *target, const hpfi_operand *source,
                       const hpfi_operand *mask);
/* `pad` may be absent, and `order` NULL. */
hpf_status hpfi_reshape(const hpfi_operand *target, const hpfi_operand *source,
                        const hpfi_operand *pad, const int order[]);

hpf_status hpfi_matmul(const hpfi_operand *target, const hpfi_operand *a, const hpfi_operand *b);

#endif
