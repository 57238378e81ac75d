/* Choosing the cuts of a pass from the size of the cache. */
#include "sequence/tiles.h"

#include "base/threads.h"
#include "loop/cache_size.h"

#include <math.h>

enum {
    /* More cells hide more of the cost of calling a kernel, while all arrays' fit these bytes. */
    FEWEST_CELLS_PER_CALL = 4096,
    BYTES_PER_CALL = 256 << 10,
    SHORTEST_ROW = 1024
};

static hpf_index cells_per_call(const hpfi_chain *chain)
{
    double bytes = 0;

    for (int a = 0; a < chain->arrays; a++)
        bytes += chain->array[a].cell_bytes;
    return hpfi_max((hpf_index)(BYTES_PER_CALL / fmax(bytes, 16)), FEWEST_CELLS_PER_CALL);
}

hpf_index hpfi_tile_aim(const hpfi_chain *chain, const hpfi_choice *choice, int knob)
{
    if (choice && choice->knob[knob] != HPFI_BY_RULE)
        return choice->knob[knob];
    return knob == HPFI_KNOB_CACHE ? (hpf_index)hpfi_tile_cache(chain->group).aim
                                   : cells_per_call(chain);
}

/* A column shares as many rows with the one before as its lag, and reads them from memory again. */
static hpf_index narrowest(int position, hpf_index lag)
{
    return position == 0 ? SHORTEST_ROW : hpfi_max(2 * lag, 4);
}

static int stream_of(const hpfi_chain *chain)
{
    int position = chain->ndims - 1;

    while (chain->uncut >> chain->by_speed[position] & 1)
        position--;
    return chain->by_speed[position];
}

/* Cuts stay clear of a physical boundary, the sources of its cells and the iterations that touch
 * either. Then a fill depends on other tiles only as its loop does, along the boundary. */
static hpf_bounds clear_of_boundaries(const hpfi_chain *chain, const hpfi_vector fills[], int d,
                                      hpf_index lag)
{
    const hpf_index reach = hpfi_chain_reach(chain, d);
    hpf_bounds clear = {-HPFI_FAR, HPFI_FAR};

    for (int l = 0; l < chain->loops; l++)
        for (size_t i = 0; i < fills[l].count; i++) {
            const hpfi_tile_fill *in_tile = (const hpfi_tile_fill *)fills[l].items + i;
            const hpfi_fill *fill = &in_tile->fill;
            const hpfi_dim *dim = &fill->array->map->dim[fill->dim];
            if (in_tile->use->follows[fill->dim] != d || fill->layer.kind == HPFI_LAYER_CONSTANT)
                continue;
            const bool upper = fill->cells.span[fill->dim].first >= dim->lo;
            const hpf_index depth = fill->array->rules->rule[fill->dim][upper].depth;
            const hpf_index deepest = fill->layer.kind == HPFI_LAYER_COPIED ? fill->layer.source
                                      : upper ? hpfi_dim_hi(dim) - depth
                                              : dim->lo + depth;
            if (upper)
                clear.hi = hpfi_min(clear.hi, deepest - reach);
            else
                clear.lo = hpfi_max(clear.lo, deepest + reach + lag + 1);
        }
    return clear;
}

static hpfi_cuts cut_every(const hpfi_chain *chain, int d, hpfi_span all, hpf_index lag,
                           hpf_bounds clear, hpf_index extent)
{
    const hpf_index unit = hpfi_cut_unit(chain, d), spacing = hpfi_round_up(extent, unit);
    const hpf_index start =
        hpfi_owned_cells(hpfi_chain_declaration(chain, 0)->home, chain->group->rank).span[d].first;
    const hpf_index earliest = hpfi_max(all.first + spacing, clear.lo);
    const hpf_index first = earliest + hpfi_modulo(start - earliest, unit);
    const hpf_index last = hpfi_min(hpfi_span_last(all) + lag, clear.hi);

    if (spacing >= all.count || last < first)
        return (hpfi_cuts){0, all.count, 0};
    return (hpfi_cuts){first, spacing, (last - first) / spacing + 1};
}

