/* Making mapped arrays and templates on entry to a unit, placing them, and freeing them. */
#include "lower/xmp.h"

#include <inttypes.h>

const char *marker_of(const char *procedure, int place)
{
    return global_name(format("maps%d", place + 1), procedure);
}

const char *initial_values_of(const symbol *array)
{
    return has(array, IS_IN_DATA) || (array->value && array->value->rank != 0)
               ? global_name("data", array->name)
               : NULL;
}

static bool is_made(const symbol *s)
{
    return s && !settings.serial && !s->scope->unit->local &&
           (s->is_mapped || s->kind == PROCESSORS || (s->kind == TEMPLATE && s->rank > 0));
}

static bool has_key(const symbol *s)
{
    return is_made(s) && s->kind != PROCESSORS;
}

static void require(symbol *named, unit *user);

static void require_mentioned(const expression *e, unit *user)
{
    if (!e)
        return;
    if (e->symbol && e->symbol->kind != OPAQUE)
        require(e->symbol, user);
    FOR_EACH(const expression, inner, e->operands)
        require_mentioned(inner, user);
}

static void require_for(const mapping *m, scope *in)
{
    require(m->target, in->unit);
    require(m->onto ? find_symbol(in, m->onto) : NULL, in->unit);
    FOR_EACH(const expression, e, m->formats)
        require_mentioned(e, in->unit);
    FOR_EACH(const expression, e, m->with)
        require_mentioned(e, in->unit);
}

static void require(symbol *named, unit *user)
{
    symbol *s = original_of(named);

    if (!is_made(s))
        return;
    unit *owner = s->scope->unit;
    if (owner->kind == MODULE && owner != user) {
        list_include(&user->scope->required_modules, owner);
    } else if (!has(s, IS_REQUIRED)) {
        s->attributes |= IS_REQUIRED;
        FOR_EACH(const expression, range, s->bounds)
            require_mentioned(range, owner);
        if (s->kind == PROCESSORS)
            require_mentioned(s->value, owner);
        if (s->mapping)
            require_for(s->mapping, s->scope);
        list_add(&owner->scope->required, s);
    }
}

static void require_for_directives(statement *first, unit *u)
{
    FOR_STATEMENTS(s, first) {
        list symbols = {0};
        mapping m = {0};
        if (s->kind == DIRECTIVE && parse_remapping(s, &symbols, &m))
            require_for(&m, s->scope);
        require_for_directives(s->body, u);
    }
}

void find_required(unit *u)
{
    FOR_EACH(symbol, s, u->scope->used_mapped)
        require(s, u);
    FOR_EACH(symbol, s, u->scope->symbols)
        if (u->kind == MODULE || (has(s, IS_ALLOCATABLE) && has(s, IS_DUMMY)))
            require(s, u);
    require_for_directives(u->body, u);
    FOR_EACH(unit, inner, u->contained)
        find_required(inner);
}

/* The value of a subscript after WITH where its dummy has this value. */
static expression *with_dummy(const expression *e, const char *dummy, int value)
{
    list operands = {0};

    if (!e || (e->kind == NAME && same(e->text, dummy)))
        return e ? integer(value) : NULL;
    FOR_EACH(const expression, inner, e->operands)
        list_add(&operands, with_dummy(inner, dummy, value));
    return with_operands(e, &operands);
}

