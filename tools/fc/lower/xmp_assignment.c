/* Array assignments, GMOVE, and XcalableMP's procedures on whole arrays. */
#include "lower/xmp.h"

static expression *position_in(const expression *range, const char *run, int side)
{
    return operation(
        operand(range, 0), "+",
        operation(operand(range, 2), "*", verbatim(format("%s(%d)", run, side + 1), index_type)));
}

static expression *section_within(const list *runs, expression *e)
{
    list subscripts = {0};
    int taken = 0;

    if (e->rank != runs->count)
        fail(e->at, "'%s' has %d dimensions here, but the assignment has %d", e->text, e->rank,
             runs->count);
    for (int d = 0; d < e->symbol->rank; d++) {
        expression *given = subscript_of(e, d);
        if (given->kind != TRIPLET && given->rank != 0)
            fail(given->at, "a distributed assignment takes no vector subscript");
        if (given->kind == TRIPLET) {
            const char *run = runs->item[taken++];
            given =
                triplet(position_in(given, run, 0), position_in(given, run, 1), operand(given, 2));
        }
        list_add(&subscripts, given);
    }
    return element_of(e->symbol, &subscripts);
}

/* `runs` has the positions of each triplet that this node takes next, as names of two integers. */
static expression *within_runs(const list *runs, expression *e)
{
    list operands = {0};

    if (!e || e->rank == 0)
        return e;
    if (is_array_reference(e))
        return section_within(runs, e);
    if (e->rank < 0 || (e->kind != OPERATION && e->kind != PARENTHESES && !is_elemental(e)))
        fail(e->at,
             "a distributed assignment takes scalars, sections and elemental functions; "
             "assign '%.60s' to a variable first",
             spelling_of(e));
    FOR_EACH(expression, inner, e->operands)
        list_add(&operands, within_runs(runs, inner));
    return with_operands(e, &operands);
}

static expression *template_subscript(const xmp_reference *on, int d)
{
    expression *given = on->subscripts.count > 0 ? on->subscripts.item[d] : NULL, *bound[2];

    if (given && given->kind != TRIPLET)
        return given->kind == VERBATIM ? NULL : given;
    for (int side = 0; side < 2; side++)
        bound[side] = given && operand(given, side)
                          ? operand(given, side)
                          : verbatim(format("hpff_bound(%s, %d, %d)", on->name->text, d + 1, side),
                                     index_type);
    return triplet(bound[0], bound[1], given && operand(given, 2) ? operand(given, 2) : integer(1));
}

/* Whether one run of the assignment may read here what another has stored. `split` has a bit for
 * each dimension of the left side that may take several runs. */
static bool may_read_other_run(const expression *target, const expression *e, unsigned split)
{
    if (e->symbol != target->symbol)
        return (has(e->symbol, IS_POINTER | IS_TARGET) && has(target->symbol, IS_POINTER)) ||
               (has(e->symbol, IS_POINTER) && has(target->symbol, IS_TARGET));
    for (int d = 0; d < e->symbol->rank; d++) {
        const expression *read = subscript_of(e, d), *stored = subscript_of(target, d);
        if ((read->kind == TRIPLET) != (stored->kind == TRIPLET) ||
            (split >> d & 1 && !same(spelling_of(read), spelling_of(stored))))
            return true;
    }
    return false;
}

static void find_overlaps(list *arrays, const expression *target, const expression *e,
                          unsigned split)
{
    if (!e || (e->intrinsic && e->intrinsic->kind == INQUIRY))
        return;
    if (is_array_reference(e) && may_read_other_run(target, e, split))
        list_include(arrays, e->symbol);
    FOR_EACH(const expression, inner, e->operands)
        find_overlaps(arrays, target, inner, split);
}

static void rename_array(expression *e, const char *name, const char *other)
{
    if (e && e->symbol && same(e->text, name))
        e->text = other;
    for (int n = 0; e && n < e->operands.count; n++)
        rename_array(operand(e, n), name, other);
}

/* A cyclic dimension takes a run for each block, so the right side reads copies of the arrays that
 * the runs change. Returns the copies' names. */
static list copy_overlaps(const statement *s, const symbol *home, expression *value)
{
    const unsigned cyclic = home->mapping->cyclic;
    unit *u = s->scope->unit;
    list arrays = {0}, copies = {0};
    unsigned split = 0;

    for (int d = 0; is_array_reference(s->target) && d < s->target->symbol->rank; d++)
        if (subscript_of(s->target, d)->kind == TRIPLET &&
            (home == s->target->symbol ? cyclic >> d & 1 : cyclic))
            split |= 1U << d;
    if (split)
        find_overlaps(&arrays, s->target, s->value, split);
    FOR_EACH(symbol, array, arrays) {
        if (!type_text(array->type) || array->shape == ASSUMED_SIZE)
            fail(s->at, "both sides have '%s'; assign the right one to another array first",
                 array->name);
        const char *name = variable_text(s, reference_to(array));
        const char *copy = format("hpff_before%d", ++u->temporaries);
        text colons = {0};
        for (int d = 0; d < array->rank; d++)
            text_add_item(&colons, ":");
        text_add(&u->declarations, "%s, allocatable :: %s(%s)\n", type_text(array->type), copy,
                 colons.data);
        emit("allocate (%s, source=%s)", copy, name);
        rename_array(value, name, copy);
        list_add(&copies, copy);
    }
    return copies;
}

