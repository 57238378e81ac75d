/* Subscripts as linear forms, and when two references can meet. */
#include "analyze/internal.h"
#include "analyze/sequence.h"

#include <stdlib.h>

enum { LARGEST_FACTOR = 1 << 20 };

bool is_invariant(const nest *n, const expression *e)
{
    if (!e)
        return true;
    if (e->is_mapped || e->calls)
        return false;
    FOR_EACH(const expression, inner, e->operands) {
        const bool is_asked_about = inner_at == 0 && e->intrinsic &&
                                    e->intrinsic->kind == INQUIRY && is_array_reference(inner);
        for (int d = 0; is_asked_about && d < inner->operands.count; d++)
            if (!is_invariant(n, operand(inner, d)))
                return false;
        if (!is_asked_about && !is_invariant(n, inner))
            return false;
    }
    const variable *v = e->symbol ? table_find(&n->by_name, e->symbol->name) : NULL;
    return !v || v->stores == 0;
}

/* The host evaluates a subscript's invariant part even if no iteration would. */
static bool is_harmless(const expression *e, bool is_conditional)
{
    if (!e || evaluate(e, &(int64_t){0}))
        return true;
    if (has(e->symbol, IS_OPTIONAL) || (is_conditional && e->kind != NAME && e->symbol))
        return false;
    if (is_conditional && (same(e->text, "/") || calls_intrinsic(e, "mod modulo")) &&
        !evaluate(operand(e, 1), &(int64_t){0}))
        return false;
    FOR_EACH(const expression, inner, e->operands)
        if (!is_harmless(inner, is_conditional))
            return false;
    return true;
}

static bool is_same_term(const struct linear_term *a, const struct linear_term *b)
{
    return a->loop == b->loop && (a->loop || are_equal(a->value, b->value));
}

static void add_multiple(linear *sum, const linear *other, int64_t factor)
{
    sum->is_known &= other->is_known && llabs(factor) < LARGEST_FACTOR &&
                     llabs(other->constant) < INT64_C(1) << 40 &&
                     llabs(sum->constant) < INT64_C(1) << 60;
    if (!sum->is_known)
        return;
    sum->constant += factor * other->constant;
    for (const struct linear_term *added = other->term;
         added < other->term + other->terms && factor != 0; added++) {
        int at = 0;
        while (at < sum->terms && !is_same_term(&sum->term[at], added))
            at++;
        if (at == MOST_LINEAR_TERMS || llabs(added->factor) >= LARGEST_FACTOR) {
            sum->is_known = false;
            return;
        }
        if (at == sum->terms)
            sum->term[sum->terms++] = (struct linear_term){0, added->loop, added->value};
        if ((sum->term[at].factor += factor * added->factor) == 0)
            sum->term[at] = sum->term[--sum->terms];
    }
}

typedef struct {
    const nest *nest;
    const statement *at;
    bool is_conditional;
    int substitutions;
} place;

static linear linear_of(place p, const expression *e);

static linear linear_of_name(place p, const expression *e)
{
    const variable *v = table_find(&p.nest->by_name, e->symbol->name);

    for (const statement *s = p.at->parent; s != p.nest->top->parent; s = s->parent)
        if (s->kind == DO && s->target->symbol == e->symbol)
            return (linear){true, 0, 1, {{1, s, NULL}}};
    if (!v || !v->definition || p.substitutions > 4)
        return (linear){0};
    return linear_of((place){p.nest, v->definition, true, p.substitutions + 1},
                     v->definition->value);
}

static linear linear_of(place p, const expression *e)
{
    const bool is_binary = e->kind == OPERATION && e->operands.count == 2;
    linear sum = {.is_known = true};
    int64_t factor = 0;

    if (e->type.class != INTEGER || e->rank != 0)
        return (linear){0};
    if (evaluate(e, &sum.constant))
        return sum;
    sum.constant = 0;
    if (e->kind == PARENTHESES || (e->kind == OPERATION && is_among(e->text, "+ -"))) {
        const linear last = linear_of(p, operand(e, is_binary));
        sum = is_binary ? linear_of(p, operand(e, 0)) : sum;
        add_multiple(&sum, &last, same(e->text, "-") ? -1 : 1);
        return sum;
    }
    for (int side = 0; side < 2 && is_binary && same(e->text, "*"); side++) {
        if (evaluate(operand(e, side), &factor)) {
            const linear other = linear_of(p, operand(e, !side));
            add_multiple(&sum, &other, factor);
            return sum;
        }
    }
    if (is_invariant(p.nest, e))
        return (linear){is_harmless(e, p.is_conditional), 0, 1, {{1, NULL, e}}};
    return e->kind == NAME ? linear_of_name(p, e) : (linear){0};
}

