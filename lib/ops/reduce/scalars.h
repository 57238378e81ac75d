/* Reductions of values that every rank holds. */
#ifndef HPFI_OPS_REDUCE_SCALARS_H
#define HPFI_OPS_REDUCE_SCALARS_H

#include "comm/group.h"
#include "hpfrt/reduce.h"

/* As hpf_reduce_scalars(), with its checks. */
hpf_status hpfi_reduce_scalars(hpfi_group *group, int count, const hpf_scalars sets[]);

/* All of that but the exchange: open a set of the values. Close it even if this fails. */
hpf_status hpfi_scalars_prepare(hpfi_group *group, int count, const hpf_scalars sets[],
                                hpf_pending *totals);

#endif
