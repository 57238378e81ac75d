/** @file
 * The CUDA expansion of kernel.h. Compile with `nvcc -x cu --extended-lambda --fmad=false`.
 *
 * A nest is a launch on the box's stream. A nest with reductions waits for their results, and
 * groups its terms in a way that depends only on the box, so that a run repeats bit for bit.
 *
 * Each body is compiled twice. The plain form is here. The general one, for dependences, locations
 * and reproducible sums, is left out if `HPF_NEST_PLAIN` is defined.
 *
 * A body may work as a warp in a box that has no fields and whose rows are a multiple of 32
 * iterations long. There each 32 iterations of a row, from its first, are the lanes of a warp.
 */
#ifndef HPFRT_NEST_CUDA_H
#define HPFRT_NEST_CUDA_H

#include "nest_cuda_fronts.h"

namespace hpfi
{

/* More blocks than wanted only cost time to start. */
enum { line_bytes = 128, wanted_blocks = 49152 };
/* A block takes a while to pass its totals on, so it gets this many tiles if that leaves enough
 * blocks to fill the GPU. */
enum { run_of_reduction = 6 };

/* The box, fastest dimension first. A block takes a tile of it, and then the `run - 1` tiles that
 * follow along the slowest dimension, whose stencils find their neighbours in the cache. */
struct nest {
    hpf_index first[4], count[4];
    int by[4];
    hpf_index run;
    unsigned lead;   /* idle threads before a row, so that warps begin on cache lines */
    unsigned across; /* tiles along a row */
};

struct layout {
    nest shape;
    dim3 grid, block;
};

/* Rows are aligned alike, so the first one of the first field speaks for all. */
inline unsigned lead_of(const hpf_box *box, int fastest)
{
    const hpf_field *field = box->field;

    if (box->fields == 0 || field->ndims != box->ndims || box->by[fastest] > 1 ||
        box->hi[fastest] - box->lo[fastest] < warp_size)
        return 0;
    uintptr_t address = reinterpret_cast<uintptr_t>(field->origin);
    for (int d = 0; d < box->ndims; d++)
        address += uintptr_t(box->lo[d]) * uintptr_t(field->stride[d]) * field->element_size;
    return unsigned(address % line_bytes / field->element_size);
}

/* Threads lie along a row, and rows share a block if it would be partly idle. From three dimensions
 * on, two rows always do, since a run no longer brings a row's neighbours. */
inline layout layout_of(const hpf_box *box, bool last_fastest, hpf_index wanted_run)
{
    const int rank = box->ndims;
    nest shape = {
        {0, 0, 0, 0}, {1, 1, 1, 1}, {1, 1, 1, 1}, 1, lead_of(box, last_fastest ? rank - 1 : 0), 1};

    for (int n = 0; n < rank; n++) {
        const int dim = last_fastest ? rank - 1 - n : n;
        shape.first[n] = box->lo[dim];
        shape.by[n] = box->by[dim] > 1 ? box->by[dim] : 1;
        shape.count[n] = (box->hi[dim] - box->lo[dim]) / shape.by[n] + 1;
    }
    const hpf_index row = shape.lead + shape.count[0];
    unsigned width = rank > 2 && shape.count[1] > 1 ? block_size / 2 : block_size;
    while (rank > 1 &&
           (width / 2 >= row || (width > warp_size && shape.count[1] >= HPF_NEST_WARPS &&
                                 parts(row, width) * width > row + row / 8)))
        width /= 2;
    const hpf_index across = parts(row, width), down = parts(shape.count[1], block_size / width);
    const hpf_index side_by_side = rank == 1 ? 1 : rank == 2 ? across : across * down;
    const hpf_index in_line = rank == 1   ? across
                              : rank == 2 ? down
                                          : shape.count[2] * shape.count[3];
    if (side_by_side > INT32_MAX)
        hpf_box_abort(box, "a nest's rows or planes are too large for one launch");
    shape.across = unsigned(across);
    shape.run = parts(in_line, parts(wanted_blocks, side_by_side));
    while (shape.run < wanted_run && in_line / (shape.run + 1) * side_by_side >= blocks_to_fill)
        shape.run++;
    return {shape, dim3(unsigned(side_by_side), unsigned(parts(in_line, shape.run))),
            dim3(width, block_size / width)};
}

/* The iterations of this thread. Copies and plain nests take the planes upwards, so a nest that
 * takes them downwards begins with what is still in the cache. */
template <int rank, bool downwards, class Visit>
__device__ inline void walk(const nest &shape, Visit visit)
{
    const hpf_index *first = shape.first, *count = shape.count, start = blockIdx.y * shape.run;
    const unsigned down = rank > 2 ? blockIdx.x / shape.across : 0;
    const hpf_index across = rank == 1 ? start : blockIdx.x - down * shape.across;
    const hpf_index x = across * blockDim.x + threadIdx.x - shape.lead;
    const hpf_index y = (rank == 2 ? start : down) * blockDim.y + threadIdx.y;
    const hpf_index from = rank == 1 ? x : rank == 2 ? y : start;
    const unsigned step = rank == 1 ? blockDim.x : rank == 2 ? blockDim.y : 1;
    const hpf_index extent = rank < 4 ? count[rank - 1] : count[2] * count[3];
    const hpf_index end = min(from + shape.run * step, extent);

    if (rank > 1 && (x < 0 || x >= count[0] || y >= count[1]))
        return;
#pragma unroll 1
    for (hpf_index n = from < 0 ? from + step : from; n < end; n += step) {
        const hpf_index plane = downwards && rank > 2 ? extent - 1 - n : n;
        visit(first[0] + (rank == 1 ? n : x) * shape.by[0],
              first[1] + (rank == 2 ? n : y) * shape.by[1],
              first[2] + (rank < 4 ? plane : plane % count[2]) * shape.by[2],
              first[3] + (rank < 4 ? 0 : plane / count[2]) * shape.by[3]);
    }
}

/* No launch bounds, which would overrule -maxrregcount. */
template <class Work, class... Rest> __global__ void run(nest shape, Work work, Rest... rest)
{
    work(shape, rest...);
}

template <int blocks, class Work, class... Rest>
__global__ __launch_bounds__(block_size, blocks) void run_bounded(nest shape, Work work,
                                                                  Rest... rest)
{
    work(shape, rest...);
}

template <int blocks, class Work, class... Rest>
void launch_work(const hpf_box *box, const layout &plan, const Work &work, const Rest &...rest)
{
    if constexpr (blocks == 0)
        launch_on(box, run<Work, Rest...>, plan.grid, plan.block, plan.shape, work, rest...);
    else
        launch_on(box, run_bounded<blocks, Work, Rest...>, plan.grid, plan.block, plan.shape, work,
                  rest...);
}

template <int rank, class Body> struct walker {
    Body body;

    __device__ void operator()(const nest &shape) const
    {
        walk<rank, false>(shape, body);
    }
};

template <int rank, int blocks, class Body>
void launch(const hpf_box *box, bool last_fastest, const Body &body)
{
    launch_work<blocks>(box, layout_of(box, last_fastest, 1), walker<rank, Body>{body});
}

template <int blocks, class Work>
partials launch_reducing(const hpf_box *box, bool last_fastest, int reductions, Work work)
{
    const layout plan = layout_of(box, last_fastest, run_of_reduction);
    const partials results =
        partials_for(box, reductions, hpf_index(plan.grid.x) * plan.grid.y, true);

    launch_work<blocks>(box, plan, work, results);
    return results;
}

} // namespace hpfi

