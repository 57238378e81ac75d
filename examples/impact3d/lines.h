/* A sweep over a bundle of neighbouring lines, in place.
 *
 * The stages of scheme.h run as short loops over a batch of cells that lie side by side in memory,
 * so all three sweeps vectorise along x, and what passes between stages stays in the first-level
 * cache. On a device a thread's batch is one cell, and the work space is in registers. A thread has
 * a line to itself, except under CUDA along x, or where the lines are too few to fill the GPU.
 * There several lanes of a warp take neighbouring cells.
 */
#ifndef EXAMPLES_IMPACT3D_LINES_H
#define EXAMPLES_IMPACT3D_LINES_H

#include "impact3d/scheme.h"

#include <assert.h>
#include <stdalign.h>

#if HPF_NEST_ON_DEVICE
enum { BUNDLE = 1 };
#define BATCH_LOOP HPF_FUNCTION
#else
enum { BUNDLE = 32 };
/* Inlined, these loops get a pointer per row of the work space and run out of registers. */
#if __GNUC__ >= 12 && !defined(__clang__)
/* On x86, gcc interleaves independent chains of operations only if it is asked to. And loops this
 * short lose up to a tenth by where they happen to begin. */
#define BATCH_LOOP                                                                                 \
    static __attribute__((noinline, optimize("schedule-insns", "sched-pressure", "align-loops=64")))
#else
#define BATCH_LOOP static __attribute__((noinline))
#endif
#endif

/* The threads that share a bundle along x, and its lines: enough that few lanes idle at its end.
 * Where lines are few, each along any axis has FEW_LANES to itself. */
#ifdef __CUDACC__
enum { LANES = 32, X_BUNDLE = 8, FEW_LANES = 8 };
#else
enum { LANES = 1, X_BUNDLE = BUNDLE, FEW_LANES = 1 };
#endif

/* A box of cells that has REACH more beyond both ends of its lines. */
struct block {
    double *field[FIELDS]; /* each at the box's first cell */
    int64_t count[AXES], stride[AXES];
};

/* The lines of a bundle are neighbours along one of the other axes. The third numbers the sheets
 * in which the bundles lie. */
HPF_FUNCTION int bundle_axis(int axis)
{
    return axis == 0 ? 1 : 0;
}

HPF_FUNCTION int sheet_axis(int axis)
{
    return axis == 2 ? 1 : 2;
}

/* A sweep over one bundle. Cell n of line l is `field[f][start + n * step + l * gap]`. */
struct bundle {
    double *field[FIELDS];
    double *turned[FIELDS]; /* the same, with the momentum along the lines first */
    int64_t start, length, step, lines, gap;
    int lane, lanes; /* this thread, among those that share the lines */
    int place;       /* its place in their ring */
    struct sweep sweep;
};

HPF_FUNCTION void load_cell(double q[FIELDS], double *const field[FIELDS], int64_t at)
{
    for (int f = 0; f < FIELDS; f++)
        q[f] = field[f][at];
}

/* The processor does not foresee the jump from one short row to the next. */
HPF_FUNCTION void prefetch(const double *cells, int64_t count)
{
#if HPF_NEST_ON_DEVICE
    (void)cells, (void)count;
#else
    for (int64_t i = 0; i < count; i += 8)
        __builtin_prefetch(cells + i, 1);
#endif
}

HPF_FUNCTION int place_below(const struct bundle *b)
{
    return b->place > 0 ? b->place - 1 : b->lanes;
}

/* The cell before a lane's is that of the lane below, or else the last lane's of the batch before.
 * So the lanes swap rows through a ring with one place more than there are lanes. */
/* NOLINTNEXTLINE(readability-non-const-parameter): only the CUDA build stores to it. */
HPF_FUNCTION void pass_along(const double *now, double *before, const struct bundle *b, int first,
                             int end)
{
#ifdef __CUDA_ARCH__
    enum { THREADS = HPF_NEST_WARPS * LANES };
    __shared__ double rings[WORK_SPACE][THREADS + THREADS / FEW_LANES];
    const unsigned ring = (threadIdx.y * blockDim.x + threadIdx.x) / b->lanes * (b->lanes + 1);

    if (b->lanes == 1)
        return;
    for (int row = first; row < end; row += ROW)
        rings[row][ring + b->place] = now[row];
    __syncwarp();
    for (int row = first; row < end; row += ROW)
        before[row] = rings[row][ring + place_below(b)];
#else
    (void)now, (void)before, (void)b, (void)first, (void)end;
#endif
}

