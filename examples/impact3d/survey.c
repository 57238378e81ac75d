/* Sums, errors, the checksum and the picture of a state. */
#include "impact3d/survey.h"

#include "common/checksum.h"
#include "common/device.h"
#include "common/picture.h"
#include "impact3d/scheme.h"

#include <stdio.h>
#include <stdlib.h>

const char *const figure_names[FIGURES] = {"steps",
                                           "time",
                                           "mass",
                                           "momentum_x",
                                           "momentum_y",
                                           "momentum_z",
                                           "energy",
                                           "kinetic_energy",
                                           "central_pressure",
                                           "l1_density",
                                           "l1_velocity",
                                           "l1_pressure",
                                           "ripple_amplitude",
                                           "plateau_density",
                                           "plateau_pressure",
                                           "shock_radius",
                                           "shock_density",
                                           "kinetic_share"};

bool problem_has_figure(const struct setup *setup, enum figure figure)
{
    if (figure >= SHOCK_RADIUS)
        return setup->problem == SEDOV;
    if (figure >= PLATEAU_DENSITY)
        return setup->problem == NOH;
    if (figure == RIPPLE_AMPLITUDE)
        return setup->problem == IMPLOSION;
    return figure < L1_DENSITY || setup->solved;
}

struct cell {
    int64_t index[AXES];
    double x[AXES], q[FIELDS];
};

typedef void visitor(const struct flow *flow, const struct cell *cell, void *results);

/* Over all ranks, each cell is visited once. */
static void visit_own_cells(const struct flow *flow, visitor *visit, void *results)
{
    hpf_array *field[FIELDS];
    const double *data[FIELDS];
    struct cell cell;

    for (int f = 0; f < FIELDS; f++) {
        field[f] = host_copy(flow->field[f]);
        data[f] = hpf_array_view(field[f]).data;
    }
    const hpf_view view = hpf_array_view(field[DENSITY]);
    for (int64_t k = 0; view.primary && k < view.count[2]; k++)
        for (int64_t j = 0; j < view.count[1]; j++)
            for (int64_t i = 0; i < view.count[0]; i++) {
                const int64_t local[AXES] = {i, j, k};
                const int64_t at = i + j * view.stride[1] + k * view.stride[2];
                for (int a = 0; a < AXES; a++)
                    cell.index[a] = view.first[a] + local[a];
                for (int f = 0; f < FIELDS; f++)
                    cell.q[f] = data[f][at];
                cell_centre(&flow->setup, cell.index, cell.x);
                visit(flow, &cell, results);
            }
    for (int f = 0; f < FIELDS; f++)
        host_copy_release(field[f], flow->field[f]);
}

static void sum_over_ranks(const struct flow *flow, void *data, int64_t count, hpf_type type)
{
    hpf_reduce_scalars(flow->context, 1,
                       &(hpf_scalars){.data = data, .count = count, .type = type, .op = HPF_SUM});
}

static void *zeros(int64_t count, size_t size)
{
    void *memory = calloc((size_t)count, size);

    if (!memory) {
        perror("impact3d");
        abort();
    }
    return memory;
}

/* A compensated sum: conservation is checked more finely than a plain one could show. */
struct sum {
    double value, lost;
};

static void add(struct sum *sum, double term)
{
    const double owed = term + sum->lost, value = sum->value + owed;
    sum->lost = owed - (value - sum->value);
    sum->value = value;
}

/* The figures' sums are followed by the numbers of cells that some are means over, and then by
 * the density and the number of cells of each spherical shell. */
enum { CENTRAL_CELLS = FIGURES, PLATEAU_CELLS, SHELLS };

static bool touches_focus(const struct setup *setup, const double x[AXES])
{
    for (int a = 0; a < AXES; a++)
        if (fabs(x[a] - setup->focus) > 0.75 * setup->h && (!setup->planar || a == setup->axis))
            return false;
    return true;
}

static void tally(const struct flow *flow, const struct cell *cell, void *results)
{
    const struct setup *setup = &flow->setup;
    const double *q = cell->q, *x = cell->x, volume = setup->cell_volume;
    const double density = q[DENSITY], p = pressure(q, setup->gamma);
    struct sum *sum = results;

    for (int f = 0; f < FIELDS; f++)
        add(&sum[MASS + f], volume * q[f]);
    add(&sum[KINETIC_ENERGY], volume * (q[1] * q[1] + q[2] * q[2] + q[3] * q[3]) / (2 * density));
    if (touches_focus(setup, x)) {
        add(&sum[CENTRAL_PRESSURE], p);
        add(&sum[CENTRAL_CELLS], 1);
    }
    if (setup->solved) {
        const struct gas exact = gas_at(setup, x, flow->time);
        const double velocity = q[MOMENTUM + setup->axis] / density;
        const double weight = setup->problem == SOUND_WAVE ? volume / SOUND_AMPLITUDE : volume;
        add(&sum[L1_DENSITY], weight * fabs(density - exact.density));
        add(&sum[L1_VELOCITY], weight * fabs(velocity - exact.velocity[setup->axis]));
        add(&sum[L1_PRESSURE], weight * fabs(p - exact.pressure));
    }
    if (setup->problem == IMPLOSION && radius(x) < 0.8)
        add(&sum[RIPPLE_AMPLITUDE], volume * density * ripple(x));
    if (setup->problem == NOH && x[setup->axis] > 0.05 && x[setup->axis] < 0.15) {
        add(&sum[PLATEAU_DENSITY], density);
        add(&sum[PLATEAU_PRESSURE], p);
        add(&sum[PLATEAU_CELLS], 1);
    }
    if (setup->problem == SEDOV) {
        struct sum *shell = &sum[SHELLS + 2 * (int64_t)(radius(x) / setup->h)];
        add(&shell[0], density);
        add(&shell[1], 1);
    }
}

