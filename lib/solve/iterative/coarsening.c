#include "solve/iterative/coarsening.h"

#include "solve/base/grid.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A little over the root of 2, so that merged couplings differ by a factor of 2 at most. */
static const double SLACK = 1.42;

static size_t doubles_for(hpf_index count)
{
    return 2 * (size_t)count + 3;
}

static hpfs_points allocate_points(hpf_index count, bool periodic, hpf_status *status)
{
    double *memory = hpfs_allocate((hpf_index)doubles_for(count), sizeof(double), status);
    return memory ? (hpfs_points){count, periodic, memory + 1, memory + count + 3}
                  : (hpfs_points){0};
}

hpfs_points hpfs_points_of_axis(const hpf_grid_axis *axis, hpf_index count, hpf_status *status)
{
    const hpfs_points points = allocate_points(count, axis->lower == HPF_WRAPPED, status);

    if (!points.width)
        return points;
    for (hpf_index i = 0; i < count; i++) {
        const hpfs_axis_row point = hpfs_axis_row_at(axis, count, i);
        points.width[i] = point.width;
        points.gap[i - 1] = point.down;
        points.gap[i] = point.up;
    }
    if (axis->lower == HPF_NEUMANN || (points.periodic && count == 1))
        points.gap[-1] = INFINITY;
    if (axis->upper == HPF_NEUMANN || (points.periodic && count == 1))
        points.gap[count - 1] = INFINITY;
    if (points.periodic && count > 1) {
        points.width[-1] = points.width[count - 1];
        points.width[count] = points.width[0];
    }
    return points;
}

hpfs_points hpfs_points_copy(const hpfs_points *points, hpf_status *status)
{
    const hpfs_points copy = allocate_points(points->count, points->periodic, status);

    if (copy.width)
        memcpy(copy.width - 1, points->width - 1, doubles_for(points->count) * sizeof(double));
    return copy;
}

void hpfs_points_free(hpfs_points *points)
{
    if (points->width)
        free(points->width - 1);
    *points = (hpfs_points){0};
}

double hpfs_merging_limit(const hpfs_points points[HPF_GRID_DIMS],
                          const double weakness[HPF_GRID_DIMS], double previous)
{
    double least = INFINITY, evenly = INFINITY;

    for (int d = 0; d < HPF_GRID_DIMS; d++) {
        double most = 0;
        for (hpf_index i = 0; i + 1 < points[d].count; i++) {
            least = fmin(least, weakness[d] * points[d].gap[i]);
            most = fmax(most, weakness[d] * points[d].gap[i]);
        }
        evenly = most > 0 ? fmin(evenly, most) : evenly;
    }
    /* Limits double, so the first is placed to meet the closest even axis with the same slack. */
    double limit = previous > 0 ? 2 * previous : SLACK * evenly;
    while (previous == 0 && isfinite(limit) && limit / 2 >= SLACK * least)
        limit /= 2;
    return limit < least * 1.001 ? SLACK * least : limit;
}

/* From the first of two merged points to their common centre. */
static double to_centre(const hpfs_points *points, hpf_index i)
{
    return points->gap[i] * points->width[i + 1] / (points->width[i] + points->width[i + 1]);
}

void hpfs_points_merge(hpfs_points *points, double limit, hpf_index last_child[],
                       hpf_index parent[], double ratio[])
{
    double *gap = points->gap, *width = points->width;
    double first_below = 0, above = 0; /* from a centre to its outermost children */
    hpf_index count = 0;

    last_child[-1] = -1;
    for (hpf_index first = 0, last = 0; first < points->count; first = last + 1, count++) {
        last = first + (first + 1 < points->count && gap[first] <= limit);
        const double below = last > first ? to_centre(points, first) : 0;
        const double inner = last > first ? gap[first] : 0, before = gap[first - 1];
        first_below = count == 0 ? below : first_below;
        parent[first] = parent[last] = count;
        last_child[count] = last;
        width[count] = width[first] + (last > first ? width[last] : 0);
        gap[count - 1] = above + before + below;
        ratio[count - 1] = before;
        above = inner - below;
    }
    ratio[count - 1] = gap[points->count - 1];
    gap[count - 1] = ratio[count - 1] + above;
    if (points->periodic)
        gap[-1] = gap[count - 1] = count == 1 ? INFINITY : gap[count - 1] + first_below;
    for (hpf_index i = -1; i < count; i++)
        ratio[i] = isinf(gap[i]) ? 0 : ratio[i] / gap[i];
    points->count = count;
}
