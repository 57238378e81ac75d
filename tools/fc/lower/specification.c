/* Declarations. A mapped array becomes a pointer, and some old liberties are repaired. */
#include "lower/surround.h"
#include "parse/xmp.h"

#include <inttypes.h>

static bool is_directive_name(const symbol *s)
{
    return s && (s->kind == TEMPLATE || s->kind == PROCESSORS);
}

/* Specification expressions are evaluated before the translation makes any array. */
static void fold_inquiries(const statement *s, token *first, const token *end)
{
    for (token *t = first; t && t != end && t->kind != TOKEN_END; t++) {
        const symbol *array = symbol_of_token(s->scope, t, s->token);
        int64_t value = 0;
        if (!array || !array->is_mapped)
            continue;
        const bool asks = t - s->token >= 2 && is_word(t - 1, "(") && find_intrinsic(t[-2].text) &&
                          find_intrinsic(t[-2].text)->kind == INQUIRY;
        if (!asks)
            fail(t->at, "a declaration cannot use the values of the mapped array '%s'", t->text);
        if (!becomes_pointer(array) || has(array, IS_ALLOCATABLE) ||
            !is_among(t[-2].text, "size shape lbound ubound"))
            continue;
        cursor c = {.next = t - 2};
        expression *inquiry = parse_designator(&c);
        resolve(s->scope, inquiry);
        if (!evaluate(inquiry, &value))
            fail(t->at,
                 "a declaration can ask only for constant bounds of the mapped array '%s'; repeat "
                 "its bounds instead",
                 t->text);
        t[-2].text = format("(%" PRId64 ")", value);
        for (token *rest = t - 1; rest < c.next; rest++)
            *rest = (token){TOKEN_SIGN, false, "", rest->at};
    }
}

static bool lacks_interface(const symbol *s);

/* Programs declare these functions themselves, but get them from xmp_lib. */
static bool is_from_xmp_lib(const statement *s, const entity *e)
{
    return follows_xmp(s->scope->unit) && is_in_xmp_lib(e->name->text);
}

static const token *after_attribute(const token *t)
{
    return is_word(t + 1, "(") ? after_group(t + 1) : t + 1;
}

static void print_entity(const statement *s, const declaration *parts, const entity *e)
{
    const symbol *named = table_find(&s->scope->by_name, e->name->text);
    const bool has_type = parts->attributes_begin != s->token, is_pointer = becomes_pointer(named);
    text before = {0};
    const intrinsic *function = find_intrinsic(e->name->text);

    if (has_type && named && named->typed_by != e->name) {
        /* A repeated declaration may still be the first to give the bounds. */
        if (e->shape && !is_pointer && !is_word(named->typed_by + 1, "(") &&
            named->shaped_by == e->shape)
            emit("dimension %s", spelling_of_tokens(e->name, after_group(e->shape)));
        return;
    }
    if (lacks_interface(named) || is_from_xmp_lib(s, e) ||
        (is_pointer && is_among(s->token->text, "dimension allocatable pointer target")) ||
        (function && function->kind == LIBRARY && named && named->rank == 0 &&
         named->mentions == 0 && !has(named, IS_DUMMY | IS_RESULT)))
        return;
    if (has_type)
        text_add_item(&before, "%s", spelling_of_tokens(s->token, parts->attributes_begin));
    FOR_EACH(token, attribute, parts->attributes) {
        if (is_pointer &&
            is_among(attribute->text, "dimension allocatable contiguous pointer target"))
            continue;
        fold_inquiries(s, attribute, after_attribute(attribute));
        text_add_item(&before, "%s", spelling_of_tokens(attribute, after_attribute(attribute)));
    }
    if (is_pointer) {
        emit("%s :: %s%s", before.data, e->name->text,
             e->length ? spelling_of_tokens(e->length, e->value ? e->value : e->end) : "");
        return;
    }
    fold_inquiries(s, e->name + 1, e->end);
    emit("%s%s %s", before.data,
         e->value && is_word(e->value, "/") ? "" : " ::", spelling_of_tokens(e->name, e->end));
}

/* Whether it can stand as it is written. */
static bool is_plain(const statement *s, const declaration *parts)
{
    bool has_colons = false;

    for (const token *t = s->token; t->kind != TOKEN_END; t++) {
        const symbol *named = symbol_of_token(s->scope, t, s->token);
        has_colons |= is_word(t, "::");
        if ((named && named->is_mapped) ||
            is_among(t->text, "number_of_processors processors_shape"))
            return false;
    }
    FOR_EACH(const entity, e, parts->entities) {
        const symbol *named = table_find(&s->scope->by_name, e->name->text);
        if (becomes_pointer(named) || lacks_interface(named) || is_from_xmp_lib(s, e) ||
            (e->value && is_word(e->value, "=") && !has_colons) ||
            (parts->attributes_begin != s->token && named && named->typed_by != e->name))
            return false;
    }
    return true;
}

/* COMMON loses the bounds of mapped arrays, and DATA goes to the variables that stand in for them.
 */
static void print_with_names_changed(const statement *s)
{
    text line = {0};

    for (const token *t = s->token; t->kind != TOKEN_END; t++) {
        const symbol *named = symbol_of_token(s->scope, t, s->token);
        const bool is_data = is_word(s->token, "data"),
                   is_block = is_word(t - (t > s->token), "/") && is_word(t + 1, "/") && !is_data;
        const bool changes = becomes_pointer(named) && !is_block;
        text_add(&line, "%s%s", t->spaced && t > s->token ? " " : "",
                 changes && is_data ? initial_values_of(named) : t->text);
        if (changes && !is_data && is_word(t + 1, "("))
            t = after_group(t + 1) - 1;
    }
    emit("%s", line.data);
}

