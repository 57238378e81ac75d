/* The checks of a run: conservation, symmetry, exact solutions and recorded figures. */
#include "impact3d/checks.h"

#include "common/check.h"

#include <math.h>
#include <stdio.h>

enum { MOST_COLUMNS = 6, MOST_ROWS = 8, UNRECORDED = -1 };

/* A coarser mesh does not resolve the exact solutions. */
enum { COARSEST_RESOLVED = 16 };

/* Figures from a separate serial program of the same scheme. A row is either for a run that ended
 * at the problem's standard time, or for one that was stopped after so many full steps. */
struct table {
    double tolerance; /* relative; what the digits allow */
    int columns;
    enum figure column[MOST_COLUMNS];
    struct row {
        int size, steps;
        enum { STOPPED, ENDED } how;
        double value[MOST_COLUMNS];
    } row[MOST_ROWS];
};

/* clang-format off */
#define TOTALS_32  22.774564957039, 98.620113278247
#define TOTALS_64  22.783303779221, 98.621563272974
#define TOTALS_128 22.783386392365, 98.621212810467

static const struct table tables[PROBLEMS] = {
    [IMPLOSION] = {1e-8, 6,
        {TIME, KINETIC_ENERGY, CENTRAL_PRESSURE, RIPPLE_AMPLITUDE, MASS, TOTAL_ENERGY}, {
        { 32,   0, STOPPED, {0, 0, 0.1, -0.06500975027, TOTALS_32}},
        { 32,   1, STOPPED, {0.0129903810568, 0.0832645282388, 0.1, -0.06525166828, TOTALS_32}},
        { 32,  20, STOPPED, {0.22599054266, 3.46592922161, 0.100000006694, -0.05410298825, TOTALS_32}},
        { 32,  43, ENDED,   {0.5, 1.19158301059, 136.123886358, -0.09575039946, TOTALS_32}},
        { 64,  20, STOPPED, {0.116037131302, 1.97651037404, 0.1, -0.05589174135, TOTALS_64}},
        { 64,  87, ENDED,   {0.5, 2.08087734180, 168.132445981, -0.04339914695, TOTALS_64}},
        {128,  20, STOPPED, {0.0603458307256, 1.07968939917, 0.1, -0.05685301801, TOTALS_128}},
        {128, 184, ENDED,   {0.5, 2.70281501918, 155.776197687, -0.02235650251, TOTALS_128}}}},
    [SOD] = {1e-6, 3, {L1_DENSITY, L1_VELOCITY, L1_PRESSURE}, {
        {100,  72, ENDED, {6.401532e-03, 1.120868e-02, 4.708783e-03}},
        {200, 145, ENDED, {3.485385e-03, 5.678757e-03, 2.367952e-03}},
        {400, 291, ENDED, {1.978746e-03, 2.936288e-03, 1.196293e-03}},
        {800, 583, ENDED, {1.142001e-03, 1.575042e-03, 6.128700e-04}}}},
    [NOH] = {5e-6, 3, {L1_DENSITY, PLATEAU_DENSITY, PLATEAU_PRESSURE}, {
        {200, 110, ENDED, {2.636806e-02, 3.99960, 1.33313}},
        {400, 219, ENDED, {1.360576e-02, 4.00000, 1.33334}},
        {800, 438, ENDED, {6.895329e-03, 4.00011, 1.33336}}}},
    [SEDOV] = {1.2e-4, 4, {SHOCK_RADIUS, SHOCK_DENSITY, CENTRAL_PRESSURE, KINETIC_SHARE}, {
        { 24,  96, ENDED, {0.9750, 2.3755, 0.04393, 0.19215}},
        { 48, 375, ENDED, {0.9875, 3.2926, 0.04629, 0.20287}}}},
    [DENSITY_WAVE] = {1e-6, 1, {L1_DENSITY}, {
        { 32, UNRECORDED, ENDED, {9.746131e-03}},
        { 64, UNRECORDED, ENDED, {2.993849e-03}},
        {128, UNRECORDED, ENDED, {8.484440e-04}},
        {256, UNRECORDED, ENDED, {2.323107e-04}},
        {512, UNRECORDED, ENDED, {6.255816e-05}}}},
    [SOUND_WAVE] = {5e-5, 2, {L1_DENSITY, L1_VELOCITY}, {
        { 16,   8, ENDED, {5.2192e-02, 3.6723e-02}},
        { 32,  16, ENDED, {1.8117e-02, 1.0831e-02}},
        { 64,  31, ENDED, {5.1574e-03, 2.8459e-03}}}},
};
/* clang-format on */

