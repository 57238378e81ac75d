/* From the loops of a copy to the arguments of the GPU's copy kernel. */
#include "device/copy_setup.h"

#include "base/arith.h"

/* Enough blocks to fill any GPU several times over; each then takes many chunks. Rows of the widest
 * words go faster with fewer to a block, and tiles with one. */
enum { MOST_BLOCKS = 1 << 13, MOST_WIDE_BLOCKS = 1 << 15, MOST_TILE_BLOCKS = 1 << 20 };
enum { SHORTEST_CROSSED = 8, SHORTEST_WIDENED_ROW = 256 };

_Static_assert((int)HPFI_MAX_LOOPS <= (int)HPFI_COPY_ARGS_LOOPS, "a task holds any shape");

static hpf_status add_offset(hpfi_copy_args_draft *draft, hpfi_vector *tables, int64_t offset)
{
    draft->offset_bits |= (uint64_t)offset;
    return HPFI_PUSH(tables, &offset);
}

static hpf_status add_table(hpfi_copy_args_draft *draft, hpfi_vector *tables,
                            const hpfi_copy_loop *loop, const hpfi_copy_side *side)
{
    for (hpf_index r = 0; r < loop->runs; r++)
        for (hpf_index i = 0; i < (loop->lengths ? loop->lengths[r] : 1); i++)
            HPFI_PASS(add_offset(draft, tables, side->starts[r] * side->unit + i * side->step));
    return HPF_SUCCESS;
}

static hpf_status add_loop(hpfi_copy_args_draft *draft, hpfi_vector *tables,
                           const hpfi_copy_loop *loop)
{
    const hpfi_copy_side *const side[] = {&loop->to, &loop->from};
    const int l = draft->task.loops;

    draft->task.cells *= loop->count;
    if (loop->count == 1 && !(loop->runs && (loop->to.starts || loop->from.starts)))
        return HPF_SUCCESS;
    draft->task.loop[draft->task.loops++] =
        (hpfi_copy_args_loop){.count = loop->count, .step = {loop->to.step, loop->from.step}};
    for (int s = 0; s < 2; s++) {
        draft->offset_bits |= (uint64_t)side[s]->step;
        if (!loop->runs || !side[s]->starts)
            continue;
        draft->table[l][s] = tables->count + 1;
        HPFI_PASS(add_table(draft, tables, loop, side[s]));
    }
    return HPF_SUCCESS;
}

typedef struct {
    int64_t offset[2], number;
} trip;

static int by_target(const void *left, const void *right)
{
    const trip *a = left, *b = right;
    const int64_t apart =
        a->offset[0] != b->offset[0] ? a->offset[0] - b->offset[0] : a->number - b->number;
    return (apart > 0) - (apart < 0);
}

static trip trip_at(const hpfi_copy_args_draft *draft, const int64_t *tables, int64_t number)
{
    trip found = {.number = number};

    for (int l = 0; l < draft->task.loops; l++) {
        const hpfi_copy_args_loop *loop = &draft->task.loop[l];
        const int64_t n = number % loop->count;
        for (int s = 0; s < 2; s++)
            found.offset[s] +=
                draft->table[l][s] ? tables[draft->table[l][s] - 1 + (size_t)n] : n * loop->step[s];
        number /= loop->count;
    }
    return found;
}

/* Give each target to one thread, which takes its sources in the trips' order. That needs no atomic
 * operation, and a sum has the same bits every time. The tables from `start` on are replaced. */
