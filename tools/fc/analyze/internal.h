/* The steps of the analysis. */
#ifndef FC_ANALYZE_INTERNAL_H
#define FC_ANALYZE_INTERNAL_H

#include "analyze/analyze.h"

/* Note the first obstacle. */
void obstruct(nest *n, const char *why);

/* Find the nest's variables and every reference to them. */
void collect_references(nest *n);
/* The small unmapped arrays whose last elements this statement assigns. `found` lists what the
 * statements before it in its block assigned, and starts empty. None of them may jump. */
typedef struct coverage coverage;
list completed_arrays(list *found, const statement *s);
/* The operand of `target = value` by which it is a reduction, or NULL. */
const expression *reduced_operand(const statement *s, hpf_op *op);
/* Of `if (x > best) then; best = x; ...`: the assignment to `best`, or NULL. */
statement *extreme_assignment(const statement *choice, const expression **compared,
                              hpff_selection *how);

bool is_invariant(const nest *n, const expression *e);
void find_subscripts(const nest *n, reference *r);
bool have_equal_terms(const linear *a, const linear *b);
/* The dimension whose subscript is a multiple of this index plus an invariant, or -1. */
int dimension_of(const reference *r, const statement *loop);
/* Whether they can touch the same element only in the same iteration of this loop. */
bool are_tied(const reference *a, const reference *b, const statement *loop);
/* Whether they touch different elements whatever their iterations. */
bool are_disjoint(const nest *n, const reference *a, const reference *b);
/* Whether a read sees no value that its own iteration has stored. */
bool precedes_stores(const nest *n, const reference *read);

/* Set `is_parallel`, `number` and `order` of the loops. */
void find_parallel_loops(nest *n);
/* For a variable that the nest assigns before every read of it. */
bool is_needed_afterwards(const nest *n, const variable *v);
void assign_roles(nest *n);
void group_uses(nest *n);

static inline bool is_stored_array(const variable *v)
{
    return v->stores > 0 && v->symbol->rank > 0;
}

#endif
