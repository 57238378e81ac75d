/* Begin, test and end: a plan's states, around the transfer itself. */
#include "comm/collective.h"
#include "comm/wait.h"
#include "plan/profiled_run.h"

static hpf_status check_can_begin(const hpf_plan *plan)
{
    if (plan->state == HPFI_PLAN_IN_FLIGHT)
        return HPFI_FAIL(HPF_ERR_STATE, "the plan is in flight already; end it first");
    return hpfi_plan_check_alive(plan);
}

static hpf_status check_in_flight(const hpf_plan *plan)
{
    if (plan->state != HPFI_PLAN_IN_FLIGHT)
        return HPFI_FAIL(HPF_ERR_STATE, "the plan is not in flight; begin it first");
    return HPF_SUCCESS;
}

static void count_in_flight(hpf_plan *plan, int change)
{
    hpfi_history *history = &plan->runtime->group.history;

    for (size_t u = 0; u < plan->exchange->usages; u++)
        plan->exchange->usage[u]->array->in_flight += change;
    if (history->in_flight == 0)
        history->in_flight_since = history->step;
    history->in_flight += change;
    plan->runtime->plans_in_flight += change;
    plan->state = change > 0 ? HPFI_PLAN_IN_FLIGHT : HPFI_PLAN_READY;
}

static void count_traffic(const hpfi_exchange *exchange)
{
    hpfi_group *group = exchange->group;

    for (const hpfi_peer *peer = exchange->peer; peer < exchange->peer + exchange->peers; peer++) {
        const hpfi_plan_message *sent = &peer->message[HPFI_FROM];
        if (sent->parts > 0)
            hpfi_count_message(group, peer->rank, sent->route, sent->payload);
    }
    group->stats.bytes_to_device += exchange->bytes_to_device;
    group->stats.bytes_from_device += exchange->bytes_from_device;
}

/* A borrowed array may be in an exchange of its other context. */
static bool has_arrays_to_itself(const hpfi_exchange *exchange)
{
    for (size_t u = 0; u < exchange->usages; u++)
        if (exchange->usage[u]->array->lender || exchange->usage[u]->array->borrower)
            return false;
    return exchange->group->history.in_flight == 0;
}

static hpf_status start(hpfi_exchange *exchange, uint64_t fingerprint, bool ends_at_once)
{
    hpfi_group *group = exchange->group;

    hpfi_history_add(&group->history, fingerprint);
    exchange->runs++;
    exchange->signature = group->history.signature;
    exchange->step = group->history.step;
    exchange->exclusive = ends_at_once && has_arrays_to_itself(exchange);
    exchange->finished = false;
    exchange->polling = (hpfi_wait){.polls = true};
    return HPFI_RECORDS(group) ? hpfi_recorded_start(exchange)
                               : exchange->executor->start(exchange);
}

static hpf_status begin(hpf_plan *plan, bool ends_at_once)
{
    hpfi_group *group = &plan->runtime->group;
    const hpf_status status = check_can_begin(plan);

    HPFI_PASS(group->settings.check ? hpfi_agree_if_checking(group, status, plan->fingerprint)
                                    : status);
    HPFI_PASS(plan->exchange ? hpfi_plan_follow_rebinds(plan)
                             : hpfi_plan_commit(plan, HPF_SUCCESS));
    /* Its step comes after the commit, which another rank may have made in a call of its own. */
    HPFI_PASS(start(plan->exchange, plan->fingerprint, ends_at_once));
    count_in_flight(plan, 1);
    for (size_t u = 0; u < plan->exchange->usages; u++)
        plan->exchange->usage[u]->writes = plan->exchange->usage[u]->array->writes;
    count_traffic(plan->exchange);
    return HPF_SUCCESS;
}

hpf_status hpfi_plan_begin(hpf_plan *plan)
{
    return begin(plan, false);
}

hpf_status hpfi_plan_test(hpf_plan *plan, bool *done)
{
    hpfi_exchange *exchange = plan->exchange;

    HPFI_PASS(check_in_flight(plan));
    if (!exchange->finished)
        HPFI_PASS(exchange->executor->advance(exchange, &exchange->polling));
    *done = exchange->finished;
    if (!*done)
        hpfi_idle(exchange->group, &exchange->polling);
    return HPF_SUCCESS;
}

/* Loops need not fetch again what a reflect has brought. */
static void note_shadows(const hpfi_exchange *exchange)
{
    for (const hpfi_entry *e = exchange->entry; e < exchange->entry + exchange->entries; e++)
        if (e->schedule->side[HPFI_TO].in_shadow)
            hpfi_fresh_add_transfer(e->array[HPFI_TO], e->schedule,
                                    e->op == HPF_COPY && e->array[HPFI_TO] == e->array[HPFI_FROM]);
}

static hpf_status finish(hpfi_exchange *exchange)
{
    hpf_status status;
    hpfi_wait wait = {0};

    while ((status = exchange->executor->advance(exchange, &wait)) == HPF_SUCCESS &&
           !exchange->finished)
        hpfi_idle(exchange->group, &wait);
    return status;
}

hpf_status hpfi_plan_end(hpf_plan *plan)
{
    hpfi_exchange *exchange = plan->exchange;

    HPFI_PASS(check_in_flight(plan));
    hpf_status status = HPF_SUCCESS;
    if (!exchange->finished)
        status = HPFI_RECORDS(exchange->group) ? hpfi_recorded_finish(exchange) : finish(exchange);
    count_in_flight(plan, -1);
    note_shadows(exchange);
    for (size_t u = 0; u < exchange->usages; u++) {
        const hpfi_usage *usage = exchange->usage[u];
        /* After a store in flight, what arrived may be the old values. */
        if (usage->writes != usage->array->writes)
            hpfi_fresh_doubt(usage->array);
        if (usage->written)
            hpfi_array_written(usage->array);
    }
    return status;
}

hpf_status hpfi_plan_run(hpf_plan *plan)
{
    plan->seldom_overlaps = true;
    HPFI_PASS(begin(plan, true));
    return hpfi_plan_end(plan);
}
