/* Making expressions, statements and temporaries. */
#ifndef FC_NORMALIZE_BUILD_H
#define FC_NORMALIZE_BUILD_H

#include "mappings/mappings.h"
#include "names/intrinsics.h"
#include "print/print.h"

static const data_type index_type = {INTEGER, 8, NULL};

expression *integer(int64_t value);
expression *reference_to(symbol *s);
expression *element_of(symbol *array, const list *subscripts);
/* With parentheses where they are needed; constants are folded. `a` is NULL for a unary one. */
expression *operation(expression *a, const char *sign, expression *b);
/* An intrinsic, by the name that the program cannot hide. The arguments end with NULL. */
expression *intrinsic_call(const char *name, ...);
/* A scalar, as generated text. */
expression *verbatim(const char *spelling, data_type type);
expression *triplet(expression *lo, expression *hi, expression *step);
/* The node with other operands. */
expression *with_operands(const expression *e, const list *operands);
expression *deep_copy(const expression *e);
bool are_equal(const expression *a, const expression *b);
bool mentions(const expression *e, const symbol *s);

/* `side` is 0 or 1. */
expression *bound_of(symbol *array, int d, int side);
/* A subscript of a reference, which if it is a triplet has all three parts. */
expression *subscript_of(const expression *reference, int d);
expression *trips_of(const expression *range);

/* These take their place and scope from `like`. */
statement *like_statement(statement_kind kind, const statement *like);
statement *assignment(const statement *like, expression *target, expression *value);
statement *generated(const statement *like, const char *pattern, ...)
    __attribute__((format(printf, 2, 3)));
statement *loop_around(statement *body, expression *index, expression *range);
statement *if_around(const list *body, expression *condition);
list list_of(const void *item);
list children_of(const statement *s);
/* Put statements where one was. */
void replace_statement(statement *old, const list *statements);

/* How the runtime knows a mapped array or a template. */
const char *key_of(const symbol *s);
/* An array of 64-bit integers. */
const char *integers(const char *values);
/* Code that makes a mapped array, with the lower bounds and then the upper in `bounds`. */
const char *creation_of(const symbol *array, const char *bounds);

#endif
