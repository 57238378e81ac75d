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
