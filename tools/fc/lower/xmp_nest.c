/* What a LOOP directive distributes, and whether its loops are a parallel nest too. Such a nest
 * gets a body of its own, and so threads or a GPU. */
#include "lower/xmp.h"

static bool is_index_within(const statement *s, const symbol *index)
{
    bool found = s->kind == DO && s->target->symbol == index;

    for (const statement *inner = s->body; inner && !found; inner = inner->next)
        found = !inner->directive && is_index_within(inner, index);
    return found;
}

static void find_indices(xmp_loop *loop, const expression *e)
{
    if (e && e->kind == NAME && is_index_within(loop->top, e->symbol))
        list_include(&loop->indices, e->symbol);
    for (int n = 0; e && n < e->operands.count; n++)
        find_indices(loop, operand(e, n));
}

static bool varies(const xmp_loop *loop, const expression *e)
{
    FOR_EACH(const symbol, index, loop->indices)
        if (mentions(e, index))
            return true;
    return false;
}

/* If the subscript is an index plus what the loop does not change, returns that and the index. */
static expression *offset_in(const xmp_loop *loop, expression *e, symbol **index)
{
    if (e->kind == NAME) {
        *index = e->symbol;
        return integer(0);
    }
    if (e->kind != OPERATION || !is_among(e->text, "+ -") || e->operands.count != 2)
        return NULL;
    const int side = !varies(loop, operand(e, 0));
    if (varies(loop, operand(e, !side)) || (side == 1 && same(e->text, "-")))
        return NULL;
    expression *offset = offset_in(loop, operand(e, side), index);
    return offset ? operation(offset, e->text, operand(e, !side)) : NULL;
}

/* A directive in an iteration is of that iteration's nodes, which must then be known. */
static bool has_directives(const statement *first, bool but_loops)
{
    for (const statement *s = first; s; s = s->next)
        if ((s->directive && !(but_loops && same(s->directive->name, "loop"))) ||
            has_directives(s->body, but_loops))
            return true;
    return false;
}

xmp_loop analyze_xmp_loop(statement *top)
{
    const xmp_directive *d = top->directive;
    xmp_loop loop = {.top = top, .directive = d, .target = symbol_on(&d->on)};

    FOR_EACH(const expression, e, d->variables) {
        if (e->kind != NAME || !is_index_within(top, e->symbol))
            fail(e->at, "'%.60s' is no index of the loops that follow", spelling_of(e));
        list_include(&loop.indices, e->symbol);
    }
    FOR_EACH(const expression, e, d->on.subscripts)
        find_indices(&loop, e);
    loop.by_tasks = loop.target->kind == PROCESSORS || has_directives(top->body, true);
    FOR_EACH(expression, e, d->on.subscripts) {
        if (!varies(&loop, e))
            continue;
        loop.varying |= 1U << e_at;
        loop.offset[e_at] = offset_in(&loop, e, &loop.index[e_at]);
        loop.by_tasks |= !loop.offset[e_at];
        for (int before = 0; before < e_at; before++)
            loop.by_tasks |= loop.index[before] == loop.index[e_at];
    }
    if (!loop.varying)
        fail(d->at, "no subscript of '%s' has an index of the loops that follow",
             loop.target->name);
    if (d->widths.count > 0 && (loop.by_tasks || d->widths.count != loop.target->rank))
        fail(d->at, "EXPAND and MARGIN need a width for each dimension of a template, subscripts "
                    "such as i + 1, and no other directive in the loop");
    return loop;
}

int dimension_of_loop(const xmp_loop *loop, const statement *s)
{
    for (int d = 0; s->kind == DO && !loop->by_tasks && d < MOST_DIMS; d++)
        if (loop->index[d] == s->target->symbol)
            return d;
    return -1;
}

static int count_loops(const xmp_loop *loop, const statement *first)
{
    int count = 0;

    for (const statement *s = first; s; s = s->next)
        count += (s->kind == DO && (loop->by_tasks ? list_has(&loop->indices, s->target->symbol)
                                                   : dimension_of_loop(loop, s) >= 0)) +
                 count_loops(loop, s->body);
    return count;
}

bool holds_index(const xmp_loop *loop, const statement *s)
{
    return count_loops(loop, s->body) > 0;
}