BATCH_LOOP void primitives_loop(double *__restrict now, const struct bundle *b, int64_t at,
                                int64_t count)
{
    for (int64_t i = 0; i < count; i++) {
        double q[FIELDS];
        load_cell(q, b->turned, at + i);
        find_primitives(now + i, q, b->sweep.gamma);
    }
}

BATCH_LOOP void waves_loop(double *__restrict now, const double *__restrict before, int64_t count,
                           double gamma)
{
    for (int64_t i = 0; i < count; i++)
        average_face(now + i, before + i, gamma);
    for (int64_t i = 0; i < count; i++)
        split_waves(now + i, before + i);
}

BATCH_LOOP void limiter_loop(double *__restrict now, const double *__restrict before, int64_t count)
{
    for (int64_t i = 0; i < count; i++)
        limit_waves(now + i, before + i);
}

/* All of stage 4 but the sum over the waves. */
BATCH_LOOP void factor_loop(double *__restrict now, const double *__restrict before, int64_t count,
                            double lambda)
{
    int64_t subsonic = 0;

    for (int64_t i = 0; i < count; i++) {
        start_flux(now + i, before + i, lambda);
        subsonic += is_subsonic(before + i) ? 1 : 0;
    }
    if (subsonic < count)
        for (int64_t i = 0; i < count; i++)
            mend_sound_waves(now + i, before + i, lambda);
    for (int64_t i = 0; i < count; i++)
        weigh_waves(now + i, before + i);
}

BATCH_LOOP void sum_loop(double *__restrict now, const double *__restrict before, int64_t count)
{
    for (int64_t i = 0; i < count; i++)
        sum_waves(now + i, before + i);
}

/* The fields are separate parameters so that the compiler knows that they do not overlap. Where the
 * cells of a batch lie on different lines, the loop can also `sum` the waves, which saves a pass.
 */
BATCH_LOOP void update_loop(double *__restrict density, double *__restrict u, double *__restrict v,
                            double *__restrict w, double *__restrict energy, double *__restrict now,
                            const double *__restrict before, int64_t count, double lambda, bool sum)
{
    for (int64_t i = 0; i < count; i++) {
        if (sum)
            sum_waves(now + i, before + i);
        density[i] = advanced(density[i], now + i, before + i, 0, lambda);
        u[i] = advanced(u[i], now + i, before + i, 1, lambda);
        v[i] = advanced(v[i], now + i, before + i, 2, lambda);
        w[i] = advanced(w[i], now + i, before + i, 3, lambda);
        energy[i] = advanced(energy[i], now + i, before + i, 4, lambda);
    }
}

BATCH_LOOP void speed_loop(double *__restrict fastest, const struct bundle *b, int64_t at,
                           int64_t count)
{
    for (int64_t i = 0; i < count; i++) {
        double q[FIELDS];
        load_cell(q, b->field, at + i);
        fastest[i] = greater(signal_speed(q, b->sweep.gamma), fastest[i]);
    }
}

/* Take the `count` cells from `at` through the stages; the first cells of a line need only some.
 * The sum over the waves counts as a fifth. Meanwhile ask for as many cells from `soon`, a field at
 * a time, because a burst would stall. */
HPF_FUNCTION void run_stages(double *now, double *before, const struct bundle *b, int64_t at,
                             int64_t soon, int64_t count, int64_t stages)
{
    prefetch(b->field[0] + soon, count);
    primitives_loop(now, b, at, count);
    pass_along(now, before, b, ROOT_RHO, FACE_U);
    prefetch(b->field[1] + soon, count);
    if (stages >= 2)
        waves_loop(now, before, count, b->sweep.gamma);
    pass_along(now, before, b, FACE_U, HALF_OVER_DELTA);
    prefetch(b->field[2] + soon, count);
    if (stages >= 3)
        limiter_loop(now, before, count);
    pass_along(now, before, b, HALF_OVER_DELTA, TWICE_FLUX);
    prefetch(b->field[3] + soon, count);
    if (stages >= 4)
        factor_loop(now, before, count, b->sweep.lambda);
    if (stages >= 5)
        sum_loop(now, before, count);
    pass_along(now, before, b, TWICE_FLUX, WORK_SPACE);
    prefetch(b->field[4] + soon, count);
}

