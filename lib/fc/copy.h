/* An assignment of one section to another, as a loop that can wait in the queue. */
#ifndef HPFFI_COPY_H
#define HPFFI_COPY_H

#include "fc/array.h"

/* A section of the parts of `owner`. */
typedef struct {
    const hpffi_array *owner;
    const hpf_range *range;
} hpffi_section;

/* Do it if the sections lie side by side on every rank, and say whether they do. */
bool hpffi_defer_copy(const char *name, hpffi_section to, hpffi_section from);

#endif
