/* From the caller's coefficients to the operators of a hierarchy. */
#ifndef HPFS_ITERATIVE_COEFFICIENTS_H
#define HPFS_ITERATIVE_COEFFICIENTS_H

#include "solve/iterative/hierarchy.h"

/* What the coefficients made of the problem. */
typedef struct {
    /* The hierarchy's equations are the caller's, times their relative volumes over `-unit`. That
     * keeps them within the range of single precision. */
    double unit;
    bool singular;
} hpfs_equations;

/* Whether an array is real, in the domain's context, and has one element for each point. Local. */
hpf_status hpfs_check_points(const hpfs_domain *domain, const hpf_array *array, const char *what);

/* All but the values. Local. */
hpf_status hpfs_coefficients_check(const hpfs_domain *domain, const hpf_coefficients *given);

/* Fill the hierarchy, which is built first if it is empty or does not suit them. Collective. */
hpf_status hpfs_coefficients_take(hpfs_hierarchy *hierarchy, const hpfs_domain *domain,
                                  const hpf_coefficients *given, hpfs_equations *equations);

#endif
