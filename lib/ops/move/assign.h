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

hpfi_ends hpfi_assignment_ends(const hpfi_assignment *one);

#endif
