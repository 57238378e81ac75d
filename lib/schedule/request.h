/* Requests for shadow cells, checked and normalised. Each describes a set of cells on every rank
 * by the box that the rank owns. */
#ifndef HPFI_SCHEDULE_REQUEST_H
#define HPFI_SCHEDULE_REQUEST_H

#include "base/key.h"
#include "hpfrt/halo.h"
#include "map/map.h"

typedef struct hpfi_reflect_request {
    /* With offsets: the owned part of the section, moved by each. */
    int offsets;
    const hpf_index *offset;
    /* Without: the owned box grown by `outer`, less that box grown by `inner`, where the cell
     * stands for an element of the section. With offsets, `outer` is how far they reach. */
    hpf_width inner[HPF_MAX_DIMS], outer[HPF_MAX_DIMS];
    bool orthogonal;
    bool periodic[HPF_MAX_DIMS];
    hpfi_span section[HPF_MAX_DIMS]; /* ascending */
} hpfi_reflect_request;

/* `shadow` is what a NULL width means, and is NULL for a bare map. `owner` is for messages. */
hpf_status hpfi_request_from_halo(const hpfi_map *map, const hpf_halo *halo,
                                  const hpf_width shadow[], const char *owner,
                                  hpfi_reflect_request *request);
/* The request borrows the stencil's offsets. */
hpf_status hpfi_request_from_stencil(const hpfi_map *map, const hpf_stencil *stencil,
                                     const char *owner, hpfi_reflect_request *request);

void hpfi_request_add_to_key(const hpfi_reflect_request *request, int ndims, hpfi_key *key);

/* The larger of two widths, either of which may be HPF_FULL_SHADOW. */
hpf_index hpfi_wider(hpf_index a, hpf_index b);
/* Refuse a width that is negative, past the limit, or on a dimension that takes no shadow. */
hpf_status hpfi_width_check(const hpfi_map *map, int dim, hpf_width width, const char *what,
                            const char *owner);

#endif
