/* Rewriting array syntax, WHERE, FORALL and intrinsics as DO nests and calls of the runtime. */
#ifndef FC_NORMALIZE_NORMALIZE_H
#define FC_NORMALIZE_NORMALIZE_H

#include "normalize/build.h"

/* One statement being rewritten. What it becomes may need rewriting in turn. */
typedef struct {
    const statement *statement;
    list before, after;   /* statements */
    list indices;         /* symbols: of the FORALLs around it */
    const char *obstacle; /* why it cannot be done, or NULL */
} rewriting;

/* Note the first obstacle, and return the expression. */
expression *give_up(rewriting *r, expression *e, const char *why);

/* Take over the statements of an attempt, if it met no obstacle. */
bool adopt(rewriting *r, const rewriting *attempt);

/* An array assignment, WHERE or FORALL, into `before` and `after`. */
void rewrite_array_statement(rewriting *r);
/* DO CONCURRENT, and array assignments in loops that need no temporary, in place. */
void expand_loops(statement *first);

/* Whether an array expression can be evaluated element by element, if its operands can. */
bool is_elemental(const expression *e);
/* A transformational function with an array result, into a temporary or, where it can, `target`. */
expression *rewrite_library_call(rewriting *r, expression *e, expression *target);

/* Evaluate a scalar into a variable beforehand, unless it is a constant. */
expression *hoist_scalar(rewriting *r, expression *e);
/* A mapped array or section of one with the expression's values, in this type unless that is NULL.
 */
expression *as_mapped(rewriting *r, expression *e, const data_type *type);
/* A copy of a section that is a mapped array of its own. */
expression *mapped_copy(rewriting *r, expression *e);

/* Whether it is an intrinsic that gives a scalar, or MAXLOC's vector, from mapped arrays. */
bool is_mapped_reduction(const expression *e);
/* A variable with its value. */
expression *rewrite_reduction(rewriting *r, expression *e);

/* Turn the subscripts of a nest that come from mapped index arrays into gathers before it and
 * scatters after it. */
void rewrite_indirect(rewriting *r, statement *nest);

#endif
