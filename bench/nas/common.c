/* Start-up, the clock, verification and random numbers, for every port. */
#include "nas/common.h"

#include "common/cli.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ALIGNMENT = 64, STREAMS = 32 };

nas_run nas_start(int argc, char **argv, const char *name, const char *purpose)
{
    static const char *const classes[] = {"S", "W", "A", "B", NULL};
    char *chosen = NULL;
    struct poptOption options[] = {
        {"class", 0, POPT_ARG_STRING, &chosen, 0, "the problem's size (default: S)", "S|W|A|B"},
        POPT_TABLEEND};
    nas_run run = {.problem = NAS_S};

    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &(int){0});
    cli_parse(argc, argv, purpose, options);
    if (chosen)
        run.problem = (nas_class)cli_choice("--class", chosen, classes);
    free(chosen);
    hpf_init(MPI_COMM_WORLD, NULL, &run.context);
    run.threads = hpf_context_threads(run.context);
    hpf_reduce_scalars(run.context, 1,
                       &(hpf_scalars){.data = &run.threads, .type = HPF_INT32, .op = HPF_MAX});
    cli_result("port", "%s", name);
    cli_result("class", "%s", classes[run.problem]);
    cli_result("ranks", "%d", hpf_context_size(run.context));
    cli_result("threads", "%d", run.threads);
    return run;
}

void nas_clock_start(nas_run *run)
{
    hpf_barrier(run->context);
    run->started = cli_seconds();
}

void nas_clock_stop(nas_run *run)
{
    run->seconds = cli_seconds() - run->started;
    hpf_reduce_scalars(run->context, 1,
                       &(hpf_scalars){.data = &run->seconds, .type = HPF_DOUBLE, .op = HPF_MAX});
}

void nas_verify_that(nas_run *run, const char *name, bool holds)
{
    run->checks++;
    if (holds)
        return;
    run->failures++;
    cli_result("failed", "%s", name);
}

void nas_verify(nas_run *run, const char *name, double value, double official, double tolerance)
{
    char complaint[128];

    cli_result(name, "%.14g", value);
    snprintf(complaint, sizeof complaint, "%s, which should be %.14g", name, official);
    nas_verify_that(run, complaint, fabs(value - official) <= tolerance * fabs(official));
}

int nas_finish(nas_run *run, double operations)
{
    const bool verified = run->checks > 0 && run->failures == 0;

    cli_result("checks", "%d", run->checks);
    cli_result("verified", "%s", verified ? "yes" : "no");
    cli_result("seconds", "%.6f", run->seconds);
    cli_result("mops", "%.2f", operations / run->seconds * 1e-6);
    hpf_finalize(&run->context);
    MPI_Finalize();
    return verified ? EXIT_SUCCESS : EXIT_FAILURE;
}

void *nas_allocate(size_t count, size_t size)
{
    const size_t bytes = (count * size / ALIGNMENT + 1) * ALIGNMENT;
    void *memory = aligned_alloc(ALIGNMENT, bytes);

    if (!memory) {
        fprintf(stderr, "no memory for %zu bytes\n", bytes);
        MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
        abort();
    }
    return memset(memory, 0, bytes);
}

uint64_t nas_jump(uint64_t state, hpf_index steps)
{
    /* 2^46 divides 2^64, so products may wrap round. */
    for (uint64_t power = NAS_MULTIPLIER; steps > 0; steps /= 2, power *= power)
        if (steps % 2)
            state *= power;
    return state & NAS_STATE_MASK;
}

/* Interleaved streams, each of which leaps over the others, fill a vector's lanes. */
void nas_random_fill(uint64_t *state, hpf_index count, double numbers[])
{
    const uint64_t leap = nas_jump(1, STREAMS);
    uint64_t stream[STREAMS];
    hpf_index done = 0;

    for (int s = 0; s < STREAMS; s++)
        stream[s] = (s ? stream[s - 1] : *state) * NAS_MULTIPLIER;
    for (; done + STREAMS <= count; done += STREAMS) {
#pragma omp simd
        for (int s = 0; s < STREAMS; s++) {
            numbers[done + s] = (double)(int64_t)(stream[s] & NAS_STATE_MASK) * 0x1p-46;
            stream[s] *= leap;
        }
    }
    *state = nas_jump(*state, done);
    for (; done < count; done++)
        numbers[done] = nas_random(state);
}
