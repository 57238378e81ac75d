/* Expressions outside parallel loops, which every rank evaluates. */
#include "lower/internal.h"

static const statement *outermost_sweep(const statement *s, const expression *element)
{
    const statement *found = NULL;
    int loops = 0;
    int64_t trips = 0;

    for (const statement *loop = s->parent; loop; loop = loop->parent) {
        if (loop->kind == DO && !loop->is_leaf)
            break;
        if (loop->kind == DO && mentions(element, loop->target->symbol) &&
            !(evaluate(trips_of(loop->value), &trips) && trips <= FEW_ITERATIONS)) {
            found = loop;
            loops++;
        }
    }
    return loops >= 2 || loops == element->symbol->rank ? found : NULL;
}

void need_whole(preparation *p, const symbol *array, int mode, const char *why)
{
    if (why)
        report_whole_copy(p->rewriting.statement, array, why);
    list_add(&p->calls, format("call hpff_whole(%s, %d)", key_of(array), mode));
    p->pins += (mode & HPFF_PINS) != 0;
}

bool sweeps_array(const statement *s, const expression *element)
{
    const statement *loop = outermost_sweep(s, element);

    if (loop)
        report_whole_copy(loop, element->symbol, format("This loop is serial: %s", loop->obstacle));
    else
        note(s->at, s->at.line, BY_ELEMENTS, "single elements go to and from their owners");
    return loop != NULL;
}

static expression *with_prepared_operands(preparation *p, const expression *e)
{
    list operands = {0};

    FOR_EACH(expression, inner, e->operands)
        list_add(&operands, prepare(p, inner));
    return with_operands(e, &operands);
}

static expression *prepare_element(preparation *p, const expression *e)
{
    expression *element = with_prepared_operands(p, e);

    if (!p->rewriting.statement->value->calls && sweeps_array(p->rewriting.statement, e)) {
        need_whole(p, e->symbol, HPFF_READS, NULL);
        return element;
    }
    return verbatim(format("hpff_element_%c%d(%s, %s)", " ircl"[e->type.class], e -> type.kind,
                           key_of(e->symbol), integers(spelling_of_all(&element->operands))),
                    e->type);
}

static bool varies_by_rank(const expression *e)
{
    return (e->intrinsic && e->intrinsic->kind == VARYING) ||
           (is_function_call(e) && is_among(e->text, "omp_get_wtime mpi_wtime"));
}

static expression *prepare_clock(preparation *p, const expression *e)
{
    const data_type type = e->intrinsic ? e->type : (data_type){REAL, 8, NULL};
    expression *time =
        reference_to(new_variable(p->rewriting.statement->scope->unit, type, "time"));

    list_add(&p->calls,
             format("%s = %s\ncall hpff_share(%s)", time->text, spelling_of(e), time->text));
    FOR_EACH(const expression, times, e->operands)
        if (times->rank > 0)
            list_add(&p->calls, format("call hpff_share(%s)", spelling_of(times)));
    return time;
}

static bool depends_on_index(const preparation *p, const expression *e)
{
    FOR_EACH(const symbol, index, p->rewriting.indices)
        if (mentions(e, index))
            return true;
    return false;
}

/* It needs the shape of its array, but no values. */
static expression *prepare_inquiry(preparation *p, const expression *e)
{
    expression *array = operand(e, 0);
    rewriting attempt = {.statement = p->rewriting.statement};
    list operands = {0};

    if (!is_array_reference(array) && array->is_mapped && !depends_on_index(p, e) &&
        settings.fallback != FALLBACK_ALL) {
        expression *copy = as_mapped(&attempt, array, NULL);
        array = adopt(&p->rewriting, &attempt) ? copy : array;
    }
    list_add(&operands,
             is_mapped_reference(array) ? with_prepared_operands(p, array) : prepare(p, array));
    for (int n = 1; n < e->operands.count; n++)
        list_add(&operands, prepare(p, operand(e, n)));
    return with_operands(e, &operands);
}

expression *prepare(preparation *p, expression *e)
{
    rewriting *r = &p->rewriting;

    if (!e || !(e->is_mapped || (e->calls && !settings.serial)))
        return e;
    if (varies_by_rank(e))
        return prepare_clock(p, e);
    if (is_function_call(e))
        return prepare_call(p, e);
    if (is_mapped_reference(e) && e->rank == 0)
        return prepare_element(p, e);
    if (is_mapped_reduction(e) && !depends_on_index(p, e) && settings.fallback != FALLBACK_ALL) {
        rewriting attempt = {.statement = r->statement};
        expression *result = rewrite_reduction(&attempt, e);
        if (adopt(r, &attempt))
            return result;
    }
    if (e->intrinsic && e->intrinsic->kind == LIBRARY && e->rank != 0 && !is_elemental(e))
        return prepare(p, without_library(r, e));
    if (e->kind == IMPLIED_DO)
        list_add(&r->indices, operand(e, 0)->symbol);
    if (e->intrinsic && e->intrinsic->kind == INQUIRY && e->operands.count > 0 &&
        operand(e, 0)->rank > 0)
        return prepare_inquiry(p, e);
    if (is_mapped_reference(e))
        need_whole(p, e->symbol, HPFF_READS | HPFF_PINS, "This expression has no parallel form");
    return with_prepared_operands(p, e);
}

void emit_prepared(const preparation *p, const statement *s)
{
    lower_all(&p->rewriting.before);
    mark_line(s->at);
    FOR_EACH(const char, call, p->calls)
        emit("%s", call);
    print_statement((statement *)s, print_block);
    if (p->pins > 0)
        emit("call hpff_unpin(%d)", p->pins);
    lower_all(&p->rewriting.after);
}
