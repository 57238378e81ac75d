/* A plan: schedules bound to arrays. The calls are those of hpfrt/plan.h. */
#ifndef HPFI_PLAN_PLAN_H
#define HPFI_PLAN_PLAN_H

#include "plan/cache.h"

/* One transfer: array[HPFI_TO] = array[HPFI_TO] op array[HPFI_FROM]. */
typedef struct {
    hpfi_schedule *schedule;
    hpf_array *array[2];
    hpf_op op;
} hpfi_entry;

/* An array's place in a plan, by which each finds the other. */
typedef struct {
    hpfi_dependent dependent;
    hpf_plan *plan;
    hpf_array *array;
    bool written;    /* the plan stores to its owned cells */
    int64_t writes;  /* the array's count when the plan last began */
    int64_t rebinds; /* the array's count when the plan was bound */
} hpfi_usage;

typedef enum {
    HPFI_PLAN_OPEN,
    HPFI_PLAN_READY,
    HPFI_PLAN_IN_FLIGHT,
    HPFI_PLAN_DEAD
} hpfi_plan_state;

struct hpf_plan {
    hpf_context *context; /* set by the API, and unused below it */
    hpfi_link link;       /* in the context's plans */
    hpfi_runtime *runtime;
    hpfi_plan_state state;
    bool seldom_overlaps; /* a hint for the commit: it will mostly begin and end in one call */
    hpfi_vector entries;  /* hpfi_entry */
    hpfi_vector usages;   /* hpfi_usage *, one per array */
    struct hpfi_exchange *exchange; /* made by the commit */
    uint64_t fingerprint;           /* of the entries, so the same on all ranks */
    char lost[2 * HPFI_LABEL_SIZE]; /* what a dead plan misses */
    struct hpfi_row *row;           /* in the report; NULL until it is recorded */
};

hpf_status hpfi_plan_create(hpfi_runtime *runtime, hpf_plan **plan);
hpf_status hpfi_plan_add(hpf_plan *plan, const hpfi_schedule *schedule, hpf_array *dst,
                         const hpf_array *src, hpf_op op);
/* End the plan's life with that of an array that it does not move. */
hpf_status hpfi_plan_depend_on(hpf_plan *plan, const hpf_array *array);
/* `local` is the caller's status so far; the ranks fail together. */
hpf_status hpfi_plan_commit(hpf_plan *plan, hpf_status local);
/* Drop what the commit made, leaving the plan open. */
void hpfi_plan_uncommit(hpf_plan *plan);
/* The memory of this rank's buffers, mailboxes and bookkeeping for it. */
size_t hpfi_plan_bytes(const hpf_plan *plan);
/* Bring a committed plan up to date with its arrays' addresses. */
hpf_status hpfi_plan_follow_rebinds(hpf_plan *plan);
/* HPF_ERR_STATE if one of its arrays is gone. */
hpf_status hpfi_plan_check_alive(const hpf_plan *plan);
hpf_status hpfi_plan_begin(hpf_plan *plan);
hpf_status hpfi_plan_test(hpf_plan *plan, bool *done);
hpf_status hpfi_plan_end(hpf_plan *plan);
hpf_status hpfi_plan_run(hpf_plan *plan);
/* Release all it holds, leaving it dead. */
void hpfi_plan_clear(hpf_plan *plan);
/* Accepts NULL, leaves NULL. It must not be in flight. */
void hpfi_plan_destroy(hpf_plan **plan);

#endif
