/* Plain copies of cells and rows, for one vector width. */
#ifndef HPFI_KERNEL_VECTOR_MOVE_H
#define HPFI_KERNEL_VECTOR_MOVE_H

#include "kernel/vector.h"

enum { BYTES_AHEAD = 1536, MOST_CELLS_AHEAD = 32, ROWS_AHEAD = 40, FETCHED_ROWS = 1024 };

/* How a cell is moved. A positive number n stands for n bytes exactly, and -n for n to 2n bytes. */
enum { LONG_CELL = 1000 };

INLINE void move_fixed(char *to, const char *from, ptrdiff_t bytes)
{
    if (bytes >= VECTOR_BYTES) {
#pragma GCC unroll 16
        for (ptrdiff_t at = 0; at < bytes; at += VECTOR_BYTES)
            store(to + at, load(from + at));
    } else if (bytes == 32) {
        typedef char half __attribute__((vector_size(32), aligned(1), may_alias));
        *(half *)to = *(const half *)from;
    } else {
        memcpy(to, from, (size_t)bytes);
    }
}

/* At least a line's worth. All stores but the first and last are aligned. */
INLINE void move_long(char *to, const char *from, ptrdiff_t bytes)
{
    move_fixed(to, from, LINE);
    for (ptrdiff_t at = 1 + bytes_to_boundary(to + 1, LINE); at < bytes - LINE; at += LINE)
        move_fixed(to + at, from + at, LINE);
    move_fixed(to + bytes - LINE, from + bytes - LINE, LINE);
}

INLINE void move_ends(char *to, const char *from, ptrdiff_t bytes, ptrdiff_t end)
{
    move_fixed(to, from, end);
    move_fixed(to + bytes - end, from + bytes - end, end);
}

/* Less than a line's worth. */
KERNEL void move_short(char *to, const char *from, ptrdiff_t bytes)
{
#pragma GCC unroll 16
    for (ptrdiff_t end = LINE / 2; end > 0; end /= 2)
        if (bytes >= end) {
            move_ends(to, from, bytes, end);
            return;
        }
}

INLINE void move_cell(char *to, const char *from, ptrdiff_t bytes, int how)
{
    if (how == LONG_CELL)
        move_long(to, from, bytes);
    else if (how < 0)
        move_ends(to, from, bytes, -how);
    else
        move_fixed(to, from, how);
}

/* Calls MOVE(how) with the constant that suits cells of `bytes`. */
#define FOR_CELL_SIZE(bytes, MOVE)                                                                 \
    do {                                                                                           \
        if ((bytes) > 2 * LINE)                                                                    \
            MOVE(LONG_CELL);                                                                       \
        else if ((bytes) > 32)                                                                     \
            (bytes) > 64 ? MOVE(-64) : MOVE(-32);                                                  \
        else if ((bytes) >= 16)                                                                    \
            (bytes) == 16 ? MOVE(16) : MOVE(-16);                                                  \
        else if ((bytes) >= 8)                                                                     \
            (bytes) == 8 ? MOVE(8) : MOVE(-8);                                                     \
        else if ((bytes) >= 4)                                                                     \
            (bytes) == 4 ? MOVE(4) : MOVE(-4);                                                     \
        else                                                                                       \
            (bytes) == 1 ? MOVE(1) : MOVE(-2);                                                     \
    } while (0)

/* `count` evenly spaced trips. */
typedef struct {
    hpf_index count;
    ptrdiff_t to, from;
} stride;

/* Cells that are adjacent on both sides make one. Returns the size of the cells that are left. */
INLINE ptrdiff_t join_cells(stride *trips, ptrdiff_t cell)
{
    if (trips->to != cell || trips->from != cell)
        return cell;
    cell *= trips->count;
    *trips = (stride){1, cell, cell};
    return cell;
}

INLINE void move_grid_as(char *to, const char *from, ptrdiff_t cell, stride inner, stride outer,
                         int how)
{
    for (hpf_index row = 0; row < outer.count; row++, to += outer.to, from += outer.from)
        for (hpf_index i = 0; i < inner.count; i++)
            move_cell(to + i * inner.to, from + i * inner.from, cell, how);
}

KERNEL void move_even(const hpfi_action *action, const hpfi_copy_loops *nest,
                      const hpfi_copy_loops_loop *loop, char *to, const char *from, hpf_index rows)
{
    const stride outer = {rows, nest->loop[1].to.step, nest->loop[1].from.step};
    stride inner = {loop->count, loop->to.step, loop->from.step};
    const ptrdiff_t cell = join_cells(&inner, nest->cell);

    (void)action;
#define MOVE_GRID(how) move_grid_as(to, from, cell, inner, outer, how)
    FOR_CELL_SIZE(cell, MOVE_GRID);
}

INLINE void fetch_and_move(char *to, ptrdiff_t to_ahead, const char *from, ptrdiff_t from_ahead,
                           ptrdiff_t bytes, int how)
{
    __builtin_prefetch(beyond(from, from_ahead));
    __builtin_prefetch(beyond(to, to_ahead), 1);
    move_cell(to, from, bytes, how);
}

