/* Finding names in scopes and in the modules that these use. */
#include "names/symbols.h"

#include <ctype.h>

scope *new_scope(scope *parent, unit *owner)
{
    scope *s = NEW(scope);

    s->parent = parent;
    s->unit = owner;
    for (int letter = 0; letter < 26; letter++)
        s->implicit[letter] =
            parent ? parent->implicit[letter]
                   : type_of_letter(letter >= 'i' - 'a' && letter <= 'n' - 'a' ? 'i' : 'r');
    s->implicit_none = parent && parent->implicit_none;
    s->is_open = parent && parent->is_open;
    return s;
}

static symbol *find_here(scope *in, const char *name);

static bool is_exported(const scope *module, const char *name, const symbol *s)
{
    const char *stated = table_find(&module->access, name);

    if (stated)
        return same(stated, "public");
    if (!s->module && has(s, IS_PUBLIC | IS_PRIVATE))
        return has(s, IS_PUBLIC);
    return !module->all_private;
}

/* What a name is called in the module, or NULL if the clause does not give it. */
static const char *remote_name(const use_clause *use, const char *name)
{
    FOR_EACH(const char, local, use->local_names)
        if (same(local, name))
            return use->remote_names.item[local_at];
    FOR_EACH(const char, remote, use->remote_names)
        if (same(remote, name))
            return NULL;
    return use->only ? NULL : name;
}

static symbol *import(scope *in, const use_clause *use, const char *name)
{
    const char *remote = remote_name(use, name);
    symbol *found = remote && use->scope ? find_here(use->scope, remote) : NULL;

    if (!remote || (found ? !is_exported(use->scope, remote, found)
                          : !use->only || is_built_in_module(use->module)))
        return NULL;
    symbol *copy = NEW(symbol);
    *copy = found ? *found : (symbol){.kind = OPAQUE, .rank = UNKNOWN_RANK, .scope = in};
    copy->name = name;
    copy->module = use->module;
    copy->name_in_module = remote;
    copy->original = original_of(found);
    table_set(&in->by_name, name, copy);
    return copy;
}

static symbol *find_here(scope *in, const char *name)
{
    symbol *found = table_find(&in->by_name, name);

    if (found || in->uses.count == 0 || table_find(&in->absent, name))
        return found;
    FOR_EACH(const use_clause, use, in->uses)
        if ((found = import(in, use, name)))
            return found;
    table_set(&in->absent, name, in);
    return NULL;
}

symbol *find_symbol(scope *in, const char *name)
{
    symbol *found = NULL;

    for (; in && !found; in = in->parent)
        found = find_here(in, name);
    return found;
}

symbol *declare_symbol(scope *in, const char *name, position at)
{
    symbol *s = table_find(&in->by_name, name);

    if (s)
        return s;
    s = NEW(symbol);
    *s = (symbol){.name = name, .at = at, .scope = in};
    if (islower((unsigned char)name[0]) && !in->implicit_none)
        s->type = in->implicit[name[0] - 'a'];
    table_set(&in->by_name, name, s);
    list_add(&in->symbols, s);
    return s;
}

symbol *symbol_of_token(scope *in, const token *t, const token *first)
{
    if (t->kind != TOKEN_NAME || (t > first && is_word(t - 1, "%")))
        return NULL;
    if (t > first && is_word(t + 1, "=") && (is_word(t - 1, "(") || is_word(t - 1, ",")))
        return NULL;
    return find_symbol(in, t->text);
}

bool is_pure(const symbol *procedure)
{
    if (!procedure)
        return false;
    FOR_EACH(const symbol, specific, procedure->members)
        if (!specific->procedure || !specific->procedure->pure || specific->procedure->uses_mapped)
            return false;
    if (procedure->kind == STATEMENT_FUNCTION || procedure->kind == TYPE_NAME ||
        procedure->members.count > 0)
        return true;
    return procedure->procedure && procedure->procedure->pure && !procedure->procedure->uses_mapped;
}

static symbol *dummy_of(const unit *procedure, const expression *actual, int place)
{
    if (!procedure || !procedure->scope ||
        (!actual->keyword && place >= procedure->arguments.count))
        return NULL;
    symbol *dummy =
        table_find(&procedure->scope->by_name,
                   actual->keyword ? actual->keyword : procedure->arguments.item[place]);
    return has(dummy, IS_DUMMY) ? dummy : NULL;
}

symbol *dummy_for(const expression *call, int place)
{
    const expression *actual = operand(call, place);
    symbol *found = NULL;

    if (call->kind != APPLICATION || !call->symbol)
        return NULL;
    /* Of a generic name: only if the specific ones that could take it treat it alike. */
    FOR_EACH(const symbol, specific, call->symbol->members) {
        symbol *dummy = dummy_of(specific->procedure, actual, place);
        if (!specific->procedure || (dummy && dummy->rank == 0 && specific->procedure->elemental))
            return NULL;
        if (!dummy || dummy->rank != actual->rank)
            continue;
        if (found && (found->is_mapped != dummy->is_mapped || found->shape != dummy->shape ||
                      found->attributes != dummy->attributes))
            return NULL;
        found = dummy;
    }
    return call->symbol->members.count > 0 ? found
                                           : dummy_of(call->symbol->procedure, actual, place);
}
