/* The public calls for tasks. */
#include "api/handles.h"
#include "array/view.h"
#include "comm/collective.h"
#include "loop/boundary/rules.h"
#include "map/translate.h"
#include "report/reporter.h"

static hpf_status create(const hpf_map *home, hpf_context **task)
{
    hpf_context *parent = home->context, *made = NULL;
    hpfi_group *group = &parent->runtime.group;
    const int position = hpfi_rank_list_find(&home->map->root->members, group->rank);
    MPI_Comm comm = MPI_COMM_NULL;
    hpf_status status = HPF_SUCCESS;

    HPFI_PASS(hpfi_agree_on(group, HPFI_NOT_NULL(task), home->map->fingerprint, "maps"));
    group->arrays_may_alias = true;
    HPFI_PASS(
        hpfi_mpi(MPI_Comm_split(group->comm, position < 0 ? MPI_UNDEFINED : 0, position, &comm)));
    if (position >= 0) {
        status = hpfi_context_open(
            comm,
            &(hpf_context_options){.errors = parent->errors,
                                   .flush_denormals =
                                       parent->runtime.group.settings.flush_denormals},
            home, &made);
        MPI_Comm_free(&comm);
    }
    status = hpfi_agree(group, status);
    if (status != HPF_SUCCESS || !task) {
        if (made)
            hpfi_reporter_abandon(&made->reporter);
        hpf_finalize(&made);
        return status;
    }
    if (made) {
        made->parent = parent;
        made->runtime.group.named_gpu = group->named_gpu;
        made->home = hpfi_template_retain(home->map->root);
        hpfi_list_push_front(&parent->tasks, &made->link);
    }
    *task = made;
    return HPF_SUCCESS;
}

hpf_status hpf_task_create(const hpf_map *home, hpf_context **task)
{
    HPFI_CLEAR(task);
    HPFI_NEED_HANDLE(home);
    HPFI_RECORD(home->context, NULL, HPFI_TIME_BUILDING);
    return HPFI_FINISH(home->context, create(home, task));
}

static hpf_status map_in_task(hpf_context *task, const hpf_array *array, hpf_map **map)
{
    hpfi_map *made = NULL;

    HPFI_PASS(HPFI_NOT_NULL(array));
    if (array->context != task->parent)
        return HPFI_FAIL(HPF_ERR_ARG, "%s does not belong to the task's parent context",
                         array->label);
    HPFI_PASS(hpfi_refuse_view(array, "lent"));
    if (array->borrower)
        return HPFI_FAIL(HPF_ERR_STATE, "%s is lent already; destroy the borrowed array first",
                         array->label);
    if (array->options.irregular_halo)
        return HPFI_FAIL(HPF_ERR_STATE, "%s has an irregular halo, which serves one context only",
                         array->label);
    const hpf_status status =
        hpfi_map_translate(array->map, &task->home->members, array->label, &made);
    return hpfi_map_handle(task, status, made, map);
}

/* The first component's rule goes to all, as a fold must, and then each other gets its own. */
static hpf_status copy_rules_of_side(hpf_array *to, const hpf_array *from, int dim, int side)
{
    const int component_dim = from->rules->component_dim;
    hpf_range section[HPF_MAX_DIMS];

    for (int d = 0; d < HPF_MAX_DIMS; d++)
        section[d] = (hpf_range)HPF_ALL;
    for (int component = 0; component < hpfi_component_count(from, dim); component++) {
        const hpf_index index = from->map->dim[component_dim].lo + component;
        hpf_boundary rule = *hpfi_rule_of(from, dim, side, component);
        section[component_dim] = (hpf_range){index, index, 1};
        rule.section = component > 0 ? section : NULL;
        rule.value = rule.kind == HPF_CONSTANT ? rule.value : NULL;
        HPFI_PASS(hpfi_rules_set(to, dim,
                                 rule.kind == HPF_PERIODIC ? HPF_BOTH_SIDES
                                 : side                    ? HPF_UPPER_SIDE
                                                           : HPF_LOWER_SIDE,
                                 &rule));
    }
    return HPF_SUCCESS;
}

static hpf_status copy_rules(hpf_array *to, const hpf_array *from)
{
    for (int d = 0; d < from->map->ndims; d++)
        for (int side = 0; side < 2; side++)
            if (hpfi_rule_kind(from, d, side) != HPF_NO_BOUNDARY)
                HPFI_PASS(copy_rules_of_side(to, from, d, side));
    return HPF_SUCCESS;
}

static hpf_status borrow(hpf_context *task, hpf_array *array, hpf_array **borrowed)
{
    hpfi_group *group = &task->runtime.group;
    hpf_map *map = NULL;
    hpf_status status = borrowed ? map_in_task(task, array, &map) : HPFI_NOT_NULL(borrowed);

    status = hpfi_agree_on(group, status, array ? (uint64_t)array->serial : 0, "arrays");
    if (status != HPF_SUCCESS || !map)
        goto done;
    HPFI_TRY(hpfi_array_create(group, status, map->map, array->element.type, &array->options,
                               &(hpfi_wrapping){array->view.base, array->view.stride}, borrowed));
    status = copy_rules(*borrowed, array);
    if (status != HPF_SUCCESS) {
        hpfi_array_destroy(borrowed);
        goto done;
    }
    (*borrowed)->lender = array;
    array->borrower = *borrowed;
    hpfi_array_publish(*borrowed, map);
done:
    hpfi_map_handle_release(&map);
    return status;
}

hpf_status hpf_task_borrow(hpf_context *task, hpf_array *array, hpf_array **borrowed)
{
    HPFI_CLEAR(borrowed);
    HPFI_NEED_HANDLE(task);
    HPFI_NAME(task, hpfi_label_of(array));
    return HPFI_FINISH(task, borrow(task, array, borrowed));
}
