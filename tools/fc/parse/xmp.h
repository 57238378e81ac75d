/* XcalableMP's executable directives. Those that map arrays are read with HPF's, in mappings/. */
#ifndef FC_PARSE_XMP_H
#define FC_PARSE_XMP_H

#include "parse/syntax.h"

/* A node array or a template, perhaps with subscripts. */
typedef struct {
    expression *name; /* NULL if the clause is absent, or is `*` */
    list subscripts;
} xmp_reference;

typedef struct {
    expression *lo, *hi;
    bool is_marked; /* /periodic/ or /unbound/ */
} xmp_width;

typedef struct {
    const token *kind;
    expression *variable;
    list locations;
} xmp_reduction;

typedef struct xmp_directive {
    const char *name;
    position at;
    xmp_reference on, from; /* `on` is also the template of TEMPLATE_FIX */
    list variables;         /* in parentheses after the name: also indices, or formats */
    list widths, reductions;
    bool is_margin, is_orthogonal, is_in, is_out;
    list expressions; /* all of them, to resolve */
} xmp_directive;

/* Whether the directive belongs to the statement after it. */
static inline bool is_prefix(const xmp_directive *d)
{
    return d && is_among(d->name, "loop array gmove");
}

/* Whether the module xmp_lib has this name. */
bool is_in_xmp_lib(const char *name);
/* Whether the name is that of a procedure that takes mapped arrays. */
bool is_xmp_intrinsic(const char *name);

#endif
