/* Making a plan's exchange, and keeping it true to arrays that are rebound. */
#include "base/fatal.h"
#include "comm/collective.h"
#include "comm/profile/record.h"
#include "plan/device/device.h"
#include "plan/host/tuning.h"

/* The peers look at a channel only once the commit has succeeded everywhere. */
static void free_exchange(hpfi_exchange *exchange, bool connected)
{
    if (!exchange)
        return;
    hpfi_exchange_unbind(exchange);
    if (exchange->on_device)
        hpfi_device_exchange_disconnect(exchange);
    for (size_t p = 0; p < exchange->peers; p++)
        (connected ? hpfi_channel_close : hpfi_channel_discard)(exchange->group,
                                                                &exchange->peer[p].channel);
    for (size_t e = 0; e < exchange->entries; e++)
        hpfi_schedule_release(&exchange->entry[e].schedule);
    hpfi_arena_free(&exchange->arena);
    free(exchange);
}

void hpfi_plan_uncommit(hpf_plan *plan)
{
    free_exchange(plan->exchange, true);
    plan->exchange = NULL;
    plan->state = HPFI_PLAN_OPEN;
}

size_t hpfi_plan_bytes(const hpf_plan *plan)
{
    const hpfi_exchange *exchange = plan->exchange;
    size_t bytes = 0;

    if (!exchange)
        return bytes;
    for (size_t p = 0; p < exchange->peers; p++) {
        const hpfi_plan_message *received = &exchange->peer[p].message[HPFI_TO];
        bytes +=
            received->route == HPFI_MAILBOX || received->has_both_routes ? 2 * received->bytes : 0;
    }
    if (exchange->on_device) {
        bytes += exchange->on_device->pinned.bytes + exchange->on_device->staged.bytes;
        for (int phase = 0; phase < HPFI_PHASES; phase++)
            bytes += exchange->on_device->phase[phase].memory.bytes;
    }
    return bytes + exchange->buffers.bytes + exchange->arena.bytes;
}

static hpf_status prepare(const hpf_plan *plan, hpfi_exchange **made)
{
    HPFI_PASS(hpfi_plan_check_alive(plan));
    HPFI_PASS(HPFI_ALLOC(*made, 1));
    hpfi_exchange *exchange = *made;
    exchange->group = &plan->runtime->group;
    exchange->usage = plan->usages.items;
    exchange->usages = plan->usages.count;
    HPFI_PASS(hpfi_exchange_coalesce(exchange, plan));
    exchange->hazards = hpfi_exchange_hazards(exchange);
    HPFI_PASS(hpfi_exchange_lay_out(exchange));
    HPFI_PASS(hpfi_device_exchange_prepare(exchange));
    return hpfi_exchange_prepare_handshake(exchange);
}

static void note_addresses(const hpfi_exchange *exchange)
{
    for (size_t u = 0; u < exchange->usages; u++)
        exchange->usage[u]->rebinds = exchange->usage[u]->array->rebinds;
}

hpf_status hpfi_plan_commit(hpf_plan *plan, hpf_status local)
{
    HPFI_SPEND(&plan->runtime->group, HPFI_TIME_BUILDING);
    hpfi_group *group = &plan->runtime->group;
    hpfi_exchange *exchange = NULL;
    hpf_status status;

    if (plan->exchange)
        return local;
    status = local == HPF_SUCCESS ? prepare(plan, &exchange) : local;
    status = hpfi_agree_on(group, status, plan->fingerprint, "arrays, sections or widths");
    if (status != HPF_SUCCESS || !exchange)
        goto done;
    HPFI_TRY(hpfi_trial_prepare(exchange));
    status = exchange->on_device ? hpfi_device_exchange_connect(exchange)
                                 : hpfi_exchange_connect(exchange);
    HPFI_TRY(hpfi_agree(group, status == HPF_SUCCESS ? hpfi_exchange_bind(exchange) : status));
    note_addresses(exchange);
    plan->exchange = exchange;
    plan->state = HPFI_PLAN_READY;
    group->stats.plans_built++;
done:
    if (status != HPF_SUCCESS)
        free_exchange(exchange, false);
    return status;
}

hpf_status hpfi_plan_follow_rebinds(hpf_plan *plan)
{
    hpfi_exchange *exchange = plan->exchange;
    bool moved = false, moved_on_device = false;

    for (size_t u = 0; u < exchange->usages; u++) {
        const hpfi_usage *usage = exchange->usage[u];
        if (usage->rebinds == usage->array->rebinds)
            continue;
        if (usage->array->exposed) {
            hpfi_plan_uncommit(plan);
            return hpfi_plan_commit(plan, HPF_SUCCESS);
        }
        moved = true;
        moved_on_device |= hpfi_array_on_device(usage->array);
    }
    if (!moved)
        return HPF_SUCCESS;
    /* No peer addresses a private array, so all that can change is how the arrays overlap. */
    const hpfi_hazards was = exchange->hazards, now = hpfi_exchange_hazards(exchange);
    /* On a device, which stores may go together depends on the addresses too. */
    if (now.ordered != was.ordered || now.reads_writes != was.reads_writes || !exchange->is_bound ||
        (moved_on_device && now.ordered && exchange->usages > 1)) {
        exchange->hazards = now;
        HPFI_PASS(hpfi_fatal_if_no_memory(hpfi_exchange_bind(exchange)));
    }
    note_addresses(exchange);
    return HPF_SUCCESS;
}
