/* Constructors of the syntax tree, for code that the translator adds. */
#include "normalize/build.h"

#include "fc/codes.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static expression *node(expression_kind kind, const char *spelling, expression *a, expression *b)
{
    expression *e = new_expression(kind, spelling, a ? a->at : (position){0});

    if (a)
        list_add(&e->operands, a);
    if (b)
        list_add(&e->operands, b);
    return infer(e);
}

expression *integer(int64_t value)
{
    const bool is_long = llabs(value) > INT32_MAX;
    expression *digits = node(LITERAL, format("%lld%s", llabs(value), is_long ? "_8" : ""),
                              is_long ? node(LITERAL, "8", NULL, NULL) : NULL, NULL);

    return value < 0 ? node(OPERATION, "-", digits, NULL) : digits;
}

expression *reference_to(symbol *s)
{
    expression *e = new_expression(NAME, s->name, s->at);

    e->symbol = s;
    return infer(e);
}

expression *element_of(symbol *array, const list *subscripts)
{
    expression *e = reference_to(array);

    e->kind = APPLICATION;
    e->operands = *subscripts;
    return infer(e);
}

static expression *without_keyword(expression *e)
{
    expression *copy = e && e->keyword ? with_operands(e, &e->operands) : e;

    if (copy != e)
        copy->keyword = NULL;
    return copy;
}

static expression *enclosed(expression *e)
{
    return e && e->kind == OPERATION ? node(PARENTHESES, NULL, without_keyword(e), NULL)
                                     : without_keyword(e);
}

static bool is_constant(const expression *e, int64_t wanted)
{
    int64_t value = 0;

    return evaluate(e, &value) && value == wanted;
}

expression *operation(expression *a, const char *sign, expression *b)
{
    const bool adds = is_among(sign, "+ -");
    int64_t value = 0;

    if (a && a->type.class == INTEGER && is_among(sign, "+ - * /") && is_constant(b, !adds))
        return without_keyword(a);
    if (a && b->type.class == INTEGER && is_among(sign, "+ *") && is_constant(a, !adds))
        return without_keyword(b);
    const bool left_is_safe = adds && a && a->kind == OPERATION && is_among(a->text, "+ - * /");
    expression *e =
        node(OPERATION, sign, left_is_safe ? without_keyword(a) : enclosed(a), enclosed(b));
    return evaluate(e, &value) ? integer(value) : e;
}

expression *intrinsic_call(const char *name, ...)
{
    expression *e = new_expression(APPLICATION, format("hpff_%s", name), (position){0});
    va_list arguments;
    int64_t value = 0;

    va_start(arguments, name);
    for (expression *next = NULL; (next = va_arg(arguments, expression *));)
        list_add(&e->operands, without_keyword(next));
    va_end(arguments);
    e->intrinsic = find_intrinsic(name);
    return evaluate(infer(e), &value) ? integer(value) : e;
}

expression *verbatim(const char *spelling, data_type type)
{
    expression *e = new_expression(VERBATIM, spelling, (position){0});

    e->type = type;
    return e;
}

expression *triplet(expression *lo, expression *hi, expression *step)
{
    expression *e = new_expression(TRIPLET, NULL, (position){0});

    list_add(&e->operands, lo);
    list_add(&e->operands, hi);
    list_add(&e->operands, step);
    return infer(e);
}

expression *with_operands(const expression *e, const list *operands)
{
    expression *copy = NEW(expression);

    *copy = *e;
    copy->operands = (list){0};
    /* An operand takes the keyword of the one that it replaces. */
    FOR_EACH(expression, inner, *operands) {
        const expression *old = operand(e, inner_at);
        const char *keyword = old ? old->keyword : NULL;
        expression *taken = inner;
        if (inner && inner->keyword != keyword) {
            *(taken = NEW(expression)) = *inner;
            taken->keyword = keyword;
        }
        list_add(&copy->operands,
                 e->kind == OPERATION && inner != old && old && old->kind != OPERATION
                     ? enclosed(taken)
                     : taken);
    }
    return e->kind == VERBATIM ? copy : infer(copy);
}

expression *deep_copy(const expression *e)
{
    list operands = {0};

    if (!e)
        return NULL;
    FOR_EACH(const expression, inner, e->operands)
        list_add(&operands, deep_copy(inner));
    return with_operands(e, &operands);
}

bool are_equal(const expression *a, const expression *b)
{
    if (!a || !b || a->kind != b->kind || a->operands.count != b->operands.count)
        return a == b;
    FOR_EACH(const expression, inner, a->operands)
        if (!are_equal(inner, operand(b, inner_at)))
            return false;
    return a->text == b->text || same(a->text, b->text);
}

