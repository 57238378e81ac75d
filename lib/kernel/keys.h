/* Integers and reals as 64-bit keys that ascend in the order of a sort, and back, losing no bit. */
#ifndef HPFI_KERNEL_KEYS_H
#define HPFI_KERNEL_KEYS_H

#include "base/element.h"

/* The values are adjacent. NaNs get the highest keys, in either direction. */
void hpfi_keys_from_values(hpf_type type, bool descending, int64_t keys[], const void *values,
                           hpf_index count);
void hpfi_keys_to_values(hpf_type type, bool descending, void *values, const int64_t keys[],
                         hpf_index count);

/* For a grade: give all NaNs one key, and the two zeros one. */
void hpfi_keys_equate(hpf_type type, int64_t keys[], hpf_index count);

#endif
