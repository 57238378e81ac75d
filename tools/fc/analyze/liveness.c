/* Whether a scalar's value is needed after a statement: a search along the flow of control. */
#include "analyze/internal.h"

/* A longer search gives up and says yes, which keeps translation linear. */
enum { MOST_STEPS = 2000 };

typedef struct {
    const symbol *scalar;
    bool outlives_unit, is_seen_by_calls;
    int stamp, steps;
    list pending[2]; /* statements to go on at, and after */
    bool is_live;
} search;

static void go(search *s, const statement *to, bool after)
{
    if (to && to->visited[after] != s->stamp) {
        ((statement *)to)->visited[after] = s->stamp;
        list_add(&s->pending[after], to);
    }
}

static void check(search *s, const expression *e)
{
    /* An implied DO sets its own index. */
    if (e && e->kind == IMPLIED_DO && operand(e, 0)->symbol == s->scalar)
        e = operand(e, 1);
    s->is_live |= mentions(e, s->scalar) || (e && e->calls && s->is_seen_by_calls);
}

static void follow_jump(search *s, const statement *t)
{
    const statement *target = t->parent;

    FOR_EACH(const char, label, t->labels) {
        const statement *labelled = find_label(t->scope->unit, label);
        s->is_live |= !labelled && s->outlives_unit;
        go(s, labelled, false);
        go(s, labelled, true);
        go(s, labelled ? labelled->body : NULL, false);
    }
    s->is_live |=
        (t->kind == JUMP && t->labels.count == 0) || (t->kind == RETURN && s->outlives_unit);
    for (; (t->kind == EXIT || t->kind == CYCLE) && target; target = target->parent) {
        check(s, target->kind == WHILE ? target->value : NULL);
        go(s, target, true);
        go(s, target->kind == DO || target->kind == WHILE ? target->body : NULL, false);
    }
}

/* Whether a call only gives the variable a new value. */
static bool defines(const expression *call, const symbol *scalar)
{
    int defined = 0, others = 0;

    FOR_EACH(const expression, actual, call->operands) {
        const symbol *dummy =
            actual->kind == NAME && actual->symbol == scalar ? dummy_for(call, actual_at) : NULL;
        const bool is_output =
            has(dummy, IS_INTENT_OUT) && !has(dummy, IS_INTENT_IN) &&
            (dummy->rank == 0 ? scalar->rank == 0 : dummy->shape == ASSUMED_SHAPE);
        defined += is_output;
        others += !is_output && mentions(actual, scalar);
    }
    return defined > 0 && others == 0;
}

/* The indices that XcalableMP's LOOP names are set by the loops after it. */
static bool is_index_in(const statement *t, const symbol *scalar)
{
    bool found = t->kind == DO && t->target->symbol == scalar;

    for (const statement *inner = t->body; inner && !found; inner = inner->next)
        found = is_index_in(inner, scalar);
    return found;
}

static bool may_read_tokens(const statement *t, const symbol *scalar)
{
    if (t->kind == DIRECTIVE)
        return !(t->directive && is_word(t->token, "loop") && is_index_in(t->next, scalar));
    return t->kind == OTHER || t->kind == STOP || t->kind == RETURN || t->kind == SCOPED;
}

static void enter(search *s, const statement *t)
{
    const bool assigns = (t->kind == ASSIGNMENT || t->kind == DO) && t->target->kind == NAME &&
                         t->target->symbol == s->scalar;

    const bool is_defined = t->kind == CALL && defines(t->value, s->scalar);

    if (is_defined)
        return;
    check(s, t->value);
    check(s, t->mask);
    check(s, assigns ? NULL : t->target);
    s->is_live |= t->kind == CALL && s->is_seen_by_calls;
    FOR_EACH(const expression, e, t->controls)
        check(s, e);
    for (int n = 0; n < t->items.count && t->kind != DEFINITION; n++)
        check(s,
              t->kind == FORALL ? ((const statement *)t->items.item[n])->value : t->items.item[n]);
    for (const token *word = may_read_tokens(t, s->scalar) ? t->token : NULL;
         word && word->kind != TOKEN_END; word++)
        s->is_live |= is_word(word, s->scalar->name);
    if (assigns)
        return;
    follow_jump(s, t);
    for (const statement *inner = t->body; inner; inner = inner->kind == ARM ? inner->next : NULL)
        go(s, inner, false);
    if (t->kind != RETURN && t->kind != STOP && (t->kind != ARM || !t->body))
        go(s, t, true);
}

static void leave(search *s, const statement *t)
{
    const statement *parent = t->parent;

    if (t->next && t->kind != ARM) {
        go(s, t->next, false);
        return;
    }
    s->is_live |= !parent && s->outlives_unit;
    if (parent && (parent->kind == DO || parent->kind == WHILE)) {
        check(s, parent->kind == WHILE ? parent->value : NULL);
        go(s, parent->body, false);
    }
    go(s, parent, true);
}

bool is_live_after(const statement *after, const symbol *scalar)
{
    static int searches;
    const unit *u = after->scope->unit;
    const bool is_shared = scalar->common || scalar->module || scalar->scope->unit != u ||
                           has(scalar, IS_TARGET | IS_IN_NAMELIST);
    search s = {.scalar = scalar,
                .outlives_unit = u->kind != PROGRAM &&
                                 (is_shared || has(scalar, IS_DUMMY | IS_RESULT | IS_SAVED) ||
                                  scalar->scope->all_saved),
                .is_seen_by_calls = is_shared || has(scalar, IS_CAPTURED),
                .stamp = ++searches};

    if (has(scalar, IS_GENERATED | IS_IN_NAMELIST))
        return has(scalar, IS_SAVED | IS_IN_NAMELIST);
    go(&s, after, true);
    while (!s.is_live && s.pending[0].count + s.pending[1].count > 0) {
        const bool leaves = s.pending[1].count > 0;
        const statement *t = s.pending[leaves].item[--s.pending[leaves].count];
        if (leaves)
            leave(&s, t);
        else
            enter(&s, t);
        s.is_live |= ++s.steps > MOST_STEPS;
    }
    return s.is_live;
}
