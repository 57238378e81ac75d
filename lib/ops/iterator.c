/* Walking the elements, or the lines, that a rank has of an operation's operands. */
#include "ops/iterator.h"

#include "base/threads.h"

#include <string.h>

/* Lines that are far apart in memory advance together: a wide row at a time, or else a narrow tile,
 * whose cache lines last until all of its lines have been through. */
enum { ROW = 2048, TILE_LINES = 16, TILE_LENGTH = 256, LINES_PER_TASK = 512 };

void hpfi_iterator_row_advance(hpfi_iterator_row *strip, const hpfi_iterator_loop *loop,
                               hpf_index by)
{
    for (int role = 0; role < HPFI_ROLES; role++)
        if (strip->at[role])
            strip->at[role] += by * loop->step[role];
    strip->nth[loop->dim] += by;
}

hpfi_iterator_row hpfi_iterator_row_slice(const hpfi_iterator_row *strip, hpf_index begin,
                                          hpf_index count)
{
    hpfi_iterator_row slice = *strip;

    hpfi_iterator_row_advance(&slice, &strip->loop, begin);
    slice.number += begin;
    slice.loop.count = count;
    return slice;
}

hpf_index hpfi_iterator_row_number(const hpfi_iterator_row *strip, hpf_index i, int skipped)
{
    const hpfi_operand *source = strip->source;
    hpf_index number = 0;

    for (int d = source->ndims - 1; d >= 0; d--)
        if (d != skipped && source->span[d].count > 1)
            number = number * source->span[d].count +
                     hpfi_operand_position(source, d, strip->nth[d] + (d == strip->loop.dim) * i);
    return number;
}

static void add_role(hpfi_iterator *frame, hpfi_role role, const hpfi_operand *operand)
{
    const hpf_array *array = operand->array;
    const ptrdiff_t size = (ptrdiff_t)array->element.size;
    ptrdiff_t offset = 0;
    bool empty = false;

    for (hpfi_iterator_loop *loop = frame->loop; loop < frame->loop + frame->loops; loop++) {
        const hpfi_span share = hpfi_operand_share(operand, loop->dim);
        if (role == HPFI_SOURCE)
            frame->elements *= loop->count = share.count;
        loop->step[role] = share.step * array->view.stride[loop->dim] * size;
        offset += share.first * array->view.stride[loop->dim] * size;
        empty |= share.count == 0;
    }
    frame->at[role] = empty ? NULL : (char *)array->view.data + offset;
}

void hpfi_iterator_make(const hpfi_operand *const operand[HPFI_ROLES], hpfi_iterator *frame)
{
    const hpfi_operand *source = operand[HPFI_SOURCE];

    frame->source = source;
    frame->elements = 1;
    frame->loops = source->ndims;
    /* Dimensions of one index go outermost, so that strips are long. */
    for (int speed = 0, inner = 0, outer = source->ndims; speed < source->ndims; speed++) {
        const int d = hpfi_array_dim_by_speed(source->array, speed);
        frame->loop[source->span[d].count == 1 ? --outer : inner++] =
            (hpfi_iterator_loop){.dim = d};
    }
    for (hpfi_role role = HPFI_SOURCE; role < HPFI_ROLES; role++) {
        frame->at[role] = NULL;
        if (operand[role] && operand[role]->array)
            add_role(frame, role, operand[role]);
    }
}

void hpfi_iterator_merge(hpfi_iterator *frame)
{
    hpfi_iterator_loop *last = frame->loop;

    for (int l = 1; l < frame->loops; l++) {
        const hpfi_iterator_loop *next = &frame->loop[l];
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
    frame->loops = (int)(last - frame->loop) + 1;
}

hpfi_iterator_loop hpfi_iterator_take(hpfi_iterator *frame, int dim)
{
    int l = 0;

    while (frame->loop[l].dim != dim)
        l++;
    const hpfi_iterator_loop taken = frame->loop[l];
    memmove(&frame->loop[l], &frame->loop[l + 1], (size_t)(frame->loops - 1 - l) * sizeof taken);
    frame->loop[frame->loops - 1] = (hpfi_iterator_loop){.count = 1, .dim = dim};
    frame->elements = 1;
    for (l = 0; l < frame->loops; l++)
        frame->elements *= frame->loop[l].count;
    return taken;
}

void hpfi_iterator_walk(const hpfi_iterator *frame, int share, int shares,
                        hpfi_iterator_row_visitor *visit, void *argument)
{
    const hpfi_iterator_loop *inner = frame->loop, *outermost = inner + frame->loops - 1;
    const hpf_index begin = share > 0 ? hpfi_share_start(frame->elements, share, shares) : 0;
    const hpf_index end =
        share < shares - 1 ? hpfi_share_start(frame->elements, share + 1, shares) : frame->elements;
    hpfi_iterator_row strip = {.loop = *inner, .number = begin, .source = frame->source};

    if (begin == end)
        return;
    memcpy(strip.at, frame->at, sizeof strip.at);
    for (hpf_index rest = begin, l = 0; rest > 0; rest /= inner[l++].count)
        hpfi_iterator_row_advance(&strip, &inner[l], rest % inner[l].count);
    for (;;) {
        strip.loop.count = hpfi_min(end - strip.number, inner->count - strip.nth[inner->dim]);
        visit(&strip, argument);
        if ((strip.number += strip.loop.count) == end)
            return;
        const hpfi_iterator_loop *loop = inner;
        do {
            hpfi_iterator_row_advance(&strip, loop, -strip.nth[loop->dim]);
            loop++;
        } while (loop < outermost && strip.nth[loop->dim] == loop->count - 1);
        hpfi_iterator_row_advance(&strip, loop, 1);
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

int hpfi_line_pass_pieces(const hpfi_line_pass *crossing, int tasks)
{
    const hpf_index lines = crossing->lines.elements;
    const bool apart = hpfi_abs(crossing->along.step[HPFI_SOURCE]) <
                       hpfi_abs(crossing->lines.loop[0].step[HPFI_SOURCE]);
    const hpf_index by_lines = hpfi_max(apart ? lines : lines / LINES_PER_TASK, 1);

    tasks = (int)hpfi_min(tasks, hpfi_shares_of(lines * crossing->along.count));
    /* A piece's state should weigh little beside its elements. */
    return (int)hpfi_max(hpfi_min(tasks / by_lines, crossing->along.count / TILE_LENGTH), 1);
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
