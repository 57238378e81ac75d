/* Choosing how each statement of an XcalableMP unit runs. */
#include "lower/xmp.h"

static bool are_laid_out_alike(const symbol *a, const symbol *b)
{
    const mapping *m = a->mapping, *n = b->mapping;

    return m->distributed == n->distributed && m->cyclic == n->cyclic &&
           m->shadowed == n->shadowed && m->replicated == n->replicated;
}

/* Of the statements that are only tokens, `p => a` and NULLIFY may name whole mapped arrays. */
static void lower_tokens(const statement *s)
{
    const token *t = s->token;
    const symbol *pointer = symbol_of_token(s->scope, t, t);
    const symbol *target = symbol_of_token(s->scope, t + 2, t);
    const bool points = has(pointer, IS_POINTER) && pointer->is_mapped && is_word(t + 1, "=>");

    if (points && target && target->is_mapped && t[3].kind == TOKEN_END) {
        if (!becomes_pointer(target) || !are_laid_out_alike(pointer, target))
            fail(s->at, "'%s' needs a target that is mapped as it is, and is no dummy argument",
                 pointer->name);
    } else if (!(points && is_word(t + 2, "null")) && !is_word(t, "nullify")) {
        fail(s->at, "a mapped array cannot be used in this kind of statement");
    }
    print_statement((statement *)s, print_block);
}

static bool names_mapped(const statement *s)
{
    for (const token *t = s->token; t->kind != TOKEN_END; t++) {
        const symbol *named = symbol_of_token(s->scope, t, s->token);
        if (named && named->is_mapped)
            return true;
    }
    return false;
}

/* The ordinary lowering would print its tokens, which still name the mapped arrays. */
static void print_list_statement(const statement *s)
{
    const char *items = spelling_of_all(&s->items), *controls = spelling_of_all(&s->controls);

    mark_line(s->at);
    if (s->kind == TRANSFER)
        emit("%s (%s) %s", s->text, controls, items);
    else
        emit("%s (%s%s%s)", s->text, items, *controls ? ", " : "", controls);
}

bool lower_xmp_statement(statement *s)
{
    if (s->kind == DIRECTIVE) {
        lower_xmp_directive(s);
        return true;
    }
    if (settings.serial || s->kind == WHILE || s->kind == DEFINITION)
        return false;
    if ((s->kind == OTHER || s->kind == SCOPED || s->kind == STOP || s->kind == RETURN) &&
        names_mapped(s)) {
        lower_tokens(s);
        return true;
    }
    if (s->kind == DO           ? lower_xmp_loop(s)
        : s->kind == ASSIGNMENT ? lower_xmp_assignment(s)
                                : s->kind == CALL && lower_xmp_intrinsic(s))
        return true;
    const bool has_list = (s->kind == TRANSFER || s->kind == ALLOCATION) && touches_mapped(s);
    emit_parts(s, s->kind == FORALL || s->kind == WHERE);
    put_parts(s);
    if (!has_list || touches_mapped(s))
        return false;
    print_list_statement(s);
    return true;
}
