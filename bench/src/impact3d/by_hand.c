/* impact3d by hand: its own arrays, messages and mirror boundaries around the example's sweeps. */
#include "src/impact3d/by_hand.h"

#include "common/checksum.h"
#include "common/harness.h"
#include "impact3d/lines.h"
#include "simulated/cost.h"

#include <mpi.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { LINE = 8, SIDES = 2, HUGE_PAGE = 2 << 20 };

/* What some fields swap with the neighbour on one side. The buffers are NULL if it goes in place.
 */
struct swap {
    int side, first_field, fields;
    double *outgoing, *incoming;
    MPI_Request send, receive;
};

struct brick {
    struct setup setup;
    struct block block;
    int64_t first[AXES], steps;
    double fastest, *memory;
    int neighbour[AXES][SIDES], swaps[AXES];
    struct swap swap[AXES][SIDES * FIELDS];
};

static double *row_of(const struct brick *brick, int f, int64_t j, int64_t k)
{
    return brick->block.field[f] + j * brick->block.stride[1] + k * brick->block.stride[2];
}

/* Rows start on a cache line, and the fields start in different sets of the cache. */
static void allocate_fields(struct brick *brick)
{
    struct block *block = &brick->block;

    block->stride[0] = 1;
    block->stride[1] = (block->count[0] + 2 * REACH + LINE - 1) / LINE * LINE;
    block->stride[2] = block->stride[1] * (block->count[1] + 2 * REACH);
    const int64_t stored = LINE + block->stride[2] * (block->count[2] + 2 * REACH);
    const int64_t spacing = (stored + 511) / 512 * 512 + 13 * LINE;
    const size_t bytes = ((size_t)(FIELDS * spacing) * sizeof(double) / HUGE_PAGE + 1) * HUGE_PAGE;

    brick->memory = aligned_alloc(HUGE_PAGE, bytes);
    bench_check(brick->memory != NULL, "allocating the hand-written version's fields");
    madvise(brick->memory, bytes, MADV_HUGEPAGE);
    for (int f = 0; f < FIELDS; f++)
        block->field[f] =
            brick->memory + f * spacing + LINE + REACH * (block->stride[1] + block->stride[2]);
}

/* Of the two layers that go to the neighbour on a side, or come from it. */
static double *first_cell(const struct brick *brick, int f, int axis, int side, bool outgoing)
{
    const int64_t count = brick->block.count[axis];
    const int64_t layer = outgoing ? (side ? count - REACH : 0) : (side ? count : -REACH);

    return brick->block.field[f] + layer * brick->block.stride[axis];
}

static void add_swap(struct brick *brick, int axis, int side, int first_field, int fields)
{
    const struct block *block = &brick->block;
    const int peer = brick->neighbour[axis][side];
    struct swap *swap = &brick->swap[axis][brick->swaps[axis]++];
    double *from = first_cell(brick, first_field, axis, side, true);
    double *to = first_cell(brick, first_field, axis, side, false);
    int64_t count = block->stride[2] + block->count[1] * block->stride[1];

    *swap = (struct swap){.side = side, .first_field = first_field, .fields = fields};
    if (axis != 2 || fields > 1) {
        count = fields * REACH * block->count[bundle_axis(axis)] * block->count[sheet_axis(axis)];
        from = swap->outgoing = bench_alloc((size_t)count * sizeof(double));
        to = swap->incoming = bench_alloc((size_t)count * sizeof(double));
    }
    MPI_Recv_init(to, (int)count, MPI_DOUBLE, peer, 0, MPI_COMM_WORLD, &swap->receive);
    MPI_Send_init(from, (int)count, MPI_DOUBLE, peer, 0, MPI_COMM_WORLD, &swap->send);
}

