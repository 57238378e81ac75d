/* Reductions on a GPU. The operands are there, strided and colocated. */
#ifndef HPFI_OPS_REDUCE_DEVICE_FOLD_H
#define HPFI_OPS_REDUCE_DEVICE_FOLD_H

#include "ops/on_device.h"
#include "ops/reduce/reducer.h"

/* Where a reduction or scan of this array runs: only the host can call the caller's operation. */
static inline hpf_memory hpfi_reducer_memory(const hpfi_reducer *reducer, const hpf_array *source)
{
    return reducer->kind == HPFI_CUSTOM || reducer->element.type == HPF_OPAQUE
               ? HPF_HOST
               : source->options.memory;
}

hpfi_device_operator hpfi_reducer_for_device(const hpfi_reducer *reducer);

/* Local. Set a started state to that of this rank's share. That of HPFI_TARGET is NULL. */
hpf_status hpfi_fold_on_device(const hpfi_reducer *reducer,
                               const hpfi_operand *const operand[HPFI_ROLES], void *state);

/* Collective. Reduce the lines of a pass, which the team shares, to their targets. Those are of the
 * result's type, or for a location integers of `target_size` bytes. */
hpf_status hpfi_fold_lines_on_device(hpfi_scratch *scratch, const hpfi_reducer *reducer,
                                     const hpfi_line_pass *pass, const hpfi_team *team,
                                     size_t target_size);

#endif
