/* Cutting small pieces out of a box of iterations. */
#include "loop/boxes/remainder.h"

#include <string.h>

void hpfi_remainder_init(hpfi_remainder *rest, int ndims, const int by_speed[],
                         const hpfi_cells *box)
{
    rest->ndims = ndims;
    rest->by_speed = by_speed;
    rest->count = 1;
    rest->box[0] = *box;
}

static void insert(hpfi_remainder *rest, int n, const hpfi_cells *box, int d, hpfi_span span)
{
    memmove(&rest->box[n + 1], &rest->box[n], (size_t)(rest->count++ - n) * sizeof *box);
    rest->box[n] = *box;
    rest->box[n].span[d] = span;
}

void hpfi_remainder_take(hpfi_remainder *rest, int n, const hpfi_cells *piece)
{
    hpfi_cells around = rest->box[n];

    memmove(&rest->box[n], &rest->box[n + 1], (size_t)(--rest->count - n) * sizeof around);
    for (int position = rest->ndims; position-- > 0;) {
        const int d = rest->by_speed[position];
        const hpfi_span all = around.span[d], taken = piece->span[d];
        if (taken.count == all.count)
            continue;
        const hpf_index below = (taken.first - all.first) / all.step, end = below + taken.count;
        if (end < all.count)
            insert(rest, n, &around, d, hpfi_span_slice(all, end, all.count - end));
        if (below > 0)
            insert(rest, n++, &around, d, hpfi_span_slice(all, 0, below));
        around.span[d] = taken;
    }
}

size_t hpfi_largest_box(const hpfi_cells boxes[], size_t count, int ndims)
{
    size_t largest = 0;

    for (size_t n = 1; n < count; n++)
        if (hpfi_cells_volume(&boxes[n], ndims) > hpfi_cells_volume(&boxes[largest], ndims))
            largest = n;
    return largest;
}
