/* Subscripts that come from mapped index arrays, such as p(col(k, j)), as gathers and scatters. */
#include "normalize/internal.h"

typedef struct {
    rewriting *rewriting;
    statement *nest;
    list loops; /* around the statement at hand */
} search;

static bool assigns(const statement *first, const statement *end, const symbol *s)
{
    for (const statement *t = first; t != end; t = t->next) {
        const expression *target = t->target;
        while (target && !target->symbol)
            target = operand(target, 0);
        if ((target && original_of(target->symbol) == original_of((symbol *)s)) ||
            (t->kind == CALL && mentions(t->value, s)) || assigns(t->body, NULL, s))
            return true;
    }
    return false;
}

static bool is_fixed(const search *s, const expression *e)
{
    if (!e || (e->intrinsic && e->intrinsic->kind == INQUIRY))
        return true;
    FOR_EACH(const expression, inner, e->operands)
        if (!is_fixed(s, inner))
            return false;
    return !e->is_mapped && !e->calls &&
           (!e->symbol || !assigns(s->nest, s->nest->next, e->symbol));
}

/* The indices of `i + c` over a loop; NULL for anything else. */
static expression *range_of(const search *s, expression *subscript, list *loops_used)
{
    const bool adds = subscript->kind == OPERATION && is_among(subscript->text, "+ -") &&
                      subscript->operands.count == 2 && is_fixed(s, operand(subscript, 1));
    const expression *index = adds ? operand(subscript, 0) : subscript;

    FOR_EACH(const statement, loop, s->loops) {
        if (index->kind != NAME || index->symbol != loop->target->symbol ||
            list_has(loops_used, loop) || !is_fixed(s, loop->value))
            continue;
        expression *ends[] = {operand(loop->value, 0), operand(loop->value, 1)};
        for (int n = 0; n < 2 && adds; n++)
            ends[n] = operation(ends[n], subscript->text, operand(subscript, 1));
        list_add(loops_used, loop);
        return triplet(ends[0], ends[1], operand(loop->value, 2));
    }
    return NULL;
}

/* The section of its index arrays that a reference goes through, each element once; or NULL. */
static const expression *find_list(const search *s, const expression *e, list *section)
{
    const expression *first = NULL;
    list loops_used = {0};
    bool is_indirect = false;

    FOR_EACH(const expression, subscript, e->operands)
        is_indirect |= subscript && subscript->is_mapped;
    if (!is_indirect || !is_mapped_reference(e) || e->rank != 0)
        return NULL;
    FOR_EACH(const expression, subscript, e->operands) {
        if (is_fixed(s, subscript))
            continue;
        if (!is_mapped_reference(subscript) || subscript->type.class != INTEGER ||
            assigns(s->nest, s->nest->next, subscript->symbol) ||
            (first &&
             !same(spelling_of_all(&first->operands), spelling_of_all(&subscript->operands))))
            return NULL;
        first = first ? first : subscript;
    }
    for (int d = 0; first && d < first->operands.count; d++) {
        expression *subscript = operand(first, d);
        list_add(section, is_fixed(s, subscript) ? subscript : range_of(s, subscript, &loops_used));
        if (!section->item[d])
            return NULL;
    }
    return loops_used.count == s->loops.count ? first : NULL;
}

/* A temporary with the bounds and mapping of an index array. */
static symbol *list_like(rewriting *r, symbol *indices, data_type type)
{
    symbol *array = new_variable(r->statement->scope->unit, type, "a");
    text bounds[2] = {{0}}, with = {0};

    array->rank = indices->rank;
    array->shape = DEFERRED_SHAPE;
    array->is_mapped = true;
    array->mapping = indices->mapping;
    for (int d = 0; d < array->rank; d++) {
        text_add_item(&bounds[0], "%s", spelling_of(bound_of(indices, d, 0)));
        text_add_item(&bounds[1], "%s", spelling_of(bound_of(indices, d, 1)));
        text_add_item(&with, "%d, 1, 0", d + 1);
    }
    list_add(&r->before,
             generated(r->statement, "%s\ncall hpff_align(%s, %s, %s)",
                       creation_of(array, format("%s, %s", bounds[0].data, bounds[1].data)),
                       key_of(array), key_of(indices), integers(with.data)));
    return array;
}

