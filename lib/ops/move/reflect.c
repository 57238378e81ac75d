/* The keys hold the caller's arguments as given, so that a hit does no checking or normalising. */
#include "ops/move/reflect.h"

#include "plan/plan.h"
#include "schedule/ghosts.h"
#include "schedule/halo.h"

typedef struct {
    int count;
    hpf_array *const *arrays;
    const hpf_halo *halo;
    const hpf_stencil *stencils; /* instead of the halo */
    bool reversed;
    hpf_op op;
    hpfi_reflect_addition *addition;
} shadow_exchange;

static hpf_status schedule_of(hpfi_schedule_cache *cache, const shadow_exchange *call, int i,
                              hpfi_schedule **schedule)
{
    const hpf_array *array = call->arrays[i];
    const hpf_array_options *options = &array->options;
    hpf_halo halo = call->halo ? *call->halo : (hpf_halo){0};
    hpf_stencil stencil = call->stencils ? call->stencils[i] : (hpf_stencil){0};
    hpfi_reflect_request request;

    if (options->irregular_halo && !call->stencils)
        return hpfi_schedule_ghosts(cache, options->irregular_halo, array->map,
                                    options->irregular_dim, schedule);
    for (int d = 0; d < array->map->ndims; d++)
        if (array->periodic >> d & 1)
            halo.periodic[d] = stencil.periodic[d] = true;
    HPFI_PASS(
        call->stencils
            ? hpfi_request_from_stencil(array->map, &stencil, array->label, &request)
            : hpfi_request_from_halo(array->map, &halo, options->shadow, array->label, &request));
    return hpfi_schedule_halo(cache, array->map, 1, &request, schedule);
}

static hpf_status add_array(hpf_plan *plan, const shadow_exchange *call, int i)
{
    hpf_array *array = call->arrays[i];
    hpfi_schedule *forward = NULL, *backward = NULL;
    hpf_status status;

    HPFI_TRY(schedule_of(&plan->runtime->schedules, call, i, &forward));
    if (call->reversed)
        HPFI_TRY(hpfi_schedule_reverse(forward, &backward));
    status = hpfi_plan_add(plan, call->reversed ? backward : forward, array, array, call->op);
done:
    hpfi_schedule_release(&forward);
    hpfi_schedule_release(&backward);
    return status;
}

static hpf_status recipe(hpf_plan *plan, const void *argument)
{
    const shadow_exchange *call = argument;

    for (int i = 0; i < call->count; i++) {
        HPFI_PASS(add_array(plan, call, i));
        if (call->addition)
            HPFI_PASS(call->addition(plan, call->arrays[i], call->halo,
                                     call->stencils ? &call->stencils[i] : NULL));
    }
    return HPF_SUCCESS;
}

/* An array's rules may change between calls. */
static void add_identity(hpfi_key *key, const hpf_array *array)
{
    hpfi_key_add(key, array->serial << HPF_MAX_DIMS | array->periodic);
}

static void add_flags(hpfi_key *key, const bool periodic[], bool other, const int64_t reserved[],
                      size_t reserved_bytes)
{
    int64_t flags = other, unknown = 0;

    for (int d = 0; d < HPF_MAX_DIMS; d++)
        flags = 2 * flags + periodic[d];
    for (size_t i = 0; i < reserved_bytes / sizeof *reserved; i++)
        unknown |= reserved[i];
    hpfi_key_add(key, unknown ? -1 : flags);
}

void hpfi_shadows_add_to_key(int count, hpf_array *const arrays[], const hpf_halo *halo,
                             hpfi_key *key)
{
    size_t ndims = 0;

    hpfi_key_add(key, count);
    for (int i = 0; i < count; i++) {
        add_identity(key, arrays[i]);
        ndims = (size_t)hpfi_max((hpf_index)ndims, arrays[i]->view.ndims);
    }
    hpfi_key_add(key, halo != NULL);
    if (halo) {
        hpfi_key_add_bytes(key, halo->width, ndims * sizeof *halo->width);
        hpfi_key_add_bytes(key, halo->offset, ndims * sizeof *halo->offset);
        hpfi_key_add_bytes(key, halo->section, ndims * sizeof *halo->section);
        add_flags(key, halo->periodic, halo->orthogonal, halo->reserved, sizeof halo->reserved);
    }
}

static hpf_status run(const shadow_exchange *call, hpfi_key *key)
{
    for (int i = 0; call->addition && i < call->count; i++)
        hpfi_key_add(key, call->arrays[i]->generation);
    return hpfi_plan_run_cached(hpfi_runtime_of(call->arrays[0]), key, recipe, call);
}

hpf_status hpfi_reflect(int count, hpf_array *const arrays[], const hpf_halo *halo,
                        hpfi_reflect_addition *addition)
{
    const shadow_exchange call = {
        .count = count, .arrays = arrays, .halo = halo, .addition = addition};
    hpfi_key key;

    hpfi_key_init(&key);
    hpfi_key_add_text(&key, "reflect");
    hpfi_shadows_add_to_key(count, arrays, halo, &key);
    return run(&call, &key);
}

hpf_status hpfi_plan_add_shadow_reduction(hpf_plan *plan, hpf_array *array, const hpf_halo *halo,
                                          hpf_op op)
{
    const shadow_exchange call = {
        .count = 1, .arrays = &array, .halo = halo, .reversed = true, .op = op};
    return add_array(plan, &call, 0);
}

hpf_status hpfi_reflect_stencils(int count, hpf_array *const arrays[], const hpf_stencil stencils[],
                                 hpfi_reflect_addition *addition)
{
    const shadow_exchange call = {
        .count = count, .arrays = arrays, .stencils = stencils, .addition = addition};
    hpfi_key key;

    hpfi_key_init(&key);
    hpfi_key_add_text(&key, "stencils");
    for (int i = 0; i < count; i++) {
        const hpf_stencil *stencil = &stencils[i];
        const size_t ndims = (size_t)arrays[i]->view.ndims;
        const bool readable = stencil->count >= 0 && stencil->count <= HPF_MAX_OFFSETS;
        add_identity(&key, arrays[i]);
        hpfi_key_add(&key, stencil->count);
        hpfi_key_add_bytes(&key, readable ? stencil->offsets : NULL,
                           (size_t)stencil->count * ndims * sizeof *stencil->offsets);
        hpfi_key_add_bytes(&key, stencil->section, ndims * sizeof *stencil->section);
        add_flags(&key, stencil->periodic, false, stencil->reserved, sizeof stencil->reserved);
    }
    return run(&call, &key);
}
