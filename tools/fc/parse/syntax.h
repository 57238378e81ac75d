/* The syntax tree. The parser builds it, and later passes fill in and rewrite it. */
#ifndef FC_PARSE_SYNTAX_H
#define FC_PARSE_SYNTAX_H

#include "read/read.h"

typedef enum { UNKNOWN_TYPE, INTEGER, REAL, COMPLEX, LOGICAL, CHARACTER, DERIVED } type_class;

typedef struct {
    type_class class;
    int kind;               /* 0 if it is not known */
    struct symbol *derived; /* NULL if that is not known, or the type is polymorphic */
} data_type;

enum { UNKNOWN_RANK = -1 };

typedef enum {
    LITERAL,
    NAME,
    APPLICATION, /* `text(operands)`: an element, a section, a substring or a function */
    COMPONENT,   /* `operand[0] % text` */
    SUBSCRIPTED, /* `operand[0](the others)`, after a component or a subscript */
    OPERATION,   /* `text` on one or two operands */
    PARENTHESES, /* with two operands, a complex constant */
    TRIPLET,     /* three operands, which may be NULL */
    CONSTRUCTOR, /* `text` is its type, or NULL */
    IMPLIED_DO,  /* the index, a TRIPLET, and the items */
    VERBATIM     /* `text`: an asterisk, a label, or generated code */
} expression_kind;

typedef struct expression {
    expression_kind kind;
    const char *text, *keyword;
    list operands;
    position at;
    int depth;

    struct symbol *symbol;
    const struct intrinsic *intrinsic;
    data_type type;
    int rank;
    bool is_mapped; /* it needs the values of some mapped array */
    bool calls;     /* it may call a procedure of the program's */
    bool wraps;     /* an element whose subscripts wrap round, as CSHIFT's do */
} expression;

static inline expression *operand(const expression *e, int n)
{
    return n < e->operands.count ? e->operands.item[n] : NULL;
}

typedef enum {
    DECLARATION,
    DEFINITION, /* of a type or an enumeration, or an interface block: several lines */
    DIRECTIVE,
    ASSIGNMENT, /* `target = value`, where `mask` if there is one */
    CALL,       /* `value` */
    DO,         /* `target` is the index, and `value` a TRIPLET */
    WHILE,      /* `value`, or NULL */
    FORALL,     /* `items` are DOs with no body, and `mask` may be set */
    IF,
    SELECT, /* on `value` */
    WHERE,
    ARM, /* of one of those three. `value` is its condition, or NULL; a CASE has only its tokens */
    SCOPED, /* BLOCK, ASSOCIATE, SELECT TYPE and the like */
    JUMP,   /* to `labels`, perhaps by `value`, which lies between `cut[0]` and `cut[1]` */
    EXIT,
    CYCLE,
    RETURN,
    STOP,
    CONTINUE,
    TRANSFER,   /* `text` is the kind of I/O; `controls`, `items` */
    ALLOCATION, /* `text` is "allocate" or "deallocate"; `controls`, `items` */
    OTHER,      /* not understood: only its tokens */
    GENERATED   /* `text` */
} statement_kind;

typedef struct statement {
    statement_kind kind;
    position at;
    int last_line;
    int label, end_label;
    const char *name; /* of a construct, or of the one that EXIT or CYCLE names */
    token *token, *cut[2];
    const char *text;
    expression *target, *value, *mask;
    list items, controls;
    list labels; /* texts */
    list lines;  /* of a DEFINITION; of a SCOPED, the last */
    struct statement *body, *next, *parent;

    /* Of XcalableMP: a DIRECTIVE's own, or the LOOP, ARRAY or GMOVE just before the statement. */
    struct xmp_directive *directive;
    bool independent;
    list private_names; /* texts, from NEW */
    /* A nest made from array syntax or FORALL. It reads everything before it stores, and this
     * statement does the same on whole arrays. */
    struct statement *origin;
    struct scope *scope;
    const char *afterwards; /* generated code that follows it in a nest's body */
    int visited[2];
    const char *obstacle; /* why a DO is serial */
    bool is_leaf;         /* such a DO works on single elements only */
    bool is_split;        /* it is one of several that a nest has become */
} statement;

/* NOLINTNEXTLINE(bugprone-macro-parentheses): a name */
#define FOR_STATEMENTS(name, first) for (statement *name = (first); name; name = name->next)

typedef enum { PROGRAM, MODULE, SUBMODULE, BLOCK_DATA, SUBROUTINE, FUNCTION } unit_kind;

typedef struct unit {
    unit_kind kind;
    const char *name, *result;
    position at;
    logical_line *heading; /* NULL for a program without one */
    logical_line *end;
    token *type, *keyword; /* in the heading; `type` may be NULL */
    list arguments;        /* texts */
    bool pure, elemental, recursive, local, is_interface, is_separate;
    bool simple;        /* its summary says so: see is_simple() */
    bool is_xmp;        /* of an outermost unit; see follows_xmp() */
    list lines;         /* all of it, for a procedure within another */
    list specification; /* statements */
    statement *body;
    list contained;
    struct unit *parent;

    struct scope *scope;
    table labels;
    bool is_declared, uses_mapped;
    list generated;    /* symbols */
    text declarations; /* other generated ones */
    int temporaries, nests;
    int routine_mark;      /* not 0 if it is compiled for a GPU too */
    const char *host_only; /* why it is not, once that is known */
    bool chooses_gpu;      /* the subroutine that does so is written */
} unit;

/* Whether XcalableMP's rules hold: its file has such directives, or it uses a module that has. */
static inline bool follows_xmp(const unit *u)
{
    return u->parent ? follows_xmp(u->parent) : u->is_xmp;
}

/* The units of a file. */
list parse_file(const list *lines);

/* ---- For the passes that read declarations and directives. */

typedef struct {
    token *next;
    const token *failure; /* the first token that made no sense; parsing goes on harmlessly */
    int depth;
} cursor;

bool accept(cursor *c, const char *word);
/* Words that may also be written as one, such as "end do". */
bool accept_words(cursor *c, const char *words);
void expect(cursor *c, const char *word);
const char *expect_name(cursor *c);
/* Stop with a message if there was a failure, or if tokens are left. */
void require_end(const cursor *c, const char *what);

expression *parse_expression(cursor *c);
/* A name and whatever follows it. */
expression *parse_designator(cursor *c);
/* In parentheses: expressions, triplets and asterisks, each perhaps after a keyword. */
list parse_arguments(cursor *c);
/* Move past a type such as `real(8)`, and say whether there was one. */
bool skip_type(cursor *c);

expression *new_expression(expression_kind kind, const char *spelling, position at);
statement *new_statement(statement_kind kind, position at);
/* Make a list of statements the body of another. */
void set_body(statement *parent, const list *children);

#endif
