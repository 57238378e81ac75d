/* What XcalableMP asks of a mapping. Its directives are orders, so there is no other to fall back
 * on. */
#include "mappings/internal.h"

static void settle_template(const symbol *s, const mapping *m)
{
    const symbol *nodes = m->onto ? find_symbol(s->scope, m->onto) : NULL;
    const int axes = __builtin_popcount(m->distributed);

    if (m->formats.count == 0 && !m->target && m->shadow.count == 0)
        return;
    if (!nodes || m->shadow.count > 0)
        fail(m->at,
             "the template '%s' needs formats and a node array after ONTO, and takes no "
             "alignment or shadow",
             s->name);
    if (axes != nodes->rank)
        fail(m->at, "'%s' is distributed in %d dimensions, but '%s' has %d", s->name, axes,
             nodes->name, nodes->rank);
}

static void settle_shadow(const symbol *s, mapping *m)
{
    if (m->shadow.count > 0 && m->shadow.count != s->rank)
        fail(m->at, "'%s' has %d dimensions, but its shadow has %d", s->name, s->rank,
             m->shadow.count);
    FOR_EACH(expression, width, m->shadow) {
        const bool is_range = width->kind == TRIPLET;
        int64_t lo = 1, hi = 1;
        if (is_range && (!operand(width, 0) || !operand(width, 1) || operand(width, 2)))
            fail(width->at, "expected a width, two with a colon between them, or an asterisk");
        resolve(s->scope, width);
        if (!evaluate(is_range ? operand(width, 0) : width, &lo) ||
            !evaluate(is_range ? operand(width, 1) : width, &hi) || lo != 0 || hi != 0)
            m->shadowed |= 1U << width_at;
        m->replicated |= (unsigned)(width->kind == VERBATIM) << width_at;
        if (m->shadowed & m->cyclic)
            fail(width->at, "a shadow in a cyclic dimension is not supported");
    }
}

void settle_xmp(symbol *s, mapping *m, const char *obstacle)
{
    const expression *with = NULL;

    FOR_EACH(const expression, given, m->formats) {
        if (format_of(given) == HPF_INDIRECT)
            fail(given->at, "expected *, BLOCK, CYCLIC or GBLOCK(sizes)");
        m->cyclic |= (unsigned)(format_of(given) == HPF_CYCLIC) << given_at;
    }
    if (s->kind == TEMPLATE)
        settle_template(s, m);
    if (s->kind == TEMPLATE || s->kind == PROCESSORS)
        return;
    if (!m->target || m->target->kind != TEMPLATE || s->kind != VARIABLE || s->rank <= 0)
        fail(m->at,
             "XcalableMP distributes only templates; '%s' must be an array that is aligned "
             "with one",
             s->name);
    if (!m->target->mapping || !m->target->mapping->onto)
        fail(m->at, "no DISTRIBUTE directive maps the template '%s'", m->target->name);
    for (int d = 0; d < m->target->rank; d++) {
        const int own = dimension_followed(m, s->rank, d, &with);
        m->cyclic |= own >= 0 ? (m->target->mapping->cyclic >> d & 1) << own : 0;
    }
    settle_shadow(s, m);
    if (settings.serial)
        return;
    if (obstacle || has(s, IS_EQUIVALENCED))
        fail(m->at, "'%s' cannot be aligned, as %s", s->name,
             obstacle ? obstacle : "it is in an EQUIVALENCE");
    if (s->shape == ASSUMED_SHAPE && !has(s, IS_DUMMY))
        fail(m->at, "'%s' needs bounds, or must be ALLOCATABLE", s->name);
    /* A pointer is like an allocatable array that nothing frees. */
    if (has(s, IS_POINTER)) {
        s->attributes |= IS_ALLOCATABLE;
        s->value = NULL;
    }
    s->is_mapped = true;
}
