/* An array's boundary rules, and where they take each cell beyond a bound from. A physical boundary
 * is a side whose cells the library fills by a rule that is not periodic. */
#ifndef HPFI_LOOP_BOUNDARY_RULES_H
#define HPFI_LOOP_BOUNDARY_RULES_H

#include "array/region.h"
#include "hpfrt/boundary.h"

#include <stdalign.h>

/* One allocation: the values follow. Side 0 is the lower. */
typedef struct hpfi_rules {
    hpf_boundary rule[HPF_MAX_DIMS][2];
    /* Where the components have rules of their own, `rule` has the kind that asks most of a loop,
     * the greatest depth, and `negate` if any has. */
    bool differs[HPF_MAX_DIMS][2];
    int component_dim, components; /* the latter is 0 until some rule is for components */
    hpf_boundary *of_component;
    alignas(max_align_t) char values[];
} hpfi_rules;

/* Collective, with hpf_array_set_boundary()'s checks. */
hpf_status hpfi_rules_set(hpf_array *array, int dim, hpf_side side, const hpf_boundary *rule);

static inline hpf_boundary_kind hpfi_rule_kind(const hpf_array *array, int dim, int side)
{
    return array->rules ? array->rules->rule[dim][side].kind : HPF_NO_BOUNDARY;
}

static inline bool hpfi_is_physical_boundary(const hpf_array *array, int dim, int side)
{
    const hpf_boundary_kind kind = hpfi_rule_kind(array, dim, side);

    return kind > HPF_PERIODIC && kind != HPF_PRESET && array->map->dim[dim].extent > 0;
}

static inline bool hpfi_kind_folds(hpf_boundary_kind kind)
{
    return kind == HPF_FOLD_FACE || kind == HPF_FOLD_NODE;
}

static inline bool hpfi_is_fold(const hpf_array *array, int dim, int side)
{
    return hpfi_kind_folds(hpfi_rule_kind(array, dim, side)) && array->map->dim[dim].extent > 0;
}

static inline bool hpfi_is_preset(const hpf_array *array, int dim, int side)
{
    return hpfi_rule_kind(array, dim, side) == HPF_PRESET && array->map->dim[dim].extent > 0;
}

/* The indices of an ascending span that lie beyond one bound. */
static inline hpfi_span hpfi_span_beyond(const hpfi_dim *dim, int side, hpfi_span span)
{
    return side ? hpfi_span_clip(span, dim->lo + dim->extent, HPFI_FAR)
                : hpfi_span_clip(span, -HPFI_FAR, dim->lo - 1);
}

static inline bool hpfi_is_periodic(const hpf_array *array, int dim)
{
    return hpfi_rule_kind(array, dim, 0) == HPF_PERIODIC && array->map->dim[dim].extent > 0;
}

bool hpfi_has_computed_rule(const hpf_array *array);
bool hpfi_has_preset_rule(const hpf_array *array);

/* The cells of which a rank has the originals: its elements, and the HPF_PRESET cells beside them.
 */
hpfi_cells hpfi_original_cells(const hpf_array *array, int rank);

/* Components are numbered from 0. Along a dimension whose rules are the same for all, there is one,
 * which is the whole array. */
int hpfi_component_count(const hpf_array *array, int dim);
/* Cut a box of the array's cells down to one. False if nothing is left. */
bool hpfi_clip_to_component(const hpf_array *array, int dim, int component, hpfi_cells *box);
/* The array must have rules. */
const hpf_boundary *hpfi_rule_of(const hpf_array *array, int dim, int side, int component);
/* Of the kinds of the components' own rules. */
uint64_t hpfi_components_hash(const hpf_array *array);

typedef enum {
    HPFI_LAYER_UNFILLED, /* no rule fills it on this rank */
    HPFI_LAYER_COPIED,   /* from the layer `source` */
    HPFI_LAYER_CONSTANT, /* these two by the rule on `side` */
    HPFI_LAYER_COMPUTED
} hpfi_layer_kind;

/* Where one layer of boundary cells gets its values, after all reflections. */
typedef struct {
    hpfi_layer_kind kind;
    int side, component;
    hpf_index source; /* of a copy: an index within the bounds */
    bool negate;
    bool folds; /* the copy is in reverse along another dimension: see fold.h */
} hpfi_layer;

hpfi_layer hpfi_layer_at(const hpf_array *array, int dim, int component, hpf_index index);

/* A step that fills cells beyond one physical boundary. Unless they are computed, they are one
 * layer. */
typedef struct {
    hpf_array *array;
    hpfi_cells cells;
    int dim;
    hpfi_layer layer; /* a copy whose source is the layer itself only negates what has arrived */
} hpfi_fill;

#endif