void find_subscripts(const nest *n, reference *r)
{
    const place p = {n, r->statement, r->is_conditional, 0};
    const int rank = r->variable->symbol->rank;
    const bool overruns = r->starts_sequence && may_overrun(n, r);
    bool is_leading = r->starts_sequence;

    r->lowest = allocate((size_t)rank * sizeof(linear));
    r->highest = allocate((size_t)rank * sizeof(linear));
    for (int d = 0; d < rank; d++) {
        const expression *given = operand(r->expression, d);
        int64_t step = 1;
        if (!given || (given->kind == TRIPLET && (!operand(given, 0) || !operand(given, 1))))
            continue;
        if (given->kind != TRIPLET) {
            r->lowest[d] = r->highest[d] = linear_of(p, given);
        } else if (!operand(given, 2) || evaluate(operand(given, 2), &step)) {
            r->lowest[d] = linear_of(p, operand(given, step < 0));
            r->highest[d] = linear_of(p, operand(given, step > 0));
        }
        /* A sequence runs on through the dimensions before the first that the nest's loops index.
         */
        for (int l = 0; l < n->depth; l++)
            is_leading &= !mentions(given, n->loop[l].statement->target->symbol);
        if (is_leading || overruns || (d == 0 && r->needs_sequence) || !r->highest[d].is_known)
            r->lowest[d].is_known = false;
    }
}

bool have_equal_terms(const linear *a, const linear *b)
{
    linear difference = *a;

    add_multiple(&difference, b, -1);
    return difference.is_known && difference.terms == 0;
}

static bool is_single(const reference *r, int d)
{
    return r->lowest[d].constant == r->highest[d].constant &&
           have_equal_terms(&r->lowest[d], &r->highest[d]);
}

static bool follows_only(const reference *r, int d, const statement *loop)
{
    bool follows = false;

    for (int t = 0; t < r->lowest[d].terms; t++) {
        if (r->lowest[d].term[t].loop && r->lowest[d].term[t].loop != loop)
            return false;
        follows |= r->lowest[d].term[t].loop == loop;
    }
    return follows && is_single(r, d);
}

int dimension_of(const reference *r, const statement *loop)
{
    for (int d = r->variable->symbol->rank; d-- > 0;)
        if (follows_only(r, d, loop))
            return d;
    return -1;
}

bool are_tied(const reference *a, const reference *b, const statement *loop)
{
    for (int d = 0; d < a->variable->symbol->rank; d++)
        if (follows_only(a, d, loop) && follows_only(b, d, loop) &&
            a->lowest[d].constant == b->lowest[d].constant &&
            have_equal_terms(&a->lowest[d], &b->lowest[d]) && !a->expression->wraps &&
            !b->expression->wraps)
            return true;
    return false;
}

static int64_t step_of(const statement *loop)
{
    int64_t step = 1;

    return !operand(loop->value, 2) || evaluate(operand(loop->value, 2), &step) ? step : 0;
}

/* The form with each index at the end of its loop that makes the form least (0) or greatest (1);
 * with a `side` of -1, at the start. */
static linear without_indices(const nest *n, linear form, int side)
{
    for (int t = 0, turns = 0; form.is_known && t < form.terms; t++) {
        const struct linear_term term = form.term[t];
        if (!term.loop)
            continue;
        const int64_t step = step_of(term.loop);
        const int end = side < 0 ? 0 : side == ((term.factor > 0) == (step > 0));
        const linear bound =
            linear_of((place){n, term.loop, false, 0}, operand(term.loop->value, end));
        form.term[t] = form.term[--form.terms];
        add_multiple(&form, &bound, term.factor);
        form.is_known &= step != 0 && ++turns < 4 * HPFF_MOST_LOOPS;
        /* The start of a loop is a multiple of no step if it has an index in it. */
        for (int b = 0; b < bound.terms && side < 0; b++)
            form.is_known &= !bound.term[b].loop;
        t = -1;
    }
    return form;
}

static bool is_below(const nest *n, const linear *highest, const linear *lowest)
{
    const linear a = without_indices(n, *highest, 1), b = without_indices(n, *lowest, 0);

    return have_equal_terms(&a, &b) && a.constant < b.constant;
}

static int64_t common_step(int64_t divisor, const linear *form)
{
    for (int t = 0; t < form->terms; t++) {
        int64_t other =
            form->term[t].loop
                ? llabs(form->term[t].factor * (step_of(form->term[t].loop) % LARGEST_FACTOR))
                : 0;
        other =
            form->term[t].loop && llabs(step_of(form->term[t].loop)) >= LARGEST_FACTOR ? 1 : other;
        while (other != 0) {
            const int64_t rest = divisor % other;
            divisor = other;
            other = rest;
        }
    }
    return divisor;
}

