/* Plain copies that are too large for the caches, for one vector width. They ask for the source
 * early, since hardware prefetchers lose track of one with gaps, and store whole lines of the
 * target without reading them. */
#ifndef HPFI_KERNEL_VECTOR_STREAM_H
#define HPFI_KERNEL_VECTOR_STREAM_H

#include "kernel/vector_move.h"

enum {
    /* Bytes of payload between a prefetch and its load. */
    LEAD = 4096,
    /* Shorter pieces of the target would be mostly ragged ends. */
    SHORTEST_STREAM = 4 * LINE,
    STAGE = 512
};

INLINE void stream_line(char *to, const char *from)
{
#pragma GCC unroll 16
    for (ptrdiff_t at = 0; at < LINE; at += VECTOR_BYTES)
        stream(to + at, load(from + at));
}

/* At least a line's worth. A line is streamed whole or not at all, so the ends overlap nothing. */
INLINE void stream_row(char *to, const char *from, ptrdiff_t bytes, ptrdiff_t ahead)
{
    ptrdiff_t at = bytes_to_boundary(to, LINE);

    if (at > 0)
        move_short(to, from, at);
    for (; at + LINE <= bytes; at += LINE) {
        __builtin_prefetch(beyond(from + at, ahead));
        stream_line(to + at, from + at);
    }
    if (at < bytes)
        move_short(to + at, from + at, bytes - at);
}

/* Fill a row of adjacent cells by collecting them, a few lines at a time, in the cache. */
INLINE void stream_staged(char *to, const char *from, ptrdiff_t cell, stride inner, int how)
{
    _Alignas(LINE) char stage[STAGE + 2 * LINE];
    const hpf_index batch = STAGE / cell;
    const ptrdiff_t ahead = LEAD / cell * inner.from, spacing = hpfi_max(1, hpfi_abs(inner.from));
    const hpf_index per_line = hpfi_max(1, LINE / spacing);
    ptrdiff_t head = bytes_to_boundary(to, LINE), held = 0;

    for (hpf_index left = inner.count; left > 0; left -= batch) {
        const hpf_index count = hpfi_min(batch, left);
        ptrdiff_t at = head;
        for (hpf_index i = 0; i < count; i += per_line)
            for (ptrdiff_t line = 0; line < cell; line += LINE)
                __builtin_prefetch(beyond(from + i * inner.from, ahead + line));
#pragma GCC unroll 4
        for (hpf_index i = 0; i < count; i++)
            move_cell(stage + held + i * cell, from + i * inner.from, cell, how);
        from += count * inner.from;
        held += count * cell;
        if (head > 0)
            move_short(to, stage, head);
        for (; at + LINE <= held; at += LINE)
            stream_line(to + at, stage + at);
        memmove(stage, stage + at, LINE);
        to += at;
        held -= at;
        head = 0;
    }
    move_short(to, stage, held);
}

KERNEL void stream_even(const hpfi_action *action, const hpfi_copy_loops *nest,
                        const hpfi_copy_loops_loop *loop, char *to, const char *from,
                        hpf_index rows)
{
    const stride outer = {rows, nest->loop[1].to.step, nest->loop[1].from.step};
    stride inner = {loop->count, loop->to.step, loop->from.step};
    const ptrdiff_t cell = join_cells(&inner, nest->cell);
    const ptrdiff_t ahead = cell > LEAD ? LEAD : LEAD / cell * inner.from;
    const bool ragged = bytes_to_boundary(to, LINE) > 0 || (cell | outer.to) % LINE != 0;
    const bool staged = inner.to == cell && cell <= STAGE && inner.count * cell >= STAGE;

#define STREAM_STAGED(how) stream_staged(to, from, cell, inner, how)
    if (staged && ragged)
        for (; rows > 0; rows--, to += outer.to, from += outer.from)
            FOR_CELL_SIZE(cell, STREAM_STAGED);
    else if (cell >= SHORTEST_STREAM || (staged && !ragged))
        for (; rows > 0; rows--, to += outer.to, from += outer.from)
            for (hpf_index i = 0; i < inner.count; i++)
                stream_row(to + i * inner.to, from + i * inner.from, cell, ahead);
    else
        move_even(action, nest, loop, to, from, rows);
}

#endif
