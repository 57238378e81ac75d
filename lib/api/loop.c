/* The public calls for loops and boundary rules. */
#include "api/internal.h"

#include "comm/collective.h"
#include "loop/cache.h"
#include "loop/call_kernel.h"
#include "loop/profile.h"
#include "sequence/queue.h"

hpf_context *hpfi_loop_context(const hpf_loop *loop)
{
    for (int u = 0; !loop->home && u < HPF_MAX_USES; u++)
        if (loop->use[u].array)
            return loop->use[u].array->context;
    return loop->home ? loop->home->context : NULL;
}

hpf_status hpfi_loop_unwrap(const hpf_context *context, const hpf_loop *loop, const hpfi_map **home)
{
    *home = loop->home ? loop->home->map : hpfi_default_home(loop);
    if (!*home)
        return HPFI_FAIL(HPF_ERR_ARG, "the loop has no home, and its first use has no array");
    if (loop->home && loop->home->context != context)
        return HPFI_FAIL(HPF_ERR_ARG, "the home belongs to another context");
    for (int u = 0; u < HPF_MAX_USES && loop->use[u].array; u++)
        if (loop->use[u].array->context != context)
            return hpfi_check_array(context, loop->use[u].array, "one of the arrays");
    return HPFI_NOT_NULL(loop->kernel);
}

hpf_status hpfi_loop_run_now(hpf_context *context, hpf_status status, const hpf_loop *loop,
                             const hpfi_map *home, const hpfi_deferral *deferral)
{
    HPFI_NAME_AS(context, "hpf_loop_run",
                 loop->name ? loop->name : hpfi_label_of(loop->use[0].array));
    HPFI_SCOPE(context && HPFI_RECORDS(&context->runtime.group),
               hpfi_loop_scope(&context->runtime.group, loop->name, loop->kernel));
    if (context) {
        context->runtime.group.loop_calls++;
        status = deferral ? hpfi_queue_run_now(context->queue, deferral)
                          : hpfi_cached_loop_run(&context->runtime, status, loop, home);
    }
    return hpfi_loop_blame(loop->name, loop->kernel, status);
}

hpf_status hpf_loop_run(const hpf_loop *loop)
{
    const hpfi_map *home = NULL;

    HPFI_NEED_HANDLE(loop);
    hpf_context *context = hpfi_loop_context(loop);
    const hpf_status status = hpfi_loop_unwrap(context, loop, &home);
    return HPFI_FINISH(context, hpfi_loop_run_now(context, status, loop, home, NULL));
}

hpf_status hpf_array_set_boundary(hpf_array *array, int dim, hpf_side side,
                                  const hpf_boundary *rule)
{
    HPFI_NEED_HANDLE(array);
    HPFI_NAME(array->context, array->label);
    return HPFI_FINISH(array->context, hpfi_rules_set(array, dim, side, rule));
}

hpf_status hpf_boundary_fill(int count, hpf_array *const arrays[], const hpf_width width[])
{
    hpf_context *context = hpfi_context_of(count, arrays);
    HPFI_RECORD(context, arrays[0], HPFI_TIME_COPYING);
    hpf_status status = hpfi_check_arrays(context, count, arrays);

    if (context)
        status = hpfi_cached_boundary_fill(&context->runtime, status, count, arrays, width);
    return HPFI_FINISH(context, status);
}

hpf_field hpf_array_field(const hpf_array *array)
{
    hpf_field field = {0};
    bool consecutive = array && !array->options.irregular_halo;

    for (int d = 0; consecutive && d < array->map->ndims; d++)
        consecutive = array->map->dim[d].contiguous;
    if (consecutive) {
        hpfi_finish_loops_on(array);
        hpfi_array_address_leaves(array);
        hpfi_field_of(array, &field);
    }
    return field;
}
