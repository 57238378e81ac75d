/* Choosing the loops that a template's lines cover, and the values of its placeholders. */
#include "lower/surround.h"

#include "analyze/device.h"

#include <inttypes.h>
#include <stdlib.h>

/* Whether nothing else lies between a loop and the next. */
static bool holds_only_next(const nest_loop *loop)
{
    FOR_STATEMENTS(s, loop->statement->body)
        if (s != loop[1].statement && s->kind != CONTINUE && s->kind != DIRECTIVE)
            return false;
    return true;
}

static bool can_be_collapsed(const nest *n, int first, int l)
{
    for (int outer = first; outer < l; outer++)
        if (mentions(n->loop[l].statement->value, n->loop[outer].statement->target->symbol))
            return false;
    return n->loop[l].is_parallel && n->loop[l].statement->target->type.class == INTEGER &&
           !n->loop[l].statement->value->is_mapped && !n->loop[l].statement->value->calls;
}

/* The outermost run of parallel loops. Serial ones around it stay with the host. */
static const char *find_loops(surroundings *s)
{
    const nest *n = s->nest;

    for (int l = 0; l < n->depth; l++)
        if (n->loop[l].order != 0)
            return "it is a pipeline";
    for (; s->first < n->depth && !can_be_collapsed(n, s->first, s->first); s->first++)
        if (s->first + 1 == n->depth || !holds_only_next(&n->loop[s->first]) ||
            n->loop[s->first].statement->value->is_mapped)
            return format("the serial loop over %s holds more than a parallel one",
                          n->loop[s->first].statement->target->text);
    for (int l = s->first; l < n->depth && can_be_collapsed(n, s->first, l); l++) {
        s->depth++;
        if (l + 1 < n->depth && !holds_only_next(&n->loop[l]))
            break;
    }
    return NULL;
}

static bool is_covered_index(const surroundings *s, const symbol *v)
{
    for (int l = 0; l < s->first + s->depth; l++)
        if (s->nest->loop[l].statement->target->symbol == v)
            return true;
    return false;
}

/* Whether every iteration assigns a scalar, and the last one's value is needed afterwards. */
static bool keeps_last_value(const nest *n, const variable *v)
{
    FOR_EACH(const selection, chosen, n->selections)
        if (list_has(&chosen->variables, v))
            return chosen->how == HPFF_LAST_ITERATION;
    return false;
}

/* The list that a variable goes in; PLACEHOLDERS if it needs none. */
static placeholder clause_of(const surroundings *s, const variable *v)
{
    if (v->role == PRIVATE || v->role == SELECTED)
        return is_covered_index(s, v->symbol) ? PLACEHOLDERS : FILL_PRIVATE;
    if (v->role == READ_ONLY)
        return v->symbol->rank > 0 || v->symbol->type.class == DERIVED ? FILL_READ : PLACEHOLDERS;
    return v->role == REDUCED ? FILL_REDUCTIONS : v->role == MERGED ? FILL_CHANGED : PLACEHOLDERS;
}

static const char *obstacle_of_variable(const surroundings *s, const variable *v)
{
    const symbol *named = v->symbol;
    const placeholder clause = clause_of(s, v);

    if (v->role == SELECTED && (!keeps_last_value(s->nest, v) || clause != FILL_PRIVATE ||
                                (is_device_set() && !s->form->has[FILL_CHANGED])))
        return format("'%s' keeps the value of one iteration; if it need not, name it in NEW",
                      named->name);
    if (v->role == REDUCED && named->rank > 0)
        return format("it reduces the array '%s'", named->name);
    if (clause == FILL_PRIVATE && !is_small(named))
        return format("each thread would need its own '%s'; give that a small, constant size",
                      named->name);
    FOR_EACH(const reference, r, v->references)
        if (clause == FILL_PRIVATE && named->rank > 0 && r->private_depth <= s->first)
            return format("'%s' is shared by the iterations of an inner loop", named->name);
    if (clause != PLACEHOLDERS && !s->form->has[clause] &&
        (is_device_set() || clause < FILL_ARRAYS))
        return format("'%s' needs %s in the template", named->name, name_of_placeholder(clause));
    return NULL;
}

