/* The direct Poisson solver. Transforms along all axes but one leave a tridiagonal system along
 * that one for each mode. Planes are transformed and eliminated a batch at a time, while in the
 * cache, and the ranks exchange only their separators (lines/banded.h). */
#ifndef HPFS_POISSON_POISSON_H
#define HPFS_POISSON_POISSON_H

#include "solve/base/grid.h"
#include "solve/fft/passes.h"
#include "solve/lines/banded.h"

struct hpf_poisson {
    hpfs_frame frame;
    int order[HPF_GRID_DIMS]; /* a plane's axes, the faster first, or -1; then the lines' */
    hpfs_transforms transforms;
    double gain;
    hpfs_banded *banded;
    hpf_index length, first; /* of the lines, and this rank's first row */
    hpfs_axis_row *row;      /* all of them */
    hpfs_block modes;        /* of this rank's planes */
    hpfs_block batch;        /* room for the planes that are on their way back */
    /* If the problem is singular, the mean of each plane is solved for apart. `means` has this
     * rank's, in the backend's memory; `local` is its copy, and `all` has every plane's. */
    bool singular;
    hpfs_block means;
    void *local;
    double *all;
};

/* For options that have been checked. The first is local, and the second collective. */
hpf_status hpfs_poisson_prepare(hpf_poisson *poisson, const hpf_poisson_options *options,
                                bool *in_place);
hpf_status hpfs_poisson_factor(hpf_poisson *poisson, const hpf_poisson_options *options);

/* Collective. */
hpf_status hpfs_poisson_run(hpf_poisson *poisson, hpf_array *u, const hpf_array *f, double *mean);

#endif
