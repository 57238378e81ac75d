/* The reductions that run on a device. Any other stages its operands on the host. */
#ifndef HPFI_OPS_REDUCE_DEVICE_FOLD_H
#define HPFI_OPS_REDUCE_DEVICE_FOLD_H

#include "ops/reduce/reducer.h"

/* The same on all ranks. The operands are the source, second factor, mask and NULL. */
bool hpfi_folds_on_device(const hpfi_reducer *reducer,
                          const hpfi_operand *const operand[HPFI_ROLES]);
/* Take this rank's share into a state. */
hpf_status hpfi_fold_on_device(const hpfi_reducer *reducer,
                               const hpfi_operand *const operand[HPFI_ROLES], void *state);

#endif
