/* Blocks of statements, and the constructs that hold them. */
#include "base/settings.h"
#include "parse/internal.h"

#include <stdlib.h>

static statement *parse_statement(parser *p, token *first, bool may_open);

void enter_nesting(parser *p, position at)
{
    if (++p->depth > MOST_NESTING)
        fail(at, "constructs may be nested at most %d deep", MOST_NESTING);
}

static bool begins_with(const logical_line *line, const char *words)
{
    return line && !line->is_directive && accept_words(&(cursor){.next = line->token}, words) &&
           !is_assignment(line->token);
}

static bool ends_block(const logical_line *line)
{
    static const char *const endings[] = {
        "end do",    "end if",   "end select",    "end where", "end forall", "end associate",
        "end block", "else if",  "else where",    "else",      "case",       "case default",
        "type is",   "class is", "class default", "rank",      "contains"};

    for (size_t e = 0; e < sizeof endings / sizeof *endings; e++)
        if (begins_with(line, endings[e]))
            return true;
    return ends_unit(line) || ends_xmp_construct(line, "end task") ||
           ends_xmp_construct(line, "end tasks");
}

static void close_construct(parser *p, statement *s, const char *words)
{
    const logical_line *line = peek_line(p);

    if (!begins_with(line, words))
        fail(line ? line->token->at : s->at, "the construct that begins on line %d needs its '%s'",
             s->at.line, words);
    s->end_label = line->label;
    s->last_line = line->token->at.line;
    list_add(&s->lines, line);
    p->next++;
}

static void parse_body(parser *p, statement *s, int end_label)
{
    const list body = parse_block(p, end_label);

    set_body(s, &body);
    if (body.count > 0)
        s->last_line = ((const statement *)body.item[body.count - 1])->last_line;
}

static expression *parse_condition(cursor *c)
{
    expect(c, "(");
    expression *condition = parse_expression(c);
    expect(c, ")");
    return condition;
}

/* What follows IF, WHERE or FORALL on the same line. */
static void parse_action(parser *p, statement *s, const cursor *c, const char *what)
{
    list body = {0};

    if (c->failure || c->next->kind == TOKEN_END)
        require_end(&(cursor){.next = c->next, .failure = c->failure ? c->failure : c->next}, what);
    list_add(&body, parse_statement(p, c->next, false));
    set_body(s, &body);
}

static statement *add_arm(list *arms, token *first, expression *condition)
{
    statement *arm = new_statement(ARM, first->at);

    arm->token = first;
    arm->value = condition;
    list_add(arms, arm);
    return arm;
}

static void parse_if_or_where(parser *p, statement *s, cursor *c, bool may_open)
{
    const bool is_if = s->kind == IF;
    list arms = {0};
    statement *arm = add_arm(&arms, s->token, parse_condition(c));
    const bool opens = may_open && !c->failure &&
                       (is_if ? is_word(c->next, "then") && !c->next[1].kind : !c->next->kind);

    if (!opens)
        parse_action(p, arm, c, is_if ? "IF" : "WHERE");
    while (opens) {
        parse_body(p, arm, 0);
        const logical_line *line = peek_line(p);
        const bool has_condition = begins_with(line, is_if ? "else if" : "else where");
        if (!has_condition && !begins_with(line, "else")) {
            close_construct(p, s, is_if ? "end if" : "end where");
            break;
        }
        cursor next = {.next = line->token};
        accept_words(&next, !has_condition ? "else" : is_if ? "else if" : "else where");
        arm = add_arm(&arms, line->token, is_word(next.next, "(") ? parse_condition(&next) : NULL);
        if (next.failure)
            require_end(&next, "condition");
        p->next++;
    }
    set_body(s, &arms);
}

static void parse_select(parser *p, statement *s, const char *arm_words)
{
    list arms = {0};

    while (peek_line(p) && is_among(peek_line(p)->token->text, arm_words)) {
        statement *arm = add_arm(&arms, peek_line(p)->token, NULL);
        p->next++;
        parse_body(p, arm, 0);
    }
    set_body(s, &arms);
    close_construct(p, s, "end select");
}

static expression *parse_range(cursor *c, const char *separator)
{
    expression *range = new_expression(TRIPLET, NULL, c->next->at);

    list_add(&range->operands, parse_expression(c));
    expect(c, separator);
    list_add(&range->operands, parse_expression(c));
    list_add(&range->operands, accept(c, separator) ? parse_expression(c) : NULL);
    return range;
}

/* The indices and mask of FORALL or DO CONCURRENT. */
static void parse_indices(statement *s, cursor *c)
{
    expect(c, "(");
    if (is_word(c->next, "integer") && skip_type(c))
        expect(c, "::");
    do {
        if (c->next->kind != TOKEN_NAME || !is_word(c->next + 1, "=")) {
            s->mask = parse_expression(c);
            break;
        }
        statement *loop = new_statement(DO, s->at);
        loop->target = new_expression(NAME, c->next->text, c->next->at);
        c->next += 2;
        loop->value = parse_range(c, ":");
        loop->independent = true;
        list_add(&s->items, loop);
    } while (accept(c, ","));
    expect(c, ")");
    if (c->failure || s->items.count == 0)
        fail(c->failure ? c->failure->at : s->at, "expected indices such as (i = 1:n)");
}

static void parse_names(cursor *c, list *names)
{
    expect(c, "(");
    do
        list_add(names, expect_name(c));
    while (accept(c, ","));
    expect(c, ")");
}

