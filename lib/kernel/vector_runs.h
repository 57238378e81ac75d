/* Plain copies through a table of runs, for one vector width. */
#ifndef HPFI_KERNEL_VECTOR_RUNS_H
#define HPFI_KERNEL_VECTOR_RUNS_H

#include "kernel/vector_stream.h"

KERNEL void move_runs(const hpfi_action *action, const hpfi_copy_loops *nest,
                      const hpfi_copy_loops_loop *loop, char *to, const char *from, hpf_index rows)
{
    const ptrdiff_t cell = nest->cell;
    const bool adjacent = loop->to.step == cell && loop->from.step == cell;
    const hpfi_copy_loops_run *const end = loop->run + loop->count;
    hpfi_copy_loops_loop line = {.to = loop->to, .from = loop->from};

    for (; rows > 0; rows--, to += nest->loop[1].to.step, from += nest->loop[1].from.step)
        for (const hpfi_copy_loops_run *run = loop->run; run < end; run++) {
            const ptrdiff_t bytes = run->length * cell;
            line.count = run->length;
            if (adjacent && action->streams && bytes >= SHORTEST_STREAM) {
                const hpf_index later = hpfi_min(LEAD / bytes, end - run - 1);
                stream_row(to + run->to, from + run->from, bytes,
                           later > 0 ? run[later].from - run->from : LEAD);
            } else if (!adjacent && action->streams) {
                stream_even(action, nest, &line, to + run->to, from + run->from, 1);
            } else if (!adjacent) {
                move_even(action, nest, &line, to + run->to, from + run->from, 1);
            } else if (bytes < LINE) {
                move_short(to + run->to, from + run->from, bytes);
            } else {
                move_long(to + run->to, from + run->from, bytes);
            }
        }
}

#endif
