/* The public calls for reductions. */
#include "ops/reduce/arrays.h"

#include "api/handles.h"
#include "base/fatal.h"
#include "comm/collective.h"
#include "ops/move/combine_copies.h"
#include "ops/move/fill.h"
#include "ops/reduce/allreduce.h"
#include "ops/reduce/scalars.h"

hpf_status hpf_reduce_scalars(hpf_context *context, int count, const hpf_scalars sets[])
{
    HPFI_NEED_HANDLE(context);
    HPFI_RECORD(context, NULL, HPFI_TIME_COMPUTING);
    return HPFI_FINISH(context, hpfi_reduce_scalars(&context->runtime.group, count, sets));
}

static hpf_status broadcast(hpfi_group *group, void *data, size_t bytes, int root)
{
    hpf_status status = bytes > 0 ? HPFI_NOT_NULL(data) : HPF_SUCCESS;

    if (root < 0 || root >= group->size)
        status = HPFI_FAIL(HPF_ERR_ARG, "root %d is not one of the ranks 0 to %d", root,
                           group->size - 1);
    HPFI_PASS(hpfi_agree_if_checking(group, status, hpfi_hash_word(bytes, (uint64_t)root)));
    return hpfi_broadcast(group, data, bytes, root);
}

hpf_status hpf_broadcast(hpf_context *context, void *data, size_t bytes, int root)
{
    HPFI_NEED_HANDLE(context);
    HPFI_RECORD(context, NULL, HPFI_TIME_COPYING);
    return HPFI_FINISH(context, broadcast(&context->runtime.group, data, bytes, root));
}

static hpf_context *context_of(int count, const hpf_reduction reductions[])
{
    for (int i = 0; reductions && i < count; i++)
        if (reductions[i].array)
            return reductions[i].array->context;
    return NULL;
}

static hpf_status check_reductions(const hpf_context *context, int count,
                                   const hpf_reduction reductions[])
{
    if (count < 0)
        return HPFI_FAIL(HPF_ERR_ARG, "the count of reductions is %d, which is negative", count);
    if (count > 0)
        HPFI_PASS(HPFI_NOT_NULL(reductions));
    for (int i = 0; i < count; i++) {
        HPFI_PASS(hpfi_check_array(context, reductions[i].array, "the array of a reduction"));
        HPFI_PASS(hpfi_check_optional_array(context, reductions[i].mask, "the mask"));
        HPFI_PASS(hpfi_check_optional_array(context, reductions[i].dot, "the second factor"));
    }
    return HPF_SUCCESS;
}

static hpf_status check_arrays(hpf_context *context, int count, const hpf_reduction reductions[])
{
    const hpf_status status = check_reductions(context, count, reductions);
    return status == HPF_SUCCESS ? status : hpfi_refuse(context, status);
}

hpf_status hpf_reduce(int count, const hpf_reduction reductions[])
{
    hpf_context *context = context_of(count, reductions);
    HPFI_RECORD(context, reductions[0].array, HPFI_TIME_COMPUTING);
    hpf_status status = check_arrays(context, count, reductions);

    if (status == HPF_SUCCESS && count > 0)
        status = hpfi_reduce(count, reductions);
    return HPFI_FINISH(context, status);
}

hpf_status hpf_reduce_dim(hpf_array *dst, const hpf_range to[], const hpf_reduction *reduction,
                          int dim)
{
    HPFI_NEED_HANDLE(dst);
    HPFI_RECORD(dst->context, dst, HPFI_TIME_COMPUTING);
    hpf_status status = check_arrays(dst->context, 1, reduction);
    if (status == HPF_SUCCESS)
        status = hpfi_reduce_dim(dst, to, reduction, dim);
    return HPFI_FINISH(dst->context, status);
}

static hpf_status make_batch(hpf_pending **pending, hpfi_reduction_set **batch)
{
    HPFI_PASS(HPFI_NOT_NULL(pending));
    *batch = hpfi_buffer_alloc(sizeof **batch);
    return hpfi_fatal_if_no_memory(*batch ? HPF_SUCCESS : HPF_ERR_NOMEM);
}

/* Takes over a batch whose preparation gave `status`. */
static hpf_status begin(hpf_context *context, hpf_status status, hpfi_reduction_set *batch,
                        hpf_pending **pending)
{
    if (status == HPF_SUCCESS)
        status = hpfi_reduction_set_begin(batch);
    if (status != HPF_SUCCESS) {
        hpfi_reduction_set_close(batch);
        free(batch);
        return status;
    }
    batch->context = context;
    context->runtime.plans_in_flight++;
    *pending = batch;
    return HPF_SUCCESS;
}

hpf_status hpf_reduce_begin(int count, const hpf_reduction reductions[], hpf_pending **pending)
{
    hpf_context *context = context_of(count, reductions);
    HPFI_RECORD(context, reductions[0].array, HPFI_TIME_COMPUTING);
    hpfi_reduction_set *batch = NULL;
    hpf_status status;

    HPFI_CLEAR(pending);
    HPFI_TRY(check_arrays(context, count, reductions));
    if (!context)
        return HPF_SUCCESS;
    HPFI_TRY(make_batch(pending, &batch));
    status = begin(context, hpfi_reduce_prepare(count, reductions, batch), batch, pending);
done:
    return HPFI_FINISH(context, status);
}

hpf_status hpf_reduce_scalars_begin(hpf_context *context, int count, const hpf_scalars sets[],
                                    hpf_pending **pending)
{
    hpfi_reduction_set *batch = NULL;

    HPFI_CLEAR(pending);
    HPFI_NEED_HANDLE(context);
    HPFI_RECORD(context, NULL, HPFI_TIME_COMPUTING);
    hpf_status status = make_batch(pending, &batch);
    if (status == HPF_SUCCESS)
        status = begin(context, hpfi_scalars_prepare(&context->runtime.group, count, sets, batch),
                       batch, pending);
    return HPFI_FINISH(context, status);
}

hpf_status hpf_reduce_test(hpf_pending *pending, bool *done)
{
    if (!done)
        return HPFI_FINISH(pending ? pending->context : NULL, HPFI_NOT_NULL(done));
    *done = true;
    return pending ? HPFI_FINISH(pending->context, hpfi_reduction_set_test(pending, done))
                   : HPF_SUCCESS;
}

hpf_status hpf_reduce_end(hpf_pending **pending)
{
    HPFI_NEED_HANDLE(pending);
    hpfi_reduction_set *batch = *pending;
    if (!batch)
        return HPF_SUCCESS;
    hpf_context *context = batch->context;
    HPFI_RECORD(context, NULL, HPFI_TIME_COMPUTING);
    const hpf_status status = hpfi_reduction_set_end(batch);
    context->runtime.plans_in_flight--;
    hpfi_reduction_set_close(batch);
    free(batch);
    *pending = NULL;
    return HPFI_FINISH(context, status);
}

hpf_status hpf_combine_copies(hpf_array *array, hpf_op op)
{
    HPFI_NEED_HANDLE(array);
    HPFI_RECORD(array->context, array, HPFI_TIME_COPYING);
    return HPFI_FINISH(array->context, hpfi_combine_copies(array, op));
}

hpf_status hpf_fill(hpf_array *array, const hpf_range section[], const void *value)
{
    HPFI_NEED_HANDLE(array);
    HPFI_RECORD(array->context, array, HPFI_TIME_COPYING);
    return HPFI_FINISH(array->context, hpfi_fatal_if_no_memory(hpfi_fill(array, section, value)));
}
