/* Runs that two parts share, folded into segments with few loops. */
#include "schedule/internal.h"

/* In a list with no period, runs shorter than this on average go element by element: a branch on
 * each run's length would cost more than the indices do. */
enum { SHORT_RUN = 4 };

static const hpfi_recurrence once = {1, 0};

hpf_index hpfi_pairing_local(const hpfi_pairing *pairing, hpfi_endpoint side, hpf_index position)
{
    const hpfi_span span = pairing->span[side];
    return pairing->dim[side]
               ? hpfi_dim_local(pairing->dim[side], span.first + position * span.step)
               : 0;
}

static hpf_index step_of(const hpfi_pairing *pairing, hpfi_endpoint side)
{
    return pairing->dim[side] ? pairing->span[side].step : 0;
}

static hpfi_line line_of(const hpfi_pairing *pairing, hpf_index count, hpf_index to_step,
                         hpf_index from_step)
{
    return (hpfi_line){.count = count,
                       .side = {{pairing->dim_number[HPFI_TO], to_step, NULL},
                                {pairing->dim_number[HPFI_FROM], from_step, NULL}}};
}

/* The run as it recurs, `period` positions later. */
static hpfi_shared_run moved(const hpfi_pairing *pairing, hpfi_shared_run run, hpf_index period)
{
    run.position += period;
    for (hpfi_endpoint side = HPFI_TO; side <= HPFI_FROM; side++)
        run.local[side] = hpfi_pairing_local(pairing, side, run.position);
    return run;
}

/* The line that steps from one run to another. */
static hpfi_line line_between(const hpfi_pairing *pairing, hpf_index count,
                              const hpfi_shared_run *one, const hpfi_shared_run *next)
{
    return line_of(pairing, count, next->local[HPFI_TO] - one->local[HPFI_TO],
                   next->local[HPFI_FROM] - one->local[HPFI_FROM]);
}

/* Whether `next` takes up, in both local indices, where `run` leaves off. */
static bool continues(const hpfi_pairing *pairing, const hpfi_shared_run *run,
                      const hpfi_shared_run *next)
{
    for (hpfi_endpoint side = HPFI_TO; side <= HPFI_FROM; side++)
        if (next->local[side] != run->local[side] + run->count * step_of(pairing, side))
            return false;
    return true;
}

/* Only the first position of a joined run still means anything. */
static size_t join_runs(const hpfi_pairing *pairing, hpfi_shared_run runs[], size_t count)
{
    size_t kept = 1;

    for (size_t r = 1; r < count; r++) {
        if (continues(pairing, &runs[kept - 1], &runs[r]))
            runs[kept - 1].count += runs[r].count;
        else
            runs[kept++] = runs[r];
    }
    return kept;
}

static bool evenly_spaced(const hpfi_shared_run runs[], size_t count)
{
    for (size_t r = 1; r < count; r++)
        for (hpfi_endpoint side = HPFI_TO; side <= HPFI_FROM; side++)
            if (runs[r].count != runs[0].count || runs[r].local[side] - runs[r - 1].local[side] !=
                                                      runs[1].local[side] - runs[0].local[side])
                return false;
    return true;
}

static void add_line(hpfi_overlap_part *segment, hpfi_line line)
{
    if (line.count > 1)
        segment->line[segment->lines++] = line;
}

/* Turn a line of the pairing's own steps into one that lists the runs. */
static hpf_status tabulate(hpfi_arena *arena, const hpfi_shared_run runs[], size_t count,
                           bool recurs, hpfi_line *line)
{
    line->count = 0;
    for (size_t r = 0; r < count; r++)
        line->count += runs[r].count;
    const bool singly =
        line->count < (hpf_index)count * SHORT_RUN && (!recurs || line->count == (hpf_index)count);
    line->runs = singly ? line->count : (hpf_index)count;

    const size_t entries = (size_t)line->runs;
    hpf_index *table = hpfi_arena_copy(arena, NULL, (singly ? 2 : 3) * entries * sizeof *table);
    if (!table)
        return HPF_ERR_NOMEM;
    for (hpfi_endpoint side = HPFI_TO; side <= HPFI_FROM; side++) {
        if (line->side[side].step == 0)
            continue;
        line->side[side].starts = table;
        for (size_t r = 0; r < count; r++)
            for (hpf_index i = 0; i < (singly ? runs[r].count : 1); i++)
                *table++ = runs[r].local[side] - runs[0].local[side] + i * line->side[side].step;
    }
    for (size_t r = 0; r < count && !singly; r++)
        table[r] = runs[r].count;
    line->lengths = singly ? NULL : table;
    return HPF_SUCCESS;
}

