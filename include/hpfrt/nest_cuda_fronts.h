/** @file
 * The general form of a CUDA nest: for iterations that depend on each other, and for reductions
 * that need each iteration's term. Nothing here is for programs to use.
 *
 * A thread takes a line along one dimension, and a block a tile of neighbouring lines. If only that
 * dimension carries dependences, one launch does all. Otherwise the lines of a tile advance front
 * by front, with a barrier after each, and a launch takes the tiles through some fronts. A tile
 * runs one launch behind those that it depends on, so no block waits for another.
 */
#ifndef HPFRT_NEST_CUDA_FRONTS_H
#define HPFRT_NEST_CUDA_FRONTS_H

#include "nest_cuda_totals.h"

namespace hpfi
{

/* Blocks that fill a GPU several times over; fronts in a launch; lines across a tile's side. */
enum { blocks_to_fill = 8192, fronts_per_launch = 32, tile_side = 16 };

/* The box, fastest dimension first, with steps that follow its order. */
struct lines {
    hpf_index first[4], by[4], count[4], weight[4];
    unsigned tiles[4], threads[4];
    int along; /* the dimension of the lines */
    unsigned threads_along;
    hpf_index count_along, by_along[4];
    hpf_index length; /* of a thread's way in one launch */
    hpf_index launch, launches;
    bool in_fronts, lags;
};

inline int choose_along(const hpf_box *box, bool last_fastest, lines &all)
{
    const int rank = box->ndims;
    int weighted = 0, along = rank - 1;

    for (int n = 0; n < rank; n++)
        if (all.weight[n] > 0) {
            weighted++;
            along = n;
        }
    all.in_fronts = weighted > 1;
    if (!all.in_fronts)
        return along;
    all.lags = box->device_nest->fronts.forward_only;
    along = box->device_nest->fronts.innermost;
    return last_fastest ? rank - 1 - along : along;
}

/* Threads lie along the fastest dimensions, but leave some for each that carries dependences. */
inline void share_threads(lines &all, int rank)
{
    unsigned left = block_size;

    for (int n = 0; n < rank; n++) {
        unsigned most = n == all.along && (all.in_fronts || all.weight[n] > 0) ? 1 : left;
        for (int slower = n + 1; all.in_fronts && slower < rank; slower++)
            if (all.weight[slower] > 0 && slower != all.along && most > tile_side)
                most = tile_side;
        for (all.threads[n] = 1; all.threads[n] < most && all.threads[n] < all.count[n];)
            all.threads[n] *= 2;
        left /= all.threads[n];
    }
}

inline lines lines_of(const hpf_box *box, bool last_fastest, unsigned &blocks)
{
    const int rank = box->ndims;
    hpf_index side_by_side = 1, lag = 0;
    lines all = {};

    for (int n = 0; n < rank; n++) {
        const int dim = last_fastest ? rank - 1 - n : n, by = box->by[dim] > 1 ? box->by[dim] : 1;
        all.count[n] = (box->hi[dim] - box->lo[dim]) / by + 1;
        all.first[n] = box->order[dim] < 0 ? box->hi[dim] : box->lo[dim];
        all.by[n] = box->order[dim] < 0 ? -by : by;
        all.weight[n] = hpfi_front_weight(box, dim);
    }
    const int along = all.along = choose_along(box, last_fastest, all);
    share_threads(all, rank);
    all.threads_along = all.threads[along];
    all.by_along[along] = all.by[along];
    all.count_along = all.count[along];
    hpf_index steps = parts(all.count[along], all.threads[along]);
    for (int n = 0; n < rank; n++) {
        const hpf_index tiles = n == along ? 1 : parts(all.count[n], all.threads[n]);
        if (tiles > INT32_MAX / side_by_side)
            hpf_box_abort(box, "a nest's rows or planes are too large for one launch");
        side_by_side *= all.tiles[n] = unsigned(tiles);
        if (n != along && all.weight[n] > 0) {
            steps += all.weight[n] * (all.count[n] - 1);
            lag += all.lags ? tiles - 1 : 0;
        }
    }
    const bool independent = !all.in_fronts && all.weight[along] == 0;
    all.length = all.in_fronts ? (all.lags ? +fronts_per_launch : 1)
                 : independent ? parts(steps, parts(blocks_to_fill, side_by_side))
                               : steps;
    all.tiles[along] = independent ? unsigned(parts(steps, all.length)) : 1;
    all.launches = all.in_fronts ? parts(steps, all.length) + lag : 1;
    blocks = unsigned(side_by_side) * all.tiles[along];
    return all;
}

/* The iterations of this thread. */
template <int rank, class Visit> __device__ inline void advance(const lines &all, Visit visit)
{
    hpf_index index[4] = {}, stretch = all.launch, position = 0;
    const hpf_index count = all.count_along;
    const unsigned stride = all.threads_along;
    const hpf_index *by = all.by_along;
    unsigned block = blockIdx.x, thread = threadIdx.x;
    bool inside = true;

#pragma unroll
    for (int n = 0; n < rank; n++) {
        const unsigned tile = block % all.tiles[n], lane = thread % all.threads[n];
        const hpf_index across = hpf_index(tile) * all.threads[n] + lane;
        block /= all.tiles[n];
        thread /= all.threads[n];
        const bool along = n == all.along;
        index[n] = all.first[n] + (along ? 0 : across * all.by[n]);
        inside &= along || across < all.count[n];
        position += along ? lane : -all.weight[n] * across;
        stretch += along ? tile : all.lags && all.weight[n] > 0 ? -hpf_index(tile) : 0;
    }
    position += stretch * all.length * stride;
    inside &= thread == 0 && position < count && position + all.length * stride > 0;
    if (!(all.in_fronts ? __syncthreads_or(inside) : inside))
        return;
#pragma unroll 1
    for (hpf_index left = all.length; left > 0; left--, position += stride) {
        if (inside && position >= 0 && position < count)
            visit(index[0] + position * by[0], index[1] + position * by[1],
                  index[2] + position * by[2], index[3] + position * by[3]);
        if (all.in_fronts)
            __syncthreads();
    }
}

template <int rank, class Body> __global__ void run_lines(lines all, Body body)
{
    advance<rank>(all, body);
}

template <int rank, class Body>
void launch_lines(const hpf_box *box, bool last_fastest, const Body &body)
{
    unsigned blocks;

    for (lines all = lines_of(box, last_fastest, blocks); all.launch < all.launches; all.launch++)
        launch_on(box, run_lines<rank, Body>, blocks, block_size, all, body);
}

/* ---- Reductions, term by term. */

/* An iteration's place counts from 1 in the order of the home's elements, and is negated if the
 * last of equals wins. */
struct term_rules {
    hpf_index first_place, per_index[4];
    signed char ties[HPFI_NEST_REDUCTIONS];
    bool binned[HPFI_NEST_REDUCTIONS];

