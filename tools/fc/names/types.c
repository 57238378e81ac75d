/* The types and ranks of expressions. */
#include "names/intrinsics.h"
#include "names/symbols.h"

#include <ctype.h>

data_type type_of_letter(char letter)
{
    switch (letter) {
    case 'i':
    case 'l':
        return (data_type){letter == 'i' ? INTEGER : LOGICAL, settings.integer_kind, NULL};
    case 'r':
    case 'c':
        return (data_type){letter == 'r' ? REAL : COMPLEX, settings.real_kind, NULL};
    case 'd':
    case 'z':
        return (data_type){letter == 'd' ? REAL : COMPLEX, settings.double_kind, NULL};
    default:
        return (data_type){letter == 'h' ? CHARACTER : UNKNOWN_TYPE, letter == 'h', NULL};
    }
}

const char *type_text(data_type type)
{
    static const char *const names[] = {NULL, "integer", "real", "complex", "logical", NULL, NULL};

    return names[type.class] && type.kind > 0 ? format("%s(%d)", names[type.class], type.kind)
                                              : NULL;
}

data_type wider_type(data_type a, data_type b)
{
    if (!a.class || !b.class || a.class == DERIVED || b.class == DERIVED)
        return (data_type){0};
    if ((a.class == INTEGER) != (b.class == INTEGER))
        return a.class == INTEGER ? b : a;
    return (data_type){a.class > b.class ? a.class : b.class,
                       !a.kind || !b.kind ? 0
                       : a.kind > b.kind  ? a.kind
                                          : b.kind,
                       NULL};
}

int common_rank(const list *operands)
{
    int rank = 0;

    FOR_EACH(const expression, e, *operands)
        if (e && rank != UNKNOWN_RANK && e->rank != 0)
            rank = e->rank;
    return rank;
}

/* A kind after an underscore is the operand. */
static data_type type_of_literal(const expression *e)
{
    const size_t length = strcspn(e->text, "_");
    const char *digits = copy_text(e->text, length);
    data_type type = type_of_letter('i');
    int64_t kind = 0;

    if (strpbrk(e->text, "'\""))
        return type_of_letter(strchr("'\"", e->text[0]) ? 'h' : '?');
    if (e->text[0] == '.' && isalpha((unsigned char)e->text[1]))
        type = type_of_letter('l');
    else if (strpbrk(digits, ".edq"))
        type = type_of_letter((char)(strchr(digits, 'd') ? 'd' : strchr(digits, 'q') ? '?' : 'r'));
    if (e->text[length])
        type.kind = evaluate(operand(e, 0), &kind) && kind > 0 && kind <= 16 ? (int)kind : 0;
    return type;
}

static int rank_of_subscripts(const expression *e, int first)
{
    int rank = 0;

    for (int n = first; n < e->operands.count; n++) {
        if (operand(e, n)->rank == UNKNOWN_RANK)
            return UNKNOWN_RANK;
        rank += operand(e, n)->rank > 0;
    }
    return rank;
}

static bool is_substring(const expression *e)
{
    return e->symbol->type.class == CHARACTER && e->operands.count == 1 &&
           operand(e, 0)->kind == TRIPLET;
}

bool is_function_call(const expression *e)
{
    return e->kind == APPLICATION && !e->intrinsic && e->symbol && !is_array_reference(e) &&
           !is_substring(e) && (e->symbol->kind != TYPE_NAME || e->symbol->members.count > 0);
}

static void infer_function(expression *e)
{
    const symbol *function = e->symbol;
    const unit *definition = function->procedure;
    const symbol *result = definition && definition->scope && definition->kind == FUNCTION
                               ? table_find(&definition->scope->by_name, definition->result)
                               : NULL;

    e->calls = true;
    e->type =
        result && (function->definition || definition->parent) ? result->type : function->type;
    e->rank = !result ? 0 : definition->elemental ? common_rank(&e->operands) : result->rank;
    if (function->kind == OPAQUE || function->members.count > 0 || (definition && !result)) {
        e->type = (data_type){0};
        e->rank = UNKNOWN_RANK;
    }
}

static void infer_application(expression *e)
{
    if (e->intrinsic) {
        infer_intrinsic(e);
        if (e->intrinsic->kind == INQUIRY && e->operands.count > 0 &&
            is_array_reference(operand(e, 0))) {
            e->is_mapped = false;
            FOR_EACH(const expression, inner, e->operands)
                e->is_mapped |= inner_at > 0 && inner->is_mapped;
            FOR_EACH(const expression, subscript, operand(e, 0)->operands)
                e->is_mapped |= subscript->is_mapped;
        }
        /* The library's array functions run on mapped copies of their arguments. */
        e->is_mapped |= e->intrinsic->kind == LIBRARY && e->rank != 0 && e->operands.count > 0 &&
                        !same(e->text, "ilen") && strncmp(e->text, "global", 6) != 0;
        e->calls |= e->intrinsic->kind == VARYING;
    } else if (is_function_call(e)) {
        infer_function(e);
    } else if (e->symbol) {
        e->type =
            e->symbol->kind == TYPE_NAME ? (data_type){DERIVED, 0, e->symbol} : e->symbol->type;
        e->rank = is_array_reference(e) ? rank_of_subscripts(e, 0) : 0;
    }
}

