/* The public calls for deferred loops, and the drains that other calls make. */
#include "sequence/queue.h"

#include "api/internal.h"
#include "base/fatal.h"
#include "comm/collective.h"

#include <omp.h>

/* Some of the loops have stored, and the call that is under way may have no status to return. */
static void end_job_unless_done(hpf_context *context, hpf_status status)
{
    if (status != HPF_SUCCESS)
        hpfi_raise(context, "running the deferred loops", hpfi_fatal(status));
    context->loops_wait = hpf_queue_inquire(context).waiting > 0;
}

void hpfi_drain(hpf_context *context)
{
    /* First, since a kernel may ask for an address. */
    context->loops_wait = false;
    HPFI_NAME_AS(context, "hpf_queue_drain", NULL);
    end_job_unless_done(context, hpfi_queue_drain(context->queue));
}

void hpfi_drain_for_array(const hpf_array *array)
{
    if (!hpfi_queue_uses(array->context->queue, array))
        return;
    if (omp_in_parallel())
        hpfi_raise(array->context, "running the deferred loops",
                   hpfi_fatal(HPFI_FAIL(HPF_ERR_STATE,
                                        "a thread needs the values of %s; call hpf_queue_drain "
                                        "before the parallel region",
                                        array->label)));
    hpfi_drain(array->context);
}

static hpf_status make_queue(hpf_context *context)
{
    HPFI_NAME_AS(context, "hpf_loop_defer", NULL);
    hpfi_queue *queue = NULL;
    const hpf_status status = hpfi_agree(&context->runtime.group, HPFI_ALLOC(queue, 1));

    if (status != HPF_SUCCESS || !queue) {
        free(queue);
        return status;
    }
    queue->runtime = &context->runtime;
    context->queue = queue;
    return HPF_SUCCESS;
}

static bool add(hpf_context *context, const hpfi_deferral *deferral)
{
    bool taken = false;

    context->loops_wait = false;
    HPFI_NAME_AS(context, "hpf_queue_drain", NULL);
    end_job_unless_done(context, hpfi_queue_add(context->queue, deferral, &taken));
    return taken;
}

hpf_status hpf_loop_defer(const hpf_loop *loop, size_t argument_bytes, hpf_argument_copier copier)
{
    HPFI_NEED_HANDLE(loop);
    hpf_context *context = hpfi_loop_context(loop);
    hpfi_deferral deferral = {.loop = loop, .argument_bytes = argument_bytes, .copier = copier};
    hpf_status status = hpfi_loop_unwrap(context, loop, &deferral.home);
    const bool may_pay = context && status == HPF_SUCCESS &&
                         hpfi_queue_may_pay(&context->runtime, &deferral, &context->queue_credit);

    if (may_pay && !context->queue)
        status = make_queue(context);
    if (may_pay && !context->queue)
        return HPFI_FINISH(context, status);
    if (may_pay && add(context, &deferral))
        return HPF_SUCCESS;
    status = hpfi_loop_run_now(context, status, loop, deferral.home, may_pay ? &deferral : NULL);
    return HPFI_FINISH(context, status);
}

hpf_status hpf_queue_drain(hpf_context *context)
{
    HPFI_NEED_HANDLE(context);
    if (context->loops_wait)
        hpfi_drain(context);
    return HPF_SUCCESS;
}

hpf_queue_info hpf_queue_inquire(const hpf_context *context)
{
    const hpfi_queue *queue = context ? context->queue : NULL;

    return queue ? (hpf_queue_info){.waiting = queue->count,
                                    .deferred = queue->deferred,
                                    .tiled = queue->tiled}
                 : (hpf_queue_info){0};
}
