/* Reductions of arrays: checking them, and folding this rank's elements. */
#include "ops/reduce/arrays.h"

#include "base/key.h"
#include "ops/reduce/allreduce.h"
#include "ops/reduce/device_fold.h"
#include "ops/reduce/lines.h"

#include <string.h>

typedef struct {
    hpfi_operand source, second, mask;
} operands;

static hpf_status take_operands(const hpf_reduction *reduction, operands *given)
{
    HPFI_PASS(hpfi_operand_make(reduction->array, reduction->section, &given->source));
    HPFI_PASS(hpfi_operand_make(reduction->dot, reduction->dot_section, &given->second));
    HPFI_PASS(hpfi_operand_make(reduction->mask, reduction->mask_section, &given->mask));
    HPFI_PASS(hpfi_operand_check_beside(&given->second, &given->source,
                                        reduction->array->element.type, "second factor"));
    return hpfi_operand_check_mask(&given->mask, &given->source, "mask");
}

static hpf_status check(const hpf_reduction *reduction, hpfi_reducer *reducer, operands *given,
                        uint64_t *fingerprint)
{
    const hpf_array *array = reduction->array;

    HPFI_PASS(HPFI_CHECK_RESERVED(reduction, "a reduction"));
    if (hpfi_reducer_of(reduction, reducer) != HPF_SUCCESS)
        return HPFI_FAIL(HPF_ERR_ARG, "%s, so %s cannot be reduced", hpfi_message(), array->label);
    HPFI_PASS(take_operands(reduction, given));
    *fingerprint = hpfi_operand_hash(
        hpfi_operand_hash(hpfi_operand_hash(*fingerprint, &given->source), &given->second),
        &given->mask);
    return HPF_SUCCESS;
}

static hpf_status bring_together(hpfi_scratch *scratch, const hpfi_reducer *reducer,
                                 operands *given)
{
    if (given->source.array->element.type != reducer->element.type)
        HPFI_PASS(hpfi_scratch_booleans(scratch, &given->source));
    HPFI_PASS(hpfi_scratch_booleans(scratch, &given->mask));
    HPFI_PASS(hpfi_scratch_fetch(scratch, &given->source, NULL));
    HPFI_PASS(hpfi_scratch_fetch(scratch, &given->second, &given->source));
    return hpfi_scratch_fetch(scratch, &given->mask, &given->source);
}

/* ---- To scalars. */

typedef struct {
    const hpfi_reducer *reducer;
    void *state;
} folding;

static void fold_row(const hpfi_iterator_row *row, void *argument)
{
    const folding *fold = argument;
    hpfi_reducer_along(fold->state, row, fold->reducer);
}

typedef struct {
    const hpfi_reducer *reducer;
    const hpfi_iterator *iterator;
    int shares;
    alignas(HPFI_CACHE_LINE) char state[HPFI_MOST_SHARES][HPFI_LARGEST_STATE];
} shared_folding;

static void fold_share(int share, void *argument)
{
    shared_folding *all = argument;

    hpfi_reducer_start(all->reducer, all->state[share], 1);
    hpfi_iterator_walk(all->iterator, share, all->shares, fold_row,
                       &(folding){all->reducer, all->state[share]});
}

/* The shares depend on the size alone, so the result does not depend on the threads. */
static void fold_elements(const hpfi_reducer *reducer, const hpfi_iterator *iterator, void *state)
{
    shared_folding all;

    all.shares = reducer->size <= HPFI_LARGEST_STATE ? hpfi_shares_of(iterator->elements) : 1;
    if (all.shares == 1) {
        hpfi_iterator_walk(iterator, 0, 1, fold_row, &(folding){reducer, state});
        return;
    }
    all.reducer = reducer;
    all.iterator = iterator;
    hpfi_run_thread_work(all.shares, fold_share, &all);
    for (int share = 0; share < all.shares; share++)
        hpfi_reducer_merge(reducer, state, all.state[share], 1);
}

static hpf_status fold_locally(const hpfi_reducer *reducer, operands *given, void *state)
{
    const hpfi_operand *const roles[] = {&given->source, &given->second, &given->mask, NULL};
    hpfi_scratch scratch;
    hpfi_iterator iterator;

    hpfi_reducer_start(reducer, state, 1);
    if (given->source.elements == 0)
        return HPF_SUCCESS;
    hpfi_scratch_open_in(&scratch, given->source.array->group,
                         hpfi_reducer_memory(reducer, given->source.array));
    hpf_status status = bring_together(&scratch, reducer, given);
    if (status == HPF_SUCCESS && hpfi_scratch_on_device(&scratch)) {
        status = hpfi_agree(scratch.group, hpfi_fold_on_device(reducer, roles, state));
    } else if (status == HPF_SUCCESS && given->source.array->view.primary) {
        hpfi_iterator_make(roles, &iterator);
        if (reducer->kind != HPFI_LOCATING)
            hpfi_iterator_merge(&iterator);
        fold_elements(reducer, &iterator, state);
    }
    return hpfi_scratch_close(&scratch, status);
}

