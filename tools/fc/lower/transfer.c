/* Input and output. The root does it, and then tells the other ranks what it has defined. */
#include "lower/internal.h"

typedef struct {
    const statement *statement;
    rewriting rewriting;
    bool is_input, is_internal;
    bool calls;       /* the other ranks must call the same functions */
    bool needs_whole; /* some reference is too involved to be streamed */
    list arrays;      /* mapped symbols */
    list indices;     /* expressions: of implied DOs */
} transfer;

static const char *keyword_of(const statement *s, int place)
{
    const expression *control = s->controls.item[place];

    return control->keyword ? control->keyword : place == 0 ? "unit" : "fmt";
}

static const expression *control_of(const statement *s, const char *keywords)
{
    FOR_EACH(const expression, control, s->controls)
        if (is_among(keyword_of(s, control_at), keywords))
            return control;
    return NULL;
}

static bool can_be_streamed(const expression *e)
{
    FOR_EACH(const expression, given, e->operands)
        if (given->is_mapped || (given->rank != 0 && given->kind != TRIPLET))
            return false;
    return is_mapped_reference(e);
}

/* What is only read and does not depend on the list goes into a temporary beforehand. */
static expression *hoisted(transfer *t, expression *e, bool is_read)
{
    rewriting attempt = {.statement = t->statement};
    expression *result = e;

    if (!e->is_mapped || !is_read || (e->rank > 0 && can_be_streamed(e)))
        return e;
    if (e->rank == 0)
        result = hoist_scalar(&attempt, e);
    else if (is_mapped_reduction(e) && settings.fallback != FALLBACK_ALL)
        result = rewrite_reduction(&attempt, e);
    else if (!settings.serial && e->kind != CONSTRUCTOR && settings.fallback != FALLBACK_ALL)
        result = as_mapped(&attempt, e, NULL);
    return result != e && adopt(&t->rewriting, &attempt) ? result
                                                         : without_library(&t->rewriting, e);
}

static void survey_item(transfer *t, const expression *e)
{
    t->calls |= e->calls;
    if (e->kind != IMPLIED_DO) {
        t->needs_whole |= e->is_mapped && !can_be_streamed(e);
        find_mapped(e, &t->arrays);
        return;
    }
    list_add(&t->indices, operand(e, 0));
    for (int n = 1; n < e->operands.count; n++)
        survey_item(t, operand(e, n));
}

/* The reference for one slab, whose last subscript asks for it. A range of slabs needs `index`. */
static expression *slab_of(const statement *s, const expression *e, expression **index,
                           expression **range)
{
    const int last = e->symbol->rank - 1;
    expression *given = subscript_of(e, last);
    list subscripts = {0};

    *range = given->kind == TRIPLET ? given : NULL;
    *index = *range ? reference_to(new_variable(s->scope->unit, index_type, "k")) : given;
    for (int d = 0; d < last; d++)
        list_add(&subscripts, operand(e, d) ? operand(e, d) : triplet(NULL, NULL, NULL));
    list_add(&subscripts, verbatim(format("hpff_slab(%s, hpff_int(%s, 8))", key_of(e->symbol),
                                          spelling_of(*index)),
                                   index_type));
    return element_of(e->symbol, &subscripts);
}

static expression *streamed(const statement *s, expression *e)
{
    expression *index = NULL, *range = NULL;
    list operands = {0};

    if (e->kind == IMPLIED_DO) {
        FOR_EACH(expression, inner, e->operands)
            list_add(&operands, inner_at < 2 ? inner : streamed(s, inner));
        return with_operands(e, &operands);
    }
    if (!is_mapped_reference(e))
        return e;
    expression *slab = slab_of(s, e, &index, &range);
    return !range ? slab
                  : verbatim(format("(%s, %s = %s)", spelling_of(slab), index->text,
                                    spelling_of_all(&range->operands)),
                             e->type);
}

