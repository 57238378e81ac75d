/* The kernels of a step, for any target of the kernel macros. Each takes the FIELDS arrays in
 * order, and a struct sweep as argument. */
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
 * which the axis is a constant: a GPU then has registers to spare. */
#define SWEEP_ALONG(axis)                                                                          \
    do {                                                                                           \
        if (sweep.measure)                                                                         \
            HPF_FOR_REDUCE(&bundles, (n, sheet), ((MAX, double, fastest)), {                       \
                const struct sweep kind = {axis, true, sweep.gamma, sweep.lambda};                 \
                fastest = greater(sweep_bundle(&block, kind, n, sheet), fastest);                  \
            });                                                                                    \
        else                                                                                       \
            HPF_FOR(&bundles, (n, sheet), {                                                        \
                const struct sweep kind = {axis, false, sweep.gamma, sweep.lambda};                \
                sweep_bundle(&block, kind, n, sheet);                                              \
            });                                                                                    \
    } while (0)

/* Advance whole lines along the sweep's axis. If the sweep measures, the loop has one reduction:
 * the greatest signal speed afterwards. */
HPF_KERNEL(sweep_lines) /* NOLINT(readability-function-size): it counts the macros' expansions */
{
    const struct sweep sweep = *(const struct sweep *)box->argument;
    const struct block block = block_of(box);
    hpf_box bundles = *box;

    bundles.ndims = 2;
    bundles.fields = 0;
    bundles.lo[0] = bundles.lo[1] = bundles.lo[2] = bundles.hi[2] = 0;
    bundles.hi[0] = count_bundles(&block, sweep.axis) - 1;
    bundles.hi[1] = block.count[sheet_axis(sweep.axis)] - 1;
    if (sweep.axis == 0)
        SWEEP_ALONG(0);
    else if (sweep.axis == 1)
        SWEEP_ALONG(1);
    else
        SWEEP_ALONG(2);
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