static const char *find_obstacle(surroundings *s)
{
    const nest *n = s->nest;
    const char *why = n->has_impure_calls ? "it calls a procedure that is not PURE" : find_loops(s);

    s->form = &directive_set.form[s->depth == 1 && directive_set.form[1].is_given];
    FOR_EACH(const variable, v, n->variables)
        why = why ? why : obstacle_of_variable(s, v);
    /* It would see the body's variables, and not a thread's own. */
    FOR_EACH(const symbol, callee, n->names)
        if (!why && callee->kind == PROCEDURE && callee->procedure &&
            is_internal(callee->procedure) && obstacle_to_routine(callee->procedure))
            why = format("it calls '%s', which %s", callee->name,
                         obstacle_to_routine(callee->procedure));
    if (!why && is_device_set())
        why = obstacle_to_device(n, &s->constants);
    if (!why && s->constants.count > 0 && !s->form->has[FILL_READ])
        why = "a constant array needs {read} in the template";
    return why;
}

surroundings find_surroundings(const nest *n)
{
    surroundings s = {.nest = n};
    int lines = 0;

    for (const nest_form *form = directive_set.form; form < directive_set.form + 2; form++)
        lines += form->before.count + form->innermost.count + form->after.count;
    if (lines > 0 && (s.obstacle = find_obstacle(&s)))
        s.form = NULL;
    return s;
}

void note_surroundings(const surroundings *s, outcome what, const char *message)
{
    const statement *top = s->nest->top;
    text mapped = {0}, copied = {0};

    FOR_EACH(const variable, v, s->nest->variables) {
        const char *name = has(v->symbol, IS_GENERATED) ? "a temporary" : v->symbol->name;
        if (v->role == MAPPED)
            text_add_item(&mapped, "%s", name);
        else if (clause_of(s, v) == FILL_READ || clause_of(s, v) == FILL_CHANGED)
            text_add_item(&copied, "%s", name);
    }
    if (!is_device_set() && s->obstacle)
        message = format("%s; no directives, as %s", message, s->obstacle);
    else if (s->obstacle)
        message = format("%s; STAGED on the host, as %s. It takes %s there", message, s->obstacle,
                         mapped.data);
    else if (is_device_set())
        message = format("%s; on the GPU%s", message,
                         copied.data ? format(", with a copy each time of %s", copied.data) : "");
    note(top->at, top->last_line, is_device_set() && s->obstacle ? STAGED : what, message);
}

const char *offload_call(const surroundings *s)
{
    unit *host = s->nest->top->scope->unit, *outer = (unit *)outermost(host);
    const char *name = global_name("gpu", outer->name), *external = format("external %s\n", name);
    list values[PLACEHOLDERS] = {
        [FILL_GPU] = list_of("hpff_gpu"), [FILL_ON_DEVICE] = list_of("hpff_on_device")};

    if (outer->kind != MODULE && outer->kind != SUBMODULE &&
        !strstr(text_of(&host->declarations), external))
        text_add(&host->declarations, "%s", external);
    if (!outer->chooses_gpu) {
        output *before = switch_output(output_of_bodies());
        emit("subroutine %s(hpff_gpu, hpff_on_device)", name);
        emit("  integer(4), intent(in) :: hpff_gpu\n  logical(4), intent(inout) :: hpff_on_device");
        emit("  block");
        indent(2);
        emit("%s", filled(&directive_set.device, values));
        indent(-2);
        emit("  end block\nend subroutine");
        switch_output(before);
    }
    outer->chooses_gpu = true;
    return format("hpff_offload(hpff_loc(%s))", name);
}

typedef struct {
    text *arguments, *declarations;
    text before, after;
    list values[PLACEHOLDERS];
} body;

