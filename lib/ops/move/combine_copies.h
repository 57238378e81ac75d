/* Combining the copies of a replicated array. */
#ifndef HPFI_OPS_MOVE_COMBINE_COPIES_H
#define HPFI_OPS_MOVE_COMBINE_COPIES_H

#include "array/array.h"

/* As hpf_combine_copies(). */
hpf_status hpfi_combine_copies(hpf_array *array, hpf_op op);

#endif