static hpf_status describe(const hpf_reduction *reduction, const hpfi_operand *source,
                           hpfi_total *total)
{
    const char *label = reduction->array->label;

    if (!reduction->locate != !reduction->location)
        return HPFI_FAIL(HPF_ERR_ARG, "the reduction of %s sets only one of locate and location",
                         label);
    if (!reduction->locate && !reduction->result)
        return HPFI_FAIL(HPF_ERR_ARG, "the result for %s is NULL", label);
    if (reduction->sought && reduction->result)
        return HPFI_FAIL(HPF_ERR_ARG, "the search in %s has no result but its location", label);
    total->count = 1;
    total->result = reduction->result;
    total->location = reduction->location;
    total->ndims = source->ndims;
    for (int d = 0; d < source->ndims; d++)
        total->bounds[d] = (hpf_bounds){1, source->span[d].count};
    return HPF_SUCCESS;
}

hpf_status hpfi_reduce_prepare(int count, const hpf_reduction reductions[], hpf_pending *totals)
{
    uint64_t fingerprint = 0;
    hpf_status status = HPF_SUCCESS;
    operands given;

    given.source.elements = 0;
    HPFI_PASS(hpfi_reduction_set_open(totals, reductions[0].array->group, count));
    /* Backwards, which leaves the operands of the first. */
    for (int i = count - 1; i >= 0 && status == HPF_SUCCESS; i--) {
        status = check(&reductions[i], &totals->total[i].reducer, &given, &fingerprint);
        if (status == HPF_SUCCESS)
            status = describe(&reductions[i], &given.source, &totals->total[i]);
    }
    HPFI_PASS(hpfi_reduction_set_lay_out(totals, status, fingerprint));
    for (int i = 0; i < count; i++) {
        const hpfi_total *total = &totals->total[i];
        if (i > 0)
            HPFI_PASS(take_operands(&reductions[i], &given));
        HPFI_PASS(fold_locally(&total->reducer, &given, totals->states + total->at));
    }
    return HPF_SUCCESS;
}

hpf_status hpfi_reduce(int count, const hpf_reduction reductions[])
{
    hpfi_reduction_set totals;
    hpf_status status = hpfi_reduce_prepare(count, reductions, &totals);

    if (status == HPF_SUCCESS)
        status = hpfi_reduction_set_run(&totals);
    hpfi_reduction_set_close(&totals);
    return status;
}

/* ---- Along a dimension. */

static hpf_status reduce_lines(hpfi_scratch *scratch, const hpfi_operand *target,
                               const hpfi_reducer *reducer, operands *given, int dim)
{
    HPFI_PASS(bring_together(scratch, reducer, given));
    return hpfi_reduce_lines(
        scratch, target, reducer,
        (const hpfi_operand *[]){&given->source, &given->second, &given->mask, NULL}, dim);
}

/* The lines are empty. */
static hpf_status store_identity(hpfi_scratch *scratch, const hpfi_operand *target,
                                 const hpfi_reducer *reducer)
{
    alignas(max_align_t) char state[HPFI_LARGEST_STATE], value[HPFI_LARGEST_SCALAR];

    if (reducer->kind == HPFI_CUSTOM)
        return hpfi_scratch_fill(scratch, target, reducer->result, reducer->operation.identity);
    hpfi_reducer_start(reducer, state, 1);
    hpfi_reducer_finish(reducer, value, state, 1);
    return hpfi_scratch_fill(scratch, target, reducer->result, value);
}

static hpf_status check_lines(const hpf_reduction *reduction, const hpfi_reducer *reducer,
                              const hpfi_operand *source, int dim, const hpfi_operand *target)
{
    if (reduction->result || reduction->location)
        return HPFI_FAIL(HPF_ERR_ARG, "result and location must be NULL, as %s takes the results",
                         target->array->label);
    HPFI_PASS(hpfi_operand_check_dim(source, dim, false));
    if (reducer->kind == HPFI_LOCATING)
        HPFI_PASS(hpfi_operand_check_holds(target, source->span[dim].count));
    const hpfi_operand shape = hpfi_shape_without(source, dim);
    return hpfi_operand_check_target(target, &shape, reducer->result);
}

hpf_status hpfi_reduce_dim(hpf_array *dst, const hpf_range to[], const hpf_reduction *reduction,
                           int dim)
{
    uint64_t fingerprint = (uint64_t)dim;
    hpfi_reducer reducer = {0};
    hpfi_operand target;
    operands given = {0};
    hpfi_scratch scratch;
    hpf_status status = hpfi_operand_make(dst, to, &target);

    if (status == HPF_SUCCESS)
        status = check(reduction, &reducer, &given, &fingerprint);
    if (status == HPF_SUCCESS)
        status = check_lines(reduction, &reducer, &given.source, dim, &target);
    if (status == HPF_SUCCESS)
        fingerprint = hpfi_reducer_hash(hpfi_operand_hash(fingerprint, &target), &reducer);
    HPFI_PASS(hpfi_agree_if_checking(dst->group, status, fingerprint));
    if (target.elements == 0)
        return HPF_SUCCESS;
    reducer.along_line = true;
    hpfi_scratch_open_in(&scratch, dst->group, hpfi_reducer_memory(&reducer, reduction->array));
    return hpfi_scratch_close(&scratch,
                              given.source.elements == 0
                                  ? store_identity(&scratch, &target, &reducer)
                                  : reduce_lines(&scratch, &target, &reducer, &given, dim));
}
