/* Incompressible Navier-Stokes on a staggered grid: central differences, and Wray's Runge-Kutta
 * method with a projection after each of its three stages. See docs/flow.md. */
#include "flow/flow.h"
#include "common/cli.h"
#include "common/device.h"

#include <hpfrt_solve.h>
#include <math.h>

static int size = 64, most_steps, records = 20;
static hpf_memory memory = HPF_HOST;
static flow f = {.viscosity = NAN};
static hpf_array *u[3], *next[3], *last[3], *p, *source;
static hpf_poisson *poisson;
static hpf_multigrid *multigrid;

#define RUN(body, ...)                                                                             \
    hpf_loop_run(&(hpf_loop){.kernel = KERNEL_FOR(memory, body), .argument = &f, __VA_ARGS__})
#define EACH(use, a) use((a)[0]), use((a)[1]), use((a)[2])
#define READS_AROUND(a) HPF_READS_AT(a, "box(1)")
#define READS_FACES                                                                                \
    HPF_READS_AT(u[0], "(-1:0, 0, 0)"), HPF_READS_AT(u[1], "(0, -1:0, 0)"),                        \
        HPF_READS_AT(u[2], "(0, 0, -1:0)")

/* Periodic, but for the walls of a channel. */
static hpf_array *field(const hpf_map *map, const char *name, hpf_boundary wall)
{
    const hpf_array_options options = {
        .name = name, .shadow = {{1, 1}, {1, 1}, {1, 1}}, .memory = memory};
    hpf_array *array = NULL;

    hpf_array_create(map, HPF_DOUBLE, &options, &array);
    for (int d = 0; d < 3; d++)
        hpf_array_set_boundary(array, d, HPF_BOTH_SIDES,
                               d == 2 && f.wall ? &wall : &(hpf_boundary){.kind = HPF_PERIODIC});
    return array;
}

static void set_up(hpf_context *context, const char *distribution, bool by_multigrid)
{
    const double length[] = {2 * M_PI, f.wall ? M_PI : 2 * M_PI, f.wall ? 2 : 2 * M_PI};
    const hpf_boundary no_slip = {.kind = HPF_MIRROR_FACE, .negate = true},
                       zero = {.kind = HPF_CONSTANT};
    hpf_grid_axis axis[3];
    hpf_map *map = NULL;

    hpf_map_create(context, 3, (hpf_bounds[]){{1, size}, {1, size}, {1, size}}, distribution, &map);
    for (int d = 0; d < 3; d++) {
        const hpf_condition end = d == 2 && f.wall ? HPF_NEUMANN : HPF_WRAPPED;
        const char name[] = {"uvw"[d], 0};
        f.h[d] = length[d] / size;
        f.per_h[d] = 1 / f.h[d];
        axis[d] = (hpf_grid_axis){.lower = end, .upper = end, .spacing = f.h[d]};
        u[d] = field(map, name, d < 2 ? no_slip : zero);
        next[d] = field(map, name, d < 2 ? no_slip : zero);
        last[d] = field(map, "acceleration", zero);
    }
    p = field(map, "p", (hpf_boundary){.kind = HPF_MIRROR_FACE});
    source = by_multigrid ? field(map, "source", zero) : p; /* multigrid starts from the last p */
    if (by_multigrid)
        hpf_multigrid_create(p, &(hpf_multigrid_options){.axis = {axis[0], axis[1], axis[2]}},
                             &multigrid);
    else
        hpf_poisson_create(p, &(hpf_poisson_options){.axis = {axis[0], axis[1], axis[2]}},
                           &poisson);
}

/* Take the divergence out of u, and return the longest stable step. */
static double project(void)
{
    double crossings = 0, diffusion = 0;

    RUN(find_source, .use = {HPF_WRITES(source), READS_FACES}, .name = "divergence");
    if (multigrid)
        hpf_multigrid_solve(multigrid, p, source,
                            &(hpf_iteration_options){.absolute_tolerance = 1e-13}, NULL);
    else
        hpf_poisson_solve(poisson, p, source, NULL);
    RUN(correct,
        .use = {EACH(HPF_UPDATES, u), HPF_READS_AT(p, "(0:1, 0, 0), (0, 1, 0), (0, 0, 1)")},
        .reduction = {{.data = &crossings, .type = HPF_DOUBLE, .op = HPF_MAX}},
        .name = "correction");
    for (int d = 0; d < 3; d++)
        diffusion += 4 * f.viscosity * f.per_h[d] * f.per_h[d];
    return 1 / (crossings / 1.5 + diffusion / 2);
}

static double take_step(double dt)
{
    static const double fresh[] = {8.0 / 15, 5.0 / 12, 3.0 / 4}, old[] = {0, -17.0 / 60, -5.0 / 12};
    double stable = 0;

    for (int stage = 0; stage < 3; stage++) {
        f.fresh = fresh[stage] * dt;
        f.old = old[stage] * dt;
        RUN(predict,
            .use = {EACH(HPF_WRITES, next), EACH(HPF_UPDATES, last), EACH(READS_AROUND, u)},
            .name = "momentum");
        for (int d = 0; d < 3; d++) {
            hpf_array *predicted = next[d];
            next[d] = u[d];
            u[d] = predicted;
        }
        stable = project();
    }
    return stable;
}

