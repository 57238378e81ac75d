/* Drawing advice from the figures. docs/profiling.md and hpfrt-explain state these rules. */
#include "report/advice.h"

#include "base/arith.h"
#include "report/tables.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { OFTEN = 10, MOST_PER_TOPIC = 3, FINDING_SIZE = HPFI_REMARK_SIZE - HPFI_ROW_NAME_SIZE - 32 };

_Static_assert(HPFI_LAST_ADVICE *MOST_PER_TOPIC <= HPFI_MOST_REMARKS, "no room for the advice");

/* A rule gives the share of the run that is at stake in a row, and says what it found there. It
 * gives 0 if it does not apply. */
typedef double rule(const hpfi_summary *summary, const hpfi_summary_row *row,
                    char finding[FINDING_SIZE]);

static int64_t most(const hpfi_summary_row *row, hpfi_figure figure)
{
    return row->figure[figure].max;
}

static double share_of_run(const hpfi_summary *summary, double nanoseconds)
{
    return nanoseconds / (hpfi_mean(summary->row, HPFI_TIME_ELAPSED) + 1);
}

static double mean_share(const hpfi_summary *summary, const hpfi_summary_row *row,
                         hpfi_figure figure)
{
    return share_of_run(summary, hpfi_mean(row, figure));
}

/* The others only hold such rows, and would repeat what is said of those. */
static bool is_innermost(const hpfi_summary_row *row)
{
    return row->kind == HPFI_ROW_LOOP || row->kind == HPFI_ROW_PLAN || row->kind == HPFI_ROW_CALL;
}

static bool is_call(const hpfi_summary_row *row, const char *prefix)
{
    return row->kind == HPFI_ROW_CALL && strncmp(row->name, prefix, strlen(prefix)) == 0;
}

static double rebuilt(const hpfi_summary *summary, const hpfi_summary_row *row,
                      char finding[FINDING_SIZE])
{
    const int64_t builds =
        hpfi_max(most(row, HPFI_COUNT_CACHE_MISSES), hpfi_max(most(row, HPFI_COUNT_SCHEDULES_BUILT),
                                                              most(row, HPFI_COUNT_PLANS_BUILT)));
    const double share = mean_share(summary, row, HPFI_TIME_BUILDING);

    if (!is_innermost(row) || is_call(row, "hpf_sequence_create") || builds < OFTEN ||
        2 * builds < most(row, HPFI_COUNT_CALLS) || share < 0.01)
        return 0;
    snprintf(finding, FINDING_SIZE,
             "built %" PRId64 " times in %" PRId64
             " calls, which took %.0f%% of the run. Keep the arrays, sections, indices and plans "
             "from step to step.",
             builds, most(row, HPFI_COUNT_CALLS), 100 * share);
    return share;
}

static double back_to_back(const hpfi_summary *summary, const hpfi_summary_row *row,
                           char finding[FINDING_SIZE])
{
    const int64_t count = most(row, HPFI_COUNT_BACK_TO_BACK);

    if (!is_innermost(row) || count < OFTEN)
        return 0;
    snprintf(finding, FINDING_SIZE,
             "came straight after a reflect of other arrays %" PRId64
             " times. Give all the arrays to one hpf_reflect or one plan, and each neighbour gets "
             "one message.",
             count);
    return mean_share(summary, row, HPFI_TIME_ELAPSED);
}

static double imbalance(const hpfi_summary *summary, const hpfi_summary_row *row,
                        char finding[FINDING_SIZE])
{
    const hpfi_rank_statistics *computing = &row->figure[HPFI_TIME_COMPUTING];
    const double mean = hpfi_mean(row, HPFI_TIME_COMPUTING), longest = (double)computing->max;
    const double share = share_of_run(summary, longest - mean);

    if (longest < 1.2 * mean || share < 0.05)
        return 0;
    snprintf(finding, FINDING_SIZE,
             "took rank %d %s to compute, and the mean rank %s. An even share would save up to "
             "%.0f%% of the run.",
             computing->max_rank, hpfi_as_time(longest).text, hpfi_as_time(mean).text, 100 * share);
    return share;
}

static double untiled(const hpfi_summary *summary, const hpfi_summary_row *row,
                      char finding[FINDING_SIZE])
{
    const double share = mean_share(summary, row, HPFI_TIME_ELAPSED);

    if (!*row->note || share < 0.01)
        return 0;
    snprintf(finding, FINDING_SIZE, "took %.0f%% of the run. Its tiling is limited because %s.",
             100 * share, row->note);
    return share;
}

/* What even the slowest rank waits for is not imbalance. */
static double waiting(const hpfi_summary *summary, const hpfi_summary_row *row,
                      char finding[FINDING_SIZE])
{
    const double least = (double)row->figure[HPFI_TIME_WAITING].min;
    const double share = share_of_run(summary, least);

    if (row->kind == HPFI_ROW_TOTAL || row->kind == HPFI_ROW_REGION || row->ranks < 2 ||
        most(row, HPFI_COUNT_CALLS) < OFTEN || share < 0.2)
        return 0;
    snprintf(finding, FINDING_SIZE,
             "kept each of its ranks waiting for at least %s, or %.0f%% of the run. Exchange less "
             "often, or compute between a begin and its end.",
             hpfi_as_time(least).text, 100 * share);
    return share;
}

