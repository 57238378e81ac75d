/* Owners, local indices and runs of indices along one dimension of a map. */
#include "map/dim.h"

#include "map/internal.h"

/* Cells stay below 2^61, so any longer period acts like this one. */
#define LONGEST_PERIOD ((hpf_index)1 << 62)

/* Looking at this many neighbouring owners costs less than a search. */
enum { NEAR_POSITIONS = 32 };

static hpf_index cell_of(const hpfi_dim *dim, hpf_index index)
{
    return dim->rule.stride * (index - dim->lo) + dim->rule.offset;
}

static hpf_index cycle_of(const hpfi_dim *dim)
{
    const hpfi_wide cells = (hpfi_wide)dim->rule.block * dim->parts;
    return cells < LONGEST_PERIOD ? (hpf_index)cells : LONGEST_PERIOD;
}

/* A cyclic part's cells, as met by the indices from `index` on in steps of `step`. */
static hpfi_window window_of(const hpfi_dim *dim, int part, hpf_index index, hpf_index step)
{
    const hpfi_rule *rule = &dim->rule;
    const hpf_index period = cycle_of(dim);
    const hpf_index turn =
        part >= rule->first ? part - rule->first : part - rule->first + dim->parts;
    const hpfi_wide start = (hpfi_wide)turn * rule->block;

    if (start + rule->block > period)
        return (hpfi_window){period, 0, 0, 1};
    return (hpfi_window){period, rule->block,
                         hpfi_modulo(cell_of(dim, index) - (hpf_index)start, period),
                         hpfi_modulo(rule->stride * step, period)};
}

/* How many indices the parts before this one hold, in a dimension that is not cyclic. */
static hpf_index start_of(const hpfi_dim *dim, int part)
{
    const hpfi_rule *rule = &dim->rule;

    if (dim->starts)
        return dim->starts[part];
    if (part <= rule->first)
        return 0;
    const hpf_index blocks = part - rule->first, leading = hpfi_min(blocks, rule->leading);
    const hpfi_wide cells =
        leading * rule->leading_block + (hpfi_wide)(blocks - leading) * rule->block - rule->offset;
    if (cells >= (hpfi_wide)dim->extent * rule->stride)
        return dim->extent;
    return rule->stride == 1 ? (hpf_index)cells : hpfi_ceil_div((hpf_index)cells, rule->stride);
}

hpf_index hpfi_dim_below(const hpfi_dim *dim, int part, hpf_index index)
{
    const hpf_index before = hpfi_min(hpfi_max(index, dim->lo) - dim->lo, dim->extent);

    if (dim->kind == HPFI_DIM_CYCLIC)
        return hpfi_window_count(window_of(dim, part, dim->lo, 1), before);
    if (dim->directory)
        return hpfi_directory_below(dim->directory, part, before);
    const hpf_index start = start_of(dim, part), end = start_of(dim, part + 1);
    if (dim->contiguous)
        return hpfi_max(hpfi_min(before, end) - start, 0);
    return hpfi_count_less(dim->members + start, end - start, index);
}

hpf_index hpfi_dim_count(const hpfi_dim *dim, int part)
{
    if (dim->kind == HPFI_DIM_CYCLIC)
        return hpfi_dim_below(dim, part, dim->lo + dim->extent);
    return start_of(dim, part + 1) - start_of(dim, part);
}

hpf_index hpfi_dim_first(const hpfi_dim *dim, int part)
{
    if (dim->contiguous)
        return dim->lo + start_of(dim, part);
    if (dim->directory)
        return dim->lo + dim->directory->firsts[part];
    return hpfi_dim_count(dim, part) > 0 ? hpfi_dim_global(dim, part, 0) : dim->lo + dim->extent;
}

int hpfi_dim_owner(const hpfi_dim *dim, hpf_index index)
{
    const hpfi_rule *rule = &dim->rule;

    if (dim->kind == HPFI_DIM_LISTED)
        return dim->owners[index - dim->lo];
    if (dim->directory)
        return (int)hpfi_directory_find(dim->directory, index - dim->lo).part;
    if (dim->kind == HPFI_DIM_STARTS)
        return (int)hpfi_count_less(dim->starts + 1, dim->parts, index - dim->lo + 1);

    const hpf_index cell = cell_of(dim, index), leading_cells = rule->leading * rule->leading_block;
    if (dim->kind == HPFI_DIM_CYCLIC)
        return (int)((rule->first + cell / rule->block) % dim->parts);
    if (cell < leading_cells)
        return rule->first + (int)(cell / rule->leading_block);
    return rule->first + rule->leading + (int)((cell - leading_cells) / rule->block);
}

bool hpfi_dim_holds(const hpfi_dim *dim, int part, hpf_index index)
{
    if (index < dim->lo || index > hpfi_dim_hi(dim))
        return false;
    if (dim->directory && part == dim->directory->part)
        return hpfi_directory_own(dim->directory, index - dim->lo) >= 0;
    return hpfi_dim_owner(dim, index) == part;
}