static hpf_series *open_series(hpf_context *context, const char *path)
{
    hpf_series *series = NULL;

    hpf_series_create(context, path, &series);
    for (int d = 0; d < 3; d++)
        hpf_series_axis(series, (char[]){"xyz"[d], 0}, size,
                        &(hpf_axis_options){.spacing = f.h[d]});
    hpf_series_field(series, "u", "x_upper, y, z", NULL);
    hpf_series_field(series, "v", "x, y_upper, z", NULL);
    hpf_series_field(series, "w", "x, y, z_upper", NULL);
    hpf_series_field(series, "p", "x, y, z", NULL);
    hpf_series_vector(series, "velocity", "u, v, w");
    return series;
}

static void run_until(hpf_context *context, double end_time, hpf_series *series)
{
    double dt = project(), seconds = 0;
    int steps = 0;

    hpf_fill(p, NULL, &(double){0}); /* that of this first projection is no pressure */
    for (int written = 0;; steps++) {
        const bool is_over = f.time >= end_time || (most_steps > 0 && steps == most_steps);
        if (series && (is_over || f.time * records >= end_time * written)) {
            hpf_series_write(series, f.time, 4, (hpf_array *[]){u[0], u[1], u[2], p});
            written++;
        }
        if (is_over)
            break;
        const double began = cli_seconds(), later = fmin(f.time + dt, end_time);
        hpf_profile_begin(context, "step");
        dt = take_step(later - f.time);
        hpf_profile_end(context);
        f.time = later;
        seconds += steps > 0 ? cli_seconds() - began : 0; /* the first prepares the loops */
        cli_progress("time %.4f of %g", f.time, end_time);
    }
    cli_progress(NULL);
    cli_result("steps", "%d", steps);
    if (steps > 1)
        cli_result("seconds_per_step", "%.4g", seconds / (steps - 1));
}

static void print_results(void)
{
    const double cells = pow(size, 3);
    double energy = 0, bulk = 0, leak = 0, error = 0;

    RUN(survey, .use = {READS_FACES}, .name = "survey",
        .reduction = {{.data = &energy, .type = HPF_DOUBLE, .op = HPF_SUM},
                      {.data = &bulk, .type = HPF_DOUBLE, .op = HPF_SUM},
                      {.data = &leak, .type = HPF_DOUBLE, .op = HPF_MAX},
                      {.data = &error, .type = HPF_DOUBLE, .op = HPF_MAX}});
    cli_result("time", "%g", f.time);
    cli_result("energy", "%.8f", energy / cells);
    cli_result("divergence", "%.1e", leak);
    if (f.problem == CHANNEL)
        cli_result("bulk_velocity", "%.8f", bulk / cells);
    if (f.problem == DECAY)
        cli_result("error", "%.6e", error);
}

int main(int argc, char **argv)
{
    static const char *const problems[] = {"decay", "channel", "taylor-green", NULL};
    static const char *const solvers[] = {"fft", "multigrid", NULL};
    static const double viscosities[] = {0.01, 1.0 / 2800, 1.0 / 1600};
    const char *problem = "decay", *solver = "fft", *distribution = "(*, *, BLOCK)", *path = NULL;
    const unsigned shown = POPT_ARGFLAG_SHOW_DEFAULT;
    double end_time = 1;
    hpf_context *context = NULL;
    int provided = 0;

    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    cli_parse(
        argc, argv, "Incompressible flow in a box, by projection.",
        (struct poptOption[]){
            {"problem", 0, POPT_ARG_STRING | shown, &problem, 0, "decay, channel or taylor-green",
             "NAME"},
            {"size", 0, POPT_ARG_INT | shown, &size, 0, "cells along each edge", "N"},
            {"end-time", 0, POPT_ARG_DOUBLE | shown, &end_time, 0, "when to stop", "T"},
            {"steps", 0, POPT_ARG_INT, &most_steps, 0, "stop after this many steps at most", "N"},
            {"viscosity", 0, POPT_ARG_DOUBLE, &f.viscosity, 0, "instead of the problem's own",
             "NU"},
            {"distribute", 0, POPT_ARG_STRING | shown, &distribution, 0, "who has which cells",
             "TEXT"},
            {"solver", 0, POPT_ARG_STRING | shown, &solver, 0, "for the pressure: fft or multigrid",
             "NAME"},
            {"series", 0, POPT_ARG_STRING, &path, 0, "write the fields to this NetCDF file",
             "FILE"},
            {"records", 0, POPT_ARG_INT | shown, &records, 0, "in that file, after the first", "N"},
            DEVICE_OPTION(&memory),
            POPT_TABLEEND});
    f.problem = cli_choice("--problem", problem, problems);
    const bool by_multigrid = cli_choice("--solver", solver, solvers) == 1;
    f.viscosity = isnan(f.viscosity) ? viscosities[f.problem] : f.viscosity;
    cli_require(size >= 2 && records >= 1 && most_steps >= 0,
                "--size is at least 2, --records at least 1, and --steps at least 0");
    cli_require(isfinite(end_time + f.viscosity) && end_time >= 0 && f.viscosity >= 0,
                "--end-time and --viscosity are finite, and not negative");
    f.wall = f.problem == CHANNEL ? size : 0;
    f.force = f.problem == CHANNEL ? 3 * f.viscosity : 0; /* laminar flow then has a mean of 1 */
    f.fresh = 1;

    hpf_init(MPI_COMM_WORLD, NULL, &context);
    set_up(context, distribution, by_multigrid);
    RUN(start, .use = {EACH(HPF_WRITES, u)}, .name = "start");
    run_until(context, end_time, path ? open_series(context, path) : NULL);
    print_results();
    hpf_finalize(&context);
    MPI_Finalize();
    return 0;
}
