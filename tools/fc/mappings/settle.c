/* From the directives to which arrays are mapped, and in which dimensions. */
#include "mappings/internal.h"

static bool mentions_name(const expression *e, const char *name)
{
    if (!e)
        return false;
    FOR_EACH(const expression, inner, e->operands)
        if (mentions_name(inner, name))
            return true;
    return e->kind == NAME && same(e->text, name);
}

static bool is_colon(const list *entries, int n)
{
    return entries->count == 0 || ((const expression *)entries->item[n])->kind == TRIPLET;
}

int dimension_followed(const mapping *m, int rank, int target_dim, const expression **with)
{
    int colons = 0;

    *with = m->with.count > 0 ? m->with.item[target_dim] : NULL;
    for (int d = 0; d < target_dim; d++)
        colons += is_colon(&m->with, d);
    for (int d = 0; d < rank; d++) {
        if (is_colon(&m->with, target_dim)
                ? is_colon(&m->source, d) && colons-- == 0
                : !is_colon(&m->source, d) &&
                      mentions_name(*with, ((const expression *)m->source.item[d])->text))
            return d;
    }
    return -1;
}

/* The dummies of an alignment are names of the directive alone. */
static void resolve_subscripts(scope *in, const mapping *m)
{
    scope *inner = new_scope(in, in->unit);

    FOR_EACH(const expression, e, m->source) {
        if (e->kind == NAME)
            declare_symbol(inner, e->text, e->at)->type = type_of_letter('i');
        else if (e->kind != TRIPLET && e->kind != VERBATIM)
            fail(e->at, "expected a name, a colon or an asterisk");
    }
    FOR_EACH(expression, e, m->with)
        resolve(inner, e);
}

void check_mapping(scope *in, const symbol *s, mapping *m)
{
    const int said = m->formats.count > 0 ? m->formats.count : m->source.count;

    if (said > 0 && s->rank == 0)
        fail(m->at, "'%s' is not declared as an array or a template", s->name);
    if (said > 0 && said != s->rank)
        fail(m->at, "'%s' has %d dimensions, but the directive gives %d", s->name, s->rank, said);
    if (m->formats.count > 0 && m->target_name)
        fail(m->at, "'%s' cannot be both distributed and aligned", s->name);
    FOR_EACH(const expression, given, m->formats)
        resolve(in, operand(given, 0));
    const symbol *grid = m->onto ? find_symbol(in, m->onto) : NULL;
    if (m->onto && (!grid || grid->kind != PROCESSORS))
        fail(m->at, "no %s directive declares '%s'", follows_xmp(in->unit) ? "NODES" : "PROCESSORS",
             m->onto);
    if (!m->target_name)
        return;
    m->target = find_symbol(in, m->target_name);
    if (!m->target || (m->target->kind != VARIABLE && m->target->kind != TEMPLATE))
        fail(m->at, "'%s' is neither an array nor a template", m->target_name);
    /* XcalableMP programs repeat the asterisks of the array's last dimensions. */
    while (follows_xmp(in->unit) && m->with.count > m->target->rank && m->with.count > 1 &&
           ((const expression *)m->with.item[m->with.count - 1])->kind == VERBATIM)
        m->with.count--;
    if (m->with.count > 0 && m->with.count != m->target->rank)
        fail(m->at, "'%s' has %d dimensions, but the directive gives %d", m->target_name,
             m->target->rank, m->with.count);
    resolve_subscripts(in, m);
}

static void merge_directive(scope *in, symbol *s, const mapping *said)
{
    if (s->scope != in || s->module)
        fail(said->at, "'%s' must be mapped where it is declared", s->name);
    if (!s->mapping)
        s->mapping = NEW(mapping);
    mapping *m = s->mapping;
    const bool is_dynamic = m->is_dynamic || said->is_dynamic,
               inherits = m->inherits || said->inherits;
    const list shadow = said->shadow.count > 0 ? said->shadow : m->shadow;

    if ((said->formats.count > 0 && m->target_name) || (said->target_name && m->formats.count > 0))
        fail(said->at, "'%s' cannot be both distributed and aligned", s->name);
    if (said->formats.count > 0 || said->target_name || !m->at.file)
        *m = *said;
    m->is_dynamic = is_dynamic;
    m->inherits = inherits;
    m->shadow = shadow;
}

