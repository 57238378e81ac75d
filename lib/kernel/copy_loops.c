/* Bringing a copy's loops into normal form. */
#include "kernel/copy_loops.h"

#include "base/arith.h"

#include <string.h>

enum {
    /* A longer row stays a loop, so that it can be shared out. */
    LARGEST_CELL = 16 * 1024,
    /* A loop is shared evenly enough if every part gets this many trips. */
    FAIR_TRIPS = 8
};

static bool is_even(const hpfi_copy_loops_loop *loop)
{
    return loop->kind == HPFI_LOOP_EVEN;
}

static void remove_loop(hpfi_copy_loops *nest, int level)
{
    nest->loops--;
    memmove(&nest->loop[level], &nest->loop[level + 1],
            (size_t)(nest->loops - level) * sizeof *nest->loop);
}

static void move_loop_inward(hpfi_copy_loops *nest, int level, int place)
{
    const hpfi_copy_loops_loop moved = nest->loop[level];
    memmove(&nest->loop[place + 1], &nest->loop[place], (size_t)(level - place) * sizeof moved);
    nest->loop[place] = moved;
}

static void drop_single_trips(hpfi_copy_loops *nest)
{
    for (int level = nest->loops - 1; level >= 0; level--)
        if (is_even(&nest->loop[level]) && nest->loop[level].count == 1)
            remove_loop(nest, level);
}

/* Make the stores go up through memory. */
static void sort_by_target(hpfi_copy_loops *nest)
{
    for (int level = 0; level < nest->loops; level++) {
        hpfi_copy_loops_loop *loop = &nest->loop[level];
        if (is_even(loop) && loop->to.step < 0) {
            nest->to_offset += (loop->count - 1) * loop->to.step;
            nest->from_offset += (loop->count - 1) * loop->from.step;
            loop->to.step = -loop->to.step;
            loop->from.step = -loop->from.step;
        }
        int place = level;
        while (place > 0 && hpfi_abs(nest->loop[place - 1].to.step) > hpfi_abs(loop->to.step))
            place--;
        move_loop_inward(nest, level, place);
    }
}

static void merge_neighbours(hpfi_copy_loops *nest)
{
    for (int level = nest->loops - 1; level > 0; level--) {
        hpfi_copy_loops_loop *inner = &nest->loop[level - 1];
        const hpfi_copy_loops_loop *outer = &nest->loop[level];
        if (is_even(inner) && is_even(outer) && outer->to.step == inner->count * inner->to.step &&
            outer->from.step == inner->count * inner->from.step) {
            inner->count *= outer->count;
            remove_loop(nest, level);
        }
    }
}

static void absorb_row(hpfi_copy_loops *nest)
{
    const hpfi_copy_loops_loop *row = &nest->loop[0];
    if (nest->loops > 1 && is_even(row) && row->to.step == nest->cell &&
        row->from.step == nest->cell && row->count * nest->cell <= LARGEST_CELL) {
        nest->cell *= row->count;
        remove_loop(nest, 0);
    }
}

/* If the source's cache lines lie along another loop than the target's, bring that one next. */
static void find_crossing(hpfi_copy_loops *nest)
{
    int nearest = 0;

    if (nest->loops < 2 || nest->loop[0].kind == HPFI_LOOP_LIST)
        return;
    for (int level = 1; level < nest->loops; level++) {
        const hpfi_copy_loops_loop *loop = &nest->loop[level];
        if (loop->kind != HPFI_LOOP_LIST && loop->from.step != 0 &&
            hpfi_abs(loop->from.step) < hpfi_abs(nest->loop[nearest].from.step))
            nearest = level;
    }
    nest->crossed = nearest > 0 && hpfi_abs(nest->loop[0].from.step) >= HPFI_CACHE_LINE &&
                    hpfi_abs(nest->loop[nearest].from.step) < HPFI_CACHE_LINE;
    if (nest->crossed)
        move_loop_inward(nest, nearest, 1);
}

hpf_status hpfi_copy_loops_make(const hpfi_copy_shape *shape, hpfi_copy_loops *nest,
                                hpfi_vector *tables)
{
    nest->cell = (ptrdiff_t)shape->to.size;
    nest->to_offset = nest->from_offset = 0;
    nest->loops = 0;
    nest->crossed = false;
    for (int level = 0; level < shape->loops; level++) {
        const hpfi_copy_loop *given = &shape->loop[level];
        if (given->runs > 0)
            HPFI_PASS(hpfi_copy_loops_add_table(nest, given, tables));
        else
            nest->loop[nest->loops++] = (hpfi_copy_loops_loop){
                .count = given->count, .to.step = given->to.step, .from.step = given->from.step};
    }
    drop_single_trips(nest);
    if (!shape->repeats_targets)
        sort_by_target(nest);
    merge_neighbours(nest);
    if (hpfi_shape_is_plain(shape))
        absorb_row(nest);
    if (!shape->repeats_targets)
        find_crossing(nest);
    while (nest->loops < 2)
        nest->loop[nest->loops++] =
            (hpfi_copy_loops_loop){.count = 1, .to.step = nest->cell, .from.step = nest->cell};
    return HPF_SUCCESS;
}

/* The outermost loop that divides fairly, or else the longest. */
static int level_to_share(const hpfi_copy_loops *nest, int parts)
{
    int longest = 0;

    for (int level = nest->loops - 1; level >= 0; level--) {
        const hpf_index count = nest->loop[level].count;
        if (count >= (hpf_index)FAIR_TRIPS * parts || count % parts == 0)
            return level;
        if (count > nest->loop[longest].count)
            longest = level;
    }
    return longest;
}

static void skip_trips(hpfi_copy_loops_side *side, hpf_index trips, ptrdiff_t *offset)
{
    if (side->list)
        side->list += trips;
    else
        *offset += trips * side->step;
}

bool hpfi_copy_loops_share(const hpfi_copy_loops *nest, int part, int parts, hpfi_copy_loops *share)
{
    const int level = level_to_share(nest, parts);
    const hpf_index count = nest->loop[level].count;
    /* Where there are trips to spare, shares keep to whole cache lines and transposed blocks. */
    const hpf_index grain = count / parts >= 1024 ? 64 : count / parts >= 64 ? 16 : 1;
    const hpf_index grains = hpfi_ceil_div(count, grain);
    const hpf_index first = grain * hpfi_share_start(grains, part, parts);
    const hpf_index end = hpfi_min(count, grain * hpfi_share_start(grains, part + 1, parts));
    hpfi_copy_loops_loop *loop = &share->loop[level];

    if (first >= end)
        return false;
    memcpy(share, nest, offsetof(hpfi_copy_loops, loop) + (size_t)nest->loops * sizeof *loop);
    loop->count = end - first;
    if (loop->kind == HPFI_LOOP_RUNS) {
        loop->run += first;
    } else {
        skip_trips(&loop->to, first, &share->to_offset);
        skip_trips(&loop->from, first, &share->from_offset);
    }
    return true;
}
