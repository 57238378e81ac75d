/** @file
 * Reductions and broadcast. Every rank gets the same bits. */
#ifndef HPFRT_REDUCE_H
#define HPFRT_REDUCE_H

#include "types.h"

/** An operation of the caller's own, like an MPI_Op. It takes the place of an hpf_op, which is then
 * left zero. */
typedef struct {
    /** `earlier = earlier op later`, on one element each. It must be associative. Threads may call
     * it at the same time, and it calls neither the library nor MPI. */
    void (*combine)(void *earlier, const void *later, void *argument);
    void *argument;
    /** The element that changes no other: the result when nothing contributes. */
    const void *identity;
    /** Of an element, in bytes. */
    size_t size;
    int64_t reserved[4];
} hpf_operation;

/** Which place a reduction gives if several qualify. The order is Fortran's element order, in which
 * the first index runs fastest, whatever the storage order is. */
typedef enum { HPF_LOCATE_NONE, HPF_LOCATE_FIRST, HPF_LOCATE_LAST } hpf_locate;

/** Values that each rank holds, to be combined element by element. */
typedef struct {
    void *data;
    hpf_index count; /**< 0 means 1. */
    hpf_type type;
    hpf_op op;
    /** Instead of `op`, on any type. In a loop it must also be commutative. */
    const hpf_operation *operation;
    /** In a loop, with `locate` and the HPF_MAX or HPF_MIN of one value: receives the global
     * indices of the iteration that gave it. If none did, each is one below the home's lower bound.
     */
    hpf_index *location;
    hpf_locate locate;
    int64_t reserved[1];
} hpf_scalars;

/** Replace each value by the combination of all ranks' values, in rank order. All @p count sets
 * travel in one exchange. Collective. */
HPF_API hpf_status hpf_reduce_scalars(hpf_context *context, int count, const hpf_scalars sets[]);

/** Copy @p bytes at @p data from rank @p root to all others. Collective. */
HPF_API hpf_status hpf_broadcast(hpf_context *context, void *data, size_t bytes, int root);

/**
 * One reduction of a section of an array.
 *
 * | Fortran            | besides `array`                                              |
 * |--------------------|--------------------------------------------------------------|
 * | SUM, MAXVAL, ...   | `result`, `op`                                               |
 * | COUNT              | `result`, `op = HPF_SUM`, of a boolean array                 |
 * | DOT_PRODUCT        | `result`, `dot`, `op = HPF_SUM` (booleans: `HPF_LOGICAL_OR`) |
 * | MAXLOC, MINLOC     | `location`, `locate`, `op = HPF_MAX` or `HPF_MIN`            |
 * | FINDLOC            | `location`, `locate`, `sought`                               |
 * | REDUCE             | `result`, `operation`                                        |
 *
 * `mask` and `dot` conform with the section as the source of hpf_assign() does. They are read in
 * place if they have the array's map and section, and are otherwise first copied to such a place.
 */
typedef struct {
    /** One element of the array's type; for a count, an hpf_index. Optional with `locate`. */
    void *result;
    const hpf_array *array;
    hpf_op op;
    const hpf_range *section; /**< NULL: all. */
    /** Boolean. Only elements where it is true take part. */
    const hpf_array *mask;
    const hpf_range *mask_section;
    /** Of the array's type. Reduce the products of the array's conjugate with it. */
    const hpf_array *dot;
    const hpf_range *dot_section;
    /** Instead of `op`, on any type. Here it must also be commutative. */
    const hpf_operation *operation;
    /** Instead of `op`: locate an element that equals the one at this address. */
    const void *sought;
    /** Per dimension, the located element's position in the section, from 1; zeros if none. */
    hpf_index *location;
    hpf_locate locate;
    /** A real or complex sum has the same bits for any ranks, threads and mapping. So have all
     * under `HPFRT_REPRODUCIBLE=1`. */
    bool reproducible;
    int64_t reserved[8];
} hpf_reduction;

/**
 * Reduce @p count arrays to scalars, in one exchange. Collective.
 *
 * A replicated element counts once. With no element, the result is the operation's identity; for
 * HPF_MAX and HPF_MIN of reals that is an infinity. Those two pass over NaNs, and give a NaN only
 * if no number takes part.
 */
HPF_API hpf_status hpf_reduce(int count, const hpf_reduction reductions[]);

/**
 * Reduce each line along dimension @p dim, as Fortran's DIM does. Collective.
 *
 * `dst(to)` has any map, and the section's shape less that dimension. It receives the values or,
 * with `locate`, the positions, converted as by hpf_assign(). `result` and `location` are NULL.
 */
HPF_API hpf_status hpf_reduce_dim(hpf_array *dst, const hpf_range to[],
                                  const hpf_reduction *reduction, int dim);

/** Reductions that have begun. All ranks begin them in one order, and end them in any. */
typedef struct hpf_pending hpf_pending;

/** Begin hpf_reduce(). Collective. The arrays and descriptions are free again on return; the
 * results, and an operation's argument, must last until the end. Until then MPI may call the
 * operation at any time, and from a thread of its own. */
HPF_API hpf_status hpf_reduce_begin(int count, const hpf_reduction reductions[],
                                    hpf_pending **pending);

/** Begin hpf_reduce_scalars(). Collective. The values are read now, and replaced at the end. */
HPF_API hpf_status hpf_reduce_scalars_begin(hpf_context *context, int count,
                                            const hpf_scalars sets[], hpf_pending **pending);

/** Advance the exchange without waiting, and say whether it is over. End is still due. Local. */
HPF_API hpf_status hpf_reduce_test(hpf_pending *pending, bool *done);

/** Wait for the exchange, store the results and release the handle. Every rank calls it. It accepts
 * a NULL handle, and leaves one. */
HPF_API hpf_status hpf_reduce_end(hpf_pending **pending);

/** Make the copies of a replicated array equal to their combination, in rank order. HPF_COPY
 * spreads the primary copy. Collective. */
HPF_API hpf_status hpf_combine_copies(hpf_array *array, hpf_op op);

#endif