static void emit_alignment(const symbol *s, const mapping *m)
{
    text subscripts = {0};

    for (int d = 0; d < m->target->rank; d++) {
        const expression *with = NULL;
        const int own = dimension_followed(m, s->rank, d, &with);
        if (own < 0 && with && with->kind != TRIPLET && with->kind != VERBATIM) {
            text_add_item(&subscripts, "%d, 0, %s", HPFF_CONSTANT, spelling_of(with));
        } else if (own < 0) {
            text_add_item(&subscripts, "%d, 0, 0", HPFF_REPLICATED);
        } else if (!with || with->kind == TRIPLET) {
            const char *step = with && operand(with, 2) ? spelling_of(operand(with, 2)) : "1";
            text_add_item(&subscripts, "%d, %s, %s - (%s)*hpff_bound(%s, %d, 0)", own + 1, step,
                          with && operand(with, 0)
                              ? spelling_of(operand(with, 0))
                              : format("hpff_bound(%s, %d, 0)", key_of(m->target), d + 1),
                          step, key_of(s), own + 1);
        } else {
            const char *dummy = ((const expression *)m->source.item[own])->text;
            text_add_item(
                &subscripts, "%d, %s, %s", own + 1,
                spelling_of(operation(with_dummy(with, dummy, 1), "-", with_dummy(with, dummy, 0))),
                spelling_of(with_dummy(with, dummy, 0)));
        }
    }
    emit("call hpff_align(%s, %s, %s)", key_of(s), key_of(m->target), integers(subscripts.data));
}

static void emit_distribution(const symbol *s, const mapping *m)
{
    text formats = {0}, tables = {0};
    list mapped = {0};

    FOR_EACH(const expression, given, m->formats) {
        const bool has_table = format_of(given) >= HPF_GEN_BLOCK;
        const char *argument =
            given->kind == APPLICATION && operand(given, 0) ? spelling_of(operand(given, 0)) : "0";
        text_add_item(&formats, "%d, %s", format_of(given), has_table ? "0" : argument);
        if (has_table && same(argument, "*"))
            text_add_item(&tables, "0");
        else if (has_table)
            text_add_item(&tables, "hpff_size(%s), %s", argument, argument);
        find_mapped(operand(given, 0), &mapped);
    }
    /* Its target is whole on every rank, though its own directive would spread it. */
    for (int d = 0; m->formats.count == 0 && d < s->rank; d++)
        text_add_item(&formats, "%d, 0",
                      m->target->mapping && s->mapping->distributed >> d & 1 ? HPF_BLOCK
                                                                             : HPF_COLLAPSED);
    FOR_EACH(const symbol, array, mapped)
        emit("call hpff_whole(%s, %d)", key_of(array), HPFF_READS);
    emit("call hpff_distribute(%s, %s, %s, %s)", key_of(s), integers(formats.data),
         integers(text_of(&tables)), m->onto && !follows_xmp(s->scope->unit) ? m->onto : "[0_8]");
}

void emit_mapping(const symbol *s, const mapping *m)
{
    if (!m || !has_key(s))
        return;
    if (has_key(m->target))
        emit_alignment(s, m);
    else if (m->formats.count > 0 || m->target)
        emit_distribution(s, m);
    if (follows_xmp(s->scope->unit))
        emit_xmp_mapping(s, m);
}

static int number_in_module(const symbol *s)
{
    FOR_EACH(const symbol, other, s->scope->symbols)
        if (other == s)
            return other_at + 1;
    return 0;
}

/* A module's directives may name what only the module can see. */
void emit_own_mapping(const symbol *s, const unit *in)
{
    const symbol *own = original_of((symbol *)s);

    if (own->scope->unit->kind == MODULE && own->scope->unit != in)
        emit("call %s(%d)", global_name("start", own->scope->unit->name), number_in_module(own));
    else
        emit_mapping(s, s->mapping);
}

static const char *bounds_of(const symbol *s)
{
    text sides[2] = {{0}};

    FOR_EACH(const expression, range, s->bounds) {
        text_add_item(&sides[0], "%s", operand(range, 0) ? spelling_of(operand(range, 0)) : "1");
        text_add_item(&sides[1], "%s", operand(range, 1) ? spelling_of(operand(range, 1)) : "0");
    }
    return format("%s, %s", sides[0].data, sides[1].data);
}

static bool is_lasting(const symbol *s)
{
    return s->common || has(s, IS_SAVED) || s->scope->unit->kind < SUBROUTINE ||
           (s->scope->all_saved &&
            (s->shape != EXPLICIT_SHAPE ||
             evaluate(intrinsic_call("size", reference_to((symbol *)s), NULL), &(int64_t){0})));
}

static void emit_initial_value(symbol *s, expression *value)
{
    statement *place = new_statement(OTHER, s->at);

    place->scope = s->scope;
    lower_statement(assignment(place, reference_to(s), value));
}