/** Declare this name anew before a nest, and so many of its blocks will fit a multiprocessor at
 * once, which bounds its registers. 0 leaves those to the compiler. */
enum { hpf_nest_blocks = 0 };

/* clang-format off */
#define HPF_NEST_ON_DEVICE 1
#define HPFI_TAKES_FRONTS 1
#define HPF_FUNCTION static __host__ __device__ __forceinline__

#define HPFI_PARAMETERS_1(i) hpf_index i, hpf_index, hpf_index, hpf_index
#define HPFI_PARAMETERS_2(i, j) hpf_index i, hpf_index j, hpf_index, hpf_index
#define HPFI_PARAMETERS_3(i, j, k) hpf_index i, hpf_index j, hpf_index k, hpf_index
#define HPFI_PARAMETERS_4(i, j, k, l) hpf_index i, hpf_index j, hpf_index k, hpf_index l
#define HPFI_PARAMETERS(indices) HPFI_BY_RANK(HPFI_PARAMETERS_, HPFI_FASTEST_FIRST(indices))
#define HPFI_IGNORE_BOUND(unused, dim, i) (void)HPF_FIRST(i), (void)HPF_LAST(i);
#define HPFI_BEGIN_NEST(box, indices) \
    HPFI_EACH(HPFI_IGNORE_BOUND, ~, HPFI_OPEN indices) \
    HPFI_ENTER_DEVICE_NEST(box, indices)

#define HPF_NEST(box, indices, ...) \
    HPFI_BEGIN_NEST(box, indices) \
    const auto hpfi_body = [=] __device__(HPFI_PARAMETERS(indices)) { __VA_ARGS__; }; \
    if (hpfi_has_fronts(hpfi_twin(box))) \
        HPFI_LAUNCH_LINES(box, indices); \
    else \
        hpfi::launch<HPF_NEST_RANK(indices), hpf_nest_blocks>( \
            hpfi_twin(box), HPFI_LAST_FASTEST, hpfi_body);

