/* The problem that BT, LU and SP all solve: five equations of viscous flow on the unit cube, forced
 * towards a known steady state. The grid has n points a side, indexed from 0. */
#ifndef BENCH_NAS_FLOW_H
#define BENCH_NAS_FLOW_H

#include "nas/common.h"

#define VISCOSITY 0.1
#define CONDUCTION 1.96
#define FOURTH_ORDER 0.25
#define SECOND_ORDER(axis) ((axis) == Z ? 1.0 : 0.75)

enum { X, Y, Z, AXES };
/* Density, three momenta and energy. */
enum { COMPONENTS = 5 };

/* Per component, over the interior: root mean squares, or the sums of squares that lead to them. */
typedef struct {
    double residual[COMPONENTS], error[COMPONENTS];
} flow_norms;

typedef struct {
    hpf_index n;
    int steps;
    double dt;
    flow_norms official;
} flow_class;

/* Component m of a state, at a point. */
typedef double flow_state(hpf_index n, int m, const hpf_index point[AXES]);
flow_state flow_exact, flow_initial;

/* Turn sums of squares over the interior into norms, and compare them with NASA's. */
void flow_verify(nas_run *run, const flow_class *problem, const flow_norms *squares);

#endif
