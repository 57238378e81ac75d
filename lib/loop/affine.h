/* Reading a subscript, such as `2*i-1` or `(j+1)/2`. */
#ifndef HPFI_LOOP_AFFINE_H
#define HPFI_LOOP_AFFINE_H

#include "loop/offsets.h"
#include "map/scanner.h"

/* What texts and messages call the loop's index in a dimension. */
static inline char hpfi_index_name(int dim)
{
    return (char)('i' + dim);
}

/* How many indices it depends on, and the last of them or -1. */
int hpfi_affine_indices(const hpfi_affine *value, int *last);

hpf_status hpfi_scan_affine(hpfi_scanner *scanner, int ndims, hpfi_affine *value);

#endif
