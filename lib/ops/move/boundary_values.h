/* Taking the cells beyond an array's bounds along to another map. A program may keep fixed boundary
 * values there, which nothing would fill in again. */
#ifndef HPFI_OPS_MOVE_BOUNDARY_VALUES_H
#define HPFI_OPS_MOVE_BOUNDARY_VALUES_H

#include "array/array.h"
#include "comm/sparse.h"

/* Collective. Every rank that stores such a cell of `to` receives that of `from`, from the owner of
 * the nearest element. The arrays differ only in their maps, and `to` is not touched. Free `values`
 * with hpfi_received_messages_free(). */
hpf_status hpfi_boundary_values_fetch(const hpf_array *to, const hpf_array *from,
                                      hpfi_received_messages *values);

/* Store them, over cells that are zeros. Local; on the host it cannot fail. */
hpf_status hpfi_boundary_values_store(hpf_array *to, const hpfi_received_messages *values);

#endif
