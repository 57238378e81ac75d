/* An array's boundary rules, and where they take each cell beyond a bound from. A wall is a side
 * with a rule other than none or periodic; the cells beyond it are ghosts. */
#ifndef HPFI_LOOP_BOUNDARY_RULES_H
#define HPFI_LOOP_BOUNDARY_RULES_H

#include "array/region.h"
#include "hpfrt/boundary.h"

/* One allocation: the values follow. Side 0 is the lower. */
typedef struct hpfi_rules {
    hpf_boundary rule[HPF_MAX_DIMS][2];
    char values[];
} hpfi_rules;

/* Collective, with hpf_array_set_boundary()'s checks. */
hpf_status hpfi_rules_set(hpf_array *array, int dim, hpf_side side, const hpf_boundary *rule);

static inline hpf_boundary_kind hpfi_rule_kind(const hpf_array *array, int dim, int side)
{
    return array->rules ? array->rules->rule[dim][side].kind : HPF_NO_BOUNDARY;
}

static inline bool hpfi_is_physical_boundary(const hpf_array *array, int dim, int side)
{
    return hpfi_rule_kind(array, dim, side) > HPF_PERIODIC && array->map->dim[dim].extent > 0;
}

static inline bool hpfi_is_periodic(const hpf_array *array, int dim)
{
    return hpfi_rule_kind(array, dim, 0) == HPF_PERIODIC && array->map->dim[dim].extent > 0;
}

bool hpfi_has_computed_rule(const hpf_array *array);

/* Where one layer of ghosts gets its values, after all reflections. */
typedef struct {
    /* HPF_EDGE stands for any copy. Otherwise it is the kind of the rule on `side`. */
    hpf_boundary_kind kind;
    int side;
    hpf_index source; /* of a copy: an index within the bounds */
    bool negate;
} hpfi_layer;

hpfi_layer hpfi_layer_at(const hpf_array *array, int dim, hpf_index index);

#endif
