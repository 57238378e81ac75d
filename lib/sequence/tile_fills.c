/* Finding and running the boundary fills of tiles. */
#include "sequence/tile_fills.h"

/* Replace a region's cells around a periodic bound by their sources, and append the copies. */
static hpf_status resolve_wrap(hpf_array *array, int d, hpfi_vector *region, hpfi_vector *copies)
{
    const hpfi_dim *dim = &array->map->dim[d];
    hpfi_vector sources = {0};
    hpf_status status = HPF_SUCCESS;

    HPFI_FOR_CELLS(box, region) {
        const hpfi_span all = box->span[d];
        for (hpf_index shift = hpfi_floor_div(all.first - dim->lo, dim->extent) * dim->extent;
             dim->lo + shift <= hpfi_span_last(all); shift += dim->extent) {
            hpfi_cells cells = *box;
            cells.span[d] = hpfi_span_clip(all, dim->lo + shift, hpfi_dim_hi(dim) + shift);
            if (cells.span[d].count == 0)
                continue;
            const hpfi_fill copy = {
                .array = array,
                .cells = cells,
                .dim = d,
                .layer = {HPFI_LAYER_COPIED, .source = cells.span[d].first - shift}};
            if (shift != 0)
                HPFI_TRY(HPFI_PUSH(copies, &copy));
            cells.span[d].first -= shift;
            HPFI_TRY(HPFI_PUSH(&sources, &cells));
        }
    }
    region->count = 0;
    HPFI_TRY(hpfi_region_add_all(region, &sources));
    HPFI_TRY(hpfi_cells_make_disjoint(region, array->map->ndims));
done:
    hpfi_vector_free(&sources);
    return status;
}

static hpf_status add_fills_of_use(const hpfi_chain *chain, const hpfi_declaration *loop, int u,
                                   const hpfi_cells *iterations, hpfi_vector *tile_fills)
{
    hpf_array *array = loop->array[u];
    const hpfi_chain_array *entry = &chain->array[hpfi_chain_find(chain, array)];
    const bool changes = entry->written || hpfi_has_computed_rule(array);
    const hpfi_cells stored = hpfi_stored_cells(array, chain->group->rank);
    hpfi_vector region = {0}, fills = {0}, copies = {0};
    hpf_status status;

    HPFI_TRY(hpfi_use_cells(loop, u, iterations, &region));
    HPFI_TRY(hpfi_fills_resolve(array, &stored, &region, &fills));
    for (int d = 0; d < chain->ndims; d++)
        if (chain->wrapped >> d & 1 && hpfi_is_periodic(array, entry->dim[d]))
            HPFI_TRY(resolve_wrap(array, entry->dim[d], &region, &copies));
    /* What was resolved last is the source of the rest. */
    for (size_t i = copies.count; i-- > 0;) {
        const hpfi_tile_fill copy = {((const hpfi_fill *)copies.items)[i], &loop->use[u], changes};
        HPFI_TRY(HPFI_PUSH(tile_fills, &copy));
    }
    for (size_t i = 0; i < fills.count; i++) {
        const hpfi_fill *fill = (const hpfi_fill *)fills.items + i;
        const hpfi_tile_fill in_tile = {*fill, &loop->use[u],
                                        changes && fill->layer.kind != HPFI_LAYER_CONSTANT};
        HPFI_TRY(HPFI_PUSH(tile_fills, &in_tile));
    }
done:
    hpfi_vector_free(&region);
    hpfi_vector_free(&fills);
    hpfi_vector_free(&copies);
    return status;
}

hpf_status hpfi_tile_fills_find(const hpfi_chain *chain, int loop, const hpfi_cells *iterations,
                                hpfi_vector *fills)
{
    const hpfi_declaration *declared = hpfi_chain_declaration(chain, loop);

    if (hpfi_cells_are_empty(iterations, chain->ndims))
        return HPF_SUCCESS;
    for (int u = 0; u < declared->uses; u++)
        if (declared->use[u].access != HPF_WRITE && declared->use[u].shifts)
            HPFI_PASS(add_fills_of_use(chain, declared, u, iterations, fills));
    return HPF_SUCCESS;
}

static bool clip_to_tile(const hpfi_tile_fill *fill, const hpfi_cells *tile, hpfi_cells *cells)
{
    for (int dim = 0; dim < fill->fill.array->map->ndims; dim++) {
        const int d = fill->use->follows[dim];
        cells->span[dim] = fill->fill.cells.span[dim];
        if (d < 0)
            continue;
        const hpfi_span reach = fill->use->reach.span[d];
        cells->span[dim] = hpfi_span_clip(cells->span[dim], tile->span[d].first + reach.first,
                                          hpfi_span_last(tile->span[d]) + hpfi_span_last(reach));
        if (cells->span[dim].count == 0)
            return false;
    }
    return true;
}

void hpfi_tile_fills_run(const hpfi_vector *fills, const hpfi_cells *tile, bool first_step,
                         hpf_index step, int thread)
{
    for (size_t i = 0; i < fills->count; i++) {
        const hpfi_tile_fill *fill = (const hpfi_tile_fill *)fills->items + i;
        hpfi_cells cells;
        if ((first_step || fill->changes) && clip_to_tile(fill, tile, &cells))
            hpfi_fill_run(&fill->fill, &cells, step, thread);
    }
}
