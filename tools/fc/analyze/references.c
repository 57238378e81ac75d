/* One walk through a nest, which lists its references and finds what keeps it serial outright. */
#include "analyze/internal.h"

#include <stdlib.h>

typedef struct {
    variable *variable;
    int defined_depth;
} earlier_state;

typedef struct {
    nest *nest;
    statement *statement;
    int order, depth, conditions;
    list trail;        /* earlier_state, to undo definitions at the end of a block */
    int trail_at_jump; /* or -1 before any jump */
    const expression *reduced[2];
    hpf_op op;
    list bound_names; /* symbols: dummies of statement functions, and indices of constructors */
} walk;

static void walk_block(walk *w, statement *first, const statement *end);
static void walk_expression(walk *w, expression *e);

void obstruct(nest *n, const char *why)
{
    n->obstacle = n->obstacle ? n->obstacle : why;
}

bool is_within(const statement *s, const statement *outer)
{
    while (s && s != outer)
        s = s->parent;
    return s != NULL;
}

static variable *variable_of(nest *n, symbol *s)
{
    variable *v = table_find(&n->by_name, s->name);

    if (v && v->symbol != s)
        obstruct(n, format("'%s' has two meanings in it", s->name));
    if (v)
        return v;
    v = NEW(variable);
    *v = (variable){.symbol = s, .defined_depth = -1};
    table_set(&n->by_name, s->name, v);
    list_add(&n->variables, v);
    /* USE may give one variable two names. */
    const char *identity = format("%p", (void *)original_of(s));
    if (table_find(&n->by_name, identity))
        obstruct(n, format("'%s' has another name in it too", s->name));
    table_set(&n->by_name, identity, v);
    return v;
}

static int private_depth_of(const walk *w, const symbol *s)
{
    int depth = w->depth;

    for (const statement *t = w->statement; t != w->nest->top->parent; t = t->parent) {
        const bool is_own = depth > 0 && w->nest->loop[depth - 1].statement == t;
        FOR_EACH(const char, name, t->private_names)
            if (same(name, s->name))
                return depth + (depth < w->nest->depth && w->nest->loop[depth].statement == t);
        depth -= is_own;
    }
    return 0;
}

static reference *add_reference(walk *w, expression *e, bool reads, bool stores)
{
    variable *v = variable_of(w->nest, e->symbol);
    reference *r = NEW(reference);

    *r = (reference){.variable = v,
                     .expression = e,
                     .statement = w->statement,
                     .order = w->order,
                     .reads = reads,
                     .stores = stores,
                     .is_conditional = w->conditions > 0 || w->nest->has_jumps,
                     .depth = w->depth,
                     .defined_depth = v->defined_depth,
                     .private_depth = private_depth_of(w, e->symbol),
                     .op = e == w->reduced[0] || e == w->reduced[1] ? w->op : HPF_COPY};
    v->stores += stores;
    list_add(&v->references, r);
    return r;
}

static void define(walk *w, variable *v, int depth)
{
    earlier_state *state = NEW(earlier_state);

    /* Under WHERE, some elements keep their values. */
    const statement *arm = w->statement->parent;
    if (v->symbol->rank > 0 && arm && arm->kind == ARM && arm->parent->kind == WHERE)
        return;
    *state = (earlier_state){v, v->defined_depth};
    list_add(&w->trail, state);
    v->defined_depth = depth;
}

static void undo_definitions(walk *w, int mark)
{
    while (w->trail.count > mark) {
        const earlier_state *state = w->trail.item[--w->trail.count];
        state->variable->defined_depth = state->defined_depth;
    }
    if (w->trail_at_jump > mark)
        w->trail_at_jump = mark;
}

/* The variable that a designator is part of, after its subscripts are walked; NULL if it is none.
 */
static expression *base_of(walk *w, expression *e)
{
    const bool is_part = e->kind == COMPONENT || e->kind == SUBSCRIPTED;

    for (int n = is_part; n < e->operands.count; n++)
        walk_expression(w, operand(e, n));
    if (is_part && e->kind == SUBSCRIPTED && operand(e, 0)->rank == UNKNOWN_RANK &&
        !w->nest->top->independent)
        obstruct(w->nest, format("%.60s may call a procedure", spelling_of(e)));
    if (is_part)
        return base_of(w, operand(e, 0));
    if (e->symbol && e->symbol->kind == VARIABLE)
        return list_has(&w->bound_names, e->symbol) ? NULL : e;
    if (e->symbol)
        list_include(&w->nest->names, e->symbol);
    return NULL;
}

