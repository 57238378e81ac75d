/* The time loop, the summaries and the final check. */
#include "run.h"

#include "common/check.h"
#include "common/cli.h"

#define SHORTEST_STEP 1e-7
#define TOLERANCE 1e-5

/* The final kinetic energies that CloverLeaf's authors publish for their test problems. */
static const double published[TEST_PROBLEMS] = {
    1.82280367310258, 1.19316898756307, 2.58984003503994, 0.307475452287895, 4.85350315783719};

static mesh mesh_of(const input_deck *deck)
{
    const double dx = (deck->xmax - deck->xmin) / deck->x_cells;
    const double dy = (deck->ymax - deck->ymin) / deck->y_cells;

    return (mesh){deck->xmin, deck->ymin, dx, dy, 1 / dx, 1 / dy, 0};
}

static gas_totals summarise(const input_deck *deck, gas *g, int step, double time)
{
    const mesh m = mesh_of(deck);
    const double volume = (deck->xmax - deck->xmin) * (deck->ymax - deck->ymin);
    gas_totals sum = gas_sum(g);

    sum.mass *= m.dx * m.dy;
    sum.internal_energy *= m.dx * m.dy;
    sum.kinetic_energy *= m.dx * m.dy;
    cli_progress(NULL);
    cli_result("summary", "%6d %10.4e %10.4e %10.4e %10.4e %10.4e %10.4e %10.4e %10.4e", step, time,
               volume, sum.mass, sum.mass / volume, (GAMMA - 1) * sum.internal_energy / volume,
               sum.internal_energy, sum.kinetic_energy, sum.internal_energy + sum.kinetic_energy);
    cli_require(isfinite(sum.internal_energy + sum.kinetic_energy),
                "the energy is not finite at step %d", step);
    return sum;
}

int run_deck(const input_deck *deck, gas *g)
{
    double pace2 = gas_start(g, deck, mesh_of(deck)), dt = deck->initial_timestep, time = 0;
    int step = 0;

    cli_result("summary_columns", "step time volume mass density pressure internal kinetic total");
    gas_totals sum = summarise(deck, g, step, time);
    const double start = cli_seconds();
    for (bool last = false; !last;) {
        dt = lesser(lesser(deck->timestep_rise * dt, deck->max_timestep), 1 / sqrt(pace2));
        cli_require(dt >= SHORTEST_STEP, "small timestep: %g at step %d", dt, step + 1);
        pace2 = gas_step(g, dt, step++ % 2 ? Y : X);
        time += dt;
        last = time + EPSILON > deck->end_time || step >= deck->end_step;
        cli_progress("step %d, time %g, timestep %g", step, time, dt);
        if (last || (deck->summary_frequency && step % deck->summary_frequency == 0))
            sum = summarise(deck, g, step, time);
    }
    cli_result("seconds", "%.4f", cli_seconds() - start);
    cli_result("steps", "%d", step);
    cli_result("time", "%.15g", time);
    cli_result("mass", "%.15g", sum.mass);
    cli_result("internal_energy", "%.15g", sum.internal_energy);
    cli_result("kinetic_energy", "%.15g", sum.kinetic_energy);
    cli_result("checksum", "%lld", (long long)sum.checksum);
    if (deck->test_problem)
        check_relative("kinetic_energy", sum.kinetic_energy, published[deck->test_problem - 1],
                       TOLERANCE);
    return check_summary();
}
