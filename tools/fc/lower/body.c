/* The subroutine that runs a box of a nest. It stands alone, so repeats what it needs of its host's
 * constants, types and interfaces. */
#include "lower/internal.h"

typedef struct {
    const nest *nest;
    list symbols, definitions; /* that are done */
    text uses;
    output declarations, functions, procedures;
} environment;

static void need(environment *e, const symbol *s);

static bool is_in_own_module(const nest *n, const symbol *s)
{
    const unit *owner = s->scope->unit;

    return !s->module && (owner->kind == MODULE || owner->kind == SUBMODULE) &&
           (owner == outermost(n->top->scope->unit) ||
            outermost(n->top->scope->unit)->kind == SUBMODULE);
}

/* The type of a module's variable may not be visible in the host, so it gets a name of its own. */
static bool is_foreign_type(const nest *n, const symbol *type)
{
    return type->module || (type->scope->unit->kind == MODULE && !is_in_own_module(n, type));
}

const char *type_in_body(const nest *n, data_type type)
{
    if (type.class != DERIVED)
        return type_text(type);
    return format("type(%s)", is_foreign_type(n, type.derived)
                                  ? global_name("type", type.derived->name)
                                  : type.derived->name);
}

static void need_type(environment *e, data_type type)
{
    const symbol *s = type.class == DERIVED ? type.derived : NULL;

    if (s && is_foreign_type(e->nest, s))
        text_add(&e->uses, "use %s, only: %s => %s\n", s->module ? s->module : s->scope->unit->name,
                 global_name("type", s->name), s->module ? s->name_in_module : s->name);
    else if (s)
        need(e, s);
}

static void need_in_expression(environment *e, const expression *x)
{
    if (!x)
        return;
    if (x->symbol && x->symbol->kind != VARIABLE)
        need(e, x->symbol);
    FOR_EACH(const expression, inner, x->operands)
        need_in_expression(e, inner);
}

static void need_in_lines(environment *e, const list *lines, scope *in, const scope *own)
{
    FOR_EACH(const logical_line, line, *lines) {
        for (const token *t = line->token; t->kind != TOKEN_END; t++) {
            const char *kind =
                t->kind == TOKEN_INTEGER || t->kind == TOKEN_REAL ? strchr(t->text, '_') : NULL;
            const symbol *s =
                kind ? find_symbol(in, kind + 1) : symbol_of_token(in, t, line->token);
            if (s && s->kind != VARIABLE && s->kind != OPAQUE &&
                !(own && table_find(&own->by_name, s->name) == s))
                need(e, s);
        }
    }
}

static void need_constant(environment *e, const symbol *s)
{
    text bounds = {0};

    need_in_expression(e, s->value);
    FOR_EACH(const expression, range, s->bounds) {
        need_in_expression(e, range);
        text_add_item(&bounds, "%s:%s", operand(range, 0) ? spelling_of(operand(range, 0)) : "1",
                      operand(range, 1) ? spelling_of(operand(range, 1)) : "*");
    }
    int64_t value = 0;
    const bool is_folded = s->rank == 0 && evaluate(s->value, &value);
    switch_output(&e->declarations);
    if (s->value && (type_text(s->type) || s->type.class == CHARACTER))
        emit("%s, parameter :: %s%s = %s",
             s->type.class == CHARACTER ? "character(*)" : type_text(s->type), s->name,
             bounds.data ? format("(%s)", bounds.data) : "",
             spelling_of(is_folded ? integer(value) : s->value));
}

static void declare_unless_passed(environment *e, const symbol *s)
{
    if (table_find(&e->nest->by_name, s->name) || list_has(&e->symbols, s))
        return;
    list_add(&e->symbols, s);
    switch_output(&e->declarations);
    emit("%s :: %s", type_in_body(e->nest, s->type), s->name);
}

static void need_statement_function(environment *e, const symbol *s)
{
    need_in_expression(e, s->value);
    FOR_EACH(const expression, dummy, s->definition->target->operands)
        declare_unless_passed(e, dummy->symbol);
    switch_output(&e->declarations);
    emit("%s :: %s", type_in_body(e->nest, s->type), s->name);
    switch_output(&e->functions);
    print_declaration(s->definition);
}

