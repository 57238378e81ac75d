/* A template: an index space, how each dimension is distributed, and the grid of ranks. It is
 * immutable and counted. */
#ifndef HPFI_MAP_TEMPLATE_H
#define HPFI_MAP_TEMPLATE_H

#include "hpfrt/map.h"
#include "map/directory.h"
#include "map/rank_list.h"

typedef struct {
    hpf_format format;
    hpf_index lo, extent;
    int parts;                 /* 1 if collapsed */
    hpf_index block;           /* of HPF_BLOCK and HPF_CYCLIC; at least 1 */
    int first;                 /* of HPF_CYCLIC */
    hpf_index *sizes;          /* of HPF_GEN_BLOCK, cut so that they sum to the extent */
    int *owners;               /* of HPF_INDIRECT */
    hpfi_directory *directory; /* of HPF_INDIRECT, instead of `owners` */
} hpfi_template_dim;

typedef struct hpfi_template {
    int references;
    int ndims;
    hpfi_template_dim dim[HPF_MAX_DIMS];
    int ranks;              /* in the whole job */
    hpfi_rank_list members; /* the grid's ranks, first axis fastest */
    uint64_t fingerprint;
    size_t bytes;
} hpfi_template;

hpf_status hpfi_ndims_check(int ndims);
/* Refuse a number of dimensions, a bound or a number of elements that is out of range. */
hpf_status hpfi_bounds_check(int ndims, const hpf_bounds bounds[]);
/* Of checked bounds. */
hpf_index hpfi_bounds_extent(hpf_bounds bounds);

/* `spaced`, if not NULL, is a checked roster without a table that replaces the rank list. */
hpf_status hpfi_template_create(int ranks, int ndims, const hpf_bounds bounds[],
                                const hpf_distribution *distribution, const hpfi_rank_list *spaced,
                                hpfi_template **made);
hpf_status hpfi_template_parse(int ranks, int ndims, const hpf_bounds bounds[], const char *text,
                               hpfi_template **made);

/* One dimension from `lo`, over all ranks. */
hpf_status hpfi_template_of_directory(hpf_index lo, const hpfi_directory *directory,
                                      hpfi_template **made);

hpfi_template *hpfi_template_retain(const hpfi_template *root);
/* Accepts NULL, leaves NULL. */
void hpfi_template_release(hpfi_template **root);

/* As the text spells it. */
const char *hpfi_format_name(hpf_format format);

#endif
