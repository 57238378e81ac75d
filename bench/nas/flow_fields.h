/* The arrays of BT and LU, and the loops that the two share. All calls are collective. */
#ifndef BENCH_NAS_FLOW_FIELDS_H
#define BENCH_NAS_FLOW_FIELDS_H

#include "nas/flow_point.h"

typedef struct {
    flow_grid grid;
    hpf_map *points;
    hpf_range interior[AXES];
    /* The state; the correction of a step, which is zero on the boundary; and the forcing. */
    hpf_array *u, *w, *forcing;
} flow_fields;

/* Subscripts of a field: all components of a point, and of its neighbours along one axis. */
#define HERE "[i, j, k, :]"
#define ALONG_X(from, to) "[i" #from " : i" #to ", j, k, :]"
#define ALONG_Y(from, to) "[i, j" #from " : j" #to ", k, :]"
#define ALONG_Z(from, to) "[i, j, k" #from " : k" #to ", :]"
#define STAR(from, to) ALONG_X(from, to) "," ALONG_Y(from, to) "," ALONG_Z(from, to)

/* Make the arrays, with the forcing and the initial state. */
flow_fields flow_create(hpf_context *context, const flow_class *problem);

/* Run a loop over the interior, or over its section if it has one. Its argument is the grid. */
void flow_run(flow_fields *flow, hpf_loop loop);

void flow_set_initial(flow_fields *flow);

/* w = dt Res(u) */
void flow_find_residual(flow_fields *flow);

/* u = u + weight w */
void flow_correct(flow_fields *flow, double weight);

/* Sums over the interior: of the squares of w / dt, and of the squared errors of u. */
void flow_square_residual(flow_fields *flow, double squares[COMPONENTS]);
void flow_square_error(flow_fields *flow, double squares[COMPONENTS]);

#endif
