/* The LOOP directive: its reductions, and the loops that stay in their procedure, with this node's
 * iterations in their order. */
#include "lower/xmp.h"
#include "template/template.h"

/* What a loop with FIRSTMAX or its kin notes of the iteration that last changed its variables. */
typedef struct {
    const xmp_reduction *reduction;
    const char *changed, *remember, *found;
} watch;

typedef struct open_directive {
    struct open_directive *outer;
    xmp_loop loop;
    list watches;
    const char *iteration; /* integers: a 1, and the indices of the one that is running */
    int depth;
    bool has_parts;
} open_directive;

/* A DO of an open directive. */
typedef struct open_loop {
    struct open_loop *outer;
    open_directive *directive;
    const statement *statement;
    const char *state;
    bool is_cyclic, is_stepped; /* the latter: the runtime gives each iteration */
    text before, at_top;
    table known; /* subscripts, by array, dimension and offset */
} open_loop;

static open_directive *directives;
static open_loop *loops;

void begin_xmp_unit(void)
{
    directives = NULL;
    loops = NULL;
}

bool are_parts_at_hand(void)
{
    return directives && directives->has_parts;
}

expression *subscript_by_loop(const statement *s, symbol *array, int d, expression *given)
{
    const bool has_offset =
        given->kind == OPERATION && is_among(given->text, "+ -") && given->operands.count == 2;
    const expression *index = has_offset ? operand(given, 0) : given;
    const bool is_cyclic = array->mapping->cyclic >> d & 1;
    open_loop *loop = loops;
    int64_t offset = 0;

    while (loop && loop->statement->target->symbol != index->symbol)
        loop = loop->outer;
    if (!loop || !loop->state || index->kind != NAME || !are_parts_at_hand() ||
        loop->is_cyclic != is_cyclic ||
        (has_offset && (!(array->mapping->shadowed >> d & 1) ||
                        !evaluate(operation(integer(0), given->text, operand(given, 1)), &offset))))
        return NULL;
    const char *key = format("%s %d %s", array->name, d, spelling_of(integer(offset)));
    if (table_find(&loop->known, key))
        return is_cyclic ? table_find(&loop->known, key) : given;
    if (is_cyclic) {
        given = reference_to(new_variable(s->scope->unit, index_type, "own"));
        text_add(&loop->at_top,
                 "if (%s >= %s .and. %s <= %s) %s = hpff_own_index(%s, %s, %d, %s(%d))\n",
                 index->text, spelling_of(bound_of(array, d, 0)), index->text,
                 spelling_of(bound_of(array, d, 1)), given->text, place_of_call(s->at),
                 key_of(array), d + 1, loop->state, HPFF_FIRST);
    } else {
        text_add(&loop->before, "call hpff_reach(%s, %s, %d, %s, hpff_int(%s, 8))\n",
                 place_of_call(s->at), key_of(array), d + 1, loop->state,
                 spelling_of(integer(offset)));
    }
    table_set(&loop->known, key, given);
    return given;
}

static void emit_watches(const open_directive *open)
{
    FOR_EACH(const watch, w, open->watches)
        emit("if (%s) then\n%s  %s = %s\nend if", w->changed, w->remember, w->found,
             open->iteration);
}

/* At the top of an iteration, as CYCLE may skip its end. */
static void emit_iteration_noted(open_directive *open, const statement *innermost)
{
    const char *indices = "";
    int depth = 0;

    for (const statement *s = innermost; s != open->loop.top->parent; s = s->parent) {
        if (!s->target || depth == HPFF_MOST_LOOPS)
            continue;
        indices = format(", hpff_merge(%s, -%s, %s > 0)%s", s->target->text, s->target->text,
                         s->text, indices);
        depth++;
    }
    open->depth = depth > open->depth ? depth : open->depth;
    emit_watches(open);
    emit("%s(:%d) = %s", open->iteration, depth + 1, integers(format("1%s", indices)));
}

static output *begin_aside(output *aside)
{
    output *outer = switch_output(aside);

    aside->indent = outer->indent;
    return outer;
}

static void lower_iteration(statement *first)
{
    open_loop *loop = loops;
    const xmp_loop *all = &loop->directive->loop;
    const statement *s = loop->statement;
    output body = {0}, *outer = begin_aside(&body);

    lower_block(first);
    switch_output(outer);
    if (loop->is_stepped)
        emit("%s = hpff_int(%s(%d), hpff_kind(%s))", s->target->text, loop->state, HPFF_FIRST,
             s->target->text);
    if (all->by_tasks && !holds_index(all, s))
        emit("if (.not. hpff_next_task(%s)) cycle", set_on(&all->directive->on, 0));
    if (loop->directive->watches.count > 0 && !holds_index(all, s))
        emit_iteration_noted(loop->directive, s);
    emit("%s", text_of(&loop->at_top));
    append_output(&body);
}