/* Narrow the columns, slowest dimension first, until their cross-section has `room` cells. */
static void fit_columns(const hpfi_chain *chain, int stream, const hpfi_lag *lag, double room,
                        hpf_index width[], const hpf_index wished[])
{
    int threads = hpfi_threads();

    for (int position = chain->ndims; position-- > 0;) {
        const int d = chain->by_speed[position];
        double others = 1;
        if (d == stream || wished[d] > 0 || chain->uncut >> d & 1)
            continue;
        for (int e = 0; e < chain->ndims; e++)
            others *= e == d || e == stream ? 1 : (double)width[e];
        const hpf_index least = narrowest(position, lag->in[d]);
        const hpf_index widest = hpfi_max((hpf_index)fmin(room / others, (double)width[d]), least);
        hpf_index columns = hpfi_max(hpfi_ceil_div(width[d], widest), 1);
        /* Each thread gets the same number of columns. */
        if (threads > 1 && width[d] >= threads * (position == 0 ? SHORTEST_ROW / 4 : 4)) {
            columns = hpfi_round_up(columns, threads);
            threads = 1;
        }
        if (columns > 1)
            width[d] = hpfi_ceil_div(width[d] + lag->in[d], columns);
    }
}

static double cross_section(const hpfi_chain *chain, int stream, const hpf_index width[])
{
    double cells = 1;

    for (int d = 0; d < chain->ndims; d++)
        cells *= d == stream ? 1 : (double)width[d];
    return cells;
}

hpfi_tile_size hpfi_tile_size_for(const hpfi_chain *chain, int steps, const hpfi_cells *all,
                                  const hpfi_lag lags[], const hpf_index wished[],
                                  const hpfi_choice *choice)
{
    const hpfi_lag *lag = &lags[steps * chain->loops - 1];
    const int stream = stream_of(chain);
    /* In a tile as thick as the stencil, most of the layers that a call reads serve it again. */
    const hpf_index thinnest = hpfi_max(hpfi_chain_reach(chain, stream), 1);
    const double window = fmax(hpfi_skew_window(chain, steps, lags, stream, thinnest), 1);
    const double room = (double)hpfi_tile_aim(chain, choice, HPFI_KNOB_CACHE) / window;
    const double cells = (double)hpfi_tile_aim(chain, choice, HPFI_KNOB_CELLS);
    hpfi_tile_size size = {.reads_of_a_cell = 1};

    for (int d = 0; d < chain->ndims; d++)
        size.extent[d] = wished[d] > 0 && !(chain->uncut >> d & 1) ? wished[d] : all->span[d].count;
    fit_columns(chain, stream, lag, room, size.extent, wished);

    const double section = cross_section(chain, stream, size.extent);
    if (wished[stream] == 0)
        size.extent[stream] = hpfi_max((hpf_index)ceil(cells / section), thinnest);
    size.bytes_in_use = section * hpfi_skew_window(chain, steps, lags, stream, size.extent[stream]);
    for (int d = 0; d < chain->ndims; d++)
        if (d != stream && size.extent[d] < all->span[d].count)
            size.reads_of_a_cell *= 1 + (double)lag->in[d] / (double)size.extent[d];
    return size;
}

hpfi_tiles hpfi_tiles_choose(const hpfi_chain *chain, int steps, const hpfi_interior interiors[],
                             const hpfi_lag lags[], const hpfi_vector fills[],
                             const hpf_index wished[], const hpfi_choice *choice)
{
    const hpfi_lag *lag = &lags[steps * chain->loops - 1];
    hpfi_tiles tiles = {.stream = stream_of(chain), .columns = 1};
    hpfi_cells all = {0};
    bool any_fill = false;

    for (int l = 0; l < chain->loops; l++) {
        hpfi_cells_enclose(&all, chain->ndims, &interiors[l].box);
        any_fill |= fills[l].count > 0;
    }
    if (hpfi_cells_are_empty(&all, chain->ndims))
        return tiles;
    const hpfi_tile_size size = hpfi_tile_size_for(chain, steps, &all, lags, wished, choice);
    for (int d = 0; d < chain->ndims; d++) {
        tiles.cuts[d] = cut_every(chain, d, all.span[d], lag->in[d],
                                  clear_of_boundaries(chain, fills, d, lag->in[d]), size.extent[d]);
        tiles.columns *= d == tiles.stream ? 1 : tiles.cuts[d].count + 1;
    }
    /* Neighbouring columns fill some of the same boundary cells, and must not do so at once. */
    if (any_fill)
        tiles.lead =
            hpfi_ceil_div(lag->in[tiles.stream] + 2 * hpfi_chain_reach(chain, tiles.stream),
                          hpfi_max(tiles.cuts[tiles.stream].spacing, 1));
    return tiles;
}
