/* Gather and scatter in one call. */
#ifndef HPFI_OPS_IRREGULAR_INDEXED_H
#define HPFI_OPS_IRREGULAR_INDEXED_H

#include "array/array.h"
#include "hpfrt/irregular.h"

/* As hpf_gather() and hpf_scatter(). Indices that the library has written count as changed. */
hpf_status hpfi_gather(hpf_array *dst, const hpf_array *src, const hpf_indices *indices);
hpf_status hpfi_scatter(hpf_array *dst, const hpf_array *src, const hpf_indices *indices,
                        hpf_op op);

#endif