hpf_index hpfi_dim_local(const hpfi_dim *dim, hpf_index index)
{
    if (dim->kind == HPFI_DIM_LISTED)
        return dim->locals[index - dim->lo];
    if (dim->directory)
        return hpfi_directory_find(dim->directory, index - dim->lo).local;
    const int part = hpfi_dim_owner(dim, index);
    if (dim->contiguous)
        return index - dim->lo - start_of(dim, part);
    return hpfi_dim_below(dim, part, index);
}

static hpf_index cyclic_global(const hpfi_dim *dim, int part, hpf_index local)
{
    const hpfi_window window = window_of(dim, part, dim->lo, 1);

    if (window.step == 1 && window.width > 0) {
        const hpf_index nth = local + hpfi_min(window.phase, window.width);
        return dim->lo + nth / window.width * window.period + nth % window.width - window.phase;
    }
    hpf_index lo = 0, hi = dim->extent - 1;
    while (lo < hi) {
        const hpf_index middle = lo + (hi - lo) / 2;
        if (hpfi_window_count(window, middle + 1) <= local)
            lo = middle + 1;
        else
            hi = middle;
    }
    return dim->lo + lo;
}

hpf_index hpfi_dim_global(const hpfi_dim *dim, int part, hpf_index local)
{
    if (dim->kind == HPFI_DIM_CYCLIC)
        return cyclic_global(dim, part, local);
    if (dim->directory)
        return dim->lo + hpfi_directory_member(dim->directory, part, local);
    const hpf_index nth = start_of(dim, part) + local;
    return dim->contiguous ? dim->lo + nth : dim->members[nth];
}

static hpfi_span contiguous_positions(const hpfi_dim *dim, int part, hpfi_span span)
{
    return hpfi_span_positions(span, hpfi_dim_first(dim, part), hpfi_dim_first(dim, part + 1) - 1);
}

hpfi_run hpfi_dim_run_at(const hpfi_dim *dim, hpfi_span span, hpf_index position)
{
    const hpf_index index = span.first + position * span.step, left = span.count - position;
    hpfi_run run = {position, 1, hpfi_dim_owner(dim, index)};

    if (dim->contiguous) {
        const hpfi_span owned = contiguous_positions(dim, run.part, span);
        run.count = owned.first + owned.count - position;
    } else if (dim->kind == HPFI_DIM_CYCLIC) {
        const hpf_index within = cell_of(dim, index) % dim->rule.block;
        const hpf_index room = span.step > 0 ? dim->rule.block - 1 - within : within;
        run.count = hpfi_min(room / (dim->rule.stride * hpfi_abs(span.step)) + 1, left);
    } else if (dim->directory) {
        run.count =
            hpfi_directory_run(dim->directory, (hpfi_span){index - dim->lo, left, span.step});
    } else {
        const hpf_index at = index - dim->lo;
        while (run.count < left && dim->owners[at + run.count * span.step] == run.part &&
               dim->locals[at + run.count * span.step] == dim->locals[at] + run.count * span.step)
            run.count++;
    }
    return run;
}

/* The first position of a listed part, or -1. Past the nearest few, each miss skips to the part's
 * next index. */
static hpf_index first_listed(const hpfi_dim *dim, int part, hpfi_span span)
{
    if (dim->directory)
        return hpfi_directory_first_in(dim->directory, part,
                                       (hpfi_span){span.first - dim->lo, span.count, span.step});

    const hpf_index *members = dim->members + dim->starts[part];
    const hpf_index count = hpfi_dim_count(dim, part);

    for (hpf_index position = 0; position < span.count;) {
        const hpf_index index = span.first + position * span.step;
        if (dim->owners[index - dim->lo] == part)
            return position;
        if (position < NEAR_POSITIONS) {
            position++;
            continue;
        }
        const hpf_index next = hpfi_count_less(members, count, index) - (span.step < 0);
        if (next < 0 || next == count)
            break;
        position = hpfi_ceil_div(members[next] - span.first, span.step);
    }
    return -1;
}

hpfi_run hpfi_dim_next_run(const hpfi_dim *dim, int part, hpfi_span span, hpf_index position)
{
    const hpfi_run none = {span.count, 0, part};

    if (position >= span.count)
        return none;
    const hpfi_span rest = hpfi_span_slice(span, position, span.count - position);
    if (dim->contiguous) {
        const hpfi_span owned = contiguous_positions(dim, part, rest);
        return owned.count > 0 ? (hpfi_run){position + owned.first, owned.count, part} : none;
    }
    const hpf_index skipped = dim->kind == HPFI_DIM_CYCLIC
                                  ? hpfi_window_first(window_of(dim, part, rest.first, rest.step))
                                  : first_listed(dim, part, rest);
    if (skipped < 0 || skipped >= rest.count)
        return none;
    return hpfi_dim_run_at(dim, span, position + skipped);
}

