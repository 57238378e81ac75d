/* Array expressions, element by element. */
#include "normalize/internal.h"

enum { LONGEST_INLINE_SHIFT = 4 };

expression *give_up(rewriting *r, expression *e, const char *why)
{
    r->obstacle = r->obstacle ? r->obstacle : why;
    return e;
}

bool adopt(rewriting *r, const rewriting *attempt)
{
    if (attempt->obstacle)
        return false;
    FOR_EACH(statement, s, attempt->before)
        list_add(&r->before, s);
    FOR_EACH(statement, s, attempt->after)
        list_add(&r->after, s);
    return true;
}

expression *hoist_scalar(rewriting *r, expression *e)
{
    if (e->kind == LITERAL || evaluate(e, &(int64_t){0}))
        return e;
    if (!type_text(e->type))
        return give_up(r, e, format("the type of %.60s is not known", spelling_of(e)));
    expression *variable = reference_to(new_variable(r->statement->scope->unit, e->type, "t"));
    list_add(&r->before, assignment(r->statement, variable, e));
    return variable;
}

/* An ordinary array with the values, on every rank. */
static expression *hoist_unmapped(rewriting *r, expression *e)
{
    if (!type_text(e->type))
        return give_up(r, e, format("the type of %.60s is not known", spelling_of(e)));
    symbol *array = new_variable(r->statement->scope->unit, e->type, "t");

    array->rank = e->rank;
    array->shape = DEFERRED_SHAPE;
    array->attributes |= IS_ALLOCATABLE;
    /* Without the parentheses, gfortran 12 gives it the wrong extents for some SUMs along a
     * dimension. */
    expression *value = new_expression(PARENTHESES, NULL, e->at);
    expression *bare = memcpy(NEW(expression), e, sizeof *e);
    bare->keyword = NULL;
    list_add(&value->operands, bare);
    list_add(&r->before, assignment(r->statement, reference_to(array), infer(value)));
    list_add(&r->after, generated(r->statement, "deallocate (%s)", array->name));
    return reference_to(array);
}

static bool depends_on_indices(const rewriting *r, const expression *e)
{
    FOR_EACH(const symbol, index, r->indices)
        if (mentions(e, index))
            return true;
    return false;
}

static int constant_dim(const expression *call)
{
    const expression *dim = argument_of(call, "dim");
    int64_t value = 1;

    return (!dim || evaluate(dim, &value)) && value >= 1 && value <= call->rank ? (int)value - 1
                                                                                : -1;
}

/* A short CSHIFT of a whole mapped array is a subscript that wraps round. */
static bool is_inline_shift(const expression *e)
{
    if (!calls_intrinsic(e, "cshift"))
        return false;
    const expression *array = argument_of(e, "array");
    int64_t shift = 0;

    return array && constant_dim(e) >= 0 && evaluate(argument_of(e, "shift"), &shift) &&
           shift >= -LONGEST_INLINE_SHIFT && shift <= LONGEST_INLINE_SHIFT &&
           ((array->kind == NAME && array->symbol->is_mapped) || is_inline_shift(array));
}

bool is_elemental(const expression *e)
{
    if (e->kind == OPERATION || e->kind == PARENTHESES || e->kind == TRIPLET ||
        is_array_reference(e))
        return true;
    if (e->intrinsic)
        return e->intrinsic->kind == ELEMENTAL || calls_intrinsic(e, "transpose ilen") ||
               (calls_intrinsic(e, "spread") && constant_dim(e) >= 0 && e->operands.count == 3);
    return is_function_call(e) && e->symbol->procedure && e->symbol->procedure->elemental &&
           is_pure(e->symbol);
}

static expression *with_elemental_operands(rewriting *r, const expression *e, bool only_scalars)
{
    list operands = {0};

    FOR_EACH(expression, inner, e->operands)
        list_add(&operands,
                 !inner || (only_scalars && inner->rank != 0) ? inner : make_elemental(r, inner));
    return with_operands(e, &operands);
}

