/* Mapped arrays as actual arguments. A procedure that maps its dummy argument needs only the
 * address; any other gets a whole copy. */
#include "lower/internal.h"

typedef struct {
    preparation *preparation;
    const expression *call;
    const symbol *dummy; /* NULL if it is not known */
    int place, mode;
} argument;

static bool has_vector_subscript(const expression *e)
{
    FOR_EACH(const expression, given, e->operands)
        if (given->rank != 0 && given->kind != TRIPLET)
            return true;
    return false;
}

/* As the compiler sees it, which otherwise packs the section into a temporary. */
static bool is_simply_contiguous(const expression *e)
{
    bool is_closed = false;

    FOR_EACH(const expression, given, e->operands) {
        if (given->kind == TRIPLET && (is_closed || operand(given, 2)))
            return false;
        is_closed |= given->kind != TRIPLET || operand(given, 0) || operand(given, 1);
    }
    return true;
}

/* A mapped array is a pointer here, whose element may not start a sequence. The section from that
 * element on has the same address. */
static expression *with_prepared_subscripts(const argument *a, const expression *e)
{
    list subscripts = {0};

    FOR_EACH(expression, given, e->operands)
        list_add(&subscripts, prepare(a->preparation, given));
    if (e->rank == 0 && subscripts.count > 0 && a->dummy && a->dummy->rank > 0 &&
        e->symbol->shape != ASSUMED_SIZE)
        subscripts.item[0] = triplet(subscripts.item[0], NULL, NULL);
    return with_operands(e, &subscripts);
}

static expression *pass_whole(const argument *a, const expression *actual, const char *why)
{
    need_whole(a->preparation, actual->symbol, a->mode | HPFF_PINS, why);
    return with_prepared_subscripts(a, actual);
}

/* The value in a variable of its own, which goes back afterwards if the procedure may change it. */
static expression *through_temporary(const argument *a, expression *actual)
{
    rewriting *r = &a->preparation->rewriting;
    rewriting attempt = {.statement = r->statement};
    const bool goes_back =
        a->mode & HPFF_STORES && is_mapped_reference(actual) && !has_vector_subscript(actual);
    list subscripts = {0};

    /* The procedure may change what the subscripts read. */
    for (int d = 0; goes_back && d < actual->operands.count; d++) {
        expression *given = operand(actual, d);
        list parts = {0};
        FOR_EACH(expression, part, given->operands)
            list_add(&parts, part && given->kind == TRIPLET ? hoist_scalar(&attempt, part) : part);
        list_add(&subscripts, given->kind == TRIPLET ? with_operands(given, &parts)
                                                     : hoist_scalar(&attempt, given));
    }
    actual = goes_back ? with_operands(actual, &subscripts) : actual;
    expression *copy =
        actual->rank == 0 ? hoist_scalar(&attempt, actual) : mapped_copy(&attempt, actual);
    if (goes_back && !attempt.obstacle)
        list_add(&r->after, assignment(r->statement, actual, copy));
    return adopt(r, &attempt) ? copy : NULL;
}

static expression *local_part(const argument *a, const expression *actual)
{
    symbol *part =
        new_variable(a->preparation->rewriting.statement->scope->unit, actual->type, "part");
    text section = {0};

    part->rank = actual->rank;
    part->shape = DEFERRED_SHAPE;
    part->attributes |= IS_POINTER;
    for (int d = 1; d <= part->rank; d++)
        text_add_item(&section, ":hpff_bounds(%d)", part->rank + d);
    list_add(&a->preparation->calls,
             format("hpff_address = hpff_part(%s, hpff_bounds)\ncall hpff_associate(hpff_address, "
                    "%s, hpff_bounds(:%d))\n%s => %s(%s)",
                    key_of(actual->symbol), part->name, part->rank, part->name, part->name,
                    section.data));
    return reference_to(part);
}

bool may_have_marker(const expression *call, int place)
{
    const symbol *callee = call->symbol;

    return callee && callee->kind == PROCEDURE && !has(callee, IS_DUMMY) &&
           callee->members.count == 0 && !operand(call, place)->keyword &&
           (!callee->procedure ||
            (callee->procedure->is_interface &&
             !strstr(spelling_of_tokens(callee->procedure->heading->token, NULL), "bind")));
}

