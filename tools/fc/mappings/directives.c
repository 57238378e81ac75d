/* Parsing the mapping directives of HPF and XcalableMP, in the plain form and the combined one. */
#include "mappings/internal.h"

typedef struct {
    scope *in;
    cursor c;
    mapping said;
    symbol_kind declares; /* TEMPLATE or PROCESSORS; otherwise VARIABLE */
    token *shape;
} directive;

hpf_format format_of(const expression *given)
{
    static const char *const names[] = {[HPF_COLLAPSED] = "*",
                                        [HPF_BLOCK] = "block",
                                        [HPF_CYCLIC] = "cyclic",
                                        [HPF_GEN_BLOCK] = "gen_block",
                                        [HPF_INDIRECT] = "indirect"};

    for (hpf_format f = HPF_COLLAPSED; f <= HPF_INDIRECT; f++)
        if (same(given->text, names[f]) && given->operands.count <= 1 &&
            (f < HPF_GEN_BLOCK || given->operands.count == 1))
            return f;
    if (same(given->text, "gblock") && given->operands.count == 1)
        return HPF_GEN_BLOCK;
    if (given->kind == TRIPLET && !operand(given, 0) && !operand(given, 1))
        return HPF_COLLAPSED;
    fail(given->at, "expected *, BLOCK, CYCLIC, GEN_BLOCK(sizes) or INDIRECT(owners)");
}

/* An asterisk before the formats says that a dummy argument has them already. It is checked when
 * the program runs, like any other. */
static void parse_distribution(directive *d)
{
    d->said.inherits |= accept(&d->c, "*") && !is_word(d->c.next, "(");
    if (is_word(d->c.next, "("))
        d->said.formats = parse_arguments(&d->c);
    FOR_EACH(const expression, given, d->said.formats)
        if (!d->c.failure)
            format_of(given);
    if (!accept(&d->c, "onto"))
        return;
    if (accept(&d->c, "*") && d->c.next->kind != TOKEN_NAME)
        return;
    d->said.onto = expect_name(&d->c);
    if (is_word(d->c.next, "(")) {
        d->c.next = after_group(d->c.next);
        d->said.onto = NULL;
    }
}

static void parse_alignment(directive *d)
{
    if (is_word(d->c.next, "("))
        d->said.source = parse_arguments(&d->c);
    expect(&d->c, "with");
    accept(&d->c, "*");
    d->said.target_name = expect_name(&d->c);
    if (is_word(d->c.next, "("))
        d->said.with = parse_arguments(&d->c);
}

static void parse_attribute(directive *d, const token *keyword)
{
    const bool is_xmp = follows_xmp(d->in->unit);

    if (is_xmp ? !is_among(keyword->text, "nodes template distribute align shadow dimension")
               : is_word(keyword, "nodes")) {
        fail(keyword->at, "'%.40s' is no attribute of %s", keyword->text,
             is_xmp ? "XcalableMP" : "HPF");
    } else if (is_xmp && is_word(keyword, "shadow")) {
        d->said.shadow = parse_arguments(&d->c);
    } else if (is_among(keyword->text, "distribute redistribute")) {
        parse_distribution(d);
    } else if (is_among(keyword->text, "align realign")) {
        parse_alignment(d);
    } else if (is_among(keyword->text, "template processors nodes")) {
        d->declares = is_word(keyword, "template") ? TEMPLATE : PROCESSORS;
    } else if (is_among(keyword->text, "dynamic inherit")) {
        d->said.is_dynamic |= is_word(keyword, "dynamic");
        d->said.inherits |= is_word(keyword, "inherit");
    } else if (is_among(keyword->text, "dimension shadow range")) {
        d->shape = is_word(keyword, "dimension") ? d->c.next : d->shape;
        if (is_word(d->c.next, "("))
            d->c.next = after_group(d->c.next);
    } else {
        fail(keyword->at, "'%.40s' is no attribute of HPF", keyword->text);
    }
}

/* In XcalableMP, a template may leave its bounds open, and a node array its last extent. */
static bool has_valid_shape(const symbol *s)
{
    if (!follows_xmp(s->scope->unit))
        return s->rank >= 0 && s->shape == EXPLICIT_SHAPE;
    FOR_EACH(const expression, range, s->bounds)
        if (s->kind == PROCESSORS && operand(range, 0))
            return false;
    return s->rank > 0 && s->shape != (s->kind == TEMPLATE ? ASSUMED_SIZE : ASSUMED_SHAPE);
}

