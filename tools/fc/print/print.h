/* Writing Fortran: expressions, statements, and lines that point back at the source. */
#ifndef FC_PRINT_PRINT_H
#define FC_PRINT_PRINT_H

#include "names/symbols.h"

const char *spelling_of(const expression *e);
/* A list of expressions with commas between them. */
const char *spelling_of_all(const list *expressions);
/* Tokens, with HPF's inquiries in terms that the compiler knows. */
const char *spelling_of_tokens(const token *first, const token *end);
/* As a Fortran constant that C can read too. */
const char *c_string(const char *characters);

typedef struct {
    text lines;
    int indent;
    position next; /* what the compiler takes the next line for */
} output;

/* Send what follows to another output, and return the one before. */
output *switch_output(output *to);
/* The next line comes from here. */
void mark_line(position at);
/* One line, or several with newlines between them. */
void emit(const char *pattern, ...) __attribute__((format(printf, 1, 2)));
void indent(int change);
void append_output(const output *more);

typedef void block_printer(statement *first);

/* Print a statement without its label, with `inner` for the blocks in it. */
void print_statement(statement *s, block_printer *inner);
void print_label(const statement *s);
/* A block_printer that changes nothing. */
void print_block(statement *first);

#endif