/* Whether the indices of the directive's outer loops lie within a pair of their bounds. */
static const char *outer_indices_within(const open_loop *loop, int pair)
{
    text test = {0};

    text_add(&test, ".true.");
    for (const open_loop *outer = loop->outer; outer; outer = outer->outer)
        if (outer->directive == loop->directive)
            text_add(&test, " .and. %s >= %s(%d) .and. %s <= %s(%d)",
                     outer->statement->target->text, outer->state, pair,
                     outer->statement->target->text, outer->state, pair + 1);
    return format("hpff_logical(%s, 1)", test.data);
}

static expression *bound_in(const open_loop *loop, int word)
{
    return verbatim(
        format("hpff_int(%s(%d), hpff_kind(%s))", loop->state, word, loop->statement->target->text),
        index_type);
}

static void distribute(open_loop *loop, statement *s)
{
    const xmp_loop *all = &loop->directive->loop;

    loop->state = emit_iterations(all, s, s->value);
    loop->is_cyclic = all->target->mapping->cyclic >> dimension_of_loop(all, s) & 1;
    loop->is_stepped = loop->is_cyclic || (all->directive->is_margin && !holds_index(all, s));
    if (all->directive->is_margin && holds_index(all, s) && !loop->is_cyclic)
        emit("call hpff_margin(%s, %s, %s)", loop->state, logical_text(true), logical_text(true));
    else if (all->directive->is_margin && !holds_index(all, s))
        emit("call hpff_margin(%s, %s, %s)", loop->state, outer_indices_within(loop, HPFF_EXPANDED),
             outer_indices_within(loop, HPFF_OWNED));
    s->value =
        loop->is_stepped
            ? verbatim(format("hpff_next(%s)", loop->state), type_of_letter('l'))
            : triplet(bound_in(loop, HPFF_FIRST), bound_in(loop, HPFF_LAST), operand(s->value, 2));
    s->kind = loop->is_stepped ? WHILE : DO;
}

static void lower_own_loop(open_directive *open, statement *s)
{
    open_loop loop = {.outer = loops, .directive = open, .statement = s};
    output whole = {0};

    mark_line(s->at);
    emit_parts(s, false);
    put_parts(s);
    if (!open->loop.by_tasks)
        distribute(&loop, s);
    loops = &loop;
    output *outer = begin_aside(&whole);
    print_statement(s, lower_iteration);
    switch_output(outer);
    loops = loop.outer;
    emit("%s", text_of(&loop.before));
    append_output(&whole);
}

static bool may_move_parts(const statement *s)
{
    bool moves = (s->kind == ALLOCATION || s->kind == OTHER) && touches_mapped(s);

    /* A procedure may take them to the GPU. */
    moves |= is_device_set() && s->value &&
             (s->kind == CALL ? !s->value->symbol || !is_pure(s->value->symbol) : s->value->calls);
    for (const statement *inner = s->body; inner && !moves; inner = inner->next)
        moves =
            may_move_parts(inner) || (inner->directive && !same(inner->directive->name, "loop"));
    return moves;
}

static void lower_in_order(open_directive *open, const char *why)
{
    statement *top = open->loop.top;
    const bool has_parts = are_parts_at_hand() || !may_move_parts(top);

    /* What follows a semicolon in the cause is advice for HPF. */
    note(top->at, top->last_line, PARALLEL,
         format("distributed by '%s'; each node runs its iterations in order on one thread of the "
                "host, as %.*s",
                open->loop.target->name, (int)strcspn(why, ";"), why));
    if (has_parts)
        emit_parts(top, true);
    open->has_parts = has_parts;
    directives = open;
    if (open->loop.by_tasks) {
        emit("if (hpff_begin_task(%d_8)) then", HPFF_EXECUTING_NODES);
        indent(1);
    }
    lower_statement(top);
    if (open->loop.by_tasks) {
        emit("call hpff_end_task()");
        indent(-1);
        emit("end if");
    }
    directives = open->outer;
}

static void begin_watch(open_directive *open, const xmp_reduction *r)
{
    const statement *top = open->loop.top;
    watch *w = NEW(watch);
    text changed = {0}, remember = {0};

    for (int n = -1; n < r->locations.count; n++) {
        const expression *v = n < 0 ? r->variable : r->locations.item[n];
        if (v->rank != 0 || v->is_mapped || !type_text(v->type) || v->type.class == LOGICAL)
            fail(v->at, "'%s' takes scalar numbers that are declared here", r->kind->text);
        const char *copy = new_variable(top->scope->unit, v->type, "was")->name;
        text_add(&changed, "%s%s /= %s", n < 0 ? "" : " .or. ", spelling_of(v), copy);
        text_add(&remember, "  %s = %s\n", copy, spelling_of(v));
    }
    *w = (watch){r, changed.data, remember.data, new_integers(top, 1 + HPFF_MOST_LOOPS)};
    if (!open->iteration)
        open->iteration = new_integers(top, 1 + HPFF_MOST_LOOPS);
    emit("%s%s = 0\n%s = 0", remember.data, w->found, open->iteration);
    list_add(&open->watches, w);
}

