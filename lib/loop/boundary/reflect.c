/* Adding the cells that the program sets beyond the bounds to a reflect's messages. */
#include "loop/boundary/reflect.h"

#include "array/view.h"
#include "loop/boundary/halo_cells.h"
#include "loop/boundary/rules.h"
#include "ops/move/reflect.h"
#include "plan/plan.h"

static bool has_preset_cells(const hpf_array *array)
{
    return hpfi_has_preset_rule(hpfi_storage_owner(array)) && !array->options.irregular_halo;
}

static hpf_status add_preset_cells(hpf_plan *plan, hpf_array *array, const hpf_halo *halo,
                                   const hpf_stencil *stencil)
{
    hpfi_schedule *schedule = NULL;
    hpf_status status;

    if (!has_preset_cells(array))
        return HPF_SUCCESS;
    HPFI_PASS(hpfi_refuse_view(array, "reflected under the rule HPF_PRESET"));
    HPFI_TRY(hpfi_halo_cells_schedule(&(hpfi_halo_cells){array, halo, stencil, false}, &schedule));
    status = hpfi_plan_add(plan, schedule, array, array, HPF_COPY);
done:
    hpfi_schedule_release(&schedule);
    return status;
}

hpf_status hpfi_reflect_by_rules(int count, hpf_array *const arrays[], const hpf_halo *halo,
                                 const hpf_stencil stencils[])
{
    hpfi_reflect_addition *addition = NULL;

    for (int i = 0; i < count; i++)
        if (has_preset_cells(arrays[i]))
            addition = add_preset_cells;
    if (stencils)
        return hpfi_reflect_stencils(count, arrays, stencils, addition);
    return hpfi_reflect(count, arrays, halo, addition);
}
