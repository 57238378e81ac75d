/* A parallel nest: the calls that describe it to the runtime, and the arguments of its body. */
#include "lower/surround.h"

#include <inttypes.h>

/* A private array above this many elements goes on the heap, as a thread's stack is small. */
enum { MOST_ON_STACK = 1 << 15 };

typedef struct {
    const nest *nest;
    int integers; /* in the body's first argument so far */
    table asked;  /* where the values of inquiries are among those, by their text */
    text arguments, declarations;
} call_site;

/* Pass integers; returns the position of the first. */
static int pass_integers(call_site *c, int count, const char *values)
{
    emit("call hpff_integers(%d, %s)", count, integers(values));
    return (c->integers += count) - count + 1;
}

/* What the body has in place of an integer or logical value of the host's. */
static expression *passed_value(call_site *c, expression *e)
{
    const char *spelling = spelling_of(e);
    int64_t value = 0;

    if (evaluate(e, &value))
        return verbatim(format("(%" PRId64 "_%d)", value, e->type.kind), e->type);
    if (!table_find(&c->asked, spelling)) {
        const bool is_logical = e->type.class == LOGICAL;
        const int at =
            pass_integers(c, 1, is_logical ? format("hpff_merge(1, 0, %s)", spelling) : spelling);
        table_set(&c->asked, spelling,
                  is_logical ? format("(hpff_b(%d) /= 0)", at)
                             : format("hpff_int(hpff_b(%d), %d)", at, e->type.kind));
    }
    return verbatim(table_find(&c->asked, spelling), e->type);
}

static const char *bounds_at(int first, int rank, bool is_assumed_size)
{
    text bounds = {0};

    for (int d = 0; d < rank; d++)
        text_add_item(&bounds, "hpff_b(%d):%s", first + 2 * d,
                      is_assumed_size && d == rank - 1 ? "*"
                                                       : format("hpff_b(%d)", first + 2 * d + 1));
    return format("(%s)", bounds.data);
}

static void describe_loops(call_site *c)
{
    for (const nest_loop *loop = c->nest->loop; loop < c->nest->loop + c->nest->depth; loop++) {
        const expression *range = loop->statement->value;
        if (loop->number > 0 && !loop->has_fixed_bounds)
            emit("call hpff_loop(0_8, 0_8, 0_8, 0)");
        else if (loop->number > 0)
            emit("call hpff_loop(hpff_int(%s, 8), hpff_int(%s, 8), hpff_int(%s, 8), %d)",
                 spelling_of(operand(range, 0)), spelling_of(operand(range, 1)),
                 operand(range, 2) ? spelling_of(operand(range, 2)) : "1", loop->order);
        c->integers += loop->number > 0 ? 3 : 0;
    }
}

/* The offsets of one reference. The loops that no box cuts are the body's to run, so a store and
 * the home name all that they reach. */
static const char *term_of(const nest *n, const use *u, const reference *r)
{
    text term = {0};

    for (int d = 0; d < u->variable->symbol->rank; d++) {
        const subscript *all = &u->subscript[d];
        const bool takes_all =
            !r || (all->follows <= 0 && (u->mode & HPFF_STORES || u == n->uses.item[0]));
        const subscript own = takes_all ? *all : describe_subscript(n, r, d);
        text_add_item(&term, "%" PRId64 ", %" PRId64,
                      all->follows == HPFF_ANY_INDEX ? 0 : own.lowest,
                      all->follows == HPFF_ANY_INDEX ? 0 : own.highest);
    }
    return term.data;
}

/* XcalableMP's shadows never grow, so the compiler may know the extents that no node divides. */
static const char *bounds_of_part(const call_site *c, const symbol *array)
{
    const mapping *m = array->mapping;
    text bounds = {0};
    int64_t lo = 0, hi = 0;

    for (int d = 0, at = c->integers + 1; d < array->rank; d++, at += 2)
        if (c->nest->limits && !((m->distributed | m->shadowed) >> d & 1) &&
            evaluate_bound(array, d, 0, &lo) && evaluate_bound(array, d, 1, &hi))
            text_add_item(&bounds, "%" PRId64 "_8:%" PRId64 "_8", lo, hi);
        else
            text_add_item(&bounds, "hpff_b(%d):hpff_b(%d)", at, at + 1);
    return format("(%s)", bounds.data);
}

