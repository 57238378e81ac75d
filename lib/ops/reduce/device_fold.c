/* Folding a device array's elements on its GPU. */
#include "ops/reduce/device_fold.h"

#include "device/launch.h"

_Static_assert((int)HPFI_SECOND == (int)HPFI_FOLD_FACTOR && (int)HPFI_MASK == (int)HPFI_FOLD_MASK,
               "an iterator's roles are a fold's operands");

bool hpfi_folds_on_device(const hpfi_reducer *reducer,
                          const hpfi_operand *const operand[HPFI_ROLES])
{
    const hpf_array *mask = operand[HPFI_MASK]->array;

    /* The kernel reads masks, and what it counts, as bytes. */
    if ((mask && mask->element.type != HPF_BOOL) ||
        operand[HPFI_SOURCE]->array->element.type != reducer->element.type)
        return false;
    for (int o = 0; o < HPFI_FOLD_OPERANDS; o++)
        if (operand[o]->array &&
            !(hpfi_array_on_device(operand[o]->array) && hpfi_operand_is_strided(operand[o]) &&
              hpfi_operands_colocated(operand[o], operand[HPFI_SOURCE])))
            return false;
    return reducer->kind == HPFI_PLAIN || reducer->kind == HPFI_EXTREME ||
           reducer->kind == HPFI_COUNT_OF_TRUE;
}

hpf_status hpfi_fold_on_device(const hpfi_reducer *reducer,
                               const hpfi_operand *const operand[HPFI_ROLES], void *state)
{
    const hpf_array *source = operand[HPFI_SOURCE]->array;
    hpfi_fold_args task = {.type = reducer->element.type, .op = reducer->op};
    const char *partials = NULL;
    hpfi_iterator iterator;
    int count = 0;

    if (!source->view.primary)
        return HPF_SUCCESS;
    hpfi_iterator_make(operand, &iterator);
    if (iterator.elements == 0)
        return HPF_SUCCESS;
    hpfi_iterator_merge(&iterator);
    hpfi_reducer_start(reducer, task.identity, 1);
    task.cells = iterator.elements;
    task.loops = iterator.loops > 0 ? iterator.loops : 1;
    task.loop[0].count = 1;
    for (int o = 0; o < HPFI_FOLD_OPERANDS; o++) {
        task.at[o] = iterator.at[o];
        for (int l = 0; l < iterator.loops; l++) {
            task.loop[l].count = iterator.loop[l].count;
            task.loop[l].step[o] = iterator.loop[l].step[o];
        }
    }
    HPFI_PASS(hpfi_device_fold(source->group->device, &task, &partials, &count));
    for (int p = 0; p < count; p++)
        hpfi_reducer_merge(reducer, state, partials + (size_t)p * reducer->size, 1);
    return HPF_SUCCESS;
}
