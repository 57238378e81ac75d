/* Array assignments, WHERE, FORALL and DO CONCURRENT as DO nests. */
#include "normalize/internal.h"

static bool is_section(const expression *e)
{
    FOR_EACH(const expression, subscript, e->operands)
        if (subscript->rank != 0 && subscript->kind != TRIPLET)
            return false;
    return is_array_reference(e) && e->rank > 0;
}

static bool is_reallocatable(const expression *target)
{
    return target->kind == NAME && has(target->symbol, IS_ALLOCATABLE);
}

/* Fortran gives an allocatable variable the shape of what is assigned to it. */
static void add_reallocation(rewriting *r, const expression *target, const expression *value)
{
    const array_shape shape = shape_of(value);
    const symbol *array = target->symbol;
    const char *exists = array->is_mapped ? "hpff_associated" : "hpff_allocated";
    statement *release = like_statement(ALLOCATION, r->statement),
              *make = like_statement(ALLOCATION, r->statement);
    text differs = {0};
    list bounds = {0};

    for (int d = 0; d < array->rank; d++) {
        expression *lo = value->kind == NAME ? bound_of(value->symbol, d, 0) : integer(1);
        text_add(&differs, "%shpff_size(%s, %d, 8) /= hpff_max(hpff_int(%s, 8), 0_8)",
                 d ? " .or. " : "", array->name, d + 1, spelling_of(shape.extent[d]));
        list_add(
            &bounds,
            triplet(lo, operation(operation(lo, "-", integer(1)), "+", shape.extent[d]), NULL));
    }
    release->text = "deallocate";
    release->items = list_of(target);
    make->text = "allocate";
    make->items = list_of(element_of(target->symbol, &bounds));
    const list releasing = list_of(release), making = list_of(make);
    const list checking = list_of(if_around(&releasing, verbatim(differs.data, mask_type)));
    list_add(&r->before,
             if_around(&checking, verbatim(format("%s(%s)", exists, array->name), mask_type)));
    list_add(&r->before,
             if_around(&making, verbatim(format(".not. %s(%s)", exists, array->name), mask_type)));
}

/* Whether every reference to the target's array is the target itself. */
static bool is_pointwise(const expression *e, const expression *target)
{
    if (!e || (e->intrinsic && e->intrinsic->kind == INQUIRY))
        return true;
    if (e->symbol && original_of(e->symbol) == original_of(target->symbol))
        return are_equal(e, target);
    FOR_EACH(const expression, inner, e->operands)
        if (calls_intrinsic(e, "transpose spread cshift") ? mentions(inner, target->symbol)
                                                          : !is_pointwise(inner, target))
            return false;
    return true;
}

/* The parts are elemental. */
static statement *assignment_nest(const rewriting *r, const statement *like, expression *target,
                                  expression *value, expression *mask)
{
    const array_shape shape = shape_of(target);
    expression *positions[MOST_RANK];

    new_positions(r, shape.rank, positions);
    statement *body = assignment(like, element_at(target, positions), element_at(value, positions));
    const list guarded = list_of(body);
    return nest_around(mask ? if_around(&guarded, element_at(mask, positions)) : body, &shape,
                       positions);
}

static bool add_plain_copy(rewriting *r, const expression *target, const expression *value)
{
    if (!is_section(target) || !is_section(value) || !value->symbol->is_mapped ||
        !same_type(target->type, value->type))
        return false;
    if (target->symbol->is_mapped)
        add_operand(r, target);
    add_operand(r, value);
    if (target->symbol->is_mapped) {
        add_operation(r, HPFF_ASSIGN, &(list){0});
    } else {
        statement *join = generated(r->statement, "call hpff_join(%s)", spelling_of(target));
        join->name = "a section is sent to every rank";
        list_add(&r->before, join);
    }
    return true;
}

static bool goes_to_library(const expression *value)
{
    if (!value->is_mapped || !value->intrinsic || value->rank <= 0 || is_mapped_reduction(value))
        return false;
    if (calls_intrinsic(value, "transpose"))
        return operand(value, 0)->kind == NAME;
    return value->intrinsic->kind != ELEMENTAL && !calls_intrinsic(value, "spread ilen");
}

