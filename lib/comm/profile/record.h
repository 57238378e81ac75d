/* Recording for the report and the trace. While neither is asked for, a group has no recorder, and
 * each hook is one test of that pointer. Only the thread that called the library may use them. */
#ifndef HPFI_COMM_PROFILE_RECORD_H
#define HPFI_COMM_PROFILE_RECORD_H

#include "comm/group.h"

enum { HPFI_MOST_COUNTERS = 8 };

/* What is known of each row. Times are in nanoseconds. */
typedef enum {
    /* The activities: a rank is in exactly one at any moment. */
    HPFI_TIME_BUILDING,
    HPFI_TIME_COPYING,
    HPFI_TIME_WAITING,
    HPFI_TIME_COMPUTING,
    HPFI_TIME_ELAPSED,
    HPFI_COUNT_CALLS,
    HPFI_COUNT_MESSAGES_DIRECT,
    HPFI_COUNT_MESSAGES_MAILBOX,
    HPFI_COUNT_MESSAGES_MPI,
    HPFI_COUNT_BYTES_DIRECT,
    HPFI_COUNT_BYTES_MAILBOX,
    HPFI_COUNT_BYTES_MPI,
    HPFI_COUNT_BYTES_LOCAL,
    HPFI_COUNT_BYTES_TO_DEVICE,
    HPFI_COUNT_BYTES_FROM_DEVICE,
    HPFI_COUNT_ARRAYS_STAGED,
    HPFI_COUNT_CACHE_HITS,
    HPFI_COUNT_CACHE_MISSES,
    HPFI_COUNT_SCHEDULES_REUSED,
    HPFI_COUNT_SCHEDULES_BUILT,
    HPFI_COUNT_PLANS_BUILT,
    HPFI_COUNT_BACK_TO_BACK, /* reflects that came straight after one of other arrays */
    HPFI_COUNT_FIRST_COUNTER,
    HPFI_FIGURES = HPFI_COUNT_FIRST_COUNTER + HPFI_MOST_COUNTERS
} hpfi_figure;

typedef enum {
    HPFI_ROW_TOTAL,
    HPFI_ROW_REGION,
    HPFI_ROW_SEQUENCE,
    HPFI_ROW_LOOP,
    HPFI_ROW_TILED_LOOP,
    HPFI_ROW_PLAN,
    HPFI_ROW_CALL,
    HPFI_ROW_KINDS
} hpfi_row_kind;

typedef struct hpfi_recorder hpfi_recorder;
typedef struct hpfi_row hpfi_row;

#define HPFI_RECORDS(group) __builtin_expect((group)->recorder != NULL, 0)

/* ---- Counts. They go to every row that is open. */

void hpfi_recorder_count(hpfi_recorder *recorder, hpfi_figure figure, int64_t amount);
/* One message to another rank of the recorder's group. */
void hpfi_recorder_message(hpfi_recorder *recorder, int peer, hpfi_transport route, size_t bytes);

static inline void hpfi_count(const hpfi_group *group, hpfi_figure figure, int64_t amount)
{
    if (HPFI_RECORDS(group))
        hpfi_recorder_count(group->recorder, figure, amount);
}

/* ---- Time. */

int64_t hpfi_nanoseconds(void);

typedef struct {
    hpfi_recorder *recorder;
    hpfi_figure outer;
} hpfi_interval;

/* Change the activity; the result holds the one before. */
hpfi_interval hpfi_recorder_turn_to(hpfi_recorder *recorder, hpfi_figure activity);
/* Give the time since the last change or call of this to an activity, and stay in the present one.
 */
void hpfi_recorder_charge(hpfi_recorder *recorder, hpfi_figure activity);

static inline void hpfi_interval_end(const hpfi_interval *spell)
{
    if (spell->recorder)
        hpfi_recorder_turn_to(spell->recorder, spell->outer);
}

/* The rest of the block is spent on an activity, but for what inner blocks claim. No `goto` may
 * jump past this. */
#define HPFI_SPEND(group, activity)                                                                \
    __attribute__((cleanup(hpfi_interval_end), unused)) const hpfi_interval spell =                \
        HPFI_RECORDS(group) ? hpfi_recorder_turn_to((group)->recorder, activity) : (hpfi_interval) \
    {                                                                                              \
        0                                                                                          \
    }

/* ---- Rows. */

/* The row called `name`, followed by `subject` unless that is NULL. Past the limit on rows, or
 * without memory, it is the one that holds all the others of its kind. */
hpfi_row *hpfi_row_named(hpfi_recorder *recorder, hpfi_row_kind kind, const char *name,
                         const char *subject);
/* A loop without a name is known by its kernel. */
hpfi_row *hpfi_row_of_loop(hpfi_recorder *recorder, hpfi_row_kind kind, const char *name,
                           void (*kernel)(void));

typedef struct {
    hpfi_recorder *recorder;
    hpfi_row *row;
} hpfi_scope;

/* Until it is closed, the row gets all that is recorded. */
hpfi_scope hpfi_scope_open(hpfi_recorder *recorder, hpfi_row *row, hpfi_figure activity, int calls);
void hpfi_scope_close(hpfi_scope scope);

static inline void hpfi_scope_end(const hpfi_scope *scope)
{
    if (scope->recorder)
        hpfi_scope_close(*scope);
}

/* Keep a scope open for the rest of the block. `opening` is evaluated only if `records`. No `goto`
 * may jump past this. */
#define HPFI_SCOPE(records, opening)                                                               \
    __attribute__((cleanup(hpfi_scope_end), unused)) const hpfi_scope scope =                      \
        (records) ? (opening) : (hpfi_scope)                                                       \
    {                                                                                              \
        0                                                                                          \
    }

#endif
