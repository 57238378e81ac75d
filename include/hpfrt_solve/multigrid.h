/** @file
 * Multigrid for `div(beta * grad(u)) - shift * u = f`, with coefficients that vary from point to
 * point. With `beta` 1 these are the equations of hpf_poisson_solve(). */
#ifndef HPFRT_SOLVE_MULTIGRID_H
#define HPFRT_SOLVE_MULTIGRID_H

#include "grid.h"
#include "iteration.h"

/** A hierarchy of grids, with the operator on each. */
typedef struct hpf_multigrid hpf_multigrid;

/** The operator's coefficients: real arrays on any maps, which are copied. All zeros is the
 * Laplacian. */
typedef struct {
    /** Positive values at the points of `u`. A face gets their harmonic mean. NULL: 1. */
    const hpf_array *beta;
    /**
     * Instead, for every dimension: positive values on the faces between its points, in an array
     * with one more index there. Unless the lower end is HPF_DIRICHLET the first face may be left
     * out, and on a periodic axis it must be. Those on an HPF_NEUMANN end are ignored.
     */
    const hpf_array *beta_on_faces[HPF_GRID_DIMS];
    /** The shift is the sum of these two, and is nowhere negative. The array may be NULL. */
    double shift;
    const hpf_array *shifts;
    int64_t reserved[4];
} hpf_coefficients;

/** The problem of hpf_multigrid_create(). */
typedef struct {
    /** One for each dimension of the arrays. Any may be stretched. */
    hpf_grid_axis axis[HPF_GRID_DIMS];
    hpf_coefficients coefficients;
    /** A level moves to fewer ranks until each has this many points, on average. 0: 2048, or 65536
     * on a GPU. */
    hpf_index least_points;
    int64_t reserved[8];
} hpf_multigrid_options;

/** Plan for real arrays with the shape, type and memory of @p like, of 1 to 3 dimensions. No
 * element of it is touched. Collective. */
HPF_API hpf_status hpf_multigrid_create(const hpf_array *like, const hpf_multigrid_options *options,
                                        hpf_multigrid **multigrid);

/** Replace the coefficients. If their values are refused, the solver answers HPF_ERR_STATE until it
 * gets others. Collective. */
HPF_API hpf_status hpf_multigrid_update(hpf_multigrid *multigrid,
                                        const hpf_coefficients *coefficients);

/**
 * Solve for @p u, which may be @p f. No shadow cell is read or written, and a failure leaves
 * @p u as it was. Collective.
 *
 * In the norms and the means, each point counts with its volume over the average one.
 *
 * @param options, result May be NULL.
 * @retval HPF_ERR_NUMERIC A value is not finite, or it did not converge.
 */
HPF_API hpf_status hpf_multigrid_solve(hpf_multigrid *multigrid, hpf_array *u, const hpf_array *f,
                                       const hpf_iteration_options *options,
                                       hpf_iteration_result *result);

/** One grid of the hierarchy. */
typedef struct {
    /** How many grids there are. The finest is number 0, and the coarsest has one point. */
    int levels;
    /** The ranks that share this one. */
    int ranks;
    hpf_index extent[HPF_GRID_DIMS];
    int64_t reserved[4];
} hpf_multigrid_info;

/** Describe a level. NULL, or a level that does not exist, gives zeros. Local. */
HPF_API hpf_multigrid_info hpf_multigrid_inquire(const hpf_multigrid *multigrid, int level);

/**
 * Free a solver. Collective.
 * @retval HPF_ERR_STATE It is the preconditioner of a solver that still exists.
 */
HPF_API hpf_status hpf_multigrid_destroy(hpf_multigrid **multigrid);

#endif