static void check_row(const struct table *table, const struct row *row, const double now[FIGURES])
{
    if (row->how == ENDED && row->steps != UNRECORDED)
        check_within("table.steps", now[STEPS], row->steps, 0);
    for (int c = 0; c < table->columns; c++) {
        char name[48];
        snprintf(name, sizeof name, "table.%s", figure_names[table->column[c]]);
        check_relative(name, now[table->column[c]], row->value[c], table->tolerance);
    }
}

static void check_table(const struct flow *flow, double end_time, const double now[FIGURES])
{
    const struct table *table = &tables[flow->setup.problem];

    for (const struct row *row = table->row; row < table->row + MOST_ROWS; row++) {
        const bool applies = row->how == ENDED ? flow->time == flow->setup.standard_end_time
                                               : flow->steps == row->steps && flow->time < end_time;
        if (applies && row->size == flow->setup.size)
            check_row(table, row, now);
    }
}

static void check_conservation(const struct setup *setup, const double start[FIGURES],
                               const double now[FIGURES])
{
    static const char *const momentum[AXES] = {"conserved.momentum_x", "conserved.momentum_y",
                                               "conserved.momentum_z"};
    const double tolerance = 1e-12;

    if (setup->side[setup->axis] != OPEN) {
        check_relative("conserved.mass", now[MASS], start[MASS], tolerance);
        check_relative("conserved.energy", now[TOTAL_ENERGY], start[TOTAL_ENERGY], tolerance);
    }
    for (int a = 0; a < AXES; a++)
        if (setup->side[a] == PERIODIC)
            check_within(momentum[a], now[TOTAL_MOMENTUM + a], start[TOTAL_MOMENTUM + a],
                         tolerance * start[MASS]);
}

/* The limits shrink with the mesh at the rate that the scheme should have: in the mean, 2/3 at a
 * contact, 1 at a shock, and a little under 2 in smooth flow, where minmod clips the extrema. */
static void check_exact_solution(const struct setup *setup, const double now[FIGURES])
{
    const double n = (double)setup->size;

    switch (setup->problem) {
    case SOD:
        check_at_most("exact.l1_density", now[L1_DENSITY], 0.2 * pow(n, -2.0 / 3));
        check_at_most("exact.l1_velocity", now[L1_VELOCITY], 2 / n);
        check_at_most("exact.l1_pressure", now[L1_PRESSURE], 0.8 / n);
        check_within("exact.momentum", now[TOTAL_MOMENTUM + setup->axis], 0.18, 0.01 / (n * n));
        break;
    case NOH:
        check_at_most("exact.l1_density", now[L1_DENSITY], 10 / n);
        if (setup->h >= 0.1) /* the plateau may hold no cell's centre */
            break;
        check_relative("exact.plateau_density", now[PLATEAU_DENSITY], 4, 2 / n);
        check_relative("exact.plateau_pressure", now[PLATEAU_PRESSURE], 4.0 / 3, 2 / n);
        break;
    case SEDOV:
        check_within("exact.shock_radius", now[SHOCK_RADIUS], 1, fmax(setup->h, 0.01));
        check_relative("exact.central_pressure", now[CENTRAL_PRESSURE], 0.048728, 1 / sqrt(n));
        check_relative("exact.kinetic_share", now[KINETIC_SHARE], 0.21873, 1 / sqrt(n));
        break;
    case DENSITY_WAVE:
        check_at_most("exact.l1_density", now[L1_DENSITY], 6.5 * pow(n, -1.8));
        break;
    case SOUND_WAVE:
        check_at_most("exact.l1_density", now[L1_DENSITY], 12 * pow(n, -1.8));
        check_at_most("exact.l1_velocity", now[L1_VELOCITY], 7 * pow(n, -1.8));
        break;
    default:
        break;
    }
}

void check_flow(const struct flow *flow, double end_time, const double start[FIGURES],
                const double now[FIGURES])
{
    const struct setup *setup = &flow->setup;

    check_that("positive", isfinite(flow->fastest), "every density and pressure");
    check_conservation(setup, start, now);
    if (setup->problem == IMPLOSION)
        check_within("asymmetric_axes", survey_asymmetric_axes(flow), 0, 0);
    if (setup->courant != STANDARD_COURANT)
        return;
    if (flow->time == setup->standard_end_time && setup->size >= COARSEST_RESOLVED)
        check_exact_solution(setup, now);
    check_table(flow, end_time, now);
}
