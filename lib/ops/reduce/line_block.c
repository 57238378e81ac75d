/* Reducing a block of lines, each to a state of its own. Lines that lie side by side in memory
 * advance together, a row at a time, so that vectors span the lines. Short ones are first turned
 * to lie so, unless a kernel takes them as they are. */
#include "ops/reduce/reducer.h"

#include "kernel/binned.h"
#include "kernel/combine.h"
#include "kernel/fold.h"
#include "kernel/lines.h"
#include "ops/reduce/search.h"

#include <string.h>

enum {
    TILE_BYTES = 16384,
    TILE_ROWS = 32, /* the least in a tile of long lines, which pays for taking up their states */
    SEARCHED_LINES = 1024
};

/* The `k`-th element of each of `count` lines, from line `first` on. */
static hpfi_iterator_row row_of(const hpfi_line_block *block, hpf_index first, hpf_index count,
                                hpf_index k)
{
    hpfi_iterator_row row = hpfi_iterator_row_slice(&block->starts, first, count);

    hpfi_iterator_row_advance(&row, &block->along, k);
    return row;
}

static hpfi_lines lines_of(const hpfi_line_block *block, hpf_index first, hpf_index count)
{
    return (hpfi_lines){hpfi_iterator_row_at(&block->starts, HPFI_SOURCE, first), count,
                        block->along.count, block->starts.loop.step[HPFI_SOURCE],
                        block->along.step[HPFI_SOURCE]};
}

static bool has_bare_terms(const hpfi_line_block *block)
{
    return !block->starts.at[HPFI_MASK] && !block->starts.at[HPFI_SECOND];
}

static bool lies_side_by_side(const hpfi_line_block *block, size_t size)
{
    return has_bare_terms(block) && block->starts.loop.step[HPFI_SOURCE] == (ptrdiff_t)size;
}

/* How many lines make a tile. */
static hpf_index tile_width(const hpfi_line_block *block, size_t size)
{
    return hpfi_min(TILE_BYTES / hpfi_min(block->along.count, TILE_ROWS), HPFI_STAGE_BYTES) /
           (hpf_index)size;
}

static void keep_row(char *to, const void *row, size_t bytes)
{
    if (row != to)
        memcpy(to, row, bytes);
}

/* ---- Sums and other operations on elements. */

static void combine_rows(const hpfi_reducer *reducer, char *states, const hpfi_line_block *block)
{
    const hpfi_lines lines = lines_of(block, 0, block->starts.loop.count);
    const hpf_type type = reducer->element.type;
    const ptrdiff_t size = (ptrdiff_t)reducer->size;
    hpfi_lines first_row = lines;

    if (!block->interleaved) {
        hpfi_fold_lines(reducer->op, type, states, &lines);
        return;
    }
    first_row.length = 1;
    hpfi_fold_lines(reducer->op, type, states, &first_row);
    for (hpf_index k = 1; k < lines.length; k++)
        hpfi_combine(reducer->op, type, states, size, lines.from + k * lines.step, lines.line_step,
                     lines.lines);
}

static void merge_rows(const hpfi_reducer *reducer, char *states, const hpfi_line_block *block)
{
    const hpf_index lines = block->starts.loop.count;
    const hpf_index width = HPFI_STAGE_BYTES / (hpf_index)reducer->size;
    hpfi_term_buffers stage;

    hpfi_reducer_start(reducer, states, lines);
    for (hpf_index first = 0; first < lines; first += width)
        for (hpf_index k = 0, count = hpfi_min(lines - first, width); k < block->along.count; k++) {
            const hpfi_iterator_row row = row_of(block, first, count, k);
            const void *terms = hpfi_reducer_terms(reducer, &row, 0, count, &stage);
            if (reducer->kind == HPFI_COUNT_OF_TRUE) {
                hpfi_count_each(stage.second, terms, count);
                terms = stage.second;
            }
            hpfi_reducer_merge(reducer, states + (size_t)first * reducer->size, terms, count);
        }
}

/* ---- Reproducible sums. */

static void bin_rows(const hpfi_reducer *reducer, char *states, const hpfi_line_block *block)
{
    const hpfi_element element = reducer->element;
    const hpf_index lines = block->starts.loop.count, width = tile_width(block, element.size);
    const hpf_index height = TILE_BYTES / (width * (hpf_index)element.size);
    alignas(HPFI_CACHE_LINE) char tile[TILE_BYTES];
    hpfi_term_buffers stage;

    hpfi_reducer_start(reducer, states, lines);
    if (lies_side_by_side(block, element.size)) {
        hpfi_binned_add_rows(element.type, (void *)states, block->starts.at[HPFI_SOURCE], lines,
                             block->along.step[HPFI_SOURCE], block->along.count);
        return;
    }
    for (hpf_index top = 0; top < block->along.count; top += height)
        for (hpf_index first = 0; first < lines; first += width) {
            const hpf_index count = hpfi_min(lines - first, width);
            const hpf_index rows = hpfi_min(block->along.count - top, height);
            const size_t bytes = (size_t)count * element.size;
            for (hpf_index k = 0; k < rows; k++) {
                const hpfi_iterator_row row = row_of(block, first, count, top + k);
                memcpy(tile + (size_t)k * bytes,
                       hpfi_reducer_terms(reducer, &row, 0, count, &stage), bytes);
            }
            hpfi_binned_add_rows(element.type, (void *)(states + (size_t)first * reducer->size),
                                 tile, count, (ptrdiff_t)bytes, rows);
        }
}