/* Returns the element of a temporary that stands for the reference. `op` is for a scatter. */
static expression *through_list(const search *s, const expression *e, const expression *first,
                                const list *section, const hpf_op *op)
{
    rewriting *r = s->rewriting;
    symbol *values = list_like(r, first->symbol, e->type);
    rewriting transfer = {.statement = r->statement};
    list arguments = {0};

    add_operand(&transfer, op ? reference_to(e->symbol) : element_of(values, section));
    add_operand(&transfer, op ? element_of(values, section) : reference_to(e->symbol));
    add_operand(&transfer, NULL);
    FOR_EACH(const expression, subscript, e->operands) {
        add_operand(&transfer,
                    subscript->is_mapped ? element_of(subscript->symbol, section) : NULL);
        list_add(&arguments, subscript->is_mapped ? integer(0) : subscript);
    }
    if (op)
        list_add(&arguments, integer(*op));
    add_operation(&transfer, op ? HPFF_SCATTER : HPFF_GATHER, &arguments);
    FOR_EACH(statement, step, transfer.before)
        list_add(op ? &r->after : &r->before, step);
    list_add(&r->after, generated(r->statement, "call hpff_free(%s)", key_of(values)));
    return element_of(values, &deep_copy(first)->operands);
}

static expression *gather_in(const search *s, expression *e)
{
    list section = {0}, operands = {0};

    if (!e || !e->is_mapped)
        return e;
    const expression *first = find_list(s, e, &section);
    if (first && (s->nest->origin || !assigns(s->nest, s->nest->next, e->symbol)))
        return through_list(s, e, first, &section, NULL);
    FOR_EACH(expression, inner, e->operands)
        list_add(&operands, gather_in(s, inner));
    return with_operands(e, &operands);
}

static int count_mentions(const statement *first, const statement *end, const symbol *s)
{
    int count = 0;

    for (const statement *t = first; t != end; t = t->next)
        count +=
            (mentions(t->target, s) || mentions(t->value, s)) + count_mentions(t->body, NULL, s);
    return count;
}

/* `h(k(i)) = x` and `h(k(i)) = h(k(i)) + x`, where nothing else in the nest uses `h`. */
static void scatter_in(const search *s, statement *t)
{
    list section = {0};
    const expression *first = find_list(s, t->target, &section);
    expression *term = t->value;
    hpf_op op = HPF_COPY;

    if (!first || count_mentions(s->nest, s->nest->next, t->target->symbol) != 1)
        return;
    if (!s->nest->origin && term->operands.count == 2 &&
        (term->kind == OPERATION || term->intrinsic)) {
        const int own = are_equal(operand(term, 1), t->target) && !same(term->text, "-");
        op = is_among(term->text, "+ -") ? HPF_SUM
             : same(term->text, "*")     ? HPF_PRODUCT
             : same(term->text, "max")   ? HPF_MAX
             : same(term->text, "min")   ? HPF_MIN
                                         : HPF_COPY;
        if (op == HPF_COPY || !are_equal(operand(term, own), t->target) ||
            term->type.class != t->target->type.class)
            op = HPF_COPY;
        else
            term = same(term->text, "-") ? operation(NULL, "-", operand(term, 1))
                                         : operand(term, !own);
    }
    /* With one loop, the last iteration wins as it does in a scatter. */
    const bool order_is_kept = s->nest->origin ||
                               (s->loops.count == 1 && !operand(s->nest->value, 2)) ||
                               s->nest->independent;
    if ((mentions(term, t->target->symbol) && !s->nest->origin) ||
        (op == HPF_COPY && !order_is_kept))
        return;
    t->target = through_list(s, t->target, first, &section, &op);
    t->value = term;
}

static bool has_jumps(const statement *first)
{
    for (const statement *t = first; t; t = t->next)
        if ((t->kind >= JUMP && t->kind != CONTINUE) || t->labels.count > 0 || has_jumps(t->body))
            return true;
    return false;
}

static void search_loop(search *s, statement *loop)
{
    list_add(&s->loops, loop);
    FOR_STATEMENTS(t, loop->body) {
        if (t->kind == DO) {
            search_loop(s, t);
        } else if (t->kind == ASSIGNMENT && t->target->rank == 0) {
            scatter_in(s, t);
            t->value = gather_in(s, t->value);
        }
    }
    s->loops.count--;
}

static bool calls_anything(const statement *first)
{
    for (const statement *t = first; t; t = t->next)
        if (t->kind == CALL || (t->value && t->value->calls && !t->parent->independent) ||
            calls_anything(t->body))
            return true;
    return false;
}

void rewrite_indirect(rewriting *r, statement *nest)
{
    if (!has_jumps(nest->body) && (nest->origin || !calls_anything(nest->body)))
        search_loop(&(search){.rewriting = r, .nest = nest}, nest);
}
