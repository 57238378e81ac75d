/* Mapped temporaries, and sections as operands of the runtime. */
#include "normalize/internal.h"

static bool is_plain_section(const expression *e)
{
    if (!is_mapped_reference(e) || e->rank <= 0)
        return false;
    FOR_EACH(const expression, subscript, e->operands)
        if (subscript->rank != 0 && subscript->kind != TRIPLET)
            return false;
    return true;
}

/* A mapped section in the expression that has its shape, or NULL. */
static const expression *leading_section(const expression *e)
{
    const expression *found = NULL;

    if (!e || e->rank <= 0 || is_array_reference(e) || calls_intrinsic(e, "transpose spread"))
        return e && is_plain_section(e) ? e : NULL;
    for (int n = 0; n < e->operands.count && !found; n++)
        found = leading_section(operand(e, n));
    return found;
}

static void align_with(rewriting *r, symbol *array, const expression *section)
{
    text with = {0};

    array->mapping->distributed = 0;
    for (int d = 0, own = 0; d < section->symbol->rank; d++) {
        const expression *subscript = subscript_of(section, d);
        if (subscript->kind != TRIPLET) {
            text_add_item(&with, "%d, 0, %s", HPFF_CONSTANT, spelling_of(subscript));
            continue;
        }
        array->mapping->distributed |= (unsigned)may_be_distributed(section->symbol, d) << own;
        text_add_item(&with, "%d, %s, %s", ++own, spelling_of(operand(subscript, 2)),
                      spelling_of(operation(operand(subscript, 0), "-", operand(subscript, 2))));
    }
    list_add(&r->before, generated(r->statement, "call hpff_align(%s, %s, %s)", key_of(array),
                                   key_of(section->symbol), integers(with.data)));
}

expression *mapped_temporary(rewriting *r, data_type type, const array_shape *shape,
                             const expression *like)
{
    const bool is_possible =
        type_text(type) && type.kind <= 8 && shape->rank >= 1 && shape->rank <= MOST_DIMS;
    symbol *array = new_variable(r->statement->scope->unit, is_possible ? type : mask_type, "a");
    const expression *section = leading_section(like);
    text lower = {0}, upper = {0};

    if (!is_possible)
        give_up(r, NULL, "it needs a temporary of a type or rank that cannot be mapped");
    array->rank = is_possible ? shape->rank : 1;
    array->shape = ASSUMED_SHAPE;
    array->is_mapped = true;
    array->mapping = NEW(mapping);
    array->mapping->distributed = 1U << (array->rank - 1);
    for (int d = 0; d < array->rank; d++) {
        list_add(&array->bounds, triplet(NULL, NULL, NULL));
        text_add_item(&lower, "1");
        text_add_item(&upper, "%s", is_possible ? spelling_of(shape->extent[d]) : "0");
    }
    list_add(&r->before, generated(r->statement, "%s",
                                   creation_of(array, format("%s, %s", lower.data, upper.data))));
    if (section && section->rank == array->rank)
        align_with(r, array, section);
    list_add(&r->after, generated(r->statement, "call hpff_free(%s)", key_of(array)));
    return reference_to(array);
}

static expression *copy_of_elemental(rewriting *r, expression *e, data_type type)
{
    if (r->obstacle || e->rank <= 0)
        return give_up(r, e, "a scalar stands for an array");
    const array_shape shape = shape_of(e);
    expression *copy = mapped_temporary(r, type, &shape, e);

    list_add(&r->before, assignment(r->statement, copy, e));
    return copy;
}

expression *as_mapped(rewriting *r, expression *e, const data_type *type)
{
    e = make_elemental(r, e);
    if (is_plain_section(e) && (!type || same_type(*type, e->type)))
        return e;
    return copy_of_elemental(r, e, type ? *type : e->type);
}

expression *mapped_copy(rewriting *r, expression *e)
{
    return copy_of_elemental(r, make_elemental(r, e), e->type);
}

void add_operand(rewriting *r, const expression *section)
{
    text ranges = {0};

    if (r->obstacle)
        return;
    for (int d = 0; section && d < section->symbol->rank; d++) {
        const expression *subscript = subscript_of(section, d);
        if (subscript->kind == TRIPLET)
            text_add_item(&ranges, "%s", spelling_of_all(&subscript->operands));
        else
            text_add_item(&ranges, "%s, %s, 0", spelling_of(subscript), spelling_of(subscript));
    }
    list_add(&r->before,
             generated(r->statement, "call hpff_operand(%s, %s)",
                       section ? key_of(section->symbol) : "0_8", integers(text_of(&ranges))));
}

void add_operation(rewriting *r, hpff_operation code, const list *arguments)
{
    text values = {0};

    FOR_EACH(const expression, argument, *arguments)
        text_add_item(&values, "%s", spelling_of(argument));
    statement *call = generated(r->statement, "call hpff_operate(%s, %d, %d, %s)",
                                c_string(name_for_reports(r->statement->at)), code,
                                arguments->count, integers(text_of(&values)));
    call->name = code == HPFF_ASSIGN   ? "a copy between sections"
                 : code >= HPFF_GATHER ? "a gather or scatter, whose schedule is kept while its "
                                         "index arrays are whole and unchanged"
                                       : "an operation of the library";
    list_add(&r->before, call);
}
