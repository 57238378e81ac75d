/* Taking divisions and square roots out of a loop with branches, which the compiler does not
 * vectorise. The loop runs in strips. For each, one loop copies the operands side by side, one does
 * that arithmetic on vectors, and the original takes the results. The operations are the same. */
#include "lower/internal.h"

enum { STRIP = 64, LEAST_DIVISIONS = 4, MOST_VALUES = 64 };

typedef struct {
    const nest *nest;
    const statement *loop;
    list ready; /* the symbols of the assignments that may go first */
    table slots;
    int values;
    text declarations, copies, arithmetic;
} strips;

/* Whether it has the same value anywhere in its iteration. Only exactly rounded functions count, as
 * the vector forms of the others give other bits. */
static bool is_movable(const strips *s, const expression *e, bool is_subscript)
{
    const variable *v = e->symbol ? table_find(&s->nest->by_name, e->symbol->name) : NULL;
    bool movable = e->rank == 0 && (e->type.class == INTEGER || e->type.class == REAL);
    int64_t power = 0;

    if (e->kind == NAME && e->symbol) {
        bool is_index = false;
        for (const nest_loop *loop = s->nest->loop; loop < s->nest->loop + s->nest->depth; loop++)
            is_index |= loop->statement->target->symbol == e->symbol;
        return movable && (is_index || (v ? v->stores == 0 : e->symbol->kind == CONSTANT) ||
                           (!is_subscript && list_has(&s->ready, e->symbol)));
    }
    if (is_array_reference(e))
        movable &= v && v->stores == 0;
    else if (e->kind == OPERATION)
        movable &= is_among(e->text, "+ - * /") ||
                   (same(e->text, "**") && evaluate(operand(e, 1), &power) && power == 2);
    else
        movable &= e->kind == LITERAL || e->kind == PARENTHESES ||
                   calls_intrinsic(e, "sqrt dsqrt abs dabs");
    for (int n = 0; movable && e->kind != LITERAL && n < e->operands.count; n++)
        movable = is_movable(s, operand(e, n), is_subscript || is_array_reference(e));
    return movable;
}

static bool can_go_first(const strips *s, const statement *t)
{
    if (t->kind != ASSIGNMENT || t->target->kind != NAME || t->target->rank != 0 ||
        t->target->type.class != REAL)
        return false;
    const variable *v = table_find(&s->nest->by_name, t->target->symbol->name);

    return v && v->definition == t && is_movable(s, t->value, false);
}

static int divisions_in(const expression *e)
{
    int count = e->type.class == REAL &&
                ((e->kind == OPERATION && same(e->text, "/")) || calls_intrinsic(e, "sqrt dsqrt"));

    FOR_EACH(const expression, inner, e->operands)
        count += divisions_in(inner);
    return count;
}

static expression *new_slot(strips *s, const expression *e)
{
    const char *name = format("hpff_strip%d", ++s->values);
    expression *slot =
        verbatim(format("%s(%s - hpff_first)", name, s->loop->target->text), e->type);

    text_add(&s->declarations, "%s :: %s(0:%d)\n", type_text(e->type), name, STRIP - 1);
    table_set(&s->slots, spelling_of(e), slot);
    return slot;
}

static expression *on_slots(strips *s, expression *e)
{
    expression *slot = e->symbol ? table_find(&s->slots, spelling_of(e)) : NULL;
    list operands = {0};

    if (!slot && is_array_reference(e)) {
        slot = new_slot(s, e);
        text_add(&s->copies, "  %s = %s\n", slot->text, spelling_of(e));
    }
    if (slot || e->kind == LITERAL)
        return slot ? slot : e;
    FOR_EACH(expression, inner, e->operands)
        list_add(&operands, on_slots(s, inner));
    return with_operands(e, &operands);
}

/* The assignments with divisions, and those that they need, last first. */
static list choose(strips *s, int *divisions)
{
    list movable = {0}, chosen = {0};

    FOR_STATEMENTS(t, s->loop->body) {
        if (movable.count < MOST_VALUES && can_go_first(s, t)) {
            list_add(&movable, t);
            list_add(&s->ready, t->target->symbol);
        }
    }
    for (int n = movable.count; n-- > 0;) {
        const statement *t = movable.item[n];
        bool is_needed = divisions_in(t->value) > 0;
        FOR_EACH(const statement, later, chosen)
            is_needed |= mentions(later->value, t->target->symbol);
        if (is_needed)
            list_add(&chosen, t);
        *divisions += divisions_in(t->value);
    }
    return chosen;
}

static void run_in_strips(const strips *s, statement *loop)
{
    const int kind = loop->target->type.kind;
    statement *rest = memcpy(NEW(statement), loop, sizeof *loop);
    const expression *range = loop->value;
    const char *lo = format("hpff_int(hpff_first, %d)", kind);
    const char *hi = format("hpff_int(hpff_min(hpff_first + %d, hpff_int(%s, 8)), %d)", STRIP - 1,
                            spelling_of(operand(range, 1)), kind);
    const char *heading = format("do %s = %s, %s", loop->target->text, lo, hi);
    list body = list_of(generated(loop, "%s\n%send do\n%s\n%send do", heading, text_of(&s->copies),
                                  heading, s->arithmetic.data));

    rest->value = triplet(verbatim(lo, index_type), verbatim(hi, index_type), NULL);
    rest->label = 0;
    list_add(&body, rest);
    loop->target = verbatim("hpff_first", index_type);
    loop->value = triplet(operand(range, 0), operand(range, 1), integer(STRIP));
    loop->name = NULL;
    loop->end_label = 0;
    set_body(loop, &body);
}

void split_off_divisions(const nest *n, text *declarations)
{
    const nest_loop *innermost = &n->loop[n->depth - 1];
    strips s = {.nest = n, .loop = innermost->statement};
    bool has_branch = false;
    int divisions = 0;

    FOR_STATEMENTS(t, s.loop->body)
        has_branch |= t->kind == IF;
    if (!has_branch || n->has_jumps || innermost->number == 0 || innermost->step != 1 ||
        s.loop->afterwards)
        return;
    const list chosen = choose(&s, &divisions);
    if (divisions < LEAST_DIVISIONS)
        return;
    for (int k = chosen.count; k-- > 0;) {
        statement *t = chosen.item[k];
        const char *value = spelling_of(on_slots(&s, t->value));
        t->value = new_slot(&s, t->target);
        text_add(&s.arithmetic, "  %s = %s\n", t->value->text, value);
    }
    text_add(declarations, "integer(8) :: hpff_first\n%s", s.declarations.data);
    run_in_strips(&s, innermost->statement);
}
