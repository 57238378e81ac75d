/* Parsing XcalableMP's executable directives, and giving units the names of its library. */
#include "parse/xmp.h"

#include "base/settings.h"
#include "parse/internal.h"

/* What may follow each name. OpenACC's `acc` is accepted, as the arrays' memory is known anyway. */
static const struct {
    const char *name, *clauses;
} forms[] = {{"loop", "( on reduction expand margin peel_and_wait"},
             {"array", "on"},
             {"task", "on nocomm"},
             {"tasks", ""},
             {"template_fix", "("},
             {"reflect", "( width orthogonal async acc"},
             {"reduce_shadow", "( width orthogonal async acc"},
             {"gmove", "in out async acc"},
             {"barrier", "on acc"},
             {"reduction", "on async acc"},
             {"bcast", "( from on async acc"},
             {"wait_async", "( on acc"}};

bool is_in_xmp_lib(const char *name)
{
    return strncmp(name, "xmp_", 4) == 0 &&
           is_among(name + 4,
                    "desc node_num num_nodes all_node_num all_num_nodes wtime wtick test_async "
                    "get_mpi_comm init finalize init_mpi finalize_mpi nodes_ndims nodes_index "
                    "nodes_size nodes_attr nodes_equiv template_fixed template_ndims "
                    "template_lbound template_ubound dist_format dist_blocksize dist_gblockmap "
                    "dist_nodes dist_axis align_axis align_offset align_replicated align_template "
                    "array_ndims array_lshadow array_ushadow array_lbound array_ubound array_gtol "
                    "entire_nodes executing_nodes equivalence_nodes not_distributed block cyclic "
                    "gblock");
}

bool is_xmp_intrinsic(const char *name)
{
    return name && strncmp(name, "xmp_", 4) == 0 &&
           is_among(name + 4, "transpose matmul pack unpack gather scatter sort_up sort_down");
}

static expression *kept(xmp_directive *d, expression *e)
{
    list_add(&d->expressions, e);
    return e;
}

static void parse_reference(cursor *c, xmp_directive *d, xmp_reference *reference)
{
    const position at = c->next->at;

    if (accept(c, "*"))
        return;
    reference->name = kept(d, new_expression(NAME, expect_name(c), at));
    if (is_word(c->next, "["))
        fail(c->next->at, "square brackets are XMP/C, which is not supported; use parentheses");
    if (is_word(c->next, "("))
        reference->subscripts = parse_arguments(c);
    if (reference->subscripts.count > MOST_DIMS)
        fail(at, "'%s' may have at most %d subscripts", reference->name->text, MOST_DIMS);
    FOR_EACH(expression, e, reference->subscripts)
        kept(d, e);
}

static void parse_widths(cursor *c, xmp_directive *d, const char *mark)
{
    if (d->widths.count > 0)
        fail(c->next->at, "the directive has its widths already");
    expect(c, "(");
    do {
        xmp_width *width = NEW(xmp_width);
        if ((width->is_marked = accept(c, "/"))) {
            expect(c, mark);
            expect(c, "/");
        }
        width->lo = kept(d, parse_expression(c));
        width->hi = accept(c, ":") ? kept(d, parse_expression(c)) : width->lo;
        list_add(&d->widths, width);
    } while (accept(c, ","));
    expect(c, ")");
}

static void parse_reductions(cursor *c, xmp_directive *d)
{
    expect(c, "(");
    const token *kind = c->next;
    const bool locates = is_among(kind->text, "firstmax firstmin lastmax lastmin");

    if (locates ? !same(d->name, "loop")
                : !is_among(kind->text, "+ - * .and. .or. .eqv. .neqv. max min iand ior ieor"))
        fail(kind->at, "'%.40s' is no kind of reduction%s", kind->text,
             locates ? " outside LOOP" : "");
    c->next++;
    expect(c, ":");
    do {
        xmp_reduction *r = NEW(xmp_reduction);
        *r = (xmp_reduction){.kind = kind, .variable = kept(d, parse_designator(c))};
        if (locates && accept(c, "/")) {
            do
                list_add(&r->locations, kept(d, parse_designator(c)));
            while (accept(c, ","));
            expect(c, "/");
        }
        list_add(&d->reductions, r);
    } while (accept(c, ","));
    expect(c, ")");
}

static void parse_clause(cursor *c, xmp_directive *d)
{
    const char *word = (c->next++)->text;

    if (is_among(word, "on from")) {
        parse_reference(c, d, same(word, "on") ? &d->on : &d->from);
    } else if (same(word, "reduction")) {
        parse_reductions(c, d);
    } else if (is_among(word, "width expand margin")) {
        parse_widths(c, d, same(word, "width") ? "periodic" : "unbound");
        d->is_margin = same(word, "margin");
    } else if (is_among(word, "async peel_and_wait")) {
        /* Communication is complete before the next statement, so there is nothing to wait for. */
        parse_arguments(c);
    }
    d->is_orthogonal |= same(word, "orthogonal");
    d->is_in |= same(word, "in");
    d->is_out |= same(word, "out");
}

