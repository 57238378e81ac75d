/* What the parsers of units, constructs and simple statements share. */
#ifndef FC_PARSE_INTERNAL_H
#define FC_PARSE_INTERNAL_H

#include "parse/syntax.h"

typedef struct {
    const list *lines;
    int next, depth;
    unit *unit;
    bool is_xmp;
} parser;

/* NULL at the end of the file. */
static inline logical_line *peek_line(const parser *p)
{
    return p->next < p->lines->count ? p->lines->item[p->next] : NULL;
}

/* Statements, up to a line that ends or divides a construct or unit, or through the statement with
 * the label, unless that is 0. */
list parse_block(parser *p, int end_label);
/* An interface block, or the definition of a type or enumeration; NULL if none begins here. */
statement *parse_definition(parser *p);
/* One line that opens no construct. */
statement *parse_simple(token *first);
bool is_assignment(const token *first);
/* An item of an I/O list or an array constructor. */
expression *parse_item(cursor *c);
/* The line is END of a unit. */
bool ends_unit(const logical_line *line);
void enter_nesting(parser *p, position at);

/* XcalableMP, in xmp.c. A file has one dialect; without directives, the library's names decide. */
bool is_xmp_source(const list *lines);
/* Its line has been taken. A task takes those of its body too. */
void parse_xmp_directive(parser *p, statement *s);
bool ends_xmp_construct(const logical_line *line, const char *words);
void attach_xmp_directives(const list *block);
/* Begin the unit with a USE of the library's names that it mentions. */
void use_xmp_lib(unit *u);

#endif
