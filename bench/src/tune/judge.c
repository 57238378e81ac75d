#include "judge.h"

#include "exchange/library.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* The least of many noisy times is too small, so the fastest few are timed afresh. */
enum { FINALISTS = 8 };
enum { MOST_REPEATS = 3, BOUNCES = 200 };

hpf_context *tuning_context(const char *transport)
{
    setenv("HPFRT_TUNE", "1", 1);
    unsetenv("HPFRT_TUNE_FILE");
    return library_context(transport);
}

/* The time of an empty message between the first two ranks, or 0 if there is only one. */
static double distance(void)
{
    double least = 1;
    int rank = 0, size = 0;

    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    for (int sample = 0; sample < 3 && rank < 2 && size > 1; sample++) {
        const double start = cli_seconds();
        for (int bounce = 0; bounce < BOUNCES; bounce++)
            if (bounce % 2 == rank)
                MPI_Send(NULL, 0, MPI_BYTE, 1 - rank, 0, MPI_COMM_WORLD);
            else
                MPI_Recv(NULL, 0, MPI_BYTE, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        least = fmin(least, (cli_seconds() - start) / BOUNCES);
    }
    MPI_Bcast(&least, 1, MPI_DOUBLE, 0, MPI_COMM_WORLD);
    return size > 1 ? least : 0;
}

void watch_cores(verdicts *all)
{
    all->distance = all->seconds > 0 ? distance() : 0;
}

static bool cores_have_moved(const verdicts *all)
{
    return all->distance > 0 && fabs(log(distance() / all->distance)) > log(1.5);
}

hpfi_result *latest_result(hpf_context *context, hpfi_tuned_kind kind)
{
    hpfi_group *group = &context->runtime.group;

    bench_check(hpfi_tuner_catch_up(group) == HPF_SUCCESS, "counting the trials");
    hpfi_result *results = group->tuner->results.items;
    for (size_t r = group->tuner->results.count; r-- > 0;)
        if (results[r].kind == kind)
            return &results[r];
    return NULL;
}

int admit(const entrant entrants[], int *count)
{
    for (int c = 0; c < *count; c++) {
        int alike = entrants[c].outcome == entrants[*count].outcome;
        MPI_Allreduce(MPI_IN_PLACE, &alike, 1, MPI_INT, MPI_LAND, MPI_COMM_WORLD);
        if (alike)
            return c;
    }
    return (*count)++;
}

static double per_step(const bench_program *program)
{
    return program->relative / ((const entrant *)program->state)->steps;
}

static int faster_first(const void *a, const void *b)
{
    return (per_step(a) > per_step(b)) - (per_step(a) < per_step(b));
}

static void print_verdict(verdicts *all, const char *label, int count, const bench_program field[],
                          const bench_program *tuned)
{
    const bench_program *best = field;
    char key[2 * LABEL_SIZE];

    for (int c = 0; c < count; c++) {
        snprintf(key, sizeof key, "%s.microseconds", field[c].name);
        bench_figure(label, key, 1e6 * field[0].median * per_step(&field[c]));
        best = per_step(&field[c]) < per_step(best) ? &field[c] : best;
    }
    snprintf(key, sizeof key, "%s.best", label);
    cli_result(key, "%s", best->name);
    snprintf(key, sizeof key, "%s.tuned", label);
    cli_result(key, "%s", tuned->name);
    bench_ratio(&all->by_rule, label, "default.ratio", per_step(best) / per_step(&field[0]));
    bench_ratio(&all->tuned, label, "tuned.ratio", per_step(best) / per_step(tuned));
}

void judge(verdicts *all, const char *label, bench_program how, int count, entrant entrants[],
           int tuned)
{
    bench_program field[MOST_ENTRANTS];
    const int seeded = tuned > 0 ? 2 : 1;
    const bool moved_early = cores_have_moved(all);

    for (int c = 0; c < count; c++) {
        field[c] = how;
        field[c].state = &entrants[c == 1 && tuned > 0 ? tuned : c == tuned && c > 0 ? 1 : c];
        field[c].name = ((entrant *)field[c].state)->name;
    }
    if (count > seeded + FINALISTS) {
        bench_time(count, field, 0);
        qsort(&field[seeded], (size_t)(count - seeded), sizeof *field, faster_first);
        count = seeded + FINALISTS;
    }
    cli_progress("timing %s", label);
    bench_time(count, field, all->seconds);
    cli_progress(NULL);
    const bool moved = moved_early || cores_have_moved(all);
    all->again = moved && all->repeats < MOST_REPEATS;
    if (!all->again && all->distance > 0)
        bench_figure(label, moved ? "unsteady_message_nanoseconds" : "message_nanoseconds",
                     1e9 * all->distance);
    all->repeats = all->again ? all->repeats + 1 : 0;
    all->distance = 0;
    if (!all->again)
        print_verdict(all, label, count, field, &field[seeded - 1]);
}
