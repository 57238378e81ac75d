/* The loops and the home of a nest, and splitting one whose statements want different homes. */
#include "analyze/internal.h"

static bool has_mapped_token(const statement *s)
{
    for (const token *t = s->token; t->kind != TOKEN_END; t++) {
        const symbol *named = symbol_of_token(s->scope, t, s->token);
        if (named && named->is_mapped)
            return true;
    }
    return false;
}

bool touches_mapped(const statement *s)
{
    bool touches = (s->target && s->target->is_mapped) || (s->value && s->value->is_mapped) ||
                   (s->mask && s->mask->is_mapped);

    FOR_EACH(const expression, e, s->controls)
        touches |= e->is_mapped;
    for (int n = 0; n < s->items.count && s->kind != DEFINITION; n++)
        touches |= s->kind == FORALL ? touches_mapped(s->items.item[n])
                                     : ((const expression *)s->items.item[n])->is_mapped;
    if (s->kind == OTHER || s->kind == SCOPED)
        touches |= has_mapped_token(s);
    for (const statement *inner = s->body; inner && !touches; inner = inner->next)
        touches = touches_mapped(inner);
    return touches;
}

static bool stores_mapped(const statement *s)
{
    bool stores = s->kind == ASSIGNMENT ? is_mapped_reference(s->target)
                                        : s->kind == CALL && s->value->is_mapped;

    for (const statement *inner = s->body; inner && !stores; inner = inner->next)
        stores = stores_mapped(inner);
    return stores;
}

/* Go inwards while one DO holds all that decides where the iterations run. */
static void find_loops(nest *n)
{
    const bool by_stores = stores_mapped(n->top);

    for (statement *loop = n->top; loop && loop->kind == DO && n->depth < HPFF_MOST_LOOPS;) {
        statement *only = NULL;
        int count = 0;
        n->loop[n->depth] = (nest_loop){.statement = loop, .step = 1};
        if (operand(loop->value, 2) && !evaluate(operand(loop->value, 2), &n->loop[n->depth].step))
            n->loop[n->depth].step = 0;
        n->depth++;
        FOR_STATEMENTS(s, loop->body) {
            if (by_stores ? stores_mapped(s) : touches_mapped(s)) {
                only = s;
                count++;
            }
        }
        loop = count == 1 ? only : NULL;
    }
}

static void find_definition(variable *v)
{
    FOR_EACH(const reference, r, v->references) {
        if (r->reads && r->defined_depth < 0) {
            v->definition = NULL;
            return;
        }
        if (r->stores && v->stores == 1 && r->statement->kind == ASSIGNMENT &&
            r->statement->target->kind == NAME)
            v->definition = r->statement;
    }
}

/* An unmapped array that each iteration first sets as a whole needs no NEW. */
static void find_private_array(const nest *n, const variable *v)
{
    int depth = n->depth;
    bool is_read = false;

    FOR_EACH(const reference, r, v->references) {
        const int own = r->reads ? r->defined_depth : r->stores ? r->depth : depth;
        depth = own < depth ? own : depth;
        is_read |= r->reads || r->defined_depth > 0;
    }
    if (depth <= 0 || !is_read || is_needed_afterwards(n, v))
        return;
    FOR_EACH(reference, r, v->references)
        r->private_depth = r->private_depth > depth ? r->private_depth : depth;
}

/* A store comes before any read, and then what is sure to happen and follows the most loops. */
static int merit_as_home(const nest *n, const reference *r)
{
    int merit = 1000 * r->stores + !r->is_conditional - 500 * r->expression->wraps;

    for (int l = 0; l < n->depth; l++) {
        const int d = dimension_of(r, n->loop[l].statement);
        merit += d < 0 ? 0 : may_be_distributed(r->variable->symbol, d) ? 20 : 2;
    }
    return merit;
}

