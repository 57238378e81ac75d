/* Scopes and what their names stand for. */
#ifndef FC_NAMES_SYMBOLS_H
#define FC_NAMES_SYMBOLS_H

#include "base/settings.h"
#include "parse/syntax.h"

typedef enum {
    VARIABLE,
    CONSTANT,
    PROCEDURE,
    STATEMENT_FUNCTION,
    TYPE_NAME,
    NAMELIST,
    TEMPLATE,
    PROCESSORS,
    OPAQUE /* it may come from a module that was not translated, or is an associate name */
} symbol_kind;

typedef enum { EXPLICIT_SHAPE, ASSUMED_SHAPE, DEFERRED_SHAPE, ASSUMED_SIZE } shape_kind;

enum {
    IS_DUMMY = 1 << 0,
    IS_RESULT = 1 << 1,
    IS_SAVED = 1 << 2,
    IS_ALLOCATABLE = 1 << 3,
    IS_POINTER = 1 << 4,
    IS_TARGET = 1 << 5,
    IS_OPTIONAL = 1 << 6,
    IS_CONTIGUOUS = 1 << 7,
    IS_VALUE = 1 << 8,
    IS_INTENT_IN = 1 << 9,
    IS_INTENT_OUT = 1 << 10, /* both for INOUT */
    IS_PUBLIC = 1 << 11,
    IS_PRIVATE = 1 << 12,
    IS_TYPED = 1 << 13,
    IS_INTRINSIC = 1 << 14,
    IS_EQUIVALENCED = 1 << 15,
    IS_IN_NAMELIST = 1 << 16,
    IS_IN_DATA = 1 << 17,
    IS_CAPTURED = 1 << 18,  /* a procedure within its own uses it */
    IS_GENERATED = 1 << 19, /* the translator's own, and dead after its statement */
    IS_BOUND_TO_C = 1 << 20,
    IS_EXTERNAL = 1 << 21,
    IS_FUNCTION = 1 << 23,
    IS_REQUIRED = 1 << 22 /* its unit makes it on entry */
};

typedef struct symbol {
    const char *name;
    symbol_kind kind;
    unsigned attributes;
    position at;
    struct scope *scope; /* that declares it */
    data_type type;
    const token *typed_by, *shaped_by; /* its name and its bounds, where they are first declared */
    int rank;
    shape_kind shape;
    list bounds;       /* TRIPLETs, in which either may be NULL */
    expression *value; /* of a constant, an initialisation or a statement function */
    const char *common;
    int common_position;
    unit *procedure;       /* its definition or interface, if that is known */
    list members;          /* symbols: of a generic name or a namelist */
    statement *definition; /* of a type, a statement function, or the interface block */
    struct scope *components;
    int mentions;
    struct mapping *mapping;
    bool is_mapped; /* an array that is spread over the ranks */

    /* Under USE, a scope has a copy of the symbol with these set. */
    const char *module, *name_in_module;
    struct symbol *original;

    int evaluation; /* of a constant: 0 not begun, 1 under way or failed, 2 done */
    int64_t integer;
} symbol;

typedef struct {
    const char *module;
    struct scope *scope; /* NULL if there is no summary of it */
    bool only;
    list local_names, remote_names;
    const statement *statement;
} use_clause;

typedef struct scope {
    struct scope *parent;
    unit *unit;
    table by_name;
    list symbols; /* that it declares, in order */
    list uses;
    data_type implicit[26];
    bool implicit_none, all_private, all_saved, has_entry;
    bool is_open;  /* it may have names that we know nothing of */
    table commons; /* lists of symbols, by the names of the blocks */
    list common_names;
    table absent;     /* names that its modules are known not to have */
    table access;     /* PUBLIC or PRIVATE statements, by name */
    list used_mapped; /* symbols, its own or not, that its statements need */
    table mapped_by_name;
    list globals; /* symbols of modules and COMMON, and procedures, that its statements name */
    table globals_by_name;
    bool is_resolved; /* its statements are known, as those of an interface or summary are not */
    list required;    /* its own arrays, templates and processors, in the order of making them */
    list required_modules; /* units */
} scope;

scope *new_scope(scope *parent, unit *owner);
/* In the scope or those around it; NULL if there is none. */
symbol *find_symbol(scope *in, const char *name);
/* The scope's own, made if need be, with the implicit type. */
symbol *declare_symbol(scope *in, const char *name, position at);

