/* ALLOCATE and DEALLOCATE of mapped arrays. */
#include "lower/internal.h"

static expression *control_of(const statement *s, const char *keywords)
{
    FOR_EACH(expression, e, s->controls)
        if (is_among(e->keyword, keywords))
            return e;
    return NULL;
}

static const char *bounds_for(const statement *s, preparation *p, const expression *item)
{
    const expression *model = control_of(s, "source mold");
    text sides[2] = {{0}};

    if (item->kind == NAME && !model)
        fail(item->at, "'%s' needs bounds", item->text);
    if (item->kind == NAME && !is_array_reference(model))
        fail(item->at,
             "give the bounds of the mapped array '%s', as they cannot be taken from an expression",
             item->text);
    if (item->kind == NAME)
        return format("hpff_lbound(%s), hpff_ubound(%s)", spelling_of(model), spelling_of(model));
    FOR_EACH(expression, given, item->operands) {
        const bool is_range = given->kind == TRIPLET;
        if (is_range && (!operand(given, 0) || !operand(given, 1)))
            fail(given->at, "this needs both its bounds");
        text_add_item(&sides[0], "%s", is_range ? spelling_of(prepare(p, operand(given, 0))) : "1");
        text_add_item(&sides[1], "%s",
                      spelling_of(prepare(p, is_range ? operand(given, 1) : given)));
    }
    return format("%s, %s", sides[0].data, sides[1].data);
}

static void lower_mapped_item(const statement *s, const expression *item)
{
    const bool allocates = same(s->text, "allocate");
    const expression *status = control_of(s, "stat");
    const symbol *array = item->symbol;
    preparation p = {.rewriting = {.statement = assignment(s, NULL, integer(0))}};

    if (!has(array, IS_ALLOCATABLE))
        fail(item->at, "'%s' is not allocatable", item->text);
    const char *code = allocates
                           ? creation_of(array, bounds_for(s, &p, item))
                           : format("call hpff_free(%s)\nnullify (%s)", key_of(array), array->name);
    const char *refusal =
        status ? format("%s = 1", spelling_of(status))
               : format("call hpff_fail(%s, %s)", c_string(place_name(s->at)),
                        c_string(format("'%s' is %s", array->name,
                                        allocates ? "allocated already" : "not allocated")));
    emit_prepared(&p, generated(s, "if (%shpff_associated(%s)) then\n  %s\nelse\n%s\nend if",
                                allocates ? "" : ".not. ", array->name, refusal, code));
}

static void lower_unmapped_items(const statement *s)
{
    preparation p = {.rewriting = {.statement = assignment(s, NULL, integer(0))}};
    const expression *status = control_of(s, "stat");
    list arguments = {0};

    FOR_EACH(expression, item, s->items)
        if (!is_mapped_reference(item))
            list_add(&arguments, prepare(&p, item));
    if (arguments.count == 0) {
        if (status)
            emit("%s = 0", spelling_of(status));
        return;
    }
    FOR_EACH(expression, control, s->controls) {
        expression *ready = same(control->keyword, "mold") && is_array_reference(control)
                                ? control
                                : prepare(&p, control);
        list_add(&arguments,
                 verbatim(format("%s=%s", control->keyword, spelling_of(ready)), control->type));
    }
    emit_prepared(&p, generated(s, "%s (%s)", s->text, spelling_of_all(&arguments)));
}

void lower_allocation(statement *s)
{
    expression *source = control_of(s, "source");

    lower_unmapped_items(s);
    FOR_EACH(const expression, item, s->items)
        if (is_mapped_reference(item))
            lower_mapped_item(s, item);
    /* An array is aligned after its target, which may be later in the list. */
    for (int depth = 0; depth <= MOST_NESTING && same(s->text, "allocate"); depth++)
        FOR_EACH(const expression, item, s->items)
            if (is_mapped_reference(item) && alignment_depth(item->symbol) == depth)
                emit_own_mapping(item->symbol, s->scope->unit);
    FOR_EACH(const expression, item, s->items) {
        list all = {0};
        for (int d = 0; source && is_mapped_reference(item) && d < item->symbol->rank; d++)
            list_add(&all, triplet(NULL, NULL, NULL));
        if (all.count > 0)
            lower_statement(assignment(s, element_of(item->symbol, &all), source));
    }
}