/* Why an array stays whole on every rank, or NULL. */
static const char *reason_to_stay_whole(const symbol *s)
{
    if (has(s, IS_POINTER | IS_TARGET) && !follows_xmp(s->scope->unit))
        return "a pointer may reach it";
    if (has(s, IS_RESULT))
        return "it is the result of a function";
    if (has(s, IS_IN_NAMELIST | IS_BOUND_TO_C | IS_VALUE))
        return "NAMELIST, BIND and VALUE need it whole";
    if (s->scope->unit->kind == SUBMODULE)
        return "a submodule declares it";
    if (s->shape == ASSUMED_SIZE)
        return "its size is assumed";
    if (s->rank > MOST_DIMS)
        return "it has over 7 dimensions";
    if (!type_text(s->type) || s->type.kind > 8)
        return "it is not known to be integer, real, complex or logical of a kind up to 8";
    return NULL;
}

static void settle(symbol *s, int depth)
{
    mapping *m = s->mapping;
    const expression *with = NULL;

    if (!m || m->settling == 2)
        return;
    if (m->settling == 1 || depth > MOST_NESTING)
        fail(m->at, "'%s' is aligned with itself, or through over %d others", s->name,
             MOST_NESTING);
    m->settling = 1;
    check_mapping(s->scope, s, m);
    FOR_EACH(const expression, given, m->formats)
        m->distributed |= (unsigned)(format_of(given) != HPF_COLLAPSED) << given_at;
    if (m->target)
        settle(m->target, depth + 1);
    for (int d = 0; m->target && m->target->mapping && d < m->target->rank; d++) {
        const int own = dimension_followed(m, s->rank, d, &with);
        m->distributed |= own >= 0 ? (m->target->mapping->distributed >> d & 1) << own : 0;
    }
    if (m->is_dynamic || (m->inherits && has(s, IS_DUMMY)))
        m->distributed = ~0U;
    m->settling = 2;
    if (follows_xmp(s->scope->unit)) {
        settle_xmp(s, m, reason_to_stay_whole(s));
        return;
    }
    if (s->kind != VARIABLE || s->rank <= 0 || m->distributed == 0 || settings.serial ||
        s->scope->unit->local)
        return;
    if (has(s, IS_EQUIVALENCED))
        fail(m->at, "EQUIVALENCE of the mapped array '%s' is not supported", s->name);
    if (s->shape == ASSUMED_SHAPE && !has(s, IS_DUMMY | IS_ALLOCATABLE | IS_POINTER))
        fail(m->at, "'%s' needs bounds, or must be ALLOCATABLE", s->name);
    const char *reason = reason_to_stay_whole(s);
    if (reason && settings.fallback == FALLBACK_ERROR)
        fail(m->at, "every rank would hold all of '%s', as %s", s->name, reason);
    if (reason && !s->scope->unit->is_interface && !strstr(m->at.file->path, ".hpfmod"))
        warn(m->at, "every rank holds all of '%s', as %s", s->name, reason);
    s->is_mapped = !reason;
}

int alignment_depth(const symbol *s)
{
    return s->mapping && s->mapping->target ? 1 + alignment_depth(s->mapping->target) : 0;
}

static bool declares_names(const token *first)
{
    for (const token *t = first; t->kind != TOKEN_END; t++)
        if (is_among(t->text, "template processors nodes") && (t == first || is_word(t - 1, ",")))
            return true;
    return false;
}

void map_unit(unit *u)
{
    /* A directive may name a template that a later one declares. */
    for (int pass = 0; pass < 2; pass++) {
        FOR_EACH(const statement, s, u->specification) {
            list symbols = {0};
            if (s->kind != DIRECTIVE || is_among(s->token->text, "sequence nosequence no") ||
                declares_names(s->token) == pass)
                continue;
            if (!s->directive && follows_xmp(u))
                fail(s->at,
                     "this directive is HPF's, but the unit uses a module with XcalableMP's");
            const mapping said = parse_mapping(u->scope, s->token, &symbols);
            FOR_EACH(symbol, named, symbols)
                merge_directive(u->scope, named, &said);
        }
    }
    FOR_EACH(symbol, s, u->scope->symbols)
        settle(s, 0);
    FOR_EACH(const statement, s, u->specification)
        FOR_EACH(unit, body, s->items)
            map_unit(body);
    FOR_EACH(unit, inner, u->contained)
        map_unit(inner);
}
