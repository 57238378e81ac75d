/* Intrinsics that reduce mapped arrays to a scalar or a location. */
#include "normalize/internal.h"

hpf_op op_named(const char *name)
{
    static const struct {
        const char *names;
        hpf_op op;
    } ops[] = {{"sum count dot", HPF_SUM}, {"product", HPF_PRODUCT}, {"maxval maxloc", HPF_MAX},
               {"minval minloc", HPF_MIN}, {"iall", HPF_BIT_AND},    {"iany", HPF_BIT_OR},
               {"iparity", HPF_BIT_XOR},   {"all", HPF_LOGICAL_AND}, {"any", HPF_LOGICAL_OR},
               {"parity", HPF_LOGICAL_XOR}};

    name += strncmp(name, "hpff_", 5) == 0 ? 5 : 0;
    for (size_t n = 0; n < sizeof ops / sizeof *ops; n++)
        if (is_among(copy_text(name, strcspn(name, "_")), ops[n].names))
            return ops[n].op;
    return HPF_COPY;
}

bool is_mapped_reduction(const expression *e)
{
    if (!e->is_mapped || !e->intrinsic || e->operands.count == 0)
        return false;
    if (calls_intrinsic(e, "maxloc minloc findloc"))
        return e->rank == 0 || !argument_of(e, "dim");
    return e->rank == 0 && (e->intrinsic->kind == REDUCTION || calls_intrinsic(e, "dot_product"));
}

static expression *truth(bool value)
{
    return infer(new_expression(LITERAL, value ? ".true." : ".false.", (position){0}));
}

static expression *identity_of(hpf_op op, expression *total)
{
    if (op >= HPF_LOGICAL_AND)
        return truth(op == HPF_LOGICAL_AND);
    if (op != HPF_MAX && op != HPF_MIN)
        return integer(op == HPF_PRODUCT ? 1 : op == HPF_BIT_AND ? -1 : 0);
    expression *largest = verbatim(format("hpff_huge(%s)", total->text), total->type);
    if (op == HPF_MIN)
        return largest;
    return operation(operation(NULL, "-", largest), "-", integer(total->type.class == INTEGER));
}

static statement *accumulation(const rewriting *r, hpf_op op, expression *total, expression *term)
{
    static const char *const signs[] = {
        [HPF_SUM] = "+",           [HPF_PRODUCT] = "*",         [HPF_BIT_AND] = "iand",
        [HPF_BIT_OR] = "ior",      [HPF_BIT_XOR] = "ieor",      [HPF_LOGICAL_AND] = ".and.",
        [HPF_LOGICAL_OR] = ".or.", [HPF_LOGICAL_XOR] = ".neqv."};
    expression *before = deep_copy(total);

    /* Not by MAX, which may let a NaN win. */
    if (op == HPF_MAX || op == HPF_MIN) {
        const list store = list_of(assignment(r->statement, deep_copy(total), deep_copy(term)));
        return if_around(&store, operation(term, op == HPF_MAX ? ">" : "<", before));
    }
    return assignment(r->statement, deep_copy(total),
                      signs[op][0] == 'i' ? intrinsic_call(signs[op], before, term, NULL)
                                          : operation(before, signs[op], term));
}

/* A nest that combines the elements into `total`, or with HPF_COPY leaves the last of them there.
 */
static statement *reduction_nest(const rewriting *r, hpf_op op, expression *total,
                                 expression *array, expression *mask)
{
    const array_shape shape = shape_of(array);
    expression *positions[MOST_RANK];

    new_positions(r, shape.rank, positions);
    expression *term = element_at(array, positions);
    if (op == HPF_SUM && term->type.class == LOGICAL)
        term = intrinsic_call("merge", integer(1), integer(0), term, NULL);
    statement *body = op == HPF_COPY ? assignment(r->statement, deep_copy(total), term)
                                     : accumulation(r, op, total, term);
    const list guarded = list_of(body);
    return nest_around(mask ? if_around(&guarded, element_at(mask, positions)) : body, &shape,
                       positions);
}

