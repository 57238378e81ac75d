/* Lowering XcalableMP. Each node runs the program on its own variables and its own parts of the
 * arrays, and only a directive communicates. */
#ifndef FC_LOWER_XMP_H
#define FC_LOWER_XMP_H

#include "fc/xmp_codes.h"
#include "lower/internal.h"
#include "parse/xmp.h"

/* ---- For the rest of the lowering. */

void begin_xmp_unit(void);
/* Returns false if the statement is left to the ordinary lowering; it then needs no mapped array.
 */
bool lower_xmp_statement(statement *s);
void emit_nodes(const symbol *nodes);
/* After an array's alignment, or a template's distribution. */
void emit_xmp_mapping(const symbol *s, const mapping *m);
/* What tells the runtime that the program has XcalableMP's directives. */
void emit_xmp_marker(const unit *u);

/* ---- Nodes and templates, in xmp_directives.c. */

const char *place_of_call(position at);
const char *logical_text(bool value);
/* The symbol after ON or FROM. */
const symbol *symbol_on(const xmp_reference *on);
/* Subscripts for the runtime. Those that have a bit in `every` stand for all positions. */
const char *subscripts_on(const xmp_reference *on, unsigned every);
const char *set_on(const xmp_reference *on, unsigned every);
int operation_of(const xmp_reduction *r);
/* A variable of a directive, as an argument. Of a mapped array, it is this node's part. */
const char *variable_text(const statement *s, expression *given);
/* Refuse a jump out of a construct. */
void refuse_leaving(const statement *construct, const char *what);
void lower_xmp_directive(statement *s);

/* ---- This node's parts, in xmp_parts.c. */

/* An integer(8) array of the unit's. */
const char *new_integers(const statement *s, int count);
/* Point at the parts of the arrays in a statement, and with `is_deep` in those within it. */
void emit_parts(const statement *s, bool is_deep);
/* The same for one array; returns the pointer. */
symbol *emit_part(const statement *s, symbol *array, int mode);
/* Put parts in the place of arrays. With `has_runs`, each triplet lies within one block. */
expression *on_part(const statement *s, expression *e, bool has_runs);
void put_parts(statement *s);

/* ---- Loops, in xmp_loop.c. */

bool are_parts_at_hand(void);
/* A subscript that follows a distributed loop is checked once; NULL if it is another. */
expression *subscript_by_loop(const statement *s, symbol *array, int d, expression *given);
/* False unless the DO has a directive, or is one of the nest of another that has. */
bool lower_xmp_loop(statement *s);

/* A loop's directive, analysed. */
typedef struct {
    statement *top;
    const xmp_directive *directive;
    const symbol *target;
    /* For each dimension of the target, the index that it follows or NULL, and its offset. */
    symbol *index[MOST_DIMS];
    expression *offset[MOST_DIMS];
    unsigned varying; /* the subscripts that change with the iterations */
    list indices;     /* symbols */
    bool by_tasks;    /* each iteration finds its own nodes */
} xmp_loop;

/* In xmp_nest.c. */
xmp_loop analyze_xmp_loop(statement *top);
/* The target's dimension that a DO's index follows, or -1. */
int dimension_of_loop(const xmp_loop *loop, const statement *s);
/* Whether a DO within this statement has one of the indices. */
bool holds_index(const xmp_loop *loop, const statement *s);
/* Have the runtime find this node's share of a range, and return the integers that hold it. */
const char *emit_iterations(const xmp_loop *loop, const statement *s, const expression *range);
/* Lower it as a parallel nest, or say why it is none. */
const char *lower_as_nest(const xmp_loop *loop);

/* ---- Assignments, in xmp_assignment.c. Both return false for statements that are not theirs. */

bool lower_xmp_assignment(statement *s);
bool lower_xmp_intrinsic(const statement *s);

#endif
