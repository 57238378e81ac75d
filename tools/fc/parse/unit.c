/* Program units, interface blocks, and definitions of types. */
#include "parse/internal.h"

bool ends_unit(const logical_line *line)
{
    static const char *const endings[] = {"end program",   "end module",     "end submodule",
                                          "end function",  "end subroutine", "end procedure",
                                          "end block data"};

    if (line->is_directive || is_assignment(line->token))
        return false;
    for (size_t e = 0; e < sizeof endings / sizeof *endings; e++)
        if (accept_words(&(cursor){.next = line->token}, endings[e]))
            return true;
    return is_word(line->token, "end") && line->token[1].kind == TOKEN_END;
}

static void parse_prefixes(cursor *c, unit *u)
{
    for (;;) {
        token *first = c->next;
        if (is_word(first, "extrinsic") && is_word(first + 1, "(")) {
            c->next = after_group(first + 1);
            for (const token *t = first; t < c->next; t++)
                u->local |= strcasestr(t->text, "local") != NULL;
        } else if (!u->type && skip_type(c)) {
            u->type = first;
        } else if (is_among(first->text, "pure impure simple elemental recursive non_recursive") ||
                   (is_word(first, "module") && first[2].kind != TOKEN_END &&
                    !is_word(first + 1, "procedure"))) {
            u->pure |= is_word(first, "pure");
            u->simple |= is_word(first, "simple");
            u->elemental |= is_word(first, "elemental");
            u->recursive |= is_word(first, "recursive");
            c->next++;
        } else {
            return;
        }
    }
}

static bool parse_procedure_heading(cursor *c, unit *u)
{
    if (!is_among(c->next->text, "subroutine function") || c->next[1].kind != TOKEN_NAME)
        return false;
    u->kind = is_word(c->next++, "function") ? FUNCTION : SUBROUTINE;
    u->result = u->name = expect_name(c);
    if (is_word(c->next, "(")) {
        const list arguments = parse_arguments(c);
        FOR_EACH(const expression, e, arguments)
            list_add(&u->arguments, e->text ? e->text : "*");
    }
    for (; c->next->kind != TOKEN_END; c->next++)
        if (is_word(c->next, "result") && c->next[2].kind == TOKEN_NAME)
            u->result = c->next[2].text;
    require_end(c, "heading");
    return true;
}

/* False if the line is none; the unit is then untouched. */
static bool parse_heading(logical_line *line, unit *result)
{
    cursor c = {.next = line->token};
    unit u = *result;

    if (line->is_directive || is_assignment(line->token))
        return false;
    parse_prefixes(&c, &u);
    u.heading = line;
    u.keyword = c.next;
    if (accept_words(&c, "block data")) {
        u.kind = BLOCK_DATA;
        u.name = c.next->text;
    } else if (u.parent && !u.is_interface && accept_words(&c, "module procedure")) {
        u.kind = SUBROUTINE;
        u.is_separate = true;
        u.name = expect_name(&c);
    } else if (!u.parent && is_among(c.next->text, "program module submodule")) {
        u.kind = is_word(c.next, "program")  ? PROGRAM
                 : is_word(c.next, "module") ? MODULE
                                             : SUBMODULE;
        c.next = is_word(c.next + 1, "(") ? after_group(c.next + 1) : c.next + 1;
        u.name = expect_name(&c);
    } else if (!parse_procedure_heading(&c, &u)) {
        return false;
    }
    u.pure |= u.elemental;
    for (const token *t = line->token; t < u.keyword; t++)
        u.pure &= !is_word(t, "impure");
    *result = u;
    return true;
}

static void keep_lines(const parser *p, int first, list *lines)
{
    for (int n = first; n < p->next; n++)
        list_add(lines, p->lines->item[n]);
}

static unit *parse_unit(parser *p, unit *parent, bool is_interface)
{
    logical_line *line = peek_line(p);
    const int first = p->next;
    unit *u = NEW(unit);

    *u = (unit){
        .name = "main", .at = line->token->at, .parent = parent, .is_interface = is_interface};
    u->local = parent && parent->local;
    if (parse_heading(line, u))
        p->next++;
    else if (parent)
        fail(u->at, "expected a SUBROUTINE or FUNCTION, or the END of '%s'", parent->name);
    enter_nesting(p, u->at);
    unit *outer = p->unit;
    statement holder = {0};
    p->unit = u;
    const list body = parse_block(p, 0);
    p->unit = outer;
    set_body(&holder, &body);
    u->body = holder.body;
    FOR_STATEMENTS(s, u->body)
        s->parent = NULL;
    if ((line = peek_line(p)) && is_word(line->token, "contains"))
        for (p->next++; (line = peek_line(p)) && !ends_unit(line);)
            list_add(&u->contained, parse_unit(p, u, false));
    if (!line)
        fail(u->at, "'%s' has no END", u->name);
    if (!ends_unit(line))
        fail(line->token->at, "this belongs to no construct that is open");
    u->end = line;
    p->next++;
    p->depth--;
    keep_lines(p, first, &u->lines);
    u->is_xmp = p->is_xmp;
    if (p->is_xmp && (!parent || is_interface))
        use_xmp_lib(u);
    return u;
}

statement *parse_definition(parser *p)
{
    token *t = peek_line(p)->token;
    const bool is_interface =
        is_word(t, "interface") || (is_word(t, "abstract") && is_word(t + 1, "interface"));
    const char *ending = is_interface                                 ? "end interface"
                         : is_word(t, "enum")                         ? "end enum"
                         : is_word(t, "type") && !is_word(t + 1, "(") ? "end type"
                                                                      : NULL;
    const int first = p->next;

    if (!ending || is_assignment(t))
        return NULL;
    statement *s = new_statement(DEFINITION, t->at);
    s->token = t;
    for (p->next++;;) {
        logical_line *line = peek_line(p);
        if (!line)
            fail(s->at, "this needs its '%s'", ending);
        if (accept_words(&(cursor){.next = line->token}, ending))
            break;
        if (line->is_directive && !is_among(line->token->text, "sequence no nosequence"))
            fail(line->token->at, is_interface ? "a directive belongs inside an interface body"
                                               : "mapped components are not supported");
        if (is_interface && parse_heading(line, &(unit){.parent = p->unit, .is_interface = true}))
            list_add(&s->items, parse_unit(p, p->unit, true));
        else
            p->next++;
    }
    p->next++;
    keep_lines(p, first, &s->lines);
    return s;
}

list parse_file(const list *lines)
{
    parser p = {.lines = lines, .is_xmp = is_xmp_source(lines)};
    list units = {0};

    while (peek_line(&p))
        list_add(&units, parse_unit(&p, NULL, false));
    return units;
}
