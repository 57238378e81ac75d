/* The trials of all plans of one value, on the program's own runs. Nothing here waits.
 *
 * The candidate of a run follows from the number of runs begun, which all ranks count alike. The
 * begin after the last trial starts a reduction of the times. Each rank learns the winner when that
 * ends, so some learn it many runs before others. */
#ifndef HPFI_TUNE_PLAN_SEARCH_H
#define HPFI_TUNE_PLAN_SEARCH_H

#include "comm/group.h"
#include "tune/choice.h"

typedef enum { HPFI_TRYING, HPFI_COUNTING, HPFI_DECIDED } hpfi_plan_search_state;

typedef struct hpfi_plan_search {
    struct hpfi_plan_search *next;
    hpfi_plan_search_state state;
    hpfi_result result; /* its choice is the rule until it is decided */
    bool recorded;      /* among the tuner's results */
    /* The rule, and then each other value of each knob in turn, from `first[knob]` on. */
    hpfi_choice candidate[HPFI_MOST_CANDIDATES];
    int first[HPFI_KNOBS + 1];
    int runs_per_turn, begun;
    hpfi_times times;
    MPI_Request request;
} hpfi_plan_search;

/* Knob k has the values from 1 to `values[k]` to try. */
void hpfi_plan_search_init(hpfi_plan_search *contest, const hpfi_result *subject,
                           const int values[HPFI_KNOBS]);

static inline bool hpfi_plan_search_tries(const hpfi_plan_search *contest, int knob)
{
    return contest->first[knob] < contest->first[knob + 1];
}

/* Count a begin. While there are trials left, `choice` is this run's candidate, and its time is to
 * be added to `*seconds` unless that is NULL. Afterwards both are NULL. */
hpf_status hpfi_plan_search_begin(hpfi_plan_search *contest, hpfi_group *group,
                                  const hpfi_choice **choice, double **seconds);

/* Wait for the winner, if the trials are over. All ranks must have made the same begins. */
hpf_status hpfi_plan_search_wait(hpfi_plan_search *contest, hpfi_group *group);

#endif
