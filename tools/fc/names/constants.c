/* The values of integer constant expressions. Those past 2^40 count as unknown, so that sums and
 * products of a few of them cannot overflow. */
#include "names/intrinsics.h"
#include "names/symbols.h"

#include <ctype.h>
#include <stdlib.h>

#define LARGEST (INT64_C(1) << 40)

bool evaluate_bound(const symbol *array, int d, int side, int64_t *value)
{
    if (d < 0 || d >= array->rank || d >= array->bounds.count || array->shape == DEFERRED_SHAPE)
        return false;
    const expression *bound = operand(array->bounds.item[d], side);

    *value = 1;
    return bound ? evaluate(bound, value) : side == 0;
}

static bool evaluate_inquiry(const expression *e, int64_t *value)
{
    const expression *array = operand(e, 0), *dim = argument_of(e, "dim");
    int64_t d = 0, lo = 0, hi = 0;

    if (array->kind != NAME || array->rank <= 0 || (dim && !evaluate(dim, &d)) || d < 0 ||
        d > array->rank || (dim && d == 0))
        return false;
    *value = 1;
    for (int each = 0; each < array->rank; each++) {
        if (dim && each != d - 1)
            continue;
        if (!evaluate_bound(array->symbol, each, 0, &lo) ||
            !evaluate_bound(array->symbol, each, 1, &hi) || hi < lo)
            return false;
        if (!strstr(e->text, "size"))
            *value = strstr(e->text, "lbound") ? lo : hi;
        else if (__builtin_mul_overflow(*value, hi - lo + 1, value))
            return false;
    }
    return true;
}

static bool evaluate_kind(const expression *e, int64_t *value)
{
    const expression *precision = argument_of(e, "p"), *range = argument_of(e, "r");
    int64_t p = 0, r = 0;

    if ((precision && !evaluate(precision, &p)) || (range && !evaluate(range, &r)))
        return false;
    if (same(e->text, "selected_int_kind"))
        *value = r <= 2 ? 1 : r <= 4 ? 2 : r <= 9 ? 4 : 8;
    else
        *value = p <= 6 && r <= 37 ? 4 : 8;
    return same(e->text, "selected_int_kind") ? r <= 18 : p <= 15 && r <= 307;
}

static bool evaluate_intrinsic(const expression *e, int64_t *value)
{
    int64_t other = 0;

    if (e->operands.count == 0 || e->rank != 0)
        return false;
    if (same(e->text, "kind"))
        return (*value = operand(e, 0)->type.kind) > 0;
    if (same(e->text, "precision") && operand(e, 0)->type.class == REAL)
        return (*value = operand(e, 0)->type.kind == 4   ? 6
                         : operand(e, 0)->type.kind == 8 ? 15
                                                         : 0) > 0;
    if (strncmp(e->text, "selected_", 9) == 0)
        return evaluate_kind(e, value);
    if (calls_intrinsic(e, "size lbound ubound"))
        return evaluate_inquiry(e, value);
    if (!is_among(e->text, "max min mod abs") || !evaluate(operand(e, 0), value))
        return false;
    for (int n = 1; n < e->operands.count; n++) {
        if (!evaluate(operand(e, n), &other) || (same(e->text, "mod") && other == 0))
            return false;
        if (same(e->text, "mod"))
            *value %= other;
        else if (same(e->text, "max") == (other > *value))
            *value = other;
    }
    *value = same(e->text, "abs") ? llabs(*value) : *value;
    return true;
}

static bool evaluate_operation(const expression *e, int64_t *value)
{
    int64_t a = 0, b = 0;

    if (!evaluate(operand(e, e->operands.count - 1), &b) ||
        (e->operands.count == 2 && !evaluate(operand(e, 0), &a)))
        return false;
    if (same(e->text, "**")) {
        for (*value = 1; b > 0 && b < 64; b--)
            if (__builtin_mul_overflow(*value, a, value))
                return false;
        return b == 0;
    }
    if (same(e->text, "*"))
        return !__builtin_mul_overflow(a, b, value);
    *value = same(e->text, "+") ? a + b : same(e->text, "-") ? a - b : b ? a / b : 0;
    return is_among(e->text, "+ -") || (same(e->text, "/") && b != 0);
}

static bool evaluate_constant(symbol *s, int64_t *value)
{
    if (s->kind != CONSTANT || s->rank != 0)
        return false;
    if (s->evaluation == 0 && s->value) {
        s->evaluation = 1;
        s->evaluation += evaluate(s->value, &s->integer);
    }
    *value = s->integer;
    return s->evaluation == 2;
}

bool evaluate(const expression *e, int64_t *value)
{
    static int depth;
    bool known = false;

    /* Constants may be defined by one another in chains of any length. */
    if (!e || e->type.class != INTEGER || depth > MOST_OPERATORS)
        return false;
    depth++;
    if (e->kind == LITERAL)
        known = isdigit((unsigned char)e->text[0]) && (*value = strtoll(e->text, NULL, 10), true);
    else if (e->kind == NAME)
        known = evaluate_constant(original_of(e->symbol), value);
    else if (e->kind == PARENTHESES)
        known = evaluate(operand(e, 0), value);
    else if (e->kind == OPERATION)
        known = evaluate_operation(e, value);
    else if (e->intrinsic)
        known = evaluate_intrinsic(e, value);
    depth--;
    return known && *value > -LARGEST && *value < LARGEST;
}
