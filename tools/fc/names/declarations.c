/* What declarations say about names. Their faults are left for the compiler to report. */
#include "names/symbols.h"

#include <ctype.h>
#include <stdlib.h>

static token *after_item(token *t)
{
    while (t->kind != TOKEN_END && !is_word(t, ",") && !is_word(t, "::"))
        t = is_word(t, "(") || is_word(t, "[") ? after_group(t) : t + 1;
    return t;
}

static entity *split_entity(token *t)
{
    entity *e = NEW(entity);

    e->name = t++;
    if (is_word(t, "("))
        t = after_group(e->shape = t);
    if (is_word(t, "["))
        fail(t->at, "coarrays are not supported");
    if (is_word(t, "*") && t[1].kind != TOKEN_END)
        t = is_word((e->length = t) + 1, "(") ? after_group(t + 1) : t + 2;
    if (is_word(t, "/")) {
        for (e->value = t++; t->kind != TOKEN_END && !is_word(t, "/");)
            t++;
    } else if (is_word(t, "=") || is_word(t, "=>")) {
        e->value = t;
    }
    e->end = after_item(t);
    return e;
}

bool split_declaration(token *first, declaration *parts)
{
    cursor c = {.next = first};
    const bool has_type = skip_type(&c);

    *parts = (declaration){.attributes_begin = c.next};
    if (!has_type) {
        list_add(&parts->attributes, first);
        c.next = is_word(first + 1, "(") ? after_group(first + 1) : first + 1;
    }
    token *t = c.next;
    while (is_word(t, ","))
        t = after_item(t + 1);
    for (; is_word(t, "::") && c.next < t; c.next = after_item(c.next + 1))
        list_add(&parts->attributes, c.next + 1);
    if (!accept(&c, "::"))
        accept(&c, ",");
    while (c.next->kind == TOKEN_NAME) {
        entity *e = split_entity(c.next);
        list_add(&parts->entities, e);
        c.next = e->end;
        if (!accept(&c, ","))
            break;
    }
    return c.next->kind == TOKEN_END;
}

data_type parse_type(scope *in, token *first)
{
    static const struct {
        const char *words;
        char letter;
    } names[] = {{"integer", 'i'},  {"real", 'r'},           {"double precision", 'd'},
                 {"complex", 'c'},  {"double complex", 'z'}, {"logical", 'l'},
                 {"character", 'h'}};
    cursor c = {.next = first};
    data_type type = {0};
    int64_t kind = 0;

    if (is_word(first, "byte"))
        return (data_type){INTEGER, 1, NULL};
    for (size_t n = 0; n < sizeof names / sizeof *names && !type.class; n++)
        if (accept_words(&c, names[n].words))
            type = type_of_letter(names[n].letter);
    if (!type.class) {
        symbol *name = is_word(first, "type") ? find_symbol(in, first[2].text) : NULL;
        return (data_type){DERIVED, 0, name};
    }
    if (type.class != CHARACTER && accept(&c, "*")) {
        type.kind = (int)(strtol(c.next->text, NULL, 10) % 100) / (type.class == COMPLEX ? 2 : 1);
    } else if (type.class != CHARACTER && is_word(c.next, "(")) {
        const list arguments = parse_arguments(&c);
        if (arguments.count > 0 && !c.failure)
            resolve(in, arguments.item[0]);
        type.kind =
            arguments.count > 0 && evaluate(arguments.item[0], &kind) && kind > 0 && kind <= 16
                ? (int)kind
                : 0;
    }
    return type;
}

