/* The parts of the SP port.
 *
 * A field is an array of (block, j, k), distributed along k. An element is a cell: the five
 * components of a vector of points that follow each other along x. A row's last block is padded
 * with copies of its boundary point, so every lane holds a valid state. */
#ifndef BENCH_NAS_SP_H
#define BENCH_NAS_SP_H

#include "nas/flow.h"
#include "nas/lanes.h"

enum { MOST_POINTS = 104, MOST_BLOCKS = MOST_POINTS / LANES };

typedef struct {
    lanes m[COMPONENTS];
} cell;
HPF_FIELD_TYPE(cell)

/* Ask for the cell that lies `ahead` cells after this one. The passes alternate between reading
 * fields and working in the cache, which the hardware's own prefetching does not foresee. */
HPF_FUNCTION void cell_prefetch(const cell *u, hpf_index ahead)
{
    lanes_prefetch(u, ahead * (hpf_index)sizeof(cell), COMPONENTS);
}

typedef struct {
    hpf_index n, blocks; /* points along an edge, and cells along a row */
    double dt;
    double slope, curvature;      /* 1/2h and 1/h^2 */
    lanes interior[MOST_BLOCKS];  /* 1 in the lanes of interior points, else 0 */
    lanes across[MOST_BLOCKS][5]; /* `damping` along x, by block */
    /* Per axis and index: the weights of both dissipations, at the offsets -2 to 2. */
    double damping[AXES][MOST_POINTS][5];
} sp_grid;

/* sp_problem.c. The calls on arrays are collective, here and below. */
void sp_grid_init(sp_grid *grid, hpf_index n, double dt);
void sp_set_exact(sp_grid *grid, hpf_array *u);
void sp_set_initial(sp_grid *grid, hpf_array *u);
/* Set a forcing of zeros to that which makes `exact` steady. */
void sp_set_forcing(sp_grid *grid, hpf_array *forcing, hpf_array *exact);
/* Sums of squares over the interior, per component. */
void sp_square_error(sp_grid *grid, hpf_array *u, double squares[COMPONENTS]);
void sp_square_residual(sp_grid *grid, hpf_array *u, hpf_array *forcing,
                        double squares[COMPONENTS]);

/* Run a loop over the interior rows, in whole planes. */
void sp_over_planes(const sp_grid *grid, hpf_loop loop);

/* The offsets of the residual. Those along x and y stay within a plane, which is never cut. */
#define SP_REACH "(0, 0, -2:2)"

/* sp_planes.c: the right-hand side of a step, solved along x and y, into the interior of `w`. */
typedef struct sp_planes sp_planes;
sp_planes *sp_planes_create(const sp_grid *grid);
void sp_planes_solve(sp_planes *planes, hpf_array *w, hpf_array *u, hpf_array *forcing);
void sp_planes_destroy(sp_planes *planes);

/* sp_columns.c: solve `w` along z, and replace its interior by the state that follows `u`.
 * `equations` is scratch space on the same map, which sp_equations_create() makes. */
hpf_array *sp_equations_create(const hpf_map *map);
void sp_columns_solve(sp_grid *grid, hpf_array *w, hpf_array *u, hpf_array *equations);

#endif
