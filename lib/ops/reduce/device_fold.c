/* Folding a device array's elements on its GPU. Only states pass through the host. */
#include "ops/reduce/device_fold.h"

#include "ops/reduce/search.h"

#include <string.h>

hpfi_device_operator hpfi_reducer_for_device(const hpfi_reducer *reducer)
{
    hpfi_device_operator how = {.type = reducer->element.type,
                                .op = reducer->op,
                                .size = (int)reducer->element.size,
                                .result_size = (int)reducer->result.size,
                                .counts = reducer->kind == HPFI_COUNT_OF_TRUE};

    memcpy(how.identity, reducer->value, sizeof how.identity);
    if (reducer->kind == HPFI_PLAIN || reducer->kind == HPFI_EXTREME)
        hpfi_reducer_start(reducer, how.empty, 1);
    return how;
}

static hpfi_reduce_args task_of(const hpfi_reducer *reducer)
{
    return (hpfi_reduce_args){.kind = reducer->kind == HPFI_LOCATING ? HPFI_DEVICE_LOCATING
                                      : reducer->kind == HPFI_BINNED ? HPFI_DEVICE_BINNED
                                                                     : HPFI_DEVICE_PLAIN,
                              .how = hpfi_reducer_for_device(reducer),
                              .last = reducer->last,
                              .state_size = (int64_t)reducer->size};
}

/* The kernel numbers the elements within the share. Those numbers ascend with the operand's. */
static hpf_index number_in_operand(const hpfi_operand *source, hpf_index in_share)
{
    hpf_index number = 0, weight = 1;

    for (int d = 0; d < source->ndims; weight *= source->span[d++].count) {
        const hpf_index count = hpfi_operand_share(source, d).count;
        number += weight * hpfi_operand_position(source, d, in_share % count);
        in_share /= count;
    }
    return number;
}

static hpf_status fold(hpfi_scratch *scratch, hpfi_reduce_args *task, void *state)
{
    hpfi_device *device = scratch->group->device;
    char *room = hpfi_scratch_elements(scratch, 1, hpfi_device_plan_reduce(task));

    task->states = hpfi_scratch_pinned(scratch, 1, (size_t)task->state_size);
    HPFI_PASS(scratch->status);
    HPFI_PASS(hpfi_device_reduce(device, task, room));
    HPFI_PASS(hpfi_device_wait(device));
    memcpy(state, task->states, (size_t)task->state_size);
    return HPF_SUCCESS;
}

hpf_status hpfi_fold_on_device(const hpfi_reducer *reducer,
                               const hpfi_operand *const operand[HPFI_ROLES], void *state)
{
    const hpfi_operand *source = operand[HPFI_SOURCE];
    hpfi_reduce_args task = task_of(reducer);
    hpfi_iterator iterator;
    hpfi_scratch scratch;

    if (!source->array->view.primary)
        return HPF_SUCCESS;
    hpfi_iterator_make(operand, &iterator);
    if (iterator.elements == 0)
        return HPF_SUCCESS;
    if (reducer->kind == HPFI_LOCATING)
        hpfi_iterator_number(&iterator, HPFI_TARGET);
    hpfi_iterator_merge(&iterator);
    task.cells = hpfi_nest_for_device(&iterator, task.at);
    task.lines = hpfi_device_nest_of((hpfi_device_loop){.count = 1});
    hpfi_scratch_open_in(&scratch, source->array->group, HPF_DEVICE);
    HPFI_PASS(hpfi_scratch_close(&scratch, fold(&scratch, &task, state)));

    hpfi_location *best = state;
    if (reducer->kind == HPFI_LOCATING && best->number)
        best->number = 1 + number_in_operand(source, best->number - 1);
    return HPF_SUCCESS;
}

/* The positions of a share that is not consecutive go to the GPU as a table. */
static hpf_status give_positions(hpfi_scratch *scratch, const hpfi_line_pass *pass,
                                 hpfi_reduce_args *task)
{
    const hpfi_operand *source = pass->lines.source;
    const int dim = pass->along.dim;
    const hpf_index count = pass->along.count;

    if (source->array->map->dim[dim].contiguous) {
        task->first_position = count > 0 ? hpfi_operand_position(source, dim, 0) : 0;
        return HPF_SUCCESS;
    }
    hpf_index *positions = hpfi_scratch_buffer(scratch, count, sizeof *positions);
    void *table = hpfi_scratch_elements(scratch, count, sizeof *positions);
    HPFI_PASS(hpfi_scratch_agree(scratch));
    for (hpf_index n = 0; n < count; n++)
        positions[n] = hpfi_operand_position(source, dim, n);
    task->positions = table;
    return hpfi_device_upload(scratch->group->device, table, positions,
                              (size_t)count * sizeof *positions);
}

hpf_status hpfi_fold_lines_on_device(hpfi_scratch *scratch, const hpfi_reducer *reducer,
                                     const hpfi_line_pass *pass, const hpfi_team *team,
                                     size_t target_size)
{
    const hpf_index lines = pass->lines.source->array->place.holds ? pass->lines.elements : 0;
    const hpfi_states states = {reducer, lines};
    hpfi_device *device = scratch->group->device;
    hpfi_reduce_args task = task_of(reducer);
    char *on_host = NULL;

    task.lines = hpfi_nest_for_device(&pass->lines, task.at);
    task.cells = hpfi_device_nest_of(hpfi_loop_for_device(&pass->along));
    task.cells.loop->step[HPFI_ARG_TARGET] = 1;
    task.how.result_size = (int)target_size;
    if (reducer->kind == HPFI_LOCATING)
        HPFI_PASS(give_positions(scratch, pass, &task));
    char *room = hpfi_scratch_elements(scratch, 1, lines > 0 ? hpfi_device_plan_reduce(&task) : 0);
    if (team->size > 1) {
        task.states = hpfi_scratch_elements(scratch, lines, reducer->size);
        on_host = hpfi_scratch_buffer(scratch, 2 * lines, reducer->size);
    }
    HPFI_PASS(hpfi_scratch_agree(scratch));
    if (lines == 0 || (team->size == 1 && !task.at[HPFI_ARG_TARGET]))
        return HPF_SUCCESS;
    HPFI_PASS(hpfi_device_reduce(device, &task, room));
    HPFI_PASS(hpfi_device_team_allreduce(team, task.states, on_host, (size_t)lines * reducer->size,
                                         hpfi_states_merge, &states));
    if (team->size == 1 || !task.at[HPFI_ARG_TARGET])
        return HPF_SUCCESS;
    return hpfi_device_finish(device, &task, task.states);
}
