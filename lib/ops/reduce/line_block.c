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
    /* Of interleaved lines: enough to pay for taking up their states. */
    TILE_ROWS = 8,
    SEARCHED_LINES = 2048
};

/* The `k`-th element of each of `count` lines, from line `first` on. */
static hpfi_iterator_row row_of(const hpfi_line_block *block, hpf_index first, hpf_index count,
                                hpf_index k)
{
    hpfi_iterator_row row = hpfi_iterator_row_slice(&block->starts, first, count);

    hpfi_iterator_row_advance(&row, &block->along, k);
    return row;
}

/* The elements from `top` on, of the lines from `first` on. */
typedef struct {
    hpf_index first, lines, top, rows;
} tile_place;

static hpfi_lines lines_in(const hpfi_line_block *block, hpfi_role role, tile_place at)
{
    const ptrdiff_t step = block->along.step[role];

    return (hpfi_lines){hpfi_iterator_row_at(&block->starts, role, at.first) + at.top * step,
                        at.lines, at.rows, block->starts.loop.step[role], step};
}

static tile_place all_of(const hpfi_line_block *block)
{
    return (tile_place){0, block->starts.loop.count, 0, block->along.count};
}

static bool has_bare_terms(const hpfi_line_block *block)
{
    return !block->starts.at[HPFI_MASK] && !block->starts.at[HPFI_SECOND];
}

static bool lies_side_by_side(const hpfi_line_block *block, size_t size)
{
    return has_bare_terms(block) && block->starts.loop.step[HPFI_SOURCE] == (ptrdiff_t)size;
}

/* How many lines make a tile. Those that are not interleaved are short, and go in whole. */
static hpf_index tile_width(const hpfi_line_block *block, size_t size)
{
    const hpf_index length = block->along.count;
    const hpf_index room = TILE_BYTES / (hpf_index)size;

    if (block->interleaved)
        return room / hpfi_min(length, TILE_ROWS);
    /* A small tile is worked on while the next one arrives from memory. */
    return hpfi_min(room / length, hpfi_max(room / 4 / length, 32));
}

typedef struct {
    alignas(HPFI_CACHE_LINE) char terms[TILE_BYTES], second[TILE_BYTES], mask[TILE_BYTES];
} tile;

/* Fill a tile with dense rows of terms. What the mask leaves out becomes the reducer's `value`,
 * before any arithmetic. */
static void fill_tile(const hpfi_reducer *reducer, const hpfi_line_block *block, tile_place at,
                      tile *to)
{
    const size_t size = reducer->element.size;
    const hpf_index count = at.lines * at.rows;
    char *const buffer[] = {
        [HPFI_SOURCE] = to->terms, [HPFI_SECOND] = to->second, [HPFI_MASK] = to->mask};

    for (hpfi_role role = HPFI_TARGET; role-- > HPFI_SOURCE;) {
        if (!block->starts.at[role])
            continue;
        const hpfi_lines lines = lines_in(block, role, at);
        hpfi_lines_to_rows(role == HPFI_MASK ? 1 : size, buffer[role], at.lines, &lines);
        if (role != HPFI_MASK && block->starts.at[HPFI_MASK])
            hpfi_select(size, buffer[role], buffer[role], to->mask, reducer->value, count);
    }
    if (block->starts.at[HPFI_SECOND])
        hpfi_multiply(reducer->element.type, to->terms, to->terms, to->second, count);
}

/* ---- Sums and other operations on elements. */

