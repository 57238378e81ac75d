/* Folds, as at the north edge of a tripolar grid: the cells beyond the bound are the elements
 * inside it, in reverse along another dimension. Like periodic cells they arrive by an exchange,
 * even from the rank itself, and the other dimensions' rules apply afterwards. */
#ifndef HPFI_LOOP_BOUNDARY_FOLD_H
#define HPFI_LOOP_BOUNDARY_FOLD_H

#include "loop/boundary/rules.h"

/* The sum of an index and its image, in the dimension that a side's fold reverses. */
hpf_index hpfi_fold_pivot(const hpf_array *array, int dim, int side);

/* Refuse a fold that cannot serve the cells of a region beyond it, and append the hpfi_fill steps
 * that change their signs once they have arrived. */
hpf_status hpfi_fold_resolve(hpf_array *array, const hpfi_vector *region, hpfi_vector *fills);

/* Add the ranks across the folds to a list of this rank and its neighbours. If one rank lists
 * another, that lists it too. */
hpf_status hpfi_fold_add_partners(const hpf_array *array, hpfi_vector *ranks);

#endif
