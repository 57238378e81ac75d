/* The fallback: a statement runs as it is written, on every rank, with whole copies. */
#include "lower/internal.h"

#include <inttypes.h>

void find_mapped(const expression *e, list *arrays)
{
    if (!e || !e->is_mapped)
        return;
    if (is_mapped_reference(e))
        list_include(arrays, e->symbol);
    FOR_EACH(const expression, inner, e->operands)
        find_mapped(inner, arrays);
}

void report_whole_copy(const statement *s, const symbol *array, const char *why)
{
    const int size = array->type.kind * (array->type.class == COMPLEX ? 2 : 1);
    int64_t elements = 0;

    if (settings.serial)
        return;
    const bool is_known =
        evaluate(intrinsic_call("size", reference_to((symbol *)array), NULL), &elements);
    const char *name = has(array, IS_GENERATED) ? "a temporary" : format("'%s'", array->name);
    const char *message = format("%s. Every rank gets all of %s%s", why, name,
                                 is_known ? format(" (%" PRId64 " bytes)", elements * size) : "");
    if (settings.fallback == FALLBACK_ERROR && s->kind != TRANSFER)
        fail(s->at, "%s, which --fallback=error forbids", message);
    if (note(s->at, s->last_line, SERIAL, message) && settings.fallback == FALLBACK_WARNS &&
        s->kind != TRANSFER)
        warn(s->at, "%s", message);
}

expression *without_library(rewriting *r, expression *e)
{
    list operands = {0};

    if (!e || !e->is_mapped)
        return e;
    if (e->intrinsic && e->intrinsic->kind == LIBRARY && e->rank != 0 && !is_elemental(e)) {
        FOR_EACH(const symbol, index, r->indices)
            if (mentions(e, index))
                fail(e->at, "%s cannot depend on the index of a FORALL or an implied DO", e->text);
        expression *result = rewrite_library_call(r, e, NULL);
        if (r->obstacle)
            fail(e->at, "this call of %s cannot be translated: %s", e->text, r->obstacle);
        return result;
    }
    if (e->kind == IMPLIED_DO)
        list_add(&r->indices, operand(e, 0)->symbol);
    FOR_EACH(expression, inner, e->operands)
        list_add(&operands, without_library(r, inner));
    return with_operands(e, &operands);
}

typedef struct {
    rewriting rewriting;
    list arrays, stored;
    bool calls;
} survey;

static void survey_expression(survey *v, expression **e)
{
    *e = without_library(&v->rewriting, *e);
    find_mapped(*e, &v->arrays);
    v->calls |= *e && (*e)->calls;
}

static void survey_statement(survey *v, statement *s)
{
    for (int n = 0; s->kind == FORALL && n < s->items.count; n++) {
        statement *index = s->items.item[n];
        survey_expression(v, &index->value);
        list_add(&v->rewriting.indices, index->target->symbol);
    }
    survey_expression(v, &s->value);
    survey_expression(v, &s->mask);
    survey_expression(v, &s->target);
    if (s->kind == ASSIGNMENT && is_mapped_reference(s->target))
        list_include(&v->stored, s->target->symbol);
    v->calls |= s->kind != ASSIGNMENT && s->kind != FORALL && s->kind != WHERE && s->kind != ARM;
    for (const token *t = s->token;
         t && t->kind != TOKEN_END && (s->kind == OTHER || s->kind == ALLOCATION); t++) {
        symbol *named = symbol_of_token(s->scope, t, s->token);
        if (named && named->is_mapped)
            list_include(&v->arrays, named);
    }
    FOR_STATEMENTS(inner, s->body)
        survey_statement(v, inner);
}

/* A pointer is not allocated anew by an assignment, so the value goes by way of an ordinary array.
 */
static bool lower_through_temporary(statement *s, const char *why)
{
    if (s->kind != ASSIGNMENT || s->mask || s->target->kind != NAME ||
        !s->target->symbol->is_mapped || !has(s->target->symbol, IS_ALLOCATABLE) ||
        s->value->rank == 0)
        return false;
    symbol *copy = new_variable(s->scope->unit, s->target->type, "copy");
    copy->rank = s->target->rank;
    copy->shape = DEFERRED_SHAPE;
    copy->attributes |= IS_ALLOCATABLE;
    rewriting r = {.statement = assignment(s, s->target, reference_to(copy))};

    if (s->value->rank == UNKNOWN_RANK)
        emit("if (hpff_associated(%s)) allocate (%s, mold=%s)", s->target->text, copy->name,
             s->target->text);
    lower_on_whole_copies(assignment(s, reference_to(copy), s->value), why);
    rewrite_array_statement(&r);
    lower_all(&r.before);
    emit("deallocate (%s)", copy->name);
    return true;
}

void lower_on_whole_copies(statement *s, const char *why)
{
    survey v = {.rewriting = {.statement = s}};

    if (lower_through_temporary(s, why))
        return;
    survey_statement(&v, s);
    lower_all(&v.rewriting.before);
    mark_line(s->at);
    FOR_EACH(const symbol, array, v.arrays) {
        const bool may_store = (v.calls || list_has(&v.stored, array)) &&
                               !(has(array, IS_INTENT_IN) && !has(array, IS_INTENT_OUT));
        report_whole_copy(s, array, why);
        emit("call hpff_whole(%s, %d)", key_of(array),
             (may_store ? HPFF_STORES : HPFF_READS) | (v.calls ? HPFF_PINS : 0));
    }
    print_statement(s, print_block);
    if (v.calls && v.arrays.count > 0)
        emit("call hpff_unpin(%d)", v.arrays.count);
    lower_all(&v.rewriting.after);
}
