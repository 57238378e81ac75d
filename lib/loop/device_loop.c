/* A device loop's word to its nests, and its exchange on a second stream. */
#include "loop/device_loop.h"

#include "base/symbols.h"
#include "device/streams.h"

_Static_assert(HPFI_NEST_REDUCTIONS == HPF_MAX_REDUCTIONS, "the nests see all reductions");

void hpfi_device_loop_start(hpfi_loop *loop)
{
    loop->caller.box.stream = hpfi_device_stream(loop->group->device);
    for (int r = 0; r < loop->totals.count; r++) {
        const hpfi_total *total = &loop->totals.total[r];
        const hpfi_reducer *reducer = &total->reducer;
        loop->device_nest.reduction[r].bins =
            reducer->kind == HPFI_BINNED ? loop->totals.of_thread[0].values + total->at : NULL;
        loop->device_nest.reduction[r].ties = reducer->kind != HPFI_LOCATING ? 0
                                              : reducer->last                ? -1
                                                                             : 1;
    }
}

static hpf_status on_second_stream(hpf_status (*call)(hpf_plan *), hpf_plan *plan,
                                   hpfi_device *device)
{
    hpfi_device_swap_streams(device);
    const hpf_status status = call(plan);
    hpfi_device_swap_streams(device);
    return status;
}

/* The host waits for the packing in a plan's begin, and for a kernel that has reductions. Whatever
 * it need not wait for is started first. */
static hpf_status exchange_beside_interior(hpfi_loop *loop, hpf_plan *plan)
{
    hpfi_device *device = loop->group->device;

    HPFI_PASS(hpfi_device_fork(device));
    if (loop->totals.count == 0)
        hpfi_loop_work(loop, &loop->caller, &loop->interior, 1);
    HPFI_PASS(on_second_stream(hpfi_plan_begin, plan, device));
    if (loop->totals.count > 0)
        hpfi_loop_work(loop, &loop->caller, &loop->interior, 1);
    HPFI_PASS(on_second_stream(hpfi_plan_end, plan, device));
    return hpfi_device_join(device);
}

hpf_status hpfi_device_loop_overlap(hpfi_loop *loop, hpf_index step)
{
    const hpfi_halo_update *update = NULL;

    HPFI_PASS(hpfi_halo_requests_find(&loop->requests, &update));
    HPFI_PASS(hpfi_halo_update_fill_early(update, step));
    /* The bits of a sum depend on the boxes, which so must not depend on what is stale. */
    const bool in_parts = update->plan || !loop->totals.repeatable;
    const hpfi_vector *rest = in_parts ? &loop->edges : &loop->iterations;

    if (update->plan)
        HPFI_PASS(exchange_beside_interior(loop, update->plan));
    else if (in_parts)
        hpfi_loop_work(loop, &loop->caller, &loop->interior, 1);
    HPFI_PASS(hpfi_halo_requests_complete(&loop->requests, step, update));
    hpfi_loop_work(loop, &loop->caller, rest->items, rest->count);
    return HPF_SUCCESS;
}

bool hpfi_device_loop_open_range(const hpfi_loop *loop, const hpfi_call *call)
{
    char symbol[HPFI_LABEL_SIZE];
    const bool named = call->name && *call->name;

    if (!hpfi_device_has_profiler(loop->group->device))
        return false;
    if (!named)
        hpfi_name_kernel((void (*)(void))call->kernel, symbol, sizeof symbol);
    hpfi_device_open_range(named ? call->name : symbol);
    return true;
}
