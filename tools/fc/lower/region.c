/* A nest's loops with a template's lines around them, and what the body does before and after. */
#include "lower/surround.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct {
    text *arguments, *declarations;
    text before, after;
    text ranges; /* assignments, straight before the template's lines */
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

static expression *node_of(expression_kind kind, const char *spelling, expression *a, expression *b)
{
    expression *e = new_expression(kind, spelling, (position){0});

    list_add(&e->operands, a);
    list_add(&e->operands, b);
    return e;
}

static expression *widened(expression *e)
{
    return node_of(APPLICATION, "hpff_int", e, integer(8));
}

/* A GPU's threads share its registers, and the compiler's 64-bit strides would take twice as many
 * as these. The runtime refuses a part whose rows or planes are too long for them. */
static void flatten(body *b, const use *u, const char *array, const char *flat)
{
    const symbol *s = u->variable->symbol;
    const char *first = format("hpff_lbound(%s, 1, 8)", array), *stride = "1";
    expression *strides[MOST_DIMS] = {NULL};

    for (int d = 1; d < s->rank; d++) {
        const char *name = global_name(format("stride%d", d), array);
        stride = format("%s*hpff_size(%s, %d, 8)", stride, array, d);
        first = format("%s + %s*hpff_lbound(%s, %d, 8)", first, stride, array, d + 1);
        text_add(b->declarations, "integer(%d) :: %s\n", d < HPFF_NARROW_DIMS ? 4 : 8, name);
        text_add(&b->before, "%s = hpff_int(%s, %d)\n", name, stride, d < HPFF_NARROW_DIMS ? 4 : 8);
        strides[d] = widened(verbatim(name, index_type));
    }
    text_add(b->declarations, "%s :: %s(%s:*)\n", type_text(s->type), flat, first);
    FOR_EACH(const reference, r, u->references) {
        expression *e = r->expression, *index = widened(operand(e, 0));
        for (int d = 1; d < e->operands.count; d++)
            index = node_of(OPERATION, "+", index,
                            node_of(OPERATION, "*", strides[d], widened(operand(e, d))));
        e->text = flat;
        e->operands = list_of(index);
    }
}

/* The array becomes the target of a Cray pointer, which is an integer to any directive. */
static void make_pointee(body *b, const use *u, const char *name)
{
    const char *address = global_name("address", name), *dummy = name, *pointee = name;
    bool has_only_elements = true;

    FOR_EACH(const reference, r, u->references)
        has_only_elements &= r->expression->rank == 0 && !r->starts_sequence;
    if (has_only_elements) {
        flatten(b, u, name, pointee = global_name("flat", name));
    } else {
        dummy = rename_argument(b, name);
        text_add(b->declarations, "integer(1) :: %s(*)\n", dummy);
    }
    text_add(b->declarations, "integer(8) :: %s\npointer (%s, %s)\n", address, address, pointee);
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
    statement *loop = s->nest->loop[s->first + s->covered.count - 1].statement;
    const char *dummy = rename_argument(b, v->name), *old = global_name("old", v->name);
    const list own = children_of(loop);
    list statements = list_of(generated(loop, "%s = %s", v->name, old));
    text is_last = {0};

    text_add(b->declarations, "%s :: %s(1), %s\n", type_text(v->type), dummy, old);
    text_add(&b->before, "%s = %s(1)\n", old, dummy);
    list_add(&b->values[FILL_CHANGED], dummy);
    for (int l = s->first; l < s->first + s->covered.count; l++) {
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

/* Give the covered loops' headings to the outermost DO statements, and the others' to the rest. */
static void interchange(const surroundings *s)
{
    const nest *n = s->nest;
    expression *indices[HPFF_MOST_LOOPS] = {NULL}, *ranges[HPFF_MOST_LOOPS] = {NULL};
    int next[] = {s->first + s->covered.count, s->first};

    for (int l = s->first; l < n->depth; l++) {
        const statement *loop = n->loop[l].statement;
        const int place = next[list_has(&s->covered, loop)]++;
        indices[place] = loop->target;
        ranges[place] = loop->value;
    }
    for (int l = s->first; l < n->depth; l++) {
        n->loop[l].statement->target = indices[l];
        n->loop[l].statement->value = ranges[l];
    }
}

/* gfortran's optimiser would put statements between a directive and a DO that repeats a call. */
static void evaluate_range(body *b, statement *loop, int l)
{
    expression *parts[3] = {NULL};

    for (int part = 0; part < 3; part++) {
        const char *name = format("hpff_range%d_%d", l, part);
        parts[part] = operand(loop->value, part);
        if (!parts[part] || evaluate(parts[part], &(int64_t){0}))
            continue;
        text_add(b->declarations, "%s :: %s\n", type_text(loop->target->type), name);
        text_add(&b->ranges, "%s = %s\n", name, spelling_of(parts[part]));
        parts[part] = verbatim(name, loop->target->type);
    }
    loop->value = triplet(parts[0], parts[1], parts[2]);
}

/* No jump reaches the labels between the covered loops, and directives allow none there. */
static void print_loops(const surroundings *s, const body *b, int l)
{
    statement *loop = s->nest->loop[l].statement;
    const int last = s->first + s->covered.count - 1;

    if (l == s->first)
        emit("%s%s", text_of(&b->ranges), filled(&s->form->before, b->values));
    if (l == last) {
        emit("%s", filled(&s->form->innermost, b->values));
        print_statement(loop, print_block);
    } else {
        const list range = {loop->value->operands.item, operand(loop->value, 2) ? 3 : 2, 0};
        mark_line(loop->at);
        emit("do %s = %s", loop->target->text, spelling_of_all(&range));
        indent(1);
        print_loops(s, b, l + 1);
        indent(-1);
        emit("end do");
    }
    if (l == s->first)
        emit("%s", filled(&s->form->after, b->values));
}

output surrounded_loops(const surroundings *s, const list *arrays, text *arguments,
                        text *declarations)
{
    output loops = {.indent = output_of_bodies()->indent + 1}, all = loops;
    output *host = switch_output(&loops);
    body b = {arguments, declarations,
              .values = {[FILL_DEPTH] = list_of(format("%d", s->covered.count)),
                         [FILL_OUTER_DEPTH] = list_of(format("%d", s->covered.count - 1)),
                         [FILL_ARRAYS] = *arrays,
                         [FILL_ON_DEVICE] = list_of(format("hpff_b(%d) /= 0", s->on_device))}};

    if (!s->form) {
        print_statement(s->nest->top, print_block);
        switch_output(host);
        return loops;
    }
    FOR_EACH(const variable, v, s->nest->variables)
        add_variable(&b, s, v);
    interchange(s);
    for (int l = s->first; l < s->first + s->covered.count; l++)
        list_add(&b.values[FILL_INDICES], s->nest->loop[l].statement->target->text);
    FOR_EACH(const char, name, *arrays)
        if (s->form->has[FILL_ADDRESSES])
            make_pointee(&b, s->nest->uses.item[name_at], name);
    FOR_EACH(expression, e, s->constants)
        copy_constant(&b, e);
    for (int l = s->first; l < s->first + s->covered.count; l++)
        evaluate_range(&b, s->nest->loop[l].statement, l);
    FOR_EACH(const variable, v, s->nest->variables)
        if (v->role == SELECTED)
            save_last_value(&b, s, v->symbol);
    print_loops(s, &b, 0);
    loops.lines = with_local_integers(&b, loops.lines.data);
    switch_output(&all);
    emit("%s", text_of(&b.before));
    append_output(&loops);
    emit("%s", text_of(&b.after));
    switch_output(host);
    return all;
}
