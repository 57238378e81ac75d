/* Choosing how each executable statement runs. */
#include "lower/xmp.h"

static bool runs_as_written(const statement *s)
{
    const unit *u = s->scope->unit;

    return settings.serial || follows_xmp(u) || u->local || (u->pure && !u->uses_mapped);
}

void lower_all(const list *statements)
{
    FOR_EACH(statement, s, *statements)
        lower_statement(s);
}

void lower_block(statement *first)
{
    FOR_STATEMENTS(s, first) {
        print_label(s);
        lower_statement(s);
    }
}

static bool needs_preparing(const expression *e)
{
    if (!e || e->is_mapped || (e->intrinsic && e->intrinsic->kind == VARYING) ||
        is_among(e->text, "omp_get_wtime mpi_wtime"))
        return e != NULL;
    for (int n = 0; e->calls && n < e->operands.count; n++)
        if (needs_preparing(operand(e, n)))
            return true;
    return false;
}

/* A variable that holds the value of a condition, a bound or a selector. */
static expression *evaluated(const statement *s, expression *e, data_type otherwise)
{
    if (!needs_preparing(e) || follows_xmp(s->scope->unit))
        return e;
    expression *value =
        reference_to(new_variable(s->scope->unit, type_text(e->type) ? e->type : otherwise, "t"));

    lower_statement(assignment(s, value, e));
    return value;
}

static void lower_if(statement *s)
{
    /* A later condition that needs statements of its own goes into an IF within the ELSE. */
    for (statement *arm = s->body; arm->next; arm = arm->next) {
        if (!needs_preparing(arm->next->value))
            continue;
        statement *inner = like_statement(IF, arm->next),
                  *otherwise = like_statement(ARM, arm->next);
        const list body = list_of(inner);
        inner->body = arm->next;
        FOR_STATEMENTS(moved, inner->body)
            moved->parent = inner;
        otherwise->next = NULL;
        set_body(otherwise, &body);
        arm->next = otherwise;
    }
    s->body->value = evaluated(s, s->body->value, type_of_letter('l'));
    print_statement(s, lower_block);
}

static void lower_while(statement *s)
{
    if (needs_preparing(s->value) || (calls_unknown_code(s->value) && !runs_as_written(s))) {
        const list leave = list_of(generated(s, "exit"));
        statement *test = if_around(&leave, operation(NULL, ".not.", s->value));
        test->parent = s;
        test->next = s->body;
        s->body = test;
        s->value = NULL;
    }
    print_statement(s, lower_block);
}

static bool has_only_elements(const expression *e)
{
    if (!e || !e->is_mapped)
        return true;
    FOR_EACH(const expression, inner, e->operands)
        if (!has_only_elements(inner))
            return false;
    return !is_mapped_reference(e) || e->rank == 0;
}

static bool accepts(const nest *n)
{
    int64_t trips = INT64_MAX;

    /* A loop over a few components is not worth a remap. */
    if (n->remapped && !n->top->origin && evaluate(trips_of(n->top->value), &trips) &&
        trips <= FEW_ITERATIONS)
        return false;
    return !n->obstacle &&
           (n->loop[0].number > 0 || n->top->origin || (!n->remapped && !n->gathered));
}

static bool works_on_elements(const statement *first)
{
    for (const statement *s = first; s; s = s->next) {
        if (!has_only_elements(s->target) || !has_only_elements(s->value) || s->kind == FORALL ||
            s->kind == WHERE || (s->kind == TRANSFER && touches_mapped(s)) ||
            !works_on_elements(s->body))
            return false;
        if (s->kind == DO && settings.fallback != FALLBACK_ALL && touches_mapped(s) &&
            accepts(analyze_nest((statement *)s)))
            return false;
    }
    return true;
}

static void lower_loop(statement *s)
{
    rewriting r = {.statement = s};
    const nest *n = NULL;

    for (int part = 0; part < 3 && !s->origin; part++)
        s->value->operands.item[part] = evaluated(s, operand(s->value, part), index_type);
    infer(s->value);
    if (runs_as_written(s) && !s->origin) {
        print_statement(s, lower_block);
        return;
    }
    s->obstacle = "--fallback=all says so";
    if (settings.fallback != FALLBACK_ALL && !settings.serial && touches_mapped(s)) {
        rewrite_indirect(&r, s);
        n = analyze_nest(s);
        s->obstacle = n->obstacle           ? n->obstacle
                      : n->loop[0].obstacle ? n->loop[0].obstacle
                                            : "it has few iterations";
    }
    if (s->origin && (!n || n->obstacle)) {
        lower_on_whole_copies(s->origin, format("This statement is serial: %s", s->obstacle));
        return;
    }
    lower_all(&r.before);
    if (n && n->home && (n->obstacle || n->remapped) && r.before.count == 0 && split_nest(n)) {
        lower_loop(s);
    } else if (n && accepts(n)) {
        lower_nest(n);
    } else {
        s->is_leaf = works_on_elements(s->body);
        if (n && (s->is_leaf || s->independent))
            note(s->at, s->last_line, REMARK, format("not parallel: %s", s->obstacle));
        print_statement(s, lower_block);
    }
    lower_all(&r.after);
}

