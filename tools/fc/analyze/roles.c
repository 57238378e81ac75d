/* How each variable reaches the body of a parallel nest, and what becomes of its value. */
#include "analyze/internal.h"

static int innermost_boxed(const nest *n)
{
    int l = n->depth - 1;

    while (l > 0 && n->loop[l].number == 0)
        l--;
    return l;
}

static const char *obstacle_to_passing(const variable *v)
{
    const symbol *s = v->symbol;

    if (s->rank < 0 || (!type_text(s->type) && s->type.class != CHARACTER &&
                        !(s->type.derived && s->type.derived->kind != OPAQUE) &&
                        !(s->type.derived && s->type.derived->module)))
        return "its type is not known";
    if (v->stores > 0 && !s->is_mapped && has(s, IS_POINTER | IS_TARGET | IS_EQUIVALENCED))
        return "another name may stand for it";
    if (has(s, IS_OPTIONAL) && s->rank > 0 && !s->is_mapped && s->shape != EXPLICIT_SHAPE)
        return "it is optional and has an assumed shape";
    if (v->stores > 0 && v->role != PRIVATE && !s->is_mapped && !type_text(s->type))
        return "the nest changes it, and it is of a character or derived type";
    if ((v->role == MERGED || v->role == REDUCED) && s->rank > 0 &&
        (s->shape == ASSUMED_SIZE || (s->shape == ASSUMED_SHAPE && !has(s, IS_CONTIGUOUS))))
        return "the nest changes it, and it has an assumed shape or size; declare it CONTIGUOUS, "
               "or map it";
    return NULL;
}

static bool is_merged(const nest *n, const variable *v)
{
    FOR_EACH(const reference, r, v->references)
        for (const nest_loop *loop = n->loop; loop < n->loop + n->depth; loop++)
            if (r->op != HPF_COPY && loop->number > 0 &&
                !are_tied(v->references.item[0], r, loop->statement))
                return false;
    return true;
}

/* Whether the last iteration assigns it, unless none does. */
static bool is_always_assigned(const nest *n, const variable *v)
{
    FOR_EACH(const reference, r, v->references) {
        if (r->stores && (r->is_conditional || r->statement->kind == CALL || n->has_jumps))
            return false;
        for (const statement *s = r->statement->parent; r->stores && s != n->top->parent;
             s = s->parent)
            if (s->kind == DO && !is_invariant(n, s->value))
                return false;
    }
    return true;
}

static bool is_final_index(const nest *n, const variable *v)
{
    const reference *last = NULL;

    FOR_EACH(const reference, r, v->references)
        last = r->stores ? r : last;
    for (const nest_loop *loop = n->loop;
         last && loop < n->loop + n->depth && loop->has_fixed_bounds; loop++)
        if (loop->statement == last->statement)
            return true;
    return false;
}

static void keep_last_value(nest *n, variable *v)
{
    selection *group = NEW(selection);

    group->how = is_always_assigned(n, v) ? HPFF_LAST_ITERATION : HPFF_LAST_ASSIGNMENT;
    FOR_EACH(selection, other, n->selections)
        if (group->how == HPFF_LAST_ITERATION && other->how == HPFF_LAST_ITERATION)
            group = other;
    list_include(&n->selections, group);
    list_add(&group->variables, v);
    v->role = SELECTED;
    FOR_EACH(const reference, r, v->references) {
        if (r->stores && r->depth <= innermost_boxed(n))
            obstruct(n, format("'%s' is needed after the loop; if it is not, name it in NEW",
                               v->symbol->name));
        if (r->stores && group->how == HPFF_LAST_ASSIGNMENT)
            list_include(&group->statements, r->statement);
    }
}

bool is_needed_afterwards(const nest *n, const variable *v)
{
    /* All its reads follow assignments in the nest, so if it has no others it is dead. */
    const bool is_confined =
        v->symbol->mentions <= v->references.count &&
        !has(v->symbol, IS_GENERATED | IS_DUMMY | IS_RESULT | IS_IN_NAMELIST) &&
        !v->symbol->common && v->symbol->scope->unit == n->top->scope->unit && !n->top->is_split;

    return !is_confined && is_live_after(n->top, v->symbol);
}

static void assign_role(nest *n, variable *v)
{
    const reference *first = v->references.item[0];
    bool is_new = true, is_reduced = first->op != HPF_COPY;

    FOR_EACH(const reference, r, v->references) {
        is_new &= r->private_depth > 0;
        is_reduced &= r->op == first->op;
    }
    if (v->symbol->is_mapped || v->stores == 0) {
        v->role = v->symbol->is_mapped ? MAPPED : READ_ONLY;
    } else if (is_new) {
        v->role = PRIVATE;
    } else if (v->symbol->rank > 0) {
        v->role = is_reduced && !is_merged(n, v) ? REDUCED : MERGED;
    } else if (is_reduced) {
        v->role = REDUCED;
    } else {
        v->role = PRIVATE;
        if (is_needed_afterwards(n, v) && !(v->is_final_index = is_final_index(n, v)))
            keep_last_value(n, v);
    }
    v->op = first->op;
}

/* A search for an extreme and where it lies needs its variables to itself. */
static void check_search(nest *n, const selection *search)
{
    FOR_EACH(variable, v, search->variables) {
        if (v->references.count != (v_at == 0 ? 2 : 1) || v->role != READ_ONLY)
            obstruct(n, format("'%s' takes part in a search for an extreme, and in something else",
                               v->symbol->name));
        v->role = SELECTED;
    }
}

void assign_roles(nest *n)
{
    int reductions = 0;

    FOR_EACH(const selection, search, n->selections)
        check_search(n, search);
    FOR_EACH(variable, v, n->variables) {
        if (v->role != SELECTED)
            assign_role(n, v);
        reductions += v->role == REDUCED;
        if (obstacle_to_passing(v))
            obstruct(n, format("'%s' cannot go to a parallel loop: %s", v->symbol->name,
                               obstacle_to_passing(v)));
    }
    FOR_EACH(const symbol, name, n->names)
        if (name->kind == OPAQUE && !name->module &&
            (name->definition || has(name, ~(unsigned)IS_CAPTURED) || !name->scope->implicit_none))
            obstruct(n, format("what '%s' stands for is not known; declare it, or USE with ONLY",
                               name->name));
    FOR_EACH(const symbol, name, n->names)
        if (name->kind == CONSTANT && !name->module && name->scope->unit->kind != MODULE &&
            !name->definition && !(name->value && type_text(name->type)))
            obstruct(n, format("the constant '%s' is no number; put it in a module", name->name));
    FOR_EACH(const expression, inquiry, n->inquiries)
        if (inquiry->rank != 0 || !is_invariant(n, inquiry))
            obstruct(n, format("%.60s cannot be found before the loop", spelling_of(inquiry)));
    if (reductions > HPFF_MOST_REDUCTIONS)
        obstruct(n, format("it has over %d reductions", HPFF_MOST_REDUCTIONS));
}