static void describe_use(call_site *c, const use *u, const char *name)
{
    const symbol *array = u->variable->symbol;
    text values = {0};
    list terms = {0};
    table seen = {0};

    for (const subscript *s = u->subscript; s < u->subscript + array->rank; s++)
        text_add_item(&values, "%d, %" PRId64 ", %s", s->follows, s->factor,
                      spelling_of_linear(&s->base));
    FOR_EACH(const reference, r, u->references) {
        char *term = (char *)term_of(c->nest, u, r);
        if (!table_find(&seen, term))
            list_add(&terms, term);
        table_set(&seen, term, term);
    }
    if (terms.count > HPFF_MOST_TERMS) {
        terms.count = 1;
        list_add(&terms, term_of(c->nest, u, NULL));
    }
    FOR_EACH(const char, term, terms)
        text_add_item(&values, "%s", term);
    emit("call hpff_use(%s, %d, %d, %d, %s)", key_of(array), u->mode, array->rank, terms.count,
         integers(values.data));
    text_add_item(&c->arguments, "%s", name);
    text_add(&c->declarations, "%s :: %s%s\n", type_text(array->type), name,
             bounds_of_part(c, array));
    c->integers += 2 * array->rank;
}

static const char *shape_in_body(call_site *c, const variable *v)
{
    symbol *s = v->symbol;
    text constant = {0}, passed = {0};
    int64_t lo = 0, hi = 0, elements = 1;

    if (s->rank == 0)
        return "";
    for (int d = 0; d < s->rank; d++) {
        const bool is_open = s->shape == ASSUMED_SIZE && d == s->rank - 1;
        const bool is_constant =
            elements >= 0 && evaluate_bound(s, d, 0, &lo) && evaluate_bound(s, d, 1, &hi);
        if (!is_constant || __builtin_mul_overflow(elements, hi - lo + 1, &elements))
            elements = -1;
        text_add_item(&constant, "%" PRId64 "_8:%" PRId64 "_8", lo, hi);
        text_add_item(&passed, "%s, %s", spelling_of(bound_of(s, d, 0)),
                      is_open ? "0" : spelling_of(bound_of(s, d, 1)));
    }
    if (elements >= 0 && (v->role != PRIVATE || elements <= MOST_ON_STACK))
        return format("(%s)", constant.data);
    return bounds_at(pass_integers(c, 2 * s->rank, passed.data), s->rank, s->shape == ASSUMED_SIZE);
}

static void describe_variable(call_site *c, const variable *v)
{
    const symbol *s = v->symbol;
    const char *type = s->type.class == CHARACTER
                           ? format("character(len=hpff_b(%d))",
                                    pass_integers(c, 1, format("hpff_len(%s)", s->name)))
                           : type_in_body(c->nest, s->type);
    const bool is_sized = s->shape != ASSUMED_SIZE && !has(s, IS_OPTIONAL);
    const char *place =
        format("hpff_loc(%s), %s", s->name, is_sized ? format("hpff_sizeof(%s)", s->name) : "0_8");

    text_add(&c->declarations, "%s%s :: %s%s\n", type,
             has(s, IS_OPTIONAL) && v->role == READ_ONLY ? ", optional" : "", s->name,
             shape_in_body(c, v));
    if (v->role == PRIVATE)
        return;
    text_add_item(&c->arguments, "%s", s->name);
    if (v->role == REDUCED)
        emit("call hpff_reduced(hpff_loc(%s), hpff_sizeof(%s), %d, %d, %d)", s->name, s->name,
             s->type.class, s->type.kind * (s->type.class == COMPLEX ? 2 : 1), v->op);
    else if (v->role != READ_ONLY)
        emit("call hpff_%s(hpff_loc(%s), hpff_sizeof(%s))",
             v->role == MERGED ? "merged" : "selected", s->name, s->name);
    else if (s->rank > 0 && (s->shape == ASSUMED_SHAPE || has(s, IS_POINTER)))
        emit("call hpff_read_strided(%s)", s->name);
    else
        emit("call hpff_read(%s)", place);
}

static void add_afterwards(statement *s, const char *code)
{
    s->afterwards = s->afterwards ? format("%s\n%s", s->afterwards, code) : code;
}

/* A DO has set its index even if a jump leaves it. */
static void note_assignment(const nest *n, statement *s, const char *code)
{
    add_afterwards(s, code);
    if (s->kind != DO || !n->has_jumps)
        return;
    statement *first = generated(s, "%s", code);
    first->parent = s;
    first->next = s->body;
    s->body = first;
}

