/* Calling a kernel: from cells of a home to boxes of consecutive global indices, with fields. */
#ifndef HPFI_LOOP_CALL_KERNEL_H
#define HPFI_LOOP_CALL_KERNEL_H

#include "loop/declaration.h"

typedef struct {
    hpf_kernel kernel;
    hpf_box box; /* all but the bounds, the thread and the partials */
    const hpfi_map *home;
    const hpfi_place *place;
    const hpfi_span *section; /* applied here only where the home wraps or is not contiguous */
    hpf_array *const *array;  /* of each field */
    uint32_t unshifted;       /* a bit for each field that is not shifted at a wrap */
    unsigned wraps; /* a bit for each dimension in which cells past a bound stand for iterations */
    bool solid;     /* maps are contiguous and steps are 1, so cells are boxes as they are */
    const hpfi_declaration *declaration; /* NULL: each field has the box's dimensions */
    const hpfi_colouring *colouring;     /* NULL, or only the cells of `colour` run */
    int colour;
} hpfi_kernel_caller;

/* Describe an array's storage of the moment. */
void hpfi_field_of(const hpf_array *array, hpf_field *field);

/* Run the iterations of some cells, which may be none, on the calling thread. */
void hpfi_call_kernel(const hpfi_kernel_caller *sweep, const hpfi_cells *cells, int thread,
                      struct hpf_partials *partials);

#endif
