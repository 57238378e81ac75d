/* The initial states, and the exact solutions that are known. */
#include "impact3d/problems.h"

#include <math.h>
#include <stddef.h>

enum { CELLS_ACROSS_BAR = 4, BLAST_CELLS = 20 };

const char *const problem_names[] = {"implosion",    "sod",        "noh", "sedov",
                                     "density-wave", "sound-wave", NULL};

double radius(const double x[AXES])
{
    return sqrt(x[0] * x[0] + x[1] * x[1] + x[2] * x[2]);
}

double ripple(const double x[AXES])
{
    const double r2 = x[0] * x[0] + x[1] * x[1] + x[2] * x[2];
    const double a = x[0] * x[0] / r2, b = x[1] * x[1] / r2, c = x[2] * x[2] / r2;
    return 3.0 / 32 * sqrt(91 / M_PI) * (11 * c - 1) * (a * a - 6 * a * b + b * b);
}

static double smooth_step(double distance)
{
    return (1 + tanh(distance / 0.02)) / 2;
}

/* Light fuel in a dense, rippled shell, in hot gas. */
static struct gas implosion(const double x[AXES])
{
    const double past_fuel = smooth_step(radius(x) - 0.5 * (1 + 0.05 * ripple(x)));
    const double past_shell = smooth_step(radius(x) - 0.7);
    return (struct gas){1 + 9 * past_fuel - 8 * past_shell, {0}, 0.1 + 9.9 * past_shell};
}

/* The blast's energy is shared by the cells within 3.5 h of the corner. */
static struct gas sedov(const struct setup *setup, const double x[AXES])
{
    const double heat = BLAST_ENERGY / 8 / (BLAST_CELLS * setup->cell_volume);
    const bool heated = radius(x) < 3.5 * setup->h;
    return (struct gas){1, {0}, 1e-5 + (heated ? (setup->gamma - 1) * heat : 0)};
}

static struct gas sound_wave(const double x[AXES], double time)
{
    const double s = SOUND_AMPLITUDE * sin(2 * M_PI * (x[0] + x[1] + x[2] - sqrt(3) * time));
    return (struct gas){1 + s, {s / sqrt(3), s / sqrt(3), s / sqrt(3)}, 1 / 1.4 + s};
}

static struct gas moving_along(int axis, double density, double velocity, double pressure)
{
    struct gas gas = {density, {0}, pressure};
    gas.velocity[axis] = velocity;
    return gas;
}

/* From left to right: gas at rest, a rarefaction, a contact, a shock, gas at rest. */
static struct gas sod(int axis, double from_diaphragm, double time)
{
    const double sound = sqrt(1.4), contact = 0.9274526200, shock = 1.7521557320;
    const double pressure = 0.3031301781;

    if (from_diaphragm < -sound * time)
        return moving_along(axis, 1, 0, 1);
    if (from_diaphragm < (1.2 * contact - sound) * time) {
        const double u = (sound + from_diaphragm / time) / 1.2, b = 1 - 0.2 * u / sound;
        return moving_along(axis, pow(b, 5), u, pow(b, 7));
    }
    if (from_diaphragm < contact * time)
        return moving_along(axis, 0.4263194282, contact, pressure);
    if (from_diaphragm < shock * time)
        return moving_along(axis, 0.2655737117, contact, pressure);
    return moving_along(axis, 0.125, 0, 0.1);
}

/* Two cold streams collide, and come to rest between two shocks. */
static struct gas noh(int axis, double x, double time)
{
    if (fabs(x) < time / 3)
        return moving_along(axis, 4, 0, 4.0 / 3);
    return moving_along(axis, 1, x < 0 ? 1 : -1, 1e-6);
}

struct gas gas_at(const struct setup *setup, const double x[AXES], double time)
{
    const int axis = setup->axis;

    switch (setup->problem) {
    case SOD:
        return sod(axis, x[axis] - 0.5, time);
    case NOH:
        return noh(axis, x[axis], time);
    case SEDOV:
        return sedov(setup, x);
    case DENSITY_WAVE:
        return moving_along(axis, 1 + 0.2 * sin(2 * M_PI * (x[axis] - time)), 1, 1);
    case SOUND_WAVE:
        return sound_wave(x, time);
    default:
        return implosion(x);
    }
}

/* clang-format off */
static const struct {
    int size;
    double lo, hi, focus, gamma, end_time;
    enum side ends;
    bool planar, solved;
} problems[PROBLEMS] = {
    [IMPLOSION]    = { 64, -1, 1,   0,   5.0 / 3, 0.5,                 WALL,     false, false},
    [SOD]          = {400,  0, 1,   0.5, 1.4,     0.2,                 OPEN,     true,  true},
    [NOH]          = {400, -1, 1,   0,   5.0 / 3, 0.6,                 OPEN,     true,  true},
    [SEDOV]        = { 48,  0, 1.2, 0,   1.4,     1,                   WALL,     false, false},
    [DENSITY_WAVE] = {128,  0, 1,   0.5, 1.4,     1,                   PERIODIC, true,  true},
    [SOUND_WAVE]   = { 32,  0, 1,   0.5, 1.4,     0.28867513459481287, PERIODIC, false, true},
};
/* clang-format on */

int standard_size(enum problem problem)
{
    return problems[problem].size;
}

struct setup make_setup(enum problem problem, int64_t size, int axis)
{
    struct setup setup = {.problem = problem,
                          .planar = problems[problem].planar,
                          .solved = problems[problem].solved,
                          .axis = axis,
                          .size = size,
                          .gamma = problems[problem].gamma,
                          .courant = STANDARD_COURANT,
                          .standard_end_time = problems[problem].end_time,
                          .middle = (problems[problem].lo + problems[problem].hi) / 2,
                          .h = (problems[problem].hi - problems[problem].lo) / (double)size,
                          .cell_volume = 1,
                          .focus = problems[problem].focus};

    for (int a = 0; a < AXES; a++) {
        const bool across = setup.planar && a != axis;
        setup.extent[a] = across ? CELLS_ACROSS_BAR : size;
        setup.side[a] = across ? PERIODIC : problems[problem].ends;
        setup.cell_volume *= across ? 1.0 / CELLS_ACROSS_BAR : setup.h;
    }
    return setup;
}

int64_t cell_number(const struct setup *setup, const int64_t index[AXES])
{
    return index[0] + setup->extent[0] * (index[1] + setup->extent[1] * index[2]);
}

/* Measured from the middle, so that mirrored cells have exactly opposite coordinates. */
void cell_centre(const struct setup *setup, const int64_t index[AXES], double x[AXES])
{
    for (int a = 0; a < AXES; a++)
        x[a] = setup->middle + (double)(2 * index[a] + 1 - setup->extent[a]) * (setup->h / 2);
}

void initial_fields(const struct setup *setup, const int64_t index[AXES], double q[FIELDS])
{
    double x[AXES];

    cell_centre(setup, index, x);
    const struct gas gas = gas_at(setup, x, 0);
    q[DENSITY] = gas.density;
    q[ENERGY] = gas.pressure / (setup->gamma - 1);
    for (int a = 0; a < AXES; a++) {
        q[MOMENTUM + a] = gas.density * gas.velocity[a];
        q[ENERGY] += 0.5 * q[MOMENTUM + a] * gas.velocity[a];
    }
}
