/* Walking the elements, or the lines, that a rank has of an operation's operands. */
#include "ops/iterator.h"

#include "base/threads.h"

#include <string.h>

/* Lines that are far apart in memory advance together: a wide row at a time, or else a narrow tile,
 * whose cache lines last until all of its lines have been through. */
enum { ROW = 2048, TILE_LINES = 16, TILE_LENGTH = 256, LINES_PER_TASK = 512 };

void hpfi_iterator_row_advance(hpfi_iterator_row *row, const hpfi_iterator_loop *loop, hpf_index by)
{
    for (int role = 0; role < HPFI_ROLES; role++)
        if (row->at[role])
            row->at[role] += by * loop->step[role];
    row->nth[loop->dim] += by;
}

hpfi_iterator_row hpfi_iterator_row_slice(const hpfi_iterator_row *row, hpf_index begin,
                                          hpf_index count)
{
    hpfi_iterator_row slice = *row;

    hpfi_iterator_row_advance(&slice, &row->loop, begin);
    slice.number += begin;
    slice.loop.count = count;
    return slice;
}

hpf_index hpfi_iterator_row_number(const hpfi_iterator_row *row, hpf_index i, int skipped)
{
    const hpfi_operand *source = row->source;
    hpf_index number = 0;

    for (int d = source->ndims - 1; d >= 0; d--)
        if (d != skipped && source->span[d].count > 1)
            number = number * source->span[d].count +
                     hpfi_operand_position(source, d, row->nth[d] + (d == row->loop.dim) * i);
    return number;
}

static void add_role(hpfi_iterator *iterator, hpfi_role role, const hpfi_operand *operand)
{
    const hpf_array *array = operand->array;
    const ptrdiff_t size = (ptrdiff_t)array->element.size;
    ptrdiff_t offset = 0;
    bool empty = false;

    for (hpfi_iterator_loop *loop = iterator->loop; loop < iterator->loop + iterator->loops;
         loop++) {
        const hpfi_span share = hpfi_operand_share(operand, loop->dim);
        if (role == HPFI_SOURCE)
            iterator->elements *= loop->count = share.count;
        loop->step[role] = share.step * array->view.stride[loop->dim] * size;
        offset += share.first * array->view.stride[loop->dim] * size;
        empty |= share.count == 0;
    }
    iterator->at[role] = empty ? NULL : (char *)array->view.data + offset;
}

void hpfi_iterator_make(const hpfi_operand *const operand[HPFI_ROLES], hpfi_iterator *iterator)
{
    const hpfi_operand *source = operand[HPFI_SOURCE];

    iterator->source = source;
    iterator->elements = 1;
    iterator->loops = source->ndims;
    /* Dimensions of one index go outermost, so that rows are long. */
    for (int speed = 0, inner = 0, outer = source->ndims; speed < source->ndims; speed++) {
        const int d = hpfi_array_dim_by_speed(source->array, speed);
        iterator->loop[source->span[d].count == 1 ? --outer : inner++] =
            (hpfi_iterator_loop){.dim = d};
    }
    for (hpfi_role role = HPFI_SOURCE; role < HPFI_ROLES; role++) {
        iterator->at[role] = NULL;
        if (operand[role] && operand[role]->array)
            add_role(iterator, role, operand[role]);
    }
}

void hpfi_iterator_number(hpfi_iterator *iterator, hpfi_role role)
{
    const hpfi_iterator_loop *end = iterator->loop + iterator->loops;

    for (hpfi_iterator_loop *loop = iterator->loop; loop < end; loop++) {
        loop->step[role] = 1;
        for (const hpfi_iterator_loop *other = iterator->loop; other < end; other++)
            loop->step[role] *= other->dim < loop->dim ? other->count : 1;
    }
}

void hpfi_iterator_merge(hpfi_iterator *iterator)
{
    hpfi_iterator_loop *last = iterator->loop;

    for (int l = 1; l < iterator->loops; l++) {
        const hpfi_iterator_loop *next = &iterator->loop[l];
        bool continues = true;
        for (int role = 0; role < HPFI_ROLES; role++)
            continues &= next->step[role] == last->count * last->step[role];
        if (continues || next->count == 1)
            last->count *= next->count;
        else if (last->count == 1)
            *last = *next;
        else
            *++last = *next;
    }
    iterator->loops = (int)(last - iterator->loop) + 1;
}

hpfi_iterator_loop hpfi_iterator_take(hpfi_iterator *iterator, int dim)
{
    int l = 0;

    while (iterator->loop[l].dim != dim)
        l++;
    const hpfi_iterator_loop taken = iterator->loop[l];
    memmove(&iterator->loop[l], &iterator->loop[l + 1],
            (size_t)(iterator->loops - 1 - l) * sizeof taken);
    iterator->loop[iterator->loops - 1] = (hpfi_iterator_loop){.count = 1, .dim = dim};
    iterator->elements = 1;
    for (l = 0; l < iterator->loops; l++)
        iterator->elements *= iterator->loop[l].count;
    return taken;
}

