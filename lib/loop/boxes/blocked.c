/* Cache blocking. A stencil reads each plane once for each of its offsets along the slowest
 * dimension. If that many planes overflow the cache, the box goes in blocks of fewer rows. */
#include "loop/boxes/boxes.h"

#include "loop/cache_size.h"

#include <math.h>

/* Below this, a block reads too many rows beside its own. */
enum { FEWEST_ROWS = 16 };

static double cache_for_planes(const hpfi_group *group)
{
    return hpfi_tile_cache(group).aim;
}

double hpfi_reused_bytes(const hpfi_kernel_caller *caller)
{
    const hpfi_declaration *declaration = caller->declaration;
    const int ndims = declaration->ndims;
    double bytes = 0, plane = 1;
    bool reuses = false;

    if (ndims < 3 || !caller->solid || caller->box.device || declaration->ordered ||
        !caller->place->holds || declaration->whole[declaration->by_speed[ndims - 2]])
        return 0;
    for (int u = 0; u < declaration->uses; u++) {
        const hpfi_declared_use *use = &declaration->use[u];
        const hpf_index planes =
            use->shifts ? use->reach.span[declaration->by_speed[ndims - 1]].count : 1;
        bytes += (double)planes * (double)declaration->array[u]->element.size;
        reuses |= planes > 1 && use->access == HPF_READ;
    }
    for (int position = 0; position < ndims - 1; position++) {
        const int d = declaration->by_speed[position];
        plane *= (double)hpfi_dim_count(&caller->home->dim[d], caller->place->part[d]);
    }
    return reuses && bytes * plane > cache_for_planes(caller->group) ? bytes : 0;
}

void hpfi_call_blocked(const hpfi_kernel_caller *caller, hpf_box *box)
{
    const int *by_speed = caller->declaration->by_speed;
    const int slowest = by_speed[box->ndims - 1], cut = by_speed[box->ndims - 2];
    const hpf_index first = box->lo[cut], rows = box->hi[cut] - first + 1;
    double row_bytes = caller->reused_bytes;

    for (int position = 0; position < box->ndims - 2; position++)
        row_bytes *= (double)(box->hi[by_speed[position]] - box->lo[by_speed[position]] + 1);
    const double fit = fmax(cache_for_planes(caller->group) / row_bytes, FEWEST_ROWS);
    const hpf_index blocks =
        box->hi[slowest] > box->lo[slowest] ? (hpf_index)ceil((double)rows / fit) : 1;

    for (hpf_index n = 0; n < blocks; n++) {
        box->lo[cut] = first + hpfi_share_start(rows, n, blocks);
        box->hi[cut] = first + hpfi_share_start(rows, n + 1, blocks) - 1;
        hpfi_call_box(caller, box);
    }
}
