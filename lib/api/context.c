/* Opening and closing contexts, and their inquiries. */
#include "api/handles.h"
#include "api/internal.h"
#include "base/denormals.h"
#include "base/threads.h"
#include "comm/collective.h"
#include "comm/open.h"
#include "io/tuning.h"
#include "report/reporter.h"

static hpf_status check_options(const hpf_context_options *options)
{
    if (options->errors != HPF_ERRORS_ABORT && options->errors != HPF_ERRORS_RETURN)
        return HPFI_FAIL(HPF_ERR_ARG, "%d is not an error mode", (int)options->errors);
    if (options->gpu && *options->gpu < 0)
        return HPFI_FAIL(HPF_ERR_ARG, "%d is not the number of a GPU", *options->gpu);
    if (options->flush_denormals && !HPFI_CAN_FLUSH)
        return HPFI_FAIL(HPF_ERR_UNSUPPORTED,
                         "denormals can be flushed only on x86-64 and AArch64");
    return HPFI_CHECK_RESERVED(options, "the context's options");
}

static hpf_status start_services(hpf_context *context, const hpf_map *home)
{
    hpfi_runtime *runtime = &context->runtime;
    hpf_status status = home ? hpfi_reporter_join(runtime, &home->context->runtime.group,
                                                  &home->map->root->members, &context->reporter)
                             : hpfi_reporter_open(runtime, &context->reporter);

    if (status == HPF_SUCCESS)
        status = hpfi_tuning_open(&runtime->group);
    if (status != HPF_SUCCESS) {
        hpfi_reporter_abandon(&context->reporter);
        hpfi_runtime_close(runtime);
    }
    return status;
}

hpf_status hpfi_context_open(MPI_Comm comm, const hpf_context_options *options, const hpf_map *home,
                             hpf_context **context)
{
    hpf_context *made = NULL;
    hpfi_group only_to_fail;
    hpf_status status = context ? check_options(options) : HPFI_NOT_NULL(context);

    if (status == HPF_SUCCESS)
        status = HPFI_ALLOC(made, 1);
    status = made ? hpfi_runtime_open(comm, status, &made->runtime)
                  : hpfi_group_open(comm, status, &only_to_fail);
    if (status == HPF_SUCCESS && made)
        status = start_services(made, home);
    if (context)
        *context = status == HPF_SUCCESS ? made : NULL;
    if (status != HPF_SUCCESS || !made) {
        free(made);
        return status;
    }
    made->errors = options->errors;
    made->runtime.group.settings.flush_denormals |= options->flush_denormals;
    if (options->gpu)
        made->runtime.group.named_gpu = *options->gpu;
    hpfi_list_init(&made->tasks);
    hpfi_list_init(&made->owned);
    hpfi_list_init(&made->plans);
    hpfi_list_init(&made->arrays);
    hpfi_list_init(&made->shared_blocks);
    hpfi_list_init(&made->maps);
    return HPF_SUCCESS;
}

hpf_status hpf_init(MPI_Comm comm, const hpf_context_options *options, hpf_context **context)
{
    const hpf_context_options chosen = options ? *options : (hpf_context_options){0};
    const hpf_status status = hpfi_context_open(comm, &chosen, NULL, context);

    return status == HPF_SUCCESS ? status : hpfi_raise_as(chosen.errors, __func__, status);
}

static void free_objects(hpf_context *context)
{
    while (!hpfi_list_is_empty(&context->owned)) {
        hpfi_owned *owned = HPFI_MEMBER(context->owned.next, hpfi_owned, link);
        owned->destroy(owned);
    }
    while (!hpfi_list_is_empty(&context->plans))
        hpfi_plan_destroy(&(hpf_plan *){HPFI_MEMBER(context->plans.next, hpf_plan, link)});
    while (!hpfi_list_is_empty(&context->arrays))
        hpfi_array_withdraw(&(hpf_array *){HPFI_MEMBER(context->arrays.next, hpf_array, link)});
    hpfi_shared_blocks_free(context);
    while (!hpfi_list_is_empty(&context->maps))
        hpfi_map_handle_release(&(hpf_map *){HPFI_MEMBER(context->maps.next, hpf_map, link)});
}

static void close_context(hpf_context *context)
{
    hpfi_finish_loops(context); /* of a task that ends with its parent */
    for (hpfi_link *link = context->tasks.next; link != &context->tasks;) {
        hpf_context *task = HPFI_MEMBER(link, hpf_context, link);
        link = link->next;
        close_context(task);
    }
    hpfi_run_cleanups(context);
    hpfi_end_open_regions(context);
    hpfi_reporter_close(&context->reporter);
    free_objects(context);
    hpfi_tuning_close(&context->runtime.group);
    hpfi_runtime_close(&context->runtime);
    hpfi_list_remove(&context->link);
    hpfi_template_release(&context->home);
    free(context->queue);
    free(context);
}

static bool has_plans_in_flight(const hpf_context *context)
{
    for (hpfi_link *link = context->tasks.next; link != &context->tasks; link = link->next)
        if (has_plans_in_flight(HPFI_MEMBER(link, hpf_context, link)))
            return true;
    return context->runtime.plans_in_flight > 0;
}

static hpf_status agree_to_finalize(hpf_context *context)
{
    HPFI_NAME_AS(context, "hpf_finalize", NULL);
    hpf_status status = HPF_SUCCESS;

    if (has_plans_in_flight(context))
        status = HPFI_FAIL(HPF_ERR_STATE, "a plan or reduction is still in flight; end it first");
    return hpfi_agree(&context->runtime.group, status);
}

hpf_status hpf_finalize(hpf_context **context)
{
    int finalized = 0;

    HPFI_NEED_HANDLE(context);
    hpf_context *gone = *context;
    if (!gone)
        return HPF_SUCCESS;
    MPI_Finalized(&finalized);
    if (finalized)
        return HPFI_FINISH(gone, HPFI_FAIL(HPF_ERR_STATE, "call it before MPI_Finalize"));
    const hpf_status status = agree_to_finalize(gone);
    if (status != HPF_SUCCESS)
        return HPFI_FINISH(gone, status);
    const hpf_error_mode errors = gone->errors;
    const hpf_status completed = hpfi_files_complete(gone);
    close_context(gone);
    *context = NULL;
    return completed == HPF_SUCCESS ? completed : hpfi_raise_as(errors, __func__, completed);
}

int hpf_context_rank(const hpf_context *context)
{
    return context ? context->runtime.group.rank : -1;
}

int hpf_context_size(const hpf_context *context)
{
    return context ? context->runtime.group.size : 0;
}

int hpf_context_threads(const hpf_context *context)
{
    return context ? hpfi_threads() : 0;
}

hpf_status hpf_barrier(hpf_context *context)
{
    HPFI_NEED_HANDLE(context);
    HPFI_RECORD(context, NULL, HPFI_TIME_WAITING);
    return HPFI_FINISH(context, hpfi_agree(&context->runtime.group, HPF_SUCCESS));
}

hpf_status hpf_stats_get(const hpf_context *context, hpf_stats *stats)
{
    HPFI_NEED_HANDLE(context);
    if (!stats)
        return HPFI_FINISH(context, HPFI_NOT_NULL(stats));
    *stats = context->runtime.group.stats;
    stats->schedules_built += context->runtime.schedules.built;
    stats->cache_hits += context->runtime.schedules.hits;
    return HPF_SUCCESS;
}
