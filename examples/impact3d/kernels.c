/* The kernels of a step, for any target of the kernel macros. Each takes the FIELDS arrays in
 * order, and a struct sweep as argument. */
#define HPF_NEST_PLAIN
#include "impact3d/lines.h"

static struct block block_of(const hpf_box *box)
{
    struct block block;

    for (int f = 0; f < FIELDS; f++)
        block.field[f] = &HPF_AT(HPF_FIELD(box, f, double), box->lo[0], box->lo[1], box->lo[2]);
    for (int a = 0; a < AXES; a++) {
        block.count[a] = box->hi[a] - box->lo[a] + 1;
        block.stride[a] = box->field[0].stride[a];
    }
    return block;
}

/* The nest runs over bundles of lines, not over cells. Each kind of sweep gets its own copy, in
 * which the axis is a constant: a GPU then has registers to spare. Lanes that share lines need so
 * few that four blocks fit a multiprocessor. */
#define SWEEP_ALONG(axis, few)                                                                     \
    do {                                                                                           \
        enum { hpf_nest_blocks = (axis) == 0 || (few) ? 4 : 0 };                                   \
        if (sweep.measure)                                                                         \
            HPF_FOR_REDUCE(&bundles, (n, sheet), ((MAX, double, fastest)), {                       \
                const struct sweep kind = {axis, true, sweep.gamma, sweep.lambda};                 \
                fastest = sweep_bundle(&block, kind, few, n, sheet, fastest);                      \
            });                                                                                    \
        else                                                                                       \
            HPF_FOR(&bundles, (n, sheet), {                                                        \
                const struct sweep kind = {axis, false, sweep.gamma, sweep.lambda};                \
                sweep_bundle(&block, kind, few, n, sheet, 0);                                      \
            });                                                                                    \
    } while (0)

/* The sheets from `first` to before `end`. */
#define SWEEP_SHEETS(first, end, few)                                                              \
    do {                                                                                           \
        bundles.lo[1] = (first);                                                                   \
        bundles.hi[1] = (end)-1;                                                                   \
        bundles.hi[0] = count_bundles(&block, sweep.axis, few) - 1;                                \
        if (sweep.axis == 0)                                                                       \
            SWEEP_ALONG(0, few);                                                                   \
        else if (sweep.axis == 1)                                                                  \
            SWEEP_ALONG(1, few);                                                                   \
        else                                                                                       \
            SWEEP_ALONG(2, few);                                                                   \
    } while (0)

#ifdef __CUDACC__
/* With a thread for each line the GPU works in rounds, and one that is nearly empty takes almost as
 * long as a full one. So the last sheets, or all of a small block, spread their lines over lanes.
 * The lines of a sheet must then fill whole warps. */
static int64_t count_last_sheets(const struct block *block, int axis)
{
    enum { THREADS_PER_PROCESSOR = 384 }; /* at 168 registers each */
    const int64_t in_sheet = block->count[bundle_axis(axis)];
    const int64_t lines = in_sheet * block->count[sheet_axis(axis)];
    int device = 0, processors = 1;

    cudaGetDevice(&device);
    cudaDeviceGetAttribute(&processors, cudaDevAttrMultiProcessorCount, device);
    const int64_t in_round = (int64_t)processors * THREADS_PER_PROCESSOR;
    const int64_t left = axis == 0 ? lines : lines % in_round;
    return 4 * left < in_round && in_sheet * FEW_LANES % LANES == 0
               ? (left + in_sheet - 1) / in_sheet
               : 0;
}
#endif

/* Advance whole lines along the sweep's axis. If the sweep measures, the loop has one reduction:
 * the greatest signal speed afterwards. */
HPF_KERNEL(sweep_lines) /* NOLINT(readability-function-size): it counts the macros' expansions */
{
    const struct sweep sweep = *(const struct sweep *)box->argument;
    const struct block block = block_of(box);
    int64_t sheets = block.count[sheet_axis(sweep.axis)];
    hpf_box bundles = *box;

    bundles.ndims = 2;
    bundles.fields = 0;
    bundles.lo[0] = bundles.lo[2] = bundles.hi[2] = 0;
#ifdef __CUDACC__
    const int64_t last = count_last_sheets(&block, sweep.axis);
    sheets -= last;
    if (last > 0)
        SWEEP_SHEETS(sheets, sheets + last, true);
#endif
    if (sheets > 0)
        SWEEP_SHEETS(0, sheets, false);
}

/* Only that reduction. */
HPF_KERNEL(find_fastest_signal)
{
    const double gamma = ((const struct sweep *)box->argument)->gamma;
    HPF_FIELDS(box, double, density, x, y, z, energy);

    HPF_FOR_REDUCE(box, (i, j, k), ((MAX, double, fastest)), {
        const double q[FIELDS] = {HPF_AT(density, i, j, k), HPF_AT(x, i, j, k), HPF_AT(y, i, j, k),
                                  HPF_AT(z, i, j, k), HPF_AT(energy, i, j, k)};
        fastest = greater(signal_speed(q, gamma), fastest);
    });
}
