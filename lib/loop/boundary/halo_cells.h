/* The cells beyond the bounds that an explicit reflect or a reduction of shadows takes in. */
#ifndef HPFI_LOOP_BOUNDARY_HALO_CELLS_H
#define HPFI_LOOP_BOUNDARY_HALO_CELLS_H

#include "hpfrt/halo.h"
#include "loop/halo/valid.h"

/* One array's share of such a call. The array has rules. */
typedef struct {
    hpf_array *array;
    const hpf_halo *halo;       /* may be NULL */
    const hpf_stencil *stencil; /* NULL, or instead of the halo */
    /* Not only the copies of other ranks' HPF_PRESET cells, but also all that stand for an element.
     */
    bool with_images;
} hpfi_halo_cells;

/* The schedule that brings them their values, but for any change of sign. */
hpf_status hpfi_halo_cells_schedule(const hpfi_halo_cells *cells, hpfi_schedule **schedule);
/* Append hpfi_fill steps that stay in place, and negate the cells whose rules say so. */
hpf_status hpfi_halo_cells_signs(const hpfi_halo_cells *cells, hpfi_vector *fills);

#endif