/* Give an argument another name, which is returned, so that its declaration is a local one. */
static const char *rename_argument(body *b, const char *name)
{
    const char *old = format("%s,", b->arguments->data), *own = format(", %s,", name);
    const char *at = strstr(old, own), *dummy = global_name("given", name);

    *b->arguments = (text){0};
    text_add(b->arguments, "%.*s, %s%.*s", (int)(at - old), old, dummy,
             (int)(strlen(at) - strlen(own)), at + strlen(own) - 1);
    return dummy;
}

/* The array becomes the target of a Cray pointer, which is an integer to any directive. */
static void make_pointee(body *b, const char *name)
{
    const char *dummy = rename_argument(b, name), *address = global_name("address", name);

    text_add(b->declarations, "integer(1) :: %s(*)\ninteger(8) :: %s\npointer (%s, %s)\n", dummy,
             address, address, name);
    text_add(&b->before, "%s = hpff_loc(%s)\n", address, dummy);
    list_add(&b->values[FILL_ADDRESSES], address);
}

/* A local variable can go to a region by value, where a dummy argument goes by its address. */
static void make_local(body *b, const variable *v)
{
    const symbol *s = v->symbol;
    const char *dummy = rename_argument(b, s->name);

    text_add(b->declarations, "%s :: %s\n", type_text(s->type), dummy);
    text_add(&b->before, "%s = %s\n", s->name, dummy);
    if (v->role == REDUCED)
        text_add(&b->after, "%s = %s\n", dummy, s->name);
}

/* Each iteration has its own, and the last leaves it in an array of one element. */
static void save_last_value(body *b, const surroundings *s, const symbol *v)
{
    statement *loop = s->nest->loop[s->first + s->depth - 1].statement;
    const char *dummy = rename_argument(b, v->name), *old = global_name("old", v->name);
    const list own = children_of(loop);
    list statements = list_of(generated(loop, "%s = %s", v->name, old));
    text is_last = {0};

    text_add(b->declarations, "%s :: %s(1), %s\n", type_text(v->type), dummy, old);
    text_add(&b->before, "%s = %s(1)\n", old, dummy);
    list_add(&b->values[FILL_CHANGED], dummy);
    for (int l = s->first; l < s->first + s->depth; l++) {
        const statement *covered = s->nest->loop[l].statement;
        const expression *step = operand(covered->value, 2);
        text_add(&is_last, "%s((%s) - %s)/(%s) == 0", l > s->first ? " .and. " : "",
                 spelling_of(operand(covered->value, 1)), covered->target->text,
                 step ? spelling_of(step) : "1");
    }
    FOR_EACH(statement, next, own)
        list_add(&statements, next);
    list_add(&statements, generated(loop, "if (%s) %s(1) = %s", is_last.data, dummy, v->name));
    set_body(loop, &statements);
}

static const char *operator_of(const variable *v)
{
    const bool is_logical = v->symbol->type.class == LOGICAL;

    return v->op == HPF_SUM       ? "+"
           : v->op == HPF_PRODUCT ? "*"
           : v->op == HPF_MAX     ? "max"
           : v->op == HPF_MIN     ? "min"
           : v->op == HPF_BIT_AND ? (is_logical ? ".and." : "iand")
           : v->op == HPF_BIT_OR  ? (is_logical ? ".or." : "ior")
                                  : (is_logical ? ".neqv." : "ieor");
}

static void add_variable(body *b, const surroundings *s, const variable *v)
{
    const symbol *named = v->symbol;
    const placeholder clause = clause_of(s, v);

    if (clause != PLACEHOLDERS)
        list_add(&b->values[clause],
                 v->role == REDUCED ? format("%s:%s", operator_of(v), named->name) : named->name);
    if (v->role == REDUCED || (v->role == READ_ONLY && named->rank == 0 && type_text(named->type) &&
                               !has(named, IS_OPTIONAL | IS_POINTER | IS_ALLOCATABLE)))
        make_local(b, v);
    if (v->role == SELECTED)
        save_last_value(b, s, named);
}