static reference *walk_store(walk *w, expression *e, bool reads, bool defines)
{
    expression *base = base_of(w, e);

    if (!base) {
        obstruct(w->nest, format("what %.60s stands for is not known", spelling_of(e)));
        return NULL;
    }
    reference *r = add_reference(
        w, base, reads || (base != e && base->rank == 0 && base->symbol->rank == 0), true);
    if (defines && e->kind == NAME && (e->rank == 0 || !reads))
        define(w, r->variable, w->depth);
    r->defined_depth = reads ? r->defined_depth : r->variable->defined_depth;
    return r;
}

static bool is_designator(const expression *e)
{
    while (e->kind == COMPONENT || e->kind == SUBSCRIPTED)
        e = operand(e, 0);
    return e->symbol && e->symbol->kind == VARIABLE;
}

/* What a procedure within the same host reads of it. */
static void walk_host_variables(walk *w, const unit *procedure)
{
    FOR_EACH(const logical_line, line, procedure->lines) {
        for (const token *t = line->token; t->kind != TOKEN_END; t++) {
            symbol *s = symbol_of_token(procedure->scope, t, line->token);
            if (s && s != table_find(&procedure->scope->by_name, t->text) &&
                s->procedure != procedure)
                walk_expression(w, reference_to(s));
        }
    }
}

static void walk_procedure(walk *w, symbol *procedure)
{
    const unit *definition = procedure->procedure;
    const int bound = w->bound_names.count;

    list_include(&w->nest->names, procedure);
    if (list_has(&w->bound_names, procedure) || bound > MOST_NESTING)
        return;
    list_add(&w->bound_names, procedure);
    if (procedure->kind == STATEMENT_FUNCTION) {
        FOR_EACH(const expression, dummy, procedure->definition->target->operands)
            list_add(&w->bound_names, dummy->symbol);
        if (procedure->value->is_mapped)
            obstruct(w->nest,
                     format("the statement function '%s' uses a mapped array", procedure->name));
        walk_expression(w, procedure->value);
    } else if (definition && is_internal(definition)) {
        if (!is_pure(procedure))
            obstruct(
                w->nest,
                format(
                    "it calls the internal procedure '%s', which is not PURE or uses mapped arrays",
                    procedure->name));
        else
            walk_host_variables(w, definition);
    } else if (has(procedure, IS_DUMMY)) {
        obstruct(w->nest, format("it calls the dummy procedure '%s'", procedure->name));
    }
    w->bound_names.count = bound;
}

static void walk_argument(walk *w, const expression *call, int place, bool is_subroutine)
{
    expression *actual = operand(call, place);
    const symbol *dummy = dummy_for(call, place);
    const bool is_unknown = !dummy || !has(dummy, IS_INTENT_IN | IS_INTENT_OUT | IS_VALUE);
    reference *r = NULL;

    if (!is_designator(actual)) {
        walk_expression(w, actual);
        return;
    }
    /* Under INDEPENDENT, a procedure can change only what is private or varies with the loop. */
    bool may_change = actual->symbol && private_depth_of(w, actual->symbol) > 0;
    for (int l = 0; l < w->depth && is_array_reference(actual); l++)
        may_change |= mentions(actual, w->nest->loop[l].statement->target->symbol);
    if (is_subroutine && (is_unknown ? may_change : has(dummy, IS_INTENT_OUT))) {
        /* A dummy array of its own shape may be shorter than the actual one. */
        const bool sets_all = !is_unknown && !has(dummy, IS_INTENT_IN) &&
                              (actual->rank == 0 || dummy->shape == ASSUMED_SHAPE);
        r = walk_store(w, actual, !sets_all, true);
    } else {
        expression *base = base_of(w, actual);
        r = base ? add_reference(w, base, true, false) : NULL;
    }
    if (r && actual->rank == 0 && r->variable->symbol->rank > 0)
        r->starts_sequence = !dummy || dummy->rank != 0;
    if (r && r->starts_sequence && dummy)
        r->needs_sequence = true;
}