static void parse_clauses(cursor *c, xmp_directive *d, const char *clauses)
{
    if (clauses[0] == '(' && (is_word(c->next, "(") || !is_among(d->name, "loop template_fix")))
        d->variables = parse_arguments(c);
    FOR_EACH(expression, e, d->variables)
        kept(d, same(d->name, "template_fix") ? operand(e, 0) : e);
    if (same(d->name, "template_fix"))
        parse_reference(c, d, &d->on);
    if (same(d->name, "reduction"))
        parse_reductions(c, d);
    for (accept(c, ","); c->next->kind == TOKEN_NAME && is_among(c->next->text, clauses);
         accept(c, ","))
        parse_clause(c, d);
    require_end(c, "directive");
    if (!d->on.name && is_among(d->name, "loop array task template_fix"))
        fail(d->at, "'%s' needs the name of a template%s", d->name,
             is_among(d->name, "loop task") ? " or a node array after ON" : "");
}

bool ends_xmp_construct(const logical_line *line, const char *words)
{
    return line && line->is_xmp && accept_words(&(cursor){.next = line->token}, words);
}

static void parse_region(parser *p, statement *s)
{
    const char *ending = format("end %s", s->directive->name);

    enter_nesting(p, s->at);
    const list body = parse_block(p, 0);
    p->depth--;
    set_body(s, &body);
    if (!ends_xmp_construct(peek_line(p), ending))
        fail(peek_line(p) ? peek_line(p)->token->at : s->at,
             "the construct that begins on line %d needs its '%s'", s->at.line, ending);
    s->last_line = peek_line(p)->token->at.line;
    p->next++;
}

void parse_xmp_directive(parser *p, statement *s)
{
    xmp_directive *d = s->directive = NEW(xmp_directive);

    *d = (xmp_directive){.name = s->token->text, .at = s->at};
    if (is_among(d->name, "coarray local_alias image post wait lock unlock"))
        fail(s->at, "'%s' belongs to the local view, and coarrays are not supported", d->name);
    if (is_among(d->name, "nodes template distribute align shadow dimension"))
        return;
    for (size_t f = 0; f < sizeof forms / sizeof *forms; f++) {
        if (same(d->name, forms[f].name)) {
            parse_clauses(&(cursor){.next = s->token + 1}, d, forms[f].clauses);
            if (is_among(d->name, "task tasks"))
                parse_region(p, s);
            return;
        }
    }
    fail(s->at, "'%.40s' is no directive of XcalableMP's global view", d->name);
}

void attach_xmp_directives(const list *block)
{
    FOR_EACH(const statement, s, *block) {
        statement *next = s_at + 1 < block->count ? block->item[s_at + 1] : NULL;
        if (s->kind != DIRECTIVE || !is_prefix(s->directive))
            continue;
        const bool is_loop = same(s->directive->name, "loop");
        if (!next || next->kind != (is_loop ? DO : ASSIGNMENT))
            fail(s->at, "'%s' must come just before %s", s->directive->name,
                 is_loop ? "a DO with an index" : "an assignment");
        next->directive = s->directive;
    }
}

static list library_names(const list *lines)
{
    list names = {0};
    table seen = {0};

    FOR_EACH(const logical_line, line, *lines) {
        for (token *t = line->token; t->kind != TOKEN_END; t++) {
            if (t->kind == TOKEN_NAME && is_in_xmp_lib(t->text) && !table_find(&seen, t->text)) {
                table_set(&seen, t->text, t);
                list_add(&names, t);
            }
        }
    }
    return names;
}

bool is_xmp_source(const list *lines)
{
    const logical_line *first[2] = {NULL, NULL};

    FOR_EACH(const logical_line, line, *lines)
        if (line->is_directive && !first[line->is_xmp])
            first[line->is_xmp] = line;
    if (first[0] && first[1])
        fail(first[0]->token->at, "this directive is HPF's, but that on line %d is XcalableMP's",
             first[1]->token->at.line);
    return first[1] || (!first[0] && library_names(lines).count > 0);
}

void use_xmp_lib(unit *u)
{
    static const char *const words[] = {"use", "xmp_lib", ",", "only", ":"};
    enum { WORDS = sizeof words / sizeof *words };
    const list names = library_names(&u->lines);

    if (names.count == 0)
        return;
    const size_t count = WORDS + 2 * (size_t)names.count - 1;
    token *tokens = allocate((count + 3) * sizeof *tokens);
    for (size_t n = 0; n < count + 3; n++) {
        const char *word = n >= count        ? ""
                           : n < WORDS       ? words[n]
                           : (n - WORDS) % 2 ? ","
                                             : ((token *)names.item[(n - WORDS) / 2])->text;
        const bool is_sign = is_among(word, ", :");
        tokens[n] = (token){n >= count ? TOKEN_END
                            : is_sign  ? TOKEN_SIGN
                                       : TOKEN_NAME,
                            !is_sign, word, u->at};
    }
    statement *use = parse_simple(tokens);
    use->next = u->body;
    u->body = use;
}
