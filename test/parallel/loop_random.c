/* Seeded random loops, reflects and raw stores against the serial model. */
#include "parallel/scene.h"

#include <string.h>

static scene s;

static void run_both(scene_loop *l, int round)
{
    ASSERT_OK(hpf_loop_run(&l->loop));
    scene_loop_model(l, &s, 0);
    ASSERT_ALL(scene_matches(&s) && (l->op == HPF_COPY || l->result == l->model_result),
               "round %d: %s", round, random_map_describe(&s.layout));
}

START_TEST(loops_match_the_model)
{
    enum { LOOPS = 4, ACTIONS = 10 };
    generator random = {(uint64_t)job.size};
    scene_loop loop[LOOPS];

    for (int round = 0; round < model_cases(16); round++) {
        scene_open(&s, &random, &(scene_wishes){.reach = 2, .most_cells = 600, .any_format = true});
        for (int n = 0; n < LOOPS; n++)
            scene_loop_draw(&loop[n], &s, &random, true);
        for (int action = 0; action < ACTIONS; action++) {
            const int array = (int)draw(&random, 0, SCENE_ARRAYS - 1);
            hpf_halo halo = {.orthogonal = draw(&random, 0, 1)};
            halo.periodic[0] = draw(&random, 0, 1);
            if (draw(&random, 0, 5) == 0)
                scene_scribble(&s, array, (uint64_t)action);
            if (draw(&random, 0, 3) == 0)
                ASSERT_OK(hpf_reflect(1, &s.array[array].array, &halo));
            run_both(&loop[draw(&random, 0, LOOPS - 1)], round);
        }
        scene_close(&s);
    }
}
END_TEST

/* Whether every stored cell beyond a bound holds the model's value. */
static bool ghosts_match(int array)
{
    const scene_array *a = &s.array[array];
    hpf_range around[SCENE_DIMS];
    hpf_index index[SCENE_DIMS] = {0};

    for (int d = 0; d < s.ndims; d++)
        around[d] = (hpf_range){a->bounds[d].lo - 8, a->bounds[d].hi + 8, 1};
    FOR_EACH_INDEX(s.ndims, around, index) {
        const uint64_t *cell = hpf_array_at(a->array, index);
        bool beyond = false;
        for (int d = 0; d < s.ndims; d++)
            beyond |= index[d] < a->bounds[d].lo || index[d] > a->bounds[d].hi;
        if (cell && beyond && *cell != scene_value(&s, array, index, 0))
            return false;
    }
    return true;
}

START_TEST(boundary_fills_match_the_model)
{
    generator random = {100 + (uint64_t)job.size};

    for (int round = 0; round < model_cases(16); round++) {
        scene_open(&s, &random, &(scene_wishes){.reach = 1, .most_cells = 300, .any_format = true});
        hpf_array *const arrays[] = {s.array[0].array, s.array[1].array, s.array[2].array};
        ASSERT_OK(hpf_boundary_fill(COUNT_OF(arrays), arrays, NULL));
        ASSERT_ALL(ghosts_match(0) && ghosts_match(1) && ghosts_match(2) && scene_matches(&s),
                   "round %d: %s", round, random_map_describe(&s.layout));
        scene_close(&s);
    }
}
END_TEST

enum { MARGIN = 3 };

/* Which of this rank's shadow cells are up to date, by the model's account. */
static bool fresh[SCENE_ARRAYS][SCENE_CELLS];

/* The cells from other ranks that a loop without expansion reads and lacks. */
static int64_t count_stale(const scene_loop *l)
{
    hpf_bounds padded[SCENE_DIMS];
    hpf_index index[SCENE_DIMS] = {0}, at[SCENE_DIMS], source[SCENE_DIMS];
    int64_t stale = 0;

    for (int d = 0; d < s.ndims; d++)
        padded[d] = (hpf_bounds){s.layout.bounds[d].lo - MARGIN, s.layout.bounds[d].hi + MARGIN};
    FOR_EACH_INDEX(s.ndims, l->section, index)
        for (int r = 0; r < l->reads && random_map_owns(&s.layout, job.rank, index); r++)
            for (int o = 0; o < l->read[r].count; o++) {
                for (int d = 0; d < s.ndims; d++) {
                    const hpf_index lo = s.layout.bounds[d].lo, n = s.layout.bounds[d].hi - lo + 1;
                    at[d] = index[d] + l->read[r].offset[o][d];
                    source[d] = lo + ((at[d] - lo) % n + n) % n;
                }
                bool *known = &fresh[l->read[r].array][element_number(s.ndims, padded, at)];
                stale += !*known && !random_map_owns(&s.layout, job.rank, source);
                *known = true;
            }
    memset(fresh[l->target], 0, sizeof fresh[l->target]);
    return stale;
}