/* HPF compilers passed every array with its shape, so programs call such procedures without the
 * interface that Fortran demands. */
static bool lacks_interface(const symbol *s)
{
    if (!s || s->kind != PROCEDURE || !s->procedure || s->procedure->parent || s->definition ||
        s->module || s->procedure == s->scope->unit)
        return false;
    FOR_EACH(const symbol, dummy, s->procedure->scope->symbols)
        if (has(dummy, IS_DUMMY) &&
            ((dummy->rank > 0 && dummy->shape == ASSUMED_SHAPE) || has(dummy, IS_OPTIONAL)))
            return true;
    return false;
}

static void print_interface_body(const unit *procedure)
{
    unit body = *procedure;

    body.is_interface = true;
    indent(1);
    print_heading(&body);
    indent(1);
    print_specification(&body, "", "");
    indent(-1);
    emit("end %s", body.kind == FUNCTION ? "function" : "subroutine");
    indent(-1);
}

bool print_lacking_interface(const symbol *procedure)
{
    if (!lacks_interface(procedure))
        return false;
    emit("interface");
    print_interface_body(procedure->procedure);
    emit("end interface");
    return true;
}

static void print_interface(const statement *s)
{
    int next = 0;

    for (int n = 0; n < s->lines.count; n++) {
        const logical_line *line = s->lines.item[n];
        const unit *body = next < s->items.count ? s->items.item[next] : NULL;
        if (!body || body->heading != line) {
            if (!line->is_directive)
                emit("%s", spelling_of_tokens(line->token, NULL));
            continue;
        }
        print_interface_body(body);
        n += body->lines.count - 1;
        next++;
    }
}

void print_declaration(const statement *s)
{
    declaration parts;

    mark_line(s->at);
    if (s->kind == DEFINITION) {
        print_interface(s);
    } else if (s->kind == ASSIGNMENT) {
        if (s->value->is_mapped)
            fail(s->at,
                 "a statement function cannot use a mapped array; make it an internal function");
        emit("%s", spelling_of_tokens(s->token, NULL));
    } else if (is_among(s->token->text, "common data")) {
        print_with_names_changed(s);
    } else if (is_among(s->token->text, "use implicit parameter format namelist equivalence import "
                                        "entry public private save") ||
               !split_declaration(s->token, &parts) || is_plain(s, &parts)) {
        if (is_word(s->token, "parameter"))
            fold_inquiries(s, s->token, NULL);
        print_statement((statement *)s, print_block);
    } else {
        FOR_EACH(const entity, e, parts.entities)
            print_entity(s, &parts, e);
    }
}

static void print_initial_values(const symbol *array)
{
    const char *name = initial_values_of(array);
    const token *value = array->typed_by;
    text bounds = {0};

    if (!name)
        return;
    FOR_EACH(const expression, range, array->bounds)
        text_add_item(&bounds, "%s:%s", operand(range, 0) ? spelling_of(operand(range, 0)) : "1",
                      spelling_of(operand(range, 1)));
    if (array->value && !array->common)
        emit("%s :: %s(%s) = %s", type_text(array->type), name, bounds.data,
             spelling_of(array->value));
    else
        emit("%s :: %s(%s)", type_text(array->type), name, bounds.data);
    if (array->common)
        emit("common /%s/ %s\nbind(C) :: /%s/",
             global_name(format("block%d", array->common_position), array->common), name,
             global_name(format("block%d", array->common_position), array->common));
    if (value && is_word(value = is_word(value + 1, "(") ? after_group(value + 1) : value + 1, "/"))
        fail(value->at, "give the values of the mapped array '%s' in a DATA statement",
             array->name);
}

static void print_translated_names(const unit *u)
{
    FOR_EACH(const symbol, s, u->scope->symbols) {
        text colons = {0};
        if (!u->is_interface)
            print_lacking_interface(s);
        if (is_directive_name(s) && !u->is_interface)
            emit("integer(8) :: %s%s", s->name, s->kind == PROCESSORS ? "(8)" : "");
        if (!becomes_pointer(s))
            continue;
        for (int d = 0; d < s->rank; d++)
            text_add_item(&colons, ":");
        emit("pointer :: %s(%s)\ncontiguous :: %s", s->name, colons.data, s->name);
        if ((s->value || has(s, IS_IN_DATA) || (u->kind == PROGRAM && !has(s, IS_SAVED))) &&
            !s->common && !u->scope->all_saved)
            emit("save :: %s", s->name);
        if (!u->is_interface)
            print_initial_values(s);
    }
}

static int place_of(const statement *s)
{
    if (s->kind == DIRECTIVE)
        return -1;
    if (is_word(s->token, "use") && s->kind == DECLARATION)
        return is_built_in_module(s->token[1].text) ? -1 : 0;
    return s->kind == ASSIGNMENT || is_word(s->token, "data") ? 2 : 1;
}

void print_specification(const unit *u, const char *more_uses, const char *more_declarations)
{
    emit("%s", more_uses);
    for (int place = 0; place < 3; place++) {
        if (place == 2) {
            print_translated_names(u);
            emit("%s", more_declarations);
        }
        FOR_EACH(const statement, s, u->specification)
            if (place_of(s) == place &&
                !(u->is_interface && (place == 2 || is_among(s->token->text, "format entry"))))
                print_declaration(s);
    }
    print_for_template(u);
}
