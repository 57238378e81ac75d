#include "solve/diffusion.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static hpf_index cells_of(const diffusion *model, int d)
{
    const hpf_grid_axis *axis = &model->axis[d];

    if (axis->centring == HPF_CELL_CENTRED || axis->lower == HPF_WRAPPED)
        return model->extent[d];
    return model->extent[d] + 1 - (axis->lower == HPF_NEUMANN) - (axis->upper == HPF_NEUMANN);
}

void diffusion_start(diffusion *model, int ndims, const hpf_index extent[],
                     const hpf_grid_axis axis[], const double stretch[])
{
    model->ndims = ndims;
    model->points = 1;
    for (int d = 0; d < HPF_GRID_DIMS; d++) {
        model->points *= model->extent[d] = d < ndims ? extent[d] : 1;
        model->axis[d] = d < ndims ? axis[d] : (hpf_grid_axis){0};
    }
    for (int d = 0; d < ndims; d++) {
        const hpf_index cells = cells_of(model, d);
        const double ratio = stretch && stretch[d] > 1 ? stretch[d] : 1;
        model->nodes[d][0] = 0;
        for (hpf_index i = 0; i < cells; i++)
            model->nodes[d][i + 1] =
                model->nodes[d][i] + (axis[d].spacing > 0 ? axis[d].spacing : 1) *
                                         pow(ratio, sin(M_PI * (double)i / (double)cells) - 0.7);
        if (ratio > 1) {
            model->axis[d].spacing = 0;
            model->axis[d].nodes = model->nodes[d];
        }
        for (hpf_index face = 0; face < diffusion_faces(model, d); face++)
            model->beta[d][face] = 1;
    }
    memset(model->shift, 0, (size_t)model->points * sizeof *model->shift);
}

hpf_index diffusion_faces(const diffusion *model, int dim)
{
    return (model->extent[0] + (dim == 0)) * (model->extent[1] + (dim == 1)) *
           (model->extent[2] + (dim == 2));
}

/* Of point i, from -1 to the extent. Beyond an end that is not periodic, it is the end's. */
static double coordinate(const diffusion *model, int d, hpf_index i)
{
    const hpf_grid_axis *axis = &model->axis[d];
    const hpf_index count = model->extent[d];
    const double *nodes = model->nodes[d], length = nodes[cells_of(model, d)];
    const hpf_index inside = (i + count) % count;

    if (i != inside && axis->lower != HPF_WRAPPED)
        return i < 0 ? 0 : length;
    return (i < 0        ? -length
            : i == count ? length
                         : 0) +
           (axis->centring == HPF_CELL_CENTRED ? (nodes[inside] + nodes[inside + 1]) / 2
                                               : nodes[inside + (axis->lower == HPF_DIRICHLET)]);
}

static double width(const diffusion *model, int d, hpf_index i)
{
    if (model->axis[d].centring == HPF_CELL_CENTRED)
        return model->nodes[d][i + 1] - model->nodes[d][i];
    return (coordinate(model, d, i + 1) - coordinate(model, d, i - 1)) / 2;
}

/* A point's place on its line along d. */
typedef struct {
    hpf_index i, stride, lower_face;
} place;

static place place_of(const diffusion *model, int d, hpf_index point)
{
    const hpf_index stride = (d > 0 ? model->extent[0] : 1) * (d > 1 ? model->extent[1] : 1);
    return (place){point / stride % model->extent[d], stride,
                   point + point / (stride * model->extent[d]) * stride};
}

/* Below (0) or above (1); -1 beyond an end. */
static hpf_index neighbour(const diffusion *model, int d, hpf_index point, int side)
{
    const place at = place_of(model, d, point);
    const hpf_index count = model->extent[d], i = at.i + 2 * (hpf_index)side - 1;

    if ((i < 0 || i == count) && model->axis[d].lower != HPF_WRAPPED)
        return -1;
    return point + ((i + count) % count - at.i) * at.stride;
}

