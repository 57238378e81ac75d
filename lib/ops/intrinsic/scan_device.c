/* The lines of a scan on a GPU. Only the totals that other ranks need pass through the host. */
#include "ops/intrinsic/internal.h"

#include "ops/on_device.h"

/* The first member keeps the empty states that `before` starts with. */
static hpf_status carry(const hpfi_team *team, char *totals, const hpfi_scan_carries *carries)
{
    const size_t bytes = carries->bytes;

    HPFI_PASS(hpfi_counted_download(team->group, carries->own, totals, bytes));
    HPFI_PASS(hpfi_team_exclusive_scan(team, carries->own, carries->before, bytes, carries->merge,
                                       carries->argument));
    return hpfi_counted_upload(team->group, totals, carries->before, bytes);
}

hpf_status hpfi_scan_on_device(hpfi_scratch *scratch, hpfi_scan_args *task,
                               const hpfi_line_pass *pass, const hpfi_team *team,
                               const hpfi_scan_carries *carries)
{
    hpfi_device *device = scratch->group->device;
    const bool idle = pass->lines.elements == 0;
    hpfi_device_scan levels;

    task->lines = hpfi_nest_for_device(&pass->lines, task->at);
    task->along = hpfi_loop_for_device(&pass->along);
    char *room = hpfi_scratch_elements(
        scratch, 1, idle ? 0 : hpfi_device_plan_scan(task, team->size > 1, &levels));
    HPFI_PASS(hpfi_scratch_agree(scratch));
    if (idle)
        return HPF_SUCCESS;
    HPFI_PASS(hpfi_device_begin_scan(device, &levels, room));
    if (team->size > 1)
        HPFI_PASS(carry(team, levels.totals, carries));
    return hpfi_device_end_scan(device, &levels);
}
