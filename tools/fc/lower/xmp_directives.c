/* XcalableMP's node arrays and mappings, and its directives that stand alone. */
#include "lower/xmp.h"

#include <stdlib.h>

const char *place_of_call(position at)
{
    return c_string(place_name(at));
}

const char *logical_text(bool value)
{
    return value ? ".true._1" : ".false._1";
}

static const char *plain_text(const expression *e)
{
    if (e && e->is_mapped)
        fail(e->at, "a directive cannot use the values of a mapped array here");
    return e ? spelling_of(e) : "1";
}

const symbol *symbol_on(const xmp_reference *on)
{
    const symbol *s = on->name->symbol;
    const int count = on->subscripts.count;

    if (!s || (s->kind != TEMPLATE && s->kind != PROCESSORS))
        fail(on->name->at, "'%s' is neither a template nor a node array", on->name->text);
    if (s->kind == TEMPLATE && (!s->mapping || !s->mapping->onto))
        fail(on->name->at, "no DISTRIBUTE directive maps the template '%s'", s->name);
    if (count > 0 && (s->kind == TEMPLATE ? count != s->rank : count > 1 && count < s->rank))
        fail(on->name->at, "'%s' has %d dimensions, but the directive gives %d", s->name, s->rank,
             count);
    return s;
}

static int count_on(const xmp_reference *on)
{
    return on->subscripts.count > 0 ? on->subscripts.count : symbol_on(on)->rank;
}

const char *subscripts_on(const xmp_reference *on, unsigned every)
{
    text values = {0};

    for (int d = 0; d < count_on(on); d++) {
        const expression *e = on->subscripts.count ? on->subscripts.item[d] : NULL;
        if (every >> d & 1 || !e || e->kind == VERBATIM)
            text_add_item(&values, "%d, 0, 0, 1",
                          every >> d & 1 ? HPFF_EVERY_POSITION
                          : e            ? HPFF_OWN_POSITION
                                         : HPFF_FROM_FIRST | HPFF_TO_LAST);
        else if (e->kind == TRIPLET)
            text_add_item(
                &values, "%d, %s, %s, %s",
                (operand(e, 0) ? 0 : HPFF_FROM_FIRST) | (operand(e, 1) ? 0 : HPFF_TO_LAST),
                plain_text(operand(e, 0)), plain_text(operand(e, 1)), plain_text(operand(e, 2)));
        else
            text_add_item(&values, "0, %s, %s, 1", plain_text(e), plain_text(e));
    }
    return integers(values.data);
}

const char *set_on(const xmp_reference *on, unsigned every)
{
    if (!on->name)
        return format("%d_8", HPFF_EXECUTING_NODES);
    const symbol *s = symbol_on(on);
    const char *place = place_of_call(on->name->at);

    if (s->kind == TEMPLATE)
        return format("hpff_owners_of(%s, %s, %s)", place, s->name, subscripts_on(on, every));
    return format("hpff_nodes_in(%s, %s(1), %d, %s)", place, s->name, count_on(on),
                  subscripts_on(on, every));
}

void emit_nodes(const symbol *nodes)
{
    const expression *of = nodes->value;
    const xmp_reference part = {of && of->symbol ? reference_to(of->symbol) : NULL,
                                of ? of->operands : (list){0}};
    text extents = {0};

    FOR_EACH(const expression, range, nodes->bounds)
        text_add_item(&extents, "%s",
                      operand(range, 1)->kind == VERBATIM ? "hpff_huge(0_8)"
                                                          : plain_text(operand(range, 1)));
    emit("%s(1) = hpff_nodes(%s, %d, %s, %s, %d, %s)", nodes->name, place_of_call(nodes->at),
         nodes->rank, integers(extents.data),
         part.name ? format("%s(1)", symbol_on(&part)->name)
                   : format("%d_8", of ? HPFF_EXECUTING_NODES : HPFF_ALL_NODES),
         part.name ? count_on(&part) : 0, part.name ? subscripts_on(&part, 0) : integers(""));
}

static bool is_deferred(const symbol *template)
{
    bool is_open = template->shape != EXPLICIT_SHAPE;

    FOR_EACH(const expression, given, template->mapping->formats)
        is_open |= operand(given, 0) && operand(given, 0)->kind == VERBATIM;
    return is_open;
}

void emit_xmp_mapping(const symbol *s, const mapping *m)
{
    text widths = {0};

    if (s->kind == TEMPLATE && m->onto)
        emit("call hpff_onto(%s, %s, %s(1), %s)", place_of_call(m->at), s->name, m->onto,
             logical_text(!is_deferred(s)));
    if (s->kind == TEMPLATE)
        return;
    for (int d = 0; d < s->rank; d++) {
        const expression *width = m->shadow.count > 0 ? m->shadow.item[d] : integer(0);
        for (int side = 0; side < 2; side++)
            text_add_item(&widths, "%s",
                          width->kind == VERBATIM
                              ? format("%d", HPFF_FULL_SHADOW)
                              : plain_text(width->kind == TRIPLET ? operand(width, side) : width));
    }
    emit("%s = hpff_hold(%s, %s, %s, %s)", becomes_pointer(s) ? "hpff_bounds(1)" : key_of(s),
         place_of_call(m->at), key_of(s), key_of(m->target), integers(widths.data));
}