static bool is_relation(const expression *e)
{
    return is_among(e->text, "== /= < <= > >= .eq. .ne. .lt. .le. .gt. .ge.");
}

enum { NUMBERS = 1 << INTEGER | 1 << REAL | 1 << COMPLEX };

/* An unknown type may be of any class. */
static bool are_of(unsigned classes, const expression *a, const expression *b)
{
    return (!a->type.class || classes >> a->type.class & 1) &&
           (!b->type.class || classes >> b->type.class & 1);
}

static bool differ_in_rank(const expression *a, const expression *b)
{
    return a->rank > 0 && b->rank > 0 && a->rank != b->rank;
}

bool is_defined_operation(const expression *e)
{
    if (e->kind != OPERATION)
        return false;
    const expression *a = operand(e, 0), *b = operand(e, e->operands.count - 1);

    if (differ_in_rank(a, b))
        return true;
    if (is_relation(e))
        return !are_of(NUMBERS, a, b) && !are_of(1 << CHARACTER, a, b);
    if (e->text[0] == '.')
        return !is_among(e->text, ".not. .and. .or. .eqv. .neqv. .xor.") ||
               !are_of(1 << LOGICAL | 1 << INTEGER, a, b);
    return !are_of(same(e->text, "//") ? 1 << CHARACTER : NUMBERS, a, b);
}

/* Whether the scope, those around it or their modules have an interface for assignment. */
static bool extends_assignment(const scope *in)
{
    list scopes = {0};

    list_add(&scopes, in);
    FOR_EACH(const scope, next, scopes) {
        FOR_EACH(const statement, s, next->unit->specification)
            if (s->kind == DEFINITION && is_word(s->token + 1, "assignment"))
                return true;
        FOR_EACH(const use_clause, clause, next->uses)
            if (clause->scope)
                list_include(&scopes, clause->scope);
        if (next->parent)
            list_include(&scopes, next->parent);
    }
    return false;
}

bool is_defined_assignment(const statement *s)
{
    const expression *a = s->target, *b = s->value;

    return s->kind == ASSIGNMENT &&
           (differ_in_rank(a, b) || (a->rank == 0 && b->rank > 0) ||
            !(are_of(NUMBERS, a, b) || are_of(1 << LOGICAL, a, b) ||
              are_of(1 << CHARACTER, a, b))) &&
           extends_assignment(s->scope);
}

static void infer_operation(expression *e)
{
    const data_type a = operand(e, 0)->type, b = operand(e, e->operands.count - 1)->type;

    e->rank = common_rank(&e->operands);
    e->type = is_relation(e) ? type_of_letter('l') : wider_type(a, b);
    if (is_defined_operation(e)) {
        e->type = (data_type){0};
        e->rank = UNKNOWN_RANK;
        e->calls = true;
    }
}

static void infer_component(expression *e)
{
    const expression *base = operand(e, 0);
    const symbol *type = base->type.class == DERIVED ? base->type.derived : NULL;
    const symbol *component =
        type && type->components ? table_find(&type->components->by_name, e->text) : NULL;

    e->type = component ? component->type : (data_type){0};
    e->rank = !component ? UNKNOWN_RANK : base->rank != 0 ? base->rank : component->rank;
    if (base->type.class == COMPLEX) {
        e->type = (data_type){REAL, base->type.kind, NULL};
        e->rank = base->rank;
    }
}

static void infer_subscripted(expression *e)
{
    const expression *base = operand(e, 0);

    e->type = base->type;
    e->calls |= base->rank == UNKNOWN_RANK; /* it may be bound to the type */
    e->rank = base->kind == COMPONENT && base->rank > 0 && operand(base, 0)->rank == 0
                  ? rank_of_subscripts(e, 1)
                  : base->rank;
}

expression *infer(expression *e)
{
    e->is_mapped = e->symbol && e->symbol->is_mapped;
    e->calls = false;
    FOR_EACH(const expression, inner, e->operands) {
        e->is_mapped |= inner && inner->is_mapped;
        e->calls |= inner && inner->calls;
    }
    switch (e->kind) {
    case LITERAL:
        e->type = type_of_literal(e);
        break;
    case NAME:
        e->type = e->symbol ? e->symbol->type : (data_type){0};
        e->rank = e->symbol ? e->symbol->rank : UNKNOWN_RANK;
        break;
    case APPLICATION:
        infer_application(e);
        break;
    case COMPONENT:
        infer_component(e);
        break;
    case SUBSCRIPTED:
        infer_subscripted(e);
        break;
    case OPERATION:
        infer_operation(e);
        break;
    case PARENTHESES:
        e->rank = operand(e, 0)->rank;
        e->type = wider_type(operand(e, 0)->type, operand(e, e->operands.count - 1)->type);
        if (e->operands.count == 2)
            e->type = wider_type(e->type, type_of_letter('c'));
        break;
    case CONSTRUCTOR:
    case IMPLIED_DO:
        e->type = e->operands.count > 0 && !e->text ? operand(e, e->operands.count - 1)->type
                                                    : (data_type){0};
        e->rank = 1;
        break;
    case TRIPLET:
        e->rank = 1;
        break;
    case VERBATIM:
        break;
    }
    return e;
}
