/* SP's pointwise physics: the state of the gas, and the changes of variables between the solves. */
#ifndef BENCH_NAS_SP_FLOW_H
#define BENCH_NAS_SP_FLOW_H

#include "nas/sp.h"

#define ROOT_HALF 0.70710678118654752440

/* What follows from the conserved variables. Whatever a caller leaves unused costs nothing. */
typedef struct {
    lanes volume; /* 1 / density */
    lanes v[AXES], kinetic, pressure, sound;
    lanes heat; /* the energy's viscous potential over the viscosity, less its directed term */
} gas;

HPF_FUNCTION gas gas_of(const cell *u)
{
    gas g;

    g.volume = 1 / u->m[0];
    for (int e = 0; e < AXES; e++)
        g.v[e] = u->m[1 + e] * g.volume;
    g.kinetic = 0.5 * (g.v[X] * g.v[X] + g.v[Y] * g.v[Y] + g.v[Z] * g.v[Z]);
    g.pressure = 0.4 * (u->m[4] - u->m[0] * g.kinetic);
    g.sound = lanes_sqrt(1.4 * g.pressure * g.volume);
    g.heat = (1 - CONDUCTION) * g.kinetic + CONDUCTION * u->m[4] * g.volume;
    return g;
}

HPF_FUNCTION cell conserved_to_x(cell w, const gas *g)
{
    const lanes theta =
        0.4 / (g->sound * g->sound) *
        (g->kinetic * w.m[0] - g->v[X] * w.m[1] - g->v[Y] * w.m[2] - g->v[Z] * w.m[3] + w.m[4]);
    const lanes phi = w.m[1] - g->v[X] * w.m[0], scale = ROOT_HALF * g->volume;

    return (cell){{w.m[0] - theta, (w.m[3] - g->v[Z] * w.m[0]) * g->volume,
                   (g->v[Y] * w.m[0] - w.m[2]) * g->volume, scale * (g->sound * theta + phi),
                   scale * (g->sound * theta - phi)}};
}

HPF_FUNCTION cell x_to_y(cell w)
{
    const lanes mean = 0.5 * (w.m[3] + w.m[4]);

    return (cell){{-w.m[1], w.m[0], ROOT_HALF * (w.m[3] - w.m[4]), mean - ROOT_HALF * w.m[2],
                   mean + ROOT_HALF * w.m[2]}};
}

HPF_FUNCTION cell y_to_z(cell w)
{
    const lanes mean = 0.5 * (w.m[3] + w.m[4]);

    return (cell){{ROOT_HALF * (w.m[3] - w.m[4]), -w.m[2], w.m[1], mean - ROOT_HALF * w.m[0],
                   mean + ROOT_HALF * w.m[0]}};
}

/* u plus the change w, which is in the variables of z. */
HPF_FUNCTION cell advanced(const cell *u, cell w)
{
    const gas g = gas_of(u);
    const lanes density = u->m[0];
    const lanes a = ROOT_HALF * density * (w.m[3] + w.m[4]) / g.sound;
    const lanes b = ROOT_HALF * density * (w.m[3] - w.m[4]), mass = w.m[2] + a;

    return (cell){{density + mass, u->m[1] + g.v[X] * mass - density * w.m[1],
                   u->m[2] + g.v[Y] * mass + density * w.m[0], u->m[3] + g.v[Z] * mass + b,
                   u->m[4] + g.kinetic * mass + u->m[2] * w.m[0] - u->m[1] * w.m[1] +
                       2.5 * g.sound * g.sound * a + g.v[Z] * b}};
}

#endif