static hpf_status group_by_target(hpfi_copy_args_draft *draft, hpfi_vector *tables, size_t start)
{
    const int64_t count = draft->task.cells;
    trip *trips = NULL;
    hpf_status status;

    HPFI_PASS(HPFI_ALLOC(trips, count));
    for (int64_t n = 0; n < count; n++)
        trips[n] = trip_at(draft, tables->items, n);
    qsort(trips, (size_t)count, sizeof *trips, by_target);
    tables->count = start;
    draft->table[0][1] = tables->count + 1;
    for (int64_t n = 0; n < count; n++)
        HPFI_TRY(HPFI_PUSH(tables, &trips[n].offset[1]));
    draft->table[0][0] = tables->count + 1;
    for (int64_t n = 0; n < count; n++)
        if (n == 0 || trips[n].offset[0] != trips[n - 1].offset[0])
            HPFI_TRY(HPFI_PUSH(tables, &trips[n].offset[0]));
    draft->group = tables->count + 1;
    for (int64_t n = 0; n <= count; n++)
        if (n == 0 || n == count || trips[n].offset[0] != trips[n - 1].offset[0])
            HPFI_TRY(HPFI_PUSH(tables, &n));
    draft->task.loops = 1;
    draft->task.cells = draft->task.loop[0].count = (int64_t)(draft->group - draft->table[0][0]);
    status = HPF_SUCCESS;
done:
    free(trips);
    return status;
}

static void swap_loops(hpfi_copy_args_draft *draft, int a, int b)
{
    const hpfi_copy_args_loop loop = draft->task.loop[a];

    draft->task.loop[a] = draft->task.loop[b];
    draft->task.loop[b] = loop;
    for (int s = 0; s < 2; s++) {
        const size_t table = draft->table[a][s];
        draft->table[a][s] = draft->table[b][s];
        draft->table[b][s] = table;
    }
}

static bool is_even(const hpfi_copy_args_draft *draft, int l)
{
    return !draft->table[l][0] && !draft->table[l][1];
}

/* Neighbouring threads then store to neighbouring cells, with few divisions to find them. */
static void sort_and_merge(hpfi_copy_args_draft *draft)
{
    hpfi_copy_args_loop *loop = draft->task.loop;
    int kept = 0;

    for (int l = 1; l < draft->task.loops; l++)
        for (int at = l; at > 0 && hpfi_abs(loop[at].step[0]) < hpfi_abs(loop[at - 1].step[0]);
             at--)
            swap_loops(draft, at, at - 1);
    for (int l = 0; l < draft->task.loops; l++) {
        hpfi_copy_args_loop *last = &loop[kept > 0 ? kept - 1 : 0];
        if (kept > 0 && is_even(draft, kept - 1) && is_even(draft, l) &&
            loop[l].step[0] == last->step[0] * last->count &&
            loop[l].step[1] == last->step[1] * last->count)
            last->count *= loop[l].count;
        else
            swap_loops(draft, kept++, l);
    }
    draft->task.loops = kept;
}

static void find_crossing(hpfi_copy_args_draft *draft)
{
    const hpfi_copy_args_loop *loop = draft->task.loop;
    const int64_t cell = draft->task.cell_bytes;

    if (!is_even(draft, 0) || loop->count < SHORTEST_CROSSED || hpfi_abs(loop->step[1]) <= cell)
        return;
    for (int l = 1; l < draft->task.loops && !draft->could_cross; l++)
        if (is_even(draft, l) && hpfi_abs(loop[l].step[1]) == cell &&
            loop[l].count >= SHORTEST_CROSSED) {
            swap_loops(draft, 1, l);
            draft->could_cross = true;
        }
}

hpf_status hpfi_copy_args_describe(const hpfi_copy_shape *shape, hpfi_vector *tables,
                                   hpfi_copy_args_draft *draft)
{
    const size_t start = tables->count;

    *draft = (hpfi_copy_args_draft){.task = {.cells = 1,
                                             .cell_bytes = (int64_t)shape->to.size,
                                             .type = {shape->to.type, shape->from.type},
                                             .op = shape->op},
                                    .offset_bits = shape->to.size,
                                    .plain = shape->op == HPF_COPY &&
                                             shape->to.type == shape->from.type};
    for (int l = 0; l < shape->loops; l++)
        HPFI_PASS(add_loop(draft, tables, &shape->loop[l]));
    if (shape->repeats_targets && draft->task.cells > 1)
        return group_by_target(draft, tables, start);
    sort_and_merge(draft);
    if (draft->task.loops == 0)
        draft->task.loop[draft->task.loops++].count = 1;
    find_crossing(draft);
    return HPF_SUCCESS;
}

