/* Flow past a sphere in a channel, by the lattice Boltzmann method: options, results and checks. */
#include "channel.h"
#include "common/check.h"
#include "common/cli.h"
#include "common/device.h"

enum { STEPS_PER_UPDATE = 100 };

/* In a steady state, the solids take all the momentum that the force gives. */
static void check_steady_state(channel_problem problem, channel_totals sum)
{
    check_relative("balance", sum.drag + sum.friction, problem.force * sum.fluid_cells, 1e-6);
    if (problem.radius == 0)
        check_at_most("parabola", sum.parabola_error,
                      1e-8 * fabs(poiseuille_velocity(problem, problem.size[Y] / 2)));
}

int main(int argc, char **argv)
{
    int nx = 96, ny = 48, nz = 48, steps = 1000, untiled = 0, check = 0;
    hpf_memory memory = HPF_HOST;
    const char *distribution = "(*, *, BALANCED)";
    channel_problem problem = {.radius = 8, .viscosity = 0.1, .force = 1e-5};
    const unsigned integer = POPT_ARG_INT | POPT_ARGFLAG_SHOW_DEFAULT,
                   real = POPT_ARG_DOUBLE | POPT_ARGFLAG_SHOW_DEFAULT;
    struct poptOption options[] = {
        {"nx", 0, integer, &nx, 0, "cells along the flow", "N"},
        {"ny", 0, integer, &ny, 0, "cells from wall to wall, with both walls", "N"},
        {"nz", 0, integer, &nz, 0, "cells along the walls, across the flow", "N"},
        {"radius", 0, real, &problem.radius, 0, "of the sphere, in cells; 0 for none", "R"},
        {"viscosity", 0, real, &problem.viscosity, 0, "in cells squared per step", "NU"},
        {"force", 0, real, &problem.force, 0, "on each cell of fluid", "F"},
        {"steps", 0, integer, &steps, 0, "an even number", "N"},
        {"distribute", 0, POPT_ARG_STRING | POPT_ARGFLAG_SHOW_DEFAULT, &distribution, 0,
         "of the cells, as HPF text", "TEXT"},
        {"untiled", 0, POPT_ARG_NONE, &untiled, 0, "run the steps one after another", NULL},
        {"check", 0, POPT_ARG_NONE, &check, 0, "fail unless the flow is the steady one", NULL},
        DEVICE_OPTION(&memory),
        POPT_TABLEEND};
    hpf_context *context;
    channel c;

    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &(int){0});
    cli_parse(argc, argv, "Flow past a sphere, by the lattice Boltzmann method.", options);
    cli_require(nx >= 1 && ny >= 3 && nz >= 1, "--nx and --nz must be at least 1, and --ny 3");
    cli_require(steps >= 0 && steps % 2 == 0, "--steps must be even, and not negative");
    cli_require(problem.viscosity > 0, "--viscosity must be positive");
    cli_require(
        problem.radius >= 0 && 4 * problem.radius <= nx && 2 * problem.radius <= ny - 2 &&
            2 * problem.radius <= nz,
        "--radius must be 0 or more, and the sphere must fit: at most nx/4, ny/2-1 and nz/2");
    problem.size[X] = nx;
    problem.size[Y] = ny;
    problem.size[Z] = nz;
    hpf_init(MPI_COMM_WORLD, NULL, &context);
    channel_start(&c, context, problem, distribution, untiled, memory);

    const double start = cli_seconds();
    for (int left = steps; left > 0; left -= STEPS_PER_UPDATE) {
        cli_progress("step %d of %d", steps - left, steps);
        channel_advance(&c, left < STEPS_PER_UPDATE ? left : STEPS_PER_UPDATE);
    }
    if (memory == HPF_DEVICE)
        hpf_device_wait(context);
    const double seconds = cli_seconds() - start;
    const channel_totals sum = channel_sum(&c);

    cli_progress(NULL);
    cli_require(fabs(sum.mass - sum.fluid_cells) < 0.1 * sum.fluid_cells &&
                    fabs(sum.flow) < 0.3 * sum.fluid_cells,
                "the flow is too fast for the lattice; lower --force or raise --viscosity");
    cli_result("seconds", "%.4f", seconds);
    cli_result("fluid_cells", "%.0f", sum.fluid_cells);
    cli_result("mean_velocity", "%.17g", sum.flow / sum.fluid_cells);
    cli_result("drag", "%.17g", sum.drag);
    cli_result("wall_friction", "%.17g", sum.friction);
    if (check)
        check_steady_state(problem, sum);
    const int status = check_summary();
    hpf_finalize(&context);
    MPI_Finalize();
    return status;
}
