/* Running a loop over whole lines slab by slab, each just after its boundary cells are filled. */
#include "loop/boundary/fill_by_slabs.h"

#include "base/threads.h"

#include <omp.h>

/* A slab fits in a core's own cache. A small loop stays in the shared one anyway. */
enum { SLAB_BYTES = 512 << 10, BYTES_WORTH_SLABS = 16 << 20 };

/* The slowest dimension that is not whole; -1 if the loop has none of either kind. */
static int dimension_across_lines(const hpfi_declaration *declaration)
{
    bool has_lines = false;
    int dim = -1;

    for (int position = 0; position < declaration->ndims; position++) {
        const int d = declaration->by_speed[position];
        has_lines |= declaration->whole[d];
        dim = declaration->whole[d] ? dim : d;
    }
    return has_lines ? dim : -1;
}

static bool slabs_are_independent(const hpfi_loop *loop, const hpfi_vector *fills, int dim)
{
    const hpfi_declaration *declaration = &loop->declaration;
    const hpfi_cells *all = loop->iterations.items;
    const hpfi_fill *fill = fills->items;

    for (int u = 0; u < declaration->uses; u++) {
        const hpfi_span reach = declaration->use[u].reach.span[dim];
        if (declaration->use[u].anywhere || reach.first != 0 || reach.count != 1 ||
            declaration->array[u]->options.memory != HPF_HOST || declaration->array[u]->parent)
            return false;
    }
    for (size_t i = 0; i < fills->count; i++)
        if (fill[i].dim == dim || fill[i].layer.kind == HPFI_LAYER_COMPUTED ||
            !hpfi_span_inside(fill[i].cells.span[dim], all->span[dim]))
            return false;
    return true;
}

static void run_slab(const hpfi_loop *loop, const hpfi_vector *fills, const hpfi_cells *slab,
                     int dim, hpf_index step, int thread)
{
    for (size_t i = 0; i < fills->count; i++) {
        const hpfi_fill *fill = (const hpfi_fill *)fills->items + i;
        hpfi_cells outside = fill->cells;
        outside.span[dim] = hpfi_span_clip(outside.span[dim], slab->span[dim].first,
                                           hpfi_span_last(slab->span[dim]));
        if (outside.span[dim].count > 0)
            hpfi_fill_run(fill, &outside, step, thread);
    }
    hpfi_call_kernel(&loop->caller, slab, thread, &loop->totals.of_thread[thread]);
}

bool hpfi_loop_try_slabs(const hpfi_loop *loop, const hpfi_halo_update *update, hpf_index step)
{
    const hpfi_declaration *declaration = &loop->declaration;
    const hpfi_cells *all = loop->iterations.items;
    const int dim = dimension_across_lines(declaration);
    double bytes = 0;

    /* The bits of a sum depend on the boxes, which so must not depend on what is stale. */
    if (dim < 0 || !update || update->plan || update->early.count == 0 || update->late.count > 0 ||
        !loop->totals.repeatable || loop->iterations.count != 1 || !loop->caller.solid ||
        loop->caller.wraps || all->span[dim].count < loop->totals.threads ||
        !slabs_are_independent(loop, &update->early, dim))
        return false;
    for (int u = 0; u < declaration->uses; u++)
        bytes += hpfi_cells_volume(all, declaration->ndims) *
                 (double)declaration->array[u]->element.size;
    if (bytes < BYTES_WORTH_SLABS)
        return false;

    const hpf_index thickness =
        hpfi_max(1, (hpf_index)(SLAB_BYTES / bytes * (double)all->span[dim].count));
#pragma omp parallel num_threads(hpfi_threads()) if (loop->totals.threads > 1)
    {
        const int thread = omp_get_thread_num();
        hpfi_cells slab = hpfi_cells_share(all, dim, thread, omp_get_num_threads());
        const hpfi_span share = slab.span[dim];
        for (hpf_index done = 0; done < share.count; done += thickness) {
            slab.span[dim] =
                (hpfi_span){share.first + done, hpfi_min(thickness, share.count - done), 1};
            run_slab(loop, &update->early, &slab, dim, step, thread);
        }
    }
    return true;
}
