#include "ops/reduce/arrays.h"

#include "base/key.h"
#include "ops/reduce/allreduce.h"
#include "ops/reduce/device_fold.h"
#include "ops/scratch.h"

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
    return hpfi_operand_check_beside(&given->mask, &given->source, HPF_BOOL, "mask");
}

static hpf_status check(const hpf_reduction *reduction, hpfi_reducer *reducer, operands *given,
                        uint64_t *fingerprint)
{
    const hpf_array *array = reduction->array;

    HPFI_PASS(HPFI_CHECK_RESERVED(reduction, "a reduction"));
    if (hpfi_reducer_of(reduction, reducer) != HPF_SUCCESS)
        return HPFI_FAIL(HPF_ERR_ARG, "%s, so %s cannot be reduced", hpfi_message(), array->label);
    HPFI_PASS(take_operands(reduction, given));
    if (array->group->settings.check)
        *fingerprint = hpfi_operand_hash(
            hpfi_operand_hash(hpfi_operand_hash(*fingerprint, &given->source), &given->second),
            &given->mask);
    return HPF_SUCCESS;
}

static hpf_status bring_together(hpfi_scratch *work, operands *given)
{
    HPFI_PASS(hpfi_scratch_fetch(work, &given->source, NULL));
    HPFI_PASS(hpfi_scratch_fetch(work, &given->second, &given->source));
    return hpfi_scratch_fetch(work, &given->mask, &given->source);
}

/* ---- To scalars. */

typedef struct {
    const hpfi_reducer *reducer;
    void *state;
} folding;

static void fold_strip(const hpfi_iterator_row *strip, void *argument)
{
    const folding *fold = argument;
    hpfi_reducer_along(fold->state, strip, fold->reducer);
}

typedef struct {
    const hpfi_reducer *reducer;
    const hpfi_iterator *frame;
    int shares;
    alignas(HPFI_CACHE_LINE) char state[HPFI_MOST_SHARES][HPFI_LARGEST_STATE];
} shared_folding;

static void fold_share(int share, void *argument)
{
    shared_folding *all = argument;

    hpfi_reducer_start(all->reducer, all->state[share], 1);
    hpfi_iterator_walk(all->frame, share, all->shares, fold_strip,
                       &(folding){all->reducer, all->state[share]});
}

/* The shares depend on the size alone, so the result does not depend on the threads. */
static void fold_frame(const hpfi_reducer *reducer, const hpfi_iterator *frame, void *state)
{
    shared_folding all;

    all.shares = reducer->size <= HPFI_LARGEST_STATE ? hpfi_shares_of(frame->elements) : 1;
    if (all.shares == 1) {
        hpfi_iterator_walk(frame, 0, 1, fold_strip, &(folding){reducer, state});
        return;
    }
    all.reducer = reducer;
    all.frame = frame;
    hpfi_run_thread_work(all.shares, fold_share, &all);
    for (int share = 0; share < all.shares; share++)
        hpfi_reducer_merge(reducer, state, all.state[share], 1);
}

static hpf_status fold_locally(const hpfi_reducer *reducer, operands *given, void *state)
{
    const hpfi_operand *const roles[] = {&given->source, &given->second, &given->mask, NULL};
    hpfi_scratch work;
    hpfi_iterator frame;

    hpfi_reducer_start(reducer, state, 1);
    if (given->source.elements == 0)
        return HPF_SUCCESS;
    if (hpfi_array_on_device(given->source.array) && hpfi_folds_on_device(reducer, roles))
        return hpfi_agree(given->source.array->group, hpfi_fold_on_device(reducer, roles, state));
    hpfi_scratch_open(&work, given->source.array->group);
    const hpf_status status = bring_together(&work, given);
    if (status == HPF_SUCCESS && given->source.array->view.primary) {
        hpfi_iterator_make(roles, &frame);
        if (reducer->kind != HPFI_LOCATING)
            hpfi_iterator_merge(&frame);
        fold_frame(reducer, &frame, state);
    }
    return hpfi_scratch_close(&work, status);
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
        total->extent[d] = source->span[d].count;
    return HPF_SUCCESS;
}

hpf_status hpfi_reduce_prepare(int count, const hpf_reduction reductions[], hpf_pending *batch)
{
    uint64_t fingerprint = 0;
    hpf_status status = HPF_SUCCESS;
    operands given;

    given.source.elements = 0;
    HPFI_PASS(hpfi_reduction_set_open(batch, reductions[0].array->group, count));
    /* Backwards, which leaves the operands of the first. */
    for (int i = count - 1; i >= 0 && status == HPF_SUCCESS; i--) {
        status = check(&reductions[i], &batch->total[i].reducer, &given, &fingerprint);
        if (status == HPF_SUCCESS)
            status = describe(&reductions[i], &given.source, &batch->total[i]);
    }
    HPFI_PASS(hpfi_reduction_set_lay_out(batch, status, fingerprint));
    for (int i = 0; i < count; i++) {
        const hpfi_total *total = &batch->total[i];
        if (i > 0)
            HPFI_PASS(take_operands(&reductions[i], &given));
        HPFI_PASS(fold_locally(&total->reducer, &given, batch->states + total->at));
    }
    return HPF_SUCCESS;
}