HPF_FUNCTION void update_cells(double *now, const double *before, const struct bundle *b,
                               int64_t at, int64_t count, bool sum)
{
    double *const *q = b->turned;

    update_loop(q[0] + at, q[1] + at, q[2] + at, q[3] + at, q[4] + at, now, before, count,
                b->sweep.lambda, sum);
}

/* Update the `count` cells from `at`, and raise `fastest` to their signal speeds if asked to. */
HPF_FUNCTION void finish_cells(double *fastest, double *now, const double *before,
                               const struct bundle *b, int64_t at, int64_t count, bool sum)
{
    update_cells(now, before, b, at, count, sum);
    if (b->sweep.measure)
        speed_loop(fastest, b, at, count);
}

/* A batch is the next cells of one line, so `before` is `now` moved by one. */
HPF_FUNCTION void sweep_line_by_line(double *fastest, const struct bundle *b)
{
    alignas(64) double space[WORK_SPACE];
    double *const now = space + MARGIN, *const before = now - 1;
    const int64_t end = b->length + REACH;

    for (int row = 0; row < WORK_SPACE; row += ROW)
        before[row] = 1;
    for (int64_t line = 0; line < b->lines; line++)
        for (int64_t n = -REACH; n < end; n += BATCH) {
            const int64_t at = b->start + n * b->step + line * b->gap;
            const int64_t count = end - n < BATCH ? end - n : BATCH;
            /* The fluxes of a line's first cell are known when the stages reach cell REACH. */
            const int64_t early = n < REACH ? REACH - n : 0;

            run_stages(now, before, b, at, at + b->gap, count, 5);
            if (n + count > REACH)
                finish_cells(fastest, now + early, before + early, b,
                             at + (early - REACH) * b->step, count - early, false);
            /* At a line's end too: nonsense before the next line would count as supersonic. */
            for (int row = ROOT_RHO; row < WORK_SPACE; row += ROW)
                before[row] = now[row + count - 1];
        }
}

/* A batch is one cell of every line, and the two halves of the work space's rows take turns. Two
 * whole work spaces would crowd some sets of the cache. */
HPF_FUNCTION void sweep_side_by_side(double *fastest, const struct bundle *b)
{
    enum { HALF_ROW = ROW / 16 * 8 };
    static_assert(HPF_NEST_ON_DEVICE || (int)BUNDLE <= (int)HALF_ROW, "a bundle fits half a row");
    alignas(64) double space[WORK_SPACE];

    for (int64_t n = -REACH; n < b->length + REACH; n++) {
        double *const now = space + (n & 1) * HALF_ROW, *const before = space + (~n & 1) * HALF_ROW;
        const int64_t at = b->start + n * b->step, soon = n < b->length ? at + 2 * b->step : at;

        run_stages(now, before, b, at, soon, b->lines, n < 1 ? n + REACH + 1 : 4);
        if (n == 1)
            sum_loop(now, before, b->lines);
        if (n >= REACH)
            finish_cells(fastest, now, before, b, at - REACH * b->step, b->lines, true);
    }
}

/* A lane's cell: number n of its line, and `field[f][at]`. */
struct cursor {
    int n;
    int64_t at;
};

/* The lanes take a bundle's lines end to end. */
HPF_FUNCTION struct cursor cursor_after(struct cursor p, int cells, const struct bundle *b)
{
    const int span = (int)b->length + 2 * REACH;

    p.at += cells * b->step;
    for (p.n += cells; b->lanes > 1 && p.n >= span - REACH; p.n -= span)
        p.at += b->gap - span * b->step;
    return p;
}