static double mean(struct sum total, struct sum cells)
{
    return cells.value > 0 ? total.value / cells.value : 0;
}

void survey_figures(const struct flow *flow, double figure[FIGURES])
{
    const int64_t shells = flow->setup.problem == SEDOV ? 2 * flow->setup.size : 0;
    const int64_t count = SHELLS + 2 * shells;
    struct sum *sum = zeros(count, sizeof *sum);

    visit_own_cells(flow, tally, sum);
    sum_over_ranks(flow, sum, 2 * count, HPF_DOUBLE);
    for (int f = 0; f < FIGURES; f++)
        figure[f] = sum[f].value + sum[f].lost;
    figure[STEPS] = (double)flow->steps;
    figure[TIME] = flow->time;
    figure[CENTRAL_PRESSURE] = mean(sum[CENTRAL_PRESSURE], sum[CENTRAL_CELLS]);
    figure[PLATEAU_DENSITY] = mean(sum[PLATEAU_DENSITY], sum[PLATEAU_CELLS]);
    figure[PLATEAU_PRESSURE] = mean(sum[PLATEAU_PRESSURE], sum[PLATEAU_CELLS]);
    figure[KINETIC_SHARE] = figure[KINETIC_ENERGY] / (BLAST_ENERGY / 8);
    for (int64_t s = 0; s < shells; s++) {
        const double density = mean(sum[SHELLS + 2 * s], sum[SHELLS + 2 * s + 1]);
        if (density > figure[SHOCK_DENSITY]) {
            figure[SHOCK_DENSITY] = density;
            figure[SHOCK_RADIUS] = ((double)s + 0.5) * flow->setup.h;
        }
    }
    free(sum);
}

static void add_to_checksum(const struct flow *flow, const struct cell *cell, void *results)
{
    for (int f = 0; f < FIELDS; f++)
        *(uint64_t *)results +=
            checksum_term(cell_number(&flow->setup, cell->index) * FIELDS + f, cell->q[f]);
}

uint64_t survey_checksum(const struct flow *flow)
{
    uint64_t checksum = 0;

    visit_own_cells(flow, add_to_checksum, &checksum);
    sum_over_ranks(flow, &checksum, 1, HPF_INT64);
    return checksum;
}

/* For each axis, the checksum of the density less that of its mirror image. */
static void compare_with_images(const struct flow *flow, const struct cell *cell, void *results)
{
    const struct setup *setup = &flow->setup;
    const uint64_t own = checksum_term(cell_number(setup, cell->index), cell->q[DENSITY]);
    uint64_t *difference = results;

    for (int a = 0; a < AXES; a++) {
        int64_t image[AXES] = {cell->index[0], cell->index[1], cell->index[2]};
        image[a] = setup->extent[a] - 1 - image[a];
        difference[a] += own - checksum_term(cell_number(setup, image), cell->q[DENSITY]);
    }
}

int survey_asymmetric_axes(const struct flow *flow)
{
    uint64_t difference[AXES] = {0};

    visit_own_cells(flow, compare_with_images, difference);
    sum_over_ranks(flow, difference, AXES, HPF_INT64);
    return (difference[0] != 0) + (difference[1] != 0) + (difference[2] != 0);
}

struct slice {
    int across, up, normal; /* axes */
    int64_t level;          /* its index along the normal */
    double *values;
};

static void copy_to_slice(const struct flow *flow, const struct cell *cell, void *results)
{
    const struct slice *slice = results;
    const int64_t *index = cell->index;

    if (index[slice->normal] == slice->level)
        slice->values[index[slice->up] * flow->setup.extent[slice->across] + index[slice->across]] =
            log(cell->q[DENSITY]);
}

int survey_picture(const struct flow *flow, const char *path)
{
    const struct setup *setup = &flow->setup;
    const int across = setup->axis, up = (across + 1) % AXES, normal = (across + 2) % AXES;
    const int64_t width = setup->extent[across], height = setup->extent[up];
    struct slice slice = {across, up, normal,
                          setup->focus == setup->middle ? setup->extent[normal] / 2 : 0,
                          zeros(width * height, sizeof(double))};
    int error = 0;

    visit_own_cells(flow, copy_to_slice, &slice);
    sum_over_ranks(flow, slice.values, width * height, HPF_DOUBLE);
    if (hpf_context_rank(flow->context) == 0)
        error = picture_write(path, width, height, slice.values);
    hpf_broadcast(flow->context, &error, sizeof error, 0);
    free(slice.values);
    return error;
}