/* Only a variable can be named in a clause. */
static void copy_constant(body *b, expression *e)
{
    const symbol *s = e->symbol;
    const char *name = global_name("copy", s->name);
    text bounds = {0};
    int64_t lo = 0, hi = 0;

    e->text = name;
    FOR_EACH(const char, other, b->values[FILL_READ])
        if (same(other, name))
            return;
    for (int d = 0; d < s->rank && evaluate_bound(s, d, 0, &lo) && evaluate_bound(s, d, 1, &hi);
         d++)
        text_add_item(&bounds, "%" PRId64 "_8:%" PRId64 "_8", lo, hi);
    text_add(b->declarations, "%s :: %s(%s)\n", type_text(s->type), name, bounds.data);
    text_add(&b->before, "%s = %s\n", name, s->name);
    list_add(&b->values[FILL_READ], name);
}

/* The body's integers become scalars too. */
static text with_local_integers(body *b, const char *loops)
{
    static const char array[] = "hpff_b(";
    text result = {0};
    table seen = {0};

    for (const char *at; (at = strstr(loops, array));) {
        char *end = NULL;
        const long place = strtol(at + strlen(array), &end, 10);
        char *name = format("hpff_b%ld", place);
        const bool is_ours = *end == ')' && place > 0;
        text_append(&result, loops, (size_t)(at - loops));
        text_add(&result, "%s", is_ours ? name : array);
        loops = is_ours ? end + 1 : at + strlen(array);
        if (!is_ours || table_find(&seen, name))
            continue;
        table_set(&seen, name, name);
        text_add(b->declarations, "integer(8) :: %s\n", name);
        text_add(&b->before, "%s = hpff_b(%ld)\n", name, place);
    }
    text_add(&result, "%s", loops);
    return result;
}

/* No jump reaches the labels between the covered loops, and directives allow none there. */
static void print_loops(const surroundings *s, const list values[], int l)
{
    statement *loop = s->nest->loop[l].statement;
    const int last = s->first + s->depth - 1;

    if (l == s->first)
        emit("%s", filled(&s->form->before, values));
    if (l == last) {
        emit("%s", filled(&s->form->innermost, values));
        print_statement(loop, print_block);
    } else {
        const list range = {loop->value->operands.item, operand(loop->value, 2) ? 3 : 2, 0};
        mark_line(loop->at);
        emit("do %s = %s", loop->target->text, spelling_of_all(&range));
        indent(1);
        print_loops(s, values, l + 1);
        indent(-1);
        emit("end do");
    }
    if (l == s->first)
        emit("%s", filled(&s->form->after, values));
}

output surrounded_loops(const surroundings *s, const list *arrays, text *arguments,
                        text *declarations)
{
    output loops = {.indent = output_of_bodies()->indent + 1}, all = loops;
    output *host = switch_output(&loops);
    body b = {arguments, declarations,
              .values = {[FILL_DEPTH] = list_of(format("%d", s->depth)),
                         [FILL_OUTER_DEPTH] = list_of(format("%d", s->depth - 1)),
                         [FILL_ARRAYS] = *arrays,
                         [FILL_ON_DEVICE] = list_of(format("hpff_b(%d) /= 0", s->on_device))}};

    if (!s->form) {
        print_statement(s->nest->top, print_block);
        switch_output(host);
        return loops;
    }
    FOR_EACH(const variable, v, s->nest->variables)
        add_variable(&b, s, v);
    for (int l = s->first; l < s->first + s->depth; l++)
        list_add(&b.values[FILL_INDICES], s->nest->loop[l].statement->target->text);
    FOR_EACH(const char, name, *arrays)
        if (s->form->has[FILL_ADDRESSES])
            make_pointee(&b, name);
    FOR_EACH(expression, e, s->constants)
        copy_constant(&b, e);
    print_loops(s, b.values, 0);
    loops.lines = with_local_integers(&b, loops.lines.data);
    switch_output(&all);
    emit("%s", text_of(&b.before));
    append_output(&loops);
    emit("%s", text_of(&b.after));
    switch_output(host);
    return all;
}

void print_for_template(const unit *u)
{
    if (u->routine_mark && !u->is_interface)
        emit("%s", filled(&directive_set.routine, (list[PLACEHOLDERS]){{0}}));
}
