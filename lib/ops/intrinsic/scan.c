/* A scan takes two passes. The first reduces each piece of each line; the totals are scanned over
 * the pieces and ranks; and the second starts each piece from what came before it. */
#include "kernel/scan.h"
#include "base/threads.h"
#include "ops/intrinsic/internal.h"
#include "ops/intrinsic/intrinsic.h"
#include "ops/reduce/device_fold.h"

#include <string.h>

/* What a state knows about its elements, besides the total of their last segment. */
typedef struct {
    bool any, broken; /* there are some; of several segments */
    bool first, last; /* the segment values at their ends */
} marks;

typedef struct {
    hpfi_reducer reducer; /* of HPF_COPY: just the sizes */
    bool copies, exclusive, suffix;
    bool chained; /* each line continues the one before it; only on a GPU */
    /* A state is a total; for the caller's operation, room for an element; then any marks. */
    size_t marks_at, state_size;
    hpf_index lines;
} scan;

static marks *marks_of(const scan *self, const void *state)
{
    return self->marks_at ? (marks *)((char *)state + self->marks_at) : NULL;
}

static void start_states(const scan *self, char *states, hpf_index count)
{
    if (self->state_size == self->reducer.size) {
        hpfi_reducer_start(&self->reducer, states, count);
        return;
    }
    memset(states, 0, (size_t)count * self->state_size);
    for (hpf_index i = 0; i < count && !self->copies; i++)
        hpfi_reducer_start(&self->reducer, states + (size_t)i * self->state_size, 1);
}

static void merge_state(const scan *self, void *earlier, const void *later)
{
    marks *a = marks_of(self, earlier);
    const marks *b = marks_of(self, later);

    if (a && !b->any)
        return;
    const bool afresh = a && (!a->any || b->broken || b->first != a->last);
    if (afresh)
        memcpy(earlier, later, self->reducer.size);
    else if (!self->copies)
        hpfi_reducer_merge(&self->reducer, earlier, later, 1);
    if (a)
        *a = a->any ? (marks){true, a->broken || afresh, a->first, b->last} : *b;
}

static void merge_states(void *earlier, const void *later, const void *argument)
{
    const scan *self = argument;

    if (self->state_size == self->reducer.size)
        hpfi_reducer_merge(&self->reducer, earlier, later, self->lines);
    else
        for (size_t at = 0; at < (size_t)self->lines * self->state_size; at += self->state_size)
            merge_state(self, (char *)earlier + at, (const char *)later + at);
}

static bool segment_at(const hpfi_iterator_row *row, hpf_index i)
{
    return row->at[HPFI_SECOND] && *hpfi_iterator_row_at(row, HPFI_SECOND, i);
}

/* How many elements from number `i` on, going by `direction`, are of its segment. */
static hpf_index segment_length(const hpfi_iterator_row *row, hpf_index i, int direction)
{
    const hpf_index most = direction > 0 ? row->loop.count - i : i + 1;
    const ptrdiff_t step = direction * row->loop.step[HPFI_SECOND];
    const char *segment = hpfi_iterator_row_at(row, HPFI_SECOND, i);
    hpf_index length = segment ? 1 : most;

    while (length < most && !segment[length * step] == !*segment)
        length++;
    return length;
}

/* Go on with element `i`, which may begin a segment. */
static void enter(const scan *self, void *state, const hpfi_iterator_row *row, hpf_index i)
{
    marks *seen = marks_of(self, state);
    const bool segment = segment_at(row, i);

    if (!seen || (seen->any && segment == seen->last))
        return;
    if (self->copies)
        memcpy(state, hpfi_iterator_row_at(row, HPFI_SOURCE, i), self->reducer.size);
    else
        hpfi_reducer_start(&self->reducer, state, 1);
    *seen = (marks){true, seen->any, seen->any ? seen->first : segment, segment};
}

static void total_along(void *state, const hpfi_iterator_row *row, const void *argument)
{
    const scan *self = argument;
    const hpf_index length = segment_length(row, row->loop.count - 1, -1);
    const hpf_index begin = row->loop.count - length;
    hpfi_iterator_row last = hpfi_iterator_row_slice(row, begin, length);

    enter(self, state, row, 0);
    if (begin > 0) {
        enter(self, state, row, begin - 1);
        enter(self, state, row, begin);
    }
    last.at[HPFI_SECOND] = NULL;
    if (!self->copies)
        hpfi_reducer_along(state, &last, &self->reducer);
}

