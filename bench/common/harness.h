/* Timing for every benchmark. It uses MPI, which must be initialised, and no part of libhpfrt.
 * All calls are collective over MPI_COMM_WORLD, and all ranks get the same figures. */
#ifndef BENCH_COMMON_HARNESS_H
#define BENCH_COMMON_HARNESS_H

#include "common/cli.h"

#include <stddef.h>

/* One way of doing the work that a comparison times. */
typedef struct {
    const char *name;
    void (*run)(void *state);
    void *state;
    /* If not NULL: called before each run, with a barrier after it, and not timed. */
    void (*prepare)(void *state);
    /* Set by bench_time(): seconds per run on the slowest rank, and the distance between the
     * quartiles as a share of that median. */
    double median, spread;
    /* Also: the median over the rounds of its time over the first program's. A machine whose
     * speed drifts disturbs this less than it does a ratio of medians. */
    double relative;
} bench_program;

/* The row of a popt table for the time that each comparison may take. */
#define BENCH_SECONDS_OPTION(seconds)                                                              \
    {                                                                                              \
        "seconds", 0, POPT_ARG_DOUBLE | POPT_ARGFLAG_SHOW_DEFAULT, seconds, 0,                     \
            "time to spend on each comparison", "S"                                                \
    }

/* Time the programs in turn, round after round, for about `seconds` in all. However short that
 * is, each runs once to warm up and three times more. */
void bench_time(int count, bench_program programs[], double seconds);

/* bench_time(), then print `LABEL.NAME.microseconds` and `LABEL.NAME.spread` for each. */
void bench_compare(const char *label, int count, bench_program programs[], double seconds);

/* The one with the least median. Local. */
const bench_program *bench_fastest(int count, const bench_program programs[]);

/* Print `LABEL.NAME = value`, to four figures. A speed ratio is the baseline's time over ours. */
void bench_figure(const char *label, const char *name, double value);

/* Ratios over several cases. Starts as zeros. */
typedef struct {
    int count;
    double sum_of_logs, least;
} bench_ratios;

/* bench_figure(), and remember the ratio. */
void bench_ratio(bench_ratios *ratios, const char *label, const char *name, double ratio);
/* Print `NAME.geometric_mean` and `NAME.least`, if there were any. */
void bench_summary(const bench_ratios *ratios, const char *name);

/* Unless `holds` on every rank, say that `what` failed its check and exit with 1. */
void bench_check(bool holds, const char *what);

/* Zeroed memory aligned to a page, for free(). Aborts the job if there is none. Local. */
void *bench_alloc(size_t bytes);

/* Read a list such as "8,16,32" into at most `most` values from `lo` to `hi`, and return how many.
 * Anything else ends the program, naming the option. */
int bench_list(const char *option, const char *text, int lo, int hi, int most, int values[]);

/* Bytes per second, over all ranks and their threads. Only the bytes that a loop names count: 8,
 * 16 and 24 per element. */
typedef struct {
    double read, copy, triad;
} bench_bandwidth;

/* bench_compare() with those three loops, on vectors of 128 MiB on each rank, as further
 * programs: a shared machine's bandwidth changes from second to second. Also prints
 * `LABEL.{read,copy,triad}.gb_per_second`. */
bench_bandwidth bench_compare_with_memory(const char *label, int count, bench_program programs[],
                                          double seconds);

#endif
