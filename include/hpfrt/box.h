/** @file
 * What a kernel is given: a box of iterations, and the arrays that its loop declares. */
#ifndef HPFRT_BOX_H
#define HPFRT_BOX_H

#include "types.h"

/** An array as a kernel sees it. The cell of global index `i` is `sum(i[d] * stride[d])` elements
 * from `origin`, which itself need not be a stored cell. */
typedef struct {
    void *origin;
    hpf_index stride[HPF_MAX_DIMS];
    /** The indices that can be addressed from this box, shadows included. */
    hpf_bounds stored[HPF_MAX_DIMS];
    /** The cell at the lower bounds of `stored`. */
    void *base;
    size_t element_size;
    int ndims;
    /** What messages call the array. */
    const char *label;
    hpf_type type;
    int reserved[1];
} hpf_field;

/** The iterations from `lo` to `hi` inclusive, in global indices. A box is never empty. */
typedef struct {
    /** Both are 0 in the dimensions past `ndims`. */
    hpf_index lo[HPF_MAX_DIMS], hi[HPF_MAX_DIMS];
    int ndims;
    /** One field per use of the loop, in the order declared. */
    int fields;
    const hpf_field *field;
    /** The loop's argument. */
    void *argument;
    /** In a loop on device arrays: the context's `cudaStream_t`, to launch the work on. */
    void *stream;
    /** Which step of hpf_sequence_run() this is, from 0; otherwise 0. */
    hpf_index step;
    /** The calling thread, below `omp_get_max_threads()`: an index for scratch space. */
    int thread;
    /** The loop has a reproducible sum, a location or an operation of its own. For such a sum,
     * contribute each iteration's term, many to a call, and no sum over several iterations.
     * HPF_FOR_REDUCE sees to that. */
    bool by_terms;
    /** This thread's share of the reductions, for hpf_partial_init() and hpf_partial_add(). */
    struct hpf_partials *partials;
    /** NULL if the fields are in the host's memory; otherwise the library's record of their GPU. */
    void *device;
    /** In an ordered loop: 1 or -1 where the box must be run upwards or downwards; else 0. */
    int8_t order[HPF_MAX_DIMS];
    /** The loop's `whole`: iterations along such a dimension must run in order. */
    bool whole[HPF_MAX_DIMS];
    /** In an ordered loop: any nesting of its dimensions, or its diagonals, gives the same result.
     */
    bool permutable;
    /** The distance between the indices from `lo` to `hi`: 1, unless the loop has `takes_steps`. */
    int by[HPF_MAX_DIMS];
    /** For the kernel macros, as is the next. */
    struct hpf_nest *nest;
    const struct hpf_device_nest *device_nest;
} hpf_box;

/**
 * Do the iterations of one box. Threads call it at the same time, on different boxes.
 *
 * A kernel may call the functions of this header and no other of the library. The library decides
 * how a loop is cut into boxes, and in which order they run. An iteration runs on several ranks if
 * the home is replicated or the loop is expanded.
 */
typedef void (*hpf_kernel)(const hpf_box *box);

/** Set @p value to the identity of the loop's reduction number @p reduction. Local; in a kernel.
 * Aborts the job unless the loop declares that reduction with this @p op and element @p size. */
HPF_API void hpf_partial_init(const hpf_box *box, int reduction, hpf_op op, size_t size,
                              void *value);

/** The type of the loop's reduction number @p reduction. Local; in a kernel. */
HPF_API hpf_type hpf_partial_type(const hpf_box *box, int reduction);

/** Contribute @p count values, each a term or a partial result, to the loop's reduction number
 * @p reduction. Where that has `n` elements, so has each value. Local; in a kernel. */
HPF_API void hpf_partial_add(const hpf_box *box, int reduction, const void *values,
                             hpf_index count);

/** The same for the terms of the iterations `first`, `first + step` and so on, as a reduction with
 * a location needs. Both have an index for each dimension; a NULL @p step is 1 along the first. A
 * term that equals the identity contributes nothing. Local; in a kernel. */
HPF_API void hpf_partial_add_at(const hpf_box *box, int reduction, const void *values,
                                hpf_index count, const hpf_index first[], const hpf_index step[]);

/** Whether the loop's reduction number @p reduction has a location. Local; in a kernel. */
HPF_API bool hpf_partial_locates(const hpf_box *box, int reduction);

/** Return once all that is on the box's stream is done, which includes the communication for the
 * box; at once if its fields are the host's. For a kernel whose work on a device does not go on
 * that stream, and which must then also finish that work before it returns. Local; in a kernel. */
HPF_API void hpf_box_wait(const hpf_box *box);

/** Print why a kernel cannot go on, and abort the job. Local; in a kernel. */
HPF_API void hpf_box_abort(const hpf_box *box, const char *reason) __attribute__((noreturn));

/** Abort the job because @p field is taken as elements of another type than its array's, and name
 * both types. @p box is NULL outside a kernel. Local. */
HPF_API void hpf_field_abort(const hpf_box *box, const hpf_field *field, const char *taken_as)
    __attribute__((noreturn));

#endif
