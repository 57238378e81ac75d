/* A three-dimensional implosion in the manner of IMPACT-3D. See docs/impact3d.md. */
#include "common/check.h"
#include "common/cli.h"
#include "common/device.h"
#include "impact3d/checkpoint.h"
#include "impact3d/checks.h"
#include "impact3d/series.h"

#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The limits keep the number of a cell's field within 64 bits. */
enum { SMALLEST_SIZE = 4, LARGEST_SIZE = 1 << 20, NOT_GIVEN = INT_MIN };
enum { STEPS_PER_RECORD = 10 };

struct options {
    struct setup setup;
    int64_t steps;
    double end_time;
    const char *distribution, *image, *checkpoint, *restart, *series;
    int checkpoint_every, series_every;
    bool manual;
    hpf_memory memory;
};

static void require_same(const struct checkpoint_identity *saved, const struct setup *setup)
{
    cli_require(strcmp(saved->problem, problem_names[setup->problem]) == 0 &&
                    saved->size == setup->size && saved->courant == setup->courant &&
                    (!setup->planar || saved->axis[0] == "xyz"[setup->axis]),
                "--restart: the checkpoint is of --problem %s --size %d --axis %s --courant %g",
                saved->problem, saved->size, saved->axis, saved->courant);
}

static struct options read_options(hpf_context *context, int argc, char **argv)
{
    static const char purpose[] = "Compressible flow by a TVD scheme, on distributed arrays:";
    static const char *const axes[] = {"x", "y", "z", NULL};
    static const char *const styles[] = {"derived", "manual", NULL};
    const char *problem_name = "implosion", *axis = "x", *style = "derived";
    struct options options = {
        .end_time = -HUGE_VAL, .distribution = "(*,*,BLOCK)", .series_every = NOT_GIVEN};
    double courant = STANDARD_COURANT;
    int size = NOT_GIVEN, steps = NOT_GIVEN, version = 0;
    const unsigned text = POPT_ARG_STRING | POPT_ARGFLAG_SHOW_DEFAULT;
    struct poptOption table[] = {
        {"problem", 0, text, &problem_name, 0,
         "implosion, sod, noh, sedov, density-wave or sound-wave", "NAME"},
        {"size", 0, POPT_ARG_INT, &size, 0, "cells along a side (default: 64 for the implosion)",
         "N"},
        {"steps", 0, POPT_ARG_INT, &steps, 0, "stop after this many steps", "N"},
        {"end-time", 0, POPT_ARG_DOUBLE, &options.end_time, 0,
         "stop at this time (default: the problem's own, unless --steps is given)", "T"},
        {"courant", 0, POPT_ARG_DOUBLE | POPT_ARGFLAG_SHOW_DEFAULT, &courant, 0,
         "the time step, in crossings of a cell; unstable above 1", "C"},
        {"axis", 0, text, &axis, 0, "x, y or z: along a planar problem, and across the image",
         "AXIS"},
        {"distribute", 0, text, &options.distribution, 0, "the HPF distribution of x, y and z",
         "TEXT"},
        {"communication", 0, text, &style, 0, "derived from the loops, or manual reflects",
         "STYLE"},
        {"image", 0, POPT_ARG_STRING, &options.image, 0, "write a PNG of a density slice", "FILE"},
        {"checkpoint", 0, POPT_ARG_STRING, &options.checkpoint, 0, "save the state at the end",
         "FILE"},
        {"checkpoint-every", 0, POPT_ARG_INT, &options.checkpoint_every, 0,
         "and every so many steps", "N"},
        {"restart", 0, POPT_ARG_STRING, &options.restart, 0, "go on from a checkpoint", "FILE"},
        {"series", 0, POPT_ARG_STRING, &options.series, 0, "write the fields over time, as NetCDF",
         "FILE"},
        {"series-every", 0, POPT_ARG_INT, &options.series_every, 0,
         "the steps between its records (default: 10)", "N"},
        DEVICE_OPTION(&options.memory),
        {"version", 0, POPT_ARG_NONE, &version, 0, "show the library's version and options", NULL},
        POPT_TABLEEND};
    struct checkpoint_identity saved = {0};

