/* The levels of multigrid, and the cycle through them.
 *
 * A coarse point is the sum of its children's equations. The cycle only has to approximate, so it
 * runs in single precision, which halves its traffic. */
#ifndef HPFS_ITERATIVE_HIERARCHY_H
#define HPFS_ITERATIVE_HIERARCHY_H

#include "solve/iterative/coarsening.h"
#include "solve/iterative/multigrid_kernels.h"

enum { HPFS_SWEEPS = 4 };

/* What never changes in a solver. */
typedef struct {
    hpf_context *context;
    int ndims;
    hpf_memory memory;
    const hpfs_multigrid_kernels *kernels;
    hpf_index least_points;
    hpf_map *map; /* the caller's boxes, or the library's choice if those are not boxes */
    hpfs_points points[HPF_GRID_DIMS];
    bool cell_centred[HPF_GRID_DIMS], has_dirichlet;
} hpfs_domain;

/* The maps of a level's faces across each dimension, and at HPFS_MASS that of its points. */
typedef struct {
    hpf_map *of[HPFS_OPERATOR_USES];
} hpfs_maps;

/* In the order of a loop's uses. An absent term is NULL. */
typedef struct {
    hpf_array *term[HPFS_OPERATOR_USES];
} hpfs_operator;

typedef struct hpfs_level {
    struct hpfs_level *coarser;
    hpf_multigrid_info info;
    hpfs_maps maps;
    hpfs_operator a;
    hpf_array *f, *u, *spare;
    hpf_sequence *down, *up;
    hpf_array *links, *ratios;
    /* The coarser level as this one's ranks see it. Only if that lies otherwise is there an array.
     */
    hpfs_maps parents;
    hpf_array *of_parents;
} hpfs_level;

typedef struct {
    const hpfs_domain *domain;
    double weakness[HPF_GRID_DIMS];
    hpfs_stencil_argument plain, sweep[HPFS_SWEEPS];
    hpfs_level *finest;
    /* The finest level again in double precision, and the direction of search. */
    hpfs_operator a;
    hpf_array *x, *b, *p, *geometry;
} hpfs_hierarchy;

/* Calls here are collective. Free a hierarchy even after a failure. */
hpf_status hpfs_hierarchy_build(hpfs_hierarchy *hierarchy, const hpfs_domain *domain,
                                const double weakness[HPF_GRID_DIMS], bool has_mass);
void hpfs_hierarchy_free(hpfs_hierarchy *hierarchy);

/* Derive the coarser operators from the finest. */
hpf_status hpfs_hierarchy_coarsen(const hpfs_hierarchy *hierarchy);

/* Approximate the level's `u` from its `f`. The approximation is symmetric and definite. */
hpf_status hpfs_cycle(const hpfs_hierarchy *hierarchy, const hpfs_level *level);

/* A loop with the operator's uses, and then these. `operand` is read at its neighbours. Local. */
hpf_loop hpfs_operator_loop(const hpfs_operator *a, hpf_kernel kernel,
                            const hpfs_stencil_argument *argument, hpf_use first, hpf_array *second,
                            hpf_array *operand, const char *name);

/* The mean width of the points along a dimension, which `geometry` is relative to. Local. */
double hpfs_mean_width(const hpfs_domain *domain, int dim);

#endif