static inline bool has(const symbol *s, unsigned attributes)
{
    return s && (s->attributes & attributes) != 0;
}

static inline symbol *original_of(symbol *s)
{
    return s && s->original ? s->original : s;
}

static inline bool is_array_reference(const expression *e)
{
    return (e->kind == NAME || e->kind == APPLICATION) && e->symbol && e->symbol->rank > 0 &&
           (e->symbol->kind == VARIABLE || e->symbol->kind == CONSTANT);
}

static inline bool is_mapped_reference(const expression *e)
{
    return is_array_reference(e) && e->symbol->is_mapped;
}

static inline bool is_internal(const unit *u)
{
    return u->parent && !u->is_interface && u->parent->kind != MODULE &&
           u->parent->kind != SUBMODULE;
}

/* The symbol of a name among a statement's tokens; NULL for a component, a keyword or no name. */
symbol *symbol_of_token(scope *in, const token *t, const token *first);

/* ---- Declarations. */

typedef struct {
    token *name, *shape, *length, *value, *end; /* those between may be NULL */
} entity;

/* A type declaration, or a statement such as DIMENSION: its attributes' first tokens, and entities.
 * The type, if there is one, ends at `attributes_begin`. */
typedef struct {
    token *attributes_begin;
    list attributes, entities;
} declaration;

bool split_declaration(token *first, declaration *parts);
data_type parse_type(scope *in, token *first);
void set_shape(symbol *s, token *open);
/* Note what a DECLARATION or DEFINITION says. */
void declare(scope *in, statement *s);
/* Give a unit and those within it their scopes, and move their specifications out of their bodies.
 */
void declare_unit(unit *u, scope *host);

/* ---- Modules and external procedures. */

/* Forget the last file's. */
void reset_globals(void);
void add_global(unit *u);
unit *find_global(const char *name);
/* Its scope, from this file or its summary; NULL if there is neither. */
scope *find_module(const char *name, position at);
void declare_use(scope *in, const statement *s);
/* Whether the translator itself stands for the module, as it does for HPF_LIBRARY. */
bool is_built_in_module(const char *name);
void write_summary(const unit *module);
/* What must be done to a summary's unit once it is declared. */
extern void (*on_summary)(unit *module);

/* ---- Expressions. */

/* Bind the names in a unit's statements, and find types and ranks. */
void resolve_unit(unit *u);
void resolve(scope *in, expression *e);
/* A scalar of the translator's own, whose name holds the hint. */
symbol *new_variable(unit *owner, data_type type, const char *hint);
/* The statement that has the label, or whose END has; NULL for that of the unit. */
const statement *find_label(const unit *u, const char *label);
/* Set a node's type, rank and flags from its operands'. */
expression *infer(expression *e);
/* Whether it is an integer constant, and which. */
bool evaluate(const expression *e, int64_t *value);
/* A constant bound of an array; `side` is 0 or 1. */
bool evaluate_bound(const symbol *array, int d, int side, int64_t *value);

/* Whether it calls a function of the program's, itself rather than in an operand. */
bool is_function_call(const expression *e);
/* Whether an operation or an assignment may be a call, through a generic interface. */
bool is_defined_operation(const expression *e);
bool is_defined_assignment(const statement *s);
bool is_pure(const symbol *procedure);
/* Whether a procedure, or one that it calls, may use a variable of a module or of COMMON. With
 * `if_unknown` for those whose statements are in another file. */
bool may_use_global(const symbol *procedure, const symbol *variable, bool if_unknown);
/* Whether it is PURE, and known to read no variable but its arguments and its own. */
bool is_simple(const symbol *procedure);
bool is_simple_unit(const unit *procedure);
/* A PURE procedure that calls one with mapped arrays uses them too. For an outermost unit. */
void spread_use_of_mapped(unit *u);
/* The dummy argument that an operand of a call goes to; NULL if that is not known. */
symbol *dummy_for(const expression *call, int place);
/* Such as "real(8)"; NULL if it is not known, or is a character or derived type. */
const char *type_text(data_type type);
/* By the letters of the table of intrinsics. */
data_type type_of_letter(char letter);
/* That of an arithmetic operation on the two. */
data_type wider_type(data_type a, data_type b);
/* That of an elemental operation on these. */
int common_rank(const list *operands);

static inline bool same_type(data_type a, data_type b)
{
    return a.class == b.class && a.kind == b.kind && a.kind > 0;
}

#endif
