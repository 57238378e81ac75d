/* Calling a kernel: from cells of a home to boxes of global indices, with fields.
 *
 * Any kernel can be given runs: boxes of consecutive indices. Where those would be small or would
 * overflow the cache, the files of loop/boxes/ make better ones. */
#ifndef HPFI_LOOP_CALL_KERNEL_H
#define HPFI_LOOP_CALL_KERNEL_H

#include "loop/declaration.h"

/* The global indices of a rank's positions in a CYCLIC or INDIRECT dimension. They repeat after
 * `period` positions, `advance` indices further on. */
typedef struct {
    int32_t *index; /* from the lower bound: for a period and a packed box beyond it, or for all
                       positions */
    hpf_index first, period, advance;
} hpfi_index_table;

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
    const hpfi_group *group; /* for its treatment of denormals */
    uint32_t aligned;        /* a bit for each field that is mapped as the home is */

    /* For better boxes; all may be zero. */
    hpfi_index_table *tables; /* by dimension, if nests can be packed */
    uint64_t run;             /* differs between any two runs of loops */
    bool short_rows;          /* rows may be joined */
    double reused_bytes;      /* of each cell of a plane, if planes are too large to reuse */
} hpfi_kernel_caller;

/* Set what a loop's caller needs for better boxes, once the rest is there; and free that. Without
 * memory, it does without. */
void hpfi_boxes_prepare(hpfi_kernel_caller *caller);
void hpfi_boxes_unprepare(hpfi_kernel_caller *caller);
uint64_t hpfi_next_run(void);

/* Describe an array's storage of the moment. */
void hpfi_field_of(const hpf_array *array, hpf_field *field);

/* Run the iterations of some cells, which may be none, on the calling thread. */
void hpfi_call_kernel(const hpfi_kernel_caller *caller, const hpfi_cells *cells, int thread,
                      struct hpf_partials *partials);

#endif