static void emit_array(symbol *s)
{
    if (is_lasting(s)) {
        emit("if (.not. hpff_associated(%s)) then", s->name);
        indent(1);
    }
    emit("%s", creation_of(s, bounds_of(s)));
    emit_mapping(s, s->mapping);
    if (s->common) {
        emit("call hpff_initialise(%s, %s)", key_of(s),
             c_string(global_name(format("block%d", s->common_position), s->common)));
    } else if (initial_values_of(s) && follows_xmp(s->scope->unit)) {
        symbol *values = memcpy(NEW(symbol), s, sizeof *s);
        values->name = initial_values_of(s);
        values->is_mapped = false;
        emit_initial_value(s, reference_to(values));
    } else if (initial_values_of(s)) {
        emit("call hpff_whole(%s, %d)\n%s = %s", key_of(s), HPFF_STORES, s->name,
             initial_values_of(s));
    } else if (s->value) {
        emit_initial_value(s, s->value);
    }
    if (is_lasting(s)) {
        indent(-1);
        emit("end if");
    }
}

static void emit_dummy(const symbol *s)
{
    if (has(s, IS_OPTIONAL)) {
        emit("%s = 0\nif (hpff_present(%s)) then", key_of(s), s->name);
        indent(1);
    }
    emit("%s = hpff_%sdummy(%s, %d, %s, hpff_lbound(%s, kind=8))", key_of(s),
         follows_xmp(s->scope->unit) ? "node_" : "", c_string(s->name), s->type.class, s->name,
         s->name);
    emit_mapping(s, s->mapping);
    if (has(s, IS_OPTIONAL)) {
        indent(-1);
        emit("end if");
    }
}

static void emit_required(const unit *u)
{
    FOR_EACH(const unit, module, u->scope->required_modules)
        emit("call %s(0)", global_name("start", module->name));
    FOR_EACH(symbol, s, u->scope->required) {
        text extents = {0};
        mark_line(s->mapping ? s->mapping->at : s->at);
        if (s->kind == PROCESSORS && follows_xmp(u)) {
            emit_nodes(s);
        } else if (s->kind == PROCESSORS) {
            FOR_EACH(const expression, range, s->bounds)
                text_add(
                    &extents, ", %s",
                    spelling_of(trips_of(triplet(operand(range, 0) ? operand(range, 0) : integer(1),
                                                 operand(range, 1), NULL))));
            emit("%s(:%d) = %s", s->name, s->rank + 1,
                 integers(format("%d%s", s->rank, text_of(&extents))));
        } else if (s->kind == TEMPLATE) {
            emit("%s = hpff_template(%s, %d, %s)", s->name, c_string(s->name), s->rank,
                 integers(bounds_of(s)));
            emit_mapping(s, s->mapping);
        } else if (!becomes_pointer(s)) {
            emit_dummy(s);
        } else if (!has(s, IS_ALLOCATABLE)) {
            emit_array(s);
        } else if (has(s, IS_DUMMY) ? has(s, IS_INTENT_OUT) && !has(s, IS_INTENT_IN | IS_OPTIONAL)
                                    : !is_lasting(s)) {
            emit("%snullify (%s)",
                 has(s, IS_DUMMY) ? format("call hpff_free(%s)\n", key_of(s)) : "", s->name);
        }
    }
}

/* A mapped member is a pointer, so a unit that does not map it would see other memory. */
static bool checks_commons(const unit *u)
{
    return !settings.serial && !u->is_interface && u->kind != BLOCK_DATA && u->kind != MODULE &&
           u->kind != SUBMODULE && (!u->pure || u->uses_mapped) && u->scope->common_names.count > 0;
}

