/* The tables that the text and the page both show, and how they write amounts. */
#include "report/tables.h"

#include <stdio.h>

/* Three digits, in the largest of four units that leaves a whole part. */
static hpfi_amount in_units(double value, const char *const units[4])
{
    hpfi_amount amount;
    int unit = 0;

    for (; value >= 999.5 && unit < 3; unit++)
        value /= 1000;
    snprintf(amount.text, sizeof amount.text, "%.*f %s",
             unit == 0 || value >= 99.95 ? 0 : 1 + (value < 9.995), value, units[unit]);
    return value == 0 ? (hpfi_amount){"0"} : amount;
}

hpfi_amount hpfi_as_time(double nanoseconds)
{
    return in_units(nanoseconds, (const char *const[]){"ns", "us", "ms", "s"});
}

hpfi_amount hpfi_as_bytes(double bytes)
{
    return in_units(bytes, (const char *const[]){"B", "kB", "MB", "GB"});
}

hpfi_amount hpfi_as_figure(hpfi_figure figure, double value)
{
    hpfi_amount count;

    if (figure <= HPFI_TIME_GPU_COPIES)
        return hpfi_as_time(value);
    if (figure >= HPFI_COUNT_BYTES_DIRECT && figure <= HPFI_COUNT_BYTES_FROM_DEVICE)
        return hpfi_as_bytes(value);
    snprintf(count.text, sizeof count.text, value < 1e9 ? "%.0f" : "%.3g", value);
    return count;
}

hpfi_amount hpfi_job_in_words(const hpfi_summary *summary)
{
    hpfi_amount words;

    snprintf(words.text, sizeof words.text, "%d rank%s of %d thread%s, %.16s", summary->ranks,
             summary->ranks == 1 ? "" : "s", summary->threads, summary->threads == 1 ? "" : "s",
             hpfi_as_time((double)summary->row->figure[HPFI_TIME_ELAPSED].max).text);
    return words;
}

const char *hpfi_kind_name(hpfi_row_kind kind)
{
    static const char *const names[HPFI_ROW_KINDS] = {[HPFI_ROW_TOTAL] = "total",
                                                      [HPFI_ROW_REGION] = "region",
                                                      [HPFI_ROW_SEQUENCE] = "sequence",
                                                      [HPFI_ROW_LOOP] = "loop",
                                                      [HPFI_ROW_TILED_LOOP] = "tiled loop",
                                                      [HPFI_ROW_PLAN] = "plan",
                                                      [HPFI_ROW_CALL] = "call"};

    return names[kind];
}

const char *hpfi_activity_name(hpfi_figure activity)
{
    static const char *const names[HPFI_ACTIVITIES] = {[HPFI_TIME_BUILDING] = "building",
                                                       [HPFI_TIME_COPYING] = "copying",
                                                       [HPFI_TIME_WAITING] = "waiting",
                                                       [HPFI_TIME_COMPUTING] = "computing"};

    return names[activity];
}

#define TABLE(title, caption, ...)                                                                 \
    {                                                                                              \
        title, caption, sizeof((hpfi_column[]){__VA_ARGS__}) / sizeof(hpfi_column),                \
        {                                                                                          \
            __VA_ARGS__                                                                            \
        }                                                                                          \
    }

static const hpfi_table times =
    TABLE("Time", "the mean of the ranks; a row includes the rows within it",
          {"calls", HPFI_COUNT_CALLS, HPFI_MAX}, {"elapsed", HPFI_TIME_ELAPSED, HPFI_MEAN},
          {"building", HPFI_TIME_BUILDING, HPFI_MEAN}, {"copying", HPFI_TIME_COPYING, HPFI_MEAN},
          {"waiting", HPFI_TIME_WAITING, HPFI_MEAN}, {"computing", HPFI_TIME_COMPUTING, HPFI_MEAN});

static const hpfi_table gpu_times =
    TABLE("Time on the GPU", "by its own clock; the mean of the ranks, and the most of any",
          {"kernels", HPFI_TIME_GPU_KERNELS, HPFI_MEAN}, {"max", HPFI_TIME_GPU_KERNELS, HPFI_MAX},
          {"copies", HPFI_TIME_GPU_COPIES, HPFI_MEAN}, {"max", HPFI_TIME_GPU_COPIES, HPFI_MAX});

