/* GMOVE IN and OUT, which reach the parts of nodes that are outside the task. */
#ifndef HPFFI_XMP_REMOTE_H
#define HPFFI_XMP_REMOTE_H

#include "fc/xmp_part.h"

/* A section of an array, or else a variable's packed elements. */
typedef struct {
    hpffi_array *array;
    hpf_range section[HPF_MAX_DIMS];
    char *values;
    hpf_index elements;
    hpf_type type;
} hpffi_gmove_side;

/* The executing nodes call it together. They hold the target, or with `is_out` the source. */
void hpffi_gmove_remote(const char *where, const hpffi_gmove_side *to, const hpffi_gmove_side *from,
                        bool is_out);

#endif