static void emit_common_checks(const unit *u)
{
    FOR_EACH(const char, block, u->scope->common_names) {
        const list *members = table_find(&u->scope->commons, block);
        text mapped = {0};
        bool is_used = false;
        FOR_EACH(symbol, member, *members) {
            is_used |= member->mentions > 0;
            if (member->is_mapped)
                text_add(&mapped, "%d %s %d %s;", member_at, type_text(member->type), member->rank,
                         spelling_of(intrinsic_call("size", reference_to(member), NULL)));
        }
        if (is_used || u->kind == MODULE)
            emit("call hpff_common(%s, %s, %" PRIu64 "_8)", c_string(block), c_string(u->name),
                 mapped.data ? hash_of(mapped.data) >> 1 : 0);
    }
}

void emit_entry(const unit *u)
{
    /* A program that starts MPI itself says when, by xmp_init. */
    if (u->kind == PROGRAM && !settings.serial &&
        !(u->is_xmp && table_find(&u->scope->by_name, "xmp_init")))
        emit("call hpff_start(%d)\ncall hpff_share_seed()", HPFF_INTERFACE);
    if (checks_commons(u)) {
        emit("if (hpff_is_first_call) then");
        indent(1);
        emit_common_checks(u);
        indent(-1);
        emit("  hpff_is_first_call = .false.\nend if");
    }
    emit_required(u);
}

void emit_exit(const unit *u)
{
    for (int n = u->scope->required.count; n-- > 0 && u->kind != PROGRAM;) {
        const symbol *s = u->scope->required.item[n];
        if (s->kind == TEMPLATE || (s->is_mapped && !has(s, IS_POINTER) &&
                                    (has(s, IS_DUMMY) ? !has(s, IS_ALLOCATABLE) : !is_lasting(s))))
            emit("call hpff_free(%s)", key_of(s));
    }
    if (u->kind == PROGRAM && !settings.serial)
        emit("call hpff_finish()");
}

bool has_module_start(const unit *module)
{
    return module->kind == MODULE && module->scope->required.count > 0;
}

void declare_required(const unit *u, text *uses, text *declarations)
{
    FOR_EACH(const unit, module, u->scope->required_modules)
        if (module != outermost(u))
            text_add(uses, "use %s, only: %s\n", module->name, global_name("start", module->name));
    FOR_EACH(const symbol, s, u->scope->required)
        if (s->is_mapped && !becomes_pointer(s))
            text_add(declarations, "integer(8) :: %s\n", key_of(s));
    FOR_EACH(const char, name, u->arguments) {
        const char *marker = marker_of(u->name, name_at);
        const symbol *dummy = table_find(&u->scope->by_name, name);
        if (!u->parent && dummy->is_mapped && !becomes_pointer(dummy))
            text_add(declarations,
                     "integer(4) :: hpff_marker%d\ncommon /%s/ hpff_marker%d\nbind(C) :: /%s/\n",
                     name_at, marker, name_at, marker);
    }
    if (marker_of_translated(u))
        text_add(declarations,
                 "integer(4) :: hpff_marker\ncommon /%s/ hpff_marker\nbind(C) :: /%s/\n",
                 marker_of_translated(u), marker_of_translated(u));
    if (checks_commons(u))
        text_add(declarations, "logical :: hpff_is_first_call = .true.\n");
    if (has_module_start(u))
        text_add(declarations, "public :: %s\n", global_name("start", u->name));
}

/* With 0 it makes the module's arrays, once; with a symbol's number it maps that one. */
void emit_module_start(const unit *module)
{
    output made = {.indent = 3};

    if (!has_module_start(module))
        return;
    output *outer = switch_output(&made);
    emit_common_checks(module);
    emit_required(module);
    switch_output(outer);
    emit("subroutine %s(hpff_array)\n  integer, intent(in) :: hpff_array\n  logical :: "
         "hpff_is_first_call = .true.\n"
         "  if (hpff_is_first_call) then\n    hpff_is_first_call = .false.",
         global_name("start", module->name));
    append_output(&made);
    emit("  end if");
    FOR_EACH(const symbol, s, module->scope->required) {
        if (!has(s, IS_ALLOCATABLE))
            continue;
        emit("  if (hpff_array == %d) then", number_in_module(s));
        indent(2);
        emit_mapping(s, s->mapping);
        indent(-2);
        emit("  end if");
    }
    emit("end subroutine");
}