static const hpfi_table balance =
    TABLE("Balance", "the least and the most of any rank", {"ranks", HPFI_TIME_ELAPSED, HPFI_RANKS},
          {"min elapsed", HPFI_TIME_ELAPSED, HPFI_MIN}, {"max", HPFI_TIME_ELAPSED, HPFI_MAX},
          {"min waiting", HPFI_TIME_WAITING, HPFI_MIN}, {"max", HPFI_TIME_WAITING, HPFI_MAX},
          {"min computing", HPFI_TIME_COMPUTING, HPFI_MIN}, {"max", HPFI_TIME_COMPUTING, HPFI_MAX});

static const hpfi_table messages = TABLE(
    "Messages", "sent by all ranks, by transport", {"direct", HPFI_COUNT_MESSAGES_DIRECT, HPFI_SUM},
    {"bytes", HPFI_COUNT_BYTES_DIRECT, HPFI_SUM},
    {"mailbox", HPFI_COUNT_MESSAGES_MAILBOX, HPFI_SUM},
    {"bytes", HPFI_COUNT_BYTES_MAILBOX, HPFI_SUM}, {"MPI", HPFI_COUNT_MESSAGES_MPI, HPFI_SUM},
    {"bytes", HPFI_COUNT_BYTES_MPI, HPFI_SUM}, {"within a rank", HPFI_COUNT_BYTES_LOCAL, HPFI_SUM});

static const hpfi_table device = TABLE("Host and device", "copied by all ranks",
                                       {"to device", HPFI_COUNT_BYTES_TO_DEVICE, HPFI_SUM},
                                       {"from device", HPFI_COUNT_BYTES_FROM_DEVICE, HPFI_SUM},
                                       {"arrays staged", HPFI_COUNT_ARRAYS_STAGED, HPFI_SUM});

static const hpfi_table caches =
    TABLE("Caches", "the most of any rank; hits and misses are of plans and loops",
          {"hits", HPFI_COUNT_CACHE_HITS, HPFI_MAX}, {"misses", HPFI_COUNT_CACHE_MISSES, HPFI_MAX},
          {"plans built", HPFI_COUNT_PLANS_BUILT, HPFI_MAX},
          {"schedules built", HPFI_COUNT_SCHEDULES_BUILT, HPFI_MAX},
          {"reused", HPFI_COUNT_SCHEDULES_REUSED, HPFI_MAX});

int hpfi_tables_of(const hpfi_summary *summary, hpfi_table tables[HPFI_MOST_TABLES])
{
    hpfi_table counters = {"Counters", "summed over threads and ranks", 0, {{0}}};
    int count = 0;

    for (int c = 0; c < summary->counters.count; c++)
        if (!*summary->faults.why[c])
            counters.column[counters.columns++] = (hpfi_column){
                summary->counters.name[c], (hpfi_figure)(HPFI_COUNT_FIRST_COUNTER + c), HPFI_SUM};
    tables[count++] = times;
    if (summary->row->figure[HPFI_TIME_GPU_KERNELS].max > 0 ||
        summary->row->figure[HPFI_TIME_GPU_COPIES].max > 0)
        tables[count++] = gpu_times;
    if (summary->ranks > 1)
        tables[count++] = balance;
    tables[count++] = messages;
    tables[count++] = device;
    tables[count++] = caches;
    if (counters.columns > 0)
        tables[count++] = counters;
    return count;
}

bool hpfi_table_shows(const hpfi_summary *summary, const hpfi_table *table,
                      const hpfi_summary_row *row)
{
    for (const hpfi_column *c = table->column; c < table->column + table->columns; c++)
        if (hpfi_is_measured(summary, row, c->figure) && row->figure[c->figure].max != 0)
            return true;
    return row->kind == HPFI_ROW_TOTAL;
}

hpfi_amount hpfi_table_cell(const hpfi_column *column, const hpfi_summary_row *row)
{
    const hpfi_rank_statistics *spread = &row->figure[column->figure];
    const double value[] = {[HPFI_MIN] = (double)spread->min,
                            [HPFI_MEAN] = hpfi_mean(row, column->figure),
                            [HPFI_MAX] = (double)spread->max,
                            [HPFI_SUM] = spread->sum,
                            [HPFI_RANKS] = row->ranks};

    return hpfi_as_figure(column->statistic == HPFI_RANKS ? HPFI_COUNT_CALLS : column->figure,
                          value[column->statistic]);
}
