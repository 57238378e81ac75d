/* Agreements, all-reduce, all-gather and broadcast. An agreement is a small all-reduce of nothing.
 * All of those take one path, whatever their size, so ranks in different calls still meet. */
#include "comm/collective.h"

#include "base/arith.h"
#include "comm/shm/allgather.h"
#include "comm/verdict.h"

#include <limits.h>
#include <string.h>

enum {
    /* Up to this size a tree of our own messages is as fast as MPI's broadcast. */
    SMALL_BROADCAST = 32 << 10,
    SPARE_ON_STACK = 8 << 10
};

typedef struct {
    hpfi_verdict verdict;
    char data[HPFI_SMALL_REDUCTION];
} contribution;

_Static_assert(sizeof(contribution) <= HPFI_SHM_ALLGATHER_BYTES, "a contribution can be gathered");

typedef struct {
    void *data;
    size_t bytes;
    hpfi_merge *merge;
    const void *argument;
} reduction;

static void add_step(hpfi_group *group, uint64_t fingerprint)
{
    hpfi_history *history = &group->history;

    if (hpfi_history_starts_call(history))
        fingerprint = hpfi_hash_bytes(fingerprint, history->call.name, strlen(history->call.name));
    hpfi_history_add(history, fingerprint);
}

static void merge_contributions(void *earlier, const void *later, const void *argument)
{
    const reduction *values = argument;
    contribution *a = earlier;
    const contribution *b = later;

    hpfi_verdict_merge(&a->verdict, &b->verdict);
    if (values->merge && hpfi_verdict_is_good(&a->verdict))
        values->merge(a->data, b->data, values->argument);
}

/* Leave the merged contribution in all[0]. Through shared memory, each rank's is at its place. */
static hpf_status meet(hpfi_group *group, hpf_status local, uint64_t fingerprint, const char *what,
                       const reduction *values, contribution all[HPFI_SMALL_GROUP])
{
    hpfi_history *history = &group->history;
    const size_t bytes = offsetof(contribution, data) + values->bytes;
    hpf_status status = HPF_SUCCESS;

    add_step(group, hpfi_hash_word(fingerprint, values->bytes));
    all[0].verdict = hpfi_verdict_of(group, local);
    if (values->bytes > 0)
        memcpy(all[0].data, values->data, values->bytes);
    history->agreements++;
    history->in_agreement = true;
    history->failing = local != HPF_SUCCESS;
    if (group->shm_allgather) {
        hpfi_shm_allgather_run(group, all, bytes, all, sizeof *all);
        hpfi_merge_gathered(all, group->size, sizeof *all, merge_contributions, values);
    } else {
        status = hpfi_allreduce_unsigned(group, &all[0], &all[1], bytes, sizeof *all,
                                         merge_contributions, values);
    }
    history->in_agreement = false;
    if (status != HPF_SUCCESS || hpfi_verdict_is_good(&all[0].verdict))
        return status;
    return hpfi_verdict_explain(group, &all[0].verdict, what);
}

hpf_status hpfi_agree_on(hpfi_group *group, hpf_status local, uint64_t fingerprint,
                         const char *what)
{
    contribution all[HPFI_SMALL_GROUP];

    return meet(group, local, fingerprint, what, &(reduction){0}, all);
}

hpf_status hpfi_agree_if_checking(hpfi_group *group, hpf_status local, uint64_t fingerprint)
{
    if (group->settings.check)
        return hpfi_agree_on(group, local, fingerprint, "calls or arguments");
    /* A rank may go through such calls for hours without waiting, while another waits in vain. */
    if (hpfi_history_starts_call(&group->history))
        hpfi_watch_peers(group, NULL);
    if (local == HPF_SUCCESS)
        add_step(group, fingerprint);
    return local;
}

static hpf_status allreduce_small(hpfi_group *group, uint64_t fingerprint, const char *what,
                                  const reduction *values)
{
    contribution all[HPFI_SMALL_GROUP];

    HPFI_PASS(meet(group, HPF_SUCCESS, fingerprint, what, values, all));
    memcpy(values->data, all[0].data, values->bytes);
    return HPF_SUCCESS;
}

