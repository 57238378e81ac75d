/* The search among a plan's candidates. */
#include "tune/plan_search.h"

#include "comm/wait.h"

enum {
    ROUNDS = 11,
    /* A turn's first runs bring the candidate's buffers and both mailbox slots into the caches. */
    UNTIMED_RUNS = 2,
    /* Short runs vary more, so a turn times about this much traffic. */
    TIMED_BYTES = 4 << 20,
    MOST_TIMED_RUNS = 8
};

void hpfi_plan_search_init(hpfi_plan_search *contest, const hpfi_result *subject,
                           const int values[HPFI_KNOBS])
{
    const int64_t more = TIMED_BYTES / (subject->bytes + 1);
    int count = 1;

    *contest = (hpfi_plan_search){.result = *subject, .request = MPI_REQUEST_NULL};
    contest->runs_per_turn =
        UNTIMED_RUNS + (more < MOST_TIMED_RUNS ? 1 + (int)more : MOST_TIMED_RUNS);
    for (int k = 0; k < HPFI_KNOBS; k++) {
        contest->first[k] = count;
        for (int value = 1; value <= values[k]; value++)
            contest->candidate[count++].knob[k] = value;
    }
    contest->first[HPFI_KNOBS] = count;
}

/* The knobs act on different parts of a run, so each has its own winner. */
static void decide(hpfi_plan_search *contest)
{
    for (int k = 0; k < HPFI_KNOBS; k++) {
        const int winner =
            hpfi_winner(&contest->times, ROUNDS, contest->first[k], contest->first[k + 1]);
        contest->result.choice.knob[k] = contest->candidate[winner].knob[k];
    }
    contest->state = HPFI_DECIDED;
}

hpf_status hpfi_plan_search_begin(hpfi_plan_search *contest, hpfi_group *group,
                                  const hpfi_choice **choice, double **seconds)
{
    const int candidates = contest->first[HPFI_KNOBS];
    const int turn = contest->begun / contest->runs_per_turn;
    bool counted = false;

    *choice = NULL;
    *seconds = NULL;
    if (turn < ROUNDS * candidates) {
        const int c = hpfi_candidate_at(turn, candidates);
        *choice = &contest->candidate[c];
        if (contest->begun++ % contest->runs_per_turn >= UNTIMED_RUNS)
            *seconds = &contest->times.seconds[c][turn / candidates];
        return HPF_SUCCESS;
    }
    if (contest->state == HPFI_TRYING) {
        contest->state = HPFI_COUNTING;
        HPFI_PASS(
            hpfi_mpi(MPI_Iallreduce(MPI_IN_PLACE, &contest->times, candidates * HPFI_MOST_ROUNDS,
                                    MPI_DOUBLE, MPI_MAX, group->comm, &contest->request)));
    }
    if (contest->state == HPFI_COUNTING)
        HPFI_PASS(hpfi_collective_test(group, &contest->request, &counted));
    if (counted)
        decide(contest);
    return HPF_SUCCESS;
}

hpf_status hpfi_plan_search_wait(hpfi_plan_search *contest, hpfi_group *group)
{
    if (contest->state != HPFI_COUNTING)
        return HPF_SUCCESS;
    HPFI_PASS(hpfi_collective_wait(group, &contest->request));
    decide(contest);
    return HPF_SUCCESS;
}