static void walk_call(walk *w, expression *call, bool is_subroutine)
{
    const unit *definition = call->symbol ? call->symbol->procedure : NULL;

    if (!call->symbol || (definition && definition->uses_mapped))
        obstruct(w->nest, format("it calls '%.60s', which may use mapped arrays itself",
                                 call->symbol ? call->text : spelling_of(call)));
    else if (is_subroutine && !definition && is_shared_subroutine(call->text))
        obstruct(w->nest, format("it calls %s, whose results depend on the order", call->text));
    else if (!is_pure(call->symbol) && !w->nest->top->independent && !w->nest->top->origin)
        obstruct(
            w->nest,
            format("it calls '%s', which is not known to be PURE; say INDEPENDENT if the loop is",
                   call->text));
    if (!call->symbol)
        return;
    w->nest->has_impure_calls |= !is_pure(call->symbol);
    walk_procedure(w, call->symbol);
    for (int n = 0; n < call->operands.count; n++)
        walk_argument(w, call, n, is_subroutine);
}

static void walk_inquiry(walk *w, expression *e)
{
    expression *array = operand(e, 0);

    for (int n = 1; n < e->operands.count; n++)
        walk_expression(w, operand(e, n));
    if (is_mapped_reference(array) || calls_intrinsic(e, "allocated"))
        list_add(&w->nest->inquiries, e);
    else if (is_designator(array) && array->kind == NAME)
        add_reference(w, array, false, false);
    else
        walk_expression(w, array);
}

static void walk_expression(walk *w, expression *e)
{
    const int bound = w->bound_names.count;

    if (!e)
        return;
    if (e->intrinsic && e->intrinsic->kind == INQUIRY && e->operands.count > 0) {
        walk_inquiry(w, e);
    } else if (is_function_call(e)) {
        walk_call(w, e, false);
    } else if (e->symbol || e->kind == COMPONENT || e->kind == SUBSCRIPTED) {
        expression *base = base_of(w, e);
        if (base)
            add_reference(w, base, true, false);
        else if (e->symbol && e->symbol->kind == PROCEDURE)
            walk_procedure(w, e->symbol);
    } else {
        if (e->kind == IMPLIED_DO) {
            list_add(&w->bound_names, operand(e, 0)->symbol);
            list_include(&w->nest->bound_variables, operand(e, 0)->symbol);
        }
        if (is_defined_operation(e) || calls_intrinsic(e, "associated loc") ||
            (e->intrinsic &&
             (e->intrinsic->kind == VARYING || (e->intrinsic->kind == LIBRARY && e->rank != 0))))
            obstruct(w->nest,
                     format("%.60s cannot be evaluated in a parallel loop", spelling_of(e)));
        FOR_EACH(expression, inner, e->operands)
            walk_expression(w, inner);
        w->bound_names.count = bound;
    }
}

static void walk_assignment(walk *w, statement *s)
{
    const expression *own =
        s->target->is_mapped && is_mapped_reference(s->target) ? NULL : reduced_operand(s, &w->op);

    if (own) {
        w->reduced[0] = own;
        w->reduced[1] = s->target;
    }
    if (s->target->kind == NAME && has(s->target->symbol, IS_ALLOCATABLE) && s->value->rank != 0)
        obstruct(w->nest, format("an assignment may allocate '%s' anew", s->target->text));
    if (is_defined_assignment(s))
        obstruct(w->nest, format("the assignment on line %d may be a defined one", s->at.line));
    walk_expression(w, s->value);
    walk_store(w, s->target, false, true);
}

/* What every arm of a complete choice defines stays defined. */
static void walk_arms(walk *w, statement *s)
{
    const int mark = w->trail.count;
    list defined = {0};
    int arms = 0;
    bool is_complete = false;

    w->conditions++;
    FOR_STATEMENTS(arm, s->body) {
        for (token *t = arm->token; s->kind == SELECT && t->kind != TOKEN_END; t++)
            if (symbol_of_token(s->scope, t, arm->token))
                list_include(&w->nest->names, symbol_of_token(s->scope, t, arm->token));
        w->conditions -= arm == s->body;
        w->statement = s;
        walk_expression(w, arm->value);
        w->conditions += arm == s->body;
        walk_block(w, arm->body, NULL);
        list in_all = {0};
        for (int n = mark; n < w->trail.count; n++) {
            variable *v = ((const earlier_state *)w->trail.item[n])->variable;
            if (arms == 0 || list_has(&defined, v))
                list_include(&in_all, v);
        }
        defined = in_all;
        undo_definitions(w, mark);
        is_complete = s->kind == IF && !arm->value;
        arms++;
    }
    w->conditions--;
    FOR_EACH(variable, v, defined)
        if (is_complete && !w->nest->has_jumps)
            define(w, v, w->depth);
}

