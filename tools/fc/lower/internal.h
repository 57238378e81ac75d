/* What the parts of the lowering share. */
#ifndef FC_LOWER_INTERNAL_H
#define FC_LOWER_INTERNAL_H

#include "analyze/analyze.h"
#include "lower/lower.h"
#include "normalize/normalize.h"
#include "print/listing.h"

/* A loop this short goes over components, and is no sweep of an array. */
enum { FEW_ITERATIONS = 8 };

/* ---- Units. */

/* A name of at most 63 characters that no other pair gives. */
const char *global_name(const char *prefix, const char *name);
/* The unit of the file that holds this one. */
const unit *outermost(const unit *u);
/* Where the bodies of the nests go. */
output *output_of_bodies(void);

void print_heading(const unit *u);
/* USE statements first, then the declarations, and last DATA and statement functions. */
void print_specification(const unit *u, const char *more_uses, const char *more_declarations);
void print_declaration(const statement *s);
/* For an external procedure of this command that needs one; says whether it does. */
bool print_lacking_interface(const symbol *procedure);

/* ---- Mapped arrays, templates and processors. */

/* Find what each of a unit and those within it must make on entry. */
void find_required(unit *u);
void declare_required(const unit *u, text *uses, text *declarations);
void emit_entry(const unit *u);
void emit_exit(const unit *u);
/* The procedure with which a module makes its arrays and maps them, if it has any. */
void emit_module_start(const unit *module);
bool has_module_start(const unit *module);
/* Apply a symbol's own directives, once it is allocated. */
void emit_own_mapping(const symbol *s, const unit *in);
void emit_mapping(const symbol *s, const mapping *m);
/* The name of the variable that takes a mapped array's DATA or initial value, or NULL. */
const char *initial_values_of(const symbol *array);
/* The symbol that says of an external procedure that it maps this argument. */
const char *marker_of(const char *procedure, int place);
/* Whether the procedure is external and in another file, so that only its marker can tell. */
bool may_have_marker(const expression *call, int place);

/* ---- Statements. */

void lower_block(statement *first);
void lower_statement(statement *s);
void lower_all(const list *statements);
void lower_allocation(statement *s);
/* In `is_local` code, each rank works alone. */
void lower_call(statement *s, bool is_local);
void lower_transfer(statement *s);
/* RANDOM_NUMBER of a mapped array; false if it needs a whole copy. */
bool lower_random_number(const statement *s);
void lower_nest(const nest *n);
/* Rewrite the innermost loop of a body so that its divisions are vectorised, if that pays. */
void split_off_divisions(const nest *n, text *declarations);
/* A type as a nest's body names it. */
const char *type_in_body(const nest *n, data_type type);
/* The subroutine that runs a box, given its dummy arguments and their declarations. */
void emit_body(const nest *n, const char *name, const char *arguments, const text *declarations,
               const output *statements);

/* Whether a nest may wait in the runtime's queue, with copies of the variables that it reads. The
 * listing says what keeps it out. */
bool may_defer(const nest *n);
/* Run the nests that wait, if the statement's own expressions might see that they have not run. */
void drain_before(const statement *s);
bool calls_unknown_code(const expression *e);
/* The symbol that says of an external procedure that it drains the queue itself, or NULL. */
const char *marker_of_translated(const unit *u);

/* A statement whose expressions are being made ready for every rank to evaluate. */
typedef struct {
    rewriting rewriting;
    list calls; /* texts, that come straight before it */
    int pins;
} preparation;

/* An expression that reads no part of a mapped array but through a call, or a whole copy. */
expression *prepare(preparation *p, expression *e);
expression *prepare_call(preparation *p, expression *call);
/* For a mapped array that the expression is to use as it is. */
void need_whole(preparation *p, const symbol *array, int mode, const char *why);
void emit_prepared(const preparation *p, const statement *s);
/* Whether a statement that names single elements should rather have the whole array. */
bool sweeps_array(const statement *s, const expression *element);

/* Run a statement as it is written, on whole copies of its mapped arrays. */
void lower_on_whole_copies(statement *s, const char *why);
void report_whole_copy(const statement *s, const symbol *array, const char *why);
/* The mapped arrays whose values an expression needs. */
void find_mapped(const expression *e, list *arrays);
/* Put temporaries in place of the functions of HPF's library, which the compiler does not have. */
expression *without_library(rewriting *r, expression *e);

#endif
