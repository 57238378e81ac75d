/* This node's iterations of a loop, and its positions in an array assignment. */
#include "fc/xmp_part.h"

#include <string.h>

/* The integers that the program keeps for a loop. Those that it reads have codes. */
typedef struct {
    hpf_range range;
    hpf_bounds expanded, owned;
    hpf_index key, dim, offset; /* a key of 0: the dimension is not cyclic */
    hpf_index next, last_of_run;
    hpf_index is_margin, in_expanded, in_owned;
} loop_state;

_Static_assert(sizeof(loop_state) <= HPFF_ITERATION_WORDS * sizeof(hpf_index), "it fits");

static hpf_bounds ends_of(hpf_range range)
{
    return range.step > 0 ? (hpf_bounds){range.lo, range.hi} : (hpf_bounds){range.hi, range.lo};
}

static hpf_range shifted(hpf_range range, hpf_index by)
{
    return (hpf_range){range.lo + by, range.hi + by, range.step};
}

/* The indices within bounds, on a loop's steps continued both ways. */
static hpf_range on_steps(hpf_range loop, hpf_bounds bounds)
{
    const hpf_index before = ((loop.step > 0 ? bounds.lo : bounds.hi) - loop.lo) / loop.step - 1;

    return hpffi_range_within(
        (hpf_range){loop.lo + before * loop.step, loop.step > 0 ? bounds.hi : bounds.lo, loop.step},
        bounds);
}

void hpff_iterations(const char *where, hpff_key key, int dim, const hpf_index loop[],
                     hpf_index iterations[])
{
    const hpffi_axis axis = hpffi_axis_of(hpffi_fixed_template(where, key), dim - 1);
    const hpf_range all = {loop[0], loop[1], loop[2]};
    const bool expands = loop[4] != 0 || loop[5] != 0;
    loop_state state = {.range = all, .dim = dim, .offset = loop[3]};

    if (all.step == 0)
        hpffi_fail("%s: the loop has a step of 0", where);
    if (axis.format == HPF_CYCLIC && expands)
        hpffi_fail("%s: a cyclic dimension has no margin to expand into", where);
    if (axis.format == HPF_CYCLIC)
        state.key = key;
    else if (axis.format != HPF_COLLAPSED || axis.own < 0)
        state.range = shifted(hpffi_first_run(&axis, axis.own, shifted(all, loop[3])), -loop[3]);
    state.owned = state.expanded = ends_of(state.range);
    if (expands && hpffi_range_count(state.range) > 0) {
        state.expanded = (hpf_bounds){state.owned.lo - loop[4], state.owned.hi + loop[5]};
        if (!loop[6])
            state.expanded = (hpf_bounds){hpffi_max(state.expanded.lo, ends_of(all).lo),
                                          hpffi_min(state.expanded.hi, ends_of(all).hi)};
        state.range = on_steps(all, state.expanded);
    }
    state.next = state.range.lo;
    state.last_of_run = state.range.lo - all.step;
    memcpy(iterations, &state, sizeof state);
}

void hpff_margin(hpf_index iterations[], bool in_expanded, bool in_owned)
{
    loop_state *state = (loop_state *)iterations;

    if (hpffi_extent(state->owned) > 0)
        state->range =
            on_steps(state->range, (hpf_bounds){hpffi_min(state->expanded.lo, state->owned.lo),
                                                hpffi_max(state->expanded.hi, state->owned.hi)});
    state->next = state->range.lo;
    state->last_of_run = state->range.lo - state->range.step;
    state->is_margin = true;
    state->in_expanded = in_expanded;
    state->in_owned = in_owned;
}

static bool is_in(hpf_bounds bounds, hpf_index index)
{
    return index >= bounds.lo && index <= bounds.hi;
}

/* Returns false if none is left. */
static bool find_run(loop_state *state)
{
    hpf_range run = {state->next, state->range.hi, state->range.step};

    if (state->key) {
        const hpffi_axis axis =
            hpffi_axis_of(hpffi_array_of(state->key)->placement, (int)state->dim - 1);
        run =
            shifted(hpffi_first_run(&axis, axis.own, shifted(run, state->offset)), -state->offset);
    }
    state->next = run.lo;
    state->last_of_run = run.hi;
    return hpffi_range_count(run) > 0;
}

bool hpff_next(hpf_index iterations[])
{
    loop_state *state = (loop_state *)iterations;
    const hpf_index step = state->range.step;

    while ((state->last_of_run - state->next) * step >= 0 || find_run(state)) {
        const hpf_index index = state->next;
        const bool is_expanded = state->in_expanded && is_in(state->expanded, index);
        const bool is_owned = state->in_owned && is_in(state->owned, index);
        state->next += step;
        if (!state->is_margin || is_expanded != is_owned) {
            state->range.lo = index;
            return true;
        }
        if (is_owned) {
            const hpf_range rest = {index, state->last_of_run, step};
            state->next =
                hpffi_range_within(hpffi_range_within(rest, state->owned), state->expanded).hi +
                step;
        }
    }
    return false;
}

bool hpff_next_run(hpff_key key, int dim, const hpf_index triplet[], bool in_shadow,
                   hpf_index run[])
{
    const hpffi_array *array = hpffi_array_of(key);
    const hpffi_part_dim own =
        array->part
            ? array->part->dim[dim - 1]
            : (hpffi_part_dim){.axis = hpffi_axis_of(hpffi_fixed_template("ARRAY", key), dim - 1)};
    hpf_range rest = {triplet[0] + (run[1] + 1) * triplet[2], triplet[1], triplet[2]};

    if (run[1] < 0 && !in_shadow)
        hpffi_range_on(array->name, (hpf_index[]){0, triplet[0], triplet[1], triplet[2]},
                       array->bounds[dim - 1]);
    if (array->part && in_shadow && own.axis.format != HPF_CYCLIC)
        rest = hpffi_range_within(rest, array->part->stored[dim - 1]);
    else
        rest = shifted(hpffi_first_run(&own.axis, own.axis.own, shifted(rest, own.offset)),
                       -own.offset);
    run[0] = (rest.lo - triplet[0]) / triplet[2];
    run[1] = (rest.hi - triplet[0]) / triplet[2];
    return run[0] <= run[1];
}
