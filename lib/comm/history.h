/* What a rank remembers of the collective calls that it has made on a context.
 *
 * Each step that all ranks take folds a fingerprint of its arguments into one running signature.
 * That signature travels with whatever the step sends, so a message is only ever taken by a rank
 * with the same history. Ranks that differ find out in their next agreement (collective.h), or
 * else when they have waited for each other for a while (watch.h). */
#ifndef HPFI_COMM_HISTORY_H
#define HPFI_COMM_HISTORY_H

#include "base/key.h"

enum { HPFI_STEPS_KEPT = 1024, HPFI_CALL_TEXT_SIZE = 224 };

/* The public call that a rank is in. */
typedef struct {
    const char *name;    /* a constant; NULL outside any */
    const char *subject; /* an array's label or a loop's name, or NULL */
    bool counted;        /* it has taken a step, and so is collective */
} hpfi_call_label;

typedef struct {
    uint64_t signature, step;
    uint64_t epoch; /* counts the restarts; steps of different epochs cannot be compared */
    hpfi_call_label call;
    int64_t calls;
    const char *latest, *previous; /* the names of the last two of those */
    uint64_t before;               /* the signature when the latest began */
    uint64_t agreements;           /* entered so far */
    bool in_agreement, failing;    /* it is in one, and brings a failure to it */
    int in_flight;                 /* exchanges that have begun and not ended */
    uint64_t in_flight_since;      /* the step since which there has always been one */
    uint32_t past[HPFI_STEPS_KEPT];
} hpfi_history;

/* Whether the next step is the first of a public call. */
static inline bool hpfi_history_starts_call(const hpfi_history *history)
{
    return history->call.name && !history->call.counted;
}

static inline void hpfi_history_add(hpfi_history *history, uint64_t fingerprint)
{
    if (hpfi_history_starts_call(history)) {
        history->call.counted = true;
        history->calls++;
        history->previous = history->latest;
        history->latest = history->call.name;
        history->before = history->signature;
    }
    history->signature = hpfi_hash_word(history->signature, fingerprint);
    history->past[++history->step % HPFI_STEPS_KEPT] = (uint32_t)history->signature;
}

/* The signature after a step that is not in the future; false if that is forgotten. */
bool hpfi_history_recall(const hpfi_history *history, uint64_t step, uint32_t *signature);

/* All ranks have heard of a failure or a difference, and so start alike again. */
void hpfi_history_restart(hpfi_history *history);

/* As in: "hpf_reduce of 'u' (collective call 12, after hpf_fill)". */
void hpfi_history_describe(const hpfi_history *history, char text[HPFI_CALL_TEXT_SIZE]);

/* ---- Naming the call for the rest of a block. No `goto` may jump past HPFI_NAME_CALL. */

typedef struct {
    hpfi_history *history;
    hpfi_call_label outer;
} hpfi_named_call;

static inline hpfi_named_call hpfi_named_call_begin(hpfi_history *history, const char *name,
                                                    const char *subject)
{
    const hpfi_named_call named = {history, history->call};

    history->call = (hpfi_call_label){name, subject, false};
    return named;
}

static inline void hpfi_named_call_end(const hpfi_named_call *named)
{
    if (named->history)
        named->history->call = named->outer;
}

/* The last three are evaluated only if `known`. */
#define HPFI_NAME_CALL(known, history, name, subject)                                              \
    __attribute__((cleanup(hpfi_named_call_end), unused)) const hpfi_named_call named_call =       \
        (known) ? hpfi_named_call_begin(history, name, subject) : (hpfi_named_call)                \
    {                                                                                              \
        0                                                                                          \
    }

#endif