/* ---- Locations. */

/* The kernel lets the earlier element win, so for the last location the lines are turned round. */
static hpfi_line_block in_order_of_search(const hpfi_reducer *reducer, hpfi_line_block block)
{
    if (!reducer->last)
        return block;
    hpfi_iterator_row_advance(&block.starts, &block.along, block.along.count - 1);
    for (int role = 0; role < HPFI_ROLES; role++)
        block.along.step[role] *= -1;
    return block;
}

static void search_in_tiles(const hpfi_reducer *reducer, hpfi_line_search search,
                            const hpfi_line_block *block, hpf_index first, hpf_index count)
{
    const size_t size = reducer->element.size, bytes = (size_t)count * size;
    const hpf_index height = TILE_BYTES / (hpf_index)bytes;
    alignas(HPFI_CACHE_LINE) char tile[TILE_BYTES], mask[TILE_BYTES];

    search.mask = block->starts.at[HPFI_MASK] ? mask : NULL;
    search.mask_step = count;
    for (hpf_index top = 0; top < block->along.count; top += height) {
        const hpf_index rows = hpfi_min(block->along.count - top, height);
        hpfi_iterator_row row = row_of(block, first, count, top);
        for (hpf_index k = 0; k < rows; k++) {
            char *elements = tile + (size_t)k * bytes, *truths = mask + k * count;
            if (k > 0)
                hpfi_iterator_row_advance(&row, &block->along, 1);
            const void *given = hpfi_row_adjacent(&row, HPFI_SOURCE, size, elements, 0, count);
            if (!search.mask) {
                keep_row(elements, given, bytes);
                continue;
            }
            /* The kernel compares all elements, and might trap on those that are left out. */
            keep_row(truths, hpfi_row_adjacent(&row, HPFI_MASK, 1, truths, 0, count),
                     (size_t)count);
            hpfi_select(size, elements, given, truths, reducer->value, count);
        }
        search.first = (int32_t)top;
        hpfi_search_lines(reducer->op, reducer->element.type, &search,
                          &(hpfi_lines){tile, count, rows, (ptrdiff_t)size, (ptrdiff_t)bytes});
    }
}

static void keep_finds(const hpfi_reducer *reducer, hpfi_location states[],
                       const hpfi_line_search *search, hpf_index count,
                       const hpfi_line_block *block)
{
    const hpfi_operand *source = block->starts.source;
    const int dim = block->along.dim;
    const hpf_index start = block->starts.nth[dim] + (reducer->last ? block->along.count - 1 : 0);
    const hpf_index direction = reducer->last ? -1 : 1;
    const hpf_index first = 1 + hpfi_operand_position(source, dim, start);
    const size_t size = reducer->op == HPF_COPY ? 0 : reducer->element.size;

    /* A whole word is quicker to copy, and its bytes past the element's are never compared. */
    for (hpf_index i = 0; i < count; i++) {
        states[i].number = search->where[i] < 0 ? 0 : first + direction * search->where[i];
        memcpy(states[i].value, (const char *)search->best + (size_t)i * size,
               sizeof states[i].value);
    }
    for (hpf_index i = 0; !source->array->map->dim[dim].contiguous && i < count; i++)
        if (states[i].number)
            states[i].number =
                1 + hpfi_operand_position(source, dim, start + direction * search->where[i]);
}

static void search_rows(const hpfi_reducer *reducer, hpfi_location states[],
                        const hpfi_line_block *block)
{
    const hpfi_line_block ordered = in_order_of_search(reducer, *block);
    const size_t size = reducer->element.size;
    const bool in_place = lies_side_by_side(block, size);
    const hpf_index width =
        in_place ? SEARCHED_LINES : hpfi_min(tile_width(block, size), SEARCHED_LINES);
    alignas(HPFI_CACHE_LINE) char best[(SEARCHED_LINES + 2) * sizeof(double)];
    alignas(HPFI_CACHE_LINE) int32_t where[SEARCHED_LINES];

    for (hpf_index first = 0; first < block->starts.loop.count; first += width) {
        const hpf_index count = hpfi_min(block->starts.loop.count - first, width);
        const hpfi_line_search search = {.best = best, .where = where};
        const hpfi_lines lines = lines_of(&ordered, first, count);
        if (reducer->op == HPF_COPY)
            memcpy(best, reducer->value, sizeof reducer->value);
        else
            memset(best, 0, (size_t)count * size + sizeof(double));
        memset(where, -1, (size_t)count * sizeof *where);
        if (in_place)
            hpfi_search_lines(reducer->op, reducer->element.type, &search, &lines);
        else
            search_in_tiles(reducer, search, &ordered, first, count);
        keep_finds(reducer, states + first, &search, count, block);
    }
}

void hpfi_reducer_lines(const hpfi_reducer *reducer, void *states, const hpfi_line_block *block)
{
    if (!block->together || reducer->kind == HPFI_CUSTOM || block->along.count > INT32_MAX) {
        hpfi_reducer_start(reducer, states, block->starts.loop.count);
        hpfi_line_block_each(block, states, reducer->size, hpfi_reducer_along, reducer);
    } else if (reducer->kind == HPFI_LOCATING) {
        search_rows(reducer, states, block);
    } else if (reducer->kind == HPFI_BINNED) {
        bin_rows(reducer, states, block);
    } else if (reducer->kind != HPFI_COUNT_OF_TRUE && has_bare_terms(block)) {
        combine_rows(reducer, states, block);
    } else {
        merge_rows(reducer, states, block);
    }
}
