/* Recording for the report and the trace. While neither is asked for, a group has no recorder, and
 * each hook is one test of that pointer. Only the thread that called the library may use them. */
#ifndef HPFI_COMM_PROFILE_RECORD_H
#define HPFI_COMM_PROFILE_RECORD_H

#include "comm/group.h"
#include "comm/profile/figures.h"

#define HPFI_RECORDS(group) __builtin_expect((group)->recorder != NULL, 0)

/* ---- Counts. They go to every row that is open. */

void hpfi_recorder_count(hpfi_recorder *recorder, hpfi_figure figure, int64_t amount);
/* One message to another rank of the recorder's group. */
void hpfi_recorder_message(hpfi_recorder *recorder, int peer, hpfi_transport route, size_t bytes);

/* A kernel has met denormal numbers. Any thread may say so. */
void hpfi_recorder_denormals(hpfi_recorder *recorder);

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

static inline void hpfi_interval_end(const hpfi_interval *interval)
{
    if (interval->recorder)
        hpfi_recorder_turn_to(interval->recorder, interval->outer);
}

/* The rest of the block is spent on an activity, but for what inner blocks claim. No `goto` may
 * jump past this. */
#define HPFI_SPEND(group, activity)                                                                \
    __attribute__((cleanup(hpfi_interval_end), unused)) const hpfi_interval interval =             \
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
