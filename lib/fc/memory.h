/* Fortran variables as memory: their layouts, and address space that holds no pages. */
#ifndef HPFFI_MEMORY_H
#define HPFFI_MEMORY_H

#include "fc/calls.h"
#include "fc/job.h"

typedef struct {
    char *base; /* the first element */
    size_t size;
    int ndims;
    hpf_index extent[CFI_MAX_RANK];
    ptrdiff_t step[CFI_MAX_RANK]; /* in bytes */
} hpffi_layout;

hpffi_layout hpffi_layout_of(const CFI_cdesc_t *variable);
/* Of its elements, laid end to end. */
size_t hpffi_layout_bytes(const hpffi_layout *layout);
/* Whether an address lies between its lowest and highest byte. */
bool hpffi_layout_spans(const hpffi_layout *layout, const char *address);

/* The elements end to end: the variable itself if it is contiguous, and otherwise a copy. */
char *hpffi_pack(const hpffi_layout *layout);
/* Release what hpffi_pack() gave, after copying it back if it has changed. */
void hpffi_unpack(const hpffi_layout *layout, char *packed, bool changed);

/* Address space that faults when it is touched. */
char *hpffi_reserve(size_t bytes, const char *name);
void hpffi_unreserve(char *memory, size_t bytes);
/* Give the pages of some reserved bytes zeros to begin with, or take them away again. */
void hpffi_open_pages(char *memory, size_t bytes, const char *name);
void hpffi_close_pages(char *memory, size_t bytes);

#endif
