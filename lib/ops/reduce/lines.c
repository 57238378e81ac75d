/* A reduction along a dimension. Where ranks or threads share the lines, each keeps a state for
 * every line, and the states are merged. Otherwise a few states at a time pass through the cache.
 * The results go straight to a target that lies where the lines do. */
#include "ops/reduce/lines.h"

#include "kernel/line.h"
#include "ops/reduce/device_fold.h"

#include <string.h>

enum { FEW_STATES_BYTES = 1 << 16, CONVERTED = 256 };

typedef struct {
    const hpfi_reducer *reducer;
    hpfi_element stored; /* where the results go */
    const char *states;  /* of all lines, or NULL */
} line_results;

static void store_results(const line_results *results, const hpfi_iterator_row *starts,
                          const char *states)
{
    const hpfi_reducer *reducer = results->reducer;
    const hpfi_element result = reducer->result;
    const ptrdiff_t step = starts->loop.step[HPFI_TARGET];
    const bool converts = results->stored.type != result.type;
    alignas(max_align_t) char finished[CONVERTED * HPFI_LARGEST_SCALAR];

    if (!converts && step == (ptrdiff_t)result.size) {
        hpfi_reducer_finish(reducer, starts->at[HPFI_TARGET], states, starts->loop.count);
        return;
    }
    for (hpf_index i = 0, count = 1; i < starts->loop.count; i += count) {
        char *to = hpfi_iterator_row_at(starts, HPFI_TARGET, i);
        count = converts ? hpfi_min(starts->loop.count - i, CONVERTED) : 1;
        hpfi_reducer_finish(reducer, converts ? finished : to, states + (size_t)i * reducer->size,
                            count);
        if (converts)
            hpfi_line_converter(results->stored.type, result.type)(to, step, finished,
                                                                   (ptrdiff_t)result.size, count);
    }
}

static void reduce_and_store(void *unused, const hpfi_line_block *block, const void *argument)
{
    const line_results *results = argument;
    const hpfi_reducer *reducer = results->reducer;
    const hpf_index lines = block->starts.loop.count;
    const hpf_index most = FEW_STATES_BYTES / (hpf_index)reducer->size;
    alignas(HPFI_CACHE_LINE) char states[FEW_STATES_BYTES];
    hpfi_line_block some = *block;

    (void)unused;
    if (reducer->kind == HPFI_PLAIN && results->stored.type == reducer->result.type &&
        block->starts.loop.step[HPFI_TARGET] == (ptrdiff_t)reducer->size) {
        hpfi_reducer_lines(reducer, block->starts.at[HPFI_TARGET], block);
        return;
    }
    for (hpf_index first = 0; first < lines; first += most) {
        some.starts = hpfi_iterator_row_slice(&block->starts, first, hpfi_min(lines - first, most));
        hpfi_reducer_lines(reducer, states, &some);
        store_results(results, &some.starts, states);
    }
}

static void reduce_to_states(void *states, const hpfi_line_block *block, const void *argument)
{
    hpfi_reducer_lines(((const line_results *)argument)->reducer, states, block);
}

static void store_states(const hpfi_iterator_row *starts, void *argument)
{
    const line_results *results = argument;
    store_results(results, starts,
                  results->states + (size_t)starts->number * results->reducer->size);
}

static bool overlaps(const hpf_array *array, const hpfi_operand *operand)
{
    if (!operand || !operand->array)
        return false;
    const hpfi_footprint a = hpfi_array_footprint(array), b = hpfi_array_footprint(operand->array);
    return a.begin < b.end && b.begin < a.end;
}

/* A GPU converts nothing but locations as it stores them. */
static bool can_store_to(const hpfi_scratch *scratch, const hpfi_reducer *reducer,
                         const hpf_array *target)
{
    return target->options.memory == scratch->memory &&
           (!hpfi_scratch_on_device(scratch) || reducer->kind == HPFI_LOCATING ||
            target->element.type == reducer->result.type);
}

/* Whether this rank can store to the target as it goes: that is a whole array, with each element on
 * the ranks that share its line. */
static bool takes_results_in_place(const hpfi_operand *target,
                                   const hpfi_operand *const operand[HPFI_ROLES], int dim)
{
    const hpfi_operand *source = operand[HPFI_SOURCE];
    hpf_alignment alignment = {0};
    hpf_bounds bounds[HPF_MAX_DIMS];
    hpfi_map *lines = NULL;

    if (target->ndims != source->ndims - 1 || !hpfi_operand_is_whole(target))
        return false;
    for (int role = 0; role < HPFI_ROLES; role++)
        if (overlaps(target->array, operand[role]))
            return false;
    alignment.with[dim].kind = HPF_ALIGN_REPLICATED;
    for (int t = 0; t < target->ndims; t++) {
        const hpfi_span span = source->span[t + (t >= dim)];
        hpf_index shift = 0;
        if (span.count != target->span[t].count ||
            !hpfi_mul_fits(target->span[t].first, span.step, &shift))
            return false;
        alignment.with[t + (t >= dim)] =
            (hpf_subscript){HPF_ALIGN_DIM, t, span.step, span.first - shift};
    }
    hpfi_map_bounds(target->array->map, bounds);
    hpfi_map_align_struct(source->array->map, target->ndims, bounds, &alignment, &lines);
    const bool alike = lines && hpfi_map_equal(lines, target->array->map);
    hpfi_map_release(&lines);
    return alike;
}

