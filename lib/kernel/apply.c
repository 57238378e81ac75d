/* The planes of a copy that converts, combines or does both. */
#include "base/arith.h"
#include "kernel/plane.h"

#include <stdalign.h>

/* Values that are converted before they are combined wait on the stack, this many at a time. */
enum { BATCH = 256 };

static void apply_line(const hpfi_action *action, ptrdiff_t size, char *to, ptrdiff_t to_step,
                       const char *from, ptrdiff_t from_step, hpf_index count)
{
    alignas(HPFI_CACHE_LINE) char converted[BATCH * HPFI_LARGEST_SCALAR];

    if (!action->convert || !action->combine) {
        hpfi_line_fn *const only = action->convert ? action->convert : action->combine;
        only(to, to_step, from, from_step, count);
        return;
    }
    for (hpf_index done = 0; done < count; done += BATCH) {
        const hpf_index batch = hpfi_min(BATCH, count - done);
        action->convert(converted, size, from + done * from_step, from_step, batch);
        action->combine(to + done * to_step, to_step, converted, size, batch);
    }
}

static void apply_row(const hpfi_action *action, ptrdiff_t size, const hpfi_copy_loops_loop *loop,
                      char *to, const char *from)
{
    if (loop->kind == HPFI_LOOP_EVEN)
        apply_line(action, size, to, loop->to.step, from, loop->from.step, loop->count);
    else if (loop->kind == HPFI_LOOP_RUNS)
        for (const hpfi_copy_loops_run *run = loop->run; run < loop->run + loop->count; run++)
            apply_line(action, size, to + run->to, loop->to.step, from + run->from, loop->from.step,
                       run->length);
    else if (!action->convert)
        action->combine_list(to, from, loop);
    else
        for (hpf_index i = 0; i < loop->count; i++)
            apply_line(action, size, to + hpfi_trip_offset(loop->to, i), 0,
                       from + hpfi_trip_offset(loop->from, i), 0, 1);
}

void hpfi_apply_plane(const hpfi_action *action, const hpfi_copy_loops *nest,
                      const hpfi_copy_loops_loop *inner, char *to, const char *from, hpf_index rows)
{
    for (hpf_index row = 0; row < rows; row++)
        apply_row(action, nest->cell, inner, to + row * nest->loop[1].to.step,
                  from + row * nest->loop[1].from.step);
}
