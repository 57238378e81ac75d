/* Reductions along one dimension. */
#ifndef HPFI_OPS_REDUCE_LINES_H
#define HPFI_OPS_REDUCE_LINES_H

#include "ops/reduce/reducer.h"
#include "ops/scratch.h"

/* Collective. Reduce each line of the source to its element of the target. The operands are
 * regular, colocated and not empty, and that of HPFI_TARGET is NULL. */
hpf_status hpfi_reduce_lines(hpfi_scratch *scratch, const hpfi_operand *target,
                             const hpfi_reducer *reducer,
                             const hpfi_operand *const operand[HPFI_ROLES], int dim);

#endif