static void total_block(void *states, const hpfi_line_block *block, const void *argument)
{
    const scan *self = argument;

    if (self->state_size == self->reducer.size)
        hpfi_reducer_lines(&self->reducer, states, block);
    else
        hpfi_line_block_each(block, states, self->state_size, total_along, self);
}

static hpfi_scan_run run_of(const scan *self, const hpfi_iterator_row *row, hpf_index begin,
                            hpf_index count)
{
    return (hpfi_scan_run){row->at[HPFI_TARGET] + begin * row->loop.step[HPFI_TARGET],
                           row->at[HPFI_SOURCE] + begin * row->loop.step[HPFI_SOURCE],
                           hpfi_iterator_row_at(row, HPFI_MASK, begin),
                           row->loop.step[HPFI_TARGET],
                           row->loop.step[HPFI_SOURCE],
                           row->loop.step[HPFI_MASK],
                           count,
                           self->exclusive};
}

/* HPF_COPY and the caller's operation. The element is set aside, as the target may be the source.
 */
static void scan_bytes(const scan *self, char *total, const hpfi_scan_run *run)
{
    const hpf_operation *operation = &self->reducer.operation;
    const size_t size = self->reducer.size;

    for (hpf_index i = 0; i < run->count; i++) {
        char *to = run->to + i * run->to_step;
        const bool counts = !self->copies && (!run->mask || run->mask[i * run->mask_step]);
        if (counts)
            memcpy(total + size, run->from + i * run->from_step, size);
        if (run->exclusive)
            memcpy(to, total, size);
        if (counts)
            operation->combine(total, total + size, operation->argument);
        if (!run->exclusive)
            memcpy(to, total, size);
    }
}

static void scan_along(void *state, const hpfi_iterator_row *row, const void *argument)
{
    const scan *self = argument;

    for (hpf_index i = 0; i < row->loop.count;) {
        const hpfi_scan_run run = run_of(self, row, i, segment_length(row, i, 1));
        enter(self, state, row, i);
        if (self->reducer.op == HPF_COPY)
            scan_bytes(self, state, &run);
        else
            hpfi_scan_along(self->reducer.op, self->reducer.element.type, state, &run);
        i += run.count;
    }
}

static void scan_block(void *states, const hpfi_line_block *block, const void *argument)
{
    const scan *self = argument;
    hpfi_iterator_row row = block->starts;

    if (!block->together || self->state_size != self->reducer.size) {
        hpfi_line_block_each(block, states, self->state_size, scan_along, self);
        return;
    }
    /* Short lines that are not interleaved are scanned one by one, but without the set-up. */
    if (!block->interleaved) {
        row.loop = block->along;
        for (hpf_index i = 0; i < block->starts.loop.count; i++) {
            const hpfi_scan_run run = run_of(self, &row, 0, row.loop.count);
            hpfi_scan_along(self->reducer.op, self->reducer.element.type,
                            (char *)states + (size_t)i * self->state_size, &run);
            hpfi_iterator_row_advance(&row, &block->starts.loop, 1);
        }
        return;
    }
    for (hpf_index k = 0; k < block->along.count; k++) {
        const hpfi_scan_run run = run_of(self, &row, 0, row.loop.count);
        hpfi_scan_across(self->reducer.op, self->reducer.element.type, states, &run);
        hpfi_iterator_row_advance(&row, &block->along, 1);
    }
}

/* Turn the totals of the pieces into those of all that precedes each. Two more sets of states
 * follow theirs. */
static hpf_status carry(const scan *self, const hpfi_line_pass *pass, const hpfi_team *team)
{
    const size_t bytes = (size_t)self->lines * self->state_size;
    char *own = pass->states + (size_t)pass->pieces * bytes, *before = own + bytes;

    for (char *piece = pass->states; piece < own; piece += bytes)
        merge_states(own, piece, self);
    HPFI_PASS(hpfi_team_exclusive_scan(team, own, before, bytes, merge_states, self));
    for (char *piece = pass->states; piece < own; piece += bytes) {
        memcpy(own, piece, bytes);
        memcpy(piece, before, bytes);
        merge_states(before, own, self);
    }
    return HPF_SUCCESS;
}

