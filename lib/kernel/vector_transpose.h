/* Transposes of 4, 8 and 16-byte cells, for one vector width. Cell i of the target's row r is
 * cell r of the source's row i. */
#ifndef HPFI_KERNEL_VECTOR_TRANSPOSE_H
#define HPFI_KERNEL_VECTOR_TRANSPOSE_H

#include "kernel/vector_move.h"

/* A tile reads a few rows of the source side by side, as many as a core can fetch at once, and
 * writes to no more pages than its TLB holds. */
enum { TILE_LINES = 2, TILE_ROWS = 512, TILE_LEAD = 3 * LINE };

/* Interleave the cells, of `size` words, in one half of two vectors. */
#define ZIP_WORD(word, size, half)                                                                 \
    (((word) / (size) % 2 * WORDS + (half)*WORDS / 2 + (word) / (size) / 2 * (size) +              \
      (word) % (size)) %                                                                           \
     (2 * WORDS))
#define ZIP(a, b, cell, half)                                                                      \
    ((cell) == 4   ? SHUFFLE(a, b, ZIP_WORD, 1, half)                                              \
     : (cell) == 8 ? SHUFFLE(a, b, ZIP_WORD, 2, half)                                              \
                   : SHUFFLE(a, b, ZIP_WORD, 4, half))

/* Load a square with a vector for each side, transposed. */
INLINE void load_square(vector square[], const char *from, ptrdiff_t from_step, ptrdiff_t cell)
{
    const ptrdiff_t side = VECTOR_BYTES / cell;
    vector zipped[WORDS];

#pragma GCC unroll 16
    for (ptrdiff_t i = 0; i < side; i++)
        square[i] = load(from + i * from_step);
#pragma GCC unroll 16
    for (ptrdiff_t round = 1; round < side; round *= 2) {
#pragma GCC unroll 16
        for (ptrdiff_t i = 0; i < side / 2; i++) {
            zipped[2 * i] = ZIP(square[i], square[i + side / 2], cell, 0);
            zipped[2 * i + 1] = ZIP(square[i], square[i + side / 2], cell, 1);
        }
#pragma GCC unroll 16
        for (ptrdiff_t i = 0; i < side; i++)
            square[i] = zipped[i];
    }
}

/* Write a line's worth to each of as many rows as a vector has cells, one whole line at a time. */
INLINE void transpose_block(char *to, ptrdiff_t to_step, const char *from, ptrdiff_t from_step,
                            ptrdiff_t cell, bool streams)
{
    const ptrdiff_t side = VECTOR_BYTES / cell;
    vector squares[LINE / VECTOR_BYTES][WORDS];

    if (streams) {
#pragma GCC unroll 16
        for (ptrdiff_t i = 0; i < LINE / VECTOR_BYTES * side; i++)
            __builtin_prefetch(beyond(from + i * from_step, TILE_LEAD));
    }
#pragma GCC unroll 16
    for (ptrdiff_t k = 0; k < LINE / VECTOR_BYTES; k++)
        load_square(squares[k], from + k * side * from_step, from_step, cell);
#pragma GCC unroll 16
    for (ptrdiff_t row = 0; row < side; row++)
#pragma GCC unroll 16
        for (ptrdiff_t k = 0; k < LINE / VECTOR_BYTES; k++)
            put(to + row * to_step + k * VECTOR_BYTES, squares[k][row], streams);
}

/* `count` and `rows` are multiples of a block's sides. */
INLINE void transpose_tiles(char *to, ptrdiff_t to_step, const char *from, ptrdiff_t from_step,
                            hpf_index count, hpf_index rows, ptrdiff_t cell, bool streams)
{
    const hpf_index width = LINE / cell, height = VECTOR_BYTES / cell;

    for (hpf_index top = 0; top < rows; top += TILE_ROWS)
        for (hpf_index left = 0; left < count; left += TILE_LINES * width) {
            const hpf_index bottom = hpfi_min(rows, top + TILE_ROWS);
            const hpf_index right = hpfi_min(count, left + TILE_LINES * width);
            for (hpf_index row = top; row < bottom; row += height)
                for (hpf_index i = left; i < right; i += width)
                    transpose_block(to + row * to_step + i * cell, to_step,
                                    from + i * from_step + row * cell, from_step, cell, streams);
        }
}

KERNEL void transpose(const hpfi_action *action, const hpfi_copy_loops *nest,
                      const hpfi_copy_loops_loop *loop, char *to, const char *from, hpf_index rows)
{
    const ptrdiff_t cell = nest->cell, to_step = nest->loop[1].to.step, from_step = loop->from.step;
    const bool streams = action->streams && to_step % LINE == 0 && bytes_to_boundary(to, cell) == 0;
    const hpf_index left = streams ? hpfi_min(loop->count, bytes_to_boundary(to, LINE) / cell) : 0;
    const hpf_index count = (loop->count - left) & -(LINE / cell), right = left + count;
    const hpf_index bottom = rows & -(VECTOR_BYTES / cell);
    hpfi_copy_loops_loop edge = *loop;

#define TILES(size, streaming)                                                                     \
    transpose_tiles(to + left * cell, to_step, from + left * from_step, from_step, count, bottom,  \
                    size, streaming)
    if (streams)
        cell == 4 ? TILES(4, true) : cell == 8 ? TILES(8, true) : TILES(16, true);
    else
        cell == 4 ? TILES(4, false) : cell == 8 ? TILES(8, false) : TILES(16, false);

    move_even(action, nest, &edge, to + bottom * to_step, from + bottom * cell, rows - bottom);
    if ((edge.count = left) > 0)
        move_even(action, nest, &edge, to, from, bottom);
    if ((edge.count = loop->count - right) > 0)
        move_even(action, nest, &edge, to + right * cell, from + right * from_step, bottom);
}

#endif
