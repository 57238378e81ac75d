/* References to mapped arrays, as references to this node's parts. A subscript in a distributed
 * dimension is checked, so that no node uses an element that it does not hold. */
#include "lower/xmp.h"
#include "template/template.h"

typedef struct {
    list arrays, stored; /* symbols */
} array_list;

const char *new_integers(const statement *s, int count)
{
    symbol *made = new_variable(s->scope->unit, index_type, "n");

    made->rank = 1;
    list_add(&made->bounds, triplet(NULL, integer(count), NULL));
    return made->name;
}

static symbol *pointer_named(const statement *s, const symbol *array, const char *name)
{
    unit *u = s->scope->unit;
    symbol *part = table_find(&u->scope->by_name, name);
    text colons = {0};

    if (part)
        return part;
    part = NEW(symbol);
    *part = (symbol){.name = name,
                     .attributes = IS_GENERATED | IS_POINTER,
                     .scope = u->scope,
                     .type = array->type,
                     .rank = array->rank,
                     .shape = DEFERRED_SHAPE};
    table_set(&u->scope->by_name, name, part);
    for (int d = 0; d < array->rank; d++)
        text_add_item(&colons, ":");
    text_add(&u->declarations, "%s, pointer, contiguous :: %s(%s)\n", type_text(array->type), name,
             colons.data);
    return part;
}

static symbol *part_of(const statement *s, const symbol *array)
{
    return pointer_named(s, array, global_name("own", array->name));
}

static void emit_pointing(const symbol *part, const char *address)
{
    text lower = {0};

    for (int d = 1; d <= part->rank; d++)
        text_add_item(&lower, "hpff_bounds(%d):", d);
    emit("hpff_address = %s\ncall hpff_associate(hpff_address, %s, hpff_extents(%d))\n%s(%s) => %s",
         address, part->name, part->rank, part->name, lower.data, part->name);
}

symbol *emit_part(const statement *s, symbol *array, int mode)
{
    symbol *part = part_of(s, array);

    if (is_device_set())
        note(s->at, s->last_line, STAGED,
             format("STAGED on the host. It takes the node's part of %s there", array->name));
    emit_pointing(part, format("hpff_own_part(%s, %s, %d, hpff_bounds)",
                               c_string(name_for_reports(s->at)), key_of(array), mode));
    return part;
}

static bool is_descriptor(const expression *e)
{
    return e->kind == APPLICATION && same(e->text, "xmp_desc_of");
}

/* The call uses no values of its first argument. */
static bool asks_about(const expression *e)
{
    return e->intrinsic && operand(e, 0) && is_array_reference(operand(e, 0)) &&
           (e->intrinsic->kind == INQUIRY || calls_intrinsic(e, "associated"));
}

/* Whether a procedure gets the array itself, or may; see passed_array(). */
static bool is_passed_by_name(const expression *call, int place)
{
    const symbol *dummy = dummy_for(call, place);

    return operand(call, place)->kind == NAME && is_mapped_reference(operand(call, place)) &&
           ((dummy && dummy->is_mapped) || may_have_marker(call, place));
}

static void find_arrays(array_list *found, const expression *e, bool stores, bool is_call)
{
    if (!e || !e->is_mapped || is_descriptor(e) || calls_intrinsic(e, "associated"))
        return;
    if (is_mapped_reference(e))
        list_include(&found->arrays, e->symbol);
    if (is_mapped_reference(e) && stores)
        list_include(&found->stored, e->symbol);
    is_call |= is_function_call(e);
    FOR_EACH(const expression, inner, e->operands)
        if (!is_call || !inner || !is_passed_by_name(e, inner_at))
            find_arrays(found, inner, is_call || (stores && e->kind == IMPLIED_DO), false);
}

static void find_in_statement(array_list *found, const statement *s, bool is_deep)
{
    const bool stores = s->kind == TRANSFER && !same(s->text, "write");

    find_arrays(found, s->target, true, false);
    find_arrays(found, s->value, false, s->kind == CALL);
    find_arrays(found, s->mask, false, false);
    FOR_EACH(const expression, e, s->controls)
        find_arrays(found, e, true, false);
    for (int n = 0; n < s->items.count && s->kind != DEFINITION; n++) {
        const expression *item = s->items.item[n];
        if (s->kind == FORALL)
            find_in_statement(found, s->items.item[n], false);
        else if (s->kind != ALLOCATION || !is_mapped_reference(item))
            find_arrays(found, item, stores, false);
    }
    FOR_STATEMENTS(inner, s->body)
        if (is_deep || inner->kind == ARM)
            find_in_statement(found, inner, is_deep);
}