static void combine_rows(const hpfi_reducer *reducer, char *states, const hpfi_line_block *block)
{
    const hpfi_lines lines = lines_in(block, HPFI_SOURCE, all_of(block));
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

/* Each line in one go, without the set-up of a row. */
static void fold_each(const hpfi_reducer *reducer, char *states, const hpfi_line_block *block)
{
    const hpfi_lines lines = lines_in(block, HPFI_SOURCE, all_of(block));

    hpfi_reducer_start(reducer, states, lines.lines);
    for (hpf_index i = 0; i < lines.lines; i++)
        hpfi_reducer_add(reducer, states + (size_t)i * reducer->size,
                         lines.from + i * lines.line_step, lines.length);
}

/* The commonest of masked reductions has a kernel of its own. False if this is another. */
static bool add_masked(const hpfi_reducer *reducer, char *states, const hpfi_line_block *block)
{
    const ptrdiff_t *step = block->starts.loop.step;

    if (reducer->op != HPF_SUM || !hpfi_type_is_real(reducer->element.type) ||
        block->starts.at[HPFI_SECOND] || step[HPFI_SOURCE] != (ptrdiff_t)reducer->size ||
        step[HPFI_MASK] != 1)
        return false;
    const hpfi_lines lines = lines_in(block, HPFI_SOURCE, all_of(block));
    const hpfi_lines mask = lines_in(block, HPFI_MASK, all_of(block));
    hpfi_add_masked_lines(reducer->element.type, states, &lines, &mask);
    return true;
}

/* A row goes in short pieces, so that memory is read while the last piece is worked on. */
static void merge_rows(const hpfi_reducer *reducer, char *states, const hpfi_line_block *block)
{
    const hpf_index lines = block->starts.loop.count;
    const hpf_index width = HPFI_STAGE_BYTES / 4 / (hpf_index)reducer->size;
    hpfi_term_buffers stage;

    hpfi_reducer_start(reducer, states, lines);
    if (add_masked(reducer, states, block))
        return;
    for (hpf_index k = 0; k < block->along.count; k++)
        for (hpf_index first = 0; first < lines; first += width) {
            const hpf_index count = hpfi_min(lines - first, width);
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
    const hpf_index lines = block->starts.loop.count, length = block->along.count;
    /* A sum is slow to take up, so its tiles are tall. */
    const hpf_index width = tile_width(block, element.size) / (block->interleaved ? TILE_ROWS : 1);
    const hpf_index height = TILE_BYTES / (width * (hpf_index)element.size);
    tile staged;

    hpfi_reducer_start(reducer, states, lines);
    if (lies_side_by_side(block, element.size)) {
        hpfi_binned_add_rows(element.type, (void *)states, block->starts.at[HPFI_SOURCE], lines,
                             block->along.step[HPFI_SOURCE], length);
        return;
    }
    for (hpf_index top = 0; top < length; top += height)
        for (hpf_index first = 0; first < lines; first += width) {
            const tile_place at = {first, hpfi_min(lines - first, width), top,
                                   hpfi_min(length - top, height)};
            fill_tile(reducer, block, at, &staged);
            hpfi_binned_add_rows(element.type, (void *)(states + (size_t)first * reducer->size),
                                 staged.terms, at.lines, at.lines * (ptrdiff_t)element.size,
                                 at.rows);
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
                            const hpfi_line_block *block, tile_place at)
{
    const ptrdiff_t size = (ptrdiff_t)reducer->element.size;
    const hpf_index length = at.rows, height = TILE_BYTES / (at.lines * size);
    tile staged;

    search.mask = block->starts.at[HPFI_MASK] ? staged.mask : NULL;
    for (; at.top < length; at.top += height) {
        at.rows = hpfi_min(length - at.top, height);
        fill_tile(reducer, block, at, &staged);
        search.first = (int32_t)at.top;
        hpfi_search_lines(reducer->op, reducer->element.type, &search,
                          &(hpfi_lines){staged.terms, at.lines, at.rows, size, at.lines * size});
    }
}

/* A line with nothing better than the identity may still have a NaN, or the identity itself. */
static void search_again(const hpfi_reducer *reducer, hpfi_location *state,
                         const hpfi_line_block *block, hpf_index number)
{
    hpfi_iterator_row line = hpfi_iterator_row_slice(&block->starts, number, 1);
    hpf_index k = 0;

    line.loop = block->along;
    while (line.at[HPFI_MASK] && k < line.loop.count && !*hpfi_iterator_row_at(&line, HPFI_MASK, k))
        k++;
    if (k < line.loop.count)
        hpfi_search_row(reducer, state, &line);
}

/* False if some line has none. */
static bool keep_finds(const hpfi_reducer *reducer, hpfi_location states[],
                       const hpfi_line_search *search, hpf_index count,
                       const hpfi_line_block *block)
{
    const hpfi_operand *source = block->starts.source;
    const int dim = block->along.dim;
    const hpf_index start = block->starts.nth[dim] + (reducer->last ? block->along.count - 1 : 0);
    const hpf_index direction = reducer->last ? -1 : 1;
    const hpf_index first = 1 + hpfi_operand_position(source, dim, start);
    const size_t size = reducer->op == HPF_COPY ? 0 : reducer->element.size;
    const int32_t *where = search->where;
    const char *best = search->best;
    int32_t missing = 0;

    /* A whole word is quicker to copy, and its bytes past the element's are never compared. */
    for (hpf_index i = 0; i < count; i++) {
        missing |= where[i];
        states[i].number = where[i] < 0 ? 0 : first + direction * where[i];
        memcpy(states[i].value, best + (size_t)i * size, sizeof states[i].value);
    }
    for (hpf_index i = 0; !source->array->map->dim[dim].contiguous && i < count; i++)
        if (states[i].number)
            states[i].number = 1 + hpfi_operand_position(source, dim, start + direction * where[i]);
    return missing >= 0;
}

static void search_rows(const hpfi_reducer *reducer, hpfi_location states[],
                        const hpfi_line_block *block)
{
    const hpfi_line_block ordered = in_order_of_search(reducer, *block);
    const size_t size = reducer->element.size;
    const bool in_place = lies_side_by_side(block, size);
    const hpf_index width =
        in_place ? SEARCHED_LINES : hpfi_min(tile_width(block, size), SEARCHED_LINES);
    alignas(HPFI_CACHE_LINE) char best[(SEARCHED_LINES + 1) * sizeof(double)];
    alignas(HPFI_CACHE_LINE) int32_t where[SEARCHED_LINES];
    const hpfi_line_search search = {.best = best, .where = where};
    const bool extreme = reducer->op != HPF_COPY;

    for (tile_place at = all_of(block); at.first < block->starts.loop.count; at.first += width) {
        at.lines = hpfi_min(block->starts.loop.count - at.first, width);
        hpfi_repeat(best, reducer->value, size,
                    extreme ? at.lines + (hpf_index)(sizeof(double) / size) : 1);
        memset(where, -1, (size_t)at.lines * sizeof *where);
        const hpfi_lines lines = lines_in(&ordered, HPFI_SOURCE, at);
        if (in_place)
            hpfi_search_lines(reducer->op, reducer->element.type, &search, &lines);
        else
            search_in_tiles(reducer, search, &ordered, at);
        if (keep_finds(reducer, states + at.first, &search, at.lines, block))
            continue;
        for (hpf_index i = 0; extreme && i < at.lines; i++)
            if (where[i] < 0)
                search_again(reducer, &states[at.first + i], block, at.first + i);
    }
}

/* A search or a reproducible sum of a single line has a long start and end. */
hpf_index hpfi_reducer_short_line(const hpfi_reducer *reducer)
{
    return reducer->kind == HPFI_LOCATING || reducer->kind == HPFI_BINNED ? 128 : 32;
}

void hpfi_reducer_lines(const hpfi_reducer *reducer, void *states, const hpfi_line_block *block)
{
    if (!block->together && reducer->kind != HPFI_LOCATING && has_bare_terms(block) &&
        block->along.step[HPFI_SOURCE] == (ptrdiff_t)reducer->element.size) {
        fold_each(reducer, states, block);
    } else if (!block->together || reducer->kind == HPFI_CUSTOM || block->along.count > INT32_MAX) {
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