bool mentions(const expression *e, const symbol *s)
{
    if (!e)
        return false;
    FOR_EACH(const expression, inner, e->operands)
        if (mentions(inner, s))
            return true;
    return e->symbol && original_of(e->symbol) == original_of((symbol *)s);
}

expression *bound_of(symbol *array, int d, int side)
{
    int64_t value = 0;

    if (evaluate_bound(array, d, side, &value))
        return integer(value);
    return intrinsic_call(side ? "ubound" : "lbound", reference_to(array), integer(d + 1),
                          integer(8), NULL);
}

expression *subscript_of(const expression *reference, int d)
{
    expression *given = operand(reference, d);

    if (given && given->kind != TRIPLET)
        return given;
    expression *lo = given ? operand(given, 0) : NULL, *hi = given ? operand(given, 1) : NULL;
    return triplet(lo ? lo : bound_of(reference->symbol, d, 0),
                   hi ? hi : bound_of(reference->symbol, d, 1),
                   given && operand(given, 2) ? operand(given, 2) : integer(1));
}

expression *trips_of(const expression *range)
{
    expression *step = operand(range, 2) ? operand(range, 2) : integer(1);

    return operation(operation(operand(range, 1), "-", operation(operand(range, 0), "-", step)),
                     "/", step);
}

statement *like_statement(statement_kind kind, const statement *like)
{
    statement *s = new_statement(kind, like->at);

    s->last_line = like->last_line;
    s->scope = like->scope;
    s->parent = like->parent;
    s->next = like->next;
    return s;
}

statement *assignment(const statement *like, expression *target, expression *value)
{
    statement *s = like_statement(ASSIGNMENT, like);

    s->target = without_keyword(target);
    s->value = without_keyword(value);
    return s;
}

statement *generated(const statement *like, const char *pattern, ...)
{
    statement *s = like_statement(GENERATED, like);
    va_list arguments;
    char *line = NULL;

    va_start(arguments, pattern);
    const int length = vasprintf(&line, pattern, arguments);
    va_end(arguments);
    if (length < 0)
        fail(like->at, "out of memory");
    s->text = copy_text(line, (size_t)length);
    free(line);
    return s;
}

list list_of(const void *item)
{
    list one = {0};

    list_add(&one, item);
    return one;
}

list children_of(const statement *s)
{
    list children = {0};

    FOR_STATEMENTS(child, s->body)
        list_add(&children, child);
    return children;
}

statement *loop_around(statement *body, expression *index, expression *range)
{
    statement *loop = like_statement(DO, body);
    const list inner = list_of(body);

    loop->target = index;
    loop->value = range;
    set_body(loop, &inner);
    return loop;
}

statement *if_around(const list *body, expression *condition)
{
    statement *choice = like_statement(IF, body->item[0]), *arm = like_statement(ARM, choice);
    const list arms = list_of(arm);

    arm->value = without_keyword(condition);
    set_body(arm, body);
    set_body(choice, &arms);
    return choice;
}

void replace_statement(statement *old, const list *statements)
{
    const statement before = *old;
    statement *last = old;

    *old = *(statement *)statements->item[0];
    old->label = before.label;
    FOR_STATEMENTS(child, old->body)
        child->parent = old;
    for (int n = 1; n < statements->count; n++)
        last = last->next = statements->item[n];
    last->next = before.next;
    for (statement *s = old; s != before.next; s = s->next)
        s->parent = before.parent;
}

const char *key_of(const symbol *s)
{
    if (s->kind == TEMPLATE)
        return s->name;
    if (becomes_pointer(s))
        return format("hpff_loc(%s)", s->name);
    return strlen(s->name) <= 54 ? format("hpff_key_%s", s->name)
                                 : format("hpff_key_%" PRIx64, hash_of(s->name));
}

const char *integers(const char *values)
{
    return format("[integer(8) :: %s]", *values ? values : "0");
}

const char *creation_of(const symbol *array, const char *bounds)
{
    const int rank = array->rank, size = array->type.kind * (array->type.class == COMPLEX ? 2 : 1);
    const char *name = array->name, *label = array->original ? array->original->name : name;
    text lower = {0};

    _Static_assert((int)HPFF_INTEGER == INTEGER && (int)HPFF_LOGICAL == LOGICAL,
                   "the same numbers");
    for (int d = 1; d <= rank; d++)
        text_add_item(&lower, "hpff_bounds(%d):", d);
    return format(
        "hpff_bounds(:%d) = %s\n"
        "call hpff_associate(hpff_create(%s, %d, %d, %d, hpff_bounds), %s, hpff_extents(%d))\n"
        "%s(%s) => %s",
        2 * rank, integers(bounds), c_string(label), array->type.class, size, rank, name, rank,
        name, lower.data, name);
}
