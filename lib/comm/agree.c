#include "comm/collective.h"

#include <stdio.h>

/* What a range of ranks has to say. */
typedef struct {
    uint64_t fingerprint; /* of its first rank */
    int first;
    int dissenter; /* the lowest with another fingerprint, or -1 */
    int failures, failed;
    int64_t status; /* of the lowest that failed */
} verdict;

static void merge_verdicts(void *earlier, const void *later, const void *argument)
{
    verdict *a = earlier;
    const verdict *b = later;

    (void)argument;
    if (a->dissenter < 0)
        a->dissenter = b->fingerprint != a->fingerprint ? b->first : b->dissenter;
    if (a->failures == 0) {
        a->failed = b->failed;
        a->status = b->status;
    }
    a->failures += b->failures;
}

hpf_status hpfi_agree_on(hpfi_group *group, hpf_status local, uint64_t fingerprint,
                         const char *what)
{
    verdict all = {fingerprint, group->rank, -1, local != HPF_SUCCESS, group->rank, local};
    char message[HPFI_MESSAGE_SIZE];

    HPFI_PASS(hpfi_allreduce(group, &all, sizeof all, merge_verdicts, NULL));
    if (all.failures == 0 && all.dissenter < 0)
        return HPF_SUCCESS;
    /* Rank 0 cannot dissent from itself, so this verdict was merged with another call's data. */
    if (all.failures == 0 && (all.dissenter == 0 || all.dissenter >= group->size))
        return HPFI_FAIL(HPF_ERR_MISMATCH, "the ranks are in different collective calls; "
                                           "HPFRT_CHECK=1 finds the first");
    if (all.failures == 0)
        return HPFI_FAIL(HPF_ERR_MISMATCH, "ranks 0 and %d disagree: their %s differ",
                         all.dissenter, what);
    snprintf(message, sizeof message, "%s", hpfi_message());
    HPFI_PASS(hpfi_broadcast(group, message, sizeof message, all.failed));
    if (all.failures < group->size)
        return HPFI_FAIL((hpf_status)all.status, "%s (on rank %d)", message, all.failed);
    return HPFI_FAIL((hpf_status)all.status, "%s", message);
}

hpf_status hpfi_agree_if_checking(hpfi_group *group, hpf_status local, uint64_t fingerprint)
{
    if (!group->settings.check)
        return local;
    return hpfi_agree_on(group, local, fingerprint, "calls or arguments");
}