nest *analyze_nest(statement *top)
{
    nest *n = NEW(nest);

    n->top = top;
    find_loops(n);
    collect_references(n);
    FOR_EACH(variable, v, n->variables)
        if (v->symbol->rank == 0)
            find_definition(v);
        else if (v->stores > 0 && !v->symbol->is_mapped)
            find_private_array(n, v);
    for (int v = 0; v < n->variables.count && !n->obstacle; v++) {
        const variable *array = n->variables.item[v];
        for (int k = 0;
             k < array->references.count && (array->symbol->is_mapped || is_stored_array(array));
             k++) {
            reference *r = array->references.item[k];
            find_subscripts(n, r);
            if (array->symbol->is_mapped &&
                (!n->home || merit_as_home(n, r) > merit_as_home(n, n->home)))
                n->home = r;
        }
    }
    if (!n->home)
        obstruct(n, "it has no mapped array to follow");
    for (nest_loop *loop = n->loop; loop < n->loop + n->depth; loop++)
        loop->has_fixed_bounds = is_invariant(n, loop->statement->value);
    if (!n->obstacle)
        find_parallel_loops(n);
    if (!n->obstacle)
        assign_roles(n);
    if (!n->obstacle)
        group_uses(n);
    return n;
}

/* Whether an unmapped variable that the nest changes is used both before a statement and from it
 * on. The index of a DO belongs to that loop. */
static bool is_shared_across(const nest *n, const statement *cut, const statement *holder)
{
    FOR_EACH(const variable, v, n->variables) {
        bool is_used[2] = {false, false};
        FOR_EACH(const reference, r, v->references) {
            const statement *s = r->statement;
            bool is_index = false, is_later = false;
            for (; s != holder && s != n->top; s = s->parent) {
                is_index |= s->kind == DO && s->target->symbol == v->symbol;
                if (s->parent == holder)
                    for (const statement *t = cut; t && !is_later; t = t->next)
                        is_later = t == s;
            }
            is_used[is_later] |= !is_index && r->depth == n->depth && v->stores > 0 &&
                                 !v->symbol->is_mapped && !r->variable->is_own_index;
        }
        if (is_used[0] && is_used[1])
            return true;
    }
    return false;
}

static statement *copy_loops(const nest *n, const list *body)
{
    list inner = *body;

    for (int l = n->depth; l-- > 0;) {
        statement *loop = NEW(statement);
        *loop = *n->loop[l].statement;
        loop->value = deep_copy(loop->value);
        loop->label = loop->end_label = 0;
        loop->name = NULL;
        loop->is_split = true;
        set_body(loop, &inner);
        inner = list_of(loop);
    }
    return inner.item[0];
}

bool split_nest(const nest *n)
{
    enum { MOST_STATEMENTS = 64 };
    const statement *holder = n->loop[n->depth - 1].statement;
    const list statements = children_of(holder);
    list groups = {0}, pieces = {0};
    list *group = NULL;
    bool has_store = false;

    if (n->has_jumps || n->top->origin || statements.count > MOST_STATEMENTS)
        return false;
    for (const nest_loop *loop = n->loop; loop < n->loop + n->depth && loop->statement; loop++) {
        const statement *after = loop->statement->body ? loop->statement->body->next : NULL;
        if (!loop->is_parallel ||
            (loop->statement != holder && (loop->statement->body != loop[1].statement ||
                                           (after && (after->next || after->kind != CONTINUE)))))
            return false;
        ((variable *)table_find(&n->by_name, loop->statement->target->symbol->name))->is_own_index =
            true;
    }
    FOR_EACH(statement, s, statements) {
        if (!group || (has_store && s->kind != CONTINUE && !is_shared_across(n, s, holder))) {
            list_add(&groups, group = NEW(list));
            has_store = false;
        }
        has_store |= stores_mapped(s);
        list_add(group, s);
    }
    if (groups.count < 2)
        return false;
    FOR_EACH(const list, body, groups)
        list_add(&pieces, copy_loops(n, body));
    replace_statement(n->top, &pieces);
    return true;
}
