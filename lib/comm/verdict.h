/* What travels at the head of every agreement and small all-reduce: whether a rank has failed, and
 * whether all have the same signature. */
#ifndef HPFI_COMM_VERDICT_H
#define HPFI_COMM_VERDICT_H

#include "comm/group.h"

#include <stdalign.h>

/* Of a range of ranks. */
typedef struct {
    alignas(max_align_t) uint64_t signature; /* of its first rank */
    int first;
    int dissenter; /* the lowest with another signature, or -1 */
    int failures, failed;
    int64_t status; /* of the lowest that failed */
} hpfi_verdict;

static inline hpfi_verdict hpfi_verdict_of(const hpfi_group *group, hpf_status local)
{
    return (hpfi_verdict){.signature = group->history.signature,
                          .first = group->rank,
                          .dissenter = -1,
                          .failures = local != HPF_SUCCESS,
                          .failed = group->rank,
                          .status = local};
}

static inline void hpfi_verdict_merge(hpfi_verdict *earlier, const hpfi_verdict *later)
{
    if (earlier->dissenter < 0)
        earlier->dissenter =
            later->signature != earlier->signature ? later->first : later->dissenter;
    if (earlier->failures == 0) {
        earlier->failed = later->failed;
        earlier->status = later->status;
    }
    earlier->failures += later->failures;
}

static inline bool hpfi_verdict_is_good(const hpfi_verdict *verdict)
{
    return verdict->failures == 0 && verdict->dissenter < 0;
}

/* Collective, once all ranks hold a verdict that is not good: give them one status and message.
 * `what` names the arguments that were compared. */
hpf_status hpfi_verdict_explain(hpfi_group *group, const hpfi_verdict *verdict, const char *what);

#endif