void emit_parts(const statement *s, bool is_deep)
{
    array_list found = {0};

    if (are_parts_at_hand())
        return;
    find_in_statement(&found, s, is_deep);
    FOR_EACH(symbol, array, found.arrays)
        emit_part(s, array, list_has(&found.stored, array) ? HPFF_STORES : HPFF_READS);
}

static const char *wide(const expression *e)
{
    return format("hpff_int(%s, 8)", spelling_of(e));
}

static expression *own_index(const statement *s, const symbol *array, int d,
                             const expression *index)
{
    return verbatim(format("hpff_own_index(%s, %s, %d, %s)", place_of_call(s->at), key_of(array),
                           d + 1, wide(index)),
                    index_type);
}

static expression *own_subscript(const statement *s, const expression *e, int d, bool has_runs)
{
    symbol *array = e->symbol;
    const mapping *m = array->mapping;
    expression *given = on_part(s, subscript_of(e, d), has_runs), *known = NULL;
    const bool is_cyclic = m->cyclic >> d & 1;

    /* A node outside the node array holds nothing in any dimension, so one must be checked. */
    if (!((m->distributed ? m->distributed : 1U) >> d & 1))
        return given;
    if (given->kind != TRIPLET && given->rank > 0)
        fail(e->at,
             "a vector subscript in a distributed dimension needs xmp_gather or xmp_scatter");
    if (given->kind != TRIPLET)
        return (known = subscript_by_loop(s, array, d, given)) ? known
                                                               : own_index(s, array, d, given);
    if (is_cyclic && !has_runs)
        fail(e->at, "a section in a cyclic dimension of '%s' needs ARRAY or GMOVE", array->name);
    if (is_cyclic)
        return triplet(own_index(s, array, d, operand(given, 0)),
                       own_index(s, array, d, operand(given, 1)), operand(given, 2));
    return triplet(verbatim(format("hpff_own_range(%s, %s, %d, %s, %s, %s)", place_of_call(s->at),
                                   key_of(array), d + 1, wide(operand(given, 0)),
                                   wide(operand(given, 1)), wide(operand(given, 2))),
                            index_type),
                   operand(given, 1), operand(given, 2));
}

static bool is_colon(const expression *e)
{
    return !e || (e->kind == TRIPLET && !operand(e, 0) && !operand(e, 1) && !operand(e, 2));
}

/* An external procedure in another file says by a symbol of its own that it maps the argument. */
static expression *passed_array(const statement *s, const expression *call, int place)
{
    expression *actual = operand(call, place);
    const symbol *dummy = dummy_for(call, place), *array = actual->symbol;

    if (dummy && dummy->is_mapped)
        return verbatim(actual->text, actual->type);
    symbol *part = pointer_named(
        s, array, global_name(format("passed%d", ++s->scope->unit->temporaries), array->name));
    emit_pointing(
        part,
        format("hpff_passed_part(%s, %s, %s, hpff_bounds)", c_string(name_for_reports(s->at)),
               key_of(array),
               c_string(marker_of(call->symbol->module ? call->symbol->name_in_module : call->text,
                                  place))));
    return reference_to(part);
}

