/* The knobs that tuning may set, and how a winner is picked from timings. */
#include "tune/choice.h"

/* A smaller gain is as likely to be noise. */
static const double CLEAR_WIN = 0.98;

const hpfi_result *hpfi_results_find(const hpfi_vector *results, hpfi_tuned_kind kind, uint64_t key)
{
    const hpfi_result *all = results->items;

    for (size_t r = results->count; r-- > 0;)
        if (all[r].key == key && all[r].kind == kind)
            return &all[r];
    return NULL;
}

static double median_ratio(const double seconds[], const double by_rule[], int rounds)
{
    double sorted[HPFI_MOST_ROUNDS] = {1};

    for (int round = 0; round < rounds; round++) {
        /* A coarse clock may not have moved. */
        const double ratio =
            seconds[round] > 0 && by_rule[round] > 0 ? seconds[round] / by_rule[round] : 1;
        int at = round;
        for (; at > 0 && sorted[at - 1] > ratio; at--)
            sorted[at] = sorted[at - 1];
        sorted[at] = ratio;
    }
    return sorted[rounds / 2];
}

int hpfi_winner(const hpfi_times *times, int rounds, int first, int end)
{
    double least = CLEAR_WIN;
    int winner = 0;

    for (int c = first; c < end; c++) {
        const double ratio = median_ratio(times->seconds[c], times->seconds[0], rounds);
        if (ratio < least) {
            least = ratio;
            winner = c;
        }
    }
    return winner;
}