static void rewrite_assignment(rewriting *r, const statement *s)
{
    if (!is_array_reference(s->target) ||
        (s->value->rank != 0 && s->value->rank != s->target->rank) || s->target->rank <= 0 ||
        (s->mask && s->mask->rank != s->target->rank)) {
        give_up(r, NULL, "its sides are not known to be plain arrays of one rank");
        return;
    }
    const bool reallocates = is_reallocatable(s->target) && s->value->rank > 0 && !s->mask;
    expression *target = make_elemental(r, s->target),
               *mask = s->mask ? make_elemental(r, s->mask) : NULL;
    const bool is_direct = !mask && is_section(target) && target->symbol->is_mapped;
    expression *value =
        goes_to_library(s->value)
            ? rewrite_library_call(r, s->value, is_direct && !reallocates ? target : NULL)
            : make_elemental(r, s->value);

    if (r->obstacle || value == target)
        return;
    if (reallocates && !is_pointwise(value, target))
        value = mapped_copy(r, value);
    if (reallocates && !mentions(value, target->symbol) && !r->obstacle)
        add_reallocation(r, target, value);
    if (r->obstacle || (!mask && add_plain_copy(r, target, value)))
        return;
    list all = {0};
    for (int d = 0; reallocates && d < target->rank; d++)
        list_add(&all, triplet(NULL, NULL, NULL));
    target = reallocates ? element_of(target->symbol, &all) : target;
    statement *nest = assignment_nest(r, s, target, value, mask);
    nest->origin = assignment(s, target, value);
    nest->origin->mask = mask;
    list_add(&r->before, nest);
}

static void add_masked(rewriting *r, const statement *like, expression *target, expression *value,
                       expression *mask)
{
    statement *s = assignment(like, target, value);

    s->mask = mask;
    list_add(&r->before, s);
}

/* A temporary that is true where both are. `control` may be NULL. */
static expression *both_masks(rewriting *r, const statement *like, expression *control,
                              expression *condition)
{
    if (!control)
        return mapped_copy(r, intrinsic_call("logical", condition, integer(1), NULL));
    expression *both = mapped_copy(r, control);

    add_masked(r, like, both, condition, control);
    return both;
}

static void rewrite_where(rewriting *r, const statement *where, expression *control)
{
    const statement *only = where->body->body;

    if (!control && !where->body->next && only && !only->next && only->kind == ASSIGNMENT) {
        add_masked(r, only, only->target, only->value, where->body->value);
        return;
    }
    FOR_STATEMENTS(arm, where->body) {
        expression *mask = arm->value ? both_masks(r, arm, control, arm->value) : control;
        if (r->obstacle || !mask)
            return;
        FOR_STATEMENTS(s, arm->body) {
            if (s->kind == WHERE)
                rewrite_where(r, s, mask);
            else if (s->kind == ASSIGNMENT)
                add_masked(r, s, s->target, s->value, mask);
            else
                give_up(r, NULL, "WHERE holds something other than assignments");
        }
        expression *rest = operation(NULL, ".not.", mask);
        if (arm->next)
            control = control ? operation(control, ".and.", rest) : rest;
    }
}

/* The last dimension in which an assignment's target has the index, or -1. */
static int dimension_of_index(const statement *s, const symbol *index)
{
    for (; s && s->kind != ASSIGNMENT; s = s->body)
        continue;
    for (int d = s ? s->target->operands.count : 0; d-- > 0;)
        if (mentions(operand(s->target, d), index))
            return d;
    return -1;
}

/* The indices may run in any order, so the first dimension's goes innermost. */
static statement *loops_around(const statement *forall, const list *body, expression *mask)
{
    list inner = mask ? list_of(if_around(body, mask)) : *body;

    for (int d = -1; d < MOST_RANK; d++) {
        FOR_EACH(const statement, index, forall->items) {
            if (dimension_of_index(body->item[0], index->target->symbol) != d)
                continue;
            statement *loop = like_statement(DO, forall);
            loop->target = index->target;
            loop->value = deep_copy(index->value);
            loop->independent = true;
            loop->private_names = forall->private_names;
            set_body(loop, &inner);
            inner = list_of(loop);
        }
    }
    return inner.item[0];
}

static bool stores_to_any_of(const statement *first, const expression *e)
{
    for (const statement *s = first; s; s = s->next)
        if (s->kind == ASSIGNMENT ? !s->target->symbol || mentions(e, s->target->symbol)
                                  : stores_to_any_of(s->body, e))
            return true;
    return false;
}

