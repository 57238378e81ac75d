/* A program's own movements, whose sections or amounts may never come again. Both are collective.
 */
#ifndef HPFI_OPS_MOVE_ASSIGN_ONCE_H
#define HPFI_OPS_MOVE_ASSIGN_ONCE_H

#include "ops/move/assign.h"

hpf_status hpfi_assign_once(const hpfi_assignment *one);

/* As hpf_eoshift(), with a boundary that is NULL or checked. */
hpf_status hpfi_eoshift(hpf_array *dst, const hpf_array *src, const hpf_shift *shift,
                        const hpf_shift_boundary *boundary);

#endif
