/* Setting rules for some of an array's components. rules.h has the calls that read them. */
#ifndef HPFI_LOOP_BOUNDARY_COMPONENTS_H
#define HPFI_LOOP_BOUNDARY_COMPONENTS_H

#include "loop/boundary/rules.h"

/* The components that a rule is for. */
typedef struct {
    int dim; /* -1: all */
    hpfi_span indices;
} hpfi_components;

/* Check the section of a rule for a dimension, or for HPF_EVERY_DIM. */
hpf_status hpfi_components_find(const hpf_array *array, int dim, const hpf_boundary *rule,
                                hpfi_components *chosen);
/* Make room beside the array's rules for those of each index of a dimension. Collective. */
hpf_status hpfi_components_reserve(hpf_array *array, int dim);
void hpfi_components_store(hpf_array *array, int dim, int side, const hpfi_components *chosen,
                           const hpf_boundary *rule);

/* Keep a rule, with its value at `value`. */
void hpfi_rule_store(hpf_array *array, hpf_boundary *kept, char *value, const hpf_boundary *rule);

#endif
