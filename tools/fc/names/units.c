/* The scopes of program units, and where their specifications end. */
#include "names/symbols.h"

static bool is_statement_function(scope *in, const statement *s)
{
    if (s->kind != ASSIGNMENT || s->target->kind != APPLICATION)
        return false;
    const symbol *known = find_symbol(in, s->target->text);

    FOR_EACH(const expression, e, s->target->operands)
        if (e->kind != NAME)
            return false;
    return known ? known->kind == VARIABLE && known->rank == 0 && known->scope == in : !in->is_open;
}

static void declare_statement_function(scope *in, statement *s)
{
    symbol *function = declare_symbol(in, s->target->text, s->at);

    function->kind = STATEMENT_FUNCTION;
    function->definition = s;
    function->value = s->value;
    s->scope = in;
    FOR_EACH(expression, e, s->target->operands)
        resolve(in, e);
}

static bool is_specification(scope *in, const statement *s)
{
    if (s->kind == DIRECTIVE)
        return is_among(s->token->text,
                        "align distribute dynamic inherit processors template shadow "
                        "nodes dimension sequence nosequence no range");
    return s->kind == DECLARATION || s->kind == DEFINITION || is_statement_function(in, s);
}

static bool is_use(const statement *s)
{
    return s->kind == DECLARATION && is_word(s->token, "use");
}

static void declare_heading(unit *u)
{
    FOR_EACH(const char, name, u->arguments)
        declare_symbol(u->scope, name, u->at)->attributes |= IS_DUMMY;
    if (u->kind == FUNCTION)
        declare_symbol(u->scope, u->result, u->at)->attributes |= IS_RESULT;
    FOR_EACH(unit, inner, u->contained) {
        symbol *s = declare_symbol(u->scope, inner->name, inner->at);
        s->kind = PROCEDURE;
        s->procedure = inner;
    }
}

void declare_unit(unit *u, scope *host)
{
    if (u->kind == SUBMODULE && u->keyword[2].kind == TOKEN_NAME)
        host = find_module(u->keyword[2].text, u->at);
    scope *in = u->scope = new_scope(u->is_interface ? NULL : host, u);

    in->parent = host;
    in->is_open |= u->is_separate || u->kind == SUBMODULE;
    declare_heading(u);
    /* Some programs have USE after IMPLICIT. */
    for (statement *s = u->body; s && (s->kind == DECLARATION || s->kind == DIRECTIVE); s = s->next)
        if (is_use(s))
            declare(in, s);
    for (; u->body && is_specification(in, u->body); u->body = u->body->next) {
        list_add(&u->specification, u->body);
        if (u->body->kind == ASSIGNMENT)
            declare_statement_function(in, u->body);
        else if (u->body->kind != DIRECTIVE && !u->body->scope)
            declare(in, u->body);
    }
    if (u->kind == FUNCTION && u->type) {
        symbol *result = declare_symbol(in, u->result, u->at);
        result->type = parse_type(in, u->type);
        result->attributes |= IS_TYPED;
    }
    FOR_STATEMENTS(s, u->body)
        if (s->kind == DECLARATION && !is_use(s))
            declare(in, s);
    FOR_EACH(symbol, s, in->symbols)
        if (s->rank > 0 && has(s, IS_ALLOCATABLE | IS_POINTER))
            s->shape = DEFERRED_SHAPE;
    FOR_EACH(unit, inner, u->contained)
        declare_unit(inner, in);
}
