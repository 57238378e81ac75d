/* Catching a boundary kernel that reads off its own line. */
#ifndef HPFI_LOOP_CHECK_BOUNDARY_H
#define HPFI_LOOP_CHECK_BOUNDARY_H

#include "loop/call_kernel.h"

/* hpfi_call_kernel() on cells beyond a bound of dimension `dim`. The first time, one line of them
 * is watched, and a fault waits to be taken. Any thread may call it, during an exchange too. */
void hpfi_call_boundary_kernel(const hpfi_kernel_caller *caller, const hpfi_cells *cells, int dim,
                               hpf_index depth, int thread);

/* The fault that waits in a group, if any, with its message. Local. */
hpf_status hpfi_take_boundary_fault(const hpfi_group *group);

#endif
