/* The formulas of BT and LU at one point: the spatial operator, and the 5 x 5 blocks of its
 * derivative. They are written with their zeros, which the compiler removes (see local.mk). */
#ifndef BENCH_NAS_FLOW_POINT_H
#define BENCH_NAS_FLOW_POINT_H

#include "nas/flow.h"

#include <hpfrt/kernel.h>

/* A loop that is unrolled before the nest around it is vectorised. */
#define FOR_UNROLLED(m, from, to) _Pragma("GCC unroll 5") for (int m = (from); m < (to); m++)
#define FOR_COMPONENTS(m) FOR_UNROLLED(m, 0, COMPONENTS)
#define FOR_AXES(e) FOR_UNROLLED(e, 0, AXES)

/* The nest over a box, with the point p. The second is for a recurrence along x. */
#define FOR_POINTS(box, ...) HPF_FOR(box, (i, j, k), const point p = {i, j, k}; __VA_ARGS__)
#define FOR_POINTS_ORDERED(box, ...)                                                               \
    HPF_FOR_ORDERED(box, (i, j, k), const point p = {i, j, k}; __VA_ARGS__)

/* Indexed by (i, j, k, component). */
typedef hpf_field_double field;

typedef struct {
    hpf_index i, j, k;
} point;

typedef struct {
    double m[COMPONENTS];
} vector;

typedef struct {
    vector column[COMPONENTS];
} block;

typedef struct {
    hpf_index n;
    double dt;
    double slope, curvature; /* 1/2h and 1/h^2 */
} flow_grid;

/* What follows from the conserved variables. Whatever a caller leaves unused costs nothing. */
typedef struct {
    vector u;
    double volume; /* 1 / density */
    double v[AXES], kinetic, pressure, energy;
} gas;

HPF_FUNCTION point moved(point p, int axis, int by)
{
    return (point){p.i + (axis == X) * by, p.j + (axis == Y) * by, p.k + (axis == Z) * by};
}

HPF_FUNCTION vector vector_at(field f, point p)
{
    vector x;

    FOR_COMPONENTS(m)
        x.m[m] = HPF_AT(f, p.i, p.j, p.k, m);
    return x;
}

HPF_FUNCTION void set_vector(field f, point p, vector x)
{
    FOR_COMPONENTS(m)
        HPF_AT(f, p.i, p.j, p.k, m) = x.m[m];
}

/* y + a x */
HPF_FUNCTION vector plus(vector y, double a, vector x)
{
    FOR_COMPONENTS(m)
        y.m[m] += a * x.m[m];
    return y;
}

/* y - B x */
HPF_FUNCTION vector minus_product(vector y, block b, vector x)
{
    FOR_COMPONENTS(c)
        y = plus(y, -x.m[c], b.column[c]);
    return y;
}

HPF_FUNCTION gas gas_at(field u, point p)
{
    gas g = {.u = vector_at(u, p)};

    g.volume = 1 / g.u.m[0];
    FOR_AXES(e)
        g.v[e] = g.u.m[1 + e] * g.volume;
    g.kinetic = 0.5 * (g.v[X] * g.v[X] + g.v[Y] * g.v[Y] + g.v[Z] * g.v[Z]);
    g.pressure = 0.4 * (g.u.m[4] - g.u.m[0] * g.kinetic);
    g.energy = g.u.m[4] * g.volume;
    return g;
}

/* The viscous stress is greater along the axis than across it. */
HPF_FUNCTION double stress_factor(int e, int axis)
{
    return e == axis ? 4. / 3 : 1;
}

/* sum + convection F + diffusion G, for the flux F and the viscous potential G of an axis. */
HPF_FUNCTION vector plus_fluxes(vector sum, double convection, double diffusion, gas g, int axis)
{
    const double v = g.v[axis], carried = convection * v, viscous = diffusion * VISCOSITY;

    sum.m[0] += convection * g.u.m[1 + axis];
    FOR_AXES(e) {
        sum.m[1 + e] += carried * g.u.m[1 + e];
        sum.m[1 + e] += viscous * stress_factor(e, axis) * g.v[e];
    }
    sum.m[1 + axis] += convection * g.pressure;
    sum.m[4] += carried * (g.u.m[4] + g.pressure);
    sum.m[4] += viscous * ((1 - CONDUCTION) * g.kinetic + CONDUCTION * g.energy + 1. / 6 * v * v);
    return sum;
}

/* sum + the operator's terms along one axis, at index s on it. The fourth difference gives no
 * weight to the boundary, nor to the cells beyond it. */
