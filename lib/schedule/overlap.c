/* The positions are cut into windows at the ends of long runs, those of a "coarse" side. Within a
 * window the owners repeat, so only its first period is walked. Windows and periods depend on the
 * pairing alone, which is why two ranks arrive at the same segments without a message. */
#include "schedule/overlap.h"

#include "schedule/internal.h"

/* A cyclic side is coarse if each of its runs spans this many periods of the other side. Below
 * that, a table of runs is cheaper than the extra segments. */
enum { PERIODS_IN_LONG_RUN = 256 };

typedef struct {
    hpfi_folder folder;
    hpfi_endpoint mine, other;
    int part;
    bool coarse[2];
    hpf_index period[2]; /* the count, if the owners never repeat */
    hpfi_vector runs;    /* hpfi_shared_run */
} walk;

static hpfi_run run_at(const hpfi_pairing *pairing, hpfi_endpoint side, hpf_index position)
{
    if (!pairing->dim[side])
        return (hpfi_run){position, pairing->count - position, 0};
    return hpfi_dim_run_at(pairing->dim[side], pairing->span[side], position);
}

static hpfi_run my_next_run(const walk *state, hpf_index position)
{
    const hpfi_pairing *pairing = state->folder.pairing;

    if (!pairing->dim[state->mine])
        return run_at(pairing, state->mine, position);
    return hpfi_dim_next_run(pairing->dim[state->mine], state->part, pairing->span[state->mine],
                             position);
}

/* The whole run that a position is in. */
static hpfi_span run_around(const hpfi_pairing *pairing, hpfi_endpoint side, hpf_index position)
{
    const hpfi_dim *dim = pairing->dim[side];
    const hpfi_span span = pairing->span[side];

    if (!dim)
        return (hpfi_span){0, pairing->count, 1};
    const hpfi_span back = {span.first + position * span.step, position + 1, -span.step};
    return hpfi_span_between(position + 1 - hpfi_dim_run_at(dim, back, 0).count,
                             position - 1 + hpfi_dim_run_at(dim, span, position).count);
}

/* At most `limit`. */
static hpf_index common_period(hpf_index a, hpf_index b, hpf_index limit)
{
    const hpfi_wide period = (hpfi_wide)(a / hpfi_gcd(a, b)) * b;
    return period < limit ? (hpf_index)period : limit;
}

/* Split my runs from `start` to `end` by their owners on the other side. */
static hpf_status list_runs(walk *state, hpf_index start, hpf_index end)
{
    const hpfi_pairing *pairing = state->folder.pairing;

    state->runs.count = 0;
    for (hpfi_run mine = my_next_run(state, start); mine.position < end;
         mine = my_next_run(state, mine.position + mine.count)) {
        const hpf_index stop = hpfi_min(mine.position + mine.count, end);
        for (hpf_index at = mine.position; at < stop;) {
            const hpfi_span rest = hpfi_span_slice(pairing->span[state->other], at, stop - at);
            const hpfi_dim *other = pairing->dim[state->other];
            const hpfi_run theirs =
                other ? hpfi_dim_run_at(other, rest, 0) : (hpfi_run){0, rest.count, 0};
            const hpfi_shared_run run = {theirs.part,
                                         at,
                                         theirs.count,
                                         {hpfi_pairing_local(pairing, HPFI_TO, at),
                                          hpfi_pairing_local(pairing, HPFI_FROM, at)}};
            HPFI_PASS(HPFI_PUSH(&state->runs, &run));
            at += run.count;
        }
    }
    return HPF_SUCCESS;
}

static int run_order(const void *a, const void *b)
{
    const hpfi_shared_run *x = a, *y = b;
    if (x->part != y->part)
        return x->part - y->part;
    return (x->position > y->position) - (x->position < y->position);
}

/* Group the runs by part, keeping their order. A long list is dealt out by counting. */
static hpf_status sort_runs(walk *state)
{
    const size_t parts = (size_t)state->folder.pairing->dim[state->other]->parts;
    const size_t count = state->runs.count;
    hpfi_shared_run *runs = state->runs.items, *sorted = NULL;
    size_t *next = NULL;
    hpf_status status;

    if (count < parts) {
        qsort(runs, count, sizeof *runs, run_order);
        return HPF_SUCCESS;
    }
    HPFI_TRY(HPFI_ALLOC(next, parts + 1));
    HPFI_TRY(HPFI_ALLOC(sorted, count));
    for (size_t r = 0; r < count; r++)
        next[runs[r].part + 1]++;
    for (size_t p = 0; p < parts; p++)
        next[p + 1] += next[p];
    for (size_t r = 0; r < count; r++)
        sorted[next[runs[r].part]++] = runs[r];
    free(runs);
    state->runs = (hpfi_vector){sorted, count, count};
done:
    free(next);
    return status;
}

