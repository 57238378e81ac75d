/* Collective steps of all ranks, on plain bytes. Their results do not depend on the transport.
 *
 * Each is a step of the history (history.h). Agreements, small all-reduces and all-gathers also
 * compare the ranks' signatures, and fail on all ranks with HPF_ERR_MISMATCH if those differ. */
#ifndef HPFI_COMM_COLLECTIVE_H
#define HPFI_COMM_COLLECTIVE_H

#include "comm/team.h"

/* Combine `bytes` at `data` over the ranks, in rank order; all get the same bits. Up to
 * HPFI_SMALL_REDUCTION bytes need no allocation. */
enum { HPFI_SMALL_REDUCTION = 240 };
hpf_status hpfi_allreduce(hpfi_group *group, void *data, size_t bytes, hpfi_merge *merge,
                          const void *argument);
hpf_status hpfi_allreduce_min(hpfi_group *group, int64_t *value);
hpf_status hpfi_allreduce_max(hpfi_group *group, int64_t *value);

/* `all` receives `bytes` from each rank in turn. */
hpf_status hpfi_allgather(hpfi_group *group, const void *mine, size_t bytes, void *all);
hpf_status hpfi_broadcast(hpfi_group *group, void *data, size_t bytes, int root);

/* Fail together. If any rank failed, all get the status and message of the lowest such rank. If
 * none did but the fingerprints differ, all get HPF_ERR_MISMATCH, naming `what` differs. */
hpf_status hpfi_agree_on(hpfi_group *group, hpf_status local, uint64_t fingerprint,
                         const char *what);

static inline hpf_status hpfi_agree(hpfi_group *group, hpf_status local)
{
    const hpf_status agreed = hpfi_agree_on(group, local, 0, "calls");
    return agreed == HPF_SUCCESS ? local : agreed;
}

/* An agreement of ranks that have not failed, and then an all-reduce; a small one takes no round
 * of its own. A rank that has failed calls hpfi_agree_on() instead. */
hpf_status hpfi_agree_and_allreduce(hpfi_group *group, uint64_t fingerprint, const char *what,
                                    void *data, size_t bytes, hpfi_merge *merge,
                                    const void *argument);

/* For calls that repeat, and so cannot afford an agreement but under HPFRT_CHECK=1. Otherwise it
 * returns `local`, and if that is success, adds the call and the fingerprint to the history. */
hpf_status hpfi_agree_if_checking(hpfi_group *group, hpf_status local, uint64_t fingerprint);

#endif
