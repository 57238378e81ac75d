/* What the public handles hold, and how every public call ends. */
#ifndef HPFI_API_HANDLES_H
#define HPFI_API_HANDLES_H

#include "comm/profile/record.h"
#include "hpfrt.h"
#include "plan/plan.h"

/* Something the caller made, which hpf_finalize() frees if it is still there. */
typedef struct hpfi_owned {
    hpfi_link link;
    void (*destroy)(struct hpfi_owned *owned); /* also unlinks it */
} hpfi_owned;

struct hpf_context {
    hpfi_runtime runtime;
    hpf_error_mode errors;
    int regions;                    /* that are open */
    struct hpfi_reporter *reporter; /* NULL unless a report or a trace is asked for */
    struct hpfi_queue *queue;       /* NULL until a loop might be deferred */
    bool loops_wait;                /* in it, and are not being run */
    double queue_credit;
    /* Of a task: its parent, its place among that one's tasks, and the grid of its ranks there. */
    hpf_context *parent;
    hpfi_link link;
    hpfi_template *home;
    /* Freed in this order. */
    hpfi_link tasks;
    hpfi_link owned; /* hpfi_owned, newest first */
    hpfi_link plans, arrays, shared_blocks, maps;
};

/* Counted: the caller has one reference, and each array made on it another. */
struct hpf_map {
    hpf_context *context;
    hpfi_link link;
    int references;
    hpfi_map *map;
};

struct hpf_schedule {
    hpf_context *context;
    hpfi_owned owned;
    hpfi_schedule *schedule;
};

/* Put the call's name before the message, then abort or return as the context asks. */
hpf_status hpfi_raise(const hpf_context *context, const char *call, hpf_status status);
hpf_status hpfi_raise_as(hpf_error_mode mode, const char *call, hpf_status status);

static inline hpf_status hpfi_finish(const hpf_context *context, const char *call,
                                     hpf_status status)
{
    return status == HPF_SUCCESS ? status : hpfi_raise(context, call, status);
}

#define HPFI_FINISH(context, status) hpfi_finish(context, __func__, status)

/* hpf_init(), but for the error mode. With a `home`, the context is a task on that map's ranks. */
hpf_status hpfi_context_open(MPI_Comm comm, const hpf_context_options *options, const hpf_map *home,
                             hpf_context **context);
void hpfi_end_open_regions(hpf_context *context);

/* Run the deferred loops, of which there are some; the second only if one of them uses the array.
 * Collective. A failure ends the job. */
void hpfi_drain(hpf_context *context);
void hpfi_drain_for_array(const hpf_array *array);

static inline void hpfi_finish_loops(const hpf_context *context)
{
    if (context && context->loops_wait)
        hpfi_drain((hpf_context *)context);
}

/* For a call that is otherwise local, before it reaches an array's elements. */
static inline void hpfi_finish_loops_on(const hpf_array *array)
{
    if (array->context && array->context->loops_wait)
        hpfi_drain_for_array(array);
}

/* Begin a collective call: run the deferred loops, and name the rest of the call, in case the ranks
 * disagree. Calls that may stand for each other on different ranks share a name. The context and
 * the subject may be NULL. */
#define HPFI_NAME(context, subject) HPFI_NAME_AS(context, __func__, subject)
#define HPFI_NAME_AS(context, call, subject)                                                       \
    hpfi_finish_loops(context);                                                                    \
    HPFI_NAME_ONLY(context, call, subject)
#define HPFI_NAME_ONLY(context, call, subject)                                                     \
    HPFI_NAME_CALL((context) != NULL, &((hpf_context *)(context))->runtime.group.history, call,    \
                   subject)

static inline const char *hpfi_label_of(const hpf_array *array)
{
    return array ? array->label : NULL;
}

/* Name it, and give it a row in the report, called after it and an array. Its time goes to
 * `activity`, but for what the layers below claim. The context and the array may be NULL. */
#define HPFI_RECORD(context, array, activity) HPFI_RECORD_AS(context, __func__, array, activity)
#define HPFI_RECORD_AS(context, call, array, activity)                                             \
    hpfi_finish_loops(context);                                                                    \
    HPFI_RECORD_LOCAL(context, call, array, activity)
/* For a local call, which must leave the deferred loops alone. */
#define HPFI_RECORD_LOCAL(context, call, array, activity)                                          \
    HPFI_NAME_ONLY(context, call, hpfi_label_of(array));                                           \
    HPFI_SCOPE((context) && HPFI_RECORDS(&(context)->runtime.group),                               \
               hpfi_call_scope(context, call, array, activity))
hpfi_scope hpfi_call_scope(const hpf_context *context, const char *call, const hpf_array *array,
                           hpfi_figure activity);

/* HPF_ERR_ARG, naming the argument, if a pointer is NULL. */
#define HPFI_NOT_NULL(pointer)                                                                     \
    ((hpf_status)((pointer) ? HPF_SUCCESS : HPFI_FAIL(HPF_ERR_ARG, "%s is NULL", #pointer)))

/* Put NULL in a handle that a call is to make, so that every failure leaves it so. */
#define HPFI_CLEAR(result) ((result) ? (void)(*(result) = NULL) : (void)0)

/* Leave a public call whose leading handle is NULL, so that no context can be asked what to do. */
#define HPFI_NEED_HANDLE(handle)                                                                   \
    do {                                                                                           \
        if (!(handle))                                                                             \
            return HPFI_FINISH(NULL, HPFI_FAIL(HPF_ERR_ARG, "%s is NULL", #handle));               \
    } while (0)

/* Refuse a NULL array, or one of another context; `what` names the argument. */
hpf_status hpfi_check_array(const hpf_context *context, const hpf_array *array, const char *what);

/* Leave a repeating collective call early. Under HPFRT_CHECK=1 the other ranks are comparing their
 * arguments, and wait for this one. The context may be NULL. */
hpf_status hpfi_refuse(hpf_context *context, hpf_status status);

static inline hpf_status hpfi_check_optional_array(const hpf_context *context,
                                                   const hpf_array *array, const char *what)
{
    return array ? hpfi_check_array(context, array, what) : HPF_SUCCESS;
}

/* The context of the first array in a list that has one, and the check of the whole list. */
hpf_context *hpfi_context_of(int count, hpf_array *const arrays[]);
hpf_status hpfi_check_arrays(const hpf_context *context, int count, hpf_array *const arrays[]);

/* These take over the reference, also when they fail, and pass a failed `status` through. */
hpf_status hpfi_map_handle(hpf_context *context, hpf_status status, hpfi_map *map,
                           hpf_map **handle);
hpf_status hpfi_schedule_handle(hpf_context *context, hpf_status status, hpfi_schedule *schedule,
                                hpf_schedule **handle);
/* The same after an inspection, whose status all ranks share. Collective. */
hpf_status hpfi_inspected_schedule_handle(hpf_context *context, hpf_status status,
                                          hpfi_schedule *schedule, hpf_schedule **handle);
void hpfi_map_handle_release(hpf_map **handle);

/* Make a new array the caller's. */
void hpfi_array_publish(hpf_array *array, const hpf_map *map);
void hpfi_array_withdraw(hpf_array **array);
void hpfi_shared_blocks_free(hpf_context *context);

#endif
