/* Ordinary memory in a movement. It takes part as an array on one rank, or on all, and the runtime
 * keeps the latest few of those so that their plans stay in the cache. All calls are collective. */
#ifndef HPFI_OPS_MOVE_SPLIT_JOIN_H
#define HPFI_OPS_MOVE_SPLIT_JOIN_H

#include "hpfrt/assign.h"
#include "plan/runtime.h"

/* An array of one element that holds a copy of `value`, or zeros for NULL, on a valid `root` or on
 * every rank. It lasts until the next call in this header. */
hpf_status hpfi_scalar_array(hpfi_runtime *runtime, hpfi_element element, int root,
                             const void *value, const hpf_array **array);

/* As hpf_split() and hpf_join(). */
hpf_status hpfi_split(hpf_array *dst, const hpf_range to[], const void *buffer, int root,
                      const hpf_buffer_options *options);
hpf_status hpfi_join(void *buffer, int root, const hpf_array *src, const hpf_range from[],
                     const hpf_buffer_options *options);

#endif