static hpf_status scan_on_device(hpfi_scratch *scratch, scan *self, const hpfi_line_pass *pass,
                                 const hpfi_team *team)
{
    hpfi_scan_args task = {.how = hpfi_reducer_for_device(&self->reducer),
                           .exclusive = self->exclusive,
                           .chained = self->chained,
                           .state_size = (int64_t)self->state_size,
                           .marks_at = (int64_t)self->marks_at};

    self->lines = team->size == 1 ? 0 : self->chained ? 1 : pass->lines.elements;
    const size_t bytes = (size_t)self->lines * self->state_size;
    char *states = hpfi_scratch_buffer(scratch, 2 * self->lines, self->state_size);
    HPFI_PASS(hpfi_scratch_agree(scratch));
    start_states(self, states, 2 * self->lines);
    return hpfi_scan_on_device(
        scratch, &task, pass, team,
        &(hpfi_scan_carries){states, states + bytes, bytes, merge_states, self});
}

static void reverse(char *at[HPFI_ROLES], hpfi_iterator_loop *loop)
{
    for (int role = 0; role < HPFI_ROLES; role++) {
        if (at[role])
            at[role] += (loop->count - 1) * loop->step[role];
        loop->step[role] *= -1;
    }
}

/* `pass` has its lines, which the team shares in this order. */
static hpf_status scan_lines(hpfi_scratch *scratch, scan *self, hpfi_line_pass *pass,
                             hpfi_team team)
{
    if (self->suffix) {
        reverse(pass->lines.at, &pass->along);
        for (int l = 0; self->chained && l < pass->lines.loops; l++)
            reverse(pass->lines.at, &pass->lines.loop[l]);
        team = hpfi_team_reversed(team);
    }
    if (hpfi_scratch_on_device(scratch))
        return scan_on_device(scratch, self, pass, &team);
    self->lines = pass->lines.elements;
    pass->pieces = hpfi_line_pass_pieces(pass, hpfi_threads());
    pass->state_size = self->state_size;
    pass->short_line = hpfi_reducer_short_line(&self->reducer);
    pass->argument = self;

    const bool shared = team.size > 1 || pass->pieces > 1;
    const hpf_index states = self->lines * (pass->pieces + 2 * shared);
    pass->states = hpfi_scratch_buffer(scratch, states, self->state_size);
    HPFI_PASS(hpfi_scratch_agree(scratch));
    start_states(self, pass->states, states);
    if (shared && self->lines > 0) {
        pass->visit = total_block;
        if (pass->pieces > 1 || team.position < team.size - 1)
            hpfi_line_pass_run(pass);
        HPFI_PASS(carry(self, pass, &team));
    }
    pass->visit = scan_block;
    hpfi_line_pass_run(pass);
    return HPF_SUCCESS;
}

static hpf_status scan_dim(hpfi_scratch *scratch, scan *self, hpfi_operand given[HPFI_ROLES],
                           int dim, hpfi_intent use)
{
    hpfi_operand *source = &given[HPFI_SOURCE], target;
    hpfi_line_pass pass = {0};

    HPFI_PASS(source->array->map->dim[dim].contiguous ? hpfi_scratch_fetch(scratch, source, NULL)
                                                      : hpfi_scratch_order(scratch, source));
    HPFI_PASS(hpfi_scratch_fetch(scratch, &given[HPFI_SECOND], source));
    HPFI_PASS(hpfi_scratch_fetch(scratch, &given[HPFI_MASK], source));
    HPFI_PASS(hpfi_scratch_place(scratch, &given[HPFI_TARGET], source, self->reducer.result, use,
                                 &target));
    hpfi_iterator_make(
        (const hpfi_operand *[]){source, &given[HPFI_SECOND], &given[HPFI_MASK], &target},
        &pass.lines);
    pass.along = hpfi_iterator_take(&pass.lines, dim);

    const hpfi_team team = hpfi_scratch_team(scratch, source, dim);
    HPFI_PASS(scan_lines(scratch, self, &pass,
                         source->span[dim].step < 0 ? hpfi_team_reversed(team) : team));
    return hpfi_scratch_store(&given[HPFI_TARGET], &target);
}

