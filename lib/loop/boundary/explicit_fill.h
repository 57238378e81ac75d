/* What hpf_boundary_fill() needs: the cells beyond an array's bounds. */
#ifndef HPFI_LOOP_BOUNDARY_EXPLICIT_FILL_H
#define HPFI_LOOP_BOUNDARY_EXPLICIT_FILL_H

#include "loop/halo/update.h"

/* Check the widths, NULL for the whole shadow, and add the cells within them. Local. */
hpf_status hpfi_halo_requests_add_beyond(hpfi_halo_requests *requests, hpf_array *array,
                                         const hpf_width width[]);

#endif