/* What follows `nodes q(4) =`: an asterisk, or a section of other nodes. */
static expression *parse_node_section(directive *d)
{
    if (accept(&d->c, "*"))
        return new_expression(VERBATIM, "*", d->said.at);
    expression *section = parse_designator(&d->c);

    section->symbol =
        section->kind <= APPLICATION && section->text ? find_symbol(d->in, section->text) : NULL;
    if (!section->symbol || section->symbol->kind != PROCESSORS ||
        section->operands.count > MOST_DIMS)
        fail(section->at, "expected a section of a node array that is declared before this one");
    FOR_EACH(expression, e, section->operands)
        resolve(d->in, e);
    return section;
}

static symbol *parse_entity(directive *d)
{
    const token *name = d->c.next;
    token *shape = d->shape;

    expect_name(&d->c);
    if (d->c.failure)
        require_end(&d->c, "directive");
    if (d->declares != VARIABLE) {
        symbol *s = declare_symbol(d->in, name->text, name->at);
        if (s->kind != d->declares && (has(s, ~0U) || s->rank != 0 || s->kind != VARIABLE))
            fail(name->at, "'%s' is declared as something else too", name->text);
        if (is_word(d->c.next, "("))
            d->c.next = after_group(shape = d->c.next);
        if (is_word(d->c.next, "["))
            fail(name->at, "square brackets are XMP/C, which is not supported; use parentheses");
        if (d->declares == PROCESSORS && follows_xmp(d->in->unit) && accept(&d->c, "="))
            s->value = parse_node_section(d);
        s->kind = d->declares;
        s->type = (data_type){INTEGER, 8, NULL};
        if (shape)
            set_shape(s, shape);
        if (s->rank > MOST_DIMS || !has_valid_shape(s))
            fail(name->at, "'%s' needs explicit bounds in at most %d dimensions", name->text,
                 MOST_DIMS);
        return s;
    }
    if (is_word(d->c.next, "%"))
        fail(name->at, "mapped components are not supported");
    symbol *s = find_symbol(d->in, name->text);
    if (!s && d->in->implicit_none)
        fail(name->at, "'%s' is not declared", name->text);
    return s ? s : declare_symbol(d->in, name->text, name->at);
}

static bool is_combined(const token *t)
{
    while (t->kind != TOKEN_END && !is_word(t, "::"))
        t = is_word(t, "(") ? after_group(t) : t + 1;
    return t->kind != TOKEN_END;
}

mapping parse_mapping(scope *in, token *first, list *symbols)
{
    directive d = {.in = in, .c = {.next = first + 1}, .said = {.at = first->at}};
    const bool maps_one = (is_among(first->text, "distribute redistribute align realign") ||
                           (is_word(first, "shadow") && follows_xmp(in->unit))) &&
                          first[1].kind == TOKEN_NAME;

    if (is_combined(first)) {
        for (d.c.next = first; !is_word(d.c.next, "::") && d.c.next->kind != TOKEN_END;
             accept(&d.c, ","))
            parse_attribute(&d, d.c.next++);
        expect(&d.c, "::");
    } else if (maps_one) {
        list_add(symbols, parse_entity(&d));
        parse_attribute(&d, first);
    } else {
        parse_attribute(&d, first);
    }
    while (d.c.next->kind != TOKEN_END && (symbols->count == 0 || accept(&d.c, ","))) {
        list_add(symbols, parse_entity(&d));
        if (is_among(first->text, "shadow range") && is_word(d.c.next, "("))
            d.c.next = after_group(d.c.next);
    }
    require_end(&d.c, "directive");
    return d.said;
}

bool parse_remapping(const statement *s, list *symbols, mapping *result)
{
    if (s->directive)
        return false;
    if (!is_among(s->token->text, "redistribute realign")) {
        /* Shadows and owners are derived, so these can say nothing that is needed. */
        if (!is_among(s->token->text,
                      "on onhome end endon local resident reflect task_region asynchronous "
                      "async asyncwait asyncid index_reuse sequence nosequence no"))
            fail(s->at,
                 is_among(s->token->text,
                          "align distribute dynamic inherit processors template shadow")
                     ? "'%.40s' belongs among the declarations of a procedure or module"
                     : "'%.40s' is no directive of HPF",
                 s->token->text);
        return false;
    }
    *result = parse_mapping(s->scope, s->token, symbols);
    FOR_EACH(symbol, named, *symbols)
        check_mapping(s->scope, named, result);
    return true;
}
