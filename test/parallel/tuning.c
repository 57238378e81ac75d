/* Plans and sequences while they are tuned, and afterwards. The times are rigged, not waited for.
 */
#include "api/handles.h"
#include "parallel/scene.h"
#include "plan/host/host.h"
#include "tune/tuner.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { TRANSFERS = 3 };

static generator source;

static hpfi_tuner *start_tuning(void)
{
    const bool was_on = job.context->runtime.group.settings.tune;

    ASSERT_OK(hpf_finalize(&job.context));
    setenv("HPFRT_TUNE", "1", 1);
    const hpf_status status =
        hpf_init(MPI_COMM_WORLD, &(hpf_context_options){.errors = HPF_ERRORS_RETURN}, &job.context);
    setenv("HPFRT_TUNE", was_on ? "1" : "0", 1);
    ASSERT_OK(status);
    return job.context->runtime.group.tuner;
}

/* Two arrays on a ring of slabs, in one plan. */
typedef struct {
    model_array array[2];
    model_transfer transfer[2];
    hpf_plan *plan;
} ring;

static void open_ring(ring *one, const model_map *map)
{
    for (int a = 0; a < 2; a++) {
        model_array_create(&source, map, HPF_DOUBLE, &(hpf_array_options){.shadow = {[2] = {1, 1}}},
                           MODEL_CREATED, &one->array[a]);
        model_halo_periodic(&one->array[a], &one->transfer[a]);
    }
    one->plan = model_plan(2, one->transfer);
    ASSERT_OK(hpf_plan_commit(one->plan));
}

static void close_ring(ring *one)
{
    ASSERT_OK(hpf_plan_destroy(&one->plan));
    for (int a = 0; a < 2; a++)
        model_array_destroy(&one->array[a]);
}

static bool exchanged(int count, const model_transfer transfers[], int arrays, model_array array[])
{
    bool right = true;

    model_exchange(count, transfers);
    for (int a = 0; a < arrays; a++) {
        right &= model_matches(&array[a]);
        model_scramble(&source, &array[a]);
    }
    return right;
}

/* Both are in flight at once, and ranks end them in different orders. */
static bool run_both(ring two[2])
{
    bool right = true;

    for (int r = 0; r < 2; r++)
        right &= hpf_plan_begin(two[r].plan) == HPF_SUCCESS;
    for (int r = 0; r < 2; r++)
        right &= hpf_plan_end(two[(r + job.rank) % 2].plan) == HPF_SUCCESS;
    for (int r = 0; r < 2; r++)
        right &= exchanged(2, two[r].transfer, 2, two[r].array);
    return right;
}

/* Skip the rest of the trials. Each rank has a favourite that is slow on another. */
static void rig(hpfi_plan_search *contest, int winner)
{
    const int candidates = contest->first[HPFI_KNOBS];

    contest->begun = HPFI_MOST_ROUNDS * candidates * contest->runs_per_turn;
    for (int c = 0; c < candidates; c++) {
        const bool favourite = job.size > 1 && c > 0 && c % 2 == job.rank % 2;
        for (int round = 0; round < HPFI_MOST_ROUNDS; round++)
            contest->times.seconds[c][round] = c == winner ? 2 : favourite ? 1 : 3;
    }
}

static bool has_choice(const hpf_plan *plan, const hpfi_choice *choice)
{
    const hpfi_host_exchange *host = hpfi_host_of(plan->exchange);
    bool has = !host->trial && memcmp(&host->choice, choice, sizeof *choice) == 0;

    for (const hpfi_host_peer *peer = host->peer; peer < host->end; peer++) {
        const int route = choice->knob[HPFI_KNOB_ROUTE];
        has &= memcmp(&peer->choice, choice, sizeof *choice) == 0;
        has &= !route || !peer->channel || (int)peer->message[HPFI_FROM].common->route == route;
    }
    return has;
}

START_TEST(all_ranks_come_to_the_winner_of_the_slowest)
{
    static ring two[2];
    static model_map map;
    const hpfi_tuner *tuner = start_tuning();

    for (int winner = 0, candidates = 1; winner < candidates; winner++) {
        const hpf_index edge = (job.size > 2 ? 8 : 48) + winner;
        bool right = true;
        source = (generator){(uint64_t)winner};
        model_map_slabs((hpf_index[]){edge, edge, job.size}, 2, &map);
        open_ring(&two[0], &map);
        open_ring(&two[1], &map);
        hpfi_plan_search *contest = tuner->contests;
        ASSERT_ALL(contest ? tuner->unrecorded == 1 : getenv("HPFRT_TRANSPORT") != NULL,
                   "equal plans share a contest");
        candidates = contest ? contest->first[HPFI_KNOBS] : 0;
        const hpfi_choice expected = contest ? contest->candidate[winner] : (hpfi_choice){0};
        right &= run_both(two);
        if (contest)
            rig(contest, winner);
        /* Ranks hear of the winner in different runs. */
        for (int run = 0; run < 100 && job_sum(hpfi_host_of(two[0].plan->exchange)->trial ||
                                               hpfi_host_of(two[1].plan->exchange)->trial) > 0;
             run++) {
            usleep(run % job.size == job.rank ? 300 : 0);
            right &= run_both(two);
        }
        right &= run_both(two);
        ASSERT_ALL(right && has_choice(two[0].plan, &expected) &&
                       has_choice(two[1].plan, &expected),
                   "winner %d", winner);
        close_ring(&two[1]);
        open_ring(&two[1], &map);
        ASSERT_ALL(has_choice(two[1].plan, &expected) & run_both(two), "a later plan, winner %d",
                   winner);
        close_ring(&two[0]);
        close_ring(&two[1]);
    }
}
END_TEST

