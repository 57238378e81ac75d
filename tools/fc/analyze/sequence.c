/* How far a dummy array reaches when its actual argument is one element. */
#include "analyze/sequence.h"

static const expression *call_with(const expression *e, const expression *actual)
{
    const expression *found = NULL;

    for (int n = 0; e && n < e->operands.count && !found; n++)
        found = operand(e, n) == actual ? e : call_with(operand(e, n), actual);
    return found;
}

static const expression *find_call(const statement *s, const expression *actual)
{
    const expression *found = call_with(s->value, actual);

    found = found ? found : call_with(s->target, actual);
    found = found ? found : call_with(s->mask, actual);
    for (const statement *arm = s->body; arm && arm->kind == ARM && !found; arm = arm->next)
        found = call_with(arm->value, actual);
    return found;
}

/* A bound of the dummy, in the caller's terms if it is another dummy. */
static const expression *bound_at_call(const expression *call, const symbol *dummy, int d, int side)
{
    const expression *bound = operand(dummy->bounds.item[d], side);

    for (int place = 0; bound && bound->kind == NAME && place < call->operands.count; place++)
        if (dummy_for(call, place) && same(dummy_for(call, place)->name, bound->text))
            return operand(call, place);
    return bound || side == 1 ? bound : integer(1);
}

/* Its elements, or -1 if their number is not constant. */
static int64_t size_at_call(const expression *call, const symbol *dummy)
{
    int64_t size = 1, ends[2] = {0, 0};

    for (int d = 0; d < dummy->rank; d++) {
        for (int side = 0; side < 2; side++)
            if (dummy->shape != EXPLICIT_SHAPE ||
                (!evaluate_bound(dummy, d, side, &ends[side]) &&
                 !evaluate(bound_at_call(call, dummy, d, side), &ends[side])))
                return -1;
        if (__builtin_mul_overflow(size, ends[1] < ends[0] ? 0 : ends[1] - ends[0] + 1, &size))
            return -1;
    }
    return size;
}

/* The elements from this one to the end of the first dimensions, or -1. */
static int64_t room_after(const expression *element, int dims)
{
    int64_t size = 1, before = 0, lo = 0, hi = 0, index = 0;

    for (int d = 0; d < dims; d++) {
        if (!evaluate_bound(element->symbol, d, 0, &lo) ||
            !evaluate_bound(element->symbol, d, 1, &hi) || !evaluate(operand(element, d), &index) ||
            index < lo || index > hi)
            return -1;
        const int64_t stride = size;
        if (__builtin_mul_overflow(stride, hi - lo + 1, &size))
            return -1;
        before += (index - lo) * stride;
    }
    return size - before;
}

/* As in `call f(a(1, j), n)`, with `a(n, m)` and a dummy `x(n)`. */
static bool is_one_column(const expression *call, const symbol *dummy, const expression *element)
{
    const expression *last = operand(element->symbol->bounds.item[0], 1);
    int64_t first = 0, lower = 0;

    return dummy->rank == 1 && dummy->shape == EXPLICIT_SHAPE && last &&
           evaluate(operand(element, 0), &first) && evaluate_bound(dummy, 0, 0, &lower) &&
           first <= lower && are_equal(bound_at_call(call, dummy, 0, 1), last);
}

bool may_overrun(const nest *n, const reference *r)
{
    const expression *element = r->expression, *call = find_call(r->statement, element);
    const symbol *dummy = NULL;
    int dims = 1; /* that the nest takes whole for it */

    for (int place = 0; call && place < call->operands.count; place++)
        dummy = operand(call, place) == element ? dummy_for(call, place) : dummy;
    if (!dummy || dummy->rank <= 0)
        return false;
    for (bool is_indexed = false; !is_indexed && dims < element->operands.count;
         dims += !is_indexed)
        for (int l = 0; l < n->depth; l++)
            is_indexed |= mentions(operand(element, dims), n->loop[l].statement->target->symbol) ||
                          mentions(operand(element, 0), n->loop[l].statement->target->symbol);
    if (dims >= element->operands.count)
        return false;
    const int64_t size = size_at_call(call, dummy), room = room_after(element, dims);
    if (size >= 0 && room >= 0)
        return size > room;
    return (dummy->rank > dims && !r->stores) ||
           !(n->top->independent || is_one_column(call, dummy, element));
}