static hpf_status walk_window(walk *state, hpfi_span window)
{
    hpf_index period = state->coarse[HPFI_TO] && state->coarse[HPFI_FROM] ? window.count : 1;

    for (hpfi_endpoint side = HPFI_TO; side <= HPFI_FROM; side++)
        if (!state->coarse[side])
            period = common_period(period, state->period[side], window.count);
    HPFI_PASS(list_runs(state, window.first, window.first + period));
    if (!state->coarse[state->other] && state->runs.count > 1)
        HPFI_PASS(sort_runs(state));

    hpfi_shared_run *runs = state->runs.items;
    for (size_t first = 0, end = 0; first < state->runs.count; first = end) {
        while (end < state->runs.count && runs[end].part == runs[first].part)
            end++;
        HPFI_PASS(hpfi_fold_runs(&state->folder, window, period, runs + first, end - first));
    }
    return HPF_SUCCESS;
}

/* Walk each window from `start` to `end` that has a position of mine. */
static hpf_status walk_windows(walk *state, hpf_index start, hpf_index end, hpfi_recurrence outer)
{
    state->folder.outer = outer;
    for (hpf_index at = my_next_run(state, start).position; at < end;) {
        hpfi_span window = hpfi_span_between(start, end - 1);
        for (hpfi_endpoint side = HPFI_TO; side <= HPFI_FROM; side++)
            if (state->coarse[side])
                window = hpfi_span_intersect(window, run_around(state->folder.pairing, side, at));
        HPFI_PASS(walk_window(state, window));
        at = my_next_run(state, window.first + window.count).position;
    }
    return HPF_SUCCESS;
}

static bool has_long_runs(const walk *state, hpfi_endpoint side)
{
    const hpfi_pairing *pairing = state->folder.pairing;
    const hpfi_dim *dim = pairing->dim[side];

    if (!pairing->may_nest || !dim || dim->kind != HPFI_DIM_CYCLIC)
        return false;
    const hpf_index run = dim->rule.block / (dim->rule.stride * hpfi_abs(pairing->span[side].step));
    return run / PERIODS_IN_LONG_RUN >= state->period[hpfi_other_endpoint(side)];
}

static int segment_order(const void *a, const void *b)
{
    const hpfi_overlap_part *x = a, *y = b;
    if (x->part != y->part)
        return x->part - y->part;
    return (x->order > y->order) - (x->order < y->order);
}

hpf_status hpfi_overlap(const hpfi_pairing *pairing, hpfi_endpoint mine, int part,
                        hpfi_arena *arena, hpfi_vector *segments)
{
    const hpf_index count = pairing->count;
    walk state = {.folder = {.pairing = pairing, .arena = arena, .segments = segments},
                  .mine = mine,
                  .other = hpfi_other_endpoint(mine),
                  .part = part};
    hpf_index recurring = 0; /* positions in whole periods of a coarse cyclic side and the other */
    hpf_status status = HPF_SUCCESS;

    segments->count = 0;
    for (hpfi_endpoint side = HPFI_TO; side <= HPFI_FROM; side++) {
        const hpfi_dim *dim = pairing->dim[side];
        const hpf_index period = dim ? hpfi_dim_period(dim, pairing->span[side]) : 0;
        state.period[side] = period > 0 ? period : count;
        state.coarse[side] = !dim || dim->contiguous;
    }
    if (has_long_runs(&state, HPFI_TO) || has_long_runs(&state, HPFI_FROM)) {
        const hpf_index period = common_period(state.period[0], state.period[1], count);
        state.coarse[has_long_runs(&state, HPFI_TO) ? HPFI_TO : HPFI_FROM] = true;
        recurring = count / period * period;
        HPFI_TRY(walk_windows(&state, 0, period, (hpfi_recurrence){count / period, period}));
    }
    HPFI_TRY(walk_windows(&state, recurring, count, (hpfi_recurrence){1, 0}));
    if (segments->count > 1)
        qsort(segments->items, segments->count, sizeof(hpfi_overlap_part), segment_order);
done:
    hpfi_vector_free(&state.runs);
    return status;
}