/* A batch is one cell for each lane. The stages see a copy of it in registers, so that its five
 * loads travel together, and the next cell's meanwhile. */
HPF_FUNCTION void sweep_cell_by_cell(double *fastest, const struct bundle *b)
{
    const struct cursor first = {-REACH, b->start - REACH * b->step};
    struct cursor here = cursor_after(first, b->lane, b);
    double now[WORK_SPACE], before[WORK_SPACE], q[FIELDS], ahead[FIELDS] = {0};
    int left = (int)(b->lines * (b->length + 2 * REACH));
    struct bundle held = *b;

    for (int f = 0; f < FIELDS; f++) {
        held.field[f] = &q[f];
        held.turned[f] = &q[turned_field(f, b->sweep.axis)];
    }
    for (int row = 0; row < WORK_SPACE; row += ROW)
        before[row] = 1;
    if (b->lane < left)
        load_cell(ahead, b->field, here.at);
    for (; left > 0; left -= b->lanes) {
        const int64_t behind = here.at - REACH * b->step;
        const bool complete = here.n >= REACH && b->lane < left;

        for (int f = 0; f < FIELDS; f++)
            q[f] = ahead[f];
        if (b->lane + b->lanes < left)
            load_cell(ahead, b->field, cursor_after(here, b->lanes, b).at);
        run_stages(now, before, &held, 0, 0, 1, 5);
        if (complete) {
            load_cell(q, b->field, behind);
            update_cells(now, before, &held, 0, 1, false);
            for (int f = 0; f < FIELDS; f++)
                b->field[f][behind] = q[f];
            if (b->sweep.measure)
                speed_loop(fastest, &held, 0, 1);
        }
        for (int row = 0; row < WORK_SPACE; row += ROW)
            before[row] = now[row];
        /* Found anew, since the registers to keep it would cost a quarter of the threads. */
        here = cursor_after(here, b->lanes, b);
        held.place = place_below(&held);
    }
}

HPF_FUNCTION int bundle_lines(int axis, bool few)
{
    return few ? 1 : axis == 0 ? (int)X_BUNDLE : (int)BUNDLE;
}

HPF_FUNCTION int bundle_lanes(int axis, bool few)
{
    return few ? FEW_LANES : axis == 0 ? LANES : 1;
}

/* The number of bundles in a sheet, each counted once for each of its lanes. */
HPF_FUNCTION int64_t count_bundles(const struct block *block, int axis, bool few)
{
    const int lines = bundle_lines(axis, few);
    return (block->count[bundle_axis(axis)] + lines - 1) / lines * bundle_lanes(axis, few);
}

/* Sweep one of them. If the sweep measures, returns the greater of `so_far` and its fastest signal.
 */
HPF_FUNCTION double sweep_bundle(const struct block *block, struct sweep sweep, bool few,
                                 int64_t number, int64_t sheet, double so_far)
{
    const int axis = sweep.axis, beside = bundle_axis(axis);
    const int lines = bundle_lines(axis, few), lanes = bundle_lanes(axis, few);
    const int64_t first = number / lanes * lines, left = block->count[beside] - first;
    double fastest[BATCH] = {so_far};
    struct bundle b;

    b.start = first * block->stride[beside] + sheet * block->stride[sheet_axis(axis)];
    b.length = block->count[axis];
    b.step = axis == 0 ? 1 : block->stride[axis];
    b.lines = lines > 1 && left < lines ? left : lines;
    b.gap = block->stride[beside];
    b.lane = b.place = (int)(number % lanes);
    b.lanes = lanes;
    b.sweep = sweep;
    for (int f = 0; f < FIELDS; f++) {
        b.field[f] = block->field[f];
        b.turned[f] = block->field[turned_field(f, axis)];
    }
    if (HPF_NEST_ON_DEVICE)
        sweep_cell_by_cell(fastest, &b);
    else if (axis == 0)
        sweep_line_by_line(fastest, &b);
    else
        sweep_side_by_side(fastest, &b);
    for (int i = 1; sweep.measure && i < BATCH; i++)
        fastest[0] = greater(fastest[i], fastest[0]);
    return fastest[0];
}

#endif
