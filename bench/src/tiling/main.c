/* Stencils with shadows of their own width: a sequence against the same loops run in turn. */
#include "common/harness.h"
#include "problems.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *name;
    problem_kind kind;
    int size;
    const char *distribution;
    bool periodic;
} test_case;

/* The first three are the default. The rest are where tiling is hard, or of little use. */
enum { MAIN_CASES = 3 };
static const test_case CASES[] = {{"heat", HEAT, 320, "(*, *, BLOCK)", false},
                                  {"wave", WAVE, 384, "(*, *, BLOCK)", false},
                                  {"wave_by_rows", WAVE_BY_ROWS, 384, "(*, *, BLOCK)", false},
                                  {"heat_periodic", HEAT, 256, "(*, *, BLOCK)", true},
                                  {"heat_cut_planes", HEAT, 256, "(*, BLOCK, *)", false},
                                  {"heat_cut_rows", HEAT, 256, "(BLOCK, *, *)", false},
                                  {"heat_medium", HEAT, 128, "(*, *, BLOCK)", false},
                                  {"heat_small", HEAT, 64, "(*, *, BLOCK)", true},
                                  {"wave_periodic", WAVE, 256, "(*, *, BLOCK)", true},
                                  {"wave_medium", WAVE, 128, "(*, *, BLOCK)", false},
                                  {"plate", PLATE, 4096, "(*, BLOCK)", false},
                                  {"plate_cut_rows", PLATE, 4096, "(BLOCK, *)", true},
                                  {"plate_medium", PLATE, 1100, "(*, BLOCK)", true},
                                  {"plate_small", PLATE, 100, "(*, BLOCK)", false}};

typedef struct {
    int size, sweeps, sweeps_per_pass;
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

static void compare(hpf_context *context, const test_case *c, const settings *s,
                    bench_ratios *ratios)
{
    const hpf_sequence_options options = {.steps_per_pass = s->sweeps_per_pass / 2};
    run untiled = {.sweeps = s->sweeps}, tiled = {.sweeps = s->sweeps};
    bench_program program[] = {{.name = "untiled", .run = sweep, .state = &untiled},
                               {.name = "sequence", .run = sweep, .state = &tiled}};
    problem p;

    problem_open(&p, context, c->kind, s->size > 0 ? s->size : c->size, c->distribution,
                 c->periodic);
    hpf_sequence_create(2, p.step, &(hpf_sequence_options){.untiled = true}, &untiled.sequence);
    hpf_sequence_create(2, p.step, &options, &tiled.sequence);
    const problem_summary plain = solve(&p, &untiled);
    bench_check(solve(&p, &tiled).checksum == plain.checksum && isfinite(plain.sum_of_squares),
                "the sequence against its loops, bit for bit");
    cli_result(c->name, "verified, sum of squares %.7g", plain.sum_of_squares);
    bench_time(2, program, s->seconds);

    const hpf_sequence_info info = hpf_sequence_inquire(tiled.sequence);
    const double updates = p.cells * s->sweeps;
    bench_figure(c->name, "sweeps_per_pass", info.tiled ? 2 * info.steps_per_pass : 1);
    bench_figure(c->name, "untiled.updates_per_second", updates / program[0].median);
    bench_figure(c->name, "sequence.updates_per_second", updates / program[1].median);
    bench_ratio(ratios, c->name, "over_untiled", 1 / program[1].relative);
    hpf_sequence_destroy(&untiled.sequence);
    hpf_sequence_destroy(&tiled.sequence);
    problem_close(&p);
}

static bool is_chosen(size_t n, const char *wanted)
{
    if (!wanted)
        return n < MAIN_CASES;
    return strcmp(wanted, "all") == 0 || strcmp(wanted, CASES[n].name) == 0 ||
           (strcmp(wanted, "others") == 0 && n >= MAIN_CASES);
}

int main(int argc, char **argv)
{
    settings s = {.sweeps = 24, .seconds = 2};
    char *wanted = NULL;
    struct poptOption table[] = {
        {"case", 0, POPT_ARG_STRING, &wanted, 0, "a case's name, others or all (the first three)",
         "NAME"},
        {"size", 0, POPT_ARG_INT, &s.size, 0, "edge of the cube or square, if not the case's", "N"},
        {"sweeps", 0, POPT_ARG_INT | POPT_ARGFLAG_SHOW_DEFAULT, &s.sweeps, 0, "in a run", "N"},
        {"sweeps-per-pass", 0, POPT_ARG_INT, &s.sweeps_per_pass, 0, "0 leaves it to the library",
         "N"},
        BENCH_SECONDS_OPTION(&s.seconds),
        POPT_TABLEEND};
    bench_ratios ratios = {0};
    hpf_context *context;

    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &(int){0});
    cli_parse(argc, argv, "Time sequences of stencil loops against the same loops untiled.", table);
    cli_require(s.size >= 0 && s.size <= 4096, "--size must be from 1 to 4096");
    cli_require(s.sweeps >= 2 && s.sweeps <= 10000 && s.sweeps % 2 == 0,
                "--sweeps must be even, from 2 to 10000");
    cli_require(s.sweeps_per_pass >= 0 && s.sweeps_per_pass <= 64 && s.sweeps_per_pass % 2 == 0,
                "--sweeps-per-pass must be even, from 0 to 64");
    hpf_init(MPI_COMM_WORLD, NULL, &context);
    for (size_t n = 0; n < sizeof CASES / sizeof *CASES; n++)
        if (is_chosen(n, wanted))
            compare(context, &CASES[n], &s, &ratios);
    cli_require(ratios.count > 0, "there is no case '%s'", wanted);
    bench_summary(&ratios, "over_untiled");
    free(wanted);
    hpf_finalize(&context);
    return MPI_Finalize();
}
