/** @file
 * A direct solver for `laplacian(u) - shift * u = f`, by second-order differences. */
#ifndef HPFRT_SOLVE_POISSON_H
#define HPFRT_SOLVE_POISSON_H

#include "grid.h"

/** A planned Poisson or Helmholtz solver. */
typedef struct hpf_poisson hpf_poisson;

/** The problem of hpf_poisson_create(). */
typedef struct {
    /** One for each dimension of the arrays. At most one is stretched. */
    hpf_grid_axis axis[HPF_GRID_DIMS];
    /** 0 for Poisson's equation. A negative one makes the operator indefinite. */
    double shift;
    /** Let FFTW guess its algorithms instead of timing them: see hpf_fft_options. */
    bool estimate;
    int64_t reserved[8];
} hpf_poisson_options;

/** What hpf_poisson_solve() did to the problem. */
typedef struct {
    /** There is no shift and no Dirichlet end. So `mean` was taken from `f`, and `u` has a mean of
     * zero. Both means are weighted by volume. */
    bool singular;
    double mean;
    int64_t reserved[4];
} hpf_poisson_result;

/**
 * Plan for real arrays with the map, type and memory of @p like, of 1 to 3 dimensions. No element
 * of it is touched. Collective.
 *
 * @retval HPF_ERR_NUMERIC The shift leaves the operator singular, or in need of pivoting.
 */
HPF_API hpf_status hpf_poisson_create(const hpf_array *like, const hpf_poisson_options *options,
                                      hpf_poisson **poisson);

/**
 * Solve for @p u, which may be @p f. No shadow cell is read or written. Collective.
 *
 * @param result May be NULL.
 * @retval HPF_ERR_NUMERIC Some element of @p f is not finite, or the solution overflows.
 */
HPF_API hpf_status hpf_poisson_solve(hpf_poisson *poisson, hpf_array *u, const hpf_array *f,
                                     hpf_poisson_result *result);

/** Free a solver. Collective. */
HPF_API hpf_status hpf_poisson_destroy(hpf_poisson **poisson);

#endif