static void describe_selection(call_site *c, const selection *chosen, int number)
{
    const variable *first = chosen->variables.item[0];
    text indices = {0};

    emit("call hpff_select(%d, %d)", chosen->how, first->symbol->type.class);
    text_add_item(&c->arguments, "hpff_at%d", number);
    text_add(&c->declarations, "integer(8) :: hpff_at%d(%d)\n", number, 1 + HPFF_MOST_LOOPS);
    FOR_EACH(const variable, v, chosen->variables)
        describe_variable(c, v);
    for (int l = 0; l < c->nest->depth &&
                    is_within(chosen->statements.count ? chosen->statements.item[0] : NULL,
                              c->nest->loop[l].statement);
         l++) {
        const statement *loop = c->nest->loop[l].statement;
        const int64_t step = c->nest->loop[l].step;
        if (step == 0)
            text_add(&indices, ", hpff_merge(%s, -%s, %s > 0)", loop->target->text,
                     loop->target->text, spelling_of(operand(loop->value, 2)));
        else
            text_add(&indices, ", %s%s", step < 0 ? "-" : "", loop->target->text);
        if (c->nest->loop[l].number == c->nest->boxed) {
            FOR_EACH(statement, s, chosen->statements)
                note_assignment(c->nest, s,
                                format("hpff_at%d(:%d) = %s", number, l + 2,
                                       integers(format("1%s", indices.data))));
            return;
        }
    }
}

/* In the body an array has the bounds of its part, so sections and inquiries get the host's. */
static void pass_bounds(call_site *c)
{
    FOR_EACH(expression, inquiry, c->nest->inquiries) {
        const data_type type = operand(inquiry, 0) ? operand(inquiry, 0)->type : inquiry->type;
        const char *keyword = inquiry->keyword;
        if (inquiry->kind == VERBATIM || !inquiry->intrinsic)
            continue;
        if (inquiry->type.class == REAL)
            inquiry->operands.item[0] = verbatim(format("0.0_%d", type.kind), type);
        else
            *inquiry = *passed_value(c, inquiry);
        inquiry->keyword = keyword;
    }
    FOR_EACH(const use, u, c->nest->uses) {
        FOR_EACH(const reference, r, u->references) {
            list subscripts = {0};
            for (int d = 0; r->expression->rank != 0 && d < u->variable->symbol->rank; d++) {
                expression *given = operand(r->expression, d),
                           *full = subscript_of(r->expression, d);
                for (int side = 0; side < 2 && full->kind == TRIPLET; side++)
                    if (!given || !operand(given, side))
                        full->operands.item[side] = passed_value(c, operand(full, side));
                list_add(&subscripts, full);
            }
            if (subscripts.count > 0) {
                r->expression->kind = APPLICATION;
                r->expression->operands = subscripts;
            }
        }
    }
}

static void clip_loop(const nest_loop *loop)
{
    const int at = 3 * loop->number - 2, kind = loop->statement->target->type.kind;
    const expression *range = loop->statement->value;
    const char *lo = format("hpff_b(%d)", at), *hi = format("hpff_b(%d)", at + 1);

    if (!loop->has_fixed_bounds) {
        const char *first = format("hpff_int(%s, 8)", spelling_of(operand(range, 0))),
                   *last = format("hpff_int(%s, 8)", spelling_of(operand(range, 1)));
        const char *gap =
            loop->step > 0 ? format("%s - %s", lo, first) : format("%s - %s", first, hi);
        const int64_t size = loop->step > 0 ? loop->step : -loop->step;
        hi = format("hpff_%s(%s, %s)", loop->step > 0 ? "min" : "max", last,
                    loop->step > 0 ? hi : lo);
        lo = format("%s + (%" PRId64 ")*hpff_max(0_8, (%s + %" PRId64 ")/%" PRId64 ")", first,
                    loop->step, gap, size - 1, size);
    }
    loop->statement->value = triplet(
        verbatim(format("hpff_int(%s, %d)", lo, kind), index_type),
        verbatim(format("hpff_int(%s, %d)", hi, kind), index_type),
        loop->step == 1 ? NULL
        : loop->step    ? integer(loop->step)
                        : verbatim(format("hpff_int(hpff_b(%d), %d)", at + 2, kind), index_type));
}

/* What the indices would hold after a serial run. */
static const char *final_indices(const nest *n)
{
    text code = {0}, entered = {0};

    for (const nest_loop *loop = n->loop; loop < n->loop + n->depth && loop->has_fixed_bounds;
         loop++) {
        const variable *index = table_find(&n->by_name, loop->statement->target->symbol->name);
        const expression *range = loop->statement->value;
        const char *trips = format("hpff_max(0_8, hpff_int(%s, 8))", spelling_of(trips_of(range)));
        if (index->is_final_index)
            text_add(&code, "%s%s = hpff_int((%s) + %s*(%s), %d)\n",
                     entered.data ? format("if (%s) ", entered.data) : "", index->symbol->name,
                     spelling_of(operand(range, 0)), trips,
                     operand(range, 2) ? spelling_of(operand(range, 2)) : "1",
                     index->symbol->type.kind);
        text_add(&entered, "%s%s > 0", entered.data ? " .and. " : "", trips);
    }
    return text_of(&code);
}

