/* Expressions, by precedence climbing. */
#include "base/settings.h"
#include "parse/internal.h"

enum {
    DEFINED_BINARY = 1,
    NOT = 5,
    RELATION,
    CONCATENATION,
    ADDITION,
    MULTIPLICATION,
    POWER,
    DEFINED_UNARY
};

bool accept(cursor *c, const char *word)
{
    const bool is_there = is_word(c->next, word);

    c->next += is_there;
    return is_there;
}

bool accept_words(cursor *c, const char *words)
{
    token *t = c->next;

    for (; *words; t++) {
        if (t->kind != TOKEN_NAME)
            return false;
        for (const char *letter = t->text; *letter; letter++, words++) {
            words += *words == ' ';
            if (*letter != *words)
                return false;
        }
        if (*words && *words != ' ')
            return false;
    }
    c->next = t;
    return true;
}

static void note_failure(cursor *c)
{
    if (!c->failure)
        c->failure = c->next;
    while (c->next->kind != TOKEN_END)
        c->next++;
}

void expect(cursor *c, const char *word)
{
    if (!accept(c, word))
        note_failure(c);
}

const char *expect_name(cursor *c)
{
    if (c->next->kind == TOKEN_NAME)
        return (c->next++)->text;
    note_failure(c);
    return "";
}

void require_end(const cursor *c, const char *what)
{
    const token *t = c->failure ? c->failure : c->next;

    if (t->kind != TOKEN_END)
        fail(t->at, "'%.40s' makes no sense in this %s", t->text, what);
    if (c->failure)
        fail(t->at, "this %s ends too soon", what);
}

expression *new_expression(expression_kind kind, const char *spelling, position at)
{
    expression *e = NEW(expression);

    *e = (expression){.kind = kind, .text = spelling, .at = at};
    return e;
}

static expression *with(expression *e, expression *added)
{
    list_add(&e->operands, added);
    if (added && added->depth >= e->depth)
        e->depth = added->depth + 1;
    if (e->depth > MOST_OPERATORS)
        fail(e->at, "an expression may chain at most %d operations", MOST_OPERATORS);
    return e;
}

static bool ends_subscript(const token *t)
{
    return t->kind == TOKEN_END || (t->kind == TOKEN_SIGN && strchr(",):", *t->text));
}

static expression *parse_argument(cursor *c)
{
    const position at = c->next->at;

    if (accept(c, "*"))
        return new_expression(
            VERBATIM, c->next->kind == TOKEN_INTEGER ? format("*%s", (c->next++)->text) : "*", at);
    if (is_word(c->next, "%") && c->next[1].kind == TOKEN_NAME && is_word(c->next + 2, "(")) {
        expression *call = new_expression(APPLICATION, format("%%%s", c->next[1].text), at);
        c->next += 2;
        call->operands = parse_arguments(c);
        return call;
    }
    expression *first = ends_subscript(c->next) ? NULL : parse_expression(c);
    expression *triplet = with(new_expression(TRIPLET, NULL, at), first);
    if (accept(c, "::"))
        return with(with(triplet, NULL), parse_expression(c));
    if (!accept(c, ":")) {
        if (!first)
            note_failure(c);
        return first ? first : new_expression(VERBATIM, "", at);
    }
    with(triplet, ends_subscript(c->next) ? NULL
                  : is_word(c->next, "*") ? parse_argument(c)
                                          : parse_expression(c));
    return with(triplet, accept(c, ":") ? parse_expression(c) : NULL);
}

static void descend(cursor *c)
{
    if (++c->depth > MOST_NESTING)
        fail(c->next->at, "an expression may be nested at most %d deep", MOST_NESTING);
}

list parse_arguments(cursor *c)
{
    list arguments = {0};

    expect(c, "(");
    if (accept(c, ")"))
        return arguments;
    descend(c);
    do {
        const bool has_keyword = c->next->kind == TOKEN_NAME && is_word(c->next + 1, "=");
        const char *keyword = has_keyword ? c->next->text : NULL;
        c->next += has_keyword ? 2 : 0;
        expression *argument = parse_argument(c);
        argument->keyword = keyword;
        list_add(&arguments, argument);
    } while (accept(c, ","));
    c->depth--;
    expect(c, ")");
    return arguments;
}

expression *parse_designator(cursor *c)
{
    const position at = c->next->at;
    expression *e = c->next->kind == TOKEN_STRING ? new_expression(LITERAL, (c->next++)->text, at)
                                                  : new_expression(NAME, expect_name(c), at);

    for (;;) {
        if (is_word(c->next, "["))
            fail(c->next->at, "coarrays are not supported");
        if (accept(c, "%")) {
            e = with(new_expression(COMPONENT, expect_name(c), at), e);
        } else if (is_word(c->next, "(")) {
            const list arguments = parse_arguments(c);
            if (e->kind == NAME)
                e->kind = APPLICATION;
            else
                e = with(new_expression(SUBSCRIPTED, NULL, at), e);
            FOR_EACH(expression, argument, arguments)
                with(e, argument);
        } else {
            return e;
        }
    }
}

