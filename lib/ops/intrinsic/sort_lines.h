/* SORT and GRADE along a dimension that is not distributed: each rank sorts its own lines. */
#ifndef HPFI_OPS_INTRINSIC_SORT_LINES_H
#define HPFI_OPS_INTRINSIC_SORT_LINES_H

#include "ops/scratch.h"

/* Collective. The operands are checked, and not empty. */
hpf_status hpfi_sort_lines(hpfi_scratch *scratch, const hpfi_operand *target,
                           const hpfi_operand *source, int dim, bool descending, bool grades);

#endif