const char *emit_iterations(const xmp_loop *loop, const statement *s, const expression *range)
{
    const int d = dimension_of_loop(loop, s);
    const list *widths = &loop->directive->widths;
    const xmp_width *width = widths->count > 0 ? widths->item[d] : NULL;
    const char *state = new_integers(s, HPFF_ITERATION_WORDS);

    emit("call hpff_iterations(%s, %s, %d, %s, %s)", place_of_call(loop->directive->at),
         loop->target->name, d + 1,
         integers(format(
             "%s, %s, %s, %s, %s", spelling_of(operand(range, 0)), spelling_of(operand(range, 1)),
             operand(range, 2) ? spelling_of(operand(range, 2)) : "1", spelling_of(loop->offset[d]),
             width ? format("%s, %s, %d", spelling_of(width->lo), spelling_of(width->hi),
                            width->is_marked)
                   : "0, 0, 0")),
         state);
    return state;
}

/* The runtime checks beforehand that the node holds all that a use may reach. That must not refuse
 * a reference whose condition keeps it to the node's own elements. */
static bool can_be_checked(const xmp_loop *loop, const nest *n, const use *u, int d)
{
    const mapping *m = u->variable->symbol->mapping;
    const subscript *s = &u->subscript[d];
    bool is_sure = true, is_distributed = false;

    FOR_EACH(const reference, r, u->references)
        is_sure &= !r->is_conditional;
    for (const nest_loop *own = n->loop; own < n->loop + n->depth; own++) {
        if (own->number > 0 && own->number == s->follows) {
            is_distributed = dimension_of_loop(loop, own->statement) >= 0;
            is_sure &= own->has_fixed_bounds;
        }
    }
    return !((m->distributed & ~m->replicated) >> d & 1) ||
           (is_sure && s->follows != HPFF_ANY_INDEX) ||
           (is_distributed && s->factor == 1 &&
            (m->shadowed >> d & 1 || (s->lowest == 0 && s->highest == 0 && s->base.terms == 0)));
}

static const char *obstacle_in_arrays(const xmp_loop *loop, const nest *n)
{
    FOR_EACH(const use, u, n->uses) {
        const symbol *array = u->variable->symbol;
        if (array->mapping->cyclic || has(array, IS_POINTER))
            return format("'%s' is %s", array->name,
                          array->mapping->cyclic ? "cyclic" : "a pointer");
        for (int d = 0; d < array->rank; d++)
            if (!can_be_checked(loop, n, u, d))
                return format("a subscript of '%s' in dimension %d follows no distributed loop",
                              array->name, d + 1);
    }
    return NULL;
}

static const char *obstacle_in_loops(const xmp_loop *loop, const nest *n)
{
    int missing = count_loops(loop, loop->top->body) + (dimension_of_loop(loop, loop->top) >= 0);

    for (const nest_loop *own = n->loop; own < n->loop + n->depth; own++) {
        const bool is_distributed = dimension_of_loop(loop, own->statement) >= 0;
        if (own->order != 0 || (is_distributed && own->number == 0))
            return own->obstacle;
        if (is_distributed && !own->has_fixed_bounds && loop->directive->widths.count > 0)
            return "it expands a loop whose bounds change";
        missing -= is_distributed;
    }
    return missing > 0 ? "its distributed loops are not all around its stores" : NULL;
}

static const char *obstacle_in_directive(const xmp_loop *loop)
{
    FOR_EACH(const xmp_reduction, r, loop->directive->reductions)
        if (r->locations.count > 0)
            return "it finds where an extreme lies";
    if (settings.fallback == FALLBACK_ALL)
        return "--fallback=all says so";
    if (loop->by_tasks)
        return "each iteration finds its own nodes";
    if (has_directives(loop->top->body, false))
        return "it has a directive inside";
    if (loop->directive->is_margin)
        return "it runs a margin";
    return loop->target->mapping->cyclic & loop->varying ? "its template is cyclic" : NULL;
}

const char *lower_as_nest(const xmp_loop *loop)
{
    const char *obstacle = obstacle_in_directive(loop);
    nest *n = obstacle ? NULL : analyze_nest(loop->top);
    text limits = {0};

    if (obstacle || (obstacle = n->obstacle) || (obstacle = obstacle_in_loops(loop, n)) ||
        (obstacle = obstacle_in_arrays(loop, n)))
        return obstacle;
    text_add(&limits, "call hpff_on_node()\n");
    for (const nest_loop *own = n->loop; own < n->loop + n->depth; own++) {
        if (dimension_of_loop(loop, own->statement) < 0)
            continue;
        const expression *range = own->has_fixed_bounds
                                      ? own->statement->value
                                      : triplet(integer(-INT32_MAX), integer(INT32_MAX), NULL);
        text_add(&limits, "call hpff_limit(%d, %s)\n", own->number,
                 emit_iterations(loop, own->statement, range));
    }
    n->limits = limits.data;
    n->remapped = n->gathered = NULL;
    lower_nest(n);
    return NULL;
}
