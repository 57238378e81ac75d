/** @file
 * A tridiagonal or pentadiagonal system on every line of an array along one dimension. */
#ifndef HPFRT_SOLVE_LINES_H
#define HPFRT_SOLVE_LINES_H

#include "hpfrt/types.h"

/** Systems that have been factored. */
typedef struct hpf_lines hpf_lines;

/** The most bands of a system. */
#define HPF_MAX_BANDS 5

/** One diagonal of the matrices, by row. Set at most one member. */
typedef struct {
    /** For all rows of all lines. */
    double constant;
    /** One for each index of the dimension, for all lines. The same on all ranks. */
    const double *by_row;
    /** One for each element: real, with the solution's bounds and any map. */
    const hpf_array *by_element;
    int64_t reserved[2];
} hpf_band;

/** Row `i` of a tridiagonal system is `band[0] x[i-1] + band[1] x[i] + band[2] x[i+1] = b[i]`. */
typedef struct {
    int dim;
    /** 3 or 5; 0 means 3. */
    int bands;
    /** From the lowest to the highest. */
    hpf_band band[HPF_MAX_BANDS];
    /** Indices beyond the bounds wrap round. Otherwise their coefficients are ignored. */
    bool cyclic;
    int64_t reserved[8];
} hpf_line_system;

/**
 * Factor the systems, for real or complex arrays with the bounds, type and memory of @p like. They
 * are fastest with its map and storage order too. The coefficients are not needed again.
 * Collective.
 *
 * Rows are not exchanged. That suits matrices that are diagonally dominant or positive definite.
 *
 * @retval HPF_ERR_NUMERIC A coefficient is not finite, or a matrix is singular or needs pivoting.
 */
HPF_API hpf_status hpf_lines_create(const hpf_array *like, const hpf_line_system *system,
                                    hpf_lines **lines);

/**
 * Solve for @p x, which may be @p b or overlap it. Collective.
 * @retval HPF_ERR_NUMERIC Some element of @p b is not finite, or the solution overflows.
 */
HPF_API hpf_status hpf_lines_solve(hpf_lines *lines, hpf_array *x, const hpf_array *b);

/** Free the factors. Collective. */
HPF_API hpf_status hpf_lines_destroy(hpf_lines **lines);

#endif