/* A procedure gets this node's elements, with the shadow wherever a subscript is a plain colon. */
static expression *actual_argument(const statement *s, const expression *call, int place)
{
    expression *actual = operand(call, place);
    const symbol *dummy = dummy_for(call, place);
    list subscripts = {0};

    if (actual && !is_mapped_reference(actual) && dummy && dummy->is_mapped &&
        dummy->shape != EXPLICIT_SHAPE)
        fail(s->at, "the dummy argument '%s' needs an aligned array", dummy->name);
    if (!actual || !is_mapped_reference(actual))
        return on_part(s, actual, false);
    if (is_passed_by_name(call, place))
        return passed_array(s, call, place);
    if (dummy &&
        (dummy->is_mapped ? dummy->shape != EXPLICIT_SHAPE : dummy->shape == DEFERRED_SHAPE))
        fail(actual->at, "the dummy argument '%s' needs a whole array that is mapped as it is",
             dummy->name);
    if (actual->kind == NAME)
        return reference_to(part_of(s, actual->symbol));
    FOR_EACH(expression, given, actual->operands)
        list_add(&subscripts, is_colon(given) ? given : own_subscript(s, actual, given_at, false));
    /* An element of a pointer may not start a sequence. The section from it has the same address.
     */
    if (actual->rank == 0 && subscripts.count > 0 && dummy && dummy->rank > 0)
        subscripts.item[0] = triplet(subscripts.item[0], NULL, NULL);
    return element_of(part_of(s, actual->symbol), &subscripts);
}

static expression *descriptor_of(const expression *call)
{
    const symbol *s = call->operands.count == 1 && operand(call, 0)->kind == NAME
                          ? operand(call, 0)->symbol
                          : NULL;

    if (!s || !(s->is_mapped || s->kind == TEMPLATE || s->kind == PROCESSORS))
        fail(call->at,
             "xmp_desc_of takes the name of a node array, a template or an aligned array");
    return verbatim(s->kind == PROCESSORS ? format("hpff_descriptor(.true., %s(1))", s->name)
                                          : format("hpff_descriptor(.false., %s)", key_of(s)),
                    (data_type){0});
}

static expression *call_on_parts(const statement *s, const expression *call)
{
    list arguments = {0};

    for (int n = 0; n < call->operands.count; n++)
        list_add(&arguments, actual_argument(s, call, n));
    return with_operands(call, &arguments);
}

expression *on_part(const statement *s, expression *e, bool has_runs)
{
    list operands = {0};

    if (!e || (!e->is_mapped && !e->calls))
        return e;
    if (is_descriptor(e))
        return descriptor_of(e);
    if (calls_intrinsic(e, "associated"))
        return verbatim(spelling_of(e), e->type);
    if (is_function_call(e) && !is_elemental(e))
        return call_on_parts(s, e);
    if (is_mapped_reference(e)) {
        for (int d = 0; d < e->symbol->rank; d++)
            list_add(&operands, own_subscript(s, e, d, has_runs));
        return element_of(part_of(s, e->symbol), &operands);
    }
    FOR_EACH(expression, inner, e->operands)
        list_add(&operands, inner_at == 0 && asks_about(e) ? inner : on_part(s, inner, has_runs));
    expression *result = with_operands(e, &operands);
    if (result->is_mapped)
        fail(e->at, "'%.60s' is not supported in XcalableMP", spelling_of(e));
    return result;
}

static void put_in_list(const statement *s, list *expressions)
{
    FOR_EACH(expression, e, *expressions) {
        if (s->kind == ALLOCATION && is_mapped_reference(e) && e->rank > 0 && e->keyword)
            continue;
        if (s->kind == ALLOCATION && is_mapped_reference(e) && !e->keyword) {
            for (int d = 0; d < e->operands.count; d++)
                if (operand(e, d)->is_mapped)
                    fail(e->at, "the bounds of '%s' must be the same on all nodes", e->text);
            continue;
        }
        expression *own = memcpy(NEW(expression), on_part(s, e, false), sizeof *e);
        own->keyword = e->keyword;
        expressions->item[e_at] = own;
    }
}

static void put_parts_within(statement *s, bool is_deep)
{
    s->target = on_part(s, s->target, false);
    s->value = s->kind == CALL ? call_on_parts(s, s->value) : on_part(s, s->value, false);
    s->mask = on_part(s, s->mask, false);
    put_in_list(s, &s->controls);
    for (int n = 0; s->kind == FORALL && n < s->items.count; n++) {
        statement *index = s->items.item[n];
        index->value = on_part(s, index->value, false);
    }
    if (s->kind == TRANSFER || s->kind == ALLOCATION)
        put_in_list(s, &s->items);
    FOR_STATEMENTS(inner, s->body)
        if (is_deep || inner->kind == ARM)
            put_parts_within(inner, is_deep);
}

void put_parts(statement *s)
{
    put_parts_within(s, s->kind == FORALL || s->kind == WHERE);
}