/* A grid, fetching both sides of a later cell. Nothing here may spill to the stack, since those
 * stores would fill the queue behind the ones that miss. */
INLINE void move_ahead_as(char *to, const char *from, ptrdiff_t cell, stride inner, stride outer,
                          int how)
{
    const hpf_index lead = hpfi_min(MOST_CELLS_AHEAD, hpfi_ceil_div(BYTES_AHEAD, cell));
    const stride ahead = lead < inner.count ? (stride){lead, inner.to, inner.from}
                                            : (stride){lead / inner.count, outer.to, outer.from};
    const ptrdiff_t to_ahead = ahead.count * ahead.to, from_ahead = ahead.count * ahead.from;

    for (; outer.count > 0; outer.count--, to += outer.to, from += outer.from) {
        char *target = to;
        const char *source = from;
        for (hpf_index left = inner.count; left > 0;
             left--, target += inner.to, source += inner.from) {
            for (ptrdiff_t at = 0; how == LONG_CELL && at < cell - LINE; at += LINE)
                fetch_and_move(target + at, to_ahead, source + at, from_ahead, LINE, LINE);
            if (how == LONG_CELL)
                fetch_and_move(target + cell - LINE, to_ahead, source + cell - LINE, from_ahead,
                               LINE, LINE);
            else
                fetch_and_move(target, to_ahead, source, from_ahead, cell, how);
        }
    }
}

KERNEL void move_ahead(const hpfi_action *action, const hpfi_copy_loops *nest,
                       const hpfi_copy_loops_loop *loop, char *to, const char *from, hpf_index rows)
{
    const stride outer = {rows, nest->loop[1].to.step, nest->loop[1].from.step};
    const stride inner = {loop->count, loop->to.step, loop->from.step};
    const ptrdiff_t cell = nest->cell;

    (void)action;
#define MOVE_AHEAD(how) move_ahead_as(to, from, cell, inner, outer, how)
    FOR_CELL_SIZE(cell, MOVE_AHEAD);
}

INLINE void move_pairs_as(const hpfi_copy_loops *nest, char *to, const char *from, int how)
{
    const hpfi_copy_loops_loop *loop = nest->loop;
    const ptrdiff_t cell = nest->cell, to_other = loop[0].to.step, from_other = loop[0].from.step;
    const stride rows = {loop[1].count, loop[1].to.step, loop[1].from.step};
    const ptrdiff_t to_ahead = ROWS_AHEAD * rows.to, from_ahead = ROWS_AHEAD * rows.from;
    stride planes = nest->loops > 2 ? (stride){loop[2].count, loop[2].to.step, loop[2].from.step}
                                    : (stride){1, 0, 0};
    const bool fetch = rows.count * planes.count >= FETCHED_ROWS;

    for (; planes.count > 0; planes.count--, to += planes.to, from += planes.from) {
        char *target = to;
        const char *source = from;
        for (hpf_index left = rows.count; left > 0; left--, target += rows.to, source += rows.from)
            if (fetch) {
                fetch_and_move(target, to_ahead, source, from_ahead, cell, how);
                fetch_and_move(target + to_other, to_ahead, source + from_other, from_ahead, cell,
                               how);
            } else {
                move_cell(target, source, cell, how);
                move_cell(target + to_other, source + from_other, cell, how);
            }
    }
}

KERNEL void move_pairs(const hpfi_copy_loops *nest, char *to, const char *from)
{
    if (nest->cell == 4)
        move_pairs_as(nest, to, from, 4);
    else if (nest->cell == 8)
        move_pairs_as(nest, to, from, 8);
    else if (nest->cell == 16)
        move_pairs_as(nest, to, from, 16);
    else
        move_pairs_as(nest, to, from, -16);
}

INLINE void move_list_as(char *to, const char *from, ptrdiff_t cell, hpfi_copy_loops_loop loop,
                         int how)
{
    const ptrdiff_t to_step = loop.to.step, from_step = loop.from.step;

    if (!loop.to.list)
        for (hpf_index i = 0; i < loop.count; i++)
            move_cell(to + i * to_step, from + loop.from.list[i] * from_step, cell, how);
    else if (!loop.from.list)
        for (hpf_index i = 0; i < loop.count; i++)
            move_cell(to + loop.to.list[i] * to_step, from + i * from_step, cell, how);
    else
        for (hpf_index i = 0; i < loop.count; i++)
            move_cell(to + loop.to.list[i] * to_step, from + loop.from.list[i] * from_step, cell,
                      how);
}

KERNEL void move_list(const hpfi_action *action, const hpfi_copy_loops *nest,
                      const hpfi_copy_loops_loop *loop, char *to, const char *from, hpf_index rows)
{
    const ptrdiff_t cell = nest->cell;

    (void)action;
#define MOVE_LIST(how) move_list_as(to, from, cell, *loop, how)
    for (; rows > 0; rows--, to += nest->loop[1].to.step, from += nest->loop[1].from.step)
        FOR_CELL_SIZE(cell, MOVE_LIST);
}

#endif
