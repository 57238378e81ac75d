/* A serial model of `div(beta * grad(u)) - shift * u`, worked out from the coordinates of points
 * and faces. It shares no code with the library. Lists are in element order, whole on every rank.
 */
#ifndef TEST_SOLVE_DIFFUSION_H
#define TEST_SOLVE_DIFFUSION_H

#include "hpfrt_solve.h"
#include "parallel/job.h"

#include <stdlib.h>

enum { DIFFUSION_MOST_EXTENT = 130, DIFFUSION_MOST_POINTS = 40000 };

typedef struct {
    int ndims;
    hpf_index extent[HPF_GRID_DIMS], points;
    hpf_grid_axis axis[HPF_GRID_DIMS];
    double nodes[HPF_GRID_DIMS][DIFFUSION_MOST_EXTENT + 2];
    /* On the lower face of each point, and at the end on one more. */
    double beta[HPF_GRID_DIMS][2 * DIFFUSION_MOST_POINTS];
    double shift[DIFFUSION_MOST_POINTS];
} diffusion;

/* The Laplacian on these axes. Those with `stretch[d]` above 1 get cells that are that many times
 * as wide in the middle as at the ends. `stretch` may be NULL. */
void diffusion_start(diffusion *model, int ndims, const hpf_index extent[],
                     const hpf_grid_axis axis[], const double stretch[]);

/* Give each face the harmonic mean of the values at the points. */
void diffusion_average(diffusion *model, const double beta[]);

hpf_index diffusion_faces(const diffusion *model, int dim);
double diffusion_volume(const diffusion *model, hpf_index point);
double diffusion_mean(const diffusion *model, const double values[]);
void diffusion_apply(const diffusion *model, double image[], const double u[]);

/* The norm of `f - mean - L u` over that of `f - mean`, by volume. */
double diffusion_residual(const diffusion *model, const double u[], const double f[], double mean);

/* A solve waits for the other ranks thousands of times, which is slow where they share cores. So
 * a test in which the ranks play no part begins with this. */
#define ONLY_ON_FEW_RANKS()                                                                        \
    do {                                                                                           \
        if (job.size > 2 && !getenv("TEST_EFFORT"))                                                \
            return;                                                                                \
    } while (0)

/* Collective. The array is on a GPU under TEST_MEMORY=device. `values` may be NULL. */
hpf_array *filled_array(const hpf_map *map, hpf_type type, hpf_array_options options,
                        const double values[]);
hpf_map *map_of_extents(int ndims, const hpf_index extent[], const char *distribution);
void put_values(hpf_array *array, const double values[]);
void get_values(double values[], const hpf_array *array);
void draw_values(generator *random, hpf_index count, double values[], double least, double most);

#endif
