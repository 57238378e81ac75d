/* The forms that a reduction takes in a loop. */
#include "analyze/internal.h"

/* A logical value is the integer 0 or 1 to the runtime. */
static hpf_op op_of(const expression *e)
{
    if (e->kind == OPERATION && e->operands.count == 2)
        return is_among(e->text, "+ -")            ? HPF_SUM
               : same(e->text, "*")                ? HPF_PRODUCT
               : same(e->text, ".and.")            ? HPF_BIT_AND
               : same(e->text, ".or.")             ? HPF_BIT_OR
               : is_among(e->text, ".neqv. .xor.") ? HPF_BIT_XOR
                                                   : HPF_COPY;
    return calls_intrinsic(e, "max max0 amax1 dmax1")   ? HPF_MAX
           : calls_intrinsic(e, "min min0 amin1 dmin1") ? HPF_MIN
           : calls_intrinsic(e, "iand")                 ? HPF_BIT_AND
           : calls_intrinsic(e, "ior")                  ? HPF_BIT_OR
           : calls_intrinsic(e, "ieor")                 ? HPF_BIT_XOR
                                                        : HPF_COPY;
}

static const expression *find_operand(const expression *e, const expression *target, hpf_op op)
{
    const expression *found = NULL;

    if (are_equal(e, target))
        return e;
    if (op_of(e) != op && !(e->kind == PARENTHESES && e->operands.count == 1))
        return NULL;
    for (int n = 0; n < (same(e->text, "-") ? 1 : e->operands.count) && !found; n++)
        found = find_operand(operand(e, n), target, op);
    return found;
}

static bool can_be_reduced(const expression *target)
{
    return (target->kind == NAME || is_array_reference(target)) && type_text(target->type) &&
           target->type.kind <= 8;
}

const expression *reduced_operand(const statement *s, hpf_op *op)
{
    const hpf_op found = op_of(s->value);

    /* An integer total of real terms is cut short at every step. */
    if (found == HPF_COPY || !can_be_reduced(s->target) ||
        s->value->type.class != s->target->type.class)
        return NULL;
    const expression *own = find_operand(s->value, s->target, found);
    if (own)
        *op = found;
    return own;
}

statement *extreme_assignment(const statement *choice, const expression **compared,
                              hpff_selection *how)
{
    const expression *test = choice->body->value;
    statement *best = NULL;

    if (choice->body->next || test->kind != OPERATION ||
        !is_among(test->text, "> >= < <= .gt. .ge. .lt. .le."))
        return NULL;
    FOR_STATEMENTS(s, choice->body->body) {
        if (s->kind != ASSIGNMENT || s->target->kind != NAME || s->target->rank != 0 ||
            !can_be_reduced(s->target) || s->label)
            return NULL;
        for (int side = 0; side < 2; side++) {
            const expression *other = operand(test, !side);
            while (other->kind == PARENTHESES && !are_equal(other, s->value))
                other = operand(other, 0);
            if (!are_equal(operand(test, side), s->target) || !are_equal(other, s->value) ||
                !same_type(s->value->type, s->target->type) || s->target->type.kind < 4 ||
                mentions(other, s->target->symbol))
                continue;
            const bool rises = is_among(test->text, "> >= .gt. .ge.") == side,
                       last = is_among(test->text, ">= <= .ge. .le.");
            *how = rises ? (last ? HPFF_LAST_MAX : HPFF_FIRST_MAX)
                         : (last ? HPFF_LAST_MIN : HPFF_FIRST_MIN);
            *compared = operand(test, side);
            best = s;
        }
    }
    return best;
}
