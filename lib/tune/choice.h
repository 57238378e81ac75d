/* What tuning chooses, and how a winner is found among times. Nothing here needs MPI. */
#ifndef HPFI_TUNE_CHOICE_H
#define HPFI_TUNE_CHOICE_H

#include "base/memory.h"

enum { HPFI_KNOBS = 3, HPFI_BY_RULE = 0 };

/* A value for each knob. Zeros leave everything to the rules. */
typedef struct {
    int knob[HPFI_KNOBS];
} hpfi_choice;

/* A plan's knobs. The route is HPFI_DIRECT or HPFI_MAILBOX. */
enum { HPFI_KNOB_ROUTE, HPFI_KNOB_MESSAGES, HPFI_KNOB_THREADS };
/* MPI carries a message whole or segment by segment, and either may be cut below the eager limit.
 */
enum { HPFI_MERGED = 1, HPFI_PIPELINED, HPFI_MERGED_CUT, HPFI_PIPELINED_CUT };
enum { HPFI_ONE_THREAD = 1, HPFI_MANY_THREADS };

/* A sequence's knobs: bytes that tiles keep in use, steps of a pass, and cells of a kernel call. */
enum { HPFI_KNOB_CACHE, HPFI_KNOB_STEPS, HPFI_KNOB_CELLS };

typedef enum { HPFI_TUNED_PLAN, HPFI_TUNED_SEQUENCE } hpfi_tuned_kind;

/* The winner for all plans or sequences of one value. */
typedef struct {
    hpfi_tuned_kind kind;
    uint64_t key;
    int64_t ranks, bytes; /* only for a reader of the file */
    hpfi_choice choice;
} hpfi_result;

enum { HPFI_MOST_RESULTS = 4096 };

/* The latest for a key in a vector of results, or NULL. */
const hpfi_result *hpfi_results_find(const hpfi_vector *results, hpfi_tuned_kind kind,
                                     uint64_t key);

/* Candidates take turns in rounds. The first is the rule. */
enum { HPFI_MOST_CANDIDATES = 9, HPFI_MOST_ROUNDS = 15 };

typedef struct {
    double seconds[HPFI_MOST_CANDIDATES][HPFI_MOST_ROUNDS];
} hpfi_times;

/* Whose turn it is. Rounds go both ways, so that none always follows the same baseline. */
static inline int hpfi_candidate_at(int turn, int candidates)
{
    return turn / candidates % 2 ? candidates - 1 - turn % candidates : turn % candidates;
}

/* The fastest of the candidates from `first` to before `end`, or 0 unless it clearly beats the
 * rule. Each is judged by the median over the rounds of its time over the rule's. */
int hpfi_winner(const hpfi_times *times, int rounds, int first, int end);

#endif
