/* Reading this rank's part of the index arrays of a gather or a scatter. */
#ifndef HPFI_OPS_IRREGULAR_SUBSCRIPTS_H
#define HPFI_OPS_IRREGULAR_SUBSCRIPTS_H

#include "hpfrt/irregular.h"
#include "ops/irregular/locate.h"
#include "schedule/move.h"

/* The two ends of an access through indices. The labels are for messages. */
typedef struct {
    const hpfi_map *list, *indexed;
    const char *list_label, *indexed_label;
    const hpf_indices *indices;
    bool scatters;         /* the list is the source */
    const hpfi_move *move; /* instead of the indices, for a gather */
} hpfi_indexing;

/* The elements of the list that take part here, in element order. */
typedef struct {
    hpfi_element_list elements; /* of the indexed array, checked */
    hpf_index *cell; /* in this rank's part of the list, first index fastest; NULL: all */
} hpfi_subscripts;

static inline hpf_index hpfi_subscripts_cell(const hpfi_subscripts *subscripts, hpf_index k)
{
    return subscripts->cell ? subscripts->cell[k] : k;
}

bool hpfi_indices_have_sections(const hpf_indices *indices);

/* What does not depend on the values of the indices. */
hpf_status hpfi_indexing_check(const hpfi_indexing *indexing);

/* Free them also after a failure. */
hpf_status hpfi_subscripts_read(const hpfi_indexing *indexing, int rank,
                                hpfi_subscripts *subscripts);
void hpfi_subscripts_free(hpfi_subscripts *subscripts);

/* Where each of them comes in the element order of the whole list. Release with free(). */
hpf_status hpfi_subscripts_order(const hpfi_subscripts *subscripts, const hpfi_map *list, int rank,
                                 hpf_index **order);

#endif
