/* CG's sparse matrix: the rows that one rank owns, laid out for vectors and the first-level cache.
 *
 * The rows come in strips and the columns in panels. Where a strip meets a panel, its rows are
 * sorted by length and stored in slices, one row to each lane of a vector, padded with zeros. */
#ifndef BENCH_NAS_CG_MATRIX_H
#define BENCH_NAS_CG_MATRIX_H

#include "nas/common.h"

/* Rows per strip. It divides the order of every class. */
enum { CG_STRIP = 200 };

typedef struct {
    hpf_index order;
    int entries; /* random entries of each vector whose outer products make the matrix */
    int iterations;
    double shift, zeta;
} cg_class;

typedef struct cg_matrix cg_matrix;

/* Make `strips` strips, from strip `first` on. Local. */
cg_matrix *cg_matrix_create(const cg_class *problem, hpf_index first, hpf_index strips);
void cg_matrix_destroy(cg_matrix *matrix);

/* y = A x in the strips from `lo` to `hi`. `x` is a whole vector; `y` starts at strip `lo`. */
void cg_matrix_multiply(const cg_matrix *matrix, hpf_index lo, hpf_index hi, const double *x,
                        double *y);

#endif
