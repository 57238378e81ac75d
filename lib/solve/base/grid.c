#include "solve/base/grid.h"

#include <math.h>

hpf_index hpfs_axis_cells(const hpf_grid_axis *axis, hpf_index extent)
{
    if (axis->centring == HPF_CELL_CENTRED || axis->lower == HPF_WRAPPED)
        return extent;
    return extent - 1 + (axis->lower == HPF_DIRICHLET) + (axis->upper == HPF_DIRICHLET);
}

hpf_status hpfs_axis_check(const hpf_grid_axis *axis, int dim, hpf_index extent)
{
    const char *which = hpfs_ordinal(dim);

    HPFS_PASS(HPFS_CHECK_RESERVED(axis, "an axis"));
    if ((unsigned)axis->lower > HPF_NEUMANN || (unsigned)axis->upper > HPF_NEUMANN)
        return HPFS_FAIL(HPF_ERR_ARG, "the %s axis has an unknown condition", which);
    if ((unsigned)axis->centring > HPF_NODE_CENTRED)
        return HPFS_FAIL(HPF_ERR_ARG, "the %s axis has an unknown centring", which);
    if ((axis->lower == HPF_WRAPPED) != (axis->upper == HPF_WRAPPED))
        return HPFS_FAIL(HPF_ERR_ARG, "the %s axis is periodic at one end only", which);
    if (!isfinite(axis->spacing) || axis->spacing < 0)
        return HPFS_FAIL(HPF_ERR_ARG, "the %s axis has a spacing of %g", which, axis->spacing);
    if (axis->nodes && axis->spacing != 0)
        return HPFS_FAIL(HPF_ERR_ARG, "the %s axis has both a spacing and nodes", which);
    const hpf_index cells = hpfs_axis_cells(axis, extent);
    if (cells < 1)
        return HPFS_FAIL(HPF_ERR_SHAPE, "the %s axis has both its ends on one node", which);
    for (hpf_index i = 0; axis->nodes && i < cells; i++) {
        const double width = axis->nodes[i + 1] - axis->nodes[i];
        if (!isfinite(width) || width <= 0)
            return HPFS_FAIL(HPF_ERR_ARG, "the nodes of the %s axis do not ascend: %g, then %g",
                             which, axis->nodes[i], axis->nodes[i + 1]);
    }
    return HPF_SUCCESS;
}

/* Beyond an end that is not periodic there is no cell, and the width is 0. */
static double cell_width(const hpf_grid_axis *axis, hpf_index cells, hpf_index i)
{
    if (i < 0 || i >= cells) {
        if (axis->lower != HPF_WRAPPED)
            return 0;
        i = (i + cells) % cells;
    }
    if (axis->nodes)
        return axis->nodes[i + 1] - axis->nodes[i];
    return axis->spacing == 0 ? 1 : axis->spacing;
}

hpfs_axis_row hpfs_axis_row_at(const hpf_grid_axis *axis, hpf_index extent, hpf_index i)
{
    const hpf_index cells = hpfs_axis_cells(axis, extent);
    const bool is_first = i == 0 && axis->lower != HPF_WRAPPED;
    const bool is_last = i == extent - 1 && axis->upper != HPF_WRAPPED;
    double down, up, width; /* the distances to the points on either side */

    if (axis->centring == HPF_CELL_CENTRED) {
        width = cell_width(axis, cells, i);
        down = (width + cell_width(axis, cells, i - 1)) / 2;
        up = (width + cell_width(axis, cells, i + 1)) / 2;
    } else {
        const hpf_index node = i + (axis->lower == HPF_DIRICHLET);
        down = cell_width(axis, cells, node - 1);
        up = cell_width(axis, cells, node);
        width = (down + up) / 2;
    }
    const double below = is_first && axis->lower == HPF_NEUMANN ? 0 : 1 / (down * width);
    const double above = is_last && axis->upper == HPF_NEUMANN ? 0 : 1 / (up * width);
    return (hpfs_axis_row){
        is_first ? 0 : below, -below - above, is_last ? 0 : above, width, down, up};
}
