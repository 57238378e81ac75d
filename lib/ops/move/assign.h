/* Regular movements between arrays, in one call. All are collective. */
#ifndef HPFI_OPS_MOVE_ASSIGN_H
#define HPFI_OPS_MOVE_ASSIGN_H

#include "array/array.h"
#include "schedule/movement.h"

/* dst = dst op src, over the cells that the movement pairs. */
typedef struct {
    hpf_array *dst;
    const hpf_array *src;
    hpf_op op;
    hpfi_movement movement;
} hpfi_assignment;

/* Run one or more as a single cached plan. */
hpf_status hpfi_assign(int count, const hpfi_assignment assignments[]);

/* As hpf_eoshift(), with a boundary that is NULL or checked. */
hpf_status hpfi_eoshift(hpf_array *dst, const hpf_array *src, const hpf_shift *shift,
                        const hpf_shift_boundary *boundary);

#endif