void hpfi_iterator_walk(const hpfi_iterator *iterator, int share, int shares,
                        hpfi_iterator_row_visitor *visit, void *argument)
{
    const hpfi_iterator_loop *inner = iterator->loop, *outermost = inner + iterator->loops - 1;
    const hpf_index begin = share > 0 ? hpfi_share_start(iterator->elements, share, shares) : 0;
    const hpf_index end = share < shares - 1
                              ? hpfi_share_start(iterator->elements, share + 1, shares)
                              : iterator->elements;
    hpfi_iterator_row row = {.loop = *inner, .number = begin, .source = iterator->source};

    if (begin == end)
        return;
    memcpy(row.at, iterator->at, sizeof row.at);
    for (hpf_index rest = begin, l = 0; rest > 0; rest /= inner[l++].count)
        hpfi_iterator_row_advance(&row, &inner[l], rest % inner[l].count);
    for (;;) {
        row.loop.count = hpfi_min(end - row.number, inner->count - row.nth[inner->dim]);
        visit(&row, argument);
        if ((row.number += row.loop.count) == end)
            return;
        const hpfi_iterator_loop *loop = inner;
        do {
            hpfi_iterator_row_advance(&row, loop, -row.nth[loop->dim]);
            loop++;
        } while (loop < outermost && row.nth[loop->dim] == loop->count - 1);
        hpfi_iterator_row_advance(&row, loop, 1);
    }
}

void hpfi_run_thread_work(int count, hpfi_thread_work *task, void *argument)
{
    if (count == 1 || hpfi_threads() == 1) {
        for (int number = 0; number < count; number++)
            task(number, argument);
        return;
    }
#pragma omp parallel for num_threads(hpfi_threads()) schedule(static)
    for (int number = 0; number < count; number++)
        task(number, argument);
}

int hpfi_line_pass_pieces(const hpfi_line_pass *pass, int tasks)
{
    const hpf_index lines = pass->lines.elements;
    const bool apart =
        hpfi_abs(pass->along.step[HPFI_SOURCE]) < hpfi_abs(pass->lines.loop[0].step[HPFI_SOURCE]);
    const hpf_index by_lines = hpfi_max(apart ? lines : lines / LINES_PER_TASK, 1);

    tasks = (int)hpfi_min(tasks, hpfi_shares_of(lines * pass->along.count));
    /* A piece's state should weigh little beside its elements. */
    return (int)hpfi_max(hpfi_min(tasks / by_lines, pass->along.count / TILE_LENGTH), 1);
}

void hpfi_line_block_each(const hpfi_line_block *block, void *states, size_t state_size,
                          hpfi_line_visitor *visit, const void *argument)
{
    const hpf_index lines = block->starts.loop.count, length = block->along.count;
    const hpf_index part = block->interleaved ? TILE_LENGTH : length;

    for (hpf_index first = 0; first < lines; first += TILE_LINES)
        for (hpf_index k = 0; k < length; k += part)
            for (hpf_index i = first; i < hpfi_min(first + TILE_LINES, lines); i++) {
                hpfi_iterator_row line = hpfi_iterator_row_slice(&block->starts, i, 1);
                hpfi_iterator_row_advance(&line, &block->along, k);
                line.loop = block->along;
                line.loop.count = hpfi_min(length - k, part);
                visit((char *)states + (size_t)i * state_size, &line, argument);
            }
}

typedef struct {
    const hpfi_line_pass *pass;
    int shares; /* of the lines */
    int piece;
} pass_task;

static void visit_blocks(const hpfi_iterator_row *starts, void *argument)
{
    const pass_task *task = argument;
    const hpfi_line_pass *pass = task->pass;
    const hpfi_iterator_loop *across = pass->lines.loop;
    const hpf_index begin = hpfi_share_start(pass->along.count, task->piece, pass->pieces);
    hpfi_line_block block = {.along = pass->along};

    block.along.count = hpfi_share_start(pass->along.count, task->piece + 1, pass->pieces) - begin;
    block.interleaved = across->count > 1 && hpfi_abs(across->step[HPFI_SOURCE]) <
                                                 hpfi_abs(pass->along.step[HPFI_SOURCE]);
    block.together =
        across->count >= TILE_LINES && (block.interleaved || block.along.count <= pass->short_line);
    for (hpf_index first = 0; first < starts->loop.count; first += ROW) {
        const hpf_index state = task->piece * pass->lines.elements + starts->number + first;
        block.starts =
            hpfi_iterator_row_slice(starts, first, hpfi_min(starts->loop.count - first, ROW));
        hpfi_iterator_row_advance(&block.starts, &pass->along, begin);
        pass->visit(pass->states ? pass->states + (size_t)state * pass->state_size : NULL, &block,
                    pass->argument);
    }
}

static void run_pass_task(int number, void *argument)
{
    pass_task task = *(const pass_task *)argument;

    task.piece = number / task.shares;
    hpfi_iterator_walk(&task.pass->lines, number % task.shares, task.shares, visit_blocks, &task);
}

void hpfi_line_pass_run(const hpfi_line_pass *pass)
{
    const hpf_index tasks =
        hpfi_min(hpfi_shares_of(pass->lines.elements * pass->along.count), hpfi_threads());
    pass_task task = {.pass = pass, .shares = (int)hpfi_ceil_div(tasks, pass->pieces)};

    if (pass->along.count > 0)
        hpfi_run_thread_work(task.shares * pass->pieces, run_pass_task, &task);
}
