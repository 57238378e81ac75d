/* Which loops of a nest are parallel, and which carry a dependence that a pipeline can keep. */
#include "analyze/internal.h"

#include <stdlib.h>

/* Comparing more pairs would take too long. */
enum { MOST_PAIRS = 4 << 20 };

static const char *spelling(const reference *r)
{
    return format("%.60s", spelling_of(r->expression));
}

static bool is_reduction(const variable *v, int l)
{
    const hpf_op op = ((const reference *)v->references.item[0])->op;

    FOR_EACH(const reference, r, v->references)
        if (r->op != op || r->depth <= l)
            return false;
    return op != HPF_COPY;
}

static bool is_new(const variable *v, int l)
{
    FOR_EACH(const reference, r, v->references)
        if (r->private_depth <= l)
            return false;
    return !v->symbol->is_mapped;
}

static bool is_stored_within(const variable *v, int l)
{
    FOR_EACH(const reference, r, v->references)
        if (r->stores && r->depth > l)
            return true;
    return false;
}

static const char *scalar_obstacle(const nest *n, const variable *v, int l)
{
    const bool is_inner = is_stored_within(v, l);
    int loop_order = INT32_MAX;

    FOR_EACH(const reference, r, v->references)
        loop_order = r->depth > l && r->order < loop_order ? r->order : loop_order;
    FOR_EACH(const reference, r, v->references) {
        const bool is_own = r->depth > l && is_inner
                                ? r->defined_depth > l
                                : r->defined_depth >= 0 || r->private_depth > 0;
        /* After the loop, only a DO of its own gives it a value that every box has. */
        bool follows_loop = is_inner && r->depth <= l && r->order > loop_order;
        for (const statement *s = r->statement->parent; follows_loop && s != n->top->parent;
             s = s->parent)
            follows_loop = s->kind != DO || s->target->symbol != v->symbol;
        if (r->reads && (!is_own || follows_loop))
            return format("'%s' may carry a value from one iteration to another; if it does not, "
                          "name it in NEW",
                          v->symbol->name);
    }
    return NULL;
}

/* `is_asserted`: the program says that its iterations are independent. */
static const char *array_obstacle(const nest *n, const variable *v, int l, bool is_asserted)
{
    const statement *loop = n->loop[l].statement;

    if ((int64_t)v->stores * v->references.count > MOST_PAIRS)
        return format("it has too many references to '%s'", v->symbol->name);
    FOR_EACH(const reference, store, v->references) {
        if (store->stores && (store->depth <= l || !are_tied(store, store, loop)) &&
            !(is_asserted && store->depth > l && !v->symbol->is_mapped &&
              mentions(store->expression, loop->target->symbol)))
            return format("several iterations may store to %s%s", spelling(store),
                          v->symbol->is_mapped ? "" : "; if each has its own, name it in NEW");
        for (int other = 0; store->stores && other < v->references.count; other++) {
            const reference *r = v->references.item[other];
            if (n->top->origin && !v->symbol->is_mapped && (r->reads || r->stores) &&
                !are_equal(r->expression, store->expression))
                return format("the unmapped '%s' is on both sides", v->symbol->name);
            const bool is_granted =
                n->top->origin ? v->symbol->is_mapped : is_asserted && r->depth > l;
            if (r != store && (r->reads || r->stores) && !is_granted && !are_tied(store, r, loop) &&
                !are_disjoint(n, store, r))
                return format("%s may be stored by one iteration and be %s of another",
                              spelling(store), spelling(r));
        }
    }
    return NULL;
}

/* Returns whether only mapped arrays keep the loop from being parallel. */
static bool examine_loop(nest *n, int l)
{
    nest_loop *loop = &n->loop[l];
    bool is_asserted = loop->statement->independent, only_mapped = true;

    for (int outer = 0; outer < l; outer++)
        is_asserted &= n->loop[outer].is_parallel;
    FOR_EACH(const variable, v, n->variables) {
        if (v->stores == 0 || is_new(v, l) || is_reduction(v, l))
            continue;
        const bool is_outer_private = is_new(v, 0) && !is_stored_within(v, l);
        const char *obstacle = v->symbol->rank == 0 ? scalar_obstacle(n, v, l)
                               : is_outer_private   ? NULL
                                                    : array_obstacle(n, v, l, is_asserted);
        only_mapped &= !obstacle || v->symbol->is_mapped;
        loop->obstacle = loop->obstacle ? loop->obstacle : obstacle;
    }
    if (n->has_impure_calls && !is_asserted && !n->top->origin) {
        loop->obstacle = "it calls a procedure that is not PURE";
        only_mapped = false;
    }
    loop->is_parallel = !loop->obstacle;
    return only_mapped;
}

static int64_t factor_in(const reference *r, const statement *loop)
{
    const int d = dimension_of(r, loop);

    for (int t = 0; d >= 0 && t < r->lowest[d].terms; t++)
        if (r->lowest[d].term[t].loop == loop)
            return r->lowest[d].term[t].factor;
    return 0;
}

