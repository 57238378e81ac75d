/* Setting a section, or a shadow, to one value. */
#ifndef HPFI_OPS_MOVE_FILL_H
#define HPFI_OPS_MOVE_FILL_H

#include "array/array.h"

/* As hpf_fill(). */
hpf_status hpfi_fill(hpf_array *array, const hpf_range section[], const void *value);
/* As hpf_fill_shadow(). */
hpf_status hpfi_fill_shadow(hpf_array *array, const void *value);

#endif
