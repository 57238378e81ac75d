/* Telling copying from waiting in a run, and noticing reflects that could share a message. */
#include "plan/profiled_run.h"

#include "comm/profile/profile.h"
#include "comm/wait.h"

#include <stdio.h>
#include <string.h>

/* Too short for the program to have computed anything of note. */
enum { BACK_TO_BACK_NANOSECONDS = 5000 };

/* A bit for each array, or 0 unless the exchange is a reflect that the caller asked for. */
static uint64_t arrays_reflected(const hpfi_exchange *exchange)
{
    const hpfi_row_kind caller = exchange->group->recorder->profile->call->kind;
    uint64_t arrays = 0;

    if (exchange->peers == 0 || (caller != HPFI_ROW_CALL && caller != HPFI_ROW_PLAN))
        return 0;
    for (const hpfi_entry *e = exchange->entry; e < exchange->entry + exchange->entries; e++) {
        if (!e->schedule->side[HPFI_TO].in_shadow || e->array[HPFI_TO] != e->array[HPFI_FROM])
            return 0;
        arrays |= UINT64_C(1) << e->array[HPFI_TO]->serial % 64;
    }
    return arrays;
}

hpf_status hpfi_recorded_start(hpfi_exchange *exchange)
{
    hpfi_profile *profile = exchange->group->recorder->profile;
    HPFI_SPEND(exchange->group, HPFI_TIME_COPYING);

    HPFI_PASS(exchange->executor->start(exchange));
    profile->meter[HPFI_COUNT_BYTES_LOCAL] += (int64_t)exchange->self.message[HPFI_TO].payload;

    /* A second reflect of one array may be passing on the corners that the first brought. */
    const uint64_t arrays = arrays_reflected(exchange);
    if (arrays && profile->reflect.arrays && !(arrays & profile->reflect.arrays) &&
        profile->reflect.call == profile->calls_opened - 1 &&
        profile->pause_before_call < BACK_TO_BACK_NANOSECONDS)
        profile->meter[HPFI_COUNT_BACK_TO_BACK]++;
    return HPF_SUCCESS;
}

/* Only afterwards is it known whether a look was copying or waiting. */
hpf_status hpfi_recorded_finish(hpfi_exchange *exchange)
{
    hpfi_recorder *recorder = exchange->group->recorder;
    size_t progress = exchange->progress;
    hpfi_wait wait = {0};
    HPFI_SPEND(exchange->group, HPFI_TIME_COPYING);

    HPFI_PASS(exchange->executor->advance(exchange, &wait));
    while (!exchange->finished) {
        const size_t before = progress;
        if ((progress = exchange->progress) != before)
            hpfi_recorder_charge(recorder, HPFI_TIME_COPYING);
        hpfi_idle(exchange->group, &wait);
        hpfi_recorder_charge(recorder, HPFI_TIME_WAITING);
        HPFI_PASS(exchange->executor->advance(exchange, &wait));
    }
    recorder->profile->reflect.call = recorder->profile->calls_opened;
    recorder->profile->reflect.arrays = arrays_reflected(exchange);
    return HPF_SUCCESS;
}

hpfi_row *hpfi_row_of_plan(hpf_plan *plan)
{
    if (plan->row)
        return plan->row;

    char labels[HPFI_ROW_NAME_SIZE - 4] = "", name[HPFI_ROW_NAME_SIZE];
    for (size_t u = 0; u < plan->usages.count; u++) {
        const size_t used = strlen(labels);
        snprintf(labels + used, sizeof labels - used, "%s%s", u > 0 ? ", " : "",
                 ((hpfi_usage **)plan->usages.items)[u]->array->label);
    }
    snprintf(name, sizeof name, "(%s)", *labels ? labels : "no arrays");
    return plan->row = hpfi_row_named(plan->runtime->group.recorder, HPFI_ROW_PLAN, name, NULL);
}
