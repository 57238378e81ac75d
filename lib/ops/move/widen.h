/* Giving a live array a wider shadow. */
#ifndef HPFI_OPS_MOVE_WIDEN_H
#define HPFI_OPS_MOVE_WIDEN_H

#include "array/array.h"

/* A shadow that an array is to have at least. */
typedef struct {
    hpf_width width[HPF_MAX_DIMS];
    int64_t when_empty;
} hpfi_least_shadow;

/* Move the array to new storage unless its shadow is that wide already. Every stored cell keeps its
 * value, and the program's plans, sequences and views follow. Collective; all pass the same. */
hpf_status hpfi_widen_shadow(hpf_array *array, const hpfi_least_shadow *least);

/* hpf_array_grow_shadow(). */
hpf_status hpfi_allow_growth(hpf_array *array, const hpf_width least[]);

#endif
