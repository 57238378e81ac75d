/* Gather and scatter with any sections and maps, and HPF's COUNT_SCATTER. */
#ifndef HPFI_OPS_IRREGULAR_GATHER_SCATTER_H
#define HPFI_OPS_IRREGULAR_GATHER_SCATTER_H

#include "array/array.h"
#include "hpfrt/irregular.h"

/* As hpf_scatter() or hpf_gather(), whose `op` is HPF_COPY. */
hpf_status hpfi_access(hpf_array *dst, const hpf_array *src, const hpf_indices *indices, hpf_op op,
                       bool scatters);

#endif