    cli_parse(argc, argv, purpose, table);
    if (version) {
        if (hpf_context_rank(context) == 0)
            fputs(hpf_build_info(), stdout);
        hpf_finalize(&context);
        exit(MPI_Finalize());
    }
    if (options.restart) { /* the checkpoint sets the defaults */
        saved = checkpoint_identify(context, options.restart);
        problem_name = saved.problem;
        axis = saved.axis;
        size = saved.size;
        courant = saved.courant;
        cli_parse(argc, argv, purpose, table);
    }
    const enum problem problem = (enum problem)cli_choice("--problem", problem_name, problem_names);
    if (size == NOT_GIVEN)
        size = standard_size(problem);
    cli_require(size >= SMALLEST_SIZE && size <= LARGEST_SIZE, "--size %d: not from %d to %d", size,
                SMALLEST_SIZE, LARGEST_SIZE);
    cli_require(size % 2 == 0 || problem > NOH,
                "--size %d: %s needs an even size, to have a cell face in the middle", size,
                problem_names[problem]);
    cli_require(steps >= 0 || steps == NOT_GIVEN, "--steps %d: negative", steps);
    options.setup = make_setup(problem, size, cli_choice("--axis", axis, axes));
    cli_require(courant > 0 && isfinite(courant), "--courant %g: not a positive number", courant);
    options.setup.courant = courant;
    if (options.restart)
        require_same(&saved, &options.setup);
    cli_require(options.checkpoint_every >= 0 && (options.checkpoint || !options.checkpoint_every),
                "--checkpoint-every %d: needs --checkpoint and a positive number",
                options.checkpoint_every);
    cli_require(options.series_every == NOT_GIVEN || (options.series && options.series_every > 0),
                "--series-every %d: needs --series and a positive number", options.series_every);
    if (options.series_every == NOT_GIVEN)
        options.series_every = STEPS_PER_RECORD;
    options.manual = cli_choice("--communication", style, styles) == 1;
    options.steps = steps == NOT_GIVEN ? INT64_MAX : steps;
    if (options.end_time == -HUGE_VAL)
        options.end_time = steps == NOT_GIVEN ? options.setup.standard_end_time : HUGE_VAL;
    else
        cli_require(options.end_time >= 0 && isfinite(options.end_time),
                    "--end-time %g: not a time from 0 on", options.end_time);
    return options;
}

/* A gas that is no longer physical would only replace a good checkpoint. */
static void save(const struct flow *flow, const struct options *options)
{
    if (options->checkpoint && isfinite(flow->fastest))
        checkpoint_write(flow, options->checkpoint);
}

static void record(hpf_series *series, const struct flow *flow, const struct options *options)
{
    if (series && flow->steps % options->series_every == 0)
        series_record(series, flow);
}

/* Step until the end, or until the gas is no longer physical. Returns the seconds taken. */
static double advance(struct flow *flow, hpf_series *series, const struct options *options)
{
    const double start = cli_seconds();
    double shown = 0;

    while (flow->steps < options->steps && flow->time < options->end_time &&
           isfinite(flow->fastest)) {
        flow_step(flow, options->end_time);
        record(series, flow, options); /* first, so that a restart leaves no gap */
        if (options->checkpoint_every && flow->steps % options->checkpoint_every == 0)
            save(flow, options);
        if (cli_seconds() - shown > 0.1) {
            const double done =
                fmax((double)flow->steps / (double)options->steps, flow->time / options->end_time);
            cli_progress("step %" PRId64 ", time %.4f, %.0f%%", flow->steps, flow->time,
                         100 * done);
            shown = cli_seconds();
        }
    }
    cli_progress(NULL);
    return cli_seconds() - start;
}

static void report(const struct flow *flow, const double figure[FIGURES], const hpf_stats *stats,
                   double steps_per_second)
{
    const int64_t *extent = flow->setup.extent;

    cli_result("problem", "%s", problem_names[flow->setup.problem]);
    cli_result("cells", "%" PRId64 " x %" PRId64 " x %" PRId64, extent[0], extent[1], extent[2]);
    cli_result("ranks", "%d", hpf_context_size(flow->context));
    for (enum figure f = 0; f < FIGURES; f++)
        if (problem_has_figure(&flow->setup, f))
            cli_result(figure_names[f], "%.13g", figure[f]);
    cli_result("state_checksum", "%016" PRIx64, survey_checksum(flow));
    cli_result("schedules_built", "%" PRId64, stats->schedules_built);
    cli_result("messages_sent", "%" PRId64, stats->messages_sent);
    cli_result("bytes_sent", "%" PRId64, stats->bytes_sent);
    cli_result("cell_steps_per_second", "%.4g",
               (double)(extent[0] * extent[1] * extent[2]) * steps_per_second);
}

static void draw(const struct flow *flow, const char *path)
{
    const int error = path ? survey_picture(flow, path) : 0;
    cli_require(!error, "--image %s: %s", path, strerror(error));
}

int main(int argc, char **argv)
{
    double start[FIGURES], end[FIGURES];
    hpf_context *context;
    hpf_stats stats;
    int threading;

    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &threading);
    hpf_init(MPI_COMM_WORLD, NULL, &context);
    const struct options options = read_options(context, argc, argv);
    struct flow flow = {.context = context,
                        .setup = options.setup,
                        .manual = options.manual,
                        .memory = options.memory};

    flow_start(&flow, options.distribution);
    survey_figures(&flow, start);
    if (options.restart)
        checkpoint_read(&flow, options.restart);
    if (options.checkpoint)
        checkpoint_probe(context, options.checkpoint);
    draw(&flow, options.image); /* a path that cannot be written fails now, not after the run */
    hpf_series *series =
        options.series ? series_start(&flow, options.series, options.restart != NULL) : NULL;
    record(series, &flow, &options);

    const int64_t first_step = flow.steps;
    const double seconds = advance(&flow, series, &options);
    hpf_stats_get(flow.context, &stats);
    save(&flow, &options);

    survey_figures(&flow, end);
    report(&flow, end, &stats,
           flow.steps > first_step ? (double)(flow.steps - first_step) / seconds : 0);
    check_flow(&flow, options.end_time, start, end);
    draw(&flow, options.image);
    if (options.image)
        cli_result("image", "%s", options.image);
    const int status = check_summary();

    hpf_finalize(&flow.context);
    MPI_Finalize();
    return status;
}
