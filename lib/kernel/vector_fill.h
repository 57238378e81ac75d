/* One cell repeated along a row, for one vector width. */
#ifndef HPFI_KERNEL_VECTOR_FILL_H
#define HPFI_KERNEL_VECTOR_FILL_H

#include "kernel/vector_move.h"

/* `pattern` holds two lines of the repeated cell, so a line of it may start at any byte. */
INLINE void fill_row(char *to, const char *pattern, ptrdiff_t bytes, bool streams)
{
    ptrdiff_t at = hpfi_min(bytes, bytes_to_boundary(to, LINE));
    const char *const line = pattern + at;
    const vector value = load(line);

    move_short(to, pattern, at);
    for (; at + LINE <= bytes; at += LINE)
#pragma GCC unroll 16
        for (ptrdiff_t k = 0; k < LINE; k += VECTOR_BYTES)
            put(to + at + k, value, streams);
    move_short(to + at, line, bytes - at);
}

INLINE void make_pattern(char pattern[2 * LINE], const char *from, ptrdiff_t cell)
{
#pragma GCC unroll 16
    for (ptrdiff_t size = 1; size <= 16; size *= 2)
        if (size == cell)
            for (ptrdiff_t at = 0; at < 2 * LINE; at += size)
                move_fixed(pattern + at, from, size);
}

KERNEL void fill(const hpfi_action *action, const hpfi_copy_loops *nest,
                 const hpfi_copy_loops_loop *loop, char *to, const char *from, hpf_index rows)
{
    const ptrdiff_t cell = nest->cell, bytes = loop->count * cell;
    char pattern[2 * LINE];

    for (hpf_index row = 0; row < rows; row++, to += nest->loop[1].to.step) {
        if (row == 0 || nest->loop[1].from.step != 0)
            make_pattern(pattern, from + row * nest->loop[1].from.step, cell);
        if (action->streams)
            fill_row(to, pattern, bytes, true);
        else
            fill_row(to, pattern, bytes, false);
    }
}

#endif
