/* The baseline of bench/lbm. Like the library, it has huge pages and aligned rows, and wraps only
 * the populations that cross a periodic face. */
#include "plain.h"

#include "common/cli.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { LINE = 8, HUGE_PAGE = 2 << 20 };

/* Each row is wrapped in x as soon as it is stored, while it is in the cache. */
HPF_FUNCTION void wrap_row(hpf_field_double f, hpf_index nx, hpf_index j, hpf_index k)
{
    FOR_VELOCITIES(q, 1, 1) {
        if (velocity[q][X] > 0)
            HPF_AT(f, -1, j, k, q) = HPF_AT(f, nx - 1, j, k, q);
        if (velocity[q][X] < 0)
            HPF_AT(f, nx, j, k, q) = HPF_AT(f, 0, j, k, q);
    }
}

plain_channel plain_start(channel_problem problem)
{
    const hpf_index *n = problem.size, row = (n[X] + 2 + LINE - 1) / LINE * LINE;
    const hpf_index plane = row * (n[Y] + 2), cube = (plane * (n[Z] + 2)) | LINE;
    const size_t bytes = (size_t)((2 * VELOCITIES + 1) * cube + LINE) * sizeof(double) + HUGE_PAGE;
    plain_channel c = {.problem = problem, .memory = calloc(bytes, 1)};

    cli_require(c.memory, "the baseline does not fit in memory");
    double *aligned = c.memory + (HUGE_PAGE - (uintptr_t)c.memory % HUGE_PAGE) / sizeof(double);
    madvise(aligned, bytes - HUGE_PAGE, MADV_HUGEPAGE);
    c.f = c.next = c.solid =
        (hpf_field_double){aligned + LINE + row + plane, {1, row, plane, cube}};
    c.next.origin += VELOCITIES * cube;
    c.solid.origin += 2 * VELOCITIES * cube;
    for (hpf_index k = 0; k < n[Z]; k++)
        for (hpf_index j = 0; j < n[Y]; j++) {
            for (hpf_index i = 0; i < n[X]; i++)
                start_cell(problem, c.f, c.solid, i, j, k);
            wrap_row(c.f, n[X], j, k);
        }
    return c;
}

static void wrap_planes(hpf_field_double f, hpf_index nz)
{
    const size_t bytes = (size_t)f.stride[2] * sizeof(double);

    for (int q = 1; q < VELOCITIES; q++) {
        if (velocity[q][Z] > 0)
            memcpy(&HPF_AT(f, -1, -1, -1, q), &HPF_AT(f, -1, -1, nz - 1, q), bytes);
        if (velocity[q][Z] < 0)
            memcpy(&HPF_AT(f, -1, -1, nz, q), &HPF_AT(f, -1, -1, 0, q), bytes);
    }
}

static void step(const plain_channel *c, hpf_field_double next, hpf_field_double f)
{
    const hpf_index nx = c->problem.size[X], ny = c->problem.size[Y], nz = c->problem.size[Z];
    const collision fluid = collision_of(c->problem);
    const hpf_field_double solid = c->solid;

    wrap_planes(f, nz);
    for (hpf_index k = 0; k < nz; k++)
        for (hpf_index j = 0; j < ny; j++) {
#pragma omp simd
            for (hpf_index i = 0; i < nx; i++)
                update_cell(fluid, next, f, solid, i, j, k);
            wrap_row(next, nx, j, k);
        }
}

void plain_advance(const plain_channel *c, int steps)
{
    for (int s = 0; s < steps; s += 2) {
        step(c, c->next, c->f);
        step(c, c->f, c->next);
    }
}

void plain_free(plain_channel *c)
{
    free(c->memory);
}
