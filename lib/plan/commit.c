/* Making a plan's exchange, and keeping it true to arrays that are rebound. */
#include "base/fatal.h"
#include "comm/collective.h"
#include "comm/profile/record.h"
#include "plan/device/device.h"
#include "plan/host/host.h"

static void unbind(hpfi_exchange *exchange)
{
    exchange->executor->unbind(exchange);
    for (int side = 0; side < 2; side++)
        for (size_t p = 0; p < exchange->parts[side]; p++) {
            hpfi_copy_destroy(&exchange->part[side][p].copy);
            hpfi_copy_destroy(&exchange->part[side][p].combine);
        }
    hpfi_arena_free(&exchange->bound);
    exchange->is_bound = false;
}

static hpf_status bind(hpfi_exchange *exchange)
{
    unbind(exchange);
    HPFI_PASS(exchange->executor->bind(exchange));
    exchange->is_bound = true;
    return HPF_SUCCESS;
}

static void free_exchange(hpfi_exchange *exchange, bool committed)
{
    if (!exchange)
        return;
    if (exchange->state) {
        unbind(exchange);
        exchange->executor->disconnect(exchange, committed);
    }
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

    return exchange ? exchange->executor->bytes(exchange) + exchange->arena.bytes : 0;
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
    exchange->seldom_overlaps = plan->seldom_overlaps;
    exchange->executor = &hpfi_host_executor;
    for (size_t u = 0; u < exchange->usages; u++)
        if (hpfi_array_on_device(exchange->usage[u]->array))
            exchange->executor = &hpfi_device_executor;
    return exchange->executor->prepare(exchange);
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
    status = exchange->executor->connect(exchange);
    HPFI_TRY(hpfi_agree(group, status == HPF_SUCCESS ? bind(exchange) : status));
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
        HPFI_PASS(hpfi_fatal_if_no_memory(bind(exchange)));
    }
    note_addresses(exchange);
    return HPF_SUCCESS;
}