/* Whether each iteration's stores to mapped arrays can lie with its element of the home. */
static const char *obstacle_to_boxes(const nest *n, const nest_loop *loop)
{
    const int64_t factor = factor_in(n->home, loop->statement);

    if (factor == 0 || loop->statement->target->type.class != INTEGER)
        return format("'%s' alone is no subscript of %s", loop->statement->target->text,
                      spelling(n->home));
    if (!loop->has_fixed_bounds && (loop->step == 0 || n->home->is_conditional))
        return "its bounds change within the nest";
    FOR_EACH(const variable, v, n->variables) {
        const reference *first = NULL;
        FOR_EACH(const reference, r, v->references) {
            if (!r->stores || !v->symbol->is_mapped)
                continue;
            first = first ? first : r;
            if (!are_tied(first, r, loop->statement) || factor_in(r, loop->statement) != factor)
                return format("it stores both to %s and to %s, which lie apart",
                              spelling(first == r ? n->home : first), spelling(r));
        }
    }
    return NULL;
}

/* Whether the two lie a constant number of iterations apart, and no loop meets them in the opposite
 * order to another. The loops may then run in blocks, and be exchanged. */
static bool is_uniform(const nest *n, const reference *store, const reference *r)
{
    int sign = 0;

    for (const nest_loop *loop = n->loop; loop < n->loop + n->depth; loop++) {
        const int d = dimension_of(store, loop->statement);
        if (d < 0 || dimension_of(r, loop->statement) != d ||
            !have_equal_terms(&store->lowest[d], &r->lowest[d]))
            return false;
        const int64_t distance = (store->lowest[d].constant - r->lowest[d].constant) * loop->step;
        if (distance != 0 && (loop->is_parallel || sign * distance < 0))
            return false;
        sign = distance == 0 ? sign : distance > 0 ? 1 : -1;
    }
    return true;
}

static bool can_be_pipelined(const nest *n)
{
    for (const nest_loop *loop = n->loop; loop < n->loop + n->depth; loop++)
        if (!loop->has_fixed_bounds || llabs(loop->step) != 1 ||
            factor_in(n->home, loop->statement) != 1 || obstacle_to_boxes(n, loop))
            return false;
    FOR_EACH(const variable, v, n->variables) {
        if ((int64_t)v->stores * v->references.count > MOST_PAIRS)
            return false;
        FOR_EACH(const reference, store, v->references)
            for (int other = 0;
                 store->stores && v->symbol->is_mapped && other < v->references.count; other++)
                if (!is_uniform(n, store, v->references.item[other]) &&
                    !are_disjoint(n, store, v->references.item[other]))
                    return false;
    }
    return true;
}

/* A PURE procedure may read a global variable, and would miss the stores that the body makes to its
 * own copy. For any other procedure, INDEPENDENT vouches. */
static void find_hidden_reads(nest *n)
{
    FOR_EACH(const variable, v, n->variables) {
        const symbol *s = v->symbol;
        if (v->stores == 0 || s->is_mapped ||
            !(s->common || s->module || s->scope->unit->kind == MODULE ||
              s->scope->unit->kind == SUBMODULE))
            continue;
        FOR_EACH(const symbol, callee, n->names)
            if (callee->kind == PROCEDURE && is_pure(callee) &&
                !(callee->procedure && is_internal(callee->procedure)) &&
                may_use_global(callee, s, !n->top->independent))
                obstruct(n, format("'%s' may read '%s', which the loop changes; make that a local "
                                   "variable or an argument",
                                   callee->name, s->name));
    }
}

void find_parallel_loops(nest *n)
{
    bool only_mapped = true, crosses_ranks = false;

    find_hidden_reads(n);
    for (int l = 0; l < n->depth; l++) {
        const int d = dimension_of(n->home, n->loop[l].statement);
        only_mapped &= examine_loop(n, l);
        crosses_ranks |=
            !n->loop[l].is_parallel && d >= 0 && may_be_distributed(n->home->variable->symbol, d);
    }
    const bool is_pipelined =
        only_mapped && crosses_ranks && !n->top->origin && n->home->stores && can_be_pipelined(n);
    for (nest_loop *loop = n->loop; loop < n->loop + n->depth; loop++) {
        if (is_pipelined && !loop->is_parallel)
            loop->order = (int)loop->step;
        else if (loop->is_parallel)
            loop->obstacle = obstacle_to_boxes(n, loop);
        /* Array syntax has no order of its own that a serial loop could keep. */
        if (n->top->origin && !loop->is_parallel)
            obstruct(n, loop->obstacle);
        if (loop->order || !loop->obstacle)
            loop->number = ++n->boxed;
    }
    if (n->boxed == 0)
        obstruct(n, n->loop[0].obstacle);
}