static double staged(const hpfi_summary *summary, const hpfi_summary_row *row,
                     char finding[FINDING_SIZE])
{
    const double bytes =
        row->figure[HPFI_COUNT_BYTES_TO_DEVICE].sum + row->figure[HPFI_COUNT_BYTES_FROM_DEVICE].sum;

    if (!is_innermost(row) || most(row, HPFI_COUNT_ARRAYS_STAGED) < OFTEN)
        return 0;
    snprintf(finding, FINDING_SIZE,
             "copied a device array to or from the host %" PRId64
             " times, and all ranks moved %s between the two. Keep all its operands on the GPU, "
             "write it as a loop, or call it less often.",
             most(row, HPFI_COUNT_ARRAYS_STAGED), hpfi_as_bytes(bytes).text);
    return mean_share(summary, row, HPFI_TIME_ELAPSED);
}

static double crowded(const hpfi_summary *summary, const hpfi_summary_row *row,
                      char finding[FINDING_SIZE])
{
    if (row->kind != HPFI_ROW_TOTAL || summary->crowded.threads <= summary->crowded.processors)
        return 0;
    snprintf(finding, FINDING_SIZE,
             "had %d threads on %d processor%s on the node of rank %d, so its times include "
             "waiting for one. Use fewer ranks, or lower OMP_NUM_THREADS.",
             summary->crowded.threads, summary->crowded.processors,
             summary->crowded.processors == 1 ? "" : "s", summary->crowded.rank);
    return 1;
}

static double recreated(const hpfi_summary *summary, const hpfi_summary_row *row,
                        char finding[FINDING_SIZE])
{
    const double share = mean_share(summary, row, HPFI_TIME_ELAPSED);

    if (!(is_call(row, "hpf_array_") || is_call(row, "hpf_sequence_create")) ||
        most(row, HPFI_COUNT_CALLS) < 10 * (int64_t)OFTEN || share < 0.05)
        return 0;
    snprintf(finding, FINDING_SIZE,
             "came %" PRId64 " times, which took %.0f%% of the run. Make these once, before the "
             "steps.",
             most(row, HPFI_COUNT_CALLS), 100 * share);
    return share;
}

static double denormals(const hpfi_summary *summary, const hpfi_summary_row *row,
                        char finding[FINDING_SIZE])
{
    const int64_t boxes = most(row, HPFI_COUNT_DENORMAL_BOXES);
    const double share = mean_share(summary, row, HPFI_TIME_COMPUTING);

    if ((row->kind != HPFI_ROW_LOOP && row->kind != HPFI_ROW_SEQUENCE) || boxes < OFTEN ||
        share < 0.05)
        return 0;
    snprintf(finding, FINDING_SIZE,
             "met denormal numbers in %" PRId64 " boxes, and computed for %.0f%% of the run. Many "
             "processors are slow with those. If they may count as zeros, set "
             "HPFRT_FLUSH_DENORMALS=1.",
             boxes, 100 * share);
    return share;
}

static bool is_advised(const hpfi_summary *summary, hpfi_topic topic, const hpfi_summary_row *row)
{
    for (int a = 0; a < summary->pieces_of_advice; a++)
        if (summary->advice[a].topic == topic && summary->advice[a].row == row)
            return true;
    return false;
}

/* Of those that are left; NULL if the rule applies to none. */
static const hpfi_summary_row *worst_row(const hpfi_summary *summary, hpfi_topic topic, rule *judge)
{
    const hpfi_summary_row *worst = NULL;
    double largest = 0;
    char unused[FINDING_SIZE];

    for (const hpfi_summary_row *row = summary->row; row < summary->row + summary->rows; row++) {
        const double share = judge(summary, row, unused);
        if (share > largest && !is_advised(summary, topic, row)) {
            largest = share;
            worst = row;
        }
    }
    return worst;
}

static void advise_on(hpfi_summary *summary, hpfi_topic topic, rule *judge)
{
    const hpfi_summary_row *row;
    char finding[FINDING_SIZE];

    for (int n = 0; n < MOST_PER_TOPIC && (row = worst_row(summary, topic, judge)); n++) {
        hpfi_advice *advice = &summary->advice[summary->pieces_of_advice++];
        advice->topic = topic;
        advice->row = row;
        judge(summary, row, finding);
        if (row->kind == HPFI_ROW_TOTAL)
            snprintf(advice->text, sizeof advice->text, "The whole run %s", finding);
        else
            snprintf(advice->text, sizeof advice->text, "The %s \"%s\" %s",
                     hpfi_kind_name(row->kind), row->name, finding);
    }
}

void hpfi_advise(hpfi_summary *summary)
{
    static rule *const rules[HPFI_LAST_ADVICE + 1] = {
        [HPFI_ADVICE_REBUILT] = rebuilt,     [HPFI_ADVICE_BACK_TO_BACK] = back_to_back,
        [HPFI_ADVICE_IMBALANCE] = imbalance, [HPFI_ADVICE_UNTILED] = untiled,
        [HPFI_ADVICE_WAITING] = waiting,     [HPFI_ADVICE_STAGED] = staged,
        [HPFI_ADVICE_CROWDED] = crowded,     [HPFI_ADVICE_RECREATED] = recreated,
        [HPFI_ADVICE_DENORMALS] = denormals};

    for (hpfi_topic topic = HPFI_ADVICE_REBUILT; topic <= HPFI_LAST_ADVICE; topic++)
        advise_on(summary, topic, rules[topic]);
}
