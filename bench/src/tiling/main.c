/* Stencils with shadows of their own width: a sequence against the same loops run in turn. */
#include "common/harness.h"
#include "problems.h"

#include <math.h>

static const char *const NAMES[] = {"heat", "wave", NULL};
static const int SIZES[] = {320, 384};

typedef struct {
    int size, sweeps, sweeps_per_pass, periodic;
    const char *distribution;
    double seconds;
} settings;

typedef struct {
    hpf_sequence *sequence;
    int sweeps;
} run;

static void sweep(void *state)
{
    const run *r = state;
    hpf_sequence_run(r->sequence, r->sweeps / 2);
}

static problem_summary solve(problem *p, run *r)
{
    problem_start(p);
    sweep(r);
    return problem_summarise(p);
}

static void compare(hpf_context *context, problem_kind kind, const settings *s)
{
    const char *label = NAMES[kind];
    const int size = s->size > 0 ? s->size : SIZES[kind];
    run untiled = {.sweeps = s->sweeps}, tiled = {.sweeps = s->sweeps};
    bench_contender contender[] = {{.name = "untiled", .run = sweep, .state = &untiled},
                                   {.name = "sequence", .run = sweep, .state = &tiled}};
    problem p;

    problem_open(&p, context, kind, size, s->distribution, s->periodic);
    hpf_sequence_create(2, p.step, &(hpf_sequence_options){.untiled = true}, &untiled.sequence);
    hpf_sequence_create(2, p.step,
                        &(hpf_sequence_options){.steps_per_pass = s->sweeps_per_pass / 2},
                        &tiled.sequence);
    const problem_summary plain = solve(&p, &untiled);
    bench_check(solve(&p, &tiled).checksum == plain.checksum && isfinite(plain.sum_of_squares),
                "the sequence against its loops, bit for bit");
    cli_result(label, "%d^3, verified, sum of squares %.7g", size, plain.sum_of_squares);
    bench_time(2, contender, s->seconds);

    const hpf_sequence_info info = hpf_sequence_inquire(tiled.sequence);
    const double updates = pow(size, 3) * s->sweeps;
    bench_figure(label, "sweeps_per_pass", info.tiled ? 2 * info.steps_per_pass : 1);
    bench_figure(label, "rows_per_tile", (double)info.tile[1]);
    bench_figure(label, "planes_per_tile", (double)info.tile[2]);
    bench_figure(label, "untiled.updates_per_second", updates / contender[0].median);
    bench_figure(label, "sequence.updates_per_second", updates / contender[1].median);
    bench_figure(label, "over_untiled", 1 / contender[1].relative);
    hpf_sequence_destroy(&untiled.sequence);
    hpf_sequence_destroy(&tiled.sequence);
    problem_close(&p);
}

int main(int argc, char **argv)
{
    settings s = {.sweeps = 24, .distribution = "(*, *, BLOCK)", .seconds = 3};
    const char *only = NULL;
    struct poptOption table[] = {
        {"problem", 0, POPT_ARG_STRING, &only, 0, "heat or wave; both by default", "NAME"},
        {"size", 0, POPT_ARG_INT, &s.size, 0, "edge of the cube (heat: 320, wave: 384)", "N"},
        {"sweeps", 0, POPT_ARG_INT | POPT_ARGFLAG_SHOW_DEFAULT, &s.sweeps, 0, "in a run", "N"},
        {"sweeps-per-pass", 0, POPT_ARG_INT, &s.sweeps_per_pass, 0, "0 leaves it to the library",
         "N"},
        {"distribute", 0, POPT_ARG_STRING | POPT_ARGFLAG_SHOW_DEFAULT, &s.distribution, 0,
         "an HPF distribution", "TEXT"},
        {"periodic", 0, POPT_ARG_NONE, &s.periodic, 0, "in place of zeros around the cube", NULL},
        BENCH_SECONDS_OPTION(&s.seconds),
        POPT_TABLEEND};
    hpf_context *context;

    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &(int){0});
    cli_parse(argc, argv, "Time sequences of stencil loops against the same loops untiled.", table);
    cli_require(s.size >= 0 && s.size <= 2048, "--size must be from 1 to 2048");
    cli_require(s.sweeps >= 2 && s.sweeps <= 10000 && s.sweeps % 2 == 0,
                "--sweeps must be even, from 2 to 10000");
    cli_require(s.sweeps_per_pass >= 0 && s.sweeps_per_pass <= 64 && s.sweeps_per_pass % 2 == 0,
                "--sweeps-per-pass must be even, from 0 to 64");
    const int chosen = only ? cli_choice("--problem", only, NAMES) : -1;
    hpf_init(MPI_COMM_WORLD, NULL, &context);
    for (int kind = HEAT; kind <= WAVE; kind++)
        if (chosen < 0 || chosen == kind)
            compare(context, (problem_kind)kind, &s);
    hpf_finalize(&context);
    return MPI_Finalize();
}