bool are_disjoint(const nest *n, const reference *a, const reference *b)
{
    for (int d = 0; d < a->variable->symbol->rank && !a->expression->wraps && !b->expression->wraps;
         d++) {
        if (!a->lowest[d].is_known || !b->lowest[d].is_known)
            continue;
        if (is_below(n, &a->highest[d], &b->lowest[d]) ||
            is_below(n, &b->highest[d], &a->lowest[d]))
            return true;
        /* Such as the odd elements and the even. */
        const linear x = without_indices(n, a->lowest[d], -1),
                     y = without_indices(n, b->lowest[d], -1);
        const int64_t step = common_step(common_step(0, &a->lowest[d]), &b->lowest[d]);
        if (step > 1 && is_single(a, d) && is_single(b, d) && have_equal_terms(&x, &y) &&
            (x.constant - y.constant) % step != 0)
            return true;
    }
    return false;
}

static const nest_loop *own_loop(const nest *n, const statement *loop)
{
    for (int l = 0; l < n->depth; l++)
        if (n->loop[l].statement == loop)
            return &n->loop[l];
    return NULL;
}

static bool differ_in_an_iteration(const nest *n, const reference *a, const reference *b)
{
    for (int d = 0; d < a->variable->symbol->rank; d++) {
        bool differ = a->lowest[d].is_known && b->lowest[d].is_known && is_single(a, d) &&
                      is_single(b, d) && a->lowest[d].constant != b->lowest[d].constant &&
                      have_equal_terms(&a->lowest[d], &b->lowest[d]);
        for (int t = 0; differ && t < a->lowest[d].terms; t++)
            differ =
                !a->lowest[d].term[t].loop || (own_loop(n, a->lowest[d].term[t].loop) &&
                                               own_loop(n, a->lowest[d].term[t].loop)->is_parallel);
        if (differ)
            return true;
    }
    return false;
}

bool precedes_stores(const nest *n, const reference *read)
{
    FOR_EACH(const reference, store, read->variable->references) {
        if (!store->stores || are_disjoint(n, store, read) ||
            differ_in_an_iteration(n, store, read))
            continue;
        if (store->order < read->order || store->statement->kind == CALL || n->has_jumps)
            return false;
        /* Another turn of a loop that is not parallel could bring the store first. */
        for (const statement *s = read->statement->parent; s != n->top->parent; s = s->parent)
            if (s->kind >= DO && s->kind <= FORALL && is_within(store->statement, s) &&
                !(own_loop(n, s) && own_loop(n, s)->is_parallel))
                return false;
    }
    return true;
}

/* On a diagonal, only one dimension of the home or of a stored array can place the iterations. */
static bool is_placed_by_another(const nest *n, const reference *r, int d, const statement *loop)
{
    const reference *leader = r == n->home ? r : NULL;

    if (r->variable->stores > 0 && r->variable == n->home->variable)
        leader = n->home;
    for (int k = 0; !leader && r->variable->stores > 0; k++)
        if (((const reference *)r->variable->references.item[k])->stores)
            leader = r->variable->references.item[k];
    const int placing = leader ? dimension_of(leader, loop) : -1;
    return placing >= 0 && placing != d && follows_only(r, placing, loop);
}

subscript describe_subscript(const nest *n, const reference *r, int d)
{
    const linear *form = &r->lowest[d];
    subscript s = {
        .base = {.is_known = true}, .lowest = form->constant, .highest = r->highest[d].constant};
    const subscript any = {.follows = HPFF_ANY_INDEX, .base = {.is_known = true}};
    int64_t ends[2] = {0, 0};

    if (!form->is_known || !have_equal_terms(form, &r->highest[d]) || s.lowest > s.highest)
        return any;
    for (const struct linear_term *t = form->term; t < form->term + form->terms; t++) {
        const nest_loop *own = t->loop ? own_loop(n, t->loop) : NULL;
        if (own && own->number > 0 && is_placed_by_another(n, r, d, t->loop))
            return any;
        if (!t->loop) {
            s.base.term[s.base.terms++] = *t;
        } else if (own && own->number > 0 && s.follows == HPFF_INVARIANT) {
            s.follows = own->number;
            s.factor = t->factor;
        } else if (evaluate(operand(t->loop->value, 0), &ends[0]) &&
                   evaluate(operand(t->loop->value, 1), &ends[1]) &&
                   llabs(ends[1] - ends[0]) <= 16) {
            const bool rises = (ends[0] < ends[1]) == (t->factor > 0);
            s.lowest += t->factor * ends[!rises];
            s.highest += t->factor * ends[rises];
        } else {
            return any;
        }
    }
    return s;
}

const char *spelling_of_linear(const linear *value)
{
    expression *sum = integer(value->constant);

    for (int t = 0; t < value->terms; t++)
        sum = operation(
            sum, "+",
            operation(integer(value->term[t].factor), "*", (expression *)value->term[t].value));
    return spelling_of(sum);
}
