/* The step of examples/lbm on all ranks, against the same formulas in plain C on one core. */
#include "common/harness.h"
#include "lbm/channel.h"
#include "plain.h"

#include <stdlib.h>
#include <string.h>

enum { PLAIN, UNTILED, TILED, CONTENDERS };

typedef struct {
    int steps;
    plain_channel *plain; /* on rank 0 */
    channel *library;
} run;

static void advance(void *state)
{
    const run *r = state;

    if (r->library)
        channel_advance(r->library, r->steps);
    else if (r->plain)
        plain_advance(r->plain, r->steps);
}

/* Rank 0 compares every population, a plane at a time. */
static bool same_bits(const plain_channel *plain, const channel *c, bool compares)
{
    const hpf_index n = c->problem.size[X];
    double *buffer = bench_alloc((size_t)(n * n * VELOCITIES) * sizeof *buffer);
    bool same = true;

    for (hpf_index k = 0; k < n; k++) {
        hpf_join(buffer, 0, c->f, (hpf_range[]){HPF_ALL, HPF_ALL, {k, k, 1}, HPF_ALL}, NULL);
        for (hpf_index row = 0; compares && row < n * VELOCITIES; row++)
            same &= memcmp(buffer + row * n, &HPF_AT(plain->f, 0, row % n, k, row / n),
                           (size_t)n * sizeof *buffer) == 0;
    }
    free(buffer);
    return same;
}

int main(int argc, char **argv)
{
    int size = 96, steps = 8;
    double seconds = 5;
    struct poptOption table[] = {
        {"size", 0, POPT_ARG_INT | POPT_ARGFLAG_SHOW_DEFAULT, &size, 0, "edge of the cube", "N"},
        {"steps", 0, POPT_ARG_INT | POPT_ARGFLAG_SHOW_DEFAULT, &steps, 0, "in a timed run", "N"},
        BENCH_SECONDS_OPTION(&seconds),
        POPT_TABLEEND};
    hpf_context *context;
    plain_channel plain = {0};
    channel untiled, tiled;

    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &(int){0});
    cli_parse(argc, argv, "Time the lattice Boltzmann step against plain C on one core.", table);
    cli_require(size >= 4 && size <= 512, "--size must be from 4 to 512");
    cli_require(steps >= 2 && steps <= 1000 && steps % 2 == 0,
                "--steps must be even, from 2 to 1000");
    hpf_init(MPI_COMM_WORLD, NULL, &context);

    const channel_problem problem = {{size, size, size}, size / 6., 0.1, 1e-6};
    const bool first = hpf_context_rank(context) == 0;
    run runs[CONTENDERS] = {
        {steps, first ? &plain : NULL, NULL}, {steps, NULL, &untiled}, {steps, NULL, &tiled}};
    bench_program program[CONTENDERS] = {
        {.name = "plain", .run = advance, .state = &runs[PLAIN]},
        {.name = "library_untiled", .run = advance, .state = &runs[UNTILED]},
        {.name = "library", .run = advance, .state = &runs[TILED]}};

    if (first)
        plain = plain_start(problem);
    channel_start(&untiled, context, problem, "(*, *, BALANCED)", true, HPF_HOST);
    channel_start(&tiled, context, problem, "(*, *, BALANCED)", false, HPF_HOST);
    /* Long enough for the sphere's wake to cross every periodic face. */
    for (int done = 0; done < size / 2; done += steps)
        for (int c = 0; c < CONTENDERS; c++)
            advance(&runs[c]);
    bench_check(same_bits(&plain, &untiled, first), "the untiled steps against plain C");
    bench_check(same_bits(&plain, &tiled, first), "the tiled steps against plain C");
    cli_result("verified", "yes");

    bench_time(CONTENDERS, program, seconds);
    for (int c = 0; c < CONTENDERS; c++) {
        bench_figure(program[c].name, "milliseconds_per_step", 1e3 * program[c].median / steps);
        bench_figure(program[c].name, "spread", program[c].spread);
        if (c != PLAIN)
            bench_figure(program[c].name, "over_plain", 1 / program[c].relative);
    }
    plain_free(&plain);
    hpf_finalize(&context);
    return MPI_Finalize();
}
