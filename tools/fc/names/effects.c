/* What a procedure reaches other than through its arguments. */
#include "names/symbols.h"

/* A longer search gives up and says yes, which keeps translation linear. */
enum { MOST_PROCEDURES = 256 };

static const symbol *declared(const symbol *s)
{
    return s->original ? s->original : s;
}

/* Units may lay out one COMMON block differently. */
static bool may_overlap(const symbol *a, const symbol *b)
{
    return declared(a) == declared(b) || same(a->common, b->common);
}

bool may_use_global(const symbol *procedure, const symbol *variable, bool if_unknown)
{
    list pending = {0};

    list_add(&pending, procedure);
    FOR_EACH(const symbol, callee, pending) {
        const scope *inside = callee->procedure ? callee->procedure->scope : NULL;
        FOR_EACH(const symbol, specific, callee->members)
            list_include(&pending, specific);
        if (!inside || !inside->is_resolved) {
            if (if_unknown && (inside || callee->members.count == 0))
                return true;
            continue;
        }
        FOR_EACH(const symbol, named, inside->globals) {
            if (may_overlap(named, variable) || pending.count > MOST_PROCEDURES)
                return true;
            if (named->kind == PROCEDURE)
                list_include(&pending, named);
        }
    }
    return false;
}

/* False if what the procedure stands for is not known. */
static bool include_definitions(list *units, const symbol *procedure)
{
    FOR_EACH(const symbol, specific, procedure->members) {
        if (!specific->procedure)
            return false;
        list_include(units, specific->procedure);
    }
    if (procedure->procedure)
        list_include(units, procedure->procedure);
    return !has(procedure, IS_DUMMY | IS_POINTER) &&
           (procedure->procedure || procedure->members.count > 0);
}

static bool has_defined_operation(const expression *e)
{
    for (int n = 0; e && n < e->operands.count; n++)
        if (has_defined_operation(operand(e, n)))
            return true;
    return e && is_defined_operation(e);
}

/* A defined operator or assignment is a call that no statement names. */
static bool has_unnamed_calls(const statement *first)
{
    for (const statement *s = first; s; s = s->next)
        if (is_defined_assignment(s) || has_defined_operation(s->target) ||
            has_defined_operation(s->value) || has_defined_operation(s->mask) ||
            has_unnamed_calls(s->body))
            return true;
    return false;
}

static bool are_simple(list *units)
{
    FOR_EACH(const unit, u, *units) {
        if (u->simple)
            continue;
        if (!u->pure || !u->scope || !u->scope->is_resolved || units->count > MOST_PROCEDURES)
            return false;
        /* Its bounds and lengths may name a module's variables too. */
        FOR_EACH(const statement, s, u->specification)
            for (const token *t = s->token; t->kind != TOKEN_END; t++) {
                const symbol *named = symbol_of_token(u->scope, t, s->token);
                if (named && named->kind == VARIABLE &&
                    (named->common || named->module || named->scope != u->scope))
                    return false;
            }
        if (has_unnamed_calls(u->body))
            return false;
        /* A type may have bound and final procedures. */
        FOR_EACH(const symbol, own, u->scope->symbols)
            if (own->kind == OPAQUE || own->type.class == DERIVED)
                return false;
        FOR_EACH(const symbol, named, u->scope->globals)
            if (named->kind == PROCEDURE ? !include_definitions(units, named)
                                         : named->kind != CONSTANT)
                return false;
    }
    return true;
}

bool is_simple(const symbol *procedure)
{
    list units = {0};

    return include_definitions(&units, procedure) && are_simple(&units);
}

bool is_simple_unit(const unit *procedure)
{
    list units = {0};

    list_add(&units, procedure);
    return are_simple(&units);
}

/* A summary calls such a procedure impure. */
static bool reaches_mapped(const symbol *callee)
{
    FOR_EACH(const symbol, specific, callee->members)
        if (specific->procedure && specific->procedure->uses_mapped)
            return true;
    return callee->procedure &&
           (callee->procedure->uses_mapped || (callee->module && !callee->procedure->pure));
}

static bool spread_once(unit *u)
{
    const bool used_mapped = u->uses_mapped;
    bool has_spread = false;

    FOR_EACH(const symbol, named, u->scope->globals)
        u->uses_mapped |= u->pure && named->kind == PROCEDURE && reaches_mapped(named);
    FOR_EACH(unit, inner, u->contained)
        has_spread |= spread_once(inner);
    return has_spread || u->uses_mapped != used_mapped;
}

void spread_use_of_mapped(unit *u)
{
    while (spread_once(u))
        continue;
}
