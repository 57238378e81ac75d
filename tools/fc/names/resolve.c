/* Binding the names of executable statements to their symbols. */
#include "names/intrinsics.h"
#include "names/symbols.h"
#include "parse/xmp.h"

#include <ctype.h>
#include <stdlib.h>

/* Names that are not declared belong to the procedure, not to a construct within it. */
static symbol *implicit_symbol(const scope *in, const expression *e, bool is_index)
{
    symbol *s = declare_symbol(in->unit->scope, e->text, e->at);

    if (in->is_open && !(is_index && !in->implicit_none)) {
        s->kind = OPAQUE;
        s->type = (data_type){0};
        s->rank = UNKNOWN_RANK;
    }
    return s;
}

static void note_global(scope *user, symbol *s)
{
    if (!table_find(&user->globals_by_name, s->name) &&
        (s->kind == PROCEDURE || s->common || s->module || s->scope != user)) {
        table_set(&user->globals_by_name, s->name, s);
        list_add(&user->globals, s);
    }
}

static void note_use(scope *in, symbol *s)
{
    scope *user = in->unit->scope;

    s->mentions++;
    note_global(user, s);
    if (s->scope && s->scope->unit != in->unit)
        s->attributes |= IS_CAPTURED;
    if (!s->is_mapped && s->kind != TEMPLATE && s->kind != PROCESSORS)
        return;
    in->unit->uses_mapped = true;
    if (!table_find(&user->mapped_by_name, s->name)) {
        table_set(&user->mapped_by_name, s->name, s);
        list_add(&user->used_mapped, s);
    }
}

/* A scalar with arguments is a function, whatever type it was given. */
static bool may_be_intrinsic(const symbol *s)
{
    return !s || has(s, IS_INTRINSIC) || (s->kind == OPAQUE && !s->module && !s->definition) ||
           (s->kind == VARIABLE && s->rank == 0 && s->type.class != CHARACTER &&
            !has(s, IS_DUMMY | IS_RESULT));
}

static void bind_procedure(symbol *s)
{
    unit *external = find_global(s->name);

    s->kind = s->kind == VARIABLE && !has(s, IS_RESULT) ? PROCEDURE : s->kind;
    if (s->kind == PROCEDURE && !s->procedure && !has(s, IS_DUMMY) && s->members.count == 0 &&
        !s->module && external && external->kind >= SUBROUTINE)
        s->procedure = external;
}

static void bind_name(scope *in, expression *e, bool is_index)
{
    symbol *s = find_symbol(in, e->text);

    if (e->kind == APPLICATION && may_be_intrinsic(s) && (e->intrinsic = find_intrinsic(e->text)))
        return;
    e->symbol = s ? s : implicit_symbol(in, e, is_index);
    if (is_function_call(e)) {
        bind_procedure(e->symbol);
        e->symbol->attributes |= e->symbol->kind == PROCEDURE ? IS_FUNCTION : 0;
    }
    if (e->symbol->is_mapped && e->kind == APPLICATION && e->operands.count != e->symbol->rank)
        fail(e->at, "'%s' has %d dimensions, but %d subscripts here", e->text, e->symbol->rank,
             e->operands.count);
    note_use(in, e->symbol);
}

void resolve(scope *in, expression *e)
{
    if (!e)
        return;
    const char *kind = e->kind == LITERAL && !strpbrk(e->text, "'\"") ? strchr(e->text, '_') : NULL;

    if (kind && e->operands.count == 0)
        list_add(&e->operands,
                 new_expression(isdigit((unsigned char)kind[1]) ? LITERAL : NAME, kind + 1, e->at));
    if (e->kind == IMPLIED_DO)
        bind_name(in, operand(e, 0), true);
    FOR_EACH(expression, inner, e->operands)
        resolve(in, inner);
    if (e->kind == NAME || e->kind == APPLICATION)
        bind_name(in, e, false);
    infer(e);
    /* An index of FORALL has a name of its own. */
    if (e->symbol && has(e->symbol, IS_GENERATED))
        e->text = e->symbol->name;
}

static void resolve_call(scope *in, expression *call)
{
    if (call->kind != NAME && call->kind != APPLICATION) {
        resolve(in, call);
        return;
    }
    call->kind = APPLICATION;
    FOR_EACH(expression, argument, call->operands)
        resolve(in, argument);
    call->symbol = find_symbol(in, call->text);
    if (!call->symbol)
        call->symbol = implicit_symbol(in, call, false);
    bind_procedure(call->symbol);
    note_global(in->unit->scope, call->symbol);
    infer(call);
}