void diffusion_average(diffusion *model, const double beta[])
{
    for (int d = 0; d < model->ndims; d++)
        for (hpf_index point = 0; point < model->points; point++)
            for (int side = 0; side < 2; side++) {
                const place at = place_of(model, d, point);
                const hpf_index next = neighbour(model, d, point, side);
                const hpf_index other = next < 0 ? point : next;
                const bool by_width = model->axis[d].centring == HPF_CELL_CENTRED;
                const double mine = by_width ? width(model, d, at.i) : 1;
                const double theirs = by_width ? width(model, d, place_of(model, d, other).i) : 1;
                model->beta[d][at.lower_face + side * at.stride] =
                    (mine + theirs) / (mine / beta[point] + theirs / beta[other]);
            }
}

double diffusion_volume(const diffusion *model, hpf_index point)
{
    double volume = 1;

    for (int d = 0; d < model->ndims; d++)
        volume *= width(model, d, place_of(model, d, point).i);
    return volume;
}

double diffusion_mean(const diffusion *model, const double values[])
{
    double sum = 0, volume = 0;

    for (hpf_index point = 0; point < model->points; point++) {
        sum += diffusion_volume(model, point) * values[point];
        volume += diffusion_volume(model, point);
    }
    return sum / volume;
}

static double image_at(const diffusion *model, const double u[], hpf_index point)
{
    double sum = -model->shift[point] * u[point];

    for (int d = 0; d < model->ndims; d++)
        for (int side = 0; side < 2; side++) {
            const place at = place_of(model, d, point);
            const hpf_index next = neighbour(model, d, point, side);
            if (next < 0 && (side ? model->axis[d].upper : model->axis[d].lower) == HPF_NEUMANN)
                continue;
            const double gap =
                coordinate(model, d, at.i + side) - coordinate(model, d, at.i + side - 1);
            sum += model->beta[d][at.lower_face + side * at.stride] *
                   ((next < 0 ? 0 : u[next]) - u[point]) / gap / width(model, d, at.i);
        }
    return sum;
}

void diffusion_apply(const diffusion *model, double image[], const double u[])
{
    for (hpf_index point = 0; point < model->points; point++)
        image[point] = image_at(model, u, point);
}

double diffusion_residual(const diffusion *model, const double u[], const double f[], double mean)
{
    double left = 0, source = 0;

    for (hpf_index point = 0; point < model->points; point++) {
        const double volume = diffusion_volume(model, point);
        left = hypot(left, volume * (f[point] - mean - image_at(model, u, point)));
        source = hypot(source, volume * (f[point] - mean));
    }
    return left == 0 ? 0 : left / source;
}

void put_values(hpf_array *array, const double values[])
{
    ASSERT_OK(
        hpf_split(array, NULL, values, HPF_EVERY_RANK, &(hpf_buffer_options){.type = HPF_DOUBLE}));
}

void get_values(double values[], const hpf_array *array)
{
    ASSERT_OK(
        hpf_join(values, HPF_EVERY_RANK, array, NULL, &(hpf_buffer_options){.type = HPF_DOUBLE}));
}

hpf_array *filled_array(const hpf_map *map, hpf_type type, hpf_array_options options,
                        const double values[])
{
    const char *wanted = getenv("TEST_MEMORY");
    hpf_array *array = NULL;

    options.memory = wanted && strcmp(wanted, "device") == 0 ? HPF_DEVICE : HPF_HOST;
    ASSERT_OK(hpf_array_create(map, type, &options, &array));
    if (values)
        put_values(array, values);
    return array;
}

hpf_map *map_of_extents(int ndims, const hpf_index extent[], const char *distribution)
{
    static const char *const blocks[] = {"(BLOCK)", "(BLOCK, BLOCK)", "(BLOCK, BLOCK, BLOCK)"};
    hpf_bounds bounds[HPF_MAX_DIMS];
    hpf_map *map = NULL;

    for (int d = 0; d < ndims; d++)
        bounds[d] = (hpf_bounds){1, extent[d]};
    ASSERT_OK(hpf_map_create(job.context, ndims, bounds,
                             distribution ? distribution : blocks[ndims - 1], &map));
    return map;
}

void draw_values(generator *random, hpf_index count, double values[], double least, double most)
{
    /* Single precision holds them exactly. */
    for (hpf_index n = 0; n < count; n++)
        values[n] = (float)(least + (most - least) * (double)draw(random, 0, 1 << 20) / (1 << 20));
}
