/* Seeded random runs of solver.h's loops, alone and in sequences, between remaps and other stores.
 */
#include "parallel/solver.h"

#include <stdio.h>

enum { MOST_LOOPS = 3 };

static solver the_solver;

static void close_solver(void)
{
    solver_close(&the_solver);
}

static void run_loops(solver *s, generator *random, int seed)
{
    static solver_loop drawn[MOST_LOOPS];
    const bool in_sequence = draw(random, 0, 2) == 0;
    const int count = in_sequence ? (int)draw(random, 1, MOST_LOOPS) : 1;
    /* A pipeline's third run is the first to use its mailboxes again. */
    const int steps = (int)draw(random, 1, 4);
    hpf_loop loops[MOST_LOOPS];
    hpf_sequence *sequence = NULL;
    hpf_status status = HPF_SUCCESS;

    for (int l = 0; l < count; l++) {
        solver_loop_draw(&drawn[l], s, random);
        loops[l] = drawn[l].loop;
    }
    if (in_sequence) {
        const hpf_sequence_options options = {.tile = {3, 2, 2}};
        status = hpf_sequence_create(count, loops, &options, &sequence);
        if (status == HPF_SUCCESS)
            status = hpf_sequence_run(sequence, steps);
        hpf_sequence_destroy(&sequence);
    }
    for (int step = 0; step < steps; step++) {
        if (!in_sequence && status == HPF_SUCCESS)
            status = hpf_loop_run(loops);
        for (int l = 0; l < count; l++)
            solver_loop_model(&drawn[l]);
    }
    bool right = status == HPF_SUCCESS && solver_matches(s);
    for (int l = 0; l < count; l++)
        right &= !loops[l].reduction[0].data || drawn[l].sum == drawn[l].model_sum;
    for (int l = 0; !right && l < count; l++)
        fprintf(stderr, "loop %d:%s\n", l, solver_loop_describe(&drawn[l]));
    ASSERT_ALL(
        right, "seed %d, %d steps %s: %s\n%s", seed, steps, in_sequence ? "in a sequence" : "alone",
        status == HPF_SUCCESS ? "wrong values" : hpf_last_error(), random_map_describe(&s->layout));
}

START_TEST(loops_of_solvers_match_the_model)
{
    solver *s = &the_solver;

    job.clean_up = close_solver;
    for (int seed = 0; seed < model_cases(16); seed++) {
        generator random = {(uint64_t)(seed + 1000000 * job.size)};
        solver_open(s, &random);
        for (int round = 0; round < 6; round++) {
            const int64_t between = draw(&random, 0, 7);
            if (between == 0)
                solver_remap(s, &random);
            else if (between == 1)
                solver_scribble(s, (int)draw(&random, 0, SOLVER_ARRAYS - 1), (uint64_t)round);
            run_loops(s, &random, seed);
        }
        solver_close(s);
    }
}
END_TEST

TEST_SUITE("solver_random", loops_of_solvers_match_the_model)