static bool may_be_one_sided(const statement *first, bool in_task)
{
    for (const statement *s = first; s; s = s->next) {
        const xmp_directive *d = s->directive;
        if ((d && same(d->name, "gmove") && (in_task || d->is_in || d->is_out)) ||
            may_be_one_sided(s->body, in_task || d))
            return true;
    }
    return false;
}

static bool needs_window(const unit *u)
{
    FOR_EACH(const unit, inner, u->contained)
        if (needs_window(inner))
            return true;
    return may_be_one_sided(u->body, false);
}

void emit_xmp_marker(const unit *u)
{
    const char *markers[] = {HPFF_XMP_MARKER, HPFF_ONE_SIDED_MARKER};

    emit("subroutine %s()", global_name("xmp", u->name));
    for (int n = 0; n <= needs_window(u); n++)
        emit("  integer(4) :: marker%d\n  common /%s/ marker%d\n  bind(C) :: /%s/", n, markers[n],
             n, markers[n]);
    emit("end subroutine");
}

static void lower_template_fix(const xmp_directive *d)
{
    const symbol *template = symbol_on(&d->on);
    text sides[2] = {{0}};

    if (template->kind != TEMPLATE || !is_deferred(template))
        fail(d->at, "'%s' is no template whose bounds or GBLOCK sizes are left open",
             template->name);
    if (template->shape != EXPLICIT_SHAPE && d->on.subscripts.count == 0)
        fail(d->at, "'%s' needs its bounds", template->name);
    if (d->variables.count > 0 && d->variables.count != template->rank)
        fail(d->at, "'%s' has %d dimensions, but the directive gives %d formats", template->name,
             template->rank, d->variables.count);
    FOR_EACH(const expression, given, d->variables)
        if (format_of(given) != format_of(template->mapping->formats.item[given_at]))
            fail(given->at, "this is not the format that DISTRIBUTE gives '%s'", template->name);
    FOR_EACH(const expression, e, d->on.subscripts) {
        const bool is_range = e->kind == TRIPLET;
        if (e->kind == VERBATIM || (is_range && (!operand(e, 0) || !operand(e, 1))))
            fail(e->at, "this needs both its bounds");
        text_add_item(&sides[0], "%s", plain_text(is_range ? operand(e, 0) : NULL));
        text_add_item(&sides[1], "%s", plain_text(is_range ? operand(e, 1) : e));
    }
    emit("call hpff_fix(%s, %s, %d, %s)", place_of_call(d->at), template->name,
         d->on.subscripts.count,
         integers(sides[0].data ? format("%s, %s", sides[0].data, sides[1].data) : ""));
    emit_mapping(template, &(mapping){.at = d->at, .formats = d->variables});
    emit("call hpff_onto(%s, %s, 0_8, %s)", place_of_call(d->at), template->name,
         logical_text(true));
}

static void lower_reflect(const statement *s, const xmp_directive *d)
{
    text keys = {0}, widths = {0};

    FOR_EACH(const expression, e, d->variables) {
        if (e->kind != NAME || !is_mapped_reference(e))
            fail(e->at, "'%.60s' is not the name of an aligned array", spelling_of(e));
        if (d->widths.count > 0 && d->widths.count != e->rank)
            fail(e->at, "'%s' has %d dimensions, but the directive gives %d widths", e->text,
                 e->rank, d->widths.count);
        text_add_item(&keys, "%s", key_of(e->symbol));
    }
    FOR_EACH(const xmp_width, width, d->widths)
        text_add_item(&widths, "%s, %s, %d", plain_text(width->lo), plain_text(width->hi),
                      width->is_marked);
    note(s->at, s->last_line, LIBRARY_CALL, "an exchange of shadows");
    emit("call hpff_reflect(%s, %d, %s, %d, %s, %s, %s)", c_string(name_for_reports(d->at)),
         d->variables.count, integers(text_of(&keys)), d->widths.count, integers(text_of(&widths)),
         logical_text(d->is_orthogonal), logical_text(same(d->name, "reduce_shadow")));
}

