/* A copy's loops in normal form: sorted, merged, and with their tables held compactly. */
#ifndef HPFI_KERNEL_COPY_LOOPS_H
#define HPFI_KERNEL_COPY_LOOPS_H

#include "base/memory.h"
#include "kernel/copy.h"

/* `length` evenly spaced trips, the first at these byte offsets. */
typedef struct {
    ptrdiff_t to, from;
    hpf_index length;
} hpfi_copy_loops_run;

typedef enum { HPFI_LOOP_EVEN, HPFI_LOOP_RUNS, HPFI_LOOP_LIST } hpfi_loop_kind;

/* Trip n is at `step * list[n]` bytes, or without a list at `step * n`. */
typedef struct {
    ptrdiff_t step;
    const int32_t *list;
} hpfi_copy_loops_side;

typedef struct {
    hpfi_loop_kind kind;
    hpf_index count; /* of runs for HPFI_LOOP_RUNS, otherwise of trips */
    hpfi_copy_loops_side to, from;
    const hpfi_copy_loops_run *run;
} hpfi_copy_loops_loop;

/* A table of equal, evenly spaced runs turns into two loops. */
enum { HPFI_NEST_LOOPS = 2 * HPFI_MAX_LOOPS };

typedef struct {
    /* Bytes of the target for each innermost trip: an element, or in a plain copy a short row. */
    ptrdiff_t cell;
    ptrdiff_t to_offset, from_offset; /* of the first trip */
    int loops;                        /* at least 2 */
    bool crossed;                     /* the target runs along loop 0 and the source along loop 1 */
    hpfi_copy_loops_loop loop[HPFI_NEST_LOOPS];
} hpfi_copy_loops;

static inline ptrdiff_t hpfi_trip_offset(hpfi_copy_loops_side side, hpf_index trip)
{
    return side.step * (side.list ? side.list[trip] : trip);
}

/* Neither combining nor converting, so only bytes matter. */
static inline bool hpfi_shape_is_plain(const hpfi_copy_shape *shape)
{
    return shape->op == HPF_COPY && shape->to.type == shape->from.type;
}

/* The shape must not be empty. The nest's tables are added to `tables`, a vector of pointers that
 * the caller frees, also after a failure. */
hpf_status hpfi_copy_loops_make(const hpfi_copy_shape *shape, hpfi_copy_loops *nest,
                                hpfi_vector *tables);
/* One of `parts` disjoint shares; false if it is empty. */
bool hpfi_copy_loops_share(const hpfi_copy_loops *nest, int part, int parts,
                           hpfi_copy_loops *share);

/* Append the one or two loops that `given` comes to, in the cheapest form that holds it. */
hpf_status hpfi_copy_loops_add_table(hpfi_copy_loops *nest, const hpfi_copy_loop *given,
                                     hpfi_vector *tables);

#endif