/* A FORALL of one statement, perhaps within others. */
static statement *forall_nest(rewriting *r, const statement *s)
{
    if (s->kind == ASSIGNMENT && is_array_reference(s->target)) {
        expression *value = make_elemental(r, s->value);
        expression *target = s->target->rank == 0 ? s->target : make_elemental(r, s->target);
        return r->obstacle ? NULL : assignment_nest(r, s, target, value, NULL);
    }
    if (s->kind != FORALL || !s->body || s->body->next) {
        give_up(r, NULL, "the FORALL holds WHERE, a component, or a block within a block");
        return NULL;
    }
    statement header = *s;
    header.items = (list){0};
    FOR_EACH(const statement, index, s->items) {
        statement *copy = like_statement(DO, s);
        copy->target = index->target;
        copy->value = make_elemental(r, index->value);
        list_add(&header.items, copy);
    }
    FOR_EACH(const statement, index, s->items)
        list_add(&r->indices, index->target->symbol);
    expression *mask = s->mask ? deep_copy(make_elemental(r, s->mask)) : NULL;
    const list body = list_of(forall_nest(r, s->body));
    return r->obstacle ? NULL : loops_around(&header, &body, mask);
}

static void rewrite_forall(rewriting *r, const statement *forall)
{
    if (forall->body && !forall->body->next) {
        statement *nest = forall_nest(r, forall);
        if (nest) {
            nest->origin = (statement *)forall;
            list_add(&r->before, nest);
        }
        return;
    }
    /* Each statement becomes a FORALL of its own, which finds the indices and the mask anew. */
    bool changes_header = forall->mask && stores_to_any_of(forall->body, forall->mask);
    FOR_EACH(const statement, index, forall->items)
        changes_header |= stores_to_any_of(forall->body, index->value);
    if (changes_header)
        give_up(r, NULL, "the FORALL stores to what its mask or bounds read");
    FOR_STATEMENTS(s, forall->body) {
        statement *single = NEW(statement), *copy = NEW(statement);
        const list body = list_of(copy);
        *single = *forall;
        *copy = *s;
        single->at = s->at;
        single->last_line = s->last_line;
        single->label = single->end_label = 0;
        set_body(single, &body);
        list_add(&r->before, single);
    }
}

void rewrite_array_statement(rewriting *r)
{
    if (r->statement->kind == WHERE)
        rewrite_where(r, r->statement, NULL);
    else if (r->statement->kind == FORALL)
        rewrite_forall(r, r->statement);
    else
        rewrite_assignment(r, r->statement);
}

static void expand_concurrent(statement *s)
{
    list body = children_of(s);

    if (body.count == 0)
        return;
    statement *innermost = loops_around(s, &body, s->mask);
    const list nest = list_of(innermost);

    for (int n = 1; n < s->items.count; n++)
        innermost = innermost->body;
    innermost->name = s->name;
    innermost->end_label = s->end_label;
    replace_statement(s, &nest);
}

/* Its loops can then join those around it. That is of use only along distributed dimensions. */
static void expand_assignment(statement *s)
{
    rewriting r = {.statement = s};
    bool is_distributed = false;

    if (!is_section(s->target) || !mentions(s->target, s->parent->target->symbol) ||
        !is_pointwise(s->value, s->target) ||
        (s->value->rank != 0 && s->value->rank != s->target->rank))
        return;
    for (int d = 0; d < s->target->symbol->rank; d++)
        is_distributed |=
            subscript_of(s->target, d)->kind == TRIPLET && may_be_distributed(s->target->symbol, d);
    if (!is_distributed || goes_to_library(s->value))
        return;
    expression *target = make_elemental(&r, s->target), *value = make_elemental(&r, s->value);
    if (r.obstacle || r.before.count > 0)
        return;
    const list nest = list_of(assignment_nest(&r, s, target, value, NULL));
    ((statement *)nest.item[0])->origin = assignment(s, target, value);
    replace_statement(s, &nest);
}

void expand_loops(statement *first)
{
    FOR_STATEMENTS(s, first) {
        if (s->kind == FORALL && s->text)
            expand_concurrent(s);
        if (s->kind == ASSIGNMENT && s->parent && s->parent->kind == DO &&
            settings.fallback != FALLBACK_ALL)
            expand_assignment(s);
        else if (s->kind != FORALL && s->kind != WHERE)
            expand_loops(s->body);
    }
}