/* Each node assigns the elements that it owns of the left side, or else of the template. */
static void lower_own_elements(statement *s, bool in_shadow)
{
    const bool is_mapped = is_mapped_reference(s->target);
    const symbol *home = is_mapped ? s->target->symbol : symbol_on(&s->directive->on);
    list runs = {0}, headings = {0};

    if (home->kind == PROCESSORS)
        fail(s->directive->at, "ARRAY needs a template, and '%s' is a node array", home->name);
    note(s->at, s->last_line, PARALLEL,
         "each node assigns its own elements, on one thread of the host");
    emit_parts(s, false);
    for (int d = 0; d < home->rank; d++) {
        expression *given =
            is_mapped ? subscript_of(s->target, d) : template_subscript(&s->directive->on, d);
        if (!given)
            continue;
        const char *run = new_integers(s, 2);
        if (given->kind == TRIPLET)
            list_add(&runs, run);
        given = given->kind == TRIPLET ? given : triplet(given, given, integer(1));
        list_add(&headings,
                 format("%s = -1\ndo while (hpff_next_run(%s, %d, %s, %s, %s))", run, key_of(home),
                        d + 1, integers(spelling_of_all(&on_part(s, given, false)->operands)),
                        logical_text(in_shadow), run));
    }
    expression *target = on_part(s, within_runs(&runs, s->target), true);
    expression *value = on_part(s, within_runs(&runs, s->value), true);
    const list copies = copy_overlaps(s, home, value);
    FOR_EACH(const char, heading, headings) {
        emit("%s", heading);
        indent(1);
    }
    print_statement(assignment(s, target, value), print_block);
    for (int depth = headings.count; depth > 0; depth--) {
        indent(-1);
        emit("end do");
    }
    FOR_EACH(const char, copy, copies)
        emit("deallocate (%s)", copy);
}

static const char *section_text(const expression *e)
{
    text values = {0};

    for (int d = 0; d < e->symbol->rank; d++) {
        const expression *given = subscript_of(e, d);
        if (given->is_mapped || (given->kind != TRIPLET && given->rank > 0))
            fail(e->at, "the subscripts of '%s' must be unmapped scalars or triplets here",
                 e->text);
        if (given->kind == TRIPLET)
            text_add_item(&values, "%s", spelling_of_all(&given->operands));
        else
            text_add_item(&values, "%s, %s, 0", spelling_of(given), spelling_of(given));
    }
    return format("%s, %s", key_of(e->symbol), integers(values.data));
}

/* The owners of the left side may be outside the task, so the right side goes to them as it is. */
static void lower_gmove_out(statement *s, const char *place)
{
    emit("call hpff_gmove_there(%s, %s, %s)", place, section_text(s->target),
         spelling_of(s->value));
}

static void lower_gmove(statement *s)
{
    const char *place = c_string(name_for_reports(s->at));
    const bool to_mapped = is_mapped_reference(s->target);

    if ((s->value->is_mapped && !is_mapped_reference(s->value)) ||
        (s->target->is_mapped && !to_mapped))
        fail(s->at, "GMOVE takes a plain copy, with no operation or function");
    if (s->value->rank > 0 && s->target->rank >= 0 && s->value->rank != s->target->rank)
        fail(s->at, "the two sides of GMOVE have %d and %d dimensions", s->target->rank,
             s->value->rank);
    if (!s->value->is_mapped && !s->directive->is_out) {
        lower_own_elements(s, false);
        return;
    }
    note(s->at, s->last_line, LIBRARY_CALL, "a copy between the nodes");
    if (!s->value->is_mapped) {
        lower_gmove_out(s, place);
    } else if (to_mapped) {
        emit("call hpff_gmove(%s, %s, %s, %s)", place, section_text(s->target),
             section_text(s->value), logical_text(s->directive->is_out));
    } else if (s->value->rank == 0) {
        const char *value = new_variable(s->scope->unit, s->value->type, "t")->name;
        emit("call hpff_gmove_here(%s, %s, %s)\n%s = %s", place, value, section_text(s->value),
             spelling_of(s->target), value);
    } else {
        emit("call hpff_gmove_here(%s, %s, %s)", place, variable_text(s, s->target),
             section_text(s->value));
    }
}

static bool spans_nodes(const expression *e)
{
    for (int d = 0; d < e->symbol->rank; d++)
        if (may_be_distributed(e->symbol, d) && subscript_of(e, d)->kind == TRIPLET)
            return true;
    return false;
}