int operation_of(const xmp_reduction *r)
{
    static const struct {
        const char *words;
        int op;
        unsigned classes;
    } kinds[] = {{"+ -", HPF_SUM, 1 << INTEGER | 1 << REAL | 1 << COMPLEX},
                 {"*", HPF_PRODUCT, 1 << INTEGER | 1 << REAL | 1 << COMPLEX},
                 {"max firstmax lastmax", HPF_MAX, 1 << INTEGER | 1 << REAL},
                 {"min firstmin lastmin", HPF_MIN, 1 << INTEGER | 1 << REAL},
                 {"iand", HPF_BIT_AND, 1 << INTEGER},
                 {"ior", HPF_BIT_OR, 1 << INTEGER},
                 {"ieor", HPF_BIT_XOR, 1 << INTEGER},
                 {".and.", HPF_BIT_AND, 1 << LOGICAL},
                 {".or.", HPF_BIT_OR, 1 << LOGICAL},
                 {".neqv.", HPF_BIT_XOR, 1 << LOGICAL},
                 {".eqv.", HPFF_EQUIVALENCE, 1 << LOGICAL}};
    const type_class class = r->variable->type.class;

    for (size_t k = 0; k < sizeof kinds / sizeof *kinds; k++)
        if (is_among(r->kind->text, kinds[k].words) && (!class || kinds[k].classes >> class & 1))
            return kinds[k].op;
    fail(r->variable->at, "the reduction '%s' does not take the type of '%.60s'", r->kind->text,
         spelling_of(r->variable));
}

/* Its bytes would be addresses of the node that sent them. */
static bool has_pointers(const symbol *type, int depth)
{
    bool found = false;

    if (!type || !type->components || depth > MOST_NESTING)
        return false;
    FOR_EACH(const symbol, component, type->components->symbols)
        found = found || has(component, IS_POINTER | IS_ALLOCATABLE) ||
                has_pointers(component->type.derived, depth + 1);
    return found;
}

const char *variable_text(const statement *s, expression *given)
{
    const expression *base = given;

    while (base->kind == COMPONENT || base->kind == SUBSCRIPTED)
        base = operand(base, 0);
    if (!base->symbol || (base->symbol->kind != VARIABLE && base->symbol->kind != OPAQUE))
        fail(given->at, "'%.60s' is not a variable", spelling_of(given));
    if (has_pointers(given->type.derived, 0))
        fail(given->at, "'%.60s' has pointer or allocatable components; name its components",
             spelling_of(given));
    if (given->kind == NAME && is_mapped_reference(given))
        return emit_part(s, given->symbol, HPFF_STORES)->name;
    emit_parts(assignment(s, given, NULL), false);
    return spelling_of(on_part(s, given, false));
}

static bool leaves(const statement *s, const statement *construct)
{
    const statement *target = s->parent;

    FOR_EACH(const char, label, s->labels) {
        const statement *labelled = find_label(s->scope->unit, label);
        if (!is_within(labelled, construct) ||
            (labelled == construct && construct->label == strtol(label, NULL, 10)))
            return true;
    }
    if (s->kind != EXIT && s->kind != CYCLE)
        return s->kind == RETURN;
    while (target &&
           !(s->name ? same(s->name, target->name) : target->kind == DO || target->kind == WHILE))
        target = target->parent;
    return !is_within(target, construct);
}

static void refuse_leaving_from(const statement *first, const statement *construct,
                                const char *what)
{
    for (const statement *s = first; s; s = s->next) {
        if (leaves(s, construct))
            fail(s->at, "this leaves the %s that begins on line %d", what, construct->at.line);
        refuse_leaving_from(s->body, construct, what);
    }
}

void refuse_leaving(const statement *construct, const char *what)
{
    refuse_leaving_from(construct->body, construct, what);
}

static void lower_task(statement *s)
{
    refuse_leaving(s, "task");
    emit("if (hpff_begin_task(%s)) then", set_on(&s->directive->on, 0));
    indent(1);
    lower_block(s->body);
    emit("call hpff_end_task()");
    indent(-1);
    emit("end if");
}

void lower_xmp_directive(statement *s)
{
    const xmp_directive *d = s->directive;
    const char *place = place_of_call(s->at);

    mark_line(s->at);
    if (!d)
        fail(s->at, "this directive is HPF's, but the unit uses a module with XcalableMP's");
    if (is_among(d->name, "nodes template distribute align shadow dimension"))
        fail(s->at, "'%s' belongs among the declarations of a procedure or module", d->name);
    if (settings.serial || same(d->name, "tasks"))
        lower_block(s->body);
    else if (same(d->name, "task"))
        lower_task(s);
    else if (same(d->name, "template_fix"))
        lower_template_fix(d);
    else if (is_among(d->name, "reflect reduce_shadow"))
        lower_reflect(s, d);
    else if (same(d->name, "barrier"))
        emit("call hpff_barrier(%s)", set_on(&d->on, 0));
    for (int n = 0; !settings.serial && same(d->name, "bcast") && n < d->variables.count; n++)
        emit("call hpff_bcast(%s, %s, %s, %s)", place, variable_text(s, d->variables.item[n]),
             set_on(&d->from, 0), set_on(&d->on, 0));
    for (int n = 0; !settings.serial && same(d->name, "reduction") && n < d->reductions.count;
         n++) {
        const xmp_reduction *r = d->reductions.item[n];
        emit("call hpff_reduction(%s, %s, %d, %s)", place, variable_text(s, r->variable),
             operation_of(r), set_on(&d->on, 0));
    }
}