void set_shape(symbol *s, token *open)
{
    cursor c = {.next = open};
    const list given = parse_arguments(&c);

    s->shaped_by = s->shaped_by ? s->shaped_by : open;
    s->bounds = (list){0};
    s->rank = c.failure || given.count > MOST_RANK ? UNKNOWN_RANK : given.count;
    for (int d = 0; d < s->rank; d++) {
        expression *bounds = given.item[d];
        if (bounds->kind != TRIPLET) {
            bounds = new_expression(TRIPLET, NULL, bounds->at);
            list_add(&bounds->operands, NULL);
            list_add(&bounds->operands, given.item[d]);
        }
        const expression *hi = operand(bounds, 1);
        if (d > 0 && (s->shape == ASSUMED_SIZE || (s->shape == ASSUMED_SHAPE) != !hi))
            fail(bounds->at, "this bound of '%s' does not go with those before it", s->name);
        s->shape = !hi ? ASSUMED_SHAPE : hi->kind == VERBATIM ? ASSUMED_SIZE : EXPLICIT_SHAPE;
        resolve(s->scope, bounds);
        list_add(&s->bounds, bounds);
    }
}

static void apply_attribute(symbol *s, token *t)
{
    static const struct {
        const char *word;
        unsigned attribute;
    } flags[] = {
        {"save", IS_SAVED},        {"static", IS_SAVED},     {"allocatable", IS_ALLOCATABLE},
        {"pointer", IS_POINTER},   {"target", IS_TARGET},    {"volatile", IS_TARGET},
        {"optional", IS_OPTIONAL}, {"value", IS_VALUE},      {"contiguous", IS_CONTIGUOUS},
        {"public", IS_PUBLIC},     {"private", IS_PRIVATE},  {"intrinsic", IS_INTRINSIC},
        {"bind", IS_BOUND_TO_C},   {"external", IS_EXTERNAL}};

    for (size_t f = 0; f < sizeof flags / sizeof *flags; f++)
        s->attributes |= is_word(t, flags[f].word) ? flags[f].attribute : 0;
    if (is_word(t, "intent") && is_word(t + 1, "(")) {
        const bool both = is_word(t + 2, "inout") || (t[2].kind && is_word(t + 3, "out"));
        s->attributes |= both                   ? IS_INTENT_IN | IS_INTENT_OUT
                         : is_word(t + 2, "in") ? IS_INTENT_IN
                                                : IS_INTENT_OUT;
    } else if (is_word(t, "dimension") && is_word(t + 1, "(")) {
        set_shape(s, t + 1);
    } else if (is_word(t, "codimension")) {
        fail(t->at, "coarrays are not supported");
    } else if (is_word(t, "parameter") || is_word(t, "enumerator")) {
        s->kind = CONSTANT;
    } else if (is_word(t, "external")) {
        s->kind = PROCEDURE;
    } else if (is_word(t, "procedure")) {
        s->kind = OPAQUE;
        s->rank = UNKNOWN_RANK;
    }
}

static void set_value(symbol *s, token *first)
{
    cursor c = {.next = first};

    s->value = parse_expression(&c);
    if (c.failure)
        s->value = NULL;
    else
        resolve(s->scope, s->value);
}

static void declare_entities(scope *in, token *first)
{
    declaration parts;

    split_declaration(first, &parts);
    const bool has_type = parts.attributes_begin != first;
    const data_type type = has_type ? parse_type(in, first) : (data_type){0};
    FOR_EACH(const entity, e, parts.entities) {
        symbol *s = declare_symbol(in, e->name->text, e->name->at);
        if (has_type && !has(s, IS_TYPED)) {
            s->type = type;
            s->at = e->name->at;
            s->attributes |= IS_TYPED;
            s->typed_by = e->name;
            if (e->length && type.class != CHARACTER)
                s->type.kind = (int)(strtol(e->length[1].text, NULL, 10) % 100) /
                               (type.class == COMPLEX ? 2 : 1);
        }
        FOR_EACH(token, attribute, parts.attributes)
            apply_attribute(s, attribute);
        if (e->shape)
            set_shape(s, e->shape);
        if (e->value && is_word(e->value, "="))
            set_value(s, e->value + 1);
        if (e->value && s->kind == VARIABLE)
            s->attributes |= IS_SAVED;
    }
}

