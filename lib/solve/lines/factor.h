/* Gaussian elimination of one rank's rows of banded systems, with `width` bands on either side.
 *
 * If a line is cyclic or divided, the last `width` rows of each part are its separator, and are not
 * eliminated. The rows before them then depend only on that separator and on the one to their left.
 * Eliminating them fills the left one's columns and rows, and leaves a small dense matrix on the
 * two separators. Summed over the parts, those matrices are the reduced system (banded.h). */
#ifndef HPFS_LINES_FACTOR_H
#define HPFS_LINES_FACTOR_H

#include "solve/base/backend.h"
#include "solve/base/call.h"

typedef struct {
    double band[2 * HPFS_WIDEST + 1]; /* from `width` below the diagonal */
    /* For judging the pivot: the sum of the sizes of all that has been added to the diagonal, and
     * the largest coefficient of the caller's row. */
    double summed, largest;
} hpfs_row;

typedef struct {
    /* Row `k` of this rank's part of a line, from `-width` if there is a separator to its left.
     * Coefficients beyond the ends of an open line are zero. Threads call it at once. */
    void (*row)(const void *source, hpf_index line, hpf_index k, hpfs_row *row);
    const void *source;
    hpf_index length; /* of the caller's lines, which bounds the rounding errors */
} hpfs_matrix;

/* Set `summed` and `largest` from the bands. */
void hpfs_row_measure(hpfs_row *row, int width);

/* The dense matrix of a line has a row for each of the two separators' rows. Its columns are theirs
 * too, and then `summed` and `largest`. In a block they are by line, row, and side and column. */
static inline int hpfs_dense_columns(int width)
{
    return 2 * width + 2;
}

static inline double *hpfs_dense_at(const hpfs_block *dense, int width, hpf_index line,
                                    hpf_index row, int side, int column)
{
    return (double *)(dense->data + line * dense->stride[0] + row * dense->stride[1] +
                      (side * hpfs_dense_columns(width) + column) * dense->stride[2]);
}

/* Fill `entries`, in the host's memory, and if there is a separator, `dense`. Local. */
hpf_status hpfs_factor(const hpfs_factors *factors, bool single, const hpfs_matrix *matrix,
                       const hpfs_block *dense, int threads);

#endif