hpf_index hpfi_dim_period(const hpfi_dim *dim, hpfi_span span)
{
    if (dim->kind != HPFI_DIM_CYCLIC)
        return 0;
    const hpf_index cycle = cycle_of(dim);
    const hpf_index period = cycle / hpfi_gcd(cycle, dim->rule.stride * span.step);
    return period < span.count ? period : 0;
}

hpf_index hpfi_dim_count_in(const hpfi_dim *dim, int part, hpfi_span span)
{
    if (span.count == 0)
        return 0;
    if (dim->contiguous)
        return contiguous_positions(dim, part, span).count;
    if (dim->kind == HPFI_DIM_CYCLIC)
        return hpfi_window_count(window_of(dim, part, span.first, span.step), span.count);

    if (span.count == dim->extent)
        return hpfi_dim_count(dim, part);

    hpf_index count = 0;
    for (hpfi_run run = hpfi_dim_next_run(dim, part, span, 0); run.count > 0;
         run = hpfi_dim_next_run(dim, part, span, run.position + run.count))
        count += run.count;
    return count;
}

/* Stretches on their way to a vector. The last is held back, as the next may continue it. */
typedef struct {
    hpfi_vector *stretches;
    hpfi_stretch open;
} collector;

static hpf_status flush(collector *out)
{
    return out->open.global.count > 0 ? HPFI_PUSH(out->stretches, &out->open) : HPF_SUCCESS;
}

static bool continues(hpfi_span span, hpfi_span next)
{
    const hpf_index gap = next.first - hpfi_span_last(span);
    return gap > 0 && (span.count == 1 || gap == span.step) &&
           (next.count == 1 || gap == next.step);
}

static hpfi_span joined(hpfi_span span, hpfi_span next)
{
    return (hpfi_span){span.first, span.count + next.count, next.first - hpfi_span_last(span)};
}

static hpf_status collect(collector *out, hpfi_stretch next)
{
    const hpfi_stretch open = out->open;

    if (open.global.count > 0 && continues(open.global, next.global) &&
        continues(open.local, next.local)) {
        out->open =
            (hpfi_stretch){joined(open.global, next.global), joined(open.local, next.local)};
        return HPF_SUCCESS;
    }
    HPFI_PASS(flush(out));
    out->open = next;
    return HPF_SUCCESS;
}

static hpf_status by_runs(const hpfi_dim *dim, int part, hpfi_span span, collector *out)
{
    for (hpfi_run run = hpfi_dim_next_run(dim, part, span, 0); run.count > 0;
         run = hpfi_dim_next_run(dim, part, span, run.position + run.count)) {
        const hpfi_span global = hpfi_span_slice(span, run.position, run.count);
        const hpfi_span local = {hpfi_dim_local(dim, global.first), run.count, global.step};
        HPFI_PASS(collect(out, (hpfi_stretch){global, local}));
    }
    return HPF_SUCCESS;
}

/* One stretch for each owned position of the first period, with its later repeats. */
static hpf_status by_residues(const hpfi_dim *dim, int part, hpfi_span span, hpf_index period,
                              collector *out)
{
    const hpf_index step = period * span.step;
    const hpf_index local_step =
        hpfi_dim_below(dim, part, span.first + step) - hpfi_dim_below(dim, part, span.first);

    for (hpf_index k = hpfi_dim_next_run(dim, part, span, 0).position; k < period;
         k = hpfi_dim_next_run(dim, part, span, k + 1).position) {
        const hpf_index index = span.first + k * span.step;
        const hpf_index count = (span.count - 1 - k) / period + 1;
        const hpfi_span local = hpfi_span_make(hpfi_dim_local(dim, index), count, local_step);
        HPFI_PASS(collect(out, (hpfi_stretch){hpfi_span_make(index, count, step), local}));
    }
    return HPF_SUCCESS;
}

static bool fewer_residues_than_runs(const hpfi_dim *dim, int part, hpfi_span span,
                                     hpf_index period)
{
    const hpf_index residues = hpfi_dim_count_in(dim, part, hpfi_span_slice(span, 0, period));
    const hpf_index longest_run = hpfi_ceil_div(dim->rule.block, dim->rule.stride * span.step);
    return residues < hpfi_ceil_div(hpfi_dim_count_in(dim, part, span), longest_run);
}

hpf_status hpfi_dim_stretches(const hpfi_dim *dim, int part, hpfi_span span, hpfi_vector *stretches)
{
    const hpfi_span inside = hpfi_span_positions(span, dim->lo, hpfi_dim_hi(dim));
    collector out = {.stretches = stretches};

    span = hpfi_span_slice(span, inside.first, inside.count);
    const hpf_index period = hpfi_dim_period(dim, span);
    if (period > 0 && fewer_residues_than_runs(dim, part, span, period))
        HPFI_PASS(by_residues(dim, part, span, period, &out));
    else
        HPFI_PASS(by_runs(dim, part, span, &out));
    return flush(&out);
}