static void declare_implicit(scope *in, token *t)
{
    in->implicit_none = is_word(t, "none");
    while (!in->implicit_none && t->kind == TOKEN_NAME) {
        token *end = after_item(t), *letters = end;
        while (letters > t && !is_word(letters, "("))
            letters--;
        /* The letters must not be taken for a kind. */
        const token open = *letters;
        *letters = *end;
        const data_type type = parse_type(in, t);
        *letters = open;
        for (t = letters + 1; t < end; t++) {
            const char last = *t[is_word(t + 1, "-") ? 2 : 0].text;
            for (char c = *t->text; t->kind == TOKEN_NAME && c <= last && islower((unsigned char)c);
                 c++)
                in->implicit[c - 'a'] = type;
        }
        t = end + is_word(end, ",");
    }
    /* Dummy arguments were declared before this. */
    FOR_EACH(symbol, s, in->symbols)
        if (!has(s, IS_TYPED) && islower((unsigned char)s->name[0]))
            s->type = in->implicit_none ? (data_type){0} : in->implicit[s->name[0] - 'a'];
}

static void declare_parameters(scope *in, token *t)
{
    for (t += is_word(t, "("); t->kind == TOKEN_NAME && is_word(t + 1, "=");) {
        symbol *s = declare_symbol(in, t->text, t->at);
        s->kind = CONSTANT;
        set_value(s, t + 2);
        t = after_item(t);
        t += is_word(t, ",");
    }
}

/* COMMON and NAMELIST: groups of names, each after a name between slashes. */
static void declare_groups(scope *in, token *t, bool is_common)
{
    const char *group = "";

    while (t->kind != TOKEN_END) {
        if (is_word(t, "//") || is_word(t, "/")) {
            const bool is_named = is_word(t, "/") && t[1].kind == TOKEN_NAME && is_word(t + 2, "/");
            group = is_named ? t[1].text : "";
            t += is_named ? 3 : 1;
        } else if (t->kind != TOKEN_NAME) {
            t++;
        } else if (is_common) {
            symbol *member = declare_symbol(in, t->text, t->at);
            list *members = table_find(&in->commons, group);
            if (!members) {
                table_set(&in->commons, group, members = NEW(list));
                list_add(&in->common_names, group);
            }
            member->common = group;
            member->common_position = members->count;
            list_add(members, member);
            if (is_word(++t, "(")) {
                set_shape(member, t);
                t = after_group(t);
            }
        } else {
            symbol *name = declare_symbol(in, group, t->at), *member = find_symbol(in, t->text);
            member = member ? member : declare_symbol(in, t->text, t->at);
            name->kind = NAMELIST;
            member->attributes |= IS_IN_NAMELIST;
            list_add(&name->members, member);
            t++;
        }
    }
}

/* Give the attributes to the variables that a DATA or EQUIVALENCE statement names. */
static void mark_variables(scope *in, const token *first, unsigned attributes)
{
    bool in_values = false;
    int depth = 0;

    for (const token *t = first + 1; t->kind != TOKEN_END; t++) {
        depth += is_word(t, "(") - is_word(t, ")");
        in_values ^= depth == 0 && is_word(t, "/");
        symbol *s = in_values ? NULL : symbol_of_token(in, t, first);
        if (!s && !in_values && t->kind == TOKEN_NAME && depth <= !is_word(first, "data") &&
            !is_word(t - 1, "%"))
            s = declare_symbol(in, t->text, t->at);
        if (s && s->kind == VARIABLE && (s->rank != 0 || depth <= !is_word(first, "data")))
            s->attributes |= attributes;
    }
}

static void declare_access(scope *in, token *first)
{
    if (first[1].kind == TOKEN_END)
        in->all_private = is_word(first, "private");
    for (token *t = first + 1 + is_word(first + 1, "::"); t->kind != TOKEN_END;
         t += t->kind != TOKEN_END) {
        table_set(&in->access, t->text, (void *)first->text);
        t = after_item(t);
    }
}