/* A labelled DO may end on END DO, or on any statement, which several loops may share. */
static void parse_loop_body(parser *p, statement *s, int end_label)
{
    parse_body(p, s, end_label);
    const logical_line *last = p->lines->item[p->next - 1];

    if (end_label == 0 || last->label != end_label || !s->body)
        close_construct(p, s, "end do");
}

static void parse_do(parser *p, statement *s, cursor *c)
{
    const int end_label =
        c->next->kind == TOKEN_INTEGER ? (int)(strtol((c->next++)->text, NULL, 10) % 100000) : 0;

    accept(c, ",");
    if (is_word(c->next + 1, "(") && accept(c, "concurrent")) {
        s->kind = FORALL;
        s->independent = true;
        s->text = "concurrent";
        parse_indices(s, c);
        while (accept(c, "local"))
            parse_names(c, &s->private_names);
        while (accept(c, "shared") || accept(c, "default"))
            parse_names(c, &(list){0});
    } else if (c->next->kind == TOKEN_END || (is_word(c->next + 1, "(") && accept(c, "while"))) {
        s->kind = WHILE;
        s->value = c->next->kind == TOKEN_END ? NULL : parse_condition(c);
    } else {
        s->target = new_expression(NAME, c->next->text, c->next->at);
        expect_name(c);
        expect(c, "=");
        s->value = parse_range(c, ",");
    }
    require_end(c, "DO statement");
    parse_loop_body(p, s, end_label);
}

/* The constructs that have no form of one line. */
static bool parse_long_construct(parser *p, statement *s, cursor *c)
{
    if (accept(c, "do")) {
        s->kind = DO;
        parse_do(p, s, c);
    } else if (accept_words(c, "select case")) {
        s->kind = SELECT;
        s->value = parse_condition(c);
        require_end(c, "SELECT CASE");
        parse_select(p, s, "case");
    } else if (accept_words(c, "select type") || accept_words(c, "select rank")) {
        parse_select(p, s, "type class rank");
    } else if (accept(c, "associate") || (c->next[1].kind == TOKEN_END && accept(c, "block"))) {
        parse_body(p, s, 0);
        close_construct(p, s, is_word(s->token, "block") ? "end block" : "end associate");
    } else {
        return false;
    }
    return true;
}

static bool parse_construct(parser *p, statement *s, cursor *c, bool may_open)
{
    const bool has_parenthesis = is_word(c->next + 1, "(");

    if (has_parenthesis &&
        (is_word(c->next, "where") ||
         (is_word(c->next, "if") && after_group(c->next + 1)->kind != TOKEN_INTEGER))) {
        s->kind = is_word(c->next++, "if") ? IF : WHERE;
        parse_if_or_where(p, s, c, may_open);
    } else if (has_parenthesis && accept(c, "forall")) {
        s->kind = FORALL;
        parse_indices(s, c);
        if (may_open && c->next->kind == TOKEN_END) {
            parse_body(p, s, 0);
            close_construct(p, s, "end forall");
        } else {
            parse_action(p, s, c, "FORALL");
        }
    } else {
        return may_open && parse_long_construct(p, s, c);
    }
    return true;
}

static statement *parse_statement(parser *p, token *first, bool may_open)
{
    const bool is_named = first->kind == TOKEN_NAME && is_word(first + 1, ":");
    statement *s = new_statement(SCOPED, first->at);
    cursor c = {.next = is_named ? first + 2 : first};

    s->name = is_named ? first->text : NULL;
    s->token = c.next;
    enter_nesting(p, first->at);
    if (is_assignment(c.next) || !parse_construct(p, s, &c, may_open))
        s = parse_simple(first);
    p->depth--;
    return s;
}

/* Reductions are found without being named, and the home follows from the stores. */
static void apply_independent(statement *s, token *directive)
{
    cursor c = {.next = directive + 1};

    if (!s || (s->kind != DO && s->kind != FORALL))
        fail(directive->at, "INDEPENDENT must come just before a DO with an index, or a FORALL");
    s->independent = true;
    while (c.next->kind != TOKEN_END) {
        if (accept(&c, "new"))
            parse_names(&c, &s->private_names);
        else if (is_word(c.next, "("))
            c.next = after_group(c.next);
        else if (is_among(c.next->text, ", reduction on home onhome ext_home local resident"))
            c.next++;
        else
            break;
    }
    require_end(&c, "INDEPENDENT directive");
}

list parse_block(parser *p, int end_label)
{
    token *independent = NULL;
    list block = {0};

    for (logical_line *line = NULL; (line = peek_line(p)) && !ends_block(line);) {
        statement *s = line->is_directive ? NULL : parse_definition(p);
        p->next += !s;
        if (line->is_directive && !line->is_xmp && is_word(line->token, "independent")) {
            independent = line->token;
            continue;
        }
        if (line->is_directive) {
            s = new_statement(DIRECTIVE, line->token->at);
            s->token = line->token;
            if (line->is_xmp)
                parse_xmp_directive(p, s);
        } else if (!s) {
            s = parse_statement(p, line->token, true);
        }
        s->label = line->label;
        list_add(&block, s);
        if (independent && s->kind != DIRECTIVE) {
            apply_independent(s, independent);
            independent = NULL;
        }
        if (end_label && ((const logical_line *)p->lines->item[p->next - 1])->label == end_label)
            break;
    }
    if (independent)
        apply_independent(NULL, independent);
    attach_xmp_directives(&block);
    return block;
}
