/* What recording costs impact3d. docs/performance.md has the method. */
#include "common/harness.h"
#include "impact3d/survey.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { STEPS_PER_RUN = 2, MOST_SIZES = 16 };

/* The second shows how far two equal programs differ. */
static const struct {
    const char *name, *report, *trace, *counters;
} modes[] = {{"off", "", "", ""},
             {"off_again", "", "", ""},
             {"report", "html:/dev/null", "", ""},
             {"trace", "html:/dev/null", "/dev/null", ""},
             {"counters", "html:/dev/null", "", "perf::TASK-CLOCK,perf::PAGE-FAULTS"}};

enum { MODES = sizeof modes / sizeof *modes };

static void run_flow(void *flow)
{
    for (int step = 0; step < STEPS_PER_RUN; step++)
        flow_step(flow, HUGE_VAL);
}

static void print_figure(const char *label, int mode, const char *figure, double value)
{
    char name[64];

    snprintf(name, sizeof name, "%s.%s", modes[mode].name, figure);
    bench_figure(label, name, value);
}

static void compare(int size, double seconds)
{
    struct flow flow[MODES];
    bench_program programs[MODES];
    char label[32];

    snprintf(label, sizeof label, "size.%d", size);
    for (int m = 0; m < MODES; m++) {
        setenv("HPFRT_REPORT", modes[m].report, 1);
        setenv("HPFRT_TRACE", modes[m].trace, 1);
        setenv("HPFRT_COUNTERS", modes[m].counters, 1);
        flow[m] = (struct flow){.setup = make_setup(IMPLOSION, size, 0)};
        const double start = MPI_Wtime();
        hpf_init(MPI_COMM_WORLD, NULL, &flow[m].context);
        print_figure(label, m, "init_milliseconds", 1000 * (MPI_Wtime() - start));
        flow_start(&flow[m], "(*,*,BLOCK)");
        run_flow(&flow[m]);
        bench_check(survey_checksum(&flow[m]) == survey_checksum(flow), modes[m].name);
        programs[m] = (bench_program){.name = modes[m].name, .run = run_flow, .state = &flow[m]};
    }
    bench_compare(label, MODES, programs, seconds);
    for (int m = 0; m < MODES; m++) {
        print_figure(label, m, "time_over_off", programs[m].relative);
        const double start = MPI_Wtime();
        hpf_finalize(&flow[m].context);
        print_figure(label, m, "finalize_milliseconds", 1000 * (MPI_Wtime() - start));
    }
}

int main(int argc, char **argv)
{
    const char *list = "4,64";
    double seconds = 6;
    int sizes[MOST_SIZES];
    struct poptOption options[] = {{"sizes", 0, POPT_ARG_STRING | POPT_ARGFLAG_SHOW_DEFAULT, &list,
                                    0, "cells along a side", "SIZES"},
                                   BENCH_SECONDS_OPTION(&seconds),
                                   POPT_TABLEEND};

    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &(int){0});
    cli_parse(argc, argv, "Time impact3d with and without a report.", options);
    const int count = bench_list("--sizes", list, 4, 512, MOST_SIZES, sizes);
    for (int s = 0; s < count; s++)
        cli_require(sizes[s] % 2 == 0, "--sizes %d: not even", sizes[s]);
    for (int s = 0; s < count; s++)
        compare(sizes[s], seconds);
    return MPI_Finalize();
}