static void lower_array_statement(statement *s)
{
    rewriting r = {.statement = s};

    if (settings.fallback == FALLBACK_ALL || settings.serial)
        r.obstacle = "--fallback=all says so";
    else
        rewrite_array_statement(&r);
    if (r.obstacle) {
        lower_on_whole_copies(s, format("This statement is serial: %s", r.obstacle));
        return;
    }
    lower_all(&r.before);
    lower_all(&r.after);
}

static void lower_assignment(statement *s)
{
    const expression *value = s->value;
    const bool is_opaque =
        value->kind == CONSTRUCTOR || (is_function_call(value) && !is_elemental(value));
    const bool has_arrays = value->is_mapped && value->rank != 0 && !is_opaque &&
                            !is_mapped_reduction(value) && !has_only_elements(value);
    preparation p = {.rewriting = {.statement = s}};

    if ((s->target->is_mapped && s->target->rank != 0 &&
         (is_mapped_reference(s->target) || !has_only_elements(s->target))) ||
        (s->mask && touches_mapped(s)) || has_arrays ||
        (value->is_mapped && value->rank > 0 && value->intrinsic &&
         value->intrinsic->kind == LIBRARY)) {
        lower_array_statement(s);
        return;
    }
    statement *ready = assignment(s, s->target, prepare(&p, s->value));
    ready->mask = s->mask;
    if (!is_mapped_reference(s->target)) {
        ready->target = prepare(&p, s->target);
        emit_prepared(&p, ready);
        return;
    }
    list subscripts = {0};
    FOR_EACH(expression, given, s->target->operands)
        list_add(&subscripts, prepare(&p, given));
    ready->target = with_operands(s->target, &subscripts);
    if (!value->calls && p.rewriting.before.count == 0 && sweeps_array(s, s->target)) {
        need_whole(&p, s->target->symbol, HPFF_STORES, NULL);
    } else {
        ready->target = reference_to(new_variable(s->scope->unit, s->target->type, "t"));
        ready->afterwards = format("call hpff_put(%s, %s, %s)", key_of(s->target->symbol),
                                   integers(spelling_of_all(&subscripts)), ready->target->text);
    }
    emit_prepared(&p, ready);
}

static void lower_directive(const statement *s)
{
    list symbols = {0};
    mapping m = {0};

    if (!parse_remapping(s, &symbols, &m))
        return;
    mark_line(s->at);
    FOR_EACH(const symbol, named, symbols) {
        if (!named->mapping || !named->mapping->is_dynamic)
            fail(s->at, "'%s' cannot be mapped anew, as it is not DYNAMIC", named->name);
        emit_mapping(named, &m);
    }
}

/* Another name would reach a mapped array's elements without the translator seeing it. */
static void refuse_aliases(const statement *s)
{
    bool associates = false;

    for (const token *t = s->token; t->kind != TOKEN_END; t++) {
        const symbol *named = symbol_of_token(s->scope, t, s->token);
        associates |= is_word(t, "=>") || is_word(t, "allocate");
        if (named && named->is_mapped && associates)
            fail(t->at, "the mapped array '%s' cannot be used in this kind of statement", t->text);
    }
}

static void lower_other(statement *s)
{
    if (s->kind == RETURN)
        emit_exit(s->scope->unit);
    if (s->kind == STOP && !settings.serial &&
        !(s->scope->unit->pure && !s->scope->unit->uses_mapped))
        emit("call hpff_finish%s()", s->token->text[0] == 'e' ? "_in_error" : "");
    if (s->kind == OTHER || s->kind == SCOPED)
        refuse_aliases(s);
    if (s->kind == GENERATED && s->name)
        note(s->at, s->last_line, LIBRARY_CALL, s->name);
    if (s->kind == DECLARATION || s->kind == DEFINITION)
        print_declaration(s);
    else if (s->kind == OTHER)
        lower_on_whole_copies(s, "This statement is not understood");
    else
        print_statement(s, lower_block);
}

void lower_statement(statement *s)
{
    if (!runs_as_written(s))
        drain_before(s);
    if (follows_xmp(s->scope->unit) && lower_xmp_statement(s))
        return;
    if (s->kind == SELECT || s->kind == JUMP)
        s->value = evaluated(s, s->value, index_type);
    if (s->kind == IF)
        lower_if(s);
    else if (s->kind == WHILE)
        lower_while(s);
    else if (s->kind == DO)
        lower_loop(s);
    else if (s->kind == FORALL && s->text && (runs_as_written(s) || !touches_mapped(s)))
        print_statement(s, lower_block);
    else if ((s->kind == FORALL || s->kind == WHERE) && touches_mapped(s))
        lower_array_statement(s);
    else if (s->kind == FORALL || s->kind == WHERE)
        print_statement(s, print_block);
    else if (s->kind == ASSIGNMENT &&
             (touches_mapped(s) || (needs_preparing(s->value) && !runs_as_written(s))))
        lower_assignment(s);
    else if (s->kind == CALL)
        lower_call(s, runs_as_written(s));
    else if (s->kind == TRANSFER && (touches_mapped(s) || !runs_as_written(s)))
        lower_transfer(s);
    else if (s->kind == ALLOCATION && touches_mapped(s))
        lower_allocation(s);
    else if (s->kind == DIRECTIVE)
        lower_directive(s);
    else
        lower_other(s);
}