static void declare_line(scope *in, const statement *s)
{
    token *t = s->token;

    if (is_word(t, "use"))
        declare_use(in, s);
    else if (is_word(t, "implicit"))
        declare_implicit(in, t + 1);
    else if (is_word(t, "parameter"))
        declare_parameters(in, t + 1);
    else if (is_among(t->text, "common namelist"))
        declare_groups(in, t + 1, is_word(t, "common"));
    else if (is_among(t->text, "data equivalence"))
        mark_variables(in, t, is_word(t, "data") ? IS_IN_DATA | IS_SAVED : IS_EQUIVALENCED);
    else if (is_among(t->text, "public private"))
        declare_access(in, t);
    else if (is_word(t, "save") && t[1].kind == TOKEN_END)
        in->all_saved = true;
    else if (is_word(t, "entry"))
        in->has_entry = true;
    else if (is_word(t, "pointer") && is_word(t + 1, "("))
        mark_variables(in, t, IS_EQUIVALENCED); /* Cray's */
    else if (!is_among(t->text, "format import"))
        declare_entities(in, t);
}

static void declare_type(scope *in, statement *s)
{
    const token *name = s->token + 1;

    for (const token *t = name; t->kind != TOKEN_END; t++)
        name = is_word(t, "::") ? t + 1 : name;
    symbol *type = declare_symbol(in, name->text, name->at);
    type->kind = TYPE_NAME;
    type->definition = s;
    type->components = new_scope(in, in->unit);
    for (const token *t = s->token; t < name; t++)
        type->attributes |= is_word(t, "public")    ? IS_PUBLIC
                            : is_word(t, "private") ? IS_PRIVATE
                                                    : 0;
    /* The type that it extends is a component too. */
    for (const token *t = s->token; t + 2 < name; t++) {
        if (is_word(t, "extends"))
            declare_symbol(type->components, t[2].text, t[2].at)->type =
                (data_type){DERIVED, 0, find_symbol(in, t[2].text)};
    }
    for (int n = 1; n < s->lines.count - 1; n++) {
        token *first = ((logical_line *)s->lines.item[n])->token;
        if (skip_type(&(cursor){.next = first}))
            declare_entities(type->components, first);
    }
}

static void declare_interface(scope *in, statement *s)
{
    const token *name = s->token + 1;
    const bool is_generic =
        name->kind == TOKEN_NAME && name[1].kind == TOKEN_END && !is_word(s->token, "abstract");
    symbol *generic = is_generic ? declare_symbol(in, name->text, name->at) : NEW(symbol);

    if (generic->kind != TYPE_NAME) {
        generic->kind = PROCEDURE;
        generic->definition = s;
    }
    FOR_EACH(unit, body, s->items) {
        symbol *specific = declare_symbol(in, body->name, body->at);
        specific->kind = PROCEDURE;
        specific->procedure = body;
        specific->definition = s;
        declare_unit(body, in);
        if (specific != generic)
            list_add(&generic->members, specific);
    }
    FOR_EACH(const logical_line, line, s->lines) {
        cursor c = {.next = line->token};
        if (!accept_words(&c, "module procedure") &&
            !(!is_word(c.next + 1, "(") && accept(&c, "procedure")))
            continue;
        for (; c.next->kind != TOKEN_END; c.next++) {
            symbol *specific = c.next->kind == TOKEN_NAME ? find_symbol(in, c.next->text) : NULL;
            if (c.next->kind == TOKEN_NAME)
                list_add(&generic->members,
                         specific ? specific : declare_symbol(in, c.next->text, c.next->at));
        }
    }
}

static void declare_enumeration(scope *in, statement *s)
{
    for (int n = 1; n < s->lines.count - 1; n++) {
        declaration parts;
        split_declaration(((logical_line *)s->lines.item[n])->token, &parts);
        FOR_EACH(const entity, e, parts.entities) {
            symbol *constant = declare_symbol(in, e->name->text, e->name->at);
            constant->kind = CONSTANT;
            constant->type = (data_type){INTEGER, 4, NULL};
            constant->definition = s;
        }
    }
}

void declare(scope *in, statement *s)
{
    s->scope = in;
    if (s->kind == DECLARATION && is_word(s->token, "include"))
        in->is_open = true;
    else if (s->kind == DECLARATION)
        declare_line(in, s);
    else if (is_word(s->token, "type"))
        declare_type(in, s);
    else if (is_word(s->token, "enum"))
        declare_enumeration(in, s);
    else
        declare_interface(in, s);
}