static void walk_choice(walk *w, statement *s)
{
    selection chosen = {0};
    const expression *compared = NULL;
    statement *best = s->kind == IF ? extreme_assignment(s, &compared, &chosen.how) : NULL;

    if (!best) {
        walk_expression(w, s->value);
        walk_arms(w, s);
        return;
    }
    w->op = chosen.how == HPFF_FIRST_MAX || chosen.how == HPFF_LAST_MAX ? HPF_MAX : HPF_MIN;
    w->reduced[0] = compared;
    w->reduced[1] = best->target;
    walk_arms(w, s);
    if (!s->body->body->next)
        return;
    list_add(&chosen.statements, best);
    list_add(&chosen.variables, variable_of(w->nest, best->target->symbol));
    FOR_STATEMENTS(t, s->body->body)
        if (t != best)
            list_add(&chosen.variables, variable_of(w->nest, t->target->symbol));
    list_add(&w->nest->selections, memcpy(NEW(selection), &chosen, sizeof chosen));
}

static void walk_loop(walk *w, statement *s)
{
    const bool is_own = w->depth < w->nest->depth && w->nest->loop[w->depth].statement == s;

    FOR_EACH(statement, index, s->items) {
        walk_expression(w, index->value);
        walk_store(w, index->target, false, true);
    }
    walk_expression(w, s->value);
    walk_expression(w, s->mask);
    if (s->kind == DO)
        walk_store(w, s->target, false, true);
    const int mark = w->trail.count;
    w->depth += is_own;
    w->conditions += s->kind != DO;
    walk_block(w, s->body, NULL);
    w->conditions -= s->kind != DO;
    w->depth -= is_own;
    undo_definitions(w, mark);
}

/* No jump may leave an iteration of the nest's own loops, but to its end. */
static void walk_jump(walk *w, const statement *s)
{
    const statement *innermost = w->nest->loop[w->nest->depth - 1].statement, *target = s->parent;

    w->nest->has_jumps = true;
    if (w->trail_at_jump < 0)
        w->trail_at_jump = w->trail.count;
    while (s->kind != JUMP && target &&
           !(s->name ? same(s->name, target->name) : target->kind == DO || target->kind == WHILE))
        target = target->parent;
    bool stays = s->kind == JUMP
                     ? s->labels.count > 0
                     : is_within(target, innermost) && (target != innermost || s->kind == CYCLE);
    FOR_EACH(const char, label, s->labels) {
        target = find_label(s->scope->unit, label);
        stays &= target && is_within(target, innermost) &&
                 (target != innermost || target->label != strtol(label, NULL, 10));
    }
    if (!stays || !is_within(s, innermost))
        obstruct(w->nest, format("the jump on line %d may leave it", s->at.line));
}

static void walk_block(walk *w, statement *first, const statement *end)
{
    list coverages = {0};

    for (statement *s = first; s != end && !w->nest->obstacle; s = s->next) {
        w->statement = s;
        w->order++;
        /* A jump to here may have passed over the assignments since the first jump. */
        if (s->label && w->trail_at_jump >= 0)
            undo_definitions(w, w->trail_at_jump);
        if (s->kind == ASSIGNMENT) {
            walk_assignment(w, s);
        } else if (s->kind == CALL && s->labels.count == 0) {
            walk_call(w, s->value, true);
        } else if (s->kind == DO || s->kind == WHILE || s->kind == FORALL) {
            walk_loop(w, s);
        } else if (s->kind == IF || s->kind == SELECT || s->kind == WHERE) {
            walk_choice(w, s);
        } else if (s->kind == JUMP || s->kind == EXIT || s->kind == CYCLE) {
            walk_expression(w, s->value);
            walk_jump(w, s);
        } else if (s->kind != CONTINUE &&
                   (s->kind != DIRECTIVE || is_among(s->token->text, "redistribute realign"))) {
            obstruct(w->nest,
                     format("line %d has %s", s->at.line,
                            s->kind == TRANSFER ? "input or output"
                                                : "a statement that cannot run in parallel"));
        }
        if (s->end_label && w->trail_at_jump >= 0)
            undo_definitions(w, w->trail_at_jump);
        if (w->depth == 0 || w->nest->has_jumps)
            continue;
        const list completed = completed_arrays(&coverages, s);
        FOR_EACH(symbol, array, completed)
            define(w, variable_of(w->nest, array), w->depth);
    }
}

void collect_references(nest *n)
{
    walk_block(&(walk){.nest = n, .trail_at_jump = -1}, n->top, n->top->next);
}