bool lower_xmp_assignment(statement *s)
{
    const bool is_mapped = is_mapped_reference(s->target);

    /* The function may take the array to a GPU, so the store finds the part afterwards. */
    if (!s->directive && is_mapped && s->value->calls && s->value->rank == 0) {
        expression *value = reference_to(new_variable(s->scope->unit, s->target->type, "t"));
        lower_statement(assignment(s, value, s->value));
        s->value = value;
    }
    mark_line(s->at);
    if (s->directive && same(s->directive->name, "gmove")) {
        if (!touches_mapped(s))
            return false;
        lower_gmove(s);
    } else if (!s->directive && is_mapped && s->target->kind == NAME && s->value->rank == 0) {
        emit_parts(assignment(s, NULL, s->value), false);
        const char *value = spelling_of(on_part(s, s->value, false));
        emit("%s = %s", emit_part(s, s->target->symbol, HPFF_STORES)->name, value);
    } else if (s->directive || (is_mapped && spans_nodes(s->target))) {
        lower_own_elements(s, !s->directive && !s->value->is_mapped);
    } else {
        return false;
    }
    return true;
}

static const expression *whole_array(const expression *call, int place)
{
    const expression *e = operand(call, place);

    if (e->kind == APPLICATION && same(e->text, "xmp_desc_of") && e->operands.count == 1)
        e = operand(e, 0);
    bool is_whole = is_mapped_reference(e) && !operand(call, place)->keyword;
    FOR_EACH(const expression, given, e->operands)
        is_whole &= given->kind == TRIPLET && !operand(given, 0) && !operand(given, 1) &&
                    !operand(given, 2);
    if (!is_whole)
        fail(e->at, "%s takes whole aligned arrays, without keywords", call->text);
    return e;
}

/* `operands` has the place of each of the operation's among the call's, or `-` for none. */
static const struct {
    const char *name, *operands, *arguments;
    hpff_operation operation;
    int least, most;
} intrinsics[] = {{"xmp_transpose", "01", "", HPFF_TRANSPOSE, 2, 3},
                  {"xmp_matmul", "012", "", HPFF_MATMUL, 3, 3},
                  {"xmp_pack", "", "", HPFF_PACK, 2, 3},
                  {"xmp_unpack", "", "", HPFF_UNPACK, 2, 3},
                  {"xmp_sort_up", "10", "1, 0", HPFF_SORT, 2, 2},
                  {"xmp_sort_down", "10", "1, 1", HPFF_SORT, 2, 2},
                  {"xmp_gather", "01-2345678", "", HPFF_GATHER, 3, 2 + MOST_DIMS},
                  {"xmp_scatter", "01-2345678", "", HPFF_SCATTER, 3, 2 + MOST_DIMS}};

static void lower_pack(const expression *call, const char *place, bool unpacks)
{
    const expression *mask = operand(call, 2) ? whole_array(call, 2) : NULL;

    if (mask && (mask->type.class != LOGICAL || mask->type.kind != 4))
        fail(mask->at, "the mask of %s must be of the default logical type", call->text);
    emit("call hpff_pack(%s, %s, %s, %s, %s)", place, key_of(whole_array(call, 0)->symbol),
         key_of(whole_array(call, 1)->symbol), mask ? key_of(mask->symbol) : "0_8",
         logical_text(unpacks));
}

bool lower_xmp_intrinsic(const statement *s)
{
    const expression *call = s->value;
    const int count = call->operands.count;
    size_t k = 0;

    if (call->kind != APPLICATION || !is_xmp_intrinsic(call->text))
        return false;
    while (!same(call->text, intrinsics[k].name))
        k++;
    const hpff_operation code = intrinsics[k].operation;
    if (count < intrinsics[k].least || count > intrinsics[k].most ||
        (code >= HPFF_GATHER && count != 2 + whole_array(call, code == HPFF_GATHER)->rank))
        fail(s->at, "%s does not take %d arguments here", call->text, count);
    mark_line(s->at);
    note(s->at, s->last_line, LIBRARY_CALL, call->text);
    if (code == HPFF_PACK || code == HPFF_UNPACK) {
        lower_pack(call, c_string(name_for_reports(s->at)), code == HPFF_UNPACK);
        return true;
    }
    for (const char *place = intrinsics[k].operands; *place && *place - '0' < count; place++)
        emit("call hpff_operand(%s)",
             *place == '-' ? "0_8, [0_8]" : section_text(whole_array(call, *place - '0')));
    /* A gather's constants, and then HPF_COPY for a scatter, are all zeros. */
    emit("call hpff_operate(%s, %d, 0, %s)", c_string(name_for_reports(s->at)), code,
         integers(*intrinsics[k].arguments ? intrinsics[k].arguments : "0, 0, 0, 0, 0, 0, 0, 0"));
    return true;
}