static void end_watch(const open_directive *open, const watch *w, const char *set)
{
    static const char *const kinds[] = {[HPFF_FIRST_MAX] = "firstmax",
                                        [HPFF_LAST_MAX] = "lastmax",
                                        [HPFF_FIRST_MIN] = "firstmin",
                                        [HPFF_LAST_MIN] = "lastmin"};
    const char *place = place_of_call(open->loop.directive->at);
    int how = HPFF_FIRST_MAX;

    while (!is_word(w->reduction->kind, kinds[how]))
        how++;
    emit("%s(1) = hpff_extreme(%s, %s, %d, %d, %s, %s)", open->iteration, place,
         spelling_of(w->reduction->variable), how, 1 + open->depth, w->found, set);
    FOR_EACH(const expression, location, w->reduction->locations)
        emit("call hpff_bcast(%s, %s, %s(1), %s)", place, spelling_of(location), open->iteration,
             set);
}

static bool counts_once(int op)
{
    return op == HPF_SUM || op == HPF_PRODUCT || op == HPF_BIT_XOR || op == HPFF_EQUIVALENCE;
}

static void begin_reductions(open_directive *open)
{
    const xmp_directive *d = open->loop.directive;

    if (d->reductions.count > 0 || open->loop.by_tasks)
        refuse_leaving(open->loop.top, "distributed loop");
    FOR_EACH(const xmp_reduction, r, d->reductions) {
        const int op = operation_of(r);
        if (r->locations.count > 0)
            begin_watch(open, r);
        else if (counts_once(op))
            emit("call hpff_set_aside(%s, %s, %d)", place_of_call(d->at),
                 variable_text(open->loop.top, r->variable), op);
    }
}

/* Executing nodes that own no iteration get the result too, as they go on with the others. */
static void end_reductions(const open_directive *open)
{
    const xmp_directive *d = open->loop.directive;
    unsigned every = open->loop.varying;

    FOR_EACH(const expression, e, d->on.subscripts)
        every |= (unsigned)(e->kind == TRIPLET && !operand(e, 0) && !operand(e, 1)) << e_at;
    const char *set = format("hpff_executing_among(%s)", set_on(&d->on, every));
    emit_watches(open);
    FOR_EACH(const watch, w, open->watches)
        end_watch(open, w, set);
    for (int n = d->reductions.count; n-- > 0;) {
        const xmp_reduction *r = d->reductions.item[n];
        if (r->locations.count > 0)
            continue;
        const char *name = variable_text(open->loop.top, r->variable);
        emit("call hpff_reduction(%s, %s, %d, %s)", place_of_call(d->at), name, operation_of(r),
             set);
        if (counts_once(operation_of(r)))
            emit("call hpff_take_back(%s, %d)", name, operation_of(r));
    }
}

/* For a DO, `text` is its step from here on, as its range is replaced. */
static void note_steps(statement *s)
{
    if (s->kind == DO)
        s->text = operand(s->value, 2) ? spelling_of(operand(s->value, 2)) : "1";
    FOR_STATEMENTS(inner, s->body)
        note_steps(inner);
}

static void lower_directed_loop(statement *s)
{
    open_directive open = {.outer = directives, .loop = analyze_xmp_loop(s)};
    const xmp_loop *loop = &open.loop;
    const char *why = "it lies in another distributed loop";

    mark_line(loop->directive->at);
    begin_reductions(&open);
    if (open.watches.count > 0)
        note_steps(s);
    if (!loop->by_tasks) {
        emit("if (hpff_owns(%s, %s, %s)) then", place_of_call(loop->directive->at),
             loop->target->name, subscripts_on(&loop->directive->on, loop->varying));
        indent(1);
    }
    if (directives || (why = lower_as_nest(loop)))
        lower_in_order(&open, why);
    if (!loop->by_tasks) {
        indent(-1);
        emit("end if");
    }
    end_reductions(&open);
}

bool lower_xmp_loop(statement *s)
{
    if (s->directive && (!directives || directives->loop.top != s)) {
        lower_directed_loop(s);
        return true;
    }
    for (open_directive *open = directives; open; open = open->outer) {
        if (open->loop.by_tasks ? list_has(&open->loop.indices, s->target->symbol)
                                : dimension_of_loop(&open->loop, s) >= 0) {
            lower_own_loop(open, s);
            return true;
        }
    }
    return false;
}