HPF_FUNCTION vector plus_differences(vector sum, flow_grid grid, field u, point p, int axis,
                                     hpf_index s)
{
    const double second = SECOND_ORDER(axis) * grid.curvature;
    const gas here = gas_at(u, p);

    FOR_UNROLLED(upper, 0, 2) {
        const int side = 2 * upper - 1;
        const hpf_index inside = upper ? grid.n - 2 - s : s - 1; /* interior points on that side */
        const gas next = gas_at(u, moved(p, axis, side));

        sum = plus_fluxes(sum, -side * grid.slope, grid.curvature, next, axis);
        sum = plus(sum, second + (inside > 0 ? 4 * FOURTH_ORDER : 0), next.u);
        sum = plus(sum, inside > 1 ? -FOURTH_ORDER : 0, vector_at(u, moved(p, axis, 2 * side)));
    }
    const double centre = s == 1 || s == grid.n - 2 ? 5 * FOURTH_ORDER : 6 * FOURTH_ORDER;
    sum = plus_fluxes(sum, 0, -2 * grid.curvature, here, axis);
    return plus(sum, -2 * second - centre, here.u);
}

/* w = dt Res(u) */
HPF_FUNCTION void set_residual(field w, flow_grid grid, field u, field forcing, point p)
{
    vector sum = vector_at(forcing, p);

    sum = plus_differences(sum, grid, u, p, X, p.i);
    sum = plus_differences(sum, grid, u, p, Y, p.j);
    sum = plus_differences(sum, grid, u, p, Z, p.k);
    set_vector(w, p, plus((vector){0}, grid.dt, sum));
}

/* b + weight dF/dU */
HPF_FUNCTION block plus_convection(block b, double weight, gas g, int axis)
{
    const double enthalpy = 1.4 * g.energy - 0.4 * g.kinetic, carried = weight * g.v[axis];

    b.column[1 + axis].m[0] += weight;
    FOR_AXES(e) {
        b.column[0].m[1 + e] -= carried * g.v[e];
        b.column[1 + e].m[1 + e] += carried;
        b.column[1 + axis].m[1 + e] += weight * g.v[e];
        b.column[1 + e].m[1 + axis] -= 0.4 * weight * g.v[e];
        b.column[1 + e].m[4] -= 0.4 * carried * g.v[e];
    }
    b.column[0].m[1 + axis] += 0.4 * weight * g.kinetic;
    b.column[4].m[1 + axis] += 0.4 * weight;
    b.column[0].m[4] += carried * (0.4 * g.kinetic - enthalpy);
    b.column[1 + axis].m[4] += weight * enthalpy;
    b.column[4].m[4] += 1.4 * carried;
    return b;
}

/* b + weight (dG/dU + the second-order dissipation), which is lower triangular. */
HPF_FUNCTION block plus_diffusion(block b, double weight, gas g, int axis)
{
    const double viscous = weight * VISCOSITY * g.volume;

    FOR_COMPONENTS(m)
        b.column[m].m[m] += weight * SECOND_ORDER(axis);
    FOR_AXES(e) {
        const double stress = stress_factor(e, axis), drag = viscous * g.v[e];

        b.column[0].m[1 + e] -= stress * drag;
        b.column[1 + e].m[1 + e] += stress * viscous;
        b.column[0].m[4] -= (stress - CONDUCTION) * drag * g.v[e];
        b.column[1 + e].m[4] += (stress - CONDUCTION) * drag;
    }
    b.column[0].m[4] -= CONDUCTION * viscous * g.energy;
    b.column[4].m[4] += CONDUCTION * viscous;
    return b;
}

/* How the neighbour on one side (-1 or 1) of an axis acts on p in an implicit step. */
HPF_FUNCTION block neighbour_block(flow_grid grid, field u, point p, int axis, int side)
{
    const gas g = gas_at(u, moved(p, axis, side));
    const block b = plus_convection((block){0}, side * grid.dt * grid.slope, g, axis);

    return plus_diffusion(b, -grid.dt * grid.curvature, g, axis);
}

/* How p acts on itself, through the axes from `first` to `last`. */
HPF_FUNCTION block own_block(flow_grid grid, field u, point p, int first, int last)
{
    const gas g = gas_at(u, p);
    block b = {0};

    FOR_COMPONENTS(m)
        b.column[m].m[m] = 1;
    FOR_AXES(axis)
        if (axis >= first && axis <= last)
            b = plus_diffusion(b, 2 * grid.dt * grid.curvature, g, axis);
    return b;
}

/* LU factors, without pivoting. The diagonal holds the reciprocals of the pivots. */
HPF_FUNCTION block factored(block b)
{
    FOR_COMPONENTS(p) {
        b.column[p].m[p] = 1 / b.column[p].m[p];
        FOR_COMPONENTS(m)
            if (m > p) {
                b.column[p].m[m] *= b.column[p].m[p];
                FOR_COMPONENTS(c)
                    if (c > p)
                        b.column[c].m[m] -= b.column[p].m[m] * b.column[c].m[p];
            }
    }
    return b;
}

HPF_FUNCTION vector solved(block factors, vector x)
{
    FOR_COMPONENTS(c)
        FOR_COMPONENTS(m)
            if (m > c)
                x.m[m] -= factors.column[c].m[m] * x.m[c];
    FOR_COMPONENTS(from_last) {
        const int c = COMPONENTS - 1 - from_last;

        x.m[c] *= factors.column[c].m[c];
        FOR_COMPONENTS(m)
            if (m < c)
                x.m[m] -= factors.column[c].m[m] * x.m[c];
    }
    return x;
}

#endif