/* The array is whole. If it keeps the lines' dimension, that has one index. */
static void add_target(hpfi_iterator *lines, const hpf_array *array, int dim)
{
    const hpf_view *view = &array->view;
    const bool dropped = view->ndims < lines->loops;

    lines->at[HPFI_TARGET] = array->place.holds && lines->elements > 0 ? view->data : NULL;
    for (hpfi_iterator_loop *loop = lines->loop; loop < lines->loop + lines->loops; loop++)
        if (loop->dim != dim)
            loop->step[HPFI_TARGET] = view->stride[loop->dim - (dropped && loop->dim > dim)] *
                                      (ptrdiff_t)array->element.size;
}

/* All the ranks that share lines end with their results. */
static hpf_status reduce_shared(hpfi_scratch *scratch, hpfi_line_pass *pass, line_results *results,
                                const hpfi_team *team, hpf_index lines)
{
    const hpfi_reducer *reducer = results->reducer;
    const hpfi_states states = {reducer, lines};
    const size_t bytes = (size_t)lines * reducer->size;

    pass->visit = reduce_to_states;
    results->states = pass->states = hpfi_scratch_buffer(
        scratch, lines * hpfi_max(pass->pieces, 1 + (team->size > 1)), reducer->size);
    HPFI_PASS(hpfi_scratch_agree(scratch));
    if (lines == 0)
        return HPF_SUCCESS;
    if (pass->along.count == 0)
        hpfi_reducer_start(reducer, pass->states, lines);
    hpfi_line_pass_run(pass);
    for (int piece = 1; piece < pass->pieces; piece++)
        hpfi_states_merge(pass->states, pass->states + (size_t)piece * bytes, &states);
    HPFI_PASS(hpfi_team_allreduce(team, pass->states, pass->states + bytes, bytes,
                                  hpfi_states_merge, &states));
    if (pass->lines.at[HPFI_TARGET])
        hpfi_iterator_walk(&pass->lines, 0, 1, store_states, results);
    return HPF_SUCCESS;
}

hpf_status hpfi_reduce_lines(hpfi_scratch *scratch, const hpfi_operand *target,
                             const hpfi_reducer *reducer,
                             const hpfi_operand *const operand[HPFI_ROLES], int dim)
{
    const hpfi_operand *source = operand[HPFI_SOURCE];
    int64_t in_place = can_store_to(scratch, reducer, target->array) &&
                       takes_results_in_place(target, operand, dim);
    hpfi_operand placed = *target;

    HPFI_PASS(hpfi_allreduce_min(scratch->group, &in_place));
    if (!in_place)
        HPFI_PASS(hpfi_scratch_array(scratch, hpfi_operand_map(source, dim, 1), reducer->result,
                                     source->array->options.order, &placed));

    line_results results = {reducer, placed.array->element, NULL};
    hpfi_line_pass pass = {.short_line = hpfi_reducer_short_line(reducer),
                           .state_size = reducer->size,
                           .argument = &results};
    hpfi_iterator_make(operand, &pass.lines);
    pass.along = hpfi_iterator_take(&pass.lines, dim);
    add_target(&pass.lines, placed.array, dim);
    hpfi_iterator_merge(&pass.lines);
    pass.pieces = hpfi_line_pass_pieces(&pass, HPFI_MOST_SHARES);

    const hpfi_team team = hpfi_scratch_team(scratch, source, dim);
    if (hpfi_scratch_on_device(scratch)) {
        HPFI_PASS(hpfi_fold_lines_on_device(scratch, reducer, &pass, &team, results.stored.size));
    } else if (team.size > 1 || pass.pieces > 1 || reducer->size > HPFI_LARGEST_STATE) {
        HPFI_PASS(reduce_shared(scratch, &pass, &results, &team,
                                source->array->place.holds ? pass.lines.elements : 0));
    } else {
        pass.visit = reduce_and_store;
        HPFI_PASS(hpfi_scratch_agree(scratch));
        if (pass.lines.at[HPFI_TARGET])
            hpfi_line_pass_run(&pass);
    }
    if (in_place)
        hpfi_array_written(target->array);
    return in_place ? HPF_SUCCESS : hpfi_operand_assign(target, &placed);
}