static void note_nest(const nest *n, const surroundings *around)
{
    const statement *s = n->top;
    const bool has_indices = !has(s->target->symbol, IS_GENERATED);
    text loops[2] = {{0}}, reduced = {0};

    for (const nest_loop *loop = n->loop; loop < n->loop + n->depth; loop++)
        if (loop->number > 0)
            text_add_item(&loops[loop->order != 0], "%s", loop->statement->target->text);
    FOR_EACH(const variable, v, n->variables)
        if ((v->role == REDUCED || v->role == SELECTED || v->role == MERGED) &&
            !has(v->symbol, IS_GENERATED))
            text_add_item(&reduced, "%s", v->symbol->name);
    note_surroundings(
        around, loops[1].data ? PIPELINED : PARALLEL,
        format("%s%s%s; home %s%s%s", loops[1].data ? format("pipelined in %s", loops[1].data) : "",
               loops[0].data && loops[1].data ? "; " : "",
               !loops[0].data ? ""
               : has_indices  ? format("parallel in %s", loops[0].data)
                              : "parallel",
               has(n->home->variable->symbol, IS_GENERATED) ? "a temporary"
               : has_indices                                ? spelling_of(n->home->expression)
                                                            : n->home->expression->text,
               reduced.data && !n->limits ? format("; all ranks combine %s", reduced.data) : "",
               n->has_impure_calls ? "; one thread, as it calls a procedure that is not PURE"
                                   : ""));
    if (n->remapped)
        note(s->at, s->last_line, REMARK,
             format("'%s' is remapped for this nest and back, as an iteration needs all of a "
                    "distributed dimension; distribute another, or split the nest",
                    n->remapped->name));
    if (n->gathered)
        note(s->at, s->last_line, REMARK,
             format("each rank gathers all of a distributed dimension of '%s', as a subscript "
                    "there is no linear function of one parallel index",
                    n->gathered->name));
}

void lower_nest(const nest *n)
{
    unit *host = n->top->scope->unit, *outer = (unit *)outermost(host);
    const char *name = global_name(format("nest%d", ++outer->nests), outer->name),
               *finish = final_indices(n);
    call_site c = {.nest = n};
    list names = {0};
    surroundings around = find_surroundings(n);

    note_nest(n, &around);
    mark_line(n->top->at);
    if (outer->kind != MODULE && outer->kind != SUBMODULE)
        text_add(&host->declarations, "external %s\n", name);
    emit("call hpff_nest(%s, hpff_loc(%s), %s)", c_string(name_for_reports(n->top->at)), name,
         n->has_impure_calls || around.has_own_threads ? ".true._1" : ".false._1");
    text_add_item(&c.arguments, "hpff_b");
    describe_loops(&c);
    emit("%s", n->limits ? n->limits : "");
    if (around.form && is_device_set())
        around.on_device = pass_integers(&c, 1, format("hpff_offload(%s)", gpu_chooser(host)));
    FOR_EACH(const use, u, n->uses) {
        const bool is_first =
            u_at == 0 || ((const use *)n->uses.item[u_at - 1])->variable != u->variable;
        list_add(&names, is_first ? u->variable->symbol->name
                                  : global_name(format("use%d", u_at), u->variable->symbol->name));
        describe_use(&c, u, names.item[u_at]);
    }
    FOR_EACH(const variable, v, n->variables)
        if (v->role != MAPPED && v->role != SELECTED)
            describe_variable(&c, v);
    FOR_EACH(const selection, chosen, n->selections)
        describe_selection(&c, chosen, chosen_at);
    pass_bounds(&c);
    emit("call hpff_%s()\n%s", may_defer(n) ? "defer" : "run", finish);
    FOR_EACH(const use, u, n->uses)
        FOR_EACH(const reference, r, u->references)
            r->expression->text = names.item[u_at];
    for (const nest_loop *loop = n->loop; loop < n->loop + n->depth; loop++)
        if (loop->number > 0)
            clip_loop(loop);
    if (n->limits && !around.form)
        split_off_divisions(n, &c.declarations);
    const output statements = surrounded_loops(&around, &names, &c.arguments, &c.declarations);
    emit_body(n, name, c.arguments.data, &c.declarations, &statements);
}
