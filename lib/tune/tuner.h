/* What a context knows from tuning. It grows only in calls that all ranks make and may wait in, so
 * it is the same on all of them. */
#ifndef HPFI_TUNE_TUNER_H
#define HPFI_TUNE_TUNER_H

#include "tune/plan_search.h"

typedef struct hpfi_tuner {
    hpfi_vector results; /* hpfi_result */
    size_t loaded;       /* of those, from the file */
    hpfi_plan_search *contests;
    size_t unrecorded; /* of those */
    char *path;        /* on rank 0, if there is a file */
} hpfi_tuner;

/* A plan or sequence, as one rank sees it and then as all do. */
typedef struct {
    uint64_t key;  /* a hash of its value, with no address or serial number */
    int64_t bytes; /* the most of any rank, as are the next */
    int64_t detail[HPFI_KNOBS];
} hpfi_traits;

/* Collective, in a group that has a tuner. Combine the ranks' traits, and find the result for
 * them. If there is none, `known` is false and the choice is the rule. */
hpf_status hpfi_tuner_look_up(hpfi_group *group, hpfi_tuned_kind kind, hpfi_traits *traits,
                              hpfi_result *result, bool *known);

/* Whether something unknown is to be measured. */
bool hpfi_tuner_measures(const hpfi_group *group);

/* Collective. The contest for a result that is not known, or NULL if there is to be none. */
hpf_status hpfi_tuner_search(hpfi_group *group, const hpfi_result *subject,
                             const int values[HPFI_KNOBS], hpfi_plan_search **contest);

/* Collective. */
hpf_status hpfi_tuner_record(hpfi_group *group, const hpfi_result *result);
/* Collective. Record the winners of the contests whose trials are over. */
hpf_status hpfi_tuner_catch_up(hpfi_group *group);

/* It must have caught up. Accepts NULL, leaves NULL. */
void hpfi_tuner_destroy(hpfi_tuner **tuner);

#endif
