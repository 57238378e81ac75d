#include "common/harness.h"

#include <math.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FEWEST_ROUNDS = 3, WANTED_ROUNDS = 25, MOST_ROUNDS = 255, PAGE = 4096, KEY_SIZE = 256 };

typedef struct {
    long runs; /* in one sample */
    double samples[MOST_ROUNDS];
} record;

static double slowest(double seconds)
{
    MPI_Allreduce(MPI_IN_PLACE, &seconds, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    return seconds;
}

/* The mean time of a run on this rank. */
static double time_runs(const bench_program *program, long runs)
{
    const long batches = program->prepare ? runs : 1;
    double total = 0;

    for (long batch = 0; batch < batches; batch++) {
        if (program->prepare)
            program->prepare(program->state);
        MPI_Barrier(MPI_COMM_WORLD);
        const double start = cli_seconds();
        for (long run = runs / batches; run > 0; run--)
            program->run(program->state);
        total += cli_seconds() - start;
    }
    return total / (double)runs;
}

/* How many runs, with their preparation, fill a sample of this length. */
static long runs_in(const bench_program *program, double length)
{
    for (long runs = 1;; runs *= 4) {
        const double start = cli_seconds();
        time_runs(program, runs);
        const double took = slowest(cli_seconds() - start);
        if (took > length / 4)
            return (long)fmax(1, (double)runs * length / took);
    }
}

static int ascending(const void *a, const void *b)
{
    const double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

static double quantile(const double sorted[], int count, double share)
{
    const double at = share * (count - 1), part = at - floor(at);
    return (1 - part) * sorted[(int)floor(at)] + part * sorted[(int)ceil(at)];
}

static double median_ratio(const record *a, const record *b, int rounds)
{
    double ratios[MOST_ROUNDS];

    for (int round = 0; round < rounds; round++)
        ratios[round] = a->samples[round] / b->samples[round];
    qsort(ratios, (size_t)rounds, sizeof *ratios, ascending);
    return quantile(ratios, rounds, 0.5);
}

void bench_time(int count, bench_program programs[], double seconds)
{
    cli_require(seconds >= 0 && seconds <= 3600, "--seconds %g: not from 0 to 3600", seconds);
    record *records = bench_alloc((size_t)count * sizeof *records);
    int rounds = 0;

    for (int c = 0; c < count; c++) {
        /* A first run may set things up, and says nothing about the next. */
        time_runs(&programs[c], 1);
        records[c].runs = seconds > 0 ? runs_in(&programs[c], seconds / count / WANTED_ROUNDS) : 1;
    }
    const double start = cli_seconds();
    while (rounds < FEWEST_ROUNDS ||
           (rounds < MOST_ROUNDS && slowest(cli_seconds() - start) < seconds)) {
        for (int turn = 0; turn < count; turn++) {
            /* Both ways round, so that none always follows the same baseline. */
            const int c = rounds % 2 ? count - 1 - turn : turn;
            /* The baselines have emptied the caches, which a time loop would find warm. */
            if (seconds > 0 && records[c].runs > 1)
                time_runs(&programs[c], 1);
            records[c].samples[rounds] = slowest(time_runs(&programs[c], records[c].runs));
        }
        rounds++;
    }
    for (int c = 0; c < count; c++)
        programs[c].relative = median_ratio(&records[c], &records[0], rounds);
    for (int c = 0; c < count; c++) {
        double *samples = records[c].samples;
        qsort(samples, (size_t)rounds, sizeof *samples, ascending);
        programs[c].median = quantile(samples, rounds, 0.5);
        programs[c].spread = (quantile(samples, rounds, 0.75) - quantile(samples, rounds, 0.25)) /
                             programs[c].median;
    }
    free(records);
}

void bench_compare(const char *label, int count, bench_program programs[], double seconds)
{
    char key[KEY_SIZE];

    cli_progress("timing %s", label);
    bench_time(count, programs, seconds);
    cli_progress(NULL);
    for (int c = 0; c < count; c++) {
        snprintf(key, sizeof key, "%s.%s.microseconds", label, programs[c].name);
        cli_result(key, "%.3f", 1e6 * programs[c].median);
        snprintf(key, sizeof key, "%s.%s.spread", label, programs[c].name);
        cli_result(key, "%.3f", programs[c].spread);
    }
}

const bench_program *bench_fastest(int count, const bench_program programs[])
{
    const bench_program *best = programs;

    for (int c = 1; c < count; c++)
        if (programs[c].median < best->median)
            best = &programs[c];
    return best;
}

void bench_figure(const char *label, const char *name, double value)
{
    char key[KEY_SIZE];

    snprintf(key, sizeof key, "%s.%s", label, name);
    cli_result(key, "%.4g", value);
}

void bench_ratio(bench_ratios *ratios, const char *label, const char *name, double ratio)
{
    bench_figure(label, name, ratio);
    ratios->least = ratios->count++ ? fmin(ratios->least, ratio) : ratio;
    ratios->sum_of_logs += log(ratio);
}

void bench_summary(const bench_ratios *ratios, const char *name)
{
    if (!ratios->count)
        return;
    bench_figure(name, "geometric_mean", exp(ratios->sum_of_logs / ratios->count));
    bench_figure(name, "least", ratios->least);
}

void bench_check(bool holds, const char *what)
{
    if (slowest(!holds) == 0)
        return;
    cli_result("check", "FAILED: %s", what);
    MPI_Finalize();
    exit(EXIT_FAILURE);
}

void *bench_alloc(size_t bytes)
{
    void *memory = NULL;

    if (posix_memalign(&memory, PAGE, bytes ? bytes : 1) != 0) {
        fprintf(stderr, "no memory for %zu bytes\n", bytes);
        MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
        abort();
    }
    return memset(memory, 0, bytes);
}

int bench_list(const char *option, const char *text, int lo, int hi, int most, int values[])
{
    int count = 0;

    for (const char *at = text;;) {
        char *end = NULL;
        const long value = strtol(at, &end, 10);
        const bool read = end != at && value >= lo && value <= hi;
        end += strspn(end, " ");
        cli_require(read && (*end == ',' || !*end) && count < most,
                    "%s %s: not a list of up to %d numbers from %d to %d", option, text, most, lo,
                    hi);
        values[count++] = (int)value;
        if (!*end)
            return count;
        at = end + 1;
    }
}
