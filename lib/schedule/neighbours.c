/* Along one dimension: whose elements lie within reach of whose owned part. */
#include "schedule/internal.h"

static hpf_status push_if_reached(const hpfi_dim *dim, hpf_width reach, int receiver, int sender,
                                  hpf_index image, hpfi_vector *neighbours)
{
    const hpf_index first = hpfi_dim_first(dim, receiver), count = hpfi_dim_count(dim, receiver);
    const hpf_index start = hpfi_dim_first(dim, sender) + image * dim->extent - first;
    const hpf_index end = start + hpfi_dim_count(dim, sender);
    const hpfi_neighbour neighbour = {
        .part = {[HPFI_TO] = receiver, [HPFI_FROM] = sender},
        .image = image,
        .first = first,
        .count = count,
        .cells = hpfi_span_between(hpfi_max(start, -reach.lo), hpfi_min(end, count + reach.hi) - 1),
        .to_source = -start};

    return neighbour.cells.count > 0 ? HPFI_PUSH(neighbours, &neighbour) : HPF_SUCCESS;
}

static hpf_status push_senders(const hpfi_dim *dim, hpf_width reach, int receiver, hpf_index image,
                               hpfi_vector *neighbours)
{
    const hpf_index shift = image * dim->extent;
    const hpf_index end =
        hpfi_min(hpfi_dim_first(dim, receiver + 1) + reach.hi - shift, dim->lo + dim->extent);

    for (hpf_index at = hpfi_max(hpfi_dim_first(dim, receiver) - reach.lo - shift, dim->lo);
         at < end;) {
        const int sender = hpfi_dim_owner(dim, at);
        HPFI_PASS(push_if_reached(dim, reach, receiver, sender, image, neighbours));
        at = hpfi_dim_first(dim, sender + 1);
    }
    return HPF_SUCCESS;
}

static hpf_status push_receivers(const hpfi_dim *dim, hpf_width reach, int sender, hpf_index image,
                                 hpfi_vector *neighbours)
{
    const hpf_index shift = image * dim->extent, top = dim->lo + dim->extent;
    const hpf_index start = hpfi_dim_first(dim, sender) + shift - reach.hi;
    const hpf_index end = hpfi_dim_first(dim, sender + 1) + shift + reach.lo;

    if (start >= top || hpfi_dim_count(dim, sender) == 0)
        return HPF_SUCCESS;
    /* Empty parts at the lower bound come before the owner of the first index. */
    for (int receiver = start < dim->lo ? 0 : hpfi_dim_owner(dim, start);
         receiver < dim->parts && hpfi_dim_first(dim, receiver) < end; receiver++)
        HPFI_PASS(push_if_reached(dim, reach, receiver, sender, image, neighbours));
    return HPF_SUCCESS;
}

hpf_status hpfi_neighbours(const hpfi_dim *dim, hpfi_reach reach, hpfi_endpoint side, int part,
                           hpfi_vector *neighbours)
{
    if (dim->extent == 0)
        return HPF_SUCCESS;
    /* This is all that a dimension without contiguous parts can be asked. */
    if (reach.inside.lo == 0 && reach.inside.hi == 0)
        return push_if_reached(dim, reach.inside, part, part, 0, neighbours);
    for (hpf_index image = -hpfi_ceil_div(reach.around.lo, dim->extent);
         image <= hpfi_ceil_div(reach.around.hi, dim->extent); image++) {
        const hpf_width width = image == 0 ? reach.inside : reach.around;
        HPFI_PASS(side == HPFI_TO ? push_senders(dim, width, part, image, neighbours)
                                  : push_receivers(dim, width, part, image, neighbours));
    }
    return HPF_SUCCESS;
}
