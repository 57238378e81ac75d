/* Grouping the references to mapped arrays, so that each group's cells are a compact set. */
#include "analyze/internal.h"

static bool have_one_form(const subscript *a, const subscript *b)
{
    return a->follows == b->follows && a->factor == b->factor &&
           have_equal_terms(&a->base, &b->base);
}

static void add_to_use(const nest *n, use *u, reference *r)
{
    for (int d = 0; d < u->variable->symbol->rank; d++) {
        const subscript s = describe_subscript(n, r, d);
        subscript *all = &u->subscript[d];
        if (u->references.count == 0)
            *all = s;
        else if (!have_one_form(all, &s))
            *all = (subscript){.follows = HPFF_ANY_INDEX, .base = {.is_known = true}};
        all->lowest = s.lowest < all->lowest ? s.lowest : all->lowest;
        all->highest = s.highest > all->highest ? s.highest : all->highest;
    }
    u->mode |= (r->expression->wraps ? HPFF_WRAPS : 0) | (r->starts_sequence ? HPFF_SEQUENCE : 0);
    list_add(&u->references, r);
}

static use *new_use(nest *n, variable *v, int mode)
{
    use *u = NEW(use);

    *u = (use){.variable = v, .mode = mode};
    list_add(&n->uses, u);
    return u;
}

/* Whether a read differs from the use only by constants, or in dimensions that no rank divides. */
static bool fits(const nest *n, const use *u, const reference *r, bool exactly)
{
    for (int d = 0; d < u->variable->symbol->rank; d++) {
        const subscript s = describe_subscript(n, r, d), *all = &u->subscript[d];
        const bool is_boxed = s.follows > 0 || all->follows > 0;
        if (!is_boxed && !may_be_distributed(u->variable->symbol, d))
            continue;
        if (!have_one_form(all, &s) || ((exactly || !is_boxed) && s.follows != HPFF_ANY_INDEX &&
                                        (s.lowest < all->lowest || s.highest > all->highest)))
            return false;
    }
    return true;
}

static void add_read(nest *n, reference *r, int mode)
{
    FOR_EACH(use, u, n->uses) {
        if (u->variable == r->variable && (u->mode & (HPFF_STORES | HPFF_SNAPSHOT)) == mode &&
            fits(n, u, r, false) && !(u->mode & HPFF_WRAPS) == !r->expression->wraps) {
            add_to_use(n, u, r);
            return;
        }
    }
    add_to_use(n, new_use(n, r->variable, mode), r);
}

static bool is_apart_from_stores(const nest *n, const reference *read)
{
    FOR_EACH(const reference, store, read->variable->references)
        if (store->stores && !are_disjoint(n, store, read))
            return false;
    return true;
}

/* A read of an array that the nest stores to: from the cells that are stored, or from before. */
static void add_read_of_stored(nest *n, use *stored, const reference *store, reference *r)
{
    bool is_tied = true, is_pipelined = false;

    for (const nest_loop *loop = n->loop; loop < n->loop + n->depth; loop++) {
        is_tied &= loop->number == 0 || loop->order != 0 || are_tied(store, r, loop->statement);
        is_pipelined |= loop->order != 0;
    }
    const bool is_stored_cell =
        n->top->origin ? are_equal(store->expression, r->expression) && !r->expression->wraps
                       : is_tied && fits(n, stored, r, true);
    const bool sees_no_store =
        !is_stored_cell &&
        (is_apart_from_stores(n, r) || (n->top->origin ? is_tied && n->boxed == n->depth
                                                       : !is_pipelined && precedes_stores(n, r)));

    if (sees_no_store)
        add_read(n, r, HPFF_READS);
    else if (is_stored_cell || (is_tied && !n->top->origin))
        add_to_use(n, stored, r);
    else if (n->top->origin)
        add_read(n, r, HPFF_SNAPSHOT);
    else
        obstruct(n, format("%.60s may be what its own iteration has stored",
                           spelling_of(r->expression)));
}

static void group_array(nest *n, variable *v)
{
    use *stored = v->stores > 0 ? new_use(n, v, HPFF_STORES) : NULL;

    if (n->home->variable == v)
        add_to_use(n, stored ? stored : new_use(n, v, HPFF_READS), n->home);
    FOR_EACH(reference, r, v->references)
        if (stored && r->stores && r != n->home)
            add_to_use(n, stored, r);
    FOR_EACH(reference, r, v->references) {
        if (r->stores || r == n->home || n->uses.count > HPFF_MOST_USES)
            continue;
        if (stored && stored->references.item)
            add_read_of_stored(n, stored, stored->references.item[0], r);
        else
            add_read(n, r, HPFF_READS);
    }
}

static bool follows_every_loop(const nest *n, const use *u)
{
    unsigned followed = 0;

    for (int d = 0; d < u->variable->symbol->rank; d++)
        followed |= u->subscript[d].follows > 0 ? 1U << (u->subscript[d].follows - 1) : 0;
    return followed == (1U << n->boxed) - 1;
}

void group_uses(nest *n)
{
    group_array(n, n->home->variable);
    FOR_EACH(variable, v, n->variables)
        if (v->role == MAPPED && v != n->home->variable)
            group_array(n, v);
    FOR_EACH(const use, u, n->uses) {
        const symbol *array = u->variable->symbol;
        if ((u_at == 0 || u->mode & HPFF_STORES) && !follows_every_loop(n, u))
            obstruct(n, format("its references to '%s' lie along different lines", array->name));
        for (int d = 0; d < array->rank; d++) {
            const subscript *s = &u->subscript[d];
            const bool spans = s->follows == HPFF_ANY_INDEX ||
                               (s->follows == HPFF_INVARIANT && s->lowest < s->highest);
            if (may_be_distributed(array, d) && spans && (u_at == 0 || u->mode & HPFF_STORES))
                n->remapped = array;
            else if (may_be_distributed(array, d) && s->follows == HPFF_ANY_INDEX)
                n->gathered = array;
        }
    }
    if (n->uses.count > HPFF_MOST_USES)
        obstruct(n, format("it has over %d groups of references to mapped arrays", HPFF_MOST_USES));
    int arguments = 1 + n->uses.count + n->selections.count;
    FOR_EACH(const variable, v, n->variables)
        arguments += v->role != PRIVATE && v->role != MAPPED;
    if (arguments > HPFF_MOST_ARGUMENTS)
        obstruct(n, format("it has over %d variables that are not private", HPFF_MOST_ARGUMENTS));
}
