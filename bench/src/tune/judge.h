/* Holding the tuner's choice and the rules' against the other choices, on the same arrays. */
#ifndef BENCH_TUNE_JUDGE_H
#define BENCH_TUNE_JUDGE_H

#include "api/handles.h"
#include "plan/host/host.h"
#include "tune/tuner.h"

#include "common/harness.h"
#include "exchange/exchange.h"
#include "src/remap/matrix.h"

enum { LABEL_SIZE = 64, MOST_ENTRANTS = 256 };

typedef struct {
    double seconds; /* for each comparison */
    bench_ratios by_rule, tuned;
    /* A case in which the cores moved is done again, a few times at most. */
    double distance;
    int repeats;
    bool again;
} verdicts;

/* A plan or sequence that was made with one choice. */
typedef struct {
    uint64_t outcome; /* a hash of what its choice comes to on this rank */
    char name[LABEL_SIZE];
    void *made, *subject;
    int steps; /* in one run */
} entrant;

/* A context that tunes, and has no file. */
hpf_context *tuning_context(const char *transport);
/* Before the tuning of a case whose winner depends on how far apart the cores are. */
void watch_cores(verdicts *all);
/* The latest result of a kind, or NULL. What is made after a change to its choice follows that. */
hpfi_result *latest_result(hpf_context *context, hpfi_tuned_kind kind);

/* Keep entrants[*count], unless an earlier one has its outcome on all ranks: many choices come to
 * the same. Returns the position of the one that stands for it. */
int admit(const entrant entrants[], int *count);

/* Time the entrants, of which the first follows the rules, and print how it and the tuned one
 * compare with the best. `how` gives the calls, which get an entrant. */
void judge(verdicts *all, const char *label, bench_program how, int count, entrant entrants[],
           int tuned);

/* The cases. */
void judge_halo(verdicts *all, const char *transport, exchange_case shape);
/* A source that is `rewritten` between runs is in its owner's cache alone. */
void judge_remap(verdicts *all, const char *transport, const movement *how, int size,
                 bool rewritten);
void judge_jacobi(verdicts *all, int ndims, int size);
void judge_waves(verdicts *all, int size);

#endif
