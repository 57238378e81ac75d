/* Statements of one line. One that is not understood stays as its tokens. */
#include "parse/internal.h"

static const char declarations[] =
    "allocatable asynchronous automatic bind common contiguous data dimension entry equivalence "
    "external format implicit import include intent intrinsic namelist optional parameter pointer "
    "private procedure protected public save static target use value volatile";

statement *new_statement(statement_kind kind, position at)
{
    statement *s = NEW(statement);

    *s = (statement){.kind = kind, .at = at, .last_line = at.line};
    return s;
}

void set_body(statement *parent, const list *children)
{
    statement **link = &parent->body;

    FOR_EACH(statement, child, *children) {
        child->parent = parent;
        *link = child;
        link = &child->next;
    }
    *link = NULL;
}

bool skip_type(cursor *c)
{
    if (accept_words(c, "double precision") || accept_words(c, "double complex"))
        return true;
    if (c->next->kind != TOKEN_NAME ||
        !(is_among(c->next->text, "integer real complex logical character byte") ||
          (is_among(c->next->text, "type class") && is_word(c->next + 1, "("))))
        return false;
    c->next++;
    if (accept(c, "*") && c->next->kind == TOKEN_INTEGER)
        c->next++;
    else if (is_word(c->next, "("))
        c->next = after_group(c->next);
    return true;
}

static const token *after_designator(const token *t)
{
    if ((t++)->kind != TOKEN_NAME)
        return t - 1;
    while (is_word(t, "(") || is_word(t, "[") || (is_word(t, "%") && t[1].kind == TOKEN_NAME))
        t = is_word(t, "%") ? t + 2 : after_group(t);
    return t;
}

bool is_assignment(const token *first)
{
    const token *sign = after_designator(first);

    return sign > first && (is_word(sign, "=") || is_word(sign, "=>"));
}

/* Labels that a call or an I/O statement may go to. */
static void note_exits(statement *s, const list *arguments)
{
    FOR_EACH(const expression, e, *arguments) {
        if (e->kind == VERBATIM && e->text[0] == '*' && e->text[1])
            list_add(&s->labels, e->text + 1);
        else if (s->kind == TRANSFER && is_among(e->keyword, "err end eor") && e->kind == LITERAL)
            list_add(&s->labels, e->text);
    }
}

static void parse_transfer(statement *s, cursor *c, const char *keyword)
{
    const bool has_format = is_among(keyword, "print read");
    const position at = c->next->at;

    s->kind = TRANSFER;
    s->text = same(keyword, "print") ? "write" : keyword;
    if (is_word(c->next, "(") && !same(keyword, "print")) {
        s->controls = parse_arguments(c);
    } else {
        if (has_format)
            list_add(&s->controls, new_expression(VERBATIM, "*", at));
        list_add(&s->controls,
                 accept(c, "*") ? new_expression(VERBATIM, "*", at) : parse_expression(c));
    }
    note_exits(s, &s->controls);
    accept(c, ",");
    while (c->next->kind != TOKEN_END && (s->items.count == 0 || accept(c, ",")))
        list_add(&s->items, parse_item(c));
    require_end(c, "input or output statement");
}

static void parse_labels(statement *s, cursor *c)
{
    do
        if (c->next->kind == TOKEN_INTEGER)
            list_add(&s->labels, (c->next++)->text);
    while (accept(c, ","));
}

static void parse_choice(statement *s, cursor *c)
{
    s->cut[0] = c->next;
    s->value = parse_expression(c);
    s->cut[1] = c->next;
}

/* An assigned GO TO has no labels here, and so counts as going anywhere. */
static void parse_jump(statement *s, cursor *c)
{
    const bool is_computed = accept(c, "(");

    s->kind = JUMP;
    if (c->next->kind == TOKEN_NAME)
        return;
    parse_labels(s, c);
    if (is_computed) {
        expect(c, ")");
        s->cut[0] = c->next;
        accept(c, ",");
        parse_choice(s, c);
    }
    require_end(c, "GO TO");
}

static void parse_allocation(statement *s, cursor *c, const char *keyword)
{
    const list arguments = parse_arguments(c);

    s->kind = ALLOCATION;
    s->text = keyword;
    FOR_EACH(expression, e, arguments)
        list_add(e->keyword ? &s->controls : &s->items, e);
    /* `allocate (real :: x)` has been read as a triplet. */
    FOR_EACH(const expression, e, s->items)
        if (e->kind == TRIPLET)
            s->kind = OTHER;
}

static statement_kind plain_kind(cursor *c)
{
    static const struct {
        const char *words;
        statement_kind kind;
    } kinds[] = {{"continue", CONTINUE}, {"return", RETURN}, {"stop", STOP},
                 {"error stop", STOP},   {"exit", EXIT},     {"cycle", CYCLE}};

    for (size_t k = 0; k < sizeof kinds / sizeof *kinds; k++)
        if (accept_words(c, kinds[k].words))
            return kinds[k].kind;
    return skip_type(c) || is_among(c->next->text, declarations) ? DECLARATION : OTHER;
}

statement *parse_simple(token *first)
{
    statement *s = new_statement(OTHER, first->at);
    cursor c = {.next = first};

    s->token = first;
    if (is_assignment(first)) {
        s->kind = ASSIGNMENT;
        s->target = parse_designator(&c);
        expect(&c, "=");
        s->value = parse_expression(&c);
    } else if (accept(&c, "call")) {
        s->kind = CALL;
        s->value = parse_designator(&c);
        note_exits(s, &s->value->operands);
    } else if (accept_words(&c, "go to")) {
        parse_jump(s, &c);
        return s;
    } else if (accept(&c, "if")) {
        s->kind = JUMP;
        expect(&c, "(");
        parse_choice(s, &c);
        expect(&c, ")");
        parse_labels(s, &c);
        require_end(&c, "arithmetic IF");
    } else if (accept_words(&c, "end file")) {
        parse_transfer(s, &c, "endfile");
    } else if (is_among(first->text,
                        "read write print open close inquire rewind backspace flush wait")) {
        parse_transfer(s, &c, (c.next++)->text);
    } else if (is_among(first->text, "allocate deallocate")) {
        parse_allocation(s, &c, (c.next++)->text);
    } else if (is_among(first->text, "sync codimension critical lock unlock")) {
        fail(first->at, "coarrays are not supported");
    } else {
        s->kind = plain_kind(&c);
        if ((s->kind == EXIT || s->kind == CYCLE) && c.next->kind == TOKEN_NAME)
            s->name = c.next->text;
        return s;
    }
    if (c.failure || c.next->kind != TOKEN_END || s->kind == OTHER)
        *s = (statement){.kind = OTHER, .at = s->at, .last_line = s->at.line, .token = first};
    return s;
}
