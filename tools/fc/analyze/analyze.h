/* Whether a DO nest can run in parallel, and what it then needs. */
#ifndef FC_ANALYZE_ANALYZE_H
#define FC_ANALYZE_ANALYZE_H

#include "fc/codes.h"
#include "normalize/build.h"

enum { MOST_LINEAR_TERMS = 6 };

/* A constant plus multiples of loop indices and of values that the nest does not change. */
typedef struct {
    bool is_known;
    int64_t constant;
    int terms;
    struct linear_term {
        int64_t factor;
        const statement *loop; /* whose index it is, or else: */
        const expression *value;
    } term[MOST_LINEAR_TERMS];
} linear;

typedef struct {
    struct variable *variable;
    expression *expression;
    statement *statement;
    int order; /* of its statement, in the text */
    bool reads, stores, is_conditional;
    /* An element that may be passed as the start of an array, and one that is known to be. */
    bool starts_sequence, needs_sequence;
    int depth;                /* how many of the nest's own loops are around it */
    int defined_depth;        /* of an assignment that always comes before it, or -1 */
    int private_depth;        /* how many of those loops NEW makes it private to */
    hpf_op op;                /* if it is part of a reduction; otherwise HPF_COPY */
    linear *lowest, *highest; /* for each dimension of an array */
} reference;

typedef enum { READ_ONLY, PRIVATE, REDUCED, SELECTED, MERGED, MAPPED } role;

typedef struct variable {
    symbol *symbol;
    list references;
    int stores;
    role role;
    hpf_op op;
    int defined_depth;           /* during the walk */
    const statement *definition; /* its only assignment, if that comes before every read */
    bool is_own_index;           /* of one of the nest's loops */
    bool is_final_index;         /* the same, and needed afterwards */
} variable;

/* Scalars that keep the values of one iteration. */
typedef struct selection {
    hpff_selection how;
    list variables;  /* a value that is compared comes first */
    list statements; /* after which an iteration counts as chosen */
} selection;

/* One of the loops that lie around all the nest's stores to mapped arrays. */
typedef struct {
    statement *statement;
    int64_t step; /* 0 if it is not a constant */
    bool has_fixed_bounds, is_parallel;
    const char *obstacle;
    int number; /* from 1 among those that the runtime cuts into boxes, or 0 */
    int order;  /* as in hpf_loop */
} nest_loop;

typedef struct {
    int follows; /* as in hpff_use() */
    int64_t factor;
    linear base; /* with no constant */
    int64_t lowest, highest;
} subscript;

/* References to a mapped array that the body takes as one argument. */
typedef struct {
    variable *variable;
    int mode;
    list references; /* a store comes first */
    subscript subscript[MOST_DIMS];
} use;

typedef struct {
    statement *top;
    int depth, boxed;
    nest_loop loop[HPFF_MOST_LOOPS];
    list variables, selections;
    table by_name;
    list names;           /* symbols other than variables that the body needs */
    list bound_variables; /* symbols: the indices of constructors */
    list inquiries;       /* expressions about the bounds of mapped arrays */
    reference *home;
    list uses; /* the home's comes first */
    bool has_jumps, has_impure_calls;

    const char *limits;   /* in XcalableMP, the calls that keep it to this node's iterations */
    const char *obstacle; /* why it is serial, or NULL */
    const symbol *remapped, *gathered; /* arrays that are likely to be copied as a whole */
} nest;

nest *analyze_nest(statement *top);
/* Split it into nests with the same loops, if that is right and might help. */
bool split_nest(const nest *n);

/* Whether any statement in or under this one needs a mapped array. */
bool touches_mapped(const statement *s);
bool is_within(const statement *s, const statement *outer);
/* Whether the program may read a scalar after this statement, before it assigns it. */
bool is_live_after(const statement *s, const symbol *scalar);
/* A reference's subscript, given the loops that are boxed. */
subscript describe_subscript(const nest *n, const reference *r, int d);
const char *spelling_of_linear(const linear *value);

#endif
