/* A cell beyond a mirror, a fold or an edge stands for the element that the rule would copy into
 * it. So the schedule that fetches such cells for a loop, reversed, takes them to their elements.
 * Those that the rule negates change their sign for the length of the exchange. */
#include "loop/boundary/reduce_shadow.h"

#include "comm/collective.h"
#include "loop/boundary/fill_device.h"
#include "loop/boundary/halo_cells.h"
#include "ops/move/reflect.h"
#include "plan/cache.h"
#include "plan/plan.h"

typedef struct {
    int count;
    hpf_array *const *arrays;
    const hpf_halo *halo;
    hpf_op op;
} shadow_reduction;

static bool has_boundary_cells(const hpf_array *array)
{
    return (array->physical_boundaries || hpfi_has_preset_rule(array)) &&
           !array->options.irregular_halo;
}

static hpf_status add_boundaries(hpf_plan *plan, hpf_array *array, const shadow_reduction *call)
{
    hpfi_schedule *forward = NULL, *backward = NULL;
    hpf_status status;

    HPFI_TRY(hpfi_halo_cells_schedule(&(hpfi_halo_cells){array, call->halo, NULL, true}, &forward));
    HPFI_TRY(hpfi_schedule_reverse(forward, &backward));
    status = hpfi_plan_add(plan, backward, array, array, call->op);
done:
    hpfi_schedule_release(&forward);
    hpfi_schedule_release(&backward);
    return status;
}

static hpf_status recipe(hpf_plan *plan, const void *argument)
{
    const shadow_reduction *call = argument;

    for (int i = 0; i < call->count; i++) {
        HPFI_PASS(hpfi_plan_add_shadow_reduction(plan, call->arrays[i], call->halo, call->op));
        if (has_boundary_cells(call->arrays[i]))
            HPFI_PASS(add_boundaries(plan, call->arrays[i], call));
    }
    return HPF_SUCCESS;
}

static bool has_negating_rule(const hpf_array *array)
{
    for (int d = 0; has_boundary_cells(array) && d < array->map->ndims; d++)
        if (array->rules->rule[d][0].negate || array->rules->rule[d][1].negate)
            return true;
    return false;
}

static hpf_status find_negations(hpf_array *array, const hpf_halo *halo, hpfi_vector *on_host,
                                 hpfi_device_fills **on_device)
{
    hpfi_vector fills = {0};
    hpf_status status;

    HPFI_TRY(hpfi_halo_cells_signs(&(hpfi_halo_cells){array, halo, NULL, true}, &fills));
    for (hpfi_fill *fill = fills.items; fills.count > 0; fill++, fills.count--)
        if (fill->layer.negate && hpfi_array_on_device(array))
            HPFI_TRY(hpfi_device_fills_add(on_device, *fill, &(hpfi_vector){&fill->cells, 1, 1}));
        else if (fill->layer.negate)
            HPFI_TRY(HPFI_PUSH(on_host, fill));
done:
    hpfi_vector_free(&fills);
    return status;
}

static bool is_first(const shadow_reduction *call, int i)
{
    for (int earlier = 0; earlier < i; earlier++)
        if (call->arrays[earlier] == call->arrays[i])
            return false;
    return true;
}

static hpf_status negate(const hpfi_vector *on_host, hpfi_device_fills *on_device)
{
    hpfi_fills_run(on_host, 0);
    return on_device ? hpfi_device_fills_run(on_device, 0) : HPF_SUCCESS;
}

/* The plan's end means that the peers have taken this rank's cells, so they can change back. */
static hpf_status run(hpf_plan *plan, const shadow_reduction *call)
{
    hpfi_device_fills *on_device = NULL;
    hpfi_vector on_host = {0};
    hpf_status status = HPF_SUCCESS;
    bool negates = false;

    for (int i = 0; i < call->count; i++) {
        if (!has_negating_rule(call->arrays[i]) || !is_first(call, i))
            continue;
        negates = true;
        if (status == HPF_SUCCESS)
            status = find_negations(call->arrays[i], call->halo, &on_host, &on_device);
    }
    if (!negates)
        return hpfi_plan_run(plan);
    if (status == HPF_SUCCESS && on_device)
        status = hpfi_device_fills_prepare(on_device);
    HPFI_TRY(hpfi_agree(call->arrays[0]->group, status));
    HPFI_TRY(negate(&on_host, on_device));
    const hpf_status moved = hpfi_plan_run(plan);
    HPFI_TRY(negate(&on_host, on_device));
    status = moved;
done:
    hpfi_device_fills_destroy(&on_device);
    hpfi_vector_free(&on_host);
    return status;
}

hpf_status hpfi_reduce_shadow_by_rules(int count, hpf_array *const arrays[], const hpf_halo *halo,
                                       hpf_op op)
{
    const shadow_reduction call = {count, arrays, halo, op};
    hpf_plan *plan = NULL;
    hpfi_key key;

    hpfi_key_init(&key);
    hpfi_key_add_text(&key, "reduce");
    hpfi_key_add(&key, op);
    hpfi_shadows_add_to_key(count, arrays, halo, &key);
    for (int i = 0; i < count; i++)
        hpfi_key_add(&key, has_boundary_cells(arrays[i]) ? arrays[i]->generation : -1);
    const hpf_status status =
        hpfi_plan_cached(hpfi_runtime_of(arrays[0]), &key, recipe, &call, &plan);
    hpfi_key_free(&key);
    return status == HPF_SUCCESS ? run(plan, &call) : status;
}
