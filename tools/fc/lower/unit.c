/* Program units: their headings, what the translation declares, and their ends. */
#include "lower/surround.h"
#include "lower/xmp.h"

#include <inttypes.h>

static output *bodies;

const char *global_name(const char *prefix, const char *name)
{
    if (strlen(prefix) + strlen(name) < 50)
        return format("hpff_%s_%s", prefix, name);
    return format("hpff_%.16s_%.20s_%" PRIx64, prefix, name,
                  hash_of(format("%s %s", prefix, name)));
}

const unit *outermost(const unit *u)
{
    while (u->parent)
        u = u->parent;
    return u;
}

output *output_of_bodies(void)
{
    return bodies;
}

/* A procedure that uses mapped arrays calls the runtime, so is no longer pure. One that stays pure
 * may run on several threads, so needs its local arrays on the stack. */
void print_heading(const unit *u)
{
    const bool is_defined = !u->is_interface && u->kind >= SUBROUTINE;
    text prefixes = {0};

    if (!u->heading)
        return;
    if (is_defined && u->pure && !u->uses_mapped && !u->elemental && !u->recursive)
        text_add(&prefixes, "recursive ");
    if (u->elemental && u->pure && u->uses_mapped)
        text_add(&prefixes, "impure ");
    for (const token *t = u->heading->token; t < u->keyword; t++) {
        if (is_word(t, "extrinsic"))
            t = after_group(t + 1) - 1;
        else if (!is_word(t, "pure") || !u->uses_mapped)
            text_add(&prefixes, "%s%s", t->text,
                     t[1].spaced || t + 1 == u->keyword || is_word(t, ")") ? " " : "");
    }
    mark_line(u->at);
    emit("%s%s", text_of(&prefixes), spelling_of_tokens(u->keyword, NULL));
}

static void declare_generated(const unit *u, text *to)
{
    FOR_EACH(const symbol, s, u->generated) {
        text shape = {0};
        for (int d = 0; d < s->rank; d++)
            text_add_item(&shape, "%s",
                          s->shape == EXPLICIT_SHAPE ? spelling_of(operand(s->bounds.item[d], 1))
                                                     : ":");
        text_add(to, "%s%s :: %s%s\n", type_text(s->type),
                 s->is_mapped             ? ", pointer, contiguous"
                 : has(s, IS_POINTER)     ? ", pointer"
                 : has(s, IS_ALLOCATABLE) ? ", allocatable"
                                          : "",
                 s->name, s->rank > 0 ? format("(%s)", shape.data) : "");
    }
    text_add(to, "%s", text_of(&u->declarations));
}

static void lower_body(unit *u)
{
    const bool is_module = u->kind == MODULE || u->kind == SUBMODULE || u->kind == BLOCK_DATA;

    if (u->scope->has_entry && u->uses_mapped)
        fail(u->at, "ENTRY in a procedure with mapped arrays is not supported");
    if (is_module)
        return;
    begin_xmp_unit();
    if (!settings.serial && u->uses_mapped && !follows_xmp(u))
        expand_loops(u->body);
    if (u->kind == PROGRAM && is_device_set())
        emit("call hpff_want_gpu(%s)", gpu_chooser(u));
    emit_entry(u);
    lower_block(u->body);
    if (u->end->label)
        emit("%d continue", u->end->label);
    emit_exit(u);
}

/* All of it that follows the specification. */
static void lower_rest(unit *u, output *rest);

static void print_unit(const unit *u, const output *rest, bool uses_runtime)
{
    text uses = {0}, declarations = {0};

    if (uses_runtime)
        text_add(&uses, "use hpfrt_fc\n%s", follows_xmp(u) ? "use hpfrt_fc_xmp\n" : "");
    declare_required(u, &uses, &declarations);
    declare_generated(u, &declarations);
    print_heading(u);
    indent(1);
    print_specification(u, text_of(&uses), text_of(&declarations));
    indent(-1);
    append_output(rest);
    mark_line(u->end->token->at);
    /* XcalableMP programs may end a procedure with the name of another. */
    const bool is_bare =
        u->parent && u->end->token[1].kind == TOKEN_END && is_word(u->end->token, "end");
    emit("%s", !u->is_separate && (is_bare || (follows_xmp(u) && u->kind >= SUBROUTINE))
                   ? (u->kind == FUNCTION ? "end function" : "end subroutine")
                   : spelling_of_tokens(u->end->token, NULL));
}

static void lower_rest(unit *u, output *rest)
{
    const bool holds_bodies = u->kind == MODULE || u->kind == SUBMODULE;
    output *outer = switch_output(rest);

    lower_body(u);
    indent(-1);
    if (u->contained.count > 0 || has_module_start(u))
        emit("contains");
    indent(1);
    FOR_EACH(unit, inner, u->contained) {
        output inner_rest = {.indent = rest->indent + 1};
        lower_rest(inner, &inner_rest);
        print_unit(inner, &inner_rest, false);
    }
    emit_module_start(u);
    if (holds_bodies)
        append_output(bodies);
    switch_output(outer);
}

void lower_unit(unit *u)
{
    const bool holds_bodies = u->kind == MODULE || u->kind == SUBMODULE;
    output rest = {.indent = 1}, whole = {0};

    bodies = NEW(output);
    bodies->indent = holds_bodies;
    find_required(u);
    lower_rest(u, &rest);
    /* Only a unit that needs the runtime names its module. */
    output *outer = switch_output(&whole);
    print_unit(u, &rest, false);
    switch_output(outer);
    print_unit(u, &rest,
               strstr(text_of(&whole.lines), "hpff_") &&
                   (!settings.serial || strstr(text_of(&whole.lines), "call hpff_")));
    if (!holds_bodies)
        append_output(bodies);
    if (follows_xmp(u) && !settings.serial && u->kind != BLOCK_DATA)
        emit_xmp_marker(u);
}