bool lower_random_number(const statement *s)
{
    const expression *array = operand(s->value, 0);
    expression *index = NULL, *range = NULL;

    if (!can_be_streamed(array))
        return false;
    const char *draw =
        format("call random_number(%s)", spelling_of(slab_of(s, array, &index, &range)));
    note(s->at, s->at.line, REMARK, "one rank draws the numbers, in the serial order");
    emit("call hpff_stream(%s, %d)\nif (hpff_is_root()) then", key_of(array->symbol), HPFF_STORES);
    if (range)
        emit("  do %s = %s\n    %s\n  end do", index->text, spelling_of_all(&range->operands),
             draw);
    else
        emit("  %s", draw);
    emit("end if\ncall hpff_serve()\ncall hpff_share_seed()");
    return true;
}

static void share(const expression *e)
{
    /* The compiler would pass a copy of elements that a vector picks out. */
    FOR_EACH(const expression, given, e->operands)
        if (e->kind == APPLICATION && given->rank > 0 && given->kind != TRIPLET) {
            emit("call hpff_share(%s)", e->text);
            return;
        }
    emit("call hpff_share(%s)", spelling_of(e));
}

static bool has_unmapped_item(const expression *e)
{
    for (int n = 2; e->kind == IMPLIED_DO && n < e->operands.count; n++)
        if (has_unmapped_item(operand(e, n)))
            return true;
    return e->kind != IMPLIED_DO && !is_mapped_reference(e);
}

/* Go through the list again, to share what was read or to call what the root has called. */
static void replay(const expression *e, bool shares)
{
    if (shares ? !has_unmapped_item(e) : !e->calls)
        return;
    if (e->kind != IMPLIED_DO && shares) {
        share(e);
    } else if (e->kind != IMPLIED_DO) {
        emit("associate (hpff_value => %s)\nend associate", spelling_of(e));
    } else {
        const list range = {operand(e, 1)->operands.item, operand(operand(e, 1), 2) ? 3 : 2, 0};
        emit("do %s = %s", operand(e, 0)->text, spelling_of_all(&range));
        indent(1);
        for (int n = 2; n < e->operands.count; n++)
            replay(operand(e, n), shares);
        indent(-1);
        emit("end do");
    }
}

static bool is_defined_by(const statement *s, const char *keyword)
{
    if (same(s->text, "inquire"))
        return !is_among(keyword, "unit file id err");
    return is_among(keyword, "iostat iomsg size newunit") ||
           (same(keyword, "id") && !same(s->text, "wait"));
}

static void share_input(const transfer *t, const list *items)
{
    const statement *s = t->statement;
    const expression *group = control_of(s, "nml fmt");
    list kept = {0};

    /* After an error, the root's indices say how far the list got. */
    FOR_EACH(const expression, index, t->indices) {
        list_add(&kept, new_variable(s->scope->unit,
                                     type_text(index->type) ? index->type : index_type, "t")
                            ->name);
        if (t->is_input)
            emit("%s = %s", (const char *)kept.item[index_at], index->text);
    }
    for (int n = 0; t->is_input && n < items->count; n++)
        replay(items->item[n], true);
    if (t->is_input && group && group->symbol && group->symbol->kind == NAMELIST) {
        FOR_EACH(const symbol, member, group->symbol->members) {
            const symbol *visible = find_symbol(s->scope, member->name);
            if (original_of((symbol *)visible) != original_of((symbol *)member))
                fail(s->at,
                     "'%s' of the namelist '%s' must be visible here, so that every rank can get "
                     "its value",
                     member->name, group->text);
            emit("call hpff_share(%s)", member->name);
        }
    }
    FOR_EACH(const expression, index, t->indices) {
        if (t->is_input)
            emit("%s = %s", index->text, (const char *)kept.item[index_at]);
        if (t->is_input || is_live_after(s, index->symbol))
            emit("call hpff_share(%s)", index->text);
    }
}

/* The jumps of ERR, END and EOR, which all ranks take once they have the root's status. */
static void emit_jumps(const statement *s, const char *status, const char *message)
{
    static const char *const keywords[] = {"end", "eor", "err"}, *const tests[] = {"== -1", "== -2",
                                                                                   "> 0"};
    const expression *own = control_of(s, "iostat");

    if (own)
        emit("%s = %s", spelling_of(own), status);
    for (int n = 0; n < 3; n++)
        if (control_of(s, keywords[n]))
            emit("if (%s %s) go to %s", status, tests[n], spelling_of(control_of(s, keywords[n])));
    if (!own)
        emit("if (%s /= 0) call hpff_fail(%s, hpff_trim(%s)//hpff_nul)", status,
             c_string(place_name(s->at)), message);
}

