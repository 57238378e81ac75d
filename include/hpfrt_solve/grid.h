/** @file
 * The grid that a differential operator lies on: its points and boundary conditions, by axis. */
#ifndef HPFRT_SOLVE_GRID_H
#define HPFRT_SOLVE_GRID_H

#include "hpfrt/types.h"

/** The most dimensions of a grid. */
#define HPF_GRID_DIMS 3

/** The condition at one end of an axis. */
typedef enum {
    HPF_WRAPPED,   /**< Periodic. Both ends have this condition, or neither. */
    HPF_DIRICHLET, /**< The value is zero. */
    HPF_NEUMANN    /**< The derivative along the axis is zero. */
} hpf_condition;

/** Where the array's elements lie. */
typedef enum {
    /** In the middle of cells, so that each end is half a cell beyond an element. */
    HPF_CELL_CENTRED,
    /** On the nodes whose values are unknown. A Neumann end is on the array's end element. A
     * Dirichlet end is one node beyond it, and so is the upper end of a periodic axis. */
    HPF_NODE_CENTRED
} hpf_centring;

/** One axis of a grid. All zeros is periodic, with cells of width 1. */
typedef struct {
    hpf_condition lower, upper;
    hpf_centring centring;
    /** The width of every cell; 0 means 1. */
    double spacing;
    /** Instead of `spacing`, for a stretched axis: the ascending coordinates of all the nodes,
     * which are the cells' faces, from end to end. They are the same on all ranks, and copied. */
    const double *nodes;
    int64_t reserved[4];
} hpf_grid_axis;

#endif