static hpf_status scan_linear(hpfi_scratch *scratch, scan *self,
                              const hpfi_operand given[HPFI_ROLES], hpfi_intent use)
{
    hpfi_line_pass pass = {0};
    hpfi_linear linear[HPFI_ROLES] = {0};

    for (int role = HPFI_SOURCE; role < HPFI_ROLES; role++) {
        const bool target = role == HPFI_TARGET;
        if (given[role].array)
            HPFI_PASS(hpfi_linear_open(scratch, &given[role],
                                       role == HPFI_SOURCE ? NULL : &linear[HPFI_SOURCE],
                                       target ? self->reducer.result : given[role].array->element,
                                       target ? use : HPFI_READ, HPFI_BY_WALK, &linear[role]));
    }
    hpfi_linear_iterator((const hpfi_linear *[]){&linear[0], &linear[1], &linear[2], &linear[3]},
                         &pass.lines);
    pass.along = hpfi_iterator_take(&pass.lines, pass.lines.loop[0].dim);
    self->chained = pass.lines.elements > 1;
    HPFI_PASS(scan_lines(scratch, self, &pass, hpfi_team_of_all(scratch->group)));
    return hpfi_linear_store(&linear[HPFI_TARGET]);
}

static hpf_status make_scan(hpf_op op, const hpf_scan_options *options, const hpf_array *source,
                            scan *self)
{
    const hpfi_element element = hpfi_element_to_reduce(op, source->element);

    HPFI_PASS(HPFI_CHECK_RESERVED(options, "the options"));
    *self = (scan){.reducer = {.element = element, .result = element, .size = element.size},
                   .copies = op == HPF_COPY && !options->operation,
                   .exclusive = options->exclusive,
                   .suffix = options->suffix};
    if (self->copies && (options->mask || options->exclusive))
        return HPFI_FAIL(HPF_ERR_ARG, "HPF_COPY takes no mask and cannot be exclusive");
    if (!self->copies &&
        hpfi_reducer_make(op, options->operation, element, &self->reducer) != HPF_SUCCESS)
        return HPFI_FAIL(HPF_ERR_ARG, "%s, so %s cannot be scanned", hpfi_message(), source->label);
    self->state_size = self->reducer.size * (options->operation ? 2 : 1);
    if (self->copies || options->segment) {
        self->marks_at = self->state_size;
        self->state_size = (size_t)hpfi_round_up((hpf_index)(self->marks_at + sizeof(marks)),
                                                 alignof(max_align_t));
    }
    return HPF_SUCCESS;
}

static hpf_status run(hpfi_scratch *scratch, scan *self, hpfi_operand given[HPFI_ROLES], int dim)
{
    const hpfi_operand *source = &given[HPFI_SOURCE];
    const hpf_array *target = given[HPFI_TARGET].array, *others[HPFI_TARGET];
    hpfi_intent use;

    if (source->array->element.type != self->reducer.element.type)
        HPFI_PASS(hpfi_scratch_booleans(scratch, &given[HPFI_SOURCE]));
    HPFI_PASS(hpfi_scratch_booleans(scratch, &given[HPFI_SECOND]));
    HPFI_PASS(hpfi_scratch_booleans(scratch, &given[HPFI_MASK]));
    /* Each element is read before its own result is stored, so the target can be an operand. */
    for (int role = HPFI_SOURCE; role < HPFI_TARGET; role++)
        others[role] = given[role].array == target ? NULL : given[role].array;
    HPFI_PASS(hpfi_scratch_intent_of(scratch, target, HPFI_TARGET, others, &use));
    for (int d = 0; d < source->ndims && dim == HPF_NO_DIM; d++)
        if (source->span[d].count == source->elements)
            dim = d;
    return dim == HPF_NO_DIM ? scan_linear(scratch, self, given, use)
                             : scan_dim(scratch, self, given, dim, use);
}

hpf_status hpfi_scan(const hpfi_operand *target, const hpfi_operand *source,
                     const hpfi_operand *mask, const hpfi_operand *segment, int dim, hpf_op op,
                     const hpf_scan_options *options)
{
    hpfi_operand given[HPFI_ROLES] = {*source, *segment, *mask, *target};
    hpfi_scratch scratch;
    scan self;

    HPFI_PASS(make_scan(op, options, source->array, &self));
    HPFI_PASS(hpfi_operand_check_dim(source, dim, true));
    HPFI_PASS(hpfi_operand_check_mask(mask, source, "mask"));
    HPFI_PASS(hpfi_operand_check_mask(segment, source, "segment"));
    HPFI_PASS(hpfi_operand_check_target(target, source, self.reducer.result));
    if (source->elements == 0)
        return HPF_SUCCESS;
    hpfi_scratch_open_in(&scratch, source->array->group,
                         hpfi_reducer_memory(&self.reducer, source->array));
    return hpfi_scratch_close(&scratch, run(&scratch, &self, given, dim));
}