static void emit_on_root(const transfer *t, const char *line, const list *items)
{
    if (!t->calls) {
        emit("if (hpff_is_root()) %s", line);
        return;
    }
    emit("if (hpff_is_root()) then\n  %s\nelse", line);
    indent(1);
    FOR_EACH(const expression, control, t->statement->controls)
        if (is_function_call(control) || control->kind == OPERATION)
            replay(control, false);
    for (int n = 0; !t->is_input && n < items->count; n++)
        replay(items->item[n], false);
    indent(-1);
    emit("end if");
}

void lower_transfer(statement *s)
{
    const expression *unit_given = control_of(s, "unit"), *own_message = control_of(s, "iomsg");
    transfer t = {.statement = s, .rewriting = {.statement = s}, .is_input = same(s->text, "read")};
    const char *status = s->labels.count > 0
                             ? new_variable(s->scope->unit, type_of_letter('i'), "status")->name
                             : NULL;
    const char *message = own_message ? spelling_of(own_message) : "hpff_message";
    list items = {0}, printed = {0};
    text controls = {0};

    t.is_internal =
        settings.serial || s->scope->unit->local ||
        (unit_given && unit_given->type.class == CHARACTER && !same(s->text, "inquire"));
    FOR_EACH(expression, control, s->controls) {
        const char *keyword = keyword_of(s, control_at);
        const expression *ready = hoisted(&t, control, !is_defined_by(s, keyword));
        if (ready->is_mapped)
            fail(control->at, "this specifier cannot be part of a mapped array; use a scalar");
        t.calls |= ready->calls;
        if (!status || !is_among(keyword, "err end eor iostat"))
            text_add_item(&controls, "%s%s%s", control->keyword ? control->keyword : "",
                          control->keyword ? "=" : "", spelling_of(ready));
    }
    if (status)
        text_add_item(&controls, "iostat=%s%s", status, own_message ? "" : ", iomsg=hpff_message");
    FOR_EACH(expression, item, s->items) {
        list_add(&items, item->kind == IMPLIED_DO ? without_library(&t.rewriting, item)
                                                  : hoisted(&t, item, !t.is_input));
        survey_item(&t, items.item[item_at]);
    }
    const bool is_whole = t.needs_whole || t.calls || t.is_internal;
    const int mode =
        (t.is_input || t.calls ? HPFF_STORES : HPFF_READS) | (is_whole ? HPFF_PINS : 0);
    FOR_EACH(expression, item, items)
        list_add(&printed, is_whole ? item : streamed(s, item));
    lower_all(&t.rewriting.before);
    mark_line(s->at);
    FOR_EACH(const symbol, array, t.arrays) {
        if (is_whole)
            report_whole_copy(s, array, "This list cannot be streamed");
        emit("call hpff_%s(%s, %d)", t.is_internal ? "whole" : "stream", key_of(array), mode);
    }
    const char *line = format("%s (%s) %s", s->text, text_of(&controls), spelling_of_all(&printed));
    if (t.is_internal)
        emit("%s%s", line,
             t.arrays.count > 0 ? format("\ncall hpff_unpin(%d)", t.arrays.count) : "");
    else
        emit_on_root(&t, line, &items);
    if (!t.is_internal) {
        emit("%s", t.arrays.count > 0 ? "call hpff_serve()" : "");
        emit("%s", status ? format("call hpff_share(%s)", status) : "");
        FOR_EACH(const expression, control, s->controls)
            if (is_defined_by(s, keyword_of(s, control_at)) &&
                !(status && same(control->keyword, "iostat")))
                share(control);
        share_input(&t, &items);
    }
    lower_all(&t.rewriting.after);
    if (status)
        emit_jumps(s, status, message);
}