expression *make_elemental(rewriting *r, expression *e)
{
    const bool varies = depends_on_indices(r, e);

    if (e->rank == UNKNOWN_RANK)
        return give_up(r, e, format("the rank of %.60s is not known", spelling_of(e)));
    if (e->rank == 0 && varies)
        return e->kind == NAME ? e : with_elemental_operands(r, e, true);
    if (e->rank == 0)
        return e->is_mapped || (e->calls && r->indices.count == 0) ? hoist_scalar(r, e) : e;
    if (is_inline_shift(e))
        return e;
    if (is_elemental(e))
        return with_elemental_operands(r, e, false);
    if (varies)
        return give_up(r, e,
                       format("%.60s is an array that changes with the indices", spelling_of(e)));
    if (!e->is_mapped || e->kind == CONSTRUCTOR || is_function_call(e))
        return hoist_unmapped(r, e);
    return is_mapped_reduction(e) ? rewrite_reduction(r, e) : rewrite_library_call(r, e, NULL);
}

array_shape shape_of(const expression *e)
{
    array_shape shape = {0};

    if (is_array_reference(e)) {
        for (int d = 0; d < e->symbol->rank; d++) {
            const expression *subscript = subscript_of(e, d);
            if (subscript->rank > 0)
                shape.extent[shape.rank++] = subscript->kind == TRIPLET
                                                 ? trips_of(subscript)
                                                 : shape_of(subscript).extent[0];
        }
    } else if (calls_intrinsic(e, "transpose")) {
        const array_shape inner = shape_of(operand(e, 0));
        shape = (array_shape){2, {inner.extent[1], inner.extent[0]}};
    } else if (calls_intrinsic(e, "spread")) {
        const array_shape inner = shape_of(argument_of(e, "source"));
        for (int from = 0; shape.rank < e->rank; shape.rank++)
            shape.extent[shape.rank] =
                shape.rank == constant_dim(e) ? argument_of(e, "ncopies") : inner.extent[from++];
    } else {
        FOR_EACH(const expression, inner, e->operands)
            if (inner->rank > 0)
                return shape_of(inner);
    }
    for (int d = 0; d < MOST_RANK; d++)
        shape.extent[d] = shape.extent[d] ? shape.extent[d] : integer(1);
    return shape;
}

static expression *reference_at(const expression *e, expression *const positions[])
{
    list subscripts = {0};

    for (int d = 0; d < e->symbol->rank; d++) {
        expression *subscript = subscript_of(e, d);
        if (subscript->kind == TRIPLET) {
            expression *step = operand(subscript, 2),
                       *base = operation(operand(subscript, 0), "-", step);
            subscript = operation(operation(step, "*", *positions++), "+", base);
        } else if (subscript->rank > 0) {
            subscript = element_at(subscript, positions++);
        }
        list_add(&subscripts, deep_copy(subscript));
    }
    return element_of(e->symbol, &subscripts);
}

expression *element_at(expression *e, expression *const positions[])
{
    expression *moved[MOST_RANK] = {NULL};
    list operands = {0};

    if (e->rank == 0)
        return deep_copy(e);
    if (is_array_reference(e))
        return reference_at(e, positions);
    if (calls_intrinsic(e, "transpose"))
        return element_at(operand(e, 0), (expression *[MOST_RANK]){positions[1], positions[0]});
    if (calls_intrinsic(e, "spread cshift")) {
        const bool shifts = calls_intrinsic(e, "cshift");
        for (int d = 0, to = 0; d < e->rank; d++)
            if (d != constant_dim(e))
                moved[to++] = positions[d];
            else if (shifts)
                moved[to++] = operation(positions[d], "+", argument_of(e, "shift"));
        expression *inner = element_at(argument_of(e, shifts ? "array" : "source"), moved);
        inner->wraps |= shifts;
        return inner;
    }
    FOR_EACH(expression, inner, e->operands)
        list_add(&operands, element_at(inner, positions));
    return with_operands(e, &operands);
}

void new_positions(const rewriting *r, int rank, expression *positions[])
{
    for (int d = 0; d < MOST_RANK; d++)
        positions[d] = d < rank
                           ? reference_to(new_variable(r->statement->scope->unit, index_type, "i"))
                           : integer(1);
}

statement *nest_around(statement *body, const array_shape *shape, expression *const positions[])
{
    for (int d = 0; d < shape->rank; d++)
        body =
            loop_around(body, positions[d], triplet(integer(1), deep_copy(shape->extent[d]), NULL));
    return body;
}
