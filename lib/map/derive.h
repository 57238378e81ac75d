/* A map's dimension from the template cells that it lands on, in the simplest form that fits. */
#ifndef HPFI_MAP_DERIVE_H
#define HPFI_MAP_DERIVE_H

#include "map/dim.h"
#include "map/template.h"

/* All in one part. */
hpfi_dim hpfi_dim_whole(hpf_index lo, hpf_index extent);

/* The dimension whose indices, from `lo` up, land on `cells`. Under a negative step the parts are
 * numbered against the grid's coordinates, and `mirrored` says so. Free it also after a failure. */
hpf_status hpfi_dim_derive(const hpfi_template_dim *source, hpfi_span cells, hpf_index lo,
                           hpfi_dim *dim, bool *mirrored);
void hpfi_dim_free(hpfi_dim *dim);
size_t hpfi_dim_bytes(const hpfi_dim *dim);

/* The grid coordinates that own any of `cells`, ascending; all of them if there are no cells. */
hpf_status hpfi_dim_holders(const hpfi_template_dim *source, hpfi_span cells,
                            hpfi_rank_list *holders);

#endif