hpf_status hpfi_reduce(int count, const hpf_reduction reductions[])
{
    hpfi_reduction_set batch;
    hpf_status status = hpfi_reduce_prepare(count, reductions, &batch);

    if (status == HPF_SUCCESS)
        status = hpfi_reduction_set_run(&batch);
    hpfi_reduction_set_close(&batch);
    return status;
}

/* ---- Along a dimension. */

static void finish_lines(const hpfi_iterator_row *starts, void *argument)
{
    const hpfi_line_reduction *crossing = argument;
    const hpfi_reducer *reducer = crossing->argument;
    const char *states = crossing->states + (size_t)starts->number * reducer->size;

    /* A state of the result's size is the result. */
    if (reducer->size == reducer->result.size &&
        starts->loop.step[HPFI_TARGET] == (ptrdiff_t)reducer->size) {
        memcpy(starts->at[HPFI_TARGET], states, (size_t)starts->loop.count * reducer->size);
        return;
    }
    for (hpf_index i = 0; i < starts->loop.count; i++)
        hpfi_reducer_finish(reducer, hpfi_iterator_row_at(starts, HPFI_TARGET, i),
                            states + (size_t)i * reducer->size);
}

/* The ranks that share lines all end with their results, and the target takes the nearest. */
static hpf_status reduce_lines(hpfi_scratch *work, const hpfi_operand *target,
                               const hpfi_reducer *reducer, operands *given, int dim)
{
    hpfi_line_reduction crossing = {
        .state_size = reducer->size,
        .visit_along = hpfi_reducer_along,
        .visit_across = hpfi_reducer_goes_across(reducer) ? hpfi_reducer_across : NULL,
        .argument = reducer};
    const hpfi_operand *source = &given->source;
    hpfi_operand result;

    HPFI_PASS(bring_together(work, given));
    HPFI_PASS(hpfi_scratch_array(work, hpfi_operand_map(source, dim, 1), reducer->result,
                                 source->array->options.order, &result));
    hpfi_iterator_make((const hpfi_operand *[]){source, &given->second, &given->mask, &result},
                       &crossing.lines);
    crossing.along = hpfi_iterator_take(&crossing.lines, dim);
    crossing.along.step[HPFI_TARGET] = 0;
    crossing.pieces = hpfi_line_reduction_pieces(&crossing, HPFI_MOST_SHARES);

    const hpfi_team team = hpfi_scratch_team(work, source, dim);
    const hpfi_states states = {reducer, source->array->place.holds ? crossing.lines.elements : 0};
    const size_t bytes = (size_t)states.count * reducer->size;
    crossing.states = hpfi_scratch_buffer(
        work, states.count * hpfi_max(crossing.pieces, 1 + (team.size > 1)), reducer->size);
    HPFI_PASS(hpfi_scratch_agree(work));
    if (states.count > 0) {
        hpfi_reducer_start(reducer, crossing.states, states.count * crossing.pieces);
        hpfi_line_reduction_run(&crossing);
        for (int piece = 1; piece < crossing.pieces; piece++)
            hpfi_states_merge(crossing.states, crossing.states + (size_t)piece * bytes, &states);
        HPFI_PASS(hpfi_team_allreduce(&team, crossing.states, crossing.states + bytes, bytes,
                                      hpfi_states_merge, &states));
    }
    if (crossing.lines.at[HPFI_TARGET])
        hpfi_iterator_walk(&crossing.lines, 0, 1, finish_lines, &crossing);
    return hpfi_operand_assign(target, &result);
}

/* The lines are empty. */
static hpf_status store_identity(hpfi_scratch *work, const hpfi_operand *target,
                                 const hpfi_reducer *reducer)
{
    alignas(max_align_t) char state[HPFI_LARGEST_STATE], value[HPFI_LARGEST_SCALAR];

    if (reducer->kind == HPFI_CUSTOM)
        return hpfi_scratch_fill(work, target, reducer->result, reducer->operation.identity);
    hpfi_reducer_start(reducer, state, 1);
    hpfi_reducer_finish(reducer, value, state);
    return hpfi_scratch_fill(work, target, reducer->result, value);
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
    hpfi_scratch work;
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
    hpfi_scratch_open(&work, dst->group);
    return hpfi_scratch_close(&work, given.source.elements == 0
                                         ? store_identity(&work, &target, &reducer)
                                         : reduce_lines(&work, &target, &reducer, &given, dim));
}