/* One segment, for joined runs that recur as `inner` says. */
static hpf_status add_segment(const hpfi_folder *folder, const hpfi_shared_run runs[], size_t count,
                              hpfi_recurrence inner)
{
    const hpfi_pairing *pairing = folder->pairing;
    const hpfi_recurrence recurrences[] = {inner, folder->outer};
    hpfi_overlap_part segment = {.part = runs[0].part,
                                 .order = folder->segments->count,
                                 .origin = {runs[0].local[HPFI_TO], runs[0].local[HPFI_FROM]}};
    hpfi_line line =
        line_of(pairing, runs[0].count, step_of(pairing, HPFI_TO), step_of(pairing, HPFI_FROM));

    if (count > 1 && (inner.times == 1 || line.count == 1) && evenly_spaced(runs, count)) {
        add_line(&segment, line);
        line = line_between(pairing, (hpf_index)count, &runs[0], &runs[1]);
    } else if (count > 1) {
        HPFI_PASS(tabulate(folder->arena, runs, count, inner.times > 1, &line));
    }
    add_line(&segment, line);
    for (int i = 0; i < 2; i++) {
        if (recurrences[i].times < 2)
            continue;
        const hpfi_shared_run next = moved(pairing, runs[0], recurrences[i].period);
        add_line(&segment, line_between(pairing, recurrences[i].times, &runs[0], &next));
    }
    return HPFI_PUSH(folder->segments, &segment);
}

static hpf_index elements_before(const hpfi_shared_run runs[], size_t count, hpf_index end)
{
    hpf_index elements = 0;

    for (size_t r = 0; r < count && runs[r].position < end; r++)
        elements += hpfi_min(runs[r].count, end - runs[r].position);
    return elements;
}

/* The first `elements` of the runs, as they recur `distance` positions later. */
static hpf_status add_tail(const hpfi_folder *folder, hpfi_shared_run runs[], hpf_index elements,
                           hpf_index distance)
{
    size_t count = 0;

    for (; elements > 0; elements -= runs[count++].count) {
        runs[count] = moved(folder->pairing, runs[count], distance);
        runs[count].count = hpfi_min(runs[count].count, elements);
    }
    return count > 0 ? add_segment(folder, runs, count, once) : HPF_SUCCESS;
}

hpf_status hpfi_fold_runs(const hpfi_folder *folder, hpfi_span window, hpf_index period,
                          hpfi_shared_run runs[], size_t count)
{
    const hpf_index per_period = hpfi_max(elements_before(runs, count, window.first + period), 1);
    hpf_index elements = per_period * (window.count / period) +
                         elements_before(runs, count, window.first + window.count % period);

    count = join_runs(folder->pairing, runs, count);
    if (elements == per_period)
        return add_segment(folder, runs, count, once);

    const hpfi_shared_run again = moved(folder->pairing, runs[0], period);
    if (count <= 2 && continues(folder->pairing, &runs[count - 1], &again)) {
        /* Either it is all one run, or the period has cut a run in two. */
        if (count == 1)
            runs[0].count = elements;
        HPFI_PASS(add_segment(folder, runs, 1, once));
        elements -= runs[0].count;
        runs += --count;
        runs[0].count = per_period;
    }
    const hpf_index times = elements / per_period;
    if (times > 0)
        HPFI_PASS(add_segment(folder, runs, count, (hpfi_recurrence){times, period}));
    return add_tail(folder, runs, elements % per_period, times * period);
}
