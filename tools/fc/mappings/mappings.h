/* What the mapping directives say, in one form. */
#ifndef FC_MAPPINGS_MAPPINGS_H
#define FC_MAPPINGS_MAPPINGS_H

#include "hpfrt/map.h"
#include "names/symbols.h"

typedef struct mapping {
    position at;
    bool is_dynamic, inherits;
    /* DISTRIBUTE: an expression for each dimension, such as `*`, `block` or `cyclic(4)`. */
    list formats;
    const char *onto;
    /* ALIGN: names, colons and asterisks; and the target's subscripts. Either may be empty. */
    const char *target_name;
    list source, with;
    symbol *target;
    /* A bit for each dimension that may be distributed. */
    unsigned distributed;
    /* XcalableMP's SHADOW, as widths, triplets and asterisks. Then a bit for each dimension that is
     * cyclic, that has a shadow, and that has a full one. */
    list shadow;
    unsigned cyclic, shadowed, replicated;
    int settling; /* 1 while its targets are followed, and 2 afterwards */
} mapping;

/* Read the directives of a unit and those within it, and decide which arrays are mapped. */
void map_unit(unit *u);

/* The symbols and mapping of REDISTRIBUTE or REALIGN; false for a directive that is only advice. */
bool parse_remapping(const statement *directive, list *symbols, mapping *result);

hpf_format format_of(const expression *given);
/* The dimension of the array that one of the target's follows, or -1. `with` receives the target's
 * subscript, which is NULL for a plain colon. */
int dimension_followed(const mapping *m, int rank, int target_dim, const expression **with);
/* How many targets lie between it and a distributed one. */
int alignment_depth(const symbol *s);

static inline bool may_be_distributed(const symbol *array, int d)
{
    return array->is_mapped && (array->mapping->distributed >> d & 1);
}

/* A mapped array that the translation turns into a pointer; the others are dummy arguments. */
static inline bool becomes_pointer(const symbol *s)
{
    return s && s->is_mapped && (!has(s, IS_DUMMY) || has(s, IS_ALLOCATABLE));
}

#endif
