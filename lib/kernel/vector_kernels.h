/* All the kernels of one vector width, in a table that the including file names VECTOR_KERNELS. */
#ifndef HPFI_KERNEL_VECTOR_KERNELS_H
#define HPFI_KERNEL_VECTOR_KERNELS_H

#include "kernel/vector_fill.h"
#include "kernel/vector_runs.h"
#include "kernel/vector_transpose.h"

/* Sums of reals are the combines that large exchanges spend their time in. */
#define DEFINE_ADD(tag, T)                                                                         \
    INLINE void add_row_##tag(char *to, const char *from, stride row)                              \
    {                                                                                              \
        typedef T numbers __attribute__((vector_size(VECTOR_BYTES)));                              \
        const hpf_index lanes = VECTOR_BYTES / sizeof(T);                                          \
        if (row.to == sizeof(T) && row.from == sizeof(T))                                          \
            for (; row.count >= lanes;                                                             \
                 row.count -= lanes, to += VECTOR_BYTES, from += VECTOR_BYTES)                     \
                store(to, (vector)((numbers)load(to) + (numbers)load(from)));                      \
        for (; row.count > 0; row.count--, to += row.to, from += row.from)                         \
            *(hpfi_any_##tag *)to += *(const hpfi_any_##tag *)from;                                \
    }                                                                                              \
    KERNEL void add_##tag(const hpfi_action *action, const hpfi_copy_loops *nest,                  \
                          const hpfi_copy_loops_loop *loop, char *to, const char *from,            \
                          hpf_index rows)                                                          \
    {                                                                                              \
        const stride row = {loop->count, loop->to.step, loop->from.step};                          \
        const ptrdiff_t to_step = nest->loop[1].to.step, from_step = nest->loop[1].from.step;      \
        (void)action;                                                                              \
        for (; rows > 0; rows--, to += to_step, from += from_step)                                 \
            add_row_##tag(to, from, row);                                                          \
    }
HPFI_REAL_TYPES(DEFINE_ADD)

const hpfi_kernels VECTOR_KERNELS = {
    .move =
        {[HPFI_LOOP_EVEN] = move_even, [HPFI_LOOP_RUNS] = move_runs, [HPFI_LOOP_LIST] = move_list},
    .stream = {[HPFI_LOOP_EVEN] = stream_even,
               [HPFI_LOOP_RUNS] = move_runs,
               [HPFI_LOOP_LIST] = move_list},
    .move_ahead = move_ahead,
    .move_pairs = move_pairs,
    .fill = fill,
    .transpose = transpose,
    .add_floats = add_FLOAT,
    .add_doubles = add_DOUBLE,
};

#endif