START_TEST(random_plans_match_the_model_under_every_candidate)
{
    static model_map map;
    static model_array array[TRANSFERS];
    static model_transfer transfer[TRANSFERS];
    const hpfi_tuner *tuner = start_tuning();

    source = (generator){700 + (uint64_t)job.size};
    for (int round = 0; round < model_cases(12); round++) {
        bool right = true;
        model_map_random(&source, false, &map);
        for (int t = 0; t < TRANSFERS; t++) {
            model_array_random(&source, &map, &array[t]);
            model_halo_random(&source, &array[t], true, &transfer[t]);
            transfer[t].reverse = round % 4 == 3;
            transfer[t].op =
                transfer[t].reverse ? model_op_random(&source, array[t].type) : HPF_COPY;
        }
        hpf_plan *plan = model_plan(TRANSFERS, transfer);
        ASSERT_OK(hpf_plan_commit(plan));
        hpfi_plan_search *contest = hpfi_host_of(plan->exchange)->trial ? tuner->contests : NULL;
        for (int turn = 0; contest && turn < 2 * contest->first[HPFI_KNOBS]; turn++) {
            contest->begun = turn * contest->runs_per_turn;
            right &= hpf_plan_run(plan) == HPF_SUCCESS;
            right &= exchanged(TRANSFERS, transfer, TRANSFERS, array);
        }
        ASSERT_ALL(right, "round %d: %s", round, map.text);
        ASSERT_OK(hpf_plan_destroy(&plan));
        for (int t = 0; t < TRANSFERS; t++)
            model_array_destroy(&array[t]);
    }
}
END_TEST

static hpfi_result *result_of_sequence(const hpfi_tuner *tuner, size_t first)
{
    hpfi_result *result = tuner->results.items;

    for (size_t r = tuner->results.count; r-- > first;)
        if (result[r].kind == HPFI_TUNED_SEQUENCE)
            return &result[r];
    return NULL;
}

static bool follows_model(hpf_sequence *sequence, scene *s, scene_loop loop[2], hpf_index steps)
{
    bool right = hpf_sequence_run(sequence, steps) == HPF_SUCCESS;

    for (hpf_index step = 0; step < steps; step++)
        for (int n = 0; n < 2; n++)
            scene_loop_model(&loop[n], s, step);
    for (int n = 0; n < 2; n++)
        right &= loop[n].op == HPF_COPY || loop[n].result == loop[n].model_result;
    return right && scene_matches(s);
}

/* Caches and calls of a few cells cut even these small arrays into many tiles. */
START_TEST(random_sequences_match_the_model_during_the_search_and_after)
{
    static scene s;
    const hpfi_tuner *tuner = start_tuning();
    int searched = 0;

    /* Where ranks share cores, the hundreds of passes take too long. */
    if (job.size > 3)
        return;
    source = (generator){800 + (uint64_t)job.size};
    for (int round = 0; round < 100 && searched < (job.size > 2 ? 1 : model_cases(2)); round++) {
        const size_t first = tuner->results.count;
        hpf_sequence *sequence = NULL;
        scene_loop loop[2];
        hpf_loop loops[2];
        bool right = true;
        scene_open(&s, &source, &(scene_wishes){.reach = 1, .most_cells = 1500});
        for (int n = 0; n < 2; n++) {
            scene_loop_draw(&loop[n], &s, &source, false);
            loops[n] = loop[n].loop;
            loops[n].results_unread = round % 3 > 0;
        }
        ASSERT_OK(hpf_sequence_create(2, loops, NULL, &sequence));
        const bool tiled = hpf_sequence_inquire(sequence).tiled;
        for (int run = 0; tiled && run < 800 && !result_of_sequence(tuner, first); run++)
            right &= follows_model(sequence, &s, loop, draw(&source, 1, 6));
        ASSERT_ALL(right && tiled == (result_of_sequence(tuner, first) != NULL), "round %d", round);
        for (int again = 0; tiled && again < 3; again++) {
            const int steps = (int)draw(&source, 1, 40);
            result_of_sequence(tuner, first)->choice =
                (hpfi_choice){{(int)draw(&source, 1, 2000), steps, (int)draw(&source, 1, 20)}};
            ASSERT_OK(hpf_sequence_create(2, loops, NULL, &sequence));
            right = hpf_sequence_inquire(sequence).steps_per_pass <= steps;
            ASSERT_ALL(follows_model(sequence, &s, loop, 7) && right, "round %d, %d steps", round,
                       steps);
        }
        searched += tiled;
        scene_close(&s);
    }
    ASSERT_ALL(searched > 0, "no sequence was tiled");
}
END_TEST

TEST_SUITE("tuning", all_ranks_come_to_the_winner_of_the_slowest,
           random_plans_match_the_model_under_every_candidate,
           random_sequences_match_the_model_during_the_search_and_after)