static expression *pass_by_address(const argument *a, expression *actual)
{
    preparation *p = a->preparation;
    const symbol *array = actual->symbol;
    const bool is_mapped = a->dummy && a->dummy->is_mapped;
    const bool takes_strides =
        a->dummy && a->dummy->shape == ASSUMED_SHAPE && !has(a->dummy, IS_CONTIGUOUS);

    if (has(a->dummy, IS_ALLOCATABLE | IS_POINTER) && !(is_mapped && has(array, IS_ALLOCATABLE)))
        fail(actual->at,
             "'%s' is mapped, so the allocatable dummy argument '%s' must be too, and no pointer "
             "can take it",
             array->name, a->dummy->name);
    if (!is_mapped && !may_have_marker(a->call, a->place)) {
        need_whole(p, array, a->mode | HPFF_PINS,
                   format("'%.60s' does not map this argument",
                          a->call->text ? a->call->text : "the procedure"));
    } else if (!is_mapped) {
        note(actual->at.file ? actual->at : p->rewriting.statement->at, 0, REMARK,
             format("every rank gets all of '%s', unless '%s' was translated with a directive for "
                    "this argument",
                    array->name, a->call->text));
        list_add(&p->calls,
                 format("call hpff_pass(%s, %d, %s)", key_of(array), a->mode,
                        c_string(marker_of(a->call->symbol->module ? a->call->symbol->name_in_module
                                                                   : a->call->text,
                                           a->place))));
        p->pins++;
    }
    if (array->shape == ASSUMED_SHAPE && has(array, IS_DUMMY) && !takes_strides &&
        !has(array, IS_CONTIGUOUS)) {
        list_add(
            &p->calls,
            format(
                "hpff_bounds(1) = %s\nif (hpff_bounds(1) /= 0) then\n  if (hpff_is_contiguous(%s)) "
                "hpff_bounds(1) = 0\nend if\ncall hpff_whole(hpff_bounds(1), %d)",
                key_of(array), array->name, a->mode | HPFF_PINS));
        p->pins++;
    }
    return with_prepared_subscripts(a, actual);
}

static expression *prepare_argument(const argument *a, expression *actual)
{
    const unit *definition = a->call->symbol ? a->call->symbol->procedure : NULL;
    const bool is_local =
        definition && definition->local && !a->preparation->rewriting.statement->scope->unit->local;
    const bool is_reference = is_mapped_reference(actual) && !has_vector_subscript(actual);
    const bool wants_mapped =
        is_local || (a->dummy && a->dummy->is_mapped) || may_have_marker(a->call, a->place);
    expression *copy = NULL;

    if (is_reference && a->preparation->rewriting.indices.count > 0)
        return pass_whole(a, actual, "An implied DO passes it on");
    if (!actual->is_mapped || a->preparation->rewriting.indices.count > 0 || settings.serial)
        return prepare(a->preparation, actual);
    if (actual->rank == 0 && is_reference && a->dummy && a->dummy->rank == 0)
        return a->mode & HPFF_STORES && (copy = through_temporary(a, actual))
                   ? copy
                   : prepare(a->preparation, actual);
    const bool needs_packing =
        is_reference && !is_simply_contiguous(actual) &&
        !(a->dummy && a->dummy->shape == ASSUMED_SHAPE && !has(a->dummy, IS_CONTIGUOUS));
    if (actual->rank > 0 && wants_mapped &&
        (!is_reference || needs_packing || (is_local && actual->kind != NAME)) &&
        (copy = through_temporary(a, actual)))
        actual = copy;
    else if (!is_reference)
        return prepare(a->preparation, actual);
    else if (needs_packing || (is_local && actual->kind != NAME))
        return pass_whole(a, actual, "This section cannot be passed as a mapped array");
    return is_local && actual->kind == NAME ? local_part(a, actual) : pass_by_address(a, actual);
}

expression *prepare_call(preparation *p, expression *call)
{
    const bool is_part = call->kind != APPLICATION;
    list arguments = {0};

    FOR_EACH(expression, actual, call->operands) {
        argument a = {p, call, dummy_for(call, actual_at), actual_at, HPFF_STORES};
        if ((has(a.dummy, IS_INTENT_IN | IS_VALUE) && !has(a.dummy, IS_INTENT_OUT)) ||
            (has(actual->symbol, IS_INTENT_IN) && !has(actual->symbol, IS_INTENT_OUT)))
            a.mode = HPFF_READS;
        list_add(&arguments, is_part && actual_at == 0 ? actual : prepare_argument(&a, actual));
    }
    return with_operands(call, &arguments);
}
