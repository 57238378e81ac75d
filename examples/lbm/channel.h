/* The channel on distributed arrays. All calls are collective. */
#ifndef LBM_CHANNEL_H
#define LBM_CHANNEL_H

#include "lattice.h"

#include <hpfrt.h>

typedef struct {
    channel_problem problem;
    collision fluid;
    hpf_memory memory;
    hpf_map *cells;
    hpf_array *f, *next, *solid;
    hpf_sequence *two_steps;
} channel;

typedef struct {
    double fluid_cells, mass, flow; /* `flow` is the sum of the fluid's velocities along x */
    double drag, friction;          /* the forces along x on the sphere and on the walls */
    double parabola_error;          /* the largest distance from Poiseuille's velocity */
} channel_totals;

/* Start with fluid at rest. The channel must stay at its address. */
void channel_start(channel *c, hpf_context *context, channel_problem problem,
                   const char *distribution, bool untiled, hpf_memory memory);

/* Take an even number of steps. */
void channel_advance(channel *c, hpf_index steps);

channel_totals channel_sum(channel *c);

#endif