#define HPFI_PLAIN_TOTAL(op, T, name) hpfi::plain_total<HPF_##op, T>{name}
#define HPFI_PASS_ON(results, n, op, T, name) hpfi::pass_on(results, n, HPFI_PLAIN_TOTAL(op, T, name));
#define HPFI_PASS_GROUP_ON(results, n, op, T, name) \
    hpfi::pass_group_on(results, n, HPFI_PLAIN_TOTAL(op, T, hpfi_identity_##name));
#define HPFI_RECEIVE(box, n, op, T, name) \
    name = hpfi::receive(box, hpfi_results, n, HPFI_PLAIN_TOTAL(op, T, name)).value;

#define HPF_NEST_REDUCE(box, indices, reductions, ...) \
    HPFI_BEGIN_NEST(box, indices) \
    const hpfi::partials hpfi_results = hpfi::launch_reducing<hpf_nest_blocks>( \
        hpfi_twin(box), HPFI_LAST_FASTEST, HPFI_COUNT reductions, \
        [=] __device__(const hpfi::nest &hpfi_shape, const hpfi::partials &hpfi_partials) { \
            HPF_EACH_REDUCTION(HPFI_DECLARE_PARTIAL, ~, reductions) \
            hpfi::walk<HPF_NEST_RANK(indices), true>( \
                hpfi_shape, [&](HPFI_PARAMETERS(indices)) { __VA_ARGS__; }); \
            HPF_EACH_REDUCTION(HPFI_PASS_ON, hpfi_partials, reductions) \
            if (hpfi::ends_group(hpfi_partials)) { \
                HPF_EACH_REDUCTION(HPFI_PASS_GROUP_ON, hpfi_partials, reductions) \
            } \
        }); \
    HPF_EACH_REDUCTION(HPFI_RECEIVE, box, reductions)

#define HPFI_GOES_BY_TERMS(box) ((box)->by_terms || hpfi_has_fronts(hpfi_twin(box)))

#ifdef HPF_NEST_PLAIN
#define HPFI_LAUNCH_LINES(box, indices) \
    hpf_box_abort(box, "the loop has dependences, a location or a reproducible sum, so compile " \
                       "its kernel without HPF_NEST_PLAIN")
#define HPFI_NEST_BY_TERMS(box, indices, reductions, ...) HPFI_LAUNCH_LINES(box, indices);
#else
#define HPFI_LAUNCH_LINES(box, indices) \
    hpfi::launch_lines<HPF_NEST_RANK(indices)>(hpfi_twin(box), HPFI_LAST_FASTEST, hpfi_body)

#define HPFI_EMPTY_TOTAL(op, T, name) hpfi::any_total<HPF_##op, T>{hpfi_identity_##name, {}}
#define HPFI_DECLARE_TOTAL(unused, n, op, T, name) \
    auto hpfi_total_##name = HPFI_EMPTY_TOTAL(op, T, name);
#define HPFI_ADD_TERM(indices, n, op, T, name) \
    hpfi::add_term(hpfi_total_##name, hpfi_rules, n, name, hpfi_identity_##name, \
                   hpfi_rules.place_of indices);
#define HPFI_PASS_TOTAL_ON(results, n, op, T, name) hpfi::pass_on(results, n, hpfi_total_##name);
#define HPFI_PASS_GROUP_TOTAL_ON(results, n, op, T, name) \
    hpfi::pass_group_on(results, n, HPFI_EMPTY_TOTAL(op, T, name));
#define HPFI_CONTRIBUTE(box, n, op, T, name) \
    hpfi::contribute(box, n, hpfi::receive(box, hpfi_results, n, HPFI_EMPTY_TOTAL(op, T, name)));

/* Each iteration starts from the identities. */
#define HPFI_NEST_BY_TERMS(box, indices, reductions, ...) \
    HPFI_BEGIN_NEST(box, indices) \
    const hpfi::partials hpfi_results = hpfi::launch_lines_reducing( \
        hpfi_twin(box), HPFI_LAST_FASTEST, HPFI_COUNT reductions, \
        [=] __device__(const hpfi::lines &hpfi_lines, const hpfi::partials &hpfi_partials, \
                       const hpfi::term_rules &hpfi_rules) { \
            HPF_EACH_REDUCTION(HPFI_DECLARE_TOTAL, ~, reductions) \
            hpfi::advance<HPF_NEST_RANK(indices)>(hpfi_lines, [&](HPFI_PARAMETERS(indices)) { \
                HPF_EACH_REDUCTION(HPFI_DECLARE_PARTIAL, ~, reductions) \
                { __VA_ARGS__; } \
                HPF_EACH_REDUCTION(HPFI_ADD_TERM, indices, reductions) \
            }); \
            HPF_EACH_REDUCTION(HPFI_PASS_TOTAL_ON, hpfi_partials, reductions) \
            if (hpfi::ends_group(hpfi_partials)) { \
                HPF_EACH_REDUCTION(HPFI_PASS_GROUP_TOTAL_ON, hpfi_partials, reductions) \
            } \
        }); \
    HPF_EACH_REDUCTION(HPFI_CONTRIBUTE, hpfi_twin(box), reductions)
#endif
/* clang-format on */

#endif
