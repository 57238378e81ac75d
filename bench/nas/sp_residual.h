/* SP's spatial operator, one cell at a time. */
#ifndef BENCH_NAS_SP_RESIDUAL_H
#define BENCH_NAS_SP_RESIDUAL_H

#include "nas/sp_flow.h"

/* The rows that the stencil of one row reads. */
typedef struct {
    const cell *u, *forcing;
    const cell *along_y[5], *along_z[5]; /* at the offsets -2 to 2 */
    const gas *gas_y[3];                 /* at the offsets -1 to 1 */
    const double *damping_y, *damping_z;
} stencil;

/* The gas in the three latest rows of a plane, each at its index modulo 3. */
typedef gas gas_window[3][MOST_BLOCKS];

HPF_FUNCTION void window_take(gas_window window, const sp_grid *grid, hpf_field_cell u, hpf_index j,
                              hpf_index k)
{
    for (hpf_index b = 0; b < grid->blocks; b++)
        window[j % 3][b] = gas_of(&HPF_AT(u, b, j, k));
}

/* Points beyond the grid have no weight, so any other may stand in for them. */
HPF_FUNCTION hpf_index clamped(hpf_index index, hpf_index count)
{
    return index < 0 ? 0 : index < count ? index : count - 1;
}

HPF_FUNCTION stencil stencil_at(const sp_grid *grid, hpf_field_cell u, hpf_field_cell forcing,
                                gas_window window, hpf_index j, hpf_index k)
{
    stencil s = {.u = &HPF_AT(u, 0, j, k),
                 .forcing = &HPF_AT(forcing, 0, j, k),
                 .gas_y = {window[(j - 1) % 3], window[j % 3], window[(j + 1) % 3]},
                 .damping_y = grid->damping[Y][j],
                 .damping_z = grid->damping[Z][k]};

    for (int o = 0; o < 5; o++) {
        s.along_y[o] = &HPF_AT(u, 0, clamped(j + o - 2, grid->n), k);
        s.along_z[o] = &HPF_AT(u, 0, j, clamped(k + o - 2, grid->n));
    }
    return s;
}

HPF_FUNCTION void add_scaled(cell *sum, lanes weight, const cell *u)
{
    for (int m = 0; m < COMPONENTS; m++)
        sum->m[m] += weight * u->m[m];
}

/* All that the neighbour on one side (-1 or 1) of an axis gives: flux, viscosity and damping. */
HPF_FUNCTION void add_neighbour(cell *sum, const sp_grid *grid, int axis, int side, lanes damping,
                                const cell *u, const gas *g)
{
    const double slope = -side * grid->slope, viscous = VISCOSITY * grid->curvature;
    const lanes v = g->v[axis], carried = damping + slope * v, push = slope * g->pressure;

    /* One product to a statement, so that each becomes a fused multiply-add. */
    for (int m = 0; m < COMPONENTS; m++)
        sum->m[m] += (m == 0 ? damping : carried) * u->m[m];
    sum->m[0] += slope * u->m[1 + axis];
    for (int e = 0; e < AXES; e++)
        sum->m[1 + e] += (e == axis ? viscous * 4 / 3 : viscous) * g->v[e];
    sum->m[1 + axis] += push;
    sum->m[4] += viscous * g->heat;
    sum->m[4] += v * (push + viscous / 6 * v);
}

/* The point's own share of the second differences, along all three axes. */
HPF_FUNCTION void add_centre(cell *sum, const sp_grid *grid, lanes damping, const cell *u,
                             const gas *g)
{
    const double viscous = -2 * VISCOSITY * grid->curvature;

    add_scaled(sum, damping, u);
    for (int e = 0; e < AXES; e++)
        sum->m[1 + e] += viscous * 10 / 3 * g->v[e];
    sum->m[4] += viscous * 3 * g->heat + viscous / 3 * g->kinetic;
}

/* The neighbours along x lie in other lanes: those from lane `n` of one block on into the next. */
#define CELL_FROM(a, b, n)                                                                         \
    ((cell){{LANES_FROM((a).m[0], (b).m[0], n), LANES_FROM((a).m[1], (b).m[1], n),                 \
             LANES_FROM((a).m[2], (b).m[2], n), LANES_FROM((a).m[3], (b).m[3], n),                 \
             LANES_FROM((a).m[4], (b).m[4], n)}})
#define GAS_FROM(a, b, n)                                                                          \
    ((gas){.v = {LANES_FROM((a).v[X], (b).v[X], n), LANES_FROM((a).v[Y], (b).v[Y], n),             \
                 LANES_FROM((a).v[Z], (b).v[Z], n)},                                               \
           .pressure = LANES_FROM((a).pressure, (b).pressure, n),                                  \
           .heat = LANES_FROM((a).heat, (b).heat, n)})

HPF_FUNCTION void add_along_x(cell *sum, const sp_grid *grid, const stencil *s, hpf_index b)
{
    const hpf_index before = b - (b > 0), after = b + (b < grid->blocks - 1);
    const lanes *damping = grid->across[b];
    const cell *u = s->u;
    const gas *g = s->gas_y[1];

    add_scaled(sum, damping[0], &CELL_FROM(u[before], u[b], LANES - 2));
    add_neighbour(sum, grid, X, -1, damping[1], &CELL_FROM(u[before], u[b], LANES - 1),
                  &GAS_FROM(g[before], g[b], LANES - 1));
    add_neighbour(sum, grid, X, 1, damping[3], &CELL_FROM(u[b], u[after], 1),
                  &GAS_FROM(g[b], g[after], 1));
    add_scaled(sum, damping[4], &CELL_FROM(u[b], u[after], 2));
}

HPF_FUNCTION void add_along(cell *sum, const sp_grid *grid, int axis, const double damping[5],
                            const cell *const rows[5], hpf_index b, const gas *below,
                            const gas *above)
{
    add_scaled(sum, lanes_of(damping[0]), &rows[0][b]);
    add_neighbour(sum, grid, axis, -1, lanes_of(damping[1]), &rows[1][b], below);
    add_neighbour(sum, grid, axis, 1, lanes_of(damping[3]), &rows[3][b], above);
    add_scaled(sum, lanes_of(damping[4]), &rows[4][b]);
}

/* `factor` times the residual in block b of a row; zero in the lanes that are not interior. */
HPF_FUNCTION cell residual(const sp_grid *grid, const stencil *s, hpf_index b, double factor)
{
    /* Working out the gas of the next planes again is cheaper than keeping it in the cache. */
    const gas below = gas_of(&s->along_z[1][b]), above = gas_of(&s->along_z[3][b]);
    cell sum = s->forcing[b];

    add_centre(&sum, grid, grid->across[b][2] + (s->damping_y[2] + s->damping_z[2]), &s->u[b],
               &s->gas_y[1][b]);
    add_along_x(&sum, grid, s, b);
    add_along(&sum, grid, Y, s->damping_y, s->along_y, b, &s->gas_y[0][b], &s->gas_y[2][b]);
    add_along(&sum, grid, Z, s->damping_z, s->along_z, b, &below, &above);
    for (int m = 0; m < COMPONENTS; m++)
        sum.m[m] *= factor * grid->interior[b];
    return sum;
}

#endif
