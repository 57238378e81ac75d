/** @file
 * Sharing matrices with ScaLAPACK, without a copy.
 *
 * libhpfrt calls neither ScaLAPACK nor BLACS; the program does. Integers are C's `int`, as in the
 * usual builds of those libraries. BLACS must number its processes as the context numbers its
 * ranks only for hpf_scalapack_grid().
 */
#ifndef HPFRT_SCALAPACK_H
#define HPFRT_SCALAPACK_H

#include "array.h"

/** The number of integers in the descriptor of a dense matrix. */
#define HPF_DESCRIPTOR_LENGTH 9

/** A BLACS context, and what `BLACS_GRIDINFO` says of it on this rank. */
typedef struct {
    int context;
    int rows, columns;
    /** Negative on a rank outside the grid, where the other members are ignored. */
    int row, column;
} hpf_blacs_grid;

/**
 * Make an array on a ScaLAPACK matrix, with indices from 1. Collective, including the ranks outside
 * the grid, whose @p data and @p descriptor are ignored.
 *
 * It is a wrapped array: see hpf_array_wrap(). The descriptor gives its layout, so it has no
 * shadow.
 *
 * @retval HPF_ERR_ARG      The descriptor breaks one of ScaLAPACK's rules, or the ranks do not fill
 *                          the grid.
 * @retval HPF_ERR_MISMATCH The ranks' descriptors or grids differ in more than they may.
 */
HPF_API hpf_status hpf_scalapack_wrap(hpf_context *context, hpf_type type,
                                      const hpf_array_options *options, void *data,
                                      const int descriptor[], const hpf_blacs_grid *grid,
                                      hpf_array **array);

/**
 * The BLACS grid that arrays on a map need, as the arguments of `BLACS_GRIDMAP`. Local.
 *
 * A map of one dimension is a matrix of one column.
 *
 * @param ranks Receives `rows * columns` ranks, by columns. The context's size is always enough.
 * @retval HPF_ERR_SHAPE The map is not block-cyclic: assign the array to one that is.
 */
HPF_API hpf_status hpf_scalapack_grid(const hpf_map *map, int *rows, int *columns, int ranks[]);

/**
 * The descriptor of an array, whose local matrix begins at the `data` of its view. Collective.
 *
 * Shadows and padding are part of the leading dimension. A rank outside the grid gets a context of
 * -1, as `PxGEMR2D` expects.
 *
 * @retval HPF_ERR_SHAPE The map is not block-cyclic, the array is not stored by columns, or @p grid
 *                       is not that of hpf_scalapack_grid().
 * @retval HPF_ERR_LIMIT An extent or the leading dimension exceeds an `int`.
 */
HPF_API hpf_status hpf_scalapack_describe(const hpf_array *array, const hpf_blacs_grid *grid,
                                          int descriptor[]);

#endif
