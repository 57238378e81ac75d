/* GMOVE IN and OUT, which reach the parts of nodes that are outside the task. */
#ifndef HPFFI_XMP_REMOTE_H
#define HPFFI_XMP_REMOTE_H

#include "fc/xmp_part.h"

/* At the start and the end of the job. They do nothing unless the program has such a GMOVE. */
void hpffi_open_window(void);
void hpffi_close_window(void);
/* Let other nodes reach a part, which they know by its name and its directive's place. */
void hpffi_expose(const char *where, hpffi_array *array);
void hpffi_withdraw(hpffi_part *part);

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
