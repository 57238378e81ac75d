/* One element at a time: hpf_get() and hpf_put(). Both are collective. */
#ifndef HPFI_OPS_MOVE_ELEMENT_H
#define HPFI_OPS_MOVE_ELEMENT_H

#include "array/array.h"

hpf_status hpfi_get(const hpf_array *array, const hpf_index index[], void *value);
hpf_status hpfi_put(hpf_array *array, const hpf_index index[], const void *value);

#endif