hpf_status hpfi_allreduce(hpfi_group *group, void *data, size_t bytes, hpfi_merge *merge,
                          const void *argument)
{
    alignas(max_align_t) char spare[SPARE_ON_STACK];
    const hpfi_team everyone = hpfi_team_of_all(group);

    if (group->size == 1 || bytes == 0)
        return HPF_SUCCESS;
    if (bytes <= HPFI_SMALL_REDUCTION)
        return allreduce_small(group, 0, "arguments", &(reduction){data, bytes, merge, argument});
    add_step(group, bytes);
    if (bytes <= sizeof spare)
        return hpfi_team_allreduce(&everyone, data, spare, bytes, merge, argument);

    void *other = hpfi_buffer_alloc(bytes);
    hpf_status status = hpfi_agree(group, other ? HPF_SUCCESS : HPF_ERR_NOMEM);
    if (status == HPF_SUCCESS)
        status = hpfi_team_allreduce(&everyone, data, other, bytes, merge, argument);
    free(other);
    return status;
}

hpf_status hpfi_agree_and_allreduce(hpfi_group *group, uint64_t fingerprint, const char *what,
                                    void *data, size_t bytes, hpfi_merge *merge,
                                    const void *argument)
{
    if (bytes <= HPFI_SMALL_REDUCTION)
        return allreduce_small(group, fingerprint, what,
                               &(reduction){data, bytes, merge, argument});
    HPFI_PASS(hpfi_agree_on(group, HPF_SUCCESS, fingerprint, what));
    return hpfi_allreduce(group, data, bytes, merge, argument);
}

static void keep_smaller(void *earlier, const void *later, const void *argument)
{
    (void)argument;
    *(int64_t *)earlier = hpfi_min(*(int64_t *)earlier, *(const int64_t *)later);
}

hpf_status hpfi_allreduce_min(hpfi_group *group, int64_t *value)
{
    return hpfi_allreduce(group, value, sizeof *value, keep_smaller, NULL);
}

static void keep_larger(void *earlier, const void *later, const void *argument)
{
    (void)argument;
    *(int64_t *)earlier = hpfi_max(*(int64_t *)earlier, *(const int64_t *)later);
}

hpf_status hpfi_allreduce_max(hpfi_group *group, int64_t *value)
{
    return hpfi_allreduce(group, value, sizeof *value, keep_larger, NULL);
}

hpf_status hpfi_allgather(hpfi_group *group, const void *mine, size_t bytes, void *all)
{
    contribution each[HPFI_SMALL_GROUP];
    MPI_Request request;

    if (bytes > INT_MAX)
        return HPFI_FAIL(HPF_ERR_LIMIT, "%zu bytes from each rank exceed the limit of 2^31", bytes);
    if (group->shm_allgather && bytes <= HPFI_SMALL_REDUCTION) {
        HPFI_PASS(meet(group, HPF_SUCCESS, 0, "arguments",
                       &(reduction){.data = (void *)mine, .bytes = bytes}, each));
        for (int rank = 0; rank < group->size; rank++)
            memcpy((char *)all + (size_t)rank * bytes, each[rank].data, bytes);
        return HPF_SUCCESS;
    }
    HPFI_PASS(hpfi_agree_on(group, HPF_SUCCESS, bytes, "arguments"));
    return hpfi_wait_started(group,
                             MPI_Iallgather(mine, (int)bytes, MPI_BYTE, all, (int)bytes, MPI_BYTE,
                                            group->comm, &request),
                             &request);
}

hpf_status hpfi_broadcast(hpfi_group *group, void *data, size_t bytes, int root)
{
    const uint64_t fingerprint = hpfi_hash_word(bytes, (uint64_t)root << 40);
    const hpfi_team everyone = hpfi_team_of_all(group);
    MPI_Request request;

    if (bytes <= SMALL_BROADCAST) {
        add_step(group, fingerprint);
        return hpfi_team_broadcast(&everyone, data, bytes, root);
    }
    HPFI_PASS(hpfi_agree_on(group, HPF_SUCCESS, fingerprint, "sizes or roots"));
    for (size_t at = 0; at < bytes; at += HPFI_LARGEST_PIECE) {
        const int piece = (int)hpfi_min((hpf_index)(bytes - at), HPFI_LARGEST_PIECE);
        HPFI_PASS(hpfi_wait_started(
            group, MPI_Ibcast((char *)data + at, piece, MPI_BYTE, root, group->comm, &request),
            &request));
    }
    return HPF_SUCCESS;
}
