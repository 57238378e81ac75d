/* Requests for shadow cells, checked and normalised. */
#include "schedule/request.h"

#include <inttypes.h>

/* Each image of a periodic array that a halo meets costs the schedule a piece. */
enum { MOST_IMAGES = 1 << 17 };

hpf_index hpfi_wider(hpf_index a, hpf_index b)
{
    return a == HPF_FULL_SHADOW || b == HPF_FULL_SHADOW ? HPF_FULL_SHADOW : hpfi_max(a, b);
}

hpf_status hpfi_width_check(const hpfi_map *map, int dim, hpf_width width, const char *what,
                            const char *owner)
{
    const hpf_index least = hpfi_min(width.lo, width.hi), most = hpfi_max(width.lo, width.hi);

    if (least < HPF_FULL_SHADOW)
        return HPFI_FAIL(HPF_ERR_ARG, "%s %" PRId64 " in the %s dimension of %s is negative", what,
                         least, hpfi_ordinal(dim), owner);
    if (most > HPFI_INDEX_LIMIT)
        return HPFI_FAIL(HPF_ERR_LIMIT,
                         "%s %" PRId64 " in the %s dimension of %s exceeds the limit of 2^60", what,
                         most, hpfi_ordinal(dim), owner);
    if ((width.lo != 0 || width.hi != 0) && !map->dim[dim].takes_shadow)
        return HPFI_FAIL(HPF_ERR_ARG,
                         "the %s dimension of %s is CYCLIC or INDIRECT, so it can have no shadow "
                         "and its %s must be 0; use an irregular halo",
                         hpfi_ordinal(dim), owner, what);
    return HPF_SUCCESS;
}

/* What both kinds of request end with. Periodicity without reach is dropped, to share schedules. */
static hpf_status complete(const hpfi_map *map, const bool periodic[], const hpf_range section[],
                           const char *owner, hpfi_reflect_request *request)
{
    double images = 1;

    HPFI_PASS(hpfi_map_section(map, section, owner, request->section));
    for (int d = 0; d < map->ndims; d++) {
        const hpf_index lo = hpfi_max(request->outer[d].lo, 0),
                        hi = hpfi_max(request->outer[d].hi, 0), extent = map->dim[d].extent;
        request->section[d] = hpfi_span_ascending(request->section[d]);
        request->periodic[d] = periodic[d] && lo + hi > 0 && extent > 0;
        if (request->periodic[d])
            images *= (double)(1 + hpfi_ceil_div(lo, extent) + hpfi_ceil_div(hi, extent));
    }
    if (images > MOST_IMAGES)
        return HPFI_FAIL(HPF_ERR_LIMIT,
                         "the halo wraps around %s into %.0f periodic images; the limit is %d",
                         owner, images, MOST_IMAGES);
    return HPF_SUCCESS;
}

static hpf_index beyond(hpf_index offset, hpf_index width)
{
    return width == HPF_FULL_SHADOW ? width : offset + width;
}

/* An offset past the shadow is kept as the reach, so that binding refuses it. */
static hpf_index rest_of(hpf_index shadow, hpf_index offset)
{
    return shadow == HPF_FULL_SHADOW ? shadow : hpfi_max(shadow - offset, 0);
}

hpf_status hpfi_request_from_halo(const hpfi_map *map, const hpf_halo *halo,
                                  const hpf_width shadow[], const char *owner,
                                  hpfi_reflect_request *request)
{
    static const hpf_halo whole_shadow;

    halo = halo ? halo : &whole_shadow;
    HPFI_PASS(HPFI_CHECK_RESERVED(halo, "the halo"));
    if (!halo->width && !shadow)
        return HPFI_FAIL(HPF_ERR_ARG, "a map has no shadow, so the halo needs its widths");
    *request = (hpfi_reflect_request){.orthogonal = halo->orthogonal};
    for (int d = 0; d < map->ndims; d++) {
        const hpf_width offset = halo->offset ? halo->offset[d] : (hpf_width){0, 0};
        if (offset.lo == HPF_FULL_SHADOW || offset.hi == HPF_FULL_SHADOW)
            return HPFI_FAIL(HPF_ERR_ARG, "offset -1 in the %s dimension of %s is negative",
                             hpfi_ordinal(d), owner);
        HPFI_PASS(hpfi_width_check(map, d, offset, "offset", owner));
        const hpf_width width = halo->width ? halo->width[d]
                                            : (hpf_width){rest_of(shadow[d].lo, offset.lo),
                                                          rest_of(shadow[d].hi, offset.hi)};
        HPFI_PASS(hpfi_width_check(map, d, width, "width", owner));
        request->inner[d] = offset;
        request->outer[d] = (hpf_width){beyond(offset.lo, width.lo), beyond(offset.hi, width.hi)};
    }
    return complete(map, halo->periodic, halo->section, owner, request);
}

hpf_status hpfi_request_from_stencil(const hpfi_map *map, const hpf_stencil *stencil,
                                     const char *owner, hpfi_reflect_request *request)
{
    HPFI_PASS(HPFI_CHECK_RESERVED(stencil, "the stencil"));
    if (stencil->count < 0 || stencil->count > HPF_MAX_OFFSETS)
        return HPFI_FAIL(stencil->count < 0 ? HPF_ERR_ARG : HPF_ERR_LIMIT,
                         "the stencil of %s has %d offsets; it may have 0 to %d", owner,
                         stencil->count, HPF_MAX_OFFSETS);
    if (stencil->count > 0 && !stencil->offsets)
        return HPFI_FAIL(HPF_ERR_ARG, "the offsets of the stencil of %s are NULL", owner);
    *request = (hpfi_reflect_request){.offsets = stencil->count, .offset = stencil->offsets};
    for (int i = 0; i < stencil->count * map->ndims; i++) {
        const hpf_index offset = stencil->offsets[i];
        hpf_width *outer = &request->outer[i % map->ndims];
        if (!hpfi_within_limit(offset))
            return HPFI_FAIL(HPF_ERR_LIMIT,
                             "offset %" PRId64 " in the stencil of %s exceeds the limit of 2^60",
                             offset, owner);
        *outer = (hpf_width){hpfi_max(outer->lo, -offset), hpfi_max(outer->hi, offset)};
    }
    for (int d = 0; d < map->ndims; d++)
        HPFI_PASS(hpfi_width_check(map, d, request->outer[d], "offset", owner));
    return complete(map, stencil->periodic, stencil->section, owner, request);
}

void hpfi_request_add_to_key(const hpfi_reflect_request *request, int ndims, hpfi_key *key)
{
    const size_t dims = (size_t)ndims;

    hpfi_key_add_bytes(key, request->offsets ? request->offset : NULL,
                       (size_t)request->offsets * dims * sizeof *request->offset);
    hpfi_key_add_bytes(key, request->inner, dims * sizeof *request->inner);
    hpfi_key_add_bytes(key, request->outer, dims * sizeof *request->outer);
    hpfi_key_add(key, request->orthogonal);
    hpfi_key_add_bytes(key, request->periodic, dims * sizeof *request->periodic);
    hpfi_key_add_bytes(key, request->section, dims * sizeof *request->section);
}