START_TEST(exactly_the_stale_cells_that_are_read_travel)
{
    generator random = {200 + (uint64_t)job.size};
    scene_loop loop;

    for (int round = 0; job.size > 1 && round < model_cases(8); round++) {
        scene_open(&s, &random,
                   &(scene_wishes){.reach = 2, .most_cells = 400, .all_periodic = true});
        memset(fresh, 0, sizeof fresh);
        for (int action = 0; action < 6; action++) {
            scene_loop_draw(&loop, &s, &random, true);
            memset(loop.loop.expand, 0, sizeof loop.loop.expand);
            const int64_t before = job_stats().bytes_sent, expected = 8 * count_stale(&loop);
            run_both(&loop, round);
            const int64_t excess = job_sum(job_stats().bytes_sent - before - expected);
            ASSERT_ALL(excess == 0, "%ld bytes too many in round %d: %s", (long)excess, round,
                       random_map_describe(&s.layout));
        }
        scene_close(&s);
    }
}
END_TEST

enum { MOST_LOOPS = 4 };

static void run_sequence(scene_loop loop[], int count, generator *random, int round, int *tiled)
{
    hpf_sequence_options options = {.steps_per_pass = (int)draw(random, 0, 3)};
    hpf_loop loops[MOST_LOOPS];
    hpf_sequence *sequence = NULL;
    hpf_sequence_info info;

    for (int n = 0; n < count; n++) {
        loops[n] = loop[n].loop;
        loops[n].results_unread = draw(random, 0, 3) > 0;
    }
    for (int d = 0; d < s.ndims; d++)
        options.tile[d] = draw(random, 0, 5);
    ASSERT_OK(hpf_sequence_create(count, loops, &options, &sequence));
    info = hpf_sequence_inquire(sequence);
    *tiled += info.tiled;
    for (int run = 0; run < 2; run++) {
        const hpf_index steps = draw(random, 1, 5);
        bool reduced = true;
        ASSERT_OK(hpf_sequence_run(sequence, steps));
        for (hpf_index step = 0; step < steps; step++)
            for (int n = 0; n < count; n++)
                scene_loop_model(&loop[n], &s, step);
        for (int n = 0; n < count; n++)
            reduced &= loop[n].op == HPF_COPY || loop[n].result == loop[n].model_result;
        ASSERT_ALL(scene_matches(&s) && reduced, "round %d: %s", round,
                   random_map_describe(&s.layout));
        run_both(&loop[0], round);
    }
    hpf_sequence_destroy(&sequence);
}

START_TEST(sequences_match_the_model)
{
    generator random = {300 + (uint64_t)job.size};
    const int rounds = model_cases(24) + 2;
    scene_loop loop[MOST_LOOPS];
    int tiled = 0;

    for (int round = 0; round < rounds; round++) {
        const int count = (int)draw(&random, 2, MOST_LOOPS);
        scene_open(&s, &random,
                   &(scene_wishes){.reach = round % 3 ? 1 : 2,
                                   .extra_shadow = round % 5 == 4 ? 12 : 0,
                                   .most_cells = 2000});
        for (int n = 0; n < count; n++)
            scene_loop_draw(&loop[n], &s, &random, round % 4 == 3);
        run_sequence(loop, count, &random, round, &tiled);
        scene_close(&s);
    }
    ASSERT_ALL(2 * tiled >= rounds, "only %d of %d were tiled", tiled, rounds);
}
END_TEST

TEST_SUITE("loop_random", loops_match_the_model, boundary_fills_match_the_model,
           exactly_the_stale_cells_that_are_read_travel, sequences_match_the_model)
