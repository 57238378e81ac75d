/* The queue of deferred loops. The calls are those of hpfrt/queue.h.
 *
 * Only a loop that has run before is deferred, so it is prepared and checked, and running it again
 * can fail only as a cached call does. All that decides whether a loop waits, and how the queue is
 * cut into sequences, is the same on all ranks. */
#ifndef HPFI_SEQUENCE_QUEUE_H
#define HPFI_SEQUENCE_QUEUE_H

#include "hpfrt/queue.h"
#include "loop/loop.h"
#include "plan/cache.h"

enum { HPFI_QUEUE_LOOPS = 1024, HPFI_QUEUE_LISTS = 256 };

typedef struct {
    hpfi_cached *entry; /* of the prepared loop, which is in use while it waits */
    int64_t identity;   /* equal for loops that one of a sequence can stand for */
    double iterations;  /* of the average rank */
    void *copies;       /* of the argument and the name */
    size_t argument_bytes;
} hpfi_waiting_loop;

typedef struct hpfi_queue {
    hpfi_runtime *runtime;
    int count;
    int doublings; /* of the length at which it runs */
    size_t argument_bytes;
    hpfi_waiting_loop loop[HPFI_QUEUE_LOOPS];
    hpfi_call call[HPFI_QUEUE_LOOPS];
    int entries;
    hpfi_cached *entry[HPFI_QUEUE_LOOPS]; /* those of the loops, each once */
    int64_t serials, deferred, tiled;
    /* The iterations that lists of loops have run without a sequence, by their hashes. */
    struct {
        uint64_t hash;
        double iterations;
    } unplanned[HPFI_QUEUE_LISTS];
} hpfi_queue;

/* A loop with the arguments of hpf_loop_defer(). */
typedef struct hpfi_deferral {
    const hpf_loop *loop;
    const hpfi_map *home;
    size_t argument_bytes;
    hpf_argument_copier copier;
    double iterations; /* of the average rank */
} hpfi_deferral;

/* Set the loop's iterations, and say whether the queue might pay for it. `credit` starts at 0, and
 * lasts from loop to loop. */
bool hpfi_queue_may_pay(const hpfi_runtime *runtime, hpfi_deferral *deferral, double *credit);

/* Make the loop wait, unless it cannot: then `taken` is false and nothing has changed. Collective.
 */
hpf_status hpfi_queue_add(hpfi_queue *queue, const hpfi_deferral *deferral, bool *taken);
/* Run a loop that was not taken, so that it may be next time. The queue is empty. Collective. */
hpf_status hpfi_queue_run_now(hpfi_queue *queue, const hpfi_deferral *deferral);
/* Collective. After a failure the job must end. */
hpf_status hpfi_queue_drain(hpfi_queue *queue);

/* Whether a waiting loop uses the array's storage. */
bool hpfi_queue_uses(const hpfi_queue *queue, const hpf_array *array);

/* In queue_run.c: run the first loops, and say how many. With `all` that is every one. Otherwise
 * the start of a step may stay, so that the next ones are cut at the same loop. Collective. */
hpf_status hpfi_queue_run(hpfi_queue *queue, bool all, int *count);

#endif
