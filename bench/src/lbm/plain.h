/* The lattice Boltzmann channel in plain C on one core: the example's formulas, in plain loops over
 * plain arrays. */
#ifndef BENCH_LBM_PLAIN_H
#define BENCH_LBM_PLAIN_H

#include "lbm/lattice.h"

typedef struct {
    channel_problem problem;
    double *memory;
    hpf_field_double f, next, solid;
} plain_channel;

plain_channel plain_start(channel_problem problem);
/* Take an even number of steps. */
void plain_advance(const plain_channel *c, int steps);
void plain_free(plain_channel *c);

#endif