static void fill_initial_state(struct brick *brick)
{
    const struct block *block = &brick->block;
    const int64_t *first = brick->first;
    double fastest = 0;

#pragma omp parallel for reduction(max : fastest)
    for (int64_t k = 0; k < block->count[2]; k++)
        for (int64_t j = 0; j < block->count[1]; j++)
            for (int64_t i = 0; i < block->count[0]; i++) {
                double q[FIELDS];
                initial_fields(&brick->setup,
                               (const int64_t[]){first[0] + i, first[1] + j, first[2] + k}, q);
                for (int f = 0; f < FIELDS; f++)
                    row_of(brick, f, j, k)[i] = q[f];
                fastest = greater(signal_speed(q, brick->setup.gamma), fastest);
            }
    MPI_Allreduce(&fastest, &brick->fastest, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
}

struct brick *brick_create(const struct setup *setup, const int grid[AXES], enum messages messages)
{
    const int together = messages == ONE_PACKED ? FIELDS : 1;
    struct brick *brick = bench_alloc(sizeof *brick);
    int rank;

    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    brick->setup = *setup;
    for (int a = 0, stride = 1; a < AXES; stride *= grid[a++]) {
        const int at = rank / stride % grid[a];
        brick->first[a] = setup->extent[a] * at / grid[a];
        brick->block.count[a] = setup->extent[a] * (at + 1) / grid[a] - brick->first[a];
        brick->neighbour[a][0] = at > 0 ? rank - stride : MPI_PROC_NULL;
        brick->neighbour[a][1] = at < grid[a] - 1 ? rank + stride : MPI_PROC_NULL;
    }
    allocate_fields(brick);
    for (int a = 0; a < AXES; a++)
        for (int f = 0; f < FIELDS; f += together)
            for (int side = 0; side < SIDES; side++)
                if (brick->neighbour[a][side] != MPI_PROC_NULL)
                    add_swap(brick, a, side, f, together);
    if (cost_of_sweep(0))
        fill_initial_state(brick);
    return brick;
}

static void copy_packed(const struct brick *brick, int axis, const struct swap *swap, bool outgoing)
{
    const struct block *block = &brick->block;
    const int64_t nx = axis == 0 ? REACH : block->count[0];
    const int64_t ny = axis == 1 ? REACH : block->count[1];
    const int64_t nz = axis == 2 ? REACH : block->count[2];
    double *const buffer = outgoing ? swap->outgoing : swap->incoming;

    if (!buffer || !cost_of_copy(swap->fields * nx * ny * nz * (int64_t)sizeof(double)))
        return;
#pragma omp parallel for
    for (int64_t plane = 0; plane < swap->fields * nz; plane++) {
        const int f = swap->first_field + (int)(plane / nz);
        double *cells =
            first_cell(brick, f, axis, swap->side, outgoing) + plane % nz * block->stride[2];
        double *packed = buffer + plane * ny * nx;
        for (int64_t j = 0; j < ny; j++, cells += block->stride[1], packed += nx)
            memcpy(outgoing ? packed : cells, outgoing ? cells : packed,
                   (size_t)nx * sizeof *cells);
    }
}

/* Receives are posted first, and a message leaves as soon as it is packed. */
static void exchange(struct brick *brick, int axis)
{
    struct swap *const first = brick->swap[axis], *const end = first + brick->swaps[axis];

    for (struct swap *swap = first; swap < end; swap++)
        MPI_Start(&swap->receive);
    for (struct swap *swap = first; swap < end; swap++) {
        copy_packed(brick, axis, swap, true);
        MPI_Start(&swap->send);
    }
    for (struct swap *swap = first; swap < end; swap++) {
        MPI_Wait(&swap->receive, MPI_STATUS_IGNORE);
        copy_packed(brick, axis, swap, false);
    }
    for (struct swap *swap = first; swap < end; swap++)
        MPI_Wait(&swap->send, MPI_STATUS_IGNORE);
}

/* Mirror the ends of one bundle's lines in the walls. */
static void fill_walls(const struct brick *brick, int axis, int64_t number, int64_t sheet)
{
    const struct block *block = &brick->block;
    const int64_t step = block->stride[axis], gap = block->stride[bundle_axis(axis)];
    const int64_t left = block->count[bundle_axis(axis)] - number * BUNDLE;
    const int64_t lines = left < BUNDLE ? left : BUNDLE;

    for (int side = 0; side < SIDES; side++) {
        if (brick->neighbour[axis][side] != MPI_PROC_NULL)
            continue;
        const int64_t out = side ? step : -step;
        const int64_t at = number * BUNDLE * gap + sheet * block->stride[sheet_axis(axis)] +
                           (side ? (block->count[axis] - 1) * step : 0);
        for (int f = 0; f < FIELDS; f++) {
            const double sign = f == MOMENTUM + axis ? -1 : 1;
            double *const end = block->field[f] + at;
#pragma omp simd
            for (int64_t l = 0; l < lines; l++) {
                end[l * gap + out] = sign * end[l * gap];
                end[l * gap + 2 * out] = sign * end[l * gap - out];
            }
        }
    }
}

static double run_sweep(const struct brick *brick, struct sweep sweep)
{
    const int64_t sheets = brick->block.count[sheet_axis(sweep.axis)];
    const int64_t bundles = count_bundles(&brick->block, sweep.axis, false);
    double fastest = 0;

    if (!cost_of_sweep(brick->block.count[0] * brick->block.count[1] * brick->block.count[2]))
        return fastest;
#pragma omp parallel for reduction(max : fastest)
    for (int64_t sheet = 0; sheet < sheets; sheet++)
        for (int64_t number = 0; number < bundles; number++) {
            fill_walls(brick, sweep.axis, number, sheet);
            fastest = sweep_bundle(&brick->block, sweep, false, number, sheet, fastest);
        }
    return fastest;
}

void brick_step(struct brick *brick)
{
    const double dt = brick->setup.courant * brick->setup.h / brick->fastest;
    double fastest = 0;

    for (int turn = 0; turn < AXES; turn++) {
        const struct sweep sweep = {.axis = sweep_axis(brick->steps, turn),
                                    .measure = turn == AXES - 1,
                                    .gamma = brick->setup.gamma,
                                    .lambda = dt / brick->setup.h};
        exchange(brick, sweep.axis);
        fastest = run_sweep(brick, sweep);
    }
    MPI_Allreduce(&fastest, &brick->fastest, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    brick->steps++;
}

uint64_t brick_checksum(const struct brick *brick)
{
    uint64_t checksum = 0;

    for (int64_t k = 0; k < brick->block.count[2]; k++)
        for (int64_t j = 0; j < brick->block.count[1]; j++)
            for (int64_t i = 0; i < brick->block.count[0]; i++) {
                const int64_t index[AXES] = {brick->first[0] + i, brick->first[1] + j,
                                             brick->first[2] + k};
                for (int f = 0; f < FIELDS; f++)
                    checksum += checksum_term(cell_number(&brick->setup, index) * FIELDS + f,
                                              row_of(brick, f, j, k)[i]);
            }
    MPI_Allreduce(MPI_IN_PLACE, &checksum, 1, MPI_UINT64_T, MPI_SUM, MPI_COMM_WORLD);
    return checksum;
}

void brick_destroy(struct brick *brick)
{
    for (int a = 0; a < AXES; a++)
        for (struct swap *swap = brick->swap[a]; swap < brick->swap[a] + brick->swaps[a]; swap++) {
            MPI_Request_free(&swap->send);
            MPI_Request_free(&swap->receive);
            free(swap->outgoing);
            free(swap->incoming);
        }
    free(brick->memory);
    free(brick);
}