/* Whether a parenthesis holds `, name =` at its own level. */
static bool is_implied_do(const token *open)
{
    for (const token *t = open + 1; t->kind != TOKEN_END && !is_word(t, ")");) {
        if (is_word(t, ",") && t[1].kind == TOKEN_NAME && is_word(t + 2, "="))
            return true;
        t = is_word(t, "(") || is_word(t, "[") ? after_group(t) : t + 1;
    }
    return false;
}

expression *parse_item(cursor *c)
{
    const position at = c->next->at;
    list items = {0};

    if (!is_word(c->next, "(") || !is_implied_do(c->next))
        return parse_expression(c);
    descend(c);
    c->next++;
    do
        list_add(&items, parse_item(c));
    while (accept(c, ",") && !is_word(c->next + 1, "="));
    expression *loop =
        with(new_expression(IMPLIED_DO, NULL, at), new_expression(NAME, expect_name(c), at));
    expression *range = new_expression(TRIPLET, NULL, at);
    expect(c, "=");
    with(range, parse_expression(c));
    expect(c, ",");
    with(range, parse_expression(c));
    with(loop, with(range, accept(c, ",") ? parse_expression(c) : NULL));
    expect(c, ")");
    c->depth--;
    FOR_EACH(expression, item, items)
        with(loop, item);
    return loop;
}

static expression *parse_constructor(cursor *c, position at, const char *closing)
{
    expression *e = new_expression(CONSTRUCTOR, NULL, at);
    const token *end = c->next;

    if (end->kind == TOKEN_NAME)
        end = is_word(end + 1, "(") ? after_group(end + 1) : end + 1 + (end[1].kind == TOKEN_NAME);
    if (is_word(end, "::")) {
        text type = {0};
        add_tokens(&type, c->next, end);
        e->text = type.data;
        c->next = (token *)end + 1;
    }
    while (!is_word(c->next, closing) && (e->operands.count == 0 || accept(c, ",")))
        with(e, parse_item(c));
    expect(c, closing);
    if (same(closing, "/"))
        expect(c, ")");
    return e;
}

static bool is_truth(const token *t)
{
    return t->kind == TOKEN_SIGN &&
           (strncmp(t->text, ".true.", 6) == 0 || strncmp(t->text, ".false.", 7) == 0);
}

static expression *parse_primary(cursor *c)
{
    const token *t = c->next;

    if (t->kind == TOKEN_NAME && t[1].kind == TOKEN_STRING && !t[1].spaced) {
        c->next += 2;
        return new_expression(LITERAL, format("%s%s", t->text, t[1].text), t->at);
    }
    if (t->kind == TOKEN_INTEGER || t->kind == TOKEN_REAL || is_truth(t))
        return new_expression(LITERAL, (c->next++)->text, t->at);
    if (accept(c, "["))
        return parse_constructor(c, t->at, "]");
    if (!accept(c, "("))
        return parse_designator(c);
    if (accept(c, "/"))
        return parse_constructor(c, t->at, "/");
    expression *e = with(new_expression(PARENTHESES, NULL, t->at), parse_expression(c));
    if (accept(c, ","))
        with(e, parse_expression(c));
    expect(c, ")");
    return e;
}

/* 0 if the token is no binary operator. */
static int precedence_of(const token *t)
{
    static const char *const levels[] = {NULL,
                                         NULL,
                                         ".eqv. .neqv. .xor.",
                                         ".or.",
                                         ".and.",
                                         NULL,
                                         "== /= < <= > >= .eq. .ne. .lt. .le. .gt. .ge.",
                                         "//",
                                         "+ -",
                                         "* /",
                                         "**"};

    if (t->kind != TOKEN_SIGN || (is_word(t, "/") && is_word(t + 1, ")")) || is_truth(t) ||
        is_word(t, ".not."))
        return 0;
    for (int level = 0; level <= POWER; level++)
        if (levels[level] && is_among(t->text, levels[level]))
            return level;
    return t->text[0] == '.' && t->text[1] ? DEFINED_BINARY : 0;
}

static expression *parse_from_level(cursor *c, int least)
{
    const token *first = c->next;
    const int sign = precedence_of(first);
    expression *left = NULL;

    descend(c);
    if (is_word(first, ".not.") || sign == ADDITION || sign == DEFINED_BINARY) {
        const int level = sign == ADDITION ? MULTIPLICATION : sign ? DEFINED_UNARY : NOT;
        c->next++;
        left = with(new_expression(OPERATION, first->text, first->at),
                    parse_from_level(c, level > least ? level : least));
    } else {
        left = parse_primary(c);
    }
    for (int level = 0; (level = precedence_of(c->next)) >= least;) {
        expression *e = with(new_expression(OPERATION, (c->next++)->text, left->at), left);
        left = with(e, parse_from_level(c, level + (level != POWER)));
    }
    c->depth--;
    return left;
}

expression *parse_expression(cursor *c)
{
    return parse_from_level(c, DEFINED_BINARY);
}