static void need_internal_procedure(environment *e, const unit *procedure)
{
    need_in_lines(e, &procedure->lines, procedure->scope, procedure->scope);
    switch_output(&e->procedures);
    print_heading(procedure);
    indent(1);
    print_specification(procedure, "", "");
    FOR_EACH(const symbol, own, procedure->scope->symbols)
        if (!has(own, IS_TYPED) && own->kind == VARIABLE && type_text(own->type))
            emit("%s :: %s", type_text(own->type), own->name);
    FOR_EACH(const symbol, own, procedure->generated)
        emit("%s :: %s", type_text(own->type), own->name);
    print_block(procedure->body);
    indent(-1);
    emit("%send %s", procedure->end->label ? format("%d ", procedure->end->label) : "",
         procedure->kind == FUNCTION ? "function" : "subroutine");
}

/* Any of the modules that were not translated may have the name. */
static void need_open_modules(environment *e)
{
    for (const scope *in = e->nest->top->scope; in && in->unit->kind != MODULE; in = in->parent) {
        FOR_EACH(const use_clause, clause, in->uses) {
            if (!clause->only && !is_built_in_module(clause->module) &&
                (!clause->scope || clause->scope->is_open) && !list_has(&e->definitions, clause)) {
                list_add(&e->definitions, clause);
                text_add(&e->uses, "%s\n", spelling_of_tokens(clause->statement->token, NULL));
            }
        }
    }
}

static void need(environment *e, const symbol *s)
{
    if (list_has(&e->symbols, s) || s->kind == TEMPLATE || s->kind == PROCESSORS ||
        table_find(&e->nest->by_name, s->name))
        return;
    list_add(&e->symbols, s);
    if (s->module) {
        text_add(&e->uses, "use %s, only: %s => %s\n", s->module, s->name, s->name_in_module);
    } else if (s->kind == OPAQUE) {
        need_open_modules(e);
    } else if (is_in_own_module(e->nest, s)) {
        return;
    } else if (s->kind == STATEMENT_FUNCTION) {
        need_statement_function(e, s);
    } else if (s->procedure && is_internal(s->procedure)) {
        need_internal_procedure(e, s->procedure);
    } else if (s->definition && !list_has(&e->definitions, s->definition)) {
        list_add(&e->definitions, s->definition);
        need_in_lines(e, &s->definition->lines, s->scope, NULL);
        switch_output(&e->declarations);
        print_declaration(s->definition);
    } else if (s->kind == CONSTANT && !s->definition) {
        need_constant(e, s);
    } else if (s->kind == PROCEDURE && !s->definition) {
        switch_output(&e->declarations);
        if (!print_lacking_interface(s) && has(s, IS_FUNCTION | IS_EXTERNAL))
            emit("%sexternal :: %s",
                 has(s, IS_FUNCTION) ? format("%s, ", type_in_body(e->nest, s->type)) : "",
                 s->name);
    }
}

void emit_body(const nest *n, const char *name, const char *arguments, const text *declarations,
               const output *statements)
{
    const int level = output_of_bodies()->indent + 1;
    environment e = {.nest = n,
                     .declarations = {.indent = level},
                     .functions = {.indent = level},
                     .procedures = {.indent = level}};
    output *host = switch_output(&e.declarations);

    FOR_EACH(const variable, v, n->variables)
        need_type(&e, v->symbol->type);
    FOR_EACH(const symbol, s, n->names)
        need(&e, s);
    FOR_EACH(const symbol, index, n->bound_variables)
        declare_unless_passed(&e, index);
    switch_output(output_of_bodies());
    mark_line(n->top->at);
    emit("recursive subroutine %s(%s)", name, arguments);
    indent(1);
    emit("use hpfrt_fc\n%simplicit none\ninteger(8), intent(in) :: hpff_b(*)", text_of(&e.uses));
    append_output(&e.declarations);
    emit("%s", text_of(declarations));
    append_output(&e.functions);
    append_output(statements);
    indent(-1);
    if (e.procedures.lines.length > 0)
        emit("contains");
    append_output(&e.procedures);
    emit("end subroutine");
    switch_output(host);
}
