/* Lines of output, and statements as text. */
#include "print/print.h"

#include <stdarg.h>
#include <stdio.h>

static output *current;

output *switch_output(output *to)
{
    output *before = current;

    current = to;
    return before;
}

void mark_line(position at)
{
    if (!at.file || (at.file == current->next.file && at.line == current->next.line))
        return;
    text_add(&current->lines, "# %d \"", at.line);
    for (const char *c = at.file->path; *c; c++)
        text_add(&current->lines, "%s%c", *c == '"' || *c == '\\' ? "\\" : "",
                 *c == '\n' ? '?' : *c);
    text_add(&current->lines, "\"\n");
    current->next = at;
}

void emit(const char *pattern, ...)
{
    va_list arguments, again;

    va_start(arguments, pattern);
    va_copy(again, arguments);
    const size_t length = (size_t)vsnprintf(NULL, 0, pattern, arguments);
    char *line = allocate(length + 2);
    vsnprintf(line, length + 1, pattern, again);
    va_end(again);
    va_end(arguments);
    for (size_t width = 0; *line; line += width + 1) {
        width = strcspn(line, "\n");
        text_add(&current->lines, "%*s%.*s\n", 2 * current->indent, "", (int)width, line);
        current->next.line++;
    }
}

void indent(int change)
{
    current->indent += change;
}

void append_output(const output *more)
{
    text_append(&current->lines, text_of(&more->lines), more->lines.length);
    current->next = (position){0};
}

static void print_inner(const statement *s, block_printer *inner)
{
    indent(1);
    inner(s->body);
    indent(-1);
}

static const char *name_before(const statement *s)
{
    return s->name ? format("%s: ", s->name) : "";
}

static void print_end(const statement *s, const char *word)
{
    const bool label_is_inside = s->kind == DO || s->kind == WHILE || s->kind == FORALL;

    if (s->end_label && label_is_inside)
        emit("%d continue", s->end_label);
    emit("end %s%s%s", word, s->name ? " " : "", s->name ? s->name : "");
    if (s->end_label && !label_is_inside)
        emit("%d continue", s->end_label);
}

static void print_arms(const statement *s, block_printer *inner)
{
    const char *word = s->kind == IF ? "if" : "where";

    FOR_STATEMENTS(arm, s->body) {
        const char *condition =
            arm->value ? format(" (%s)%s", spelling_of(arm->value), s->kind == IF ? " then" : "")
                       : "";
        mark_line(arm->at);
        if (s->kind == SELECT || s->kind == SCOPED)
            emit("%s", spelling_of_tokens(arm->token, NULL));
        else if (arm == s->body)
            emit("%s%s%s", name_before(s), word, condition);
        else
            emit("else%s%s", s->kind == WHERE ? "where" : arm->value ? " if" : "", condition);
        print_inner(arm, inner);
    }
    print_end(s, s->kind == SELECT || s->kind == SCOPED ? "select" : word);
}

static void print_forall(const statement *s, block_printer *inner)
{
    text heading = {0};

    FOR_EACH(const statement, loop, s->items)
        text_add_item(&heading, "%s = %s", loop->target->text, spelling_of(loop->value));
    if (s->mask)
        text_add_item(&heading, "%s", spelling_of(s->mask));
    emit("%s%s (%s)", name_before(s), s->text ? "do concurrent" : "forall", heading.data);
    print_inner(s, inner);
    print_end(s, s->text ? "do" : "forall");
}

static void print_loop(const statement *s, block_printer *inner)
{
    if (s->kind == DO) {
        const list range = {s->value->operands.item, operand(s->value, 2) ? 3 : 2, 0};
        emit("%sdo %s = %s", name_before(s), s->target->text, spelling_of_all(&range));
    } else {
        emit("%sdo%s", name_before(s),
             s->value ? format(" while (%s)", spelling_of(s->value)) : "");
    }
    print_inner(s, inner);
    print_end(s, "do");
}

static void print_construct(statement *s, block_printer *inner)
{
    const bool has_arms = s->kind == SELECT || strncmp(s->token->text, "select", 6) == 0;

    if (s->kind == SELECT)
        emit("%sselect case (%s)", name_before(s), spelling_of(s->value));
    else
        emit("%s%s", name_before(s), spelling_of_tokens(s->token, NULL));
    if (has_arms) {
        print_arms(s, inner);
    } else {
        print_inner(s, inner);
        print_end(s, s->token->text);
    }
}

void print_statement(statement *s, block_printer *inner)
{
    mark_line(s->at);
    if (s->kind == ASSIGNMENT)
        emit("%s%s = %s", s->mask ? format("where (%s) ", spelling_of(s->mask)) : "",
             spelling_of(s->target), spelling_of(s->value));
    else if (s->kind == CALL)
        emit("call %s", spelling_of(s->value));
    else if (s->kind == DO || s->kind == WHILE)
        print_loop(s, inner);
    else if (s->kind == FORALL)
        print_forall(s, inner);
    else if (s->kind == IF || s->kind == WHERE)
        print_arms(s, inner);
    else if (s->kind == SELECT || s->kind == SCOPED)
        print_construct(s, inner);
    else if (s->kind == JUMP && s->value)
        emit("%s %s %s", spelling_of_tokens(s->token, s->cut[0]), spelling_of(s->value),
             spelling_of_tokens(s->cut[1], NULL));
    else if (s->kind == GENERATED)
        emit("%s", s->text);
    else if (s->kind == DECLARATION && s->label)
        emit("%d %s", s->label, spelling_of_tokens(s->token, NULL));
    else if (s->kind != DIRECTIVE && s->kind != DEFINITION)
        emit("%s", spelling_of_tokens(s->token, NULL));
    for (int n = 0; s->kind == DEFINITION && n < s->lines.count; n++)
        emit("%s", spelling_of_tokens(((const logical_line *)s->lines.item[n])->token, NULL));
    if (s->afterwards)
        emit("%s", s->afterwards);
}

void print_label(const statement *s)
{
    if (s->label && s->kind != DECLARATION)
        emit("%d continue", s->label);
}

void print_block(statement *first)
{
    FOR_STATEMENTS(s, first) {
        print_label(s);
        print_statement(s, print_block);
    }
}
