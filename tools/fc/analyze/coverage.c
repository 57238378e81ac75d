/* Whether some statements, taken together, assign every element of a small unmapped array. */
#include "analyze/internal.h"

enum { MOST_ELEMENTS = 1024 };

struct coverage {
    const symbol *array;
    int64_t lower[MOST_RANK], upper[MOST_RANK], missing;
    bool *is_assigned;
};

static coverage *coverage_of(list *found, const symbol *array)
{
    FOR_EACH(coverage, known, *found)
        if (known->array == array)
            return known;
    coverage *c = NEW(coverage);
    *c = (coverage){.array = array, .missing = 1};
    for (int d = 0; d < array->rank; d++) {
        if (!evaluate_bound(array, d, 0, &c->lower[d]) ||
            !evaluate_bound(array, d, 1, &c->upper[d]) || c->upper[d] < c->lower[d] ||
            (uint64_t)c->upper[d] - (uint64_t)c->lower[d] >= MOST_ELEMENTS)
            return NULL;
        c->missing *= c->upper[d] - c->lower[d] + 1;
        if (c->missing > MOST_ELEMENTS)
            return NULL;
    }
    c->is_assigned = allocate((size_t)c->missing * sizeof *c->is_assigned);
    list_add(found, c);
    return c;
}

/* A triplet with no step. A bound that is left out keeps its value. */
static bool evaluate_range(const expression *triplet, int64_t *first, int64_t *last)
{
    return !operand(triplet, 2) && (!operand(triplet, 0) || evaluate(operand(triplet, 0), first)) &&
           (!operand(triplet, 1) || evaluate(operand(triplet, 1), last)) && *first <= *last;
}

/* The values that a subscript takes while `top` runs. Each loop may serve one subscript only. */
static bool find_range(const statement *s, const statement *top, const expression *index,
                       list *used, int64_t range[2])
{
    if (index->kind == TRIPLET)
        return evaluate_range(index, &range[0], &range[1]);
    if (evaluate(index, &range[0])) {
        range[1] = range[0];
        return true;
    }
    while (s != top && index->kind == NAME) {
        s = s->parent;
        if (s->target->symbol == index->symbol && !list_has(used, s)) {
            list_add(used, s);
            return evaluate_range(s->value, &range[0], &range[1]);
        }
    }
    return false;
}

static void mark(coverage *c, int64_t range[][2], int d, int64_t place)
{
    if (d == c->array->rank) {
        c->missing -= !c->is_assigned[place];
        c->is_assigned[place] = true;
        return;
    }
    for (int64_t i = range[d][0] - c->lower[d]; i <= range[d][1] - c->lower[d]; i++)
        mark(c, range, d + 1, place * (c->upper[d] - c->lower[d] + 1) + i);
}

static void add_assignment(list *found, const statement *s, const statement *top, list *complete)
{
    const symbol *array = s->target->symbol;
    int64_t range[MOST_RANK][2];
    list used = {0};

    if (s->mask || s->target->kind != APPLICATION || !array || array->kind != VARIABLE ||
        array->is_mapped || array->rank <= 0 || array->rank > MOST_RANK ||
        s->target->operands.count != array->rank || array->shape != EXPLICIT_SHAPE)
        return;
    coverage *c = coverage_of(found, array);
    for (int d = 0; c && d < array->rank; d++) {
        range[d][0] = c->lower[d];
        range[d][1] = c->upper[d];
        if (!find_range(s, top, operand(s->target, d), &used, range[d]) ||
            range[d][0] < c->lower[d] || range[d][1] > c->upper[d])
            return;
    }
    if (!c || c->missing == 0)
        return;
    mark(c, range, 0, 0);
    if (c->missing == 0)
        list_add(complete, array);
}

static void add_statement(list *found, const statement *s, const statement *top, list *complete)
{
    int64_t first = 0, last = 0;

    if (s->kind == ASSIGNMENT)
        add_assignment(found, s, top, complete);
    if (s->kind == DO && evaluate_range(s->value, &first, &last))
        FOR_STATEMENTS(inner, s->body)
            add_statement(found, inner, top, complete);
}

list completed_arrays(list *found, const statement *s)
{
    list complete = {0};

    add_statement(found, s, s, &complete);
    return complete;
}