    __device__ hpf_index place_of(hpf_index i, hpf_index j = 0, hpf_index k = 0,
                                  hpf_index l = 0) const
    {
        return hpf_index(uint64_t(first_place) + uint64_t(i) * per_index[0] +
                         uint64_t(j) * per_index[1] + uint64_t(k) * per_index[2] +
                         uint64_t(l) * per_index[3]);
    }
};

inline term_rules term_rules_of(const hpf_box *box, int reductions)
{
    term_rules rules = {};
    uint64_t places = 1, first = 1;

    for (int d = 0; d < box->ndims; d++) {
        rules.per_index[d] = hpf_index(places);
        first -= uint64_t(box->lo[d]) * places;
        places *= uint64_t(box->hi[d] - box->lo[d] + 1);
    }
    rules.first_place = hpf_index(first);
    for (int r = 0; box->device_nest && r < reductions; r++) {
        rules.ties[r] = static_cast<signed char>(box->device_nest->reduction[r].ties);
        rules.binned[r] = box->device_nest->reduction[r].bins != nullptr;
    }
    return rules;
}

template <class T>
__device__ inline void add_term(binned_total<T> &total, const term_rules &rules, int r, T term, T,
                                hpf_index)
{
    if (rules.binned[r])
        add(total.bins, term);
    else
        total.value += term;
}

/* A term that equals the identity is that of an iteration that contributed nothing. */
template <hpf_op op, class T>
__device__ inline void add_term(located_total<op, T> &total, const term_rules &rules, int r, T term,
                                T identity, hpf_index place)
{
    total.take({term, term == identity ? 0 : rules.ties[r] * place});
}

template <class Work>
__global__ void run_lines_reducing(lines all, partials results, term_rules rules, Work work)
{
    work(all, results, rules);
}

template <class Work>
partials launch_lines_reducing(const hpf_box *box, bool last_fastest, int reductions, Work work)
{
    unsigned blocks;
    lines all = lines_of(box, last_fastest, blocks);
    const term_rules rules = term_rules_of(box, reductions);
    partials results = partials_for(box, reductions, blocks, false);

    for (const uint32_t nest = results.nest; all.launch < all.launches; all.launch++) {
        results.continues = all.launch > 0;
        results.nest = all.launch + 1 == all.launches ? nest : 0;
        launch_on(box, run_lines_reducing<Work>, blocks, block_size, all, results, rules, work);
    }
    return results;
}

template <class T> void contribute(const hpf_box *box, int r, const binned_total<T> &total)
{
    void *bins = box->device_nest ? box->device_nest->reduction[r].bins : nullptr;

    if (bins)
        merge(*static_cast<binned *>(bins), total.bins);
    else
        hpf_partial_add(box, r, &total.value, 1);
}

template <hpf_op op, class T>
void contribute(const hpf_box *box, int r, const located_total<op, T> &total)
{
    hpf_index index[HPF_MAX_DIMS] = {}, rest = (total.place < 0 ? -total.place : total.place) - 1;

    if (!hpf_partial_locates(box, r)) {
        hpf_partial_add(box, r, &total.value, 1);
    } else if (total.place != 0) {
        for (int d = 0; d < box->ndims; d++) {
            index[d] = box->lo[d] + rest % (box->hi[d] - box->lo[d] + 1);
            rest /= box->hi[d] - box->lo[d] + 1;
        }
        hpf_partial_add_at(box, r, &total.value, 1, index, nullptr);
    }
}

} // namespace hpfi

#endif
