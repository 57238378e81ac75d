/** @file
 * The queue of deferred loops: tiling across loops and steps, with no sequence to record.
 *
 * A deferred loop may wait in its context's queue. When the queue is drained, its loops run as
 * sequences, and a list that repeats runs as several steps. Elements and reductions get the bits
 * that hpf_loop_run() would give, as in sequence.h.
 *
 * Every other collective call on the context drains the queue first. So do hpf_array_view(),
 * hpf_array_at(), hpf_array_field() and hpf_array_mark_written() on an array that a waiting loop
 * uses, and they are then collective.
 */
#ifndef HPFRT_QUEUE_H
#define HPFRT_QUEUE_H

#include "context.h"
#include "loop.h"

/** Copies a loop's argument, and what that points to, into the bytes at @p copy. */
typedef void (*hpf_argument_copier)(void *copy, const void *argument);

/**
 * Run a loop, now or when the queue is next drained. Collective.
 *
 * A loop with reductions drains the queue, so its results are there on return. The first run of a
 * kernel is never deferred, and reports errors as hpf_loop_run() does.
 *
 * The kernel must store to nothing but its fields and reductions. Apart from those it may read its
 * argument, and data that do not change while it waits.
 *
 * @param argument_bytes The kernel gets a copy of this many bytes of the argument; the number is
 * the same on all ranks. With 0 it gets the argument itself.
 * @param copier         Makes that copy. NULL: `memcpy`.
 */
HPF_API hpf_status hpf_loop_defer(const hpf_loop *loop, size_t argument_bytes,
                                  hpf_argument_copier copier);

/** Run the loops that wait. Call it before reading a clock, or using an address that was taken
 * before they were deferred. Collective. */
HPF_API hpf_status hpf_queue_drain(hpf_context *context);

/** Counts of loops, which are the same on all ranks. */
typedef struct {
    /** In the queue now. */
    int64_t waiting;
    /** That have ever been in it. */
    int64_t deferred;
    /** Of those, the ones that have run in a sequence with tiles. */
    int64_t tiled;
    int64_t reserved[5];
} hpf_queue_info;

/** Describe the queue, without draining it. NULL gives zeros. Local. */
HPF_API hpf_queue_info hpf_queue_inquire(const hpf_context *context);

#endif