int64_t hpfi_copy_args_row_bytes(const hpfi_copy_args_draft *draft)
{
    const hpfi_copy_args *task = &draft->task;
    bool plain = draft->plain && !task->negates && task->loop[0].step[0] == task->cell_bytes &&
                 task->loop[0].step[1] == task->cell_bytes;

    for (int l = 0; l < task->loops; l++)
        plain &= is_even(draft, l);
    return plain ? task->loop[0].count * task->cell_bytes : 0;
}

/* Copy rows in the widest words, if all of them begin at the same place in one. Narrow words keep
 * too few bytes in flight to use the memory's bandwidth. */
static void widen(hpfi_copy_args *task, int64_t row_bytes)
{
    const int64_t lead = (int64_t)((uintptr_t)task->at[0] % HPFI_WIDEST_WORD);
    const int64_t words = hpfi_ceil_div(lead + row_bytes, HPFI_WIDEST_WORD);
    const int64_t trail = words * HPFI_WIDEST_WORD - lead - row_bytes;
    uint64_t bits = (uintptr_t)task->at[0] ^ (uintptr_t)task->at[1];

    for (int s = 0; s < 2; s++) {
        bits |= (uint64_t)task->when_odd[s];
        for (int l = 1; l < task->loops; l++)
            bits |= (uint64_t)task->loop[l].step[s];
    }
    if (row_bytes < SHORTEST_WIDENED_ROW || bits % HPFI_WIDEST_WORD ||
        (lead | trail) % HPFI_LANE_BYTES)
        return;
    task->at[0] -= lead;
    task->at[1] -= lead;
    task->skipped[0] = (uint8_t) ~(0xFU << lead / HPFI_LANE_BYTES) & 0xFU;
    task->skipped[1] = (uint8_t) ~(0xFU >> trail / HPFI_LANE_BYTES) & 0xFU;
    task->cells = task->cells / task->loop[0].count * words;
    task->cell_bytes = task->word = HPFI_WIDEST_WORD;
    task->loop[0] =
        (hpfi_copy_args_loop){.count = words, .step = {HPFI_WIDEST_WORD, HPFI_WIDEST_WORD}};
}

void hpfi_copy_args_settle(const hpfi_copy_args_draft *draft, const int64_t *tables,
                           hpfi_copy_args *task)
{
    const hpfi_copy_args_loop *loop = task->loop;
    uint64_t bits = draft->offset_bits | HPFI_WIDEST_WORD;

    *task = draft->task;
    for (int s = 0; s < 2; s++) {
        bits |= (uintptr_t)task->at[s] | (uint64_t)task->when_odd[s];
        for (int l = 0; l < task->loops; l++)
            task->loop[l].table[s] = draft->table[l][s] ? tables + draft->table[l][s] - 1 : NULL;
    }
    task->group = draft->group ? tables + draft->group - 1 : NULL;
    task->word = draft->plain && !task->negates ? (int)(bits & -bits) : 0;
    widen(task, hpfi_copy_args_row_bytes(draft));
    const bool by_words = task->word == task->cell_bytes && !task->group;
    task->crossed = draft->could_cross && by_words;
    task->chunks = task->crossed ? hpfi_ceil_div(loop[0].count, HPFI_TILE_EDGE) *
                                       hpfi_ceil_div(loop[1].count, HPFI_TILE_LENGTH(task->word)) *
                                       (task->cells / loop[0].count / loop[1].count)
                                 : hpfi_ceil_div(task->cells,
                                                 by_words ? HPFI_CHUNK_CELLS : HPFI_BLOCK_THREADS);
    const bool wide_rows = by_words && task->word == HPFI_WIDEST_WORD;
    task->blocks = (uint32_t)hpfi_min(task->chunks, task->crossed ? MOST_TILE_BLOCKS
                                                    : wide_rows   ? MOST_WIDE_BLOCKS
                                                                  : MOST_BLOCKS);
}
