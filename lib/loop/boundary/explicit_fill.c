/* The cells that hpf_boundary_fill() asks for. */
#include "loop/boundary/explicit_fill.h"

#include "base/key.h"
#include "schedule/request.h"

#include <inttypes.h>

static hpf_status cells_beyond(const hpf_array *array, int rank, void *argument,
                               hpfi_vector *region)
{
    const hpf_width *width = argument;
    const hpfi_map *map = array->map;
    hpfi_cells box = hpfi_owned_cells(map, rank), inside;

    for (int d = 0; d < map->ndims; d++) {
        const hpfi_span owned = box.span[d];
        const hpf_index lo = map->dim[d].lo, hi = lo + map->dim[d].extent - 1;
        const bool ruled[2] = {hpfi_rule_kind(array, d, 0) != HPF_NO_BOUNDARY,
                               hpfi_rule_kind(array, d, 1) != HPF_NO_BOUNDARY};
        box.span[d] = hpfi_span_between(
            width[d].lo == HPF_FULL_SHADOW ? lo : owned.first - width[d].lo,
            width[d].hi == HPF_FULL_SHADOW ? hi : hpfi_span_last(owned) + width[d].hi);
        inside.span[d] = hpfi_span_between(ruled[0] ? lo : -HPFI_FAR, ruled[1] ? hi : HPFI_FAR);
    }
    HPFI_PASS(hpfi_region_add(region, map->ndims, &box));
    return hpfi_cells_subtract(region, map->ndims, &inside);
}

static hpf_status check_width(const hpf_array *array, int d, hpf_index width, hpf_index shadow)
{
    if (hpfi_wider(width, shadow) == shadow && (shadow != HPF_FULL_SHADOW || width <= 0))
        return HPF_SUCCESS;
    if (shadow == HPF_FULL_SHADOW)
        return HPFI_FAIL(HPF_ERR_ARG,
                         "the full shadow in the %s dimension of %s has no cell beyond the bounds",
                         hpfi_ordinal(d), array->label);
    return HPFI_FAIL(HPF_ERR_ARG,
                     "width %" PRId64 " in the %s dimension of %s exceeds its shadow of %" PRId64,
                     width, hpfi_ordinal(d), array->label, shadow);
}

hpf_status hpfi_halo_requests_add_beyond(hpfi_halo_requests *requests, hpf_array *array,
                                         const hpf_width width[])
{
    const hpf_width *shadow = array->options.shadow;
    hpf_width asked[HPF_MAX_DIMS] = {{0}};

    for (int d = 0; d < array->map->ndims; d++) {
        asked[d] = width ? width[d] : shadow[d];
        HPFI_PASS(hpfi_width_check(array->map, d, asked[d], "width", array->label));
        HPFI_PASS(check_width(array, d, asked[d].lo, shadow[d].lo));
        HPFI_PASS(check_width(array, d, asked[d].hi, shadow[d].hi));
    }
    return hpfi_halo_requests_add(requests, array, hpfi_hash_bytes(1, asked, sizeof asked),
                                  cells_beyond, asked);
}