static expression *terms_of(expression *e)
{
    expression *a = argument_of(e, "vector_a"), *b = argument_of(e, "vector_b");

    if (!a || !b)
        return argument_of(e, calls_intrinsic(e, "all any count parity") ? "mask" : "array");
    if (a->type.class == LOGICAL)
        return operation(a, ".and.", b);
    return operation(a->type.class == COMPLEX ? intrinsic_call("conjg", a, NULL) : a, "*", b);
}

static expression *rewrite_total(rewriting *r, expression *e)
{
    const bool is_logical_dot = calls_intrinsic(e, "dot_product") && e->type.class == LOGICAL;
    const hpf_op op = is_logical_dot ? HPF_LOGICAL_OR : op_named(e->text);
    expression *array = terms_of(e),
               *mask = calls_intrinsic(e, "all any count parity") ? NULL : argument_of(e, "mask");

    if (!array || op == HPF_COPY || !type_text(e->type) || array->rank <= 0)
        return give_up(r, e, format("%s of these arguments has no parallel form", e->text));
    array = make_elemental(r, array);
    mask = mask ? make_elemental(r, mask) : NULL;
    if (r->obstacle)
        return e;
    expression *total = reference_to(new_variable(r->statement->scope->unit, e->type, "total"));
    statement *origin = assignment(r->statement, total, e),
              *nest = reduction_nest(r, op, total, array, mask);
    nest->origin = origin;
    list_add(&r->before, assignment(r->statement, total, identity_of(op, total)));
    list_add(&r->before, nest);
    if ((op == HPF_MAX || op == HPF_MIN) && e->type.class == REAL) {
        /* If no element was a finite number, the result is one of them, such as a NaN. */
        const list again = list_of(reduction_nest(r, HPF_COPY, total, array, mask));
        ((statement *)again.item[0])->origin = origin;
        total->symbol->attributes |= IS_SAVED;
        list_add(&r->before, if_around(&again, operation(total, "==", identity_of(op, total))));
    }
    return total;
}

static expression *rewrite_location(rewriting *r, expression *e)
{
    expression *array = argument_of(e, "array"), *mask = argument_of(e, "mask"),
               *back = argument_of(e, "back");
    expression *sought = argument_of(e, "value");

    if (!array || array->rank <= 0 || !type_text(e->type) || (mask && mask->rank != array->rank) ||
        (!sought && array->type.class != INTEGER && array->type.class != REAL))
        return give_up(r, e, format("%s of these arguments has no parallel form", e->text));
    if (sought) {
        expression *found = operation(array, array->type.class == LOGICAL ? ".eqv." : "==", sought);
        mask = mask ? operation(found, ".and.", mask) : found;
    }
    mask = mask ? as_mapped(r, mask, &mask_type) : NULL;
    array = sought ? as_mapped(r, intrinsic_call("merge", integer(1), integer(0), mask, NULL), NULL)
                   : as_mapped(r, array, NULL);
    back = back ? make_elemental(r, back) : truth(false);
    symbol *location = new_variable(r->statement->scope->unit, e->type, "total");
    add_operand(r, array);
    add_operand(r, mask);
    location->rank = e->rank;
    if (e->rank > 0)
        list_add(&location->bounds, triplet(NULL, integer(array->rank), NULL));
    statement *call = generated(r->statement,
                                "call hpff_locate(%d, hpff_logical(%s, 1), hpff_bounds)\n%s = "
                                "hpff_int(hpff_bounds(%s%d), %d)",
                                sought ? HPF_MAX : op_named(e->text), spelling_of(back),
                                location->name, e->rank ? ":" : "", array->rank, e->type.kind);
    call->name = "a search of the library";
    list_add(&r->before, call);
    return reference_to(location);
}

expression *rewrite_reduction(rewriting *r, expression *e)
{
    return calls_intrinsic(e, "maxloc minloc findloc") ? rewrite_location(r, e)
                                                       : rewrite_total(r, e);
}