static void resolve_tokens(scope *in, token *first)
{
    for (token *t = first; t->kind != TOKEN_END; t++) {
        symbol *s = symbol_of_token(in, t, first);
        if (s)
            note_use(in, s);
        if (s && has(s, IS_GENERATED))
            t->text = s->name;
    }
}

/* The names that ASSOCIATE and SELECT TYPE introduce. */
static scope *scope_of_construct(scope *in, statement *s)
{
    scope *inner = new_scope(in, in->unit);

    resolve_tokens(in, s->token);
    for (const token *t = s->token; t->kind != TOKEN_END; t++) {
        const bool is_retyped =
            is_word(s->token, "select") && is_word(t + 1, ")") && is_word(t - 1, "(");
        if (t->kind == TOKEN_NAME && (is_word(t + 1, "=>") || is_retyped)) {
            symbol *name = declare_symbol(inner, t->text, t->at);
            *name = (symbol){.name = t->text,
                             .kind = OPAQUE,
                             .scope = inner,
                             .rank = UNKNOWN_RANK,
                             .definition = s};
        }
    }
    return inner;
}

/* The indices of FORALL and DO CONCURRENT hide variables of their names, which keep their values.
 */
static scope *scope_of_indices(scope *in, statement *s)
{
    scope *inner = new_scope(in, in->unit);

    FOR_EACH(statement, loop, s->items) {
        const symbol *outer = find_symbol(in, loop->target->text);
        symbol *index = new_variable(in->unit,
                                     outer && outer->type.class == INTEGER && outer->type.kind
                                         ? outer->type
                                         : type_of_letter('i'),
                                     loop->target->text);
        resolve(in, loop->value);
        table_set(&inner->by_name, loop->target->text, index);
        resolve(inner, loop->target);
    }
    return inner;
}

symbol *new_variable(unit *owner, data_type type, const char *hint)
{
    const char *name =
        format("hpff_%.30s%s%d", hint, isdigit((unsigned char)hint[strlen(hint) - 1]) ? "_" : "",
               ++owner->temporaries);
    symbol *s = NEW(symbol);

    *s = (symbol){.name = name,
                  .attributes = IS_GENERATED,
                  .scope = owner->scope,
                  .type = type,
                  .at = owner->at};
    list_add(&owner->generated, s);
    return s;
}

static void resolve_block(scope *in, statement *first)
{
    FOR_STATEMENTS(s, first) {
        const bool is_declared = s->scope != NULL;
        scope *inner = s->kind == SCOPED   ? scope_of_construct(in, s)
                       : s->kind == FORALL ? scope_of_indices(in, s)
                                           : in;
        s->scope = in;
        if (s->label)
            table_set(&in->unit->labels, format("%d", s->label), s);
        if (s->end_label)
            table_set(&in->unit->labels, format("%d", s->end_label), s);
        if (s->kind == DO)
            bind_name(in, s->target, true);
        if (s->kind == CALL)
            resolve_call(in, s->value);
        else
            resolve(in, s->value);
        resolve(in, s->target);
        resolve(inner, s->mask);
        FOR_EACH(expression, e, s->controls)
            resolve(in, e);
        for (int n = 0; (s->kind == TRANSFER || s->kind == ALLOCATION) && n < s->items.count; n++)
            resolve(in, s->items.item[n]);
        if ((s->kind == DECLARATION || s->kind == DEFINITION) && !is_declared)
            declare(in, s);
        if (s->kind == OTHER || s->kind == RETURN || s->kind == STOP ||
            (s->kind == DIRECTIVE && is_among(s->token->text, "redistribute realign")))
            resolve_tokens(in, s->token);
        resolve_block(inner, s->body);
        /* After its loops, which may give their indices a type. */
        if (s->directive && !(s->kind == DIRECTIVE && is_prefix(s->directive)))
            FOR_EACH(expression, e, s->directive->expressions)
                resolve(in, e);
    }
}

const statement *find_label(const unit *u, const char *label)
{
    return table_find(&u->labels, format("%d", (int)(strtol(label, NULL, 10) % 100000)));
}

void resolve_unit(unit *u)
{
    FOR_EACH(const statement, s, u->specification)
        if (s->kind == ASSIGNMENT)
            resolve(u->scope, s->value);
    resolve_block(u->scope, u->body);
    FOR_EACH(unit, inner, u->contained)
        resolve_unit(inner);
    u->scope->is_resolved = true;
    if (!u->parent)
        spread_use_of_mapped(u);
}
