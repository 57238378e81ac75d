/* The reducer's steps for a location: MAXLOC, MINLOC and FINDLOC. */
#ifndef HPFI_OPS_REDUCE_SEARCH_H
#define HPFI_OPS_REDUCE_SEARCH_H

#include "ops/reduce/reducer.h"

/* The state of HPFI_LOCATING. */
typedef struct {
    hpf_index number; /* from 1; 0 if there is none yet */
    alignas(double) char value[sizeof(double)];
} hpfi_location;

void hpfi_location_merge(const hpfi_reducer *reducer, hpfi_location *best,
                         const hpfi_location *other);

/* As hpfi_reducer_along(). */
void hpfi_search_row(const hpfi_reducer *reducer, hpfi_location *best,
                     const hpfi_iterator_row *row);

/* Take in a kernel's adjacent terms, numbered `first`, `first + step` and so on. A term that equals
 * the identity is that of an iteration that contributed nothing. */
void hpfi_search_terms(const hpfi_reducer *reducer, hpfi_location *best, const void *terms,
                       hpf_index count, hpf_index first, hpf_index step);

#endif
