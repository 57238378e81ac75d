/* The loops of multigrid.
 *
 * All arrays have three dimensions and count from 0; a problem in two lacks the middle one. An
 * equation is a point's balance of fluxes: the sum over its faces of `conductance * (u - beyond)`,
 * plus `mass * u`. Face `i` lies above point `i`. Beyond an end that is not periodic, u is zero. */
#ifndef HPFS_ITERATIVE_MULTIGRID_KERNELS_H
#define HPFS_ITERATIVE_MULTIGRID_KERNELS_H

#include "solve/iterative/kernel.h"

/* The first uses of a loop that applies the operator: the three conductances and the mass. An
 * absent one has the first in its place. */
enum { HPFS_MASS = 3, HPFS_OPERATOR_USES };

/* A table has one column for each dimension, and some a second three. Its rows count from -1. */
enum { HPFS_WIDTH = 0, HPFS_INVERSE_GAP = 3 }; /* of the finest level's geometry */
enum { HPFS_LAST_CHILD = 0, HPFS_PARENT = 3 }; /* of the links between two levels */

typedef struct {
    bool has_middle, has_mass;
    double weight;
} hpfs_stencil_argument;

typedef struct {
    double old_share, step;
} hpfs_advance_argument;

/* `factor * (value - offset)`, and times the point's volume if that is asked for. */
typedef struct {
    double offset, factor;
    double by_volume; /* 1 or 0; gcc would not vectorise a choice by a bool */
    double weight;    /* of the results, in the sum of their squares */
    double from_zero; /* 1 if set_mass takes the values as 0 */
} hpfs_scaling;

typedef struct {
    int dim;
    bool cell_centred;
    double factor;
    double is_uniform; /* 1 if beta is 1, whatever the faces hold */
} hpfs_face_argument;

/* Each with its uses, where A stands for the operator's; its argument; and its reductions. */
typedef struct {
    /* In single precision, with an hpfs_stencil_argument. */
    hpf_kernel relax_from_zero; /* A, next, f */
    hpf_kernel relax;           /* A, next, f, u */
    hpf_kernel residual;        /* A, r, f, u */
    hpf_kernel measure;         /* A, p, r, z; z.r, p.r, z.Az, p.Az */
    /* Between levels. */
    hpf_kernel add_children;  /* coarse, fine, links */
    hpf_kernel add_parent;    /* fine, coarse, links */
    hpf_kernel coarsen_faces; /* coarse, fine, links, ratios; the dimension */
    /* On the finest level, where the solution has double precision. */
    hpf_kernel advance;       /* x, p, z; hpfs_advance_argument */
    hpf_kernel true_residual; /* A, weight * r, b, x; the squares of r and of diagonal * x */
    hpf_kernel survey;        /* x, geometry; the largest magnitude, the sum by volume */
    hpf_kernel rescale;       /* x, geometry; hpfs_scaling; the squares */
    hpf_kernel narrow;        /* single, x, geometry; hpfs_scaling */
    hpf_kernel widen;         /* x, single; a factor */
    /* Coefficients. Those in double precision arrive as beta or as the shift. */
    hpf_kernel average_onto_faces; /* faces, points, geometry; hpfs_face_argument */
    hpf_kernel set_faces; /* double, single, geometry; hpfs_face_argument; the bad values */
    hpf_kernel set_mass;  /* double, single, geometry; hpfs_scaling; the bad values, the sum */
} hpfs_multigrid_kernels;

#ifndef __CUDACC__
extern const hpfs_multigrid_kernels hpfs_multigrid_table, hpfs_multigrid_table_device;
#endif

#endif
