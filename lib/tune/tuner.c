/* A context's tuning results: looking them up and recording them. */
#include "tune/tuner.h"

#include "base/arith.h"
#include "base/key.h"
#include "base/threads.h"
#include "comm/collective.h"

static void merge_traits(void *earlier, const void *later, const void *argument)
{
    hpfi_traits *a = earlier;
    const hpfi_traits *b = later;

    (void)argument;
    a->key += b->key;
    a->bytes = hpfi_max(a->bytes, b->bytes);
    for (int k = 0; k < HPFI_KNOBS; k++)
        a->detail[k] = hpfi_max(a->detail[k], b->detail[k]);
}

hpf_status hpfi_tuner_look_up(hpfi_group *group, hpfi_tuned_kind kind, hpfi_traits *traits,
                              hpfi_result *result, bool *known)
{
    const int64_t job[] = {group->rank,    group->size,           group->node_size,
                           hpfi_threads(), group->settings.block, group->settings.transport};

    traits->key = hpfi_hash_bytes(traits->key, job, sizeof job);
    HPFI_PASS(hpfi_allreduce(group, traits, sizeof *traits, merge_traits, NULL));
    HPFI_PASS(hpfi_tuner_catch_up(group));
    const hpfi_result *found = hpfi_results_find(&group->tuner->results, kind, traits->key);
    *known = found;
    *result = found ? *found : (hpfi_result){kind, traits->key, group->size, traits->bytes, {{0}}};
    return HPF_SUCCESS;
}

bool hpfi_tuner_measures(const hpfi_group *group)
{
    const hpfi_tuner *tuner = group->tuner;

    return group->settings.tune &&
           tuner->results.count - tuner->loaded + tuner->unrecorded < HPFI_MOST_RESULTS;
}

hpf_status hpfi_tuner_search(hpfi_group *group, const hpfi_result *subject,
                             const int values[HPFI_KNOBS], hpfi_plan_search **contest)
{
    hpfi_tuner *tuner = group->tuner;
    hpfi_plan_search *made = NULL;

    *contest = NULL;
    if (!hpfi_tuner_measures(group))
        return HPF_SUCCESS;
    for (*contest = tuner->contests; *contest; *contest = (*contest)->next)
        if ((*contest)->result.key == subject->key)
            return HPF_SUCCESS;
    const hpf_status status = hpfi_agree(group, HPFI_ALLOC(made, 1));
    if (status != HPF_SUCCESS) {
        free(made);
        return status;
    }
    hpfi_plan_search_init(made, subject, values);
    made->next = tuner->contests;
    *contest = tuner->contests = made;
    tuner->unrecorded++;
    return HPF_SUCCESS;
}

hpf_status hpfi_tuner_record(hpfi_group *group, const hpfi_result *result)
{
    hpfi_vector *results = &group->tuner->results;
    const size_t count = results->count;
    const hpf_status status = hpfi_agree(group, HPFI_PUSH(results, result));

    if (status != HPF_SUCCESS)
        results->count = count;
    return status;
}

hpf_status hpfi_tuner_catch_up(hpfi_group *group)
{
    hpfi_tuner *tuner = group->tuner;

    for (hpfi_plan_search *contest = tuner->contests; contest; contest = contest->next)
        HPFI_PASS(hpfi_plan_search_wait(contest, group));
    for (hpfi_plan_search *contest = tuner->contests; contest; contest = contest->next) {
        if (contest->state != HPFI_DECIDED || contest->recorded)
            continue;
        HPFI_PASS(hpfi_tuner_record(group, &contest->result));
        contest->recorded = true;
        tuner->unrecorded--;
    }
    return HPF_SUCCESS;
}

void hpfi_tuner_destroy(hpfi_tuner **tuner)
{
    hpfi_tuner *gone = *tuner;

    if (!gone)
        return;
    while (gone->contests) {
        hpfi_plan_search *contest = gone->contests;
        gone->contests = contest->next;
        free(contest);
    }
    hpfi_vector_free(&gone->results);
    free(gone->path);
    free(gone);
    *tuner = NULL;
}
